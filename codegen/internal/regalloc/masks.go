package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// chunk is how many positions share an entry of a summary, and how many of those share one of an overview.
const chunk = 32

// A masks holds a set of registers for each position, and the unions of those at two coarser levels.
// The second keeps a question about a range cheap where thousands of values span a whole function.
type masks struct {
	at, summary, overview []mir.RegSet
}

func (m *masks) reset(positions int) {
	chunks := positions/chunk + 1
	m.at, m.summary = reuse.Zeroed(m.at, chunks*chunk), reuse.Zeroed(m.summary, chunks)
	m.overview = reuse.Zeroed(m.overview, chunks/chunk+1)
}

// chunks returns the indices, at the next level, of the chunks that s touches.
func (s segment) chunks() segment { return segment{s.from / chunk, (s.to-1)/chunk + 1} }

// summarize brings the unions up to date with the sets at the positions of s.
func (m *masks) summarize(s segment) {
	unite := func(coarse, fine []mir.RegSet, chunks segment) {
		for c := int(chunks.from); c < int(chunks.to); c++ {
			coarse[c] = unionOf(fine[c*chunk : min((c+1)*chunk, len(fine))])
		}
	}
	unite(m.summary, m.at, s.chunks())
	unite(m.overview, m.summary, s.chunks().chunks())
}

// add puts regs into the sets at the positions of s.
func (m *masks) add(s segment, regs mir.RegSet) {
	addTo := func(sets []mir.RegSet, s segment) {
		sets = sets[s.from:s.to]
		for i := range sets {
			sets[i] |= regs
		}
	}
	addTo(m.at, s)
	addTo(m.summary, s.chunks())
	addTo(m.overview, s.chunks().chunks())
}

// remove takes them out again.
func (m *masks) remove(s segment, regs mir.RegSet) {
	sets := m.at[s.from:s.to]
	for i := range sets {
		sets[i] &^= regs
	}
	m.summarize(s)
}

// within returns the registers that are in the set at some position of s.
func (m *masks) within(s segment) mir.RegSet {
	if s.to-s.from < 2*chunk { // as most are
		return unionOf(m.at[s.from:s.to])
	}
	ofPositions, rest := unionOfEnds(m.at, s)
	ofChunks, rest := unionOfEnds(m.summary, rest)
	return ofPositions | ofChunks | unionOf(m.overview[rest.from:rest.to])
}

// unionOfEnds returns the chunks that lie wholly within s, and the union of the other sets in s.
func unionOfEnds(sets []mir.RegSet, s segment) (union mir.RegSet, whole segment) {
	whole = segment{(s.from + chunk - 1) / chunk, s.to / chunk}
	if whole.isEmpty() {
		return unionOf(sets[s.from:s.to]), segment{}
	}
	return unionOf(sets[s.from:whole.from*chunk]) | unionOf(sets[whole.to*chunk:s.to]), whole
}

func unionOf(sets []mir.RegSet) (union mir.RegSet) {
	for _, set := range sets {
		union |= set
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
