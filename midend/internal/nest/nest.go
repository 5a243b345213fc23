// Package nest holds the passes that change the order in which nested loops do their iterations.
//
// Each puts a new nest in front of the old one, as a [loop.Strip]. The new one runs only
// if the tests of dependence.go pass, and the old one does whatever is left.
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

// A nest is a counted loop around one or a few others, whose counts are the same each time, or form a triangle.
// If its guards hold, it has no other branch:
//
//	do { before; do body; while (k != n); after; } while (i != m);
//
// It only computes, loads and stores. So once it has started it ends, and every access runs in every iteration.
type nest struct {
	outer      *pass.Loop
	outerCount analysis.Count
	inners     []*inner // in the order in which they run
	guards     []guard
	// parts has the instructions other than terminators and the phis of the headers.
	parts [][]*ir.Value
	// cameFrom gives the predecessor by which control reaches each block outside the headers.
	cameFrom map[*ir.Block]*ir.Block
	accesses []*access
	aa       *analysis.Aliases
	tests    []test
	// reloads has the phi, if any, that the new nest gets from memory, and the access that stands for that.
	reloads map[*ir.Value]*access
}

// An inner is a loop of one block inside the outer one.
type inner struct {
	*pass.Loop
	count analysis.Count
	body  part
	// counter is the number by which a span refers to the count. Loops with the same count share it, and thereby their tests.
	counter int
	// growing, if not nil, is how the count evolves, which is then not always the same. See triangle.go.
	growing *analysis.Evolution
	// totals and rowTotals are what the jammed loop keeps in registers. See totals.go.
	totals, rowTotals []update
}

// A part is where an instruction is. The odd ones are the bodies of the inner loops, and the even ones the straight code around those.
type part int

// The parts of a nest with one inner loop.
const (
	before part = iota
	body
	after
)

// innerAt returns the loop whose body is p, or nil.
func (n *nest) innerAt(p part) *inner {
	if p%2 == 0 {
		return nil
	}
	return n.inners[p/2]
}

func (n *nest) lastPart() part { return part(len(n.parts) - 1) }

// A guard is a comparison of invariants. If it holds before the nest, a branch always leads on to an inner loop.
type guard struct {
	pred ir.Pred
	x, y *ir.Value
}

// The bounds on a nest, which keep the search of all pairs of its accesses short.
const (
	maxInstrs   = 200
	maxAccesses = 32
)

// transformAll offers transform each nest of f that has at most mostInners inner loops. It returns how many were taken, and what is preserved.
func transformAll(f *ir.Func, am *pass.FunctionAnalyses, aliases *analysis.AliasManager, mostInners int, transform func(*nest) bool) (int, pass.Preserved) {
	isOuter := func(l *pass.Loop) bool {
		hasBranches := func(child *pass.Loop) bool { return len(child.Blocks) > 1 }
		return len(l.Children) > 0 && len(l.Children) <= mostInners && !slices.ContainsFunc(l.Children, hasBranches)
	}
	if f.Has(ir.OptSize|ir.MinSize|ir.Cold) || !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, isOuter) {
		return 0, pass.PreserveAll()
	}
	innermost, changed := loop.Innermost(f, am)
	taken := 0
	// No two of these nests share a block, so each is still what the forest says.
	for _, l := range innermost {
		if l.Parent == nil || l != l.Parent.Children[0] || !isOuter(l.Parent) {
			continue
		}
		n := &nest{outer: l.Parent, cameFrom: map[*ir.Block]*ir.Block{}, aa: aliases.Result(f, am)}
		if n.findCounts() && n.findPath() && n.findAccesses() && transform(n) {
			taken++
		}
	}
	if taken > 0 {
		return taken, pass.PreserveNone()
	}
	return 0, pass.PreserveIf(changed, analysis.CFG)
}

// findCounts lists the inner loops, and reports whether all the loops are counted, and the inner counts regular.
func (n *nest) findCounts() (ok bool) {
	n.outerCount, ok = countOf(n.outer)
	if !ok {
		return false
	}
	children := slices.Clone(n.outer.Children)
	if len(children) > 1 {
		n.outer.Sort()
		slices.SortFunc(children, func(a, b *pass.Loop) int { return n.outer.Position(a.Header) - n.outer.Position(b.Header) })
	}
	for i, l := range children {
		in := &inner{Loop: l, body: part(2*i + 1)}
		in.count, ok = countOf(l)
		if !ok || !n.hasFixedCount(in) && (len(children) > 1 || !n.findGrowth(in)) {
			return false
		}
		n.inners = append(n.inners, in)
		in.counter = firstInner + slices.IndexFunc(n.inners, func(other *inner) bool { return isSameCount(other.count, in.count) })
	}
	return true
}

func countOf(l *pass.Loop) (analysis.Count, bool) {
	// A pragma says how the programmer wants the loop, and a pass marks one that only does a remainder.
	if !loop.IsClosed(l) || l.Latch().Terminator().Flags&ir.LoopFlags&^ir.MustProgress != 0 {
		return analysis.Count{}, false
	}
	return loop.RotatedCount(l)
}

func (n *nest) hasFixedCount(in *inner) bool {
	g := in.count.Guard
	return n.isFixed(in.count.Distance) && (g == nil || n.isFixed(g.X) && n.isFixed(g.Y))
}

func isSameCount(a, b analysis.Count) bool {
	g, h := a.Guard, b.Guard
	isSameGuard := g == h || g != nil && h != nil && g.Pred == h.Pred && g.X.Equal(h.X) && g.Y.Equal(h.Y)
	return isSameGuard && a.Type == b.Type && a.Step == b.Step && a.Distance.Equal(b.Distance)
}

// isFixed reports whether s is the same throughout the nest.
func (n *nest) isFixed(s analysis.Sum) bool {
	return !slices.ContainsFunc(s.Terms, func(t analysis.Term) bool { return !n.outer.IsInvariant(t.Value) })
}

// findPath fills in the parts and the guards, and reports whether the outer loop has that shape.
func (n *nest) findPath() bool {
	straight := []*ir.Block{n.outer.Header}
	for _, in := range n.inners {
		straight = n.wayTo(in.Preheader(), straight)
		if straight == nil {
			return false
		}
		n.addPart(straight...)
		n.addPart(in.Header)
		straight = n.wayOn(in)
	}
	n.addPart(straight...)
	return len(straight) > 0 && straight[len(straight)-1] == n.outer.Latch() && len(slices.Concat(n.parts...)) <= maxInstrs
}

// wayOn returns the blocks of the outer loop that follow an inner one, up to the next choice or the next loop.
func (n *nest) wayOn(in *inner) (blocks []*ir.Block) {
	last := in.Header
	isStraight := func(b *ir.Block) bool {
		return n.outer.Contains(b) && b != n.outer.Header && !slices.Contains(b.Succs(), b)
	}
	for b := last.Succs()[match.ExitEdge(in.Loop, last)]; b != nil && isStraight(b) && len(blocks) < maxInstrs; last, b = b, edit.OnlySucc(b) {
		blocks = append(blocks, b)
		n.cameFrom[b] = last
	}
	return blocks
}

// wayTo extends a path to a preheader, and adds the guards that lead there. It returns nil if any other branch is in between.
func (n *nest) wayTo(preheader *ir.Block, path []*ir.Block) []*ir.Block {
	end := len(path)
	if end == 0 {
		return nil
	}
	for b := preheader; b != path[end-1]; b = n.cameFrom[b] {
		path = slices.Insert(path, end, b)
		pred := edit.OnlyPred(b)
		if pred == nil || len(path) > maxInstrs {
			return nil
		}
		if branch := pred.Terminator(); branch.Op != ir.OpBr && (branch.Op != ir.OpCondBr || !n.addGuard(branch.Arg(0), b.PredSlot(0) == 0)) {
			return nil
		}
		n.cameFrom[b] = pred
	}
	return path
}

// addGuard reports whether one test before the nest can show that cond always has the value truth, and adds it.
func (n *nest) addGuard(cond *ir.Value, truth bool) bool {
	if n.outer.IsInvariant(cond) {
		n.guards = append(n.guards, guard{ir.EQ, cond, ir.ConstBool(truth)})
		return true
	}
	floor, ok := loop.FloorOf(n.outer, cond, truth)
	if ok {
		n.guards = append(n.guards, guard{floor.Pred, floor.Start, floor.Bound})
	}
	return ok
}

func (n *nest) addPart(blocks ...*ir.Block) {
	var instrs []*ir.Value
	for _, b := range blocks {
		for v := b.First(); v != b.Terminator(); v = v.Next() {
			if v.Op != ir.OpPhi || n.cameFrom[b] != nil {
				instrs = append(instrs, v)
			}
		}
	}
	n.parts = append(n.parts, instrs)
}

// findAccesses describes the loads and stores, and reports whether all else only computes.
func (n *nest) findAccesses() bool {
	for p, instrs := range n.parts {
		for _, v := range instrs {
			switch {
			case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.IsSimple():
				n.accesses = append(n.accesses, n.newAccess(v, part(p)))
			case v.Op != ir.OpPhi && !v.Op.IsPure() && !v.Op.IsDivision():
				return false
			}
		}
	}
	return len(n.accesses) <= maxAccesses
}

// increment returns the instruction that adds the same to a phi of l's header in all iterations of the nest, or nil.
func (n *nest) increment(l *pass.Loop, phi *ir.Value) *ir.Value {
	_, next := match.LoopOperands(l, phi)
	if rest, amount, _ := match.Increment(l, next); rest == phi && !phi.Type.IsVector() && n.outer.IsInvariant(amount) {
		return next
	}
	return nil
}

// isShort reports whether a loop is known, or has been seen, to have fewer than trips iterations.
func isShort(l *pass.Loop, count analysis.Count, trips int) bool {
	last, known := count.Constant()
	return known && last < uint64(trips-1) || loop.IsBrief(l, trips)
}

// newStrip starts the new nest, which does factor iterations of the outer loop at a time, if that has at least leastTrips.
func (n *nest) newStrip(name string, factor, leastTrips int) *loop.Strip {
	return loop.NewStrip(n.outer, n.outerCount, factor, false, name, func(b *ir.Builder, outerLast *ir.Value) *ir.Value {
		fails := b.Cmp(ir.ULT, outerLast, ir.ConstInt(ir.I64, int64(leastTrips-1)))
		// Where one guard fails, the others may be poison. They then make no difference.
		for _, g := range n.guards {
			fails = b.Binary(ir.OpOr, 0, fails, b.Cmp(g.pred.Inverse(), edit.Freeze(b, g.x), edit.Freeze(b, g.y)))
		}
		return n.orAnyTest(b, fails, outerLast)
	})
}

// orAnyTest computes whether fails is true, or some test fails. It leaves b in another block.
func (n *nest) orAnyTest(b *ir.Builder, fails, outerLast *ir.Value) *ir.Value {
	if n.tests == nil {
		return fails
	}
	top := b.Block()
	tests := top.Func.NewBlockAfter("nest.tests", top)
	join := top.Func.NewBlockAfter("nest.tested", tests)
	b.CondBr(fails, join, tests).SetWeights([]uint32{1, 7})
	b.SetAtEnd(tests)
	lasts := []*ir.Value{noLoop: ir.Zero(ir.I64), outerLoop: outerLast}
	for _, in := range n.inners {
		lasts = append(lasts, in.longestCount(b, outerLast))
	}
	hulls := map[*ir.Value]hull{}
	for _, row := range n.rows() {
		hulls[row.Value] = row.measure(b, lasts)
	}
	overlaps := ir.ConstBool(false)
	for _, t := range n.tests {
		overlaps = b.Binary(ir.OpOr, 0, overlaps, edit.Freeze(b, t.emit(b, lasts, hulls))) // a step that is never taken may be poison
	}
	b.Br(join)
	result := join.NewPhi(ir.I1)
	result.SetIncoming(top, ir.ConstBool(true))
	result.SetIncoming(b.Block(), overlaps)
	b.SetAtEnd(join)
	return result
}

// finish ends the new nest, whose last iteration was last.
func (n *nest) finish(strip *loop.Strip, last iteration) {
	strip.Finish(last.of)
	for _, in := range n.inners {
		in.Header.Terminator().Flags |= ir.NoUnroll
	}
}

// An iteration gives what stands for each value of a nest in one copy of it.
type iteration map[*ir.Value]*ir.Value

func (it iteration) of(v *ir.Value) *ir.Value {
	if twin := it[v]; twin != nil {
		return twin
	}
	return v
}

// repeat does v again, and returns the result.
func (it iteration) repeat(b *ir.Builder, v *ir.Value) *ir.Value {
	args := v.AppendArgs(nil)
	for i, arg := range args {
		args[i] = it.of(arg)
	}
	b.Loc = v.Loc
	return b.Like(v, v.Type, args...)
}

// copyPart adds the instructions of a part to an iteration.
func (n *nest) copyPart(b *ir.Builder, p part, it iteration) {
	for _, v := range n.parts[p] {
		if v.Op == ir.OpPhi {
			it[v] = it.of(v.Incoming(n.cameFrom[v.Block()]))
		} else {
			it[v] = it.repeat(b, v)
		}
	}
}

// A counted is a new loop under construction, which is entered from the block before its header.
type counted struct {
	header *ir.Block
	index  *ir.Value // the number of the iteration, times the step
}

// startLoop ends b's block by the way into a new loop, and leaves b in its header.
func startLoop(b *ir.Builder, name string) counted {
	header := b.Block().Func.NewBlockAfter(name, b.Block())
	b.Br(header)
	b.SetAtEnd(header)
	return counted{header, newPhi(header, "index", ir.Zero(ir.I64))}
}

// newPhi adds a phi to a header that has only its first predecessor so far.
func newPhi(header *ir.Block, name string, start *ir.Value) *ir.Value {
	phi := header.NewPhi(start.Type)
	phi.Name = name
	phi.SetArg(0, start)
	return phi
}

// end makes b's block the latch, which goes on to exit once the index has come to limit.
func (c counted) end(b *ir.Builder, step int, limit *ir.Value, exit *ir.Block) {
	next := b.Binary(ir.OpAdd, 0, c.index, ir.ConstInt(ir.I64, int64(step)))
	b.CondBr(b.Cmp(ir.EQ, next, limit), exit, c.header)
	c.index.SetIncoming(b.Block(), next)
}
