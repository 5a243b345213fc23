package analysis

import "gocc/ir"

// Conjuncts matches a boolean that has the value truth only if both of two
// others have it: an and if truth is true, else an or, either possibly as a select.
func Conjuncts(v *ir.Value, truth bool) (x, y *ir.Value, ok bool) {
	switch {
	case v.Type != ir.I1:
	case v.Op == ir.OpAnd && truth, v.Op == ir.OpOr && !truth:
		return v.Arg(0), v.Arg(1), true
	case v.Op == ir.OpSelect && truth && v.Arg(2).IsZero():
		return v.Arg(0), v.Arg(1), true
	case v.Op == ir.OpSelect && !truth && v.Arg(1).IsOne():
		return v.Arg(0), v.Arg(2), true
	}
	return nil, nil, false
}

// Implies returns the value of "x pred y" given that the boolean fact has the
// value truth, and whether that follows.
func Implies(fact *ir.Value, truth bool, pred ir.Pred, x, y *ir.Value) (result, ok bool) {
	return implies(fact, truth, pred, x, y, 0)
}

func implies(fact *ir.Value, truth bool, pred ir.Pred, x, y *ir.Value, depth int) (result, ok bool) {
	if a, b, isBoth := Conjuncts(fact, truth); isBoth && depth < maxDepth {
		if result, ok = implies(a, truth, pred, x, y, depth+1); ok {
			return result, true
		}
		return implies(b, truth, pred, x, y, depth+1)
	}
	if fact.Op != ir.OpICmp && fact.Op != ir.OpFCmp {
		return false, false
	}
	known, a, b := fact.Pred, fact.Arg(0), fact.Arg(1)
	if !truth {
		known = known.Inverse()
	}
	if a != x {
		known, a, b = known.Swapped(), b, a
	}
	switch {
	case a != x:
		return false, false
	case b == y:
		result = predImplies(known, pred)
		return result, result || predImplies(known, pred.Inverse())
	case b.Op == ir.OpConstInt && y.Op == ir.OpConstInt && HasRange(x.Type):
		r, limit := FullRange(x.Type.Bits).Where(known, RangeOf(b)), RangeOf(y)
		result = r.Always(pred, limit)
		return result, result || r.Always(pred.Inverse(), limit)
	}
	return false, false
}

// predImplies reports whether q holds for all operands for which p does.
func predImplies(p, q ir.Pred) bool {
	if p.IsFloat() {
		return p&^q == 0
	}
	return outcomes(p)&^outcomes(q) == 0
}

// outcomes returns the orders under which an integer predicate holds, as a set
// of: equal, and each pair of a signed and an unsigned strict order.
func outcomes(p ir.Pred) uint8 {
	const equal, signedLess, unsignedLess, unequal = 0b00001, 0b00110, 0b01010, 0b11110
	switch p {
	case ir.EQ:
		return equal
	case ir.SLT:
		return signedLess
	case ir.SGT:
		return unequal &^ signedLess
	case ir.ULT:
		return unsignedLess
	case ir.UGT:
		return unequal &^ unsignedLess
	}
	return (equal | unequal) &^ outcomes(p.Inverse())
}

// EdgeCondition returns the boolean that decides whether control takes outgoing
// edge i of from, and its value there. It is nil if the block has no two-way branch.
func EdgeCondition(from *ir.Block, i int) (cond *ir.Value, truth bool) {
	if branch := from.Terminator(); branch.Op == ir.OpCondBr {
		return branch.Arg(0), i == 0
	}
	return nil, false
}

// ExtremeOp returns, for an order on integers, the operation "x p y ? x : y".
func ExtremeOp(p ir.Pred) ir.Op {
	switch p {
	case ir.SLT, ir.SLE:
		return ir.OpSMin
	case ir.SGT, ir.SGE:
		return ir.OpSMax
	case ir.ULT, ir.ULE:
		return ir.OpUMin
	}
	return ir.OpUMax
}
