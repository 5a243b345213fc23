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

// A printer is a pass, such as print<loops>, that describes each unit.
type printer[U, AM any] struct {
	pass.Required
	name, params string
	w            io.Writer
	describe     func(*strings.Builder, U, AM)
}

// newPrinter returns the printer that pipeline text spells so.
func newPrinter[U, AM any](spelling string, w io.Writer, describe func(*strings.Builder, U, AM)) pass.Pass[U, AM] {
	name, params, _ := strings.Cut(strings.TrimSuffix(spelling, ">"), "<")
	return printer[U, AM]{name: name, params: params, w: w, describe: describe}
}

func (p printer[U, AM]) Name() string   { return p.name }
func (p printer[U, AM]) Params() string { return p.params }

func (p printer[U, AM]) Run(unit U, am AM) pass.Preserved {
	var out strings.Builder
	p.describe(&out, unit, am)
	if _, err := io.WriteString(p.w, out.String()); err != nil {
		pass.Fail(ir.Loc{}, "%s: %v", pass.Text(p), err)
	}
	return pass.PreserveAll()
}

// Writing to a strings.Builder cannot fail.
func describeModule(w *strings.Builder, m *ir.Module, _ *pass.ModuleAnalyses) { _ = text.Print(w, m) }
func describeFunction(w *strings.Builder, f *ir.Func, _ *pass.FunctionAnalyses) {
	_ = text.PrintFunc(w, f)
}

// calleesOf returns what f calls, once each, with nil for any call through a pointer.
func calleesOf(f *ir.Func) (callees []*ir.Func) {
	seen := map[*ir.Func]bool{}
	for v := range f.Instrs() {
		if v.Op.IsCall() && v.Arg(0).Op != ir.OpInlineAsm && !seen[v.Callee()] {
			seen[v.Callee()], callees = true, append(callees, v.Callee())
		}
	}
	return callees
}

func describeCallGraph(w *strings.Builder, m *ir.Module, _ *pass.ModuleAnalyses) {
	for f := range m.Funcs() {
		fmt.Fprintf(w, "Call graph node for function: '%s'\n", f.Name())
		for _, callee := range calleesOf(f) {
			if callee == nil {
				w.WriteString("  calls through a pointer\n")
			} else {
				fmt.Fprintf(w, "  calls function '%s'\n", callee.Name())
			}
		}
	}
}

func describeFrontiers(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
	dom, names := analysis.DomTree.Result(f, am), text.NamesOf(f)
	fmt.Fprintf(w, "DominanceFrontier for function: %s\n", f.Name())
	frontiers := dom.Frontiers()
	for _, b := range dom.Order {
		fmt.Fprintf(w, "  DomFrontier for BB %s is:", names.Block(b))
		for _, join := range frontiers[b.ID] {
			w.WriteString(" " + names.Block(join))
		}
		w.WriteString("\n")
	}
}

func describeFrequencies(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
	frequency, names := analysis.Frequencies.Result(f, am), text.NamesOf(f)
	fmt.Fprintf(w, "block-frequency-info: %s\n", f.Name())
	for b := range f.Blocks() {
		fmt.Fprintf(w, " - %s: float = %.4g\n", names.Block(b)[1:], frequency.Of(b))
	}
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
