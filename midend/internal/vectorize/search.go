package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/match"
)

// A search is a loop that has other exits than the counted one, writes nothing, and carries only counters.
// The vector loop skips the iterations in which none leaves, and the scalar loop goes on from there:
//
//	for (i = 0; i < n; i++) if (table[i] == x) break;
//	=>   for (i = 0; i + 8 < n && !any(table[i:8] == x); i += 8);   and then the loop as it was
//
// It looks at elements beyond the one that ends the search, so those must be known to exist.

// leastSearchedElements keeps the vector loop from arrays so short that starting it costs more than it saves.
const leastSearchedElements = 32

// findCount finds the count of the loop's latch, and the other blocks that leave it. spine is those that each iteration passes.
func (p *plan) findCount(spine []*ir.Block) (counted bool) {
	latch := p.loop.Latch()
	for _, b := range p.loop.Exiting() {
		if b != latch {
			p.earlyExits = append(p.earlyExits, b)
		}
		if match.ExitEdge(p.loop, b) < 0 || !slices.Contains(spine, b) {
			return false
		}
	}
	p.count, counted = analysis.ExitCount(p.loop, latch)
	return counted
}

// checkSearch makes sure that a loop with early exits is a search, and that iterations which it never comes to are harmless.
func (p *plan) checkSearch() string {
	if p.earlyExits == nil {
		return ""
	}
	if match.IsSanitized(p.loop.Header.Terminator()) {
		return "it may leave early, and a sanitizer would see it read on"
	}
	for phi := range p.loop.Header.Phis() {
		if _, isCounter := analysis.EvolutionOf(p.loop, phi); !isCounter {
			return "it may leave early, and carries a value that is no counter"
		}
	}
	for v := range loop.Instrs(p.loop) {
		switch a := p.accessOf[v]; {
		case v.Op == ir.OpStore || isDivision(v.Op) && !v.IsSpeculatable():
			return "it may leave early, and does more than search"
		case a != nil && !analysis.IsSafeToLoad(v) && a.searchedElements() < leastSearchedElements:
			return "it may leave early, and the size of what it searches is not known"
		}
	}
	p.keepsLast = true
	return ""
}

// searchedElements returns how many elements like a's the variable that it walks forward through has, or 0.
func (a *access) searchedElements() int64 {
	terms := a.address.Start.Terms
	if a.direction() <= 0 || len(terms) == 0 || terms[0].Scale != 1 || terms[0].Value.Type != ir.Ptr {
		return 0
	}
	return analysis.DereferenceableBytes(terms[0].Value) / a.size
}

// leavesItsVariable computes whether a load of a search would, in some iteration up to the last, be outside its variable.
func (a *access) leavesItsVariable(b *ir.Builder, last *ir.Value) *ir.Value {
	start := a.address.Start
	offset := edit.Expand(b, analysis.Sum{Const: start.Const, Terms: start.Terms[1:]}, ir.I64)
	lastOffset := ir.ConstInt(ir.I64, (a.searchedElements()-1)*a.size)
	room := b.Binary(ir.OpUDiv, 0, b.Binary(ir.OpSub, 0, lastOffset, offset), ir.ConstInt(ir.I64, a.size))
	return b.Binary(ir.OpOr, 0, b.Cmp(ir.UGT, offset, lastOffset), b.Cmp(ir.UGT, last, room))
}

// searchCost is the cost of gathering the lanes that leave, and of testing for any.
func (p *plan) searchCost(lanes int) (cost int) {
	const gatherAndTest = 3
	for _, b := range p.earlyExits {
		mask := ir.Vector(p.laneType(b.Terminator().Arg(0)), lanes)
		cost += gatherAndTest + p.target.Cost(ir.OpOr, mask, mask)
	}
	return cost
}

// endSearch makes the vector loop stop, too, where some lane leaves. It has then done only the iterations before those lanes'.
func (w *widener) endSearch() {
	branch := w.body.Block().Terminator()
	var leaves *ir.Value
	for _, b := range w.earlyExits {
		// A lane after the one that leaves may be poison. If that stops the vector loop, it has only stopped early.
		mask := edit.Freeze(w.body, w.vector(b.Terminator().Arg(0)))
		if match.ExitEdge(w.loop, b) == 1 {
			mask = w.body.Not(mask)
		}
		if leaves != nil {
			mask = w.body.Binary(ir.OpOr, 0, leaves, mask)
		}
		leaves = mask
	}
	found := w.body.Emit(ir.OpReduceOr, 0, ir.I1, leaves)
	branch.SetArg(0, w.body.Binary(ir.OpOr, 0, found, branch.Arg(0)))
	// Going back over the last lanes in any case spares the loop from keeping what it found.
	w.strip.Covered = w.index
}
