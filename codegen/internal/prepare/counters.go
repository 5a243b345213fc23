package prepare

import "gocc/ir"

// The part of [CodeGenPrepare] that lets a counter and its next value share a register.

// delaySteps moves the addition of a constant past the other uses of its operand in the
// block, as far as its own uses allow. The sum can then take the operand's register.
func delaySteps(b *ir.Block) (changed bool) {
	const mostUses = 8
	for v := range b.Backward() {
		if v.Op != ir.OpAdd && v.Op != ir.OpGEP || v.NumArgs() != 2 || !v.Arg(1).IsConst() || v.Arg(0).IsConst() {
			continue
		}
		needed, uses := b.Terminator(), 0
		if cond := needed.Prev(); needed.Op == ir.OpCondBr && cond == needed.Arg(0) && cond != v {
			needed = cond
		}
		for user := range v.Users() {
			if user.Block() == b && user.Op != ir.OpPhi && user.ComesBefore(needed) {
				needed = user
			}
		}
		for user := range v.Arg(0).Users() {
			uses++
			if uses > mostUses {
				break
			}
			if user.Block() == b && v.ComesBefore(user) && user.ComesBefore(needed) {
				v.MoveBefore(needed)
				changed = true
				break
			}
		}
	}
	return changed
}

// delayIncrement moves a loop counter's step down to where it is first needed. The old
// value is then usually dead, and the two can share a register.
func delayIncrement(phi *ir.Value) (changed bool) {
	const mostEdges = 4
	if phi.NumArgs() > mostEdges {
		return false
	}
	for i, next := range phi.Args() {
		if next.Op != ir.OpAdd && next.Op != ir.OpGEP || next.NumArgs() != 2 || next.Arg(0) != phi {
			continue
		}
		if amount := next.Arg(1); amount.Op == ir.OpPhi && amount.Block() == phi.Block() {
			continue // that would outlive its own step instead
		}
		latch := phi.Block().Preds()[i]
		first := latch.Terminator()
		for use := range next.Uses() {
			switch user := use.User(); {
			case user.Op == ir.OpPhi && use.Block() == latch:
			case user.Op != ir.OpPhi && user.Block() == latch:
				if user.ComesBefore(first) {
					first = user
				}
			case next.Block() != latch:
				first = nil
			}
			if first == nil {
				break
			}
		}
		if first != nil && next.Next() != first {
			next.MoveBefore(first)
			changed = true
		}
	}
	return changed
}

// delayTest moves the test of a counter's next value down to the branch on it, so that the step can follow.
func delayTest(b *ir.Block) bool {
	branch := b.Terminator()
	if branch.Op != ir.OpCondBr {
		return false
	}
	test := branch.Arg(0)
	if test.Op != ir.OpICmp || test.Block() != b || test.Next() == branch || !test.HasOneUse() {
		return false
	}
	if next := test.Arg(0); next.Op != ir.OpAdd && next.Op != ir.OpGEP || next.Arg(0).Op != ir.OpPhi {
		return false
	}
	test.MoveBefore(branch)
	return true
}

// testNextValue makes a loop that ends on its counter's old value test the new one:
//
//	%next = add %n, -1; icmp ne %n, 1   =>   %next = add %n, -1; icmp ne %next, 0
func testNextValue(latch *ir.Block) bool {
	branch := latch.Terminator()
	if branch.Op != ir.OpCondBr {
		return false
	}
	test := branch.Arg(0)
	if test.Op != ir.OpICmp || !test.Pred.IsEquality() || !test.HasOneUse() || test.Arg(0).Op != ir.OpPhi || test.Arg(1).Op != ir.OpConstInt {
		return false
	}
	counter := test.Arg(0)
	for i, succ := range latch.Succs() {
		if succ != counter.Block() {
			continue
		}
		if next := counter.Arg(latch.SuccSlot(i)); next.Op == ir.OpAdd && next.Arg(0) == counter && next.Arg(1).Op == ir.OpConstInt {
			next.Flags = 0 // it may overflow in the last iteration
			test.SetArg(0, next)
			test.SetArg(1, ir.FoldOp(ir.OpAdd, next.Type, test.Arg(1), next.Arg(1)))
			test.MoveBefore(branch)
			return true
		}
	}
	return false
}
