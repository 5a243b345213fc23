// Package normalize holds the passes that put IR in a shape which is easier to read
// or to write a pass for. None is in a default pipeline.
package normalize

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/symbol"
)

// Internalize takes the module to be a whole program: nothing outside refers to any definition but main.
type Internalize struct{}

func (Internalize) Name() string { return "internalize" }

func (Internalize) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	kept := map[*ir.Global]bool{m.Lookup("main"): true}
	symbol.Pinned(m, func(g *ir.Global) { kept[g] = true })
	changed := false
	for _, g := range m.Globals() {
		if !kept[g] && !g.IsDeclaration() && !g.IsLocal() && g.Linkage != ir.AvailableExternally {
			g.Linkage, g.Visibility, g.DSOLocal, g.Comdat = ir.Internal, ir.DefaultVisibility, true, ""
			changed = true
		}
	}
	return pass.PreserveIf(changed)
}

// NameValues turns %0, %1 and %2 into %arg, %bb and %i, so that the text can be edited without renumbering it.
type NameValues struct{ pass.Parallel }

func (NameValues) Name() string { return "instnamer" }

func (NameValues) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	name := func(hint *string, fallback string) {
		if strings.Trim(*hint, "0123456789") == "" {
			*hint, changed = fallback, true
		}
	}
	for _, param := range f.Params {
		name(&param.Name, "arg")
	}
	for b := range f.Blocks() {
		name(&b.Name, "bb")
		for v := range b.Instrs() {
			if v.Type != ir.Void {
				name(&v.Name, "i")
			}
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// MergeReturns sends every return through one new block, but for those that must follow a musttail call.
type MergeReturns struct{ pass.Parallel }

func (MergeReturns) Name() string { return "mergereturn" }

func (MergeReturns) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	returns := slices.DeleteFunc(slices.Collect(f.Instrs()), func(v *ir.Value) bool {
		return v.Op != ir.OpRet || v.Prev() != nil && v.Prev().Has(ir.MustTail)
	})
	if len(returns) < 2 {
		return pass.PreserveAll()
	}
	exit := f.NewBlock("return")
	var result *ir.Value
	if f.Type.Result != ir.Void {
		result = exit.NewPhi(f.Type.Result)
	}
	ir.AtEnd(exit).Ret(result)
	for i, ret := range returns {
		operands := ret.AppendArgs(nil)
		edit.Reterminate(ret.Block()).Br(exit)
		if result != nil {
			result.SetArg(i, operands[0])
		}
	}
	return pass.PreserveNone()
}

// BreakCriticalEdges splits each edge from a block with several successors to one with several predecessors.
type BreakCriticalEdges struct{ pass.Parallel }

func (BreakCriticalEdges) Name() string { return "break-crit-edges" }

func (BreakCriticalEdges) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	split := 0
	for b := range f.Blocks() {
		for i, succ := range b.Succs() {
			if len(b.Succs()) > 1 && len(succ.Preds()) > 1 && b.CanSplitEdge(i) {
				b.SplitEdge(i, "crit_edge")
				split++
			}
		}
	}
	am.Count("edges split", split)
	return pass.PreserveIf(split > 0)
}
