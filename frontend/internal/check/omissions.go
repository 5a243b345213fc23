package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// given is what one pair of braces holds, as far as the warnings about what it leaves out need to know.
type given struct {
	items      int
	hasNonzero bool
	designates bool
	unbraced   []diag.Pos // where a subobject starts that has no braces of its own
	// whole counts the string literals of one token, and joined is the last of several.
	whole  int
	joined *ast.StringLit
}

// note counts an item, which is nil if it is a list.
func (g *given) note(e ast.Expr) {
	g.items++
	switch e := e.(type) {
	case nil:
		return
	case *ast.IntConst:
		if e.Value.IsZero() {
			return
		}
	case *ast.StringLit:
		if e.First == e.Last {
			g.whole++
		} else if !e.Parens && !e.First.InMacro() && !e.Last.InMacro() {
			g.joined = e
		}
	}
	g.hasNonzero = true
}

// warnOmissions checks the innermost braces as they close at pos.
func (l *InitList) warnOmissions(pos diag.Pos) {
	list, rep := &l.levels[l.braced], l.c.rep
	if list.items <= 1 && !list.hasNonzero {
		return // {0} is the usual way to say that all is zero
	}
	for _, start := range slices.Compact(list.unbraced) {
		rep.Warnf(start, "missing-braces", "this subobject's initializer has no braces of its own")
	}
	if list.typ.Kind == types.Array && list.joined != nil && list.items > 2 && list.whole == list.items-1 {
		l.c.warn(list.joined, "string-concatenation", "only this element joins string literals; is a comma missing?")
	}
	if list.typ.Kind != types.Struct || list.designates || list.holder {
		return
	}
	for _, field := range list.typ.Record.Fields[list.next:] {
		if field.Name != "" && field.Type.IsComplete() && field.Type.Size() > 0 {
			rep.Warnf(pos, "missing-field-initializers", "missing initializer for field '%s'", field.Name)
			return
		}
	}
}
