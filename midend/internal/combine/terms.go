package combine

import (
	"math/bits"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// This file holds the constraints, extractors and small functions that the rules are written in.

// width returns the number of bits in a lane of v.
func width(v *ir.Value) uint64 { return uint64(v.Type.Scalar().Bits) }

// ones returns the largest unsigned number in a lane of v, and signBit its highest bit.
func ones(v *ir.Value) uint64    { return analysis.LowBits(int(width(v))) }
func signBit(v *ir.Value) uint64 { return 1 << (width(v) - 1) }

// unsigned and signed return the number in an immediate.
func unsigned(c *ir.Value) uint64 { return c.Splat().Uint() }
func signed(c *ir.Value) int64    { return c.Splat().Int() }

// number returns n as a constant of like's type.
func number[T int | int64 | uint64](like *ir.Value, n T) *ir.Value {
	return ir.ConstInt(like.Type, int64(n))
}

func boolean(like *ir.Value, truth bool) *ir.Value {
	return ir.ConstSplat(like.Type, ir.ConstBool(truth))
}

func isPowerOfTwo(n uint64) bool { return bits.OnesCount64(n) == 1 }

func log2(c *ir.Value) *ir.Value { return number(c, bits.TrailingZeros64(unsigned(c))) }

func nullIsValid(v *ir.Value) bool { return match.NullIsValid(v) }

func (*combiner) imm(v *ir.Value) bool {
	_, ok := match.Immediate(v)
	return ok && v.Type.Scalar() != ir.Ptr
}

func (r *combiner) pow2(v *ir.Value) bool { return r.imm(v) && isPowerOfTwo(unsigned(v)) }

// amount matches a constant that is a valid shift for its own type.
func (r *combiner) amount(v *ir.Value) bool { return r.imm(v) && unsigned(v) < width(v) }

func (*combiner) variable(v *ir.Value) bool    { return !v.IsConst() }
func (*combiner) bool(v *ir.Value) bool        { return v.Type.Scalar() == ir.I1 }
func (*combiner) nonNegative(v *ir.Value) bool { return analysis.IsNonNegative(v) }
func (*combiner) nonZero(v *ir.Value) bool     { return analysis.IsNonZero(v) }
func (*combiner) defined(v *ir.Value) bool     { return analysis.IsNeverPoison(v) }

// native matches a value whose lanes fill a register or a part of one that the machine can name.
func (*combiner) native(v *ir.Value) bool {
	return isPowerOfTwo(width(v)) && width(v) >= 8 && width(v) <= 64
}

// scaled matches x times a constant, as a mul or a shl.
func (r *combiner) scaled(v *ir.Value) (x *ir.Value, factor uint64, ok bool) {
	switch {
	case v.Op == ir.OpMul && r.imm(v.Arg(1)):
		return v.Arg(0), unsigned(v.Arg(1)), true
	case v.Op == ir.OpShl && r.amount(v.Arg(1)):
		return v.Arg(0), 1 << unsigned(v.Arg(1)), true
	}
	return nil, 0, false
}

// offset matches x plus a constant, as an add or a disjoint or.
func (r *combiner) offset(v *ir.Value) (x, c *ir.Value, ok bool) {
	if (v.Op == ir.OpAdd || v.Has(ir.Disjoint)) && r.imm(v.Arg(1)) {
		return v.Arg(0), v.Arg(1), true
	}
	return nil, nil, false
}

// wrapFlags returns the ways in which an add, or a disjoint or, is known not to wrap.
func wrapFlags(v *ir.Value) ir.Flags {
	if v.Has(ir.Disjoint) {
		return ir.NSW | ir.NUW
	}
	return v.Flags & (ir.NSW | ir.NUW)
}

// exactFlags returns those of NSW and NUW under which op on two immediates does not overflow.
func exactFlags(op ir.Op, c, d *ir.Value) ir.Flags {
	_, flags := analysis.ArithmeticRange(op, 0, analysis.RangeOf(c), analysis.RangeOf(d))
	return flags
}

// regrouped returns the flags that survive when outer(inner(x, c), d) becomes op(x, op(c, d)).
func regrouped(op ir.Op, outer, inner, c, d *ir.Value) ir.Flags {
	return wrapFlags(outer) & wrapFlags(inner) & exactFlags(op, c, d)
}

// resize converts the integer x to the type of like, extending with op.
func (r *combiner) resize(op ir.Op, x, like *ir.Value) *ir.Value {
	return r.builder.Resize(x, like.Type, op == ir.OpSExt)
}

// narrowed returns the constant of x's type that op extends to c, or nil.
func narrowed(op ir.Op, c, x *ir.Value) *ir.Value {
	shrink := ir.OpTrunc
	if op == ir.OpFPExt {
		shrink = ir.OpFPTrunc
	}
	if small := ir.FoldOp(shrink, x.Type, c); small != nil && ir.FoldOp(op, c.Type, small) == c {
		return small
	}
	return nil
}

// freelyInverted reports whether the complement of v costs no new instruction.
func freelyInverted(v *ir.Value) bool {
	return v.Splat().Op == ir.OpConstInt || v.Op == ir.OpXor && v.Arg(1).IsAllOnes() || (v.Op == ir.OpICmp || v.Op == ir.OpFCmp) && v.HasOneUse()
}

func (*combiner) invertible(v *ir.Value) bool { return freelyInverted(v) }

// not returns the complement of v.
func (r *combiner) not(v *ir.Value) *ir.Value { return r.builder.Not(v) }

// like repeats the operation of v, with its flags, on other operands.
func (r *combiner) like(v *ir.Value, args ...*ir.Value) *ir.Value {
	return r.builder.Like(v, v.Type, args...)
}
