// Package variables works out where the source variables of optimized code are, in three steps:
//
//  1. Before selection, the IR's bindings give each variable's formula at each instruction (bindings.go,
//     merge.go). Machine instructions inherit that as their Note, so no machine pass has to keep an order.
//  2. The allocator says where it defines the values that those formulas mention, and where
//     it has them at the start of each block (this file).
//  3. On the finished code, a dataflow follows each of those values from place to place (places.go).
//
// A variable is shown only where all three agree on every path. Nothing here changes the code.
package variables

import (
	"gocc/codegen/internal/reuse"
	"gocc/ir"
	"gocc/mir"
)

// A Table is the Debug field of a machine function. A nil one stands for a function whose variables all stay in memory.
type Table struct {
	// Pieces lists all that has a binding.
	Pieces []ir.Piece
	// changes lists, block by block, the states of the pieces on entry and then what happens to them.
	changes []change
	// states is indexed by stateID. Many blocks start with the same state, and share it.
	states []State
	notes  []note // by mir.Instr.Note and mir.Block.Note, whose 0 is none
	noteAt []uint32
	// values is indexed by the ID of an IR value.
	values []value
	// definitions holds those that have been asked for.
	definitions []ir.Formula
	// inRegister gives, by the index of a virtual register, the values that it holds.
	inRegister [][]int32
}

// A Change gives one of the table's pieces a new state.
type Change struct {
	Piece int32
	State
	// IsRepeated says that the cursor has reported this change before.
	IsRepeated bool
}

// A change is a [Change] as the table keeps it.
type change struct {
	piece int32
	state stateID
}

// A stateID stands for a state of one piece, or if it is 0 for any piece's being optimized out.
type stateID int32

func (t *Table) addState(s State) stateID {
	if !s.AtHome && s.Formula == nil {
		return 0
	}
	t.Needs(s.Formula, func(v *ir.Value) { t.values[v.ID].ir = v })
	t.states = append(reuse.Grown(t.states, 1), s)
	return stateID(len(t.states) - 1)
}

// A State is what is known of a piece. The zero one is optimized out.
type State struct {
	Formula ir.Formula
	// AtHome says that it is in the memory that its [ir.DebugRecord] names.
	AtHome bool
}

// A note is a point in the source program's execution, and what the allocator has put where.
type note struct {
	// The variables are as changes[from:to] leave them, if hasPoint is set.
	from, to int32
	hasPoint bool
	// holdings are true after an instruction, or at the start of a block.
	holdings []holding
}

// A Place is a physical register, or else a slot.
type Place struct {
	Reg  mir.Reg
	Slot mir.Ref
}

// A holding says that the IR value with an ID is in a place.
type holding struct {
	value int32
	Place
}

type value struct {
	ir *ir.Value // nil if no formula needs it
	// reg is the virtual register that holds it, slot the one whose address it is, and arrival where a parameter is on entry.
	reg     mir.Reg
	slot    mir.Ref
	arrival mir.Reg
	// definition is its place among the table's, counted from 1.
	definition int32
}

// Of returns the table of f, or nil.
func Of(f *mir.Func) *Table {
	t, _ := f.Debug.(*Table)
	return t
}

// NoteAt returns the note for the machine instructions that are selected for v.
func (t *Table) NoteAt(v *ir.Value) uint32 {
	if t == nil {
		return 0
	}
	return t.noteAt[v.ID]
}

func (t *Table) addNote(n note) uint32 {
	t.notes = append(reuse.Grown(t.notes, 1), n)
	return uint32(len(t.notes) - 1)
}

// MaxDepth is how many instructions deep a value that is nowhere is computed again from its operands.
const MaxDepth = 2

// Needs calls visit for each value that may serve to evaluate formula.
func (t *Table) Needs(formula ir.Formula, visit func(*ir.Value)) { t.needs(formula, 0, visit) }

func (t *Table) needs(formula ir.Formula, depth int, visit func(*ir.Value)) {
	for _, term := range formula {
		if v := term.Value; v != nil && !v.IsConst() {
			visit(v)
			if depth < MaxDepth {
				t.needs(t.Definition(v), depth+1, visit)
			}
		}
	}
}

// Definition returns [ir.Value.Definition], which it makes only once.
func (t *Table) Definition(v *ir.Value) ir.Formula {
	known := &t.values[v.ID]
	if known.definition == 0 {
		t.definitions = append(t.definitions, v.Definition())
		known.definition = int32(len(t.definitions))
	}
	return t.definitions[known.definition-1]
}

// Selected learns, for each value that a formula needs, the virtual register that holds it or the slot whose address it is.
func (t *Table) Selected(selection func(*ir.Value) (mir.Reg, mir.Ref)) {
	if t == nil {
		return
	}
	for i := range t.values {
		if v := &t.values[i]; v.ir != nil {
			v.reg, v.slot = selection(v.ir)
		}
	}
}

// Arrives says which physical register a parameter is in on entry. It need have no virtual one.
func (t *Table) Arrives(param *ir.Value, reg mir.Reg) {
	if t != nil {
		t.values[param.ID].arrival = reg
	}
}

// Arrival returns the register that v is in on entry to the function, or none.
func (t *Table) Arrival(v *ir.Value) mir.Reg { return t.values[v.ID].arrival }

// SlotAt returns the slot whose address v is, or 0.
func (t *Table) SlotAt(v *ir.Value) mir.Ref { return t.values[v.ID].slot }

// Rename follows a machine pass that has replaced virtual registers by others.
func (t *Table) Rename(rename func(mir.Reg) mir.Reg) {
	if t == nil {
		return
	}
	for i := range t.values {
		if v := &t.values[i]; v.reg.IsVirtual() {
			v.reg = rename(v.reg)
		}
	}
}

// StartAllocation must precede [Table.Tracks] and [Table.Hold]. It is given the number of virtual registers.
func (t *Table) StartAllocation(virtuals int) {
	t.inRegister = make([][]int32, virtuals)
	for id, v := range t.values {
		if v.reg.IsVirtual() {
			t.inRegister[v.reg.Index()] = append(t.inRegister[v.reg.Index()], int32(id))
		}
	}
}

// Tracks reports whether a formula needs what the virtual register r holds.
func (t *Table) Tracks(r mir.Reg) bool { return t.inRegister[r.Index()] != nil }

// Hold adds to the note of an instruction or a block that the virtual register r is in place.
func (t *Table) Hold(ref *uint32, r mir.Reg, place Place) {
	n := t.own(ref)
	for _, id := range t.inRegister[r.Index()] {
		n.holdings = append(n.holdings, holding{id, place})
	}
}

// Inherit adds to an instruction's note what holds after the next one, which has turned out to do nothing.
func (t *Table) Inherit(ref *uint32, next uint32) {
	if holdings := t.notes[next].holdings; holdings != nil {
		n := t.own(ref)
		n.holdings = append(n.holdings, holdings...)
	}
}

// own returns a note that nothing but ref refers to, and that is about to get holdings. One without any may be shared.
func (t *Table) own(ref *uint32) *note {
	if t.notes[*ref].holdings == nil {
		*ref = t.addNote(t.notes[*ref])
	}
	return &t.notes[*ref]
}

// IsStatement reports whether the instruction with a note is where the source has it.
func (t *Table) IsStatement(ref uint32) bool { return t.notes[ref].hasPoint }

// A Cursor follows the states of the pieces from one instruction to another.
type Cursor struct {
	table    *Table
	from, to int32
	seen     []bool // by stateID
}

// NewCursor returns a cursor at which every piece is optimized out.
func (t *Table) NewCursor() Cursor { return Cursor{table: t, seen: make([]bool, len(t.states))} }

// MoveTo reports the changes that lead to the instruction with a note. If that is no statement, nothing is known there.
func (c *Cursor) MoveTo(ref uint32, apply func(Change)) {
	n, changes := &c.table.notes[ref], c.table.changes
	if n.from != c.from || n.to < c.to {
		for _, undone := range changes[c.from:c.to] {
			apply(Change{Piece: undone.piece})
		}
		c.from, c.to = n.from, n.from
	}
	for _, next := range changes[c.to:n.to] {
		apply(Change{next.piece, c.table.states[next.state], c.seen[next.state]})
		c.seen[next.state] = true
	}
	c.to = n.to
}
