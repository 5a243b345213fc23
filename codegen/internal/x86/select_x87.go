package x86

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// Each x86_fp80 value lives in a slot of its own. An operation pushes its operands
// on the x87 stack, and pops its result into its slot.

const x87Bytes = 10

// x86-demote-x87-phis passes the operands of each x86_fp80 phi through an alloca.
type demoteX87Phis struct {
	pass.Required
	pass.Parallel
}

func (demoteX87Phis) Name() string { return "x86-demote-x87-phis" }

func (demoteX87Phis) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			if t := phi.Type; t == ir.X86FP80 {
				slot := ir.Before(f.Entry().First()).Alloca(t, t.Align())
				for i, arg := range phi.Args() {
					ir.Before(b.Preds()[i].Terminator()).Store(arg, slot, t.Align())
				}
				phi.Replace(ir.Before(b.Start()).Load(t, slot, t.Align()))
				changed = true
			}
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// selectX87 selects v if it computes or converts an x86_fp80, and reports whether it does.
func (r *selector) selectX87(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpCall || v.Op == ir.OpPart:
		return false
	case v.Type == ir.X86FP80:
		r.pushResult(v)
		r.pop(v)
	case v.Op.IsCast() && v.Arg(0).Type == ir.X86FP80:
		r.push(v.Arg(0))
		r.Bind(v, r.popAs(v.Type))
	default:
		return false
	}
	return true
}

func (r *selector) push(v *ir.Value) { r.emitAt(x87Bytes, FLD, r.x87Place(v)) }

func (r *selector) x87Place(v *ir.Value) mir.Operand {
	if v.IsConst() {
		return r.pooled(v)
	}
	return r.home(v)
}

// pop takes the top of the stack as the value v, which may be nil.
func (r *selector) pop(v *ir.Value) {
	if v == nil || !r.IsDemanded(v) {
		r.emit(FPOP)
		return
	}
	r.emitAt(x87Bytes, FSTP, r.home(v))
}

func (r *selector) pushResult(v *ir.Value) {
	x := v.Arg(0)
	switch v.Op {
	case ir.OpLoad:
		r.emitAt(x87Bytes, FLD, r.address(x))
	case ir.OpFPExt:
		r.pushFloat(x)
	case ir.OpSIToFP, ir.OpUIToFP:
		slot := r.temporary(8)
		r.emitAt(8, MOV, slot, r.extend(x, v.Op == ir.OpSIToFP, 8))
		r.emit(FILD, slot)
	case ir.OpSelect:
		ifTrue, ifFalse := r.emitAt(8, LEA, r.x87Place(v.Arg(1))), r.emitAt(8, LEA, r.x87Place(v.Arg(2)))
		r.emitAt(x87Bytes, FLD, at(r.move(8, r.flags(x), ifTrue, ifFalse), 0))
	case ir.OpFreeze, ir.OpPin:
		r.push(x)
	default:
		for _, arg := range v.Args() {
			r.push(arg)
		}
		r.emit(x87Operation(v.Op))
	}
}

func (r *selector) pushFloat(x *ir.Value) {
	slot := r.temporary(x.Type.Size())
	r.storeTo(slot, x)
	r.emitAt(sizeOf(x.Type), FLD, slot)
}

func x87Operation(op ir.Op) mir.Opcode {
	switch op {
	case ir.OpFAdd:
		return FADDP
	case ir.OpFSub:
		return FSUBP
	case ir.OpFMul:
		return FMULP
	case ir.OpFDiv:
		return FDIVP
	case ir.OpFNeg:
		return FCHS
	case ir.OpFAbs:
		return FABS
	case ir.OpSqrt:
		return FSQRT
	}
	panic("legalization has left " + op.String() + " of x86_fp80")
}

// popAs converts the top of the stack to a narrower floating-point type, or to an integer.
func (r *selector) popAs(t *ir.Type) mir.Operand {
	const roundTowardZero = 0xc00
	slot := r.temporary(8)
	if t.IsFloat() {
		r.emitAt(sizeOf(t), FSTP, slot)
		return r.loadFrom(t, slot)
	}
	control := r.temporary(4)
	r.emit(FNSTCW, control)
	r.emitAt(2, MOV, control.Plus(2), r.emitAt(4, OR, r.loadFrom(ir.I16, control), mir.ImmOp(roundTowardZero)))
	r.emit(FLDCW, control.Plus(2))
	r.emit(FISTP, slot)
	r.emit(FLDCW, control)
	return r.loadFrom(t, slot)
}
