// Package coverage instruments a program so that tools can tell what it ran: with counters
// for gcov or for a profile, and with calls of a profiler's hooks. It also reads profiles back.
//
// The counters lie on the arcs outside a spanning tree of each function's flow graph, from
// which gcov works out the rest (Knuth and Stevenson, "Optimal Measurement Points for Program
// Frequency Counts", 1973). The package expects IR that no pass has changed, whose blocks
// still follow the source.
package coverage

import (
	"os"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
)

// GCOV counts how often control takes each arc, and describes the arcs in a file of notes:
//
//	if.then:                 if.then:
//	  br label %if.end   =>    %n = load i64, ptr @counter
//	                           %m = add i64 %n, 1
//	                           store i64 %m, ptr @counter
//	                           br label %if.end
//
// The counters are ordinary memory that the program cannot name, so it computes what it did.
// The runtime knows their address, so the optimizer keeps them right at every call that may exit.
type GCOV struct {
	pass.Required
	notesPath string // the .gcno file to write, if any
	dataPath  string // the .gcda file that the program is to write; without one, nothing is counted
	atomic    bool
}

// ParseGCOV makes the pass from the parameters notes=FILE, data=FILE and atomic, separated
// by semicolons. A file's name is escaped as in the query of a URL.
func ParseGCOV(text string) (pass.ModulePass, error) {
	var p GCOV
	files := map[string]*string{"notes": &p.notesPath, "data": &p.dataPath}
	err := parseParams(text, "notes=FILE;data=FILE;atomic", files, map[string]*bool{"atomic": &p.atomic})
	return p, err
}

// Name implements [pass.Pass].
func (GCOV) Name() string { return "insert-gcov-profiling" }

// Run implements [pass.Pass].
func (p GCOV) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	var graphs []*flowGraph
	for f := range m.Funcs() {
		if isCounted(f) {
			graphs = append(graphs, newFlowGraph(f))
		}
	}
	notes := describe(graphs)
	if p.notesPath != "" {
		if err := writeNotes(p.notesPath, notes); err != nil {
			pass.Fail(ir.Loc{}, "cannot write the notes for gcov: %v", err)
		}
	}
	if p.dataPath == "" {
		return pass.PreserveAll()
	}
	if len(graphs) > 0 {
		counters := insertCounters(m, graphs, p.atomic)
		register(m, p.dataPath, notes, counters)
	}
	flushBeforeExec(m)
	return pass.PreserveNone()
}

func writeNotes(path string, n notes) error {
	directory, err := os.Getwd()
	if err != nil {
		return err
	}
	return os.WriteFile(path, n.file(directory), 0o666)
}

// ownHeaders starts the names of gocc's own headers, which are in no file that a report could show.
const ownHeaders = "<gocc>"

func isCounted(f *ir.Func) bool {
	return f.Loc.Scope != nil && isProfiled(f)
}

func isProfiled(f *ir.Func) bool {
	isOwn := f.Loc.Scope != nil && strings.HasPrefix(f.Loc.Scope.File, ownHeaders)
	return !isOwn && mayBeInstrumented(f) && !f.Has(ir.NoProfile)
}

// mayBeInstrumented reports whether code can be added to f. A naked function has no frame
// for it to use, and a body that is there only to be inlined belongs to another unit.
func mayBeInstrumented(f *ir.Func) bool {
	return !f.Has(ir.Naked) && f.Linkage != ir.AvailableExternally
}

// declare returns the address of a function outside the module, which returns nothing.
func declare(m *ir.Module, name string, signature *ir.Type) *ir.Value {
	if g := m.Lookup(name); g != nil {
		return g.Address()
	}
	return m.NewFunc(name, signature).Address()
}

// startOf returns the first instruction of b that others may be put before.
func startOf(b *ir.Block) *ir.Value {
	v := b.Start()
	for v.IsStaticAlloca() {
		v = v.Next()
	}
	return v
}

// before returns a builder for code that comes before pos, and belongs to no line: a debugger does not stop there.
func before(pos *ir.Value) *ir.Builder {
	b := ir.Before(pos)
	b.Loc = ir.Loc{Scope: pos.Loc.Scope}
	return b
}
