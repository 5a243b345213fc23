package x86

import (
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/mir"
)

// Costs returns the midend's view of the machine, which is at first that of a function without attributes.
func (t *Target) Costs() analysis.MachineTarget { return costModel{t, t.usual, usualVectorBits} }

type costModel struct {
	target *Target
	*Subtarget
	preferredBits int
}

func (m costModel) ForFunction(f *ir.Func) analysis.MachineTarget {
	preferred, _ := settings.VectorBits(f, usualVectorBits)
	return costModel{m.target, m.target.For(f), preferred}
}

func (m costModel) VectorRegisters() int {
	if !m.features.includes(sse2) {
		return 0
	}
	return len(m.machine.Classes[xmm].Order)
}

// VectorBits is the widest in which all kinds of lane can be computed, as far as the function wants that.
func (m costModel) VectorBits() int {
	return 8 * int(min(m.widestIntegers(1), registerFor(m.preferredBits)))
}

// registerOf returns the type of the registers that the vectorizers count t in.
func (m costModel) registerOf(t *ir.Type) *ir.Type {
	return ir.Vector(t.Elem, min(max(t.Bits, 8*xmmBytes), m.VectorBits())/t.Elem.Bits)
}

func (m costModel) HasLanewise(op ir.Op, t *ir.Type) bool {
	if t.Elem == ir.Ptr || t.Elem == ir.I1 {
		return false
	}
	register := m.registerOf(t)
	switch op {
	case ir.OpMaskedLoad, ir.OpMaskedStore:
		return m.hasMaskedAccess(register)
	case ir.OpGather:
		return m.features.includes(avx2) && laneOf(t) >= 4
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		_, variable := shiftInstructions(op)
		return m.hasFor(variable, register)
	}
	return false
}

// instructionFor returns the instruction that does op on a register of type t, if there is one. Its operand is of the same type.
func (m costModel) instructionFor(op ir.Op, t *ir.Type) (instruction mir.Opcode, ok bool) {
	switch op {
	case ir.OpMul:
		instruction = PMULL
	case ir.OpICmp:
		instruction = PCMPGT
	case ir.OpAbs:
		instruction = PABS
	case ir.OpAShr:
		instruction = PSRA
	default:
		instruction = laneInstructions[op]
	}
	return instruction, instruction != mir.Erased && m.hasFor(instruction, t)
}

// cyclesPerCost turns the table's latencies into costs. A loop's iterations overlap, so
// an instruction counts for more than a simple one only if it takes several turns in its unit.
const cyclesPerCost = 5

func (m costModel) Cost(op ir.Op, result, operand *ir.Type) int {
	scalar := analysis.GenericTarget{}.Cost(op, result.Scalar(), operand.Scalar())
	if !operand.IsVector() && !result.IsVector() {
		return scalar
	}
	bits := max(result.Bits, operand.Bits)
	sseRegisters, registers := (bits+8*xmmBytes-1)/(8*xmmBytes), (bits+m.VectorBits()-1)/m.VectorBits()
	hasMasks := m.hasUpperRegisters()
	if operand.IsVector() && operand.Elem.Bits >= 8 && operand.Elem.Bits <= 64 && op != ir.OpFDiv && op != ir.OpSqrt {
		if instruction, ok := m.instructionFor(op, m.registerOf(operand)); ok {
			return registers * max((int(instructions[instruction].Cost)+cyclesPerCost-1)/cyclesPerCost, 1)
		}
	}
	baseline := costUnderSSE2(op, result, operand, sseRegisters, scalar)
	switch op {
	case ir.OpMaskedLoad, ir.OpMaskedStore:
		if hasMasks {
			return registers
		}
		return 2 * registers
	case ir.OpGather:
		const setUp = 4
		return result.Len + setUp*registers
	case ir.OpSelect:
		if hasMasks {
			return registers
		}
		if m.features.includes(sse41) {
			return 2 * registers
		}
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs:
		if m.has(PCMPGT, 8) {
			return 4 * registers
		}
	case ir.OpZExt, ir.OpSExt:
		if m.has(ZEXT2, 1) {
			return registers
		}
	case ir.OpSIToFP, ir.OpUIToFP, ir.OpFPToSI, ir.OpFPToUI:
		if hasMasks {
			return 2 * registers
		}
	case ir.OpShuffleVector:
		if hasMasks {
			return registers
		}
		return baseline // done by halves
	case ir.OpTrunc, ir.OpExtractElement, ir.OpInsertElement:
		return baseline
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
