package analysis

import "gocc/ir"

// AnswerQuery returns the value of an llvm.is.constant or llvm.objectsize as far
// as it is known now, and whether more optimization could not improve on it.
func AnswerQuery(v *ir.Value) (answer *ir.Value, final bool) {
	if v.Op == ir.OpIsConstant {
		x := v.Arg(0).Splat()
		known := x.Op == ir.OpConstInt || x.Op == ir.OpConstFloat
		return ir.ConstBool(known), known
	}
	base, offset := BaseOffset(v.Arg(0))
	size, ok := ObjectSize(base)
	if LibraryCall(base) == "malloc" && base.Arg(1).Op == ir.OpConstInt {
		size, ok = base.Arg(1).Int(), true
	}
	switch wantsMinimum := v.Arg(1).IsOne(); {
	case ok && offset >= 0 && offset <= size:
		return ir.ConstInt(v.Type, size-offset), true
	case ok || wantsMinimum:
		return ir.Zero(v.Type), ok
	}
	return ir.ConstInt(v.Type, -1), false
}
