package legalize

import "gocc/ir"

// This file has the operations that see a vector as a string of bits.

const vectorBytes = VectorBits / 8

// isPacked reports whether the lanes of t are not whole bytes apart as they would be in an array.
func isPacked(t *ir.Type) bool { return int64(t.Elem.Bits) != 8*t.Elem.Size() }

func (p vectors) load(s *splitter, v *ir.Value) []*ir.Value {
	t := v.Type
	switch {
	case isPacked(t):
		return p.fromInteger(s, s.access(v, 0, ir.Int(t.Bits), nil), t)
	case !inRegisters(t):
		return generate(t.Len, func(i int) *ir.Value { return s.access(v, t.Offset(i), t.Elem, nil) })
	}
	types := p.partTypes(t)
	parts := generate(len(types), func(i int) *ir.Value { return ir.Poison(types[i]) })
	eachChunk(t.StoreSize(), int64(p.target.VectorBits()/8), func(offset int64, chunk *ir.Type) {
		switch part := &parts[offset/vectorBytes]; chunk.Bits {
		case 2 * VectorBits:
			copy(parts[offset/vectorBytes:], Halves(&s.Builder, s.access(v, offset, ir.Vector(t.Elem, 2*types[0].Len), nil)))
		case VectorBits:
			*part = s.access(v, offset, types[0], nil)
		default:
			*part = s.insertBits(*part, s.access(v, offset, chunk, nil), offset%vectorBytes)
		}
	})
	return parts
}

func (p vectors) store(s *splitter, v *ir.Value) {
	x := v.Arg(0)
	switch t := x.Type; {
	case isPacked(t):
		s.access(v, 0, nil, p.toInteger(s, x))
	case !inRegisters(t):
		for i := range t.Len {
			s.access(v, t.Offset(i), nil, s.lane(x, i))
		}
	default:
		parts := s.parts(x)
		eachChunk(t.StoreSize(), int64(p.target.VectorBits()/8), func(offset int64, chunk *ir.Type) {
			switch rest := parts[offset/vectorBytes:]; {
			case chunk.Bits < VectorBits:
				s.access(v, offset, nil, s.extractBits(rest[0], chunk, offset%vectorBytes))
			case chunk.Bits == VectorBits:
				s.access(v, offset, nil, rest[0])
			case wholeOf(rest[0], rest[1]) != nil || rest[0] == rest[1]:
				s.access(v, offset, nil, Pair(&s.Builder, rest[0], rest[1]))
			default:
				s.access(v, offset, nil, rest[0])
				s.access(v, offset+vectorBytes, nil, rest[1])
			}
		})
	}
}

func (s *splitter) insertBits(register, chunk *ir.Value, offset int64) *ir.Value {
	lanes := s.Cast(ir.OpBitcast, register, registerOf(chunk.Type))
	return s.Cast(ir.OpBitcast, s.InsertElement(lanes, chunk, i64(int(offset/chunk.Type.Size()))), register.Type)
}

func (s *splitter) extractBits(register *ir.Value, chunk *ir.Type, offset int64) *ir.Value {
	return s.ExtractElement(s.Cast(ir.OpBitcast, register, registerOf(chunk)), i64(int(offset/chunk.Size())))
}

func (p vectors) bitcast(s *splitter, x *ir.Value, to *ir.Type) []*ir.Value {
	from := x.Type
	switch holdsLanes := func(t *ir.Type) bool { return t.IsVector() && isLane(t.Elem) }; {
	case holdsLanes(from) && holdsLanes(to):
		parts := s.parts(x)
		return generate(len(parts), func(i int) *ir.Value { return s.Cast(ir.OpBitcast, parts[i], registerOf(to.Elem)) })
	case holdsLanes(from) && isLane(to):
		return one(s.extractBits(s.parts(x)[0], to, 0))
	case isLane(from) && holdsLanes(to):
		return one(s.insertBits(ir.Poison(registerOf(to.Elem)), x, 0))
	}
	if from.IsVector() {
		x = p.toInteger(s, x)
	}
	if to.IsVector() {
		return p.fromInteger(s, s.Cast(ir.OpBitcast, x, ir.Int(to.Bits)), to)
	}
	return one(s.Cast(ir.OpBitcast, x, to))
}

// toInteger returns the bits of the vector x as one integer.
func (p vectors) toInteger(s *splitter, x *ir.Value) *ir.Value {
	t := x.Type
	whole := ir.Int(t.Bits)
	result := ir.Zero(whole)
	add := func(piece *ir.Value, position int) {
		result = s.simplified(ir.OpOr, result, s.shiftBy(ir.OpShl, s.Resize(piece, whole, false), position))
	}
	switch {
	case isMask(t):
		for i, part := range s.parts(x) {
			add(p.target.SignBits(&s.Builder, part), i*part.Type.Len)
		}
	case inRegisters(t):
		parts := s.parts(x)
		eachChunk(t.StoreSize(), 8, func(offset int64, chunk *ir.Type) {
			add(s.extractBits(parts[offset/vectorBytes], chunk, offset%vectorBytes), int(8*offset))
		})
	default:
		for i := range t.Len {
			lane, op := s.lane(x, i), ir.OpBitcast
			if t.Elem == ir.Ptr {
				op = ir.OpPtrToInt
			}
			add(s.Cast(op, lane, ir.Int(t.Elem.Bits)), i*t.Elem.Bits)
		}
	}
	return result
}

// fromInteger returns the parts of the vector of type t that has the bits of x.
func (p vectors) fromInteger(s *splitter, x *ir.Value, t *ir.Type) []*ir.Value {
	piece := func(position int, t *ir.Type) *ir.Value {
		return s.Cast(ir.OpTrunc, s.shiftBy(ir.OpLShr, x, position), t)
	}
	if !isLane(t.Elem) {
		return p.fromLanes(s, t, generate(t.Len, func(i int) *ir.Value {
			return s.Cast(ir.OpBitcast, piece(i*t.Elem.Bits, ir.Int(t.Elem.Bits)), t.Elem)
		}))
	}
	types := p.partTypes(t)
	parts := generate(len(types), func(i int) *ir.Value { return ir.Poison(types[i]) })
	eachChunk(t.StoreSize(), 8, func(offset int64, chunk *ir.Type) {
		part := &parts[offset/vectorBytes]
		*part = s.insertBits(*part, piece(int(8*offset), chunk), offset%vectorBytes)
	})
	return parts
}
