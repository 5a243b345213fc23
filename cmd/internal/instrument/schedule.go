package instrument

import (
	"cmp"
	"fmt"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
)

// This file is -debug-pass, which shows a pipeline in the words of LLVM's legacy pass manager.

// A debugLevel is how much -debug-pass shows. Each level includes those before it.
type debugLevel int

const (
	debugArguments debugLevel = iota + 1
	debugStructure
	debugExecutions
	debugDetails
)

var debugLevels = map[string]debugLevel{"Arguments": debugArguments, "Structure": debugStructure, "Executions": debugExecutions, "Details": debugDetails}

var managerHeadings = map[string]string{
	"module": "ModulePass Manager", "cgscc": "Call Graph SCC Pass Manager", "function": "FunctionPass Manager",
	"loop": "Loop Pass Manager", "loop-mssa": "Loop Pass Manager", "machine-function": "MachineFunctionPass Manager",
}

func (o *Options) debugs(level debugLevel) bool { return debugLevels[o.debugPass] >= level }

// showSchedule prints the passes of a pipeline that is about to run, and how they nest.
func (w *Watcher) showSchedule(pipeline pass.ModulePass) error {
	if !w.debugs(debugArguments) {
		return nil
	}
	structure := w.Structure
	if structure == "" {
		elements, err := pass.ParsePipeline(pass.Text(pipeline))
		if err != nil {
			return err
		}
		structure = outline(pass.Element{Name: "module", Nested: true, Inner: elements}, "")
	}
	arguments := "Pass Arguments: "
	for line := range strings.Lines(structure) {
		if name := strings.TrimSpace(line); !strings.HasSuffix(name, " Manager") {
			arguments += " -" + name
		}
	}
	w.printf("%s\n", arguments)
	if w.debugs(debugStructure) {
		w.printf("%s", structure)
	}
	return nil
}

func outline(e pass.Element, indent string) string {
	switch {
	case !e.Nested && e.Params != "":
		return fmt.Sprintf("%s%s<%s>\n", indent, e.Name, e.Params)
	case !e.Nested:
		return indent + e.Name + "\n"
	}
	text := indent + cmp.Or(managerHeadings[e.Name], e.Name+" Manager") + "\n"
	for _, inner := range e.Inner {
		text += outline(inner, indent+"  ")
	}
	return text
}

func (w *Watcher) showExecution(e pass.Event) { w.showEvent("Executing Pass", e) }

func (w *Watcher) showModification(e pass.Event, preserved pass.Preserved) {
	if preserved.Changed() {
		w.showEvent("Made Modification", e)
	}
}

func (w *Watcher) showAnalysis(e pass.Event, analysis string, what pass.AnalysisEvent) {
	e.Pass, e.Container = analysis, false
	switch what {
	case pass.AnalysisComputed:
		w.showEvent(" Computing Analysis", e)
	case pass.AnalysisInvalidated:
		w.showEvent(" Freeing Pass", e)
	}
}

func (w *Watcher) showEvent(what string, e pass.Event) {
	if e.Container {
		return
	}
	kind := "Function"
	switch e.Unit.(type) {
	case *ir.Module:
		kind = "Module"
	case *pass.Component:
		kind = "Call Graph Nodes"
	case *pass.Loop:
		kind = "Loop"
	}
	w.printf("%s '%s' on %s '%s'...\n", what, e.Pass, kind, describe(e))
}
