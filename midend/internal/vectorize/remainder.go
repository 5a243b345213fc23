package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/loop"
)

// What a wide loop leaves over, which is all of a short one, gets a second vector loop. Where masks
// are cheap that does all the iterations, and otherwise it is narrow, and leaves a few to the scalar loop.

// remainderLanes is the width of a narrow one, and the fewest iterations for which either kind is started.
const remainderLanes = 4

func (p *plan) widenWithRemainder() {
	wantsRemainder := p.wantsVectorRemainder()
	p.widen()
	if wantsRemainder {
		p.widenRemainder()
	}
}

func (p *plan) wantsVectorRemainder() bool {
	// worthwhile is the least cost of the iterations that the main loop may leave over.
	const worthwhile = 80
	if last, known := p.count.Constant(); known && (last+1)%uint64(p.lanes) < remainderLanes || p.earlyExits != nil {
		return false
	}
	scalar := p.scalarCost()
	return p.lanes > remainderLanes && scalar*p.lanes >= worthwhile && 2*p.vectorCost(remainderLanes) < scalar*remainderLanes
}

// widenRemainder puts that loop before what is left of one that has been widened.
func (p *plan) widenRemainder() {
	loop.Canonicalize(p.loop)
	rest := plan{loop: p.loop, aa: p.aa, target: p.target, hints: p.hints, forestBlocks: p.forestBlocks, lanes: remainderLanes}
	if rest.analyze() != "" || rest.maxLanes < remainderLanes {
		return
	}
	if lanes := p.target.VectorBits() / rest.widestLane(); lanes > remainderLanes && lanes <= rest.maxLanes && rest.canCoverAll() {
		rest.lanes, rest.coversAll = lanes, true
	}
	rest.widen()
}

// canCoverAll reports whether lanes beyond the last iteration can be kept from having any effect, at no great cost.
func (p *plan) canCoverAll() bool {
	bytes := ir.Vector(ir.I8, p.target.VectorBits()/8)
	hasCheapMasks := p.target.HasLanewise(ir.OpMaskedStore, bytes) // a machine that can mask even those has registers for it
	if !hasCheapMasks || p.keepsLast || len(p.recurrences)+len(p.picks) > 0 {
		return false
	}
	for v := range loop.Instrs(p.loop) {
		a := p.accessOf[v]
		if a != nil && !a.isUniform() && (a.direction() <= 0 || !p.hasMasked(a)) || isDivision(v.Op) && !v.IsSpeculatable() {
			return false
		}
	}
	// The last lane is no longer the last iteration.
	return !slices.ContainsFunc(p.survivors(), func(v *ir.Value) bool { return !p.reducing[v] })
}

// activeLanes computes which lanes of this vector iteration are iterations of the loop.
func (w *widener) activeLanes() *ir.Value {
	b, t := w.body, ir.Int(w.widestLane())
	left := b.Binary(ir.OpSub, ir.NUW, w.strip.Trips, w.index)
	left = b.Emit(ir.OpUMin, 0, ir.I64, left, laneIndex(w.lanes))
	return b.Cmp(ir.ULT, w.laneNumbers(t), b.Splat(b.Resize(left, t, false), w.lanes))
}
