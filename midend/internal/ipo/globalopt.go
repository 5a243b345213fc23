package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/symbol"
)

// GlobalOpt makes a static variable that is never written a constant, and erases the writes to one that is never read.
type GlobalOpt struct{}

func (GlobalOpt) Name() string { return "globalopt" }

func (GlobalOpt) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	uses := symbol.Globals.Result(m, am)
	unread, constants := variables{}, 0
	for _, g := range m.Globals() {
		// Unless its address escapes, the usage is all that is ever done with a variable. One that
		// other modules can name, or that is accessed as volatile or atomic, counts as escaped.
		usage := uses.Of(g)
		if g.Kind != ir.VarSymbol || g.Init == nil || usage&symbol.Escaped != 0 {
			continue
		}
		switch {
		case usage == symbol.Written:
			unread[g.Address()] = true
		case usage&symbol.Written == 0 && !g.Constant && isWorthConstant(g):
			g.Constant = true
			constants++
		}
	}
	am.Count("variables made constant", constants)
	am.Count("variables never read", len(unread))
	for f := range m.Funcs() {
		if len(unread) > 0 && !f.Has(ir.OptNone) && unread.areMentioned(f, am.Function(f)) {
			changed := unread.eraseWrites(f)
			am.Function(f).Invalidate(pass.PreserveIf(changed, analysis.CFG))
		}
	}
	return pass.PreserveIf(constants+len(unread) > 0, pass.Inner)
}

// isWorthConstant reports whether g can go among the read-only data. Thread-local storage has
// none, and a large block of zeros takes no room in the file for as long as it is writable.
func isWorthConstant(g *ir.Global) bool {
	const page = 4096
	return g.TLS == ir.NotThreadLocal && (g.Type.Size() <= page || !g.Init.IsZero())
}

// variables is a set of global variables, by address.
type variables map[*ir.Value]bool

func (set variables) contain(p *ir.Value) bool { return set[analysis.UnderlyingObject(p)] }

func (set variables) areMentioned(f *ir.Func, am *pass.FunctionAnalyses) bool {
	return slices.ContainsFunc(symbol.Mentions.Result(f, am), func(m symbol.Mention) bool { return set.contain(m.Constant) })
}

// eraseWrites erases what f writes to the variables, and reports whether there was any.
func (set variables) eraseWrites(f *ir.Func) (changed bool) {
	for v := range f.Instrs() {
		switch v.Op {
		case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
			if set.contain(analysis.LocationOf(v).Pointer) {
				edit.Erase(v)
				changed = true
			}
		}
	}
	return changed
}
