package cfg

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// PartiallyInlineLibCalls computes a square root with the machine's instruction, and calls the library only to set errno:
//
//	y = sqrt(x);   =>   y = x < 0 ? sqrt(x) : llvm.sqrt(x);
type PartiallyInlineLibCalls struct{ pass.Parallel }

func (PartiallyInlineLibCalls) Name() string { return "partially-inline-libcalls" }

func (PartiallyInlineLibCalls) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if module := f.Module(); module.Lookup("sqrt") == nil && module.Lookup("sqrtf") == nil {
		return pass.PreserveAll()
	}
	var calls []*ir.Value
	for v := range f.Instrs() {
		if name := analysis.LibraryCall(v); (name == "sqrt" || name == "sqrtf") && !v.Has(ir.MustTail) {
			calls = append(calls, v)
		}
	}
	for i := len(calls) - 1; i >= 0; i-- {
		guardSqrt(calls[i])
	}
	am.Count("square roots inlined", len(calls))
	return pass.PreserveIf(calls != nil)
}

func guardSqrt(call *ir.Value) {
	const rareWeight, usualWeight = 1, 2000
	head, x := call.Block(), call.Arg(1)
	tail := head.SplitBefore(call.Next(), "sqrt.done")
	slow := head.SplitBefore(call, "sqrt.negative")
	head.Terminator().Erase()
	b := ir.AtEnd(head)
	b.Loc = call.Loc
	root := b.Emit(ir.OpSqrt, call.Flags&ir.FastMath, call.Type, x)
	b.CondBr(b.Cmp(ir.FOLT, x, ir.Zero(x.Type)), slow, tail).SetWeights([]uint32{rareWeight, usualWeight})
	result := tail.NewPhi(call.Type)
	call.ReplaceUses(result)
	result.SetIncoming(slow, call)
	result.SetIncoming(head, root)
}
