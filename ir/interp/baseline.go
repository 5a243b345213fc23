package interp

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gocc/ir"
)

// A Baseline is what one function does on some generated inputs, against which a changed
// version of it can be held. An input is arguments, memory, and the doings of unknown callees,
// which may write, exit or longjmp as far as their attributes allow.
//
// The new version must refine the old: it makes the same calls and volatile accesses, shows the same
// memory with the same effective types at each, returns the same, and has no undefined behaviour.
// Inputs on which the old version has undefined behaviour, or a choice of what to do, are not used.
type Baseline struct {
	function  *ir.Func
	signature *ir.Type
	admits    func(v *ir.Value, bits uint64) error
	trials    []trial
	searches  int
	random    *rand.Rand
	palette   palette

	// These give things the same numbers in every run.

	numbers map[*ir.Global]uint64
	symbols []*ir.Global
	labels  map[*ir.Block]uint64
	tags    tagTable
}

type trial struct {
	in *input
	*outcome
}

// A Scope is how much of a module a change may have relied on.
type Scope uint8

// The scopes.
const (
	// OwnBody is the function itself, and the attributes of its callees.
	OwnBody Scope = iota
	// CalleeBodies is the bodies of its callees too.
	CalleeBodies
	// WholeModule is also how the module uses its static variables. A change that
	// relies on a function's callers must be checked through those.
	WholeModule
)

// A Comparison says how far a check reached.
type Comparison struct {
	// Runs is how many inputs were compared, and Blocks how many of the function's blocks they reached.
	Runs, Blocks int
	// Entered holds the functions whose bodies they ran.
	Entered map[*ir.Func]bool
	// Thinned says that inputs were lost, for which [Baseline.Record] would find others.
	Thinned bool
}

// NewBaseline returns an empty baseline for a function with a body. If admits is not nil, it is shown each
// integer of at most 64 bits that a run computes, and an error from it fails the check.
func NewBaseline(f *ir.Func, admits func(v *ir.Value, bits uint64) error) *Baseline {
	return &Baseline{
		function: f, admits: admits, random: rand.New(rand.NewPCG(hashOf(f.Name()), 0)),
		numbers: map[*ir.Global]uint64{}, labels: map[*ir.Block]uint64{},
	}
}

// Record runs the function as it is now, and looks for inputs that reach more of it. An error comes from admits.
func (b *Baseline) Record() error {
	if b.signature != b.function.Type {
		b.signature, b.trials, b.searches = b.function.Type, nil, 0
	}
	s := newSearch(b)
	old := b.trials
	b.trials = nil
	for _, t := range old {
		s.try(t.in.variant())
	}
	s.explore()
	b.searches++
	return s.refuted
}

// Uses returns the symbols that the recorded runs depend on, some more than once.
func (b *Baseline) Uses() []*ir.Global {
	var used []*ir.Global
	for _, t := range b.trials {
		used = append(used, t.used...)
	}
	return used
}

// Compare runs the function again on the recorded inputs that are fair to a change of the given scope. The
// error describes the first on which it does not refine what it did. The new runs become the baseline.
func (b *Baseline) Compare(scope Scope) (Comparison, error) {
	result := Comparison{Entered: map[*ir.Func]bool{}}
	if b.signature != b.function.Type {
		return Comparison{Thinned: true}, nil
	}
	r := refinement{}
	if scope == WholeModule {
		r.ignored = isNeverRead
	}
	reached := make([]bool, b.function.NumBlocks())
	for i, t := range b.trials {
		if !t.isFair(scope) {
			result.Thinned = true
			continue
		}
		w := b.newWorld(t.in, usualLayout, slowdownLimit*maxTrialSteps)
		w.run()
		// A pass may remove an allocation, and with it what that did to errno.
		if errors.Is(w.stop, ErrUnsupported) || w.errnoWrites < t.errnoWrites {
			result.Thinned = true
			continue
		}
		r.untouched = b.newWorld(t.in, usualLayout, 0)
		err := r.difference(t.outcome, w.outcome)
		if err == nil && !w.guessed {
			err = w.refuted
		}
		if err != nil {
			return result, b.withInput(err, t.outcome)
		}
		result.Runs++
		maps.Copy(result.Entered, w.entered)
		for id, isReached := range w.blocks {
			if isReached && !reached[id] {
				reached[id] = true
				result.Blocks++
			}
		}
		b.trials[i].outcome = w.outcome
	}
	b.trials = slices.DeleteFunc(b.trials, func(t trial) bool { return t.guessed })
	return result, nil
}

// isFair reports whether a trial made up nothing that a change of the given scope may have known better.
func (t trial) isFair(scope Scope) bool {
	for f := range t.unknown {
		if !t.attrs[f].Equal(f.Attrs) {
			return false
		}
	}
	switch scope {
	case CalleeBodies:
		return !t.skippedBody
	case WholeModule:
		return !t.in.isolated
	}
	return true
}

// isNeverRead reports whether g is a static variable that its module at most writes, so that what it holds does not matter.
func isNeverRead(g *ir.Global) bool {
	if !g.IsLocal() || g.Used {
		return false
	}
	mentioned := false
	note := func(other *ir.Global) { mentioned = mentioned || other == g }
	for _, other := range g.Module().Globals() {
		if other.Init != nil {
			other.Init.References(note)
		}
	}
	for f := range g.Module().Funcs() {
		for v := range f.Instrs() {
			for i, arg := range v.Args() {
				if arg.IsConst() && !onlyWrites(v, i) {
					arg.References(note)
				}
			}
		}
	}
	return !mentioned
}

// onlyWrites reports whether v does nothing with the address that is its operand i but write there.
func onlyWrites(v *ir.Value, i int) bool {
	switch v.Op {
	case ir.OpStore:
		return i == 1
	case ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		return i == 0
	case ir.OpGEP:
		for use := range v.Uses() {
			if use.User() == v || !onlyWrites(use.User(), use.Index()) {
				return false
			}
		}
		return true
	}
	return false
}

// withInput adds to an error what a run took from its input.
func (b *Baseline) withInput(err error, o *outcome) error {
	const maxShown = 24
	var lines []string
	for _, c := range o.choices {
		what := c.what
		if what == "" && c.place>>63 == 0 {
			what = fmt.Sprintf("the %s at %s", c.t, b.describe(ir.Ptr, value{bits: c.place}))
		} else if what == "" {
			what = fmt.Sprintf("an %s in memory that a callee allocated", c.t)
		}
		lines = append(lines, fmt.Sprintf("\n  %s is %s", what, b.describe(c.t, value{bits: c.bits})))
	}
	if len(lines) > maxShown {
		lines = append(lines[:maxShown], fmt.Sprintf("\n  and %d more", len(lines)-maxShown))
	}
	if n := len(o.events); n > 1 && o.events[n-1].what != "return" {
		lines = append(lines, fmt.Sprintf("\n  the %s (event %d) does not return", o.events[n-2].what, n-1))
	}
	if lines == nil {
		return fmt.Errorf("%w\non any input", err)
	}
	return fmt.Errorf("%w\non this input:%s", err, strings.Join(lines, ""))
}
