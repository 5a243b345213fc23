package prepare

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// LowerConstrained turns each constrained operation into an ordinary one between pins:
//
//	%r = constrained.fdiv(%x, %y)   =>   %r = pin(fdiv pin(%x), pin(%y))
//
// The machine's own instructions obey the rounding mode and raise the right flags; the danger is
// only that a later pass folds, merges, moves or drops one. Pins stay in order and hide their
// operands, so the operation runs exactly once, after the first pins and before the last.
//
// A signalling comparison has no ordinary form, and is left for instruction selection.
type LowerConstrained struct{ lowering }

// Name implements [pass.Pass].
func (LowerConstrained) Name() string { return "lower-constrained" }

// Run implements [pass.Pass].
func (LowerConstrained) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for v := range f.Instrs() {
		if v.Op == ir.OpConstrained {
			v.Replace(lowerConstrained(ir.Before(v), v))
			changed = true
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

func lowerConstrained(b *ir.Builder, v *ir.Value) *ir.Value {
	if !v.Type.IsVector() {
		return pinnedOperation(b, v, v.AppendArgs(nil))
	}
	// The spare lanes of a register hold anything and would raise flags, so each lane goes alone.
	result := ir.Poison(v.Type)
	for i := range v.Type.Len {
		index := ir.ConstInt(ir.I64, int64(i))
		var lanes []*ir.Value
		for _, arg := range v.Args() {
			lanes = append(lanes, b.ExtractElement(arg, index))
		}
		result = b.InsertElement(result, pinnedOperation(b, v, lanes), index)
	}
	return result
}

// pinnedOperation does what the constrained operation v does, on scalars.
func pinnedOperation(b *ir.Builder, v *ir.Value, args []*ir.Value) *ir.Value {
	pin := func(x *ir.Value) *ir.Value { return b.Emit(ir.OpPin, 0, x.Type, x) }
	for i, arg := range args {
		args[i] = pin(arg)
	}
	t := v.Type.Scalar()
	if v.Has(ir.Signaling) && args[0].Type == ir.Half {
		args[0], args[1] = b.Cast(ir.OpFPExt, args[0], ir.Float), b.Cast(ir.OpFPExt, args[1], ir.Float)
	}
	switch op := v.ConstrainedOp(); {
	case op == ir.OpMinNum:
		// Comparing and selecting could become an instruction that raises invalid for a quiet NaN.
		return legalize.CallLibrary(b, legalize.MathFunction("fmin", t), ir.Attributes{}, t, args...)
	case op == ir.OpMaxNum:
		return legalize.CallLibrary(b, legalize.MathFunction("fmax", t), ir.Attributes{}, t, args...)
	case op != ir.OpFCmp:
		return pin(b.Emit(op, 0, t, args...))
	case args[0].Type == ir.FP128:
		return pin(compareQuads(b, v, args[0], args[1]))
	case v.Has(ir.Signaling):
		return b.ConstrainedCmp(v.Pred, ir.Signaling, args[0], args[1])
	}
	return pin(b.Cmp(v.Pred, args[0], args[1]))
}

// compareQuads compares two fp128. The library's functions for order always
// signal, so a quiet comparison shows them no NaN.
func compareQuads(b *ir.Builder, v, x, y *ir.Value) *ir.Value {
	if v.Has(ir.Signaling) {
		return b.Cmp(v.Pred, x, y)
	}
	unordered, zero := b.Cmp(ir.FUNO, x, y), ir.Zero(x.Type)
	ifOrdered := b.Cmp(v.Pred, b.Select(unordered, zero, x), b.Select(unordered, zero, y))
	return b.Select(unordered, ir.ConstBool(v.Pred&ir.FUNO != 0), ifOrdered)
}
