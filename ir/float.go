package ir

import (
	"math"
	"math/big"
)

// A floatFormat is an IEEE 754 binary format, or the x87's, which stores the leading one.
type floatFormat struct {
	name         string
	precision    int // significant bits, the leading one included
	exponentBits int
	explicitOne  bool
}

func formatOf(t *Type) floatFormat {
	switch t.Bits {
	case 16:
		return floatFormat{"half", 11, 5, false}
	case 32:
		return floatFormat{"float", 24, 8, false}
	case 64:
		return floatFormat{"double", 53, 11, false}
	case 80:
		return floatFormat{"x86_fp80", 64, 15, true}
	}
	return floatFormat{"fp128", 113, 15, false}
}

func (f floatFormat) bias() int        { return 1<<(f.exponentBits-1) - 1 }
func (f floatFormat) maxExponent() int { return 1<<f.exponentBits - 1 }

func (f floatFormat) storedBits() int {
	if f.explicitOne {
		return f.precision
	}
	return f.precision - 1
}

// ConstFloatBits returns the floating-point constant with the given encoding; hi holds the bits above 64.
func ConstFloatBits(t *Type, lo, hi uint64) *Value { return internBits(OpConstFloat, t, lo, hi) }

// ConstFloat returns x rounded to t, a floating-point type or a vector of one.
func ConstFloat(t *Type, x float64) *Value {
	switch {
	case t.Kind == VectorKind:
		return ConstSplat(t, ConstFloat(t.Elem, x))
	case t == Double:
		return ConstFloatBits(t, math.Float64bits(x), 0)
	case t == Float:
		return ConstFloatBits(t, uint64(math.Float32bits(float32(x))), 0)
	case math.IsNaN(x):
		return quietNaN(t, math.Signbit(x))
	}
	return ConstBigFloat(t, big.NewFloat(x))
}

// ConstBigFloat returns x rounded to the nearest value of type t, ties to even.
func ConstBigFloat(t *Type, x *big.Float) *Value {
	f := formatOf(t)
	if x.IsInf() {
		return encodeFloat(t, x.Signbit(), f.maxExponent(), bigPower(f.precision-1))
	}
	// Scale x so that the unit in the last place is 1, and round to an integer.
	exponent := max(x.MantExp(nil)-1, 1-f.bias())
	scaled := new(big.Float).SetMantExp(x, f.precision-1-exponent)
	significand := roundToEven(scaled.Abs(scaled))
	if significand.BitLen() > f.precision {
		significand.Rsh(significand, 1)
		exponent++
	}
	switch {
	case significand.BitLen() < f.precision:
		return encodeFloat(t, x.Signbit(), 0, significand)
	case exponent > f.bias():
		return encodeFloat(t, x.Signbit(), f.maxExponent(), bigPower(f.precision-1))
	}
	return encodeFloat(t, x.Signbit(), exponent+f.bias(), significand)
}

// ConstRatio returns num/den, two positive numbers, correctly rounded to the floating-point type t.
func ConstRatio(t *Type, num, den *big.Int) *Value {
	// A quotient with spare bits, the last of them sticky, rounds like the exact one.
	shift := max(0, formatOf(t).precision+3-(num.BitLen()-den.BitLen()))
	quotient, remainder := new(big.Int).QuoRem(new(big.Int).Lsh(num, uint(shift)), den, new(big.Int))
	if remainder.Sign() != 0 {
		quotient.SetBit(quotient, 0, 1)
	}
	x := new(big.Float).SetInt(quotient)
	return ConstBigFloat(t, x.SetMantExp(x, -shift))
}

func roundToEven(x *big.Float) *big.Int {
	n, _ := x.Int(nil)
	fraction := new(big.Float).SetPrec(x.Prec()).Sub(x, new(big.Float).SetInt(n))
	if c := fraction.Cmp(big.NewFloat(0.5)); c > 0 || c == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	return n
}

func quietNaN(t *Type, negative bool) *Value {
	f := formatOf(t)
	return encodeFloat(t, negative, f.maxExponent(), new(big.Int).Lsh(big.NewInt(3), uint(f.precision-2)))
}

func encodeFloat(t *Type, negative bool, biasedExponent int, significand *big.Int) *Value {
	f := formatOf(t)
	n := big.NewInt(int64(biasedExponent))
	n.Lsh(n, uint(f.storedBits())).Or(n, new(big.Int).And(significand, bigMask(f.storedBits())))
	if negative {
		n.SetBit(n, t.Bits-1, 1)
	}
	return floatFromEncoding(t, n)
}

func floatFromEncoding(t *Type, n *big.Int) *Value {
	return ConstFloatBits(t, new(big.Int).And(n, bigMask(64)).Uint64(), new(big.Int).Rsh(n, 64).Uint64())
}

// encoding returns the bits of an integer or floating-point constant.
func (v *Value) encoding() *big.Int {
	if v.Op == OpConstInt {
		return v.BigUint()
	}
	lo, hi := v.FloatBits()
	n := new(big.Int).SetUint64(hi)
	return n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(lo))
}

// FloatBits returns the encoding of a floating-point constant; hi holds the bits above 64.
func (v *Value) FloatBits() (lo, hi uint64) {
	hi, _ = v.detail.(uint64)
	return v.bits, hi
}

// Float returns a floating-point constant, rounded if its type is wider than double.
func (v *Value) Float() float64 {
	switch v.Type {
	case Double:
		return math.Float64frombits(v.bits)
	case Float:
		return float64(math.Float32frombits(uint32(v.bits)))
	}
	exact := v.BigFloat()
	if exact == nil {
		return math.NaN()
	}
	x, _ := exact.Float64()
	return x
}

// BigFloat returns the exact value of a floating-point constant, or nil for a NaN.
func (v *Value) BigFloat() *big.Float {
	f, n := formatOf(v.Type), v.encoding()
	exponent := int(new(big.Int).Rsh(n, uint(f.storedBits())).Int64()) & f.maxExponent()
	significand := new(big.Int).And(n, bigMask(f.precision-1))
	x := new(big.Float).SetPrec(uint(f.precision))
	switch {
	case exponent == f.maxExponent() && significand.Sign() != 0:
		return nil
	case exponent == f.maxExponent():
		x.SetInf(false)
	default:
		if exponent != 0 {
			significand.SetBit(significand, f.precision-1, 1)
		}
		x.SetMantExp(x.SetInt(significand), max(exponent, 1)-f.bias()-(f.precision-1))
	}
	if v.signBit() {
		x.Neg(x)
	}
	return x
}

func (v *Value) signBit() bool { return v.encoding().Bit(v.Type.Bits-1) == 1 }

// withSign returns a floating-point constant with its sign bit replaced.
func (v *Value) withSign(negative bool) *Value {
	n, bit := v.encoding(), uint(0)
	if negative {
		bit = 1
	}
	return floatFromEncoding(v.Type, n.SetBit(n, v.Type.Bits-1, bit))
}
