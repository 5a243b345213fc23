package vectorize

import (
	"math"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// A narrowIndex is a 32-bit index, such as an unsigned y*width + x, that steps evenly unless it wraps.
// Its evolution, taken in 64 bits, has the index's low bits; so the two are equal wherever that is in range.
type narrowIndex struct {
	analysis.Evolution
	signed bool
}

// assumeNoWrap gives an indexed access an evolution, if there is one on a condition that can be tested before the loop.
func (p *plan) assumeNoWrap(a *access) {
	gep := a.gatherIndex(p.loop)
	extension := gep.Arg(1)
	isExtended := extension.Op == ir.OpZExt || extension.Op == ir.OpSExt
	if !isExtended || extension.Arg(0).Type != ir.I32 || len(p.indices) >= maxChecks {
		return
	}
	e, affine := analysis.EvolutionOf(p.loop, extension.Arg(0))
	stride, constant := e.Stride()
	if isSmall := stride == int64(int16(stride)); !affine || !constant || stride == 0 || !isSmall {
		return
	}
	index := narrowIndex{e, extension.Op == ir.OpSExt}
	if !slices.ContainsFunc(p.indices, index.equal) {
		p.indices = append(p.indices, index)
	}
	base, _ := analysis.EvolutionOf(p.loop, gep.Arg(0))
	_, offset := analysis.BaseOffset(a.Pointer())
	size := gep.ElemType.Size()
	a.address = analysis.Evolution{Start: base.Start.Plus(size, e.Start).Offset(offset), Step: e.Step.Times(size)}
	a.isAffine = true
}

func (n narrowIndex) equal(other narrowIndex) bool {
	return n.signed == other.signed && n.Start.Equal(other.Start) && n.Step.Equal(other.Step)
}

// wraps computes whether the index is out of range in the first iteration or the last.
func (n narrowIndex) wraps(b *ir.Builder, last *ir.Value) *ir.Value {
	e := n.Evolution
	if n.signed {
		e.Start = e.Start.Offset(-math.MinInt32)
	}
	ends := b.Binary(ir.OpOr, 0, edit.Expand(b, e.Start, ir.I64), edit.ExpandAt(b, e, last, ir.I64))
	// With fewer than 2^32 iterations, computing the last index cannot overflow.
	return b.Cmp(ir.UGT, b.Binary(ir.OpOr, 0, ends, last), ir.ConstInt(ir.I64, math.MaxUint32))
}
