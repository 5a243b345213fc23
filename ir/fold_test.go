package ir

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

// randomInt favours the edges of a type's range.
func randomInt(random *rand.Rand, t *Type) *Value {
	n := big.NewInt(random.Int64N(5) - 2)
	switch random.IntN(3) {
	case 0:
		n.Add(n, bigPower(random.IntN(t.Bits)))
	case 1:
		for range 3 {
			n.Lsh(n, 63).Add(n, big.NewInt(random.Int64()))
		}
	}
	return ConstBigInt(t, n)
}

// exactResult is op on unbounded integers, or nil if the result is not defined.
func exactResult(op Op, x, y *Value) *big.Int {
	r, ux, uy, sx, sy, width := new(big.Int), x.BigUint(), y.BigUint(), x.BigInt(), y.BigInt(), x.Type.Bits
	least, most := new(big.Int).Neg(bigPower(width-1)), bigMask(width-1)
	clamp := func(n, low, high *big.Int) *big.Int {
		if n.Cmp(low) < 0 {
			return low
		} else if n.Cmp(high) > 0 {
			return high
		}
		return n
	}
	switch {
	case op.IsDivision() && uy.Sign() == 0,
		(op == OpSDiv || op == OpSRem) && sx.Cmp(least) == 0 && y.IsAllOnes(),
		(op == OpShl || op == OpLShr || op == OpAShr) && uy.Cmp(big.NewInt(int64(width))) >= 0:
		return nil
	}
	return map[Op]func() *big.Int{
		OpAdd:     func() *big.Int { return r.Add(ux, uy) },
		OpSub:     func() *big.Int { return r.Sub(ux, uy) },
		OpMul:     func() *big.Int { return r.Mul(ux, uy) },
		OpUDiv:    func() *big.Int { return r.Quo(ux, uy) },
		OpSDiv:    func() *big.Int { return r.Quo(sx, sy) },
		OpURem:    func() *big.Int { return r.Rem(ux, uy) },
		OpSRem:    func() *big.Int { return r.Rem(sx, sy) },
		OpShl:     func() *big.Int { return r.Lsh(ux, uint(y.Uint())) },
		OpLShr:    func() *big.Int { return r.Rsh(ux, uint(y.Uint())) },
		OpAShr:    func() *big.Int { return r.Rsh(sx, uint(y.Uint())) },
		OpAnd:     func() *big.Int { return r.And(ux, uy) },
		OpOr:      func() *big.Int { return r.Or(ux, uy) },
		OpXor:     func() *big.Int { return r.Xor(ux, uy) },
		OpSMin:    func() *big.Int { return clamp(sx, least, sy) },
		OpUMax:    func() *big.Int { return clamp(ux, uy, bigMask(width)) },
		OpSAddSat: func() *big.Int { return clamp(r.Add(sx, sy), least, most) },
		OpUSubSat: func() *big.Int { return clamp(r.Sub(ux, uy), new(big.Int), ux) },
	}[op]()
}

func TestIntegerFoldingIsExactAtEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ops := []Op{OpSMin, OpUMax, OpSAddSat, OpUSubSat}
	for _, op := range Ops() {
		if op.IsBinary() && op.is(integers) {
			ops = append(ops, op)
		}
	}
	for range 20000 {
		typ := Int([]int{1, 8, 13, 32, 63, 64, 65, 128, 150}[random.IntN(9)])
		op, x, y := ops[random.IntN(len(ops))], randomInt(random, typ), randomInt(random, typ)
		got, want := FoldOp(op, typ, x, y), exactResult(op, x, y)
		if want == nil && got != nil && got.Op != OpPoison || want != nil && got != ConstBigInt(typ, want) {
			t.Fatalf("%s %s %v, %v should be %v", op, typ, x.BigInt(), y.BigInt(), want)
		}
		if FoldCmp(SLT, x, y).IsOne() != (x.BigInt().Cmp(y.BigInt()) < 0) || FoldCmp(UGE, x, y).IsOne() != (x.BigUint().Cmp(y.BigUint()) >= 0) {
			t.Fatalf("%s %v and %v compare wrongly", typ, x.BigInt(), y.BigInt())
		}
	}
}

func randomDouble(random *rand.Rand) float64 {
	special := []float64{0, math.Copysign(0, -1), 1, math.Inf(1), math.NaN(), math.MaxFloat64, math.SmallestNonzeroFloat64, 0x1p-1022}
	switch random.IntN(3) {
	case 0:
		return special[random.IntN(len(special))]
	case 1:
		return random.NormFloat64()
	}
	return math.Float64frombits(random.Uint64())
}

func TestFloatFoldingMatchesTheProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	same := func(v *Value, want float64) bool {
		if math.IsNaN(want) {
			return v == nil || math.IsNaN(v.Float())
		}
		return v != nil && math.Float64bits(v.Float()) == math.Float64bits(want)
	}
	for range 3000 {
		a, b := randomDouble(random), randomDouble(random)
		x, y := ConstFloat(Double, a), ConstFloat(Double, b)
		for op, want := range map[Op]float64{OpFAdd: a + b, OpFSub: a - b, OpFMul: a * b, OpFDiv: a / b} {
			if !same(FoldOp(op, Double, x, y), want) {
				t.Fatalf("%s %x, %x should be %x", op, a, b, want)
			}
		}
		if !same(FoldOp(OpFPTrunc, Float, x), float64(float32(a))) || !same(FoldOp(OpFPExt, X86FP80, x), a) {
			t.Fatalf("%x converts wrongly", a)
		}
		if FoldCmp(FOLT, x, y).IsOne() != (a < b) || FoldCmp(FUNE, x, y).IsOne() != (a != b) {
			t.Fatalf("%x and %x compare wrongly", a, b)
		}
	}
}

func TestRatiosRoundOnce(t *testing.T) {
	for _, decimal := range []string{"0.1", "1e23", "9007199254740993", "2.4703282292062328e-324", "1.7976931348623159e308", "1.00000017881393432617187499"} {
		ratio, _ := new(big.Rat).SetString(decimal)
		for _, typ := range []*Type{Float, Double} {
			want, _ := strconv.ParseFloat(decimal, typ.Bits)
			if got := ConstRatio(typ, ratio.Num(), ratio.Denom()).Float(); got != want {
				t.Errorf("%s as a %s is %x, want %x", decimal, typ, got, want)
			}
		}
	}
	if lo, hi := ConstRatio(X86FP80, big.NewInt(1), big.NewInt(10)).FloatBits(); hi != 0x3FFB || lo != 0xCCCCCCCCCCCCCCCD {
		t.Errorf("0.1L is %X %X", hi, lo)
	}
}
