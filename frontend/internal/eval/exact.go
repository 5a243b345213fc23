package eval

import (
	"math/big"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// Where the floating-point environment is visible, an operation on constants
// happens as if at run time (C17 F.8.4). Folding it is still safe if it is exact
// and raises nothing, for then no rounding mode or flag can tell.

// mustWait reports whether only exact floating operations may be folded.
func (v Evaluator) mustWait() bool { return !v.Required && v.Environment }

// finiteValue returns the value of a real constant, or nil if it is anything else, infinite or a NaN.
func finiteValue(e ast.Expr) *big.Rat {
	switch e := e.(type) {
	case *ast.IntConst:
		return new(big.Rat).SetInt(e.Value.Big())
	case *ast.FloatConst:
		if value := e.Value.BigFloat(); value != nil {
			exact, _ := value.Rat(nil)
			return exact
		}
	}
	return nil
}

// hasNaN reports whether either part of a constant is a NaN.
func hasNaN(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.FloatConst:
		return e.Value.BigFloat() == nil
	case *ast.MakeComplex:
		return hasNaN(e.Real) || hasNaN(e.Imag)
	}
	return false
}

// isExactResult reports whether result is x op y with no rounding and no exception.
func isExactResult(op token.Kind, x, y, result ast.Expr) bool {
	a, b, r := finiteValue(x), finiteValue(y), finiteValue(result)
	switch {
	case a == nil || b == nil || r == nil:
		return false
	case op == token.Star:
		return a.Mul(a, b).Cmp(r) == 0
	case op == token.Slash:
		return b.Mul(b, r).Cmp(a) == 0
	case r.Sign() == 0: // the sign of such a sum depends on the rounding mode
		return false
	case op == token.Minus:
		b.Neg(b)
	}
	return a.Add(a, b).Cmp(r) == 0
}

// isExactConversion reports whether converting the constant x gives result in every rounding mode, and raises nothing.
func isExactConversion(x, result ast.Expr) bool {
	from, to := x.Type().Lane(), result.Type().Lane()
	if !from.IsFloat() && !to.IsFloat() {
		return true
	}
	if hasNaN(x) {
		return false
	}
	re, im := parts(x)
	newRe, newIm := parts(result)
	if im != nil && newIm != nil && !isExactConversion(im, newIm) {
		return false
	}
	before, after := finiteValue(re), finiteValue(newRe)
	switch {
	case to.Kind == types.Bool:
		return true
	case before == nil || after == nil: // an infinity stays one
		return before == after
	case to.IsInteger():
		// This always truncates, and need not raise inexact (C17 F.4). Only a value out of range is invalid.
		return new(big.Int).Quo(before.Num(), before.Denom()).Cmp(after.Num()) == 0
	}
	return before.Cmp(after) == 0
}
