package lower

import (
	"cmp"
	"math/bits"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// This file makes what follows a failed check of -fsanitize=undefined: a trap, or a call of a handler
// in libubsan. The handler takes a record of what is known now, and then the values that were wrong.

// A report is the call of a handler.
type report struct {
	handler  string      // its name, after __ubsan_handle_
	record   []*ir.Value // the fields that follow the place in the source
	operands []operand
	place    diag.Position // the start of the record, if that is not the place of the check
}

// An operand is a value that a report shows. Its type is nil if it is an address.
type operand struct {
	value *ir.Value
	typ   *types.Type
}

// passesPerFailure is how often a check is expected to pass for each time that it fails.
const passesPerFailure = 1 << 20

// require makes the program report a failure of check unless ok holds. What
// the report needs is made by describe, only if it may be used.
func (f *function) require(check sanitizer.Set, ok *ir.Value, describe func() report) {
	if ok == ir.ConstBool(true) {
		return
	}
	failed, passed := f.fn.NewBlock("undefined"), f.fn.NewBlock("defined")
	f.b.CondBr(ok, passed, failed).SetWeights([]uint32{passesPerFailure, 1})
	f.start(failed)
	switch {
	case f.Sanitize.Trap.Has(check):
		f.b.Emit(ir.OpTrap, 0, ir.Void)
		f.b.Unreachable()
	case check == sanitizer.Unreachable: // there is nothing to go on with, so its handler has one form
		f.callHandler(describe(), "", ir.NoReturn)
		f.b.Unreachable()
	case f.Sanitize.Recover.Has(check):
		f.callHandler(describe(), "", 0)
		f.b.Br(passed)
	default:
		f.callHandler(describe(), "_abort", ir.NoReturn)
		f.b.Unreachable()
	}
	f.start(passed)
}

// A condition is what one check requires.
type condition struct {
	check sanitizer.Set
	ok    *ir.Value
}

// requireAll is require for checks that have one handler. Those whose failures end alike share a branch and a report.
func (f *function) requireAll(conditions []condition, describe func() report) {
	trap, recovering := f.Sanitize.Trap, f.Sanitize.Recover
	for _, alike := range []sanitizer.Set{trap, ^trap &^ recovering, ^trap & recovering} {
		var joined condition
		for _, c := range conditions {
			switch {
			case !alike.Has(c.check):
			case joined.ok == nil:
				joined = c
			default:
				joined.ok = f.b.Binary(ir.OpAnd, 0, joined.ok, c.ok)
			}
		}
		if joined.ok != nil {
			f.require(joined.check, joined.ok, describe)
		}
	}
}

func (f *function) callHandler(r report, suffix string, attrs ir.FuncAttrs) {
	record := append([]*ir.Value{f.sourceLocation(cmp.Or(r.place, f.here()))}, r.record...)
	args, params := []*ir.Value{f.handlerData(structOf(record...))}, []*ir.Type{ir.Ptr}
	for _, x := range r.operands {
		args, params = append(args, f.handlerOperand(x)), append(params, ir.I64)
	}
	sig := &signature{typ: ir.FuncType(ir.Void, params, false)}
	call := f.b.Call(sig.typ, f.runtime("__ubsan_handle_"+r.handler+suffix, sig), args...)
	call.SetCallAttrs(ir.Attributes{Func: attrs | ir.Cold | ir.NoMerge})
	call.Flags |= ir.NoTail
}

func (f *function) here() diag.Position {
	return diag.Position{File: f.b.Loc.Scope.File, Line: int(f.b.Loc.Line), Column: int(f.b.Loc.Col)}
}

func structOf(fields ...*ir.Value) *ir.Value {
	members := make([]*ir.Type, len(fields))
	for i, field := range fields {
		members[i] = field.Type
	}
	return ir.ConstAggregate(ir.Struct(members...), fields...)
}

// handlerData returns the address of a new variable. The runtime writes to a record, so as to report each place once.
func (u *unit) handlerData(init *ir.Value) *ir.Value {
	g := u.module.NewVar("__ubsan_data", init.Type)
	g.Linkage, g.Init, g.Align = ir.Private, init, init.Type.Align()
	g.DSOLocal, g.NoSanitizeAddress = true, true
	return g.Address()
}

// handlerText returns the address of a constant with text and a final zero. Equal ones are shared.
func (u *unit) handlerText(text string) *ir.Value {
	key := stringKey{data: text}
	if u.strings[key] == nil {
		u.strings[key] = u.privateConstant("__ubsan_text", ir.ConstData(ir.I8, []byte(text+"\x00")), ir.I16.Align())
		u.strings[key].NoSanitizeAddress = true
	}
	return u.strings[key].Address()
}

func (u *unit) sourceLocation(where diag.Position) *ir.Value {
	if where.File == "" {
		return structOf(ir.Zero(ir.Ptr), i32(0), i32(0))
	}
	return structOf(u.handlerText(where.File), i32(int64(where.Line)), i32(int64(where.Column)))
}

// The kinds of type that the runtime tells apart.
const (
	integerDescriptor = 0
	floatDescriptor   = 1
	otherDescriptor   = 0xffff
)

// shownType returns the nearest type to the real type t that the runtime can print.
func shownType(t *types.Type) *ir.Type {
	const widest = 128
	switch scalar := abi.Scalar(t); {
	case t.IsInteger():
		return ir.Int(min(8<<bits.Len(uint(scalar.Bits-1)/8), widest))
	case scalar == ir.Half:
		return ir.Float
	case scalar == ir.FP128:
		return ir.X86FP80
	default:
		return scalar
	}
}

// typeDescriptor returns the address of two 16-bit numbers, the kind of t and its size, with its name after them.
func (u *unit) typeDescriptor(t *types.Type) *ir.Value {
	kind, size := otherDescriptor, 0
	switch {
	case t.IsInteger(): // twice the logarithm of its width, plus 1 if it is signed
		kind, size = integerDescriptor, 2*bits.TrailingZeros(uint(shownType(t).Bits))
		if t.IsSigned() {
			size++
		}
	case t.IsFloat():
		kind, size = floatDescriptor, shownType(t).Bits
	}
	return u.handlerText(string([]byte{byte(kind), byte(kind >> 8), byte(size), 0}) + t.Quoted())
}

// handlerOperand returns the bits of x if they fit in a register, and else their address.
func (f *function) handlerOperand(x operand) *ir.Value {
	v := x.value
	switch {
	case x.typ == nil:
		return f.b.Cast(ir.OpPtrToInt, v, ir.I64)
	case x.typ.IsInteger():
		v = f.b.Resize(v, shownType(x.typ), x.typ.IsSigned())
	case v.Type == ir.Half:
		v = f.floatOperation(ir.OpFPExt, ir.Float, v)
	case v.Type == ir.FP128:
		v = f.floatOperation(ir.OpFPTrunc, ir.X86FP80, v)
	}
	if v.Type.Bits <= ir.I64.Bits {
		return f.b.Resize(f.b.Cast(ir.OpBitcast, v, ir.Int(v.Type.Bits)), ir.I64, false)
	}
	slot := f.slot(v.Type, v.Type.Align(), "shown")
	f.b.Store(v, slot, slot.Align())
	return f.b.Cast(ir.OpPtrToInt, slot, ir.I64)
}
