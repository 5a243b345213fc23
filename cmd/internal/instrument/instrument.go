// Package instrument implements the flags with which opt and llc watch a
// pipeline run: dumps, traces, timers, statistics, bisection and verification.
// Each is a set of [pass.Instrumentation] callbacks, and knows no pass.
package instrument

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
)

// Options say what to watch. The zero value watches nothing.
type Options struct {
	TimePasses, VerifyEach bool
	// Structure, if set, is what -debug-pass shows in place of the pipeline's own nesting.
	Structure string

	trace, stats             bool
	traceStyle, debugPass    string
	checkEach, checkAll      bool
	moduleScope              bool
	beforeAll, afterAll      bool
	before, after, functions []string
	changed                  string // how to show a change: "full", "diff", or "" for not at all
	quiet                    bool   // say nothing of passes that change nothing
	bisect                   bool
	bisectLimit              int
	remarks, missed          *regexp.Regexp
}

// Flags returns the flags that set o.
func (o *Options) Flags() []flags.Flag {
	names := func(specification, help string, list *[]string) flags.Flag {
		return flags.Do(specification, help, func(value string) { *list = append(*list, strings.Split(value, ",")...) })
	}
	return []flags.Flag{
		flags.Set("-debug-pass-manager", "Trace each pass and analysis as it runs.", &o.trace, true),
		flags.Choice("-debug-pass-manager=<quiet,verbose>", "Trace without the analyses, or with the adaptors too.", &o.traceStyle).
			Also(func() { o.trace = true }),
		flags.Choice("-debug-pass=<Disabled,Arguments,Structure,Executions,Details>",
			"List the passes; show how they nest too; trace each as it runs too; or trace the analyses as well.", &o.debugPass),
		flags.Set("-print-before-all", "Print the IR before each pass.", &o.beforeAll, true),
		flags.Set("-print-after-all", "Print the IR after each pass.", &o.afterAll, true),
		names("-print-before=<PASSES>", "Print the IR before these passes.", &o.before),
		names("-print-after=<PASSES>", "Print the IR after these passes.", &o.after),
		flags.New("-print-changed[<=STYLE>]", "Print the IR after each pass that changes it. STYLE is quiet, diff or diff-quiet.", o.setPrintChanged),
		names("-filter-print-funcs=<NAMES>", "Print only these functions.", &o.functions),
		flags.Set("-print-module-scope", "Print the whole module each time, not only the pass's unit.", &o.moduleScope, true),
		flags.Set("-stats", "Count what the passes did.", &o.stats, true),
		flags.Set("-time-passes", "Time each pass.", &o.TimePasses, true),
		flags.Int("-opt-bisect-limit=<N>", "Run only the first N passes that are not required; -1 runs and numbers them all.", &o.bisectLimit, -1).
			Also(func() { o.bisect = true }),
		flags.Set("-verify-each | -verify-machineinstrs", "After each pass, check the IR and what the pass claims to have preserved.", &o.VerifyEach, true),
		flags.Set("-check-each", "Interpret what each pass of the midend changes, and name the first that changes what it does.", &o.checkEach, true),
		flags.Set("-check-each-strict", "Like -check-each, but a changed function that could not be checked is an error.", &o.checkAll, true).
			Also(func() { o.checkEach = true }),
		flags.New("-pass-remarks=<REGEXP>", "Report what the matching passes did.", o.SetRemarks),
		flags.New("-pass-remarks-missed=<REGEXP> | -pass-remarks-analysis=<REGEXP>", "Report what the matching passes could not do, and why.", o.SetRemarks),
	}
}

func (o *Options) setPrintChanged(_, style string) error {
	switch style {
	case "", "=quiet":
		o.changed = "full"
	case "=diff", "=diff-quiet":
		o.changed = "diff"
	default:
		return fmt.Errorf("invalid flag '-print-changed%s'; choose from =quiet, =diff and =diff-quiet", style)
	}
	o.quiet = strings.HasSuffix(style, "quiet")
	return nil
}

// SetRemarks asks for the remarks of the passes that match pattern: those about
// missed optimizations if the flag's name ends in "missed" or "analysis".
func (o *Options) SetRemarks(flag, pattern string) error {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("in '%s': %w", flag, err)
	}
	if strings.HasSuffix(flag, "missed") || strings.HasSuffix(flag, "analysis") {
		o.missed = re
	} else {
		o.remarks = re
	}
	return nil
}

// PassNames returns the passes that the options name, so that they can be checked.
func (o *Options) PassNames() []string {
	return slices.Concat(o.before, o.after)
}

// A Watcher watches the pipelines that run on one module.
type Watcher struct {
	Options
	out *bufio.Writer
	rep *diag.Reporter

	module      *ir.Module
	lastText    string // the unit as it was before the running pass
	started     bool   // the first dump of -print-changed has been made
	bisectCount int
	timer       timer
	counts      counts
}

// NewWatcher returns a watcher that prints to w, and gives remarks to rep.
func NewWatcher(o Options, w io.Writer, rep *diag.Reporter) *Watcher {
	return &Watcher{Options: o, out: bufio.NewWriter(w), rep: rep}
}

// printf writes at once, so that its text keeps its place among what passes print.
// A failure to write shows in Report.
func (w *Watcher) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(w.out, format, args...)
	_ = w.out.Flush()
}

// Check calls run with the instrumentation of -check-each, if that is on, for a pipeline of the midend.
func (w *Watcher) Check(m *ir.Module, run func([]pass.Instrumentation) error) error {
	if !w.checkEach {
		return run(nil)
	}
	c := newChecker(m, w.rep)
	if err := run([]pass.Instrumentation{{BeforePass: c.prepare, AfterPass: c.check}}); err != nil {
		return err
	}
	return c.tally.report(w.rep, w.checkAll)
}

// Run runs a pipeline on m, with the watcher's instrumentation around config's. The stage names it in a trace.
func (w *Watcher) Run(stage string, pipeline pass.ModulePass, m *ir.Module, config pass.Config) error {
	if w.module = m; w.trace {
		w.printf("=== %s ===\n", stage)
	}
	if err := w.showSchedule(pipeline); err != nil {
		return err
	}
	if w.changed != "" && !w.quiet && !w.started {
		w.started = true
		w.printf("*** IR Dump At Start ***\n%s", textOf(m, w.functions))
	}
	when := func(enabled bool, in pass.Instrumentation) []pass.Instrumentation {
		if !enabled {
			return nil
		}
		return []pass.Instrumentation{in}
	}
	// The timer starts last and stops first, so that it times only the pass.
	config.Instrumentation = slices.Concat(
		when(w.TimePasses, pass.Instrumentation{AfterPass: w.timer.stop}),
		when(w.bisect, pass.Instrumentation{ShouldRun: w.withinLimit}),
		when(w.trace, pass.Instrumentation{BeforePass: w.traceRun, Skipped: w.traceSkip, Analysis: w.traceAnalysis}),
		when(w.debugs(debugExecutions), pass.Instrumentation{BeforePass: w.showExecution, AfterPass: w.showModification}),
		when(w.debugs(debugDetails), pass.Instrumentation{Analysis: w.showAnalysis}),
		when(w.beforeAll || w.before != nil, pass.Instrumentation{BeforePass: w.dumpBefore}),
		when(w.afterAll || w.after != nil, pass.Instrumentation{AfterPass: w.dumpAfter}),
		when(w.changed != "", pass.Instrumentation{BeforePass: w.remember, AfterPass: w.dumpChange}),
		when(w.VerifyEach, newVerifier()),
		when(w.stats, pass.Instrumentation{Count: w.counts.add, Analysis: w.counts.addAnalysis, Concurrent: true}),
		when(w.remarks != nil || w.missed != nil, pass.Instrumentation{Data: w.remark}),
		config.Instrumentation,
		when(w.TimePasses, pass.Instrumentation{BeforePass: w.timer.start}),
	)
	return pass.Run(pipeline, m, config)
}

// Report prints the statistics and timings gathered so far, and resets them.
func (w *Watcher) Report() error {
	if w.stats {
		w.counts.report(w)
	}
	if w.TimePasses {
		w.timer.report(w)
	}
	return w.out.Flush()
}

func (w *Watcher) banner(title string) {
	rule := "===" + strings.Repeat("-", 73) + "==="
	w.printf("%s\n%*s\n%s\n", rule, (len(rule)+len(title))/2, title, rule)
}

func (w *Watcher) remark(e pass.Event, data any) {
	r, ok := data.(pass.Remark)
	wanted, flag := w.remarks, "-Rpass"
	if r.Missed {
		wanted, flag = w.missed, "-Rpass-missed"
	}
	if ok && wanted != nil && wanted.MatchString(e.Pass) {
		w.rep.ReportAt(PositionOf(r.Loc), diag.Remark, "%s [%s=%s]", r.Message, flag, e.Pass)
	}
}

// PositionOf returns a location in IR as diagnostics name it.
func PositionOf(loc ir.Loc) diag.Position {
	if loc.Scope == nil {
		return diag.Position{}
	}
	return diag.Position{File: loc.Scope.File, Line: int(loc.Line), Column: int(loc.Col)}
}
