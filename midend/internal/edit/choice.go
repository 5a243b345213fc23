package edit

import "gocc/ir"

// ChoiceCondition returns the boolean by which v chooses between two scalars, as a select or an extension does, or nil.
func ChoiceCondition(v *ir.Value) *ir.Value {
	isChoice := v.Op == ir.OpSelect || v.Op == ir.OpZExt || v.Op == ir.OpSExt
	// A select of booleans stands for && or ||, which the back end already branches on.
	if !isChoice || v.Type.IsVector() || v.Type == ir.I1 || v.Arg(0).Type != ir.I1 || !v.Arg(0).IsInstr() {
		return nil
	}
	return v.Arg(0)
}

// Unspeculate turns a choice into a diamond and a phi. The later choices of its block by the same condition share the branch, where they can.
func Unspeculate(choice *ir.Value) {
	// window bounds the search for those.
	const window = 16
	cond, top := ChoiceCondition(choice), choice.Block()
	join := top.SplitBefore(choice, "select.end")
	ifFalse := top.Func.NewBlockAfter("select.false", top)
	ifTrue := top.Func.NewBlockAfter("select.true", top)
	b := Reterminate(top)
	b.Loc = choice.Loc
	// A choice by poison is only poison, but a branch on it would be undefined.
	branch := b.CondBr(Freeze(b, cond), ifTrue, ifFalse)
	if choice.Op == ir.OpSelect {
		branch.SetWeights(choice.Weights())
	}
	for _, arm := range []*ir.Block{ifTrue, ifFalse} {
		b.SetAtEnd(arm)
		b.Br(join)
	}
	seen := 0
	for v := range join.Instrs() {
		seen++
		switch {
		case seen > window:
			return
		case usesResultOf(v, join):
		case ChoiceCondition(v) == cond:
			x, y := alternatives(v)
			phi := join.NewPhi(v.Type)
			phi.SetIncoming(ifTrue, x)
			phi.SetIncoming(ifFalse, y)
			Replace(v, phi)
		case v.Op.IsPure() && v.IsSpeculatable():
			v.MoveBefore(branch) // a later choice may be of this value
		}
	}
}

func usesResultOf(v *ir.Value, b *ir.Block) bool {
	for _, arg := range v.Args() {
		if arg.Block() == b {
			return true
		}
	}
	return false
}

func alternatives(choice *ir.Value) (ifTrue, ifFalse *ir.Value) {
	if choice.Op == ir.OpSelect {
		return choice.Arg(1), choice.Arg(2)
	}
	return ir.FoldOp(choice.Op, choice.Type, ir.ConstBool(true)), ir.Zero(choice.Type)
}
