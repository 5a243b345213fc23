package ast

import (
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// This file says which IR operation each operator is, for folding and lowering alike.

// opcodes has the operations on floating, signed and unsigned operands.
var opcodes = [...][3]ir.Op{
	token.Plus:    {ir.OpFAdd, ir.OpAdd, ir.OpAdd},
	token.Minus:   {ir.OpFSub, ir.OpSub, ir.OpSub},
	token.Star:    {ir.OpFMul, ir.OpMul, ir.OpMul},
	token.Slash:   {ir.OpFDiv, ir.OpSDiv, ir.OpUDiv},
	token.Percent: {1: ir.OpSRem, ir.OpURem},
	token.Shl:     {1: ir.OpShl, ir.OpShl},
	token.Shr:     {1: ir.OpAShr, ir.OpLShr},
	token.Amp:     {1: ir.OpAnd, ir.OpAnd},
	token.Pipe:    {1: ir.OpOr, ir.OpOr},
	token.Caret:   {1: ir.OpXor, ir.OpXor},
}

var predicates = [...][3]ir.Pred{
	token.Less:      {ir.FOLT, ir.SLT, ir.ULT},
	token.Greater:   {ir.FOGT, ir.SGT, ir.UGT},
	token.LessEq:    {ir.FOLE, ir.SLE, ir.ULE},
	token.GreaterEq: {ir.FOGE, ir.SGE, ir.UGE},
	token.Eq:        {ir.FOEQ, ir.EQ, ir.EQ},
	token.NotEq:     {ir.FUNE, ir.NE, ir.NE},
}

func column(t *types.Type) int {
	switch lane := t.Lane(); {
	case lane.IsFloat():
		return 0
	case lane.IsSigned():
		return 1
	}
	return 2
}

// Opcode returns the operation of a [Binary] on operands of type t, or on their lanes.
func Opcode(op token.Kind, t *types.Type) ir.Op { return opcodes[op][column(t)] }

// Predicate returns the condition of a [Compare] of operands of type t, or of their lanes.
func Predicate(op token.Kind, t *types.Type) ir.Pred { return predicates[op][column(t)] }

// Intrinsic returns the IR operation and operands that compute op, with a result
// of the first operand's type. The operation is 0 if op is not that simple.
func (op BuiltinOp) Intrinsic(args []*ir.Value) (ir.Op, []*ir.Value) {
	switch op {
	case CountLeadingZeros:
		return ir.OpCtlz, args
	case CountTrailingZeros:
		return ir.OpCttz, args
	case PopCount:
		return ir.OpCtpop, args
	case ByteSwap:
		return ir.OpBSwap, args
	case BitReverse:
		return ir.OpBitReverse, args
	case RotateLeft:
		return ir.OpFShl, []*ir.Value{args[0], args[0], args[1]}
	case RotateRight:
		return ir.OpFShr, []*ir.Value{args[0], args[0], args[1]}
	case CopySign:
		return ir.OpCopySign, args
	case Sqrt:
		return ir.OpSqrt, args
	case Abs:
		if args[0].Type.IsFloat() {
			return ir.OpFAbs, args
		}
		return ir.OpAbs, args
	}
	return 0, nil
}
