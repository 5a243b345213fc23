package loop

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/libc"
	"gocc/midend/internal/match"
)

// callStrlen computes the results of a loop that only steps over bytes until one is zero, and reports whether l is one:
//
//	while (*p) p++;   =>   p += strlen(p);
func callStrlen(l *pass.Loop) bool {
	body, f := l.Header, l.Func
	edge := match.ExitEdge(l, body)
	if len(l.Blocks) > 1 || edge < 0 || !body.Succs()[edge].HasPhis() || hasSideEffects(l) || !allExitValuesEvolve(l, body, edge) {
		return false
	}
	test := body.Terminator().Arg(0)
	if test.Op != ir.OpICmp || !test.Pred.IsEquality() || (test.Pred == ir.EQ) != (edge == 0) || !test.Arg(1).IsZero() {
		return false
	}
	load := test.Arg(0)
	if load.Op != ir.OpLoad || load.Type != ir.I8 || l.IsInvariant(load) {
		return false
	}
	address, affine := analysis.EvolutionOf(l, load.Pointer())
	signature := libc.Signature("strlen")
	if stride, constant := address.Stride(); !affine || !constant || stride != 1 {
		return false
	}
	if own := f.Module().Lookup("strlen"); own != nil && (!own.IsDeclaration() || own.Type != signature) {
		return false
	}
	b := ir.Before(l.Preheader().Terminator())
	b.Loc = load.Loc
	attrs := ir.Attributes{Func: ir.NoUnwind | ir.WillReturn, Memory: ir.NoMemory &^ ir.NoArgRead}.WithParam(0, ir.ParamAttrs{Flags: ir.NoCapture})
	length := b.Call(signature, f.Declare("strlen", signature, attrs), edit.Expand(b, address.Start, ir.Ptr))
	setExitValues(l, edge, func() *ir.Value { return length })
	// Nothing uses the loop any more, and it is known to end.
	body.Terminator().Flags |= ir.MustProgress
	return true
}
