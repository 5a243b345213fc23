package lint

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/eval"
)

// maxAccesses bounds what is remembered of an operand, which keeps the check linear.
const maxAccesses = 16

// access is a read or a write of a named variable.
type access struct {
	ref     *ast.Ref
	writes  bool
	pending bool // a write that no sequence point has completed yet
}

// FullExpression looks in a full expression for a variable that is written and
// also used with no sequence point between (C17 6.5p2).
func (l *Linter) FullExpression(e ast.Expr) {
	if l.reach == reachable && l.rep.Enabled(e.Info().Pos, "unsequenced") {
		l.accessed = l.appendAccesses(l.accessed[:0], e)
	}
}

// appendAccesses appends the accesses of e that can still conflict with others.
func (l *Linter) appendAccesses(all []access, e ast.Expr) []access {
	var target ast.Expr
	sequenced, completes := false, false
	switch e := e.(type) {
	case *ast.Load:
		if ref, ok := e.X.(*ast.Ref); ok {
			return append(all, access{ref: ref})
		}
	case *ast.Shared: // it occurs several times, though it was written once
		return all
	case *ast.Assign:
		target = e.Target
	case *ast.Update:
		target = e.Target
	case *ast.Conditional:
		if ast.IsConstant(e.Cond) { // macros put what is only to be type-checked in the other arm
			return l.appendAccesses(all, eval.ChosenArm(e, e.Cond))
		}
		sequenced, completes = true, true
	case *ast.Logical, *ast.Comma, *ast.StmtExpr, *ast.CompoundLit:
		sequenced, completes = true, true
	case *ast.Call:
		completes = true
	}
	start := len(all)
	ast.Operands(e, func(operand ast.Expr) {
		others := len(all)
		found := l.appendAccesses(all, operand)
		all = found[:others] // those of the operand are filtered in place
		for _, a := range found[others:] {
			conflicts := func(b access) bool { return a.ref.Object == b.ref.Object && (a.writes || b.writes) }
			if !sequenced && slices.ContainsFunc(all[start:others], conflicts) {
				l.reportUnsequenced(a.ref)
			} else if len(all)-start < maxAccesses {
				a.pending = a.pending && !completes
				all = append(all, a)
			}
		}
	})
	if ref, ok := target.(*ast.Ref); ok {
		if slices.ContainsFunc(all[start:], func(a access) bool { return a.pending && a.ref.Object == ref.Object }) {
			l.reportUnsequenced(ref)
		}
		all = append(all, access{ref, true, true})
	}
	return all
}

func (l *Linter) reportUnsequenced(ref *ast.Ref) {
	l.warn(ref, "unsequenced", "unsequenced modification and use of '%s'", ref.Object.Name)
}
