package ipo

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/symbol"
)

// GlobalDCE removes the functions, variables and declarations that nothing which must be emitted refers to.
type GlobalDCE struct{}

func (GlobalDCE) Name() string { return "globaldce" }

func (GlobalDCE) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	live := make(map[*ir.Global]bool, len(m.Globals()))
	var work []*ir.Global
	mark := func(g *ir.Global) {
		if !live[g] {
			live[g] = true
			work = append(work, g)
		}
	}
	symbol.Pinned(m, mark)
	comdats := map[string][]*ir.Global{}
	for _, g := range m.Globals() {
		if g.Comdat != "" {
			comdats[g.Comdat] = append(comdats[g.Comdat], g)
		}
		if !g.IsDiscardable() && !g.IsDeclaration() {
			mark(g)
		}
	}
	for len(work) > 0 {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		// The linker may keep this module's copy of a group for all modules, so that must be whole.
		for _, member := range comdats[g.Comdat] {
			mark(member)
		}
		delete(comdats, g.Comdat)
		if g.Init != nil {
			g.Init.References(mark)
		} else if g.Func != nil && !g.IsDeclaration() {
			for _, mention := range symbol.Mentions.Result(g.Func, am.Function(g.Func)) {
				mention.Constant.References(mark)
			}
		}
	}
	removed := len(m.Globals()) - len(live)
	m.RemoveGlobals(func(g *ir.Global) bool {
		if g.Func != nil && !live[g] {
			am.Function(g.Func).Invalidate(pass.PreserveNone())
			g.Func.DeleteBody()
		}
		return !live[g]
	})
	am.Count("symbols removed", removed)
	return pass.PreserveIf(removed > 0, pass.Inner)
}

// DropAvailable turns the definitions that exist only to be inlined into declarations.
type DropAvailable struct{}

func (DropAvailable) Name() string { return "elim-avail-extern" }

func (DropAvailable) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	changed := false
	for _, g := range m.Globals() {
		if g.Linkage == ir.AvailableExternally {
			g.Linkage, g.Init = ir.External, nil
			changed = true
			if g.Func != nil {
				am.Function(g.Func).Invalidate(pass.PreserveNone())
				g.Func.DeleteBody()
			}
		}
	}
	return pass.PreserveIf(changed, pass.Inner)
}
