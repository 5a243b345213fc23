package ir

import "slices"

// A Builder inserts instructions at one place. Like LLVM's, it folds operations
// on constants, so a method that computes a value may return a constant or an
// operand; flags are therefore passed in, not set afterwards.
type Builder struct {
	// Loc is given to each new instruction.
	Loc Loc
	// NoFold makes every method create an instruction.
	NoFold bool
	// Created, if set, is told of each new instruction.
	Created func(*Value)

	block *Block
	pos   *Value // nil at the end of the block
}

// AtEnd returns a builder that appends to block.
func AtEnd(block *Block) *Builder { return &Builder{block: block} }

// Before returns a builder that inserts before pos, with its location.
func Before(pos *Value) *Builder { return &Builder{block: pos.block, pos: pos, Loc: pos.Loc} }

// After returns a builder that inserts at the first place where the result of the instruction v is available, with its
// location. If v is a terminator, it must be an invoke whose normal successor has no other predecessor.
func After(v *Value) *Builder {
	pos := v.next
	switch v.Op {
	case OpPhi:
		pos = v.block.Start()
	case OpInvoke:
		pos = v.block.succs[0].Start()
	}
	return &Builder{block: pos.block, pos: pos, Loc: v.Loc}
}

// SetAtEnd makes the builder append to block.
func (b *Builder) SetAtEnd(block *Block) { b.block, b.pos = block, nil }

// SetBefore makes the builder insert before pos, with its location.
func (b *Builder) SetBefore(pos *Value) { b.block, b.pos, b.Loc = pos.block, pos, pos.Loc }

// Block returns the block that receives the instructions.
func (b *Builder) Block() *Block {
	if b.pos != nil {
		return b.pos.block
	}
	return b.block
}

// insert creates an instruction that is like template, with the given operands.
func (b *Builder) insert(template *Value, args ...*Value) *Value {
	block := b.Block()
	v := block.Func.newValue(template.Op, template.Type, len(args))
	v.copyOperation(template)
	v.Loc = b.Loc
	for i, arg := range args {
		v.SetArg(i, arg)
	}
	block.link(v, b.pos)
	if b.pos != nil && b.pos.IsDisplaced() && b.pos.Loc == v.Loc {
		v.displace() // it does some of that one's work
	}
	if b.Created != nil {
		b.Created(v)
	}
	return v
}

func (v *Value) copyOperation(from *Value) {
	v.Pred, v.Ordering, v.alignLog, v.Flags = from.Pred, from.Ordering, from.alignLog, from.Flags
	v.ElemType, v.bits, v.detail = from.ElemType, from.bits, from.detail
}

func (b *Builder) compute(template *Value, args ...*Value) *Value {
	if !b.NoFold {
		if folded := template.FoldWith(args...); folded != nil {
			return folded
		}
	}
	return b.insert(template, args...)
}

// Like repeats the operation of v, which is neither a phi nor a terminator, with
// result type t on other operands.
func (b *Builder) Like(v *Value, t *Type, args ...*Value) *Value {
	template := Value{Op: v.Op, Type: t}
	template.copyOperation(v)
	return b.compute(&template, args...)
}

// Emit creates an instruction that needs nothing but a result type, flags and
// operands: an intrinsic, a cast, fneg or freeze, for example.
func (b *Builder) Emit(op Op, flags Flags, t *Type, args ...*Value) *Value {
	return b.compute(&Value{Op: op, Type: t, Flags: flags}, args...)
}

// Binary applies an operator or intrinsic whose result has the type of its two operands.
func (b *Builder) Binary(op Op, flags Flags, x, y *Value) *Value {
	return b.Emit(op, flags, x.Type, x, y)
}

// Not returns the bitwise complement of x.
func (b *Builder) Not(x *Value) *Value { return b.Binary(OpXor, 0, x, ConstInt(x.Type, -1)) }

// Cast converts x to type t, and returns x itself if it has that type.
func (b *Builder) Cast(op Op, x *Value, t *Type) *Value {
	if x.Type == t && !b.NoFold {
		return x
	}
	return b.Emit(op, 0, t, x)
}

// Resize truncates or extends the integer x to type t.
func (b *Builder) Resize(x *Value, t *Type, signed bool) *Value {
	switch {
	case t.Bits < x.Type.Bits:
		return b.Cast(OpTrunc, x, t)
	case signed:
		return b.Cast(OpSExt, x, t)
	}
	return b.Cast(OpZExt, x, t)
}

// Cmp compares x and y with icmp or fcmp, as pred requires.
func (b *Builder) Cmp(pred Pred, x, y *Value) *Value {
	op := OpICmp
	if pred.IsFloat() {
		op = OpFCmp
	}
	return b.compute(&Value{Op: op, Type: x.Type.WithScalar(I1), Pred: pred}, x, y)
}

// Select returns x where cond holds and y elsewhere.
func (b *Builder) Select(cond, x, y *Value) *Value { return b.Emit(OpSelect, 0, x.Type, cond, x, y) }

// Phi creates a phi with poison for each predecessor that the block has so far.
// Set the operands with [Value.SetIncoming] or [Value.SetArg] once their edges exist.
func (b *Builder) Phi(t *Type) *Value {
	phi := b.Block().newPhi(t, b.pos)
	phi.Loc = b.Loc
	if b.Created != nil {
		b.Created(phi)
	}
	return phi
}

// ExtractElement returns one lane of vector.
func (b *Builder) ExtractElement(vector, index *Value) *Value {
	return b.Emit(OpExtractElement, 0, vector.Type.Elem, vector, index)
}

// InsertElement returns vector with one lane replaced.
func (b *Builder) InsertElement(vector, lane, index *Value) *Value {
	return b.Emit(OpInsertElement, 0, vector.Type, vector, lane, index)
}

// Shuffle picks lanes from x followed by y; -1 picks poison.
func (b *Builder) Shuffle(x, y *Value, mask []int) *Value {
	return b.compute(&Value{Op: OpShuffleVector, Type: Vector(x.Type.Elem, len(mask)), detail: slices.Clone(mask)}, x, y)
}

// Splat returns a vector of n copies of x.
func (b *Builder) Splat(x *Value, n int) *Value {
	poison := Poison(Vector(x.Type, n))
	return b.Shuffle(b.InsertElement(poison, x, ConstInt(I64, 0)), poison, make([]int, n))
}

// ExtractValue returns a member of an array or struct.
func (b *Builder) ExtractValue(aggregate *Value, indices ...int) *Value {
	t := aggregate.Type
	for _, i := range indices {
		t = t.Member(i)
	}
	return b.compute(&Value{Op: OpExtractValue, Type: t, detail: slices.Clone(indices)}, aggregate)
}

// InsertValue returns an array or struct with one member replaced.
func (b *Builder) InsertValue(aggregate, member *Value, indices ...int) *Value {
	return b.compute(&Value{Op: OpInsertValue, Type: aggregate.Type, detail: slices.Clone(indices)}, aggregate, member)
}

// Alloca reserves stack space for one value of type t.
func (b *Builder) Alloca(t *Type, align int64) *Value {
	return b.AllocaArray(t, ConstInt(I32, 1), align)
}

// AllocaArray reserves stack space for count values of type t.
func (b *Builder) AllocaArray(t *Type, count *Value, align int64) *Value {
	return b.insert(aligned(&Value{Op: OpAlloca, Type: Ptr, ElemType: t}, align), count)
}

func aligned(v *Value, align int64) *Value {
	v.SetAlign(align)
	return v
}

// GEP returns the address of a part of the elem values at pointer.
func (b *Builder) GEP(flags Flags, elem *Type, pointer *Value, indices ...*Value) *Value {
	var room [4]*Value
	args := append(append(room[:0], pointer), indices...)
	t := Ptr
	for _, arg := range args {
		t = arg.Type.WithScalar(t.Scalar())
		if t != Ptr {
			break
		}
	}
	return b.compute(&Value{Op: OpGEP, Type: t, ElemType: elem, Flags: flags}, args...)
}

// PtrAdd returns pointer advanced by offset bytes.
func (b *Builder) PtrAdd(flags Flags, pointer *Value, offset int64) *Value {
	if offset == 0 {
		return pointer
	}
	return b.GEP(flags, I8, pointer, ConstInt(I64, offset))
}

// Load reads a value of type t. The caller may then set Volatile, an ordering or an alias tag.
func (b *Builder) Load(t *Type, pointer *Value, align int64) *Value {
	return b.insert(aligned(&Value{Op: OpLoad, Type: t}, align), pointer)
}

// Store writes value. The caller may then set Volatile, an ordering or an alias tag.
func (b *Builder) Store(value, pointer *Value, align int64) *Value {
	return b.insert(aligned(&Value{Op: OpStore, Type: Void}, align), value, pointer)
}

// Fence orders the memory accesses around it.
func (b *Builder) Fence(ordering Ordering) *Value {
	return b.insert(&Value{Op: OpFence, Type: Void, Ordering: ordering})
}

// CmpXchg stores value if memory holds expected. It yields the old value and whether it stored.
func (b *Builder) CmpXchg(pointer, expected, value *Value, success, failure Ordering) *Value {
	template := Value{Op: OpCmpXchg, Type: Struct(value.Type, I1), Ordering: success, bits: uint64(failure)}
	return b.insert(aligned(&template, value.Type.size), pointer, expected, value)
}

// AtomicRMW combines value into memory and yields the old contents.
func (b *Builder) AtomicRMW(op RMWOp, pointer, value *Value, ordering Ordering) *Value {
	template := Value{Op: OpAtomicRMW, Type: value.Type, Ordering: ordering, bits: uint64(op)}
	return b.insert(aligned(&template, value.Type.size), pointer, value)
}

// Copy copies size bytes with op, which is OpMemcpy or OpMemmove.
func (b *Builder) Copy(op Op, dst *Value, dstAlign int64, src *Value, srcAlign int64, size *Value) *Value {
	template := Value{Op: op, Type: Void}
	template.SetSourceAlign(srcAlign)
	return b.insert(aligned(&template, dstAlign), dst, src, size)
}

// Memset fills size bytes with fill, an i8.
func (b *Builder) Memset(dst *Value, align int64, fill, size *Value) *Value {
	return b.insert(aligned(&Value{Op: OpMemset, Type: Void}, align), dst, fill, size)
}

// Call calls callee as a function of type signature.
func (b *Builder) Call(signature *Type, callee *Value, args ...*Value) *Value {
	return b.call(OpCall, signature, callee, args)
}

// CallBr runs inline assembly that goes on to targets[0] or jumps to one of the others.
func (b *Builder) CallBr(signature *Type, asm *Value, args []*Value, targets ...*Block) *Value {
	return b.branch(b.call(OpCallBr, signature, asm, args), targets...)
}

// Invoke calls callee and goes on to normal, or to unwind on an exception.
func (b *Builder) Invoke(signature *Type, callee *Value, args []*Value, normal, unwind *Block) *Value {
	return b.branch(b.call(OpInvoke, signature, callee, args), normal, unwind)
}

func (b *Builder) call(op Op, signature *Type, callee *Value, args []*Value) *Value {
	var room [8]*Value
	return b.insert(&Value{Op: op, Type: signature.Result, ElemType: signature}, append(append(room[:0], callee), args...)...)
}

// Ret returns value, or nothing if it is nil.
func (b *Builder) Ret(value *Value) *Value {
	if value == nil {
		return b.terminate(OpRet)
	}
	return b.terminate(OpRet, value)
}

// Br branches to target. As with every new edge, the target's phis get poison for it.
func (b *Builder) Br(target *Block) *Value { return b.branch(b.terminate(OpBr), target) }

// CondBr branches on cond.
func (b *Builder) CondBr(cond *Value, ifTrue, ifFalse *Block) *Value {
	return b.branch(b.terminate(OpCondBr, cond), ifTrue, ifFalse)
}

// Switch branches on value. Add the cases with [Value.AddCase].
func (b *Builder) Switch(value *Value, otherwise *Block) *Value {
	return b.branch(b.terminate(OpSwitch, value), otherwise)
}

// IndirectBr jumps to address, which is that of one of targets.
func (b *Builder) IndirectBr(address *Value, targets ...*Block) *Value {
	return b.branch(b.terminate(OpIndirectBr, address), targets...)
}

// Unreachable marks a place that control never reaches.
func (b *Builder) Unreachable() *Value { return b.terminate(OpUnreachable) }

func (b *Builder) terminate(op Op, args ...*Value) *Value {
	return b.insert(&Value{Op: op, Type: Void}, args...)
}

func (*Builder) branch(terminator *Value, targets ...*Block) *Value {
	for _, target := range targets {
		terminator.block.addSucc(target)
	}
	return terminator
}
