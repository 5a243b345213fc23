// Package query answers the questions that wait for optimization: llvm.is.constant, which is
// __builtin_constant_p, and llvm.objectsize, on which _FORTIFY_SOURCE rests.
package query

import "gocc/ir"

// Settled returns the answer to a query if more optimization could not improve on it, or else nil.
func Settled(v *ir.Value) *ir.Value {
	if v.Op == ir.OpIsConstant {
		if x := v.Arg(0).Splat(); x.Op == ir.OpConstInt || x.Op == ir.OpConstFloat {
			return ir.ConstBool(true)
		}
		return nil
	}
	return newMeasurer(v, exactly).answer()
}

// Final returns the best answer that can be had now. It may add instructions that compute it.
// The function must have no unreachable code, in which a pointer may be computed from itself.
func Final(v *ir.Value) *ir.Value {
	if answer := Settled(v); answer != nil {
		return answer
	}
	if v.Op == ir.OpIsConstant {
		return ir.ConstBool(false)
	}
	if isDynamic := v.Arg(3).IsOne(); isDynamic {
		if answer := sizeAtRunTime(v); answer != nil {
			return answer
		}
	}
	wanted, unknown := atMost, int64(-1)
	if v.Arg(1).IsOne() {
		wanted, unknown = atLeast, 0
	}
	if answer := newMeasurer(v, wanted).answer(); answer != nil {
		return answer
	}
	return ir.ConstInt(v.Type, unknown)
}
