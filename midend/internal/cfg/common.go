package cfg

import (
	"gocc/ir"
	"gocc/midend/internal/edit"
)

// canShare reports whether one instruction can do the work of both v and w, given the same operands.
func canShare(v, w *ir.Value) bool {
	if v.Op != w.Op || v.Op == ir.OpPhi || v.Op.IsTerminator() || !edit.CanDuplicate(v) {
		return false
	}
	return v.SameOperation(w) && (v.Op != ir.OpCall || v.Arg(0) == w.Arg(0) && v.Arg(0).Op != ir.OpInlineAsm)
}

// differingOperand returns the only operand in which v and w differ: -1 if there is none, -2 if there are several.
func differingOperand(v, w *ir.Value) int {
	at := -1
	for i, arg := range v.Args() {
		if arg != w.Arg(i) {
			if at != -1 {
				return -2
			}
			at = i
		}
	}
	return at
}

// hoistCommon moves the instructions that both successors of b start with into b.
func hoistCommon(b *ir.Block) (changed bool) {
	left, right := b.Succs()[0], b.Succs()[1]
	if len(left.Preds()) != 1 || len(right.Preds()) != 1 {
		return false
	}
	for {
		v, w := left.First(), right.First()
		if !canShare(v, w) || differingOperand(v, w) != -1 {
			return changed
		}
		// Either way it was the next thing to run, so even one with effects may move. It promises only what both did.
		v.MoveBefore(b.Terminator())
		v.Intersect(w)
		w.Replace(v)
		changed = true
	}
}

// sinkCommon moves an instruction that ends both b and the other predecessor of its successor into that successor.
// The two may differ in one operand, which then needs a phi, but leaves arms that are more often empty enough for a select.
func sinkCommon(b *ir.Block) bool {
	join := b.Succs()[0]
	if len(join.Preds()) != 2 {
		return false
	}
	left, right := join.Preds()[0], join.Preds()[1]
	if edit.OnlySucc(left) == nil || edit.OnlySucc(right) == nil || left == join || right == join {
		return false
	}
	v, w := left.Terminator().Prev(), right.Terminator().Prev()
	if v == nil || w == nil || !canShare(v, w) {
		return false
	}
	var merge *ir.Value
	if v.HasUses() || w.HasUses() {
		if !v.HasOneUse() || !w.HasOneUse() {
			return false
		}
		merge = v.FirstUse().User()
		if merge != w.FirstUse().User() || merge.Op != ir.OpPhi || merge.Block() != join {
			return false
		}
	}
	at := differingOperand(v, w)
	if at == -2 || at >= 0 && !canVary(v, w, at) || usesBlock(v, join) || usesBlock(w, join) {
		return false
	}
	if at >= 0 {
		phi := join.NewPhi(v.Arg(at).Type)
		phi.SetArg(0, v.Arg(at))
		phi.SetArg(1, w.Arg(at))
		v.SetArg(at, phi)
	}
	v.MoveBefore(join.FirstNonPhi())
	v.Intersect(w)
	if merge != nil {
		merge.Replace(v)
	}
	w.Erase()
	return true
}

// usesBlock reports whether an operand of v is computed in b, as happens at the end of a loop that b heads.
func usesBlock(v *ir.Value, b *ir.Block) bool {
	for _, arg := range v.Args() {
		if arg.Block() == b {
			return true
		}
	}
	return false
}

// canVary reports whether operand i of v and w loses nothing by coming from a phi.
func canVary(v, w *ir.Value, i int) bool {
	switch v.Op {
	case ir.OpStore:
		return i == 0
	case ir.OpCall:
		return v.Arg(i).Type != ir.Ptr || v.Arg(i).IsConst() && w.Arg(i).IsConst()
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		return true
	}
	return (v.Op.IsCast() || v.Op.IsBinary() || v.Op == ir.OpICmp) && !v.Arg(i).IsConst() && !w.Arg(i).IsConst()
}
