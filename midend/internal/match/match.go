// Package match recognizes small shapes in the IR, for the analyses and the passes alike.
package match

import "gocc/ir"

// Immediate returns the lane of v if v is an integer constant of at most 64 bits, or a vector of one.
func Immediate(v *ir.Value) (*ir.Value, bool) {
	v = v.Splat()
	return v, v.Op == ir.OpConstInt && v.Type.Bits <= 64
}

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

// HasMustTailCall reports whether f has a call that must reuse its frame, and so must come just before a return.
func HasMustTailCall(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Has(ir.MustTail) {
			return true
		}
	}
	return false
}
