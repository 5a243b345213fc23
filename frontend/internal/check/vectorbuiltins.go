package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// ConvertVector checks __builtin_convertvector(x, name), which converts lane by lane.
func (c *Checker) ConvertVector(n ast.Node, x ast.Expr, name ast.TypeName) ast.Expr {
	x = c.value(x)
	if from, to := x.Type(), name.Type; from.Kind != types.Vector || to.Kind != types.Vector || from.Len != to.Len {
		return c.reject(x, "cannot convert %s to %s: both must be vectors with the same number of lanes", from.Quoted(), to.Quoted())
	}
	return c.operation(ast.Typed(n, name.Type.Unqualified()), ast.ConvertVector, x)
}

// shuffleSources returns two vectors of one type, or false.
func (c *Checker) shuffleSources(x, y ast.Expr) (_, _ ast.Expr, ok bool) {
	x, y = c.value(x), c.value(y)
	if ok = x.Type().Kind == types.Vector && types.Compatible(x.Type(), y.Type()); !ok {
		c.reject(x, "the sources of a shuffle must be vectors of one type (%s and %s invalid)", x.Type().Quoted(), y.Type().Quoted())
	}
	return x, y, ok
}

// shuffleVector checks clang's shuffle, whose lanes are constants.
func (c *Checker) shuffleVector(call builtinCall) ast.Expr {
	x, y, ok := c.shuffleSources(call.args[0], call.args[1])
	if !ok {
		return c.Bad(call.Pos)
	}
	t, args := x.Type(), []ast.Expr{x, y}
	for _, index := range call.args[2:] {
		args = append(args, c.constantIn(index, -1, 2*t.Len-1))
	}
	if lanes := int64(len(args) - 2); lanes&(lanes-1) != 0 {
		return c.reject(call.args[2], "the number of lanes of a shuffle must be a power of two")
	} else if lanes != t.Len {
		t = types.VectorOf(t.Elem, lanes)
	}
	return c.operation(ast.Typed(call.Node, t), call.op, args...)
}

// permute checks gcc's shuffle of one or two vectors, whose lanes are a vector.
func (c *Checker) permute(call builtinCall) ast.Expr {
	args := call.args
	if len(args) == 2 {
		only := share(c.value(args[0]))
		args = []ast.Expr{only, only, args[1]}
	}
	x, y, ok := c.shuffleSources(args[0], args[1])
	if _, fits := c.checkArity(call.Node, args, 3, false); !ok || !fits {
		return c.Bad(call.Pos)
	}
	mask := c.value(args[2])
	if t := mask.Type(); t.Kind != types.Vector || !t.Elem.IsInteger() || t.Len != x.Type().Len {
		return c.reject(mask, "the mask of a shuffle must be an integer vector with as many lanes as its sources")
	}
	return c.operation(ast.Typed(call.Node, x.Type()), call.op, x, y, mask)
}
