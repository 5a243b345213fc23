package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// PartiallyInlineLibCalls does the usual case of a library call in place. It calls sqrt only for a
// negative argument, for which errno must be set, and compares with a literal only if the first bytes are equal.
type PartiallyInlineLibCalls struct{ pass.Parallel }

// Name implements [pass.Pass].
func (PartiallyInlineLibCalls) Name() string { return "partially-inline-libcalls" }

// Run implements [pass.Pass].
func (PartiallyInlineLibCalls) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var calls []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpCall && !v.Has(ir.MustTail) && (isSquareRoot(v) || comparesWithLiteral(v) && !f.Has(ir.OptSize|ir.MinSize|ir.Cold)) {
			calls = append(calls, v)
		}
	}
	for _, call := range slices.Backward(calls) {
		b, x := ir.Before(call), call.Arg(1)
		if isSquareRoot(call) {
			const rarely = 1 << 12
			callOnlyIf(call, b.Cmp(ir.FOLT, x, ir.Zero(x.Type)), b.Emit(ir.OpSqrt, 0, x.Type, x), rarely)
		} else {
			const sometimes = 3
			difference := b.Binary(ir.OpSub, 0, firstByte(b, x), firstByte(b, call.Arg(2)))
			callOnlyIf(call, b.Cmp(ir.EQ, difference, ir.Zero(ir.I32)), difference, sometimes)
		}
	}
	return pass.PreserveIf(len(calls) > 0)
}

func isSquareRoot(call *ir.Value) bool {
	name := analysis.LibraryCall(call)
	// The instruction would be free to move past a change of the rounding mode.
	return (name == "sqrt" || name == "sqrtf") && !call.Block().Func.Has(ir.StrictFP)
}

// comparesWithLiteral reports whether call compares at least one byte with read-only data.
func comparesWithLiteral(call *ir.Value) bool {
	name := analysis.LibraryCall(call)
	return (name == "strcmp" || name == "strncmp" && call.Arg(3).Op == ir.OpConstInt && !call.Arg(3).IsZero()) &&
		(constantByte(call.Arg(1)) != nil || constantByte(call.Arg(2)) != nil)
}

func constantByte(p *ir.Value) *ir.Value {
	if g, offset := p.SymbolOffset(); g != nil && g.Constant && g.Init != nil && !g.IsInterposable() {
		return ir.FoldLoad(ir.I8, g.Init, offset)
	}
	return nil
}

func firstByte(b *ir.Builder, p *ir.Value) *ir.Value {
	x := constantByte(p)
	if x == nil {
		x = b.Load(ir.I8, p, 1)
	}
	return b.Cast(ir.OpZExt, x, ir.I32)
}

// callOnlyIf guards call by cond. Otherwise, at the given odds to one, its result is shortcut.
func callOnlyIf(call, cond, shortcut *ir.Value, odds uint32) {
	head := call.Block()
	join := head.SplitBefore(call.Next(), "libcall.done")
	slow := head.SplitBefore(call, "libcall")
	head.Terminator().Erase()
	b := ir.AtEnd(head)
	b.Loc = call.Loc
	b.CondBr(cond, slow, join).SetWeights([]uint32{1, odds})
	result := join.NewPhi(call.Type)
	call.ReplaceUses(result)
	result.SetIncoming(head, shortcut)
	result.SetIncoming(slow, call)
}
