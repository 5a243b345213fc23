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
		v.MergeLoc(w)
		w.Replace(v)
		changed = true
	}
}

// maxSinkingPhis bounds the phis of a block that instructions are sunk into. Each may need one more, which is a
// value live across the edges and a step on the way to the block's first instruction.
const maxSinkingPhis = 64

// sink moves an instruction that ends b, and the other predecessors of its only successor, into that successor.
func sink(b *ir.Block) bool {
	join := b.Succs()[0]
	if b != join.Preds()[0] { // one of them speaks for all
		return false
	}
	phis := 0
	for range join.Phis() {
		phis++
	}
	return phis < maxSinkingPhis && (sinkStores(join) || sinkCommon(join))
}

// sinkCommon moves an instruction that ends both predecessors of join into it.
// The two may differ in one operand, which then needs a phi, but leaves arms that are more often empty enough for a select.
func sinkCommon(join *ir.Block) bool {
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
	v.MoveBefore(join.Start())
	v.Intersect(w)
	v.MergeLoc(w)
	if merge != nil {
		merge.Replace(v)
	}
	w.Erase()
	return true
}

// sinkStores makes one store in join of those that end all its predecessors, if they write to the same place.
func sinkStores(join *ir.Block) bool {
	var stores []*ir.Value
	for _, b := range join.Preds() {
		store := b.Terminator().Prev()
		if b == join || edit.OnlySucc(b) == nil || store == nil || store.Op != ir.OpStore || usesBlock(store, join) {
			return false
		}
		stores = append(stores, store)
		if !canShare(stores[0], store) || !isSameAddress(stores[0].Arg(1), store.Arg(1), join) {
			return false
		}
	}
	if len(stores) < 2 || stores[0].Arg(0).Type.IsAggregate() { // a phi of those would be a copy of every member
		return false
	}
	// Each was the last thing to run before join, so nothing can tell that it now runs first in join.
	kept := stores[0]
	value := join.NewPhi(kept.Arg(0).Type)
	for i, store := range stores {
		value.SetArg(i, store.Arg(0))
	}
	kept.MoveBefore(join.Start())
	kept.SetArg(0, value)
	edit.SetArg(kept, 1, commonAddress(ir.Before(kept), stores))
	for _, store := range stores[1:] {
		kept.Intersect(store)
		kept.MergeLoc(store)
		edit.Erase(store)
	}
	return true
}

// isSameAddress reports whether p and q are one value, or are computed alike from values that join does not change.
func isSameAddress(p, q *ir.Value, join *ir.Block) bool {
	return p == q || p.Op == ir.OpGEP && p.SameOperation(q) && differingOperand(p, q) == -1 && !usesBlock(p, join)
}

// commonAddress returns the address of the stores, and computes it again if they have several copies of it.
// Its operands are there to be used, since every way here has used them.
func commonAddress(b *ir.Builder, stores []*ir.Value) *ir.Value {
	p := stores[0].Arg(1)
	flags, isShared := p.Flags, true
	for _, store := range stores {
		flags &= store.Arg(1).Flags
		isShared = isShared && store.Arg(1) == p
	}
	if isShared {
		return p
	}
	return b.GEP(flags, p.ElemType, p.Arg(0), p.AppendArgs(nil)[1:]...)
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
	case ir.OpCall:
		return v.Arg(i).Type != ir.Ptr || v.Arg(i).IsConst() && w.Arg(i).IsConst()
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		return true
	}
	return (v.Op.IsCast() || v.Op.IsBinary() || v.Op == ir.OpICmp) && !v.Arg(i).IsConst() && !w.Arg(i).IsConst()
}
