package regalloc

import (
	"sort"

	"gocc/mir"
)

// This file turns the choice of a region into a minimum cut. Each visit adds forces on its two
// junctions: a pull is paid if the junction ends up outside the region, a push if it ends up inside.
// In the pictures, u is a use, # is where the register is taken, and = is where the value would be in it.

// evaluate finds the best region for r, and returns the frequency of the loads and stores that remain.
// Once that is sure to be more than bound it may give up, and then returns unbounded.
func (s *regionSplitter) evaluate(r mir.Reg, bound float32) float32 {
	s.budget -= len(s.visits)
	storeCost := relativeStoreCost(s.piece.bundle)
	s.net.clear()
	var certain float32 // what is paid whatever the region
	for i := range s.visits {
		v := &s.visits[i]
		cost := moveCosts{load: v.freq, store: v.freq * storeCost}
		if obstacle := s.obstacle(v, r); obstacle.isEmpty() {
			s.weighFree(v, cost, r == anyRegister)
		} else {
			certain += s.weighObstructed(v, cost, obstacle)
		}
		// No cut is less than a flow, and more forces only add to both.
		if certain+s.net.flow > bound {
			return unbounded
		}
	}
	cut, work := s.net.minimumCut(bound - certain)
	s.budget -= work
	return cut + certain
}

// moveCosts are what it costs, in one block, to bring the value into the register and to take it out.
type moveCosts struct{ load, store float32 }

// relativeStoreCost returns what leaving the register costs, as a fraction of a load.
func relativeStoreCost(b *bundle) float32 {
	switch {
	case b.constant != nil: // it is never stored
		return 0.01
	case len(b.members) == 1: // it is usually stored once, where it is defined
		return 0.25
	}
	return 1
}

// weighFree adds the forces of a visit during which the register is free.
func (s *regionSplitter) weighFree(v *visit, cost moveCosts, mustEvict bool) {
	net, isUsed := &s.net, len(v.uses) > 0
	switch {
	case v.in < 0 || v.out < 0 || v.defines:
		// The value starts or ends here, so the two junctions do not depend on each other.
		//
		//	in ====u      A use wants it to arrive in the register.
		//	   u==== out  What is defined here would have to be stored.
		if v.in >= 0 && isUsed {
			net.pull(v.in, cost.load)
		}
		if v.out >= 0 && v.defines {
			net.pull(v.out, v.freq)
		}
	case isUsed:
		//	in ==u==u== out  If it arrives in memory it is loaded for the use, and can then stay for nothing.
		net.pull(v.in, cost.load)
		net.link(v.in, v.out, cost.store, 0)
	default:
		//	in ======== out  It only passes through, and costs nothing unless it changes sides.
		if mustEvict {
			net.push(v.in, idleCost*v.freq)
		}
		net.link(v.in, v.out, cost.store, cost.load)
	}
}

// weighObstructed adds the forces of a visit in which something else has the register for a while.
// The value is elsewhere then, so the junctions are independent. It returns the cost that no region avoids.
func (s *regionSplitter) weighObstructed(v *visit, cost moveCosts, obstacle segment) (certain float32) {
	net := &s.net
	early, late := v.usesClearOf(obstacle)
	if early < len(v.uses) && (early > 0 || v.in < 0) {
		certain += cost.store // u==##  u  It is in the register before the obstacle, and needed beyond it.
	}
	if late < len(v.uses) {
		certain += cost.load // #u#==  A use that is not after the obstacle is served apart from what follows.
	}
	var loadIfUsed float32
	if len(v.uses) > 0 {
		loadIfUsed = cost.load
	}
	switch {
	case v.in < 0:
	case obstacle.from < v.from+2:
		//	in ##  u  There is no room to arrive in the register. A use must load it.
		net.push(v.in, never)
		net.pull(v.in, loadIfUsed)
	case early > 0:
		//	in ==u ##  Arriving in the register saves a load.
		net.pull(v.in, cost.load)
	default:
		//	in == ## u  Arriving in it only costs a store.
		net.push(v.in, cost.store)
		certain += loadIfUsed
	}
	switch {
	case v.out < 0:
	case obstacle.to > v.to-2:
		//	## out  There is no room to get back into the register.
		net.push(v.out, never)
	case late > 0 && v.defines:
		//	## u== out  Leaving in memory costs a store of the new value.
		net.pull(v.out, v.freq)
	case late == 0:
		//	## == out  Leaving in the register costs a load that nothing here needs.
		net.push(v.out, cost.load)
	}
	return certain
}

// obstacle returns the hull of the positions in v at which r is not free. It is empty if there are none.
func (s *regionSplitter) obstacle(v *visit, r mir.Reg) segment {
	occupied, anywhere, wanted := &s.a.occupied.busy, v.busy, mir.RegSet(1)<<r
	if r == anyRegister {
		// Eviction can win any register but those that the code itself names or destroys.
		occupied, anywhere, wanted = &s.a.occupied.fixed, v.fixed, s.piece.allowed
	}
	if wanted&^anywhere != 0 {
		return segment{}
	}
	return occupied.hullOfAll(v.segment, wanted)
}

// usesClearOf returns how many of v's uses come before an obstacle, and how many after it.
func (v *visit) usesClearOf(obstacle segment) (early, late int) {
	n := len(v.uses)
	if obstacle.isEmpty() {
		return n, n
	}
	early = sort.Search(n, func(i int) bool { return v.uses[i].next() > obstacle.from })
	late = n - sort.Search(n, func(i int) bool { return v.uses[i].from >= obstacle.to })
	return early, late
}
