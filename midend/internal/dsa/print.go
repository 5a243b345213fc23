package dsa

import (
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// Describe writes the program's graphs as text.
func (p *Program) Describe(w *strings.Builder) {
	for _, g := range p.Graphs {
		v := newView(p, g)
		fmt.Fprintf(w, "Graph for %s:\n", v.title)
		for id, n := range v.nodes {
			fmt.Fprintf(w, "  n%d: %s\n", id, describe(n))
			if names := v.pointers[n]; names != nil {
				fmt.Fprintf(w, "    from %s\n", strings.Join(names, ", "))
			}
			for _, f := range n.Fields {
				target, offset := f.Target.Resolve()
				fmt.Fprintf(w, "    +%d -> n%d+%d\n", f.Offset, v.ids[target], offset)
			}
		}
	}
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

// Draw returns one of the program's graphs as a picture, with the nodes that marked picks standing out.
func (p *Program) Draw(g *Graph, marked func(*Node) bool) pass.Drawing {
	v := newView(p, g)
	drawing := pass.Drawing{Kind: "Points-to graph", Title: "Data structures of " + v.title, Funcs: g.Funcs}
	for _, n := range v.nodes {
		const namesPerLine = 4
		node := pass.DrawingNode{Lines: []string{describe(n)}, Marked: marked(n)}
		for names := range slices.Chunk(v.pointers[n], namesPerLine) {
			node.Lines = append(node.Lines, strings.Join(names, ", "))
		}
		for _, f := range n.Fields {
			node.Edges = append(node.Edges, pass.DrawingEdge{To: v.ids[f.Target.Node()], Label: fmt.Sprint("+", f.Offset)})
		}
		drawing.Nodes = append(drawing.Nodes, node)
	}
	return drawing
}
