package variables

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
)

// An event is a change that takes effect just before an instruction.
type event struct {
	before *ir.Value
	Change
}

// A reader gathers the events of a function.
type reader struct {
	*Table
	f       *ir.Func
	numbers map[ir.Piece]int32
	// siblings are the pieces of each variable, and residents those that live in each alloca.
	siblings  map[*ir.Variable][]int32
	residents map[*ir.Value][]int32
	events    [][]event // by block ID
}

// New returns the table for f, which has no unreachable block, or nil if it needs none.
func New(f *ir.Func, dom *analysis.Dominators) *Table {
	if unit := f.Module().Unit; unit == nil || !unit.Optimized && !f.HasBindings() {
		return nil
	}
	t := &Table{notes: make([]note, 1), noteAt: make([]uint32, f.NumValues()), values: make([]value, f.NumValues())}
	r := &reader{
		Table: t, f: f, numbers: map[ir.Piece]int32{}, siblings: map[*ir.Variable][]int32{},
		residents: map[*ir.Value][]int32{}, events: make([][]event, f.NumBlocks()),
	}
	order := dom.Order
	r.findPieces(order)
	for _, b := range order {
		r.readBlock(b)
	}
	onEntry := statesOnEntry(f, dom, t.Pieces, r.events)
	for _, b := range order {
		t.addBlock(b, onEntry[b.ID], r.events[b.ID])
	}
	return t
}

func (r *reader) number(piece ir.Piece) int32 {
	n, known := r.numbers[piece]
	if !known {
		n = int32(len(r.Pieces))
		r.Pieces = append(r.Pieces, piece)
		r.numbers[piece] = n
		r.siblings[piece.Variable] = append(r.siblings[piece.Variable], n)
	}
	return n
}

// findPieces numbers what is bound, and what lives in memory of the variables that are. That starts out at home, unless it is a parameter.
func (r *reader) findPieces(order []*ir.Block) {
	for _, b := range order {
		for v := range b.Instrs() {
			for binding := range v.Bindings() {
				r.number(binding.Piece)
			}
		}
	}
	entry, arriving := r.f.Entry(), parametersOnTheirWay(r.f)
	for _, record := range r.f.DebugRecords {
		start := State{AtHome: true}
		if param := arriving[record.Address]; param != nil && record.Variable.Arg > 0 && record.Variable.Loc.Scope == r.f.Loc.Scope && !record.Indirect {
			r.number(record.Piece())
			start = State{Formula: ir.FormulaOf(param)}
		}
		if r.siblings[record.Variable] != nil && !record.Address.IsErased() {
			n := r.number(record.Piece())
			r.residents[record.Address] = append(r.residents[record.Address], n)
			r.events[entry.ID] = append(r.events[entry.ID], event{entry.First(), Change{n, start}})
		}
	}
}

// parametersOnTheirWay returns, for each alloca that is first given a parameter, that value. A debugger
// may stop at the function's first instruction, when the alloca has anything in it.
func parametersOnTheirWay(f *ir.Func) map[*ir.Value]*ir.Value {
	first := map[*ir.Value]*ir.Value{}
	for v := range f.Entry().Instrs() {
		if v.Loc == f.Loc && fillsAlloca(v) && first[v.Pointer()] == nil {
			first[v.Pointer()] = v.Arg(0)
		}
	}
	return first
}

func fillsAlloca(v *ir.Value) bool {
	return v.Op == ir.OpStore && v.Pointer().IsStaticAlloca() && v.AccessType().StoreSize() == v.Pointer().AllocaSize()
}

func (r *reader) readBlock(b *ir.Block) {
	for v := range b.Instrs() {
		for binding := range v.Bindings() {
			r.add(v, r.numbers[binding.Piece], State{Formula: binding.Formula.Map(r.ifOwn)})
		}
		if len(r.residents) > 0 {
			r.noteUpToDate(v)
		}
	}
}

// ifOwn returns v, unless it has left the function without its bindings being told, as a parameter can.
func (r *reader) ifOwn(v *ir.Value) *ir.Value {
	if v.Op == ir.OpParam && !slices.Contains(r.f.Params, v) || v.IsErased() {
		return nil
	}
	return v
}

func (r *reader) add(before *ir.Value, n int32, state State) {
	events, piece := &r.events[before.Block().ID], r.Pieces[n]
	for _, other := range r.siblings[piece.Variable] {
		if other != n && overlap(piece, r.Pieces[other]) {
			*events = append(*events, event{before, Change{Piece: other}})
		}
	}
	*events = append(*events, event{before, Change{n, state}})
}

func overlap(a, b ir.Piece) bool {
	return a.Size == 0 || b.Size == 0 || a.Offset < b.Offset+b.Size && b.Offset < a.Offset+a.Size
}

// noteUpToDate finds the places where an alloca surely has every write that the source makes to it:
// after all of it is stored, and at a call that may read it, before which no write can be left out.
func (r *reader) noteUpToDate(v *ir.Value) {
	comeHome := func(object, before *ir.Value) {
		for _, n := range r.residents[object] {
			r.add(before, n, State{AtHome: true})
		}
	}
	switch {
	case fillsAlloca(v):
		comeHome(v.Pointer(), v.Next())
	case v.Op.IsCall() && v.CallMemory()&ir.NoArgRead == 0:
		for i := 1; i < v.NumArgs(); i++ {
			if v.Arg(i).Type == ir.Ptr && v.ArgAttrs(i-1).Flags&ir.WriteOnly == 0 {
				comeHome(analysis.UnderlyingObject(v.Arg(i)), v)
			}
		}
	}
}

// addBlock gives each instruction of b its note.
func (t *Table) addBlock(b *ir.Block, onEntry []Change, events []event) {
	from := int32(len(t.changes))
	for _, change := range onEntry {
		t.addChange(change)
	}
	var current uint32
	for v := range b.Instrs() {
		for ; len(events) > 0 && events[0].before == v; events = events[1:] {
			t.addChange(events[0].Change)
			current = 0
		}
		if v.IsDisplaced() {
			continue
		}
		if current == 0 {
			current = t.addNote(note{from: from, to: int32(len(t.changes)), hasPoint: true})
		}
		t.noteAt[v.ID] = current
	}
}

func (t *Table) addChange(change Change) {
	t.changes = append(t.changes, change)
	Needs(change.Formula, func(v *ir.Value) { t.values[v.ID].ir = v })
}
