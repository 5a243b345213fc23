package loop

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// FullUnroll replaces a loop that runs a small, known number of times by that many
// copies of its body. The counter becomes a constant in each, which often lets
// local arrays be kept in registers.
type FullUnroll struct {
	pass.Parallel
	// Threshold is the largest size that the copies may have together, once what depends only on the counter is folded.
	Threshold int
}

const (
	maxFullTrips = 128
	// maxEarlyExitTrips applies to a loop with other exits too, whose later copies may seldom run.
	maxEarlyExitTrips = 8
)

func (FullUnroll) Name() string     { return "loop-unroll-full" }
func (p FullUnroll) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

// plan returns the block whose test ends l and the number of iterations, or nil if l is not to be unrolled.
func (p FullUnroll) plan(l *pass.Loop) (test *ir.Block, trips int) {
	if len(l.Children) > 0 || l.Latch() == nil || l.Latch().Terminator().Has(ir.NoUnroll) {
		return nil, 0
	}
	if _, small := size(l, p.Threshold); !small {
		return nil, 0
	}
	spine, _ := Spine(l)
	trips = maxFullTrips + 1
	for _, b := range spine {
		if count, ok := analysis.ExitCount(l, b); ok {
			if n, constant := count.Constant(); constant && n < uint64(trips-1) {
				test, trips = b, int(n)+1
			}
		}
	}
	// The copies keep the other exits, so the count need only be right for as long as the loop lasts.
	if test == nil || !IsAcyclic(l) {
		return nil, 0
	}
	if trips > maxEarlyExitTrips && len(l.Exiting()) > 1 || trips > 1 && trips*foldedSize(l) > p.Threshold {
		return nil, 0
	}
	return test, trips
}

func (p FullUnroll) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	test, trips := p.plan(l)
	if test == nil && runsOnce(l) {
		am.Count("loops of one iteration opened", 1)
		edit.KeepEdge(l.Latch(), match.ExitEdge(l, l.Latch()))
		restoreForm(l.Func, am.Function())
		return pass.Preserve(analysis.Loops)
	}
	if test == nil || !IsClosed(l) {
		return pass.PreserveAll()
	}
	Remark(&am.Analyses, l, false, fmt.Sprintf("completely unrolled loop with %d iterations", trips))
	am.Count("loops unrolled fully", 1)
	tidy := exitsToParent(l)
	exact := unrollFully(l, test, trips)
	if !tidy || !exact {
		restoreForm(l.Func, am.Function())
	}
	return pass.Preserve(analysis.Loops)
}

// runsOnce reports whether l never takes its back edge. Such a loop needs no copy, so it may be of any size and have loops inside.
func runsOnce(l *pass.Loop) bool {
	latch := l.Latch()
	if latch == nil || l.Forest().LoopOf(latch) != l {
		return false
	}
	count, ok := analysis.ExitCount(l, latch)
	if !ok {
		return false
	}
	n, constant := count.Constant()
	return constant && n == 0
}

// restoreForm finds the loops again after an edit that the forest could not follow, and gives them their form back.
func restoreForm(f *ir.Func, am *pass.FunctionAnalyses) {
	am.Invalidate(pass.PreserveNone())
	am.Invalidate(Simplify{}.Run(f, am))
	LCSSA{}.Run(f, am)
}

// foldedSize returns the size of one iteration, less what becomes constant when the
// counters do, and the accesses to local arrays that then may become registers.
func foldedSize(l *pass.Loop) (n int) {
	// A call takes so long that the test beside it does not matter.
	const callSize = 20
	known, inSlot := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	isKnown := func(v *ir.Value) bool { return v.IsConst() || known[v] }
	for v := range Instrs(l) {
		switch start, next := match.LoopOperands(l, v); {
		case start != nil:
			rest, amount, _ := match.Increment(l, next)
			known[v] = start.IsConst() && rest == v && amount.IsConst()
		case v.Op == ir.OpPhi || v.HasSideEffects() && !v.Op.IsTerminator():
		case v.Op == ir.OpLoad:
			known[v] = isKnown(v.Arg(0)) && match.ConstantContents(analysis.UnderlyingObject(v.Arg(0))) != nil
		default:
			known[v] = v.Op != ir.OpCall && !slices.ContainsFunc(v.AppendArgs(nil), func(arg *ir.Value) bool { return !isKnown(arg) })
		}
		switch {
		case v.Op == ir.OpCall:
			n += callSize
		case v.Op == ir.OpGEP && v.NumArgs() == 2 && isKnown(v.Arg(1)):
			inSlot[v] = inSlot[v.Arg(0)] || v.Arg(0).Op == ir.OpAlloca
		case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && inSlot[v.Pointer()]:
		case !known[v]:
			n += analysis.CodeSize(v)
		}
	}
	return n
}

// An iteration is one copy of a loop's body.
type iteration struct {
	*ir.Cloner
	// next is what the header's phis would get from it.
	next []*ir.Value
}

// copyIteration copies the body of l, laid out after pos, with values for the header's phis. The copy's back edge leads to itself.
func copyIteration(l *pass.Loop, values []*ir.Value, pos *ir.Block) iteration {
	it := iteration{Cloner: ir.NewCloner()}
	var phis []*ir.Value
	for phi := range l.Header.Phis() {
		it.Map(phi, values[len(phis)])
		phis = append(phis, phi)
	}
	it.Clone(l.Blocks, pos)
	for _, phi := range phis {
		it.next = append(it.next, it.Value(phi.Incoming(l.Latch())))
	}
	return it
}

// unrollFully chains copies of the body, the last of which leaves at test. It reports whether the forest is still exact.
func unrollFully(l *pass.Loop, test *ir.Block, trips int) (exact bool) {
	latch, exitEdge := l.Latch(), match.ExitEdge(l, test)
	from, edge, values := l.Preheader(), 0, edit.PhiOperands(l.Preheader(), 0)
	var copies, tests []*ir.Block
	for pos := l.Preheader(); len(tests) < trips; pos = copies[len(copies)-1] {
		it := copyIteration(l, values, pos)
		from.SetSucc(edge, it.Block(l.Header))
		from, edge, values = it.Block(latch), slices.Index(latch.Succs(), l.Header), it.next
		from.Terminator().Flags &^= ir.LoopFlags
		tests = append(tests, it.Block(test))
		for _, b := range l.Blocks {
			copies = append(copies, it.Block(b))
		}
	}
	for i, b := range tests {
		if i < trips-1 {
			edit.KeepEdge(b, 1-exitEdge)
		} else {
			edit.KeepEdge(b, exitEdge)
		}
	}
	exits, exact := l.Exits(), test == latch || len(l.Exiting()) == 1
	for _, b := range l.Blocks {
		b.Discard()
	}
	l.Dissolve()
	l.Parent.DropErased()
	// The copies are in topological order, so one sweep finds those that nothing leads to.
	for _, b := range copies {
		if !b.IsErased() && (len(b.Preds()) == 0 || edit.OnlyPred(b) == b) {
			b.Erase()
		}
	}
	for _, b := range copies {
		for !b.IsErased() && edit.CanMergeSucc(b) && !slices.Contains(exits, b.Succs()[0]) {
			b.MergeSucc()
		}
		if !b.IsErased() {
			l.Parent.AddBlock(b)
		}
	}
	return exact
}
