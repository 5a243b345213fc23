package vectorize

import (
	"math"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// A pick is a variable that some iterations assign, and that none reads:
//
//	for (i = 0; i < n; i++) if (a[i] < 0) last = i;
//
// Each lane notes when it last assigned. After the loop, the latest of those iterations gives the value.
type pick struct {
	// next, a select or a phi, chooses between the header's phi and value, which is its operand slot.
	phi, next, value *ir.Value
	slot             int
	// keepsValues says that the value does not follow from the iteration's number, so the lanes note it too.
	keepsValues bool
	// times and values are what the lanes have noted by the end of the vector body.
	times, values *ir.Value
}

// findPick recognizes a phi that is only ever kept or replaced.
func (p *plan) findPick(phi *ir.Value) bool {
	_, next := match.LoopOperands(p.loop, phi)
	if !phi.HasOneUse() || phi.FirstUse().User() != next || len(p.totalsOf(phi)) != 2 {
		return false
	}
	k, kept := &pick{phi: phi, next: next}, phi.FirstUse().Index()
	switch {
	case next.Op == ir.OpSelect && kept > 0 && next.Arg(0).Type == ir.I1:
		k.slot = 3 - kept
	case next.Op == ir.OpPhi && next.NumArgs() == 2:
		k.slot = 1 - kept
	default:
		return false
	}
	k.value = next.Arg(k.slot)
	_, isAffine := analysis.EvolutionOf(p.loop, k.value)
	k.keepsValues = !isAffine && !p.loop.IsInvariant(k.value)
	p.picks[next] = k
	p.reducing[next] = true
	p.numbersIterations = p.numbersIterations || !p.loop.IsInvariant(k.value)
	return true
}

// inputs returns the values whose lanes it takes. The conditions of branches have theirs in any case.
func (k *pick) inputs() (inputs []*ir.Value) {
	if k.next.Op == ir.OpSelect {
		inputs = append(inputs, k.next.Arg(0))
	}
	if k.keepsValues {
		inputs = append(inputs, k.value)
	}
	return inputs
}

// laneType returns the widest type of what the lanes note.
func (k *pick) laneType() *ir.Type {
	if k.keepsValues && k.value.Type.Bits > ir.I32.Bits {
		return k.value.Type
	}
	return ir.I32
}

func (p *plan) pickCost(k *pick, lanes int) int {
	times := ir.Vector(ir.I32, lanes)
	cost := p.target.Cost(ir.OpAnd, times, times)
	if !p.loop.IsInvariant(k.value) {
		cost = p.target.Cost(ir.OpSelect, times, times) + p.target.Cost(ir.OpAdd, times, times)
	}
	if k.next.Op == ir.OpSelect {
		cost += resizeCost(p.target, times, ir.Vector(p.laneType(k.next.Arg(0)), lanes))
	}
	if k.keepsValues {
		values := ir.Vector(k.value.Type, lanes)
		cost += p.target.Cost(ir.OpSelect, values, values)
	}
	return cost
}

// isTooLongToNumber computes whether the number of some iteration does not fit a lane of times.
func isTooLongToNumber(b *ir.Builder, last *ir.Value) *ir.Value {
	return b.Cmp(ir.UGT, last, ir.ConstInt(ir.I64, math.MaxInt32))
}

// notePick updates what the lanes have noted, and returns the times.
func (w *widener) notePick(k *pick) *ir.Value {
	var mask *ir.Value
	switch {
	case k.next.Op == ir.OpPhi:
		mask = w.edgeMask(k.next.Block(), k.slot)
	case k.slot == 1:
		mask = w.vector(k.next.Arg(0))
	default:
		mask = w.body.Not(w.vector(k.next.Arg(0)))
	}
	// A later iteration would have replaced the result of a condition that is poison, but it may be in another lane.
	mask = edit.Freeze(w.body, mask)
	note := func(name string, start, now *ir.Value) *ir.Value {
		phi := w.carry(name, start)
		next := w.body.Select(mask, now, phi)
		phi.SetIncoming(w.body.Block(), next)
		return next
	}
	t := ir.Vector(ir.I32, w.lanes)
	now := ir.Zero(t) // if every iteration assigns the same, any of them will do
	if !w.loop.IsInvariant(k.value) {
		now = w.induction("iteration", ir.I32, analysis.Evolution{Step: analysis.Sum{Const: 1}})
	}
	k.times = note(k.phi.Name+".time", ir.ConstInt(t, -1), now)
	if k.keepsValues {
		k.values = note(k.phi.Name, ir.Zero(ir.Vector(k.value.Type, w.lanes)), w.vector(k.value))
	}
	return k.times
}

// finalPick returns the variable after the vector loop.
func (w *widener) finalPick(k *pick) *ir.Value {
	b, value := w.middle, k.value
	latest := reduce(b, ir.OpSMax, k.times)
	iteration := b.Cast(ir.OpZExt, latest, ir.I64)
	if k.keepsValues {
		lane := b.Binary(ir.OpAnd, 0, iteration, laneIndex(w.lanes-1))
		value = b.ExtractElement(k.values, lane)
	} else if !w.loop.IsInvariant(value) {
		e, _ := analysis.EvolutionOf(w.loop, value)
		value = edit.ExpandAt(b, e, iteration, value.Type)
	}
	start, _ := match.LoopOperands(w.loop, k.phi)
	return b.Select(b.Cmp(ir.SLT, latest, ir.Zero(ir.I32)), start, value)
}
