// Package demand is the analysis of demanded bits: which bits of an operand can affect those of a result that matter.
package demand

import (
	"math/bits"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// Operand returns the bits of operand i that the demanded bits of v depend on, in each lane. The others
// may change, in all operands at once, provided that v loses its flags, which speak of every bit.
// Of an operand that is no integer of at most 64 bits, everything is demanded.
func Operand(v *ir.Value, i int, demanded uint64) uint64 {
	t := v.Arg(i).Type
	if !analysis.HasRange(t) {
		return ^uint64(0)
	}
	all := analysis.LowBits(t.Scalar().Bits)
	if !analysis.HasRange(v.Type) {
		return all
	}
	switch v.Op {
	case ir.OpAnd, ir.OpOr:
		// Only a constant excuses bits. If the known bits of each operand excused those of the other, both could change.
		c, isConstant := match.Immediate(v.Arg(1))
		switch {
		case i == 1 || !isConstant:
			return demanded
		case v.Op == ir.OpAnd:
			return demanded & c.Uint()
		}
		return demanded &^ c.Uint()
	case ir.OpXor, ir.OpTrunc, ir.OpZExt:
		return demanded & all
	case ir.OpSExt:
		return withSign(demanded, all, demanded&^all != 0)
	case ir.OpSelect:
		if i > 0 {
			return demanded
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return analysis.LowBits(bits.Len64(demanded)) // any lower bit could carry into a demanded one
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		amount, isConstant := match.Immediate(v.Arg(1))
		if i == 1 || !isConstant || amount.Uint() >= uint64(t.Scalar().Bits) {
			break
		}
		n := amount.Uint()
		if v.Op == ir.OpShl {
			return demanded >> n
		}
		return withSign(demanded<<n, all, v.Op == ir.OpAShr && demanded&^(all>>n) != 0)
	}
	return all
}

// withSign cuts demanded down to all, and adds the highest bit if copies of it are wanted.
func withSign(demanded, all uint64, wanted bool) uint64 {
	if wanted {
		demanded |= all &^ (all >> 1)
	}
	return demanded & all
}
