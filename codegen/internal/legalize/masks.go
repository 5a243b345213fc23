package legalize

import (
	"slices"

	"gocc/ir"
)

// A mask, which is a vector of i1, has whichever of two forms suits the operation that made it:
//
//   - In lanes: vector registers in which each lane is all ones or all zeros, at any width.
//   - In bits: the machine's mask registers, if it has them. These parts are vectors of i1 themselves.
//
// Each user asks for the form that it needs. Across a phi or a call, a mask is in lanes.

func isInBits(parts []*ir.Value) bool { return isMask(parts[0].Type) }

// carrier returns a register for n lanes that compares to a mask register, or nil. Only if there is one are n lanes ever in bits.
func (p vectors) carrier(n int) *ir.Type {
	for _, lane := range [...]*ir.Type{ir.I8, ir.I16, ir.I32, ir.I64} {
		if register, _ := p.registersFor(lane, n); p.target.HasMask(register) {
			return register
		}
	}
	return nil
}

// mask returns the parts of the mask v in lanes of the given width.
func (p vectors) mask(s *splitter, v *ir.Value, width int) []*ir.Value {
	n := v.Type.Len
	if v.IsConst() {
		return s.parts(s.Cast(ir.OpSExt, definedBits(v, 0, n), ir.Vector(ir.Int(width), n)))
	}
	parts := s.parts(v)
	if isInBits(parts) {
		register, _ := p.registersFor(ir.Int(width), n)
		if !p.target.HasMask(register) {
			register = p.carrier(n)
		}
		bits := s.Regroup(parts, n, register.Len)
		parts = generate(len(bits), func(i int) *ir.Value { return s.Cast(ir.OpSExt, bits[i], register) })
	}
	switch now := parts[0].Type.Elem.Bits; {
	case now < width:
		return p.cast(s, ir.OpSExt, parts, n, ir.Int(width), true)
	case now > width:
		return p.cast(s, ir.OpTrunc, parts, n, ir.Int(width), true)
	}
	return parts
}

// definedBits returns n lanes of a constant mask from the given one on, with false for what is undefined or past its end.
func definedBits(v *ir.Value, first, n int) *ir.Value {
	return ir.ConstVector(generate(n, func(i int) *ir.Value { return ir.ConstBool(first+i < v.Type.Len && v.Member(first+i).IsOne()) })...)
}

// maskInBits returns the parts of the mask v in bits, for registers of a type that has masks.
func (p vectors) maskInBits(s *splitter, v *ir.Value, register *ir.Type) []*ir.Value {
	n := v.Type.Len
	if v.IsConst() {
		return generate((n+register.Len-1)/register.Len, func(i int) *ir.Value { return definedBits(v, i*register.Len, register.Len) })
	}
	if parts := s.parts(v); isInBits(parts) {
		return s.Regroup(parts, n, register.Len)
	}
	lanes := p.mask(s, v, register.Elem.Bits)
	return generate(len(lanes), func(i int) *ir.Value { return s.Cmp(ir.SLT, lanes[i], ir.Zero(lanes[i].Type)) })
}

// inLanes returns the parts of any vector, and of a mask in lanes.
func (p vectors) inLanes(s *splitter, v *ir.Value) []*ir.Value {
	if parts := s.parts(v); !isInBits(parts) {
		return parts
	}
	return p.conform(s, v)
}

func firstVariable(values []*ir.Value) *ir.Value {
	return values[max(slices.IndexFunc(values, func(v *ir.Value) bool { return !v.IsConst() }), 0)]
}

// alike returns the parts of values of one type; for masks, in the form of the first that is not constant.
func (p vectors) alike(s *splitter, values ...*ir.Value) [][]*ir.Value {
	if !isInBits(s.parts(firstVariable(values))) {
		return p.alikeInLanes(s, values...)
	}
	register := p.carrier(values[0].Type.Len)
	return generate(len(values), func(i int) []*ir.Value { return p.maskInBits(s, values[i], register) })
}

// alikeInLanes is like alike, but never in bits.
func (p vectors) alikeInLanes(s *splitter, values ...*ir.Value) [][]*ir.Value {
	if !isMask(values[0].Type) {
		return generate(len(values), func(i int) []*ir.Value { return s.parts(values[i]) })
	}
	width := p.inLanes(s, firstVariable(values))[0].Type.Elem.Bits
	return generate(len(values), func(i int) []*ir.Value { return p.mask(s, values[i], width) })
}

func (p vectors) compare(s *splitter, v *ir.Value) []*ir.Value {
	x, y := s.parts(v.Arg(0)), s.parts(v.Arg(1))
	if p.target.HasMask(x[0].Type) {
		return generate(len(x), func(i int) *ir.Value { return s.Cmp(v.Pred, x[i], y[i]) })
	}
	// The comparison and its extension to a mask are one instruction.
	compare := func(args []*ir.Value) *ir.Value {
		t := args[0].Type
		return s.Cast(ir.OpSExt, s.Cmp(v.Pred, args[0], args[1]), t.WithScalar(ir.Int(t.Elem.Bits)))
	}
	return s.inPieces(p.operationBits(v), v.Type.Len, compare, x, y)
}

// blend does a select of single lanes.
func (p vectors) blend(s *splitter, v *ir.Value) []*ir.Value {
	cond, n, arms := v.Arg(0), v.Type.Len, p.alike(s, v.Arg(1), v.Arg(2))
	x, y, register := arms[0], arms[1], arms[0][0].Type
	switch {
	case isMask(register):
		masks := p.maskInBits(s, cond, p.carrier(n))
		return generate(len(x), func(i int) *ir.Value { return s.mixBits(masks[i], x[i], y[i]) })
	case p.target.HasMask(register) && isInBits(s.parts(cond)):
		masks := p.maskInBits(s, cond, register)
		return generate(len(x), func(i int) *ir.Value { return s.Select(masks[i], x[i], y[i]) })
	}
	masks := p.mask(s, cond, register.Elem.Bits)
	blend := func(args []*ir.Value) *ir.Value {
		mask, t := args[0], args[1].Type
		if blended := p.target.Blend(&s.Builder, mask, args[1], args[2]); blended != nil {
			return blended
		}
		return s.Cast(ir.OpBitcast, s.mixBits(mask, s.Cast(ir.OpBitcast, args[1], mask.Type), s.Cast(ir.OpBitcast, args[2], mask.Type)), t)
	}
	return s.inPieces(p.target.OperationBits(ir.OpAnd, masks[0].Type.Elem, false), n, blend, masks, x, y)
}

// mixBits returns (x & mask) | (y & ^mask).
func (s *splitter) mixBits(mask, x, y *ir.Value) *ir.Value {
	return s.simplified(ir.OpOr, s.simplified(ir.OpAnd, x, mask), s.simplified(ir.OpAnd, s.Not(mask), y))
}

// leastMaskBits is the narrowest integer that a mask register is moved to or from.
const leastMaskBits = 8

// readableMask returns the mask v in registers that bitsOf can read.
func (p vectors) readableMask(s *splitter, v *ir.Value) []*ir.Value {
	parts := s.parts(v)
	switch register := parts[0].Type; {
	case isMask(register):
		return parts
	case p.target.HasMask(register):
		return p.maskInBits(s, v, register)
	default:
		return s.Pieces(parts, v.Type.Len, p.shuffleBits(register.Elem))
	}
}

// bitsOf returns an integer that starts with a bit for each lane of a part of a mask. After those of a short one, any bits may follow.
func (p vectors) bitsOf(s *splitter, part *ir.Value) *ir.Value {
	if !isMask(part.Type) {
		return p.target.SignBits(&s.Builder, part)
	}
	part = s.Regroup(one(part), part.Type.Len, max(part.Type.Len, leastMaskBits))[0]
	if part.Op == ir.OpBitcast {
		return part.Arg(0)
	}
	return s.Cast(ir.OpBitcast, part, ir.Int(part.Type.Len))
}

// maskOfBits returns, in bits, the mask of the first n bits of the integer x.
func (p vectors) maskOfBits(s *splitter, x *ir.Value, n int) []*ir.Value {
	size := max(p.carrier(n).Len, leastMaskBits)
	if x.Op == ir.OpTrunc {
		x = x.Arg(0) // what it drops lands in spare lanes
	}
	return generate((n+size-1)/size, func(i int) *ir.Value {
		return s.Cast(ir.OpBitcast, s.Resize(s.shiftBy(ir.OpLShr, x, i*size), ir.Int(size), false), ir.Vector(ir.I1, size))
	})
}

// shuffleBitMask does a shuffle that takes a run of lanes from a mask in bits, and fills up with zeros; or returns nil.
func (p vectors) shuffleBitMask(s *splitter, v *ir.Value) []*ir.Value {
	x, mask, n := v.Arg(0), v.Mask(), v.Type.Len
	if !isMask(x.Type) || !isInBits(s.parts(x)) || p.carrier(n) == nil || mask[0] < 0 || mask[0] >= x.Type.Len {
		return nil
	}
	first, run := mask[0], 1
	for run < n && mask[run] == first+run && first+run < x.Type.Len {
		run++
	}
	isOther := func(m int) bool { return m >= 0 && (m < x.Type.Len || !v.Arg(1).IsZero()) }
	switch {
	case slices.ContainsFunc(mask[run:], isOther):
		return nil
	case first == 0 && (run == n || slices.Max(mask[run:]) < 0 && n <= p.carrier(n).Len):
		return s.Regroup(s.parts(x), run, p.carrier(n).Len)
	}
	bits := s.Resize(s.shiftBy(ir.OpLShr, p.toInteger(s, x), first), ir.Int(run), false)
	return p.maskOfBits(s, s.Resize(bits, ir.Int(n), false), n)
}
