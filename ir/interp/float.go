package interp

import (
	"math"
	"math/big"

	"gocc/ir"
)

// floatOperation computes on half, float and double. A double holds each result on
// the narrower two with enough spare bits to round a second time.
func floatOperation(o operation, args []value) (result value, done bool) {
	t, sign := o.operand, uint64(1)<<(o.operand.Bits-1)
	a, b := args[0].float(t), args[len(args)-1].float(t)
	switch o.op {
	case ir.OpFAdd:
		a += b
	case ir.OpFSub:
		a -= b
	case ir.OpFMul:
		a *= b
	case ir.OpFDiv:
		a /= b
	case ir.OpFMulAdd: // not fused, as on the baseline processor
		a = float(t, a*args[1].float(t)).float(t) + b
	case ir.OpFMA:
		return float(t, math.FMA(a, args[1].float(t), b)), t == ir.Double
	case ir.OpSqrt:
		a = math.Sqrt(a)
	case ir.OpRint, ir.OpNearbyInt:
		a = math.RoundToEven(a)
	case ir.OpFPExt, ir.OpFPTrunc:
	case ir.OpFNeg:
		return value{bits: args[0].bits ^ sign}, true
	case ir.OpFAbs:
		return value{bits: args[0].bits &^ sign}, true
	case ir.OpFPToSI, ir.OpFPToUI:
		return toInteger(o.result, math.Trunc(a), o.op == ir.OpFPToSI), true
	default:
		return value{}, false
	}
	return float(o.result, a), true
}

func toInteger(t *ir.Type, x float64, isSigned bool) value {
	switch limit := math.Ldexp(1, t.Bits); {
	case isSigned && x >= -limit/2 && x < limit/2:
		return integer(t, uint64(int64(x)))
	case !isSigned && x >= 0 && x < limit:
		return integer(t, uint64(x))
	}
	return poison
}

func toFloat[T int64 | uint64](t *ir.Type, n T) value {
	if t == ir.Float {
		return float(t, float64(float32(n)))
	}
	return float(t, float64(n))
}

// The bits of llvm.is.fpclass's mask. Those of the negative classes mirror the positive ones.
const (
	signalingNaN = iota
	quietNaN
	negativeInfinity
	positiveZero      = 6
	positiveSubnormal = 7
	positiveNormal    = 8
	positiveInfinity  = 9
)

// classOf returns the mask that has only the class of a floating-point constant.
func classOf(c *ir.Value) uint64 {
	format := map[int]struct{ quietBit, leastExponent int }{16: {9, -14}, 32: {22, -126}, 64: {51, -1022}, 80: {62, -16382}, 128: {111, -16382}}[c.Type.Bits]
	x, class := c.BigFloat(), positiveNormal
	switch {
	case x == nil:
		return 1 << (signalingNaN + fromScalar(c).encoding().Bit(format.quietBit))
	case x.IsInf():
		class = positiveInfinity
	case x.Sign() == 0:
		class = positiveZero
	case x.MantExp(new(big.Float)) <= format.leastExponent:
		class = positiveSubnormal
	}
	if x.Signbit() {
		class = negativeInfinity + positiveInfinity - class
	}
	return 1 << class
}

// isExcluded reports whether x is a NaN or an infinity that the flags promise not to meet.
func isExcluded(o operation, t *ir.Type, x value) bool {
	if x.isPoison() {
		return true
	}
	class := classOf(x.toConstant(t))
	return o.has(ir.NoNaNs) && class&(1<<signalingNaN|1<<quietNaN) != 0 || o.has(ir.NoInfs) && class&(1<<negativeInfinity|1<<positiveInfinity) != 0
}
