package x86

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// Costs returns the midend's view of the machine, which is at first that of a function without attributes.
func (t *Target) Costs() analysis.MachineTarget { return costModel{t, t.usual} }

type costModel struct {
	target *Target
	*Subtarget
}

func (m costModel) ForFunction(f *ir.Func) analysis.MachineTarget {
	return costModel{m.target, m.target.For(f)}
}

func (m costModel) VectorRegisters() int {
	if !m.features.includes(sse2) {
		return 0
	}
	return numXMM
}

// VectorBits is the widest in which all kinds of lane can be computed. AVX-512 lowers the clock of many processors, and is not worth it.
func (m costModel) VectorBits() int {
	if m.features.includes(avx2) {
		return 8 * ymmBytes
	}
	return 8 * xmmBytes
}

func (m costModel) Cost(op ir.Op, result, operand *ir.Type) int {
	scalar := analysis.GenericTarget{}.Cost(op, result.Scalar(), operand.Scalar())
	if !result.IsVector() && !operand.IsVector() {
		return scalar
	}
	bits, lane := max(result.Bits, operand.Bits), sizeOf(operand.Scalar())
	sseRegisters, registers := (bits+8*xmmBytes-1)/(8*xmmBytes), (bits+m.VectorBits()-1)/m.VectorBits()
	baseline := costUnderSSE2(op, result, operand, sseRegisters, scalar)
	switch op {
	case ir.OpMul:
		if lane == 4 && m.has(PMULL, lane) {
			return 2 * registers
		}
	case ir.OpICmp:
		if m.has(PCMPGT, lane) {
			return registers
		}
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs:
		if lane == 8 && m.has(PCMPGT, lane) {
			return 4 * registers
		}
		if lane < 8 && m.features.includes(sse41) {
			return registers
		}
	case ir.OpZExt, ir.OpSExt:
		if m.has(PMOVZX2, 1) {
			return registers
		}
	case ir.OpTrunc, ir.OpShuffleVector, ir.OpExtractElement, ir.OpInsertElement:
		return baseline // done by halves
	}
	// What costs so much is done a lane at a time, which wider registers do not help.
	if baseline >= 4*max(result.Len, operand.Len) && op != ir.OpFDiv && op != ir.OpSqrt && op != ir.OpMul {
		return baseline
	}
	return max(baseline*registers/sseRegisters, 1)
}

// costUnderSSE2 counts the instructions that x86-lower-vectors makes of an operation on so many registers.
func costUnderSSE2(op ir.Op, result, operand *ir.Type, registers, scalar int) int {
	lane, from := result.Scalar().Bits, operand.Scalar().Bits
	switch op {
	case ir.OpLoad, ir.OpStore, ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFreeze, ir.OpShl, ir.OpLShr, ir.OpBitcast,
		ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFNeg, ir.OpFAbs, ir.OpSqrt, ir.OpFMulAdd, ir.OpFCmp, ir.OpFPExt, ir.OpFPTrunc,
		ir.OpMinNum, ir.OpMaxNum:
		return registers * max(scalar, 1)
	case ir.OpZExt, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return registers + max(lane/from/4, 0)
	case ir.OpSExt, ir.OpTrunc:
		return 2 * registers
	case ir.OpSelect, ir.OpCopySign:
		return 3 * registers
	case ir.OpAShr:
		return registers * byLane(lane, 4, 1, 1, 4)
	case ir.OpMul:
		return registers * byLane(lane, 7, 1, 6, 8)
	case ir.OpICmp:
		return registers * byLane(from, 1, 1, 1, 8)
	case ir.OpSMin, ir.OpSMax, ir.OpAbs:
		return registers * byLane(lane, 3, 1, 3, 11)
	case ir.OpUMin, ir.OpUMax:
		return registers * byLane(lane, 1, 2, 5, 11)
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return registers * byLane(lane, 1, 1, 6, 14)
	case ir.OpFShl, ir.OpFShr:
		return 3 * registers
	case ir.OpSIToFP, ir.OpUIToFP, ir.OpFPToSI, ir.OpFPToUI:
		width := from
		if operand.Scalar().IsFloat() {
			width = lane
		}
		if width < 32 || width == 32 && (op == ir.OpSIToFP || op == ir.OpFPToSI) {
			return registers * byLane(width, 3, 2, 1, 0)
		}
	}
	const extractAndInsert = 4
	return max(result.Len, operand.Len) * (scalar + extractAndInsert)
}

func byLane(bits, i8, i16, i32, i64 int) int {
	switch {
	case bits <= 8:
		return i8
	case bits <= 16:
		return i16
	case bits <= 32:
		return i32
	}
	return i64
}
