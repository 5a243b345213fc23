package x86

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// VectorBits implements [analysis.Target].
func (t *Target) VectorBits() int {
	if t.level >= 3 {
		return 8 * wideBytes
	}
	return 8 * vectorBytes
}

// Cost implements [analysis.Target]. SSE2 is the generic machine, and later levels improve on it.
func (t *Target) Cost(op ir.Op, result, operand *ir.Type) int {
	generic := analysis.GenericTarget{}.Cost(op, result, operand)
	if t.level < 2 || !result.IsVector() && !operand.IsVector() {
		return generic
	}
	bits := max(result.Bits, operand.Bits)
	registers, lane := (bits+t.VectorBits()-1)/t.VectorBits(), operand.Scalar().Bits
	switch op {
	case ir.OpMul:
		if lane == 32 {
			return 2 * registers
		}
	case ir.OpICmp:
		return registers
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs:
		if lane == 64 {
			return 4 * registers
		}
		return registers
	case ir.OpZExt, ir.OpSExt:
		if t.level >= 3 {
			return registers
		}
	case ir.OpTrunc, ir.OpShuffleVector, ir.OpExtractElement, ir.OpInsertElement:
		return generic // done by halves
	}
	// What costs so much is done a lane at a time.
	if generic >= 4*max(result.Len, operand.Len) && op != ir.OpFDiv && op != ir.OpSqrt && op != ir.OpMul {
		return generic
	}
	return max(generic*registers/((bits+8*vectorBytes-1)/(8*vectorBytes)), 1)
}
