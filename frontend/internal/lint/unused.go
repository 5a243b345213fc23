package lint

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// This file holds the warnings about what is declared or computed, and never used.

// SelfAssignment checks a statement that no macro has had a part in. One may come to "x = x" only in some configurations.
func (l *Linter) SelfAssignment(e ast.Expr) {
	assign, ok := e.(*ast.Assign)
	if !ok || assign.Pos.InMacro() {
		return
	}
	if ref, ok := assign.Target.(*ast.Ref); ok && ast.NamedObject(assign.Value) == ref.Object && ref.Typ.Quals&types.Volatile == 0 {
		l.warn(e, "self-assign", "variable '%s' is assigned to itself", ref.Object.Name)
	}
}

// Statement notes that e is a whole statement. As in clang, only such a store counts as no use of its variable.
func (l *Linter) Statement(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Assign:
		countStore(e.Target)
	case *ast.Update:
		countStore(e.Target)
	default:
		l.Discard(e)
	}
}

// Discard notes that the value of e is not used.
func (l *Linter) Discard(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Comma:
		l.Discard(e.Y)
	case *ast.Call:
		t := e.Typ
		isWorthChecking := t.Record != nil && t.Record.NoDiscard || t.Enum != nil && t.Enum.NoDiscard
		if callee := e.Callee(); callee != nil && (isWorthChecking || callee.Is(ast.NoDiscard) && t.Kind != types.Void) {
			l.warn(e, "unused-result", "ignoring return value of '%s', which is declared to be worth checking", callee.Name)
		}
	case *ast.Compare:
		if !e.Pos.InMacro() && l.reach == reachable {
			l.warn(e, "unused-value", "comparison result unused")
		}
	case *ast.Ref, *ast.Member, *ast.Deref, *ast.Unary, *ast.Binary, *ast.PtrAdd, *ast.IntConst, *ast.FloatConst, *ast.StringLit:
		n := e.Info()
		if !n.Pos.InMacro() && !n.First.InMacro() && !ast.IsBad(e) && l.reach == reachable && n.Typ.Quals&types.Volatile == 0 {
			l.warn(e, "unused-value", "expression result unused")
		}
	}
}

func countStore(target ast.Expr) {
	if ref, ok := target.(*ast.Ref); ok {
		ref.Object.Stores++
	}
}

func (l *Linter) warnUnusedLocals(body *ast.Body, others []*ast.Object) {
	for _, object := range slices.Concat(others, body.Locals) {
		if object.Kind == ast.Variable {
			l.warnUnusedVariable(object)
		} else if object.Uses == 0 && !object.Is(ast.MaybeUnused) {
			l.rep.Warnf(object.Pos, "unused-local-typedef", "unused typedef '%s'", object.Name)
		}
	}
}

func (l *Linter) warnUnusedVariable(object *ast.Object) {
	switch {
	case object.Uses > object.Stores || object.Name == "" || object.Is(ast.MaybeUnused|ast.Keep):
	case object.Is(ast.Parameter):
		if object.Uses == 0 {
			l.rep.Warnf(object.Pos, "unused-parameter", "unused parameter '%s'", object.Name)
		} else if object.Type.Quals&types.Volatile == 0 {
			l.rep.Warnf(object.Pos, "unused-but-set-parameter", "parameter '%s' set but not used", object.Name)
		}
	case object.Uses == 0:
		l.rep.Warnf(object.Pos, "unused-variable", "unused variable '%s'", object.Name)
	case object.Type.Quals&types.Volatile == 0:
		l.rep.Warnf(object.Pos, "unused-but-set-variable", "variable '%s' set but not used", object.Name)
	}
}

// Global checks a function or static variable at the end of the unit.
// It spares inline functions and constants, which headers define for all their users.
func (l *Linter) Global(object *ast.Object) {
	switch {
	case object.Linkage != ast.Internal || object.Uses > 0 || object.Is(ast.MaybeUnused|ast.Keep|ast.Inline) || l.rep.Err() != nil:
	case object.Kind == ast.Function:
		l.rep.Warnf(object.Pos, "unused-function", "unused function '%s'", object.Name)
	case object.Type.Quals&types.Const == 0:
		l.warnUnusedVariable(object)
	}
}
