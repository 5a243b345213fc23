package prepare

import (
	"math/big"
	"math/bits"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// DivideByConstants multiplies by a reciprocal instead (Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication", 1994):
//
//	udiv i32 %x, 10   =>   (%x * 0xcccccccd) >> 35, in 64 bits
type DivideByConstants struct {
	pass.Parallel
	Targets Targets
}

// Name implements [pass.Pass].
func (DivideByConstants) Name() string { return "divide-by-constants" }

// Run implements [pass.Pass].
func (p DivideByConstants) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	count := 0
	for v := range f.Instrs() {
		if !v.Op.IsDivision() {
			continue
		}
		width, divisor := v.Type.Scalar().Bits, v.Arg(1).Splat()
		isUsualWidth := width >= 8 && width <= 64 && width&(width-1) == 0
		if divisor.Op != ir.OpConstInt || divisor.IsZero() || !isUsualWidth || !p.Targets(f).MultipliesHigh(v.Type) {
			continue
		}
		d := divider{Builder: ir.Before(v), width: width}
		x := v.Arg(0)
		signed := (v.Op == ir.OpSDiv || v.Op == ir.OpSRem) && (divisor.Int() < 0 || !analysis.IsNonNegative(x))
		switch {
		case !isRemainder(v):
			v.Replace(d.quotient(x, divisor, signed, v.Has(ir.Exact)))
		case isOnlyComparedWithZero(v) && divisor.Int() > 0 && bits.OnesCount64(divisor.Uint()) > 1:
			d.testDivisibility(v.FirstUse().User(), x, divisor.Uint(), signed)
			v.Erase()
		default:
			v.Replace(d.Binary(ir.OpSub, 0, x, d.multiple(d.quotient(x, divisor, signed, false), v.Arg(1))))
		}
		count++
	}
	am.Count("divisions turned into multiplications", count)
	return pass.PreserveIf(count > 0, analysis.CFG)
}

func isRemainder(v *ir.Value) bool { return v.Op == ir.OpURem || v.Op == ir.OpSRem }

func isOnlyComparedWithZero(v *ir.Value) bool {
	if !v.HasOneUse() {
		return false
	}
	test := v.FirstUse().User()
	return test.Op == ir.OpICmp && test.Pred.IsEquality() && test.Arg(1).IsZero()
}

type divider struct {
	*ir.Builder
	width int
}

func (d divider) shift(op ir.Op, x *ir.Value, n int) *ir.Value {
	if n == 0 {
		return x
	}
	return d.Binary(op, 0, x, ir.ConstInt(x.Type, int64(n)))
}

// multiple returns quotient * divisor. Shifting right and then left again is masking.
func (d divider) multiple(quotient, divisor *ir.Value) *ir.Value {
	if quotient.Op == ir.OpAShr || quotient.Op == ir.OpLShr {
		if n := quotient.Arg(1).Splat(); n.Op == ir.OpConstInt && divisor == ir.ConstInt(divisor.Type, 1<<n.Uint()) {
			return d.Binary(ir.OpAnd, 0, quotient.Arg(0), ir.ConstInt(divisor.Type, -1<<n.Uint()))
		}
	}
	return d.Binary(ir.OpMul, 0, quotient, divisor)
}

// reciprocal returns the least shift, and the multiplier ceil(2^(width+shift) / divisor),
// that give the right quotient for every dividend below 2^precision.
func (d divider) reciprocal(divisor uint64, precision int) (multiplier *big.Int, shift int) {
	by := new(big.Int).SetUint64(divisor)
	for ; ; shift++ {
		power := new(big.Int).Lsh(big.NewInt(1), uint(d.width+shift))
		multiplier = new(big.Int).Div(power, by)
		multiplier.Add(multiplier, big.NewInt(1))
		excess := new(big.Int).Mul(multiplier, by)
		if excess.Sub(excess, power).Lsh(excess, uint(precision)).Cmp(power) <= 0 {
			return multiplier, shift
		}
	}
}

// highProduct returns (x * multiplier) >> (width + shift).
func (d divider) highProduct(x *ir.Value, multiplier *big.Int, shift int, signed bool) *ir.Value {
	high, right := ir.OpUMulHigh, ir.OpLShr
	if signed {
		high, right = ir.OpSMulHigh, ir.OpAShr
	}
	factor := ir.ConstBigInt(x.Type, multiplier)
	if d.width == 64 || x.Type.IsVector() && d.width > 8 {
		product := d.Binary(high, 0, x, factor)
		if signed && multiplier.BitLen() == d.width {
			product = d.Binary(ir.OpAdd, 0, product, x) // the factor was taken as negative
		}
		return d.shift(right, product, shift)
	}
	wide := ir.Int(max(2*d.width, 32))
	if x.Type.IsVector() {
		wide = x.Type.WithScalar(ir.I16)
	}
	product := d.Binary(ir.OpMul, 0, d.Resize(x, wide, signed), ir.ConstBigInt(wide, multiplier))
	return d.Cast(ir.OpTrunc, d.shift(right, product, d.width+shift), x.Type)
}

// timesInverse returns x times the inverse of odd modulo 2^width, which is the quotient if there is no remainder.
func (d divider) timesInverse(x *ir.Value, odd uint64) *ir.Value {
	inverse := new(big.Int).ModInverse(new(big.Int).SetUint64(odd), new(big.Int).Lsh(big.NewInt(1), uint(d.width)))
	return d.Binary(ir.OpMul, 0, x, ir.ConstBigInt(x.Type, inverse))
}

// testDivisibility rewrites test, which compares x % divisor with zero. Multiplying by the
// inverse sends the multiples, and only those, to the small numbers (section 9 of the paper).
func (d divider) testDivisibility(test, x *ir.Value, divisor uint64, signed bool) {
	zeros, most := bits.TrailingZeros64(divisor), analysis.LowBits(d.width)/divisor
	scaled := d.timesInverse(x, divisor>>zeros)
	if signed {
		negatives := analysis.LowBits(d.width-1) / divisor
		scaled, most = d.Binary(ir.OpAdd, 0, scaled, ir.ConstInt(x.Type, int64(negatives<<zeros))), 2*negatives
	}
	if zeros > 0 {
		scaled = d.Emit(ir.OpFShr, 0, x.Type, scaled, scaled, ir.ConstInt(x.Type, int64(zeros)))
	}
	test.SetArg(0, scaled)
	test.SetArg(1, ir.ConstInt(x.Type, int64(most)))
	test.Pred, test.Flags = map[ir.Pred]ir.Pred{ir.EQ: ir.ULE, ir.NE: ir.UGT}[test.Pred], 0
}

func (d divider) quotient(x, divisor *ir.Value, signed, exact bool) *ir.Value {
	if signed {
		return d.signed(x, divisor.Int(), exact)
	}
	return d.unsigned(x, divisor.Uint())
}

func (d divider) unsigned(x *ir.Value, divisor uint64) *ir.Value {
	precision := bits.Len64(^analysis.KnownBits(x).Zero & analysis.LowBits(d.width))
	switch {
	case divisor&(divisor-1) == 0:
		return d.shift(ir.OpLShr, x, bits.TrailingZeros64(divisor))
	case bits.Len64(divisor) == d.width:
		return d.Cast(ir.OpZExt, d.Cmp(ir.UGE, x, ir.ConstInt(x.Type, int64(divisor))), x.Type)
	}
	multiplier, shift := d.reciprocal(divisor, precision)
	if zeros := bits.TrailingZeros64(divisor); multiplier.BitLen() > d.width && zeros > 0 {
		x = d.shift(ir.OpLShr, x, zeros)
		multiplier, shift = d.reciprocal(divisor>>zeros, d.width-zeros)
	}
	if multiplier.BitLen() <= d.width {
		return d.highProduct(x, multiplier, shift, false)
	}
	// The multiplier has one bit too many, which stands for adding x; averaging avoids the overflow.
	high := d.highProduct(x, multiplier.SetBit(multiplier, d.width, 0), 0, false)
	return d.shift(ir.OpLShr, d.Binary(ir.OpAdd, 0, d.shift(ir.OpLShr, d.Binary(ir.OpSub, 0, x, high), 1), high), shift-1)
}

func (d divider) signed(x *ir.Value, divisor int64, exact bool) *ir.Value {
	magnitude := uint64(max(divisor, -divisor))
	zeros := bits.TrailingZeros64(magnitude)
	var quotient *ir.Value
	switch odd := magnitude >> zeros; {
	case odd == 1 && (exact || zeros == 0):
		quotient = d.shift(ir.OpAShr, x, zeros)
	case exact:
		quotient = d.timesInverse(d.shift(ir.OpAShr, x, zeros), odd)
	case odd == 1:
		sign := x
		if zeros > 1 {
			sign = d.shift(ir.OpAShr, x, d.width-1)
		}
		quotient = d.shift(ir.OpAShr, d.Binary(ir.OpAdd, 0, x, d.shift(ir.OpLShr, sign, d.width-zeros)), zeros)
	default:
		multiplier, shift := d.reciprocal(magnitude, d.width-1)
		quotient = d.Binary(ir.OpSub, 0, d.highProduct(x, multiplier, shift, true), d.shift(ir.OpAShr, x, d.width-1))
	}
	if divisor < 0 {
		return d.Binary(ir.OpSub, 0, ir.Zero(x.Type), quotient)
	}
	return quotient
}
