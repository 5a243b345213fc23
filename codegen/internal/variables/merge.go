package variables

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
)

// This file finds the state of each piece on entry to each block. It is SSA construction, one piece at a time:
// each block starts out with a merge of its own, and a merge of one state with itself is that state (Aycock and
// Horspool, "Simple Generation of Static Single-Assignment Form", 2000). A merge that is left is known only if
// the code has a phi for it.

// A source is a state, or else the merge at the start of a block.
type source struct {
	state stateID
	merge *ir.Block
}

func (t *Table) areEqual(x, y stateID) bool {
	return x == y || t.states[x].AtHome == t.states[y].AtHome && slices.Equal(t.states[x].Formula, t.states[y].Formula)
}

// blockFacts hold for the piece whose number, counted from 1, is in the stamp of the same name.
type blockFacts struct {
	boundStamp, boundFirstStamp, regionStamp int32
	atEnd                                    stateID
	atStart                                  source
	phi                                      *ir.Value
	phiState                                 stateID // made on demand
	guess                                    guess
	position                                 int32 // in reverse postorder
}

type merger struct {
	*Table
	facts  []blockFacts // by block ID
	stamp  int32
	region []*ir.Block
	// open is the blocks of the region that simplify has left their merges, and matched those that may have a phi.
	open, matched []*ir.Block
	dom           *analysis.Dominators
	// budget is how many more edges and phis may be looked at. After that, a piece is known only from a binding in the same block.
	budget int
}

// statesOnEntry returns, by block ID, the pieces that are in scope in a block and known at its start.
func (t *Table) statesOnEntry(f *ir.Func, dom *analysis.Dominators, events [][]event) [][]change {
	const budgetPerValue, leastBudget = 200, 1 << 16
	order := dom.Order
	const stateCost = 8 // it is kept, and looked at again for the machine code
	m := merger{Table: t, dom: dom, facts: make([]blockFacts, f.NumBlocks()), budget: leastBudget + budgetPerValue*f.NumValues()}
	eventsOf := make([][]*event, len(t.Pieces))
	for i, b := range order {
		m.facts[b.ID].position = int32(i)
		for j := range events[b.ID] {
			e := &events[b.ID][j]
			eventsOf[e.piece] = append(eventsOf[e.piece], e)
		}
	}
	onEntry, inScope := make([][]change, f.NumBlocks()), blocksByScope(order)
	for n, piece := range t.Pieces {
		m.stamp = int32(n + 1)
		wanted := inScope[piece.Variable.Loc.Scope]
		if !m.solve(eventsOf[n], wanted) {
			break
		}
		m.budget -= len(wanted)
		for _, b := range wanted {
			if state := m.stateAtStart(b); state != 0 {
				onEntry[b.ID] = append(onEntry[b.ID], change{int32(n), state})
				m.budget -= stateCost
			}
		}
	}
	return onEntry
}

// blocksByScope returns the blocks that have code of each scope, or of one within it.
func blocksByScope(order []*ir.Block) map[*ir.Scope][]*ir.Block {
	blocks := map[*ir.Scope][]*ir.Block{}
	for _, b := range order {
		var last *ir.Scope
		for v := range b.Instrs() {
			if v.Loc.Scope == last {
				continue
			}
			last = v.Loc.Scope
			for s := last; s != nil; s = s.Outer() {
				list := blocks[s]
				if len(list) > 0 && list[len(list)-1] == b {
					break
				}
				blocks[s] = append(list, b)
			}
		}
	}
	return blocks
}

// solve reports whether the budget was enough.
func (m *merger) solve(events []*event, wanted []*ir.Block) bool {
	var top *ir.Block // it dominates each block that makes the piece known
	for _, e := range events {
		b := e.before.Block()
		if e.state != 0 {
			top = cmp.Or(top, b)
			for !m.dom.Dominates(top, b) {
				top = m.dom.Idom(top)
			}
		}
		facts := &m.facts[b.ID]
		facts.boundStamp, facts.atEnd = m.stamp, e.state
		if e.before == b.Start() {
			facts.boundFirstStamp = m.stamp
		}
	}
	if top == nil {
		return m.budget > 0
	}
	m.findRegion(wanted, top)
	for changed := true; changed && m.budget > 0; {
		changed = false
		for _, b := range m.region {
			changed = m.simplify(b) || changed
		}
	}
	m.simplifyCycles()
	m.matchPhis()
	return m.budget > 0
}

// findRegion lists the blocks whose state on entry matters, in reverse postorder.
func (m *merger) findRegion(wanted []*ir.Block, top *ir.Block) {
	m.region = m.region[:0]
	add := func(b *ir.Block) {
		facts := &m.facts[b.ID]
		if facts.regionStamp == m.stamp {
			return
		}
		facts.regionStamp, facts.atStart, facts.guess = m.stamp, source{}, guess{}
		facts.phi, facts.phiState = nil, 0
		// Any other block can be reached without passing top, so the piece is unknown there.
		if b != top && m.dom.Dominates(top, b) {
			facts.atStart.merge = b
			m.region = append(m.region, b)
		}
	}
	for _, b := range wanted {
		if m.facts[b.ID].boundFirstStamp != m.stamp {
			add(b)
		}
	}
	for i := 0; i < len(m.region); i++ {
		for _, pred := range m.region[i].Preds() {
			if m.facts[pred.ID].boundStamp != m.stamp {
				add(pred)
			}
		}
	}
	slices.SortFunc(m.region, func(a, b *ir.Block) int { return int(m.facts[a.ID].position - m.facts[b.ID].position) })
}

func (m *merger) atStart(b *ir.Block) source {
	s := m.facts[b.ID].atStart
	for s.merge != nil && m.facts[s.merge.ID].atStart.merge != s.merge {
		s = m.facts[s.merge.ID].atStart
	}
	m.facts[b.ID].atStart = s
	return s
}

func (m *merger) atEnd(b *ir.Block) source {
	if facts := &m.facts[b.ID]; facts.boundStamp == m.stamp {
		return source{state: facts.atEnd}
	}
	return m.atStart(b)
}

// simplify replaces b's merge by the only thing other than itself that comes into it, and reports whether there is one.
func (m *merger) simplify(b *ir.Block) bool {
	if m.facts[b.ID].atStart.merge != b {
		return false
	}
	var only source
	found := false
	for _, pred := range b.Preds() {
		m.budget--
		switch incoming := m.atEnd(pred); {
		case incoming.merge == b:
		case found && (incoming.merge != only.merge || !m.areEqual(incoming.state, only.state)):
			return false
		default:
			only, found = incoming, true
		}
	}
	m.facts[b.ID].atStart = only
	return true
}

// A guess is what has been seen to reach a merge: nothing, one state, or several.
type guess struct {
	state stateID
	count int32
}

func (m *merger) combine(g, other guess) guess {
	switch {
	case g.count == 0:
		return other
	case other.count == 0 || g.count > 1 || other.count == 1 && m.areEqual(g.state, other.state):
		return g
	}
	return guess{count: 2}
}

// simplifyCycles replaces the merges that only one state reaches. Where control flow is irreducible, they may feed each other.
func (m *merger) simplifyCycles() {
	m.open = m.open[:0]
	for _, b := range m.region {
		if m.facts[b.ID].atStart.merge == b {
			m.open = append(m.open, b)
		}
	}
	for changed := true; changed && m.budget > 0; {
		changed = false
		for _, b := range m.open {
			g := &m.facts[b.ID].guess
			before := g.count
			for i := 0; i < len(b.Preds()) && g.count < 2; i++ {
				m.budget--
				if incoming := m.atEnd(b.Preds()[i]); incoming.merge == nil {
					*g = m.combine(*g, guess{incoming.state, 1})
				} else {
					*g = m.combine(*g, m.facts[incoming.merge.ID].guess)
				}
			}
			changed = changed || g.count != before
		}
	}
	for _, b := range m.open {
		if facts := &m.facts[b.ID]; facts.guess.count == 1 {
			facts.atStart = source{state: facts.guess.state}
		}
	}
}

// matchPhis finds a phi for each merge that has one. It first takes on trust the merges that come later, and then drops what does not hold.
func (m *merger) matchPhis() {
	m.matched = m.matched[:0]
	for _, b := range m.open {
		if m.facts[b.ID].atStart.merge != b {
			continue
		}
		for phi := range b.Phis() {
			if m.merges(phi, true) {
				m.facts[b.ID].phi = phi
				m.matched = append(m.matched, b)
				break
			}
		}
	}
	for changed := true; changed && m.budget > 0; {
		changed = false
		for _, b := range m.matched {
			if facts := &m.facts[b.ID]; facts.phi != nil && !m.merges(facts.phi, false) {
				facts.phi, changed = nil, true
			}
		}
	}
}

// merges reports whether each operand of phi is the piece's value on that edge.
func (m *merger) merges(phi *ir.Value, trustsLater bool) bool {
	b := phi.Block()
	for i, pred := range b.Preds() {
		m.budget--
		arg, incoming := phi.Arg(i), m.atEnd(pred)
		var holds bool
		switch other := incoming.merge; {
		case other == nil:
			holds = slices.Equal(m.states[incoming.state].Formula, ir.Formula{{Value: arg}})
		case trustsLater && m.facts[other.ID].position >= m.facts[b.ID].position:
			holds = arg.Op == ir.OpPhi && arg.Block() == other
		default:
			holds = m.facts[other.ID].phi == arg
		}
		if !holds {
			return false
		}
	}
	return true
}

func (m *merger) stateAtStart(b *ir.Block) stateID {
	if m.facts[b.ID].regionStamp != m.stamp {
		return 0
	}
	s := m.atStart(b)
	if s.merge == nil {
		return s.state
	}
	facts := &m.facts[s.merge.ID]
	if facts.phiState == 0 {
		facts.phiState = m.addState(State{Formula: ir.FormulaOf(facts.phi)})
	}
	return facts.phiState
}
