package builtin

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// The built-ins behind <math.h> are spelled out in ordinary operators, so that
// they fold like any other expression.

func (c *Expander) infinite(call invocation) ast.Expr {
	return &ast.FloatConst{Node: call.Node, Value: eval.Infinity(call.Typ)}
}

func (c *Expander) notANumber(call invocation) ast.Expr {
	text, ok := c.Constants().String(call.args[0])
	payload, err := strconv.ParseUint(text, 0, 64)
	if !ok || err != nil && text != "" {
		return c.reject(call.args[0], "the payload of a NaN must be a string literal that is empty or a number")
	}
	quiet := quietBit(call.Typ)
	bits := constant.Uint64(payload).And(quiet.Sub(constant.Int64(1)))
	if !strings.HasPrefix(call.name, "__builtin_nans") {
		bits = bits.Or(quiet)
	} else if bits.IsZero() {
		bits = quiet.Shr(1)
	}
	bits = bits.Or(eval.Representation(eval.Infinity(call.Typ)))
	return &ast.FloatConst{Node: call.Node, Value: eval.FromRepresentation(abi.Scalar(call.Typ), bits)}
}

// quietBit returns the bit that makes a NaN of type t quiet: the highest in which it differs from infinity.
func quietBit(t *types.Type) constant.Int {
	fraction := eval.Representation(ir.ConstFloat(abi.Scalar(t), math.NaN())).Xor(eval.Representation(eval.Infinity(t)))
	return constant.Int64(1).Shl(uint(fraction.Width() - 1))
}

// floatArgument returns the value of arg, ready to be used several times, or false.
func (c *Expander) floatArgument(arg ast.Expr) (ast.Expr, bool) {
	if arg = c.Value(arg); !arg.Type().IsFloat() {
		return c.reject(arg, "floating point classification requires argument of floating point type (passed in %s)", arg.Type().Quoted()), false
	}
	return ast.Share(arg), true
}

// classifier makes a built-in of a test of one floating value.
func classifier(test func(*Expander, ast.Node, ast.Expr) ast.Expr) func(*Expander, invocation) ast.Expr {
	return func(c *Expander, call invocation) ast.Expr {
		x, ok := c.floatArgument(call.args[0])
		if !ok {
			return x
		}
		return test(c, call.Node, x)
	}
}

// quietly compares two real values, either of which may be a NaN.
func (c *Expander) quietly(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	t := c.types.Common(x.Type(), y.Type())
	return c.fold(&ast.Compare{Node: ast.Typed(n, c.integer), Op: op, X: c.Convert(x, t), Y: c.Convert(y, t), Quiet: true})
}

// compareMagnitude compares |x| with limit. Even a quiet comparison raises invalid for a
// signaling NaN, so where that can be seen it compares the representations, which are in
// the same order, with the NaNs above infinity.
func (c *Expander) compareMagnitude(n ast.Node, x ast.Expr, op token.Kind, limit *ir.Value) ast.Expr {
	if c.Constants().Environment {
		bits := ast.Typed(n, c.types.Integer(x.Type().Size(), false))
		return c.quietly(n, op, c.operation(bits, ast.MagnitudeBits, x), c.intConst(bits, eval.Representation(limit)))
	}
	same := ast.Typed(n, x.Type())
	return c.quietly(n, op, c.operation(same, ast.Abs, x), &ast.FloatConst{Node: same, Value: limit})
}

func (c *Expander) isNaN(n ast.Node, x ast.Expr) ast.Expr {
	if c.Constants().Environment {
		return c.compareMagnitude(n, x, token.Greater, eval.Infinity(x.Type()))
	}
	return c.quietly(n, token.NotEq, x, x)
}

// isSignaling tests for a representation between that of infinity and that of the least quiet NaN.
func (c *Expander) isSignaling(n ast.Node, x ast.Expr) ast.Expr {
	bits := ast.Typed(n, c.types.Integer(x.Type().Size(), false))
	magnitude := ast.Share(c.operation(bits, ast.MagnitudeBits, x))
	infinity := eval.Representation(eval.Infinity(x.Type()))
	isNaN := c.Operate(n, token.Greater, magnitude, c.intConst(bits, infinity))
	return c.Operate(n, token.Amp, isNaN, c.Operate(n, token.Less, magnitude, c.intConst(bits, infinity.Or(quietBit(x.Type())))))
}

// isOfClass tests x against a mask, with a bit for each of: a signaling NaN, a quiet one, and then the
// infinite, normal, subnormal and zero numbers from the most negative to the most positive.
func (c *Expander) isOfClass(call invocation) ast.Expr {
	x, ok := c.floatArgument(call.args[0])
	if !ok {
		return x
	}
	n, mask := call.Node, c.constantIn(call.args[1], 0, 1<<10-1)
	either := func(cond ast.Expr, ifTrue, ifFalse int) ast.Expr {
		return c.Conditional(n.Pos, cond, c.small(n, c.integer, mask>>ifTrue&1), c.small(n, c.integer, mask>>ifFalse&1))
	}
	bySign := func(negative int) ast.Expr { return either(c.signBit(n, x), negative, 11-negative) }
	call.args = []ast.Expr{either(c.isSignaling(n, x), 0, 1), bySign(2), bySign(3), bySign(4), bySign(5), x}
	return c.floatClass(call)
}

func (c *Expander) isInfinite(n ast.Node, x ast.Expr) ast.Expr {
	return c.compareMagnitude(n, x, token.Eq, eval.Infinity(x.Type()))
}

func (c *Expander) isFinite(n ast.Node, x ast.Expr) ast.Expr {
	return c.compareMagnitude(n, x, token.Less, eval.Infinity(x.Type()))
}

// leastNormalExponents are the powers of two of FLT_MIN and its kin.
var leastNormalExponents = [...]int{types.Float16: -14, types.Float: -126, types.Double: -1022, types.LongDouble: -16382, types.Float128: -16382}

func leastNormal(t *types.Type) *ir.Value {
	return ir.ConstBigFloat(abi.Scalar(t), new(big.Float).SetMantExp(big.NewFloat(1), leastNormalExponents[t.Kind]))
}

func (c *Expander) isNormal(n ast.Node, x ast.Expr) ast.Expr {
	return c.Operate(n, token.Amp, c.isFinite(n, x), c.compareMagnitude(n, x, token.GreaterEq, leastNormal(x.Type())))
}

func (c *Expander) isZero(n ast.Node, x ast.Expr) ast.Expr {
	if c.Constants().Environment {
		return c.compareMagnitude(n, x, token.Eq, ir.Zero(abi.Scalar(x.Type())))
	}
	return c.quietly(n, token.Eq, x, c.Constants().Zero(n))
}

func (c *Expander) isSubnormal(n ast.Node, x ast.Expr) ast.Expr {
	return c.Operate(n, token.Greater, c.compareMagnitude(n, x, token.Less, leastNormal(x.Type())), c.isZero(n, x))
}

func (c *Expander) signBit(n ast.Node, x ast.Expr) ast.Expr { return c.operation(n, ast.SignBit, x) }

func (c *Expander) infinitySign(n ast.Node, x ast.Expr) ast.Expr {
	sign := c.Conditional(n.Pos, c.signBit(n, x), c.intConst(n, constant.Int64(-1)), c.intConst(n, constant.Int64(1)))
	return c.Conditional(n.Pos, c.isInfinite(n, x), sign, c.Constants().Zero(n))
}

// floatClass picks among the results for a NaN, an infinity, a normal number, a subnormal one and zero.
func (c *Expander) floatClass(call invocation) ast.Expr {
	x, ok := c.floatArgument(call.args[5])
	if !ok {
		return x
	}
	n, results := call.Node, call.args
	result := c.Conditional(n.Pos, c.isZero(n, x), results[4], results[3])
	result = c.Conditional(n.Pos, c.isNormal(n, x), results[2], result)
	result = c.Conditional(n.Pos, c.isInfinite(n, x), results[1], result)
	return c.Conditional(n.Pos, c.isNaN(n, x), results[0], result)
}

func (c *Expander) compareQuietly(call invocation) ast.Expr {
	n, x, y := call.Node, c.Value(call.args[0]), c.Value(call.args[1])
	if !x.Type().IsReal() || !y.Type().IsReal() || !x.Type().IsFloat() && !y.Type().IsFloat() {
		return c.reject(x, "a quiet comparison needs real operands, one of them floating (%s and %s invalid)", x.Type().Quoted(), y.Type().Quoted())
	}
	x, y = ast.Share(x), ast.Share(y)
	switch strings.TrimPrefix(call.name, "__builtin_is") {
	case "less":
		return c.quietly(n, token.Less, x, y)
	case "lessequal":
		return c.quietly(n, token.LessEq, x, y)
	case "greater":
		return c.quietly(n, token.Greater, x, y)
	case "greaterequal":
		return c.quietly(n, token.GreaterEq, x, y)
	case "lessgreater":
		return c.Operate(n, token.Pipe, c.quietly(n, token.Less, x, y), c.quietly(n, token.Greater, x, y))
	}
	return c.Operate(n, token.Pipe, c.quietly(n, token.NotEq, x, x), c.quietly(n, token.NotEq, y, y))
}

func (c *Expander) makeComplex(call invocation) ast.Expr {
	re, im := c.Value(call.args[0]), c.Value(call.args[1])
	if !re.Type().IsFloat() || re.Type().Kind != im.Type().Kind {
		return c.reject(re, "the parts of a complex number must have one floating type (%s and %s invalid)", re.Type().Quoted(), im.Type().Quoted())
	}
	return &ast.MakeComplex{Node: ast.Typed(call.Node, c.types.ComplexOf(re.Type())), Real: re, Imag: im}
}
