package loop

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Rotate moves a loop's test from its top to its bottom, and puts a copy before the loop:
//
//	while (i < n) body;   =>   if (i < n) do body; while (i < n);
//
// That saves a jump in each iteration, and makes the body certain to run once the loop is entered.
type Rotate struct{ pass.Parallel }

// maxHeaderSize is the size of the largest test that is copied.
const maxHeaderSize = 16

func (Rotate) Name() string { return "loop-rotate" }

func (Rotate) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	if l.Latch() == nil || match.ExitEdge(l, l.Header) < 0 || !IsCanonical(l) {
		return pass.PreserveAll()
	}
	changed := foldEmptyLatch(l)
	if match.ExitEdge(l, l.Latch()) < 0 && canCopyHeader(l) {
		rotate(l)
		am.Count("loops rotated", 1)
		changed = true
	}
	return pass.PreserveIf(changed, analysis.Loops)
}

// foldEmptyLatch moves a latch that at most steps a counter into the test before it, which leaves the loop rotated.
func foldEmptyLatch(l *pass.Loop) bool {
	latch := l.Latch()
	test := edit.OnlyPred(latch)
	if test == nil || edit.OnlySucc(latch) == nil || match.ExitEdge(l, test) < 0 || l.Forest().LoopOf(test) != l || latch.IsAddressTaken() {
		return false
	}
	if step := latch.First(); step != latch.Terminator() {
		// Rotating properly keeps the counter's old and new values from overlapping.
		if test == l.Header || canCopyHeader(l) || step.Next() != latch.Terminator() || step.Op != ir.OpAdd && step.Op != ir.OpGEP {
			return false
		}
		step.MoveBefore(test.Terminator())
	}
	edit.TakeLoopFlags(test.Terminator(), latch.Terminator())
	edit.Redirect(test, latch.PredSlot(0), l.Header, edit.PhiOperands(latch, 0))
	latch.Erase()
	l.DropErased()
	return true
}

func canCopyHeader(l *pass.Loop) bool {
	n := 0
	for v := range l.Header.Instrs() {
		n += analysis.CodeSize(v)
		if n > maxHeaderSize || !edit.CanDuplicate(v) {
			return false
		}
	}
	body := l.Header.Succs()[1-match.ExitEdge(l, l.Header)]
	return len(body.Preds()) == 1 && !l.Header.IsAddressTaken()
}

func rotate(l *pass.Loop) {
	header, preheader, latch := l.Header, l.Preheader(), l.Latch()
	exitEdge, branch := match.ExitEdge(l, header), header.Terminator()
	body, leavesNest := header.Succs()[1-exitEdge], !exitsToParent(l)
	for phi := range body.Phis() {
		phi.Replace(phi.Arg(0))
	}
	first := edit.CopyInto(preheader, header)
	build := edit.Reterminate(preheader)
	if cond := first.Of(branch.Arg(0)); edit.TakenEdge(branch, cond) == 1-exitEdge {
		build.Br(body)
	} else {
		build.Loc = branch.Loc
		build.CondBr(cond, header.Succs()[0], header.Succs()[1]).SetWeights(branch.Weights())
		edit.SetPhiOperands(preheader, exitEdge, first.All(edit.PhiOperands(header, exitEdge)))
	}
	first.Repair()
	edit.TakeLoopFlags(branch, latch.Terminator())
	latch.Terminator().Flags &^= ir.LoopFlags
	l.Header = body
	header.MoveAfter(latch)
	if edit.CanMergeSucc(latch) && l.Forest().LoopOf(latch) == l {
		latch.MergeSucc()
		l.DropErased()
	} else {
		for phi := range header.Phis() {
			phi.Replace(phi.Arg(0))
		}
	}
	Canonicalize(l)
	if leavesNest {
		canonicalizeNest(l.Parent)
	}
}
