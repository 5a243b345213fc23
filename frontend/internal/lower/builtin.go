package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// effectOps are the built-ins that are one instruction with no result.
var effectOps = map[ast.BuiltinOp]ir.Op{
	ast.VaStart: ir.OpVAStart, ast.VaEnd: ir.OpVAEnd, ast.VaCopy: ir.OpVACopy,
	ast.Trap: ir.OpTrap, ast.DebugTrap: ir.OpDebugTrap, ast.Assume: ir.OpAssume,
}

func (f *function) builtin(e *ast.Builtin) value {
	switch {
	case e.Op == ast.BitCast:
		return f.reinterpret(f.expr(e.Args[0]), e.Args[0].Type(), e.Typ)
	case e.Op == ast.ConstantTest && !f.Optimize:
		return value{scalar: i32(0)}
	case e.Op == ast.ConstantTest || e.Op == ast.ObjectSize:
		// The operand is computed only for the optimizer to look at. The program does not evaluate it, so it cannot be at fault.
		defer func(checks sanitizer.Set) { f.checks = checks }(f.checks)
		f.checks = 0
	}
	args := make([]*ir.Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = f.scalar(arg)
	}
	if f.at(e.Pos); e.Op == ast.VaArg {
		if e.Args[0].Type().Elem.Kind == types.Pointer {
			return f.msVaArg(args[0], e.Typ)
		}
		return f.vaArg(args[0], e.Typ)
	}
	result := f.scalarBuiltin(e, args)
	if ast.NeverReturns(e) {
		f.unreachable()
	}
	if e.Typ.Kind == types.Void {
		return value{}
	}
	return value{scalar: result}
}

func (f *function) scalarBuiltin(e *ast.Builtin, args []*ir.Value) *ir.Value {
	switch e.Op {
	case ast.Unreachable:
		f.checkUnreachable()
		return nil
	case ast.Expect:
		return args[0]
	case ast.Alloca, ast.RawAlloca:
		align := int64(stackAlign)
		if len(args) > 1 {
			align = max(align, args[1].Int()/8)
		}
		memory := f.b.AllocaArray(ir.I8, args[0], align)
		if e.Op == ast.Alloca && f.AutoInit != NoInit {
			f.fill(memory, align, args[0], f.filler(e.Typ))
		}
		return memory
	case ast.FrameAddress:
		return f.b.Emit(ir.OpFrameAddress, 0, ir.Ptr, args[0])
	case ast.ReturnAddress:
		return f.b.Emit(ir.OpReturnAddress, 0, ir.Ptr, args[0])
	case ast.Prefetch:
		return f.b.Emit(ir.OpPrefetch, 0, ir.Void, args[0], args[1], args[2], i32(1))
	case ast.Machine:
		return f.machineBuiltin(e.Name)
	case ast.Intrinsic:
		return f.intrinsic(e, args)
	case ast.Primitive:
		return f.primitive(e.Opcode, abi.Scalar(e.Typ), args)
	case ast.SetJump, ast.LongJump:
		return f.nonlocalJump(e, args[0])
	case ast.MemCopy, ast.MemMove, ast.MemSet, ast.MemCopyInline, ast.MemSetInline:
		f.memoryBuiltin(e, args)
		return args[0]
	case ast.AddOverflow, ast.SubOverflow, ast.MulOverflow:
		return f.checkedArithmetic(e, args)
	case ast.ConstantTest:
		return f.b.Cast(ir.OpZExt, f.b.Emit(ir.OpIsConstant, 0, ir.I1, args[0]), ir.I32)
	case ast.ObjectSize:
		return f.objectSize(args[0], args[1].Int()&2 != 0, args[2].IsOne())
	case ast.SignBit:
		bits := f.b.Cast(ir.OpBitcast, args[0], ir.Int(args[0].Type.Bits))
		return f.b.Cast(ir.OpZExt, f.b.Cmp(ir.SLT, bits, ir.Zero(bits.Type)), ir.I32)
	case ast.MagnitudeBits:
		bits := f.b.Cast(ir.OpBitcast, f.b.Emit(ir.OpFAbs, 0, args[0].Type, args[0]), ir.Int(args[0].Type.Bits))
		return f.b.Resize(bits, abi.Scalar(e.Typ), false)
	case ast.Shuffle:
		mask := make([]int, len(args)-2)
		for i := range mask {
			mask[i] = int(args[i+2].Int())
		}
		return f.b.Shuffle(args[0], args[1], mask)
	case ast.Permute:
		return f.permute(args[0], args[1], args[2])
	case ast.ConvertVector:
		return f.convertScalar(args[0], e.Args[0].Type(), e.Typ)
	}
	if op, ok := effectOps[e.Op]; ok {
		return f.b.Emit(op, 0, ir.Void, args...)
	}
	op, operands := e.Op.Intrinsic(args)
	var flags ir.Flags
	switch {
	case op == ir.OpSqrt:
		return f.floatOperation(op, args[0].Type, operands...)
	case (op == ir.OpCtlz || op == ir.OpCttz) && !args[0].IsConst():
		f.checkBitCount(op, args[0])
		flags = ir.ZeroPoison
	case op == ir.OpAbs && !f.Wrapv:
		flags = ir.NSW
	}
	return f.b.Emit(op, flags, args[0].Type, operands...)
}

func (f *function) primitive(op ir.Op, t *ir.Type, args []*ir.Value) *ir.Value {
	if t.Scalar().IsFloat() {
		return f.floatOperation(op, t, args...)
	}
	return f.b.Emit(op, 0, t, args...)
}

// reinterpret returns the value of type to that has the bytes of v.
func (f *function) reinterpret(v value, from, to *types.Type) value {
	p := f.inMemory(v, from)
	p.typ = to
	return f.load(p)
}

func (f *function) memoryBuiltin(e *ast.Builtin, args []*ir.Value) {
	f.checkBlockArguments(args)
	to, size := args[0], args[2]
	var v *ir.Value
	switch e.Op {
	case ast.MemSet, ast.MemSetInline:
		v = f.b.Memset(to, knownAlign(to), f.b.Cast(ir.OpTrunc, args[1], ir.I8), size)
	case ast.MemCopy, ast.MemCopyInline:
		v = f.b.Copy(ir.OpMemcpy, to, knownAlign(to), args[1], knownAlign(args[1]), size)
	default:
		v = f.b.Copy(ir.OpMemmove, to, knownAlign(to), args[1], knownAlign(args[1]), size)
	}
	if e.Op == ast.MemCopyInline || e.Op == ast.MemSetInline {
		v.Flags = ir.NoLibCall
	}
}

// knownAlign does not trust the type of a pointer: memcpy is how programs reach misaligned data.
func knownAlign(address *ir.Value) int64 {
	if address.Op == ir.OpAlloca {
		return address.Align()
	}
	return 1
}

func (f *function) objectSize(address *ir.Value, minimum, dynamic bool) *ir.Value {
	switch {
	case f.Optimize:
		return f.b.Emit(ir.OpObjectSize, 0, ir.I64, address, ir.ConstBool(minimum), ir.ConstBool(true), ir.ConstBool(dynamic))
	case minimum:
		return i64(0)
	}
	return i64(-1)
}

// nonlocalJump builds __builtin_setjmp and __builtin_longjmp on the C library's.
// Their buffer has only five words, so it holds the address of a real one in the frame.
func (f *function) nonlocalJump(e *ast.Builtin, buffer *ir.Value) *ir.Value {
	if e.Op == ast.LongJump {
		return f.callRuntime("_longjmp", e.Typ, f.b.Load(ir.Ptr, buffer, 1), i32(1)).scalar
	}
	state := f.slot(byteArray(jumpBufferSize), stackAlign, "jmp_buf")
	f.b.Store(state, buffer, 1)
	call := f.callRuntime("_setjmp", e.Typ, state).scalar
	call.SetCallAttrs(ir.Attributes{Func: ir.ReturnsTwice})
	return call
}

// exposeLocals makes every variable's address escape. Any call may then read the variable, so each store to it is
// made before a call that could jump back, and it is loaded afresh after the jump.
func (f *function) exposeLocals() {
	sink := f.slot(ir.Ptr, ir.Ptr.Align(), "exposed")
	f.b.SetBefore(sink.Next())
	f.b.Loc = f.fn.Loc
	for _, address := range f.locals {
		if address != nil {
			f.b.Store(address, sink, ir.Ptr.Align()).Flags = ir.Volatile
		}
	}
}

// permute picks lanes of x and y by the lanes of mask, modulo their number.
func (f *function) permute(x, y, mask *ir.Value) *ir.Value {
	n := x.Type.Len
	if mask.Op == ir.OpConstVector {
		lanes := make([]int, n)
		for i := range lanes {
			lanes[i] = int(mask.Member(i).Uint() % uint64(2*n))
		}
		return f.b.Shuffle(x, y, lanes)
	}
	result := ir.Poison(x.Type)
	for i := range int64(n) {
		choice := f.b.Resize(f.b.ExtractElement(mask, i64(i)), ir.I64, false)
		index := f.b.Binary(ir.OpAnd, 0, choice, i64(int64(n-1)))
		second := f.isNonzero(f.b.Binary(ir.OpAnd, 0, choice, i64(int64(n))))
		result = f.b.InsertElement(result, f.b.Select(second, f.b.ExtractElement(y, index), f.b.ExtractElement(x, index)), i64(i))
	}
	return result
}

// checkedOps has the plain, the signed and the unsigned operation of each overflow built-in.
var checkedOps = map[ast.BuiltinOp]struct{ plain, signed, unsigned ir.Op }{
	ast.AddOverflow: {ir.OpAdd, ir.OpSAddOverflow, ir.OpUAddOverflow},
	ast.SubOverflow: {ir.OpSub, ir.OpSSubOverflow, ir.OpUSubOverflow},
	ast.MulOverflow: {ir.OpMul, ir.OpSMulOverflow, ir.OpUMulOverflow},
}

// checkedArithmetic stores the wrapped result, and returns whether it differs from the exact one.
func (f *function) checkedArithmetic(e *ast.Builtin, args []*ir.Value) *ir.Value {
	ops, to := checkedOps[e.Op], e.Args[2].Type().Elem
	t, signed := abi.Scalar(to), to.IsSigned()
	operand := func(i int, t *ir.Type) *ir.Value { return f.b.Resize(args[i], t, e.Args[i].Type().IsSigned()) }
	var result, overflows *ir.Value
	if t != ir.I1 && holds(to, e.Args[0]) && holds(to, e.Args[1]) {
		op := ops.unsigned
		if signed {
			op = ops.signed
		}
		pair := f.b.Emit(op, 0, ir.Struct(t, ir.I1), operand(0, t), operand(1, t))
		result, overflows = f.b.ExtractValue(pair, 0), f.b.ExtractValue(pair, 1)
	} else {
		bits := max(args[0].Type.Bits, args[1].Type.Bits) + 2
		if e.Op == ast.MulOverflow {
			bits = args[0].Type.Bits + args[1].Type.Bits + 1
		}
		wide := ir.Int((max(bits, t.Bits+1) + 63) &^ 63)
		exact := f.b.Binary(ops.plain, 0, operand(0, wide), operand(1, wide))
		result = f.b.Cast(ir.OpTrunc, exact, t)
		overflows = f.b.Cmp(ir.NE, f.b.Resize(result, wide, signed), exact)
	}
	f.store(place{addr: args[2], typ: to, align: to.Align()}, value{scalar: result})
	return overflows
}

// holds reports whether the integer type t can represent every value that e may have.
func holds(t *types.Type, e ast.Expr) bool {
	from := e.Type()
	if known, ok := e.(*ast.IntConst); ok {
		return known.Value.Fits(t.Bits(), t.IsSigned())
	}
	if from.IsSigned() == t.IsSigned() {
		return from.Bits() <= t.Bits()
	}
	return t.IsSigned() && from.Bits() < t.Bits()
}
