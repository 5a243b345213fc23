package ast

import (
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// Builtin is a use of a built-in function that no other node can express.
type Builtin struct {
	Node
	Op     BuiltinOp
	Opcode ir.Op  // of a Primitive
	Name   string // of a Machine operation or an Intrinsic
	Args   []Expr
}

// BuiltinOp says what a [Builtin] does.
type BuiltinOp uint8

// The built-in operations, with their arguments.
const (
	VaStart BuiltinOp = iota + 1 // list
	VaEnd                        // list
	VaCopy                       // to, from
	VaArg                        // list, which under Microsoft's convention is a char **

	Alloca        // size, and perhaps a constant alignment in bits
	RawAlloca     // the same, but no option has its bytes set
	FrameAddress  // constant depth
	ReturnAddress // constant depth
	Prefetch      // address, constant write, constant locality
	Trap
	DebugTrap
	Unreachable
	Assume    // condition
	Machine   // what only this machine can do
	Intrinsic // its arguments
	SetJump   // buffer
	LongJump  // buffer

	MemCopy // to, from, size
	MemMove // to, from, size
	MemSet  // to, byte, size

	MemCopyInline // to, from, constant size
	MemSetInline  // to, byte, constant size

	AddOverflow // x, y, address of the result
	SubOverflow // x, y, address of the result
	MulOverflow // x, y, address of the result

	// From here on they have no side effects.

	Expect       // value, likely value
	ConstantTest // value
	ObjectSize   // address, constant mode, constant 1 if it may be computed at run time

	CountLeadingZeros  // value
	CountTrailingZeros // value
	PopCount           // value
	ByteSwap           // value
	BitReverse         // value
	RotateLeft         // value, count
	RotateRight        // value, count

	Abs      // value
	CopySign // magnitude, sign
	Sqrt     // value
	SignBit  // value

	MagnitudeBits // floating value, whose representation it yields without the sign

	Primitive     // the operands of its Opcode
	Shuffle       // x, y, constant lanes
	Permute       // x, y, a vector of lanes
	ConvertVector // value
	BitCast       // value
)

// HasEffects reports whether op may do more than yield a value.
func (op BuiltinOp) HasEffects() bool { return op < Expect }

// Atomic is an atomic operation on the object of type Object that Ptr points to.
type Atomic struct {
	Node
	Op       AtomicOp
	Object   *types.Type
	Ptr      Expr
	Value    Expr   // what is stored or combined
	Expected Expr   // a pointer to what a compare-exchange looks for, and there leaves what it found
	Compared Expr   // in place of Expected, the value that it looks for
	Effects  []Expr // other arguments, which only need evaluating
	Order    MemoryOrder
	Failure  MemoryOrder // of a compare-exchange that fails
	Weak     bool
	YieldOld bool // a compare-exchange yields what it found, not whether it stored
	YieldNew bool // a read-modify-write yields the new value, not the old
}

// AtomicOp says what an [Atomic] does.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicLoad AtomicOp = iota
	AtomicStore
	AtomicCompareExchange
	AtomicThreadFence
	AtomicSignalFence
	AtomicExchange
	AtomicAdd
	AtomicSub
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicNand
	AtomicMin
	AtomicMax
)

// MemoryOrder is a value of memory_order (C17 7.17.3).
type MemoryOrder uint8

// The memory orders, with the values of __ATOMIC_RELAXED and its kin.
const (
	Relaxed MemoryOrder = iota
	Consume
	Acquire
	Release
	AcquireRelease
	SequentiallyConsistent
)
