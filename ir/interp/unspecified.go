package interp

import (
	"math"
	"slices"

	"gocc/ir"
)

// This file follows the bits that the IR leaves open: those of undef, of fresh memory, of a
// frozen poison, of a NaN's payload and of a fast-math result. A run gives them one value, and a
// pass may give them another, so they are not compared. The marks may cover more bits than are open.

// looseFlags are the flags under which a floating-point result is not fixed.
const looseFlags = ir.NoSignedZeros | ir.AllowReciprocal | ir.ApproxFunc | ir.AllowReassoc

func (x value) isUnspecified() bool {
	return x.unspecified != 0 || x.large != nil && slices.ContainsFunc(x.members, value.isUnspecified)
}

// blur marks all of x as unspecified.
func blur(t *ir.Type, x value) value {
	if isCompound(t) {
		return compose(t, func(i int) value { return blur(t.Member(i), x.members[i]) })
	}
	x.unspecified = allBits(t)
	return x
}

func allBits(t *ir.Type) uint64 { return ^uint64(0) >> max(64-t.Bits, 0) }

// payloadOf returns the bits in which NaNs of type t differ.
func payloadOf(t *ir.Type) uint64 {
	if t.Bits > 64 {
		return allBits(t)
	}
	return allBits(t) &^ float(t, math.Inf(1)).bits
}

func isNaN(t *ir.Type, x value) bool {
	if t.Bits > 64 {
		return x.wide.BigFloat() == nil
	}
	return math.IsNaN(x.float(t))
}

// unspecifiedIn returns the open bits of the result of an operation, which is not poison.
func unspecifiedIn(o operation, args []value, result value) uint64 {
	if o.operand.IsFloat() {
		return unspecifiedInFloat(o, args, result)
	}
	x, y := args[0], args[len(args)-1]
	switch {
	case !slices.ContainsFunc(args, value.isUnspecified):
		return 0
	case o.operand.Bits > 64 || o.result.Bits > 64:
		return allBits(o.result)
	}
	// The operations that move bit-fields about are followed exactly.
	switch o.op {
	case ir.OpAnd:
		return (x.unspecified | y.unspecified) & (x.bits | x.unspecified) & (y.bits | y.unspecified)
	case ir.OpOr:
		return (x.unspecified | y.unspecified) & (^x.bits | x.unspecified) & (^y.bits | y.unspecified)
	case ir.OpXor:
		return x.unspecified | y.unspecified
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if y.unspecified == 0 {
			moved, _ := wordOperation(o, []value{{bits: x.unspecified}, y})
			return moved.bits
		}
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		moved, _ := wordOperation(o, []value{{bits: x.unspecified}})
		return moved.bits
	}
	return allBits(o.result)
}

func unspecifiedInFloat(o operation, args []value, result value) uint64 {
	t, all := o.operand, allBits(o.result)
	if o.has(looseFlags) || o.has(ir.AllowContract) && (o.op == ir.OpFAdd || o.op == ir.OpFSub) {
		return all
	}
	if o.op == ir.OpFNeg || o.op == ir.OpFAbs {
		return args[0].unspecified
	}
	seesPayload := o.op == ir.OpCopySign || o.op == ir.OpIsFPClass || t.Bits > 64
	for _, arg := range args {
		if arg.unspecified != 0 && (seesPayload || arg.unspecified&^payloadOf(t) != 0 || !isNaN(t, arg)) {
			return all
		}
	}
	switch {
	case !o.result.IsFloat():
		return 0
	case isNaN(o.result, result):
		return payloadOf(o.result)
	case o.op == ir.OpFMulAdd && !fusesAlike(t, args, result):
		return all
	case (o.op == ir.OpMinNum || o.op == ir.OpMaxNum) && picksFreely(t, args[0], args[1]):
		return all
	}
	return 0
}

// fusesAlike reports whether a multiply-add surely has the same result with one rounding as with two.
func fusesAlike(t *ir.Type, args []value, unfused value) bool {
	return t.Bits <= 64 && float(t, math.FMA(args[0].float(t), args[1].float(t), args[2].float(t))).bits == unfused.bits
}

// picksFreely reports whether minnum and maxnum have a choice: between zeros of opposite sign, or over a signaling NaN.
func picksFreely(t *ir.Type, x, y value) bool {
	const zeros = 1<<positiveZero | 1<<(positiveZero-1)
	classes := classOf(x.toConstant(t)) | classOf(y.toConstant(t))
	return classes == zeros || classes&(1<<signalingNaN) != 0
}
