package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Unary checks a prefix operator other than ++, -- and sizeof (C17 6.5.3).
func (c *Checker) Unary(op token.Token, x ast.Expr) ast.Expr {
	n := prefixed(op.Pos, x)
	switch {
	case ast.IsBad(x):
		return x
	case op.Kind == token.Amp:
		return c.addressOf(n, x)
	case (op.Kind == token.Real || op.Kind == token.Imag) && x.Type().Kind == types.Complex:
		part := int64(0)
		if op.Kind == token.Imag {
			part = 1
		}
		return lane(n, x, c.small(n, c.long, part))
	case op.Kind == token.Real && x.Type().IsReal():
		return x
	}
	x = c.value(x)
	switch t := x.Type(); {
	case op.Kind == token.Star && t.Kind == types.Pointer:
		return c.deref(n, x)
	case op.Kind == token.Star:
		return c.rejectAt(op.Pos, x, "indirection requires pointer operand (%s invalid)", t.Quoted())
	case op.Kind == token.Imag && t.IsReal():
		return &ast.Comma{Node: ast.Typed(n, t), X: x, Y: c.convert(c.small(n, c.integer, 0), t)}
	case op.Kind == token.Not && t.IsScalar():
		return c.fold(&ast.Unary{Node: ast.Typed(n, c.integer), Op: op.Kind, X: x})
	case (op.Kind == token.Plus || op.Kind == token.Minus) && hasExcessPrecision(t):
		return c.rounded(ast.Typed(n, t), c.Unary(op, c.inFloat(x)))
	case op.Kind == token.Plus && (t.IsArithmetic() || t.Kind == types.Vector):
		x = c.promote(x)
		return c.conversion(ast.Typed(n, x.Type()), x, false)
	case op.Kind == token.Minus && (t.IsArithmetic() || t.Kind == types.Vector),
		op.Kind == token.Tilde && (t.Lane().IsInteger() || t.Kind == types.Complex):
		if op.Kind == token.Tilde && t.Kind == types.Complex {
			c.Extension(op.Pos, "pedantic", "'~' as the complex conjugate")
		}
		x = c.promote(x)
		return c.fold(&ast.Unary{Node: ast.Typed(n, x.Type()), Op: op.Kind, X: x})
	}
	return c.rejectAt(op.Pos, x, "invalid argument type %s to unary '%s'", x.Type().Quoted(), op.Kind)
}

func (c *Checker) addressOf(n ast.Node, x ast.Expr) ast.Expr {
	root := markAddressTaken(x)
	switch {
	case !x.Info().Lvalue && x.Type().Kind != types.Func:
		return c.rejectAt(n.Pos, x, "cannot take the address of an rvalue of type %s", x.Type().Quoted())
	case ast.BitField(x) != nil:
		return c.rejectAt(n.Pos, x, "address of bit-field requested")
	case root != nil && root.Is(ast.Register):
		return c.rejectAt(n.Pos, x, "address of register variable requested")
	}
	return &ast.AddrOf{Node: ast.Typed(n, x.Type().Pointer()), X: x}
}

// markAddressTaken marks and returns the root object of e.
func markAddressTaken(e ast.Expr) *ast.Object {
	root := ast.RootObject(e)
	if root != nil {
		root.Flags |= ast.AddressTaken
	}
	return root
}

// MeasureType checks sizeof or _Alignof of a type (C17 6.5.3.4).
func (c *Checker) MeasureType(op token.Token, name ast.TypeName, last diag.Pos) ast.Expr {
	t, n := name.Type, ast.Node{Typ: c.size, Pos: op.Pos, First: op.Pos, Last: last}
	if op.Kind == token.Countof {
		return c.countOf(n, name)
	}
	if op.Kind != token.Sizeof && t.Kind == types.Array && !t.IsComplete() {
		t = t.Elem
	}
	switch {
	case t.Kind == types.Invalid:
		return c.Bad(op.Pos)
	case t.Kind != types.Void && t.Kind != types.Func && !t.IsComplete():
		c.requireComplete(op.Pos, t, "invalid application of '"+op.Kind.String()+"' to incomplete type")
		return c.Bad(op.Pos)
	case t.Kind == types.Void || t.Kind == types.Func:
		c.Extension(op.Pos, "pointer-arith", "the size or alignment of void or of a function")
	}
	switch {
	case op.Kind != token.Sizeof:
		return c.small(n, c.size, t.Align())
	case t.HasVariableSize():
		return withBounds(name.Bounds, &ast.SizeOf{Node: n, Of: t})
	}
	return c.small(n, c.size, t.Size())
}

// countOf checks _Countof, which is constant unless the outermost length itself is variable.
func (c *Checker) countOf(n ast.Node, name ast.TypeName) ast.Expr {
	c.Since(token.C2y, n.Pos, "'_Countof'")
	switch t := name.Type; {
	case t.Kind == types.Invalid:
	case t.Kind != types.Array:
		c.rep.Errorf(n.Pos, "'_Countof' requires an argument of array type (%s invalid)", t.Quoted())
	case t.Extent != nil:
		return withBounds(name.Bounds, &ast.SizeOf{Node: n, Of: types.VariableArrayOf(c.char, t.Extent)})
	case c.requireComplete(n.Pos, t, "invalid application of '_Countof' to incomplete type"):
		return c.small(n, c.size, t.Len)
	}
	return c.Bad(n.Pos)
}

// MeasureExpr checks sizeof or _Countof of an expression, or GNU C's __alignof__ of one.
func (c *Checker) MeasureExpr(op token.Token, x ast.Expr) ast.Expr {
	if x.Info().Lvalue && ast.BitField(x) != nil {
		return c.rejectAt(op.Pos, x, "invalid application of '%s' to bit-field", op.Kind)
	}
	n := prefixed(op.Pos, x)
	if op.Kind == token.Alignof {
		c.Extension(op.Pos, "gnu-alignof-expression", "'_Alignof' of an expression")
	}
	if op.Kind == token.Alignof || op.Kind == token.GNUAlignof {
		switch x := x.(type) {
		case *ast.Ref:
			return c.small(n, c.size, x.Object.Alignment())
		case *ast.Member:
			return c.small(n, c.size, x.Field.Align)
		}
	}
	if op.Kind == token.Sizeof {
		c.lint.SizeOf(op.Pos, x)
	}
	size := c.MeasureType(op, ast.TypeName{Type: x.Type()}, n.Last)
	if _, variable := size.(*ast.SizeOf); variable { // then the operand is evaluated
		return &ast.Comma{Node: *size.Info(), X: c.value(x), Y: size}
	}
	return size
}

// Cast checks (name) x (C17 6.5.4).
func (c *Checker) Cast(open diag.Pos, name ast.TypeName, x ast.Expr) ast.Expr {
	x = c.value(x)
	to, from := name.Type.Unqualified(), x.Type()
	n := ast.Typed(prefixed(open, x), to)
	switch {
	case ast.IsBad(x) || to.Kind == types.Invalid:
		return c.Bad(open)
	case to.Kind == types.Void:
	case !c.requireComplete(open, to, "cast to incomplete type"):
		return c.Bad(open)
	case to.IsRecord() && to.Record == from.Record:
		c.Extension(open, "pedantic", "a cast to a structure or union")
	case to.Kind == types.Union:
		c.Extension(open, "gnu-union-cast", "a cast to a union")
		return c.castToUnion(n, x)
	case to.Kind == types.Vector || from.Kind == types.Vector:
		isBits := func(t *types.Type) bool {
			return t.Kind == types.Vector || t.IsInteger() && t.Bits() == 8*int(t.Size())
		}
		if !isBits(to) || !isBits(from) || to.Size() != from.Size() {
			return c.rejectAt(open, x, "invalid conversion from %s to %s: a vector keeps its bits and size", from.Quoted(), to.Quoted())
		}
	case !to.IsScalar():
		return c.rejectAt(open, x, "used type %s where arithmetic or pointer type is required", to.Quoted())
	case !from.IsScalar():
		return c.reject(x, "operand of type %s where arithmetic or pointer type is required", from.Quoted())
	case !c.scalarCastable(n, x):
		return c.rejectAt(open, x, "operand of type %s cannot be cast to type %s", from.Quoted(), to.Quoted())
	}
	if to.Kind == types.Pointer && from.Kind == types.Pointer {
		c.lint.PointerConversion(x, to, true)
	}
	result := c.conversion(n, x, true)
	if known, ok := result.(*ast.IntConst); ok {
		known.Recast = from.IsPointerLike() && to.Kind == types.Pointer
	}
	return withBounds(name.Bounds, result)
}

// scalarCastable applies C23 6.5.5p4, and warns of a cast that loses an address.
func (c *Checker) scalarCastable(n ast.Node, x ast.Expr) bool {
	to, from := n.Typ, x.Type()
	switch {
	case to.Kind == types.Nullptr:
		return isNullPointer(x)
	case from.Kind == types.Nullptr:
		return to.Kind == types.Pointer || to.Kind == types.Bool
	case (to.Kind == types.Pointer) == (from.Kind == types.Pointer):
	case !to.IsInteger() && !from.IsInteger():
		return false
	case ast.IsConstant(x) || to.Kind == types.Bool || from.Kind == types.Bool:
	case from.Size() < to.Size() && to.Kind == types.Pointer && from.Enum == nil:
		name := map[bool]string{false: "int-to-pointer-cast", true: "int-to-void-pointer-cast"}[to.Elem.Kind == types.Void]
		c.rep.Warnf(n.Pos, name, "cast to %s from smaller integer type %s", to.Quoted(), from.Quoted()).Range(n.First, n.Last)
	case to.Size() < from.Size() && from.Kind == types.Pointer:
		name := map[bool]string{false: "pointer-to-int-cast", true: "void-pointer-to-int-cast"}[from.Elem.Kind == types.Void]
		c.rep.Warnf(n.Pos, name, "cast to smaller integer type %s from %s", to.Quoted(), from.Quoted()).Range(n.First, n.Last)
	}
	return true
}

// castToUnion makes a union whose member of the type of x holds x, as GNU C allows.
func (c *Checker) castToUnion(n ast.Node, x ast.Expr) ast.Expr {
	for _, field := range n.Typ.Record.Fields {
		if !field.IsPadding() && types.CompatibleUnqualified(field.Type, x.Type()) {
			return c.unionOf(n, field, x)
		}
	}
	return c.rejectAt(n.Pos, x, "cast to union type from type %s not present in union", x.Type().Quoted())
}

func (c *Checker) unionOf(n ast.Node, field *types.Field, x ast.Expr) ast.Expr {
	name := ast.TypeName{Type: n.Typ, Pos: n.Pos}
	object := c.BeginCompoundLiteral(name)
	list := c.BeginInitializer(object)
	list.store(subobject{typ: n.Typ}.member(field), x)
	list.End()
	return c.value(c.EndCompoundLiteral(n.First, name, object, n.Last))
}
