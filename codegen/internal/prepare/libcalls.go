package prepare

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// PartiallyInlineLibCalls computes a square root with the instruction, and calls the C
// library only for a negative argument, for which it must set errno.
type PartiallyInlineLibCalls struct{ pass.Parallel }

// Name implements [pass.Pass].
func (PartiallyInlineLibCalls) Name() string { return "partially-inline-libcalls" }

// Run implements [pass.Pass].
func (PartiallyInlineLibCalls) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var calls []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpCall && v.NumArgs() == 2 && v.Type == v.Arg(1).Type && v.Type.IsFloat() && !v.Has(ir.MustTail) {
			if name := analysis.LibraryCall(v); name == "sqrt" && v.Type == ir.Double || name == "sqrtf" && v.Type == ir.Float {
				calls = append(calls, v)
			}
		}
	}
	for _, call := range calls {
		const rarely = 1 << 12
		head, x := call.Block(), call.Arg(1)
		slow := head.SplitBefore(call, "sqrt.negative")
		join := slow.SplitBefore(call.Next(), "sqrt.done")
		head.Terminator().Erase()
		b := ir.AtEnd(head)
		b.Loc = call.Loc
		root := b.Emit(ir.OpSqrt, 0, x.Type, x)
		b.CondBr(b.Cmp(ir.FOLT, x, ir.Zero(x.Type)), slow, join).SetWeights([]uint32{1, rarely})
		result := join.NewPhi(x.Type)
		call.ReplaceUses(result)
		result.SetIncoming(head, root)
		result.SetIncoming(slow, call)
	}
	return pass.PreserveIf(len(calls) > 0)
}
