package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// An occupancy says what each register holds at each position.
//
// It finds the piece in a register without a table of all registers by all positions:
// that is the last one to have started there, if that was within the chunk, and else the one that entered the chunk.
type occupancy struct {
	// fixed is the registers that the code names or clobbers; busy adds those that pieces have.
	fixed, busy masks
	// starts has an item for each segment of each piece that has had a register. Item 0 ends a list.
	starts []start
	// startsAt heads, for each position, the list of the segments in registers that start there.
	startsAt []int32
	// startsIn has, for each chunk, at least the registers of those lists.
	startsIn []mir.RegSet
	// entering gives, by chunk and register, the last piece that was put there across the chunk's start.
	entering [][64]int32
}

// A start is the start of one of a piece's segments.
type start struct {
	reg         mir.Reg
	piece, next int32
}

func (o *occupancy) reset(positions int) {
	o.fixed.reset(positions)
	o.busy.reset(positions)
	chunks := len(o.busy.summary)
	o.starts = append(reuse.Emptied(o.starts, positions/2), start{})
	o.startsAt, o.startsIn = reuse.Zeroed(o.startsAt, positions), reuse.Zeroed(o.startsIn, chunks)
	o.entering = reuse.Emptied(o.entering, chunks)[:chunks] // nothing is read before it is written
}

func (o *occupancy) reserve(p position, regs mir.RegSet) { o.fixed.at[p] = regs }

// summarize ends the reserving.
func (o *occupancy) summarize() {
	o.fixed.summarize(segment{0, position(len(o.fixed.at))})
	copy(o.busy.at, o.fixed.at)
	copy(o.busy.summary, o.fixed.summary)
	copy(o.busy.overview, o.fixed.overview)
}

func (o *occupancy) add(p *piece) {
	if p.firstStart == 0 {
		p.firstStart = int32(len(o.starts))
		o.starts = append(o.starts, make([]start, len(p.segments))...)
	}
	bit := mir.RegSet(1) << p.reg
	for i, s := range p.segments {
		item := p.firstStart + int32(i)
		o.starts[item] = start{p.reg, p.id, o.startsAt[s.from]}
		o.startsAt[s.from] = item
		o.startsIn[s.from/chunk] |= bit
		o.busy.add(s, bit)
		for c := s.from/chunk + 1; c*chunk < s.to; c++ {
			o.entering[c][p.reg] = p.id
		}
	}
}

func (o *occupancy) remove(p *piece) {
	for i, s := range p.segments {
		item, link := p.firstStart+int32(i), &o.startsAt[s.from]
		for *link != item {
			link = &o.starts[*link].next
		}
		*link = o.starts[item].next
		o.busy.remove(s, mir.RegSet(1)<<p.reg)
	}
}

// A visitor is shown a piece in a register, which it may remove. It reports whether to go on with that register.
type visitor func(r mir.Reg, piece int32) bool

// conflicts calls visit for the pieces that hold one of regs within the segments, once or more
// each. It returns the registers that remain. None of regs may be fixed there.
func (o *occupancy) conflicts(segments []segment, regs mir.RegSet, visit visitor) mir.RegSet {
	for _, s := range segments {
		if regs == 0 {
			break
		}
		regs &^= o.visitHolders(s.from, regs, visit)
		for p := s.from + 1; p < s.to; p++ {
			if o.startsIn[p/chunk]&regs == 0 {
				p |= chunk - 1
				continue
			}
			for item := o.startsAt[p]; item != 0; item = o.starts[item].next {
				if t := &o.starts[item]; regs.Has(t.reg) && !visit(t.reg, t.piece) {
					regs &^= 1 << t.reg
				}
			}
		}
	}
	return regs
}

// visitHolders calls visit for the pieces that hold one of regs at p, and returns the registers that it drops.
func (o *occupancy) visitHolders(p position, regs mir.RegSet, visit visitor) (dropped mir.RegSet) {
	sought, c := o.busy.at[p]&regs, p/chunk
	found := func(r mir.Reg, piece int32) {
		sought &^= 1 << r
		if !visit(r, piece) {
			dropped |= 1 << r
		}
	}
	for ; p >= c*chunk && sought&o.startsIn[c] != 0; p-- {
		for item := o.startsAt[p]; item != 0; item = o.starts[item].next {
			if t := &o.starts[item]; sought.Has(t.reg) {
				found(t.reg, t.piece)
			}
		}
	}
	for r := range sought.All() {
		found(r, o.entering[c][r])
	}
	return dropped
}
