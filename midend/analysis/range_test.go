package analysis_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/interp"
	"gocc/midend/analysis"
)

// randomExpression returns a function of two 3-bit numbers whose result, %v4, takes a few operations at the given width.
func randomExpression(random *rand.Rand, width int) string {
	t := fmt.Sprint("i", width)
	var body strings.Builder
	values := []string{"%a", "%b"}
	operand := func() string {
		if random.IntN(3) > 0 {
			return pick(random, values[max(len(values)-3, 0):]...)
		}
		least := int64(-1) << (width - 1)
		return fmt.Sprint(pick(random, 0, 1, 2, 3, 7, -1, -2, -4, int64(width-2), int64(width-1), least, least+1, ^least))
	}
	for i := range 5 {
		x, y, v := values[len(values)-1], operand(), fmt.Sprintf("%%v%d", i)
		if random.IntN(3) == 0 {
			x, y = y, x
		}
		switch random.IntN(8) {
		case 0:
			fmt.Fprintf(&body, "%s = call %s @llvm.%s.%[2]s(%[2]s %[4]s, %[2]s %[5]s)\n", v, t, pick(random, "smin", "smax", "umin", "umax"), x, y)
		case 1:
			fmt.Fprintf(&body, "%s = call %s @llvm.%s.%[2]s(%[2]s %[4]s, i1 %[5]t)\n", v, t, pick(random, "abs", "ctlz", "cttz"), x, random.IntN(2) == 0)
		case 2:
			fmt.Fprintf(&body, "%s.low = trunc %s %s to i4\n%[1]s = %[4]s i4 %[1]s.low to %[2]s\n", v, t, x, pick(random, "sext", "zext"))
		case 3:
			fmt.Fprintf(&body, "%s.c = icmp eq i3 %%x, %%y\n%[1]s = select i1 %[1]s.c, %[2]s %[3]s, %[2]s %[4]s\n", v, t, x, y)
		case 4, 5:
			fmt.Fprintf(&body, "%s = %s %s %s %s, %s\n", v, pick(random, "add", "sub", "mul", "shl"), pick(random, "", "nsw", "nuw"), t, x, y)
		default:
			fmt.Fprintf(&body, "%s = %s %s %s, %s\n", v, pick(random, "and", "or", "xor", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"), t, x, y)
		}
		values = append(values, v)
	}
	return fmt.Sprintf("define %s @f(i3 %%x, i3 %%y) {\n%%a = sext i3 %%x to %[1]s\n%%b = zext i3 %%y to %[1]s\n%[2]sret %[1]s %%v4\n}\n", t, &body) +
		strings.ReplaceAll(intrinsics, "T", t)
}

const intrinsics = `
declare T @llvm.smin.T(T, T)
declare T @llvm.smax.T(T, T)
declare T @llvm.umin.T(T, T)
declare T @llvm.umax.T(T, T)
declare T @llvm.abs.T(T, i1)
declare T @llvm.ctlz.T(T, i1)
declare T @llvm.cttz.T(T, i1)
`

func contains(r analysis.Range, c *ir.Value) bool {
	return r.Min <= c.Int() && c.Int() <= r.Max && r.UMin <= c.Uint() && c.Uint() <= r.UMax
}

func TestFactsAboutValuesHoldForEveryInput(t *testing.T) {
	informative := 0
	const functions = 1500
	for seed := range functions {
		random := seeded(seed)
		width := pick(random, 5, 8, 33, 64)
		source := randomExpression(random, width)
		f, named := parse(t, source)
		v := named["v4"]
		r, bits := analysis.RangeOf(v), analysis.KnownBits(v)
		if r != analysis.FullRange(width) && bits != (analysis.Bits{}) {
			informative++
		}
		for input := range int64(64) {
			got, err := interp.Call(f, interp.Options{}, ir.ConstInt(ir.Int(3), input&7), ir.ConstInt(ir.Int(3), input>>3))
			switch {
			case errors.Is(err, interp.ErrUndefined) || err == nil && got.Op == ir.OpPoison:
			case err != nil:
				t.Fatal(err)
			case !contains(r, got):
				t.Fatalf("%d is outside %+v\n%s", got.Int(), r, source)
			case got.Uint()&bits.Zero != 0 || ^got.Uint()&bits.One != 0:
				t.Fatalf("%#x does not have %+x\n%s", got.Uint(), bits, source)
			case analysis.IsNonNegative(v) && got.Int() < 0, analysis.IsNonZero(v) && got.IsZero():
				t.Fatalf("it was said not to be %d\n%s", got.Int(), source)
			}
		}
	}
	if informative < functions/4 {
		t.Errorf("something was known of only %d of %d values", informative, functions)
	}
}

// randomRange returns a few bytes, and the range that holds them.
func randomRange(random *rand.Rand) (members []uint8, r analysis.Range) {
	centre := pick(random, 0, 127, random.IntN(256))
	for i := range 1 + random.IntN(3) {
		n := uint8(centre + random.IntN(7) - 3)
		own := analysis.RangeOf(byteOf(n))
		if i == 0 {
			r = own
		}
		r = r.Union(own)
		members = append(members, n)
	}
	return members, r
}

func byteOf(n uint8) *ir.Value { return ir.ConstInt(ir.I8, int64(n)) }

func TestComparingRanges(t *testing.T) {
	for seed := range 20000 {
		random := seeded(seed)
		xs, r := randomRange(random)
		ys, s := randomRange(random)
		pred := pick(random, predicates...)
		for _, x := range xs {
			for _, y := range ys {
				if holds(pred, x, y) && !contains(r.Where(pred, s), byteOf(x)) {
					t.Fatalf("%+v where %s %+v lacks %d, which is so for %d", r, pred, s, x, y)
				}
				if !holds(pred, x, y) && r.Always(pred, s) {
					t.Fatalf("%+v is not always %s %+v: not for %d and %d", r, pred, s, x, y)
				}
			}
		}
	}
}

func TestProvedFlagsHold(t *testing.T) {
	exact := map[ir.Op]func(x, y int) int{
		ir.OpAdd: func(x, y int) int { return x + y },
		ir.OpSub: func(x, y int) int { return x - y },
		ir.OpMul: func(x, y int) int { return x * y },
	}
	for seed := range 20000 {
		random := seeded(seed)
		xs, r := randomRange(random)
		ys, s := randomRange(random)
		op, x, y := pick(random, ir.OpAdd, ir.OpSub, ir.OpMul), pick(random, xs...), pick(random, ys...)
		result, proved := analysis.ArithmeticRange(op, 0, r, s)
		signed, unsigned := exact[op](int(int8(x)), int(int8(y))), exact[op](int(x), int(y))
		overflows := proved&ir.NSW != 0 && signed != int(int8(signed)) || proved&ir.NUW != 0 && unsigned != int(uint8(unsigned))
		if overflows || !contains(result, byteOf(uint8(unsigned))) {
			t.Fatalf("%s of %+v and %+v is not %+v with flags %d: not for %d and %d", op, r, s, result, proved, x, y)
		}
	}
}
