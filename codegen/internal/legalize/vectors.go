package legalize

import (
	"math/bits"
	"slices"

	"gocc/ir"
)

// vectors is the phase that splits a vector into whole registers, the last of which may
// have lanes to spare; or into its single lanes, if no register holds lanes of that type.
//
// A vector of i1 is a mask: each lane is all ones or all zeros, and as wide as suits
// the operation that made it.
type vectors struct {
	target Target
}

func (vectors) splits(t *ir.Type) bool { return t.IsVector() && !IsLegal(t) }

func (p vectors) claims(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		index := v.Arg(v.NumArgs() - 1)
		return index.Op != ir.OpConstInt || index.Uint() >= uint64(v.Arg(0).Type.Len)
	case v.Op.IsCast():
		return v.Op != ir.OpBitcast && v.Type.IsVector()
	}
	return isReduction(v.Op) || v.Type.IsVector() && !p.target.Supports(v)
}

func isReduction(op ir.Op) bool { return op >= ir.OpReduceAdd && op <= ir.OpReduceFMul }

func (vectors) partTypes(t *ir.Type) []*ir.Type {
	lane := t.Elem
	if lane == ir.I1 {
		lane = ir.Int(min(max(VectorBits>>bits.Len(uint(t.Len-1)), 8), 64))
	}
	if !isLane(lane) {
		return slices.Repeat([]*ir.Type{lane}, t.Len)
	}
	register := registerOf(lane)
	return slices.Repeat([]*ir.Type{register}, (t.Len+register.Len-1)/register.Len)
}

func registerOf(lane *ir.Type) *ir.Type { return ir.Vector(lane, VectorBits/lane.Bits) }

func isMask(t *ir.Type) bool { return t.IsVector() && t.Elem == ir.I1 }

// inRegisters reports whether the parts of the vector type t are vectors.
func inRegisters(t *ir.Type) bool { return t.IsVector() && (t.Elem == ir.I1 || isLane(t.Elem)) }

func (p vectors) constant(s *splitter, v *ir.Value) []*ir.Value {
	if splat := v.Splat(); splat != v && inRegisters(v.Type) {
		types := p.partTypes(v.Type)
		return slices.Repeat(one(ir.ConstSplat(types[0], s.widenBit(splat, types[0].Elem))), len(types))
	}
	return p.fromLanes(s, v.Type, generate(v.Type.Len, v.Member))
}

func (s *splitter) widenBit(lane *ir.Value, t *ir.Type) *ir.Value {
	if lane.Type != ir.I1 {
		return lane
	}
	if lane.IsUndefined() {
		return ir.Zero(t)
	}
	return s.Cast(ir.OpSExt, lane, t)
}

func (p vectors) conform(s *splitter, v *ir.Value) []*ir.Value {
	if isMask(v.Type) {
		return p.mask(s, v, p.partTypes(v.Type)[0].Elem.Bits)
	}
	return s.parts(v)
}

// mask returns the parts of the mask v with lanes of the given width.
func (p vectors) mask(s *splitter, v *ir.Value, width int) []*ir.Value {
	if v.IsConst() {
		return s.parts(s.Cast(ir.OpSExt, ir.ConstVector(generate(v.Type.Len, func(i int) *ir.Value {
			return ir.ConstBool(v.Member(i).IsOne())
		})...), ir.Vector(ir.Int(width), v.Type.Len)))
	}
	parts := s.parts(v)
	switch now := parts[0].Type.Elem.Bits; {
	case now < width:
		return p.target.Convert(&s.Builder, ir.OpSExt, parts, v.Type.Len, ir.Int(width), true)
	case now > width:
		return p.target.Convert(&s.Builder, ir.OpTrunc, parts, v.Type.Len, ir.Int(width), true)
	}
	return parts
}

// fromLanes returns the parts of the vector of type t that has the given lanes.
func (p vectors) fromLanes(s *splitter, t *ir.Type, lanes []*ir.Value) []*ir.Value {
	if !inRegisters(t) {
		return lanes
	}
	types := p.partTypes(t)
	parts := generate(len(types), func(i int) *ir.Value { return ir.Poison(types[i]) })
	for i, lane := range lanes {
		part := &parts[i/types[0].Len]
		*part = s.InsertElement(*part, s.widenBit(lane, types[0].Elem), i64(i%types[0].Len))
	}
	return parts
}

// lane returns lane i of v, or v itself if it is a scalar.
func (s *splitter) lane(v *ir.Value, i int) *ir.Value {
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
	return s.Cast(ir.OpTrunc, s.ExtractElement(parts[i/n], i64(i%n)), v.Type.Elem)
}

func (p vectors) rewrite(s *splitter, v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.OpLoad:
		return p.load(s, v)
	case v.Op == ir.OpStore:
		p.store(s, v)
		return nil
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		return p.accessLane(s, v)
	case v.Op == ir.OpShuffleVector:
		return p.shuffle(s, v)
	case v.Op == ir.OpBitcast:
		return p.bitcast(s, v.Arg(0), v.Type)
	case isReduction(v.Op):
		return one(p.reduce(s, v))
	}
	if parts := p.onRegisters(s, v); parts != nil {
		return parts
	}
	return p.fromLanes(s, v.Type, generate(v.Type.Len, func(i int) *ir.Value {
		return s.Like(v, v.Type.Elem, generate(v.NumArgs(), func(j int) *ir.Value { return s.lane(v.Arg(j), i) })...)
	}))
}

// onRegisters does a lane-wise operation a register at a time, or returns nil.
func (p vectors) onRegisters(s *splitter, v *ir.Value) []*ir.Value {
	x := v.Arg(0)
	if !inRegisters(v.Type) || !inRegisters(x.Type) || !p.target.Supports(v) {
		return nil
	}
	switch {
	case v.Op.IsCast():
		return p.convert(s, v)
	case v.Op == ir.OpSelect:
		return p.blend(s, v)
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		return s.mapParts(true, func(args []*ir.Value) *ir.Value {
			return s.Cast(ir.OpSExt, s.Cmp(v.Pred, args[0], args[1]), args[0].Type.WithScalar(ir.Int(x.Type.Elem.Bits)))
		}, s.parts(x), s.parts(v.Arg(1)))
	}
	like := func(args []*ir.Value) *ir.Value { return s.Like(v, args[0].Type, args...) }
	return s.mapParts(p.target.SupportsDouble(v), like, p.alike(s, v.AppendArgs(nil)...)...)
}

// alike returns the parts of values of one type; for masks, with one width of lane.
func (p vectors) alike(s *splitter, values ...*ir.Value) [][]*ir.Value {
	if !isMask(values[0].Type) {
		return generate(len(values), func(i int) []*ir.Value { return s.parts(values[i]) })
	}
	model := values[max(slices.IndexFunc(values, func(v *ir.Value) bool { return !v.IsConst() }), 0)]
	width := s.parts(model)[0].Type.Elem.Bits
	return generate(len(values), func(i int) []*ir.Value { return p.mask(s, values[i], width) })
}

func (p vectors) blend(s *splitter, v *ir.Value) []*ir.Value {
	arms := p.alike(s, v.Arg(1), v.Arg(2))
	return s.mapParts(true, func(args []*ir.Value) *ir.Value {
		mask := args[0]
		x, y := s.Cast(ir.OpBitcast, args[1], mask.Type), s.Cast(ir.OpBitcast, args[2], mask.Type)
		return s.Cast(ir.OpBitcast, s.simplified(ir.OpOr, s.simplified(ir.OpAnd, x, mask), s.simplified(ir.OpAnd, s.Not(mask), y)), args[1].Type)
	}, p.mask(s, v.Arg(0), arms[0][0].Type.Elem.Bits), arms[0], arms[1])
}

func (p vectors) convert(s *splitter, v *ir.Value) []*ir.Value {
	x, to := v.Arg(0), v.Type.Elem
	each := func(parts []*ir.Value, change func(*ir.Value) *ir.Value) []*ir.Value {
		return s.mapParts(true, func(args []*ir.Value) *ir.Value { return change(args[0]) }, parts)
	}
	switch {
	case isMask(x.Type) && v.Op == ir.OpSExt:
		return p.mask(s, x, to.Bits)
	case isMask(x.Type) && v.Op == ir.OpZExt:
		return each(p.mask(s, x, to.Bits), func(m *ir.Value) *ir.Value { return s.Binary(ir.OpSub, 0, ir.Zero(m.Type), m) })
	case isMask(v.Type) && v.Op == ir.OpTrunc:
		return each(s.parts(x), func(m *ir.Value) *ir.Value {
			return s.Binary(ir.OpSub, 0, ir.Zero(m.Type), s.Binary(ir.OpAnd, 0, m, ir.ConstInt(m.Type, 1)))
		})
	case isMask(x.Type) || isMask(v.Type):
		return nil
	}
	return p.target.Convert(&s.Builder, v.Op, s.parts(x), v.Type.Len, to, v.Op == ir.OpTrunc && v.Has(ir.NSW))
}

func (p vectors) accessLane(s *splitter, v *ir.Value) []*ir.Value {
	vector, index := v.Arg(0), v.Arg(v.NumArgs()-1)
	t := vector.Type
	if index.Op != ir.OpConstInt {
		return p.accessVariableLane(s, v, s.Resize(index, ir.I64, false))
	}
	i := int(min(index.Uint(), uint64(t.Len-1)))
	if v.Op == ir.OpExtractElement {
		return one(s.lane(vector, i))
	}
	parts := slices.Clone(s.parts(vector))
	if register := parts[0].Type; inRegisters(t) {
		parts[i/register.Len] = s.InsertElement(parts[i/register.Len], s.widenBit(v.Arg(1), register.Elem), i64(i%register.Len))
	} else {
		parts[i] = v.Arg(1)
	}
	return parts
}

// accessVariableLane goes through memory. An index out of range yields poison, and must not fault.
func (p vectors) accessVariableLane(s *splitter, v, index *ir.Value) []*ir.Value {
	vector := v.Arg(0)
	parts := s.parts(vector)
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

func (p vectors) shuffle(s *splitter, v *ir.Value) []*ir.Value {
	mask, sourceLen := v.Mask(), v.Arg(0).Type.Len
	if !inRegisters(v.Type) {
		return generate(len(mask), func(i int) *ir.Value {
			if mask[i] < 0 {
				return ir.Poison(v.Type.Elem)
			}
			return s.lane(v.Arg(mask[i]/sourceLen), mask[i]%sourceLen)
		})
	}
	sources := p.alike(s, v.Arg(0), v.Arg(1))
	register := sources[0][0].Type
	var parts []*ir.Value
	for wanted := range slices.Chunk(mask, register.Len) {
		if len(parts) > 0 && slices.Equal(wanted, mask[:register.Len]) {
			parts = append(parts, parts[0])
			continue
		}
		from, picks := make([]*ir.Value, register.Len), slices.Repeat([]int{-1}, register.Len)
		for i, m := range wanted {
			if m >= 0 {
				from[i], picks[i] = sources[m/sourceLen][m%sourceLen/register.Len], m%sourceLen%register.Len
			}
		}
		parts = append(parts, s.gather(register, from, picks))
	}
	return parts
}

// gather returns the register whose lane i is lane picks[i] of from[i], taking in one more source at a time.
func (s *splitter) gather(t *ir.Type, from []*ir.Value, picks []int) *ir.Value {
	var sources []*ir.Value
	for _, source := range from {
		if source != nil && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	for len(sources) < 2 {
		sources = append(sources, ir.Poison(t))
	}
	result := sources[0]
	for k := 1; k < len(sources); k++ {
		result = s.Shuffle(result, sources[k], generate(t.Len, func(i int) int {
			switch j := slices.Index(sources, from[i]); {
			case j < 0 || j > k:
				return -1
			case j == k:
				return t.Len + picks[i]
			case k == 1:
				return picks[i]
			}
			return i
		}))
	}
	return result
}

func (p vectors) reduce(s *splitter, v *ir.Value) *ir.Value {
	vector, op := v.Arg(v.NumArgs()-1), v.Op.ReductionStep()
	t, ordered := vector.Type, v.NumArgs() == 2 && !v.Has(ir.AllowReassoc)
	var result *ir.Value
	switch {
	case isMask(t) && op == ir.OpOr:
		return s.Cmp(ir.NE, p.toInteger(s, vector), ir.Zero(ir.Int(t.Len)))
	case isMask(t) && op == ir.OpAnd:
		return s.Cmp(ir.EQ, p.toInteger(s, vector), ir.ConstInt(ir.Int(t.Len), -1))
	case isLane(t.Elem) && t.Len&(t.Len-1) == 0 && !ordered:
		parts := s.parts(vector)
		for step := func(args []*ir.Value) *ir.Value { return s.Binary(op, 0, args[0], args[1]) }; len(parts) > 1; {
			parts = s.mapParts(op == ir.OpAdd, step, parts[:len(parts)/2], parts[len(parts)/2:])
		}
		folded := parts[0]
		for half := min(t.Len, folded.Type.Len) / 2; half > 0; half /= 2 {
			upper := slices.Repeat([]int{-1}, folded.Type.Len)
			for i := range half {
				upper[i] = half + i
			}
			folded = s.Binary(op, 0, folded, s.Shuffle(folded, ir.Poison(folded.Type), upper))
		}
		result = s.ExtractElement(folded, i64(0))
		if v.NumArgs() == 2 {
			result = s.Binary(op, 0, v.Arg(0), result)
		}
	default:
		if result = s.lane(vector, 0); v.NumArgs() == 2 {
			result = s.Binary(op, 0, v.Arg(0), result)
		}
		for i := 1; i < t.Len; i++ {
			result = s.Binary(op, 0, result, s.lane(vector, i))
		}
	}
	return result
}
