package regalloc

import (
	"math"
	"slices"

	"gocc/codegen/internal/reuse"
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
	reached  []int32 // by node: its junction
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
	// margin is a factor by which a cost is surely more than another, and not tied with it.
	margin = 1.002
	// unbounded is more than any cost.
	unbounded = math.MaxFloat32
)

func (s *regionSplitter) start(a *allocator) {
	s.a, s.junctions, s.budget = a, s.junctions[:0], budgetPerInstr*len(a.instrAt)
}

// findJunctions relies on there being no critical edge.
func (s *regionSplitter) findJunctions() {
	blocks := s.a.f.Blocks
	s.junctions, s.node = reuse.Zeroed(s.junctions, 2*len(blocks)), reuse.Zeroed(s.node, 2*len(blocks))
	for _, b := range blocks {
		// A junction is named after the block end that has it to itself: the start of a join, or the end of a fork.
		in, out := 2*b.ID, 2*b.ID+1
		s.junctions[in], s.junctions[out] = in, out
		if len(b.Preds) == 1 && len(b.Preds[0].Succs) > 1 {
			s.junctions[in] = 2*b.Preds[0].ID + 1
		}
		if len(b.Succs) == 1 {
			s.junctions[out] = 2 * b.Succs[0].ID
		}
	}
}

// split splits p around its best region, and reports whether there is one.
func (s *regionSplitter) split(p *piece) bool {
	if !s.prepare(p) {
		return false
	}
	reg, cost := s.bestOf(p.allowed, unbounded)
	// If the registers are full where the piece is hot, a smaller piece may be heavy enough to evict.
	const worthEvicting = 0.7
	if p.splits < mostRegionSplits-1 && s.evaluate(anyRegister, worthEvicting*cost) < worthEvicting*cost {
		if s.carve(anyRegister, s.net.inside) {
			return true
		}
	}
	return reg != mir.NoReg && s.carve(reg, s.best)
}

// splitWithin splits p if it can be in one of regs, and otherwise in memory, for less than limit.
func (s *regionSplitter) splitWithin(p *piece, regs mir.RegSet, limit float32) bool {
	if !s.prepare(p) {
		return false
	}
	reg, cost := s.bestOf(p.allowed&regs, limit*margin*margin)
	return reg != mir.NoReg && cost < limit && s.carve(reg, s.best)
}

// bestOf returns the register with the cheapest region, which it leaves in s.best, and that cost. It returns
// no register if none beats being in memory between blocks. It ignores those that cost more than limit.
func (s *regionSplitter) bestOf(regs mir.RegSet, limit float32) (mir.Reg, float32) {
	var tied mir.RegSet
	least, leader := never, mir.NoReg
	for r := range s.mostPromising(regs).All() {
		var saving float32 // in the prologue
		if !s.a.touched.Has(r) {
			saving = 1
		}
		bound := min(limit, least*margin)
		cost := s.evaluate(r, bound-saving) + saving
		if cost > limit {
			continue
		}
		// Sums of frequencies that are equal but for rounding count as a tie, which the hints then break.
		if cost < least*0.999 {
			least, leader, tied = cost, r, 0
			s.best = append(s.best[:0], s.net.inside...)
		}
		if cost <= least*1.001 && slices.Contains(s.net.inside, true) {
			tied |= 1 << r
		}
	}
	if tied == 0 {
		return mir.NoReg, least
	}
	reg := s.a.choose(s.piece, tied)
	if reg != leader {
		s.evaluate(reg, unbounded)
		s.best = append(s.best[:0], s.net.inside...)
	}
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
	s.piece, s.visits, s.reached = p, reuse.Emptied(s.visits, len(a.f.Blocks)), s.reached[:0]
	nodeAt := func(end int32) int32 {
		j := s.junctions[end]
		if s.node[j] == 0 {
			s.reached = append(s.reached, j)
			s.node[j] = int32(len(s.reached))
		}
		return s.node[j] - 1
	}
	for _, whole := range p.segments {
		for from := whole.from; from < whole.to; {
			b := a.blockOf(from)
			part := segment{from, min(whole.to, a.end(b))}
			// A piece may have several segments in one block, which make one visit.
			if n := len(s.visits); n == 0 || s.visits[n-1].to <= a.starts[b.ID] {
				s.visits = append(s.visits, visit{segment: part, freq: b.Freq + sizeCost, in: -1, out: -1})
				uses = s.visits[n].takeUses(uses, a.end(b))
			}
			v := &s.visits[len(s.visits)-1]
			v.to = part.to
			from = part.to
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
	for _, j := range s.reached {
		s.node[j] = 0
	}
	s.net.resize(len(s.reached))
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

// carve makes one piece of the region whose nodes are inside, and one of the remainder.
// It reports false, and does nothing, if that would not divide the piece.
func (s *regionSplitter) carve(r mir.Reg, inside []bool) bool {
	const region, remainder = 0, 1
	p, a := s.piece, s.a
	for i := range s.segments {
		s.segments[i], s.uses[i] = s.segments[i][:0], s.uses[i][:0]
	}
	ahead := p.segments
	for i := range s.visits {
		v := &s.visits[i]
		for ahead[0].to <= v.from {
			ahead = ahead[1:]
		}
		gap := s.gap(v, r, v.in >= 0 && inside[v.in], v.out >= 0 && inside[v.out])
		s.segments[region] = appendClipped(s.segments[region], ahead, segment{v.from, gap.from})
		s.segments[remainder] = appendClipped(s.segments[remainder], ahead, gap)
		s.segments[region] = appendClipped(s.segments[region], ahead, segment{gap.to, v.to})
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
		part := a.newPiece(p.bundle, a.segmentSlab.Keep(s.segments[side]), a.useSlab.Keep(s.uses[side]))
		part.splits = p.splits + 1
		if side == region && r != anyRegister {
			a.place(part, r) // the region is clear of every obstacle in r
		} else {
			a.enqueue(part)
		}
	}
	return true
}

// gap returns the part of v that is outside the region, given which of its ends are inside.
func (s *regionSplitter) gap(v *visit, r mir.Reg, in, out bool) segment {
	obstacle := s.obstacle(v, r)
	allEndsInside := (in || out) && (in || v.in < 0) && (out || v.out < 0)
	if obstacle.isEmpty() && allEndsInside {
		return segment{v.to, v.to}
	}
	// From an end that is inside, the region reaches as far as the uses that are clear of the obstacle.
	// With none, it keeps one instruction's room, in which the move goes.
	early, late := v.usesClearOf(obstacle)
	gap := v.segment
	switch {
	case in && early > 0:
		gap.from = min(v.uses[early-1].next(), v.to)
	case in:
		gap.from = min(v.from+2, v.to)
	}
	switch {
	case out && late > 0:
		gap.to = max(v.uses[len(v.uses)-late].from, v.from)
	case out:
		gap.to = max(v.to-2, v.from)
	}
	return gap
}
