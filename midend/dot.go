package midend

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
	"gocc/midend/internal/dsa"
)

// A drawer is a pass dot-NAME, which writes Graphviz files, and publishes what is in them.
type drawer[U any, AM publisher] struct {
	pass.Required
	name string
	path string // of a file, with FUNCTION for the name of the one that it describes
	w    io.Writer
	draw func(U, AM) []pass.Drawing
}

type publisher interface{ Publish(build func() any) }

func newDrawer[U any, AM publisher](name, path string, w io.Writer, draw func(U, AM) []pass.Drawing) pass.Pass[U, AM] {
	return drawer[U, AM]{name: name, path: path, w: w, draw: draw}
}

func (d drawer[U, AM]) Name() string { return d.name }

func (d drawer[U, AM]) Run(unit U, am AM) pass.Preserved {
	for _, drawing := range d.draw(unit, am) {
		am.Publish(func() any { return drawing })
		path := d.path
		if len(drawing.Funcs) > 0 {
			path = strings.Replace(path, "FUNCTION", strings.ReplaceAll(drawing.Funcs[0].Name(), "/", "_"), 1)
		}
		_, err := fmt.Fprintf(d.w, "Writing '%s'...\n", path)
		if err == nil {
			err = os.WriteFile(path, []byte(graphviz(drawing)), 0o666)
		}
		if err != nil {
			pass.Fail(ir.Loc{}, "%s: %v", d.name, err)
		}
	}
	return pass.PreserveAll()
}

func graphviz(drawing pass.Drawing) string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\l`).Replace
	var w strings.Builder
	fmt.Fprintf(&w, "digraph \"%[1]s\" {\n\tlabel=\"%[1]s\";\n\tnode [shape=box, fontname=monospace];\n", quote(drawing.Title))
	for i, node := range drawing.Nodes {
		style := ""
		if node.Marked {
			style = ", style=filled"
		}
		fmt.Fprintf(&w, "\tn%d [label=\"%s\"%s];\n", i, quote(strings.Join(node.Lines, "\n")+"\n"), style)
		for _, edge := range node.Edges {
			fmt.Fprintf(&w, "\tn%d -> n%d [label=\"%s\"];\n", i, edge.To, quote(edge.Label))
		}
	}
	return w.String() + "}\n"
}

// drawBlocks returns a node for each block of f, and the index of each block's.
func drawBlocks(kind string, f *ir.Func, names *text.Names) (pass.Drawing, map[*ir.Block]int) {
	drawing, index := pass.Drawing{Kind: kind, Title: fmt.Sprintf("%s for '%s' function", kind, f.Name()), Funcs: []*ir.Func{f}}, map[*ir.Block]int{}
	for b := range f.Blocks() {
		index[b] = len(drawing.Nodes)
		drawing.Nodes = append(drawing.Nodes, pass.DrawingNode{Lines: []string{names.Block(b)[1:] + ":"}})
	}
	return drawing, index
}

func drawCFG(withInstructions bool) func(*ir.Func, *pass.FunctionAnalyses) []pass.Drawing {
	return func(f *ir.Func, _ *pass.FunctionAnalyses) []pass.Drawing {
		names := text.NamesOf(f)
		drawing, index := drawBlocks("CFG", f, names)
		for b := range f.Blocks() {
			node := &drawing.Nodes[index[b]]
			for v := range b.Instrs() {
				if withInstructions {
					node.Lines = append(node.Lines, "  "+names.Instr(v))
				}
			}
			for i, succ := range b.Succs() {
				node.Edges = append(node.Edges, pass.DrawingEdge{To: index[succ], Label: edgeLabel(b.Terminator(), i, names)})
			}
		}
		return []pass.Drawing{drawing}
	}
}

func edgeLabel(terminator *ir.Value, i int, names *text.Names) string {
	switch {
	case terminator.Op == ir.OpCondBr:
		return "TF"[i : i+1]
	case terminator.Op != ir.OpSwitch:
		return ""
	case i == 0:
		return "default"
	}
	return names.Value(terminator.Arg(i))
}

func drawDominators(f *ir.Func, am *pass.FunctionAnalyses) []pass.Drawing {
	dom := analysis.DomTree.Result(f, am)
	drawing, index := drawBlocks("Dominator tree", f, text.NamesOf(f))
	for _, b := range dom.Preorder[1:] {
		parent := &drawing.Nodes[index[dom.Idom(b)]]
		parent.Edges = append(parent.Edges, pass.DrawingEdge{To: index[b]})
	}
	return []pass.Drawing{drawing}
}

func drawCallGraph(m *ir.Module, _ *pass.ModuleAnalyses) []pass.Drawing {
	drawing, index := pass.Drawing{Kind: "Call graph", Title: "Call graph", Funcs: slices.Collect(m.Funcs())}, map[*ir.Func]int{}
	for _, g := range m.Globals() {
		if g.Func != nil {
			index[g.Func] = len(drawing.Nodes)
			drawing.Nodes = append(drawing.Nodes, pass.DrawingNode{Lines: []string{g.Name()}})
		}
	}
	for _, f := range drawing.Funcs {
		node := &drawing.Nodes[index[f]]
		for _, callee := range calleesOf(f) {
			if callee != nil {
				node.Edges = append(node.Edges, pass.DrawingEdge{To: index[callee]})
			}
		}
	}
	return []pass.Drawing{drawing}
}

func drawDataStructures(m *ir.Module, am *pass.ModuleAnalyses) (drawings []pass.Drawing) {
	program := dsa.BottomUp.Result(m, am)
	for _, g := range program.Graphs {
		drawings = append(drawings, program.Draw(g, func(n *dsa.Node) bool { return n.Flags&dsa.Heap != 0 }))
	}
	return drawings
}
