package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// This file reports what is accepted although the chosen edition of ISO C forbids it.

// Extension notes a use of something that ISO C does not have, under the warning of that name.
func (c *Checker) Extension(pos diag.Pos, warning, what string) {
	if !c.excused {
		c.rep.Warnf(pos, warning, "%s is a GNU extension", what)
	}
}

// Since notes a use of something that came with the given edition.
func (c *Checker) Since(edition token.Standard, pos diag.Pos, what string) {
	if c.config.Language.Standard < edition && !c.excused {
		c.rep.Warnf(pos, "c"+edition.Suffix()+"-extensions", "%s is a C%s extension", what, edition.Suffix())
	}
}

// Excuse says whether __extension__ is in force, and returns whether it was.
func (c *Checker) Excuse(excused bool) (before bool) {
	before, c.excused = c.excused, excused
	return before
}

// obsolete reports what was once valid: with a warning, or in C23 with an error.
func (c *Checker) obsolete(pos diag.Pos, name, format string, args ...any) *diag.Diagnostic {
	if c.isC23() {
		return c.rep.Errorf(pos, format, args...)
	}
	if c.config.Language.Standard == token.C89 {
		return nil
	}
	return c.rep.Warnf(pos, name, format, args...)
}

// warnFolded checks an expression that was taken for a constant, which cannot read an object (C17 6.6p6).
func (c *Checker) warnFolded(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Builtin, *ast.Shared:
	case *ast.Load:
		c.Extension(e.Pos, "gnu-folding-constant", "reading a variable in an integer constant expression")
	case *ast.Conditional:
		c.warnFolded(e.Cond)
	default:
		ast.Operands(e, c.warnFolded)
	}
}
