package instrument

import (
	"io"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// A foreignUnit belongs to a level that is not IR, as a machine function does.
type foreignUnit interface {
	Print(io.Writer) error
	Verify() error
}

// functionsOf returns the IR functions that a unit is part of, or consists of.
func functionsOf(unit any) []*ir.Func {
	switch u := unit.(type) {
	case *ir.Module:
		return slices.Collect(u.Funcs())
	case *pass.Component:
		return u.Funcs
	case *ir.Func:
		return []*ir.Func{u}
	case *pass.Loop:
		return []*ir.Func{u.Func}
	}
	return nil
}

// describe names the unit of an event as LLVM does.
func describe(e pass.Event) string {
	l, ok := e.Unit.(*pass.Loop)
	switch {
	case !ok:
		return e.UnitName
	case l.Header.IsErased():
		return "a deleted loop in function " + e.UnitName
	}
	return "loop " + text.NamesOf(l.Func).Block(l.Header) + " in function " + e.UnitName
}

func shows(filter []string, function string) bool {
	return filter == nil || slices.Contains(filter, function)
}

// textOf returns the functions of an IR unit that filter names, or all of the
// unit if it is nil. A loop is shown with the rest of its function.
func textOf(unit any, filter []string) string {
	var b strings.Builder // writing to which cannot fail
	if m, ok := unit.(*ir.Module); ok && filter == nil {
		_ = text.Print(&b, m)
		return b.String()
	}
	for _, f := range functionsOf(unit) {
		if shows(filter, f.Name()) {
			_ = text.PrintFunc(&b, f)
		}
	}
	return b.String()
}

// textAt is like textOf for the unit of an event, which may be of any level.
func (w *Watcher) textAt(e pass.Event) string {
	foreign, ok := e.Unit.(foreignUnit)
	switch {
	case !ok && w.moduleScope && slices.ContainsFunc(functionsOf(e.Unit), func(f *ir.Func) bool { return shows(w.functions, f.Name()) }):
		return textOf(w.module, nil)
	case !ok:
		return textOf(e.Unit, w.functions)
	}
	var b strings.Builder
	if shows(w.functions, e.UnitName) {
		_ = foreign.Print(&b)
	}
	return b.String()
}
