package ir

// This file holds the floating-point operations that see the floating-point environment.
// The ordinary ones round to nearest, and may raise any exception flags or none.

// CanBeConstrained reports whether op has a form that obeys the rounding mode and raises exactly its flags.
func (op Op) CanBeConstrained() bool { return op.is(constrainable) }

// ConstrainedOp returns the operation that an [OpConstrained] performs.
func (v *Value) ConstrainedOp() Op { return Op(v.bits) }

// Constrained performs op, which is no comparison, in the floating-point environment of the
// moment. It is never folded, and its function must be [StrictFP].
func (b *Builder) Constrained(op Op, t *Type, args ...*Value) *Value {
	return b.insert(&Value{Op: OpConstrained, Type: t, bits: uint64(op)}, args...)
}

// ConstrainedCmp is the constrained form of fcmp. Its flags may be [Signaling].
func (b *Builder) ConstrainedCmp(pred Pred, flags Flags, x, y *Value) *Value {
	return b.insert(&Value{Op: OpConstrained, Type: x.Type.WithScalar(I1), Pred: pred, Flags: flags, bits: uint64(OpFCmp)}, x, y)
}

func constrainedFits(v *Value) bool {
	plain := Value{Op: v.ConstrainedOp(), Type: v.Type, Pred: v.Pred, operands: v.operands}
	return plain.Op.CanBeConstrained() && wellTyped(&plain)
}
