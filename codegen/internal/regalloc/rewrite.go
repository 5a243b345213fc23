package regalloc

import (
	"gocc/codegen/internal/variables"
	"gocc/mir"
)

// emit writes the new code: with each operand in its place, with the moves, and without the phis.
func (a *allocator) emit() *rewriter {
	w := &rewriter{sequencer: sequencer{a: a}, moves: a.moves, ends: make([]int, len(a.f.Blocks))}
	if a.Check {
		w.checker = newChecker(a)
	}
	// A constant's definition must outlast the rewriting of its block.
	for _, b := range a.bundles {
		if b.constant != nil {
			definition := a.f.Clone(b.constant)
			b.constant = &definition
		}
	}
	w.out = make([]mir.Instr, 0, len(a.instrAt)+len(a.moves))
	for _, b := range a.f.Blocks {
		w.rewriteBlock(b)
		w.ends[b.ID] = len(w.out)
	}
	return w
}

// install gives each block its part of the new code.
func (w *rewriter) install() {
	start := 0
	for i, end := range w.ends {
		w.a.f.Blocks[i].Instrs = w.out[start:end:end]
		start = end
	}
	w.a.f.Allocated = true
}

type rewriter struct {
	sequencer
	moves     []move // those not yet emitted
	ends      []int  // by block: where its code ends in out
	transfers []transfer
	checker   *checker
	// blockStart is where the present block's code starts in out.
	blockStart int
}

func (w *rewriter) rewriteBlock(b *mir.Block) {
	start, end := w.a.starts[b.ID], w.a.end(b)
	w.loc, w.blockStart = w.a.instrAt[start/2+1].Loc, len(w.out)
	w.emitMoves(start)
	for p := start + 2; p < end; p += 2 {
		in := w.a.instrAt[p/2]
		w.loc = in.Loc
		w.emitMoves(p)
		w.emitMoves(p + 1)
		w.rewriteInstr(p, in)
	}
}

func (w *rewriter) emitMoves(p position) {
	w.transfers = w.transfers[:0]
	for ; len(w.moves) > 0 && w.moves[0].at == p; w.moves = w.moves[1:] {
		w.transfers = append(w.transfers, transfer{w.moves[0].to.location(), w.moves[0].from.location()})
	}
	if len(w.transfers) > 0 {
		w.sequence(p, w.transfers)
	}
}

// locate returns the location of an operand's register for the instruction at p.
func (w *rewriter) locate(o *mir.Operand, r mir.Reg, p position) location {
	b := w.a.bundleOf(r)
	if b == nil {
		return location{reg: r}
	}
	if o.DefinesReg() {
		p++
	}
	return b.placeAt(p).location()
}

func (w *rewriter) rewriteInstr(p position, in *mir.Instr) {
	if in.Op == mir.Copy {
		w.rewriteCopy(p, in)
		return
	}
	if len(in.Ops) > 0 && in.Ops[0].DefinesReg() && w.locate(&in.Ops[0], in.Ops[0].Reg, p).constant != nil {
		w.checker.noteDropped(len(w.out), in)
		return
	}
	if ties := w.a.tiesOf(in); ties.count > 0 {
		w.satisfyTies(p, in, ties)
	}
	w.checker.noteInstr(len(w.out), in)
	for i := range in.Ops {
		switch o := &in.Ops[i]; {
		case o.Role == mir.Tied && o.Kind == mir.Register:
			tie := o.Tie
			*o = in.Ops[tie].As(mir.Tied)
			o.Tie = tie
		case o.Kind == mir.Register:
			*o = w.locate(o, o.Reg, p).operand().As(o.Role)
		case o.Kind == mir.Memory:
			o.Reg, o.Index = w.locate(o, o.Reg, p).reg, w.locate(o, o.Index, p).reg
		}
	}
	w.out = append(w.out, *in)
}

func (w *rewriter) rewriteCopy(p position, in *mir.Instr) {
	t := transfer{w.locate(&in.Ops[0], in.Ops[0].Reg, p), w.locate(&in.Ops[1], in.Ops[1].Reg, p)}
	if t.from.Size == 0 {
		t.from.Virtual = mir.Virtual{Class: t.to.Class, Size: in.Width}
	}
	if !t.to.is(t.from) {
		w.sequence(p, append(w.transfers[:0], t))
	}
	w.checker.noteCopy(len(w.out), in, t.to)
	w.keepNote(in, t)
}

// keepNote finds a place for the note of a copy, which says where its result is.
func (w *rewriter) keepNote(in *mir.Instr, t transfer) {
	switch table := variables.Of(w.a.f); {
	case table == nil:
	case !t.to.is(t.from):
		w.out[len(w.out)-1].Note = in.Note
	case len(w.out) > w.blockStart:
		table.Inherit(&w.out[len(w.out)-1].Note, in.Note) // the result was there already
	}
}

// satisfyTies brings each tied operand to where its result will be.
func (w *rewriter) satisfyTies(p position, in *mir.Instr, ties ties) {
	at := func(i int) location { return w.locate(&in.Ops[i], in.Ops[i].Reg, p) }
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
