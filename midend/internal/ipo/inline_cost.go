package ipo

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// An estimator measures callees as they would be at one call site after another.
type estimator struct {
	// known maps a callee's values, by ID, to the constant or the caller's stack slot that they are.
	known   []*ir.Value
	reached []bool
	noted   []int32
	work    []*ir.Block
}

const (
	// callPenalty is what a call costs beyond its own instructions, in the registers that it clobbers.
	callPenalty = 5
	// indirectCallBonus is the worth of learning where a call through a pointer goes.
	indirectCallBonus = 20
	// visitsPerUnit bounds the instructions that are looked at, however many of them are free.
	visitsPerUnit = 16
)

// cost returns by how many instructions inlining would grow the caller, or something over limit.
func (e *estimator) cost(call *ir.Value, limit int) int {
	callee := call.Callee()
	e.prepare(callee)
	defer e.reset()
	for i, param := range callee.Params {
		if arg := call.Arg(i + 1); callee.Attrs.Param(i).Flags&ir.ByVal == 0 {
			if base, _ := analysis.BaseOffset(arg); arg.IsConst() {
				e.note(param, arg)
			} else if base.Op == ir.OpAlloca {
				e.note(param, base)
			}
		}
	}
	cost, visits := -analysis.CodeSize(call)-callPenalty, visitsPerUnit*(limit+callPenalty+call.NumArgs())
	e.reach(callee.Entry())
	for i := 0; i < len(e.work); i++ {
		for v := e.work[i].First(); v != nil; v = v.Next() {
			cost += e.instrCost(v)
			visits--
			if cost > limit || visits < 0 {
				return limit + 1
			}
		}
	}
	return cost
}

// prepare makes room for what there is to know of f.
func (e *estimator) prepare(f *ir.Func) {
	e.known = append(e.known, make([]*ir.Value, max(f.NumValues()-len(e.known), 0))...)
	e.reached = append(e.reached, make([]bool, max(f.NumBlocks()-len(e.reached), 0))...)
}

func (e *estimator) reset() {
	for _, id := range e.noted {
		e.known[id] = nil
	}
	for _, b := range e.work {
		e.reached[b.ID] = false
	}
	e.noted, e.work = e.noted[:0], e.work[:0]
}

func (e *estimator) note(v, is *ir.Value) {
	e.known[v.ID] = is
	e.noted = append(e.noted, v.ID)
}

func (e *estimator) reach(b *ir.Block) {
	if !e.reached[b.ID] {
		e.reached[b.ID] = true
		e.work = append(e.work, b)
	}
}

func (e *estimator) value(v *ir.Value) *ir.Value {
	if !v.IsConst() && e.known[v.ID] != nil {
		return e.known[v.ID]
	}
	return v
}

// inSlot reports whether p points into a stack slot, which may become registers once the callee is inlined.
func (e *estimator) inSlot(p *ir.Value) bool { return e.value(p).Op == ir.OpAlloca }

func (e *estimator) instrCost(v *ir.Value) int {
	switch v.Op {
	case ir.OpCondBr, ir.OpSwitch:
		if edge := edit.TakenEdge(v, e.value(v.Arg(0))); edge >= 0 {
			e.reach(v.Block().Succs()[edge])
			return 0
		}
	case ir.OpLoad, ir.OpStore:
		if v.Op == ir.OpLoad && v.IsSimple() {
			if c := edit.FoldLoad(v.Type, e.value(v.Arg(0))); c != nil {
				e.note(v, c)
				return 0
			}
		}
		if e.inSlot(v.Pointer()) && v.IsSimple() {
			return 0
		}
	case ir.OpCall, ir.OpInvoke:
		if v.Op == ir.OpInvoke {
			e.reach(v.Block().Succs()[0])
			e.reach(v.Block().Succs()[1])
		}
		if !v.Arg(0).IsConst() && e.value(v.Arg(0)).IsConst() {
			return analysis.CodeSize(v) + callPenalty - indirectCallBonus
		}
		return analysis.CodeSize(v) + callPenalty
	default:
		if result := e.fold(v); result != nil {
			e.note(v, result)
			return 0
		}
	}
	if v.Op.IsTerminator() {
		for _, succ := range v.Block().Succs() {
			e.reach(succ)
		}
	}
	return analysis.CodeSize(v)
}

func (e *estimator) fold(v *ir.Value) *ir.Value {
	var args [3]*ir.Value
	if v.NumArgs() > len(args) || v.NumArgs() == 0 {
		return nil
	}
	for i, arg := range v.Args() {
		args[i] = e.value(arg)
	}
	switch {
	case v.Op == ir.OpIsConstant && args[0].Op == ir.OpConstInt:
		return ir.ConstBool(true)
	case args[0].Op != ir.OpAlloca:
		return v.FoldWith(args[:v.NumArgs()]...)
	case v.Op == ir.OpGEP && args[v.NumArgs()-1].IsConst():
		return args[0]
	case v.Op == ir.OpICmp && v.Pred.IsEquality() && args[1].IsZero():
		return ir.ConstBool(v.Pred == ir.NE)
	}
	return nil
}
