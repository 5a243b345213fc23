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
	// HasLanewise reports whether there is an instruction for op on vectors of type t, where op is
	// one that many machines do a lane at a time: a masked access, or a shift of each lane by its own amount.
	HasLanewise(op ir.Op, t *ir.Type) bool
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

func (plainTarget) HasLanewise(ir.Op, *ir.Type) bool { return false }

// GenericTarget is no machine in particular. It has 128-bit vectors, and does to a register of
// them what it does to one number at the same cost, except dividing. It serves when no target is given.
type GenericTarget struct{}

// VectorBits returns 128.
func (GenericTarget) VectorBits() int { return 128 }

// Cost implements [Target].
func (t GenericTarget) Cost(op ir.Op, result, operand *ir.Type) int {
	if !result.IsVector() && !operand.IsVector() {
		return scalarCost(op)
	}
	registers := (max(result.Bits, operand.Bits) + t.VectorBits() - 1) / t.VectorBits()
	if cost := scalarCost(op); op.IsDivision() || cost == libraryCost {
		const extractAndInsert = 4
		return max(result.Len, operand.Len) * (cost + extractAndInsert)
	}
	return registers * max(scalarCost(op), 1)
}

// libraryCost is that of an operation for which many machines call a function.
const libraryCost = 12

func scalarCost(op ir.Op) int {
	switch op {
	case ir.OpPhi, ir.OpTrunc, ir.OpFreeze, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpGEP, ir.OpBr, ir.OpZExt, ir.OpSExt:
		return 0
	case ir.OpFMulAdd, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpMinNum, ir.OpMaxNum:
		return 2
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpFDiv, ir.OpSqrt:
		return 6
	case ir.OpCall, ir.OpFRem, ir.OpFloor, ir.OpCeil, ir.OpRint, ir.OpNearbyInt, ir.OpRound, ir.OpFTrunc, ir.OpFMA, ir.OpCtpop, ir.OpBitReverse:
		return libraryCost
	}
	return 1
}
