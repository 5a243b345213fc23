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
// What all the iterations add to stays in a register between them (totals.go). Of several inner loops, each is jammed.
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
	// mostInners allows for a few sweeps over one row or column.
	mostInners = 3
	// vectorGrowth is how many times its size a loop takes when it is vectorized, with its tests and remainders.
	vectorGrowth = 5
)

func (Jam) Name() string     { return "loop-unroll-and-jam" }
func (p Jam) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

func (p Jam) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	jammed, preserved := transformAll(f, am, p.Aliases, mostInners, func(n *nest) bool {
		isBrief := func(in *inner) bool { return isShort(in.Loop, in.count, leastInnerTrips) }
		if slices.ContainsFunc(n.inners, isBrief) || !n.startsIndependently() {
			return false
		}
		for _, in := range n.inners {
			n.findTotals(in)
			n.moveInvariantAccesses(in)
			n.findRowTotals(in)
		}
		factor := p.chooseFactor(n)
		if factor < 2 {
			return false
		}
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
	factor, carried, size := rowsJammed, 0, sizeOf(slices.Concat(n.parts...))
	for _, in := range n.inners {
		switch {
		case n.goesDownColumns(in):
			factor = columnsJammed
		case n.waits(in):
		case in.rowTotals != nil:
			size += (vectorGrowth - 1) * sizeOf(n.parts[in.body])
		default:
			return 1 // it is quicker by itself, in vectors
		}
		own := len(in.totals)
		for phi := range in.Header.Phis() {
			if !n.isShared(in, phi) {
				own++
			}
		}
		carried = max(carried, own)
	}
	for factor > 1 && (factor*size+n.overhangSize(factor) > p.Threshold || factor*carried > mostCarried || isShort(n.outer, n.outerCount, factor)) {
		factor /= 2
	}
	return factor
}

func sizeOf(instrs []*ir.Value) (size int) {
	for _, v := range instrs {
		size += analysis.CodeSize(v)
	}
	return size
}

func (n *nest) goesDownColumns(in *inner) bool {
	return slices.ContainsFunc(n.accesses, func(a *access) bool { return a.part == in.body && a.goesDownColumns() })
}

// waits reports whether each iteration of an inner loop waits for a floating-point result of the one before.
func (n *nest) waits(in *inner) bool {
	isChain := func(old, next *ir.Value) bool {
		// A sum that may be regrouped is better left to the vectorizer.
		return old.Type.IsFloat() && old.Type.Bits <= 64 && !next.Has(ir.AllowReassoc) && n.feeds(in, old, next)
	}
	for phi := range in.Header.Phis() {
		if isChain(phi, phi.Incoming(in.Header)) {
			return true
		}
	}
	return slices.ContainsFunc(in.totals, func(u update) bool { return isChain(u.load.Value, u.store.Arg(0)) })
}

// feeds reports whether an inner loop computes v from source.
func (n *nest) feeds(in *inner, source, v *ir.Value) bool {
	fed := map[*ir.Value]bool{source: true}
	for _, w := range n.parts[in.body] {
		fed[w] = slices.ContainsFunc(w.AppendArgs(nil), func(arg *ir.Value) bool { return fed[arg] })
	}
	return fed[v]
}

// isShared reports whether a phi of an inner loop counts alike in all iterations of the outer one.
func (n *nest) isShared(in *inner, phi *ir.Value) bool {
	start, _ := match.LoopOperands(in.Loop, phi)
	return n.outer.IsInvariant(start) && n.increment(in.Loop, phi) != nil
}

// startsIndependently reports whether an iteration of the outer loop needs no result of the one before until its inner loops have ended.
func (n *nest) startsIndependently() bool {
	for phi := range n.outer.Header.Phis() {
		if n.increment(n.outer, phi) != nil {
			continue
		}
		for user := range phi.Users() {
			isEarly := slices.ContainsFunc(n.inners, func(in *inner) bool {
				return user.Block() == in.Header || slices.Contains(n.parts[in.body-1], user)
			})
			if isEarly {
				return false
			}
		}
	}
	return true
}

// mayJam reports whether the accesses allow it. Of two iterations that are jammed, the later one's
// access overtakes the other's if it is in an earlier part, or in an earlier iteration of the same inner loop.
func (n *nest) mayJam(factor int) bool {
	for _, first := range n.accesses {
		for _, second := range n.accesses {
			o := order{ahead: span{plus: int64(factor - 1)}, isCrossed: first.part == second.part && n.innerAt(first.part) != nil}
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
	for _, in := range n.inners {
		for _, it := range copies {
			n.copyPart(b, in.body-1, it)
		}
		n.jamInnerLoop(b, in, copies)
	}
	latch := b.Block()
	for i, it := range copies {
		for phi := range n.outer.Header.Phis() {
			if i > 0 && it[phi] == nil { // it is no counter, and only this part uses it
				it[phi] = copies[i-1].of(phi.Incoming(n.outer.Latch()))
			}
		}
		n.copyOverhang(b, i, it)
		n.copyPart(b, n.lastPart(), it)
	}
	b.Loc = n.outer.Latch().Terminator().Loc
	group.end(b, factor, strip.Covered, strip.Middle)
	last := copies[factor-1]
	for phi := range n.outer.Header.Phis() {
		first[phi].SetIncoming(latch, last.of(phi.Incoming(n.outer.Latch())))
	}
	n.finish(strip, last)
}

// startCopies gives each of factor iterations its counters, given the phis of the first.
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
	return copies
}

// jamInnerLoop ends b's block by one loop that does an inner loop for all the copies, and leaves b in the block after it.
func (n *nest) jamInnerLoop(b *ir.Builder, in *inner, copies []iteration) {
	old, branch := in.Header, in.Header.Terminator()
	header := old.Func.NewBlockAfter("jam.inner", b.Block())
	exit := old.Func.NewBlockAfter("jam.latch", header)
	b.Br(header)
	b.SetAtEnd(header)
	// A new phi goes first, so going backward leaves those of one sum in the order of their iterations.
	for phi := range old.Phis() {
		start, _ := match.LoopOperands(in.Loop, phi)
		for i, it := range slices.Backward(copies) {
			if last := len(copies) - 1; i < last && n.isShared(in, phi) {
				it[phi] = copies[last][phi]
			} else {
				it[phi] = newPhi(header, phi.Name, it.of(start))
			}
		}
	}
	for _, u := range in.totals {
		for _, it := range slices.Backward(copies) {
			it[u.load.Value] = newPhi(header, "total", it[u.load.Value])
		}
	}
	n.copyBodies(b, in, copies)
	// No copy has fewer iterations than the first.
	targets := [2]*ir.Block{header, header}
	targets[match.ExitEdge(in.Loop, old)] = exit
	b.Loc = branch.Loc
	twin := b.CondBr(copies[0].of(branch.Arg(0)), targets[0], targets[1])
	twin.Flags = branch.Flags | ir.NoUnroll
	if n.goesDownColumns(in) || n.waits(in) {
		twin.Flags |= ir.NoVectorize
	}
	twin.SetWeights(branch.Weights())
	for _, it := range slices.Backward(copies) {
		for phi := range old.Phis() {
			it[phi].SetIncoming(header, it.of(phi.Incoming(old)))
		}
		for _, u := range in.totals {
			it[u.load.Value].SetIncoming(header, it.of(u.store.Arg(0)))
		}
	}
	b.SetAtEnd(exit)
}
