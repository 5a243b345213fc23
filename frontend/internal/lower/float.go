package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/ir"
)

// Every floating-point operation that can round or raise an exception is made here.
// If any part of a function sees the environment, LLVM wants them all constrained.

func (f *function) isStrict() bool { return f.fn.Has(ir.StrictFP) }

// floatOperation emits arithmetic or a conversion with a result of type t.
func (f *function) floatOperation(op ir.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
	switch {
	case f.isStrict() && op.CanBeConstrained():
		return f.b.Constrained(op, t, args...)
	case op.IsCast():
		return f.b.Emit(op, 0, t, args...)
	}
	return f.b.Emit(op, f.floatFlags(), t, args...)
}

// floatFlags returns the liberties that an operation may take.
func (f *function) floatFlags() ir.Flags {
	if f.isStrict() {
		return 0
	}
	return f.floatMode.Flags
}

// quietCompare compares values of any scalar or vector type, and raises nothing for a quiet NaN.
func (f *function) quietCompare(pred ir.Pred, x, y *ir.Value) *ir.Value {
	if pred.IsFloat() && f.isStrict() {
		return f.b.ConstrainedCmp(pred, 0, x, y)
	}
	return f.b.Cmp(pred, x, y)
}

// relate applies the operator of e, which for floating operands is IEEE 754's (C17 F.3).
func (f *function) relate(e *ast.Compare, x, y *ir.Value) *ir.Value {
	pred := ast.Predicate(e.Op, e.X.Type())
	isEquality := pred == ir.FOEQ || pred == ir.FUNE
	switch {
	case !pred.IsFloat() || e.Quiet:
		return f.quietCompare(pred, x, y)
	case f.isStrict() && !isEquality:
		return f.b.ConstrainedCmp(pred, ir.Signaling, x, y)
	}
	result := f.quietCompare(pred, x, y)
	if result.Op == ir.OpFCmp {
		result.Flags = f.floatFlags()
	}
	return result
}

// floatArithmetic emits +, -, * or /, as part of a fused operation if that is allowed.
func (f *function) floatArithmetic(op ir.Op, x, y *ir.Value) *ir.Value {
	isSum := op == ir.OpFAdd || op == ir.OpFSub
	if !isSum || !f.floatMode.Contract {
		return f.floatOperation(op, x.Type, x, y)
	}
	negateIfSubtracted := func(v *ir.Value) *ir.Value {
		if op == ir.OpFSub {
			return f.floatOperation(ir.OpFNeg, v.Type, v)
		}
		return v
	}
	switch {
	case isFreshProduct(x):
		return f.floatOperation(ir.OpFMulAdd, x.Type, x.Arg(0), x.Arg(1), negateIfSubtracted(y))
	case isFreshProduct(y):
		return f.floatOperation(ir.OpFMulAdd, x.Type, negateIfSubtracted(y.Arg(0)), y.Arg(1), x)
	}
	return f.floatOperation(op, x.Type, x, y)
}

// isFreshProduct reports whether x is a product that the present expression has made and not stored (C17 6.5p8).
func isFreshProduct(x *ir.Value) bool {
	return x.Op == ir.OpFMul && !x.HasUses() && x.Type.Scalar().Bits <= 64
}

// markStrictCalls says of each call that it may use the environment. A function that
// computes with floating values is then neither const nor pure, whatever its header claims.
func (f *function) markStrictCalls() {
	for call := range f.fn.Instrs() {
		if !call.Op.IsCall() {
			continue
		}
		attrs := call.CallAttrs()
		attrs.Func |= ir.StrictFP
		if involvesFloats(call) {
			attrs.Memory = 0
			if callee := call.Callee(); callee != nil {
				callee.Attrs.Memory = 0
			}
		}
		call.SetCallAttrs(attrs)
	}
}

// involvesFloats reports whether a call may pass or return a floating value, even inside an aggregate.
func involvesFloats(call *ir.Value) bool {
	for i, arg := range call.AppendArgs(nil)[1:] {
		if arg.Type.Scalar().IsFloat() || call.ArgAttrs(i).Flags&(ir.ByVal|ir.SRet) != 0 {
			return true
		}
	}
	return call.Type.Scalar().IsFloat() || call.Type.IsAggregate()
}
