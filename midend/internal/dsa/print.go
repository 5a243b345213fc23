package dsa

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// Printer is the pass print<NAME> for a phase of the analysis.
type Printer struct {
	pass.Required
	Analysis *Analysis
	Output   io.Writer
}

func (Printer) Name() string     { return "print" }
func (p Printer) Params() string { return p.Analysis.Name() }

func (p Printer) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	var w strings.Builder
	for program, i := p.Analysis.Result(m, am), 0; i < len(program.Graphs); i++ {
		v := newView(program, program.Graphs[i])
		fmt.Fprintf(&w, "Graph for %s:\n", v.title)
		for id, n := range v.nodes {
			fmt.Fprintf(&w, "  n%d: %s\n", id, describe(n))
			if names := v.pointers[n]; names != nil {
				fmt.Fprintf(&w, "    from %s\n", strings.Join(names, ", "))
			}
			for _, f := range n.Fields {
				target, offset := f.Target.Resolve()
				fmt.Fprintf(&w, "    +%d -> n%d+%d\n", f.Offset, v.ids[target], offset)
			}
		}
	}
	if _, err := io.WriteString(p.Output, w.String()); err != nil {
		pass.Fail(ir.Loc{}, "cannot print %s: %v", p.Analysis.Name(), err)
	}
	return pass.PreserveAll()
}

// Drawer is the pass dot-dsa, which writes each bottom-up graph to a Graphviz file.
type Drawer struct {
	pass.Required
	Output io.Writer
}

func (Drawer) Name() string { return "dot-dsa" }

func (d Drawer) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	program := BottomUp.Result(m, am)
	for _, g := range program.Graphs {
		path := "dsa." + strings.ReplaceAll(g.Funcs[0].Name(), "/", "_") + ".dot"
		_, err := fmt.Fprintf(d.Output, "Writing '%s'...\n", path)
		if err == nil {
			err = os.WriteFile(path, []byte(newView(program, g).draw()), 0o666)
		}
		if err != nil {
			pass.Fail(ir.Loc{}, "cannot draw %s: %v", g.Funcs[0].Name(), err)
		}
	}
	return pass.PreserveAll()
}

// A view is a graph with its nodes numbered, and the named values that point to each.
type view struct {
	title    string
	nodes    []*Node
	ids      map[*Node]int
	pointers map[*Node][]string
}

func newView(p *Program, g *Graph) view {
	v := view{nodes: Reachable(p.Roots(g), true), ids: map[*Node]int{}, pointers: map[*Node][]string{}}
	var titles []string
	for _, f := range g.Funcs {
		names := text.NamesOf(f)
		for _, x := range slices.AppendSeq(slices.Clone(f.Params), f.Instrs()) {
			if n := p.NodeOf(x); n != nil && x.Op != ir.OpGEP {
				v.pointers[n] = append(v.pointers[n], names.Value(x))
			}
		}
		if n := p.results[f].Node(); n != nil {
			v.pointers[n] = append(v.pointers[n], "the result")
		}
		titles = append(titles, "@"+f.Name())
	}
	for id, n := range v.nodes {
		v.ids[n] = id
		for _, site := range n.Sites {
			if site.Op == ir.OpGlobal {
				v.pointers[n] = append(v.pointers[n], "@"+site.Global().Name())
			}
		}
	}
	v.title = strings.Join(titles, ", ")
	return v
}

func describe(n *Node) string {
	var words []string
	for i, word := range []string{"heap", "stack", "global", "external", "many", "freed", "aligned", "concurrent", "bytes"} {
		if n.Flags&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	switch {
	case n.Stride == 1:
		words = append(words, "collapsed")
	case n.Stride > 1:
		words = append(words, fmt.Sprint("stride ", n.Stride))
	}
	return "{" + strings.Join(words, ", ") + "}"
}

func (v view) draw() string {
	var w strings.Builder
	fmt.Fprintf(&w, "digraph %[1]q {\n\tlabel=%[1]q;\n\tnode [shape=box, fontname=monospace];\n", "Data structures of "+v.title)
	for id, n := range v.nodes {
		fmt.Fprintf(&w, "\tn%d [label=%q];\n", id, describe(n)+"\n"+strings.Join(v.pointers[n], ", "))
		for _, f := range n.Fields {
			fmt.Fprintf(&w, "\tn%d -> n%d [label=\"+%d\"];\n", id, v.ids[f.Target.Node()], f.Offset)
		}
	}
	return w.String() + "}\n"
}
