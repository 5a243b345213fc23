package regalloc

import (
	"math"

	"gocc/mir"
)

// mostRegionSplits bounds how often what comes of one bundle is split across blocks.
const mostRegionSplits = 4

// split replaces p by smaller pieces: by regions of blocks if that pays, else by
// blocks, then by runs of uses within a block, and at last by single uses.
func (a *allocator) split(p *piece) {
	switch {
	case len(p.uses) == 0: // it is simply left in memory
	case a.isLocal(p):
		a.splitLocal(p)
	default:
		if !a.Fast && p.splits < mostRegionSplits && a.regions.split(p) {
			return
		}
		a.splitWhere(p, func(before, after *use) bool { return a.blockAt[before.from/2] != a.blockAt[after.from/2] })
	}
}

// splitLocal cuts p where it crosses instructions that leave it no register, such as
// calls. If there are none, it cuts it into runs for which some register is free.
func (a *allocator) splitLocal(p *piece) {
	allowed := p.allowed & a.touched
	obstacles := &a.occupied.fixed
	first, last := p.uses[0], p.uses[len(p.uses)-1]
	if allowed&^obstacles.within(segment{first.from, last.to}) != 0 {
		// No call is in the way. If p is idle before its first use or after its last, trimming that may be enough.
		if hull := p.hull(); first.from > hull.from+2 || last.to < hull.to-2 {
			a.isolate(p, p.uses)
			return
		}
		obstacles = &a.occupied.busy
	}
	// A run of uses goes on for as long as one register is free throughout.
	free := allowed
	endsRun := func(before, after *use) bool {
		free &^= obstacles.within(segment{before.from, after.to})
		if free != 0 {
			return false
		}
		free = allowed
		return true
	}
	isOneRun := true
	for i := 1; i < len(p.uses) && isOneRun; i++ {
		isOneRun = !endsRun(&p.uses[i-1], &p.uses[i])
	}
	if isOneRun && len(p.uses) > 1 {
		// The obstacle is at one end. Halving makes progress all the same.
		middle := len(p.uses) / 2
		a.isolate(p, p.uses[:middle])
		a.isolate(p, p.uses[middle:])
		return
	}
	free = allowed
	a.splitWhere(p, endsRun)
}

// splitWhere makes a piece of each run of p's uses, starting a new run where cut says so.
func (a *allocator) splitWhere(p *piece, cut func(before, after *use) bool) {
	first := 0
	for i := range p.uses {
		if i+1 == len(p.uses) || cut(&p.uses[i], &p.uses[i+1]) {
			a.isolate(p, p.uses[first:i+1])
			first = i + 1
		}
	}
}

// isolate makes a piece of just the part of p that some of its uses, within one block, span.
func (a *allocator) isolate(p *piece, uses []use) {
	first := &uses[0]
	if len(uses) == 1 && a.leavesInMemory(first) {
		return
	}
	window := segment{first.from, uses[len(uses)-1].to}
	a.tables.segments = appendClipped(a.tables.segments[:0], p.segments[segmentAfter(p.segments, window.from):], window)
	part := a.newPiece(p.bundle, a.segmentSlab.Keep(a.tables.segments), uses)
	if len(uses) == 1 {
		part.weight = float32(math.Inf(1))
	}
	a.enqueue(part)
}

// leavesInMemory reports whether u can do without a register, and if so claims what that takes.
func (a *allocator) leavesInMemory(u *use) bool {
	if u.need == foldable && !a.inMemory[u.from/2] {
		a.inMemory[u.from/2] = true
		return true
	}
	return u.need == anywhere
}

// A span says that a bundle is in a register for a while.
type span struct {
	segment
	reg mir.Reg
}
