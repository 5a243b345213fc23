package ir

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
)

// holds evaluates a comparison of two numbers.
func holds(pred Pred, x, y *Value) bool {
	var order int
	switch {
	case pred.IsFloat():
		return pred&compareFloats(x, y) != 0
	case x.Type.Bits > 64 && pred.IsSigned():
		order = x.BigInt().Cmp(y.BigInt())
	case x.Type.Bits > 64:
		order = x.BigUint().Cmp(y.BigUint())
	case pred.IsSigned():
		order = cmp.Compare(x.Int(), y.Int())
	default:
		order = cmp.Compare(x.bits, y.bits)
	}
	switch pred.Unsigned() {
	case EQ:
		return order == 0
	case NE:
		return order != 0
	case UGT:
		return order > 0
	case UGE:
		return order >= 0
	case ULT:
		return order < 0
	}
	return order <= 0
}

// foldInt evaluates an operation on integers that yields type t.
func foldInt(op Op, t *Type, args []*Value) *Value {
	x := args[0]
	if len(args) == 1 {
		return foldIntUnary(op, x)
	}
	y := args[1]
	switch op {
	case OpUDiv, OpURem, OpSDiv, OpSRem:
		// Of all numbers, only the least has a magnitude that needs every bit.
		overflows := (op == OpSDiv || op == OpSRem) && y.IsAllOnes() && x.BigInt().BitLen() == t.Bits
		if y.IsZero() || overflows {
			return nil
		}
	case OpShl, OpLShr, OpAShr:
		if holds(UGE, y, ConstInt(t, int64(t.Bits))) {
			return Poison(t)
		}
	case OpSMin, OpSMax, OpUMin, OpUMax:
		if holds(op.MinMaxPred(), x, y) {
			return x
		}
		return y
	case OpSCmp:
		return ConstInt(t, int64(x.BigInt().Cmp(y.BigInt())))
	case OpUCmp:
		return ConstInt(t, int64(x.BigUint().Cmp(y.BigUint())))
	case OpFShl, OpFShr:
		return foldFunnelShift(op, x, y, args[2])
	}
	if op.is(binary) && t.Bits <= 64 {
		return ConstInt(t, foldWord(op, x, y))
	}
	return foldWide(op, t, x, y)
}

// MinMaxPred returns the predicate under which an integer minimum or maximum yields its first operand.
func (op Op) MinMaxPred() Pred { return minMaxPreds[op] }

var minMaxPreds = [...]Pred{OpSMin: SLT, OpSMax: SGT, OpUMin: ULT, OpUMax: UGT}

func foldWord(op Op, x, y *Value) int64 {
	switch op {
	case OpAdd:
		return x.Int() + y.Int()
	case OpSub:
		return x.Int() - y.Int()
	case OpMul:
		return x.Int() * y.Int()
	case OpUDiv:
		return int64(x.bits / y.bits)
	case OpURem:
		return int64(x.bits % y.bits)
	case OpSDiv:
		return x.Int() / y.Int()
	case OpSRem:
		return x.Int() % y.Int()
	case OpShl:
		return x.Int() << y.bits
	case OpLShr:
		return int64(x.bits >> y.bits)
	case OpAShr:
		return x.Int() >> y.bits
	case OpAnd:
		return x.Int() & y.Int()
	case OpOr:
		return x.Int() | y.Int()
	}
	return x.Int() ^ y.Int()
}

// foldWide computes the exact result, then wraps or saturates it, or reports whether it fits.
func foldWide(op Op, t *Type, x, y *Value) *Value {
	width := x.Type.Bits
	a, b, least, greatest := x.BigUint(), y.BigUint(), new(big.Int), bigMask(width)
	switch op {
	case OpSDiv, OpSRem, OpAShr, OpSAddSat, OpSSubSat, OpSAddOverflow, OpSSubOverflow, OpSMulOverflow, OpSMulHigh:
		a, b, greatest = x.BigInt(), y.BigInt(), bigMask(width-1)
		least.Not(greatest)
	}
	switch op {
	case OpAdd, OpSAddSat, OpUAddSat, OpSAddOverflow, OpUAddOverflow:
		a.Add(a, b)
	case OpSub, OpSSubSat, OpUSubSat, OpSSubOverflow, OpUSubOverflow:
		a.Sub(a, b)
	case OpMul, OpSMulOverflow, OpUMulOverflow:
		a.Mul(a, b)
	case OpSMulHigh, OpUMulHigh:
		a.Rsh(a.Mul(a, b), uint(width))
	case OpUDiv, OpSDiv:
		a.Quo(a, b)
	case OpURem, OpSRem:
		a.Rem(a, b)
	case OpShl:
		a.Lsh(a, uint(y.bits))
	case OpLShr, OpAShr:
		a.Rsh(a, uint(y.bits))
	case OpAnd:
		a.And(a, b)
	case OpOr:
		a.Or(a, b)
	case OpXor:
		a.Xor(a, b)
	default:
		return nil
	}
	below, above := a.Cmp(least) < 0, a.Cmp(greatest) > 0
	saturates := op == OpSAddSat || op == OpUAddSat || op == OpSSubSat || op == OpUSubSat
	switch {
	case t.Kind == StructKind:
		return ConstAggregate(t, ConstBigInt(x.Type, a), ConstBool(below || above))
	case saturates && below:
		a = least
	case saturates && above:
		a = greatest
	}
	return ConstBigInt(t, a)
}

func foldFunnelShift(op Op, x, y, amount *Value) *Value {
	width := x.Type.Bits
	shift := uint(new(big.Int).Rem(amount.BigUint(), big.NewInt(int64(width))).Uint64())
	if op == OpFShl {
		shift = uint(width) - shift
	}
	both := x.BigUint()
	both.Lsh(both, uint(width)).Or(both, y.BigUint())
	return ConstBigInt(x.Type, both.Rsh(both, shift))
}

func foldIntUnary(op Op, x *Value) *Value {
	t, n := x.Type, x.BigUint()
	switch op {
	case OpAbs:
		return ConstBigInt(t, n.Abs(x.BigInt()))
	case OpCtlz:
		return ConstInt(t, int64(t.Bits-n.BitLen()))
	case OpCttz:
		if n.Sign() == 0 {
			return ConstInt(t, int64(t.Bits))
		}
		return ConstInt(t, int64(n.TrailingZeroBits()))
	case OpCtpop:
		count := 0
		for _, word := range n.Bits() {
			count += bits.OnesCount(uint(word))
		}
		return ConstInt(t, int64(count))
	case OpBSwap:
		bytes := n.FillBytes(make([]byte, t.Bits/8))
		slices.Reverse(bytes)
		return ConstBigInt(t, n.SetBytes(bytes))
	case OpBitReverse:
		reversed := new(big.Int)
		for i := range t.Bits {
			reversed.SetBit(reversed, t.Bits-1-i, n.Bit(i))
		}
		return ConstBigInt(t, reversed)
	}
	return nil
}

func foldCast(op Op, x *Value, t *Type) *Value {
	switch op {
	case OpSExt:
		if x.Type.Bits <= 64 {
			return ConstInt(t, x.Int())
		}
		return ConstBigInt(t, x.BigInt())
	case OpTrunc, OpZExt, OpPtrToInt, OpIntToPtr:
		if t.Bits <= 64 {
			return ConstInt(t, int64(x.bits))
		}
		return ConstBigInt(t, x.BigUint())
	}
	return foldFloatCast(op, x, t)
}
