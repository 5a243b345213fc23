package pass

import (
	"slices"
	"strings"
)

// A Manager is a pass that runs a list of passes on one unit. The zero value is an empty list.
type Manager[U any, AM Level] struct {
	Required
	steps []step[U, AM]
}

// A step is a pass, with what a manager needs to know about it on every run.
type step[U any, AM Level] struct {
	pass         Pass[U, AM]
	name         string
	idempotentAs string // the text of an idempotent pass, or ""
}

// A container is a manager or an adaptor.
type container interface {
	pipelineText() string
}

func isContainer(p any) bool {
	_, ok := p.(container)
	return ok
}

// Add appends passes. The passes of another manager are added one by one.
func (m *Manager[U, AM]) Add(passes ...Pass[U, AM]) {
	for _, p := range passes {
		if nested, ok := p.(*Manager[U, AM]); ok {
			m.steps = append(m.steps, nested.steps...)
			continue
		}
		s := step[U, AM]{pass: p, name: p.Name()}
		if isIdempotent(p) {
			s.idempotentAs = Text(p)
		}
		m.steps = append(m.steps, s)
	}
}

// Sequence returns a manager that runs passes.
func Sequence[U any, AM Level](passes ...Pass[U, AM]) *Manager[U, AM] {
	m := new(Manager[U, AM])
	m.Add(passes...)
	return m
}

// Passes returns the passes in order.
func (m *Manager[U, AM]) Passes() []Pass[U, AM] {
	passes := make([]Pass[U, AM], len(m.steps))
	for i, s := range m.steps {
		passes[i] = s.pass
	}
	return passes
}

// Name returns "manager".
func (*Manager[U, AM]) Name() string { return "manager" }

// Run runs each pass in turn, and invalidates analyses after each.
func (m *Manager[U, AM]) Run(unit U, am AM) Preserved {
	changed := false
	// A loop pass may replace or delete the unit.
	moving, _ := any(am).(interface{ current() (U, bool) })
	for i := range m.steps {
		if moving != nil {
			var exists bool
			unit, exists = moving.current()
			if !exists {
				break
			}
		}
		changed = m.steps[i].run(unit, am) || changed
	}
	return settled(changed)
}

func (s *step[U, AM]) run(unit U, am AM) (changed bool) {
	cache := am.core()
	if s.idempotentAs != "" && slices.Contains(cache.settled, s.idempotentAs) {
		return false
	}
	// Most runs are neither watched nor liable to be skipped, and have no use for an event.
	var event Event
	if cache.optNone || len(cache.config.Instrumentation) > 0 {
		event = Event{Pass: s.name, Unit: unit, UnitName: cache.name(), Container: isContainer(s.pass), Required: isRequired(s.pass), level: am}
		if !cache.config.beforePass(event, cache.optNone) {
			return false
		}
	}
	outerPass := cache.pass
	cache.pass = s.name
	defer blame(s.name, cache.name)
	preserved := s.pass.Run(unit, am)
	cache.Invalidate(preserved)
	cache.config.afterPass(event, preserved)
	cache.pass = outerPass
	if s.idempotentAs != "" {
		cache.settled = append(cache.settled, s.idempotentAs)
	}
	return preserved.Changed()
}

func (m *Manager[U, AM]) parallel() bool {
	return !slices.ContainsFunc(m.steps, func(s step[U, AM]) bool { return !isParallel(s.pass) })
}

func (m *Manager[U, AM]) pipelineText() string {
	texts := make([]string, len(m.steps))
	for i, s := range m.steps {
		texts[i] = Text(s.pass)
	}
	return strings.Join(texts, ",")
}

// A Nested is the part of an adaptor that holds the inner passes. An adaptor to a
// new level embeds it, and adds Name and Run.
type Nested[U any, AM Level] struct {
	Required
	Passes *Manager[U, AM]
	level  string
}

// Nest returns the passes as the contents of an adaptor called level.
func Nest[U any, AM Level](level string, passes ...Pass[U, AM]) Nested[U, AM] {
	return Nested[U, AM]{Passes: Sequence(passes...), level: level}
}

// Name returns the name of the inner level.
func (n Nested[U, AM]) Name() string { return n.level }

func (n Nested[U, AM]) parallel() bool { return n.Passes.parallel() }

func (n Nested[U, AM]) pipelineText() string { return n.level + "(" + n.Passes.pipelineText() + ")" }

// Text returns the pipeline text of a pass, manager or adaptor.
func Text(p interface{ Name() string }) string {
	if c, ok := p.(container); ok {
		return c.pipelineText()
	}
	if with, ok := p.(interface{ Params() string }); ok && with.Params() != "" {
		return p.Name() + "<" + with.Params() + ">"
	}
	return p.Name()
}
