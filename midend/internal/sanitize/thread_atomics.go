package sanitize

import (
	"strconv"

	"gocc/ir"
)

// memoryOrders has C's number for each ordering (C17 7.17.3).
var memoryOrders = [...]int64{ir.Unordered: 0, ir.Monotonic: 0, ir.Acquire: 2, ir.Release: 3, ir.AcqRel: 4, ir.SeqCst: 5}

// updateRoutines names the read-modify-write operations that the runtime has.
var updateRoutines = map[ir.RMWOp]string{
	ir.RMWXchg: "exchange", ir.RMWAdd: "fetch_add", ir.RMWSub: "fetch_sub",
	ir.RMWAnd: "fetch_and", ir.RMWNand: "fetch_nand", ir.RMWOr: "fetch_or", ir.RMWXor: "fetch_xor",
}

// delegateAtomic replaces the atomic operation v by a call of the runtime.
func delegateAtomic(v *ir.Value) {
	b, order := ir.Before(v), i32(memoryOrders[v.Ordering])
	forgetEffects(v.Block().Func)
	if v.Op == ir.OpFence {
		name := "__tsan_atomic_thread_fence"
		if v.Has(ir.SingleThread) {
			name = "__tsan_atomic_signal_fence"
		}
		call(b, name, ir.Void, order)
		v.Erase()
		return
	}
	t := v.AccessType()
	bits := ir.Int(8 * int(t.StoreSize()))
	prefix := "__tsan_atomic" + strconv.Itoa(bits.Bits) + "_"
	switch {
	case !isUnit(t.StoreSize()) || v.Op == ir.OpAtomicRMW && updateRoutines[v.RMWOp()] == "":
		announceOrder(v)
	case v.Op == ir.OpLoad:
		v.Replace(reinterpret(b, call(b, prefix+"load", bits, v.Pointer(), order), t))
	case v.Op == ir.OpStore:
		call(b, prefix+"store", ir.Void, v.Pointer(), reinterpret(b, v.Arg(0), bits), order)
		v.Erase()
	case v.Op == ir.OpAtomicRMW:
		old := call(b, prefix+updateRoutines[v.RMWOp()], bits, v.Pointer(), reinterpret(b, v.Arg(1), bits), order)
		v.Replace(reinterpret(b, old, t))
	default:
		expected, desired := reinterpret(b, v.Arg(1), bits), reinterpret(b, v.Arg(2), bits)
		old := call(b, prefix+"compare_exchange_val", bits, v.Pointer(), expected, desired, order, i32(memoryOrders[v.FailureOrdering()]))
		pair := b.InsertValue(ir.Poison(v.Type), reinterpret(b, old, t), 0)
		v.Replace(b.InsertValue(pair, b.Cmp(ir.EQ, old, expected), 1))
	}
}

// announceOrder tells the runtime how an operation that it cannot do itself, such as a maximum, orders the threads.
func announceOrder(v *ir.Value) {
	if v.Ordering >= ir.Release {
		call(ir.Before(v), "__tsan_release", ir.Void, v.Pointer())
	}
	if v.Ordering >= ir.Acquire && v.Ordering != ir.Release {
		call(ir.Before(v.Next()), "__tsan_acquire", ir.Void, v.Pointer())
	}
}

// reinterpret returns the bits of x as type t. One of the two types is an integer.
func reinterpret(b *ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Type == ir.Ptr:
		return b.Cast(ir.OpPtrToInt, x, t)
	case t == ir.Ptr:
		return b.Cast(ir.OpIntToPtr, x, t)
	}
	return b.Cast(ir.OpBitcast, x, t)
}
