package x86

import (
	"gocc/ir"
)

// Supports implements [legalize.Target].
func (t *Target) Supports(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr:
		return true
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpICmp:
		return v.Arg(0).Type.Scalar() != ir.I1
	}
	switch {
	case !v.Op.IsBinary() && !v.Op.IsCast() && v.Op != ir.OpFCmp && (v.Op < ir.OpSMin || v.Op > ir.OpIsFPClass):
		return true
	case v.Arg(0).Type.IsVector():
		return t.supportsVector(v, v.Arg(0).Type.Elem)
	}
	return t.supportsScalar(v, v.Arg(0).Type)
}

// SupportsDouble implements [legalize.Target]. It leaves out what would need a shuffle, or a lane at a time.
func (*Target) SupportsDouble(v *ir.Value) bool {
	switch lane := laneOf(v.Type); v.Op {
	case ir.OpUMulHigh, ir.OpSMulHigh:
		return lane == 2
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return v.Arg(1).Splat().Op == ir.OpConstInt || hasVariableShift(v.Op, lane)
	}
	return true
}

func hasVariableShift(op ir.Op, lane uint8) bool { return lane == 4 || lane == 8 && op != ir.OpAShr }

func (t *Target) supportsScalar(v *ir.Value, operand *ir.Type) bool {
	isWord, isSSE := operand == ir.I32 || operand == ir.I64, operand == ir.Float || operand == ir.Double
	switch v.Op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return operand != ir.I1 && operand.Bits <= 64
	case ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow:
		return isWord
	case ir.OpCtlz, ir.OpCttz:
		return isWord && (v.Has(ir.ZeroPoison) || t.level >= 3)
	case ir.OpCtpop:
		return isWord && t.level >= 2
	case ir.OpBSwap:
		return isWord || operand == ir.I16
	case ir.OpFShl, ir.OpFShr:
		return isWord || v.Arg(0) == v.Arg(1) && (operand == ir.I8 || operand == ir.I16)
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFCmp, ir.OpSqrt, ir.OpFPExt, ir.OpFPTrunc:
		return operand != ir.FP128 && v.Type != ir.FP128
	case ir.OpFAbs:
		return true
	case ir.OpCopySign:
		return operand != ir.X86FP80
	case ir.OpFMA, ir.OpFMulAdd:
		return isSSE && t.level >= 3
	case ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpNearbyInt:
		return isSSE && t.level >= 2
	case ir.OpSIToFP, ir.OpUIToFP:
		return v.Type != ir.FP128 && (operand.Bits < 64 || operand == ir.I64 && v.Op == ir.OpSIToFP)
	case ir.OpFPToSI, ir.OpFPToUI:
		return operand != ir.FP128 && v.Type != ir.I1 && (v.Type.Bits < 64 || v.Type == ir.I64 && v.Op == ir.OpFPToSI)
	}
	return false
}

func (t *Target) supportsVector(v *ir.Value, lane *ir.Type) bool {
	isNarrow, isSSE := lane == ir.I8 || lane == ir.I16, lane == ir.Float || lane == ir.Double
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFCmp, ir.OpSqrt, ir.OpFAbs, ir.OpCopySign:
		return isSSE
	case ir.OpFMA, ir.OpFMulAdd:
		return isSSE && t.level >= 3
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return isNarrow
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs:
		return isNarrow || lane == ir.I32 || lane == ir.I64
	}
	return v.Op.IsCast()
}
