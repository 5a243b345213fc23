package check

import (
	"fmt"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the built-ins that count and move bits, or detect overflow.

var overflowOps = map[string]ast.BuiltinOp{"add": ast.AddOverflow, "sub": ast.SubOverflow, "mul": ast.MulOverflow}

func addBitBuiltins(add addBuiltin) {
	plain := (*Checker).plainBuiltin
	for suffix, word := range map[string]string{"": "int", "l": "long", "ll": "llong"} {
		add("clz"+suffix, "int(u"+word+")", ast.CountLeadingZeros, (*Checker).countBits)
		add("ctz"+suffix, "int(u"+word+")", ast.CountTrailingZeros, (*Checker).countBits)
		add("popcount"+suffix, "int(u"+word+")", ast.PopCount, (*Checker).countBits)
		add("parity"+suffix, "int(u"+word+")", ast.PopCount, (*Checker).parity)
		add("ffs"+suffix, "int("+word+")", ast.CountTrailingZeros, (*Checker).findFirstSet)
		add("clrsb"+suffix, "int("+word+")", ast.CountLeadingZeros, (*Checker).redundantSignBits)
		for name, op := range overflowOps {
			add("s"+name+suffix+"_overflow", "bool("+word+" "+word+" "+word+"*)", op, plain)
			add("u"+name+suffix+"_overflow", "bool(u"+word+" u"+word+" u"+word+"*)", op, plain)
		}
	}
	for name, op := range overflowOps {
		add(name+"_overflow", "bool(any any any)", op, (*Checker).overflow)
	}
	for bits, word := range map[int]string{8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"} {
		one, two := word+"("+word+")", word+"("+word+" "+word+")"
		add(fmt.Sprint("bitreverse", bits), one, ast.BitReverse, plain)
		add(fmt.Sprint("rotateleft", bits), two, ast.RotateLeft, plain)
		add(fmt.Sprint("rotateright", bits), two, ast.RotateRight, plain)
		if bits > 8 {
			add(fmt.Sprint("bswap", bits), one, ast.ByteSwap, plain)
		}
	}
	add("clzs", "int(ushort)", ast.CountLeadingZeros, (*Checker).countBits)
	add("ctzs", "int(ushort)", ast.CountTrailingZeros, (*Checker).countBits)
	add("clzg", "int(any ...)", ast.CountLeadingZeros, (*Checker).countAnyBits)
	add("ctzg", "int(any ...)", ast.CountTrailingZeros, (*Checker).countAnyBits)
	add("popcountg", "int(any)", ast.PopCount, (*Checker).countAnyBits)
	for suffix, word := range map[string]string{"b": "uchar", "s": "ushort", "": "uint", "l": "ulong", "ll": "ullong"} {
		signature := fmt.Sprintf("%s(%[1]s %[1]s %[1]s %[1]s*)", word)
		add("addc"+suffix, signature, ast.AddOverflow, (*Checker).withCarry)
		add("subc"+suffix, signature, ast.SubOverflow, (*Checker).withCarry)
	}
}

// count applies the operation of call to x, and yields an int.
func (c *Checker) count(call builtinCall, x ast.Expr) ast.Expr {
	return c.convert(c.operation(ast.Typed(call.Node, x.Type()), call.op, x), c.integer)
}

func (c *Checker) countBits(call builtinCall) ast.Expr { return c.count(call, call.args[0]) }

func (c *Checker) parity(call builtinCall) ast.Expr {
	return c.operate(call.Node, token.Amp, c.countBits(call), c.small(call.Node, c.integer, 1))
}

// findFirstSet is x ? ctz(x) + 1 : 0.
func (c *Checker) findFirstSet(call builtinCall) ast.Expr {
	n, x := call.Node, share(call.args[0])
	position := c.operate(n, token.Plus, c.count(call, x), c.small(n, c.integer, 1))
	return c.Conditional(n.Pos, x, position, c.small(n, c.integer, 0))
}

// redundantSignBits is clz((x ^ x >> (bits-1)) << 1 | 1).
func (c *Checker) redundantSignBits(call builtinCall) ast.Expr {
	n, x := call.Node, share(call.args[0])
	one := c.small(n, c.integer, 1)
	magnitude := c.operate(n, token.Caret, x, c.operate(n, token.Shr, x, c.small(n, c.integer, int64(x.Type().Bits()-1))))
	return c.count(call, c.operate(n, token.Pipe, c.operate(n, token.Shl, magnitude, one), one))
}

func (c *Checker) overflow(call builtinCall) ast.Expr {
	for i, arg := range call.args {
		arg = c.value(arg)
		switch t := arg.Type(); {
		case i < 2 && !t.IsInteger():
			return c.reject(arg, "operand of an overflow builtin must be an integer (%s invalid)", t.Quoted())
		case i == 2 && (t.Kind != types.Pointer || !t.Elem.IsInteger() || t.Elem.Quals&types.Const != 0):
			return c.reject(arg, "result of an overflow builtin must be a pointer to a non-const integer (%s invalid)", t.Quoted())
		}
		call.args[i] = arg
	}
	return c.plainBuiltin(call)
}

// countAnyBits takes any unsigned type, and perhaps the result for zero.
func (c *Checker) countAnyBits(call builtinCall) ast.Expr {
	x := c.value(call.args[0])
	if t := x.Type(); !t.IsInteger() || t.IsSigned() || t.Kind == types.Bool {
		return c.reject(x, "first argument to '%s' must be an unsigned integer (%s invalid)", call.name, t.Quoted())
	}
	if len(call.args) == 1 {
		return c.count(call, x)
	}
	if _, ok := c.checkArity(call.Node, call.args, 2, false); !ok {
		return c.Bad(call.Pos)
	}
	x, fallback := share(x), share(c.assignable(call.args[1], c.integer, passing))
	result := c.Conditional(call.Pos, x, c.count(call, x), fallback)
	if ast.IsConstant(fallback) {
		return result
	}
	return c.Comma(call.Pos, fallback, result)
}

// withCarry is x op y op carry, which stores whether either step overflowed.
func (c *Checker) withCarry(call builtinCall) ast.Expr {
	n, result := call.Node, call.args[0]
	op, overflow := token.Plus, token.Less
	if call.op == ast.SubOverflow {
		op, overflow = token.Minus, token.Greater
	}
	var carries [2]ast.Expr
	for i := range carries {
		before := share(result)
		result = share(c.convert(c.operate(n, op, before, call.args[i+1]), n.Typ))
		carries[i] = c.operate(n, overflow, result, before)
	}
	carry := c.convert(c.operate(n, token.Pipe, carries[0], carries[1]), n.Typ)
	return c.Comma(n.Pos, &ast.Assign{Node: n, Target: c.deref(n, call.args[3]), Value: carry}, result)
}
