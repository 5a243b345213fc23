package x86

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// Multiplying and narrowing are much cheaper for lanes that are known to be small: those
// that were extended from narrower ones, or clamped. This file finds and uses that.

// bounds are the least and the greatest of some signed numbers.
type bounds struct{ low, high int64 }

func signedBounds(bits int) bounds   { return bounds{-1 << (bits - 1), 1<<(bits-1) - 1} }
func unsignedBounds(bits int) bounds { return bounds{0, 1<<bits - 1} }

// holds reports whether every lane of v is within b.
func (b bounds) holds(v *ir.Value) bool {
	r := laneRange(v, 0)
	return r.Min >= b.low && r.Max <= b.high
}

// asRange returns b for lanes of the given width.
func (b bounds) asRange(width int) analysis.Range {
	full := analysis.FullRange(width)
	signed := full
	signed.Min, signed.Max = b.low, b.high
	return full.Intersect(signed)
}

// laneRange is the midend's range analysis, taught what the instructions made so far do.
func laneRange(v *ir.Value, depth int) analysis.Range {
	const deepest = 6
	width := v.Type.Scalar().Bits
	operand := func(arg *ir.Value) analysis.Range { return laneRange(arg, depth+1) }
	switch {
	case v.Op == ir.OpConstVector:
		return rangeOfDefinedLanes(v)
	case v.Op == ir.OpPhi || depth >= deepest:
		return analysis.RangeOf(v)
	case v.Op == ir.OpShuffleVector && splatOf(v) != nil:
		return operand(splatOf(v))
	case v.Op == ir.OpShuffleVector && v.Arg(1).IsUndefined():
		return operand(v.Arg(0))
	case v.Op == ir.OpTarget:
		return boundsOfExtension(v, operand).asRange(width)
	}
	return analysis.RangeFrom(v, operand)
}

// rangeOfDefinedLanes leaves out the spare lanes of a constant.
func rangeOfDefinedLanes(v *ir.Value) analysis.Range {
	r, isFirst := analysis.FullRange(v.Type.Elem.Bits), true
	for _, lane := range v.Args() {
		switch {
		case lane.IsUndefined():
		case isFirst:
			r, isFirst = analysis.RangeOf(lane), false
		default:
			r = r.Union(analysis.RangeOf(lane))
		}
	}
	return r
}

// boundsOfExtension knows the instructions with which Convert extends.
func boundsOfExtension(v *ir.Value, rangeOf func(*ir.Value) analysis.Range) bounds {
	form, width := decodeOperation(v.Arg(0))
	op, sourceBits := encodings[form].first, 8*int(width)
	switch {
	case op == PSRA && width == laneOf(v.Type) && v.Arg(2).Op == ir.OpConstInt:
		// Interleaving words and shifting down by a word is a sign extension of the second operand.
		source := v.Arg(1)
		if isInterleaving(source) && width == 4 && v.Arg(2).Uint() == 16 && source.Arg(2).Type.Elem == ir.I16 {
			r := rangeOf(source.Arg(2))
			return bounds{r.Min, r.Max}
		}
		return signedBounds(sourceBits - int(v.Arg(2).Uint()))
	case op == ZEXT2 || op == ZEXT4 || op == ZEXT8 || isInterleaving(v) && v.Arg(2).IsZero():
		if source := v.Arg(1); source.Type.Elem == ir.Int(sourceBits) {
			r := rangeOf(source)
			return bounds{int64(r.UMin), int64(r.UMax)}
		}
		return unsignedBounds(sourceBits)
	case op == SEXT2 || op == SEXT4 || op == SEXT8:
		return signedBounds(sourceBits)
	}
	return signedBounds(v.Type.Scalar().Bits)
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
// PMADDWD multiplies the lower words and adds the product of the upper ones, so one of those must be zero.
func (l vectorLowering) multiplyWords(x, y *ir.Value) *ir.Value {
	words, positiveWords := signedBounds(16), unsignedBounds(15)
	if !words.holds(x) || !words.holds(y) || !l.hasFor(PMADDWD, x.Type) {
		return nil
	}
	if x.IsConst() || positiveWords.holds(x) { // whose upper words are zero, or cost nothing to clear
		x, y = y, x
	}
	if doubled := unshifted(y); doubled != y {
		// Extending with zeros instead is as cheap.
		op, _ := decodeOperation(doubled.Arg(0))
		y = l.instr(op, 2, y.Type, doubled.Arg(1), ir.Zero(doubled.Arg(1).Type))
	} else if !positiveWords.holds(y) {
		y = l.opConst(ir.OpAnd, y, 0xffff)
	}
	return l.apply(PMADDWD, unshifted(x), y)
}

// unshifted returns, for lanes that were sign-extended from 16 bits, the step before
// the shift, which has the same lower words; and else v.
func unshifted(v *ir.Value) *ir.Value {
	if v.Op != ir.OpTarget || v.Arg(0) != encodeOperation(PSRA, 4) || v.Arg(2) != immediate(16) {
		return v
	}
	if doubled := v.Arg(1); isInterleaving(doubled) && doubled.Arg(1) == doubled.Arg(2) {
		return doubled
	}
	return v
}

// unclamped returns x if v is x clamped to exactly b, and else nil.
func unclamped(v *ir.Value, b bounds) *ir.Value {
	limits := map[ir.Op]int64{ir.OpSMax: b.low, ir.OpSMin: b.high}
	for range 2 {
		if limit, ok := limits[v.Op]; !ok || v.Arg(1) != ir.ConstInt(v.Type, limit) {
			return nil
		}
		delete(limits, v.Op)
		v = v.Arg(0)
	}
	return v
}
