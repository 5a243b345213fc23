package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the warnings about truth values.

// isTruth reports whether e, as it was written, is plainly 0 or 1.
func isTruth(e ast.Expr) bool {
	// Each operator of a chain asks about all that comes before it, so a long chain gets no answer.
	const maxDepth = 32
	return isTruthWithin(e, maxDepth)
}

func isTruthWithin(e ast.Expr, depth int) bool {
	switch e := asWritten(e).(type) {
	case *ast.Compare, *ast.Logical:
		return e.Type().IsScalar()
	case *ast.Unary:
		return e.Op == token.Not
	case *ast.Binary:
		isBitwise := e.Op == token.Amp || e.Op == token.Pipe || e.Op == token.Caret
		return isBitwise && depth > 0 && isTruthWithin(e.X, depth-1) && isTruthWithin(e.Y, depth-1)
	case *ast.IntConst:
		return e.Value.Uint64() <= 1
	default:
		return e.Type().Kind == types.Bool
	}
}

func isOrdering(op token.Kind) bool { return op.IsComparison() && !op.IsEquality() }

// warnComparedTruth checks a comparison whose left side was likely not meant to be a truth value.
func (l *Linter) warnComparedTruth(op token.Token, x, y ast.Expr) {
	switch inner := x.(type) {
	case *ast.Compare:
		if !inner.Parens && isOrdering(op.Kind) && isOrdering(inner.Op) {
			ast.Underline(l.rep.Warnf(op.Pos, "parentheses", "this compares the result of a comparison, which is 0 or 1; use '&&' to chain them"), x, y)
		}
	case *ast.Unary:
		_, isNumber := y.(*ast.IntConst)
		if inner.Op == token.Not && !inner.Parens && !isTruth(y) && (isNumber || !isTruth(inner.X)) && ast.BitField(y) == nil {
			l.warn(x, "logical-not-parentheses", "'!' applies only to the left side of this comparison")
		}
	}
}

// warnEagerLogic checks a & or | of two truth values, of which the second is computed even where && or || would skip it.
func (l *Linter) warnEagerLogic(op token.Token, x, y ast.Expr) {
	if isTruth(x) && isTruth(y) && ast.HasSideEffects(x) && ast.HasSideEffects(y) {
		ast.Underline(l.rep.Warnf(x.Info().First, "bitwise-instead-of-logical", "use of bitwise '%s' with boolean operands", op.Kind), x, y)
	}
}

// A bound is a comparison of a variable with a small constant.
type bound struct {
	object *ast.Object
	op     token.Kind
	limit  int64
}

func boundOf(e ast.Expr) (bound, bool) {
	test, ok := e.(*ast.Compare)
	if !ok || test.Pos.InMacro() {
		return bound{}, false
	}
	object := ast.NamedObject(asWritten(test.X))
	limit, ok := test.Y.(*ast.IntConst)
	// One that a macro gives may differ in another configuration.
	if !ok || object == nil || !object.Type.IsInteger() || object.Type.Quals&types.Volatile != 0 || limit.Pos.InMacro() {
		return bound{}, false
	}
	return bound{object, test.Op, limit.Value.Int64()}, limit.Value.Fits(31, true) && !limit.Value.IsNegative()
}

func (b bound) holds(n int64) bool {
	switch b.op {
	case token.Eq, token.NotEq:
		return (n == b.limit) == (b.op == token.Eq)
	case token.Less, token.GreaterEq:
		return (n < b.limit) == (b.op == token.Less)
	}
	return (n > b.limit) == (b.op == token.Greater)
}

// warnOverlap checks an && or || of two bounds on one variable, as in a != 1 || a != 2.
func (l *Linter) warnOverlap(op token.Token, x, y ast.Expr) {
	first, ok := boundOf(x)
	second, isBound := boundOf(y)
	if !ok || !isBound || first.object != second.object {
		return
	}
	// The outcome can change only at a limit.
	always := op.Kind == token.OrOr
	for _, n := range []int64{first.limit - 1, first.limit, first.limit + 1, second.limit - 1, second.limit, second.limit + 1} {
		if first.holds(n) != always && second.holds(n) != always {
			return
		}
	}
	ast.Underline(l.rep.Warnf(op.Pos, "tautological-overlap-compare", "these comparisons together are always %t", always), x, y)
}

// warnDoubleParentheses checks a condition such as ((x == 1)), which is how an assignment is marked as meant.
func (l *Linter) warnDoubleParentheses(cond ast.Expr) {
	test, ok := cond.(*ast.Compare)
	if !ok || !test.Parens || test.Op != token.Eq || test.First.InMacro() || test.Pos.InMacro() {
		return
	}
	if load, ok := asWritten(test.X).(*ast.Load); ok && load.X.Type().Quals&types.Const == 0 {
		l.warn(cond, "parentheses-equality", "equality comparison with extraneous parentheses")
	}
}
