package lower

import (
	"math/bits"
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// This file has the checks of -fsanitize=undefined on pointers.

// A use is what is done with an object, by the runtime's number for it.
type use int64

const (
	loading         use = 0
	storing         use = 1
	selectingMember use = 3
)

// checkPointee makes sure that p, if it was reached through a pointer, can be an object of its type (C17 6.5.3.2p4, 6.3.2.3p7).
func (f *function) checkPointee(p *place, how use) {
	if !p.doubtful || !f.checks.Has(sanitizer.Null|sanitizer.Alignment|sanitizer.ObjectSize) {
		return
	}
	p.doubtful = false
	// A volatile access may be meant to fault, and a member of a number is a hand-written offsetof.
	if !p.typ.IsComplete() || p.typ.Quals&types.Volatile != 0 || how == selectingMember && p.addr.Op == ir.OpConstInt {
		return
	}
	address, t, align := p.addr, p.typ, p.align
	var conditions []condition
	if f.checks.Has(sanitizer.Null) && !f.NullIsValid {
		conditions = append(conditions, condition{sanitizer.Null, f.isNonzero(address)})
	}
	if f.checks.Has(sanitizer.Alignment) && align > 1 {
		excess := f.b.Binary(ir.OpAnd, 0, f.b.Cast(ir.OpPtrToInt, address, ir.I64), i64(align-1))
		conditions = append(conditions, condition{sanitizer.Alignment, f.b.Cmp(ir.EQ, excess, i64(0))})
	}
	if f.checks.Has(sanitizer.ObjectSize) && f.Optimize { // only the optimizer knows sizes
		conditions = append(conditions, condition{sanitizer.ObjectSize, f.b.Cmp(ir.UGE, f.objectSize(address, false, false), i64(t.Size()))})
	}
	f.requireAll(conditions, func() report {
		logAlign := ir.ConstInt(ir.I8, int64(bits.TrailingZeros64(uint64(align))))
		record := []*ir.Value{f.typeDescriptor(t), logAlign, ir.ConstInt(ir.I8, int64(how))}
		return report{handler: "type_mismatch_v1", record: record, operands: []operand{{value: address}}}
	})
}

// checkIndex makes sure that e stays within the array that it starts from, if that is in plain
// sight. It may point just past the end, unless it is accessed (C17 6.5.6p8).
func (f *function) checkIndex(e *ast.PtrAdd, index *ir.Value, accessed bool) {
	decayed, isDecayed := e.Ptr.(*ast.AddrOf)
	if !f.checks.Has(sanitizer.ArrayBounds) || !isDecayed {
		return
	}
	array := decayed.X.Type()
	if array.Kind != types.Array || !types.CompatibleUnqualified(array.Elem, decayed.Typ.Elem) {
		return
	}
	if member, isMember := decayed.X.(*ast.Member); isMember && member.IsOpenEnded(f.StrictFlexArrays) {
		return
	}
	length, pred := i64(array.Len), ir.ULE
	if array.Extent != nil {
		length = f.b.Load(ir.I64, f.extent(array.Extent), ir.I64.Align())
	} else if array.Len <= 0 { // unknown, or a marker in a structure
		return
	}
	if accessed {
		pred = ir.ULT
	}
	f.require(sanitizer.ArrayBounds, f.b.Cmp(pred, index, length), func() report {
		long := f.types.Basic(types.Long)
		return report{handler: "out_of_bounds", record: []*ir.Value{f.typeDescriptor(array), f.typeDescriptor(long)}, operands: []operand{{index, long}}}
	})
}

// checkOffset makes sure that moving base by count elements of the given size neither wraps, nor leaves or reaches null (C17 6.5.6p8).
func (f *function) checkOffset(base, count *ir.Value, size int64) {
	if !f.checks.Has(sanitizer.PointerOverflow) || f.addressFlags(base, ir.InBounds) == 0 {
		return
	}
	offset, ok := count, ir.ConstBool(true)
	if size != 1 {
		pair := f.b.Emit(ir.OpSMulOverflow, 0, ir.Struct(ir.I64, ir.I1), count, i64(size))
		offset, ok = f.b.ExtractValue(pair, 0), f.b.Not(f.b.ExtractValue(pair, 1))
	}
	from := f.b.Cast(ir.OpPtrToInt, base, ir.I64)
	to := f.b.Binary(ir.OpAdd, 0, from, offset)
	ok = f.b.Binary(ir.OpAnd, 0, ok, f.b.Select(f.b.Cmp(ir.SLT, offset, i64(0)), f.b.Cmp(ir.ULT, to, from), f.b.Cmp(ir.UGE, to, from)))
	if !f.NullIsValid {
		ok = f.b.Binary(ir.OpAnd, 0, ok, f.b.Cmp(ir.EQ, f.isNonzero(from), f.isNonzero(to)))
	}
	f.require(sanitizer.PointerOverflow, ok, func() report {
		address := f.types.Basic(types.ULong)
		return report{handler: "pointer_overflow", operands: []operand{{from, address}, {to, address}}}
	})
}

// checkArguments makes sure that a call passes no null pointer where its callee's nonnull attributes forbid one.
func (f *function) checkArguments(e *ast.Call, args []value) {
	callee := e.Callee()
	if !f.checks.Has(sanitizer.NonNull) || callee == nil {
		return
	}
	for i, arg := range e.Args {
		number := i + 1
		forbids := func(n ast.NonNull) bool { return n.Argument == number || n.Argument == ast.EveryArgument }
		if found := slices.IndexFunc(callee.NonNull, forbids); found >= 0 && arg.Type().IsPointerLike() {
			f.checkArgument(f.isNonzero(args[i].scalar), number, f.position(callee.NonNull[found].Pos))
		}
	}
}

// checkBlockArguments does the same for the pointers of memcpy and its kin, which may be null if the size is 0.
func (f *function) checkBlockArguments(args []*ir.Value) {
	if !f.checks.Has(sanitizer.NonNull) {
		return
	}
	for i, arg := range args {
		if arg.Type == ir.Ptr {
			f.checkArgument(f.b.Binary(ir.OpOr, 0, f.isNonzero(arg), f.b.Cmp(ir.EQ, args[2], i64(0))), i+1, diag.Position{})
		}
	}
}

func (f *function) checkArgument(ok *ir.Value, number int, attribute diag.Position) {
	f.require(sanitizer.NonNull, ok, func() report {
		return report{handler: "nonnull_arg", record: []*ir.Value{f.sourceLocation(attribute), i32(int64(number))}}
	})
}

// checkResult makes sure that a function keeps the promise of returns_nonnull.
func (f *function) checkResult(result *ir.Value) {
	promise := f.object.ReturnsNonNull
	if !f.checks.Has(sanitizer.ReturnsNonNull) || promise == diag.NoPos || result == nil || result.Type != ir.Ptr {
		return
	}
	f.require(sanitizer.ReturnsNonNull, f.isNonzero(result), func() report {
		// This handler's record has the place of the attribute, and its operand that of the statement.
		return report{handler: "nonnull_return_v1", place: f.position(promise), operands: []operand{{value: f.handlerData(f.sourceLocation(f.here()))}}}
	})
}
