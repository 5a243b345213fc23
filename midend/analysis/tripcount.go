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
func ExitCount(l *pass.Loop, exiting *ir.Block) (Count, bool) {
	edge := match.ExitEdge(l, exiting)
	if edge < 0 || exiting.Terminator().Arg(0).Op != ir.OpICmp {
		return Count{}, false
	}
	test := exiting.Terminator().Arg(0)
	stays, x, y := test.Pred, test.Arg(0), test.Arg(1)
	if edge == 0 {
		stays = stays.Inverse()
	}
	if l.IsInvariant(x) {
		stays, x, y = stays.Swapped(), y, x
	}
	counter, ok := EvolutionOf(l, x)
	if !ok || !counter.Step.IsConst() || !l.IsInvariant(y) {
		return Count{}, false
	}
	limit, _ := EvolutionOf(l, y)
	step, direction := signExtend(uint64(counter.Step.Const), x.Type.Bits), int64(1)
	if step < 0 {
		direction = -1
	}
	c := Count{Type: ir.Int(x.Type.Bits), Distance: limit.Start.Plus(-1, counter.Start).Times(direction), Step: uint64(step * direction)}
	if step == 0 || stays == ir.EQ {
		return c, false
	}
	if stays == ir.NE {
		return c, c.isWholeSteps() || cannotWrap(l, x, ir.NSW|ir.NUW|ir.InBounds) && len(l.Exiting()) == 1
	}
	order := stays.Unsigned()
	strict, upward := order == ir.ULT || order == ir.UGT, order == ir.ULT || order == ir.ULE
	if upward != (step > 0) || c.Step&(c.Step-1) != 0 && c.Type.Bits < 64 && !c.Distance.IsConst() {
		return c, false
	}
	if (!strict || c.Step != 1) && !staysInRange(l, x, y, stays, step) {
		return c, false
	}
	if c.Distance = c.Distance.Offset(int64(c.Step)); strict {
		c.Distance.Const--
	}
	return c.guarded(l, Guard{stays, counter.Start, limit.Start}, x), true
}

func (c Count) isWholeSteps() bool {
	if c.Distance.IsConst() {
		return uint64(c.Distance.Const)&LowBits(c.Type.Bits)%c.Step == 0
	}
	all := uint64(c.Distance.Const)
	for _, t := range c.Distance.Terms {
		all |= uint64(t.Scale) << KnownBits(t.Value).trailingZeros()
	}
	return c.Step&(c.Step-1) == 0 && all&(c.Step-1) == 0
}

// cannotWrap reports whether x is a counter of l, or its next value, that steps with one of flags.
func cannotWrap(l *pass.Loop, x *ir.Value, flags ir.Flags) bool {
	phi := x
	if x.Op != ir.OpPhi {
		phi, _, _ = match.Increment(l, x)
	}
	if phi == nil {
		return false
	}
	_, next := match.LoopOperands(l, phi)
	if next == nil || next.Flags&flags == 0 || x != phi && x != next {
		return false
	}
	rest, _, _ := match.Increment(l, next)
	return rest == phi
}

// staysInRange reports whether x fails the test "x stays limit" before it can wrap around.
func staysInRange(l *pass.Loop, x, limit *ir.Value, stays ir.Pred, step int64) bool {
	if x.Type == ir.Ptr {
		return stays.IsUnsigned() && cannotWrap(l, x, ir.InBounds)
	}
	r, full := RangeOf(limit), FullRange(x.Type.Bits)
	switch {
	case stays.IsSigned() && step > 0:
		return r.Max <= full.Max-step || cannotWrap(l, x, ir.NSW)
	case stays.IsSigned():
		return r.Min >= full.Min-step || cannotWrap(l, x, ir.NSW)
	case step > 0:
		return r.UMax <= full.UMax-uint64(step) || cannotWrap(l, x, ir.NUW)
	}
	if stays == ir.UGT && r.UMin < full.UMax {
		r.UMin++
	}
	return r.UMin >= uint64(-step)
}

// guarded adds to c the test of the first iteration, unless its outcome or that of the one before it is known.
func (c Count) guarded(l *pass.Loop, first Guard, x *ir.Value) Count {
	if first.X.IsConst() && first.Y.IsConst() {
		if ir.FoldCmp(first.Pred, ir.ConstInt(c.Type, first.X.Const), ir.ConstInt(c.Type, first.Y.Const)).IsZero() {
			c.Distance = Sum{}
		}
		return c
	}
	if x.Op != ir.OpPhi {
		if phi, _, _ := match.Increment(l, x); phi != nil {
			if start, next := match.LoopOperands(l, phi); next == x && holdsOnEntry(l, first.Pred, start, first.Y) {
				return c
			}
		}
	}
	c.Guard = &first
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
	if limit.Value.Type != x.Type {
		// Both sides may have been extended alike since the guard was made.
		switch {
		case limit.Value.Type.Bits > x.Type.Bits || limit.Unsigned && pred.IsSigned() || !limit.Value.Type.IsInt():
			return false
		case x.IsZero():
			x = ir.Zero(limit.Value.Type)
		case x.Op == ir.OpSExt && !limit.Unsigned && x.Arg(0).Type == limit.Value.Type:
			x = x.Arg(0)
		default:
			return false
		}
	}
	b := l.Preheader()
	for i := 0; i < maxGuardDistance && b != nil && len(b.Preds()) == 1; i, b = i+1, b.Preds()[0] {
		if fact, truth := match.EdgeCondition(b.Preds()[0], b.PredSlot(0)); fact != nil {
			if result, ok := Implies(fact, truth, pred.Swapped(), limit.Value, x); ok {
				return result
			}
		}
	}
	return false
}

// BackEdgeCount returns how often a loop whose only exit is at its header or its latch takes its back edge.
func BackEdgeCount(l *pass.Loop) (Count, bool) {
	if exiting := l.Exiting(); len(exiting) == 1 && (exiting[0] == l.Latch() || exiting[0] == l.Header) {
		return ExitCount(l, exiting[0])
	}
	return Count{}, false
}
