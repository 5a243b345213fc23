// Package pass is the pass-manager core, in the design of LLVM's new pass manager.
//
// A [Pass] transforms one unit: a module, a call-graph [Component], a function, a
// [Loop] or a machine function. A [Manager] is a pass that runs others in order,
// and an adaptor is a pass that runs a pass of an inner level on each inner unit.
// An [Analysis] is computed when a pass first asks for it and stays cached until a
// pass reports, with [Preserved], that it may be stale. Everything that watches or
// skips passes is an [Instrumentation].
package pass

import "slices"

// A Pass transforms units of type U. AM is the analysis manager of U's level.
//
// A pass says more about itself by embedding [Required], [Parallel] or
// [Idempotent], and by having a method Params() string that spells its parameters
// as in pipeline text.
type Pass[U, AM any] interface {
	Name() string
	Run(unit U, am AM) Preserved
}

// Required marks a pass that neither optnone nor instrumentation may skip.
type Required struct{}

func (Required) required() {}

// Parallel marks a pass that may run on several units at once: it keeps no state
// between runs, and changes nothing outside its unit.
type Parallel struct{}

func (Parallel) parallel() bool { return true }

// Idempotent marks a pass that finds nothing to do when run twice in a row. It
// is skipped until another pass has changed the unit.
type Idempotent struct{}

func (Idempotent) idempotent() {}

func isRequired(p any) bool {
	_, ok := p.(interface{ required() })
	return ok
}

func isIdempotent(p any) bool {
	_, ok := p.(interface{ idempotent() })
	return ok
}

func isParallel(p any) bool {
	marked, ok := p.(interface{ parallel() bool })
	return ok && marked.parallel()
}

// A Key identifies an analysis, or a set of analyses that stay valid together.
type Key interface {
	Name() string
}

// A Set is a key for the analyses that depend on one aspect of a unit.
type Set string

// Name returns the set's name.
func (s Set) Name() string { return string(s) }

// Inner, when preserved, says that the pass has itself invalidated the analyses
// of each inner unit that it changed.
const Inner Set = "inner"

// Preserved says which analyses a pass has left valid.
type Preserved struct {
	all  bool
	keys []Key
}

// PreserveAll is the result of a pass that changed nothing.
func PreserveAll() Preserved { return Preserved{all: true} }

// PreserveNone is the result of a pass that may have changed anything.
func PreserveNone() Preserved { return Preserved{} }

// Preserve is the result of a pass that changed the unit but kept the given analyses and sets valid.
func Preserve(keys ...Key) Preserved { return Preserved{keys: keys} }

// PreserveIf returns Preserve(keys...) if changed is true, and PreserveAll() if not.
func PreserveIf(changed bool, keys ...Key) Preserved { return Preserved{all: !changed, keys: keys} }

// Changed reports whether the pass changed its unit.
func (p Preserved) Changed() bool { return !p.all }

// Keeps reports whether key was preserved.
func (p Preserved) Keeps(key Key) bool { return p.all || slices.Contains(p.keys, key) }

// settled is the result of a manager or adaptor, which has already invalidated
// whatever its passes made stale, at its own level and below.
func settled(changed bool) Preserved { return PreserveIf(changed, alreadyInvalidated, Inner) }

const alreadyInvalidated Set = "already invalidated"
