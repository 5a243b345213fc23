package regalloc

import (
	"slices"
	"sort"

	"gocc/mir"
)

// A place is where a value is: in a register, or else away in its bundle's slot or definition.
type place struct {
	reg    mir.Reg
	bundle *bundle
}

// A move copies a value. Those at one position happen at once: at a block's first
// position on entering it, at its last just before leaving, and otherwise before the instruction.
type move struct {
	at       position
	to, from place
}

// placeAt returns where b is at position p.
func (b *bundle) placeAt(p position) place {
	if b.whole != mir.NoReg {
		return place{b.whole, b}
	}
	return b.placeAmongSpans(p)
}

// placeAmongSpans is apart from placeAt so that the usual case is inlined.
func (b *bundle) placeAmongSpans(p position) place {
	if i := b.spanAfter(p); i < len(b.spans) && b.spans[i].from <= p {
		return place{b.spans[i].reg, b}
	}
	return place{bundle: b}
}

// spanAfter returns the index of the first span that ends after p.
func (b *bundle) spanAfter(p position) int {
	return sort.Search(len(b.spans), func(i int) bool { return b.spans[i].to > p })
}

// resolve lists the moves that the assignment needs, and gives out the spill slots.
func (a *allocator) resolve() {
	for _, p := range a.pieces {
		switch b := p.bundle; {
		case p.reg == mir.NoReg:
		case int(p.id) < len(a.bundles): // the first pieces are the bundles as they started
			b.whole = p.reg
		default:
			for _, s := range p.segments {
				b.spans = append(b.spans, span{s, p.reg})
			}
		}
	}
	for _, b := range a.bundles {
		slices.SortFunc(b.spans, func(x, y span) int { return int(x.from - y.from) })
	}
	var spilled []*bundle
	for _, b := range a.bundles {
		first, isEverAway := len(a.moves), false
		for _, member := range b.members {
			v := &a.values[member]
			a.resolvePhi(v)
			if b.whole == mir.NoReg {
				isEverAway = a.resolveValue(v) || isEverAway
			}
		}
		if isEverAway && b.constant == nil {
			a.placeStores(b, first)
			spilled = append(spilled, b)
		}
	}
	a.spilled = len(spilled)
	a.assignSlots(spilled)
}

func (a *allocator) addMove(at position, to, from place) {
	same := to.reg == from.reg && (to.reg != mir.NoReg || to.bundle == from.bundle)
	dropsConstant := to.reg == mir.NoReg && to.bundle.constant != nil // which is made again, not stored
	if !same && !dropsConstant {
		a.moves = append(a.moves, move{at, to, from})
	}
}

// edgePosition returns where the moves go on the edge from pred to b, which is not critical.
func (a *allocator) edgePosition(pred, b *mir.Block) position {
	if len(b.Preds) == 1 {
		return a.starts[b.ID]
	}
	return a.end(pred) - 1
}

func (a *allocator) resolvePhi(v *value) {
	if v.def.Op != mir.Phi {
		return
	}
	b, to := a.blockOf(v.from), v.bundle.placeAt(v.from)
	for i, o := range v.def.Ops[1:] {
		if pred := b.Preds[i]; o.Kind == mir.Register {
			a.addMove(a.edgePosition(pred, b), to, a.bundleOf(o.Reg).placeAt(a.end(pred)-1))
		}
	}
}

// resolveValue adds the moves that carry v from piece to piece, and reports whether v is ever in no register.
// It walks v's life in stretches, each in one place. One in a register is within one block, and deals with
// the edges at both ends. One in memory may cross any number of blocks, so a spilled value costs few steps.
func (a *allocator) resolveValue(v *value) (isEverAway bool) {
	b := v.bundle
	for _, s := range v.segments {
		spans := b.spans[b.spanAfter(s.from):]
		var before place
		isStored := false // the slot has held v earlier in this block, and v never changes
		for p := s.from; p < s.to; {
			for len(spans) > 0 && spans[0].to <= p {
				spans = spans[1:]
			}
			block := a.blockOf(p)
			here, until := b.stretchFrom(p, spans, s.to)
			if here.reg != mir.NoReg {
				until = min(until, a.end(block))
			}
			switch {
			case p == v.from: // it is defined here
			case p == a.starts[block.ID] && here.reg == mir.NoReg: // storeOnEdges brings it here
			case p == a.starts[block.ID]:
				isStored = false
				for _, pred := range block.Preds {
					a.addMove(a.edgePosition(pred, block), here, b.placeAt(a.end(pred)-1))
				}
			case here.reg == mir.NoReg && isStored:
			case p%2 == 1:
				// The instruction may destroy the register that it reads, so the move precedes it.
				a.addMove(p-1, here, b.placeAt(p-2))
			default:
				a.addMove(p, here, before)
			}
			if here.reg == mir.NoReg {
				isStored, isEverAway = true, true
			} else if until == a.end(block) {
				a.storeOnEdges(v, block, here)
			}
			before = here
			p = until
		}
	}
	return isEverAway
}

// storeOnEdges adds the moves for the edges on which v leaves block in a register, and arrives in none.
func (a *allocator) storeOnEdges(v *value, block *mir.Block, from place) {
	for _, succ := range block.Succs {
		start := a.starts[succ.ID]
		if to := v.bundle.placeAt(start); to.reg == mir.NoReg && start != v.from && covers(v.segments, start) {
			a.addMove(a.edgePosition(block, succ), to, from)
		}
	}
}

// stretchFrom returns where b is at p, and until when it stays there, at most until limit. Its spans are those that end after p.
func (b *bundle) stretchFrom(p position, spans []span, limit position) (place, position) {
	switch {
	case len(spans) == 0:
		return place{bundle: b}, limit
	case spans[0].from > p:
		return place{bundle: b}, min(limit, spans[0].from)
	}
	return place{spans[0].reg, b}, min(limit, spans[0].to)
}

// placeStores weighs the stores among a.moves[first:], which are where b leaves its
// registers, against storing it wherever it is defined, and keeps the cheaper.
func (a *allocator) placeStores(b *bundle, first int) {
	isStore := func(m move) bool { return m.to.reg == mir.NoReg && m.from.bundle == b }
	var lazy, eager float32
	for _, m := range a.moves[first:] {
		if isStore(m) {
			lazy += a.blockOf(m.at).Freq + sizeCost
		}
	}
	if lazy == 0 {
		return
	}
	middle := len(a.moves)
	for _, member := range b.members {
		a.storeAtDefinition(&a.values[member])
	}
	for _, m := range a.moves[middle:] {
		eager += a.blockOf(m.at).Freq + sizeCost
	}
	if eager > lazy {
		a.moves = a.moves[:middle]
		return
	}
	kept := first + len(slices.DeleteFunc(a.moves[first:middle], isStore))
	a.moves = append(a.moves[:kept], a.moves[middle:]...)
}

func (a *allocator) storeAtDefinition(v *value) {
	b, block := v.bundle, a.blockOf(v.from)
	slot, born := place{bundle: b}, b.placeAt(v.from)
	switch only := v.segments[0]; {
	case born.reg == mir.NoReg: // it is defined in the slot
	case v.def.Op == mir.Phi:
		// An operand in the same bundle has been stored at its own definition, and is still in the slot.
		for i, o := range v.def.Ops[1:] {
			if source := a.bundleOf(o.Reg); source != nil && source != b {
				a.addMove(a.edgePosition(block.Preds[i], block), slot, source.placeAt(a.end(block.Preds[i])-1))
			}
		}
	case len(v.segments) == 1 && only.to < a.end(block) && b.spans[b.spanAfter(only.from)].to >= only.to:
		// It dies in the register that it was born in, and feeds no phi, so nobody looks for it in the slot.
	default:
		a.addMove(nextInstr(v.from), slot, born)
	}
}

func (a *allocator) newSlot(size int64) mir.Ref {
	return a.f.NewSlot(mir.SpillSlot, size, min(size, a.f.Target.StackAlign))
}

// assignSlots gives each bundle a slot, which it shares with those whose hulls it does not touch.
func (a *allocator) assignSlots(bundles []*bundle) {
	if len(bundles) == 0 {
		return
	}
	slices.SortStableFunc(bundles, func(x, y *bundle) int { return int(x.segments[0].from - y.segments[0].from) })
	var free [256][]mir.Ref // by size
	var active queue        // by the end of the hull, the earliest first
	endOf := func(b *bundle) position { return b.segments[len(b.segments)-1].to }
	// After a longjmp, a value that was live at the setjmp is live again.
	shares := !a.f.Frame.ReturnsTwice
	for i, b := range bundles {
		for shares && len(active) > 0 && endOf(bundles[active.peek()]) < b.segments[0].from {
			done := bundles[active.pop()]
			free[done.Size] = append(free[done.Size], done.slot)
		}
		if list := free[b.Size]; len(list) > 0 {
			b.slot = list[len(list)-1]
			free[b.Size] = list[:len(list)-1]
		} else {
			b.slot = a.newSlot(int64(b.Size))
		}
		active.push(uint64(^uint32(endOf(b)))<<32 | uint64(^uint32(i)))
	}
}
