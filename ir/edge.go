package ir

import "slices"

// Preds returns the source of each incoming edge, so a block may appear twice.
// Edits to the graph change the slice; it must not be modified otherwise.
func (b *Block) Preds() []*Block { return b.preds }

// Succs returns the target of each outgoing edge, under the rules of [Block.Preds].
func (b *Block) Succs() []*Block { return b.succs }

// SuccSlot returns the position of outgoing edge i among its target's
// predecessors, which is the operand that the target's phis have for it.
func (b *Block) SuccSlot(i int) int { return int(b.succSlots[i]) }

// PredSlot returns the position of incoming edge i among its source's successors.
func (b *Block) PredSlot(i int) int { return int(b.predSlots[i]) }

// PredIndex returns the position of an edge from pred among b's predecessors, or -1.
func (b *Block) PredIndex(pred *Block) int {
	if len(pred.succs) >= len(b.preds) {
		return slices.Index(b.preds, pred)
	}
	if i := slices.Index(pred.succs, b); i >= 0 {
		return int(pred.succSlots[i])
	}
	return -1
}

// addSucc appends an edge. The target's phis get poison for it.
func (b *Block) addSucc(to *Block) {
	b.succs = append(b.succs, nil)
	b.succSlots = append(b.succSlots, 0)
	b.attach(len(b.succs)-1, to)
}

// removeSucc deletes edge i and moves the last edge into its place.
func (b *Block) removeSucc(i int) {
	b.detach(i)
	last := len(b.succs) - 1
	if i != last {
		b.succs[i], b.succSlots[i] = b.succs[last], b.succSlots[last]
		b.succs[i].predSlots[b.succSlots[i]] = int32(i)
	}
	b.succs, b.succSlots = b.succs[:last], b.succSlots[:last]
}

func (b *Block) attach(i int, to *Block) {
	b.succs[i], b.succSlots[i] = to, int32(len(to.preds))
	to.preds = append(to.preds, b)
	to.predSlots = append(to.predSlots, int32(i))
	for phi := to.first; phi != nil && phi.Op == OpPhi; phi = phi.next {
		phi.addArg(Poison(phi.Type))
	}
}

// detach removes the far end of edge i. The target's last predecessor takes its place.
func (b *Block) detach(i int) {
	to, slot := b.succs[i], int(b.succSlots[i])
	last := len(to.preds) - 1
	to.preds[slot], to.predSlots[slot] = to.preds[last], to.predSlots[last]
	to.preds[slot].succSlots[to.predSlots[slot]] = int32(slot)
	to.preds, to.predSlots = to.preds[:last], to.predSlots[:last]
	for phi := to.first; phi != nil && phi.Op == OpPhi; phi = phi.next {
		phi.removeArg(slot)
	}
}

// SetSucc redirects outgoing edge i. The old target's phis lose their operand for
// it, and the new target's get poison, at [Block.SuccSlot], for the caller to replace.
func (b *Block) SetSucc(i int, to *Block) {
	b.detach(i)
	b.attach(i, to)
}

// SwapSuccs exchanges the two targets of a conditional branch, and their weights.
func (b *Block) SwapSuccs() {
	b.succs[0], b.succs[1] = b.succs[1], b.succs[0]
	b.succSlots[0], b.succSlots[1] = b.succSlots[1], b.succSlots[0]
	for i, succ := range b.succs {
		succ.predSlots[b.succSlots[i]] = int32(i)
	}
	if w := b.last.Weights(); w != nil {
		b.last.SetWeights([]uint32{w[1], w[0]})
	}
}

// SwapPreds exchanges incoming edges i and j, with their phi operands.
func (b *Block) SwapPreds(i, j int) {
	b.preds[i], b.preds[j] = b.preds[j], b.preds[i]
	b.predSlots[i], b.predSlots[j] = b.predSlots[j], b.predSlots[i]
	b.preds[i].succSlots[b.predSlots[i]] = int32(i)
	b.preds[j].succSlots[b.predSlots[j]] = int32(j)
	for phi := range b.Phis() {
		phi.SwapArgs(i, j)
	}
}

// AddCase adds a case to a switch. The target's phis get poison for the new edge.
func (v *Value) AddCase(value *Value, to *Block) {
	v.addArg(value)
	v.block.addSucc(to)
	v.detail = nil
}

// AddDestination adds a possible target to an indirectbr, like [Value.AddCase].
func (v *Value) AddDestination(to *Block) {
	v.block.addSucc(to)
	v.detail = nil
}

// RemoveSucc deletes edge i of an indirectbr, or case i >= 1 of a switch. The last one takes its place.
func (v *Value) RemoveSucc(i int) {
	if v.Op == OpSwitch {
		v.removeArg(i)
	}
	v.block.removeSucc(i)
	if weights := slices.Clone(v.Weights()); weights != nil {
		last := len(weights) - 1
		weights[i] = weights[last]
		v.SetWeights(weights[:last])
	}
}

// KeepSucc replaces the terminator by a branch along its edge i, and deletes the other edges.
func (b *Block) KeepSucc(i int) {
	for j := len(b.succs) - 1; j > i; j-- {
		b.removeSucc(j)
	}
	for len(b.succs) > 1 {
		b.removeSucc(len(b.succs) - 2)
	}
	old := b.last
	br := b.Func.newValue(OpBr, Void, 0)
	br.Loc, br.Flags = old.Loc, old.Flags&LoopFlags
	old.destroy()
	b.link(br, nil)
}

// CanSplitEdge reports whether a block can be put on outgoing edge i. The
// target of a computed goto, an asm goto or an exception is fixed by its address.
func (b *Block) CanSplitEdge(i int) bool {
	op := b.last.Op
	return op != OpIndirectBr && (i == 0 || op != OpCallBr && op != OpInvoke)
}

// SplitEdge puts a new block on outgoing edge i and returns it. Phi operands keep their places.
func (b *Block) SplitEdge(i int, name string) *Block {
	to, slot := b.succs[i], b.succSlots[i]
	middle := b.Func.NewBlockAfter(name, b)
	br := b.Func.newValue(OpBr, Void, 0)
	br.Loc = b.last.Loc
	middle.link(br, nil)
	middle.succs, middle.succSlots = append(middle.succs, to), append(middle.succSlots, slot)
	to.preds[slot], to.predSlots[slot] = middle, 0
	b.attach(i, middle)
	return middle
}

// SplitPreds routes the incoming edges whose source satisfies pick through a new
// block, which it returns. Phis are added there where the edges' values differ.
// The edges must be splittable, and there must be at least one.
func (b *Block) SplitPreds(name string, pick func(pred *Block) bool) *Block {
	var slots []int
	for i, pred := range b.preds {
		if pick(pred) {
			slots = append(slots, i)
		}
	}
	middle := b.Func.NewBlockAfter(name, b.prev)
	var incoming []*Value // for each phi, its operand for each moved edge
	for phi := range b.Phis() {
		for _, slot := range slots {
			incoming = append(incoming, phi.Arg(slot))
		}
	}
	// Taking the highest slot first keeps the lower ones where they are.
	for _, slot := range slices.Backward(slots) {
		b.preds[slot].SetSucc(int(b.predSlots[slot]), middle)
	}
	build := AtEnd(middle)
	build.Loc = middle.preds[0].last.Loc
	build.Br(b)
	for phi := range b.Phis() {
		values := incoming[:len(slots)]
		incoming = incoming[len(slots):]
		merged := values[0]
		if slices.ContainsFunc(values, func(v *Value) bool { return v != merged }) {
			merged = middle.NewPhi(phi.Type)
			merged.Name, merged.Loc = phi.Name, phi.Loc
			for i, v := range values {
				merged.SetArg(len(values)-1-i, v)
			}
		}
		phi.SetArg(middle.SuccSlot(0), merged)
	}
	return middle
}

// SplitBefore moves pos, which is no phi, and all that follows it into a new block,
// which it returns. The old block ends in a branch to the new one.
func (b *Block) SplitBefore(pos *Value, name string) *Block {
	tail := b.Func.NewBlockAfter(name, b)
	// The bindings before pos belong to what has run already, and so precede the branch.
	bindings := pos.takeBindings()
	tail.takeFrom(b, pos)
	b.prependBindings(bindings, nil)
	build := AtEnd(b)
	build.Loc = pos.Loc
	build.Br(tail)
	return tail
}

// MergeSucc appends to b its only successor, of which b is the only predecessor, and erases that block.
func (b *Block) MergeSucc() {
	succ := b.succs[0]
	for phi := range succ.Phis() {
		phi.Replace(phi.Arg(0))
	}
	b.last.Erase()
	b.takeFrom(succ, succ.first)
	succ.Erase()
}

// takeFrom moves the instructions of from, starting at pos, and its outgoing edges, to the end of b.
func (b *Block) takeFrom(from *Block, pos *Value) {
	for v := pos; v != nil; {
		next := v.next
		for binding := range v.Bindings() {
			binding.block = b
		}
		bindings := v.takeBindings()
		v.unlink()
		b.trailing = concat(b.trailing, bindings)
		b.link(v, nil)
		v = next
	}
	b.succs, b.succSlots = append(b.succs, from.succs...), append(b.succSlots, from.succSlots...)
	from.succs, from.succSlots = from.succs[:0], from.succSlots[:0]
	for i, succ := range b.succs {
		succ.preds[b.succSlots[i]] = b
	}
}

// NewPhi adds a phi at the start of the block, with poison for each predecessor.
func (b *Block) NewPhi(t *Type) *Value { return b.newPhi(t, b.first) }

func (b *Block) newPhi(t *Type, pos *Value) *Value {
	phi, poison := b.Func.newValue(OpPhi, t, len(b.preds)), Poison(t)
	for i := range phi.NumArgs() {
		phi.args()[i].value = poison
	}
	b.link(phi, pos)
	return phi
}

// RemoveUnreachable erases the blocks that the entry cannot reach, and reports whether there were any.
func (f *Func) RemoveUnreachable() bool {
	reached := make([]bool, f.numBlocks)
	reached[f.first.ID] = true
	for stack := []*Block{f.first}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, succ := range b.succs {
			if !reached[succ.ID] {
				reached[succ.ID] = true
				stack = append(stack, succ)
			}
		}
	}
	removed := false
	for b := range f.Blocks() {
		if !reached[b.ID] {
			b.Discard()
			removed = true
		}
	}
	return removed
}
