package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// CodeGenPrepare undoes the canonical forms that suit the optimizer but not the machine.
type CodeGenPrepare struct {
	pass.Parallel
	Targets Targets
}

// Name implements [pass.Pass].
func (CodeGenPrepare) Name() string { return "codegenprepare" }

// Run implements [pass.Pass].
func (p CodeGenPrepare) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	target, changed := p.Targets(f), false
	for b := range f.Blocks() {
		changed = deriveOffsetPhis(b, target) || changed
		changed = returnAfterTailCalls(b) || changed
	}
	for b := range f.Blocks() {
		for splitCondition(b) {
			changed = true
		}
	}
	for v := range f.Instrs() {
		changed = joinLoad(v) || selectOperand(v) || changed
	}
	for b := range f.Blocks() {
		changed = testNextValue(b) || delayTest(b) || changed
	}
	for b := range f.Blocks() {
		changed = delaySteps(b) || changed
		for phi := range b.Phis() {
			changed = delayIncrement(phi) || changed
		}
	}
	return pass.PreserveIf(changed)
}

// deriveOffsetPhis replaces a pointer phi that is always a constant away from another by
// an offset from that one, which addressing modes add for free. Rotating a loop makes them.
func deriveOffsetPhis(b *ir.Block, target Target) (changed bool) {
	const mostPhis = 32
	var pointers []*ir.Value
	for phi := range b.Phis() {
		if phi.Type == ir.Ptr && len(pointers) < mostPhis {
			pointers = append(pointers, phi)
		}
	}
	for _, phi := range pointers {
		for _, base := range pointers {
			if offset, ok := distance(base, phi); ok && target.AddsToAddress(offset) {
				phi.Replace(ir.Before(b.Start()).PtrAdd(0, base, offset))
				changed = true
				break
			}
		}
	}
	return changed
}

// distance returns how far each operand of phi is beyond that of the phi base, if that is always the same.
func distance(base, phi *ir.Value) (offset int64, ok bool) {
	if base == phi || base.IsErased() {
		return 0, false
	}
	for i, arg := range phi.Args() {
		if arg.Op != ir.OpGEP || arg.NumArgs() != 2 || arg.Arg(0) != base.Arg(i) || arg.Arg(1).Op != ir.OpConstInt {
			return 0, false
		}
		own := arg.GEPOffset(nil)
		if i > 0 && own != offset {
			return 0, false
		}
		offset = own
	}
	return offset, true
}

// returnAfterTailCalls copies a block that only returns into each predecessor that ends in a tail call.
func returnAfterTailCalls(b *ir.Block) (changed bool) {
	ret := b.Terminator()
	first := b.FirstNonPhi()
	for first.Op == ir.OpLifetimeEnd {
		first = first.Next()
	}
	if ret.Op != ir.OpRet || first != ret || b.IsAddressTaken() {
		return false
	}
	for _, pred := range slices.Clone(b.Preds()) {
		branch := pred.Terminator()
		call := branch.Prev()
		if branch.Op != ir.OpBr || call == nil || call.Op != ir.OpCall || call.Flags&(ir.Tail|ir.MustTail) == 0 {
			continue
		}
		var result *ir.Value
		if ret.NumArgs() > 0 {
			result = ret.Arg(0)
			if result.Op == ir.OpPhi && result.Block() == b {
				result = result.Arg(pred.SuccSlot(0))
			}
			if result != call {
				continue
			}
		}
		branch.Erase()
		build := ir.AtEnd(pred)
		build.Loc = ret.Loc
		build.Ret(result)
		changed = true
	}
	if changed && len(b.Preds()) == 0 {
		b.Erase()
	}
	return changed
}

// splitCondition branches on each of two comparisons in turn, rather than computing their and or their or.
func splitCondition(b *ir.Block) bool {
	branch := b.Terminator()
	if branch.Op != ir.OpCondBr || b.Succs()[0] == b.Succs()[1] {
		return false
	}
	cond := branch.Arg(0)
	x, y, isAnd, ok := logicalOperands(cond)
	if !ok || cond.Block() != b || !isCondition(x) && !isCondition(y) {
		return false
	}
	inputs, ifTrue, ifFalse, weights := phiInputsOf(b), b.Succs()[0], b.Succs()[1], branch.Weights()
	second := b.Func.NewBlockAfter("cond.second", b)
	build := ir.AtEnd(second)
	build.Loc = branch.Loc
	last := build.CondBr(y, ifTrue, ifFalse)
	last.SetWeights(weights)
	inputs.restore(last)
	if isAnd {
		b.SetSucc(0, second)
	} else {
		b.SetSucc(1, second)
	}
	branch.SetArg(0, x)
	cond.Erase()
	sinkOperands(last, b)
	return true
}

func logicalOperands(v *ir.Value) (x, y *ir.Value, isAnd, ok bool) {
	switch {
	case !v.HasOneUse():
	case v.Op == ir.OpAnd || v.Op == ir.OpOr:
		return v.Arg(0), v.Arg(1), v.Op == ir.OpAnd, true
	case v.Op == ir.OpSelect && v.Arg(2).IsZero():
		return v.Arg(0), v.Arg(1), true, true
	case v.Op == ir.OpSelect && v.Arg(1).IsOne():
		return v.Arg(0), v.Arg(2), false, true
	}
	return nil, nil, false, false
}

func isCondition(v *ir.Value) bool {
	_, _, _, isLogical := logicalOperands(v)
	return v.Op == ir.OpICmp || v.Op == ir.OpFCmp || isLogical
}

// sinkOperands moves to user's block the pure computations in from that only it needs.
func sinkOperands(user *ir.Value, from *ir.Block) {
	for _, arg := range user.Args() {
		if arg.Block() == from && arg.Op.IsPure() && arg.HasOneUse() {
			arg.MoveBefore(user)
			sinkOperands(arg, from)
		}
	}
}

// joinLoad moves an extension up to the load that only it uses, so that they become one instruction.
func joinLoad(v *ir.Value) bool {
	if v.Op != ir.OpZExt && v.Op != ir.OpSExt {
		return false
	}
	load := v.Arg(0)
	if load.Op != ir.OpLoad || !load.HasOneUse() || load.Next() == v {
		return false
	}
	v.MoveBefore(load.Next())
	return true
}

// selectOperand takes the choice out of the chain that a conditional floating-point sum waits for:
//
//	select %c, (fadd %sum, %x), %sum   =>   fadd %sum, (select %c, %x, -0.0)
func selectOperand(v *ir.Value) bool {
	if v.Op != ir.OpSelect || v.Type != ir.Float && v.Type != ir.Double {
		return false
	}
	for arm := 1; arm <= 2; arm++ {
		step, sum := v.Arg(arm), v.Arg(3-arm)
		if step.Op != ir.OpFAdd && step.Op != ir.OpFSub || !step.HasOneUse() || sum.Op != ir.OpPhi {
			continue
		}
		x, neutral := step.Arg(1), ir.Zero(v.Type)
		if step.Op == ir.OpFAdd {
			neutral = ir.FoldOp(ir.OpFNeg, v.Type, neutral) // only -0.0 leaves both zeros as they are
			if x == sum {
				step.SwapArgs(0, 1)
				x = step.Arg(1)
			}
		}
		if step.Arg(0) == sum && isQuiet(sum, map[*ir.Value]bool{}) {
			step.Unbind()
			v.SetArg(arm, x)
			v.SetArg(3-arm, neutral)
			v.ReplaceUses(step)
			v.Flags, step.Flags = 0, 0
			step.MoveBefore(v.Next())
			step.SetArg(1, v)
			return true
		}
	}
	return false
}

// isQuiet reports whether v is never a signalling NaN, which adding zero would change.
func isQuiet(v *ir.Value, seen map[*ir.Value]bool) bool {
	const mostChoices = 16
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFMulAdd, ir.OpSIToFP:
		return true
	case ir.OpConstFloat:
		return ir.FoldCmp(ir.FORD, v, v).IsOne()
	case ir.OpPhi, ir.OpSelect:
		if seen[v] {
			return true
		}
		seen[v] = true
		for _, arg := range v.Args() {
			if arg.Type == v.Type && (len(seen) > mostChoices || !isQuiet(arg, seen)) {
				return false
			}
		}
		return true
	}
	return false
}
