package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

func (f *function) convert(e *ast.Convert) value {
	from, to := e.X.Type(), e.Typ
	if to.Kind == types.Void {
		f.discard(e.X)
		return value{}
	}
	if to.Kind == types.Bool {
		return value{scalar: f.truth(e.X)}
	}
	v := f.expr(e.X)
	switch {
	case to.IsRecord():
		return v
	case !e.Excess && (to.Kind == types.Vector || from.Kind == types.Vector):
		return value{scalar: f.b.Cast(ir.OpBitcast, v.scalar, abi.Scalar(to))}
	case to.Kind != types.Complex:
		f.checkConversion(v.scalar, from.Lane(), to)
		return value{scalar: f.convertScalar(v.scalar, from.Lane(), to)}
	}
	re := f.convertScalar(v.scalar, from.Lane(), to.Elem)
	if v.imag == nil {
		return value{scalar: re, imag: ir.Zero(re.Type)}
	}
	return value{scalar: re, imag: f.convertScalar(v.imag, from.Elem, to.Elem)}
}

// convertScalar converts a real value or a pointer (C17 6.3), or each lane of a vector.
func (f *function) convertScalar(x *ir.Value, from, to *types.Type) *ir.Value {
	t := abi.Scalar(to)
	from, to = from.Lane(), to.Lane()
	switch {
	case x.Type == t:
		return x
	case to.Kind == types.Bool:
		return f.isNonzero(x)
	case t == ir.Ptr:
		return f.b.Cast(ir.OpIntToPtr, f.b.Resize(x, ir.I64, from.IsSigned()), t)
	case x.Type == ir.Ptr:
		return f.b.Resize(f.b.Cast(ir.OpPtrToInt, x, ir.I64), t, false)
	case from.IsInteger() && to.IsInteger():
		return f.b.Resize(x, t, from.IsSigned())
	}
	op := ir.OpFPExt
	switch {
	case from.IsSigned():
		op = ir.OpSIToFP
	case from.IsInteger():
		op = ir.OpUIToFP
	case to.IsSigned():
		op = ir.OpFPToSI
	case to.IsInteger():
		op = ir.OpFPToUI
	case to.Kind < from.Kind:
		op = ir.OpFPTrunc
	}
	return f.floatOperation(op, t, x)
}

// truth returns whether the scalar e is nonzero, as an i1.
func (f *function) truth(e ast.Expr) *ir.Value {
	switch e := e.(type) {
	case *ast.Compare:
		return f.compare(e)
	case *ast.Logical:
		return f.logical(e)
	}
	if inner, negated := sameTruth(e); negated {
		return f.b.Not(f.truth(inner))
	} else if inner != nil {
		return f.truth(inner)
	}
	v := f.expr(e)
	if v.imag != nil {
		return f.b.Binary(ir.OpOr, 0, f.isNonzero(v.scalar), f.isNonzero(v.imag))
	}
	return f.isNonzero(v.scalar)
}

func (f *function) isNonzero(x *ir.Value) *ir.Value {
	switch {
	case x.Type == ir.I1:
		return x
	case x.Type.IsFloat():
		return f.quietCompare(ir.FUNE, x, ir.Zero(x.Type))
	}
	return f.b.Cmp(ir.NE, x, ir.Zero(x.Type))
}

func (f *function) compare(e *ast.Compare) *ir.Value {
	x, y := f.expr(e.X), f.expr(e.Y)
	f.at(e.Pos)
	result := f.relate(e, x.scalar, y.scalar)
	if x.imag == nil && y.imag == nil {
		return result
	}
	both := ir.OpAnd
	if e.Op == token.NotEq {
		both = ir.OpOr
	}
	return f.b.Binary(both, 0, result, f.relate(e, x.imagOrZero(), y.imagOrZero()))
}

func (f *function) unary(e *ast.Unary) value {
	if e.Op == token.Not {
		return value{scalar: f.b.Cast(ir.OpZExt, f.truth(e), ir.I32)}
	}
	v := f.expr(e.X)
	if f.at(e.Pos); v.imag != nil {
		v.imag = f.negate(v.imag, e.Typ)
	}
	if e.Op == token.Minus {
		v.scalar = f.negate(v.scalar, e.Typ)
	} else if v.imag == nil {
		v.scalar = f.b.Not(v.scalar)
	}
	return v
}

func (f *function) negate(x *ir.Value, t *types.Type) *ir.Value {
	switch {
	case t.Lane().IsFloat():
		return f.floatOperation(ir.OpFNeg, x.Type, x)
	case f.checksOverflow(t):
		return f.checkOverflow(ir.OpSSubOverflow, ir.Zero(x.Type), x, f.reportOn("negate_overflow", t, x))
	}
	return f.operate(token.Minus, t, ir.Zero(x.Type), x)
}

func (f *function) binary(e *ast.Binary) value {
	x, y := f.expr(e.X), f.expr(e.Y)
	if f.at(e.Pos); e.Typ.Kind == types.Complex {
		return f.complexOperation(e.Op, e.Typ, x, y)
	}
	if result := f.checkBinary(e, x.scalar, y.scalar); result != nil {
		return value{scalar: result}
	}
	if e.Op == token.Shl || e.Op == token.Shr {
		y.scalar = f.b.Resize(y.scalar, x.scalar.Type, false)
	}
	return value{scalar: f.operate(e.Op, e.Typ, x.scalar, y.scalar)}
}

// operate applies op to values of type t, or to parts of them if t is complex.
func (f *function) operate(op token.Kind, t *types.Type, x, y *ir.Value) *ir.Value {
	opcode, flags := ast.Opcode(op, t), ir.Flags(0)
	switch {
	case t.Lane().IsFloat():
		if t.Kind == types.Complex {
			return f.floatOperation(opcode, x.Type, x, y)
		}
		return f.floatArithmetic(opcode, x, y)
	case !t.IsSigned() || f.Wrapv || signedOverflows[opcode] == 0:
	case f.Trapv:
		return f.trapOnOverflow(signedOverflows[opcode], x, y)
	case x.IsConst() && y.IsConst(): // as the checker folds it: an overflow wraps
	default:
		flags = ir.NSW
	}
	return f.b.Binary(opcode, flags, x, y)
}

// signedOverflows has the checked form of each operation whose signed overflow is undefined.
var signedOverflows = map[ir.Op]ir.Op{ir.OpAdd: ir.OpSAddOverflow, ir.OpSub: ir.OpSSubOverflow, ir.OpMul: ir.OpSMulOverflow}

// trapOnOverflow returns the result of a checked operation, and stops the program if that is not exact.
func (f *function) trapOnOverflow(checked ir.Op, x, y *ir.Value) *ir.Value {
	pair := f.b.Emit(checked, 0, ir.Struct(x.Type, ir.I1), x, y)
	result := f.b.ExtractValue(pair, 0)
	trap, exact := f.fn.NewBlock("overflow"), f.fn.NewBlock("exact")
	f.b.CondBr(f.b.ExtractValue(pair, 1), trap, exact)
	f.start(trap)
	f.b.Emit(ir.OpTrap, 0, ir.Void)
	f.b.Unreachable()
	f.start(exact)
	return result
}

// advance adds the index of e to base, which is its pointer. If accessed, the sum must point to an object.
func (f *function) advance(base *ir.Value, e *ast.PtrAdd, accessed bool) *ir.Value {
	index := f.scalar(e.Index)
	if f.at(e.Pos); index.IsZero() {
		return base
	}
	if e.Subtract {
		index = f.b.Binary(ir.OpSub, 0, i64(0), index)
	}
	count, elem := f.elementCount(e.Typ.Elem)
	stride, flags := ir.I8, f.addressFlags(base, ir.InBounds)
	if elem.Kind != types.Func {
		stride = f.memoryType(elem)
	}
	if elem.Kind == types.Func {
		flags = 0
	}
	f.checkIndex(e, index, accessed)
	index = f.scale(index, count, 0)
	f.checkOffset(base, index, stride.Size())
	if base.IsZero() && stride == ir.I8 {
		// (char *)0 + n is GNU C's way to make a pointer of a number. One that is based on null could not be used.
		return f.b.Cast(ir.OpIntToPtr, index, ir.Ptr)
	}
	return f.b.GEP(flags, stride, base, index)
}

func (f *function) pointerDifference(e *ast.PtrDiff) *ir.Value {
	x, y := f.scalar(e.X), f.scalar(e.Y)
	f.at(e.Pos)
	bytes := f.b.Binary(ir.OpSub, 0, f.b.Cast(ir.OpPtrToInt, x, ir.I64), f.b.Cast(ir.OpPtrToInt, y, ir.I64))
	size := f.sizeOf(e.X.Type().Elem)
	if size.IsOne() || size.IsZero() {
		return bytes
	}
	return f.b.Binary(ir.OpSDiv, ir.Exact, bytes, size)
}
