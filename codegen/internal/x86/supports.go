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
	width, widest := sizeOf(lane), s.widestIntegers(sizeOf(lane))
	switch op {
	case ir.OpUMulHigh, ir.OpSMulHigh, ir.OpMul:
		return 8 * int(widest)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		_, variable := shiftInstructions(op)
		if byConstant || s.has(forSize(variable, widest), width) {
			return 8 * int(widest)
		}
		return 8 * xmmBytes
	}
	for size := s.widestVector(); size > widest; size /= 2 {
		if s.has(forSize(laneInstructions[op], size), width) {
			return 8 * int(size)
		}
	}
	return 8 * int(widest) // the others are built of integer instructions
}

// widestIntegers returns the size of the widest register in which integer lanes of the given size can be computed and moved.
func (s *Subtarget) widestIntegers(lane uint8) uint8 {
	switch {
	case s.has(ZPADD, lane):
		return s.widestVector()
	case s.has(YPADD, lane):
		return min(s.widestVector(), ymmBytes)
	}
	return xmmBytes
}

// HasMask implements [legalize.Target].
func (s *Subtarget) HasMask(register *ir.Type) bool {
	return register.Elem != ir.Half && s.hasFor(KCMP, register)
}

// hasOnParts reports whether op exists for the registers that a vector of type t is split into.
func (s *Subtarget) hasOnParts(op mir.Opcode, t *ir.Type) bool {
	parts := s.Types().Parts(t)
	return parts[0].IsVector() && !isMask(t) && s.hasFor(op, parts[0])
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
	case ir.OpCtpop, ir.OpCtlz:
		return s.hasOnParts(laneInstructions[v.Op], v.Type)
	case ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpRint, ir.OpNearbyInt:
		return isSSE && s.has(ROUNDP, 4)
	case ir.OpBSwap:
		return lane.Bits <= 64 && lane.Bits&(lane.Bits-1) == 0 && s.has(PSHUFB, 1)
	case ir.OpFShl, ir.OpFShr:
		isRotation := v.Arg(0) == v.Arg(1)
		return isRotation && s.hasOnParts(PROLV, v.Type) || s.hasOnParts(PSHLDV, v.Type) || isRotation && s.rotatesBytes(v)
	}
	return v.Op.IsCast()
}

// rotatesBytes reports whether a rotation is by whole bytes, which one shuffle can do.
func (s *Subtarget) rotatesBytes(v *ir.Value) bool {
	lane, by := v.Type.Elem, v.Arg(2).Splat()
	isWide := lane == ir.I16 || lane == ir.I32 || lane == ir.I64
	return isWide && by.Op == ir.OpConstInt && by.Uint()%8 == 0 && s.has(PSHUFB, 1)
}
