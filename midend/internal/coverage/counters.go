package coverage

import (
	"slices"

	"gocc/ir"
)

const counterSize = 8

// insertCounters puts a counter on each arc that needs one, and returns the array of them all.
func insertCounters(m *ir.Module, graphs []*flowGraph, atomic bool) *ir.Global {
	var arcs []arc
	for _, g := range graphs {
		arcs = append(arcs, g.countedArcs()...)
		g.f.Attrs.Memory = 0 // even a const function now writes memory
	}
	counters := newVariable(m, "__gocc_coverage_counters", ir.Zero(ir.Array(ir.I64, len(arcs))))
	for i, a := range arcs {
		b, step := placeFor(a)
		counter := ir.ConstAddress(ir.Ptr, counters.Address(), int64(i)*counterSize)
		if atomic {
			b.AtomicRMW(ir.RMWAdd, counter, step, ir.Monotonic)
		} else {
			sum := b.Binary(ir.OpAdd, 0, b.Load(ir.I64, counter, counterSize), step)
			b.Store(sum, counter, counterSize)
		}
	}
	return counters
}

// placeFor returns where to count a, and a value that there is 1 if control took a, and else 0.
func placeFor(a arc) (*ir.Builder, *ir.Value) {
	one := ir.ConstInt(ir.I64, 1)
	isSource := func(b *ir.Block) bool { return b == a.source }
	isOther := func(b *ir.Block) bool { return b != a.source }
	switch {
	case a.next != nil:
		return before(a.next), one
	case a.source.Terminator().Op == ir.OpBr:
		return before(a.source.Terminator()), one
	case !slices.ContainsFunc(a.target.Preds(), isOther):
		return before(startOf(a.target)), one
	case canSplit(a):
		return before(a.target.SplitPreds("count", isSource).Terminator()), one
	}
	// No block fits on the edge of a computed goto, so its target asks where control came from.
	taken := a.target.NewPhi(ir.I64)
	for i, pred := range a.target.Preds() {
		if isSource(pred) {
			taken.SetArg(i, one)
		} else {
			taken.SetArg(i, ir.Zero(ir.I64))
		}
	}
	return before(startOf(a.target)), taken
}

func canSplit(a arc) bool {
	for i, pred := range a.target.Preds() {
		if pred == a.source && !pred.CanSplitEdge(a.target.PredSlot(i)) {
			return false
		}
	}
	return true
}
