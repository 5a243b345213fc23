package variables

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// maxHoldings bounds what is known at one point, and so the work for one instruction.
const maxHoldings = 256

// Places follows values through finished code. A value stays known in a place until that
// is written, even if the code has no more use for it.
//
// Nothing has to say that a value's next definition makes its old copies stale. In SSA form, a path
// leads from the entry to that definition without passing it, so no copy is known on all paths there.
type Places struct {
	table *Table
	f     *mir.Func
	// atStart is, by block ID, what holds on every way into a block, sorted.
	atStart [][]holding
	current []holding
	// Moved, if set, is told the ID of each value that gains or loses a place by an instruction.
	Moved func(id int32)
}

// FindPlaces solves the dataflow for f. The physical registers that are live at the start of each block are given by its ID.
func (t *Table) FindPlaces(f *mir.Func, live []mir.RegSet) *Places {
	p := &Places{table: t, f: f, atStart: make([][]holding, len(f.Blocks))}
	for id, v := range t.values {
		if v.ir != nil && v.arrival != mir.NoReg {
			p.atStart[0] = append(p.atStart[0], holding{int32(id), Place{Reg: v.arrival}})
		}
	}
	reached, isStale := make([]bool, len(f.Blocks)), make([]bool, len(f.Blocks))
	reached[0], isStale[0] = true, true
	promised := make([][]holding, len(f.Blocks))
	for _, b := range f.Blocks[1:] {
		// The later passes keep the allocator's word only for what the code goes on to read.
		promised[b.ID] = sorted(slices.DeleteFunc(slices.Clone(t.notes[b.Note].holdings), func(h holding) bool {
			return h.Reg != mir.NoReg && !live[b.ID].Has(h.Reg)
		}))
	}
	for order := f.CFG().Dominators(0).Order; slices.Contains(isStale, true); {
		for _, id := range order {
			if !isStale[id] {
				continue
			}
			isStale[id] = false
			atEnd := p.atEnd(f.Blocks[id])
			for _, succ := range f.Blocks[id].Succs {
				if !reached[succ.ID] {
					reached[succ.ID], isStale[succ.ID] = true, true
					p.atStart[succ.ID] = sorted(slices.Concat(atEnd, promised[succ.ID]))
				} else if p.narrow(succ, atEnd, promised[succ.ID]) {
					isStale[succ.ID] = true
				}
			}
		}
	}
	return p
}

func compareHoldings(a, b holding) int {
	if a.value != b.value {
		return int(a.value - b.value)
	}
	return cmp.Or(cmp.Compare(a.Reg, b.Reg), cmp.Compare(a.Slot, b.Slot))
}

func sorted(holdings []holding) []holding {
	slices.SortFunc(holdings, compareHoldings)
	holdings = slices.Compact(holdings)
	return holdings[:min(len(holdings), maxHoldings)]
}

func (p *Places) atEnd(b *mir.Block) []holding {
	p.Enter(b)
	for i := range b.Instrs {
		p.Execute(&b.Instrs[i])
	}
	return sorted(p.current)
}

// narrow drops from the start of b what is in neither of two sorted lists, and reports whether there was any.
func (p *Places) narrow(b *mir.Block, arriving, promised []holding) bool {
	before := len(p.atStart[b.ID])
	p.atStart[b.ID] = slices.DeleteFunc(p.atStart[b.ID], func(h holding) bool {
		for len(arriving) > 0 && compareHoldings(arriving[0], h) < 0 {
			arriving = arriving[1:]
		}
		if len(arriving) > 0 && arriving[0] == h {
			return false
		}
		_, isPromised := slices.BinarySearchFunc(promised, h, compareHoldings)
		return !isPromised
	})
	return len(p.atStart[b.ID]) < before
}

// Enter moves to the start of b.
func (p *Places) Enter(b *mir.Block) { p.current = append(p.current[:0], p.atStart[b.ID]...) }

// PlaceOf returns the place that an operand is, or the zero one if it is neither a register nor a whole slot that only the allocator writes.
func PlaceOf(f *mir.Func, o *mir.Operand) Place {
	switch {
	case o.Kind == mir.Register:
		return Place{Reg: o.Reg}
	case o.Kind != mir.Memory || !o.Ref.IsSlot() || o.Imm != 0 || o.Index != mir.NoReg:
		return Place{}
	}
	if kind := f.Slot(o.Ref).Kind; kind != mir.SpillSlot && kind != mir.ArgumentSlot {
		return Place{}
	}
	return Place{Slot: o.Ref}
}

// Execute moves past an instruction.
func (p *Places) Execute(in *mir.Instr) {
	if in.Op == mir.Entry {
		p.add(p.table.notes[in.Note].holdings...) // it only names what has arrived
		return
	}
	var room [8]holding
	copies := p.copiedBy(in, room[:0])
	p.Clobber(in)
	p.add(copies...)
	p.add(p.table.notes[in.Note].holdings...)
}

// copiedBy appends what holds because in is a move.
func (p *Places) copiedBy(in *mir.Instr, copies []holding) []holding {
	d := p.f.Desc(in)
	if !d.Is(mir.Move) || len(in.Ops) != 2 {
		return copies
	}
	to, from := PlaceOf(p.f, &in.Ops[0]), PlaceOf(p.f, &in.Ops[1])
	for _, h := range p.current {
		if h.Place == from && to != (Place{}) && p.table.values[h.value].ir.Type.StoreSize() <= int64(d.OperandWidth(in, 0)) {
			copies = append(copies, holding{h.value, to})
		}
	}
	return copies
}

// Clobber forgets the places that in writes, which is what holds while a call is under way.
func (p *Places) Clobber(in *mir.Instr) {
	registers := in.Writes()
	var slot mir.Ref
	if memory := in.Access(); memory != nil && memory.IsDef() && memory.Ref.IsSlot() {
		slot = memory.Ref
	}
	if registers == 0 && slot == 0 {
		return
	}
	p.current = slices.DeleteFunc(p.current, func(h holding) bool {
		isLost := h.Reg != mir.NoReg && registers.Has(h.Reg) || h.Slot != 0 && h.Slot == slot
		if isLost && p.Moved != nil {
			p.Moved(h.value)
		}
		return isLost
	})
}

func (p *Places) add(holdings ...holding) {
	for _, h := range holdings {
		if len(p.current) == maxHoldings || slices.Contains(p.current, h) {
			continue
		}
		p.current = append(p.current, h)
		if p.Moved != nil {
			p.Moved(h.value)
		}
	}
}

// Find returns the place of v that is likely to last longest, or the zero one.
func (p *Places) Find(v *ir.Value) (best Place) {
	bestRank := 0
	for _, h := range p.current {
		if h.value != v.ID {
			continue
		}
		rank := 1
		if h.Slot != 0 {
			rank = 3
		} else if p.f.Target.CalleeSaved.Has(h.Reg) {
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = h.Place, rank
		}
	}
	return best
}

// ParameterIn returns a parameter that is in the register r, or nil.
func (p *Places) ParameterIn(r mir.Reg) *ir.Value {
	for _, h := range p.current {
		if v := p.table.values[h.value].ir; h.Reg == r && v.Op == ir.OpParam {
			return v
		}
	}
	return nil
}
