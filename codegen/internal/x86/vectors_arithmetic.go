package x86

import (
	"math"

	"gocc/ir"
	"gocc/mir"
)

// This file lowers products, shifts, roundings and logic on vectors.

// fused returns x*y + z, and takes over the negation of an operand.
func (l vectorLowering) fused(x, y, z *ir.Value) *ir.Value {
	if y.Op == ir.OpFNeg {
		x, y = y, x
	}
	switch {
	case x.Op == ir.OpFNeg:
		return l.apply(FNMAP, z, x.Arg(0), y)
	case z.Op == ir.OpFNeg:
		return l.apply(FMSP, z.Arg(0), x, y)
	}
	return l.apply(FMAP, z, x, y)
}

// roundingModes are the immediates with which ROUNDP does each operation. Bit 3 suppresses the inexact flag.
var roundingModes = [1 << 8]uint8{ir.OpFloor: 9, ir.OpCeil: 10, ir.OpFTrunc: 11, ir.OpRint: 4, ir.OpNearbyInt: 12}

func (l vectorLowering) round(op ir.Op, x *ir.Value) *ir.Value {
	if sizeOf(x.Type) == zmmBytes {
		return l.apply(RNDSCALEP, x, immediate(int(roundingModes[op])))
	}
	return l.apply(ROUNDP, x, immediate(int(roundingModes[op])))
}

func (l vectorLowering) multiply(x, y *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	switch lane {
	case 1:
		x, y = l.ints(x, 2), l.ints(y, 2)
		odd := l.apply(PMULL, l.shiftBy(ir.OpLShr, x, 8), l.opConst(ir.OpAnd, y, 0xff00))
		return l.op(ir.OpOr, l.opConst(ir.OpAnd, l.apply(PMULL, x, y), 0xff), odd)
	case 8:
		return l.multiplyQuads(x, y)
	case 4:
		if product := l.multiplyWords(x, y); product != nil {
			return product
		}
	}
	if l.has(PMULL, lane) {
		return l.apply(PMULL, x, y)
	}
	even, odd := l.wideProducts(x, y)
	return l.inEachBlock(l.ints(even, 4), l.ints(odd, 4), 0, 4, 2, 6)
}

// multiplyQuads builds a product of 64-bit lanes from those of their halves, of which it often needs only one.
func (l vectorLowering) multiplyQuads(x, y *ir.Value) *ir.Value {
	unsigned, signed := unsignedBounds(32), signedBounds(32)
	switch isShort := [2]bool{unsigned.holds(x), unsigned.holds(y)}; {
	case isShort[0] && isShort[1]:
		return l.apply(PMULUDQ, lowerHalves(x), lowerHalves(y))
	case signed.holds(x) && signed.holds(y) && l.has(PMULDQ, 8):
		return l.apply(PMULDQ, lowerHalves(x), lowerHalves(y))
	case l.hasFor(PMULL, x.Type):
		return l.apply(PMULL, x, y)
	case isShort[0]:
		x, y = y, x
		fallthrough
	case isShort[1]:
		return l.withCrossTerm(x, y, l.apply(PMULUDQ, l.shiftBy(ir.OpLShr, x, 32), y))
	}
	cross := l.op(ir.OpAdd, l.apply(PMULUDQ, l.shiftBy(ir.OpLShr, x, 32), y), l.apply(PMULUDQ, l.shiftBy(ir.OpLShr, y, 32), x))
	return l.withCrossTerm(x, y, cross)
}

func (l vectorLowering) withCrossTerm(x, y, cross *ir.Value) *ir.Value {
	return l.op(ir.OpAdd, l.apply(PMULUDQ, x, y), l.shiftBy(ir.OpShl, cross, 32))
}

// lowerHalves returns x without a step that only extends the lower half of each 64-bit lane over the upper.
func lowerHalves(x *ir.Value) *ir.Value {
	isShiftByHalf := func(v *ir.Value, op ir.Op) bool { return v.Op == op && v.Arg(1) == ir.ConstInt(v.Type, 32) }
	switch {
	case x.Op == ir.OpAnd && x.Arg(1) == ir.ConstInt(x.Type, math.MaxUint32):
		return x.Arg(0)
	case isShiftByHalf(x, ir.OpAShr) && isShiftByHalf(x.Arg(0), ir.OpShl):
		return x.Arg(0).Arg(0)
	}
	return x
}

// wideProducts multiplies the even and the odd 32-bit lanes into 64 bits, unsigned.
func (l vectorLowering) wideProducts(x, y *ir.Value) (even, odd *ir.Value) {
	oddLanes := func(v *ir.Value) *ir.Value {
		if splatOf(v) != nil {
			return v
		}
		return l.inEachBlock(v, v, 1, 1, 3, 3)
	}
	return l.apply(PMULUDQ, x, y), l.apply(PMULUDQ, oddLanes(x), oddLanes(y))
}

func (l vectorLowering) multiplyHigh(x, y *ir.Value, signed bool) *ir.Value {
	if laneOf(x.Type) == 2 {
		return l.apply(map[bool]mir.Opcode{false: PMULHUW, true: PMULHW}[signed], x, y)
	}
	even, odd := l.wideProducts(x, y)
	high := l.ints(l.inEachBlock(l.ints(even, 4), l.ints(odd, 4), 1, 5, 3, 7), 4)
	if !signed {
		return high
	}
	// A negative factor was taken as 2^32 too large.
	excess := l.op(ir.OpAdd, l.op(ir.OpAnd, l.shiftBy(ir.OpAShr, x, 31), y), l.op(ir.OpAnd, l.shiftBy(ir.OpAShr, y, 31), x))
	return l.op(ir.OpSub, high, excess)
}

func (l vectorLowering) shift(op ir.Op, x, amounts *ir.Value) *ir.Value {
	lane := laneOf(x.Type)
	uniform, variable := shiftInstructions(op)
	switch n := splatOf(amounts); {
	case n != nil && n.Op == ir.OpConstInt:
		return l.shiftBy(op, x, int(n.Uint()%uint64(8*lane)))
	case l.hasFor(variable, x.Type):
		return l.apply(variable, x, amounts)
	case n != nil && l.has(uniform, lane):
		return l.apply(uniform, x, l.instr(MOVTOV, 4, x.Type, l.Resize(n, ir.I32, false)))
	case op == ir.OpShl && amounts.IsConst() && lane < 8:
		return l.multiply(x, l.Binary(ir.OpShl, 0, ir.ConstInt(x.Type, 1), amounts))
	}
	lanes := make([]*ir.Value, x.Type.Len)
	for i := range lanes {
		lanes[i] = l.Binary(op, 0, l.extract(x, i), l.extract(amounts, i))
	}
	return l.build(x.Type, lanes)
}

// shiftBy shifts each lane by the same constant.
func (l vectorLowering) shiftBy(op ir.Op, x *ir.Value, n int) *ir.Value {
	lane := laneOf(x.Type)
	uniform, _ := shiftInstructions(op)
	switch {
	case n == 0:
		return x
	case x.IsConst():
		return l.opConst(op, x, int64(n))
	case op == ir.OpShl && n == 1:
		return l.op(ir.OpAdd, x, x)
	case l.hasFor(uniform, x.Type):
		return l.apply(uniform, x, immediate(n))
	case op == ir.OpAShr:
		// Flipping the sign bit where it has landed, and subtracting it, spreads it upwards.
		sign := int64(uint64(1) << (8*int(lane) - 1 - n))
		return l.opConst(ir.OpSub, l.opConst(ir.OpXor, l.shiftBy(ir.OpLShr, x, n), sign), sign)
	}
	// Bytes move as words, less the bits that cross over.
	kept := l.opConst(op, ir.ConstInt(x.Type, -1), int64(n))
	return l.op(ir.OpAnd, l.ints(l.shiftBy(op, l.ints(x, 2), n), 1), kept)
}

// funnelShift lowers an fshl or fshr that the machine supports.
func (l vectorLowering) funnelShift(v *ir.Value) *ir.Value {
	high, low, amounts := v.Arg(0), v.Arg(1), v.Arg(2)
	bits, isLeft := v.Type.Elem.Bits, v.Op == ir.OpFShl
	rotates := high == low && l.hasFor(PROLV, v.Type)
	if by := amounts.Splat(); by.Op == ir.OpConstInt {
		left := int(by.Uint() % uint64(bits))
		switch {
		case left == 0 && isLeft:
			return high
		case left == 0:
			return low
		case !isLeft:
			left = bits - left
		}
		switch {
		case rotates:
			return l.apply(PROL, high, immediate(left))
		case l.hasFor(PSHLD, v.Type):
			return l.apply(PSHLD, high, low, immediate(left))
		}
		return l.moveBytes(high, func(i int) int { return (i + (bits-left)/8) % (bits / 8) })
	}
	switch {
	case rotates && isLeft:
		return l.apply(PROLV, high, amounts)
	case rotates:
		return l.apply(PRORV, high, amounts)
	case isLeft:
		return l.apply(PSHLDV, high, low, amounts)
	}
	return l.apply(PSHRDV, low, high, amounts)
}

// moveBytes returns x with byte i of each lane taken from byte from(i) of that lane.
func (l vectorLowering) moveBytes(x *ir.Value, from func(i int) int) *ir.Value {
	lane, mask := int(laneOf(x.Type)), make([]int, sizeOf(x.Type))
	for i := range mask {
		mask[i] = i - i%lane + from(i%lane)
	}
	bytes := l.ints(x, 1)
	return l.shuffle(bytes, bytes, mask)
}

// A logicTree is logic on up to three vectors, as the truth table that PTERNLOG takes.
type logicTree struct {
	leaves     []*ir.Value
	operations int
}

// leafColumns are the truth tables of the three operands themselves.
var leafColumns = [3]uint8{0xf0, 0xcc, 0xaa}

// add takes in the operations of v that nothing else uses, while the leaves last, and returns the table of v.
func (t *logicTree) add(v *ir.Value, isRoot bool) (table uint8, fits bool) {
	const mostOperations = 6
	isOwn := isRoot || v.HasOneUse()
	for v.Op == ir.OpBitcast && v.Arg(0).Type.IsVector() {
		v = v.Arg(0)
		isOwn = isOwn && v.HasOneUse()
	}
	if v.IsAllOnes() {
		return 0xff, true
	}
	if isLogic := v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpXor; isLogic && isOwn && t.operations < mostOperations {
		before := *t
		t.operations++
		x, xFits := t.add(v.Arg(0), false)
		y, yFits := t.add(v.Arg(1), false)
		if xFits && yFits {
			return map[ir.Op]uint8{ir.OpAnd: x & y, ir.OpOr: x | y, ir.OpXor: x ^ y}[v.Op], true
		}
		*t = before
	}
	for i, leaf := range t.leaves {
		if leaf == v {
			return leafColumns[i], true
		}
	}
	if len(t.leaves) == len(leafColumns) || isRoot {
		return 0, false
	}
	t.leaves = append(t.leaves, v)
	return leafColumns[len(t.leaves)-1], true
}

// ternaryLogic returns one instruction for v and the logic that feeds it, or nil if that saves nothing.
func (l vectorLowering) ternaryLogic(v *ir.Value) *ir.Value {
	quads := intsLike(v.Type, 8)
	if !l.hasFor(PTERNLOG, quads) {
		return nil
	}
	var tree logicTree
	table, fits := tree.add(v, true)
	if !fits || len(tree.leaves) < len(leafColumns) {
		return nil
	}
	x := mapParts(tree.leaves, func(leaf *ir.Value) *ir.Value { return l.as(leaf, quads) })
	return l.apply(PTERNLOG, x[0], x[1], x[2], immediate(int(table)))
}
