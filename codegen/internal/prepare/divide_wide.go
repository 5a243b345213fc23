package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// ExpandWideDivision divides the integers that are too wide for the support library, by long division in base two.
type ExpandWideDivision struct{ lowering }

// Name implements [pass.Pass].
func (ExpandWideDivision) Name() string { return "expand-large-div-rem" }

// Run implements [pass.Pass].
func (ExpandWideDivision) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var work []*ir.Value
	for v := range f.Instrs() {
		if v.Op.IsDivision() && v.Type.IsInt() && v.Type.Bits > ir.I128.Bits {
			work = append(work, v)
		}
	}
	// From the last, so that splitting a block moves each instruction once.
	for _, v := range slices.Backward(work) {
		v.Replace(divideWide(v))
	}
	return pass.PreserveIf(len(work) > 0)
}

func divideWide(v *ir.Value) *ir.Value {
	b, t := ir.Before(v), v.Type
	// The loop branches on neither operand, but it uses each many times, and must see one value.
	x, y := b.Emit(ir.OpFreeze, 0, t, v.Arg(0)), b.Emit(ir.OpFreeze, 0, t, v.Arg(1))
	xIsNegative, yIsNegative := ir.ConstBool(false), ir.ConstBool(false)
	if v.Op == ir.OpSDiv || v.Op == ir.OpSRem {
		xIsNegative, yIsNegative = b.Cmp(ir.SLT, x, ir.Zero(t)), b.Cmp(ir.SLT, y, ir.Zero(t))
	}
	negateIf := func(cond, n *ir.Value) *ir.Value {
		if cond.IsZero() {
			return n
		}
		return b.Select(cond, b.Binary(ir.OpSub, 0, ir.Zero(t), n), n)
	}
	quotient, remainder := longDivision(v, negateIf(xIsNegative, x), negateIf(yIsNegative, y))
	if v.Op == ir.OpUDiv || v.Op == ir.OpSDiv {
		return negateIf(b.Binary(ir.OpXor, 0, xIsNegative, yIsNegative), quotient)
	}
	return negateIf(xIsNegative, remainder)
}

// longDivision puts a loop before v that divides the unsigned x by y. Each round moves
// the top bit of x into the remainder, and a bit of the quotient into the place that x has freed.
func longDivision(v, x, y *ir.Value) (quotient, remainder *ir.Value) {
	before, t := v.Block(), x.Type
	loop := before.SplitBefore(v, "divide.loop")
	after := loop.SplitBefore(v, "divide.done")
	loop.Terminator().Erase()
	b := ir.AtEnd(loop)
	b.Loc = v.Loc
	rounds, bits, rest := b.Phi(ir.I32), b.Phi(t), b.Phi(t)
	one, top := ir.ConstInt(t, 1), ir.ConstInt(t, int64(t.Bits-1))

	// The remainder is no more than the part of x that has been moved, so doubling it cannot overflow.
	doubled := b.Binary(ir.OpOr, 0, b.Binary(ir.OpShl, 0, rest, one), b.Binary(ir.OpLShr, 0, bits, top))
	fits := b.Cmp(ir.UGE, doubled, y)
	remainder = b.Select(fits, b.Binary(ir.OpSub, 0, doubled, y), doubled)
	quotient = b.Binary(ir.OpOr, 0, b.Binary(ir.OpShl, 0, bits, one), b.Cast(ir.OpZExt, fits, t))
	left := b.Binary(ir.OpAdd, 0, rounds, ir.ConstInt(ir.I32, -1))
	b.CondBr(b.Cmp(ir.NE, left, ir.Zero(ir.I32)), loop, after)

	for _, phi := range [...]struct{ phi, first, next *ir.Value }{
		{rounds, ir.ConstInt(ir.I32, int64(t.Bits)), left}, {bits, x, quotient}, {rest, ir.Zero(t), remainder},
	} {
		phi.phi.SetIncoming(before, phi.first)
		phi.phi.SetIncoming(loop, phi.next)
	}
	return quotient, remainder
}
