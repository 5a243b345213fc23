package check

import (
	"fmt"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// compoundOperators gives the binary operator in each compound assignment.
var compoundOperators = [...]token.Kind{
	token.MulAssign: token.Star, token.DivAssign: token.Slash, token.RemAssign: token.Percent,
	token.AddAssign: token.Plus, token.SubAssign: token.Minus,
	token.ShlAssign: token.Shl, token.ShrAssign: token.Shr,
	token.AndAssign: token.Amp, token.XorAssign: token.Caret, token.OrAssign: token.Pipe,
}

// Assign checks a simple or compound assignment (C17 6.5.16).
func (c *Checker) Assign(op token.Token, target, x ast.Expr) ast.Expr {
	if !c.requireModifiable(op.Pos, target) {
		return c.Bad(op.Pos)
	}
	n := ast.Typed(between(target, op.Pos, x), target.Type().Unqualified())
	if op.Kind != token.Assign {
		return c.update(n, compoundOperators[op.Kind], target, c.value(x), false)
	}
	return &ast.Assign{Node: n, Target: target, Value: c.assignable(x, n.Typ, assigning)}
}

// Increment checks ++ or -- (C17 6.5.2.4, 6.5.3.1).
func (c *Checker) Increment(op token.Token, target ast.Expr, postfix bool) ast.Expr {
	t := target.Type()
	n := ast.Typed(prefixed(op.Pos, target), t.Unqualified())
	if postfix {
		n.First, n.Last = target.Info().First, op.Pos
	}
	if !t.IsArithmetic() && t.Kind != types.Pointer && t.Kind != types.Vector {
		return c.rejectAt(op.Pos, target, "cannot apply '%s' to a value of type %s", op.Kind, t.Quoted())
	}
	if !c.requireModifiable(op.Pos, target) {
		return c.Bad(op.Pos)
	}
	if t.Kind == types.Complex {
		c.Extension(op.Pos, "c2y-extensions", "incrementing or decrementing a complex number")
	}
	step := token.Plus
	if op.Kind == token.Dec {
		step = token.Minus
	}
	return c.update(n, step, target, c.small(n, c.integer, 1), postfix)
}

func (c *Checker) update(n ast.Node, op token.Kind, target, operand ast.Expr, postfix bool) ast.Expr {
	e := &ast.Update{Node: n, Op: op, Target: target, Postfix: postfix}
	e.Old = &ast.Shared{Node: ast.Over(target, n.Typ)}
	old := ast.Expr(e.Old)
	if ast.BitField(target) != nil {
		old = c.convert(old, ast.PromotedType(c.types, target))
	}

	e.Operand, operand = shareUnrounded(operand)
	e.Value = c.assignable(c.operate(n, op, old, operand), n.Typ, assigning)
	return e
}

// requireModifiable reports an error unless target is a modifiable lvalue (C17 6.3.2.1p1).
func (c *Checker) requireModifiable(pos diag.Pos, target ast.Expr) bool {
	switch t, object := target.Type(), ast.NamedObject(target); {
	case !target.Info().Lvalue || ast.IsBad(target):
		c.rejectAt(pos, target, "expression is not assignable")
	case t.Kind == types.Array:
		c.rejectAt(pos, target, "array type %s is not assignable", t.Quoted())
	case t.Quals&types.Const != 0 && object != nil:
		ast.Underline(c.rep.Errorf(pos, "cannot assign to variable '%s' with const-qualified type %s", object.Name, t.Quoted()), target).
			Notef(object.Pos, "variable '%s' declared const here", object.Name)
	case t.Quals&types.Const != 0:
		c.rejectAt(pos, target, "cannot assign to a read-only location of type %s", t.Quoted())
	case t.IsRecord() && t.Record.HasConst:
		c.rejectAt(pos, target, "cannot assign to %s, which has a const-qualified member", t.Quoted())
	default:
		c.lint.Access(target)
		return c.requireComplete(pos, t, "cannot assign to incomplete type")
	}
	return false
}

// transfer words a conversion as if by assignment, given the types to and from.
type transfer string

const (
	assigning    transfer = "assigning to %[1]s from %[2]s"
	initializing transfer = "initializing %[1]s with an expression of type %[2]s"
	passing      transfer = "passing %[2]s to parameter of type %[1]s"
	returning    transfer = "returning %[2]s from a function with result type %[1]s"
)

func (how transfer) of(e ast.Expr, to *types.Type) string {
	return fmt.Sprintf(string(how), to.Quoted(), e.Type().Quoted())
}

// assignable converts e to type t as if by assignment (C17 6.5.16.1).
func (c *Checker) assignable(e ast.Expr, t *types.Type, how transfer) ast.Expr {
	e = c.value(e)
	switch from := e.Type(); {
	case ast.IsBad(e) || t.Kind == types.Invalid:
		return c.Bad(e.Info().Pos)
	case t.IsArithmetic() && from.IsArithmetic():
		c.lint.Conversion(e, t)
	case t.IsPointerLike() && isNullPointer(e), t.Kind == types.Bool && from.IsPointerLike():
	case t.Kind == types.Pointer && from.Kind == types.Pointer:
		c.warnPointerConversion(e, t, how)
		c.lint.PointerConversion(e, t, false)
	case t.Kind == types.Pointer && from.IsInteger():
		c.warn(e, "int-conversion", "incompatible integer to pointer conversion %s", how.of(e, t))
	case t.IsInteger() && from.Kind == types.Pointer:
		c.warn(e, "int-conversion", "incompatible pointer to integer conversion %s", how.of(e, t))
	case t.IsRecord() && t.Record == from.Record:
	case t.Kind == types.Vector && from.Kind == types.Vector && t.Size() == from.Size():
	case how == passing && t.IsRecord() && t.Record.Transparent && transparentMember(t.Record, e) != nil:
		return c.unionOf(ast.Over(e, t), transparentMember(t.Record, e), e)
	default:
		return c.reject(e, "incompatible types %s", how.of(e, t))
	}
	return c.convert(e, t)
}

// transparentMember returns the member of a transparent union that accepts e, or nil.
func transparentMember(union *types.Record, e ast.Expr) *types.Field {
	from := e.Type()
	for _, field := range union.Fields {
		t := field.Type
		if types.CompatibleUnqualified(t, from) || t.Kind == types.Pointer && isNullPointer(e) ||
			t.Kind == types.Pointer && from.Kind == types.Pointer && pointsAlike(t.Elem, from.Elem) {
			return field
		}
	}
	return nil
}

// pointsAlike reports whether pointers to a and b convert to each other, qualifiers aside.
func pointsAlike(a, b *types.Type) bool {
	return a.Kind == types.Void || b.Kind == types.Void ||
		types.CompatibleUnqualified(a, b) && a.Quals&types.Atomic == b.Quals&types.Atomic
}

func (c *Checker) warnPointerConversion(e ast.Expr, t *types.Type, how transfer) {
	to, from := t.Elem, e.Type().Elem
	switch {
	case pointsAlike(to, from):
		if (to.Kind == types.Func) != (from.Kind == types.Func) {
			c.Extension(e.Info().Pos, "pedantic", "converting between a function pointer and 'void *'")
		} else if from.Quals&^to.Quals&^types.Atomic != 0 {
			c.warn(e, "incompatible-pointer-types-discards-qualifiers", "%s discards qualifiers", how.of(e, t))
		}
	case types.DifferInSignAlone(to, from):
		c.warn(e, "pointer-sign", "%s converts between pointers to integer types with different sign", how.of(e, t))
	default:
		c.warn(e, "incompatible-pointer-types", "incompatible pointer types %s", how.of(e, t))
	}
}
