package instrument

import (
	"fmt"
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

func (w *Watcher) shows(function string) bool {
	return w.functions == nil || slices.Contains(w.functions, function)
}

// textOf returns as much of an IR unit as the filter lets through. A loop is
// shown with the rest of its function.
func (w *Watcher) textOf(unit any) string {
	var b strings.Builder // writing to which cannot fail
	if m, ok := unit.(*ir.Module); ok && w.functions == nil {
		_ = text.Print(&b, m)
		return b.String()
	}
	for _, f := range functionsOf(unit) {
		if w.shows(f.Name()) {
			_ = text.PrintFunc(&b, f)
		}
	}
	return b.String()
}

// textAt is like textOf for the unit of an event, which may be of any level.
func (w *Watcher) textAt(e pass.Event) string {
	foreign, ok := e.Unit.(foreignUnit)
	if !ok {
		return w.textOf(e.Unit)
	}
	var b strings.Builder
	if w.shows(e.UnitName) {
		_ = foreign.Print(&b)
	}
	return b.String()
}

// verify panics if the pass has broken its unit, so that the pass is blamed.
func verify(e pass.Event, _ pass.Preserved) {
	if err := faultIn(e); err != nil {
		panic(fmt.Sprint("it left invalid IR: ", err))
	}
}

func faultIn(e pass.Event) error {
	if e.Container {
		return nil
	}
	switch u := e.Unit.(type) {
	case *ir.Module:
		return ir.Verify(u)
	case foreignUnit:
		return u.Verify()
	}
	for _, f := range functionsOf(e.Unit) {
		if f.Entry() == nil {
			continue
		}
		if err := ir.VerifyFunc(f); err != nil {
			return err
		}
	}
	return nil
}
