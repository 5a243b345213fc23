package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// inlineCall replaces a call or an invoke by a copy of its callee's body, and returns the copied instructions.
func inlineCall(call *ir.Value) (copied []*ir.Value) {
	if call.Op != ir.OpInvoke {
		return copyBody(call)
	}
	if !call.MayUnwind() {
		call.ToCall()
		return copyBody(call)
	}
	if len(call.LandingPad().Block().Preds()) > 1 {
		call.Block().Func.SeparateInvokes()
	}
	handler := detachHandler(call)
	copied = copyBody(call)
	handler.cover(copied)
	return copied
}

// copyBody is inlineCall for a plain call.
func copyBody(call *ir.Value) (copied []*ir.Value) {
	callee, head := call.Callee(), call.Block()
	caller, originals := head.Func, slices.Collect(callee.Blocks())
	cloner := ir.NewFuncCloner(callee)
	cloner.InlinedAt = call.Loc
	slots := passArguments(call, cloner)
	slots = append(slots, moveSlots(call, cloner)...)
	tail := head.SplitBefore(call, head.Name)
	cloner.Clone(originals, head)
	head.SetSucc(0, cloner.Block(callee.Entry()))
	cloner.CloneRecords(callee, caller)
	var results []*ir.Value
	dynamic := false
	for _, b := range liveCopies(originals, cloner) {
		for v := range b.Instrs() {
			v.Flags &^= ir.Tail // the callee's arguments may point into what is now this call's frame
			dynamic = dynamic || v.Op == ir.OpAlloca
			copied = append(copied, v)
		}
		if ret := b.Terminator(); ret.Op == ir.OpRet {
			results = ret.AppendArgs(results)
			edit.Reterminate(b).Br(tail)
		}
	}
	entering, leaving := ir.Before(head.Terminator()), ir.Before(call)
	for _, slot := range slots {
		leaving.Emit(ir.OpLifetimeEnd, 0, ir.Void, slot)
	}
	if dynamic {
		leaving.Emit(ir.OpStackRestore, 0, ir.Void, entering.Emit(ir.OpStackSave, 0, ir.Ptr))
	}
	call.Replace(mergeResults(tail, call.Type, results))
	return copied
}

// mergeSeams joins each block that inlining made, which is those from firstNew on, to its predecessor if only a jump is between them.
func mergeSeams(f *ir.Func, firstNew int32) {
	for b := range f.Blocks() {
		for b.Terminator().Op == ir.OpBr {
			next := b.Succs()[0]
			if next.ID < firstNew || next == b || len(next.Preds()) > 1 || next.IsAddressTaken() {
				break
			}
			b.MergeSucc()
		}
	}
}

// newSlot adds a stack slot to f.
func newSlot(f *ir.Func, t *ir.Type, count *ir.Value, align int64, name string) *ir.Value {
	slot := ir.Before(f.Entry().First()).AllocaArray(t, count, align)
	slot.Name = name
	return slot
}

// passArguments maps the callee's parameters, and returns the slots that it made for those passed in memory.
func passArguments(call *ir.Value, cloner *ir.Cloner) (slots []*ir.Value) {
	for i, param := range call.Callee().Params {
		arg := call.Arg(i + 1)
		if attrs := call.ArgAttrs(i); attrs.Flags&ir.ByVal != 0 {
			slot := newSlot(call.Block().Func, attrs.Type, ir.ConstInt(ir.I32, 1), max(attrs.Align, attrs.Type.Align()), param.Name)
			b := ir.Before(call)
			b.Emit(ir.OpLifetimeStart, 0, ir.Void, slot)
			b.Copy(ir.OpMemcpy, slot, slot.Align(), arg, 1, ir.ConstInt(ir.I64, attrs.Type.Size()))
			arg = slot
			slots = append(slots, slot)
		}
		cloner.Map(param, arg)
	}
	return slots
}

// moveSlots gives the callee's stack slots counterparts in the caller's frame. It starts the
// lifetime of those that have no markers of their own, and returns them.
func moveSlots(call *ir.Value, cloner *ir.Cloner) (started []*ir.Value) {
	for v := range call.Callee().Entry().Instrs() {
		if !v.IsStaticAlloca() {
			continue
		}
		slot, marked := newSlot(call.Block().Func, v.ElemType, v.Arg(0), v.Align(), v.Name), false
		cloner.Map(v, slot)
		for user := range v.Users() {
			marked = marked || user.Op == ir.OpLifetimeStart
		}
		if !marked {
			ir.Before(call).Emit(ir.OpLifetimeStart, 0, ir.Void, slot)
			started = append(started, slot)
		}
	}
	return started
}

// liveCopies folds the branches that the arguments have decided, and returns the copies that can still be reached.
func liveCopies(originals []*ir.Block, cloner *ir.Cloner) []*ir.Block {
	reached := make([]bool, len(originals))
	first := cloner.Block(originals[0])
	reached[0] = true
	for work := []*ir.Block{first}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if terminator := b.Terminator(); terminator.NumArgs() > 0 {
			if edge := edit.TakenEdge(terminator, terminator.Arg(0)); edge >= 0 {
				b.KeepSucc(edge)
				b.Terminator().Flags &^= edit.LoopPromises // as in edit.KeepEdge
			}
		}
		for _, succ := range b.Succs() {
			// The copies were made one after another, so their IDs are consecutive.
			if i := succ.ID - first.ID; !reached[i] {
				reached[i] = true
				work = append(work, succ)
			}
		}
	}
	var live []*ir.Block
	for i, original := range originals {
		if b := cloner.Block(original); reached[i] {
			live = append(live, b)
		} else {
			b.Discard()
		}
	}
	return live
}

// mergeResults returns the result that arrives at tail, given one for each of its predecessors.
func mergeResults(tail *ir.Block, t *ir.Type, results []*ir.Value) *ir.Value {
	switch len(results) {
	case 0:
		return ir.Poison(t)
	case 1:
		return results[0]
	}
	phi := tail.NewPhi(t)
	for i, result := range results {
		phi.SetArg(i, result)
	}
	return phi
}
