package combine

import (
	"math"
	"strings"

	"gocc/ir"
	"gocc/midend/analysis"
)

var negativeZero = math.Copysign(0, -1)

func isFloat(c *ir.Value, x float64) bool {
	return c.Splat().Op == ir.OpConstFloat && c == ir.ConstFloat(c.Type, x)
}

// reciprocal returns 1/c if multiplying by it is the same as dividing by c, or may stand for that.
func reciprocal(c *ir.Value, approximate bool) *ir.Value {
	lane := c.Splat()
	if lane.Op != ir.OpConstFloat || lane.Type.Bits > 64 {
		return nil
	}
	maxExponent := -leastNormalExponent(c) // within this range both numbers are normal
	fraction, exponent := math.Frexp(math.Abs(lane.Float()))
	isFinite := fraction >= 0.5 && fraction < 1 // and not zero
	// The reciprocal of a power of two is exact, so the product rounds just as the quotient does.
	isExact := fraction == 0.5
	if !isFinite || exponent < -maxExponent || exponent > maxExponent || !isExact && !approximate {
		return nil
	}
	return ir.ConstFloat(c.Type, 1/lane.Float())
}

// regroupsSafely reports whether the sum or product v may combine its constants c and d. Reassociation may
// change the rounding, but a program that scales in two steps must not be given an infinity or a zero for them.
func regroupsSafely(v, c, d *ir.Value) bool {
	combined := ir.FoldOp(v.Op, v.Type, c, d)
	if combined == nil || combined.Splat().Op != ir.OpConstFloat {
		return false
	}
	value := combined.Splat().BigFloat()
	if value == nil || value.IsInf() {
		return false
	}
	return v.Op == ir.OpFAdd || value.Sign() != 0 && value.MantExp(nil) >= leastNormalExponent(v)
}

// leastNormalExponent returns that of v's type as [math.Frexp] counts it, or that of double for a wider one.
func leastNormalExponent(v *ir.Value) int {
	switch v.Type.Scalar() {
	case ir.Half:
		return -13
	case ir.Float:
		return -125
	}
	return -1021
}

// mayRound reports whether v, which rounds to an integer, may be done in x's type. The back end may need the library
// for that, and "float floorf(float x) { return floor(x); }" must not come to call itself.
func mayRound(v, x *ir.Value) bool {
	name := strings.TrimPrefix(v.Op.String(), "llvm.")
	switch x.Type.Scalar() {
	case ir.Float:
		return mayCall(v, name+"f")
	case ir.Double:
		return mayCall(v, name)
	}
	return false
}

// holdsExactly reports whether the type of the float f holds every value of the integer x's.
func holdsExactly(f, x *ir.Value) bool {
	precision := map[uint64]uint64{16: 11, 32: 24, 64: 53, 80: 64, 128: 113}
	return width(x) <= precision[width(f)]
}

// single matches a double that is exactly a float.
func (*combiner) single(v *ir.Value) (*ir.Value, bool) {
	switch v.Op {
	case ir.OpFPExt:
		return v.Arg(0), v.Arg(0).Type == ir.Float
	case ir.OpConstFloat:
		c := narrowed(ir.OpFPExt, v, ir.Zero(ir.Float))
		return c, c != nil
	}
	return nil, false
}

// isNeverBelowZero reports whether "x < 0" is surely false, as it is for a sum of squares, a NaN and -0.0.
func isNeverBelowZero(x *ir.Value, depth int) bool {
	const maxDepth = 6
	holds := func(i int) bool { return depth < maxDepth && isNeverBelowZero(x.Arg(i), depth+1) }
	switch x.Op {
	case ir.OpConstFloat:
		return ir.FoldCmp(ir.FOLT, x, ir.Zero(x.Type)).IsZero()
	case ir.OpFAbs, ir.OpSqrt, ir.OpUIToFP:
		return true
	case ir.OpSIToFP:
		return analysis.IsNonNegative(x.Arg(0))
	case ir.OpFPExt, ir.OpFPTrunc:
		return holds(0)
	case ir.OpFAdd:
		return holds(0) && holds(1)
	case ir.OpFMul, ir.OpFMulAdd:
		return (x.Arg(0) == x.Arg(1) || holds(0) && holds(1)) && (x.Op == ir.OpFMul || holds(2))
	case ir.OpSelect:
		return holds(1) && holds(2)
	}
	return false
}
