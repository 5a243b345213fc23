package nest

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/match"
)

// Interchange swaps two loops, so that the inner one walks along the rows of its arrays and not down their columns:
//
//	for (j = 0; j < m; j++) for (i = 0; i < n; i++) a[i][j] += b[i][j];
//	=>   for (i = 0; i < n; i++) for (j = 0; j < m; j++) a[i][j] += b[i][j];
//
// The loops may carry nothing but counters, and store only in the inner one. What was done before and after that is done in each of its iterations.
type Interchange struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

// leastRowLength is the fewest iterations that the new inner loop must have. With fewer, it would spend its time starting.
const leastRowLength = 8

func (Interchange) Name() string { return "loop-interchange" }

func (p Interchange) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	swapped, preserved := transformAll(f, am, p.Aliases, 1, func(n *nest) bool {
		if n.inners[0].growing != nil {
			return false
		}
		n.reloadCarried()
		if !n.gainsBySwapping() || !n.isPerfect() {
			return false
		}
		if !n.maySwap() {
			loop.Remark(&am.Analyses, n.outer, true, "loops not interchanged: an iteration may depend on one that it would overtake")
			return false
		}
		loop.Remark(&am.Analyses, n.outer, false, "interchanged loop with the one inside it")
		n.swap()
		return true
	})
	am.Count("nests interchanged", swapped)
	return preserved
}

// reloadCarried finds the phi, if any, by which GVN has spared the inner loop from loading what it has just stored:
//
//	x = a[0][j]; for (i = 1; i < n; i++) a[i][j] = x = x + b[i][j];
//
// The store is the loop's last, so at the top of each iteration the phi equals what lies one step before the store's address.
// The load that starts it is then taken to be a load of that place in every iteration.
func (n *nest) reloadCarried() {
	var store *access
	for _, a := range n.accesses {
		if a.Op == ir.OpStore && a.part == body {
			store = a
		}
	}
	for phi := range n.inners[0].Header.Phis() {
		start, next := match.LoopOperands(n.inners[0].Loop, phi)
		i := slices.IndexFunc(n.accesses, func(a *access) bool { return a.Value == start })
		if i < 0 || store == nil || store.Arg(0) != next || !start.HasOneUse() {
			continue
		}
		load := n.accesses[i]
		isAlike := load.isAffine && store.isAffine && load.AliasTag() == store.AliasTag() && load.Align() <= store.Align()
		if isAlike && load.outerStep.Equal(store.outerStep) && load.start.Plus(1, store.innerStep).Equal(store.start) {
			load.part, load.counter, load.innerStep = body, store.counter, store.innerStep
			n.parts[before] = slices.DeleteFunc(n.parts[before], func(v *ir.Value) bool { return v == start })
			n.reloads = map[*ir.Value]*access{phi: load}
			return
		}
	}
}

func (n *nest) gainsBySwapping() bool {
	var now, swapped int64
	for _, a := range n.accesses {
		// Iterations that store to one place would come one after another, and each wait for the last.
		if !a.isAffine || a.row != nil || a.Op == ir.OpStore && a.outerStep.IsZero() {
			return false
		}
		now += traffic(a.innerStep)
		swapped += traffic(a.outerStep)
	}
	return slices.ContainsFunc(n.accesses, (*access).goesDownColumns) && 3*swapped <= 2*now && !isShort(n.outer, n.outerCount, leastRowLength)
}

// isPerfect reports whether each iteration of the inner loop can be done from the two counters alone.
func (n *nest) isPerfect() bool {
	for _, l := range []*pass.Loop{n.outer, n.inners[0].Loop} {
		for phi := range l.Header.Phis() {
			if n.reloads[phi] == nil && (n.increment(l, phi) == nil || phi.Type.Bits > 64) {
				return false
			}
		}
	}
	// What comes after will see the values of every iteration, and not only those of the last.
	mayRepeat := func(v *ir.Value) bool { return v.Op == ir.OpPhi || v.Op.IsPure() }
	isSlow := func(v *ir.Value) bool {
		return v.Op.IsDivision() || v.Op == ir.OpFDiv || v.Op == ir.OpFRem || v.Op == ir.OpSqrt
	}
	// A second freeze of poison could choose another value.
	isOnceOnly := func(v *ir.Value) bool { return v.Op == ir.OpStore || v.Op == ir.OpFreeze || isSlow(v) }
	return !slices.ContainsFunc(n.parts[before], isOnceOnly) &&
		!slices.ContainsFunc(n.parts[after], func(v *ir.Value) bool { return !mayRepeat(v) })
}

// maySwap reports whether the accesses allow it. Iteration (i, k) comes to overtake (i', k') just if i > i' and k < k'.
func (n *nest) maySwap() bool {
	for _, first := range n.accesses {
		for _, second := range n.accesses {
			o := order{ahead: span{loop: outerLoop}, isCrossed: true}
			if first.part == before || second.part == before {
				o = anyOrder // a load that is repeated must find the same each time
			}
			if !n.mayOvertake(first, second, o) {
				return false
			}
		}
	}
	return true
}

func (n *nest) swap() {
	strip := n.newStrip("interchange", 1, leastRowLength)
	b := ir.AtEnd(strip.Setup)
	b.Loc = n.outer.Latch().Terminator().Loc
	innerTrips := b.Binary(ir.OpAdd, 0, edit.ExpandCount(b, n.inners[0].count), ir.ConstInt(ir.I64, 1))
	rows := startLoop(b, "interchange.outer")
	row := startLoop(b, "interchange.inner")
	latch := n.outer.Func.NewBlockAfter("interchange.latch", row.header)

	it := iteration{}
	n.setCounters(b, n.outer, row.index, it)
	n.copyPart(b, before, it)
	n.setCounters(b, n.inners[0].Loop, rows.index, it)
	for phi, load := range n.reloads {
		// The load's own address is that of the first iteration.
		step := edit.Freeze(b, edit.Expand(b, load.innerStep, ir.I64))
		it[phi] = b.Like(load.Value, load.Type, b.GEP(0, ir.I8, it.of(load.Pointer()), b.Binary(ir.OpMul, 0, rows.index, step)))
	}
	n.copyPart(b, body, it)
	n.copyPart(b, after, it)

	b.Loc = n.outer.Latch().Terminator().Loc
	row.end(b, 1, strip.Covered, latch)
	b.SetAtEnd(latch)
	b.Loc = n.inners[0].Latch().Terminator().Loc
	rows.end(b, 1, innerTrips, strip.Middle)
	// Both orders end with the same iteration, so it has the values that the nest leaves behind.
	n.finish(strip, it)
	n.inners[0].Header.Terminator().Flags |= ir.NoVectorize
}

// setCounters gives each phi of l's header the value that it has after index iterations.
func (n *nest) setCounters(b *ir.Builder, l *pass.Loop, index *ir.Value, it iteration) {
	for phi := range l.Header.Phis() {
		if n.reloads[phi] != nil {
			continue
		}
		start, next := match.LoopOperands(l, phi)
		_, amount, scale := match.Increment(l, next)
		// The step of a loop that has one iteration is never used, so it may be poison.
		step := analysis.Sum{Terms: []analysis.Term{{Value: edit.Freeze(b, amount), Scale: scale}}}
		if phi.Type == ir.Ptr {
			it[phi] = b.GEP(0, ir.I8, it.of(start), b.Binary(ir.OpMul, 0, index, edit.Expand(b, step, ir.I64)))
			continue
		}
		distance := b.Binary(ir.OpMul, 0, b.Resize(index, phi.Type, false), edit.Expand(b, step, phi.Type))
		it[phi] = b.Binary(ir.OpAdd, 0, it.of(start), distance)
	}
}
