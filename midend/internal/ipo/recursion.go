package ipo

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// InlineRecursion inlines a small function into itself, which does to a recursion what unrolling
// does to a loop: one call and one frame serve several levels.
//
// It runs once tail calls have become loops. A frame grows only by its registers, so a function with
// stack slots is left alone, and the stack is no deeper than it was.
type InlineRecursion struct {
	pass.Parallel
	// Threshold is the size to which a function may grow.
	Threshold int
}

// maxLevels bounds the levels of the recursion that are added to one call.
const maxLevels = 3

func (InlineRecursion) Name() string     { return "inline-recursion" }
func (p InlineRecursion) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

func (p InlineRecursion) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	var calls []*ir.Value
	size := 0
	for v := range f.Instrs() {
		size += analysis.CodeSize(v)
		if size > p.Threshold/2 || v.Op == ir.OpAlloca || v.Op == ir.OpInvoke {
			return pass.PreserveAll()
		}
		if isCallOf(v, f) {
			calls = append(calls, v)
		}
	}
	fits := func(grown int) bool { return calls != nil && grown+len(calls)*size <= p.Threshold }
	if !fits(size) || !wantsSpeed(f) || !canTwin(f) || !mostlyRecurses(f, calls, am) {
		return pass.PreserveAll()
	}
	// A body cannot be copied while it is being changed, so the copies are of a twin that belongs to no real module.
	original := newTwin(ir.NewModule(""), f.Name(), f, nil, ir.Loc{})
	firstNew := int32(f.NumBlocks())
	for grown, level := size, 0; level < maxLevels && fits(grown); level++ {
		grown += len(calls) * size
		am.Count("recursive calls inlined", len(calls))
		var nested []*ir.Value
		for _, call := range calls {
			call.SetArg(0, original.Address())
			for _, v := range inlineCall(call) {
				if !v.IsErased() && isCallOf(v, f) {
					nested = append(nested, v)
				}
			}
		}
		calls = nested
	}
	f.RemoveUnreachable()
	mergeSeams(f, firstNew)
	am.Publish(func() any { return pass.Remark{Loc: f.Loc, Message: fmt.Sprintf("'%s' inlined into itself", f.Name())} })
	return pass.PreserveNone()
}

func isCallOf(v *ir.Value, f *ir.Func) bool {
	return v.Op == ir.OpCall && v.Callee() == f && v.ElemType == f.Type && !v.CallHas(ir.NoInline)
}

// mostlyRecurses reports whether f's calls of itself are a large part of its work, and not a rare case of it.
func mostlyRecurses(f *ir.Func, calls []*ir.Value, am *pass.FunctionAnalyses) bool {
	const leastCalls = 0.4 // for each call of f
	frequencies := analysis.Frequencies.Result(f, am)
	var own, all float32
	for _, call := range calls {
		own += frequencies.Of(call.Block())
	}
	for v := range f.Instrs() {
		if v.Op == ir.OpCall {
			all += frequencies.Of(v.Block())
		}
	}
	// Other calls take their time whatever is done here.
	return own >= leastCalls && own > all/2
}
