package x86

import (
	"math/bits"
	"strings"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/mir"
)

// sse is the constraint that v is a float or a double.
func (*selector) sse(v *ir.Value) bool { return v.Type == ir.Float || v.Type == ir.Double }

func (r *selector) twice(x mir.Operand) mir.Operand { return r.emit(ADD, x, x) }

// extend returns the integer x, extended to width bytes.
func (r *selector) extend(x *ir.Value, signed bool, width uint8) mir.Operand {
	size := sizeOf(x.Type)
	switch {
	case x.Op == ir.OpConstInt && signed:
		return r.integer(x.Int(), width)
	case x.Op == ir.OpConstInt:
		return r.integer(int64(x.Uint()), width)
	case size >= width:
		return r.reg(x)
	case x.Type == ir.I1 && signed:
		return r.emitAt(width, NEG, r.extend(x, false, width))
	case signed && width == 8:
		return r.emitAt(size, MOVSXQ, r.regMemAt(size, x))
	case signed:
		return r.emitAt(size, MOVSX, r.regMemAt(size, x))
	case size == 4:
		return r.emitAt(4, MOVZXL, r.regMemAt(size, x))
	}
	return r.emitAt(size, MOVZX, r.regMemAt(size, x))
}

// zeroExtend and signExtend return x with no stray bits within the width at which it is computed.
func (r *selector) zeroExtend(x *ir.Value) mir.Operand { return r.extend(x, false, widthOf(x.Type)) }
func (r *selector) signExtend(x *ir.Value) mir.Operand { return r.extend(x, true, widthOf(x.Type)) }

// multiply multiplies by a constant, with up to two LEAs and shifts if it can.
func (r *selector) multiply(x *ir.Value, n int64) mir.Operand {
	isSmall := func(m int64) bool { return m == 3 || m == 5 || m == 9 }
	scaled := func(base, index mir.Operand, scale int64) mir.Operand {
		return r.emit(LEA, mir.Operand{Kind: mir.Memory, Reg: base.Reg, Index: index.Reg, Scale: uint8(scale)})
	}
	small := func(o mir.Operand, m int64) mir.Operand { return scaled(o, o, m-1) }
	shifted := func(o mir.Operand, power int64) mir.Operand {
		if power == 2 {
			return r.twice(o)
		}
		return r.emit(SHL, o, mir.ImmOp(int64(bits.TrailingZeros64(uint64(power)))))
	}
	switch power := n & -n; {
	case n <= 1:
	case n == power:
		return shifted(r.reg(x), n)
	case isSmall(n):
		return small(r.reg(x), n)
	case settings.PrefersSize(r.F.IR):
	case isSmall(n / power):
		return shifted(small(r.reg(x), n/power), power)
	case n&(n+1) == 0:
		o := r.reg(x)
		return r.emit(SUB, shifted(o, n+1), o)
	case (n-1)&(n-2) == 0:
		o := r.reg(x)
		return r.emit(ADD, shifted(o, n-1), o)
	default:
		for _, m := range [...]int64{3, 5, 9} {
			if n%m == 0 && isSmall(n/m) {
				return small(small(r.reg(x), m), n/m)
			}
			if scale := (n - 1) / m; (n-1)%m == 0 && isSmall(scale+1) {
				o := r.reg(x)
				return scaled(o, small(o, m), scale)
			}
		}
	}
	return r.emit(IMULI, r.regMem(x), mir.ImmOp(n))
}

// field extracts (x >> from) & mask, perhaps extended, where x has at least 32 bits and only the root uses the mask.
func (r *selector) field(v *ir.Value) (x *ir.Value, from, mask int64, ok bool) {
	if v.Op == ir.OpZExt && v.HasOneUse() {
		v = v.Arg(0)
	}
	if v.Op != ir.OpAnd || !v.HasOneUse() || v.Arg(0).Op != ir.OpLShr || v.Type.Bits < 32 || !r.IsNear(v.Arg(0)) {
		return nil, 0, 0, false
	}
	from, shifts := r.imm(v.Arg(0).Arg(1))
	mask, masks := r.imm(v.Arg(1))
	return v.Arg(0).Arg(0), from, mask, shifts && masks && mask > 0 && from >= 0 && from < 31
}

// scaledField multiplies such a field by a power of two, by shifting it less far.
func (r *selector) scaledField(x *ir.Value, from, mask, power int64) mir.Operand {
	o := r.reg(x)
	from -= int64(bits.TrailingZeros64(uint64(power)))
	if from > 0 {
		o = r.emitAt(sizeOf(x.Type), SHR, o, mir.ImmOp(from))
	}
	return r.emitAt(4, AND, o, mir.ImmOp(mask*power))
}

// highHalf returns an instruction of the root's block for the upper half of x*y, or nil.
func (r *selector) highHalf(x, y *ir.Value) *ir.Value {
	for _, v := range [...]*ir.Value{r.Root.Prev(), r.Root.Next()} {
		if v != nil && (v.Op == ir.OpUMulHigh || v.Op == ir.OpSMulHigh) && r.IsDemanded(v) &&
			(v.Arg(0) == x && v.Arg(1) == y || v.Arg(0) == y && v.Arg(1) == x) {
			return v
		}
	}
	return nil
}

// wideMultiply computes both halves of a product. Machine CSE merges the instructions for the two.
func (r *selector) wideMultiply(high *ir.Value) mir.Operand {
	x, y, op := high.Arg(0), high.Arg(1), MULWIDE
	if high.Op == ir.OpSMulHigh {
		op = IMULWIDE
	}
	return r.emit(op, r.reg(x), r.regMem(y))
}

// count returns a shift count, without the masking that the processor does anyway.
func (r *selector) count(n *ir.Value) mir.Operand {
	mask := uint64(widthOf(n.Type))*8 - 1
	if n.Op == ir.OpConstInt {
		return mir.ImmOp(int64(n.Uint() & mask))
	}
	for n.IsInstr() && r.IsNear(n) {
		switch {
		case n.Op == ir.OpZExt && n.Arg(0).Type != ir.I1, n.Op == ir.OpTrunc:
		case n.Op == ir.OpAnd && n.Arg(1).Op == ir.OpConstInt && n.Arg(1).Uint()&mask == mask:
		default:
			return r.reg(n)
		}
		n = n.Arg(0)
	}
	return r.reg(n)
}

// shift shifts with op, or with flexible, which takes its count in any register, if there is that.
func (r *selector) shift(op, flexible mir.Opcode, x mir.Operand, n *ir.Value) mir.Operand {
	count := r.count(n)
	if count.Kind == mir.Register && r.can(flexible) {
		op = flexible
	}
	return r.emit(op, x, count)
}

// reinterpret selects a bitcast of x to the root's type.
func (r *selector) reinterpret(x *ir.Value) mir.Operand {
	switch from, to := classOf(x.Type), classOf(r.Root.Type); {
	case from == to:
		return r.reg(x)
	case to == kreg:
		return r.mask(x)
	case from == kreg && x.Type.Len == 64:
		return r.emit(KTOQ, r.reg(x))
	case from == kreg:
		return r.emitAt(maskWidth(x.Type), KTO, r.reg(x))
	case to == xmm:
		return r.emit(MOVTOX, r.regMem(x))
	}
	return r.floatBits(x)
}

func (r *selector) integerToFloat(x mir.Operand, width uint8) mir.Operand {
	if r.Root.Type == ir.Float {
		return r.emitAt(width, CVTSI2SS, x)
	}
	return r.emitAt(width, CVTSI2SD, x)
}

func (r *selector) floatToInteger(x *ir.Value, width uint8) mir.Operand {
	op := CVTSD2SI
	if x.Type == ir.Float {
		op = CVTSS2SI
	}
	return r.emitAt(width, op, r.regMemAt(sizeOf(x.Type), x))
}

// signMask returns a vector whose lanes, of the root's scalar type, have only the sign bit set, or only clear.
func (r *selector) signMask(set bool) mir.Operand {
	size, rest, top := int(laneOf(r.Root.Type)), "\xff", "\x7f"
	if set {
		rest, top = "\x00", "\x80"
	}
	lanes := strings.Repeat(strings.Repeat(rest, size-1)+top, xmmBytes/size)
	return r.emit(MOVUPS, mir.MemOp(r.Symbol(mir.Symbol{Data: lanes})))
}
