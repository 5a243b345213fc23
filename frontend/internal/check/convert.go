package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// value returns e as an operand: an array or function decays to a pointer, and
// any other lvalue is read (C17 6.3.2.1).
func (c *Checker) value(e ast.Expr) ast.Expr {
	n := e.Info()
	switch t := n.Typ; {
	case t.Kind == types.Array:
		markAddressTaken(e)
		return &ast.AddrOf{Node: ast.Typed(*n, t.Elem.Pointer()), X: e}
	case t.Kind == types.Func:
		return &ast.AddrOf{Node: ast.Typed(*n, t.Pointer()), X: e}
	case !n.Lvalue:
		return e
	case t.Kind != types.Void && !c.requireComplete(n.Pos, t, "use of a value of incomplete type"):
		return c.Bad(n.Pos)
	}
	c.lint.Access(e)
	load := &ast.Load{Node: ast.Typed(*n, n.Typ.Unqualified()), X: e}
	if n.Typ.Quals&types.Const != 0 {
		if root := ast.RootObject(e); root != nil && root.Is(ast.Constexpr) {
			if known := c.evaluate(load, true); known != nil && ast.IsConstant(known) {
				return known
			}
		}
	}
	return load
}

func (c *Checker) promote(e ast.Expr) ast.Expr {
	if t := ast.PromotedType(c.types, e); t.Kind != e.Type().Kind || e.Type().Enum != nil {
		return c.conversion(ast.Over(e, t), e, false)
	}
	return e
}

// convert returns the value e as a t. If that changes nothing but the spelling
// of the type, or what a pointer points to, it returns e itself.
func (c *Checker) convert(e ast.Expr, t *types.Type) ast.Expr {
	from := e.Type()
	if from.HasKindOf(t) || from.Kind == types.Invalid {
		return e
	}
	return c.conversion(ast.Over(e, t.Unqualified()), e, false)
}

// conversion always yields an expression of the type of n.
func (c *Checker) conversion(n ast.Node, e ast.Expr, explicit bool) ast.Expr {
	if ast.IsConstant(e) {
		if known := c.evaluator(false).Convert(n, e); known != nil {
			return known
		}
	}
	return &ast.Convert{Node: n, X: e, Explicit: explicit}
}

// balance applies the usual arithmetic conversions (C17 6.3.1.8). A real
// operand stays real even when the result is complex.
func (c *Checker) balance(x, y ast.Expr) (_, _ ast.Expr, result *types.Type) {
	xt, yt := ast.PromotedType(c.types, x), ast.PromotedType(c.types, y)
	common := c.types.Common(xt.Lane(), yt.Lane())
	if xt.Kind != types.Complex && yt.Kind != types.Complex {
		return c.convert(x, common), c.convert(y, common), common
	}
	if xt.Lane().Kind == yt.Lane().Kind { // GNU C's complex integers are not promoted
		common = xt.Lane()
	}
	if common.IsBitPrecise() {
		bad := c.reject(x, "'_Complex %s' is invalid", common)
		return bad, bad, c.invalid
	}
	result = c.types.ComplexOf(common)
	inDomain := func(e ast.Expr) ast.Expr {
		if e.Type().Kind == types.Complex {
			return c.convert(e, result)
		}
		return c.convert(e, common)
	}
	return inDomain(x), inDomain(y), result
}

// isNullPointer reports whether e is a null pointer constant (C17 6.3.2.3p3) or of type nullptr_t.
func isNullPointer(e ast.Expr) bool {
	t := e.Type()
	known, ok := e.(*ast.IntConst)
	return t.Kind == types.Nullptr ||
		ok && known.Value.IsZero() && (t.IsInteger() || t.Elem.Kind == types.Void && t.Elem.Quals == 0 && !known.Recast)
}

// Condition checks the controlling expression of a selection or loop.
func (c *Checker) Condition(e ast.Expr) ast.Expr {
	if e = c.value(e); !e.Type().IsScalar() {
		return c.reject(e, "statement requires expression of scalar type (%s invalid)", e.Type().Quoted())
	}
	c.lint.Condition(e)
	return e
}
