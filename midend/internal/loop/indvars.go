package loop

import (
	"math"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// IndVars simplifies a loop's induction variables. It widens an int that indexes
// arrays to 64 bits, merges counters that run in step, and computes a counter's final value without the loop:
//
//	%i = phi i32 [ 0, %entry ], [ %next, %loop ]        %i = phi i64 [ 0, %entry ], [ %next, %loop ]
//	%index = sext i32 %i to i64                    =>   %next = add nsw i64 %i, 1
//	%next = add nsw i32 %i, 1
//
// Widening is safe because the narrow arithmetic is flagged as not overflowing.
type IndVars struct{ pass.Parallel }

// maxCounters bounds the header phis that are compared with each other.
const maxCounters = 32

func (IndVars) Name() string { return "indvars" }

func (IndVars) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	if l.Preheader() == nil || l.Latch() == nil {
		return pass.PreserveAll()
	}
	merged := mergeTrailingCounters(l)
	replaced, widened := replaceExitValues(l), 0
	for phi := range l.Header.Phis() {
		if widen(l, phi, ir.OpSExt) || widen(l, phi, ir.OpZExt) {
			widened++
		}
	}
	merged += mergeCounters(l)
	am.Count("exit values replaced", replaced)
	am.Count("counters widened", widened)
	am.Count("counters merged", merged)
	return pass.PreserveIf(replaced+widened+merged > 0, analysis.CFG)
}

// replaceExitValues computes before the loop the values that leave it, where that is free or may leave it with nothing to do.
func replaceExitValues(l *pass.Loop) (replaced int) {
	latch := l.Latch()
	edge := match.ExitEdge(l, latch)
	if edge < 0 || !latch.Succs()[edge].HasPhis() {
		return 0
	}
	count, ok := RotatedCount(l)
	if !ok {
		return 0
	}
	if _, constant := count.Constant(); !constant && (hasSideEffects(l) || !allExitValuesEvolve(l, latch, edge)) {
		return 0
	}
	return setExitValues(l, edge, func() *ir.Value { return edit.ExpandCount(ir.Before(l.Preheader().Terminator()), count) })
}

// setExitValues computes before l the values that evolve and leave on its latch's edge, given a way to count its back edges.
func setExitValues(l *pass.Loop, edge int, count func() *ir.Value) (replaced int) {
	b, latch := ir.Before(l.Preheader().Terminator()), l.Latch()
	var last *ir.Value
	for phi := range latch.Succs()[edge].Phis() {
		v := phi.Arg(latch.SuccSlot(edge))
		if e, ok := analysis.EvolutionOf(l, v); ok && !l.IsInvariant(v) {
			if last == nil {
				last = count()
			}
			edit.SetArg(phi, latch.SuccSlot(edge), edit.ExpandAt(b, e, last, v.Type))
			replaced++
		}
	}
	return replaced
}

func allExitValuesEvolve(l *pass.Loop, latch *ir.Block, edge int) bool {
	for _, v := range edit.PhiOperands(latch, edge) {
		if _, ok := analysis.EvolutionOf(l, v); !ok && !l.IsInvariant(v) {
			return false
		}
	}
	return true
}

// mergeCounters replaces each counter that always equals an earlier one, or its low bits.
func mergeCounters(l *pass.Loop) (merged int) {
	type counter struct {
		phi *ir.Value
		analysis.Evolution
	}
	var counters []counter
	for phi := range l.Header.Phis() {
		if e, ok := analysis.EvolutionOf(l, phi); ok && len(counters) < maxCounters {
			counters = append(counters, counter{phi, e})
		}
	}
	for _, c := range counters {
		for _, survivor := range counters {
			if c.phi == survivor.phi || c.phi.IsErased() || survivor.phi.IsErased() {
				continue
			}
			if c.Start.Equal(survivor.Start) && c.Step.Equal(survivor.Step) && canStandFor(l, survivor.phi, c.phi) {
				edit.Replace(c.phi, ir.Before(l.Header.FirstNonPhi()).Cast(ir.OpTrunc, survivor.phi, c.phi.Type))
				merged++
			}
		}
	}
	return merged
}

// mergeTrailingCounters replaces each phi that is always what a counter was some iterations earlier. Rotation makes one of i in
//
//	for (i = 0; i + 8 <= n; i += 8)
func mergeTrailingCounters(l *pass.Loop) (merged int) {
	// Each search starts afresh, since another phi may have been trailing the one that went.
	for merged < maxCounters {
		phi, value := findTrailingCounter(l)
		if phi == nil {
			break
		}
		edit.Replace(phi, value)
		merged++
	}
	return merged
}

// findTrailingCounter returns a phi that trails a counter, and computes its value from that. Both are nil if there is none.
func findTrailingCounter(l *pass.Loop) (trailing, value *ir.Value) {
	for phi := range l.Header.Phis() {
		start, next := match.LoopOperands(l, phi)
		if _, isCounter := analysis.EvolutionOf(l, phi); isCounter || start == nil || !phi.Type.IsInt() {
			continue
		}
		later, affine := analysis.EvolutionOf(l, next)
		first, _ := analysis.EvolutionOf(l, start)
		if !affine || !later.Step.IsConst() || later.Step.IsZero() || !first.Start.Offset(later.Step.Const).Equal(later.Start) {
			continue
		}
		if value := fromTestedCounter(l, analysis.Evolution{Start: first.Start, Step: later.Step}, phi.Type); value != nil {
			return phi, value
		}
	}
	return nil, nil
}

// fromTestedCounter computes e at the top of the loop as a counter plus a constant, or returns nil. One that is not tested could be poison.
func fromTestedCounter(l *pass.Loop, e analysis.Evolution, t *ir.Type) *ir.Value {
	for counter := range l.Header.Phis() {
		if !counter.Type.IsInt() || counter.Type.Bits < t.Bits || !isTested(l, counter) {
			continue
		}
		own, affine := analysis.EvolutionOf(l, counter)
		if !affine || !own.Step.Equal(e.Step) {
			continue
		}
		if distance := e.Start.Plus(-1, own.Start); distance.IsConst() {
			b := ir.Before(l.Header.FirstNonPhi())
			return b.Binary(ir.OpAdd, 0, b.Resize(counter, t, false), ir.ConstInt(t, distance.Const))
		}
	}
	return nil
}

// canStandFor reports whether survivor has all the bits of a counter that evolves alike, and is never poison where that is not.
func canStandFor(l *pass.Loop, survivor, other *ir.Value) bool {
	isWider := survivor.Type == ir.I64 && other.Type.IsInt() && other.Type != ir.I64
	if survivor.Type != other.Type && !isWider {
		return false
	}
	if isTested(l, survivor) {
		return true
	}
	start, next := match.LoopOperands(l, survivor)
	otherStart, otherNext := match.LoopOperands(l, other)
	rest, amount, _ := match.Increment(l, next)
	if rest != survivor || !analysis.IsNeverPoison(amount) || start != otherStart && !analysis.IsNeverPoison(start) {
		return false
	}
	if isWider {
		// From a small start, it takes more small steps than any loop has time for to overflow 64 bits.
		isSmall := func(v *ir.Value) bool { return v.Op == ir.OpConstInt && v.Int() >= 0 && v.Int() <= math.MaxUint8 }
		return next.Flags == 0 || next.Op == ir.OpAdd && isSmall(start) && isSmall(amount)
	}
	otherRest, _, _ := match.Increment(l, otherNext)
	takesSameStep := otherRest == other && otherNext.Op == next.Op
	return next.Flags == 0 || takesSameStep && otherNext.Has(next.Flags)
}

// isTested reports whether the counter phi is never poison because l branches on it, which would then be undefined.
func isTested(l *pass.Loop, phi *ir.Value) bool {
	start, next := match.LoopOperands(l, phi)
	if latchTests(l, next) && analysis.IsNeverPoison(start) {
		return true // each later value was tested before its iteration began
	}
	// A value that is tested only as its iteration ends may be poison in one that never gets there.
	return (latchTests(l, phi) || latchTests(l, next)) && match.EndsOnlyByItsTest(l)
}

// latchTests reports whether the branch at l's latch is on a comparison of v.
func latchTests(l *pass.Loop, v *ir.Value) bool {
	cond, _ := match.EdgeCondition(l.Latch(), 0)
	return cond != nil && cond.Op == ir.OpICmp && (cond.Arg(0) == v || cond.Arg(1) == v)
}

// A widening extends a counter, and the arithmetic on it, to 64 bits.
type widening struct {
	loop   *pass.Loop
	extend ir.Op    // OpSExt or OpZExt
	exact  ir.Flags // the flag under which that commutes with arithmetic
	wide   map[*ir.Value]*ir.Value
}

// maxWidenDepth bounds the arithmetic between a counter and an extension.
const maxWidenDepth = 4

func widen(l *pass.Loop, phi *ir.Value, extend ir.Op) bool {
	w := widening{loop: l, extend: extend, exact: ir.NSW}
	if extend == ir.OpZExt {
		w.exact = ir.NUW
	}
	start, next := match.LoopOperands(l, phi)
	if start == nil || !phi.Type.IsInt() || phi.Type.Bits >= 64 || !next.Has(w.exact) {
		return false
	}
	if rest, _, _ := match.Increment(l, next); rest != phi {
		return false
	}
	extensions := w.extensionsOf(phi, nil, 0)
	if extensions == nil {
		return false
	}
	widePhi := l.Header.NewPhi(ir.I64)
	widePhi.Name, widePhi.Loc = phi.Name, phi.Loc
	w.wide = map[*ir.Value]*ir.Value{phi: widePhi}
	widePhi.SetIncoming(l.Preheader(), w.of(start, nil))
	widePhi.SetIncoming(l.Latch(), w.of(next, nil))
	for _, ext := range extensions {
		if !ext.IsErased() {
			ext.Replace(w.of(ext.Arg(0), ext))
		}
	}
	for _, narrow := range []*ir.Value{phi, next} {
		w.widenTests(narrow)
	}
	next.Replace(ir.Before(next).Emit(ir.OpTrunc, w.exact, next.Type, w.wide[next]))
	edit.Replace(phi, ir.Before(l.Header.FirstNonPhi()).Emit(ir.OpTrunc, w.exact, phi.Type, widePhi))
	return true
}

// commutes reports whether extending the result of v is the same as doing v on extended operands, unless it is poison.
func (w *widening) commutes(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpOr:
		return (v.Has(w.exact) || v.Has(ir.Disjoint)) && w.loop.Forest().LoopOf(v.Block()) == w.loop
	}
	return false
}

// extensionsOf appends the extensions to 64 bits that v reaches by arithmetic that commutes with them.
func (w *widening) extensionsOf(v *ir.Value, found []*ir.Value, depth int) []*ir.Value {
	for user := range v.Users() {
		// Of a number that is not negative, the two extensions are the same.
		if user.Type == ir.I64 && (user.Op == w.extend || user.Op == ir.OpZExt && user.Has(ir.NNeg)) {
			found = append(found, user)
		} else if depth < maxWidenDepth && w.commutes(user) {
			found = w.extensionsOf(user, found, depth+1)
		}
	}
	return found
}

// of returns v extended, for use by the instruction at.
func (w *widening) of(v, at *ir.Value) *ir.Value {
	if wide := w.wide[v]; wide != nil {
		return wide
	}
	switch {
	case w.loop.IsInvariant(v):
		w.wide[v] = ir.Before(w.loop.Preheader().Terminator()).Cast(w.extend, v, ir.I64)
	case w.commutes(v):
		x, y := w.of(v.Arg(0), v), w.of(v.Arg(1), v)
		flags := v.Flags&(w.exact|ir.Disjoint) | w.nonNegativeFlags(v)
		w.wide[v] = ir.Before(v).Binary(v.Op, flags, x, y)
		if w.wide[v].IsInstr() {
			w.wide[v].Name = v.Name
		}
	default:
		return ir.Before(at).Cast(w.extend, v, ir.I64)
	}
	return w.wide[v]
}

// nonNegativeFlags returns the flag that the wide form of v gains from its operands being small.
func (w *widening) nonNegativeFlags(v *ir.Value) ir.Flags {
	if v.Op == ir.OpAdd && w.extend == ir.OpZExt {
		return ir.NSW
	}
	return 0
}

// widenTests makes the comparisons of narrow with invariants use its wide form.
func (w *widening) widenTests(narrow *ir.Value) {
	var tests []*ir.Value
	for user := range narrow.Users() {
		if user.Op != ir.OpICmp {
			continue
		}
		// Extending the sign keeps both orders, and extending with zeros only the unsigned one.
		keepsOrder := w.extend == ir.OpSExt || !user.Pred.IsSigned()
		if keepsOrder && (w.loop.IsInvariant(user.Arg(0)) || w.loop.IsInvariant(user.Arg(1))) {
			tests = append(tests, user)
		}
	}
	for _, test := range tests {
		test.SetArg(0, w.of(test.Arg(0), test))
		test.SetArg(1, w.of(test.Arg(1), test))
	}
}
