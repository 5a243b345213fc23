package analysis

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/match"
)

// A Count is how many times a loop passes an exit test before it leaves there: Distance
// divided by Step, as unsigned numbers of type Type, or zero if the test fails at once.
type Count struct {
	Type     *ir.Type // an integer type
	Distance Sum
	Step     uint64
	// If Guard is not nil, the test may fail at once, which it does unless the guard holds.
	Guard *Guard
}

// A Guard is the comparison "X Pred Y".
type Guard struct {
	Pred ir.Pred
	X, Y Sum
}

// Constant returns the count if it is known.
func (c Count) Constant() (uint64, bool) {
	return uint64(c.Distance.Const) & LowBits(c.Type.Bits) / c.Step, c.Distance.IsConst() && c.Guard == nil
}

// ExitCount returns the count for the branch that ends exiting, a block that runs once in every iteration of l.
// The loop may be left sooner in some other way, but it never leaves there sooner, nor goes on longer.
func ExitCount(l *pass.Loop, exiting *ir.Block) (Count, bool) {
	t, ok := exitTestOf(l, exiting)
	switch {
	case !ok || t.stays == ir.EQ:
		return Count{}, false
	case t.stays == ir.NE:
		return t.countToEqual()
	}
	return t.countToBound()
}

// An exitTest is the comparison "counter stays limit", which holds for as long as a loop goes on.
type exitTest struct {
	loop           *pass.Loop
	stays          ir.Pred
	counter, limit *ir.Value
	// first and bound are the two sides in the first iteration.
	first, bound Sum
	// step is what each iteration adds to the counter, as a signed number of its width. It is not zero.
	step int64
}

// exitTestOf matches a branch out of l that compares a counter with an invariant.
func exitTestOf(l *pass.Loop, exiting *ir.Block) (t exitTest, ok bool) {
	edge := match.ExitEdge(l, exiting)
	if edge < 0 || exiting.Terminator().Arg(0).Op != ir.OpICmp {
		return t, false
	}
	cond := exiting.Terminator().Arg(0)
	t = exitTest{loop: l, stays: cond.Pred, counter: cond.Arg(0), limit: cond.Arg(1)}
	if edge == 0 {
		t.stays = t.stays.Inverse()
	}
	if l.IsInvariant(t.counter) {
		t.stays = t.stays.Swapped()
		t.counter, t.limit = t.limit, t.counter
	}
	counter, affine := EvolutionOf(l, t.counter)
	if !affine || !counter.Step.IsConst() || !l.IsInvariant(t.limit) {
		return t, false
	}
	limit, _ := EvolutionOf(l, t.limit)
	t.first, t.bound = counter.Start, limit.Start
	t.step = signExtend(uint64(counter.Step.Const), t.counter.Type.Bits)
	return t, t.step != 0
}

// stepsToLimit returns how many whole steps fit between the counter's first value and the limit, going its way.
func (t exitTest) stepsToLimit() Count {
	c := Count{Type: ir.Int(t.counter.Type.Bits), Distance: t.bound.Plus(-1, t.first), Step: uint64(t.step)}
	if t.step < 0 {
		c.Distance, c.Step = c.Distance.Times(-1), -c.Step
	}
	return c
}

// countToEqual is for the test "counter != limit".
func (t exitTest) countToEqual() (Count, bool) {
	c := t.stepsToLimit()
	if c.isWholeSteps() {
		return c, true // the counter lands on the limit, whether or not it wraps on the way
	}
	// A counter that stepped over the limit would go on until it wrapped, which is
	// undefined. That rules it out only if nothing else can end the loop first.
	return c, t.wrapIsUndefined(ir.NSW|ir.NUW|ir.InBounds) && match.EndsOnlyByItsTest(t.loop)
}

// countToBound is for the tests <, <=, > and >=.
func (t exitTest) countToBound() (Count, bool) {
	c, order := t.stepsToLimit(), t.stays.Unsigned()
	isStrict := order == ir.ULT || order == ir.UGT
	isUpward := order == ir.ULT || order == ir.ULE
	if isUpward != (t.step > 0) {
		return c, false // the counter moves away from the limit
	}
	if needsDivision := !isPowerOfTwo(c.Step) && !c.Distance.IsConst(); needsDivision && c.Type.Bits < 64 {
		return c, false
	}
	// Single steps come to the limit itself, where a strict test fails. Others go past it, and could wrap there.
	if stopsAtLimit := isStrict && c.Step == 1; !stopsAtLimit && !t.hasRoomPastLimit() && !t.cannotOvershoot() {
		return c, false
	}
	// The test passes at the first value, and after each step that stays within the limit.
	c.Distance = c.Distance.Offset(int64(c.Step))
	if isStrict {
		c.Distance = c.Distance.Offset(-1)
	}
	return t.guarded(c), true
}

func isPowerOfTwo(n uint64) bool { return n&(n-1) == 0 }

// isWholeSteps reports whether the step is known to divide the distance.
func (c Count) isWholeSteps() bool {
	if c.Distance.IsConst() {
		return uint64(c.Distance.Const)&LowBits(c.Type.Bits)%c.Step == 0
	}
	// The sum may wrap, which only divisibility by a power of two survives.
	anyBits := uint64(c.Distance.Const)
	for _, t := range c.Distance.Terms {
		anyBits |= uint64(t.Scale) << KnownBits(t.Value).trailingZeros()
	}
	return isPowerOfTwo(c.Step) && anyBits&(c.Step-1) == 0
}

// recurrence returns the value on entry and the increment of the header phi that the
// counter is, or is the increment of. Both are nil unless that takes a single instruction.
func (t exitTest) recurrence() (start, next *ir.Value) {
	phi := t.counter
	if phi.Op != ir.OpPhi {
		phi, _, _ = match.Increment(t.loop, t.counter)
	}
	if phi == nil {
		return nil, nil
	}
	start, next = match.LoopOperands(t.loop, phi)
	if next == nil || t.counter != phi && t.counter != next {
		return nil, nil
	}
	if rest, _, _ := match.Increment(t.loop, next); rest != phi {
		return nil, nil
	}
	return start, next
}

// wrapIsUndefined reports whether the counter steps with one of flags. If it wrapped, the test would then branch on poison.
func (t exitTest) wrapIsUndefined(flags ir.Flags) bool {
	_, next := t.recurrence()
	return next != nil && next.Flags&flags != 0
}

// hasRoomPastLimit reports whether one more step can be taken, without wrapping, from any value that passes the test.
func (t exitTest) hasRoomPastLimit() bool {
	if t.counter.Type == ir.Ptr {
		return false
	}
	limit, full := RangeOf(t.limit), FullRange(t.counter.Type.Bits)
	switch {
	case t.stays.IsSigned() && t.step > 0:
		return limit.Max <= full.Max-t.step
	case t.stays.IsSigned():
		return limit.Min >= full.Min-t.step
	case t.step > 0:
		return limit.UMax <= full.UMax-uint64(t.step)
	}
	least := limit.UMin // that passes
	if t.stays == ir.UGT && least < full.UMax {
		least++
	}
	return least >= uint64(-t.step)
}

// cannotOvershoot reports whether the count is right because stepping past the limit and wrapping would be undefined.
func (t exitTest) cannotOvershoot() bool {
	var noWrap ir.Flags
	switch isPointer := t.counter.Type == ir.Ptr; {
	case isPointer && t.stays.IsUnsigned():
		noWrap = ir.InBounds
	case isPointer:
		return false
	case t.stays.IsSigned():
		noWrap = ir.NSW
	case t.step > 0:
		noWrap = ir.NUW
	}
	if !t.wrapIsUndefined(noWrap) {
		return false
	}
	// A loop that something else ends may never get as far as wrapping. A count past that point is harmless, but
	// one that itself wraps, as from INT_MIN to INT_MAX, is not. It cannot if the first value has taken a step already.
	hasStepped := t.counter.Op != ir.OpPhi
	if hasStepped {
		return true
	}
	// Otherwise the steps that the loop takes fit the type. Rounding the distance up adds
	// less than one more, which still fits only if the step divides the type's range.
	return match.EndsOnlyByItsTest(t.loop) && isPowerOfTwo(t.stepsToLimit().Step)
}

// guarded adds to c the test of the first iteration, unless that makes no difference.
func (t exitTest) guarded(c Count) Count {
	if t.first.IsConst() && t.bound.IsConst() {
		passes := ir.FoldCmp(t.stays, ir.ConstInt(c.Type, t.first.Const), ir.ConstInt(c.Type, t.bound.Const))
		if passes.IsZero() {
			c.Distance = Sum{}
		}
		return c
	}
	// If the test held one step before the first value, then that is less than a step past the limit, and the count comes out as zero.
	if start, next := t.recurrence(); next == t.counter && holdsOnEntry(t.loop, t.stays, start, t.bound) {
		return c
	}
	c.Guard = &Guard{t.stays, t.first, t.bound}
	return c
}

// maxGuardDistance is how many blocks before a loop its guard is looked for.
const maxGuardDistance = 8

// holdsOnEntry reports whether a branch just before l has established "x pred y".
func holdsOnEntry(l *pass.Loop, pred ir.Pred, x *ir.Value, y Sum) bool {
	if len(y.Terms) != 1 || y.Terms[0].Scale != 1 || y.Const != 0 {
		return false
	}
	limit := y.Terms[0]
	x = unextended(x, limit, pred)
	if x == nil {
		return false
	}
	b := l.Preheader()
	for range maxGuardDistance {
		if b == nil || len(b.Preds()) != 1 {
			break
		}
		if fact, truth := match.EdgeCondition(b.Preds()[0], b.PredSlot(0)); fact != nil {
			if result, ok := Implies(fact, truth, pred.Swapped(), limit.Value, x); ok {
				return result
			}
		}
		b = b.Preds()[0]
	}
	return false
}

// unextended returns the value of limit's own type that compares with it as x does with its extension, or nil.
// Both sides may have been extended since the guard was made.
func unextended(x *ir.Value, limit Term, pred ir.Pred) *ir.Value {
	narrow := limit.Value.Type
	switch {
	case narrow == x.Type:
		return x
	case !narrow.IsInt() || narrow.Bits > x.Type.Bits:
		return nil
	case limit.Unsigned && pred.IsSigned():
		return nil // extending the sign keeps both orders, but extending with zeros only the unsigned one
	case x.IsZero():
		return ir.Zero(narrow)
	case x.Op == ir.OpSExt && !limit.Unsigned && x.Arg(0).Type == narrow:
		return x.Arg(0)
	}
	return nil
}

// BackEdgeCount returns how often a loop whose only exit is at its header or its latch takes its back edge.
func BackEdgeCount(l *pass.Loop) (Count, bool) {
	if exiting := l.Exiting(); len(exiting) == 1 && (exiting[0] == l.Latch() || exiting[0] == l.Header) {
		return ExitCount(l, exiting[0])
	}
	return Count{}, false
}
