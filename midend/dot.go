package midend

import (
	"fmt"
	"io"
	"os"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
)

// A cfgDrawer is the pass dot-cfg or dot-cfg-only, which writes a Graphviz file for each function.
type cfgDrawer struct {
	pass.Required
	w            io.Writer
	instructions bool
}

func (d cfgDrawer) Name() string {
	if d.instructions {
		return "dot-cfg"
	}
	return "dot-cfg-only"
}

func (d cfgDrawer) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	path := "." + strings.ReplaceAll(f.Name(), "/", "_") + ".dot"
	_, err := fmt.Fprintf(d.w, "Writing '%s'...\n", path)
	if err == nil {
		err = os.WriteFile(path, []byte(d.draw(f)), 0o666)
	}
	if err != nil {
		pass.Fail(ir.Loc{}, "cannot draw %s: %v", f.Name(), err)
	}
	return pass.PreserveAll()
}

func (d cfgDrawer) draw(f *ir.Func) string {
	quote, names := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\l`).Replace, text.NamesOf(f)
	var w strings.Builder
	fmt.Fprintf(&w, "digraph \"CFG for '%[1]s' function\" {\n\tlabel=\"CFG for '%[1]s' function\";\n", quote(f.Name()))
	w.WriteString("\tnode [shape=box, fontname=monospace];\n")
	for b := range f.Blocks() {
		label := names.Block(b)[1:] + ":\n"
		for v := range b.Instrs() {
			if d.instructions {
				label += "  " + names.Instr(v) + "\n"
			}
		}
		fmt.Fprintf(&w, "\tb%d [label=\"%s\"];\n", b.ID, quote(label))
		for i, succ := range b.Succs() {
			fmt.Fprintf(&w, "\tb%d -> b%d [label=\"%s\"];\n", b.ID, succ.ID, edgeLabel(b.Terminator(), i, names))
		}
	}
	return w.String() + "}\n"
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
