package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// A use is all that one instruction does with a bundle.
type use struct {
	// The positions at which a register would have to hold it.
	segment
	need    need
	defines bool
	freq    float32
	// hint is a register, virtual or physical, that a move here comes from or goes to.
	hint mir.Reg
	// barred is the registers that the instruction cannot name.
	barred mir.RegSet
}

// next returns the first position after the use at which the value can change registers.
func (u *use) next() position { return nextInstr(u.from) }

// A need says where a use can take its value.
type need uint8

const (
	// anywhere is for the end of a move.
	anywhere need = iota
	// foldable may be in memory if no other operand of the instruction is.
	foldable
	inRegister
)

// collectUses lists the uses of each bundle, in order.
func (a *allocator) collectUses() {
	for _, b := range a.bundles {
		count := 0
		for _, member := range b.members {
			v := &a.values[member]
			count++
			if v.def.Op == mir.Phi {
				count += len(v.def.Ops)
			}
			for r := v.reads; r != 0; r = a.tables.reads[r-1].next {
				count++
			}
		}
		b.uses = a.useSlab.Take(count)[:0]
	}
	a.tables.predIndex = reuse.Zeroed(a.tables.predIndex, len(a.f.Blocks))
	for _, b := range a.f.Blocks {
		start, end := a.starts[b.ID], a.end(b)
		for _, phi := range b.Phis() {
			for i, o := range phi.Ops[1:] {
				a.notePhiMove(phi.Ops[0].Reg, o, use{segment: segment{start, start + 2}, defines: true, freq: b.Preds[i].Freq})
			}
		}
		for p := start + 2; p < end; p += 2 {
			a.noteOperands(p, b.Freq)
		}
		if len(b.Succs) == 1 {
			a.notePhiOperands(b)
		}
	}
}

func (a *allocator) notePhiOperands(b *mir.Block) {
	phis := b.Succs[0].Phis()
	if len(phis) == 0 {
		return
	}
	edge := 1 + a.predIndex(b)
	for _, phi := range phis {
		if o := phi.Ops[edge]; o.Kind == mir.Register {
			a.notePhiMove(o.Reg, phi.Ops[0], use{segment: segment{a.end(b) - 2, a.end(b)}, freq: b.Freq})
		}
	}
}

// predIndex returns the position of b among the predecessors of its only successor.
func (a *allocator) predIndex(b *mir.Block) int {
	indices := a.tables.predIndex
	if indices[b.ID] == 0 {
		for i, pred := range b.Succs[0].Preds {
			indices[pred.ID] = int32(i + 1)
		}
	}
	return int(indices[b.ID] - 1)
}

// notePhiMove records u for r, if r and the other end of a phi's edge are in different bundles.
func (a *allocator) notePhiMove(r mir.Reg, other mir.Operand, u use) {
	b := a.bundleOf(r)
	if other.Kind != mir.Register || b == a.bundleOf(other.Reg) {
		return
	}
	u.hint = other.Reg
	if len(b.uses) == 0 || b.uses[len(b.uses)-1].from != u.from {
		b.uses = append(b.uses, u)
		return
	}
	// The moves at one position are one use, which follows the most frequent of them.
	last := &b.uses[len(b.uses)-1]
	if u.freq > last.freq {
		last.hint = u.hint
	}
	last.freq += u.freq
}

func (a *allocator) noteOperands(p position, freq float32) {
	in := a.instrAt[p/2]
	ties, d := a.tiesOf(in), a.f.Desc(in)
	if ties.commutes && a.bundleOf(in.Ops[2].Reg) == a.bundleOf(in.Ops[0].Reg) {
		a.f.Commute(in)
	}
	noteAddress := func(o *mir.Operand, r mir.Reg) {
		if b := a.bundleOf(r); b != nil {
			b.addUse(use{segment: segment{p, ties.endOfRead(o, r, p)}, need: inRegister, freq: freq, barred: d.Barred}, false)
		}
	}
	for i := range in.Ops {
		o := &in.Ops[i]
		if o.Kind == mir.Memory {
			noteAddress(o, o.Reg)
			noteAddress(o, o.Index)
			continue
		}
		b := a.bundleOf(o.Reg)
		if b == nil || b.constant == in {
			continue
		}
		held := segment{p, ties.endOfRead(o, o.Reg, p)}
		if o.IsDef() {
			held = segment{a.values[o.Reg.Index()].from, p + 2}
		}
		u := use{segment: held, need: a.needOf(in, i, ties), defines: o.IsDef(), freq: freq, hint: a.hintOf(in, i, ties), barred: d.Barred}
		b.addUse(u, o.Role == mir.Tied && a.mayUpdateInMemory(in, b))
	}
}

// addUse appends u, or combines it with an earlier use by the same instruction.
func (b *bundle) addUse(u use, updatesInMemory bool) {
	n := len(b.uses)
	if n == 0 || b.uses[n-1].from/2 != u.from/2 {
		b.uses = append(b.uses, u)
		return
	}
	last := &b.uses[n-1]
	last.segment = segment{min(last.from, u.from), max(last.to, u.to)}
	// One operand at most can be in memory, unless the two are a result and what it replaces.
	last.need = inRegister
	if updatesInMemory {
		last.need = foldable
	}
	if last.defines {
		last.freq += u.freq
		last.hint = mir.NoReg
	}
}

// mayUpdateInMemory reports whether in can read, change and write the slot of b.
func (a *allocator) mayUpdateInMemory(in *mir.Instr, b *bundle) bool {
	d := a.f.Desc(in)
	return !d.Is(mir.Variadic) && a.bundleOf(in.Ops[0].Reg) == b && d.Operands[0].Kinds&mir.Memory != 0 && d.OperandWidth(in, 0) == b.Size
}

// needOf returns where operand i, a virtual register, can be.
func (a *allocator) needOf(in *mir.Instr, i int, ties ties) need {
	o := &in.Ops[i]
	switch {
	case in.Op == mir.Copy:
		return anywhere
	case o.Role == mir.Tied:
		// The move to the result's register can be a reload; but if the other operand is there, the two change places.
		if !ties.commutes || a.fitsInMemory(in, 2, a.bundleOf(o.Reg)) {
			return anywhere
		}
	case o.IsDef() && ties.count > 0: // it can be in memory only together with its source; see addUse
	case a.fitsInMemory(in, i, a.bundleOf(o.Reg)):
		return foldable
	}
	return inRegister
}

// fitsInMemory reports whether the place of b in memory can be operand i.
func (a *allocator) fitsInMemory(in *mir.Instr, i int, b *bundle) bool {
	d := a.f.Desc(in)
	if i >= len(d.Operands) || d.Operands[i].Kinds&mir.Memory == 0 {
		return false
	}
	width := d.OperandWidth(in, i)
	if b.constant != nil {
		// It has no slot, but one that is loaded can be read where it is loaded from.
		return a.f.Desc(b.constant).Is(mir.Move) && b.constant.Ops[1].Kind == mir.Memory && width <= b.constant.Width
	}
	// Reading past the slot would get another's bytes, and writing only a part would leave old ones.
	return width == b.Size || width < b.Size && !in.Ops[i].IsDef()
}

// hintOf returns the register that operand i would best share its place with.
func (a *allocator) hintOf(in *mir.Instr, i int, ties ties) mir.Reg {
	switch o := &in.Ops[i]; {
	case in.Op == mir.Copy:
		return in.Ops[1-i].Reg
	case o.Role == mir.Tied:
		return in.Ops[o.Tie].Reg
	case i == 0 && ties.count == 1:
		return ties.source
	case i == 2 && ties.commutes:
		return in.Ops[0].Reg
	}
	return mir.NoReg
}
