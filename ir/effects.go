package ir

import "slices"

// IsSimple reports whether a memory access may be merged, split or replaced by
// another: whether it is neither volatile, nor atomic, nor marked [NoLibCall].
func (v *Value) IsSimple() bool { return v.Flags&(Volatile|NoLibCall) == 0 && v.Ordering == NotAtomic }

// MayRead reports whether an instruction may read memory. A volatile or atomic
// access counts as both reading and writing, which keeps it in order.
func (v *Value) MayRead() bool {
	if v.Op.is(call) {
		return v.CallMemory()&NoReads != NoReads || v.copiesArgument()
	}
	return v.Op.is(reads) || !v.IsSimple()
}

// copiesArgument reports whether a call has a [ByVal] argument.
func (v *Value) copiesArgument() bool {
	for i := 1; i < v.NumArgs(); i++ {
		if v.Arg(i).Type == Ptr && v.ArgAttrs(i-1).Flags&ByVal != 0 {
			return true
		}
	}
	return false
}

// MayWrite reports whether an instruction may write memory.
func (v *Value) MayWrite() bool {
	if v.Op.is(call) {
		return v.CallMemory()&NoWrites != NoWrites
	}
	return v.Op.is(writes) || !v.IsSimple()
}

// AlwaysContinues reports whether control, having reached an instruction that
// is no terminator, surely reaches the next one. For an invoke, that is its normal successor.
func (v *Value) AlwaysContinues() bool {
	switch v.Op {
	case OpCall, OpInvoke:
		if callee := v.Arg(0); callee.Op == OpInlineAsm {
			return !callee.InlineAsm().SideEffect
		}
		return v.CallHas(WillReturn) && !v.MayUnwind()
	case OpTrap, OpDebugTrap:
		return false
	}
	return v.Flags&Volatile == 0
}

// HasSideEffects reports whether an instruction must stay even if its result is unused.
func (v *Value) HasSideEffects() bool {
	if v.Op.is(pure) {
		return false
	}
	return v.Op.is(terminator|effect) || v.MayWrite() || !v.AlwaysContinues()
}

// IsDead reports whether v is an instruction that can simply be erased.
func (v *Value) IsDead() bool { return v.firstUse == nil && v.IsInstr() && !v.HasSideEffects() }

// IsSpeculatable reports whether an instruction may run on paths where it did
// not. It knows nothing of memory, so it says no to every load.
func (v *Value) IsSpeculatable() bool {
	switch v.Op {
	case OpUDiv, OpURem:
		divisor := v.Arg(1).Splat()
		return divisor.Op == OpConstInt && !divisor.IsZero()
	case OpSDiv, OpSRem:
		divisor := v.Arg(1).Splat()
		return divisor.Op == OpConstInt && !divisor.IsZero() && !divisor.IsAllOnes()
	}
	return v.Op.is(pure)
}

// SameOperation reports whether two instructions would do the same given the same
// operands, leaving aside alignment, alias tags and flags that only promise something.
func (v *Value) SameOperation(w *Value) bool {
	const promises = PoisonFlags | FastMath | LoopFlags | Tail | NonTemporal
	if v.Op != w.Op || v.Type != w.Type || v.ElemType != w.ElemType || v.Pred != w.Pred ||
		v.Ordering != w.Ordering || v.NumArgs() != w.NumArgs() || (v.Flags^w.Flags)&^promises != 0 {
		return false
	}
	for i := range v.NumArgs() {
		if v.Arg(i).Type != w.Arg(i).Type {
			return false
		}
	}
	switch v.Op {
	case OpShuffleVector, OpExtractValue, OpInsertValue:
		return slices.Equal(v.detail.([]int), w.detail.([]int))
	case OpAtomicRMW, OpCmpXchg, OpConstrained, OpLandingPad:
		return v.bits == w.bits
	case OpNamed, OpNamedAccess:
		return sameIntrinsic(v, w)
	case OpCall, OpCallBr, OpInvoke:
		return v.CallAttrs().Equal(w.CallAttrs())
	}
	return true
}

// Intersect weakens v's flags, alignment and alias tag to what w promises too,
// so that v can stand for both. The two must be the same operation.
func (v *Value) Intersect(w *Value) {
	v.Flags &= w.Flags
	v.alignLog = min(v.alignLog, w.alignLog)
	switch v.Op {
	case OpLoad, OpStore:
		if v.AliasTag() != w.AliasTag() {
			v.detail = nil
		}
	case OpMemcpy, OpMemmove:
		v.bits = min(v.bits, w.bits)
	}
}
