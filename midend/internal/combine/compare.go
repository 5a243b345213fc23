package combine

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// positive returns every flag if n is a positive number in v's type, and none if not.
func positive(n uint64, v *ir.Value) ir.Flags {
	if n > 0 && n < signBit(v) {
		return ^ir.Flags(0)
	}
	return 0
}

// keepsOrder reports whether adding the same to both sides of a comparison, under flags, leaves its result alone.
func keepsOrder(p ir.Pred, flags ir.Flags) bool {
	return p.IsEquality() || p.IsSigned() && flags&ir.NSW != 0 || p.IsUnsigned() && flags&ir.NUW != 0
}

// steps reports whether add is the next value of a loop's counter. Using the
// counter in its place would keep both alive at once.
func steps(add *ir.Value) bool {
	const mostEdges = 8
	counter := add.Arg(0)
	return counter.Op == ir.OpPhi && counter.NumArgs() <= mostEdges && slices.Contains(counter.AppendArgs(make([]*ir.Value, 0, mostEdges)), add)
}

func alwaysHolds(p ir.Pred, x, y *ir.Value) bool {
	return analysis.HasRange(x.Type) && analysis.RangeOf(x).Always(p, analysis.RangeOf(y))
}

// compareRange decides a comparison with an immediate from the bounds of x, or else makes it strict.
func (r *combiner) compareRange(v *ir.Value, p ir.Pred, x, c *ir.Value) *ir.Value {
	have, limit := analysis.RangeOf(x), analysis.RangeOf(c)
	if result := have.Always(p, limit); result || have.Always(p.Inverse(), limit) {
		return boolean(v, result)
	}
	switch p {
	case ir.EQ, ir.NE:
		if known := analysis.KnownBits(x); known.Zero&unsigned(c) != 0 || known.One&^unsigned(c) != 0 {
			return boolean(v, p == ir.NE)
		}
	case ir.SLE, ir.ULE:
		// The step cannot wrap, here or below: a comparison with the extreme number has been decided above.
		return r.builder.Cmp(p.Inverse().Swapped(), x, number(c, unsigned(c)+1))
	case ir.SGE, ir.UGE:
		return r.builder.Cmp(p.Inverse().Swapped(), x, number(c, unsigned(c)-1))
	}
	return nil
}

// areDistinctPlaces reports whether x and y surely point at different bytes.
func areDistinctPlaces(x, y *ir.Value) bool {
	p, i := analysis.BaseOffset(x)
	q, j := analysis.BaseOffset(y)
	if p == q {
		return i != j
	}
	inside := func(object *ir.Value, offset int64) bool {
		size, ok := analysis.ObjectSize(object)
		return ok && offset >= 0 && offset < size
	}
	// The end of one object may be the start of another, and two constants may be merged, but a slot overlaps no live object.
	return (p.Op == ir.OpAlloca || q.Op == ir.OpAlloca) && inside(p, i) && inside(q, j)
}

// decidedByBranch returns the value of a comparison that the branch into its block has settled, or nil.
func decidedByBranch(v *ir.Value) *ir.Value {
	if pred := edit.OnlyPred(v.Block()); pred != nil {
		if fact, truth := match.EdgeCondition(pred, v.Block().PredSlot(0)); fact != nil {
			if result, ok := analysis.Implies(fact, truth, v.Pred, v.Arg(0), v.Arg(1)); ok {
				return ir.ConstBool(result)
			}
		}
	}
	return nil
}

// An arc is the numbers from first up to first+span, counted modulo a power of two.
type arc struct{ first, span, mask uint64 }

func (a arc) complement() arc {
	return arc{(a.first + a.span + 1) & a.mask, a.mask - a.span - 1, a.mask}
}

// join returns the union of two arcs, neither of them full, if b starts in or just after a.
func (a arc) join(b arc) (arc, bool) {
	gap := (b.first - a.first) & a.mask
	switch {
	case gap > a.span+1:
		return arc{}, false
	case b.span >= a.mask-gap:
		return arc{0, a.mask, a.mask}, true
	}
	return arc{a.first, max(a.span, gap+b.span), a.mask}, true
}

// isTwinOf reports whether two arcs differ only in one bit, which is the same throughout each.
func (a arc) isTwinOf(b arc) bool {
	bit := a.first ^ b.first
	return a.span == b.span && isPowerOfTwo(bit) && a.span < bit-a.first&(bit-1)
}

// arcOf matches a canonical comparison of x, or of x plus a constant, with a constant. It returns the x for which that has the value truth.
func (r *combiner) arcOf(test *ir.Value, truth bool) (x *ir.Value, a arc, ok bool) {
	x, c := test.Arg(0), test.Arg(1)
	if !r.imm(c) {
		return nil, a, false
	}
	n, least := unsigned(c), uint64(0)
	a.mask = ones(c)
	if test.Pred.IsSigned() {
		least = signBit(c)
	}
	switch test.Pred.Unsigned() {
	case ir.EQ, ir.NE:
		a.first, truth = n, truth == (test.Pred == ir.EQ)
	case ir.ULT:
		a.first, a.span = least, (n-least-1)&a.mask
	case ir.UGT:
		a.first, a.span, truth = least, (n-least)&a.mask, !truth
	default:
		return nil, a, false
	}
	if a.span == a.mask {
		return nil, a, false
	}
	if !truth {
		a = a.complement()
	}
	if x.Op == ir.OpAdd && r.imm(x.Arg(1)) {
		x, a.first = x.Arg(0), (a.first-unsigned(x.Arg(1)))&a.mask
	}
	return x, a, true
}

// mergeTests returns one test for "x and y" if both is true, or for "x or y", or else nil.
// If guarded, y may be poison where x decides the result.
func (r *combiner) mergeTests(x, y *ir.Value, both, guarded bool) *ir.Value {
	if y.Op != ir.OpICmp && y.Op != ir.OpFCmp {
		return nil
	}
	// Where x leaves the result to y, it may say what y is. Elsewhere the result is x, and y is not looked at.
	if result, ok := analysis.Implies(x, both, y.Pred, y.Arg(0), y.Arg(1)); ok {
		if result == both {
			return x
		}
		return ir.ConstBool(result)
	}
	if x.Op != ir.OpICmp || y.Op != ir.OpICmp || !x.HasOneUse() && !y.HasOneUse() {
		return nil
	}
	// Arcs and masks test one value, without flags. If it is poison then so is x, which no guard hides.
	if merged := r.mergeArcs(x, y, both); merged != nil {
		return merged
	}
	if x.Pred != y.Pred || !x.HasOneUse() || !y.HasOneUse() || x.Arg(0).Type != y.Arg(0).Type || !x.Arg(0).Type.IsInt() {
		return nil
	}
	a, b := x.Arg(0), y.Arg(0)
	if x.Pred.IsEquality() && (x.Pred == ir.EQ) == both {
		if merged := r.mergeMasks(x, y); merged != nil {
			return merged
		}
		// This uses b where x alone decided, so b must not be poison that x guards against.
		if x.Arg(1).IsZero() && y.Arg(1).IsZero() && !guarded {
			return r.builder.Cmp(x.Pred, r.builder.Binary(ir.OpOr, 0, a, b), x.Arg(1))
		}
	}
	return nil
}

func (r *combiner) mergeArcs(x, y *ir.Value, both bool) *ir.Value {
	// An "and" holds outside the union of the arcs where its operands fail.
	p, a, ok := r.arcOf(x, !both)
	q, b, alsoOK := r.arcOf(y, !both)
	if !ok || !alsoOK || p != q {
		return nil
	}
	union, ok := a.join(b)
	if !ok {
		union, ok = b.join(a)
	}
	switch {
	case !ok && a.isTwinOf(b):
		// As with the two cases of a letter, one test does for both once that bit is cleared.
		union = arc{min(a.first, b.first), a.span, a.mask}
		p = r.builder.Binary(ir.OpAnd, 0, p, number(p, ^(a.first^b.first)))
	case !ok:
		return nil
	case union.span == union.mask:
		return ir.ConstBool(!both)
	}
	inside := ir.ULE
	if both {
		inside = ir.UGT
	}
	if rest := union.complement(); rest.span < union.span {
		union, inside = rest, inside.Inverse()
	}
	if union.span == 0 {
		return r.builder.Cmp(map[ir.Pred]ir.Pred{ir.ULE: ir.EQ, ir.UGT: ir.NE}[inside], p, number(p, union.first))
	}
	return r.builder.Cmp(inside, r.builder.Binary(ir.OpAdd, 0, p, number(p, -union.first)), number(p, union.span))
}

// mergeMasks joins two tests that different bits of one value equal constants.
func (r *combiner) mergeMasks(x, y *ir.Value) *ir.Value {
	a, b := x.Arg(0), y.Arg(0)
	testsMask := func(test *ir.Value) bool {
		masked := test.Arg(0)
		return masked.Op == ir.OpAnd && r.imm(masked.Arg(1)) && r.imm(test.Arg(1))
	}
	if !testsMask(x) || !testsMask(y) || a.Arg(0) != b.Arg(0) {
		return nil
	}
	m, n, c, d := unsigned(a.Arg(1)), unsigned(b.Arg(1)), unsigned(x.Arg(1)), unsigned(y.Arg(1))
	// A constant with a bit outside its own mask can never be equalled, but could be within the joint mask.
	if m&n != 0 || c&^m != 0 || d&^n != 0 {
		return nil
	}
	return r.builder.Cmp(x.Pred, r.builder.Binary(ir.OpAnd, 0, a.Arg(0), number(a, m|n)), number(a, c|d))
}

// isLanewise reports whether a select of integers has a condition for each of its lanes.
func isLanewise(v *ir.Value) bool {
	return v.Type.Scalar().IsInt() && width(v) > 1 && v.Arg(0).Type.IsVector() == v.Type.IsVector()
}

// swapArms makes a select choose by cond, the inverse of its present condition.
func (r *combiner) swapArms(v, cond *ir.Value) *ir.Value {
	v.SwapArgs(1, 2)
	if w := v.Weights(); w != nil {
		v.SetWeights([]uint32{w[1], w[0]})
	}
	return r.withArg(v, 0, cond)
}

// extreme returns the minimum or maximum that a select on a comparison computes, or nil.
func (r *combiner) extreme(v *ir.Value) *ir.Value {
	test := v.Arg(0)
	p, x, y := test.Pred, test.Arg(0), test.Arg(1)
	if p.IsEquality() || !v.Type.Scalar().IsInt() {
		return nil
	}
	// Each round looks at "x p y ? taken : other". The result uses only constants and what the
	// comparison does, so it lets out no poison that the select would have hidden.
	for i := 1; i <= 2; i, p = i+1, p.Inverse() {
		taken, other := v.Arg(i), v.Arg(3-i)
		op := match.ExtremeOp(p)
		switch {
		case taken == x && (other == y || r.isBoundary(p, y, other)):
			return r.builder.Binary(op, 0, x, other)
		case !r.imm(y) || !r.imm(other):
		case taken.Op == match.ExtremeOp(p.Swapped()) && taken.Arg(0) == x && r.imm(taken.Arg(1)) && r.isBoundary(p, y, other) &&
			ir.FoldOp(op, v.Type, taken.Arg(1), other) == taken.Arg(1):
			// The second half of a clamp: x < 255 ? max(x, 0) : 255.
			return r.builder.Binary(op, 0, taken, other)
		case (taken.Op == ir.OpSExt || taken.Op == ir.OpZExt) && taken.Arg(0) == x:
			if c := narrowed(taken.Op, other, x); c != nil && r.isBoundary(p, y, c) {
				return r.builder.Cast(taken.Op, r.builder.Binary(op, 0, x, c), v.Type)
			}
		}
	}
	return nil
}

// isBoundary reports whether c is the last number for which "x p limit" holds, or the first for which it fails.
func (r *combiner) isBoundary(p ir.Pred, limit, c *ir.Value) bool {
	if limit.Type != c.Type || !r.imm(limit) || !r.imm(c) {
		return false
	}
	step := int64(1)
	if q := p.Unsigned(); q == ir.ULT || q == ir.UGE {
		step = -1
	}
	wrapped := ir.FoldCmp(p, c, limit) == ir.FoldCmp(p, limit, limit)
	return c == limit || c == number(c, signed(limit)+step) && !wrapped
}
