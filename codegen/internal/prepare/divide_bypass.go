package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// BypassSlowDivision divides in 32 bits when both operands of a 64-bit division turn out to
// fit. On Intel's processors before Ice Lake that is about three times as quick.
type BypassSlowDivision struct{ pass.Parallel }

// Name implements [pass.Pass].
func (BypassSlowDivision) Name() string { return "bypass-slow-division" }

// A division stands for the quotient and the remainder that one instruction yields.
type division struct {
	block  *ir.Block
	x, y   *ir.Value
	signed bool
}

// Run implements [pass.Pass].
func (BypassSlowDivision) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	if f.Has(ir.OptSize | ir.MinSize | ir.Cold) {
		return pass.PreserveAll()
	}
	var order []division
	results := map[division][]*ir.Value{}
	for v := range f.Instrs() {
		if isDivision(v) && v.Type == ir.I64 && mayBeSmall(v.Arg(0)) && mayBeSmall(v.Arg(1)) && !v.Arg(1).IsConst() {
			d := division{v.Block(), v.Arg(0), v.Arg(1), v.Op == ir.OpSDiv || v.Op == ir.OpSRem}
			if results[d] = append(results[d], v); len(results[d]) == 1 {
				order = append(order, d)
			}
		}
	}
	// From the last, so that splitting a block moves each instruction once.
	for _, d := range slices.Backward(order) {
		bypass(results[d])
	}
	return pass.PreserveIf(len(order) > 0)
}

// mayBeSmall guesses that what comes from mixing bits is a hash, for which the test would be wasted.
func mayBeSmall(v *ir.Value) bool {
	return v.Op != ir.OpXor && analysis.KnownBits(v).One>>32 == 0
}

// bypass guards the results of one division, which are in the order of their block.
func bypass(results []*ir.Value) {
	first := results[0]
	head, x, y := first.Block(), first.Arg(0), first.Arg(1)
	join := head.SplitBefore(first, "div.done")
	narrow := head.Func.NewBlockAfter("div.narrow", head)
	wide := head.Func.NewBlockAfter("div.wide", narrow)
	head.Terminator().Erase()
	b := ir.AtEnd(head)
	b.Loc = first.Loc
	either := b.Emit(ir.OpFreeze, 0, ir.I64, b.Binary(ir.OpOr, 0, x, y))
	b.CondBr(b.Cmp(ir.EQ, b.Binary(ir.OpLShr, 0, either, ir.ConstInt(ir.I64, 32)), ir.Zero(ir.I64)), narrow, wide)
	b.SetAtEnd(wide)
	wideEnd := b.Br(join)
	b.SetAtEnd(narrow)
	b.SetBefore(b.Br(join))
	x, y = b.Cast(ir.OpTrunc, x, ir.I32), b.Cast(ir.OpTrunc, y, ir.I32)
	for _, v := range results {
		op := ir.OpUDiv
		if isRemainder(v) {
			op = ir.OpURem
		}
		phi := join.NewPhi(ir.I64)
		v.ReplaceUses(phi)
		v.MoveBefore(wideEnd)
		phi.SetIncoming(wide, v)
		phi.SetIncoming(narrow, b.Cast(ir.OpZExt, b.Binary(op, 0, x, y), ir.I64))
	}
}
