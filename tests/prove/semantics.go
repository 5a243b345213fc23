package main

import (
	"slices"

	"gocc/ir"
)

// This file is the LangRef's meaning of the instructions on integers and pointers.

// A meaning is what an instruction yields.
type meaning struct {
	bits, poison *term
	undefined    *term // executing it is undefined behaviour
	start, end   *term // for a pointer, the bounds of the object that it is based on; else 0
}

func (p *path) anything(t *ir.Type) meaning {
	m := meaning{bits: unknown(t.Bits), poison: unknown(0), undefined: never, start: number(64, 0), end: number(64, 0)}
	if t == ir.Ptr {
		m.start, m.end = unknown(64), unknown(64)
		// An object does not wrap, or fill a quarter of the address space. Null is in bounds of nothing but itself.
		p.assume(atMost(m.start, m.end, false))
		p.assume(less(apply("bvsub", m.end, m.start), number(64, 1<<62), false))
		p.assume(implies(isZero(m.start), isZero(m.end)))
	}
	return m
}

func (m meaning) sharesObject(n meaning) *term {
	return and(equal(m.start, n.start), equal(m.end, n.end))
}

func (m meaning) equals(n meaning) *term {
	return and(equal(m.bits, n.bits), equal(m.poison, n.poison), m.sharesObject(n))
}

const noWrap = ir.NSW | ir.NUW

var allowedFlags = map[ir.Op]ir.Flags{
	ir.OpAdd: noWrap, ir.OpSub: noWrap, ir.OpMul: noWrap, ir.OpShl: noWrap, ir.OpTrunc: noWrap,
	ir.OpLShr: ir.Exact, ir.OpAShr: ir.Exact, ir.OpUDiv: ir.Exact, ir.OpSDiv: ir.Exact,
	ir.OpOr: ir.Disjoint, ir.OpZExt: ir.NNeg, ir.OpICmp: ir.SameSign, ir.OpAbs: ir.NSW, ir.OpGEP: ir.InBounds | noWrap,
}

var binaryOperators = map[ir.Op]string{
	ir.OpAdd: "bvadd", ir.OpSub: "bvsub", ir.OpMul: "bvmul", ir.OpAnd: "bvand", ir.OpOr: "bvor", ir.OpXor: "bvxor",
	ir.OpShl: "bvshl", ir.OpLShr: "bvlshr", ir.OpAShr: "bvashr",
	ir.OpUDiv: "bvudiv", ir.OpSDiv: "bvsdiv", ir.OpURem: "bvurem", ir.OpSRem: "bvsrem",
}

// arity returns the number of operands of an operation on integers of one type, and ends the path for any other.
func arity(op ir.Op) int {
	switch op {
	case ir.OpAbs, ir.OpBSwap, ir.OpFreeze:
		return 1
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		return 2
	case ir.OpFShl, ir.OpFShr:
		return 3
	}
	if binaryOperators[op] == "" {
		panic(unmodelled(op))
	}
	return 2
}

func unmodelled(op ir.Op) stop {
	switch op {
	case ir.OpBitcast, ir.OpFNeg, ir.OpFAbs, ir.OpExtractValue, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
	default:
		if !op.CanBeConstrained() {
			return beyond("%v has no model", op)
		}
	}
	return stop{kind: notInteger}
}

// mayYield reports whether an instruction with the given opcode can have type t.
func mayYield(op ir.Op, t *ir.Type) bool {
	switch op {
	case ir.OpICmp, ir.OpFCmp:
		return t == ir.I1
	case ir.OpGEP, ir.OpIntToPtr:
		return t == ir.Ptr
	case ir.OpBSwap:
		return t != ir.Ptr && t.Bits%16 == 0
	case ir.OpZExt, ir.OpSExt:
		return t != ir.Ptr && t != ir.I1
	case ir.OpConstInt, ir.OpUndef, ir.OpPoison, ir.OpSelect, ir.OpFreeze, ir.OpPhi, ir.OpCall, ir.OpLoad:
		return true
	}
	return t != ir.Ptr
}

func (v *value) isWellTyped() bool {
	if !mayYield(v.op, v.typ) || slices.Contains(v.args, nil) {
		return false
	}
	first := v.args[0].typ
	allAre := func(t *ir.Type, args []*value) bool {
		return !slices.ContainsFunc(args, func(arg *value) bool { return arg.typ != t })
	}
	switch v.op {
	case ir.OpZExt, ir.OpSExt:
		return first != ir.Ptr && first.Bits < v.typ.Bits
	case ir.OpTrunc:
		return first != ir.Ptr && first.Bits > v.typ.Bits
	case ir.OpIntToPtr:
		return first != ir.Ptr
	case ir.OpPtrToInt, ir.OpGEP:
		return first == ir.Ptr
	case ir.OpICmp:
		return allAre(first, v.args)
	case ir.OpSelect:
		return first == ir.I1 && allAre(v.typ, v.args[1:])
	}
	return len(v.args) == arity(v.op) && allAre(v.typ, v.args)
}

// compute returns the meaning of the instruction v.
func (p *path) compute(v *value) meaning {
	x, y := v.args[0], v.args[len(v.args)-1]
	m := meaning{undefined: never, start: number(64, 0), end: number(64, 0)}
	broken := never // a promise of the instruction's own is false
	switch v.op {
	case ir.OpSelect:
		return selection(x.meaning, v.args[1].meaning, y.meaning)
	case ir.OpFreeze:
		m = selection(meaning{bits: asBit(x.poison), poison: never}, p.anything(v.typ), x.meaning)
		m.poison = never
		return m
	case ir.OpGEP:
		m.start, m.end = x.start, x.end
		m.bits, broken = address(v)
	case ir.OpICmp:
		m.bits = asBit(holds(*v.pred, x.bits, y.bits))
		broken = and(v.flags.has(ir.SameSign), not(equal(isNegative(x.bits), isNegative(y.bits))))
	case ir.OpIntToPtr:
		m = p.anything(ir.Ptr)
		m.bits = resize(x.bits, 64, false)
	case ir.OpZExt, ir.OpSExt, ir.OpTrunc, ir.OpPtrToInt:
		m.bits = resize(x.bits, v.typ.Bits, v.op == ir.OpSExt)
		loses := func(signed bool) *term { return not(equal(resize(m.bits, x.typ.Bits, signed), x.bits)) }
		broken = or(and(v.flags.has(ir.NNeg), isNegative(x.bits)), wraps(v.flags, loses))
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		m.bits = ite(holds(v.op.MinMaxPred(), x.bits, y.bits), x.bits, y.bits)
	case ir.OpAbs:
		m.bits = ite(isNegative(x.bits), negate(x.bits), x.bits)
		broken = and(v.flags.has(ir.NSW), isNegative(m.bits))
	case ir.OpBSwap:
		m.bits = swapBytes(x.bits)
	case ir.OpFShl, ir.OpFShr:
		m.bits = funnelShift(v.op, x.bits, v.args[1].bits, y.bits)
	default:
		m.bits = apply(binaryOperators[v.op], x.bits, y.bits)
		broken = breaksPromise(v, x.bits, y.bits, m.bits)
		m.undefined = dividesBadly(v.op, x.meaning, y.meaning)
	}
	m.poison = broken
	for _, arg := range v.args {
		m.poison = or(m.poison, arg.poison)
	}
	return m
}

func asBit(condition *term) *term { return ite(condition, number(1, 1), number(1, 0)) }

func selection(condition, x, y meaning) meaning {
	first := not(isZero(condition.bits))
	return meaning{
		bits: ite(first, x.bits, y.bits), poison: or(condition.poison, ite(first, x.poison, y.poison)), undefined: never,
		start: ite(first, x.start, y.start), end: ite(first, x.end, y.end),
	}
}

func holds(pred ir.Pred, x, y *term) *term {
	switch pred.Unsigned() {
	case ir.EQ:
		return equal(x, y)
	case ir.NE:
		return not(equal(x, y))
	case ir.ULT:
		return less(x, y, pred.IsSigned())
	case ir.ULE:
		return atMost(x, y, pred.IsSigned())
	}
	return holds(pred.Swapped(), y, x)
}

// wraps says that a flag forbids what happens, to signed or to unsigned numbers.
func wraps(flags flagSet, happens func(signed bool) *term) *term {
	return or(and(flags.has(ir.NSW), happens(true)), and(flags.has(ir.NUW), happens(false)))
}

// breaksPromise says that a binary operation is poison though its operands are not.
func breaksPromise(v *value, x, y, result *term) *term {
	tooFar := atMost(number(y.width, uint64(y.width)), y, false)
	switch v.op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return wraps(v.flags, func(signed bool) *term { return overflows(binaryOperators[v.op], x, y, signed) })
	case ir.OpShl:
		return or(tooFar, wraps(v.flags, func(signed bool) *term { return overflows("bvshl", x, y, signed) }))
	case ir.OpLShr, ir.OpAShr:
		return or(tooFar, and(v.flags.has(ir.Exact), not(equal(apply("bvshl", result, y), x))))
	case ir.OpUDiv:
		return and(v.flags.has(ir.Exact), not(isZero(apply("bvurem", x, y))))
	case ir.OpSDiv:
		return and(v.flags.has(ir.Exact), not(isZero(apply("bvsrem", x, y))))
	}
	return and(v.flags.has(ir.Disjoint), not(isZero(apply("bvand", x, y))))
}

// dividesBadly says that op is a division with undefined behaviour. Poison may be any number.
func dividesBadly(op ir.Op, x, y meaning) *term {
	byZero := or(y.poison, isZero(y.bits))
	switch op {
	case ir.OpUDiv, ir.OpURem:
		return byZero
	case ir.OpSDiv, ir.OpSRem:
		width := x.bits.width
		mayBeLeast := or(x.poison, equal(x.bits, number(width, 1<<(width-1))))
		return or(byZero, and(mayBeLeast, equal(y.bits, number(width, ^uint64(0)))))
	}
	return never
}

// address returns what a GEP with one index computes, and whether that breaks its flags.
func address(v *value) (result, broken *term) {
	base, index := v.args[0], resize(v.args[1].bits, 64, true)
	size := number(64, uint64(v.elem.Size()))
	offset := apply("bvmul", index, size)
	result = apply("bvadd", base.bits, offset)

	isInside := func(x *term) *term { return and(atMost(base.start, x, false), atMost(x, base.end, false)) }
	leaves := and(not(isZero(index)), not(and(isInside(base.bits), isInside(result))))
	wrapsSigned := or(overflows("bvmul", index, size, true), not(equal(isNegative(offset), less(result, base.bits, false))))
	wrapsUnsigned := or(overflows("bvmul", index, size, false), overflows("bvadd", base.bits, offset, false))
	return result, or(
		and(v.flags.has(ir.InBounds), or(leaves, wrapsSigned)),
		and(v.flags.has(ir.NSW), wrapsSigned),
		and(v.flags.has(ir.NUW), wrapsUnsigned))
}

func swapBytes(x *term) *term {
	n := func(k int) *term { return number(x.width, uint64(k)) }
	result := n(0)
	for shift := 0; shift < x.width; shift += 8 {
		result = apply("bvor", apply("bvshl", result, n(8)), apply("bvand", apply("bvlshr", x, n(shift)), n(0xff)))
	}
	return result
}

// funnelShift relies on a width that is a power of two, and on a shift by the whole width giving zero.
func funnelShift(op ir.Op, high, low, amount *term) *term {
	width := number(high.width, uint64(high.width))
	left := apply("bvand", amount, number(high.width, uint64(high.width-1)))
	right := apply("bvsub", width, left)
	if op == ir.OpFShr {
		left, right = right, left
	}
	return apply("bvor", apply("bvshl", high, left), apply("bvlshr", low, right))
}
