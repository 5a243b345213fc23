package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// This file holds the warnings about the size of a pointer where that of its object was meant.

// measuredPointer is the latest sizeof of a pointer variable, which is folded as soon as it is read.
type measuredPointer struct {
	pos     diag.Pos
	object  *ast.Object
	element diag.Pos // of a later sizeof of what it points to
}

// SizeOf checks the operand of the sizeof at pos.
func (l *Linter) SizeOf(pos diag.Pos, x ast.Expr) {
	if deref, ok := x.(*ast.Deref); ok && l.measured.object != nil && deref.Typ == l.measured.object.Type.Elem {
		l.measured.element = pos
	}
	ref, ok := x.(*ast.Ref)
	if !ok || ref.Typ.Kind != types.Pointer {
		return
	}
	l.measured = measuredPointer{pos: pos, object: ref.Object}
	if ref.Object.Is(ast.Decayed) {
		l.warn(x, "sizeof-array-argument", "sizeof of array parameter '%s' is the size of a pointer", ref.Object.Name)
	}
}

// warnPointerSize checks a library call such as memset(p, 0, sizeof p).
func (l *Linter) warnPointerSize(call *ast.Call) {
	if len(call.Args) == 3 && call.Args[2].Info().Pos == l.measured.pos && l.measured.object == ast.NamedObject(call.Args[0]) && call.Callee().Format == nil {
		l.warn(call.Args[2], "sizeof-pointer-memaccess", "this is the size of the pointer '%s', not of what it points to", l.measured.object.Name)
	}
}

// warnPointerCount checks the division in sizeof p / sizeof p[0], which counts only the elements of an array.
func (l *Linter) warnPointerCount(x, y ast.Expr) {
	if m := l.measured; m.object != nil && m.pos == x.Info().Pos && m.element == y.Info().Pos && !m.object.Is(ast.Decayed) {
		l.warn(x, "sizeof-pointer-div", "this is the size of the pointer '%s', not of an array", m.object.Name)
	}
}
