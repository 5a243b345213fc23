package x86

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/mir"
)

// Types implements [legalize.Target].
func (s *Subtarget) Types() legalize.Types {
	return legalize.Types{NarrowestVectorBits: 8 * xmmBytes, WidestVectorBits: 8 * int(s.widestVector())}
}

// Supports implements [legalize.Target].
func (s *Subtarget) Supports(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpIntToPtr,
		ir.OpSelect, ir.OpFreeze, ir.OpUMulHigh, ir.OpSMulHigh:
		return true
	case ir.OpFNeg:
		return v.Type != ir.Half
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpICmp:
		return v.Arg(0).Type.Scalar() != ir.I1
	}
	switch {
	case !v.Op.IsLaneWise() && !v.Op.ReportsOverflow():
		return true
	case v.Type.Scalar() == ir.Half || v.Arg(0).Type.Scalar() == ir.Half:
		return s.convertsHalf(v)
	case v.Arg(0).Type.IsVector():
		return s.supportsVector(v, v.Arg(0).Type.Elem)
	}
	return s.supportsScalar(v, v.Arg(0).Type)
}

// OperationBits implements [legalize.Target].
func (s *Subtarget) OperationBits(op ir.Op, lane *ir.Type, byConstant bool) int {
	width := sizeOf(lane)
	if instruction := laneInstructions[op]; instruction != mir.Erased {
		for size := s.widestVector(); size > xmmBytes; size /= 2 {
			if s.has(forSize(instruction, size), width) {
				return 8 * int(size)
			}
		}
	}
	// The others are built of integer instructions, all of which AVX2 has, unless lanes must move.
	staysInLane := s.features.includes(avx2)
	switch op {
	case ir.OpShuffleVector, ir.OpSelect:
		staysInLane = false
	case ir.OpUMulHigh, ir.OpSMulHigh:
		staysInLane = staysInLane && width == 2
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		_, variable := shiftInstructions(op)
		staysInLane = staysInLane && (byConstant || s.has(variable, width))
	}
	if staysInLane {
		return 8 * ymmBytes
	}
	return 8 * xmmBytes
}

// convertsHalf reports whether v is a conversion between a half and a float that the machine has.
func (s *Subtarget) convertsHalf(v *ir.Value) bool {
	isConversion := v.Op == ir.OpFPExt && v.Type == ir.Float || v.Op == ir.OpFPTrunc && v.Arg(0).Type == ir.Float
	// The instructions convert four lanes, whose others could raise flags.
	return isConversion && s.has(CVTPH2PS, 4) && !v.Block().Func.Has(ir.StrictFP)
}

func (s *Subtarget) supportsScalar(v *ir.Value, operand *ir.Type) bool {
	isWord, isSSE := operand == ir.I32 || operand == ir.I64, operand == ir.Float || operand == ir.Double
	switch v.Op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return operand != ir.I1 && operand.Bits <= 64
	case ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow:
		return isWord
	case ir.OpCtlz:
		return isWord && (v.Has(ir.ZeroPoison) || s.has(LZCNT, 4))
	case ir.OpCttz: // without BMI, tzcnt is bsf, which does not count the bits of zero
		return isWord && (v.Has(ir.ZeroPoison) || s.features.includes(bmi))
	case ir.OpCtpop:
		return isWord && s.has(POPCNT, 4)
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
		return isSSE && s.has(FMAS, 4)
	case ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpNearbyInt:
		return isSSE && s.has(ROUNDS, 4)
	case ir.OpSIToFP, ir.OpUIToFP:
		return v.Type != ir.FP128 && (operand.Bits < 64 || operand == ir.I64 && v.Op == ir.OpSIToFP)
	case ir.OpFPToSI, ir.OpFPToUI:
		return operand != ir.FP128 && v.Type != ir.I1 && (v.Type.Bits < 64 || v.Type == ir.I64 && v.Op == ir.OpFPToSI)
	}
	return false
}

func (s *Subtarget) supportsVector(v *ir.Value, lane *ir.Type) bool {
	isNarrow, isSSE := lane == ir.I8 || lane == ir.I16, lane == ir.Float || lane == ir.Double
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFCmp, ir.OpSqrt, ir.OpFAbs, ir.OpCopySign:
		return isSSE
	case ir.OpFMA, ir.OpFMulAdd:
		return isSSE && s.has(FMAS, 4)
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return isNarrow
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs:
		return isNarrow || lane == ir.I32 || lane == ir.I64
	}
	return v.Op.IsCast()
}
