package analysis

import (
	"math"
	"math/bits"

	"gocc/ir"
	"gocc/midend/internal/match"
)

// A Range bounds an integer of at most 64 bits, both as a signed and as an unsigned number.
type Range struct {
	Min, Max   int64
	UMin, UMax uint64
	Width      int
}

// FullRange returns the range of all integers of the given width.
func FullRange(width int) Range {
	return Range{math.MinInt64 >> (64 - width), math.MaxInt64 >> (64 - width), 0, LowBits(width), width}
}

// IsEmpty reports whether no number is in the range.
func (r Range) IsEmpty() bool { return r.Min > r.Max || r.UMin > r.UMax }

// Union returns a range that holds the numbers of both.
func (r Range) Union(s Range) Range {
	return Range{min(r.Min, s.Min), max(r.Max, s.Max), min(r.UMin, s.UMin), max(r.UMax, s.UMax), r.Width}
}

// Intersect returns a range that holds the numbers that are in both.
func (r Range) Intersect(s Range) Range {
	return Range{max(r.Min, s.Min), min(r.Max, s.Max), max(r.UMin, s.UMin), min(r.UMax, s.UMax), r.Width}.tighten()
}

// tighten lets each pair of bounds improve the other, where the sign is known.
func (r Range) tighten() Range {
	if r.IsEmpty() {
		return r
	}
	if mask := LowBits(r.Width); r.Min >= 0 || r.Max < 0 {
		r.UMin, r.UMax = max(r.UMin, uint64(r.Min)&mask), min(r.UMax, uint64(r.Max)&mask)
	}
	if lo, hi := signExtend(r.UMin, r.Width), signExtend(r.UMax, r.Width); (lo < 0) == (hi < 0) {
		r.Min, r.Max = max(r.Min, lo), min(r.Max, hi)
	}
	return r
}

// Where narrows r to the x for which "x pred y" holds for some y in s.
func (r Range) Where(pred ir.Pred, s Range) Range {
	full := FullRange(r.Width)
	switch {
	case pred == ir.EQ:
		return r.Intersect(s)
	case pred == ir.NE && s.Min == s.Max && r.Min < r.Max && r.UMin < r.UMax:
		if r.Min == s.Min {
			r.Min++
		} else if r.Max == s.Min {
			r.Max--
		}
		if r.UMin == s.UMin {
			r.UMin++
		} else if r.UMax == s.UMin {
			r.UMax--
		}
	case pred == ir.SLT && s.Max > full.Min:
		r.Max = min(r.Max, s.Max-1)
	case pred == ir.SLE:
		r.Max = min(r.Max, s.Max)
	case pred == ir.SGT && s.Min < full.Max:
		r.Min = max(r.Min, s.Min+1)
	case pred == ir.SGE:
		r.Min = max(r.Min, s.Min)
	case pred == ir.ULT && s.UMax > 0:
		r.UMax = min(r.UMax, s.UMax-1)
	case pred == ir.ULE:
		r.UMax = min(r.UMax, s.UMax)
	case pred == ir.UGT && s.UMin < full.UMax:
		r.UMin = max(r.UMin, s.UMin+1)
	case pred == ir.UGE:
		r.UMin = max(r.UMin, s.UMin)
	}
	return r.tighten()
}

// Always reports whether "x pred y" holds for every x in r and y in s.
func (r Range) Always(pred ir.Pred, s Range) bool {
	switch pred {
	case ir.EQ:
		return r.Min == r.Max && s.Min == s.Max && r.Min == s.Min
	case ir.NE:
		return r.Intersect(s).IsEmpty()
	case ir.SLT:
		return r.Max < s.Min
	case ir.SLE:
		return r.Max <= s.Min
	case ir.ULT:
		return r.UMax < s.UMin
	case ir.ULE:
		return r.UMax <= s.UMin
	}
	return s.Always(pred.Swapped(), r)
}

// HasRange reports whether ranges can describe values of type t.
func HasRange(t *ir.Type) bool { return t.Scalar().IsInt() && t.Scalar().Bits <= 64 }

// RangeOf returns bounds that v, whose type must have a range, keeps unless it is poison.
func RangeOf(v *ir.Value) Range { return rangeOf(v, 0) }

func rangeOf(v *ir.Value, depth int) Range {
	return RangeFrom(v, func(arg *ir.Value) Range {
		if !arg.IsConst() && depth >= maxDepth-2 {
			return FullRange(arg.Type.Scalar().Bits)
		}
		if v.Op == ir.OpPhi {
			return rangeOf(arg, maxDepth)
		}
		return rangeOf(arg, depth+1)
	})
}

// RangeFrom returns the range of v, given a source for those of its operands.
func RangeFrom(v *ir.Value, of func(*ir.Value) Range) Range {
	width := v.Type.Scalar().Bits
	if c := v.Splat(); c.Op == ir.OpConstInt {
		return Range{c.Int(), c.Int(), c.Uint(), c.Uint(), width}
	}
	r := FullRange(width)
	switch v.Op {
	case ir.OpZExt:
		x := of(v.Arg(0))
		r.UMin, r.UMax = x.UMin, x.UMax
	case ir.OpSExt:
		x := of(v.Arg(0))
		r.Min, r.Max = x.Min, x.Max
	case ir.OpTrunc:
		if HasRange(v.Arg(0).Type) {
			x := of(v.Arg(0))
			if x.UMax <= r.UMax {
				r.UMin, r.UMax = x.UMin, x.UMax
			} else if x.Min >= r.Min && x.Max <= r.Max {
				r.Min, r.Max = x.Min, x.Max
			}
		}
	case ir.OpSelect:
		return of(v.Arg(1)).Union(of(v.Arg(2)))
	case ir.OpPhi:
		return phiRange(v, r, of)
	case ir.OpAbs:
		if x := of(v.Arg(0)); x.Min > r.Min {
			r.UMax = uint64(max(-x.Min, x.Max))
		} else if v.Has(ir.NSW) {
			r.Min = 0
		}
	case ir.OpCtlz, ir.OpCttz, ir.OpCtpop:
		r.UMax = min(uint64(width), r.UMax)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		r, _ = ArithmeticRange(v.Op, v.Flags, of(v.Arg(0)), of(v.Arg(1)))
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem,
		ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		r = boundedRange(v.Op, of(v.Arg(0)), of(v.Arg(1)))
	default:
		return r
	}
	r = r.tighten()
	if r.IsEmpty() {
		return FullRange(width) // it is always poison
	}
	return r
}

func phiRange(phi *ir.Value, full Range, of func(*ir.Value) Range) Range {
	if start, next, ok := match.Recurrence(phi); ok && next.Has(ir.NSW) {
		// A counter that cannot wrap stays on one side of its start.
		if step := of(next.Arg(1)); step.Min >= 0 {
			full.Min = of(start).Min
		} else if step.Max <= 0 {
			full.Max = of(start).Max
		}
		return full.tighten()
	}
	if phi.NumArgs() > maxPhiOperands || phi.NumArgs() == 0 {
		return full
	}
	r := of(phi.Arg(0))
	for i := 1; i < phi.NumArgs() && r != full; i++ {
		r = r.Union(of(phi.Arg(i)))
	}
	return r
}

func boundedRange(op ir.Op, x, y Range) Range {
	r := FullRange(x.Width)
	switch op {
	case ir.OpAnd:
		r.UMax = min(x.UMax, y.UMax)
	case ir.OpOr:
		r.UMin, r.UMax = max(x.UMin, y.UMin), LowBits(bits.Len64(x.UMax|y.UMax))
	case ir.OpXor:
		r.UMax = LowBits(bits.Len64(x.UMax | y.UMax))
	case ir.OpLShr:
		r.UMin, r.UMax = x.UMin>>y.UMax, x.UMax>>y.UMin
	case ir.OpAShr:
		r.Min, r.Max = min(x.Min>>y.UMin, x.Min>>y.UMax), max(x.Max>>y.UMin, x.Max>>y.UMax)
	case ir.OpUDiv:
		r.UMax = x.UMax / max(y.UMin, 1)
	case ir.OpURem:
		r.UMax = min(x.UMax, y.UMax-1)
	case ir.OpSDiv:
		if y.Min > 0 {
			r.Min, r.Max = min(x.Min/y.Min, 0), max(x.Max/y.Min, 0)
		}
	case ir.OpSRem:
		// A remainder has the sign of the dividend, and is nearer to zero than either operand.
		r.Min, r.Max = min(x.Min, 0), max(x.Max, 0)
		if y.Min > 0 {
			r.Min, r.Max = max(r.Min, 1-y.Max), min(r.Max, y.Max-1)
		}
	case ir.OpSMin:
		r.Min, r.Max = min(x.Min, y.Min), min(x.Max, y.Max)
	case ir.OpSMax:
		r.Min, r.Max = max(x.Min, y.Min), max(x.Max, y.Max)
	case ir.OpUMin:
		r.UMin, r.UMax = min(x.UMin, y.UMin), min(x.UMax, y.UMax)
	case ir.OpUMax:
		r.UMin, r.UMax = max(x.UMin, y.UMin), max(x.UMax, y.UMax)
	}
	return r
}

// ArithmeticRange returns the range of an add, sub, mul or shl with the given
// flags, and those of NSW and NUW that the operands' ranges alone justify.
func ArithmeticRange(op ir.Op, flags ir.Flags, x, y Range) (Range, ir.Flags) {
	full := FullRange(x.Width)
	if op == ir.OpShl {
		if y.UMax >= uint64(x.Width-1) {
			return full, 0
		}
		op, y = ir.OpMul, Range{1 << y.UMin, 1 << y.UMax, 1 << y.UMin, 1 << y.UMax, y.Width}
	}
	// Signed results saturate at 64 bits, so there the extremes themselves count as overflow.
	var lo, hi int64
	var ulo, uhi, lost uint64
	switch op {
	case ir.OpAdd:
		lo, hi, ulo = addSaturating(x.Min, y.Min), addSaturating(x.Max, y.Max), x.UMin+y.UMin
		uhi, lost = bits.Add64(x.UMax, y.UMax, 0)
	case ir.OpSub:
		lo, hi, uhi = subSaturating(x.Min, y.Max), subSaturating(x.Max, y.Min), x.UMax-y.UMin
		ulo, lost = bits.Sub64(x.UMin, y.UMax, 0)
	default:
		a, b, c, d := mulSaturating(x.Min, y.Min), mulSaturating(x.Min, y.Max), mulSaturating(x.Max, y.Min), mulSaturating(x.Max, y.Max)
		lo, hi, ulo = min(a, b, c, d), max(a, b, c, d), x.UMin*y.UMin
		lost, uhi = bits.Mul64(x.UMax, y.UMax)
	}
	r, proved := full, ir.Flags(0)
	if lost == 0 && uhi <= full.UMax {
		r.UMin, r.UMax, proved = ulo, uhi, ir.NUW
	}
	if lo >= full.Min && hi <= full.Max && lo != math.MinInt64 && hi != math.MaxInt64 {
		proved |= ir.NSW
	}
	if (flags|proved)&ir.NSW != 0 {
		r.Min, r.Max = max(lo, full.Min), min(hi, full.Max)
	}
	return r, proved
}

func addSaturating(a, b int64) int64 {
	if sum := a + b; (sum > a) == (b > 0) {
		return sum
	}
	return extreme(b > 0)
}

func subSaturating(a, b int64) int64 {
	if difference := a - b; (difference < a) == (b > 0) {
		return difference
	}
	return extreme(b < 0)
}

func mulSaturating(a, b int64) int64 {
	if product := a * b; a == 0 || product/a == b && (a != -1 || b != math.MinInt64) {
		return product
	}
	return extreme((a < 0) == (b < 0))
}

func extreme(positive bool) int64 {
	if positive {
		return math.MaxInt64
	}
	return math.MinInt64
}
