package loop

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// callStrlen computes the results of a loop that only steps over bytes until one is zero, and reports whether l is one:
//
//	while (*p) p++;   =>   p += strlen(p);
func callStrlen(l *pass.Loop) bool {
	body, f := l.Header, l.Func
	edge := match.ExitEdge(l, body)
	if len(l.Blocks) > 1 || edge < 0 || !body.Succs()[edge].HasPhis() {
		return false
	}
	load := byteThatEnds(l, edge)
	if load == nil || hasSideEffects(l) || !allExitValuesEvolve(l, body, edge) {
		return false
	}
	address, affine := analysis.EvolutionOf(l, load.Pointer())
	if stride, constant := address.Stride(); !affine || !constant || stride != 1 {
		return false
	}
	strlen, signature := edit.DeclareLibrary(f, "strlen")
	if strlen == nil {
		return false
	}
	b := ir.Before(l.Preheader().Terminator())
	b.Loc = load.Loc
	length := b.Call(signature, strlen, edit.Expand(b, address.Start, ir.Ptr))
	setExitValues(l, edge, func() *ir.Value { return length })
	// Nothing uses the loop any more, and it is known to end.
	body.Terminator().Flags |= ir.MustProgress
	return true
}

// byteThatEnds returns the load of a byte, in a loop of one block, that sends it out along edge by being zero; or nil.
func byteThatEnds(l *pass.Loop, edge int) *ir.Value {
	test, leaves := l.Header.Terminator().Arg(0), ir.NE
	if edge == 0 {
		leaves = ir.EQ
	}
	if test.Op != ir.OpICmp || test.Pred != leaves || !test.Arg(1).IsZero() {
		return nil
	}
	if load := test.Arg(0); load.Op == ir.OpLoad && load.Type == ir.I8 && !l.IsInvariant(load) {
		return load
	}
	return nil
}
