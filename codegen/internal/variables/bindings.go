package variables

import (
	"slices"

	"gocc/codegen/internal/reuse"
	"gocc/ir"
	"gocc/midend/analysis"
)

// An event is a change that takes effect just before an instruction.
type event struct {
	before *ir.Value
	change
}

// A reader gathers the events of a function.
type reader struct {
	*Table
	f *ir.Func
	// The pieces of a variable are siblings. eldest gives the first of them, and relatives is indexed by piece.
	eldest    map[*ir.Variable]int32
	relatives []relatives
	// bound is the piece of each binding that has yet to be read.
	bound []int32
	// residents are the pieces that live in each alloca.
	residents map[*ir.Value][]int32
	events    [][]event // by block ID
}

// relatives are the first of a piece's siblings, and the next one or else noPiece.
type relatives struct{ eldest, next int32 }

const noPiece = -1

// New returns the table for f, which has no unreachable block, or nil if it needs none.
func New(f *ir.Func, dom *analysis.Dominators) *Table {
	if unit := f.Module().Unit; unit == nil || !unit.Optimized && !f.HasBindings() {
		return nil
	}
	t := &Table{notes: make([]note, 1), states: make([]State, 1), noteAt: make([]uint32, f.NumValues()), values: make([]value, f.NumValues())}
	r := &reader{
		Table: t, f: f, eldest: map[*ir.Variable]int32{},
		residents: map[*ir.Value][]int32{}, events: make([][]event, f.NumBlocks()),
	}
	order := dom.Order
	r.findPieces(order)
	for _, b := range order {
		r.readBlock(b)
	}
	onEntry := t.statesOnEntry(f, dom, r.events)
	for _, b := range order {
		t.addBlock(b, onEntry[b.ID], r.events[b.ID])
	}
	return t
}

func (r *reader) number(piece ir.Piece) int32 {
	fresh := int32(len(r.Pieces))
	eldest, known := r.eldest[piece.Variable]
	if known {
		n := eldest
		for r.Pieces[n] != piece && r.relatives[n].next != noPiece {
			n = r.relatives[n].next
		}
		if r.Pieces[n] == piece {
			return n
		}
		r.relatives[n].next = fresh
	} else {
		eldest, r.eldest[piece.Variable] = fresh, fresh
	}
	r.Pieces, r.relatives = append(r.Pieces, piece), append(r.relatives, relatives{eldest, noPiece})
	return fresh
}

// findPieces numbers what is bound, and what lives in memory of the variables that are. That starts out at home, unless it is a parameter.
func (r *reader) findPieces(order []*ir.Block) {
	for _, b := range order {
		for v := range b.Instrs() {
			for binding := range v.Bindings() {
				r.bound = append(r.bound, r.number(binding.Piece))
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
		if _, isBound := r.eldest[record.Variable]; isBound && !record.Address.IsErased() {
			n := r.number(record.Piece())
			r.residents[record.Address] = append(r.residents[record.Address], n)
			r.events[entry.ID] = append(r.events[entry.ID], event{entry.First(), change{n, r.addState(start)}})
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
			r.add(v, r.bound[0], State{Formula: binding.Formula.Map(r.ifOwn)})
			r.bound = r.bound[1:]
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
	for other := r.relatives[n].eldest; other != noPiece; other = r.relatives[other].next {
		if other != n && overlap(piece, r.Pieces[other]) {
			*events = append(*events, event{before, change{piece: other}})
		}
	}
	*events = append(*events, event{before, change{n, r.addState(state)}})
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
func (t *Table) addBlock(b *ir.Block, onEntry []change, events []event) {
	from := int32(len(t.changes))
	t.changes = append(reuse.Grown(t.changes, len(onEntry)+len(events)), onEntry...)
	var current uint32
	for v := range b.Instrs() {
		for ; len(events) > 0 && events[0].before == v; events = events[1:] {
			t.changes = append(t.changes, events[0].change)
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
