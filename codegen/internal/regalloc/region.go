package regalloc

import (
	"math"
	"slices"

	"gocc/mir"
)

// A regionSplitter splits a piece into a region of blocks, where it can keep one
// register, and a remainder.
//
// The edges that leave one block, or enter one, form a junction, and at a junction the
// value is either in the register or in memory. A use near a junction pulls it towards
// the register; something else in the register pushes it away; and a block that the
// value only passes through ties its two junctions together. Each force is the
// frequency of the loads and stores at stake, so the best region is a minimum cut.
type regionSplitter struct {
	a *allocator
	// junctions gives the junction at the start of block b at 2b, and that at its end at 2b+1.
	junctions []int32
	node      []int32 // by junction: its node in the network, counted from 1
	// budget is how many more blocks may be examined for this function.
	budget int

	piece    *piece
	visits   []visit
	net      network
	best     []bool // by node: it is in the best region so far
	segments [2][]segment
	uses     [2][]use
}

// A visit is the part of a piece that lies in one block.
type visit struct {
	segment // the hull
	freq    float32
	// in and out are the nodes at the block's ends, or -1 where the piece does not reach them.
	in, out     int32
	uses        []use
	defines     bool
	busy, fixed mir.RegSet
}

const (
	// budgetPerInstr keeps the work on regions, and on evictions, linear in the size of the function.
	budgetPerInstr = 400
	// anyRegister stands for a register that is yet to be won by eviction.
	anyRegister = mir.NoReg
	// idleCost is what it costs to keep others from such a register for a block, in reloads.
	idleCost = 0.1
	// sizeCost is what the bytes of a load or store count for, as a frequency.
	sizeCost = 0.1
	never    = float32(math.MaxFloat32 / 1024)
)

func (s *regionSplitter) start(a *allocator) {
	s.a, s.junctions, s.budget = a, s.junctions[:0], budgetPerInstr*len(a.instrAt)
}

// findJunctions relies on there being no critical edge.
func (s *regionSplitter) findJunctions() {
	blocks := s.a.f.Blocks
	s.junctions, s.node = zeroed(s.junctions, 2*len(blocks)), zeroed(s.node, 2*len(blocks))
	for _, b := range blocks {
		in, out := 2*b.ID, 2*b.ID+1
		if s.junctions[in] = in; len(b.Preds) == 1 && len(b.Preds[0].Succs) > 1 {
			s.junctions[in] = 2*b.Preds[0].ID + 1
		}
		if s.junctions[out] = out; len(b.Succs) == 1 {
			s.junctions[out] = 2 * b.Succs[0].ID
		}
	}
}

// split splits p around its best region, and reports whether there is one.
func (s *regionSplitter) split(p *piece) bool {
	if !s.prepare(p) {
		return false
	}
	reg, cost := s.bestOf(s.a.allowed[p.bundle.Class])
	// If the registers are full where the piece is hot, a smaller piece may be heavy enough to evict.
	const worthEvicting = 0.7
	if p.splits < mostRegionSplits-1 && s.evaluate(anyRegister) < worthEvicting*cost && s.carve(anyRegister, s.net.inside) {
		return true
	}
	return reg != mir.NoReg && s.carve(reg, s.best)
}

// splitWithin splits p if it can be in one of regs, and otherwise in memory, for less than limit.
func (s *regionSplitter) splitWithin(p *piece, regs mir.RegSet, limit float32) bool {
	if !s.prepare(p) {
		return false
	}
	reg, cost := s.bestOf(s.a.allowed[p.bundle.Class] & regs)
	return reg != mir.NoReg && cost < limit && s.carve(reg, s.best)
}

// bestOf returns the register with the cheapest region, which it leaves in s.best, and that
// cost. It returns no register if none beats being in memory between blocks.
func (s *regionSplitter) bestOf(regs mir.RegSet) (mir.Reg, float32) {
	var tied mir.RegSet
	least := never
	for r := range s.mostPromising(regs).All() {
		cost := s.evaluate(r)
		if !s.a.touched.Has(r) {
			cost++
		}
		if cost < least*0.999 {
			least, tied = cost, 0
		}
		if cost <= least*1.001 && slices.Contains(s.net.inside, true) {
			tied |= 1 << r
		}
	}
	if tied == 0 {
		return mir.NoReg, least
	}
	reg := s.a.choose(s.piece, tied)
	s.evaluate(reg)
	s.best = append(s.best[:0], s.net.inside...)
	return reg, least
}

// mostPromising returns the few of regs that are least in the way, since a cut for each would be slow in a long piece.
func (s *regionSplitter) mostPromising(regs mir.RegSet) (best mir.RegSet) {
	const shortPiece, candidates, passingThrough = 24, 3, 0.25
	if len(s.visits) <= shortPiece {
		return regs
	}
	var conflict [64]float32
	for i := range s.visits {
		v := &s.visits[i]
		freq := v.freq
		if len(v.uses) == 0 {
			freq *= passingThrough
		}
		for r := range (v.busy & regs).All() {
			conflict[r] += freq
		}
	}
	for best.Len() < min(candidates, regs.Len()) {
		least := mir.NoReg
		for r := range (regs &^ best).All() {
			if least == mir.NoReg || conflict[r] < conflict[least] {
				least = r
			}
		}
		best |= mir.SetOf(least)
	}
	return best
}

// prepare lists the blocks that p visits, and reports whether the budget allows splitting it.
func (s *regionSplitter) prepare(p *piece) bool {
	if s.budget < 0 {
		return false
	}
	if len(s.junctions) == 0 {
		s.findJunctions()
	}
	a, uses := s.a, p.uses
	s.piece, s.visits = p, s.visits[:0]
	var junctions []int32
	nodeAt := func(end int32) int32 {
		j := s.junctions[end]
		if s.node[j] == 0 {
			junctions = append(junctions, j)
			s.node[j] = int32(len(junctions))
		}
		return s.node[j] - 1
	}
	for _, whole := range p.segments {
		for from := whole.from; from < whole.to; {
			b := a.blockOf(from)
			part := segment{from, min(whole.to, a.end(b))}
			if n := len(s.visits); n == 0 || s.visits[n-1].to <= a.starts[b.ID] {
				s.visits = append(s.visits, visit{segment: part, freq: b.Freq + sizeCost, in: -1, out: -1})
				uses = s.visits[n].takeUses(uses, a.end(b))
			}
			v := &s.visits[len(s.visits)-1]
			v.to, from = part.to, part.to
			v.busy |= a.occupied.busy.within(part)
			v.fixed |= a.occupied.fixed.within(part)
			if part.from == a.starts[b.ID] {
				v.in = nodeAt(2 * b.ID)
			}
			if part.to == a.end(b) {
				v.out = nodeAt(2*b.ID + 1)
			}
		}
	}
	for _, j := range junctions {
		s.node[j] = 0
	}
	s.net.resize(len(junctions))
	return true
}

// takeUses gives v the uses before end, and returns the others.
func (v *visit) takeUses(uses []use, end position) []use {
	n := 0
	for ; n < len(uses) && uses[n].from < end; n++ {
		v.defines = v.defines || uses[n].defines
	}
	v.uses = uses[:n]
	return uses[n:]
}

// obstacle returns the hull of the positions in v at which r is not free. It is empty if there are none.
func (s *regionSplitter) obstacle(v *visit, r mir.Reg) segment {
	occupied, allowed := &s.a.occupied, s.a.allowed[s.piece.bundle.Class]
	if r == anyRegister && allowed&^v.fixed != 0 || r != anyRegister && !v.busy.Has(r) {
		return segment{}
	}
	blocks := func(p position) bool {
		if r == anyRegister {
			return allowed&^occupied.fixed.at[p] == 0
		}
		return occupied.busy.at[p].Has(r)
	}
	hull := v.segment
	for hull.from < hull.to && !blocks(hull.from) {
		hull.from++
	}
	for hull.from < hull.to && !blocks(hull.to-1) {
		hull.to--
	}
	return hull
}

// evaluate finds the best region for r, and returns the frequency of the loads and stores that remain.
func (s *regionSplitter) evaluate(r mir.Reg) float32 {
	// A value that is defined once is usually stored there, so leaving the register costs little.
	storeCost := float32(1)
	if b := s.piece.bundle; b.constant != nil {
		storeCost = 0.01
	} else if len(b.members) == 1 {
		storeCost = 0.25
	}
	net := &s.net
	net.clear()
	var certain float32
	for i := range s.visits {
		v := &s.visits[i]
		load, store := v.freq, v.freq*storeCost
		obstacle := s.obstacle(v, r)
		free := obstacle.from == obstacle.to
		if free && v.in >= 0 && v.out >= 0 && !v.defines {
			if len(v.uses) > 0 {
				net.pull(v.in, load)
				load = 0
			} else if r == anyRegister {
				net.push(v.in, idleCost*v.freq)
			}
			net.link(v.in, v.out, store, load)
			continue
		}
		early, late := v.usesClearOf(obstacle)
		if !free && early < len(v.uses) && (early > 0 || v.in < 0) {
			certain += store
		}
		if !free && late < len(v.uses) {
			certain += load
		}
		switch {
		case v.in < 0:
		case !free && obstacle.from < v.from+2:
			net.push(v.in, never)
			net.pull(v.in, load*float32(min(len(v.uses), 1)))
		case early > 0:
			net.pull(v.in, load)
		case !free:
			net.push(v.in, store)
			certain += load * float32(min(len(v.uses), 1))
		}
		switch {
		case v.out < 0:
		case !free && obstacle.to > v.to-2:
			net.push(v.out, never)
		case late > 0 && v.defines:
			net.pull(v.out, v.freq)
		case late == 0 && !free:
			net.push(v.out, load)
		}
	}
	cut, work := net.minimumCut()
	s.budget -= len(s.visits) + work
	return cut + certain
}

// usesClearOf returns how many of v's uses come before an obstacle, and how many after it.
func (v *visit) usesClearOf(obstacle segment) (early, late int) {
	n := len(v.uses)
	if obstacle.from == obstacle.to {
		return n, n
	}
	for early < n && v.uses[early].next() <= obstacle.from {
		early++
	}
	for late < n && v.uses[n-1-late].from >= obstacle.to {
		late++
	}
	return early, late
}

// carve makes one piece of the region whose nodes are inside, and one of the remainder.
// It reports false, and does nothing, if that would not divide the piece.
func (s *regionSplitter) carve(r mir.Reg, inside []bool) bool {
	const region, remainder = 0, 1
	p, a := s.piece, s.a
	for i := range s.segments {
		s.segments[i], s.uses[i] = s.segments[i][:0], s.uses[i][:0]
	}
	for i := range s.visits {
		v := &s.visits[i]
		gap := s.gap(v, r, v.in >= 0 && inside[v.in], v.out >= 0 && inside[v.out])
		s.segments[region] = appendClipped(s.segments[region], p.segments, segment{v.from, gap.from})
		s.segments[remainder] = appendClipped(s.segments[remainder], p.segments, gap)
		s.segments[region] = appendClipped(s.segments[region], p.segments, segment{gap.to, v.to})
		for _, u := range v.uses {
			side := region
			if gap.from <= u.from && u.from < gap.to {
				side = remainder
			}
			s.uses[side] = append(s.uses[side], u)
		}
	}
	if len(s.uses[region]) == 0 || len(s.segments[remainder]) == 0 {
		return false
	}
	for side := range s.segments {
		if len(s.uses[side]) == 0 {
			continue
		}
		part := a.newPiece(p.bundle, a.segmentSlab.keep(s.segments[side]), a.useSlab.keep(s.uses[side]))
		if part.splits = p.splits + 1; side == region && r != anyRegister {
			a.place(part, r)
		} else {
			a.enqueue(part)
		}
	}
	return true
}

// gap returns the part of v that is outside the region, given which of its ends are inside.
func (s *regionSplitter) gap(v *visit, r mir.Reg, in, out bool) segment {
	obstacle := s.obstacle(v, r)
	free := obstacle.from == obstacle.to
	early, late := v.usesClearOf(obstacle)
	if free && (in || out) && (in || v.in < 0) && (out || v.out < 0) {
		return segment{v.to, v.to}
	}
	gap := v.segment
	if in {
		if gap.from += 2; early > 0 {
			gap.from = v.uses[early-1].next()
		}
		gap.from = min(gap.from, v.to)
	}
	if out {
		if gap.to -= 2; late > 0 {
			gap.to = v.uses[len(v.uses)-late].from
		}
		gap.to = max(gap.to, v.from)
	}
	return gap
}
