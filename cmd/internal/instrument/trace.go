package instrument

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"gocc/ir"
	"gocc/ir/pass"
)

func (w *Watcher) traceRun(e pass.Event) {
	switch _, isMachine := e.Unit.(foreignUnit); {
	case e.Container:
		if w.traceStyle == "verbose" {
			w.printf("Running adaptor: %s(...) on %s\n", e.Pass, describe(e))
		}
	case isMachine:
		w.printf("Running pass: %s on %s (machine function)\n", e.Pass, e.UnitName)
	default:
		w.printf("Running pass: %s on %s%s\n", e.Pass, describe(e), sizeOf(e.Unit))
	}
}

func sizeOf(unit any) string {
	f, ok := unit.(*ir.Func)
	if !ok {
		return ""
	}
	n := 0
	for range f.Instrs() {
		n++
	}
	if n == 1 {
		return " (1 instruction)"
	}
	return fmt.Sprintf(" (%d instructions)", n)
}

func (w *Watcher) traceSkip(e pass.Event) { w.printf("Skipping pass: %s on %s\n", e.Pass, describe(e)) }

func (w *Watcher) traceAnalysis(e pass.Event, analysis string, what pass.AnalysisEvent) {
	switch {
	case w.traceStyle == "quiet":
	case what == pass.AnalysisComputed:
		w.printf("Running analysis: %s on %s\n", analysis, describe(e))
	case what == pass.AnalysisInvalidated:
		w.printf("Invalidating analysis: %s on %s\n", analysis, describe(e))
	}
}

func (w *Watcher) withinLimit(e pass.Event) bool {
	w.bisectCount++
	run, verdict := w.bisectLimit < 0 || w.bisectCount <= w.bisectLimit, "running"
	if !run {
		verdict = "NOT running"
	}
	w.printf("BISECT: %s pass (%d) %s on %s\n", verdict, w.bisectCount, e.Pass, describe(e))
	return run
}

func (w *Watcher) dumpBefore(e pass.Event) {
	if w.beforeAll || slices.Contains(w.before, e.Pass) {
		w.dump("Before", e)
	}
}

func (w *Watcher) dumpAfter(e pass.Event, _ pass.Preserved) {
	if w.afterAll || slices.Contains(w.after, e.Pass) {
		w.dump("After", e)
	}
}

func (w *Watcher) dump(when string, e pass.Event) {
	if e.Container {
		return
	}
	if text := w.textAt(e); text != "" {
		w.printf("; *** IR Dump %s %s on %s ***\n%s", when, e.Pass, describe(e), text)
	}
}

func (w *Watcher) remember(e pass.Event) {
	if !e.Container {
		w.lastText = w.textAt(e)
	}
}

// dumpChange compares text, and does not take the pass's word for it.
func (w *Watcher) dumpChange(e pass.Event, _ pass.Preserved) {
	if e.Container {
		return
	}
	heading := fmt.Sprintf("*** IR Dump After %s on %s", e.Pass, describe(e))
	switch text := w.textAt(e); {
	case text != w.lastText && w.changed == "diff":
		w.printf("%s ***\n%s", heading, diffOf(w.lastText, text))
	case text != w.lastText:
		w.printf("%s ***\n%s", heading, text)
	case w.quiet:
	case text == "":
		w.printf("%s filtered out ***\n", heading)
	default:
		w.printf("%s omitted because no change ***\n", heading)
	}
}

// diffOf returns the hunks of a unified diff between two texts that differ.
func diffOf(before, after string) string {
	const headerLines = 3 // the command and the two file names
	return strings.SplitAfterN(string(diff.Diff("", []byte(before), "", []byte(after))), "\n", headerLines+1)[headerLines]
}
