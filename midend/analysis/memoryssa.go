package analysis

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// MemorySSA puts all of memory in SSA form, as if it were one variable (Novillo,
// "Memory SSA: A Unified Approach for Sparsely Representing Memory Operations", 2007).
var MemorySSA = pass.NewAnalysis("memoryssa", nil, computeMemorySSA)

func computeMemorySSA(f *ir.Func, am *pass.FunctionAnalyses) *MemoryStates {
	return newMemoryStates(f, DomTree.Result(f, am))
}

// A MemoryState is a version of memory: the one on entry, the result of an instruction that may write, or a merge at a join.
type MemoryState struct {
	ID     int32 // 0 on entry
	Depth  int32 // the number of states above it
	Writer *ir.Value
	// Merged has, for a merge, the state at the end of each predecessor; nil for one that is unreachable.
	Merged []*MemoryState
	// Up is the state before Writer, or for a merge the one at the end of the join's immediate dominator.
	Up    *MemoryState
	Block *ir.Block

	visited int32
}

// MemoryStates gives the state of memory at each place in a function.
type MemoryStates struct {
	dom            *Dominators
	before         []*MemoryState // by the ID of an instruction that reads or writes
	atStart, atEnd []*MemoryState // by block ID
	slab           []MemoryState
	count, search  int32
	work           []*MemoryState
}

func newMemoryStates(f *ir.Func, dom *Dominators) *MemoryStates {
	m := &MemoryStates{dom: dom, before: make([]*MemoryState, f.NumValues())}
	m.atStart, m.atEnd = make([]*MemoryState, f.NumBlocks()), make([]*MemoryState, f.NumBlocks())
	var merges []*MemoryState
	for _, b := range dom.Order {
		var state *MemoryState
		if idom := dom.Idom(b); idom != nil {
			state = m.atEnd[idom.ID]
		}
		// The source of a back edge has no state yet, so the head of every cycle gets a merge.
		differs := func(pred *ir.Block) bool { return m.atEnd[pred.ID] != state }
		if state == nil {
			state = m.newState(nil, b)
		} else if slices.ContainsFunc(b.Preds(), differs) {
			state = m.newState(state, b)
			merges = append(merges, state)
		}
		m.atStart[b.ID] = state
		for v := b.First(); v != nil; v = v.Next() {
			if v.Op.IsPure() {
				continue
			}
			m.before[v.ID] = state
			if v.MayWrite() {
				state = m.newState(state, b)
				state.Writer = v
			}
		}
		m.atEnd[b.ID] = state
	}
	for _, merge := range merges {
		merge.Merged = make([]*MemoryState, len(merge.Block.Preds()))
		for i, pred := range merge.Block.Preds() {
			merge.Merged[i] = m.atEnd[pred.ID]
		}
	}
	return m
}

func (m *MemoryStates) newState(up *MemoryState, b *ir.Block) *MemoryState {
	if len(m.slab) == 0 {
		m.slab = make([]MemoryState, min(m.count+8, 256))
	}
	s := &m.slab[0]
	m.slab = m.slab[1:]
	*s = MemoryState{ID: m.count, Up: up, Block: b}
	m.count++
	if up != nil {
		s.Depth = up.Depth + 1
	}
	return s
}

// Before returns the state that an instruction which reads or writes memory starts from.
func (m *MemoryStates) Before(v *ir.Value) *MemoryState { return m.before[v.ID] }

// After returns the state that an instruction leaves.
func (m *MemoryStates) After(v *ir.Value) *MemoryState {
	for next := v.Next(); next != nil; next = next.Next() {
		if !next.Op.IsPure() {
			return m.before[next.ID]
		}
	}
	return m.AtEnd(v.Block())
}

// AtStart returns the state on entry to b.
func (m *MemoryStates) AtStart(b *ir.Block) *MemoryState { return m.atStart[b.ID] }

// AtEnd returns the state on leaving b.
func (m *MemoryStates) AtEnd(b *ir.Block) *MemoryState { return m.atEnd[b.ID] }

// clobberBudget bounds the states that one search for a clobber looks at.
const clobberBudget = 100

// Clobber goes up from state for as long as loc surely holds the same, but not above
// the given depth, and returns where it stopped. A writer that has been erased writes nothing.
func (m *MemoryStates) Clobber(aa *Aliases, state *MemoryState, loc Location, depth int32) *MemoryState {
	for budget := clobberBudget; state.Depth > depth && budget > 0; budget-- {
		if state.Writer != nil && aa.MayWrite(state.Writer, loc) {
			break
		}
		if state.Writer == nil && !m.isTransparent(aa, state, loc, &budget) {
			break
		}
		state = state.Up
	}
	return state
}

// isTransparent reports whether no path from the state above a merge to the merge changes loc.
func (m *MemoryStates) isTransparent(aa *Aliases, merge *MemoryState, loc Location, budget *int) bool {
	// A pointer that is computed after the join has no meaning before it, or that of another iteration.
	p := loc.Pointer
	isEarlier := !p.IsInstr() || p.Block() != merge.Block && m.dom.Dominates(p.Block(), merge.Block)
	if !isEarlier || len(merge.Merged) > *budget {
		return false
	}
	m.search++
	merge.visited, merge.Up.visited = m.search, m.search
	for m.work = append(m.work[:0], merge.Merged...); len(m.work) > 0; {
		state := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		for ; state != nil && state.visited != m.search; state = state.Up {
			state.visited = m.search
			*budget -= 1 + len(state.Merged)
			if *budget < 0 || state.Writer != nil && aa.MayWrite(state.Writer, loc) {
				return false
			}
			if state.Writer == nil {
				m.work = append(m.work, state.Merged...)
				break
			}
		}
	}
	return true
}
