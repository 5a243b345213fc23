package analysis

import (
	"gocc/ir"
	"gocc/midend/internal/match"
)

// CodeSize returns about how many machine instructions the instruction v becomes.
func CodeSize(v *ir.Value) int {
	switch v.Op {
	case ir.OpPhi, ir.OpBr, ir.OpRet, ir.OpUnreachable, ir.OpAlloca, ir.OpTrunc, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpFreeze, ir.OpExtractValue,
		ir.OpInsertValue, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpAssume, ir.OpExpect, ir.OpIsConstant, ir.OpObjectSize,
		ir.OpLandingPad, ir.OpTypeID:
		return 0
	case ir.OpZExt, ir.OpSExt:
		if from := v.Arg(0); from.Op == ir.OpLoad && from.HasOneUse() || v.Op == ir.OpZExt && from.Type == ir.I32 {
			return 0
		}
	case ir.OpGEP:
		if v.NumArgs() == 2 && v.ElemType.Size() <= 8 {
			return 0
		}
		if _, constant := match.ConstantOffset(v); constant {
			return 0
		}
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return v.NumArgs()
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		return 4
	case ir.OpSwitch:
		return v.NumArgs() + 1
	}
	return 1
}
