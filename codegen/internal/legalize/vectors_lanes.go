package legalize

import (
	"slices"

	"gocc/ir"
)

// This file has the operations that move lanes about.

// fromLanes returns the parts of the vector of type t that has the given lanes.
func (p vectors) fromLanes(s *splitter, t *ir.Type, lanes []*ir.Value) []*ir.Value {
	if !inRegisters(t) {
		return lanes
	}
	pieces := p.emptyPieces(p.laneType(t), t.Len)
	for i, lane := range lanes {
		s.setLane(pieces, i, lane)
	}
	return p.regroup(s, pieces, t.Len)
}

func (s *splitter) setLane(pieces []*ir.Value, i int, lane *ir.Value) {
	t := pieces[0].Type
	pieces[i/t.Len] = s.InsertElement(pieces[i/t.Len], s.widenBit(lane, t.Elem), i64(i%t.Len))
}

// lane returns lane i of v, or v itself if it is a scalar.
func (p vectors) lane(s *splitter, v *ir.Value, i int) *ir.Value {
	switch {
	case !v.Type.IsVector():
		return v
	case v.IsConst():
		return v.Member(i)
	case !inRegisters(v.Type):
		return s.parts(v)[i]
	}
	parts := s.parts(v)
	n := parts[0].Type.Len
	if isInBits(parts) {
		return s.Cast(ir.OpTrunc, s.shiftBy(ir.OpLShr, p.bitsOf(s, parts[i/n]), i%n), ir.I1)
	}
	pieces := p.pieces(s, parts[i/n:][:1], n)
	i, n = i%n, pieces[0].Type.Len
	return s.Cast(ir.OpTrunc, s.ExtractElement(pieces[i/n], i64(i%n)), v.Type.Elem)
}

func (p vectors) accessLane(s *splitter, v *ir.Value) []*ir.Value {
	vector, index := v.Arg(0), v.Arg(v.NumArgs()-1)
	t := vector.Type
	if index.Op != ir.OpConstInt {
		return p.accessVariableLane(s, v, s.Resize(index, ir.I64, false))
	}
	// An index out of range yields poison, for which any lane will do.
	i := int(min(index.Uint(), uint64(t.Len-1)))
	if v.Op == ir.OpExtractElement {
		return one(p.lane(s, vector, i))
	}
	parts := slices.Clone(p.inLanes(s, vector))
	if !inRegisters(t) {
		parts[i] = v.Arg(1)
		return parts
	}
	register := parts[0].Type
	pieces := slices.Clone(p.pieces(s, parts[i/register.Len:][:1], register.Len))
	s.setLane(pieces, i%register.Len, v.Arg(1))
	parts[i/register.Len] = s.Regroup(pieces, register.Len, register.Bits)[0]
	return parts
}

// accessVariableLane goes through memory. An index out of range yields poison, and must not fault.
func (p vectors) accessVariableLane(s *splitter, v, index *ir.Value) []*ir.Value {
	vector := v.Arg(0)
	parts := p.inLanes(s, vector)
	part, lane := parts[0].Type, parts[0].Type.Scalar()
	slot := s.stackTemporary(part.Size() * int64(len(parts)))
	address := func(i int) *ir.Value { return s.PtrAdd(0, slot, part.Size()*int64(i)) }
	for i, value := range parts {
		s.Store(value, address(i), 1)
	}
	index = s.Select(s.Cmp(ir.ULT, index, i64(vector.Type.Len)), index, i64(0))
	if v.Op == ir.OpExtractElement {
		return one(s.Cast(ir.OpTrunc, s.Load(lane, s.GEP(0, lane, slot, index), 1), v.Type))
	}
	s.Store(s.widenBit(v.Arg(1), lane), s.GEP(0, lane, slot, index), 1)
	return generate(len(parts), func(i int) *ir.Value { return s.Load(part, address(i), 1) })
}

// shuffle builds each piece of the result from the pieces of the operands that it draws on.
func (p vectors) shuffle(s *splitter, v *ir.Value) []*ir.Value {
	mask, sourceLen := v.Mask(), v.Arg(0).Type.Len
	if !inRegisters(v.Type) {
		return generate(len(mask), func(i int) *ir.Value {
			if mask[i] < 0 {
				return ir.Poison(v.Type.Elem)
			}
			return p.lane(s, v.Arg(mask[i]/sourceLen), mask[i]%sourceLen)
		})
	}
	if parts := p.shuffleBitMask(s, v); parts != nil {
		return parts
	}
	sources := p.alikeInLanes(s, v.Arg(0), v.Arg(1))
	lane := sources[0][0].Type.Elem
	width := min(p.shuffleBits(lane), p.registerBits(len(mask)*lane.Bits))
	for i := range sources {
		sources[i] = s.Pieces(sources[i], sourceLen, width)
	}
	piece := sources[0][0].Type
	var pieces []*ir.Value
	for wanted := range slices.Chunk(mask, piece.Len) {
		if len(pieces) > 0 && slices.Equal(wanted, mask[:piece.Len]) {
			pieces = append(pieces, pieces[0]) // as in a splat
			continue
		}
		from, picks := make([]*ir.Value, piece.Len), slices.Repeat([]int{-1}, piece.Len)
		for i, m := range wanted {
			if m >= 0 {
				from[i], picks[i] = sources[m/sourceLen][m%sourceLen/piece.Len], m%sourceLen%piece.Len
			}
		}
		pieces = append(pieces, s.gather(piece, from, picks))
	}
	return p.regroup(s, pieces, len(mask))
}

// gather returns the register whose lane i is lane picks[i] of from[i], taking in one more source at a time.
func (s *splitter) gather(t *ir.Type, from []*ir.Value, picks []int) *ir.Value {
	var sources []*ir.Value
	for _, source := range from {
		if source != nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(sources) == 1 && slices.Equal(picks, lanesFrom(0, t.Len)) {
		return sources[0]
	}
	for len(sources) < 2 {
		sources = append(sources, ir.Poison(t))
	}
	result := sources[0]
	for k := 1; k < len(sources); k++ {
		result = s.Shuffle(result, sources[k], generate(t.Len, func(i int) int {
			switch j := slices.Index(sources, from[i]); {
			case j < 0 || j > k: // not wanted, or not yet
				return -1
			case j == k:
				return t.Len + picks[i]
			case k == 1: // the first source is still as it came
				return picks[i]
			}
			return i
		}))
	}
	return result
}

func (p vectors) reduce(s *splitter, v *ir.Value) *ir.Value {
	vector, op := v.Arg(v.NumArgs()-1), v.Op.ReductionStep()
	t, hasStart := vector.Type, v.NumArgs() == 2
	withStart := func(x *ir.Value) *ir.Value {
		if hasStart {
			return s.Binary(op, 0, v.Arg(0), x)
		}
		return x
	}
	inAnyOrder := !hasStart || v.Has(ir.AllowReassoc) // those with a start are of floating point
	switch {
	case isMask(t) && op == ir.OpOr:
		return s.Cmp(ir.NE, p.toInteger(s, vector), ir.Zero(ir.Int(t.Len)))
	case isMask(t) && op == ir.OpAnd:
		return s.Cmp(ir.EQ, p.toInteger(s, vector), ir.ConstInt(ir.Int(t.Len), -1))
	case isLane(t.Elem) && t.Len&(t.Len-1) == 0 && inAnyOrder && p.hasStep(s, op, vector.Type):
		return withStart(p.reduceByHalves(s, op, s.parts(vector), t.Len))
	}
	result := withStart(p.lane(s, vector, 0))
	for i := 1; i < t.Len; i++ {
		result = s.Binary(op, 0, result, p.lane(s, vector, i))
	}
	return result
}

// hasStep reports whether the machine has op on vectors of type t. It is too late to expand it, since that may make masks.
func (p vectors) hasStep(s *splitter, op ir.Op, t *ir.Type) bool {
	unfolded := s.Builder.Builder
	unfolded.NoFold = true
	sample := unfolded.Binary(op, 0, ir.Poison(t), ir.Poison(t))
	defer sample.Erase()
	return p.target.Supports(sample)
}

// reduceByHalves combines the upper half of n lanes, a power of two, with the lower, until one lane is left.
func (p vectors) reduceByHalves(s *splitter, op ir.Op, parts []*ir.Value, n int) *ir.Value {
	lane := parts[0].Type.Elem
	step := func(args []*ir.Value) *ir.Value { return s.Binary(op, 0, args[0], args[1]) }
	for ; n > 1; n /= 2 {
		register := parts[0].Type
		if len(parts) == 1 && register.Bits > p.NarrowestVectorBits {
			parts = s.Halves(parts[0])
		}
		low, high := parts[:len(parts)/2], parts[len(parts)/2:]
		if len(parts) == 1 {
			upper := slices.Repeat([]int{-1}, register.Len)
			copy(upper, lanesFrom(n/2, n/2))
			low, high = parts, one(s.Shuffle(parts[0], ir.Poison(register), upper))
		}
		parts = s.inPieces(p.target.OperationBits(op, lane, false), n/2, step, low, high)
	}
	return s.ExtractElement(parts[0], i64(0))
}
