package regalloc

import "gocc/mir"

// chunk is how many positions share an entry of a summary.
const chunk = 32

// A masks holds a set of registers for each position, and their union for each chunk.
type masks struct {
	at, summary []mir.RegSet
}

func (m *masks) reset(positions int) {
	chunks := positions/chunk + 1
	m.at, m.summary = zeroed(m.at, chunks*chunk), zeroed(m.summary, chunks)
}

func (m *masks) summarize(c int32) {
	var union mir.RegSet
	for _, set := range m.at[c*chunk : (c+1)*chunk] {
		union |= set
	}
	m.summary[c] = union
}

// within returns the registers that are in the set at some position of s.
func (m *masks) within(s segment) (union mir.RegSet) {
	p := s.from
	for ; p < s.to && p%chunk != 0; p++ {
		union |= m.at[p]
	}
	for ; p+chunk <= s.to; p += chunk {
		union |= m.summary[p/chunk]
	}
	for ; p < s.to; p++ {
		union |= m.at[p]
	}
	return union
}

// over is like within for several segments. It may stop once it has found all of wanted.
func (m *masks) over(segments []segment, wanted mir.RegSet) (union mir.RegSet) {
	for _, s := range segments {
		union |= m.within(s)
		if wanted&^union == 0 {
			break
		}
	}
	return union
}

// An occupancy says what each register holds at each position.
type occupancy struct {
	// fixed is the registers that the code names or clobbers; busy adds those that pieces have.
	fixed, busy masks
	// taken is the registers in which a segment of a piece starts.
	taken []mir.RegSet
	// owner gives the piece in a register wherever it is busy but not fixed.
	owner [64][]int32
}

func (o *occupancy) reset(positions int) {
	o.fixed.reset(positions)
	o.busy.reset(positions)
	o.taken = zeroed(o.taken, positions)
}

func (o *occupancy) reserve(p position, regs mir.RegSet) { o.fixed.at[p] = regs }

// summarize ends the reserving.
func (o *occupancy) summarize() {
	for c := range o.fixed.summary {
		o.fixed.summarize(int32(c))
	}
	copy(o.busy.at, o.fixed.at)
	copy(o.busy.summary, o.fixed.summary)
}

func (o *occupancy) add(p *piece) {
	if len(o.owner[p.reg]) < len(o.taken) {
		o.owner[p.reg] = make([]int32, cap(o.taken))
	}
	bit, owner := mir.SetOf(p.reg), o.owner[p.reg]
	for _, s := range p.segments {
		o.taken[s.from] |= bit
		for i := s.from; i < s.to; i++ {
			o.busy.at[i] |= bit
			owner[i] = p.id
		}
		for c := s.from / chunk; c <= (s.to-1)/chunk; c++ {
			o.busy.summary[c] |= bit
		}
	}
}

func (o *occupancy) remove(p *piece) {
	bit := mir.SetOf(p.reg)
	for _, s := range p.segments {
		o.taken[s.from] &^= bit
		for i := s.from; i < s.to; i++ {
			o.busy.at[i] &^= bit
		}
		for c := s.from / chunk; c <= (s.to-1)/chunk; c++ {
			o.busy.summarize(c)
		}
	}
}

// conflicts calls visit for the pieces that hold one of regs within the segments, once
// or more each, and drops a register when visit says false. It returns those that remain.
// None of regs may be fixed there.
func (o *occupancy) conflicts(segments []segment, regs mir.RegSet, visit func(r mir.Reg, piece int32) bool) mir.RegSet {
	for _, s := range segments {
		found := o.busy.at[s.from]
		for p := s.from; p < s.to && regs != 0; p++ {
			for r := range ((found | o.taken[p]) & regs).All() {
				if !visit(r, o.owner[r][p]) {
					regs &^= 1 << r
				}
			}
			found = 0
		}
	}
	return regs
}
