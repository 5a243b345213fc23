// Package explore records a module's trip through the pipelines, and writes it
// as one HTML page that needs no server. It sees the passes only through
// instrumentation callbacks, so a plugin's appear like any other.
package explore

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// maxInstrs bounds the size at the start of the functions that are shown without
// being asked for. It keeps a page to a few megabytes.
const maxInstrs = 10_000

// A Recorder gathers one page.
type Recorder struct {
	page      page
	lines     map[line]int
	blocks    map[string]int
	functions map[*ir.Func]*function

	manager int         // the innermost that is running
	running []*function // those that the running pass can change
	started time.Time
}

// NewRecorder starts a page about m, which was made from the named source. It
// shows the functions that only names, or if that is nil as many as will fit.
func NewRecorder(name, source string, m *ir.Module, only []string) (*Recorder, error) {
	r := &Recorder{lines: map[line]int{}, blocks: map[string]int{}, functions: map[*ir.Func]*function{}}
	r.page = page{Title: name, Source: strings.Split(strings.TrimSuffix(source, "\n"), "\n"), Descriptions: map[string]string{}}
	for _, wanted := range only {
		if g := m.Lookup(wanted); g == nil || g.Func == nil || g.IsDeclaration() {
			return nil, fmt.Errorf("%s defines no function '%s' to explore", name, wanted)
		}
	}
	// The file's own functions come before those of its headers.
	funcs := slices.SortedStableFunc(m.Funcs(), func(a, b *ir.Func) int { return min(r.sourceLine(b.Loc), 1) - min(r.sourceLine(a.Loc), 1) })
	room := maxInstrs
	for _, f := range funcs {
		switch {
		case slices.Contains(only, f.Name()), only == nil && f.NumValues() <= room:
			room -= f.NumValues()
			fn := &function{Name: f.Name(), Steps: []*step{}, cached: map[string]bool{}}
			fn.record(r.snapshotIR(fn, f))
			r.functions[f], r.page.Functions = fn, append(r.page.Functions, fn)
		case only == nil:
			r.page.Omitted = append(r.page.Omitted, f.Name())
		}
	}
	return r, nil
}

// Describe gives a pass the line that the page shows for it.
func (r *Recorder) Describe(name, description string) {
	r.page.Descriptions[name] = strings.ReplaceAll(description, "`", "")
}

// Stage starts a pipeline, and returns the callbacks that record it.
func (r *Recorder) Stage(name string) pass.Instrumentation {
	r.manager = -1
	r.enter(name)
	return pass.Instrumentation{BeforePass: r.before, AfterPass: r.after, Skipped: r.skipped, Analysis: r.analysis, Count: r.count, Data: r.data}
}

func (r *Recorder) enter(name string) {
	r.page.Managers = append(r.page.Managers, manager{name, r.manager})
	r.manager = len(r.page.Managers) - 1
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
		r.enter(e.Pass)
		return
	}
	r.running = r.running[:0]
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		fn.step = &step{Pass: e.Pass, Manager: r.manager, Unit: fn.describe(e), After: len(fn.Snapshots) - 1, Analyses: map[string]string{}, Counts: map[string]int{}}
		for name := range fn.cached {
			fn.step.Analyses[name] = "preserved"
		}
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
		if left := r.manager; r.page.Managers[left].Parent >= 0 {
			r.manager = r.page.Managers[left].Parent
		}
		return
	}
	elapsed := time.Since(r.started)
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		switch machine, isMachine := e.Unit.(*mir.Func); {
		case !preserved.Changed():
		case isMachine && len(machine.Blocks) > 0:
			fn.record(r.snapshotMachine(machine))
		case !isMachine && f.Entry() != nil:
			fn.record(r.snapshotIR(fn, f))
		}
	}
	for _, fn := range r.running {
		fn.step.Micros, fn.step.After = elapsed.Microseconds(), len(fn.Snapshots)-1
		fn.step = nil
	}
	r.running = r.running[:0]
}

func (r *Recorder) analysis(e pass.Event, name string, what pass.AnalysisEvent) {
	_, ofLoop := e.Unit.(*pass.Loop) // whose cache does not outlive its manager
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		if fn.cached[name] = true; what == pass.AnalysisInvalidated || ofLoop {
			delete(fn.cached, name)
		}
		if fn.step == nil {
			continue
		}
		word := [...]string{pass.AnalysisComputed: "computed", pass.AnalysisReused: "reused", pass.AnalysisInvalidated: "invalidated"}[what]
		switch history := fn.step.Analyses[name]; {
		case history == "" || history == "preserved":
			fn.step.Analyses[name] = word
		case what != pass.AnalysisReused:
			first, _, _ := strings.Cut(history, " ")
			fn.step.Analyses[name] = first + " " + word
		}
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
	for _, f := range r.shown(e.Unit) {
		fn := r.functions[f]
		if fn.step == nil {
			continue
		}
		switch data := data.(type) {
		case mir.Allocation:
			fn.step.Allocation = r.allocation(e.Unit.(*mir.Func), data)
		case mir.Listing:
			r.recordListing(fn, data)
		case pass.Remark:
			if fn.step.Unit == "" || isWithin(data.Loc, f) {
				fn.step.Remarks = append(fn.step.Remarks, remark{data.Message, r.sourceLine(data.Loc), data.Missed})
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

//go:embed page
var assets embed.FS

// Write writes the page.
func (r *Recorder) Write(w io.Writer) error {
	var style, script []byte
	for _, name := range []string{"style.css", "dom.js", "diff.js", "graph.js", "views.js", "main.js"} {
		text, err := assets.ReadFile("page/" + name)
		if err != nil {
			return err
		}
		if strings.HasSuffix(name, ".css") {
			style = text
		} else {
			script = append(script, text...)
		}
	}
	t, err := template.ParseFS(assets, "page/page.html")
	if err != nil {
		return err
	}
	return t.Execute(w, map[string]any{"Page": &r.page, "Style": template.CSS(style), "Script": template.JS(script)})
}
