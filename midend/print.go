package midend

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

// A printer is the pass print<NAME>, which describes an analysis of each function.
type printer struct {
	pass.Required
	analysis string
	w        io.Writer
	describe func(*strings.Builder, *ir.Func, *pass.FunctionAnalyses)
}

func (printer) Name() string     { return "print" }
func (p printer) Params() string { return p.analysis }

func (p printer) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	var out strings.Builder
	p.describe(&out, f, am)
	if _, err := io.WriteString(p.w, out.String()); err != nil {
		pass.Fail(f.Loc, "cannot print %s: %v", p.analysis, err)
	}
	return pass.PreserveAll()
}

func describeTree(title string, tree *pass.Analysis[*ir.Func, *pass.FunctionAnalyses, *analysis.Dominators]) func(*strings.Builder, *ir.Func, *pass.FunctionAnalyses) {
	return func(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
		dom, names := tree.Result(f, am), text.NamesOf(f)
		fmt.Fprintf(w, "%s for function: %s\n", title, f.Name())
		for _, b := range dom.Preorder {
			if b == nil {
				w.WriteString("  [1] <<exit node>>\n")
				continue
			}
			depth := dom.Depth(b) + 1
			fmt.Fprintf(w, "%*s[%d] %s\n", 2*depth, "", depth, names.Block(b))
		}
	}
}

func describeLoops(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
	fmt.Fprintf(w, "Loop info for function '%s':\n", f.Name())
	names, loops := text.NamesOf(f), analysis.Loops.Result(f, am).Loops
	var describe func(l *pass.Loop)
	describe = func(l *pass.Loop) {
		var blocks []string
		for _, b := range l.Blocks {
			name := names.Block(b)
			if b == l.Header {
				name += "<header>"
			}
			if l.Header.PredIndex(b) >= 0 {
				name += "<latch>"
			}
			if slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool { return !l.Contains(succ) }) {
				name += "<exiting>"
			}
			blocks = append(blocks, name)
		}
		fmt.Fprintf(w, "%*sLoop at depth %d containing: %s\n", 4*(l.Depth-1), "", l.Depth, strings.Join(blocks, ","))
		for _, child := range l.Children {
			describe(child)
		}
	}
	for _, l := range slices.Backward(loops) {
		if l.Parent == nil {
			describe(l)
		}
	}
}

func describeRegions(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
	fmt.Fprintf(w, "Region Tree for function: %s\n", f.Name())
	names := text.NamesOf(f)
	var describe func(r *analysis.Region, depth int)
	describe = func(r *analysis.Region, depth int) {
		exit := "<Function Return>"
		if r.Exit != nil {
			exit = names.Block(r.Exit)
		}
		fmt.Fprintf(w, "%*s[%d] %s => %s\n", 2*depth, "", depth, names.Block(r.Entry), exit)
		for _, child := range r.Children {
			describe(child, depth+1)
		}
	}
	describe(analysis.Regions.Result(f, am), 0)
}

// verifier is the pass verify.
type verifier struct{ pass.Required }

func (verifier) Name() string { return "verify" }

func (verifier) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	if err := ir.Verify(m); err != nil {
		pass.Fail(ir.Loc{}, "%v", err)
	}
	return pass.PreserveAll()
}
