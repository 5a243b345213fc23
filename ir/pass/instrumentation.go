package pass

import "gocc/ir"

// A Config holds the settings of one run of a pipeline.
type Config struct {
	// Jobs is how many units may be worked on at once; 0 means 1.
	Jobs int
	// Instrumentation is called in order. Unless all of it is Concurrent, the
	// run is serial, so that callbacks see one fixed order. The code is the same.
	Instrumentation []Instrumentation
}

// An Instrumentation is a set of callbacks, any of which may be nil.
type Instrumentation struct {
	// Concurrent says that the callbacks may be called from several goroutines, in any order.
	Concurrent bool

	// ShouldRun can veto a pass that is not required.
	ShouldRun  func(Event) bool
	Skipped    func(Event)
	BeforePass func(Event)
	// AfterPass is called once the stale analyses have been dropped.
	AfterPass func(Event, Preserved)
	// Analysis reports on a cache; the event names the pass that was running.
	Analysis func(e Event, analysis string, what AnalysisEvent)
	Count    func(e Event, what string, n int)
	// Data receives what a pass publishes, such as a [Remark] or a [Drawing].
	Data func(e Event, data any)
}

// An Event names a run of a pass on a unit.
type Event struct {
	Pass      string
	Unit      any    // *ir.Module, *Component, *ir.Func, *Loop or a machine function
	UnitName  string // for a loop, the name of its function
	Container bool   // the pass is an adaptor, and other passes run inside it
	Required  bool

	level Level
}

// An AnalysisEvent is something that happens to a cached result.
type AnalysisEvent uint8

// The analysis events.
const (
	AnalysisComputed AnalysisEvent = iota
	AnalysisReused
	AnalysisInvalidated
)

// A Remark tells the user what a pass did, or could not do, at a place in the source.
type Remark struct {
	Loc     ir.Loc
	Missed  bool
	Message string
}

func (c *Config) beforePass(e Event, optNone bool) bool {
	run := e.Required || !optNone
	for i := range c.Instrumentation {
		if should := c.Instrumentation[i].ShouldRun; should != nil && run && !e.Required {
			run = should(e)
		}
	}
	for i := range c.Instrumentation {
		callback := c.Instrumentation[i].BeforePass
		if !run {
			callback = c.Instrumentation[i].Skipped
		}
		if callback != nil {
			callback(e)
		}
	}
	return run
}

func (c *Config) afterPass(e Event, p Preserved) {
	for i := range c.Instrumentation {
		if after := c.Instrumentation[i].AfterPass; after != nil {
			after(e, p)
		}
	}
}

func (am *Analyses) event() Event { return Event{Pass: am.pass, Unit: am.unit, UnitName: am.name()} }

func (am *Analyses) analysisEvent(key Key, what AnalysisEvent) {
	for i := range am.config.Instrumentation {
		if callback := am.config.Instrumentation[i].Analysis; callback != nil {
			callback(am.event(), key.Name(), what)
		}
	}
}

// Count adds n to a statistic of the running pass.
func (am *Analyses) Count(what string, n int) {
	for i := range am.config.Instrumentation {
		if count := am.config.Instrumentation[i].Count; count != nil && n != 0 {
			count(am.event(), what, n)
		}
	}
}

// Publish hands plain data to the instrumentation. It calls build only if something listens.
func (am *Analyses) Publish(build func() any) {
	var data any
	for i := range am.config.Instrumentation {
		if receive := am.config.Instrumentation[i].Data; receive != nil {
			if data == nil {
				data = build()
			}
			receive(am.event(), data)
		}
	}
}
