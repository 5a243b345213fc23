package interp

import (
	"errors"
	"math/bits"
	"slices"
	"strings"

	"gocc/ir"
)

// This file looks for inputs that reach deep into a function. As in a coverage-guided fuzzer, an
// input is kept if it takes a new edge, and is then changed a little at a time. The best guide
// is a comparison of a value that came from the input: the other operand is worth a try.

const (
	maxTrialSteps = 6000
	// A change may make a function this many times slower before it counts as endless.
	slowdownLimit = 50
	// minTrials of each kind are kept whatever they reach, for the sake of their values.
	minTrials  = 6
	maxTrials  = 96
	maxAverted = 6
	// These bound one search.
	attemptsPerBlock = 8
	maxAttempts      = 1200
	maxSearchSteps   = 400_000
	// recentChoices is how far back the source of a compared value, or of a failure, is looked for.
	recentChoices = 12
	maxHints      = 256
)

// A hint is another value for a choice, which may turn a branch.
type hint struct {
	choice
	instead uint64
}

func (w *world) noteComparison(a, b uint64) {
	if !w.searching || a == b {
		return
	}
	w.suggest(a, b)
	w.suggest(b, a)
}

func (w *world) noteSwitch(v *ir.Value, x uint64) {
	if w.searching && v.NumArgs() > 1 {
		w.suggest(x, v.Arg(1+w.random.IntN(v.NumArgs()-1)).Uint())
	}
}

// suggest notes that the recent choice that seems to have given seen might be wanted instead.
func (w *world) suggest(seen, wanted uint64) {
	if len(w.hints) >= maxHints || isAllocated(wanted) {
		return
	}
	recent := w.choices[max(len(w.choices)-recentChoices, 0):]
	for _, c := range slices.Backward(recent) {
		if c.bits == seen&mask(c.t) {
			w.hints = append(w.hints, hint{c, wanted})
			return
		}
	}
	// A tag is often a field of a word.
	for _, c := range slices.Backward(recent) {
		if field := uint64(1)<<bits.Len64(seen|wanted) - 1; c.t.IsInt() && c.bits&field == seen {
			w.hints = append(w.hints, hint{c, c.bits&^field | wanted})
			return
		}
	}
}

// A feature is something that a run did, and that makes its input worth keeping.
type feature struct {
	edge
	times    int // the order of magnitude
	isolated bool
}

type search struct {
	*Baseline
	seen, glimpsed map[feature]bool   // by sound runs, and by those that failed
	failures       []trial            // which glimpsed something, and may be repaired
	kept           map[bool]int       // by whether they are isolated
	averted        map[*ir.Value]bool // the faulting instructions that tryLeavingSooner has seen
	steps          int64
	refuted        error
}

func newSearch(b *Baseline) *search {
	b.palette = palette{}
	w := b.newWorld(nil, usualLayout, 0)
	for v := range b.function.Instrs() {
		for _, arg := range v.Args() {
			switch {
			case arg.Op == ir.OpConstInt && v.Op != ir.OpAlloca && v.Op != ir.OpGEP:
				b.palette.integers = append(b.palette.integers, uint64(arg.Int()))
			case arg.Op == ir.OpConstFloat && arg.Type.Bits <= 64:
				b.palette.floats = append(b.palette.floats, fromScalar(arg).float(arg.Type))
			case arg.Op == ir.OpGlobal && strings.HasSuffix(arg.Global().Name(), "alloc"):
				b.palette.mayMeetErrno = true
			case arg.Op == ir.OpGlobal && arg.Global().Kind == ir.VarSymbol && !arg.Global().IsLocal():
				b.palette.variables = append(b.palette.variables, w.addressOf(arg.Global()))
			}
		}
	}
	return &search{Baseline: b, seen: map[feature]bool{}, glimpsed: map[feature]bool{}, kept: map[bool]int{}, averted: map[*ir.Value]bool{}}
}

func (s *search) explore() {
	blocks := 0
	for range s.function.Blocks() {
		blocks++
	}
	attempts := min(4*minTrials+attemptsPerBlock*blocks, maxAttempts)
	if s.searches > 0 {
		attempts /= 4
	}
	for i := 0; i < 8*attempts && s.steps < maxSearchSteps; i++ {
		// The search goes on for longer while it has nothing to show.
		if i >= attempts && (s.searches > 0 || s.kept[true] > 0 && s.kept[false] > 0) {
			return
		}
		s.try(s.next(i%3 != 0))
	}
}

// next returns an input to try.
func (s *search) next(isolated bool) *input {
	parents := s.trials
	if len(s.failures) > 0 && (len(parents) == 0 || s.random.IntN(3) == 0) {
		parents = s.failures
	}
	if len(parents) == 0 || s.random.IntN(8) == 0 || s.kept[isolated] < minTrials && s.random.IntN(2) == 0 {
		return newInput(s.random, isolated)
	}
	// The later ones have come further.
	parent := parents[max(s.random.IntN(len(parents)), s.random.IntN(len(parents)))]
	in := parent.in.variant()
	in.isolated = isolated
	if s.random.IntN(4) == 0 {
		in.reseed(s.random)
	}
	for range 1 + s.random.IntN(2) {
		s.mutate(in, parent.outcome)
	}
	return in
}

func (s *search) mutate(in *input, parent *outcome) {
	choices := parent.choices
	if !parent.isSound() && s.random.IntN(2) == 0 {
		choices = choices[max(len(choices)-recentChoices/2, 0):]
	} else if len(parent.hints) > 0 && s.random.IntN(3) > 0 {
		h := among(parent.hints, s.random.Uint64())
		step := among([]int64{0, 0, 0, 1, -1}, s.random.Uint64())
		if h.t == ir.Ptr {
			step *= int64(min(h.instead, 64)) // null has no neighbours
		}
		in.replace(h.choice, h.instead+uint64(step))
		return
	}
	if len(choices) > 0 {
		c := among(choices, s.random.Uint64())
		in.replace(c, in.invent(c.t, &s.palette, s.random.Uint64()))
	}
}

// try runs an input, and keeps it if it adds something.
func (s *search) try(in *input) {
	w := s.newWorld(in, usualLayout, maxTrialSteps)
	w.searching, w.edges = true, map[edge]int{}
	w.run()
	s.steps += w.steps
	t := trial{in, w.outcome}
	var fresh []feature
	for e, times := range w.edges {
		if f := (feature{e, min(bits.Len(uint(times))/2, 3), in.isolated}); !s.seen[f] {
			fresh = append(fresh, f)
		}
	}
	// A run in which malloc sets errno, and a pointer leads there, is rare enough to keep.
	if f := (feature{isolated: in.isolated}); t.errnoWrites > 0 && t.isSound() && !s.seen[f] && slices.ContainsFunc(t.choices, isErrno) {
		fresh = append(fresh, f)
	}
	if !t.isSound() {
		if len(s.failures) == 0 || slices.ContainsFunc(fresh, func(f feature) bool { return !s.glimpsed[f] }) {
			s.failures = append(s.failures, t)
		}
		for _, f := range fresh {
			s.glimpsed[f] = true
		}
		s.tryLeavingSooner(t)
		return
	}
	if t.refuted != nil && s.refuted == nil {
		s.refuted = s.withInput(t.refuted, t.outcome)
	}
	wanted := s.kept[in.isolated] < minTrials || fresh != nil && len(s.trials) < maxTrials
	if !wanted || s.dependsOnLayout(t) {
		return
	}
	for _, f := range fresh {
		s.seen[f] = true
	}
	s.trials = append(s.trials, t)
	s.kept[in.isolated]++
}

func isErrno(c choice) bool { return c.bits == generatedErrno }

// tryLeavingSooner takes a run with undefined behaviour, and lets the last callee before that leave.
// Such an input catches a pass that moves the faulting instruction above the call.
func (s *search) tryLeavingSooner(failed trial) {
	stop, ok := errors.AsType[*Error](failed.stop)
	if !ok || stop.Reason != ErrUndefined || len(failed.events) == 0 || s.averted[stop.At] || len(s.averted) == maxAverted {
		return
	}
	s.averted[stop.At] = true
	in := failed.in.variant()
	in.leaveAt = len(failed.events) - 1
	w := s.newWorld(in, usualLayout, maxTrialSteps)
	w.run()
	if t := (trial{in, w.outcome}); t.isSound() && !s.dependsOnLayout(t) {
		s.trials = append(s.trials, t)
	}
}

// dependsOnLayout reports whether a run goes otherwise when its objects lie elsewhere, as they may after a pass.
func (s *search) dependsOnLayout(t trial) bool {
	w := s.newWorld(t.in, otherLayout, maxTrialSteps)
	w.run()
	r := refinement{untouched: s.newWorld(t.in, usualLayout, 0)}
	return !w.isSound() || r.difference(t.outcome, w.outcome) != nil
}
