package x86

import (
	"math"

	"gocc/ir"
	"gocc/midend/analysis"
)

// A laneRange bounds the lanes of a vector, as signed numbers. Multiplying and
// narrowing are much cheaper for lanes that were extended from narrower ones, or clamped.
type laneRange struct {
	low, high int64
}

func rangeOfBits(bits int, signed bool) laneRange {
	if signed {
		return laneRange{-1 << (bits - 1), 1<<(bits-1) - 1}
	}
	return laneRange{0, 1<<bits - 1}
}

func (r laneRange) within(other laneRange) bool { return r.low >= other.low && r.high <= other.high }

// rangeOf returns the range of a vector with lanes of 16 or 32 bits, or of such a scalar.
func rangeOf(v *ir.Value, depth int) laneRange {
	const deepest = 6
	full := rangeOfBits(v.Type.Scalar().Bits, true)
	if depth < deepest {
		if r := rangeOfOperation(v, depth+1); r.within(full) {
			return r
		}
	}
	if most := int64(^analysis.KnownBits(v).Zero & analysis.LowBits(v.Type.Scalar().Bits)); most <= full.high {
		return laneRange{0, most}
	}
	return full
}

var unknownRange = laneRange{math.MinInt64, math.MaxInt64}

func rangeOfOperation(v *ir.Value, depth int) laneRange {
	arg := func(i int) laneRange { return rangeOf(v.Arg(i), depth) }
	switch v.Op {
	case ir.OpConstInt:
		return laneRange{v.Int(), v.Int()}
	case ir.OpConstVector:
		r := laneRange{}
		for _, lane := range v.Args() {
			if !lane.IsUndefined() {
				own := rangeOf(lane, 0)
				r = laneRange{min(r.low, own.low), max(r.high, own.high)}
			}
		}
		return r
	case ir.OpShuffleVector:
		if scalar := splatOf(v); scalar != nil {
			return rangeOf(scalar, depth)
		}
		if v.Arg(1).IsUndefined() {
			return arg(0)
		}
	case ir.OpSExt, ir.OpZExt:
		return rangeOfBits(v.Arg(0).Type.Scalar().Bits, v.Op == ir.OpSExt)
	case ir.OpAdd:
		x, y := arg(0), arg(1)
		return laneRange{x.low + y.low, x.high + y.high}
	case ir.OpSub:
		x, y := arg(0), arg(1)
		return laneRange{x.low - y.high, x.high - y.low}
	case ir.OpSMin:
		x, y := arg(0), arg(1)
		return laneRange{min(x.low, y.low), min(x.high, y.high)}
	case ir.OpSMax:
		x, y := arg(0), arg(1)
		return laneRange{max(x.low, y.low), max(x.high, y.high)}
	case ir.OpAShr:
		if n, x := v.Arg(1).Splat(), arg(0); n.Op == ir.OpConstInt {
			return laneRange{x.low >> n.Uint(), x.high >> n.Uint()}
		}
	case ir.OpTarget:
		return rangeOfInstruction(v, depth)
	}
	return unknownRange
}

// rangeOfInstruction knows the instructions with which Convert extends.
func rangeOfInstruction(v *ir.Value, depth int) laneRange {
	op, width := decodeOperation(v.Arg(0))
	switch {
	case op == PSRA && width == laneOf(v.Type) && v.Arg(2).Op == ir.OpConstInt:
		// Two extensions in a row have left the first one's result in the upper half.
		if source := v.Arg(1); isInterleaving(source) && width == 4 && v.Arg(2).Uint() == 16 && laneOf(source.Arg(2).Type) == 2 {
			return rangeOf(source.Arg(2), depth)
		}
		return rangeOfBits(8*int(width)-int(v.Arg(2).Uint()), true)
	case op == PMOVZX2 || op == PMOVZX4 || isInterleaving(v) && v.Arg(2).IsZero():
		if source := v.Arg(1); width == 2 && laneOf(source.Type) == 2 && rangeOf(source, depth).low >= 0 {
			return rangeOf(source, depth)
		}
		return rangeOfBits(8*int(width), false)
	case op == PMOVSX2 || op == PMOVSX4:
		return rangeOfBits(8*int(width), true)
	}
	return unknownRange
}

// isInterleaving reports whether each lane of v is made of a lane of each of its two operands.
func isInterleaving(v *ir.Value) bool {
	if v.Op != ir.OpTarget {
		return false
	}
	op, width := decodeOperation(v.Arg(0))
	return (op == PUNPCKL || op == PUNPCKH) && 2*width == laneOf(v.Type)
}

// multiplyWords multiplies 32-bit lanes that hold signed 16-bit numbers, or returns nil.
// PMADDWD adds the product of the upper halves, which one of them being zero cancels.
func (l vectorLowering) multiplyWords(x, y *ir.Value) *ir.Value {
	words, xRange, yRange := rangeOfBits(16, true), rangeOf(x, 0), rangeOf(y, 0)
	if !xRange.within(words) || !yRange.within(words) {
		return nil
	}
	if xRange.low >= 0 || x.IsConst() {
		x, y, yRange = y, x, xRange
	}
	if doubled := unshifted(y); doubled != y {
		op, _ := decodeOperation(doubled.Arg(0))
		y = l.instr(op, 2, y.Type, doubled.Arg(1), ir.Zero(doubled.Arg(1).Type))
	} else if yRange.low < 0 {
		y = l.opConst(ir.OpAnd, y, 0xffff)
	}
	return l.apply(PMADDWD, unshifted(x), y)
}

// unshifted returns, for lanes that were sign-extended from 16 bits, the step before the shift; and else v.
func unshifted(v *ir.Value) *ir.Value {
	if v.Op == ir.OpTarget && v.Arg(0) == encodeOperation(PSRA, 4) && v.Arg(2) == immediate(16) && isInterleaving(v.Arg(1)) && v.Arg(1).Arg(1) == v.Arg(1).Arg(2) {
		return v.Arg(1)
	}
	return v
}

// unclamped returns x if v is x clamped to exactly the range r, and else nil.
func unclamped(v *ir.Value, r laneRange) *ir.Value {
	bounds := map[ir.Op]int64{ir.OpSMax: r.low, ir.OpSMin: r.high}
	for range 2 {
		if bound, ok := bounds[v.Op]; !ok || v.Arg(1) != ir.ConstInt(v.Type, bound) {
			return nil
		}
		delete(bounds, v.Op)
		v = v.Arg(0)
	}
	return v
}
