package scalar

import (
	"cmp"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// LowerExpect turns __builtin_expect into weights on the branches that it decides.
type LowerExpect struct{ pass.Parallel }

// The weights of the expected edge and of each other one.
const likelyWeight, unlikelyWeight = 2000, 1

func (LowerExpect) Name() string { return "lower-expect" }

func (LowerExpect) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for v := range f.Instrs() {
		if v.Op == ir.OpExpect {
			if expected := v.Arg(1); expected.Op == ir.OpConstInt {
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
	changed := false
	for v := range f.Instrs() {
		if v.Op == ir.OpIsConstant || v.Op == ir.OpObjectSize {
			answer, final := edit.AnswerQuery(v)
			if !final && v.Op == ir.OpObjectSize && v.Arg(3).IsOne() {
				answer = cmp.Or(sizeAtRunTime(v), answer)
			}
			v.Replace(answer)
			changed = true
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// sizeAtRunTime computes the answer to a __builtin_dynamic_object_size from the
// size that was asked of the allocator or the stack. It returns nil if that is not in sight.
func sizeAtRunTime(query *ir.Value) *ir.Value {
	var b ir.Builder
	b.SetBefore(query)
	var size *ir.Value
	base, offset := analysis.BaseOffset(query.Arg(0))
	switch allocator := analysis.LibraryCall(base); {
	case query.Type != ir.I64:
		return nil
	case base.Op == ir.OpAlloca:
		size = b.Binary(ir.OpMul, 0, b.Resize(base.Arg(0), ir.I64, false), ir.ConstInt(ir.I64, base.ElemType.Size()))
	case allocator == "malloc":
		size = base.Arg(1)
	case allocator == "realloc":
		size = base.Arg(2)
	case allocator == "calloc":
		size = b.Binary(ir.OpMul, 0, base.Arg(1), base.Arg(2))
	default:
		return nil
	}
	return b.Emit(ir.OpUSubSat, 0, ir.I64, size, ir.ConstInt(ir.I64, offset))
}
