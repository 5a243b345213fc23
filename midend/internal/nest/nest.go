// Package nest holds the passes that change the order in which two nested loops do their iterations.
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

// A nest is two counted loops whose iterations form a rectangle. If its guards hold, it has no other branch:
//
//	do { before; do body; while (k != n); after; } while (i != m);
//
// It only computes, loads and stores. So once it has started it ends, and every access runs in every iteration.
type nest struct {
	outer, inner           *pass.Loop
	outerCount, innerCount analysis.Count
	guards                 []guard
	// parts has the instructions other than terminators and the phis of the two headers.
	parts [3][]*ir.Value
	// cameFrom gives the predecessor by which control reaches each block outside the headers.
	cameFrom map[*ir.Block]*ir.Block
	accesses []*access
	aa       *analysis.Aliases
	tests    []test
	// reloads has the phi, if any, that the new nest gets from memory, and the access that stands for that.
	reloads map[*ir.Value]*access
}

// A part is where an instruction is, with respect to the inner loop.
type part int

const (
	before part = iota
	body
	after
)

// A guard is a condition that is the same in all iterations, and its value on the way to the inner loop.
type guard struct {
	cond  *ir.Value
	truth bool
}

// The bounds on a nest, which keep the search of all pairs of its accesses short.
const (
	maxInstrs   = 200
	maxAccesses = 32
)

// transformAll offers each nest of f to transform, and returns how many it took, and what is preserved.
func transformAll(f *ir.Func, am *pass.FunctionAnalyses, aliases *analysis.AliasManager, transform func(*nest) bool) (int, pass.Preserved) {
	isPair := func(l *pass.Loop) bool { return len(l.Children) == 1 && len(l.Children[0].Blocks) == 1 }
	if f.Has(ir.OptSize|ir.MinSize|ir.Cold) || !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, isPair) {
		return 0, pass.PreserveAll()
	}
	innermost, changed := loop.Innermost(f, am)
	taken := 0
	// No two of these nests share a block, so each is still what the forest says.
	for _, inner := range innermost {
		if inner.Parent == nil || !isPair(inner.Parent) {
			continue
		}
		n := &nest{outer: inner.Parent, inner: inner, cameFrom: map[*ir.Block]*ir.Block{}, aa: aliases.Result(f, am)}
		if n.isRectangle() && n.findPath() && n.findAccesses() && transform(n) {
			taken++
		}
	}
	if taken > 0 {
		return taken, pass.PreserveNone()
	}
	return 0, pass.PreserveIf(changed, analysis.CFG)
}

// isRectangle finds the two counts, and reports whether the inner one is always the same.
func (n *nest) isRectangle() (ok bool) {
	for _, l := range []*pass.Loop{n.outer, n.inner} {
		// A pragma says how the programmer wants the loop, and a pass marks one that only does a remainder.
		if !loop.IsClosed(l) || l.Latch().Terminator().Flags&ir.LoopFlags&^ir.MustProgress != 0 {
			return false
		}
	}
	n.outerCount, ok = loop.RotatedCount(n.outer)
	if !ok {
		return false
	}
	n.innerCount, ok = loop.RotatedCount(n.inner)
	if g := n.innerCount.Guard; ok && g != nil {
		ok = n.isFixed(g.X) && n.isFixed(g.Y)
	}
	return ok && n.isFixed(n.innerCount.Distance)
}

// isFixed reports whether s is the same throughout the nest.
func (n *nest) isFixed(s analysis.Sum) bool {
	return !slices.ContainsFunc(s.Terms, func(t analysis.Term) bool { return !n.outer.IsInvariant(t.Value) })
}

// findPath fills in the parts and the guards, and reports whether the outer loop has that shape.
func (n *nest) findPath() bool {
	var blocks [3][]*ir.Block
	for b := n.inner.Preheader(); ; b = n.cameFrom[b] {
		blocks[before] = slices.Insert(blocks[before], 0, b)
		if b == n.outer.Header {
			break
		}
		pred := edit.OnlyPred(b)
		if pred == nil || len(blocks[before]) > maxInstrs {
			return false
		}
		switch branch := pred.Terminator(); {
		case branch.Op == ir.OpCondBr && n.outer.IsInvariant(branch.Arg(0)):
			n.guards = append(n.guards, guard{branch.Arg(0), b.PredSlot(0) == 0})
		case branch.Op != ir.OpBr:
			return false
		}
		n.cameFrom[b] = pred
	}
	last := n.inner.Header
	blocks[body] = []*ir.Block{last}
	for b := last.Succs()[match.ExitEdge(n.inner, last)]; last != n.outer.Latch(); last, b = b, edit.OnlySucc(b) {
		if b == nil || !n.outer.Contains(b) || len(blocks[after]) > maxInstrs {
			return false
		}
		blocks[after] = append(blocks[after], b)
		n.cameFrom[b] = last
	}
	for p, list := range blocks {
		for _, b := range list {
			for v := b.First(); v != b.Terminator(); v = v.Next() {
				if v.Op != ir.OpPhi || n.cameFrom[b] != nil {
					n.parts[p] = append(n.parts[p], v)
				}
			}
		}
	}
	return len(n.parts[before])+len(n.parts[body])+len(n.parts[after]) <= maxInstrs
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
			fails = b.Binary(ir.OpOr, 0, fails, b.Cmp(ir.NE, edit.Freeze(b, g.cond), ir.ConstBool(g.truth)))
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
	lasts := [...]*ir.Value{noLoop: ir.Zero(ir.I64), outerLoop: outerLast, innerLoop: edit.ExpandCount(b, n.innerCount)}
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
	n.inner.Header.Terminator().Flags |= ir.NoUnroll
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
