package legalize

import (
	"math/bits"

	"gocc/ir"
)

// expandInteger returns what replaces the integer operation v, or nil.
func (e *expander) expandInteger(v *ir.Value) *ir.Value {
	if v.NumArgs() == 0 {
		return nil
	}
	x, y, t := v.Arg(0), v.Arg(min(1, v.NumArgs()-1)), v.Type
	if x.Type.Scalar() == ir.I1 && (v.Op.IsBinary() || v.Op == ir.OpICmp) {
		return e.promoteBit(v, x, y)
	}
	switch v.Op {
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return e.Select(e.Cmp(v.Op.MinMaxPred(), x, y), x, y)
	case ir.OpAbs:
		return e.Select(e.isNegative(x), e.op(ir.OpSub, ir.Zero(t), x), x)
	case ir.OpSCmp:
		return e.op(ir.OpSub, e.Cast(ir.OpZExt, e.Cmp(ir.SGT, x, y), t), e.Cast(ir.OpZExt, e.Cmp(ir.SLT, x, y), t))
	case ir.OpUCmp:
		return e.op(ir.OpSub, e.Cast(ir.OpZExt, e.Cmp(ir.UGT, x, y), t), e.Cast(ir.OpZExt, e.Cmp(ir.ULT, x, y), t))
	case ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
		return e.saturate(v.Op, x, y)
	case ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow:
		result, overflow := e.withOverflow(v.Op, x, y)
		return e.InsertValue(e.InsertValue(ir.Poison(t), result, 0), overflow, 1)
	case ir.OpFShl, ir.OpFShr:
		return e.funnelShift(v.Op, x, y, v.Arg(2))
	case ir.OpCtpop:
		return e.population(x)
	case ir.OpBSwap:
		return e.swapBytes(x)
	case ir.OpBitReverse:
		return e.reverseBits(x)
	}
	switch {
	case t.IsVector():
	case v.Op == ir.OpCtlz || v.Op == ir.OpCttz:
		return e.countZeros(v.Op, v.Flags, x)
	case v.Op.IsDivision() && t.Bits <= ir.I128.Bits:
		signed := v.Op == ir.OpSDiv || v.Op == ir.OpSRem
		name := map[ir.Op]string{ir.OpUDiv: "__udivti3", ir.OpSDiv: "__divti3", ir.OpURem: "__umodti3", ir.OpSRem: "__modti3"}[v.Op]
		return e.Resize(e.library(name, ir.I128, e.Resize(x, ir.I128, signed), e.Resize(y, ir.I128, signed)), t, false)
	}
	return nil
}

// promoteBit does arithmetic on i1 in a byte.
func (e *expander) promoteBit(v, x, y *ir.Value) *ir.Value {
	signed := v.Op == ir.OpSDiv || v.Op == ir.OpSRem || v.Op == ir.OpAShr || v.Op == ir.OpICmp && !v.Pred.IsUnsigned()
	wide := x.Type.WithScalar(ir.I8)
	x, y = e.Resize(x, wide, signed), e.Resize(y, wide, signed)
	if v.Op == ir.OpICmp {
		return e.Cmp(v.Pred, x, y)
	}
	return e.Cast(ir.OpTrunc, e.op(v.Op, x, y), v.Type)
}

func (e *expander) saturate(op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type
	checked := map[ir.Op]ir.Op{ir.OpSAddSat: ir.OpSAddOverflow, ir.OpUAddSat: ir.OpUAddOverflow, ir.OpSSubSat: ir.OpSSubOverflow, ir.OpUSubSat: ir.OpUSubOverflow}
	result, overflow := e.withOverflow(checked[op], x, y)
	switch op {
	case ir.OpUAddSat:
		return e.Select(overflow, ir.ConstInt(t, -1), result)
	case ir.OpUSubSat:
		return e.Select(overflow, ir.Zero(t), result)
	}
	top := t.Scalar().Bits - 1
	return e.Select(overflow, e.op(ir.OpXor, e.opConst(ir.OpAShr, x, top), power(t, top, -1)), result)
}

func (e *expander) withOverflow(op ir.Op, x, y *ir.Value) (result, overflow *ir.Value) {
	switch op {
	case ir.OpUAddOverflow:
		result = e.op(ir.OpAdd, x, y)
		return result, e.Cmp(ir.ULT, result, x)
	case ir.OpUSubOverflow:
		return e.op(ir.OpSub, x, y), e.Cmp(ir.ULT, x, y)
	case ir.OpSAddOverflow:
		result = e.op(ir.OpAdd, x, y)
		return result, e.isNegative(e.op(ir.OpAnd, e.op(ir.OpXor, result, x), e.op(ir.OpXor, result, y)))
	case ir.OpSSubOverflow:
		result = e.op(ir.OpSub, x, y)
		return result, e.isNegative(e.op(ir.OpAnd, e.op(ir.OpXor, result, x), e.op(ir.OpXor, x, y)))
	}
	signed, wide := op == ir.OpSMulOverflow, x.Type.WithScalar(ir.Int(2*x.Type.Scalar().Bits))
	product := e.op(ir.OpMul, e.Resize(x, wide, signed), e.Resize(y, wide, signed))
	result = e.Cast(ir.OpTrunc, product, x.Type)
	return result, e.Cmp(ir.NE, e.Resize(result, wide, signed), product)
}

// funnelShift shifts one operand in two steps, so that no amount reaches the width.
func (e *expander) funnelShift(op ir.Op, x, y, n *ir.Value) *ir.Value {
	width := x.Type.Scalar().Bits
	switch {
	case width == 1 && op == ir.OpFShl:
		return x
	case width == 1:
		return y
	case width&(width-1) == 0:
		n = e.opConst(ir.OpAnd, n, width-1)
	default:
		n = e.opConst(ir.OpURem, n, width)
	}
	toward, away := ir.OpShl, ir.OpLShr
	if op == ir.OpFShr {
		x, y, toward, away = y, x, away, toward
	}
	if amount := n.Splat(); amount.Op == ir.OpConstInt && !amount.IsZero() {
		return e.op(ir.OpOr, e.op(toward, x, n), e.opConst(away, y, width-int(amount.Uint())))
	}
	rest := e.op(ir.OpSub, ir.ConstInt(n.Type, int64(width-1)), n)
	return e.op(ir.OpOr, e.op(toward, x, n), e.op(away, e.opConst(away, y, 1), rest))
}

// halves returns the low 64 bits of a wide integer, and the rest.
func (e *expander) halves(x *ir.Value) (low, high *ir.Value) {
	return e.Cast(ir.OpTrunc, x, ir.I64), e.Cast(ir.OpTrunc, e.opConst(ir.OpLShr, x, limbBits), ir.Int(x.Type.Bits-limbBits))
}

// wordFor returns i32 or i64, whichever holds an integer of type t.
func wordFor(t *ir.Type) *ir.Type { return ir.Int(max(1<<bits.Len(uint(t.Scalar().Bits-1)), 32)) }

// population adds neighbouring bits, then pairs, then nibbles (Warren, "Hacker's Delight", 5-1).
func (e *expander) population(x *ir.Value) *ir.Value {
	t := x.Type
	count := func(x *ir.Value) *ir.Value { return e.Resize(e.Emit(ir.OpCtpop, 0, x.Type, x), t, false) }
	switch {
	case t.IsVector() && !isLane(t.Elem):
		return nil
	case t.IsInt() && t.Bits > limbBits:
		low, high := e.halves(x)
		return e.op(ir.OpAdd, count(low), count(high))
	case t.IsInt() && t != wordFor(t):
		return count(e.Cast(ir.OpZExt, x, wordFor(t)))
	}
	field := func(x *ir.Value, shift int, pattern int64) *ir.Value {
		if shift > 0 {
			x = e.opConst(ir.OpLShr, x, shift)
		}
		return e.op(ir.OpAnd, x, repeated(t, pattern, 8))
	}
	x = e.op(ir.OpSub, x, field(x, 1, 0x55))
	x = e.op(ir.OpAdd, field(x, 0, 0x33), field(x, 2, 0x33))
	x = field(e.op(ir.OpAdd, x, e.opConst(ir.OpLShr, x, 4)), 0, 0x0f)
	if t.Scalar() == ir.I8 {
		return x
	}
	return e.opConst(ir.OpLShr, e.op(ir.OpMul, x, repeated(t, 1, 8)), t.Scalar().Bits-8)
}

func (e *expander) countZeros(op ir.Op, flags ir.Flags, x *ir.Value) *ir.Value {
	t := x.Type
	count := func(x *ir.Value, flags ir.Flags) *ir.Value { return e.Resize(e.Emit(op, flags, x.Type, x), t, false) }
	if t.Bits > limbBits {
		first, second := e.halves(x)
		if op == ir.OpCtlz {
			first, second = second, first
		}
		return e.Select(e.Cmp(ir.NE, first, ir.Zero(first.Type)), count(first, ir.ZeroPoison), e.opConst(ir.OpAdd, count(second, flags), first.Type.Bits))
	}
	word := wordFor(t)
	if t == word {
		return e.Select(e.Cmp(ir.EQ, x, ir.Zero(t)), ir.ConstInt(t, int64(t.Bits)), count(x, ir.ZeroPoison))
	}
	// A bit just past the end stops the count at the width.
	wide, spare := e.Cast(ir.OpZExt, x, word), word.Bits-t.Bits
	if op == ir.OpCtlz {
		return count(e.op(ir.OpOr, e.opConst(ir.OpShl, wide, spare), power(word, spare-1, 0)), ir.ZeroPoison)
	}
	return count(e.op(ir.OpOr, wide, power(word, t.Bits, 0)), ir.ZeroPoison)
}

// mirror applies op, which reverses bytes or bits, to an integer of an awkward width.
func (e *expander) mirror(op ir.Op, x *ir.Value) *ir.Value {
	t := x.Type
	if t.Bits > limbBits {
		low, high := e.halves(x)
		top := e.opConst(ir.OpShl, e.Cast(ir.OpZExt, e.Emit(op, 0, low.Type, low), t), high.Type.Bits)
		return e.op(ir.OpOr, top, e.Cast(ir.OpZExt, e.Emit(op, 0, high.Type, high), t))
	}
	word := wordFor(t)
	return e.Cast(ir.OpTrunc, e.opConst(ir.OpLShr, e.Emit(op, 0, word, e.Cast(ir.OpZExt, x, word)), word.Bits-t.Bits), t)
}

func (e *expander) swapBytes(x *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case !t.IsVector():
		return e.mirror(ir.OpBSwap, x)
	case t.Elem == ir.I16:
		return e.op(ir.OpOr, e.opConst(ir.OpShl, x, 8), e.opConst(ir.OpLShr, x, 8))
	case !isLane(t.Elem):
		return nil
	}
	words := e.Cast(ir.OpBitcast, x, ir.Vector(ir.I16, t.Bits/16))
	order := generate(words.Type.Len, func(i int) int { return i ^ (t.Elem.Bits/16 - 1) })
	return e.Cast(ir.OpBitcast, e.swapBytes(e.Shuffle(words, ir.Poison(words.Type), order)), t)
}

func (e *expander) reverseBits(x *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case t.IsVector():
		return nil
	case t != ir.I32 && t != ir.I64:
		return e.mirror(ir.OpBitReverse, x)
	}
	x = e.Emit(ir.OpBSwap, 0, t, x)
	for i, pattern := range [...]int64{0x0f, 0x33, 0x55} {
		shift, mask := 4>>i, repeated(t, pattern, 8)
		x = e.op(ir.OpOr, e.opConst(ir.OpShl, e.op(ir.OpAnd, x, mask), shift), e.op(ir.OpAnd, e.opConst(ir.OpLShr, x, shift), mask))
	}
	return x
}
