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
	uses, unread, constants := symbol.Globals.Result(m, am), map[*ir.Value]bool{}, 0
	for _, g := range m.Globals() {
		switch usage := uses.Of(g); {
		case g.Kind != ir.VarSymbol || g.Init == nil || usage&symbol.Escaped != 0:
		case usage == symbol.Written:
			unread[g.Address()] = true
		case usage&symbol.Written == 0 && !g.Constant && g.TLS == ir.NotThreadLocal && isWorthConstant(g):
			g.Constant = true
			constants++
		}
	}
	am.Count("variables made constant", constants)
	am.Count("variables never read", len(unread))
	for f := range m.Funcs() {
		if len(unread) > 0 && !f.Has(ir.OptNone) && slices.ContainsFunc(symbol.Mentions.Result(f, am.Function(f)), func(m symbol.Mention) bool { return unread[analysis.UnderlyingObject(m.Constant)] }) {
			am.Function(f).Invalidate(pass.PreserveIf(eraseWrites(f, unread), analysis.CFG))
		}
	}
	return pass.PreserveIf(constants+len(unread) > 0, pass.Inner)
}

// isWorthConstant keeps a large block of zeros, which takes no room in the file while it is writable, as it is.
func isWorthConstant(g *ir.Global) bool {
	const page = 4096
	return g.Type.Size() <= page || !g.Init.IsZero()
}

func eraseWrites(f *ir.Func, objects map[*ir.Value]bool) (changed bool) {
	for v := range f.Instrs() {
		switch v.Op {
		case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
			if objects[analysis.UnderlyingObject(analysis.LocationOf(v).Pointer)] {
				edit.Erase(v)
				changed = true
			}
		}
	}
	return changed
}
