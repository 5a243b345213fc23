package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// The members of a va_list, and the layout of the register save area (System V ABI 3.5.7).
const (
	gpOffset = iota
	fpOffset
	overflowArea
	saveArea

	intSlotSize    = 8
	vectorSlotSize = 16
	intAreaEnd     = abi.IntRegisters * intSlotSize
	vectorAreaEnd  = intAreaEnd + abi.VectorRegisters*vectorSlotSize
)

func (f *function) vaListMember(list *ir.Value, index int) place {
	tag := f.types.VaList.Elem
	field := tag.Record.Fields[index]
	return f.part(untyped(list, tag, tag.Align()), field.Type, field.Offset)
}

// vaArg takes the next argument, of type t, from registers if it fitted there and otherwise from the stack.
func (f *function) vaArg(list *ir.Value, t *types.Type) value {
	passed, result := abi.Unnamed.Argument(t), f.temporary(t)
	fromStack := func() value {
		if abi.StackSize(t) > 0 {
			f.store(result, f.load(f.nextOnStack(list, t)))
		}
		return value{}
	}
	if passed.Ints+passed.Vectors == 0 {
		fromStack()
		return f.load(result)
	}
	var fits *ir.Value
	require := func(member int, most int) {
		enough := f.b.Cmp(ir.ULE, f.load(f.vaListMember(list, member)).scalar, i32(int64(most)))
		if fits != nil {
			enough = f.b.Binary(ir.OpAnd, 0, fits, enough)
		}
		fits = enough
	}
	if passed.Ints > 0 {
		require(gpOffset, intAreaEnd-passed.Ints*intSlotSize)
	}
	if passed.Vectors > 0 {
		require(fpOffset, vectorAreaEnd-passed.Vectors*vectorSlotSize)
	}
	f.choose(fits, func() value {
		if passed.Mode == abi.Direct {
			f.store(result, f.load(untyped(f.nextRegister(list, passed.Parts[0].Type), t, intSlotSize)))
			return value{}
		}
		registers := make([]*ir.Value, len(passed.Parts))
		for i, part := range passed.Parts {
			registers[i] = f.b.Load(part.Type, f.nextRegister(list, part.Type), intSlotSize)
		}
		f.storeParts(result, passed.Parts, registers)
		return value{}
	}, fromStack)
	return f.load(result)
}

// nextRegister returns where the next register that can hold a t has been saved.
func (f *function) nextRegister(list *ir.Value, t *ir.Type) *ir.Value {
	member, size := fpOffset, int64(vectorSlotSize)
	if t.IsInt() || t == ir.Ptr {
		member, size = gpOffset, intSlotSize
	}
	cursor := f.vaListMember(list, member)
	offset := f.load(cursor).scalar
	f.store(cursor, value{scalar: f.b.Binary(ir.OpAdd, 0, offset, i32(size))})
	area := f.load(f.vaListMember(list, saveArea)).scalar
	return f.b.GEP(ir.InBounds, ir.I8, area, f.b.Cast(ir.OpZExt, offset, ir.I64))
}

// msVaArg takes the next argument under Microsoft's convention, where each has one word of the stack.
func (f *function) msVaArg(list *ir.Value, t *types.Type) value {
	address := f.b.Load(ir.Ptr, list, intSlotSize)
	f.b.Store(f.b.PtrAdd(0, address, intSlotSize), list, intSlotSize)
	if (abi.Convention{Calls: ir.Win64Convention}).IsByReference(t) {
		address = f.b.Load(ir.Ptr, address, intSlotSize)
	}
	return f.detached(f.load(untyped(address, t, min(t.Align(), intSlotSize))), t)
}

func (f *function) nextOnStack(list *ir.Value, t *types.Type) place {
	cursor, align := f.vaListMember(list, overflowArea), abi.StackAlign(t)
	address := f.load(cursor).scalar
	if align > intSlotSize {
		negated := f.b.Binary(ir.OpSub, 0, i64(0), f.b.Cast(ir.OpPtrToInt, address, ir.I64))
		address = f.b.GEP(0, ir.I8, address, f.b.Binary(ir.OpAnd, 0, negated, i64(align-1)))
	}
	f.store(cursor, value{scalar: f.b.PtrAdd(0, address, abi.StackSize(t))})
	return untyped(address, t, align)
}
