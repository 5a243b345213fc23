package nest

import (
	"fmt"
	"maps"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/match"
)

// Jam, unroll-and-jam, has one inner loop serve several iterations of the outer one (Callahan, Cocke and Kennedy, 1988):
//
//	for (j = 0; j < m; j++) { s = 0; for (k = 0; k < n; k++) s += a[k] * b[k][j]; c[j] = s; }
//	=>   for (j = 0; j + 1 < m; j += 2) {
//	       s = t = 0;
//	       for (k = 0; k < n; k++) { s += a[k] * b[k][j]; t += a[k] * b[k][j + 1]; }
//	       c[j] = s; c[j + 1] = t;
//	     }
//
// Each sum keeps its order, so floating-point results are the same, but the processor
// no longer waits for one addition after another. And a column's cache lines serve its neighbours too.
type Jam struct {
	pass.Parallel
	Aliases *analysis.AliasManager
	// Threshold is the largest size that the copies may have together.
	Threshold int
}

const (
	// rowsJammed hides the latency of an addition. Each row takes a register for its address, which neighbouring columns share.
	rowsJammed    = 4
	columnsJammed = 8
	// mostCarried is how many values the new inner loop can keep in registers, beside those that it works on.
	mostCarried = 12
	// leastInnerTrips is where the processor no longer overlaps the iterations of the outer loop by itself.
	leastInnerTrips = 12
)

func (Jam) Name() string     { return "loop-unroll-and-jam" }
func (p Jam) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

func (p Jam) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	jammed, preserved := transformAll(f, am, p.Aliases, func(n *nest) bool {
		factor := p.chooseFactor(n)
		if factor < 2 || !n.startsIndependently() {
			return false
		}
		n.moveInvariantAccesses()
		if !n.mayJam(factor) || !n.rowsStay() {
			loop.Remark(&am.Analyses, n.outer, true, "loop not unrolled and jammed: an iteration may depend on one that it would overtake")
			return false
		}
		loop.Remark(&am.Analyses, n.outer, false, fmt.Sprintf("unrolled and jammed loop by a factor of %d", factor))
		n.jam(factor)
		return true
	})
	am.Count("nests jammed", jammed)
	return preserved
}

// chooseFactor returns how many iterations of the outer loop are best done together.
func (p Jam) chooseFactor(n *nest) int {
	carried, waits := 0, false
	for phi := range n.inner.Header.Phis() {
		if !n.isShared(phi) {
			carried++
		}
		// A sum that may be regrouped is better left to the vectorizer.
		_, next := match.LoopOperands(n.inner, phi)
		waits = waits || phi.Type.IsFloat() && phi.Type.Bits <= 64 && !next.Has(ir.AllowReassoc) && n.feeds(phi, next)
	}
	factor := rowsJammed
	switch {
	case isShort(n.inner, n.innerCount, leastInnerTrips):
		return 1
	case slices.ContainsFunc(n.accesses, (*access).goesDownColumns):
		factor = columnsJammed
	case !waits:
		return 1
	}
	size := 0
	for _, v := range slices.Concat(n.parts[:]...) {
		size += analysis.CodeSize(v)
	}
	for factor > 1 && (factor*size > p.Threshold || factor*carried > mostCarried || isShort(n.outer, n.outerCount, factor)) {
		factor /= 2
	}
	return factor
}

// feeds reports whether the inner loop computes v from phi.
func (n *nest) feeds(phi, v *ir.Value) bool {
	fed := map[*ir.Value]bool{phi: true}
	for _, w := range n.parts[body] {
		fed[w] = slices.ContainsFunc(w.AppendArgs(nil), func(arg *ir.Value) bool { return fed[arg] })
	}
	return fed[v]
}

// isShared reports whether a phi of the inner loop counts alike in all iterations of the outer one.
func (n *nest) isShared(phi *ir.Value) bool {
	start, _ := match.LoopOperands(n.inner, phi)
	return n.outer.IsInvariant(start) && n.increment(n.inner, phi) != nil
}

// startsIndependently reports whether an iteration of the outer loop needs no result of the one before until its inner loop has ended.
func (n *nest) startsIndependently() bool {
	for phi := range n.outer.Header.Phis() {
		if n.increment(n.outer, phi) != nil {
			continue
		}
		for user := range phi.Users() {
			isEarly := slices.Contains(n.parts[before], user) || user.Block() == n.inner.Header
			if isEarly {
				return false
			}
		}
	}
	return true
}

// moveInvariantAccesses takes out of the inner loop the accesses of one place that LICM had to leave there, if tests can show
// that the others keep off that place. A load then finds the same each time, and of the stores only the last one counts.
func (n *nest) moveInvariantAccesses() {
	var sunk []*ir.Value
	inBody := slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool { return a.part != body })
	for _, a := range inBody {
		if !n.inner.IsInvariant(a.Pointer()) {
			continue
		}
		tests := slices.Clone(n.tests)
		isInTheWay := func(other *access) bool {
			if a.Op == ir.OpLoad {
				return !n.mayOvertake(other, a, order{isSame: true})
			}
			return other != a && !n.mayOvertake(a, other, order{isSame: true})
		}
		if slices.ContainsFunc(inBody, isInTheWay) {
			n.tests = tests
			continue
		}
		n.parts[body] = slices.DeleteFunc(n.parts[body], func(v *ir.Value) bool { return v == a.Value })
		if a.Op == ir.OpLoad {
			a.part, n.parts[before] = before, append(n.parts[before], a.Value)
		} else {
			a.part, sunk = after, append(sunk, a.Value)
		}
	}
	n.parts[after] = slices.Concat(sunk, n.parts[after])
}

// mayJam reports whether the accesses allow it. Of two iterations that are jammed, the later one's
// access overtakes the other's if it is in an earlier part, or in an earlier iteration of the inner loop.
func (n *nest) mayJam(factor int) bool {
	for _, first := range n.accesses {
		for _, second := range n.accesses {
			o := order{ahead: span{plus: int64(factor - 1)}, isCrossed: first.part == body && second.part == body}
			if (second.part < first.part || o.isCrossed) && !n.mayOvertake(first, second, o) {
				return false
			}
		}
	}
	return true
}

func (n *nest) jam(factor int) {
	strip := n.newStrip("jam", factor, factor)
	b := ir.AtEnd(strip.Setup)
	b.Loc = n.outer.Latch().Terminator().Loc
	group := startLoop(b, "jam.outer")
	first := iteration{}
	for phi := range n.outer.Header.Phis() {
		start, _ := match.LoopOperands(n.outer, phi)
		first[phi] = newPhi(group.header, phi.Name, start)
	}
	copies := n.startCopies(b, first, factor)
	latch := n.jamInnerLoops(b, copies)

	b.SetAtEnd(latch)
	for i, it := range copies {
		for phi := range n.outer.Header.Phis() {
			if i > 0 && it[phi] == nil { // it is no counter, and only this part uses it
				it[phi] = copies[i-1].of(phi.Incoming(n.outer.Latch()))
			}
		}
		n.copyPart(b, after, it)
	}
	b.Loc = n.outer.Latch().Terminator().Loc
	group.end(b, factor, strip.Covered, strip.Middle)
	last := copies[factor-1]
	for phi := range n.outer.Header.Phis() {
		first[phi].SetIncoming(latch, last.of(phi.Incoming(n.outer.Latch())))
	}
	n.finish(strip, last)
}

// startCopies does what comes before the inner loop in each of factor iterations, given the phis of the first.
func (n *nest) startCopies(b *ir.Builder, first iteration, factor int) []iteration {
	copies := []iteration{maps.Clone(first)}
	for len(copies) < factor {
		it := iteration{}
		for phi := range n.outer.Header.Phis() {
			if step := n.increment(n.outer, phi); step != nil {
				it[phi] = copies[len(copies)-1].repeat(b, step)
			}
		}
		copies = append(copies, it)
	}
	for _, it := range copies {
		n.copyPart(b, before, it)
	}
	return copies
}

// jamInnerLoops ends b's block by one loop that does the inner loops of all the copies, and returns the block after it.
func (n *nest) jamInnerLoops(b *ir.Builder, copies []iteration) *ir.Block {
	old, branch := n.inner.Header, n.inner.Header.Terminator()
	header := old.Func.NewBlockAfter("jam.inner", b.Block())
	exit := old.Func.NewBlockAfter("jam.latch", header)
	b.Br(header)
	b.SetAtEnd(header)
	// A new phi goes first, so going backward leaves those of one sum in the order of their iterations.
	for phi := range old.Phis() {
		start, _ := match.LoopOperands(n.inner, phi)
		for i, it := range slices.Backward(copies) {
			if last := len(copies) - 1; i < last && n.isShared(phi) {
				it[phi] = copies[last][phi]
			} else {
				it[phi] = newPhi(header, phi.Name, it.of(start))
			}
		}
	}
	for _, it := range copies {
		n.copyPart(b, body, it)
	}
	// All the copies have the same count, so any one's test will do.
	targets := [2]*ir.Block{header, header}
	targets[match.ExitEdge(n.inner, old)] = exit
	b.Loc = branch.Loc
	twin := b.CondBr(copies[0].of(branch.Arg(0)), targets[0], targets[1])
	twin.Flags = branch.Flags | ir.NoUnroll | ir.NoVectorize
	twin.SetWeights(branch.Weights())
	for phi := range old.Phis() {
		for _, it := range slices.Backward(copies) {
			it[phi].SetIncoming(header, it.of(phi.Incoming(old)))
		}
	}
	return exit
}
