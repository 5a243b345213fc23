package edit

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// FoldLoad returns the constant of type t that is at p in read-only memory, or nil.
func FoldLoad(t *ir.Type, p *ir.Value) *ir.Value {
	if p.IsConst() {
		if object, offset := analysis.BaseOffset(p); match.ConstantContents(object) != nil {
			return ir.FoldLoad(t, match.ConstantContents(object), offset)
		}
	}
	return nil
}

// AnswerQuery returns the value of an llvm.is.constant or llvm.objectsize as far
// as it is known now, and whether more optimization could not improve on it.
func AnswerQuery(v *ir.Value) (answer *ir.Value, final bool) {
	if v.Op == ir.OpIsConstant {
		x := v.Arg(0).Splat()
		known := x.Op == ir.OpConstInt || x.Op == ir.OpConstFloat
		return ir.ConstBool(known), known
	}
	base, offset := analysis.BaseOffset(v.Arg(0))
	size, ok := analysis.ObjectSize(base)
	if analysis.LibraryCall(base) == "malloc" && base.Arg(1).Op == ir.OpConstInt {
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
