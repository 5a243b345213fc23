package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// chunk is how many positions share an entry of a summary.
const chunk = 32

// A masks holds a set of registers for each position, and their union for each chunk.
type masks struct {
	at, summary []mir.RegSet
}

func (m *masks) reset(positions int) {
	chunks := positions/chunk + 1
	m.at, m.summary = reuse.Zeroed(m.at, chunks*chunk), reuse.Zeroed(m.summary, chunks)
}

func (m *masks) summarize(c int32) { m.summary[c] = unionOf(m.at[c*chunk : (c+1)*chunk]) }

// add puts regs into the sets at the positions of s.
func (m *masks) add(s segment, regs mir.RegSet) {
	sets := m.at[s.from:s.to]
	for i := range sets {
		sets[i] |= regs
	}
	for c := s.from / chunk; c*chunk < s.to; c++ {
		m.summary[c] |= regs
	}
}

// remove takes them out again.
func (m *masks) remove(s segment, regs mir.RegSet) {
	sets := m.at[s.from:s.to]
	for i := range sets {
		sets[i] &^= regs
	}
	first, last := s.from/chunk, (s.to-1)/chunk
	for c := first + 1; c < last; c++ {
		m.summary[c] &^= regs
	}
	m.summarize(first)
	if last != first {
		m.summarize(last)
	}
}

// within returns the registers that are in the set at some position of s.
func (m *masks) within(s segment) mir.RegSet {
	// The chunks from first up to end lie wholly within s.
	first, end := (s.from+chunk-1)/chunk, s.to/chunk
	if first >= end {
		return unionOf(m.at[s.from:s.to])
	}
	return unionOf(m.at[s.from:first*chunk]) | unionOf(m.summary[first:end]) | unionOf(m.at[end*chunk:s.to])
}

func unionOf(sets []mir.RegSet) (union mir.RegSet) {
	for _, set := range sets {
		union |= set
	}
	return union
}

// over is like within for several segments. It may stop once it has found all of wanted.
func (m *masks) over(segments []segment, wanted mir.RegSet) (union mir.RegSet) {
	const stride = 32 * chunk // where thousands of values are live, each would otherwise look at the whole function
	for _, s := range segments {
		for ; !s.isEmpty(); s.from += stride {
			union |= m.within(segment{s.from, min(s.from+stride, s.to)})
			if wanted&^union == 0 {
				return union
			}
		}
	}
	return union
}

// hullOfAll returns the hull of the positions in s whose sets have all of regs. It is empty if there are none.
func (m *masks) hullOfAll(s segment, regs mir.RegSet) segment {
	at := m.at
	for !s.isEmpty() && regs&^at[s.from] != 0 {
		if s.from%chunk == 0 && s.to-s.from > chunk && regs&^m.summary[s.from/chunk] != 0 {
			s.from += chunk - 1
		}
		s.from++
	}
	for !s.isEmpty() && regs&^at[s.to-1] != 0 {
		if s.to%chunk == 0 && s.to-s.from > chunk && regs&^m.summary[s.to/chunk-1] != 0 {
			s.to -= chunk - 1
		}
		s.to--
	}
	return s
}
