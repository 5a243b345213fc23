package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// PeelTip takes out of a triangular nest the first iteration, in which alone the inner loop does not run:
//
//	for (i = 0; i < n; i++) { for (k = 0; k < i; k++) x[i] -= a[i][k] * x[k]; x[i] /= a[i][i]; }
//	=>   x[0] /= a[0][0]; for (i = 1; i < n; i++) ...
//
// What is left can be unrolled and jammed. As with [Peel], the copy keeps every exit, so it does just what its iteration did.
type PeelTip struct{ pass.Parallel }

// maxTriangleSize is the size of the largest nest that is peeled. The copy of its inner loop is dead, and soon goes.
const maxTriangleSize = 60

func (PeelTip) Name() string { return "loop-peel-tip" }

func (PeelTip) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if f.Has(ir.OptSize|ir.MinSize|ir.Cold) || !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, hasTip) {
		return pass.PreserveAll()
	}
	loops, changed := Innermost(f, am)
	peeled := 0
	for _, inner := range loops {
		if l := inner.Parent; l != nil && hasTip(l) && IsClosed(l) {
			if _, counted := RotatedCount(l); counted {
				peelOne(l)
				peeled++
			}
		}
	}
	am.Count("triangles peeled", peeled)
	if peeled > 0 {
		return pass.PreserveNone()
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// hasTip reports whether l is a small loop around one that computes with floating-point numbers, and that only its first iteration skips.
func hasTip(l *pass.Loop) bool {
	if len(l.Children) != 1 || len(l.Children[0].Blocks) > 1 || l.Latch() == nil || l.Latch().Terminator().Has(ir.NoUnroll) {
		return false
	}
	branch := l.Header.Terminator()
	if branch.Op != ir.OpCondBr {
		return false
	}
	skipsFirst := func(truth bool) bool {
		floor, ok := FloorOf(l, branch.Arg(0), truth)
		return ok && floor.Start == floor.Bound
	}
	if _, small := size(l, maxTriangleSize); !small || !skipsFirst(true) && !skipsFirst(false) {
		return false
	}
	hasFloats := false
	for v := range Instrs(l) {
		if v.Op.IsCall() {
			return false
		}
		hasFloats = hasFloats || v.Type.IsFloat() && v.Block() == l.Children[0].Header
	}
	return hasFloats
}

// A Floor is a test that a counter is above a bound, where the counter only rises. If "Start Pred Bound" holds, so does the test in all iterations.
type Floor struct {
	Pred         ir.Pred
	Start, Bound *ir.Value
}

// FloorOf matches a condition in l, or its opposite unless truth is set, as a [Floor].
func FloorOf(l *pass.Loop, cond *ir.Value, truth bool) (Floor, bool) {
	if cond.Op != ir.OpICmp {
		return Floor{}, false
	}
	pred, counter, bound := cond.Pred, cond.Arg(0), cond.Arg(1)
	if !truth {
		pred = pred.Inverse()
	}
	if l.IsInvariant(counter) {
		pred, counter, bound = pred.Swapped(), bound, counter
	}
	if pred == ir.NE && bound.IsZero() {
		pred = ir.UGT
	}
	start, next := match.LoopOperands(l, counter)
	if start == nil || !l.IsInvariant(bound) || next.Op != ir.OpAdd || next.Arg(0) != counter || next.Arg(1).Op != ir.OpConstInt {
		return Floor{}, false
	}
	// A counter that wrapped would be poison, and a branch on it undefined.
	rises := pred == ir.SGT && next.Has(ir.NSW) && next.Arg(1).Int() > 0 || pred == ir.UGT && next.Has(ir.NUW)
	return Floor{pred, start, bound}, rises && counter.Type.Bits <= 64
}
