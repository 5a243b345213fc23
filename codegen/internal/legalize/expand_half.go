package legalize

import "gocc/ir"

// expandHalf returns what replaces an operation that takes or yields a scalar half, or nil if
// the library has it. The machine only moves such numbers, so they are computed in a wider type.
func (e *expander) expandHalf(v *ir.Value) *ir.Value {
	const sign = 1 << 15
	bitsOf := func(i int) *ir.Value { return e.Cast(ir.OpBitcast, v.Arg(i), ir.I16) }
	switch v.Op {
	case ir.OpFNeg:
		return e.Cast(ir.OpBitcast, e.opConst(ir.OpXor, bitsOf(0), sign), ir.Half)
	case ir.OpFAbs:
		return e.Cast(ir.OpBitcast, e.opConst(ir.OpAnd, bitsOf(0), sign-1), ir.Half)
	case ir.OpCopySign:
		return e.Cast(ir.OpBitcast, e.op(ir.OpOr, e.opConst(ir.OpAnd, bitsOf(0), sign-1), e.opConst(ir.OpAnd, bitsOf(1), sign)), ir.Half)
	case ir.OpFPExt:
		if v.Type == ir.Float {
			return nil
		}
	case ir.OpFPTrunc, ir.OpFMulAdd, ir.OpIsFPClass:
		return nil
	}
	// Rounding twice equals rounding once if the first keeps more than twice the precision. An integer
	// that a float cannot hold exactly overflows a half either way. The sum within an fma needs more.
	wide := ir.Float
	if v.Op == ir.OpFMA {
		wide = ir.X86FP80
	}
	args := generate(v.NumArgs(), func(i int) *ir.Value {
		if v.Arg(i).Type == ir.Half {
			return e.Cast(ir.OpFPExt, v.Arg(i), wide)
		}
		return v.Arg(i)
	})
	if v.Type != ir.Half {
		return e.Like(v, v.Type, args...)
	}
	return e.Cast(ir.OpFPTrunc, e.Like(v, wide, args...), ir.Half)
}
