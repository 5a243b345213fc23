package x86

import (
	"math/bits"

	"gocc/ir"
	"gocc/mir"
)

// flags sets the flags for the i1 c, and returns the condition under which it is true.
// Nothing that might need code may be asked for between this and the flags' use.
func (r *selector) flags(c *ir.Value) mir.Cond {
	if c.IsInstr() && (r.IsNear(c) || c.Op == ir.OpICmp && c.Arg(1).IsConst()) {
		if cond, ok := r.flagsRule(c); ok {
			return cond
		}
	}
	return r.testSelf(condNE, c)
}

// compare is like flags for an icmp or fcmp, which it always computes.
func (r *selector) compare(c *ir.Value) mir.Cond {
	cond, _ := r.flagsRule(c)
	return cond
}

func (r *selector) testSelf(cond mir.Cond, x *ir.Value) mir.Cond {
	width := sizeOf(x.Type)
	if o := r.regMemAt(width, x); o.Kind == mir.Memory {
		r.emitAt(width, CMP, o, mir.ImmOp(0))
	} else {
		r.emitAt(width, TEST, o, o)
	}
	return cond
}

func (r *selector) testMask(p ir.Pred, x, y *ir.Value) mir.Cond {
	if x.IsConst() || r.IsFoldableLoad(y) {
		x, y = y, x
	}
	width := sizeOf(x.Type)
	if y.Op != ir.OpConstInt {
		r.emitAt(width, TEST, r.regMemAt(width, x), r.reg(y))
		return condOf(p)
	}
	switch mask := y.Uint(); {
	case mask>>8 == 0:
		r.emitAt(1, TEST, r.regMemAt(1, x), mir.ImmOp(int64(mask)))
	case mask>>32 == 0 && (width >= 4 || !r.IsFoldableLoad(x)):
		r.emitAt(4, TEST, r.regMemAt(4, x), mir.ImmOp(int64(int32(mask))))
	case bits.OnesCount64(mask) == 1 && width == 8:
		return r.testBit(p, x, ir.ConstInt(ir.I64, int64(bits.TrailingZeros64(mask))))
	default:
		r.emitAt(width, TEST, r.regMemAt(width, x), r.regImm(y))
	}
	return condOf(p)
}

// testBit compares bit n of x with zero.
func (r *selector) testBit(p ir.Pred, x, n *ir.Value) mir.Cond {
	r.emitAt(widthOf(x.Type), BT, r.reg(x), r.count(n))
	if p == ir.EQ {
		return condAE
	}
	return condB
}

func (r *selector) compareIntegers(p ir.Pred, x, y *ir.Value) mir.Cond {
	if x.Op == ir.OpConstInt {
		p, x, y = p.Swapped(), y, x
	}
	width := sizeOf(x.Type)
	if r.IsFoldableLoad(y) {
		r.emitAt(width, CMP, r.reg(x), r.regMemAt(width, y))
	} else {
		r.emitAt(width, CMP, r.regMemAt(width, x), r.regImm(y))
	}
	return condOf(p)
}

// compareFloats does the comparison c of x and y. It relies on unordered operands setting the zero, parity and carry flags.
func (r *selector) compareFloats(c, x, y *ir.Value) mir.Cond {
	p, onStack, inRegisters := c.Pred, FUCOMIP, UCOMIS
	if c.Has(ir.Signaling) {
		onStack, inRegisters = FCOMIP, COMIS
	}
	switch p {
	case ir.FFalse, ir.FTrue:
		return r.testSelf(condNE, ir.ConstBool(p == ir.FTrue))
	case ir.FOLT, ir.FOLE, ir.FUGT, ir.FUGE:
		p, x, y = p.Swapped(), y, x
	}
	if width := sizeOf(x.Type); x.Type == ir.X86FP80 {
		r.push(y)
		r.push(x)
		r.emit(onStack)
	} else {
		r.emitAt(width, inRegisters, r.reg(x), r.regMemAt(width, y))
	}
	return [...]mir.Cond{
		ir.FOEQ: condOrderedEqual, ir.FUNE: condUnorderedOrUnequal, ir.FONE: condNE, ir.FUEQ: condE,
		ir.FOGT: condA, ir.FOGE: condAE, ir.FULT: condB, ir.FULE: condBE, ir.FORD: condNP, ir.FUNO: condP,
	}[p]
}

// boolean returns 1 if cond holds and 0 if not.
func (r *selector) boolean(cond mir.Cond) mir.Operand {
	switch cond {
	case condOrderedEqual:
		return r.emitAt(4, AND, r.boolean(condE), r.boolean(condNP))
	case condUnorderedOrUnequal:
		return r.emitAt(4, OR, r.boolean(condNE), r.boolean(condP))
	}
	result := r.emitAt(1, SETCC)
	r.Last().Cond = cond
	return result
}

// move returns x if cond holds and y if not. Only x may be in memory.
func (r *selector) move(width uint8, cond mir.Cond, x, y mir.Operand) mir.Operand {
	switch cond {
	case condOrderedEqual:
		return r.move(width, condP, y, r.move(width, condE, x, y))
	case condUnorderedOrUnequal:
		return r.move(width, condP, x, r.move(width, condNE, x, y))
	}
	result := r.emitAt(width, CMOV, y, x)
	r.Last().Cond = cond
	return result
}

// choose selects a select. What is not in a general register visits one, or is blended.
func (r *selector) choose(c, x, y *ir.Value) mir.Operand {
	switch {
	case classOf(x.Type) == gpr:
		ifTrue, ifFalse := r.regMem(x), r.reg(y)
		return r.move(r.width, r.flags(c), ifTrue, ifFalse)
	case r.sse(x) && (x.Op == ir.OpPhi || y.Op == ir.OpPhi):
		// A loop may be waiting for this value, and the visit takes several times as long as a blend.
		return r.blend(r.emit(MOVTOX, r.extend(c, true, r.width)), x, y)
	case r.sse(x):
		ifTrue, ifFalse := r.floatBits(x), r.floatBits(y)
		return r.emit(MOVTOX, r.move(r.width, r.flags(c), ifTrue, ifFalse))
	}
	mask := r.emitAt(4, MOVTOV, r.extend(c, true, 4))
	return r.blend(r.emit(PSHUFD, mask, mir.ImmOp(0)), x, y)
}

func (r *selector) floatBits(x *ir.Value) mir.Operand {
	if x.Op == ir.OpConstFloat {
		lo, _ := x.FloatBits()
		return r.integer(int64(lo), sizeOf(x.Type))
	}
	return r.emitAt(widthOf(x.Type), MOVFROMX, r.reg(x))
}

// blend returns the bits of x where mask has ones, and those of y elsewhere.
func (r *selector) blend(mask mir.Operand, x, y *ir.Value) mir.Operand {
	switch {
	case y.IsZero():
		return r.emit(ANDPS, mask, r.reg(x))
	case x.IsZero():
		return r.emit(ANDNPS, mask, r.reg(y))
	}
	return r.emit(ORPS, r.emit(ANDPS, r.reg(x), mask), r.emit(ANDNPS, mask, r.reg(y)))
}

// maskForm returns the immediate with which CMPS and CMPP compute p, and whether they need the operands exchanged.
func maskForm(p ir.Pred) (immediate int64, swapped, ok bool) {
	for i, native := range [...]ir.Pred{ir.FOEQ, ir.FOLT, ir.FOLE, ir.FUNO, ir.FUNE, ir.FUGE, ir.FUGT, ir.FORD} {
		if p == native || p.Swapped() == native {
			return int64(i), p != native, true
		}
	}
	return 0, false, false
}

func hasMaskForm(p ir.Pred) bool {
	_, _, ok := maskForm(p)
	return ok
}

func (r *selector) compareToMask(c *ir.Value) mir.Operand {
	x, y := c.Arg(0), c.Arg(1)
	immediate, swapped, _ := maskForm(c.Pred)
	if swapped {
		x, y = y, x
	}
	return r.emit(CMPS, r.reg(x), r.regMem(y), mir.ImmOp(immediate))
}

// setsCarry reports whether withCarry can put the icmp c in the carry flag.
func (*selector) setsCarry(c *ir.Value) bool {
	return c.Pred == ir.ULT || c.Pred == ir.UGT || c.Pred == ir.EQ && c.Arg(1).IsZero()
}

// withCarry adds or subtracts the icmp c, with op, which is ADC or SBB.
func (r *selector) withCarry(op mir.Opcode, x, c *ir.Value) mir.Operand {
	a, b := c.Arg(0), c.Arg(1)
	switch c.Pred {
	case ir.UGT:
		a, b = b, a
	case ir.EQ:
		b = ir.ConstInt(a.Type, 1)
	}
	first, second := x, ir.ConstInt(x.Type, 0)
	if x.HasOneUse() && x.Block() == r.Root.Block() && (op == ADC && x.Op == ir.OpAdd || op == SBB && x.Op == ir.OpSub) {
		first, second = x.Arg(0), x.Arg(1)
	}
	left, right := r.reg(first), r.operand(second)
	r.emitAt(sizeOf(a.Type), CMP, r.reg(a), r.operandAt(sizeOf(a.Type), b))
	result := r.emit(op, left, right)
	r.Last().Cond = condB
	return result
}

// withOverflow selects an operation that also yields whether cond holds after it.
func (r *selector) withOverflow(v *ir.Value, op mir.Opcode, cond mir.Cond, x, y *ir.Value) mir.Operand {
	r.width = widthOf(x.Type)
	right := r.regMem
	if op == ADD || op == SUB {
		right = r.operand
	}
	result := r.emit(op, r.reg(x), right(y))
	r.BindParts(v, result, r.boolean(cond))
	return mir.Operand{}
}
