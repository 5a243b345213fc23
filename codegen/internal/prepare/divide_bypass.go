package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// BypassSlowDivision divides in a narrower type when both operands turn out to fit it, if the machine is
// much quicker there. They are then not negative either, so an unsigned division serves for a signed one.
type BypassSlowDivision struct {
	pass.Parallel
	Targets Targets
}

// Name implements [pass.Pass].
func (BypassSlowDivision) Name() string { return "bypass-slow-division" }

// A division stands for the quotient and the remainder that one instruction yields.
type division struct {
	block  *ir.Block
	x, y   *ir.Value
	signed bool
}

// Run implements [pass.Pass].
func (p BypassSlowDivision) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	if f.Has(ir.OptSize | ir.MinSize | ir.Cold) {
		return pass.PreserveAll()
	}
	target := p.Targets(f)
	var order []division
	results := map[division][]*ir.Value{}
	for v := range f.Instrs() {
		if !v.Op.IsDivision() || v.Arg(1).IsConst() {
			continue
		}
		narrow := target.QuickerDivision(v.Type)
		if narrow == nil || !mayFit(v.Arg(0), narrow) || !mayFit(v.Arg(1), narrow) {
			continue
		}
		d := division{v.Block(), v.Arg(0), v.Arg(1), v.Op == ir.OpSDiv || v.Op == ir.OpSRem}
		if results[d] == nil {
			order = append(order, d)
		}
		results[d] = append(results[d], v)
	}
	// From the last, so that splitting a block moves each instruction once.
	for _, d := range slices.Backward(order) {
		bypass(results[d], target.QuickerDivision(results[d][0].Type))
	}
	return pass.PreserveIf(len(order) > 0)
}

// mayFit guesses that what comes from mixing bits is a hash, for which the test would be wasted.
func mayFit(v *ir.Value, t *ir.Type) bool {
	return v.Op != ir.OpXor && analysis.KnownBits(v).One>>t.Bits == 0
}

// bypass guards the results of one division, which are in the order of their block.
// The later ones move up to the first, which is undefined for just the same operands.
func bypass(results []*ir.Value, quick *ir.Type) {
	first, t := results[0], results[0].Type
	head, x, y := first.Block(), first.Arg(0), first.Arg(1)
	join := head.SplitBefore(first, "div.done")
	narrow := head.Func.NewBlockAfter("div.narrow", head)
	wide := head.Func.NewBlockAfter("div.wide", narrow)
	head.Terminator().Erase()
	b := ir.AtEnd(head)
	b.Loc = first.Loc
	either := b.Emit(ir.OpFreeze, 0, t, b.Binary(ir.OpOr, 0, x, y))
	b.CondBr(b.Cmp(ir.EQ, b.Binary(ir.OpLShr, 0, either, ir.ConstInt(t, int64(quick.Bits))), ir.Zero(t)), narrow, wide)
	b.SetAtEnd(wide)
	wideEnd := b.Br(join)
	b.SetAtEnd(narrow)
	b.SetBefore(b.Br(join))
	x, y = b.Cast(ir.OpTrunc, x, quick), b.Cast(ir.OpTrunc, y, quick)
	for _, v := range results {
		op := ir.OpUDiv
		if isRemainder(v) {
			op = ir.OpURem
		}
		phi := join.NewPhi(t)
		v.ReplaceUses(phi)
		v.MoveBefore(wideEnd)
		phi.SetIncoming(wide, v)
		phi.SetIncoming(narrow, b.Cast(ir.OpZExt, b.Binary(op, 0, x, y), t))
	}
}
