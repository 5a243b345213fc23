package midend

import (
	"fmt"
	"slices"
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

// describeAliases compares each two places that a function loads or stores.
func describeAliases(aliases *analysis.AliasManager) func(*strings.Builder, *ir.Func, *pass.FunctionAnalyses) {
	return func(w *strings.Builder, f *ir.Func, am *pass.FunctionAnalyses) {
		aa, names := aliases.Result(f, am), text.NamesOf(f)
		answers := [...]string{analysis.MayAlias: "MayAlias", analysis.NoAlias: "NoAlias", analysis.PartialAlias: "PartialAlias", analysis.MustAlias: "MustAlias"}
		fmt.Fprintf(w, "Function: %s\n", f.Name())
		var places []string
		var locations []analysis.Location
		for v := range f.Instrs() {
			if v.Op != ir.OpLoad && v.Op != ir.OpStore {
				continue
			}
			place, location := fmt.Sprintf("%s* %s", v.AccessType(), names.Value(v.Pointer())), analysis.LocationOf(v)
			if slices.Contains(places, place) {
				continue
			}
			for i, earlier := range locations {
				fmt.Fprintf(w, "  %s:\t%s, %s\n", answers[aa.Alias(earlier, location)], places[i], place)
			}
			places = append(places, place)
			locations = append(locations, location)
		}
	}
}

func stateName(state *analysis.MemoryState) string {
	if state == nil || state.ID == 0 {
		return "liveOnEntry"
	}
	return fmt.Sprint(state.ID)
}
