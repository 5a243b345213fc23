package eval

import (
	"math"
	"math/big"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// This file computes single operations on arithmetic constants. Each function
// returns nil when there is no result, as for a division by zero.

// Fold replaces an operator by its result, if its operands are constants. Doing
// so as each node is built keeps a long expression linear.
func (v Evaluator) Fold(e ast.Expr) ast.Expr {
	foldable := false
	switch e := e.(type) {
	case *ast.Unary:
		foldable = ast.IsConstant(e.X)
	case *ast.Binary:
		foldable = ast.IsConstant(e.X) && ast.IsConstant(e.Y) && !needsComplexLibrary(e)
	case *ast.Compare:
		foldable = ast.IsConstant(e.X) && ast.IsConstant(e.Y)
	case *ast.Logical:
		foldable = ast.IsConstant(e.X) && (ast.IsConstant(e.Y) || IsTrue(e.X) == (e.Op == token.OrOr))
	case *ast.Conditional:
		foldable = ast.IsConstant(e.Cond) && ast.IsConstant(ChosenArm(e, e.Cond)) && e.Typ.IsArithmetic()
	case *ast.Builtin:
		foldable = true
		for _, arg := range e.Args {
			foldable = foldable && ast.IsConstant(arg)
		}
	}
	if foldable {
		if known := v.Value(e); known != nil {
			return known
		}
	}
	return e
}

// needsComplexLibrary reports whether e must mind infinities as C17 G.5.1 asks,
// which only the run-time library does.
func needsComplexLibrary(e *ast.Binary) bool {
	return e.Y.Type().Kind == types.Complex && (e.Op == token.Slash || e.Op == token.Star && e.X.Type().Kind == types.Complex)
}

// ChosenArm returns the arm of e that is evaluated if its condition has the constant value cond.
func ChosenArm(e *ast.Conditional, cond ast.Expr) ast.Expr {
	if IsTrue(cond) {
		return e.Then
	}
	return e.Else
}

// IsTrue reports whether a constant is not zero.
func IsTrue(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IntConst:
		return !e.Value.IsZero()
	case *ast.FloatConst:
		return ir.FoldCmp(ir.FUNE, e.Value, ir.Zero(e.Value.Type)).IsOne()
	case *ast.MakeComplex:
		return IsTrue(e.Real) || IsTrue(e.Imag)
	}
	return true
}

// Zero returns 0 of the real type of n.
func (v Evaluator) Zero(n ast.Node) ast.Expr {
	return v.foldConversion(n, v.Integer(ast.Typed(n, v.Types.Basic(types.Int)), constant.Int{}))
}

// Infinity returns positive infinity of the floating type t.
func Infinity(t *types.Type) *ir.Value { return ir.ConstFloat(abi.Scalar(t), math.Inf(1)) }

// parts returns the two parts of a constant; the second is nil if it is real.
func parts(e ast.Expr) (re, im ast.Expr) {
	if z, ok := e.(*ast.MakeComplex); ok {
		return z.Real, z.Imag
	}
	return e, nil
}

func (v Evaluator) foldConversion(n ast.Node, e ast.Expr) ast.Expr {
	to := n.Typ
	re, im := parts(e)
	switch {
	case !to.IsScalar():
		return nil
	case to.Kind == types.Bool:
		return v.Integer(n, constant.Bool(IsTrue(e)))
	case to.Kind == types.Complex:
		part := ast.Typed(n, to.Elem)
		if im == nil {
			im = v.Zero(part)
		}
		return &ast.MakeComplex{Node: n, Real: v.foldConversion(part, re), Imag: v.foldConversion(part, im)}
	}
	switch x := re.(type) {
	case *ast.IntConst:
		if !to.IsFloat() {
			return v.Integer(n, x.Value)
		}
		const floatDigits = 24
		if (to.Kind == types.Float || to.Kind == types.Double) && x.Value.Fits(floatDigits, true) { // so it needs no rounding
			return &ast.FloatConst{Node: n, Value: ir.ConstFloat(abi.Scalar(to), float64(x.Value.Int64()))}
		}
		wide := ir.ConstBigInt(ir.Int(x.Typ.Bits()+1), x.Value.Big())
		return &ast.FloatConst{Node: n, Value: ir.FoldOp(ir.OpSIToFP, abi.Scalar(to), wide)}
	case *ast.FloatConst:
		if !to.IsFloat() {
			return v.Integer(n, Saturate(x.Value, to))
		}
		value, t := x.Value, abi.Scalar(to)
		if t.Bits > value.Type.Bits {
			value = ir.FoldOp(ir.OpFPExt, t, value)
		} else if t.Bits < value.Type.Bits {
			value = ir.FoldOp(ir.OpFPTrunc, t, value)
		}
		return &ast.FloatConst{Node: n, Value: value}
	}
	return nil
}

// Saturate truncates x to an integer type. Where C leaves the result undefined,
// it is the nearest value of the type, and 0 for a NaN.
func Saturate(x *ir.Value, t *types.Type) constant.Int {
	exact, signed := x.BigFloat(), t.IsSigned()
	lowest, highest := constant.Int{}, constant.Mask(t.Bits())
	if signed {
		highest = highest.Shr(1)
		lowest = highest.Not()
	}
	if exact == nil {
		return constant.Int{}
	}
	switch n, _ := exact.Int(nil); {
	case n != nil && n.Cmp(lowest.Big()) >= 0 && n.Cmp(highest.Big()) <= 0:
		return constant.IntFromBig(n)
	case exact.Sign() < 0:
		return lowest
	}
	return highest
}

func (v Evaluator) foldUnary(n ast.Node, op token.Kind, e ast.Expr) ast.Expr {
	if op == token.Not {
		return v.Integer(n, constant.Bool(!IsTrue(e)))
	}
	switch x := e.(type) {
	case *ast.IntConst:
		if op == token.Tilde {
			return v.Integer(n, x.Value.Not())
		}
		return v.Integer(n, x.Value.Neg())
	case *ast.FloatConst:
		return &ast.FloatConst{Node: n, Value: ir.FoldOp(ir.OpFNeg, x.Value.Type, x.Value)}
	case *ast.MakeComplex:
		part, re := ast.Typed(n, n.Typ.Elem), x.Real
		if op == token.Minus {
			re = v.foldUnary(part, token.Minus, re)
		}
		return &ast.MakeComplex{Node: n, Real: re, Imag: v.foldUnary(part, token.Minus, x.Imag)}
	}
	return nil
}

func (v Evaluator) foldBinary(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	switch {
	case x == nil || y == nil:
		return nil
	case n.Typ.Kind == types.Complex:
		return v.foldComplex(n, op, x, y)
	case n.Typ.IsFloat():
		a, b := x.(*ast.FloatConst).Value, y.(*ast.FloatConst).Value
		return &ast.FloatConst{Node: n, Value: ir.FoldOp(ast.Opcode(op, n.Typ), a.Type, a, b)}
	}
	if value, ok := IntegerResult(op, x.(*ast.IntConst).Value, y.(*ast.IntConst).Value, n.Typ.Bits()); ok {
		return v.Integer(n, value)
	}
	return nil
}

// IntegerResult computes exactly, and leaves it to the caller to narrow the result to its width. No shift goes further than that.
func IntegerResult(op token.Kind, x, y constant.Int, width int) (constant.Int, bool) {
	switch op {
	case token.Plus:
		return x.Add(y), true
	case token.Minus:
		return x.Sub(y), true
	case token.Star:
		return x.Mul(y), true
	case token.Amp:
		return x.And(y), true
	case token.Pipe:
		return x.Or(y), true
	case token.Caret:
		return x.Xor(y), true
	case token.Shl:
		return x.Shl(uint(min(y.Uint64(), uint64(width)))), y.Fits(64, false)
	case token.Shr:
		return x.Shr(uint(min(y.Uint64(), uint64(width)))), y.Fits(64, false)
	}
	if y.IsZero() {
		return y, false
	}
	if op == token.Slash {
		return x.Quo(y), true
	}
	return x.Rem(y), true
}

// foldComplex computes (a+bi) op (x+yi) by the schoolbook formulas.
func (v Evaluator) foldComplex(n ast.Node, op token.Kind, left, right ast.Expr) ast.Expr {
	part := ast.Typed(n, n.Typ.Elem)
	apply := func(op token.Kind, x, y ast.Expr) ast.Expr { return v.foldBinary(part, op, x, y) }
	mul := func(x, y ast.Expr) ast.Expr { return apply(token.Star, x, y) }
	a, b := parts(left)
	x, y := parts(right)
	var re, im ast.Expr
	switch additive := op == token.Plus || op == token.Minus; {
	case additive && y == nil:
		re, im = apply(op, a, x), b
	case additive && b == nil && op == token.Minus:
		re, im = apply(op, a, x), v.foldUnary(part, op, y)
	case additive && b == nil:
		re, im = apply(op, a, x), y
	case additive:
		re, im = apply(op, a, x), apply(op, b, y)
	case y == nil:
		re, im = apply(op, a, x), apply(op, b, x)
	case op == token.Star && b == nil:
		re, im = mul(a, x), mul(a, y)

	case op == token.Star:
		re, im = apply(token.Minus, mul(a, x), mul(b, y)), apply(token.Plus, mul(a, y), mul(b, x))
	default:
		if b == nil {
			b = v.Zero(part)
		}
		norm := apply(token.Plus, mul(x, x), mul(y, y))
		re = apply(op, apply(token.Plus, mul(a, x), mul(b, y)), norm)
		im = apply(op, apply(token.Minus, mul(b, x), mul(a, y)), norm)
	}
	if re == nil || im == nil {
		return nil
	}
	if part.Typ.IsFloat() && y != nil && (op == token.Slash || op == token.Star && b != nil) {
		re, im = correctlyRounded(op, [4]ast.Expr{a, b, x, y}, re, im)
		if !v.holds(token.Eq, re, re) && !v.holds(token.Eq, im, im) { // only the library can tell if it is an infinity
			return nil
		}
	}
	return &ast.MakeComplex{Node: n, Real: re, Imag: im}
}

// correctlyRounded returns the product or quotient of two complex numbers, given by their
// parts, with no overflow on the way. It keeps the schoolbook result, re and im, where an
// operand is not finite or the divisor is zero, and for the sign of a zero.
func correctlyRounded(op token.Kind, parts [4]ast.Expr, re, im ast.Expr) (_, _ ast.Expr) {
	var exact [4]*big.Rat
	for i, part := range parts {
		value := part.(*ast.FloatConst).Value.BigFloat()
		if value == nil || value.IsInf() {
			return re, im
		}
		exact[i], _ = value.Rat(nil)
	}
	mul := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
	a, b, x, y, divisor := exact[0], exact[1], exact[2], exact[3], big.NewRat(1, 1)
	if op == token.Slash {
		if divisor.Add(mul(x, x), mul(y, y)); divisor.Sign() == 0 {
			return re, im
		}
		y.Neg(y)
	}
	round := func(dividend *big.Rat, schoolbook ast.Expr) ast.Expr {
		if dividend.Sign() == 0 && !IsTrue(schoolbook) {
			return schoolbook
		}
		q, t := dividend.Quo(dividend, divisor), abi.Scalar(schoolbook.Type())
		value := ir.ConstRatio(t, new(big.Int).Abs(q.Num()), q.Denom())
		if q.Sign() < 0 {
			value = ir.FoldOp(ir.OpFNeg, t, value)
		}
		return &ast.FloatConst{Node: *schoolbook.Info(), Value: value}
	}
	return round(new(big.Rat).Sub(mul(a, x), mul(b, y)), re), round(new(big.Rat).Add(mul(a, y), mul(b, x)), im)
}

// holds reports whether a comparison is true of two constants of one type.
func (v Evaluator) holds(op token.Kind, left, right ast.Expr) bool {
	a, b := parts(left)
	x, y := parts(right)
	if b != nil || y != nil {
		if b == nil {
			b = v.Zero(*a.Info())
		} else if y == nil {
			y = v.Zero(*x.Info())
		}
		return (v.holds(token.Eq, a, x) && v.holds(token.Eq, b, y)) == (op == token.Eq)
	}
	if a, ok := a.(*ast.FloatConst); ok {
		return ir.FoldCmp(ast.Predicate(op, a.Typ), a.Value, x.(*ast.FloatConst).Value).IsOne()
	}
	return orderSatisfies(op, a.(*ast.IntConst).Value.Cmp(x.(*ast.IntConst).Value))
}

// orderSatisfies reports whether a comparison holds between values whose order is -1, 0 or 1.
func orderSatisfies(op token.Kind, order int) bool {
	switch op {
	case token.Less:
		return order < 0
	case token.LessEq:
		return order <= 0
	case token.Greater:
		return order > 0
	case token.GreaterEq:
		return order >= 0
	}
	return (order == 0) == (op == token.Eq)
}

// foldBuiltin computes a built-in operation, by way of the IR operation that it becomes.
func (v Evaluator) foldBuiltin(n ast.Node, op ast.BuiltinOp, args []ast.Expr) ast.Expr {
	var operands []*ir.Value
	for _, arg := range args {
		switch arg := arg.(type) {
		case *ast.IntConst:
			operands = append(operands, ir.ConstBigInt(abi.Scalar(arg.Typ), arg.Value.Big()))
		case *ast.FloatConst:
			operands = append(operands, arg.Value)
		default:
			return nil
		}
	}
	var result *ir.Value
	switch op {
	case ast.SignBit:
		return v.Integer(n, Representation(operands[0]).Shr(uint(operands[0].Type.Bits-1)))
	case ast.MagnitudeBits:
		return v.Integer(n, Representation(operands[0]).And(constant.Mask(operands[0].Type.Bits-1)))
	}
	if intrinsic, operands := op.Intrinsic(operands); intrinsic != 0 {
		result = ir.FoldOp(intrinsic, operands[0].Type, operands...)
	}
	switch {
	case result == nil || result.IsUndefined():
		return nil
	case result.Op == ir.OpConstFloat:
		return &ast.FloatConst{Node: n, Value: result}
	}
	return v.Integer(n, constant.IntFromBig(result.BigUint()))
}

// Representation returns the bits of a floating constant.
func Representation(x *ir.Value) constant.Int { return constant.IntFromWords(x.FloatBits()) }

// FromRepresentation returns the constant of the floating type t that has the given bits.
func FromRepresentation(t *ir.Type, bits constant.Int) *ir.Value {
	low, high := bits.Wrap(t.Bits, false).Words()
	return ir.ConstFloatBits(t, low, high)
}
