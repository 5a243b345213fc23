package x86

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// usualOperands is how many operands of a call, a return or an entry are gathered without allocating.
const usualOperands = 10

// A callSite is what emitCall needs to know.
type callSite struct {
	// callee is nil for a call to the library function called name.
	callee    *ir.Value
	name      string
	args      []*ir.Value
	signature *ir.Type
	// instr is the call in the IR, if there is one.
	instr *ir.Value
}

func (c callSite) attrs(i int) ir.ParamAttrs {
	if c.instr == nil {
		return ir.ParamAttrs{}
	}
	return c.instr.ArgAttrs(i)
}

func (c callSite) convention() ir.Convention {
	if c.instr == nil {
		return ir.CConvention
	}
	return c.instr.CallAttrs().Convention
}

func (*selector) callOf(v *ir.Value) callSite {
	return callSite{callee: v.Arg(0), args: v.AppendArgs(nil)[1:], signature: v.ElemType, instr: v}
}

// stackUse returns what the arguments of the call v use.
func (r *selector) stackUse(v *ir.Value) argumentAssigner {
	a := r.newAssigner(v.CallAttrs().Convention, v.ElemType)
	var room [4]argumentPlace
	for i := 1; i < v.NumArgs(); i++ {
		a.assign(room[:0], v.Arg(i).Type, v.ArgAttrs(i-1))
	}
	return a
}

func (r *selector) surveyCall(v *ir.Value) {
	if v.Arg(0).Op != ir.OpInlineAsm {
		a, frame := r.stackUse(v), &r.F.Frame
		frame.Outgoing, frame.Align = max(frame.Outgoing, a.stack), max(frame.Align, a.align)
		r.reusesArgumentArea = r.reusesArgumentArea || v.Has(ir.MustTail) && a.stack > 0
	}
}

func (r *selector) selectCall(v *ir.Value) mir.Operand {
	switch {
	case v.Arg(0).Op == ir.OpInlineAsm:
		r.emitAsm(v)
	case v.Has(ir.MustTail):
		pass.Fail(v.Loc, "cannot make this a tail call, as musttail requires")
	default:
		r.emitCall(r.callOf(v), false)
	}
	return mir.Operand{}
}

func (r *selector) callLibrary(name string, args ...*ir.Value) mir.Operand {
	r.emitCall(callSite{name: name, args: args, signature: ir.FuncType(ir.Void, nil, false)}, false)
	return mir.Operand{}
}

// tailCall returns the call before ret if the function can jump to its callee instead.
func (r *selector) tailCall(ret *ir.Value) *ir.Value {
	call := r.CallInTailPosition(ret)
	switch own := r.F.IR.Attrs.Convention; {
	case call == nil:
		return nil
	case conventions[call.CallAttrs().Convention].saved != conventions[own].saved: // the callee would not save what our caller expects
		return nil
	case conventions[own].savesArguments(): // the epilogue would restore the registers of its arguments
		return nil
	case call.Has(ir.MustTail):
		if r.stackUse(call).stack > r.received.stack {
			return nil
		}
	case !r.makesTailCalls || r.stackUse(call).stack > 0: // there may be no room for its arguments
		return nil
	case r.structReturn() != nil: // the callee would not return that pointer
		return nil
	case ret.NumArgs() == 0 && slices.Contains(r.Parts(call.Type), ir.X86FP80): // nobody would pop it
		return nil
	}
	return call
}

func (r *selector) emitCall(c callSite, tail bool) {
	var inputRoom, room [usualOperands]mir.Operand
	inputs, assigner := r.callInputs(inputRoom[:0], c, tail)
	op, width := r.callOpcode(c, tail), max(assigner.widest, 8)
	if tail {
		r.moveToArgumentArea(assigner.stack)
		r.Add(op, width, inputs...)
		return
	}
	r.F.Frame.Calls = true
	if c.instr == nil {
		r.Add(op, width, inputs...).Clobbers = r.clobberedByCall(c)
		return
	}
	if r.needsMarkAfter(c.instr) {
		op = CALLTWICE
	}
	width = max(width, widestIn(r.Parts(c.instr.Type)))
	r.Add(op, width, append(r.appendResults(room[:0], c.instr), inputs...)...).Clobbers = r.clobberedByCall(c)
	r.finishResult(c.instr)
}

// callInputs passes the arguments, and returns the operands that the call reads: its target, and then registers.
// It puts them in room if they fit.
func (r *selector) callInputs(room []mir.Operand, c callSite, tail bool) ([]mir.Operand, argumentAssigner) {
	uses, assigner := r.passArguments(room, c)
	if c.signature.Variadic && !assigner.positional {
		uses = append(uses, r.integer(int64(assigner.usedVectors), 4).In(rax))
	}
	return slices.Insert(uses, 0, r.callTarget(c, tail)), assigner
}

// needsMarkAfter reports whether longjmp may come back from call to a place that an indirect branch must be let into.
func (r *selector) needsMarkAfter(call *ir.Value) bool {
	return call.CallHas(ir.ReturnsTwice) && settings.ProtectsBranches(r.F.IR.Module())
}

// appendResults appends the definitions of those parts of a call's result that arrive in registers.
func (r *selector) appendResults(ops []mir.Operand, call *ir.Value) []mir.Operand {
	values, parts := r.PartValues(call), r.Parts(call.Type)
	for i, reg := range r.resultRegisters(parts) {
		if reg != mir.NoReg {
			ops = append(ops, r.Receive(values[i], parts[i], reg))
		}
	}
	return ops
}

// finishResult emits what must follow the arrival of a call's result.
func (r *selector) finishResult(call *ir.Value) {
	for i, t := range r.Parts(call.Type) {
		if t == ir.X86FP80 {
			r.pop(r.PartValues(call)[i])
		}
	}
	if call.Type == ir.I1 && call.CallAttrs().Result.Flags&ir.ZeroExt == 0 {
		r.keepLowBit(call)
	}
}

// clobberedByCall returns the registers that hold nothing of the caller's after c.
func (r *selector) clobberedByCall(c callSite) mir.RegSet {
	clobbered := r.clobberedBy(&conventions[c.convention()])
	for i := range c.args {
		if c.attrs(i).Flags&ir.SRet != 0 {
			clobbered |= mir.SetOf(rax) // in which the callee hands that pointer back
		}
	}
	return clobbered
}

func (r *selector) callOpcode(c callSite, tail bool) mir.Opcode {
	isIndirect := c.callee != nil && c.callee.Op != ir.OpGlobal
	untracked := isIndirect && c.instr.CallHas(ir.NoCFCheck)
	switch {
	case untracked && tail:
		return TAILUNTRACKED
	case untracked:
		return CALLUNTRACKED
	case tail:
		return TAILCALL
	}
	return CALL
}

func leavesFunction(op mir.Opcode) bool { return op == RET || op == TAILCALL || op == TAILUNTRACKED }

// moveToArgumentArea puts the stack arguments of a tail call in the place of the function's own. They
// have been gathered as for any call, since the ones that they overwrite may be needed to make them.
func (r *selector) moveToArgumentArea(size int64) {
	if size > 0 {
		r.F.Frame.Calls = true
		r.copyMemory(r.incoming(mir.ByValSlot, 0, size), at(mir.RegOp(rsp), 0), size)
	}
}

// keepLowBit makes a whole byte of an i1 that came from other code.
func (r *selector) keepLowBit(v *ir.Value) { r.Bind(v, r.emitAt(4, AND, r.Bound(v), mir.ImmOp(1))) }

func (r *selector) resultRegisters(parts []*ir.Type) []mir.Reg {
	regs, ok := resultRegisters(parts)
	if !ok {
		pass.Fail(r.Loc, "a result this large must be returned through an sret parameter")
	}
	return regs
}

// passArguments stores the arguments that go on the stack, and appends the others in their registers to uses.
func (r *selector) passArguments(uses []mir.Operand, c callSite) ([]mir.Operand, argumentAssigner) {
	type inRegister struct {
		part  *ir.Value
		flags ir.ParamFlags
		reg   mir.Reg
	}
	var registers [8]inRegister
	var room [4]argumentPlace
	pending := registers[:0]
	assigner := r.newAssigner(c.convention(), c.signature)
	for i, arg := range c.args {
		attrs := c.attrs(i)
		places := assigner.assign(room[:0], arg.Type, attrs)
		for j, part := range legalize.JoinedParts(arg) {
			switch to := at(mir.RegOp(rsp), places[j].offset); {
			case places[j].reg != mir.NoReg:
				pending = append(pending, inRegister{part, attrs.Flags, places[j].reg})
			case attrs.Flags&ir.ByVal != 0:
				r.copyMemory(to, r.address(arg), attrs.Type.Size())
			case sizeOf(part.Type) < 4 && classOf(part.Type) == gpr:
				r.emitAt(4, MOV, to, r.extended(part, attrs.Flags))
			default:
				r.storeTo(to, part)
			}
		}
	}
	first := len(uses)
	uses = append(uses, make([]mir.Operand, len(pending))...)
	for i, p := range pending {
		uses[first+i] = r.extended(p.part, p.flags).In(p.reg)
		if assigner.positional && c.signature.Variadic && p.reg >= xmm0 {
			// The callee may not know its type, and then looks for it in the general register.
			uses = append(uses, r.floatBits(p.part).In(assigner.integers[p.reg-xmm0]))
		}
	}
	return uses, assigner
}

// extended returns an argument or result in a register, extended as its attributes ask.
func (r *selector) extended(v *ir.Value, flags ir.ParamFlags) mir.Operand {
	if sizeOf(v.Type) < 4 && flags&(ir.SignExt|ir.ZeroExt) != 0 {
		return r.extend(v, flags&ir.SignExt != 0, 4)
	}
	return r.reg(v)
}

func (r *selector) callTarget(c callSite, tail bool) mir.Operand {
	switch {
	case c.callee == nil:
		return r.externalTarget(c.name, r.F.IR.Module().Flag(settings.LibraryCallsUseGOT) != 0)
	case c.callee.Op != ir.OpGlobal || c.callee.Global().TLS != ir.NotThreadLocal:
	case isLocal(c.callee.Global()):
		return mir.Operand{Kind: mir.Immediate, Ref: r.relocation(c.callee.Global(), "")}
	default:
		// Binding a symbol lazily keeps only the registers that the C convention needs.
		g := c.callee.Global()
		return r.externalTarget(symbolName(g), settings.BypassesPLT(g) || !isStandard(c.convention()))
	}
	if tail {
		// The epilogue restores the callee-saved registers.
		return r.reg(c.callee).In(conventions[c.convention()].scratch)
	}
	return r.regMemAt(8, c.callee)
}

// externalTarget returns the operand that calls a function which another shared object may define.
func (r *selector) externalTarget(name string, bypassesPLT bool) mir.Operand {
	if bypassesPLT {
		return mir.MemOp(r.Symbol(mir.Symbol{Name: name, Modifier: "@GOTPCREL", Fixed: true}))
	}
	return mir.Operand{Kind: mir.Immediate, Ref: r.Symbol(mir.Symbol{Name: name, Modifier: "@PLT"})}
}

// structReturn returns the sret parameter, which is returned in rax, or nil.
func (r *selector) structReturn() *ir.Value {
	for i, attrs := range r.F.IR.Attrs.Params {
		if attrs.Flags&ir.SRet != 0 {
			return r.F.IR.Params[i]
		}
	}
	return nil
}

func (r *selector) emitReturn(ret *ir.Value) {
	var room [usualOperands]mir.Operand
	var width uint8
	uses := room[:0]
	if ret.NumArgs() > 0 {
		parts, types := legalize.JoinedParts(ret.Arg(0)), r.Parts(ret.Arg(0).Type)
		width = widestIn(types)
		for i, reg := range slices.Backward(r.resultRegisters(types)) {
			if reg == mir.NoReg {
				r.push(parts[i])
			} else if !parts[i].IsUndefined() {
				uses = append(uses, r.extended(parts[i], r.F.IR.Attrs.Result.Flags).In(reg))
			}
		}
	} else if p := r.structReturn(); p != nil {
		uses = append(uses, r.reg(p).In(rax))
	}
	r.Add(RET, width, uses...)
}

// A parameter is one register-sized part of what the function receives.
type parameter struct {
	value *ir.Value // nil if it is not used
	t     *ir.Type
	attrs ir.ParamAttrs
	argumentPlace
}

// placeParameters lists r.params, and returns what they use.
func (r *selector) placeParameters() argumentAssigner {
	var room [4]argumentPlace
	r.params = r.params[:0]
	assigner := r.newAssigner(r.F.IR.Attrs.Convention, r.F.IR.Type)
	for i, p := range r.F.IR.Params {
		attrs := r.F.IR.Attrs.Param(i)
		values, types := r.PartValues(p), r.Parts(p.Type)
		for j, place := range assigner.assign(room[:0], p.Type, attrs) {
			r.params = append(r.params, parameter{values[j], types[j], attrs, place})
		}
	}
	return assigner
}

// createParameterSlots gives slots to the parameters that stay where the caller put them.
func (r *selector) createParameterSlots() {
	r.received = r.placeParameters()
	for _, p := range r.params {
		if p.attrs.Flags&ir.ByVal != 0 {
			r.SetSlot(p.value, r.incoming(mir.ByValSlot, p.offset, p.attrs.Type.Size()).Ref)
		} else if p.t == ir.X86FP80 && p.value != nil {
			r.SetSlot(p.value, r.stackParameter(p).Ref)
		}
	}
	if r.varargs.needed {
		r.createVarargsArea()
	}
}

// stackParameter returns where the caller has put p.
func (r *selector) stackParameter(p parameter) mir.Operand {
	if r.reusesArgumentArea {
		return r.incoming(mir.ByValSlot, p.offset, p.t.Size())
	}
	return r.incoming(mir.ArgumentSlot, p.offset, p.t.Size())
}

// ReceiveParameters implements [isel.Machine].
func (r *selector) ReceiveParameters() {
	r.noteArrivals()
	params := slices.DeleteFunc(r.params, func(p parameter) bool {
		return p.value == nil || !r.IsDemanded(p.value) || r.Slot(p.value) != 0
	})
	var room [usualOperands]mir.Operand
	defs := room[:0]
	for _, p := range params {
		if p.reg != mir.NoReg {
			defs = append(defs, r.Receive(p.value, p.t, p.reg))
		}
	}
	unnamed := r.unnamedArguments()
	r.Add(mir.Entry, r.received.widest, append(defs, unnamed...)...)
	r.saveUnnamed(unnamed)
	for _, p := range params {
		if p.reg == mir.NoReg {
			r.Bind(p.value, r.loadFrom(p.t, r.stackParameter(p)))
		}
		if p.t == ir.I1 && p.attrs.Flags&ir.ZeroExt == 0 {
			r.keepLowBit(p.value)
		}
	}
}

// noteArrivals tells debug information where the parameters are on entry, even those that the code does not need.
func (r *selector) noteArrivals() {
	for _, p := range r.params {
		// An i1 may arrive with other bits set.
		if p.value != nil && p.value.Op == ir.OpParam && p.reg != mir.NoReg && (p.t != ir.I1 || p.attrs.Flags&ir.ZeroExt != 0) {
			r.Variables.Arrives(p.value, p.reg)
		}
	}
}

// demand makes sure that the value of which the root is a part gets selected. That will bind the root.
func (r *selector) demand(whole *ir.Value) mir.Operand {
	r.Demand(whole)
	return mir.Operand{}
}
