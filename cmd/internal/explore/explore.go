// Package explore records a module's trip through the pipelines, and writes it
// as one HTML page that needs no server. It sees the passes only through
// instrumentation callbacks, so a plugin's appear like any other.
package explore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

const (
	// maxInstrs bounds the size at the start of the functions that are shown without
	// being asked for. It admits a file of some ten thousand lines, whose page takes seconds to write.
	maxInstrs = 100_000
	// functionOverhead is how many instructions take as much room as the steps of one function.
	functionOverhead = 50
)

// A Recorder gathers one page.
type Recorder struct {
	page       page
	sources    Sources
	files      map[string]*sourceFile
	renumbered []*sourceFile // those with #line directives
	only       []string
	room       int                    // for how many more instructions
	functions  map[*ir.Func]*function // nil for one that is not shown

	open    []string    // the managers that are running, from the stage inward
	listed  []int       // the places on the page of the first of those, which have run a pass that is shown
	running []*function // those that the running pass can change
	started time.Time
}

// NewRecorder starts a page about m. It shows the functions that only names, or if that is nil as many as will fit.
func NewRecorder(title string, m *ir.Module, sources Sources, only []string) (*Recorder, error) {
	for _, wanted := range only {
		if g := m.Lookup(wanted); g == nil || g.Func == nil || g.IsDeclaration() {
			return nil, fmt.Errorf("%s defines no function '%s' to explore", title, wanted)
		}
	}
	r := &Recorder{sources: sources, files: map[string]*sourceFile{}, only: only, room: maxInstrs, functions: map[*ir.Func]*function{}}
	r.page = page{Title: title, Passes: map[string]passInfo{}, Files: map[string]*sourceFile{}}
	r.renumbered = r.renumberedFiles()
	ranks := map[*ir.Func]int{}
	for f := range m.Funcs() {
		ranks[f] = rank(r.fileOf(f), m)
	}
	for _, f := range slices.SortedStableFunc(m.Funcs(), func(a, b *ir.Func) int { return ranks[a] - ranks[b] }) {
		r.consider(f)
	}
	return r, nil
}

// rank puts the file that was compiled before those that were linked with it, and headers last.
func rank(file string, m *ir.Module) int {
	switch {
	case file == m.SourceFile:
		return 0
	case !isHeader(file):
		return 1
	}
	return 2
}

func isHeader(file string) bool { return strings.HasSuffix(file, ".h") }

// consider shows a function that is new to the recorder, if it is wanted and there is room.
func (r *Recorder) consider(f *ir.Func) {
	if _, known := r.functions[f]; known {
		return
	}
	// What a pass derives from a function has its name and a suffix.
	stem, _, _ := strings.Cut(f.Name(), ".")
	size := f.NumValues() + functionOverhead
	r.functions[f] = nil
	switch {
	case slices.Contains(r.only, f.Name()), slices.Contains(r.only, stem), r.only == nil && size <= r.room:
		r.room -= size
		fn := &function{Name: f.Name(), File: r.fileOf(f), ir: f, cached: map[string]bool{}, lineIndex: map[line]int{}, blockIndex: map[string]int{}}
		fn.source, fn.InHeader, fn.Steps = r.sourceFile(fn.File), isHeader(fn.File), []*step{}
		fn.record(fn.snapshotIR())
		r.functions[f], r.page.Functions = fn, append(r.page.Functions, fn)
	case r.only == nil:
		r.page.Omitted = append(r.page.Omitted, f.Name())
	}
}

// Describe gives a pass the line that the page shows for it, and the part of its pipeline that it is in, if that has parts.
func (r *Recorder) Describe(name, description, part string) {
	r.page.Passes[name] = passInfo{strings.ReplaceAll(description, "`", ""), part}
}

// Stage starts a pipeline on m, and returns the callbacks that record it.
func (r *Recorder) Stage(name string, m *ir.Module) pass.Instrumentation {
	for f := range m.Funcs() {
		if _, known := r.functions[f]; !known {
			r.functions[f] = nil // it has been linked in since, and is not the user's
		}
	}
	for _, fn := range r.page.Functions {
		clear(fn.cached) // each stage has analysis managers of its own
	}
	r.open, r.listed = []string{name}, nil
	return pass.Instrumentation{BeforePass: r.before, AfterPass: r.after, Skipped: r.skipped, Analysis: r.analysis, Count: r.count, Data: r.data}
}

// manager puts the running managers on the page, and returns the innermost.
func (r *Recorder) manager() int {
	innermost := -1
	for i, name := range r.open {
		if i == len(r.listed) {
			r.listed, r.page.Managers = append(r.listed, len(r.page.Managers)), append(r.page.Managers, manager{name, innermost})
		}
		innermost = r.listed[i]
	}
	return innermost
}

// shown returns those of a unit's functions that the page shows.
func (r *Recorder) shown(unit any) []*ir.Func {
	var funcs []*ir.Func
	switch u := unit.(type) {
	case *ir.Module:
		funcs = slices.Collect(u.Funcs())
	case *pass.Component:
		funcs = slices.Clone(u.Funcs)
	case *ir.Func:
		funcs = []*ir.Func{u}
	case *pass.Loop:
		funcs = []*ir.Func{u.Func}
	case *mir.Func:
		funcs = []*ir.Func{u.IR}
	}
	return slices.DeleteFunc(funcs, func(f *ir.Func) bool { return r.functions[f] == nil })
}

func (r *Recorder) before(e pass.Event) {
	if e.Container {
		r.open = append(r.open, e.Pass)
		return
	}
	r.running = r.running[:0]
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		fn.step = &step{Pass: e.Pass, Manager: r.manager(), Unit: fn.describe(e), After: len(fn.Snapshots) - 1, Analyses: map[string]string{}, Counts: map[string]int{}}
		for name := range fn.cached {
			fn.step.Analyses[name] = "preserved"
		}
		for _, name := range fn.early {
			fn.step.Analyses[name] = "computed"
		}
		fn.early = nil
		fn.Steps, r.running = append(fn.Steps, fn.step), append(r.running, fn)
	}
	r.started = time.Now()
}

func (fn *function) describe(e pass.Event) string {
	switch u := e.Unit.(type) {
	case *ir.Module:
		return "the module"
	case *pass.Component:
		if len(u.Funcs) > 1 {
			return fmt.Sprintf("a component of %d functions", len(u.Funcs))
		}
		return "its component"
	case *pass.Loop:
		return "the loop at " + fn.names.of[&u.Header.Name]
	}
	return ""
}

func (r *Recorder) skipped(e pass.Event) {
	r.before(e)
	for _, fn := range r.running {
		fn.step.Skipped, fn.step = true, nil
	}
}

func (r *Recorder) after(e pass.Event, preserved pass.Preserved) {
	if e.Container {
		r.open = r.open[:len(r.open)-1]
		r.listed = r.listed[:min(len(r.listed), len(r.open))]
		if _, isModule := e.Unit.(*ir.Module); isModule {
			for _, fn := range r.page.Functions {
				fn.deduced = nil // no walk over the components is under way
			}
		}
		return
	}
	elapsed := time.Since(r.started)
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		hasNewAttrs := fn.noteDeduced(e.Unit)
		switch machine, isMachine := e.Unit.(*mir.Func); {
		case !preserved.Changed() && !hasNewAttrs:
		case isMachine && len(machine.Blocks) > 0:
			fn.record(fn.snapshotMachine(machine))
		case !isMachine && f.Entry() != nil:
			fn.record(fn.snapshotIR())
		}
	}
	m, _ := e.Unit.(*ir.Module)
	for _, fn := range r.running {
		fn.step.Micros, fn.step.After = elapsed.Microseconds(), len(fn.Snapshots)-1
		fn.step.Removed = m != nil && (m.Lookup(fn.ir.Name()) != &fn.ir.Global || fn.ir.IsDeclaration())
		fn.step = nil
	}
	r.running = r.running[:0]
	if m != nil && preserved.Changed() {
		for f := range m.Funcs() {
			r.consider(f)
		}
	}
}

// noteDeduced keeps the attributes that have been deduced for the function, and reports whether they are new. So that
// components can run in parallel, they reach the function itself only after the last, and would seem a later pass's work.
func (fn *function) noteDeduced(unit any) bool {
	c, ok := unit.(*pass.Component)
	if !ok {
		return false
	}
	attrs, ok := pass.Summary[ir.Attributes](c, fn.ir)
	if !ok || fn.deduced != nil && attrs.Equal(*fn.deduced) {
		return false
	}
	fn.deduced = &attrs
	return true
}

func (r *Recorder) analysis(e pass.Event, name string, what pass.AnalysisEvent) {
	_, ofLoop := e.Unit.(*pass.Loop) // whose cache does not outlive its manager
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		if fn.cached[name] = true; what == pass.AnalysisInvalidated || ofLoop {
			delete(fn.cached, name)
		}
		// What an adaptor does between two passes is shown with the pass that it serves.
		switch {
		case fn.step != nil:
			fn.step.note(name, what)
		case what == pass.AnalysisComputed:
			fn.early = append(fn.early, name)
		case what == pass.AnalysisInvalidated && len(fn.Steps) > 0:
			fn.Steps[len(fn.Steps)-1].note(name, what)
		}
	}
}

// note keeps the first thing that happened to an analysis, and the last that changed the cache.
func (s *step) note(analysis string, what pass.AnalysisEvent) {
	word := [...]string{pass.AnalysisComputed: "computed", pass.AnalysisReused: "reused", pass.AnalysisInvalidated: "invalidated"}[what]
	switch first, _, _ := strings.Cut(s.Analyses[analysis], " "); {
	case first == "" || first == "preserved" || first == word && what != pass.AnalysisReused:
		s.Analyses[analysis] = word
	case what != pass.AnalysisReused:
		s.Analyses[analysis] = first + " " + word
	}
}

func (r *Recorder) count(e pass.Event, what string, n int) {
	for _, f := range r.shown(e.Unit) {
		if s := r.functions[f].step; s != nil {
			s.Counts[what] += n
		}
	}
}

func (r *Recorder) data(e pass.Event, data any) {
	funcs := r.shown(e.Unit)
	if drawing, ok := data.(pass.Drawing); ok {
		funcs = r.shown(&pass.Component{Funcs: drawing.Funcs})
	}
	for _, f := range funcs {
		fn := r.functions[f]
		if fn.step == nil {
			continue
		}
		switch data := data.(type) {
		case mir.Allocation:
			fn.step.Allocation = fn.allocation(e.Unit.(*mir.Func), data)
		case mir.Listing:
			fn.recordListing(data)
			fn.step.Prints = true
		case pass.Drawing:
			fn.step.Drawing = fn.drawing(data)
		case pass.Remark:
			if fn.step.Unit == "" || isWithin(data.Loc, f) {
				fn.step.Remarks = append(fn.step.Remarks, remark{data.Message, fn.source.lineOf(data.Loc), data.Missed})
			}
		}
	}
}

// isWithin reports whether loc is in f, or in code that was inlined there.
func isWithin(loc ir.Loc, f *ir.Func) bool {
	for loc.Scope != nil && loc.Scope.InlinedAt.Scope != nil {
		loc = loc.Scope.InlinedAt
	}
	return loc.Scope != nil && f.Loc.Scope != nil && loc.Scope.Subprogram == f.Loc.Scope.Subprogram
}
