package ir

import "math/bits"

// This file gives typed access to the facts that only some opcodes have.

// Align returns the alignment in bytes of an alloca or memory access; for
// memcpy, memmove and memset, that of the destination.
func (v *Value) Align() int64 { return 1 << v.alignLog }

// SetAlign sets the alignment, a power of two.
func (v *Value) SetAlign(align int64) { v.alignLog = uint8(bits.TrailingZeros64(uint64(align))) }

// SourceAlign returns the alignment of the source of a memcpy or memmove.
func (v *Value) SourceAlign() int64 { return 1 << v.bits }

// SetSourceAlign sets the alignment of the source, a power of two.
func (v *Value) SetSourceAlign(align int64) { v.bits = uint64(bits.TrailingZeros64(uint64(align))) }

// Pointer returns the address that a load, store, cmpxchg or atomicrmw accesses.
func (v *Value) Pointer() *Value {
	if v.Op == OpStore {
		return v.Arg(1)
	}
	return v.Arg(0)
}

// AccessType returns the type that a load, store, cmpxchg or atomicrmw accesses.
func (v *Value) AccessType() *Type {
	switch v.Op {
	case OpStore:
		return v.Arg(0).Type
	case OpCmpXchg:
		return v.Arg(1).Type
	}
	return v.Type
}

// AliasTag returns the type-based alias tag of a load or store, or nil.
func (v *Value) AliasTag() *AliasTag {
	tag, _ := v.detail.(*AliasTag)
	return tag
}

// SetAliasTag sets the alias tag of a load or store; nil removes it.
func (v *Value) SetAliasTag(tag *AliasTag) { v.detail = tag }

// RMWOp returns the operation of an atomicrmw.
func (v *Value) RMWOp() RMWOp { return RMWOp(v.bits) }

// FailureOrdering returns the ordering of a cmpxchg that fails.
func (v *Value) FailureOrdering() Ordering { return Ordering(v.bits) }

// ParamIndex returns the position of a parameter.
func (v *Value) ParamIndex() int { return int(v.bits) }

// Mask returns the lanes that a shufflevector picks; -1 is poison. It must not be modified.
func (v *Value) Mask() []int { return v.detail.([]int) }

// Indices returns the path of an extractvalue or insertvalue. It must not be modified.
func (v *Value) Indices() []int { return v.detail.([]int) }

// Weights returns how often a terminator takes each successor, or a select each
// operand, relative to the others. It is nil if unknown and must not be modified.
func (v *Value) Weights() []uint32 {
	weights, _ := v.detail.([]uint32)
	return weights
}

// SetWeights sets the weights of a conditional branch, switch, indirectbr or select; nil removes them.
func (v *Value) SetWeights(weights []uint32) { v.detail = weights }

// Callee returns the function that a call names directly, or nil. The call's
// own type, ElemType, may differ from the function's.
func (v *Value) Callee() *Func {
	if callee := v.Arg(0); callee.Op == OpGlobal {
		return callee.Global().Func
	}
	return nil
}

// CallAttrs returns the attributes written on a call. They must not be modified.
func (v *Value) CallAttrs() Attributes {
	if attrs, ok := v.detail.(*Attributes); ok {
		return *attrs
	}
	return Attributes{}
}

// SetCallAttrs replaces the attributes of a call. Their Params are shared, not copied.
func (v *Value) SetCallAttrs(attrs Attributes) { v.detail = &attrs }

// SetCallArgs gives a call or an invoke another signature, and arguments to match. If that changes the result's type, it must be unused.
func (v *Value) SetCallArgs(signature *Type, args ...*Value) {
	if v.Type != signature.Result {
		v.Unbind()
	}
	v.Type, v.ElemType = signature.Result, signature
	for v.NumArgs() > 1 {
		v.removeArg(v.NumArgs() - 1)
	}
	for _, arg := range args {
		v.addArg(arg)
	}
}

// CallHas reports whether a call, or the function that it names, has one of attrs.
func (v *Value) CallHas(attrs FuncAttrs) bool {
	if own, ok := v.detail.(*Attributes); ok && own.Func&attrs != 0 {
		return true
	}
	callee := v.Callee()
	return callee != nil && callee.Attrs.Func&attrs != 0
}

// CallMemory returns what a call is known not to do to memory.
func (v *Value) CallMemory() Memory {
	var memory Memory
	own, hasOwn := v.detail.(*Attributes)
	if hasOwn {
		memory = own.Memory
	}
	if callee := v.Callee(); callee != nil {
		memory |= callee.Attrs.Memory
	}
	if hasOwn && own.Func&StrictFP != 0 {
		memory &^= NoHiddenRead | NoHiddenWrite // the floating-point environment, which even a const function uses
	}
	return memory
}

// ArgAttrs returns the attributes of a call's argument i, which is operand i+1:
// those on the call together with those of the function that it names.
func (v *Value) ArgAttrs(i int) ParamAttrs {
	own := v.CallAttrs().Param(i)
	if callee := v.Callee(); callee != nil && callee.Type == v.ElemType {
		declared := callee.Attrs.Param(i)
		own.Flags |= declared.Flags
		own.Align = max(own.Align, declared.Align)
		own.Dereferenceable = max(own.Dereferenceable, declared.Dereferenceable)
		if own.Type == nil {
			own.Type = declared.Type
		}
	}
	return own
}

// Incoming returns the operand of a phi for the first edge from pred.
func (v *Value) Incoming(pred *Block) *Value { return v.Arg(v.block.PredIndex(pred)) }

// SetIncoming sets the operand of a phi for every edge from pred.
func (v *Value) SetIncoming(pred *Block, arg *Value) {
	for i, succ := range pred.succs {
		if succ == v.block {
			v.SetArg(int(pred.succSlots[i]), arg)
		}
	}
}

// GEPOffset splits the offset that a scalar GEP adds to its pointer into a
// constant, which it returns, and scaled variable indices, which it reports to
// variable. An index narrower than 64 bits counts as sign-extended.
func (v *Value) GEPOffset(variable func(index *Value, scale int64)) int64 {
	var offset int64
	t := v.ElemType
	for i := 1; i < v.NumArgs(); i++ {
		index := v.Arg(i)
		if i > 1 && t.Kind == StructKind {
			field := int(index.Int())
			offset += t.offsets[field]
			t = t.Fields[field]
			continue
		}
		if i > 1 {
			t = t.Elem
		}
		if index.Op == OpConstInt {
			offset += index.Int() * t.size
		} else {
			variable(index, t.size)
		}
	}
	return offset
}

// IsStaticAlloca reports whether v is an alloca of constant size in the entry block.
func (v *Value) IsStaticAlloca() bool {
	return v.Op == OpAlloca && v.Arg(0).Op == OpConstInt && v.block == v.block.Func.first
}

// AllocaSize returns the size in bytes of an alloca whose count is constant.
func (v *Value) AllocaSize() int64 { return v.ElemType.size * int64(v.Arg(0).Uint()) }
