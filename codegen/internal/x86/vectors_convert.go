package x86

import (
	"cmp"
	"math/bits"
	"sync"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/mir"
)

// A conversion is one of lanes of one type to another.
type conversion struct {
	op       ir.Op
	from, to *ir.Type
}

// conversions has the instruction for each conversion with floating point that is one.
var conversions = sync.OnceValue(func() map[conversion]mir.Opcode {
	return map[conversion]mir.Opcode{
		{ir.OpFPExt, ir.Float, ir.Double}: CVTPS2PD, {ir.OpFPTrunc, ir.Double, ir.Float}: CVTPD2PS,
		{ir.OpSIToFP, ir.I32, ir.Float}: CVTDQ2PS, {ir.OpUIToFP, ir.I32, ir.Float}: CVTUDQ2PS,
		{ir.OpSIToFP, ir.I32, ir.Double}: CVTDQ2PD, {ir.OpUIToFP, ir.I32, ir.Double}: CVTUDQ2PD,
		{ir.OpSIToFP, ir.I64, ir.Float}: CVTQQ2PS, {ir.OpUIToFP, ir.I64, ir.Float}: CVTUQQ2PS,
		{ir.OpSIToFP, ir.I64, ir.Double}: CVTQQ2PD, {ir.OpUIToFP, ir.I64, ir.Double}: CVTUQQ2PD,
		{ir.OpFPToSI, ir.Float, ir.I32}: CVTPS2DQ, {ir.OpFPToUI, ir.Float, ir.I32}: CVTPS2UDQ,
		{ir.OpFPToSI, ir.Double, ir.I32}: CVTPD2DQ, {ir.OpFPToUI, ir.Double, ir.I32}: CVTPD2UDQ,
		{ir.OpFPToSI, ir.Float, ir.I64}: CVTPS2QQ, {ir.OpFPToUI, ir.Float, ir.I64}: CVTPS2UQQ,
		{ir.OpFPToSI, ir.Double, ir.I64}: CVTPD2QQ, {ir.OpFPToUI, ir.Double, ir.I64}: CVTPD2UQQ,
	}
})

// Convert implements [legalize.Target].
func (s *Subtarget) Convert(b *legalize.Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value {
	l, from := vectorLowering{b, s}, parts[0].Type.Elem
	switch {
	case op == ir.OpZExt || op == ir.OpSExt:
		return l.extendTo(parts, lanes, to, op == ir.OpSExt, fits)
	case op == ir.OpTrunc:
		return l.truncateTo(parts, lanes, to, fits)
	case from.IsInt() && from.Bits < 32: // which fits a signed 32-bit lane either way
		return s.Convert(b, ir.OpSIToFP, l.extendTo(parts, lanes, ir.I32, op == ir.OpSIToFP, false), lanes, to, false)
	case to.IsInt() && to.Bits < 32:
		return l.truncateTo(s.Convert(b, ir.OpFPToSI, parts, lanes, ir.I32, false), lanes, to, op == ir.OpFPToSI)
	}
	if converted := l.convertWith(conversions()[conversion{op, from, to}], 4, parts, lanes, to); converted != nil {
		return converted
	}
	if op == ir.OpUIToFP && from == ir.I32 {
		return l.unsignedToFloat(parts, lanes, to)
	}
	return nil
}

// convertWith applies an instruction that converts lanes, in the widest registers that it has and that the lanes need.
// It returns nil if there is no such instruction.
func (l vectorLowering) convertWith(op mir.Opcode, width uint8, parts []*ir.Value, lanes int, to *ir.Type) (out []*ir.Value) {
	from := parts[0].Type.Elem
	wider := max(from.Bits, to.Bits)
	size := min(max(1<<bits.Len(uint(lanes*wider/8-1)), xmmBytes), int(l.widestVector()))
	for ; !l.has(forSize(op, uint8(size)), width); size /= 2 {
		if size == xmmBytes {
			return nil
		}
	}
	// Each step converts so many lanes. On its narrower side they may be only a part of the narrowest register.
	step := 8 * size / wider
	sources := l.Regroup(parts, lanes, max(step*from.Bits, 8*xmmBytes))
	result := ir.Vector(to, max(step, 8*xmmBytes/to.Bits))
	for first := 0; first < lanes; first += step {
		n := sources[0].Type.Len
		x := l.startingAt(sources[first/n], first%n*from.Bits/8)
		out = append(out, l.exactly(forSize(op, uint8(size)), width, result, x))
	}
	for filled := step * to.Bits / 8; filled < xmmBytes; filled *= 2 {
		out = inPairs(out, func(low, high *ir.Value) *ir.Value {
			if low == high {
				return low
			}
			return l.instr(PUNPCKL, uint8(filled), result, low, high)
		})
	}
	return out
}

// startingAt returns the narrowest register x, moved down by so many bytes.
func (l vectorLowering) startingAt(x *ir.Value, offset int) *ir.Value {
	switch {
	case offset == 0:
		return x
	case offset%4 == 0:
		return l.apply(PSHUFD, x, laneSelector(2, offset/4, offset/4+1, 2, 3))
	}
	return l.apply(PSRLDQ, x, immediate(offset))
}

func mapParts(parts []*ir.Value, change func(*ir.Value) *ir.Value) []*ir.Value {
	out := make([]*ir.Value, len(parts))
	for i, part := range parts {
		out[i] = change(part)
	}
	return out
}

// inPairs combines each two parts into one. The last may have no partner.
func inPairs(parts []*ir.Value, combine func(low, high *ir.Value) *ir.Value) (out []*ir.Value) {
	for i := 0; i < len(parts); i += 2 {
		out = append(out, combine(parts[i], parts[min(i+1, len(parts)-1)]))
	}
	return out
}

// These are the instructions that change the width of lanes by a factor of 2, 4 and 8.
var (
	zeroExtensions = [3]mir.Opcode{ZEXT2, ZEXT4, ZEXT8}
	signExtensions = [3]mir.Opcode{SEXT2, SEXT4, SEXT8}
	truncations    = [3]mir.Opcode{TRUNC2, TRUNC4, TRUNC8}
)

func extensions(signed bool) [3]mir.Opcode {
	if signed {
		return signExtensions
	}
	return zeroExtensions
}

// stepsBetween returns the position, in those lists, of the instruction between two widths of lane.
func stepsBetween(narrow, wide *ir.Type) int { return bits.Len(uint(wide.Bits/narrow.Bits)) - 2 }

// extendTo widens integer lanes. Without an instruction for that, it interleaves them with their upper halves. A mask is its own upper half.
func (l vectorLowering) extendTo(parts []*ir.Value, lanes int, to *ir.Type, signed, isMask bool) []*ir.Value {
	from := parts[0].Type.Elem
	// Interleaving fills two registers of 128 bits in as many instructions.
	if l.features.includes(avx2) || lanes*to.Bits <= 8*xmmBytes || signed && !isMask {
		if extended := l.convertWith(extensions(signed)[stepsBetween(from, to)], sizeOf(from), parts, lanes, to); extended != nil {
			return extended
		}
	}
	parts = l.Pieces(parts, lanes, 8*xmmBytes)
	for parts[0].Type.Elem != to {
		t := parts[0].Type
		lane := laneOf(t)
		var wider []*ir.Value
		for i := range (lanes + t.Len/2 - 1) / (t.Len / 2) {
			x, upper, op := parts[i/2], ir.Zero(t), [2]mir.Opcode{PUNPCKL, PUNPCKH}[i%2]
			if isMask || signed && lane < 4 {
				upper = x
			} else if signed {
				upper = l.apply(PSRA, x, immediate(31))
			}
			wide := l.instr(op, lane, intVector(2*lane), x, upper)
			if signed && !isMask && lane < 4 {
				wide = l.apply(PSRA, wide, immediate(t.Elem.Bits))
			}
			wider = append(wider, wide)
		}
		parts = wider
	}
	return parts
}

// truncateTo narrows integer lanes: by AVX-512's instruction for one register, and else by packing two into one.
func (l vectorLowering) truncateTo(parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value {
	if parts == nil {
		return nil
	}
	t := parts[0].Type
	op := truncations[stepsBetween(to, t.Elem)]
	if (len(parts) == 1 || sizeOf(t) == zmmBytes) && l.hasFor(op, t) {
		return l.convertWith(op, laneOf(t), parts, lanes, to)
	}
	parts = l.Pieces(parts, lanes, 8*int(min(l.widestIntegers(1), ymmBytes)))
	if to != ir.I8 || fits {
		return l.packTo(parts, lanes, to, fits)
	}
	// Once the lanes are from 0 to 255, every step packs without loss; and packing can do the clamping.
	bytes := unsignedBounds(8)
	parts = mapParts(l.packTo(parts, lanes, ir.Int(min(t.Elem.Bits, 32)), false), func(x *ir.Value) *ir.Value {
		if raw := unclamped(x, bytes); raw != nil {
			return raw
		}
		return l.lowBytes(x)
	})
	return l.packPairs(l.packTo(parts, lanes, ir.I16, true), lanes, l.packBytes)
}

// lowBytes clears all but the low byte of each lane.
func (l vectorLowering) lowBytes(x *ir.Value) *ir.Value {
	if unsignedBounds(8).holds(x) {
		return x
	}
	return l.opConst(ir.OpAnd, x, 0xff)
}

func (l vectorLowering) packBytes(low, high *ir.Value) *ir.Value {
	return l.instr(PACKUS, 2, intsLike(low.Type, 1), low, high)
}

func (l vectorLowering) packTo(parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value {
	for parts[0].Type.Elem != to {
		parts = l.packPairs(parts, lanes, func(low, high *ir.Value) *ir.Value { return l.narrowInBlocks(low, high, fits) })
	}
	return parts
}

// packPairs halves the width of the lanes by pack, which works on each block by itself.
func (l vectorLowering) packPairs(parts []*ir.Value, lanes int, pack func(low, high *ir.Value) *ir.Value) []*ir.Value {
	if len(parts) == 1 {
		parts = l.Pieces(parts, lanes, 8*xmmBytes)
	}
	return inPairs(parts, func(low, high *ir.Value) *ir.Value {
		if sizeOf(low.Type) == xmmBytes {
			return pack(low, high)
		}
		return l.exchangeMiddle(pack(low, high))
	})
}

// narrowInBlocks returns in each block the lower halves of the lanes of that block of low and then of high.
// If fits, they may be saturated instead.
func (l vectorLowering) narrowInBlocks(low, high *ir.Value, fits bool) *ir.Value {
	lane := laneOf(low.Type)
	result := intsLike(low.Type, lane/2)
	switch {
	case lane == 8:
		return l.instr(SHUFP, 4, result, low, high, laneSelector(2, 0, 2, 0, 2))
	case lane == 2 && !fits:
		return l.packBytes(l.lowBytes(low), l.lowBytes(high))
	}
	signed, unsigned := signedBounds(4*int(lane)), unsignedBounds(4*int(lane))
	if !fits && unsigned.holds(low) && unsigned.holds(high) && l.has(PACKUS, lane) {
		raw := func(x *ir.Value) *ir.Value { return cmp.Or(unclamped(x, unsigned), x) }
		return l.instr(PACKUS, lane, result, raw(low), raw(high))
	}
	prepare := func(x *ir.Value) *ir.Value {
		if raw := unclamped(x, signed); raw != nil {
			return raw
		}
		if fits || signed.holds(x) {
			return x
		}
		// Extending the lower half over the upper leaves nothing to saturate.
		return l.apply(PSRA, l.apply(PSLL, x, immediate(16)), immediate(16))
	}
	return l.instr(PACKSS, lane, result, prepare(low), prepare(high))
}

// unsignedToFloat converts 32-bit lanes in two halves, each exact, so that only their sum rounds.
func (l vectorLowering) unsignedToFloat(parts []*ir.Value, lanes int, to *ir.Type) []*ir.Value {
	parts = l.Pieces(parts, lanes, 8*int(l.widestIntegers(4)))
	convert := func(half func(x *ir.Value) *ir.Value) []*ir.Value {
		return l.Convert(l.Builder, ir.OpSIToFP, mapParts(parts, half), lanes, to, false)
	}
	high := convert(func(x *ir.Value) *ir.Value { return l.shiftBy(ir.OpLShr, x, 16) })
	low := convert(func(x *ir.Value) *ir.Value { return l.opConst(ir.OpAnd, x, 0xffff) })
	for i := range low {
		low[i] = l.op(ir.OpFAdd, l.op(ir.OpFMul, high[i], ir.ConstSplat(high[i].Type, ir.ConstFloat(to, 1<<16))), low[i])
	}
	return low
}
