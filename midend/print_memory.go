package midend

import (
	"fmt"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

func describeMemorySSA(aliases *analysis.AliasManager) func(*strings.Builder, *ir.Func, *pass.FunctionAnalyses) {
	return func(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
		memory, aa, names := analysis.MemorySSA.Result(f, am), aliases.Result(f, am), text.NamesOf(f)
		fmt.Fprintf(w, "MemorySSA for function: %s\n", f.Name())
		for _, b := range analysis.DomTree.Result(f, am).Order {
			fmt.Fprintf(w, "%s:\n", names.Block(b)[1:])
			if start := memory.AtStart(b); start.Block == b && start.Merged != nil {
				var incoming []string
				for i, state := range start.Merged {
					incoming = append(incoming, fmt.Sprintf("{%s,%s}", names.Block(b.Preds()[i])[1:], stateName(state)))
				}
				fmt.Fprintf(w, "; %d = MemoryPhi(%s)\n", start.ID, strings.Join(incoming, ","))
			}
			for v := range b.Instrs() {
				switch {
				case v.MayWrite():
					fmt.Fprintf(w, "; %s = MemoryDef(%s)\n", stateName(memory.After(v)), stateName(memory.Before(v)))
				case v.Op == ir.OpLoad:
					fmt.Fprintf(w, "; MemoryUse(%s)\n", stateName(memory.Clobber(aa, memory.Before(v), analysis.LocationOf(v), 0)))
				case v.MayRead():
					fmt.Fprintf(w, "; MemoryUse(%s)\n", stateName(memory.Before(v)))
				}
				fmt.Fprintf(w, "  %s\n", names.Instr(v))
			}
		}
	}
}

func stateName(state *analysis.MemoryState) string {
	if state == nil || state.ID == 0 {
		return "liveOnEntry"
	}
	return fmt.Sprint(state.ID)
}
