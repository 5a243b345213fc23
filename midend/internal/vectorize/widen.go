package vectorize

import (
	"math"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/match"
)

// A widener writes the vector loop, as one block: a branch in the original becomes a mask.
type widener struct {
	*plan
	setup, body, middle *ir.Builder
	strip               *loop.Strip
	index               *ir.Value // the iteration that lane 0 does
	vectors             map[*ir.Value]*ir.Value
	extended            map[*ir.Value]*ir.Value // the whole form of what is computed in short lanes
	masks               map[*ir.Block]*ir.Value
	masked              []maskedStore
	active              *ir.Value // the lanes that do an iteration, if not all
}

func (p *plan) widen() *loop.Strip {
	l := p.loop
	w := p.newWidener()
	// The accesses keep their order. What waits for a recurrence is computed when a store needs it, or else last.
	for v := range loop.Instrs(l) {
		if p.needed[v] && !p.delayed[v] {
			w.own(v)
		}
	}
	for v := range loop.Instrs(l) {
		if p.needed[v] {
			w.own(v)
		}
	}
	w.closeBody()
	if p.earlyExits != nil {
		w.endSearch()
	}
	w.strip.Finish(w.final)
	for _, m := range w.masked {
		m.expand()
	}
	return w.strip
}

// newWidener makes the blocks of a vector loop that does nothing yet.
func (p *plan) newWidener() *widener {
	veto := p.conflict
	if !p.assumesAnything() {
		veto = nil
	}
	fewest := p.lanes
	if p.coversAll {
		fewest = remainderLanes
	}
	strip := loop.NewStrip(p.loop, p.count, fewest, p.keepsLast, "vector", veto)
	block := p.loop.Func.NewBlockAfter("vector.body", strip.Setup)
	entry := ir.AtEnd(strip.Setup).Br(block)
	branch := ir.AtEnd(block).CondBr(ir.ConstBool(true), strip.Middle, block)
	branch.Loc = p.loop.Latch().Terminator().Loc
	branch.Flags = ir.MustProgress | ir.NoUnroll | ir.NoVectorize // it ends, and has been vectorized and unrolled enough
	w := &widener{
		plan:     p,
		strip:    strip,
		setup:    ir.Before(entry),
		body:     ir.Before(branch),
		middle:   ir.AtEnd(strip.Middle),
		vectors:  map[*ir.Value]*ir.Value{},
		extended: map[*ir.Value]*ir.Value{},
		masks:    map[*ir.Block]*ir.Value{},
	}
	w.setup.Loc, w.middle.Loc = branch.Loc, branch.Loc
	w.index = w.carry("index", ir.Zero(ir.I64))
	if p.coversAll {
		strip.Covered, w.active = strip.Trips, w.activeLanes()
	}
	return w
}

// closeBody hands the totals and the index on to the next iteration, and tests the index.
func (w *widener) closeBody() {
	block := w.body.Block()
	for phi := range w.loop.Header.Phis() {
		if !w.reducing[phi] {
			continue
		}
		next := phi.Incoming(w.loop.Latch())
		if w.coversAll {
			w.vectors[next] = w.body.Select(w.active, w.vectors[next], w.vectors[phi])
		}
		w.vectors[phi].SetIncoming(block, w.vectors[next])
	}
	branch := block.Terminator()
	w.body.Loc = branch.Loc
	next := w.body.Binary(ir.OpAdd, ir.NUW, w.index, ir.ConstInt(ir.I64, int64(w.lanes)))
	w.index.SetIncoming(block, next)
	ends := ir.EQ
	if w.coversAll {
		ends = ir.UGE
	}
	branch.SetArg(0, w.body.Cmp(ends, next, w.strip.Covered))
}

// carry adds a phi with the given value on entry to the vector loop.
func (w *widener) carry(name string, start *ir.Value) *ir.Value {
	phi := w.body.Block().NewPhi(start.Type)
	phi.Name = name
	phi.SetIncoming(w.strip.Setup, start)
	return phi
}

// own returns the lanes of v in the type that they are computed in, and computes them if that has not been done.
func (w *widener) own(v *ir.Value) *ir.Value {
	switch {
	case w.vectors[v] != nil:
	case w.loop.IsInvariant(v):
		w.vectors[v] = w.setup.Splat(v, w.lanes)
	default:
		w.body.Loc = v.Loc
		w.vectors[v] = w.instruction(v)
	}
	return w.vectors[v]
}

// vector returns the lanes of v in v's own type.
func (w *widener) vector(v *ir.Value) *ir.Value {
	if w.short[v] == 0 {
		return w.own(v)
	}
	if w.extended[v] == nil {
		w.extended[v] = w.body.Cast(w.short[v], w.own(v), ir.Vector(v.Type, w.lanes))
	}
	return w.extended[v]
}

// recurrence returns the lanes of a phi that is the value of the iteration before.
func (w *widener) recurrence(phi *ir.Value) *ir.Value {
	start, previous := match.LoopOperands(w.loop, phi)
	lanesOf := w.vector
	if w.short[phi] != 0 {
		lanesOf = w.shortVector
	}
	earlier := w.carry(phi.Name, lanesOf(start))
	now := lanesOf(previous)
	earlier.SetIncoming(w.body.Block(), now)
	mask := make([]int, w.lanes)
	for i := range mask {
		mask[i] = w.lanes - 1 + i
	}
	return w.body.Shuffle(earlier, now, mask)
}

func (w *widener) instruction(v *ir.Value) *ir.Value {
	if e, ok := w.inductionOf(v); ok {
		return w.induction(v.Name, v.Type, e)
	}
	switch {
	case w.picks[v] != nil:
		return w.notePick(w.picks[v])
	case w.recurrences[v]:
		return w.recurrence(v)
	case w.short[v] != 0:
		return w.shortInstruction(v)
	case w.accessOf[v] != nil:
		return w.access(w.accessOf[v])
	case v.Op == ir.OpPhi && v.Block() == w.loop.Header:
		return w.carry(v.Name, w.reductionStart(v))
	case v.Op == ir.OpPhi:
		merged := w.vector(v.Arg(0))
		for slot := 1; slot < v.NumArgs(); slot++ {
			merged = w.body.Select(w.edgeMask(v.Block(), slot), w.vector(v.Arg(slot)), merged)
		}
		return merged
	}
	args := v.AppendArgs(nil)
	for i, arg := range args {
		args[i] = w.vector(arg)
	}
	wide := w.body.Like(v, ir.Vector(v.Type, w.lanes), args...)
	// Partial totals may overflow where the whole did not.
	// So may an operation on a value of which only the low bits have been kept.
	if (w.reducing[v] || len(w.short) > 0) && wide.IsInstr() {
		wide.Flags &^= ir.NSW | ir.NUW | ir.Disjoint | ir.Exact | ir.NNeg
	}
	return wide
}

func laneIndex(i int) *ir.Value { return ir.ConstInt(ir.I64, int64(i)) }

// laneNumbers returns, for each lane, how many iterations of its vector come before its own.
func (w *widener) laneNumbers(t *ir.Type) *ir.Value {
	numbers := make([]*ir.Value, w.lanes)
	for i := range numbers {
		numbers[i] = ir.ConstInt(t, int64(i))
	}
	if w.backward {
		slices.Reverse(numbers)
	}
	return ir.ConstVector(numbers...)
}

func (w *widener) induction(name string, t *ir.Type, e analysis.Evolution) *ir.Value {
	splat := func(s analysis.Sum) *ir.Value { return w.setup.Splat(edit.Expand(w.setup, s, t), w.lanes) }
	start := splat(e.Start)
	offsets := w.setup.Binary(ir.OpMul, 0, splat(e.Step), w.laneNumbers(t))
	phi := w.carry(name, w.setup.Binary(ir.OpAdd, 0, start, offsets))
	// It has no flags: the step after the last goes beyond any value that the scalar takes.
	next := w.body.Binary(ir.OpAdd, 0, phi, splat(e.Step.Times(int64(w.lanes))))
	phi.SetIncoming(w.body.Block(), next)
	return phi
}

// reductionStart returns lanes that together amount to the start of a reduction.
func (w *widener) reductionStart(phi *ir.Value) *ir.Value {
	start, _ := match.LoopOperands(w.loop, phi)
	if neutral := identity(w.reductions[phi], ir.Vector(phi.Type, w.lanes)); neutral != nil {
		return w.setup.InsertElement(neutral, start, laneIndex(0))
	}
	return w.vector(start)
}

// identity returns what op may combine a total with to no effect, or nil if combining a total with itself has none.
func identity(op ir.Op, t *ir.Type) *ir.Value {
	switch op {
	case ir.OpAdd, ir.OpXor:
		return ir.Zero(t)
	case ir.OpMul:
		return ir.ConstInt(t, 1)
	case ir.OpFAdd:
		return ir.ConstFloat(t, math.Copysign(0, -1))
	case ir.OpFMul:
		return ir.ConstFloat(t, 1)
	}
	return nil
}

// edgeMask returns the lanes that enter b by its incoming edge slot.
func (w *widener) edgeMask(b *ir.Block, slot int) *ir.Value {
	pred := b.Preds()[slot]
	cond, truth := match.EdgeCondition(pred, b.PredSlot(slot))
	if cond == nil {
		return w.blockMask(pred)
	}
	mask := w.vector(cond)
	if !truth {
		mask = w.body.Not(mask)
	}
	if w.always[pred] {
		return mask
	}
	// Not and: the condition may be poison in the lanes that never come to it.
	return w.body.Select(w.blockMask(pred), mask, ir.Zero(mask.Type))
}

func (w *widener) blockMask(b *ir.Block) *ir.Value {
	if w.always[b] {
		return ir.ConstInt(ir.Vector(ir.I1, w.lanes), -1)
	}
	if w.masks[b] == nil {
		mask := w.edgeMask(b, 0)
		for slot := 1; slot < len(b.Preds()); slot++ {
			mask = w.body.Binary(ir.OpOr, 0, mask, w.edgeMask(b, slot))
		}
		w.masks[b] = mask
	}
	return w.masks[b]
}

// final returns what v is in the last iteration that the vector loop did.
func (w *widener) final(v *ir.Value) *ir.Value {
	b := w.middle
	if e, ok := analysis.EvolutionOf(w.loop, v); ok {
		e.Start = e.Start.Plus(-1, e.Step)
		return edit.ExpandAt(b, e, w.strip.Covered, v.Type)
	}
	if k := w.picks[v]; k != nil {
		return w.finalPick(k)
	}
	for phi := range w.loop.Header.Phis() {
		if op := w.reductions[phi]; op != 0 && phi.Incoming(w.loop.Latch()) == v {
			return reduce(b, op, w.vectors[v])
		}
	}
	if w.backward {
		return b.ExtractElement(w.vector(v), laneIndex(0))
	}
	return b.ExtractElement(w.vector(v), laneIndex(w.lanes-1))
}

// reduce combines the lanes of vector with op, in any order.
func reduce(b *ir.Builder, op ir.Op, vector *ir.Value) *ir.Value {
	t := vector.Type.Elem
	if t.IsFloat() {
		return b.Emit(reducerOf(op), ir.AllowReassoc, t, identity(op, t), vector)
	}
	return b.Emit(reducerOf(op), 0, t, vector)
}
