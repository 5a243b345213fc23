package legalize

import "gocc/ir"

// This file converts between floating point and the integers that are too wide
// for the support library. Both ways go through fp128, which holds any other format exactly.

const (
	quadFractionBits = 112
	quadBias         = 16383
)

func (e *expander) negateIf(cond, x *ir.Value) *ir.Value {
	return e.Select(cond, e.op(ir.OpSub, ir.Zero(x.Type), x), x)
}

// floatToWide shifts the significand to where the exponent says. What is out of range is poison, and may be anything.
func (e *expander) floatToWide(x *ir.Value, to *ir.Type) *ir.Value {
	bits := e.Cast(ir.OpBitcast, e.Cast(ir.OpFPExt, x, ir.FP128), ir.I128)
	fraction := e.op(ir.OpAnd, bits, power(ir.I128, quadFractionBits, -1))
	significand := e.Cast(ir.OpZExt, e.op(ir.OpOr, fraction, power(ir.I128, quadFractionBits, 0)), to)
	exponent := e.Cast(ir.OpZExt, e.opConst(ir.OpAnd, e.opConst(ir.OpLShr, bits, quadFractionBits), 2*quadBias+1), to)
	left := e.opConst(ir.OpSub, exponent, quadBias+quadFractionBits)
	magnitude := e.Select(e.isNegative(left), e.op(ir.OpLShr, significand, e.op(ir.OpSub, ir.Zero(to), left)), e.op(ir.OpShl, significand, left))
	isBelowOne := e.Cmp(ir.ULT, exponent, ir.ConstInt(to, quadBias))
	return e.Select(isBelowOne, ir.Zero(to), e.negateIf(e.isNegative(bits), magnitude))
}

// wideToFloat converts the leading bits, and multiplies by the power of two that it has dropped.
func (e *expander) wideToFloat(x *ir.Value, signed bool, to *ir.Type) *ir.Value {
	// So many leave bits to spare below the precision of fp128, and room for a sign.
	const keptBits = 120
	t, isNegative := x.Type, ir.ConstBool(false)
	if signed {
		isNegative = e.isNegative(x)
	}
	magnitude := e.negateIf(isNegative, x)
	excess := e.op(ir.OpSub, ir.ConstInt(t, int64(t.Bits-keptBits)), e.Emit(ir.OpCtlz, 0, t, magnitude))
	dropped := e.Select(e.isNegative(excess), ir.Zero(t), excess)
	leading := e.op(ir.OpLShr, magnitude, dropped)
	// The last bit says whether anything was lost, so the leading bits round as the whole would.
	isInexact := e.Cmp(ir.NE, e.op(ir.OpShl, leading, dropped), magnitude)
	kept := e.op(ir.OpOr, e.Cast(ir.OpTrunc, leading, ir.I128), e.Cast(ir.OpZExt, isInexact, ir.I128))
	rounded := e.Cast(ir.OpSIToFP, e.negateIf(isNegative, kept), to)

	// Scaling is exact, unless it overflows.
	exponent := e.opConst(ir.OpAdd, e.opConst(ir.OpUMin, e.Cast(ir.OpTrunc, dropped, ir.I128), quadBias), quadBias)
	scale := e.Cast(ir.OpBitcast, e.opConst(ir.OpShl, exponent, quadFractionBits), ir.FP128)
	return e.Cast(ir.OpFPTrunc, e.op(ir.OpFMul, e.Cast(ir.OpFPExt, rounded, ir.FP128), scale), to)
}
