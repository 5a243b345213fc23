package x86

import (
	"gocc/codegen/internal/isel"
	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

//go:generate go run gocc/ir/rulegen select.rules
//go:generate go run gocc/ir/rulegen conditions.rules

// x86-isel fills an empty machine function from its IR. Package isel drives it, and select.rules chooses the instructions.
type selectPass struct {
	pass.Required
	pass.Parallel
	target *Target
	pool   *reuse.Pool[workspace]
}

// A workspace is the memory that selection uses again for the next function.
type workspace struct {
	tables isel.Workspace
	// params is what the function receives.
	params []parameter
}

func (selectPass) Name() string { return "x86-isel" }

func (p selectPass) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	r := &selector{
		Subtarget: p.target.For(f.IR), workspace: p.pool.Get(),
		makesTailCalls: p.target.Optimize && settings.AllowsTailCalls(f.IR), usesTLSDescriptors: p.target.TLSDescriptors,
	}
	if f.IR.Attrs.Convention == ir.PreserveAllConvention && r.features.includes(avx) {
		pass.Fail(f.IR.Loc, "preserve_allcc is not supported with AVX, whose registers it would have to save whole")
	}
	types := r.Subtarget.Types()
	if _, narrow := f.IR.Attrs.Strings.Lookup(settings.NarrowArguments); narrow {
		types.WidestVectorBits = types.NarrowestVectorBits
	}
	var freq isel.Frequencies = isel.Uniform{}
	if p.target.WeighsBlocks {
		freq = analysis.Frequencies.Result(f.IR, am.Function())
	}
	r.Selector = isel.New(f, am, types, r, freq, &r.tables)
	r.planFrame()
	r.Run()
	r.finishFrame()
	p.pool.Put(r.workspace)
	return pass.PreserveNone()
}

// A selector is the [isel.Machine] for one function.
type selector struct {
	*isel.Selector
	*Subtarget
	*workspace
	makesTailCalls, usesTLSDescriptors bool
	// reusesArgumentArea says that a tail call overwrites the arguments on the stack.
	reusesArgumentArea bool
	// width is that of the instructions that emit makes.
	width uint8

	// received is what the function's own parameters use.
	received argumentAssigner
	varargs  varargsArea
	// asmOutputs are the results of the terminator just selected, if it is an asm goto.
	asmOutputs []asmOutput
	// outgoingUses are displacements to which the size of the outgoing area is yet to be added, times their sign.
	outgoingUses []*mir.Operand
}

// planFrame makes the slots, and settles whether there is a frame pointer.
func (r *selector) planFrame() {
	frame := &r.F.Frame
	for v := range r.F.IR.Instrs() {
		switch v.Op {
		case ir.OpCall, ir.OpInvoke:
			r.surveyCall(v)
		case ir.OpVAStart:
			r.varargs.needed = true
		}
	}
	r.CreateSlots(trustedAlign(r.F.IR))
	r.createParameterSlots()
	r.LocateVariables()
	// After the stack pointer has been realigned, only a frame pointer knows the way back.
	frame.Pointer = frame.Pointer || isRealigned(r.F) || settings.KeepsFramePointer(r.F.IR)
}

func (r *selector) finishFrame() {
	frame := &r.F.Frame
	frame.Outgoing = alignUp(frame.Outgoing, max(frame.Align, stackAlign))
	for _, o := range r.outgoingUses {
		o.Imm *= frame.Outgoing
	}
}

// Register implements [isel.Machine].
func (*selector) Register(t *ir.Type) mir.Virtual {
	return mir.Virtual{Class: classOf(t), Size: widthOf(t)}
}

// SelectValue implements [isel.Machine].
func (r *selector) SelectValue(v *ir.Value) {
	r.width = widthOf(v.Type)
	if r.selectX87(v) || r.selectException(v) {
		return
	}
	result, ok := r.selectRule(v)
	if !ok {
		pass.Fail(v.Loc, "cannot generate code for %s of type %s", v.Op, v.Type)
	}
	if result.Kind == mir.Register {
		r.Bind(v, result)
	}
}

// Rematerialize implements [isel.Machine]. An address in the frame is as cheap as a constant.
func (r *selector) Rematerialize(v *ir.Value) (mir.Operand, bool) {
	switch {
	case v.IsConst():
		return r.constant(v), true
	case r.SlotAt(v) != 0:
		return r.emitAt(8, LEA, mir.MemOp(r.SlotAt(v))), true
	case isAsmGotoResult(v):
		return r.loadFrom(v.Type, r.asmGotoResult(v)), true
	case v.Op == ir.OpGEP && v.Arg(0).Op == ir.OpAlloca && r.isFrameOffset(v):
		return r.emitAt(8, LEA, r.address(v)), true
	}
	return mir.Operand{}, false
}

// emit appends an instruction at the current width, in its best encoding; see [isel.Selector.Emit].
func (r *selector) emit(op mir.Opcode, args ...mir.Operand) mir.Operand {
	return r.emitAt(r.width, op, args...)
}

// emitAt is like emit with a width of its own.
func (r *selector) emitAt(width uint8, op mir.Opcode, args ...mir.Operand) mir.Operand {
	return r.Emit(r.encoded(op), width, args...)
}

// can reports whether the machine has op at the current width.
func (r *selector) can(op mir.Opcode) bool { return r.has(op, r.width) }

// second returns the second result of the instruction whose first was just returned.
func (r *selector) second(mir.Operand) mir.Operand { return mir.RegOp(r.Last().Ops[1].Reg) }

func (*selector) nothing() mir.Operand { return mir.Operand{} }

// reg returns v in a register.
func (r *selector) reg(v *ir.Value) mir.Operand { return r.Reg(v) }

// regMem returns v in a register, or in memory that an operand of the current width may read.
func (r *selector) regMem(v *ir.Value) mir.Operand { return r.regMemAt(r.width, v) }

func (r *selector) regMemAt(width uint8, v *ir.Value) mir.Operand {
	if v.Op == ir.OpBitcast && v.HasOneUse() && classOf(v.Type) == classOf(v.Arg(0).Type) {
		v = v.Arg(0)
	}
	size := sizeOf(v.Type)
	switch {
	case size < width:
	case r.IsFoldableLoad(v) && r.isAlignedEnough(v, width):
		return r.address(v.Pointer())
	case v.Op == ir.OpConstFloat && !v.IsZero():
		return r.pooled(v)
	}
	return r.reg(v)
}

// isAlignedEnough reports whether an operand of the given width may do a load. A legacy instruction faults unless a whole vector is aligned.
func (r *selector) isAlignedEnough(load *ir.Value, width uint8) bool {
	return width < xmmBytes || r.features.includes(avx) || max(load.Align(), analysis.KnownAlign(load.Pointer())) >= xmmBytes
}

// regImm returns v as an immediate, or else in a register.
func (r *selector) regImm(v *ir.Value) mir.Operand {
	if n, ok := r.imm(v); ok {
		return mir.ImmOp(n)
	}
	return r.reg(v)
}

// operand returns v as an immediate, in memory or in a register.
func (r *selector) operand(v *ir.Value) mir.Operand { return r.operandAt(r.width, v) }

func (r *selector) operandAt(width uint8, v *ir.Value) mir.Operand {
	if n, ok := r.imm(v); ok {
		return mir.ImmOp(n)
	}
	return r.regMemAt(width, v)
}

// imm extracts an integer constant that fits an instruction.
func (*selector) imm(v *ir.Value) (int64, bool) {
	if v.Op != ir.OpConstInt {
		return 0, false
	}
	n := intValue(v)
	return n, fitsInt32(n)
}

func (*selector) number(n int64) mir.Operand { return mir.ImmOp(n) }

// intValue returns an integer constant as a register holds it.
func intValue(v *ir.Value) int64 {
	if v.Type == ir.I1 {
		return int64(v.Uint())
	}
	return v.Int()
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// folded is the constraint that the root may do a load itself.
func (r *selector) folded(v *ir.Value) bool { return r.IsFoldableLoad(v) }

// inMemory is the constraint that regMem finds v in memory.
func (r *selector) inMemory(v *ir.Value) bool {
	return r.IsFoldableLoad(v) && sizeOf(v.Type) >= 4 || v.Op == ir.OpConstFloat
}

// home returns the slot of a value that lives in memory.
func (r *selector) home(v *ir.Value) mir.Operand {
	if r.Slot(v) == 0 {
		r.SetSlot(v, r.F.NewSlot(mir.LocalSlot, v.Type.Size(), v.Type.Align()))
	}
	r.Demand(v)
	if v.Op == ir.OpPart && !v.Arg(0).IsConst() {
		r.Demand(v.Arg(0))
	}
	return mir.MemOp(r.Slot(v))
}

func (r *selector) temporary(size int64) mir.Operand {
	return mir.MemOp(r.F.NewSlot(mir.LocalSlot, size, min(size, stackAlign)))
}
