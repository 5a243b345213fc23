package x86

import (
	"strings"

	"gocc/ir"
)

// This file lowers the intrinsics that are not one instruction on their operands as they come.

// compareLanes lowers the comparisons of floating-point lanes by an immediate. They lose only whether a quiet NaN raises a flag.
func (c *intrinsicCall) compareLanes(intrinsicRow) *ir.Value {
	t, holds := c.call.Type, c.Cmp(floatPredicates[c.constant(2)%16], c.arg(0), c.arg(1))
	if isMask(t) {
		return c.Binary(ir.OpAnd, 0, holds, c.arg(3))
	}
	return c.Cast(ir.OpBitcast, c.Cast(ir.OpSExt, holds, intsLike(t, laneOf(t))), t)
}

func (c *intrinsicCall) compareFirstLanes(intrinsicRow) *ir.Value {
	t := c.call.Type
	if t.IsVector() && (c.constant(2) < 8 || c.features.includes(avx)) {
		return c.scalar(intrinsicRow{op: CMPS, layout: "123"})
	}
	_, name, _ := strings.Cut(strings.TrimSuffix(c.stem, "1"), "comi")
	orderings := map[string]ir.Pred{"eq": ir.FOEQ, "lt": ir.FOLT, "le": ir.FOLE, "gt": ir.FOGT, "ge": ir.FOGE, "neq": ir.FUNE}
	pred, isNamed := orderings[name]
	if !isNamed {
		pred = floatPredicates[c.constant(2)%16]
	}
	holds := c.Cmp(pred, c.firstLane(c.arg(0)), c.firstLane(c.arg(1)))
	switch {
	case t.IsVector():
		lane := c.Cast(ir.OpBitcast, c.Cast(ir.OpSExt, holds, ir.Int(t.Elem.Bits)), t.Elem)
		return c.InsertElement(c.arg(0), lane, ir.ConstInt(ir.I64, 0))
	case t == ir.I8:
		return c.Binary(ir.OpAnd, 0, c.Cast(ir.OpZExt, holds, t), c.arg(3))
	}
	return c.Cast(ir.OpZExt, holds, t)
}

func (c *intrinsicCall) classifyFirstLane(intrinsicRow) *ir.Value {
	x := c.firstLane(c.arg(0))
	bits := c.Cast(ir.OpBitcast, c.emit(KCLASSS, sizeOf(x.Type), ir.Vector(ir.I1, 16), x, c.arg(1)), ir.I16)
	return c.Binary(ir.OpAnd, 0, c.Cast(ir.OpTrunc, bits, ir.I8), c.arg(2))
}

// fixUpFirstLane lowers the one instruction on first lanes that takes the others from its second operand.
func (c *intrinsicCall) fixUpFirstLane(row intrinsicRow) *ir.Value {
	fixed := c.scalar(intrinsicRow{op: row.op, layout: "1234kr"})
	return c.InsertElement(c.arg(1), c.firstLane(fixed), ir.ConstInt(ir.I64, 0))
}

// integersToFloats lowers a conversion with a rounding mode.
func (c *intrinsicCall) integersToFloats(intrinsicRow) *ir.Value {
	op := map[string]ir.Op{"sitofp": ir.OpSIToFP, "uitofp": ir.OpUIToFP}[c.stem]
	return c.packed(intrinsicRow{op: conversions()[conversion{op, c.arg(0).Type.Elem, c.call.Type.Elem}], layout: "1r"})
}

// shiftByInteger shifts all lanes by one count. One that is not below their width leaves zeros, or the sign.
func (c *intrinsicCall) shiftByInteger(row intrinsicRow) *ir.Value {
	x, count := c.arg(0), c.arg(1)
	if count.Op == ir.OpConstInt {
		count = immediate(int(min(count.Uint(), 255)))
	} else {
		count = c.instr(MOVTOV, 4, intVector(4), count)
	}
	return c.emit(forSize(row.op, c.size()), laneOf(x.Type), x.Type, x, count)
}

func (c *intrinsicCall) onMaskBits(intrinsicRow) *ir.Value {
	x, y := c.maskBits(c.arg(0)), c.maskBits(c.arg(1))
	switch c.stem {
	case "kadd":
		return c.Cast(ir.OpBitcast, c.Binary(ir.OpAdd, 0, x, y), c.call.Type)
	case "ktestc":
		x = c.Not(x)
	}
	return c.Cast(ir.OpZExt, c.Cmp(ir.EQ, c.Binary(ir.OpAnd, 0, x, y), ir.Zero(x.Type)), c.call.Type)
}

func (c *intrinsicCall) permuteLanes(intrinsicRow) *ir.Value {
	if laneOf(c.call.Type) <= 2 {
		return c.packed(intrinsicRow{op: PERMSMALL, layout: "21"})
	}
	return c.packed(intrinsicRow{op: PERM, layout: "21"})
}

// squeeze lowers compress and expand.
func (c *intrinsicCall) squeeze(row intrinsicRow) *ir.Value {
	t := c.call.Type
	return c.emit(forSize(row.op, c.size()), laneOf(t), t, c.arg(1), c.arg(0), c.maskBits(c.arg(2)))
}

func (c *intrinsicCall) checksum(intrinsicRow) *ir.Value {
	op := CRC32
	if c.call.Type == ir.I64 {
		op = CRC32Q
	}
	return c.packed(intrinsicRow{op: op, layout: "12", widthFrom: 1})
}

// withCarry adds or subtracts in twice the width, where the upper half is the carry.
func (c *intrinsicCall) withCarry(intrinsicRow) *ir.Value {
	op, t := map[string]ir.Op{"addcarry": ir.OpAdd, "subborrow": ir.OpSub}[c.stem], c.arg(1).Type
	wide := func(x *ir.Value) *ir.Value { return c.Cast(ir.OpZExt, x, ir.Int(2*t.Bits)) }
	carry := c.Cmp(ir.NE, c.arg(0), ir.Zero(c.arg(0).Type))
	exact := c.Binary(op, 0, c.Binary(op, 0, wide(c.arg(1)), wide(c.arg(2))), wide(carry))
	carry = c.Cast(ir.OpTrunc, c.Binary(ir.OpLShr, 0, exact, ir.ConstInt(exact.Type, int64(t.Bits))), ir.I1)
	return c.pair(c.Cast(ir.OpZExt, carry, ir.I8), c.Cast(ir.OpTrunc, exact, t))
}

// pair returns the result of a call that has two.
func (c *intrinsicCall) pair(first, second *ir.Value) *ir.Value {
	if c.call.Type != ir.Struct(first.Type, second.Type) {
		c.fail("has a result of the wrong type")
	}
	return c.InsertValue(c.InsertValue(ir.Poison(c.call.Type), first, 0), second, 1)
}

func (c *intrinsicCall) random(row intrinsicRow) *ir.Value {
	t := c.call.Type.Member(0)
	results := c.emit(row.op, sizeOf(t), ir.Struct(t, ir.I1), immediate(int(condB)))
	return c.pair(c.ExtractValue(results, 0), c.Cast(ir.OpZExt, c.ExtractValue(results, 1), ir.I32))
}

// readPair lowers an instruction that leaves 64 bits in edx and eax.
func (c *intrinsicCall) readPair(row intrinsicRow) *ir.Value {
	t := ir.Struct(ir.I32, ir.I32)
	if row.op == RDTSCP {
		t = ir.Struct(ir.I32, ir.I32, ir.I32)
	}
	results := c.emit(row.op, 4, t, c.args...)
	half := func(i int) *ir.Value { return c.Cast(ir.OpZExt, c.ExtractValue(results, i), ir.I64) }
	whole := c.Binary(ir.OpOr, 0, half(0), c.Binary(ir.OpShl, 0, half(1), ir.ConstInt(ir.I64, 32)))
	if row.op == RDTSCP {
		return c.pair(whole, c.ExtractValue(results, 2))
	}
	return whole
}

// accessFlags reads or writes the flags. They go by way of the stack, which only assembly may push on.
func (c *intrinsicCall) accessFlags(intrinsicRow) *ir.Value {
	asm := ir.InlineAsm{Template: "pushfq; popq $0", Constraints: "=r", SideEffect: true, AlignStack: true}
	var params []*ir.Type
	if c.call.Type == ir.Void {
		asm.Template, asm.Constraints, params = "pushq $0; popfq", "r,~{flags}", []*ir.Type{c.arg(0).Type}
	}
	return c.Call(ir.FuncType(c.call.Type, params, false), ir.ConstInlineAsm(asm), c.args[:len(params)]...)
}
