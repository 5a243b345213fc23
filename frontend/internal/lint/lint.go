// Package lint warns of code that is valid but probably wrong.
//
// The checker tells a [Linter] of each construct once it has found it valid. Nothing here
// changes what a program means, and a false warning counts as worse than a missed one.
package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// A Linter looks at one translation unit.
type Linter struct {
	rep       *diag.Reporter
	types     *types.Universe
	constants eval.Evaluator
	wraps     bool // signed overflow is defined

	reach    Reachability
	measured measuredPointer
	compared diag.Pos // the operator of the latest comparison, which may have been folded
	accessed []access // storage for [Linter.FullExpression]
}

// New returns a linter that reports to rep. If wraps, signed overflow is defined.
func New(u *types.Universe, wraps bool, rep *diag.Reporter) *Linter {
	return &Linter{rep: rep, types: u, wraps: wraps, constants: eval.Evaluator{Types: u}}
}

// Operator checks a binary operator, with its operands as they were written.
func (l *Linter) Operator(op token.Token, x, y ast.Expr) {
	if op.Kind == token.Slash {
		l.warnPointerCount(x, y)
	}
	if op.Pos.InMacro() {
		return
	}
	l.warnPrecedence(op, x, y)
	switch {
	case op.Kind.IsComparison():
		l.compared = op.Pos
		l.warnComparison(op, x, y)
		l.warnComparedTruth(op, x, y)
	case op.Kind == token.AndAnd || op.Kind == token.OrOr:
		l.warnOverlap(op, x, y)
	case op.Kind == token.Amp || op.Kind == token.Pipe:
		l.warnEagerLogic(op, x, y)
	}
}

// Comparison checks a comparison of two arithmetic values, before they are converted to one type.
func (l *Linter) Comparison(n ast.Node, op token.Kind, x, y ast.Expr) {
	l.warnSignCompare(n, op, x, y)
	l.warnOutOfRange(n, x, y)
	l.warnOutOfRange(n, y, x)
	if a, b := x.Type().Enum, y.Type().Enum; a != nil && b != nil && a != b && a.Tag != "" && b.Tag != "" {
		ast.Underline(l.rep.Warnf(n.Pos, "enum-compare", "comparison of different enumerations: %s and %s", x.Type().Quoted(), y.Type().Quoted()), x, y)
	}
}

// Condition checks the controlling value of a selection or loop.
func (l *Linter) Condition(e ast.Expr) {
	if _, ok := e.(*ast.Assign); ok && !e.Info().Parens {
		l.warn(e, "parentheses", "using the result of an assignment as a condition without parentheses").
			Notef(e.Info().Pos, "use '==' to compare, or add parentheses to silence this warning")
	}
	l.warnDoubleParentheses(e)
	l.warnNeverNull(e)
	l.FullExpression(e)
}

// Call checks a call of a named function.
func (l *Linter) Call(call *ast.Call, callee *ast.Object) {
	if callee.Format != nil {
		l.checkFormat(callee.Format, call.Args)
	}
	if callee.Is(ast.Library) {
		l.warnPointerSize(call)
		l.checkLibraryCall(callee.Name, call.Args)
	}
}

// Return checks the value that a function returns.
func (l *Linter) Return(e ast.Expr) {
	l.warnReturnedAddress(e)
	l.FullExpression(e)
}

// Function checks a whole definition. Its locals are the typedefs and static variables in it.
func (l *Linter) Function(object *ast.Object, locals []*ast.Object) {
	if l.rep.Err() != nil || object.Is(ast.Naked) { // a tree with holes in it would give false alarms
		return
	}
	l.warnUnusedLocals(object.Body, locals)
	l.checkFlow(object)
	l.warnFallThrough(object)
	l.warnRecursion(object)
}

func (l *Linter) warn(e ast.Expr, name, format string, args ...any) *diag.Diagnostic {
	return ast.Underline(l.rep.Warnf(e.Info().Pos, name, format, args...), e)
}

// Reachability says whether the code being read can run. Warnings about what
// would happen at run time are for code that can.
type Reachability uint8

const (
	reachable Reachability = iota
	dead
	unevaluated
)

// Reachability returns the current state, for a later Rejoin.
func (l *Linter) Reachability() Reachability { return l.reach }

// Branch starts code that runs only if cond has the given truth, and returns the state before.
func (l *Linter) Branch(cond ast.Expr, truth bool) Reachability {
	outer := l.reach
	if known, ok := cond.(*ast.IntConst); ok && known.Value.IsZero() == truth {
		l.reach = max(l.reach, dead)
	}
	return outer
}

// Switch starts the body of a switch, and returns the state before. If its value is constant, most of that cannot run.
func (l *Linter) Switch(value ast.Expr) Reachability {
	outer := l.reach
	if ast.IsConstant(value) {
		l.reach = max(l.reach, dead)
	}
	return outer
}

// Unevaluated starts an operand that is needed only for its type, and returns the state before.
func (l *Linter) Unevaluated() Reachability {
	outer := l.reach
	l.reach = unevaluated
	return outer
}

// Rejoin ends what Branch or Unevaluated started.
func (l *Linter) Rejoin(outer Reachability) { l.reach = outer }

// IsReachable reports whether the code being read can run.
func (l *Linter) IsReachable() bool { return l.reach == reachable }
