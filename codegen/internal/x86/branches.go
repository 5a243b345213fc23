package x86

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-lower-branches picks the jumps that end each block, now that the layout is final:
//
//	BRANCH if e   =>   JCC if ne 1; FALLTHROUGH     when successor 0 comes next
type branchPass struct {
	pass.Required
	pass.Parallel
	// keepsLines gives a debugger somewhere to stop for a statement that only jumps to what follows.
	keepsLines bool
}

func (branchPass) Name() string { return "x86-lower-branches" }

func (p branchPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	w := codeWriter{f: f}
	for _, b := range f.Blocks {
		end := *b.Terminator()
		w.block, w.loc = b, end.Loc
		if !f.Desc(&end).Is(mir.Pseudo) && end.Op != mir.Unreachable {
			continue
		}
		b.Instrs = b.Instrs[:len(b.Instrs)-1]
		switch end.Op {
		case mir.Jump:
			if p.keepsLines && len(b.Instrs) == 0 && end.Loc.Line != 0 && comesNext(b, 0) {
				w.write(NOP, 0)
			}
			w.goTo(0)
		case BRANCH:
			w.branch(end.Cond)
		case ASMGOTO:
			end.Op = ASM
			b.Instrs = append(b.Instrs, end)
			w.goTo(0)
		case INVOKE:
			end.Op = CALLUNWIND
			b.Instrs = append(b.Instrs, end)
			w.goTo(0)
		case mir.Unreachable:
			// A call's return address must lie within the function, and a function must have an address of its own.
			if b == f.Blocks[len(f.Blocks)-1] && !f.IR.Has(ir.Naked) {
				w.write(UD2, 0)
			}
			w.write(mir.Unreachable, 0)
		}
		w.keepNote(&end)
	}
	return pass.Preserve(mir.CFG)
}

func comesNext(b *mir.Block, successor int64) bool { return b.Succs[successor].ID == b.ID+1 }

func (w *codeWriter) goTo(successor int64) {
	if comesNext(w.block, successor) {
		w.write(FALLTHROUGH, 0)
	} else {
		w.write(GOTO, 0, mir.ImmOp(successor))
	}
}

func (w *codeWriter) branch(cond mir.Cond) {
	b, taken, other := w.block, int64(0), int64(1)
	// The successor that comes next needs no jump. If neither does, the likelier gets there with one.
	if comesNext(b, taken) || !comesNext(b, other) && b.Probs[taken] < b.Probs[other] {
		cond, taken, other = cond.Inverse(), other, taken
	}
	jumpIf := func(cond mir.Cond, successor int64) { w.write(JCC, 0, mir.ImmOp(successor)).Cond = cond }
	switch cond {
	case condOrderedEqual:
		jumpIf(condNE, other)
		jumpIf(condNP, taken)
	case condUnorderedOrUnequal:
		jumpIf(condNE, taken)
		jumpIf(condP, taken)
	default:
		jumpIf(cond, taken)
	}
	w.goTo(other)
}
