package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/query"
)

// LowerExpect turns __builtin_expect into weights on the branches that it decides, unless a profile knows better.
type LowerExpect struct{ pass.Parallel }

// The weights of the expected edge and of each other one.
const likelyWeight, unlikelyWeight = 2000, 1

func (LowerExpect) Name() string { return "lower-expect" }

func (LowerExpect) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for v := range f.Instrs() {
		if v.Op == ir.OpExpect {
			if expected := v.Arg(1); expected.Op == ir.OpConstInt && !edit.IsProfiled(f) {
				weighUsers(v, expected)
			}
			v.Replace(v.Arg(0))
			changed = true
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// weighUsers weighs the choices that depend on v alone, given that it is probably expected.
func weighUsers(v, expected *ir.Value) {
	for use := range v.Uses() {
		switch user := use.User(); {
		case use.Index() != 0:
		case user.Op == ir.OpCondBr || user.Op == ir.OpSelect:
			user.SetWeights(favouring(1-int(expected.Uint()), 2))
		case user.Op == ir.OpSwitch:
			edge := 0
			for i, value := range user.Args() {
				if value == expected {
					edge = i
				}
			}
			user.SetWeights(favouring(edge, user.NumArgs()))
		case user.Op.IsPure():
			args := user.AppendArgs(nil)
			args[0] = expected
			if result := user.FoldWith(args...); result != nil && result.Op == ir.OpConstInt {
				weighUsers(user, result)
			}
		}
	}
}

func favouring(edge, edges int) []uint32 {
	weights := make([]uint32, edges)
	for i := range weights {
		weights[i] = unlikelyWeight
	}
	weights[edge] = likelyWeight
	return weights
}

// LowerConstantIntrinsics gives the questions that wait for optimization,
// __builtin_constant_p and __builtin_object_size, their final answers.
type LowerConstantIntrinsics struct{ pass.Parallel }

func (LowerConstantIntrinsics) Name() string { return "lower-constant-intrinsics" }

func (LowerConstantIntrinsics) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var queries []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpIsConstant || v.Op == ir.OpObjectSize {
			queries = append(queries, v)
		}
	}
	if queries == nil {
		return pass.PreserveAll()
	}
	f.RemoveUnreachable()
	for _, v := range queries {
		if !v.IsErased() {
			v.Replace(query.Final(v))
		}
	}
	return pass.PreserveNone()
}
