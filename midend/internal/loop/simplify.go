// Package loop holds the passes that transform loops one at a time.
//
// A loop pass may assume what loop-simplify and lcssa establish, where the edges
// allow it, and keeps it so. It also keeps the loop forest up to date and asks
// for no dominator tree, so that the work for one loop does not grow with its function.
package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// Simplify gives each loop a preheader, a single latch, and exits that only the
// loop leads to. The edges of computed and asm gotos cannot be split, so a loop
// may end up without them.
type Simplify struct {
	pass.Parallel
	pass.Idempotent
}

func (Simplify) Name() string { return "loop-simplify" }

func (Simplify) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	changed := f.RemoveUnreachable()
	if changed {
		am.Invalidate(pass.PreserveNone())
	}
	forest, before := analysis.Loops.Result(f, am), f.NumBlocks()
	for _, l := range forest.Loops {
		Canonicalize(l)
	}
	return pass.PreserveIf(changed || f.NumBlocks() != before, analysis.Loops)
}

// Canonicalize does the work of loop-simplify on one loop.
func Canonicalize(l *pass.Loop) {
	outside := func(b *ir.Block) bool { return !l.Contains(b) }
	if l.Preheader() == nil && canSplit(l.Header, outside) {
		l.Parent.AddBlock(l.Header.SplitPreds("preheader", outside))
	}
	for _, exit := range l.Exits() {
		if slices.ContainsFunc(exit.Preds(), outside) && canSplit(exit, l.Contains) {
			around := l.Parent
			for around != nil && !around.Contains(exit) {
				around = around.Parent
			}
			dedicated := exit.SplitPreds("loopexit", l.Contains)
			around.AddBlock(dedicated)
			closePhiOperands(l, dedicated)
		}
	}
	if l.Latch() == nil && canSplit(l.Header, l.Contains) {
		flags := edit.LoopPromises
		var last *ir.Block
		for _, pred := range l.Header.Preds() {
			if l.Contains(pred) {
				own := pred.Terminator().Flags & ir.LoopFlags
				flags, last = flags&own|(flags|own)&^edit.LoopPromises, pred
			}
		}
		latch := l.Header.SplitPreds("backedge", l.Contains)
		latch.Terminator().Flags = flags
		latch.MoveAfter(last)
		l.AddBlock(latch)
	}
}

// closePhiOperands keeps the values of l that pass through its new exit in LCSSA form.
func closePhiOperands(l *pass.Loop, exit *ir.Block) {
	slot := exit.SuccSlot(0)
	for phi := range exit.Succs()[0].Phis() {
		if v := phi.Arg(slot); v.IsInstr() && v.Block() != exit && l.Forest().LoopOf(v.Block()) != nil {
			phi.SetArg(slot, exitPhi(exit, v))
		}
	}
}

// exitPhi returns a new phi in exit that is v on every edge.
func exitPhi(exit *ir.Block, v *ir.Value) *ir.Value {
	phi := exit.NewPhi(v.Type)
	phi.Name = v.Name
	for i := range exit.Preds() {
		phi.SetArg(i, v)
	}
	return phi
}

// canonicalizeNest restores the form of l and the loops around it, after an edit that gave them new exits.
func canonicalizeNest(l *pass.Loop) {
	for ; l != nil; l = l.Parent {
		Canonicalize(l)
	}
}

func canSplit(b *ir.Block, pick func(*ir.Block) bool) bool {
	for i, pred := range b.Preds() {
		// The result of a terminator would not be available to the phis of a new block.
		if pick(pred) && (!pred.CanSplitEdge(b.PredSlot(i)) || pred.Terminator().HasUses()) {
			return false
		}
	}
	return true
}

// IsCanonical reports whether a loop has all that loop-simplify tries to give it.
func IsCanonical(l *pass.Loop) bool {
	if l.Preheader() == nil || l.Latch() == nil {
		return false
	}
	for _, exit := range l.Exits() {
		if slices.ContainsFunc(exit.Preds(), func(b *ir.Block) bool { return !l.Contains(b) }) {
			return false
		}
	}
	return true
}
