package regalloc

import (
	"math"
	"slices"

	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/variables"
	"gocc/mir"
)

// emit rewrites the code: with each operand in its place, with the moves, and without the phis.
// It returns a checker that has watched, if the options ask for one.
func (a *allocator) emit() *checker {
	w := &a.rewriter
	w.a, w.scratch, w.checker = a, scratchSlots{}, nil
	if a.Check {
		w.checker = newChecker(a)
	}
	// The definition of a constant that is made again must outlast the rewriting of its block.
	for _, b := range a.bundles {
		if b.constant != nil && b.whole == mir.NoReg {
			definition := a.f.Clone(b.constant)
			b.constant = &definition
		}
	}
	w.sortMoves()
	for _, b := range a.f.Blocks {
		w.rewriteBlock(b)
	}
	a.f.Allocated = true
	return w.checker
}

// A rewriter writes one block at a time to the sequencer's buffer, and from there over the old code.
type rewriter struct {
	sequencer
	block *mir.Block
	// order has each move's position in the upper half of a key, and its index in the lower. The first done have been emitted.
	order     []uint64
	done      int
	transfers []transfer
	checker   *checker
}

func (w *rewriter) sortMoves() {
	w.order, w.done = reuse.Emptied(w.order, len(w.a.moves)), 0
	for i, m := range w.a.moves {
		w.order = append(w.order, uint64(m.at)<<32|uint64(i))
	}
	slices.Sort(w.order)
}

func (w *rewriter) rewriteBlock(b *mir.Block) {
	start, end := w.a.starts[b.ID], w.a.end(b)
	w.block, w.loc, w.out = b, w.a.instrAt[start/2+1].Loc, reuse.Emptied(w.out, len(b.Instrs))
	w.emitMovesBefore(start + 1)
	for p := start + 2; p < end; p += 2 {
		in := w.a.instrAt[p/2]
		w.loc = in.Loc
		w.emitMovesBefore(p + 2)
		w.rewriteInstr(p, in)
	}
	b.Instrs = append(b.Instrs[:0], w.out...)
}

// next returns where the next instruction will be.
func (w *rewriter) next() site { return site{w.block.ID, len(w.out)} }

// nextMove returns the position of the first move that has not been emitted.
func (w *rewriter) nextMove() position {
	if w.done == len(w.order) {
		return math.MaxInt32
	}
	return position(w.order[w.done] >> 32)
}

func (w *rewriter) emitMovesBefore(limit position) {
	for w.nextMove() < limit {
		w.emitMoves(w.nextMove())
	}
}

func (w *rewriter) emitMoves(p position) {
	w.transfers = w.transfers[:0]
	for ; w.nextMove() == p; w.done++ {
		m := &w.a.moves[uint32(w.order[w.done])]
		w.transfers = append(w.transfers, transfer{m.to.location(), m.from.location()})
	}
	w.sequence(p, w.transfers)
}

// placeOf returns where the register operand o of the instruction at p is. A physical register has no bundle.
func (w *rewriter) placeOf(o *mir.Operand, p position) place {
	b := w.a.bundleOf(o.Reg)
	if b == nil {
		return place{reg: o.Reg}
	}
	if o.IsDef() {
		p++
	}
	return b.placeAt(p)
}

// locate returns the location of operand i of the instruction at p.
func (w *rewriter) locate(in *mir.Instr, i int, p position) location {
	return w.placeOf(&in.Ops[i], p).location()
}

func (w *rewriter) rewriteRegister(o *mir.Operand, p position) {
	if at := w.placeOf(o, p); at.reg != mir.NoReg {
		*o = mir.Operand{Kind: mir.Register, Role: o.Role, Reg: at.reg}
	} else {
		*o = at.location().operand().As(o.Role)
	}
}

// addressRegister returns the register in which an address at p finds r.
func (w *rewriter) addressRegister(r mir.Reg, p position) mir.Reg {
	if b := w.a.bundleOf(r); b != nil {
		return b.placeAt(p).reg
	}
	return r
}

func (w *rewriter) rewriteInstr(p position, in *mir.Instr) {
	if in.Op == mir.Copy {
		w.rewriteCopy(p, in)
		return
	}
	if w.isDropped(p, in) {
		w.checker.noteDropped(w.next(), in)
		return
	}
	if ties := w.a.tiesOf(in); ties.count > 0 {
		w.satisfyTies(p, in, ties)
	}
	w.checker.noteInstr(w.next(), in)
	for i := range in.Ops {
		switch o := &in.Ops[i]; {
		case o.Role == mir.Tied && o.Kind == mir.Register:
			tie := o.Tie
			*o = in.Ops[tie].As(mir.Tied)
			o.Tie = tie
		case o.Kind == mir.Register:
			w.rewriteRegister(o, p)
		case o.Kind == mir.Memory:
			o.Reg, o.Index = w.addressRegister(o.Reg, p), w.addressRegister(o.Index, p)
		}
	}
	w.out = append(w.out, *in)
}

// isDropped reports whether in defines a constant that has no register there, and is made where it is needed.
func (w *rewriter) isDropped(p position, in *mir.Instr) bool {
	if len(in.Ops) == 0 {
		return false
	}
	b := w.a.bundleOf(in.Ops[0].Reg)
	return b != nil && b.constant != nil && in.Ops[0].DefinesReg() && b.placeAt(p+1).reg == mir.NoReg
}

func (w *rewriter) rewriteCopy(p position, in *mir.Instr) {
	t := transfer{w.locate(in, 0, p), w.locate(in, 1, p)}
	if t.from.Size == 0 {
		t.from.Virtual = mir.Virtual{Class: t.to.Class, Size: in.Width}
	}
	if !t.to.is(t.from) {
		w.transfers = append(w.transfers[:0], t)
		w.sequence(p, w.transfers)
	}
	w.checker.noteCopy(w.next(), in, t.to)
	w.keepNote(in, t)
}

// keepNote finds a place for the note of a copy, which says where its result is.
func (w *rewriter) keepNote(in *mir.Instr, t transfer) {
	switch table := variables.Of(w.a.f); {
	case table == nil:
	case !t.to.is(t.from):
		w.out[len(w.out)-1].Note = in.Note
	case len(w.out) > 0:
		table.Inherit(&w.out[len(w.out)-1].Note, in.Note) // the result was there already
	}
}

// satisfyTies brings each tied operand to where its result will be.
func (w *rewriter) satisfyTies(p position, in *mir.Instr, ties ties) {
	at := func(i int) location { return w.locate(in, i, p) }
	if ties.commutes && at(2).is(at(0)) && !at(1).is(at(0)) {
		w.a.f.Commute(in)
	}
	w.transfers = w.transfers[:0]
	for i := range in.Ops {
		if o := &in.Ops[i]; o.Role == mir.Tied && o.Kind == mir.Register && !at(i).is(at(int(o.Tie))) {
			w.transfers = append(w.transfers, transfer{at(int(o.Tie)), at(i)})
		}
	}
	if len(w.transfers) > 0 {
		w.sequence(p, w.transfers)
	}
}
