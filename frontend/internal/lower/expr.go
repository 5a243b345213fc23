package lower

import (
	"fmt"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// scalar returns the value of an expression of real, pointer or vector type.
func (f *function) scalar(e ast.Expr) *ir.Value { return f.expr(e).scalar }

// discard evaluates e for its effects.
func (f *function) discard(e ast.Expr) { f.expr(e) }

func (f *function) expr(e ast.Expr) value {
	switch e := e.(type) {
	case *ast.IntConst:
		f.at(e.Pos)
		return value{scalar: integer(abi.Scalar(e.Typ), e.Value)}
	case *ast.FloatConst:
		f.at(e.Pos)
		return value{scalar: e.Value}
	case *ast.AddressConst:
		return value{scalar: f.addressConstant(e)}
	case *ast.LabelAddr:
		return value{scalar: f.labelBlock(e.Label).Address()}
	case *ast.Load:
		return f.read(e.X)
	case *ast.Member:
		return f.read(e)
	case *ast.Lane:
		return f.lane(e)
	case *ast.AddrOf:
		return value{scalar: f.addressOf(e.X)}
	case *ast.Assign:
		return f.assign(e)
	case *ast.Update:
		return f.update(e)
	case *ast.Convert:
		return f.convert(e)
	case *ast.Splat:
		return value{scalar: f.b.Splat(f.scalar(e.X), int(e.Typ.Len))}
	case *ast.MakeComplex:
		return value{scalar: f.scalar(e.Real), imag: f.scalar(e.Imag)}
	case *ast.Unary:
		return f.unary(e)
	case *ast.Binary:
		return f.binary(e)
	case *ast.Compare:
		return value{scalar: f.b.Resize(f.compare(e), abi.Scalar(e.Typ), e.Typ.Kind == types.Vector)}
	case *ast.Logical:
		return value{scalar: f.b.Cast(ir.OpZExt, f.logical(e), ir.I32)}
	case *ast.PtrAdd:
		return value{scalar: f.advance(f.scalar(e.Ptr), e, false)}
	case *ast.PtrDiff:
		return value{scalar: f.pointerDifference(e)}
	case *ast.Conditional:
		return f.conditional(e)
	case *ast.Comma:
		f.discard(e.X)
		return f.expr(e.Y)
	case *ast.Call:
		return f.call(e, nil)
	case *ast.SizeOf:
		return value{scalar: f.sizeOf(e.Of)}
	case *ast.WithBounds:
		f.evaluateBounds(e.Bounds)
		return f.expr(e.X)
	case *ast.StmtExpr:
		return f.statementExpression(e)
	case *ast.Shared:
		return f.once(e)
	case *ast.Builtin:
		return f.builtin(e)
	case *ast.Atomic:
		return f.atomic(e)
	}
	panic(fmt.Sprintf("%T is not a value", e))
}

func (f *function) read(e ast.Expr) value {
	p := f.place(e)
	f.at(e.Info().Pos)
	return f.load(p)
}

func (f *function) once(e *ast.Shared) value {
	v, known := f.shared[e]
	if !known {
		v = f.expr(e.X)
		f.share(e, v)
	}
	return v
}

func (f *function) share(e *ast.Shared, v value) {
	if f.shared == nil {
		f.shared = map[*ast.Shared]value{}
	}
	f.shared[e] = v
}

func (f *function) lane(e *ast.Lane) value {
	whole, index := f.expr(e.X), f.scalar(e.Index)
	switch {
	case whole.imag == nil:
		return value{scalar: f.b.ExtractElement(whole.scalar, index)}
	case index.IsZero():
		return value{scalar: whole.scalar}
	}
	return value{scalar: whole.imag}
}

func (f *function) assign(e *ast.Assign) value {
	v := f.expr(e.Value)
	if _, isRead := e.Value.(*ast.Load); e.Typ.IsRecord() && !isRead && ast.HasSideEffects(e.Target) {
		v = f.detached(v, e.Typ) // as in a[next()] = b = c, where next may change c
	}
	p := f.place(e.Target)
	f.at(e.Pos)
	return f.store(p, v)
}

func (f *function) update(e *ast.Update) value {
	operand := f.expr(e.Operand)
	p := f.place(e.Target)
	f.at(e.Pos)
	f.checkPointee(&p, loading)
	var old, updated value
	combine := func(current value) value {
		f.share(e.Old, current)
		return f.expr(e.Value)
	}
	if p.typ.Quals&types.Atomic != 0 {
		old, updated = f.atomicUpdate(e, p, operand, combine)
	} else {
		old = f.load(p)
		updated = f.store(p, combine(old))
	}
	delete(f.shared, e.Old)
	if shared, ok := e.Operand.(*ast.Shared); ok {
		delete(f.shared, shared)
	}
	if e.Postfix {
		return old
	}
	return updated
}

func (f *function) conditional(e *ast.Conditional) value {
	if then, otherwise := f.constantScalar(e.Then), f.constantScalar(e.Else); then != nil && otherwise != nil {
		cond := f.truth(e.Cond)
		f.at(e.Pos)
		return value{scalar: f.b.Select(cond, then, otherwise)}
	}
	var result place
	if e.Typ.IsRecord() {
		result = f.temporary(e.Typ)
	}
	arm := func(x ast.Expr) value {
		if result.addr == nil {
			return f.expr(x)
		}
		f.initialize(result, x)
		return result.record()
	}
	yes, no := f.split(e.Cond, "cond.true", "cond.false")
	return f.alternatives(yes, no, func() value { return arm(e.Then) }, func() value { return arm(e.Else) })
}

// split branches on cond to two new blocks.
func (f *function) split(cond ast.Expr, ifTrue, ifFalse string) (yes, no *ir.Block) {
	yes, no = f.fn.NewBlock(ifTrue), f.fn.NewBlock(ifFalse)
	f.branch(cond, yes, no, unknown)
	return yes, no
}

func (f *function) constantScalar(e ast.Expr) *ir.Value {
	switch e.(type) {
	case *ast.IntConst, *ast.FloatConst:
		return f.scalar(e)
	}
	return nil
}

func (f *function) logical(e *ast.Logical) *ir.Value {
	settled := func() value { return value{scalar: ir.ConstBool(e.Op == token.OrOr)} }
	rest := func() value { return value{scalar: f.truth(e.Y)} }
	if e.Op == token.AndAnd {
		yes, no := f.split(e.X, "land.rhs", "land.false")
		return f.alternatives(yes, no, rest, settled).scalar
	}
	yes, no := f.split(e.X, "lor.true", "lor.rhs")
	return f.alternatives(yes, no, settled, rest).scalar
}

func (f *function) statementExpression(e *ast.StmtExpr) (result value) {
	f.block(e.Block, func() {
		if e.Result != nil {
			f.ensureBlock()
			result = f.detached(f.expr(e.Result), e.Typ)
		}
	})
	f.ensureBlock()
	return result
}
