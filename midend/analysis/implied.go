package analysis

import (
	"gocc/ir"
	"gocc/midend/internal/match"
)

// Implies returns the value of "x pred y" given that the boolean fact has the
// value truth, and whether that follows.
func Implies(fact *ir.Value, truth bool, pred ir.Pred, x, y *ir.Value) (result, ok bool) {
	return implies(fact, truth, pred, x, y, 0)
}

func implies(fact *ir.Value, truth bool, pred ir.Pred, x, y *ir.Value, depth int) (result, ok bool) {
	if a, b, isBoth := match.Conjuncts(fact, truth); isBoth && depth < maxDepth {
		if result, ok := implies(a, truth, pred, x, y, depth+1); ok {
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
