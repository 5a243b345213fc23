package match

import (
	"gocc/ir"
	"gocc/ir/pass"
)

// LoopOperands returns the value on entry and the one from the back edge, if phi is in the header of l and has just those two.
func LoopOperands(l *pass.Loop, phi *ir.Value) (start, next *ir.Value) {
	if phi.Op != ir.OpPhi || phi.Block() != l.Header || phi.NumArgs() != 2 {
		return nil, nil
	}
	if l.Contains(l.Header.Preds()[0]) {
		return phi.Arg(1), phi.Arg(0)
	}
	return phi.Arg(0), phi.Arg(1)
}

// Increment matches v as rest + scale*amount, where only amount is invariant in l. rest is nil if it is not.
func Increment(l *pass.Loop, v *ir.Value) (rest, amount *ir.Value, scale int64) {
	switch {
	case v.NumArgs() != 2 || l.IsInvariant(v):
	case v.Op == ir.OpAdd && l.IsInvariant(v.Arg(0)):
		return v.Arg(1), v.Arg(0), 1
	case !l.IsInvariant(v.Arg(1)) || v.Arg(1).Type.Bits > 64:
	case v.Op == ir.OpAdd || v.Has(ir.Disjoint):
		return v.Arg(0), v.Arg(1), 1
	case v.Op == ir.OpSub:
		return v.Arg(0), v.Arg(1), -1
	case v.Op == ir.OpGEP:
		return v.Arg(0), v.Arg(1), v.ElemType.Size()
	}
	return nil, nil, 0
}

// Recurrence matches phi(start, next), in either order, where next is add(phi, step).
func Recurrence(phi *ir.Value) (start, next *ir.Value, ok bool) {
	if phi.Op == ir.OpPhi && phi.NumArgs() == 2 {
		for i, next := range phi.Args() {
			if next.Op == ir.OpAdd && next.Arg(0) == phi {
				return phi.Arg(1 - i), next, true
			}
		}
	}
	return nil, nil, false
}

// ExitEdge returns the outgoing edge on which the two-way branch that ends b leaves l, or -1.
func ExitEdge(l *pass.Loop, b *ir.Block) int {
	if succs := b.Succs(); b.Terminator().Op == ir.OpCondBr && l.Contains(succs[0]) != l.Contains(succs[1]) {
		if l.Contains(succs[0]) {
			return 1
		}
		return 0
	}
	return -1
}

// EndsOnlyByItsTest reports whether l goes round until its one exit is taken. A call may
// exit or longjmp, a volatile access may raise a signal, and an inner loop may never end.
func EndsOnlyByItsTest(l *pass.Loop) bool {
	if len(l.Children) > 0 || len(l.Exiting()) != 1 {
		return false
	}
	for _, b := range l.Blocks {
		for v := range b.Instrs() {
			if !v.AlwaysContinues() {
				return false
			}
		}
	}
	return true
}
