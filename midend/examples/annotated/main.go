// Annotated is a plugin that reads and writes annotations and metadata. Its pass mark-calls
// finds the calls of functions defined with __attribute__((annotate("TEXT"))). It attaches
// TEXT to each call as metadata, and annotates the caller with "calls TEXT".
package main

import (
	"os"
	"slices"

	"gocc/cmd/driver"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/midend/analysis"
)

const markName = "callee.notes"

type markCalls struct{}

func (markCalls) Name() string { return "mark-calls" }

func (markCalls) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	// All are found first, so that the annotations added below are not taken for the source's.
	var calls []*ir.Value
	var notes [][]ir.Annotation
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			if v.Op.IsCall() && v.Callee() != nil && len(v.Callee().Annotations) > 0 && !isMarked(v) {
				calls = append(calls, v)
				notes = append(notes, v.Callee().Annotations)
			}
		}
	}
	for i, call := range calls {
		mark(call, notes[i])
	}
	am.Count("calls marked", len(calls))
	return pass.PreserveIf(len(calls) > 0, analysis.CFG)
}

func isMarked(call *ir.Value) bool {
	return slices.ContainsFunc(call.Metadata(), func(a ir.Attachment) bool { return a.Name == markName })
}

func mark(call *ir.Value, notes []ir.Annotation) {
	caller, tuple := call.Block().Func, new(ir.Metadata)
	for _, note := range notes {
		tuple.Operands = append(tuple.Operands, &ir.Metadata{Kind: ir.MetadataString, Text: note.Text})
		note.Text = "calls " + note.Text
		if !slices.Contains(caller.Annotations, note) {
			caller.Annotations = append(caller.Annotations, note)
		}
	}
	call.SetMetadata(markName, tuple)
}

// Plugin is what -load-pass-plugin and -fpass-plugin look for.
var Plugin = driver.Plugin{
	APIVersion: driver.PluginAPIVersion,
	Name:       "annotated",
	Version:    "1.0",
	Midend: func(pb *midend.PassBuilder) {
		midend.Register(pb, markCalls{}, "Marks the calls of annotated functions")
	},
}

func main() { os.Exit(driver.Opt(os.Args[1:], Plugin)) }
