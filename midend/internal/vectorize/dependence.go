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
	for i, first := range p.accesses {
		for _, second := range p.accesses[i+1:] {
			if p.areIndependent(first, second) {
				continue
			}
			if !first.isAffine || !second.isAffine || !first.address.Step.IsConst() || !second.address.Step.IsConst() {
				return "two accesses may overlap, and their bounds are not known"
			}
			switch c := (check{first, second}); {
			case c.distance().IsConst() && first.address.Step.Equal(second.address.Step):
				p.maxLanes = min(p.maxLanes, c.safeLanes())
			case c.inStep():
				p.addCheck(c)
			default:
				p.addCheck(p.coarse(c))
			}
		}
	}
	if fine := p.checks; len(fine) > maxFineChecks {
		p.checks = nil
		for _, c := range fine {
			if c.inStep() {
				c = p.coarse(c)
			}
			p.addCheck(c)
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

func (p *plan) addCheck(c check) {
	if !slices.ContainsFunc(p.checks, c.sameAs) {
		p.checks = append(p.checks, c)
	}
}

// coarse returns a check of the whole ranges that two accesses and their neighbours cover, which serves them all.
func (p *plan) coarse(c check) check {
	return check{p.withNeighbours(c.first), p.withNeighbours(c.second)}
}

// withNeighbours returns a made-up access that covers a and those at a constant distance from it, such as in the next row.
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

func (c check) sameAs(other check) bool {
	same := func(a, b *access) bool {
		return a.size == b.size && a.address.Start.Equal(b.address.Start) && a.address.Step.Equal(b.address.Step)
	}
	return c.inStep() == other.inStep() && same(c.first, other.first) && same(c.second, other.second) ||
		!c.inStep() && !other.inStep() && same(c.first, other.second) && same(c.second, other.first)
}

// safeLanes returns how many lanes two accesses at a constant distance allow.
func (c check) safeLanes() int {
	distance, stride := c.distance().Const, c.first.address.Step.Const
	overlaps := func(lanes int64) bool {
		return lanes*stride < distance+c.second.size && distance < lanes*stride+c.first.size
	}
	for lanes := int64(1); lanes < widestVector; lanes++ {
		// The other way round is correct, but a load that straddles two recent stores waits for both to reach the cache.
		if overlaps(lanes) || c.first.Op == ir.OpStore && c.second.Op == ir.OpLoad && overlaps(-lanes) {
			return int(lanes)
		}
	}
	return widestVector
}

// conflict computes whether any index wraps or any check fails, given the number of the last iteration.
func (p *plan) conflict(b *ir.Builder, last *ir.Value) *ir.Value {
	failed := ir.ConstBool(false)
	for _, index := range p.indices {
		failed = b.Binary(ir.OpOr, 0, failed, index.wraps(b, last))
	}
	for _, c := range p.checks {
		var fails *ir.Value
		if c.inStep() {
			ahead := edit.Expand(b, c.distance().Times(c.first.direction()).Offset(-1), ir.I64)
			fails = b.Cmp(ir.ULT, ahead, ir.ConstInt(ir.I64, int64(p.lanes)*c.first.size-1))
		} else {
			low, high := c.first.bounds(b, last)
			otherLow, otherHigh := c.second.bounds(b, last)
			fails = b.Binary(ir.OpAnd, 0, b.Cmp(ir.ULT, low, otherHigh), b.Cmp(ir.ULT, otherLow, high))
		}
		failed = b.Binary(ir.OpOr, 0, failed, fails)
	}
	return failed
}

// bounds computes the first address that an access touches in the whole loop, and the one after the last.
func (a *access) bounds(b *ir.Builder, last *ir.Value) (low, high *ir.Value) {
	low, high = edit.Expand(b, a.address.Start, ir.Ptr), edit.ExpandAt(b, a.address, last, ir.Ptr)
	if a.address.Step.Const < 0 {
		low, high = high, low
	}
	return low, b.PtrAdd(0, high, a.size)
}
