package ir

// An invoke is a call that ends its block: it returns to successor 0, and unwinds to successor 1,
// which starts with a landingpad. Nothing can go between an invoke and what it leads to, so passes
// work best if neither successor has another way in. The reader of IR sees to that, and no pass undoes it.

// MayUnwind reports whether an exception may come out of an instruction.
func (v *Value) MayUnwind() bool {
	switch {
	case v.Op == OpResume:
		return true
	case !v.Op.IsCall() || v.CallHas(NoUnwind) || v.Arg(0).Op == OpInlineAsm:
		return false
	}
	// Out of a plain call it would leave the function, which may have promised that none does.
	return v.Op == OpInvoke || !v.block.Func.Has(NoUnwind)
}

// IsCleanup reports whether a landingpad is entered even for an exception that none of its clauses matches.
func (v *Value) IsCleanup() bool { return v.bits == 0 }

// SetCleanup sets what [Value.IsCleanup] reports. A new landingpad is a cleanup.
func (v *Value) SetCleanup(isCleanup bool) {
	v.bits = 1
	if isCleanup {
		v.bits = 0
	}
}

// LandingPad returns the landingpad that an invoke unwinds to.
func (v *Value) LandingPad() *Value { return v.block.succs[1].FirstNonPhi() }

// ToCall makes a plain call of an invoke, followed by a branch to its normal successor.
func (v *Value) ToCall() {
	b := v.block
	b.removeSucc(1)
	br := b.Func.newValue(OpBr, Void, 0)
	br.Loc = v.Loc
	v.Op = OpCall
	b.link(br, nil)
}

// ToInvoke makes an invoke of a plain call, and moves what follows it to a new block. The phis of unwind get poison for the new edge.
func (v *Value) ToInvoke(unwind *Block) {
	b := v.block
	after := v.next.takeBindings()
	normal := b.SplitBefore(v.next, b.Name)
	for binding := after.first; binding != nil; binding = binding.next {
		binding.block = normal
	}
	normal.prependBindings(after, normal.first)
	b.last.destroy()
	v.Op = OpInvoke
	v.Flags &^= Tail | NoTail
	b.addSucc(unwind)
}

// SeparateInvokes gives each invoke two successors that have no other predecessor, and no phis. It reports whether that changed anything.
func (f *Func) SeparateInvokes() (changed bool) {
	for b := range f.Blocks() {
		if b.last.Op != OpInvoke {
			continue
		}
		if len(b.succs[0].preds) > 1 {
			b.SplitEdge(0, "invoke.cont")
			changed = true
		}
		if len(b.succs[1].preds) > 1 {
			b.succs[1].separatePad()
			changed = true
		}
		for _, succ := range b.succs {
			for phi := range succ.Phis() {
				phi.Replace(phi.Arg(0))
				changed = true
			}
		}
	}
	return changed
}

// separatePad moves the landingpad of b to a new block on each of its incoming edges.
func (b *Block) separatePad() {
	shared := b.FirstNonPhi()
	merged := b.NewPhi(shared.Type)
	merged.Name, merged.Loc = shared.Name, shared.Loc
	clauses := shared.AppendArgs(nil)
	for i, pred := range b.preds {
		own := pred.SplitEdge(1, b.Name)
		own.MoveAfter(b.prev)
		build := Before(own.last)
		build.Loc = shared.Loc
		merged.SetArg(i, build.Like(shared, shared.Type, clauses...))
	}
	shared.Replace(merged)
}

// exceptionFault says what is wrong with the way that exceptions enter b, or returns "".
func exceptionFault(b *Block) string {
	isPad := b.FirstNonPhi().Op == OpLandingPad
	for i, pred := range b.preds {
		unwinds := pred.last != nil && pred.last.Op == OpInvoke && b.predSlots[i] == 1
		if unwinds != isPad {
			return "a block must start with a landingpad if, and only if, each edge into it is that of an exception"
		}
	}
	return ""
}
