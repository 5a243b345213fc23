package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Binary checks an arithmetic, bitwise, shift or comparison operator (C17 6.5.5 to 6.5.12).
func (c *Checker) Binary(op token.Token, x, y ast.Expr) ast.Expr {
	c.lint.Operator(op, x, y)
	return c.operate(between(x, op.Pos, y), op.Kind, c.value(x), c.value(y))
}

// accepts reports whether op is defined on two arithmetic values of type t.
func accepts(op token.Kind, t *types.Type) bool {
	switch op {
	case token.Plus, token.Minus, token.Star, token.Slash, token.Eq, token.NotEq:
		return t.IsArithmetic()
	case token.Less, token.Greater, token.LessEq, token.GreaterEq:
		return t.IsReal()
	}
	return t.IsInteger()
}

// operate applies op to two values.
func (c *Checker) operate(n ast.Node, op token.Kind, x, y ast.Expr) (result ast.Expr) {
	xt, yt := x.Type(), y.Type()
	switch {
	case ast.IsBad(x) || ast.IsBad(y):
		return c.Bad(n.Pos)
	case accepts(op, xt) && accepts(op, yt):
		return c.arithmetic(n, op, x, y)
	case xt.Kind == types.Vector || yt.Kind == types.Vector:
		result = c.vectorOperation(n, op, x, y)
	case op.IsComparison():
		result = c.comparePointers(n, op, x, y)
	case xt.Kind == types.Pointer && yt.IsInteger() && (op == token.Plus || op == token.Minus):
		return c.pointerOffset(n, x, y, op == token.Minus)
	case xt.IsInteger() && yt.Kind == types.Pointer && op == token.Plus:
		return c.pointerOffset(n, y, x, false)
	case xt.Kind == types.Pointer && yt.Kind == types.Pointer && op == token.Minus:
		return c.pointerDifference(n, x, y)
	}
	if result == nil {
		return c.invalidOperands(n.Pos, x, y)
	}
	return result
}

func (c *Checker) invalidOperands(pos diag.Pos, x, y ast.Expr) ast.Expr {
	if !ast.IsBad(x) && !ast.IsBad(y) {
		ast.Underline(c.rep.Errorf(pos, "invalid operands to binary expression (%s and %s)", x.Type().Quoted(), y.Type().Quoted()), x, y)
	}
	return c.Bad(pos)
}

func (c *Checker) arithmetic(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	switch {
	case op.IsComparison():
		c.lint.Comparison(n, op, x, y)
		x, y, _ = c.balance(x, y)
		return c.fold(&ast.Compare{Node: ast.Typed(n, c.integer), Op: op, X: x, Y: y})
	case op == token.Shl || op == token.Shr:
		x, y = c.promote(x), c.promote(y)
		n.Typ = x.Type()
	default:
		x, y, n.Typ = c.balance(x, y)
	}
	if hasExcessPrecision(n.Typ) {
		return c.binaryInFloat(n, op, x, y)
	}
	e := &ast.Binary{Node: n, Op: op, X: x, Y: y}
	c.lint.Arithmetic(e)
	return c.fold(e)
}

// vectorOperation applies op lane by lane, as GNU C does. It returns nil if the operands do not suit.
func (c *Checker) vectorOperation(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	t := x.Type()
	if t.Kind != types.Vector {
		t = y.Type()
	}
	widen := func(e ast.Expr) ast.Expr {
		switch from := e.Type(); {
		case from.Kind == types.Vector && from.Size() == t.Size() && (from.Elem.Kind == t.Elem.Kind || from.Elem.IsInteger() && t.Elem.IsInteger()):
			return c.convert(e, t)
		case from.IsInteger() || from.IsFloat() && t.Elem.IsFloat():
			return &ast.Splat{Node: ast.Over(e, t), X: c.convert(e, t.Elem)}
		}
		return nil
	}
	if x, y = widen(x), widen(y); x == nil || y == nil || !accepts(op, t.Elem) {
		return nil
	}
	if op.IsComparison() {
		mask := types.VectorOf(c.types.Integer(t.Elem.Size(), true), t.Len)
		return &ast.Compare{Node: ast.Typed(n, mask), Op: op, X: x, Y: y}
	}
	if hasExcessPrecision(t) {
		return c.binaryInFloat(ast.Typed(n, t), op, x, y)
	}
	return &ast.Binary{Node: ast.Typed(n, t), Op: op, X: x, Y: y}
}

// requireSteppable reports an error unless the size of what p points to is known.
func (c *Checker) requireSteppable(pos diag.Pos, p ast.Expr) bool {
	elem := p.Type().Elem
	if elem.Kind == types.Void || elem.Kind == types.Func {
		c.Extension(pos, "pointer-arith", "arithmetic on a pointer to void or to a function")
		return true
	}
	return c.requireComplete(pos, elem, "arithmetic on a pointer to incomplete type")
}

func (c *Checker) pointerOffset(n ast.Node, p, index ast.Expr, subtract bool) ast.Expr {
	if !c.requireSteppable(n.Pos, p) {
		return c.Bad(n.Pos)
	}
	return &ast.PtrAdd{Node: ast.Typed(n, p.Type()), Ptr: p, Index: c.convert(index, c.long), Subtract: subtract}
}

func (c *Checker) pointerDifference(n ast.Node, x, y ast.Expr) ast.Expr {
	if !types.CompatibleUnqualified(x.Type().Elem, y.Type().Elem) {
		ast.Underline(c.rep.Errorf(n.Pos, "%s and %s are not pointers to compatible types", x.Type().Quoted(), y.Type().Quoted()), x, y)
		return c.Bad(n.Pos)
	}
	if !c.requireSteppable(n.Pos, x) {
		return c.Bad(n.Pos)
	}
	return &ast.PtrDiff{Node: ast.Typed(n, c.long), X: x, Y: y}
}

// comparePointers returns nil if the operands do not suit.
func (c *Checker) comparePointers(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	xt, yt := x.Type(), y.Type()
	switch {
	case !xt.IsPointerLike() && !xt.IsInteger() || !yt.IsPointerLike() && !yt.IsInteger():
		return nil
	case op.IsEquality() && (isNullPointer(x) && yt.IsPointerLike() || isNullPointer(y) && xt.IsPointerLike()):
	case xt.Kind == types.Nullptr || yt.Kind == types.Nullptr:
		return nil
	case xt.IsInteger() || yt.IsInteger():
		if xt.IsInteger() && !isNullPointer(x) || yt.IsInteger() && !isNullPointer(y) {
			ast.Underline(c.rep.Warnf(n.Pos, "pointer-integer-compare", "comparison between pointer and integer (%s and %s)", xt.Quoted(), yt.Quoted()), x, y)
		} else {
			c.Extension(n.Pos, "pedantic", "an ordered comparison of a pointer with zero")
		}
	case op.IsEquality() && (xt.Elem.Kind == types.Void || yt.Elem.Kind == types.Void):
		if xt.Elem.Kind == types.Func || yt.Elem.Kind == types.Func {
			c.Extension(n.Pos, "pedantic", "comparing a function pointer with 'void *'")
		}
	case !op.IsEquality() && xt.Elem.Kind == types.Func:
		c.rep.Warnf(n.Pos, "ordered-compare-function-pointers", "ordered comparison of function pointers")
	case !types.CompatibleUnqualified(xt.Elem, yt.Elem):
		ast.Underline(c.rep.Warnf(n.Pos, "compare-distinct-pointer-types", "comparison of distinct pointer types (%s and %s)", xt.Quoted(), yt.Quoted()), x, y)
	}
	address := c.void.Pointer()
	return c.fold(&ast.Compare{Node: ast.Typed(n, c.integer), Op: op, X: c.convert(x, address), Y: c.convert(y, address)})
}

// Logical checks && or || (C17 6.5.13, 6.5.14).
func (c *Checker) Logical(op token.Token, x, y ast.Expr) ast.Expr {
	c.lint.Operator(op, x, y)
	if x, y = c.value(x), c.value(y); !x.Type().IsScalar() || !y.Type().IsScalar() {
		return c.invalidOperands(op.Pos, x, y)
	}
	return c.fold(&ast.Logical{Node: ast.Typed(between(x, op.Pos, y), c.integer), Op: op.Kind, X: x, Y: y})
}

// Comma checks x, y (C17 6.5.17).
func (c *Checker) Comma(pos diag.Pos, x, y ast.Expr) ast.Expr {
	if x, y = c.value(x), c.value(y); ast.IsBad(x) {
		return x
	}
	return &ast.Comma{Node: ast.Typed(between(x, pos, y), y.Type()), X: x, Y: y}
}

// Arm takes the value of an arm of a conditional, while it is still known whether that can run.
func (c *Checker) Arm(e ast.Expr) ast.Expr { return c.value(e) }

// Conditional checks cond ? x : y (C17 6.5.15). If x is nil, it is the value of cond.
func (c *Checker) Conditional(pos diag.Pos, cond, x, y ast.Expr) ast.Expr {
	n := between(cond, pos, y)
	if cond = c.value(cond); !cond.Type().IsScalar() {
		return c.reject(cond, "used type %s where arithmetic or pointer type is required", cond.Type().Quoted())
	}
	if x == nil {
		c.Extension(pos, "gnu-conditional-omitted-operand", "a conditional with no middle operand")
		cond = ast.Share(cond)
		x = cond
	}
	if x, y = c.value(x), c.value(y); ast.IsBad(x) || ast.IsBad(y) {
		return c.Bad(pos)
	}
	if n.Typ = c.mergedType(pos, x, y); n.Typ == nil {
		ast.Underline(c.rep.Errorf(pos, "incompatible operand types (%s and %s)", x.Type().Quoted(), y.Type().Quoted()), x, y)
		return c.Bad(pos)
	}
	return c.fold(&ast.Conditional{Node: n, Cond: cond, Then: c.convert(x, n.Typ), Else: c.convert(y, n.Typ)})
}

// mergedType returns the type of a conditional whose arms are x and y, or nil if there is none.
func (c *Checker) mergedType(pos diag.Pos, x, y ast.Expr) *types.Type {
	xt, yt := x.Type(), y.Type()
	switch {
	case xt.IsArithmetic() && yt.IsArithmetic():
		_, _, t := c.balance(x, y)
		return t
	case xt.Kind == types.Void || yt.Kind == types.Void:
		if xt.Kind != yt.Kind {
			c.Extension(pos, "pedantic", "a conditional with only one void arm")
		}
		return c.void
	case xt.Kind == types.Pointer && isNullPointer(y):
		return xt
	case yt.Kind == types.Pointer && isNullPointer(x):
		return yt
	case xt.Kind == types.Pointer && yt.Kind == types.Pointer:
		elem, quals := c.void, (xt.Elem.Quals|yt.Elem.Quals)&^types.Atomic
		if types.CompatibleUnqualified(xt.Elem, yt.Elem) {
			elem = types.Composite(xt.Elem, yt.Elem)
		} else if xt.Elem.Kind != types.Void && yt.Elem.Kind != types.Void {
			ast.Underline(c.rep.Warnf(pos, "pointer-type-mismatch", "pointer type mismatch (%s and %s)", xt.Quoted(), yt.Quoted()), x, y)
		}
		return elem.Qualified(quals).Pointer()
	case xt.Kind == types.Pointer && yt.IsInteger(), xt.IsInteger() && yt.Kind == types.Pointer:
		ast.Underline(c.rep.Warnf(pos, "int-conversion", "pointer/integer type mismatch in conditional expression (%s and %s)", xt.Quoted(), yt.Quoted()), x, y)
		if xt.IsInteger() {
			return yt
		}
		return xt
	case types.Compatible(xt, yt), xt.Kind == types.Vector && yt.Kind == types.Vector && xt.Size() == yt.Size():
		return xt
	}
	return nil
}
