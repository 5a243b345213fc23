package ir

import (
	"math/big"
	"slices"
	"sync"
	"sync/atomic"
)

// Nearly all integer constants are small, and are found without taking a lock.
const (
	leastSmallInt = -32
	numSmallInts  = 288
)

// A constantPool interns the constants of one type.
type constantPool struct {
	small               atomic.Pointer[[numSmallInts]atomic.Pointer[Value]]
	undef, poison, zero atomic.Pointer[Value]

	mu     sync.Mutex
	byBits map[[2]uint64]*Value
	wide   map[string]*Value
	lists  map[listKey][]*Value
}

// A listKey narrows the search for a constant that is made of other constants.
type listKey struct {
	op          Op
	first, last *Value
	bits        uint64
}

func newConst(op Op, t *Type, args ...*Value) *Value {
	v := &Value{Op: op, Type: t, ID: -1}
	if len(args) > 0 {
		v.operands = listOf(make([]Use, len(args)))
		for i, arg := range args {
			v.args()[i].value = arg
		}
	}
	return v
}

// internOnce fills slot with a constant unless another goroutine already has.
func internOnce(slot *atomic.Pointer[Value], op Op, t *Type, bits uint64) *Value {
	if v := slot.Load(); v != nil {
		return v
	}
	v := newConst(op, t)
	v.bits = bits
	slot.CompareAndSwap(nil, v)
	return slot.Load()
}

func internBits(op Op, t *Type, lo, hi uint64) *Value {
	pool := &t.consts
	pool.mu.Lock()
	defer pool.mu.Unlock()
	key := [2]uint64{lo, hi}
	v := pool.byBits[key]
	if v == nil {
		v = newConst(op, t)
		v.bits = lo
		if t.Bits > 64 {
			v.detail = hi
		}
		if pool.byBits == nil {
			pool.byBits = map[[2]uint64]*Value{}
		}
		pool.byBits[key] = v
	}
	return v
}

func internList(op Op, t *Type, bits uint64, args ...*Value) *Value {
	pool := &t.consts
	pool.mu.Lock()
	defer pool.mu.Unlock()
	key := listKey{op, args[0], args[len(args)-1], bits}
	for _, v := range pool.lists[key] {
		if slices.EqualFunc(v.args(), args, func(u Use, arg *Value) bool { return u.value == arg }) {
			return v
		}
	}
	if pool.lists == nil {
		pool.lists = map[listKey][]*Value{}
	}
	v := newConst(op, t, args...)
	v.bits = bits
	pool.lists[key] = append(pool.lists[key], v)
	return v
}

// ConstInt returns n, truncated or sign-extended to t: an integer type, ptr, or
// a vector of those, in which case every lane is n.
func ConstInt(t *Type, n int64) *Value {
	if t.Kind == VectorKind {
		return ConstSplat(t, ConstInt(t.Elem, n))
	}
	if t.Bits > 64 {
		return ConstBigInt(t, big.NewInt(n))
	}
	bits := truncate(uint64(n), t.Bits)
	index := uint64(signExtend(bits, t.Bits) - leastSmallInt)
	if index >= numSmallInts {
		return internBits(OpConstInt, t, bits, 0)
	}
	small := t.consts.small.Load()
	if small == nil {
		t.consts.small.CompareAndSwap(nil, new([numSmallInts]atomic.Pointer[Value]))
		small = t.consts.small.Load()
	}
	return internOnce(&small[index], OpConstInt, t, bits)
}

// ConstBigInt is like [ConstInt] for a number of any size.
func ConstBigInt(t *Type, n *big.Int) *Value {
	if t.Kind == VectorKind {
		return ConstSplat(t, ConstBigInt(t.Elem, n))
	}
	n = new(big.Int).And(n, bigMask(t.Bits))
	low := new(big.Int).And(n, bigMask(64)).Uint64()
	if t.Bits <= 64 {
		return ConstInt(t, int64(low))
	}
	pool := &t.consts
	pool.mu.Lock()
	defer pool.mu.Unlock()
	key := string(n.Bytes())
	v := pool.wide[key]
	if v == nil {
		v = newConst(OpConstInt, t)
		v.bits, v.detail = low, n
		if pool.wide == nil {
			pool.wide = map[string]*Value{}
		}
		pool.wide[key] = v
	}
	return v
}

// ConstBool returns true or false as an i1.
func ConstBool(b bool) *Value {
	if b {
		return ConstInt(I1, 1)
	}
	return ConstInt(I1, 0)
}

// Undef returns the undef value of type t.
func Undef(t *Type) *Value { return internOnce(&t.consts.undef, OpUndef, t, 0) }

// Poison returns the poison value of type t.
func Poison(t *Type) *Value { return internOnce(&t.consts.poison, OpPoison, t, 0) }

// Zero returns the value of type t whose bits are all zero; for ptr, null.
func Zero(t *Type) *Value {
	switch t.Kind {
	case IntKind, PtrKind:
		return ConstInt(t, 0)
	case FloatKind:
		return ConstFloatBits(t, 0, 0)
	case VectorKind:
		return ConstSplat(t, Zero(t.Elem))
	}
	return internOnce(&t.consts.zero, OpConstZero, t, 0)
}

// ConstVector returns the vector with the given lanes.
func ConstVector(lanes ...*Value) *Value {
	t := Vector(lanes[0].Type, len(lanes))
	if first := lanes[0]; first.IsUndefined() && !slices.ContainsFunc(lanes, func(v *Value) bool { return v != first }) {
		if first.Op == OpPoison {
			return Poison(t)
		}
		return Undef(t)
	}
	return internList(OpConstVector, t, 0, lanes...)
}

// ConstSplat returns lane in every lane of t, or lane itself if t is a scalar type.
func ConstSplat(t *Type, lane *Value) *Value {
	if t.Kind != VectorKind {
		return lane
	}
	return ConstVector(slices.Repeat([]*Value{lane}, t.Len)...)
}

// ConstAggregate returns the array or struct with the given members. It is not interned.
func ConstAggregate(t *Type, members ...*Value) *Value {
	if !slices.ContainsFunc(members, func(v *Value) bool { return !v.IsZero() }) {
		return Zero(t)
	}
	return newConst(OpConstAggregate, t, members...)
}

// ConstData returns the array of elem, an integer or floating-point type of at
// most 64 bits, that is stored as data. It keeps data and is not interned.
func ConstData(elem *Type, data []byte) *Value {
	v := newConst(OpConstData, Array(elem, len(data)/int(elem.size)))
	v.detail = data
	return v
}

// ConstAddress returns base plus offset as a value of type t, which is ptr or an
// integer type. The base is a global, a block address, or another such sum.
func ConstAddress(t *Type, base *Value, offset int64) *Value {
	if base.Op == OpAddress {
		base, offset = base.Arg(0), offset+base.Offset()
	}
	if t == Ptr && offset == 0 {
		return base
	}
	return internList(OpAddress, t, uint64(offset), base)
}

// ConstAddressDiff returns a minus b, two constant pointers, truncated to the integer type t.
func ConstAddressDiff(t *Type, a, b *Value) *Value { return internList(OpAddressDiff, t, 0, a, b) }

// An InlineAsm is an assembly template with constraints, both in LLVM's syntax.
type InlineAsm struct {
	Template, Constraints string
	SideEffect            bool
	AlignStack            bool
	IntelSyntax           bool // and not AT&T's
}

// ConstInlineAsm returns asm as a callee.
func ConstInlineAsm(asm InlineAsm) *Value {
	v := newConst(OpInlineAsm, Ptr)
	v.detail = &asm
	return v
}

// InlineAsm returns the assembly of an OpInlineAsm.
func (v *Value) InlineAsm() InlineAsm { return *v.detail.(*InlineAsm) }

// Uint returns the low 64 bits of an integer constant, zero-extended.
func (v *Value) Uint() uint64 { return v.bits }

// Int returns the low 64 bits of an integer constant, sign-extended.
func (v *Value) Int() int64 { return signExtend(v.bits, min(v.Type.Bits, 64)) }

// BigUint returns an integer constant of any width as an unsigned number that the caller owns.
func (v *Value) BigUint() *big.Int {
	if n, ok := v.detail.(*big.Int); ok {
		return new(big.Int).Set(n)
	}
	return new(big.Int).SetUint64(v.bits)
}

// BigInt returns an integer constant of any width as a signed number that the caller owns.
func (v *Value) BigInt() *big.Int {
	n := v.BigUint()
	if n.Bit(v.Type.Bits-1) == 1 {
		n.Sub(n, bigPower(v.Type.Bits))
	}
	return n
}

// Data returns the bytes of an OpConstData. They must not be modified.
func (v *Value) Data() []byte { return v.detail.([]byte) }

// Global returns the symbol whose address an OpGlobal is.
func (v *Value) Global() *Global { return v.detail.(*Global) }

// AddressedBlock returns the block whose address an OpBlockAddress is. The block
// may have been erased since: such an address is not null, and nothing may jump to it.
func (v *Value) AddressedBlock() *Block { return v.detail.(*Block) }

// Offset returns what an OpAddress adds to its symbol.
func (v *Value) Offset() int64 { return int64(v.bits) }

// IsUndefined reports whether v is undef or poison.
func (v *Value) IsUndefined() bool { return v.Op == OpUndef || v.Op == OpPoison }

// Splat returns the lane of a constant vector whose lanes are all alike, and any other value unchanged.
func (v *Value) Splat() *Value {
	if v.Op != OpConstVector {
		return v
	}
	for i := range v.NumArgs() {
		if v.Arg(i) != v.Arg(0) {
			return v
		}
	}
	return v.Arg(0)
}

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	v = v.Splat()
	switch v.Op {
	case OpConstInt:
		return v.bits == 0 && (v.Type.Bits <= 64 || v.detail.(*big.Int).Sign() == 0)
	case OpConstFloat:
		lo, hi := v.FloatBits()
		return lo|hi == 0
	case OpConstData:
		return !slices.ContainsFunc(v.Data(), func(b byte) bool { return b != 0 })
	}
	return v.Op == OpConstZero
}

// IsOne reports whether v is the integer 1, or a vector of it.
func (v *Value) IsOne() bool {
	v = v.Splat()
	return v.Op == OpConstInt && v.bits == 1 && (v.Type.Bits <= 64 || v == ConstInt(v.Type, 1))
}

// IsAllOnes reports whether v is the integer -1, or a vector of it.
func (v *Value) IsAllOnes() bool {
	v = v.Splat()
	return v.Op == OpConstInt && v.Int() == -1 && (v.Type.Bits <= 64 || v == ConstInt(v.Type, -1))
}

// Member returns field, element or lane i of a constant aggregate or vector.
func (v *Value) Member(i int) *Value {
	t := v.Type.Member(i)
	switch v.Op {
	case OpUndef:
		return Undef(t)
	case OpPoison:
		return Poison(t)
	case OpConstZero:
		return Zero(t)
	case OpConstData:
		return constFromBytes(t, v.Data()[v.Type.Offset(i):])
	}
	return v.Arg(i)
}

func truncate(n uint64, bits int) uint64 { return n & (^uint64(0) >> (64 - bits)) }

func signExtend(n uint64, bits int) int64 { return int64(n<<(64-bits)) >> (64 - bits) }

func bigPower(bits int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(bits)) }

func bigMask(bits int) *big.Int {
	n := bigPower(bits)
	return n.Sub(n, big.NewInt(1))
}
