package ir

import (
	"slices"
	"strings"
)

// This file holds masked accesses, and the intrinsics that have no opcode of their own.

// IsMaskedAccess reports whether op is a masked load or store, a gather or a scatter.
func (op Op) IsMaskedAccess() bool { return op.is(masked) }

// MaskedOperands returns the operands of a masked access. The vector is what it stores, or what it yields where it loads nothing.
func (v *Value) MaskedOperands() (address, mask, vector *Value) {
	if v.Op.is(writes) {
		return v.Arg(1), v.Arg(2), v.Arg(0)
	}
	return v.Arg(0), v.Arg(1), v.Arg(2)
}

func maskedAccessFits(v *Value) bool {
	if v.NumArgs() != 3 {
		return false
	}
	address, mask, vector := v.MaskedOperands()
	t, addressType, result := vector.Type, Ptr, vector.Type
	if v.Op == OpGather || v.Op == OpScatter {
		addressType = t.WithScalar(Ptr)
	}
	if v.Op.is(writes) {
		result = Void
	}
	isWholeBytes := t.IsVector() && int64(t.Elem.Bits) == 8*t.Elem.size
	return isWholeBytes && mask.Type == t.WithScalar(I1) && address.Type == addressType && v.Type == result
}

// IsNamed reports whether op is [OpNamed] or [OpNamedAccess].
func (op Op) IsNamed() bool { return op.is(named) }

// IntrinsicName returns LLVM's whole name for a named intrinsic, such as "llvm.x86.sse2.pmadd.wd".
func (v *Value) IntrinsicName() string {
	name, _ := v.detail.(string)
	return name
}

// NamedIntrinsic applies the intrinsic that LLVM has under name, and that the back end must know.
func (b *Builder) NamedIntrinsic(name string, t *Type, args ...*Value) *Value {
	op := OpNamedAccess
	// In a strict function, even one that only computes may see the rounding mode.
	if onlyComputes(name, t, args) && !b.Block().Func.Has(StrictFP) {
		op = OpNamed
	}
	return b.insert(&Value{Op: op, Type: t, detail: name}, args...)
}

// onlyComputes reports whether an intrinsic makes a result of its operands and nothing else.
// Its type shows that, except for those that read a register of the machine by its number.
func onlyComputes(name string, t *Type, args []*Value) bool {
	hasAddress := slices.ContainsFunc(args, func(arg *Value) bool { return arg.Type == Ptr })
	readsRegister := strings.HasSuffix(name, ".rdpmc") || strings.HasSuffix(name, ".xgetbv")
	return t != Void && len(args) > 0 && !hasAddress && !readsRegister
}

// sameIntrinsic reports whether two named intrinsics are one, with the same immediates.
func sameIntrinsic(v, w *Value) bool {
	for i, x := range v.Args() {
		if y := w.Arg(i); x != y && (x.Op == OpConstInt || y.Op == OpConstInt) {
			return false
		}
	}
	return v.detail == w.detail
}
