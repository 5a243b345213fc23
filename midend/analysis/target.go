package analysis

import "gocc/ir"

// A Target tells the midend what operations cost on the machine.
type Target interface {
	// VectorBits returns the width of a vector register.
	VectorBits() int
	// Cost returns about how many simple instructions it takes to compute a result
	// with op, where the first operand has type operand. Either may be a vector of any length.
	Cost(op ir.Op, result, operand *ir.Type) int
}

// A MachineTarget is a [Target] that knows more: its registers, and that functions may differ in their machine.
type MachineTarget interface {
	Target
	// ForFunction returns the machine that f's attributes select.
	ForFunction(f *ir.Func) MachineTarget
	// VectorRegisters returns how many vector registers there are.
	VectorRegisters() int
}

// TargetFor returns what t says of the machine for f.
func TargetFor(t Target, f *ir.Func) MachineTarget {
	if machine, ok := t.(MachineTarget); ok {
		return machine.ForFunction(f)
	}
	return plainTarget{t}
}

// A plainTarget is the same for all functions, and has as many registers as most machines have at least.
type plainTarget struct{ Target }

func (t plainTarget) ForFunction(*ir.Func) MachineTarget { return t }

func (plainTarget) VectorRegisters() int { return 16 }

// GenericTarget is a machine with 128-bit vectors that has only the operations
// that all such machines have. It serves when no target is given.
type GenericTarget struct{}

// VectorBits returns 128.
func (GenericTarget) VectorBits() int { return 128 }

// Cost implements [Target].
func (t GenericTarget) Cost(op ir.Op, result, operand *ir.Type) int {
	if !result.IsVector() && !operand.IsVector() {
		return scalarCost(op)
	}
	registers := (max(result.Bits, operand.Bits) + t.VectorBits() - 1) / t.VectorBits()
	lane, from := result.Scalar().Bits, operand.Scalar().Bits
	switch op {
	case ir.OpLoad, ir.OpStore, ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFreeze, ir.OpShl, ir.OpLShr, ir.OpBitcast,
		ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFNeg, ir.OpFAbs, ir.OpSqrt, ir.OpFMulAdd, ir.OpFCmp, ir.OpFPExt, ir.OpFPTrunc,
		ir.OpMinNum, ir.OpMaxNum:
		return registers * max(scalarCost(op), 1)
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
	return max(result.Len, operand.Len) * (scalarCost(op) + extractAndInsert)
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

func scalarCost(op ir.Op) int {
	switch op {
	case ir.OpPhi, ir.OpTrunc, ir.OpFreeze, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpGEP, ir.OpBr, ir.OpZExt, ir.OpSExt:
		return 0
	case ir.OpFMulAdd, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpMinNum, ir.OpMaxNum:
		return 2
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpFDiv, ir.OpSqrt:
		return 6
	case ir.OpCall, ir.OpFRem, ir.OpFloor, ir.OpCeil, ir.OpRint, ir.OpNearbyInt, ir.OpRound, ir.OpFTrunc, ir.OpFMA, ir.OpCtpop, ir.OpBitReverse:
		return 12
	}
	return 1
}
