package prepare

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
)

// ExpandAtomics leaves only the atomic accesses of integers and pointers that the machine has. One
// that is too wide or misaligned calls libatomic, and another operation becomes a loop around cmpxchg.
type ExpandAtomics struct {
	lowering
	Targets Targets
}

// Name implements [pass.Pass].
func (ExpandAtomics) Name() string { return "atomic-expand" }

// Run implements [pass.Pass].
func (p ExpandAtomics) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var atomics []*ir.Value
	for v := range f.Instrs() {
		if v.Ordering != ir.NotAtomic && v.Op != ir.OpFence {
			atomics = append(atomics, v)
		}
	}
	// From the last, so that splitting a block moves each instruction once.
	for _, v := range slices.Backward(atomics) {
		expandAtomic(v, p.Targets(f))
	}
	return pass.PreserveIf(len(atomics) > 0)
}

func expandAtomic(v *ir.Value, target Target) {
	t := v.AccessType()
	b, isWord := ir.Before(v), t == ir.Ptr || t.IsInt()
	// An access that straddles two cache lines is not atomic.
	isLockFree := t.Size() <= target.AtomicBytes() && v.Align() >= t.Size()
	isNativeUpdate := v.Op == ir.OpAtomicRMW && isLockFree && isWord && target.HasAtomic(v.RMWOp())
	switch {
	case v.Op == ir.OpAtomicRMW && !isNativeUpdate:
		expandAtomic(expandIntoLoop(v), target)
	case !isLockFree:
		callLibatomic(b, v)
	case v.Op == ir.OpStore && !isWord:
		v.SetArg(0, b.Cast(ir.OpBitcast, v.Arg(0), ir.Int(t.Bits)))
	}
}

// expandIntoLoop replaces an atomicrmw, and returns the cmpxchg. Its first guess may be torn, which only costs a round.
func expandIntoLoop(v *ir.Value) *ir.Value {
	before, pointer, t := v.Block(), v.Pointer(), v.Type
	word := t
	if t != ir.Ptr {
		word = ir.Int(t.Bits)
	}
	loop := before.SplitBefore(v, "atomic.retry")
	after := loop.SplitBefore(v, "atomic.done")
	guess := ir.Before(before.Terminator()).Load(word, pointer, v.Align())
	loop.Terminator().Erase()
	b := ir.AtEnd(loop)
	b.Loc = v.Loc
	seen := b.Phi(word)
	old := b.Cast(ir.OpBitcast, seen, t)
	updated := b.Cast(ir.OpBitcast, combine(b, v.RMWOp(), old, v.Arg(1)), word)
	exchange := b.CmpXchg(pointer, seen, updated, ir.SeqCst, ir.SeqCst)
	exchange.SetAlign(v.Align())
	found := b.ExtractValue(exchange, 0)
	b.CondBr(b.ExtractValue(exchange, 1), after, loop)
	seen.SetIncoming(before, guess)
	seen.SetIncoming(loop, found)
	v.Replace(old)
	return exchange
}

func combine(b *ir.Builder, op ir.RMWOp, old, operand *ir.Value) *ir.Value {
	switch op {
	case ir.RMWXchg:
		return operand
	case ir.RMWNand:
		return b.Not(b.Binary(ir.OpAnd, 0, old, operand))
	}
	return b.Binary([...]ir.Op{
		ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor, ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
		ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	}[op], 0, old, operand)
}

// callLibatomic uses the library's functions for any size, which take their values in memory.
func callLibatomic(b *ir.Builder, v *ir.Value) {
	const sequentiallyConsistent = 5
	t, order := v.AccessType(), ir.ConstInt(ir.I32, sequentiallyConsistent)
	inMemory := func(value *ir.Value) *ir.Value {
		slot := ir.Before(v.Block().Func.Entry().First()).Alloca(t, t.Align())
		b.Store(value, slot, t.Align())
		return slot
	}
	call := func(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
		return legalize.CallLibrary(b, name, ir.Attributes{}, result, append([]*ir.Value{ir.ConstInt(ir.I64, t.Size()), v.Pointer()}, args...)...)
	}
	switch v.Op {
	case ir.OpLoad:
		result := inMemory(ir.Undef(t))
		call("__atomic_load", ir.Void, result, order)
		v.Replace(b.Load(t, result, t.Align()))
	case ir.OpStore:
		call("__atomic_store", ir.Void, inMemory(v.Arg(0)), order)
		v.Erase()
	default:
		expected := inMemory(v.Arg(1))
		stored := call("__atomic_compare_exchange", ir.I1, expected, inMemory(v.Arg(2)), order, order)
		v.Replace(b.InsertValue(b.InsertValue(ir.Poison(v.Type), b.Load(t, expected, t.Align()), 0), stored, 1))
	}
}
