package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// at returns the node of an expression that is one token.
func at(pos diag.Pos, t *types.Type) ast.Node {
	return ast.Node{Typ: t, Pos: pos, First: pos, Last: pos}
}

// between returns the node of an operator at pos whose operands run from x to y.
func between(x ast.Expr, pos diag.Pos, y ast.Expr) ast.Node {
	return ast.Node{Pos: pos, First: x.Info().First, Last: y.Info().Last}
}

// prefixed returns the node of an operator at pos that comes before x.
func prefixed(pos diag.Pos, x ast.Expr) ast.Node {
	return ast.Node{Pos: pos, First: pos, Last: x.Info().Last}
}

// intConst returns v, reduced to the type of n.
func (c *Checker) intConst(n ast.Node, v constant.Int) ast.Expr {
	return &ast.IntConst{Node: n, Value: v.Wrap(n.Typ.Bits(), n.Typ.IsSigned())}
}

// small returns the constant v of type t, at the place of n.
func (c *Checker) small(n ast.Node, t *types.Type, v int64) ast.Expr {
	return c.intConst(ast.Typed(n, t), constant.Int64(v))
}

// withBounds evaluates the bounds of a variably modified type name before e.
func withBounds(bounds []ast.Bound, e ast.Expr) ast.Expr {
	if len(bounds) == 0 {
		return e
	}
	return &ast.WithBounds{Node: *e.Info(), Bounds: bounds, X: e}
}
