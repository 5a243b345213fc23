package x86

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/mir"
)

// Convert implements [legalize.Target]. The instructions that change the width of lanes take
// their operands from one SSE register each, so that is the unit of all the lists in this file.
func (s *Subtarget) Convert(b *legalize.Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value {
	l, from := vectorLowering{b, s}, parts[0].Type.Elem
	parts = l.Pieces(parts, lanes, 8*xmmBytes)
	switch op {
	case ir.OpZExt, ir.OpSExt:
		return l.extendTo(parts, lanes, to, op == ir.OpSExt, fits)
	case ir.OpTrunc:
		return l.truncateTo(parts, to, fits)
	case ir.OpFPExt:
		return l.widenEach(parts, lanes, CVTPS2PD)
	case ir.OpFPTrunc:
		return l.narrowEach(parts, CVTPD2PS, ir.Float)
	case ir.OpSIToFP, ir.OpUIToFP:
		if from.Bits > 32 {
			return nil
		}
		return l.toFloat(l.extendTo(parts, lanes, ir.I32, op == ir.OpSIToFP, false), lanes, to, op == ir.OpUIToFP && from == ir.I32)
	}
	if to.Bits > 32 || to == ir.I32 && op == ir.OpFPToUI {
		return nil
	}
	if from == ir.Double {
		parts = l.narrowEach(parts, CVTPD2DQ, ir.I32)
	} else {
		parts = l.convertEach(parts, CVTPS2DQ, ir.I32)
	}
	return l.truncateTo(parts, to, op == ir.OpFPToSI)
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

// extendTo doubles the width of the lanes until they have type to, by interleaving
// them with their upper halves. A mask is its own upper half.
func (l vectorLowering) extendTo(parts []*ir.Value, lanes int, to *ir.Type, signed, isMask bool) []*ir.Value {
	for parts[0].Type.Elem != to {
		t := parts[0].Type
		lane := laneOf(t)
		if ratio := min(to.Bits/t.Elem.Bits, 4); l.has(PMOVZX2, lane) && lanes*ratio*int(lane)%ymmBytes == 0 {
			parts = l.extendWidely(parts, lanes, ratio, signed)
			continue
		}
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

// extendWidely makes the lanes 2 or 4 times as wide, an AVX register at a time.
func (l vectorLowering) extendWidely(parts []*ir.Value, lanes, ratio int, signed bool) (out []*ir.Value) {
	lane, op := laneOf(parts[0].Type), map[bool][]mir.Opcode{false: {PMOVZX2, PMOVZX4}, true: {PMOVSX2, PMOVSX4}}[signed][ratio/4]
	result := ir.Vector(ir.Int(8*ratio*int(lane)), ymmBytes/ratio/int(lane))
	for offset := 0; offset < lanes*int(lane); offset += ymmBytes / ratio {
		x := parts[offset/xmmBytes]
		if offset%xmmBytes != 0 {
			x = l.apply(PSHUFD, x, laneSelector(2, 2, 3, 2, 3))
		}
		out = append(out, l.Halves(l.exactly(op, lane, result, x))...)
	}
	return out
}

// convertEach applies op, which keeps the size of the lanes, to each part or to each pair.
func (l vectorLowering) convertEach(parts []*ir.Value, op mir.Opcode, to *ir.Type) (out []*ir.Value) {
	convert := func(x *ir.Value) *ir.Value { return l.instr(op, 4, x.Type.WithScalar(to), x) }
	if !l.has(forSize(op, ymmBytes), 4) || len(parts)%2 != 0 {
		return mapParts(parts, convert)
	}
	for i := 0; i < len(parts); i += 2 {
		out = append(out, l.Halves(convert(l.Join(parts[i], parts[i+1])))...)
	}
	return out
}

func (l vectorLowering) truncateTo(parts []*ir.Value, to *ir.Type, fits bool) []*ir.Value {
	if from := parts[0].Type.Elem; to == ir.I8 && from != to && !fits {
		// Once the lanes are from 0 to 255, every step packs without loss; and packing can do the clamping.
		bytes := unsignedBounds(8)
		parts = mapParts(l.truncateTo(parts, ir.Int(min(from.Bits, 32)), false), func(x *ir.Value) *ir.Value {
			if raw := unclamped(x, bytes); raw != nil {
				return raw
			}
			if bytes.holds(x) {
				return x
			}
			return l.opConst(ir.OpAnd, x, 0xff)
		})
		return inPairs(l.truncateTo(parts, ir.I16, true), func(low, high *ir.Value) *ir.Value { return l.instr(PACKUS, 2, intVector(1), low, high) })
	}
	for parts[0].Type.Elem != to {
		parts = inPairs(parts, func(low, high *ir.Value) *ir.Value { return l.narrow(low, high, fits) })
	}
	return parts
}

// narrow returns the lower halves of the lanes of low and then high. If fits, they may be saturated instead.
func (l vectorLowering) narrow(low, high *ir.Value, fits bool) *ir.Value {
	lane := laneOf(low.Type)
	result := intVector(lane / 2)
	switch {
	case lane == 8:
		return l.instr(SHUFP, 4, result, low, high, laneSelector(2, 0, 2, 0, 2))
	case lane == 2 && !fits:
		return l.truncateTo([]*ir.Value{low, high}, ir.I8, false)[0]
	}
	signed := signedBounds(4 * int(lane))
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

// widenEach applies op, which converts the lower two lanes to doubles, to each half of each part.
func (l vectorLowering) widenEach(parts []*ir.Value, lanes int, op mir.Opcode) (out []*ir.Value) {
	if l.has(forSize(op, ymmBytes), 8) && lanes%4 == 0 {
		for _, x := range parts {
			out = append(out, l.Halves(l.instr(op, 8, ir.Vector(ir.Double, 4), x))...)
		}
		return out
	}
	for i := range (lanes + 1) / 2 {
		x := parts[i/2]
		if i%2 == 1 {
			x = l.apply(PSHUFD, x, laneSelector(2, 2, 3, 2, 3))
		}
		out = append(out, l.instr(op, 8, vectorOf(ir.Double), x))
	}
	return out
}

// narrowEach applies op, which converts two doubles into the lower half of a register, and joins the halves.
func (l vectorLowering) narrowEach(parts []*ir.Value, op mir.Opcode, to *ir.Type) []*ir.Value {
	halves := mapParts(parts, func(x *ir.Value) *ir.Value { return l.instr(op, 4, vectorOf(to), x) })
	return inPairs(halves, func(low, high *ir.Value) *ir.Value {
		if low == high {
			return low
		}
		return l.instr(PUNPCKL, 8, low.Type, low, high)
	})
}

// toFloat converts 32-bit lanes. Unsigned ones go in two halves, each exact, so only their sum rounds.
func (l vectorLowering) toFloat(parts []*ir.Value, lanes int, to *ir.Type, unsigned bool) []*ir.Value {
	switch {
	case unsigned:
		high := l.toFloat(mapParts(parts, func(x *ir.Value) *ir.Value { return l.shiftBy(ir.OpLShr, x, 16) }), lanes, to, false)
		low := l.toFloat(mapParts(parts, func(x *ir.Value) *ir.Value { return l.opConst(ir.OpAnd, x, 0xffff) }), lanes, to, false)
		for i := range low {
			low[i] = l.op(ir.OpFAdd, l.op(ir.OpFMul, high[i], ir.ConstSplat(high[i].Type, ir.ConstFloat(to, 1<<16))), low[i])
		}
		return low
	case to == ir.Double:
		return l.widenEach(parts, lanes, CVTDQ2PD)
	}
	return l.convertEach(parts, CVTDQ2PS, to)
}

// SignBits implements [legalize.Target].
func (s *Subtarget) SignBits(b *legalize.Builder, vector *ir.Value) *ir.Value {
	l := vectorLowering{b, s}
	switch lane := laneOf(vector.Type); lane {
	case 1:
		return l.instr(PMOVMSKB, 1, ir.I32, vector)
	case 2:
		return s.SignBits(b, l.narrow(vector, ir.Zero(vector.Type), true))
	default:
		return l.instr(MOVMSKP, lane, ir.I32, vector)
	}
}
