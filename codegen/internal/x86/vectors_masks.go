package x86

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
)

// This file lowers what makes, moves and uses masks, whether in mask registers or in lanes.

// lowerMask returns what replaces v, which yields a mask register, or nil if selection takes it as it is.
func (l vectorLowering) lowerMask(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpICmp:
		return l.compareToBits(v.Pred, v.Arg(0), v.Arg(1))
	case ir.OpFCmp:
		x := v.Arg(0)
		return l.exactly(forSize(KCMPP, sizeOf(x.Type)), laneOf(x.Type), v.Type, x, v.Arg(1), immediate(slices.Index(floatPredicates, v.Pred)))
	case ir.OpShuffleVector:
		return l.joinOrHalveMask(v)
	}
	return nil
}

// floatPredicates are the comparisons that AVX has, by the low four bits of their immediates.
var floatPredicates = []ir.Pred{
	ir.FOEQ, ir.FOLT, ir.FOLE, ir.FUNO, ir.FUNE, ir.FUGE, ir.FUGT, ir.FORD,
	ir.FUEQ, ir.FULT, ir.FULE, ir.FFalse, ir.FONE, ir.FOGE, ir.FOGT, ir.FTrue,
}

// integerPredicates are the immediates of KCMP and KCMPU.
var integerPredicates = [...]int{ir.EQ: 0, ir.SLT: 1, ir.SLE: 2, ir.NE: 4, ir.SGE: 5, ir.SGT: 6}

func (l vectorLowering) compareToBits(p ir.Pred, x, y *ir.Value) *ir.Value {
	size, lane, t := sizeOf(x.Type), laneOf(x.Type), x.Type.WithScalar(ir.I1)
	switch {
	case p.IsEquality() && y.IsZero():
		y = x
		if x.Op == ir.OpAnd && x.HasOneUse() {
			x, y = x.Arg(0), x.Arg(1)
		}
		if p == ir.EQ {
			return l.exactly(forSize(KTESTN, size), lane, t, x, y)
		}
		return l.exactly(forSize(KTEST, size), lane, t, x, y)
	case p == ir.SLT && y.IsZero() && l.hasFor(KSIGNS, x.Type):
		return l.exactly(forSize(KSIGNS, size), lane, t, x)
	case p.IsUnsigned():
		return l.exactly(forSize(KCMPU, size), lane, t, x, y, immediate(integerPredicates[p.Signed()]))
	}
	return l.exactly(forSize(KCMP, size), lane, t, x, y, immediate(integerPredicates[p]))
}

// joinOrHalveMask lowers the shuffles with which legalization joins two masks, or takes half of one.
func (l vectorLowering) joinOrHalveMask(v *ir.Value) *ir.Value {
	x, y := v.Arg(0), v.Arg(1)
	n, halves := x.Type.Len, v.Type.Len < x.Type.Len
	switch {
	case halves && v.Mask()[0] == 0, !halves && y.IsUndefined():
		return l.same(x, v.Type)
	case halves:
		return l.exactly(KSHIFTR, maskWidth(x.Type), v.Type, x, immediate(n/2))
	case n >= 8:
		return l.exactly(KUNPCK, uint8(n/8), v.Type, y, x)
	}
	low := l.Binary(ir.OpAnd, 0, l.exactly(KTO, 2, ir.I32, x), immediate(1<<n-1))
	high := l.Binary(ir.OpShl, 0, l.exactly(KTO, 2, ir.I32, y), immediate(n))
	return l.exactly(KFROM, 2, v.Type, l.Binary(ir.OpOr, 0, low, high))
}

// spread returns a vector of type t whose lanes are all ones where the mask holds.
func (l vectorLowering) spread(mask *ir.Value, t *ir.Type) *ir.Value {
	// Below 512 bits, there are comparisons that yield lanes in the first place.
	isDirect := (mask.Op == ir.OpICmp || mask.Op == ir.OpFCmp) && mask.Arg(0).Type.Bits == t.Bits && sizeOf(t) < zmmBytes
	switch {
	case isDirect && mask.Op == ir.OpFCmp:
		return l.compareFloats(mask.Pred, mask.Arg(0), mask.Arg(1))
	case isDirect:
		return l.compare(mask.Pred, mask.Arg(0), mask.Arg(1))
	case l.hasFor(KSPREAD, t):
		return l.instr(KSPREAD, laneOf(t), t, mask)
	}
	return l.apply(KKEEP, ir.ConstInt(t, -1), mask)
}

// Blend implements [legalize.Target]. Without AVX the instruction needs its mask in one particular register, and logic is as quick.
func (s *Subtarget) Blend(b *legalize.Builder, mask, x, y *ir.Value) *ir.Value {
	l, lane := vectorLowering{b, s}, laneOf(x.Type)
	isTrivial := func(v *ir.Value) bool { return v.IsZero() || v.IsAllOnes() }
	switch {
	case !s.features.includes(avx) || sizeOf(x.Type) == zmmBytes || isTrivial(x) || isTrivial(y):
		return nil
	case mask.IsConst():
		lanes := make([]int, x.Type.Len)
		for i := range lanes {
			lanes[i] = i
			if mask.Member(i).IsZero() {
				lanes[i] += len(lanes)
			}
		}
		return l.Shuffle(x, y, lanes)
	case lane >= 4:
		return l.apply(BLENDVP, y, x, mask)
	}
	return l.apply(PBLENDVB, y, x, mask)
}

// SignBits implements [legalize.Target].
func (s *Subtarget) SignBits(b *legalize.Builder, vector *ir.Value) *ir.Value {
	l, size := vectorLowering{b, s}, sizeOf(vector.Type)
	switch lane := laneOf(vector.Type); {
	case lane == 1:
		return l.exactly(forSize(PMOVMSKB, size), 1, ir.I32, vector)
	case lane > 2:
		return l.exactly(forSize(MOVMSKP, size), lane, ir.I32, vector)
	case size == xmmBytes:
		return s.SignBits(b, l.narrowInBlocks(vector, ir.Zero(vector.Type), true))
	}
	halves := l.Halves(vector)
	return s.SignBits(b, l.narrowInBlocks(halves[0], halves[1], true))
}
