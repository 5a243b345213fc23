package dsa

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// An index of which nothing is known gives its whole node a stride, and so mixes an array in a struct with the
// other members. One whose range is small does not: an access through it counts as one of each element.
//
//	for (i = 0; i < 3; i++) p->kids[i] = q;      is seen as      p->kids[0] = p->kids[1] = p->kids[2] = q;
//
// The range is what the code proves. The array's declared length is not relied on.

const (
	// maxElements leaves a node room for other fields, within maxFields.
	maxElements = maxFields / 4
	// maxGuards bounds the dominating blocks in which a test of an index is looked for.
	maxGuards = 16
	// maxIndexDepth bounds the casts and arithmetic between that test and the index.
	maxIndexDepth = 3
)

// places returns the cells that the pointer p may be at. The first is its own.
func (b *builder) places(p *ir.Value) (cells []Cell) {
	for _, distance := range b.distances(p) {
		cells = append(cells, b.cell(p).plus(distance))
	}
	return cells
}

// distances returns how far p may be from its own cell.
func (b *builder) distances(p *ir.Value) []int64 {
	offsets := b.elements(p)
	distances := []int64{0}
	for i := 1; i < len(offsets); i++ {
		distances = append(distances, offsets[i]-offsets[0])
	}
	return distances
}

// elements returns the offsets that a GEP may have from the cell of its pointer, if those are few and can be kept apart.
func (b *builder) elements(gep *ir.Value) []int64 {
	offsets, known := b.offsets[gep]
	// In unreachable code, a GEP may be its own operand.
	if known || gep.Op != ir.OpGEP || gep.Type != ir.Ptr || !b.dom.Reaches(gep.Block()) {
		return offsets
	}
	if isOnlyAnAddress(gep) {
		offsets = b.distances(gep.Arg(0))
	}
	start := gep.GEPOffset(func(index *ir.Value, scale int64) {
		offsets = spread(offsets, b.indexRange(index, gep.Block()), scale)
	})
	for i := range offsets {
		offsets[i] += start
	}
	b.offsets[gep] = offsets
	return offsets
}

// isOnlyAnAddress reports whether all the users of p ask for its places. For any other, one cell must stand for them all.
func isOnlyAnAddress(p *ir.Value) bool {
	for user := range p.Users() {
		if user.Op != ir.OpLoad && user.Op != ir.OpGEP && (user.Op != ir.OpStore || user.Arg(0) == p) {
			return false
		}
	}
	return true
}

// spread adds each multiple of scale by a number in r to each offset. It returns nil if that makes too many.
func spread(offsets []int64, r analysis.Range, scale int64) (sums []int64) {
	if r.Min < -maxFields || r.Max > maxFields || int64(len(offsets))*(r.Max-r.Min+1) > maxElements {
		return nil
	}
	for _, offset := range offsets {
		for i := r.Min; i <= r.Max; i++ {
			sums = append(sums, offset+i*scale)
		}
	}
	return sums
}

func (b *builder) indexRange(index *ir.Value, at *ir.Block) analysis.Range {
	if !analysis.HasRange(index.Type) {
		return analysis.FullRange(64)
	}
	return b.rangeAt(index, at, maxIndexDepth)
}

// rangeAt returns the range of x in a block, given the branches that lead there.
func (b *builder) rangeAt(x *ir.Value, at *ir.Block, depth int) analysis.Range {
	r := analysis.RangeOf(x)
	// The operands of a phi had their values in another iteration than the one that the branches tested.
	if depth > 0 && x.IsInstr() && x.Op != ir.OpPhi {
		r = narrowed(r, analysis.RangeFrom(x, func(arg *ir.Value) analysis.Range { return b.rangeAt(arg, at, depth-1) }))
	}
	for block, n := at, 0; block != nil && n < maxGuards; block, n = b.dom.Idom(block), n+1 {
		if len(block.Preds()) != 1 || block.Preds()[0].Terminator().Op != ir.OpCondBr {
			continue
		}
		test := block.Preds()[0].Terminator().Arg(0)
		if test.Op != ir.OpICmp || test.Arg(0) != x {
			continue
		}
		pred := test.Pred
		if block.PredSlot(0) != 0 {
			pred = pred.Inverse()
		}
		r = narrowed(r, r.Where(pred, analysis.RangeOf(test.Arg(1))))
	}
	return r
}

// narrowed returns what is in both ranges. Where that is nothing the code never runs, and any range will do.
func narrowed(r, s analysis.Range) analysis.Range {
	if both := r.Intersect(s); !both.IsEmpty() {
		return both
	}
	return r
}
