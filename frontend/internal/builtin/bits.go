package builtin

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the built-ins that count and move bits, or detect overflow.

// count applies the operation of call to x, and yields an int.
func (c *Expander) count(call invocation, x ast.Expr) ast.Expr {
	return c.Convert(c.operation(ast.Typed(call.Node, x.Type()), call.op, x), c.integer)
}

func (c *Expander) countBits(call invocation) ast.Expr { return c.count(call, call.args[0]) }

func (c *Expander) parity(call invocation) ast.Expr {
	return c.Operate(call.Node, token.Amp, c.countBits(call), c.small(call.Node, c.integer, 1))
}

// findFirstSet is x ? ctz(x) + 1 : 0.
func (c *Expander) findFirstSet(call invocation) ast.Expr {
	n, x := call.Node, ast.Share(call.args[0])
	position := c.Operate(n, token.Plus, c.count(call, x), c.small(n, c.integer, 1))
	return c.Conditional(n.Pos, x, position, c.small(n, c.integer, 0))
}

// redundantSignBits is clz((x ^ x >> (bits-1)) << 1 | 1).
func (c *Expander) redundantSignBits(call invocation) ast.Expr {
	n, x := call.Node, ast.Share(call.args[0])
	one := c.small(n, c.integer, 1)
	magnitude := c.Operate(n, token.Caret, x, c.Operate(n, token.Shr, x, c.small(n, c.integer, int64(x.Type().Bits()-1))))
	return c.count(call, c.Operate(n, token.Pipe, c.Operate(n, token.Shl, magnitude, one), one))
}

func (c *Expander) overflow(call invocation) ast.Expr {
	for i, arg := range call.args {
		arg = c.Value(arg)
		switch t := arg.Type(); {
		case i < 2 && !t.IsInteger():
			return c.reject(arg, "operand of an overflow builtin must be an integer (%s invalid)", t.Quoted())
		case i == 2 && (t.Kind != types.Pointer || !t.Elem.IsInteger() || t.Elem.Quals&types.Const != 0):
			return c.reject(arg, "result of an overflow builtin must be a pointer to a non-const integer (%s invalid)", t.Quoted())
		}
		call.args[i] = arg
	}
	return c.plain(call)
}

// countAnyBits takes any unsigned type, and perhaps the result for zero.
func (c *Expander) countAnyBits(call invocation) ast.Expr {
	x := c.Value(call.args[0])
	if t := x.Type(); !t.IsInteger() || t.IsSigned() || t.Kind == types.Bool {
		return c.reject(x, "first argument to '%s' must be an unsigned integer (%s invalid)", call.name, t.Quoted())
	}
	if len(call.args) == 1 {
		return c.count(call, x)
	}
	if !c.hasAtMost(call, 2) {
		return c.bad(call.Pos)
	}
	x, fallback := ast.Share(x), ast.Share(c.Pass(call.args[1], c.integer))
	result := c.Conditional(call.Pos, x, c.count(call, x), fallback)
	if ast.IsConstant(fallback) {
		return result
	}
	return c.Comma(call.Pos, fallback, result)
}

// withCarry is x op y op carry, which stores whether either step overflowed.
func (c *Expander) withCarry(call invocation) ast.Expr {
	n, result := call.Node, call.args[0]
	op, overflow := token.Plus, token.Less
	if call.op == ast.SubOverflow {
		op, overflow = token.Minus, token.Greater
	}
	var carries [2]ast.Expr
	for i := range carries {
		before := ast.Share(result)
		result = ast.Share(c.Convert(c.Operate(n, op, before, call.args[i+1]), n.Typ))
		carries[i] = c.Operate(n, overflow, result, before)
	}
	carry := c.Convert(c.Operate(n, token.Pipe, carries[0], carries[1]), n.Typ)
	return c.Comma(n.Pos, &ast.Assign{Node: n, Target: deref(n, call.args[3]), Value: carry}, result)
}

// swapAnyBytes takes any integer of one byte, or of an even number of them.
func (c *Expander) swapAnyBytes(call invocation) ast.Expr {
	switch x := c.Value(call.args[0]); {
	case !x.Type().IsInteger() || x.Type().Bits() != 8 && x.Type().Bits()%16 != 0:
		return c.reject(x, "cannot swap the bytes of type %s", x.Type().Quoted())
	case x.Type().Bits() == 8:
		return x
	default:
		return c.operation(ast.Typed(call.Node, x.Type()), call.op, x)
	}
}

// align rounds an integer or a pointer to a multiple of a power of two, or tests whether it is one.
func (c *Expander) align(call invocation) ast.Expr {
	n, x, alignment := call.Node, ast.Share(c.Value(call.args[0])), c.Value(call.args[1])
	t, bits := x.Type(), c.size
	switch {
	case !alignment.Type().IsInteger():
		return c.reject(alignment, "requested alignment must have integer type, not %s", alignment.Type().Quoted())
	case t.IsInteger() && t.Kind != types.Bool:
		bits = c.types.Common(t, c.size)
	case t.Kind != types.Pointer || t.Elem.Kind == types.Func:
		return c.reject(x, "only an integer or a pointer to an object can be aligned (%s invalid)", t.Quoted())
	}
	if known, ok := alignment.(*ast.IntConst); ok && (known.Value.IsZero() || !known.Value.And(known.Value.Sub(constant.Int64(1))).IsZero()) {
		return c.reject(alignment, "requested alignment is not a power of 2")
	}
	mask := c.Operate(n, token.Minus, c.Convert(alignment, bits), c.small(n, bits, 1))
	number, step := c.Convert(x, bits), token.Minus
	if call.name == "__builtin_align_up" {
		number, step = c.Operate(n, token.Minus, c.small(n, bits, 0), number), token.Plus
	}
	distance := c.Operate(n, token.Amp, number, mask)
	switch {
	case call.name == "__builtin_is_aligned":
		return c.Convert(c.Operate(n, token.Eq, distance, c.small(n, bits, 0)), c.boolean)
	case t.IsInteger():
		return c.Convert(c.Operate(n, step, c.Convert(x, bits), distance), t)
	}
	// Stepping the pointer, rather than making one of a number, keeps its provenance.
	bytes := c.cast(ast.Typed(n, c.types.Basic(types.Char).Pointer()), x)
	return c.cast(ast.Typed(n, t), c.Operate(n, step, bytes, distance))
}
