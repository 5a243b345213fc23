package pass

import (
	"slices"
	"sync/atomic"
)

// A Level is an analysis manager: a struct that embeds [Analyses].
type Level interface {
	core() *Analyses
}

// Analyses is the cache of analysis results for one unit, and the running pass's
// way to report to instrumentation. One task uses it at a time.
type Analyses struct {
	config  *Config
	unit    any
	name    func() string
	optNone bool

	entries   []*entry
	computing *entry   // the analysis that is being computed, if any
	pass      string   // the pass that is running
	settled   []string // the idempotent passes that have run since the last change
	// cascade passes an invalidation on to the caches of related units.
	cascade func(Preserved)
}

type entry struct {
	key, set Key
	result   any
	needs    []*entry // what the result was computed from, in this cache or an outer one
	stale    atomic.Bool
}

func (e *entry) valid() bool {
	return !e.stale.Load() && !slices.ContainsFunc(e.needs, func(n *entry) bool { return !n.valid() })
}

// NewAnalyses returns an empty cache for a unit of a new level that stands for
// the function of outer, as a machine function does.
func NewAnalyses(unit any, outer *FunctionAnalyses) Analyses {
	return Analyses{config: outer.config, unit: unit, name: outer.name, optNone: outer.optNone}
}

func (am *Analyses) core() *Analyses { return am }

func (am *Analyses) lookup(key Key) *entry {
	for _, e := range am.entries {
		if e.key == key && e.valid() {
			return e
		}
	}
	return nil
}

// Invalidate drops the results that are not preserved, and those that were
// computed from them. Managers call it after each pass; a pass calls it to get
// fresh results after its own changes, or for an inner unit that it changed.
func (am *Analyses) Invalidate(p Preserved) {
	if p.all {
		return
	}
	am.settled = am.settled[:0]
	if p.Keeps(alreadyInvalidated) {
		return
	}
	for _, e := range am.entries {
		if !p.Keeps(e.key) && (e.set == nil || !p.Keeps(e.set)) {
			e.stale.Store(true)
		}
	}
	am.sweep()
	if am.cascade != nil {
		am.cascade(p)
	}
}

func (am *Analyses) sweep() {
	am.entries = slices.DeleteFunc(am.entries, func(e *entry) bool {
		if e.valid() {
			return false
		}
		am.analysisEvent(e.key, AnalysisInvalidated)
		return true
	})
}

// An Analysis computes a fact of type R about units of type U.
type Analysis[U any, AM Level, R any] struct {
	name    string
	set     Key
	compute func(U, AM) R
}

// NewAnalysis defines an analysis. It stays valid when a pass preserves it or its
// set, which may be nil, and every analysis that compute asked for stays valid too.
func NewAnalysis[U any, AM Level, R any](name string, set Key, compute func(U, AM) R) *Analysis[U, AM, R] {
	return &Analysis[U, AM, R]{name, set, compute}
}

// Name returns the name that pipeline text and dumps use.
func (a *Analysis[U, AM, R]) Name() string { return a.name }

// Result returns the analysis of unit, computing it if it is not cached.
func (a *Analysis[U, AM, R]) Result(unit U, am AM) R {
	cache := am.core()
	e := cache.lookup(a)
	if e != nil {
		cache.analysisEvent(a, AnalysisReused)
	} else {
		cache.sweep()
		cache.analysisEvent(a, AnalysisComputed)
		e = &entry{key: a, set: a.set}
		asker := cache.computing
		cache.computing = e
		e.result = a.compute(unit, am)
		cache.computing = asker
		cache.entries = append(cache.entries, e)
	}
	cache.noteNeed(e)
	return e.result.(R)
}

func (am *Analyses) noteNeed(e *entry) {
	if am.computing != nil && !slices.Contains(am.computing.needs, e) {
		am.computing.needs = append(am.computing.needs, e)
	}
}

// Cached returns the analysis of am's unit if it is cached.
func (a *Analysis[U, AM, R]) Cached(am AM) (R, bool) { return a.Outer(Outer[AM]{am.core(), am.core()}) }

// Outer is the view that an inner unit has of an enclosing unit's analyses. It
// cannot compute them, since other tasks may be changing the enclosing unit.
type Outer[AM Level] struct {
	outer, inner *Analyses
}

// Outer returns the analysis of the enclosing unit if it is cached. An inner
// analysis that uses the result is dropped when the result is.
func (a *Analysis[U, AM, R]) Outer(view Outer[AM]) (R, bool) {
	e := view.outer.lookup(a)
	if e == nil {
		var none R
		return none, false
	}
	view.inner.noteNeed(e)
	return e.result.(R), true
}

// Drop discards the analysis of am's unit, and the results that were computed from it.
func (a *Analysis[U, AM, R]) Drop(am AM) {
	if e := am.core().lookup(a); e != nil {
		e.stale.Store(true)
		am.core().sweep()
	}
}

// RequirePass returns the pass require<NAME>, which computes the analysis.
func (a *Analysis[U, AM, R]) RequirePass() Pass[U, AM] {
	return cachePass[U, AM]{name: "require", analysis: a.name, run: func(unit U, am AM) { a.Result(unit, am) }}
}

// InvalidatePass returns the pass invalidate<NAME>, which drops the analysis.
func (a *Analysis[U, AM, R]) InvalidatePass() Pass[U, AM] {
	return cachePass[U, AM]{name: "invalidate", analysis: a.name, run: func(_ U, am AM) { a.Drop(am) }}
}

type cachePass[U, AM any] struct {
	Required
	Parallel
	name, analysis string
	run            func(U, AM)
}

func (p cachePass[U, AM]) Name() string   { return p.name }
func (p cachePass[U, AM]) Params() string { return p.analysis }

func (p cachePass[U, AM]) Run(unit U, am AM) Preserved {
	p.run(unit, am)
	return PreserveAll()
}
