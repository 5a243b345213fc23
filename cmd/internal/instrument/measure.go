package instrument

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"gocc/ir/pass"
)

// A timer charges each moment to the innermost thing that is running. An
// analysis counts towards the pass that asked for it.
type timer struct {
	running []string
	since   time.Time
	spent   map[string]time.Duration
}

func (t *timer) charge() {
	now := time.Now()
	if n := len(t.running); n > 0 {
		if t.spent == nil {
			t.spent = map[string]time.Duration{}
		}
		t.spent[t.running[n-1]] += now.Sub(t.since)
	}
	t.since = now
}

func (t *timer) start(e pass.Event) {
	t.charge()
	if e.Container {
		e.Pass = "(pass managers)"
	}
	t.running = append(t.running, e.Pass)
}

func (t *timer) stop(pass.Event, pass.Preserved) {
	t.charge()
	t.running = t.running[:len(t.running)-1]
}

// Time runs work that is no pass, such as parsing, and lists it among the passes.
func (w *Watcher) Time(name string, work func() error) error {
	depth := len(w.timer.running)
	w.timer.start(pass.Event{Pass: "(" + name + ")"})
	err := work()
	w.timer.charge()
	w.timer.running = w.timer.running[:depth]
	return err
}

func (t *timer) report(w *Watcher) {
	var total time.Duration
	for _, d := range t.spent {
		total += d
	}
	w.banner("Pass execution timing report")
	w.printf("  Total Execution Time: %.4f seconds\n\n   ---Wall Time---  --- Name ---\n", total.Seconds())
	row := func(name string, d time.Duration) {
		w.printf("%9.4f (%5.1f%%)  %s\n", d.Seconds(), 100*float64(d)/float64(max(total, 1)), name)
	}
	for _, name := range slices.SortedFunc(maps.Keys(t.spent), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.spent[b], t.spent[a]), cmp.Compare(a, b))
	}) {
		row(name, t.spent[name])
	}
	row("Total", total)
	t.spent = nil
}

// counts are the statistics of -stats.
type counts struct {
	mu     sync.Mutex
	totals map[statistic]int
}

type statistic struct{ owner, what string }

func (c *counts) add(e pass.Event, what string, n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.totals == nil {
		c.totals = map[statistic]int{}
	}
	c.totals[statistic{e.Pass, what}] += n
}

func (c *counts) addAnalysis(_ pass.Event, analysis string, what pass.AnalysisEvent) {
	if what == pass.AnalysisComputed {
		c.add(pass.Event{Pass: analysis}, "times computed", 1)
	}
}

func (c *counts) report(w *Watcher) {
	w.banner("... Statistics Collected ...")
	w.printf("\n")
	width := 0
	for s := range c.totals {
		width = max(width, len(s.owner))
	}
	for _, s := range slices.SortedFunc(maps.Keys(c.totals), func(a, b statistic) int {
		return cmp.Or(cmp.Compare(a.owner, b.owner), cmp.Compare(a.what, b.what))
	}) {
		w.printf("%7d %-*s - %s\n", c.totals[s], width, s.owner, s.what)
	}
	c.totals = nil
}
