package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
)

const (
	// maxChecks bounds the tests for overlap that are made before a loop.
	maxChecks = 24
	// maxFineChecks bounds them while each is for one pair of accesses, which lets a loop work in place.
	maxFineChecks = 12
	// maxOuterChecks bounds the further ones that are made only once, before the loop around it.
	maxOuterChecks = 96
)

// The vector loop does an access for all lanes before it does the next. That changes
// the result only if, of two accesses of which one writes, the first in the body touches
// in a later lane what the second touches in an earlier one.

// A check is a test at run time that two accesses, first before second in the body, do not conflict.
type check struct{ first, second *access }

// inStep reports whether the two accesses move alike, so that only their distance matters.
func (c check) inStep() bool {
	return c.first.direction() != 0 && c.first.direction() == c.second.direction() && c.first.size == c.second.size
}

// distance returns how far ahead of the first access the second is.
func (c check) distance() analysis.Sum { return c.second.address.Start.Plus(-1, c.first.address.Start) }

func (p *plan) checkDependences() string {
	isCoarse := false
	for i, first := range p.accesses {
		for _, second := range p.accesses[i+1:] {
			switch c := (check{first, second}); {
			case p.areIndependent(first, second):
			case first.hasBounds() && second.hasBounds() && c.distance().IsConst() && first.address.Step.Equal(second.address.Step):
				p.maxLanes = min(p.maxLanes, c.safeLanes())
			case p.hints&ir.Independent != 0 && !mayBeLocal(first) && !mayBeLocal(second):
				p.keepsOrder = true
			case !first.hasBounds() || !second.hasBounds():
				return "two accesses may overlap, and their bounds are not known"
			case p.isOuter(c) && len(p.outerChecks) < maxOuterChecks:
				p.outerChecks = withCheck(p.outerChecks, c)
			case isCoarse && len(p.checks) > maxChecks: // the loop is refused below, and to list more would take quadratic time
			case c.inStep() && !isCoarse:
				p.addCheck(c)
			default:
				p.addCheck(p.coarse(c))
			}
			if !isCoarse && len(p.checks) > maxFineChecks {
				p.coarsenChecks()
				isCoarse = true
			}
		}
	}
	switch {
	case p.maxLanes < 2:
		return "an iteration depends on the one before"
	case len(p.checks) > maxChecks:
		return "too many accesses may overlap"
	}
	return ""
}

// mayBeLocal reports whether an access may be to a stack slot. In the source, each iteration may have had one of its own.
func mayBeLocal(a *access) bool {
	object := analysis.UnderlyingObject(a.Pointer())
	return object.Op == ir.OpAlloca || object.IsInstr() && object.Op != ir.OpLoad && object.Op != ir.OpCall && object.Op != ir.OpPhi
}

// hasBounds reports whether the access moves by a constant, so that its first and last addresses enclose the others.
func (a *access) hasBounds() bool { return a.isAffine && a.address.Step.IsConst() }

// coarsenChecks trades the checks of single pairs for fewer, which fail more often.
func (p *plan) coarsenChecks() {
	fine := p.checks
	p.checks = nil
	for _, c := range fine {
		if c.inStep() {
			c = p.coarse(c)
		}
		p.addCheck(c)
	}
}

func (p *plan) addCheck(c check) { p.checks = withCheck(p.checks, c) }

func withCheck(checks []check, c check) []check {
	if slices.ContainsFunc(checks, c.sameAs) {
		return checks
	}
	return append(checks, c)
}

// isOuter reports whether c has the same outcome throughout the loop around this one, as for two arrays that share an index.
func (p *plan) isOuter(c check) bool {
	outer := p.loop.Parent
	if outer == nil || !c.inStep() || outer.Preheader() == nil {
		return false
	}
	// A block that was made for another vector loop may be inside it, although the forest does not say so.
	mayVary := func(t analysis.Term) bool {
		return t.Value.IsInstr() && (int(t.Value.Block().ID) >= p.forestBlocks || !outer.IsInvariant(t.Value))
	}
	return !slices.ContainsFunc(c.distance().Terms, mayVary)
}

// outerConflict computes, before the loop around this one, whether any of the outer checks fails.
func (p *plan) outerConflict() *ir.Value {
	b, failed := ir.Before(p.loop.Parent.Preheader().Terminator()), ir.ConstBool(false)
	for _, c := range p.outerChecks {
		// As for the others, any answer will do for an address that is poison.
		failed = b.Binary(ir.OpOr, 0, failed, b.Emit(ir.OpFreeze, 0, ir.I1, c.isTooClose(b, p.lanes)))
	}
	return failed
}

// coarse returns a check of the whole ranges that two accesses and their neighbours cover, which serves them all.
func (p *plan) coarse(c check) check {
	return check{p.withNeighbours(c.first), p.withNeighbours(c.second)}
}

// withNeighbours returns a made-up access that covers a and those at a constant distance from it, such as in the next row.
// It stands for accesses in any order, so it is not called affine, and is never in step with another.
func (p *plan) withNeighbours(a *access) *access {
	const near = 1 << 15
	low, high := int64(0), a.size
	for _, other := range p.accesses {
		if offset, ok := other.offsetFrom(a); ok && offset > -near && offset < near {
			low, high = min(low, offset), max(high, offset+other.size)
		}
	}
	return &access{Value: a.Value, address: analysis.Evolution{Start: a.address.Start.Offset(low), Step: a.address.Step}, size: high - low}
}

// areIndependent reports whether first may run in later iterations before second has run in earlier ones.
func (p *plan) areIndependent(first, second *access) bool {
	array := loop.ArrayOf(first.Value)
	switch {
	case first.Op == ir.OpLoad && second.Op == ir.OpLoad:
		return true
	case first.Op == ir.OpStore:
		// The store would pass earlier accesses, of memory that it may be about to give another type.
		array = array.Untagged()
	}
	return p.aa.Alias(array, loop.ArrayOf(second.Value)) == analysis.NoAlias
}

// sameAs reports whether two checks have the same outcome.
func (c check) sameAs(other check) bool {
	same := func(a, b *access) bool {
		return a.size == b.size && a.address.Start.Equal(b.address.Start) && a.address.Step.Equal(b.address.Step)
	}
	if same(c.first, other.first) && same(c.second, other.second) {
		return c.inStep() == other.inStep()
	}
	// Ranges overlap in either order.
	return same(c.first, other.second) && same(c.second, other.first) && !c.inStep() && !other.inStep()
}

// safeLanes returns how many lanes two accesses at a constant distance allow.
func (c check) safeLanes() int {
	distance, stride := c.distance().Const, c.first.address.Step.Const
	// overlaps reports whether the first access, that many iterations later, touches what the second does now.
	overlaps := func(later int64) bool {
		return later*stride < distance+c.second.size && distance < later*stride+c.first.size
	}
	// The other way round is correct, but a load that straddles two recent stores waits for both to reach the cache.
	mayStall := c.first.Op == ir.OpStore && c.second.Op == ir.OpLoad
	for lanes := int64(1); lanes < widestVector; lanes++ {
		if overlaps(lanes) || mayStall && overlaps(-lanes) {
			return int(lanes)
		}
	}
	return widestVector
}

// assumesAnything reports whether the vector loop is right only if some test passes.
func (p *plan) assumesAnything() bool {
	return len(p.checks)+len(p.outerChecks)+len(p.indices)+len(p.unitStrides)+len(p.earlyExits) > 0 || p.numbersIterations
}

// conflict computes whether any of those tests fails, given the number of the last iteration.
func (p *plan) conflict(b *ir.Builder, last *ir.Value) *ir.Value {
	failed := ir.ConstBool(false)
	if p.outerChecks != nil {
		failed = p.outerConflict()
	}
	add := func(fails *ir.Value) {
		// The address of an access that never runs may be poison. Any answer will do for that one.
		// So may one that comes from a stale value, and then another test fails.
		if len(p.loop.Blocks) > 1 || p.lifted != nil {
			fails = b.Emit(ir.OpFreeze, 0, ir.I1, fails)
		}
		failed = b.Binary(ir.OpOr, 0, failed, fails)
	}
	for _, index := range p.indices {
		add(index.wraps(b, last))
	}
	for _, stride := range p.unitStrides {
		add(isNotOne(b, stride))
	}
	if p.numbersIterations {
		add(isTooLongToNumber(b, last))
	}
	for _, a := range p.accesses {
		if p.earlyExits != nil && !analysis.IsSafeToLoad(a.Value) {
			add(a.leavesItsVariable(b, last))
		}
	}
	for _, c := range p.checks {
		if c.inStep() {
			add(c.isTooClose(b, p.lanes))
		} else {
			add(p.rangesOverlap(b, c, last))
		}
	}
	return failed
}

// isTooClose computes whether the second of two accesses that are in step is ahead of the first, by less than a vector.
func (c check) isTooClose(b *ir.Builder, lanes int) *ir.Value {
	ahead := c.distance().Times(c.first.direction())
	vector := int64(lanes) * c.first.size
	// One unsigned comparison tests 0 < ahead && ahead < vector.
	return b.Cmp(ir.ULT, edit.Expand(b, ahead.Offset(-1), ir.I64), ir.ConstInt(ir.I64, vector-1))
}

// rangesOverlap computes whether anything that one access touches in the whole loop may be touched by the other.
func (p *plan) rangesOverlap(b *ir.Builder, c check, last *ir.Value) *ir.Value {
	low, high := c.first.bounds(b, last)
	otherLow, otherHigh := c.second.bounds(b, last)
	overlap := b.Binary(ir.OpAnd, 0, b.Cmp(ir.ULT, low, otherHigh), b.Cmp(ir.ULT, otherLow, high))
	// The iterations that skip an access may be far outside its array, where the addresses wrap and the bounds mean nothing.
	// So may those that a loop with a lifted bound never comes to.
	mayWrap := func(a *access) bool {
		if p.lifted != nil {
			return !a.address.Step.IsZero()
		}
		return !p.always[a.Block()]
	}
	if mayWrap(c.first) {
		overlap = b.Binary(ir.OpOr, 0, overlap, b.Cmp(ir.ULT, high, low))
	}
	if mayWrap(c.second) {
		overlap = b.Binary(ir.OpOr, 0, overlap, b.Cmp(ir.ULT, otherHigh, otherLow))
	}
	return overlap
}

// bounds computes the first address that an access touches in the whole loop, and the one after the last.
func (a *access) bounds(b *ir.Builder, last *ir.Value) (low, high *ir.Value) {
	low, high = edit.Expand(b, a.address.Start, ir.Ptr), edit.ExpandAt(b, a.address, last, ir.Ptr)
	if a.address.Step.Const < 0 {
		low, high = high, low
	}
	return low, b.PtrAdd(0, high, a.size)
}
