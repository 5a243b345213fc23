package loop

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// A Strip puts a main loop, which does several iterations at a time, in front of a
// loop that is left to do the remainder:
//
//	preheader -> setup -> main loop -> middle -> exit
//	        \                            |        ^
//	         `-------------------> remainder -> loop
type Strip struct {
	// Setup and Middle have no terminator yet. The caller joins them by the main loop.
	Setup, Middle *ir.Block
	// Covered is how many iterations the main loop does: a positive i64, computed in Setup.
	Covered *ir.Value
	// Trips is how many the loop has in all.
	Trips *ir.Value

	loop      *pass.Loop
	remainder *ir.Block
}

// A Veto computes whether a main loop must not run, given the number of the last iteration.
type Veto func(b *ir.Builder, last *ir.Value) *ir.Value

// NewStrip starts a main loop that does factor iterations, a power of two, at a time. l must be closed and
// leave at its latch after count back edges, if it has not left before. If keepLast is set, l is left at least one iteration.
// veto may be nil.
func NewStrip(l *pass.Loop, count analysis.Count, factor int, keepLast bool, name string, veto Veto) *Strip {
	f, preheader := l.Func, l.Preheader()
	s := &Strip{loop: l, remainder: preheader.SplitEdge(0, name+".remainder")}
	s.Setup = f.NewBlockAfter(name+".setup", preheader)
	s.Middle = f.NewBlockAfter(name+".middle", s.Setup)
	b := edit.Reterminate(preheader)
	last := edit.ExpandCount(b, count)
	if len(l.Exiting()) > 1 {
		last = edit.Freeze(b, last) // it may be poison if the loop never comes to its latch
	}
	// This wraps to zero only for a loop of 2^64 iterations, which is then left to the remainder.
	s.Trips = b.Binary(ir.OpAdd, 0, last, ir.ConstInt(ir.I64, 1))
	available := s.Trips
	if keepLast {
		available = last
	}
	skip := b.Cmp(ir.ULT, available, ir.ConstInt(ir.I64, int64(factor)))
	weights := []uint32{1, 7}
	if veto != nil {
		check := f.NewBlockAfter(name+".check", preheader)
		b.CondBr(skip, s.remainder, check).SetWeights(weights)
		b.SetAtEnd(check)
		skip = veto(b, last)
	}
	b.CondBr(skip, s.remainder, s.Setup).SetWeights(weights)
	b.SetAtEnd(s.Setup)
	s.Setup.Forget(l.Blocks...)
	s.Covered = b.Binary(ir.OpAnd, 0, available, ir.ConstInt(ir.I64, -int64(factor)))
	return s
}

// Finish ends Middle. final returns, computed there, what a value of the loop is in the last iteration that the main loop did.
func (s *Strip) Finish(final func(v *ir.Value) *ir.Value) {
	l, latch := s.loop, s.loop.Latch()
	exitEdge := match.ExitEdge(l, latch)
	finals := func(edge int) []*ir.Value {
		values := edit.PhiOperands(latch, edge)
		for i, v := range values {
			if !l.IsInvariant(v) {
				values[i] = final(v)
			}
		}
		return values
	}
	results, resumed := finals(exitEdge), finals(1-exitEdge)
	b := ir.AtEnd(s.Middle)
	b.Loc = latch.Terminator().Loc
	b.CondBr(b.Cmp(ir.EQ, s.Covered, s.Trips), latch.Succs()[exitEdge], s.remainder)
	edit.SetPhiOperands(s.Middle, 0, results)
	starts := edit.PhiOperands(s.remainder, 0)
	for i, start := range starts {
		starts[i] = exitPhi(s.remainder, start)
		starts[i].SetIncoming(s.Middle, resumed[i])
	}
	edit.SetPhiOperands(s.remainder, 0, starts)
	latch.Terminator().Flags |= ir.NoUnroll | ir.NoVectorize
}
