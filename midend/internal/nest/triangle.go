package nest

import (
	"maps"
	"math"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// In a triangle, the inner loop has one iteration more each time:
//
//	for (i = 1; i < n; i++) { for (k = 0; k < i; k++) x[i] -= a[i][k] * x[k]; x[i] /= a[i][i]; }
//
// The jammed loop does the iterations that the first copy has. The others each do their overhang in straight code,
// once the copy before is complete. So only the jammed loop overtakes anything, and the overhang may use earlier results.

// findGrowth reports whether the count of an inner loop grows in that way.
func (n *nest) findGrowth(in *inner) bool {
	// A narrower count could wrap from one iteration to the next.
	if c := in.count; c.Type != ir.I64 || c.Step != 1 {
		return false
	}
	e, affine := in.count.Distance.EvolutionIn(n.outer)
	if affine && e.Step.IsConst() && e.Step.Const == 1 && (in.count.Guard == nil || isIdle(in.count.Guard, e.Start)) {
		in.growing = &e
	}
	return in.growing != nil
}

// isIdle reports whether the guard of a count makes no difference, where the distance rises from least.
// It compares a counter's first value with a bound that is no less than the value before. So it fails only if the distance is zero.
func isIdle(g *analysis.Guard, least analysis.Sum) bool {
	isSmall := func(s analysis.Sum) bool { return s.IsConst() && s.Const >= 0 && s.Const <= math.MaxInt32 } // so the bound cannot wrap
	isUpward := g.Pred.Unsigned() == ir.ULT || g.Pred.Unsigned() == ir.ULE
	return isUpward && isSmall(g.X.Offset(-1)) && isSmall(least)
}

// longestCount computes the greatest number that an iteration of the loop has.
func (in *inner) longestCount(b *ir.Builder, outerLast *ir.Value) *ir.Value {
	if in.growing == nil {
		return edit.ExpandCount(b, in.count)
	}
	return edit.ExpandAt(b, *in.growing, outerLast, ir.I64)
}

// alongEdge restates a question of dependence between x[k] and x[i], where the whole rectangle would have them meet.
// It counts k back from the edge of the triangle, which moves with i. Other questions stay as they are.
func (in *inner) alongEdge(first, second *access, o order) (_, _ *access, _ order) {
	meetsAtEdge := func(walker, fixed *access) bool {
		return !walker.innerStep.IsZero() && walker.innerStep.IsConst() && walker.outerStep.IsZero() &&
			fixed.innerStep.IsZero() && fixed.outerStep.Equal(walker.innerStep)
	}
	fromEdge := func(a *access) *access {
		turned := *a
		turned.linear = linear{a.start.Plus(a.innerStep.Const, in.growing.Start), a.innerStep, a.innerStep.Times(-1)}
		return &turned
	}
	switch {
	case meetsAtEdge(first, second):
		return fromEdge(first), second, order{ahead: o.ahead, isSame: o.isSame}
	case meetsAtEdge(second, first):
		// The jammed loop goes no further for a later copy than for the first, so the second touches no more than it does in the other's iteration.
		return first, fromEdge(second), order{isSame: true}
	}
	return first, second, o
}

// overhangSize returns the size of all the overhangs, if factor iterations are jammed.
func (n *nest) overhangSize(factor int) int {
	if n.inners[0].growing == nil {
		return 0
	}
	return factor * (factor - 1) / 2 * sizeOf(n.parts[body])
}

// copyOverhang adds to a copy the iterations of a triangle's inner loop that it has beyond those of the first.
func (n *nest) copyOverhang(b *ir.Builder, iterations int, it iteration) {
	in := n.inners[0]
	if in.growing == nil {
		return
	}
	for range iterations {
		carried := iteration{}
		for phi := range in.Header.Phis() {
			carried[phi] = it.of(phi.Incoming(in.Header))
		}
		for _, u := range in.totals {
			carried[u.load.Value] = it.of(u.store.Arg(0))
		}
		maps.Copy(it, carried)
		n.copyPart(b, body, it)
	}
}
