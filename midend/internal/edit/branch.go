package edit

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
)

// TakenEdge returns the outgoing edge that a terminator takes when its first operand is the constant c, or -1 if that is not known.
func TakenEdge(terminator, c *ir.Value) int {
	if c.IsUndefined() {
		c = ir.Zero(c.Type)
	}
	switch {
	case terminator.Op == ir.OpIndirectBr && c.Op == ir.OpBlockAddress:
		return slices.Index(terminator.Block().Succs(), c.AddressedBlock())
	case c.Op != ir.OpConstInt:
	case terminator.Op == ir.OpCondBr:
		return 1 - int(c.Uint())
	case terminator.Op == ir.OpSwitch:
		for i := 1; i < terminator.NumArgs(); i++ {
			if terminator.Arg(i) == c {
				return i
			}
		}
		return 0
	}
	return -1
}

// FoldBranch replaces a choice that is already made, or makes no difference, by a plain branch.
func FoldBranch(b *ir.Block) bool {
	terminator, succs := b.Terminator(), b.Succs()
	if terminator.Op != ir.OpCondBr && terminator.Op != ir.OpSwitch && terminator.Op != ir.OpIndirectBr || len(succs) == 0 {
		return false
	}
	edge := TakenEdge(terminator, terminator.Arg(0))
	if edge < 0 && slices.ContainsFunc(succs, func(succ *ir.Block) bool { return succ != succs[0] }) {
		return false
	}
	KeepEdge(b, max(edge, 0))
	return true
}

// KeepEdge makes b take its outgoing edge i always, and deletes the condition if it is then dead.
func KeepEdge(b *ir.Block, i int) {
	cond := b.Terminator().Arg(0)
	b.KeepSucc(i)
	b.Terminator().Flags &^= LoopPromises // it may have spoken of an edge that is gone
	EraseIfDead(cond)
}

// LoopPromises are the flags that allow a loop to be changed. On a terminator, they must hold for each loop that it has a back edge to.
const LoopPromises = ir.MustProgress | ir.MustVectorize | ir.Independent

// TakeLoopFlags gives a terminator the flags of another, whose edges it is taking over. Its own promises
// mean nothing where it has no back edge, and may be left over from other edges, so they are replaced.
func TakeLoopFlags(terminator, from *ir.Value) {
	terminator.Flags = terminator.Flags&^LoopPromises | from.Flags&ir.LoopFlags
}

// CutAt replaces v, which is no phi, and the rest of its block by unreachable.
func CutAt(v *ir.Value) {
	b, loc := v.Block(), v.Loc
	for rest := range b.Backward() {
		rest.Erase()
		if rest == v {
			break
		}
	}
	build := ir.AtEnd(b)
	build.Loc = loc
	build.Unreachable()
}

// OnEdge returns what v is when control enters b by its incoming edge slot.
func OnEdge(v *ir.Value, b *ir.Block, slot int) *ir.Value {
	if v.Op == ir.OpPhi && v.Block() == b {
		return v.Arg(slot)
	}
	return v
}

// PhiOperands returns what the phis of its target receive along outgoing edge i of b.
func PhiOperands(b *ir.Block, i int) (operands []*ir.Value) {
	for phi := range b.Succs()[i].Phis() {
		operands = append(operands, phi.Arg(b.SuccSlot(i)))
	}
	return operands
}

// SetPhiOperands is the inverse of [PhiOperands].
func SetPhiOperands(b *ir.Block, i int, operands []*ir.Value) {
	phi := b.Succs()[i].First()
	for _, operand := range operands {
		phi.SetArg(b.SuccSlot(i), operand)
		phi = phi.Next()
	}
}

// Redirect points outgoing edge i of b at target, whose phis receive operands along it.
func Redirect(b *ir.Block, i int, target *ir.Block, operands []*ir.Value) {
	b.SetSucc(i, target)
	SetPhiOperands(b, i, operands)
}

// Reterminate erases b's terminator and returns a builder, at its location, for the new one.
func Reterminate(b *ir.Block) *ir.Builder {
	build := ir.AtEnd(b)
	build.Loc = b.Terminator().Loc
	b.Terminator().Erase()
	return build
}

// OnlyPred returns the source of b's only incoming edge, or nil.
func OnlyPred(b *ir.Block) *ir.Block {
	if preds := b.Preds(); len(preds) == 1 {
		return preds[0]
	}
	return nil
}

// OnlySucc returns the target of the plain branch that ends b, or nil.
func OnlySucc(b *ir.Block) *ir.Block {
	if b.Terminator().Op == ir.OpBr {
		return b.Succs()[0]
	}
	return nil
}

// CanMergeSucc reports whether b's successor can be appended to it.
func CanMergeSucc(b *ir.Block) bool {
	succ := OnlySucc(b)
	return succ != nil && succ != b && len(succ.Preds()) == 1 && !succ.IsAddressTaken()
}

// CanDuplicate reports whether a second copy of the instruction v may exist in its function.
// A second setjmp would be another place to return to. Inline assembly must allow for copies, as gcc makes them too.
func CanDuplicate(v *ir.Value) bool {
	switch v.Op {
	case ir.OpIndirectBr, ir.OpCallBr, ir.OpInvoke, ir.OpLandingPad, ir.OpAlloca:
		return false
	case ir.OpCall:
		return !v.CallHas(ir.ReturnsTwice) && !v.Has(ir.MustTail)
	}
	return true
}

// Prune erases the unreachable blocks of f. It returns, by block ID, whether a
// back edge leads to each other block, and whether anything was erased.
func Prune(f *ir.Func) (headers []bool, changed bool) {
	const unseen, open, closed = 0, 1, 2
	type frame struct {
		block *ir.Block
		next  int
	}
	state, headers := make([]uint8, f.NumBlocks()), make([]bool, f.NumBlocks())
	state[f.Entry().ID] = open
	for stack := append(make([]frame, 0, 32), frame{f.Entry(), 0}); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.block.Succs()) {
			state[top.block.ID] = closed
			stack = stack[:len(stack)-1]
			continue
		}
		succ := top.block.Succs()[top.next]
		top.next++
		switch state[succ.ID] {
		case unseen:
			state[succ.ID] = open
			stack = append(stack, frame{succ, 0})
		case open:
			headers[succ.ID] = true
		}
	}
	for b := range f.Blocks() {
		if state[b.ID] == unseen {
			b.Discard()
			changed = true
		}
	}
	return headers, changed
}

// IsRepeatable reports whether a call writes nothing and would, in the same memory, return the same again.
func IsRepeatable(call *ir.Value) bool {
	if call.MayWrite() || call.Type == ir.Void || call.Arg(0).Op == ir.OpInlineAsm {
		return false
	}
	return CanDuplicate(call) && !analysis.IsAllocation(call)
}
