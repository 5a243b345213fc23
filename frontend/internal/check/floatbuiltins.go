package check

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

func addFloatBuiltins(add addBuiltin) {
	for suffix, word := range precisions {
		addFloatConstants(add, suffix, word)
		if suffix == "" {
			word = "any"
		}
		add("isnan"+suffix, "int("+word+")", 0, classifier((*Checker).isNaN))
		add("isinf"+suffix, "int("+word+")", 0, classifier((*Checker).isInfinite))
		add("finite"+suffix, "int("+word+")", 0, classifier((*Checker).isFinite))
		add("signbit"+suffix, "int("+word+")", 0, classifier((*Checker).signBit))
	}
	addFloatConstants(add, "f128", "quad")
	add("fabsf128", "quad(quad)", ast.Abs, (*Checker).plainBuiltin)
	add("copysignf128", "quad(quad quad)", ast.CopySign, (*Checker).plainBuiltin)
	add("isfinite", "int(any)", 0, classifier((*Checker).isFinite))
	add("isnormal", "int(any)", 0, classifier((*Checker).isNormal))
	add("issubnormal", "int(any)", 0, classifier((*Checker).isSubnormal))
	add("iszero", "int(any)", 0, classifier((*Checker).isZero))
	add("isinf_sign", "int(any)", 0, classifier((*Checker).infinitySign))
	add("fpclassify", "int(int int int int int any)", 0, (*Checker).floatClass)
	for _, name := range []string{"isless", "islessequal", "isgreater", "isgreaterequal", "islessgreater", "isunordered"} {
		add(name, "int(any any)", 0, (*Checker).compareQuietly)
	}
	add("complex", "any(any any)", 0, (*Checker).makeComplex)
}

func addFloatConstants(add addBuiltin, suffix, word string) {
	add("inf"+suffix, word+"()", 0, (*Checker).infinite)
	add("huge_val"+suffix, word+"()", 0, (*Checker).infinite)
	add("nan"+suffix, word+"(cstr)", 0, (*Checker).notANumber)
	add("nans"+suffix, word+"(cstr)", 0, (*Checker).notANumber)
}

func (c *Checker) infinite(call builtinCall) ast.Expr {
	return &ast.FloatConst{Node: call.Node, Value: eval.Infinity(call.Typ)}
}

func (c *Checker) notANumber(call builtinCall) ast.Expr {
	text, ok := c.constantString(call.args[0])
	payload, err := strconv.ParseUint(text, 0, 64)
	if !ok || err != nil && text != "" {
		return c.reject(call.args[0], "the payload of a NaN must be a string literal that is empty or a number")
	}
	t := abi.Scalar(call.Typ)
	var inf, nan constant.Int
	inf.Lo, inf.Hi = eval.Infinity(call.Typ).FloatBits()
	nan.Lo, nan.Hi = ir.ConstFloat(t, math.NaN()).FloatBits()
	payloadBits := nan.Xor(inf).Big(false).BitLen() - 1
	quiet, bits := constant.Int64(1).Shl(uint(payloadBits)), constant.Uint64(payload).And(constant.Mask(payloadBits))
	if !strings.HasPrefix(call.name, "__builtin_nans") {
		bits = bits.Or(quiet)
	} else if bits.IsZero() {
		bits = quiet.Shr(1, false)
	}
	bits = bits.Or(inf)
	return &ast.FloatConst{Node: call.Node, Value: ir.ConstFloatBits(t, bits.Lo, bits.Hi)}
}

// floatArgument returns the value of arg, ready to be used several times, or false.
func (c *Checker) floatArgument(arg ast.Expr) (ast.Expr, bool) {
	if arg = c.value(arg); !arg.Type().IsFloat() {
		return c.reject(arg, "floating point classification requires argument of floating point type (passed in %s)", arg.Type().Quoted()), false
	}
	return share(arg), true
}

// classifier makes a built-in of a test of one floating value.
func classifier(test func(*Checker, ast.Node, ast.Expr) ast.Expr) func(*Checker, builtinCall) ast.Expr {
	return func(c *Checker, call builtinCall) ast.Expr {
		x, ok := c.floatArgument(call.args[0])
		if !ok {
			return x
		}
		return test(c, call.Node, x)
	}
}

// quietly compares two real values, either of which may be a NaN.
func (c *Checker) quietly(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	x, y, _ = c.balance(x, y)
	return c.fold(&ast.Compare{Node: ast.Typed(n, c.integer), Op: op, X: x, Y: y, Quiet: true})
}

// compareMagnitude compares |x| with limit. Even a quiet comparison raises invalid for a
// signaling NaN, so where that can be seen it compares the representations, which are in
// the same order, with the NaNs above infinity.
func (c *Checker) compareMagnitude(n ast.Node, x ast.Expr, op token.Kind, limit *ir.Value) ast.Expr {
	if c.seesEnvironment() {
		bits := ast.Typed(n, c.types.Integer(x.Type().Size(), false))
		return c.quietly(n, op, c.operation(bits, ast.MagnitudeBits, x), c.intConst(bits, eval.Representation(limit)))
	}
	same := ast.Typed(n, x.Type())
	return c.quietly(n, op, c.operation(same, ast.Abs, x), &ast.FloatConst{Node: same, Value: limit})
}

func (c *Checker) isNaN(n ast.Node, x ast.Expr) ast.Expr {
	if c.seesEnvironment() {
		return c.compareMagnitude(n, x, token.Greater, eval.Infinity(x.Type()))
	}
	return c.quietly(n, token.NotEq, x, x)
}

func (c *Checker) isInfinite(n ast.Node, x ast.Expr) ast.Expr {
	return c.compareMagnitude(n, x, token.Eq, eval.Infinity(x.Type()))
}

func (c *Checker) isFinite(n ast.Node, x ast.Expr) ast.Expr {
	return c.compareMagnitude(n, x, token.Less, eval.Infinity(x.Type()))
}

// leastNormalExponents are the powers of two of FLT_MIN and its kin.
var leastNormalExponents = [...]int{types.Float: -126, types.Double: -1022, types.LongDouble: -16382, types.Float128: -16382}

func leastNormal(t *types.Type) *ir.Value {
	return ir.ConstBigFloat(abi.Scalar(t), new(big.Float).SetMantExp(big.NewFloat(1), leastNormalExponents[t.Kind]))
}

func (c *Checker) isNormal(n ast.Node, x ast.Expr) ast.Expr {
	return c.operate(n, token.Amp, c.isFinite(n, x), c.compareMagnitude(n, x, token.GreaterEq, leastNormal(x.Type())))
}

func (c *Checker) isZero(n ast.Node, x ast.Expr) ast.Expr {
	if c.seesEnvironment() {
		return c.compareMagnitude(n, x, token.Eq, ir.Zero(abi.Scalar(x.Type())))
	}
	return c.quietly(n, token.Eq, x, c.zero(n))
}

func (c *Checker) isSubnormal(n ast.Node, x ast.Expr) ast.Expr {
	return c.operate(n, token.Greater, c.compareMagnitude(n, x, token.Less, leastNormal(x.Type())), c.isZero(n, x))
}

func (c *Checker) signBit(n ast.Node, x ast.Expr) ast.Expr { return c.operation(n, ast.SignBit, x) }

func (c *Checker) infinitySign(n ast.Node, x ast.Expr) ast.Expr {
	sign := c.Conditional(n.Pos, c.signBit(n, x), c.intConst(n, constant.Int64(-1)), c.intConst(n, constant.Int64(1)))
	return c.Conditional(n.Pos, c.isInfinite(n, x), sign, c.zero(n))
}

// floatClass picks among the results for a NaN, an infinity, a normal number, a subnormal one and zero.
func (c *Checker) floatClass(call builtinCall) ast.Expr {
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

func (c *Checker) compareQuietly(call builtinCall) ast.Expr {
	n, x, y := call.Node, c.value(call.args[0]), c.value(call.args[1])
	if !x.Type().IsReal() || !y.Type().IsReal() || !x.Type().IsFloat() && !y.Type().IsFloat() {
		return c.invalidOperands(n.Pos, x, y)
	}
	x, y = share(x), share(y)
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
		return c.operate(n, token.Pipe, c.quietly(n, token.Less, x, y), c.quietly(n, token.Greater, x, y))
	}
	return c.operate(n, token.Pipe, c.quietly(n, token.NotEq, x, x), c.quietly(n, token.NotEq, y, y))
}

func (c *Checker) makeComplex(call builtinCall) ast.Expr {
	re, im := c.value(call.args[0]), c.value(call.args[1])
	if !re.Type().IsFloat() || re.Type().Kind != im.Type().Kind {
		return c.reject(re, "the parts of a complex number must have one floating type (%s and %s invalid)", re.Type().Quoted(), im.Type().Quoted())
	}
	return &ast.MakeComplex{Node: ast.Typed(call.Node, c.types.ComplexOf(re.Type())), Real: re, Imag: im}
}
