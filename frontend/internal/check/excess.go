package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// Arithmetic on _Float16 is done in float, and rounded only where a chain of +, -, * and / ends, as clang does it.

// inFloat returns the operand e with lanes of float in place of _Float16.
func (c *Checker) inFloat(e ast.Expr) ast.Expr {
	t, float := e.Type(), c.types.Basic(types.Float)
	switch rounded, _ := e.(*ast.Convert); {
	case rounded != nil && rounded.Excess:
		return rounded.X
	case t.Kind == types.Vector:
		return &ast.Builtin{Node: ast.Over(e, types.VectorOf(float, t.Len)), Op: ast.ConvertVector, Args: []ast.Expr{e}}
	case t.Kind == types.Complex:
		return c.convert(e, c.types.ComplexOf(float))
	}
	return c.convert(e, float)
}

// rounded returns the result of an operation in float as the type of n.
func (c *Checker) rounded(n ast.Node, result ast.Expr) ast.Expr {
	if ast.IsConstant(result) {
		return c.conversion(n, result, false)
	}
	return &ast.Convert{Node: n, X: result, Excess: true}
}

func hasExcessPrecision(t *types.Type) bool { return t.Lane().Kind == types.Float16 }

// binaryInFloat applies op to operands of _Float16, for a result with the type of n.
func (c *Checker) binaryInFloat(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	return c.rounded(n, c.operate(n, op, c.inFloat(x), c.inFloat(y)))
}

// shareUnrounded shares the operand of a compound assignment. It returns what to
// evaluate, and what to compute with, which still has any excess precision.
func shareUnrounded(e ast.Expr) (evaluated, operand ast.Expr) {
	if rounded, ok := e.(*ast.Convert); ok && rounded.Excess {
		rounded.X = ast.Share(rounded.X)
		return rounded.X, rounded
	}
	e = ast.Share(e)
	return e, e
}
