package legalize

import "gocc/ir"

// This file has the operations that see a vector as a string of bits.

// isPacked reports whether the lanes of t are not whole bytes apart as they would be in an array.
func isPacked(t *ir.Type) bool { return int64(t.Elem.Bits) != 8*t.Elem.Size() }

// load reads exactly the bytes of v's type, in the widest chunks that it can. Spare lanes may lie past the object's end.
func (p vectors) load(s *splitter, v *ir.Value) []*ir.Value {
	t := v.Type
	switch {
	case isPacked(t):
		return p.fromInteger(s, s.access(v, 0, ir.Int(t.Bits), nil), t)
	case !inRegisters(t):
		return generate(t.Len, func(i int) *ir.Value { return s.access(v, t.Offset(i), t.Elem, nil) })
	}
	pieces := p.emptyPieces(t.Elem, t.Len)
	pieceBytes := pieces[0].Type.Size()
	eachChunk(t.StoreSize(), int64(p.WidestVectorBits/8), func(offset int64, chunk *ir.Type) {
		if chunk.Bits < p.NarrowestVectorBits {
			s.insertBits(pieces, s.access(v, offset, chunk, nil), offset)
			return
		}
		register := s.access(v, offset, vectorOf(t.Elem, chunk.Bits), nil)
		copy(pieces[offset/pieceBytes:], s.Pieces(one(register), register.Type.Len, p.NarrowestVectorBits))
	})
	return p.regroup(s, pieces, t.Len)
}

func (p vectors) store(s *splitter, v *ir.Value) {
	x := v.Arg(0)
	switch t := x.Type; {
	case isPacked(t):
		s.access(v, 0, nil, p.toInteger(s, x))
	case !inRegisters(t):
		for i := range t.Len {
			s.access(v, t.Offset(i), nil, p.lane(s, x, i))
		}
	default:
		eachChunk(t.StoreSize(), int64(p.WidestVectorBits/8), func(offset int64, chunk *ir.Type) {
			if chunk.Bits < p.NarrowestVectorBits {
				s.access(v, offset, nil, p.extractBits(s, x, chunk, offset))
			} else {
				s.storeRegister(v, offset, s.Pieces(s.parts(x), t.Len, chunk.Bits)[offset/chunk.StoreSize()])
			}
		})
	}
}

// storeRegister stores x at an offset from where store does. Two stores are quicker than a join and one.
func (s *splitter) storeRegister(store *ir.Value, offset int64, x *ir.Value) {
	halves := joined(uncast(x))
	if halves == nil || halves[0] == halves[1] || !store.IsSimple() {
		s.access(store, offset, nil, x)
		return
	}
	s.storeRegister(store, offset, halves[0])
	s.storeRegister(store, offset+halves[0].Type.Size(), halves[1])
}

// insertBits puts a scalar at an offset, which is a multiple of its size, into a list of registers.
func (s *splitter) insertBits(registers []*ir.Value, chunk *ir.Value, offset int64) {
	t := registers[0].Type
	register := &registers[offset/t.Size()]
	lanes := s.Cast(ir.OpBitcast, *register, vectorOf(chunk.Type, t.Bits))
	lanes = s.InsertElement(lanes, chunk, i64(int(offset%t.Size()/chunk.Type.Size())))
	*register = s.Cast(ir.OpBitcast, lanes, t)
}

// extractBits returns the scalar at an offset, which is a multiple of its size, in the vector x.
func (p vectors) extractBits(s *splitter, x *ir.Value, chunk *ir.Type, offset int64) *ir.Value {
	pieces := s.Pieces(s.parts(x), x.Type.Len, p.NarrowestVectorBits)
	t := pieces[0].Type
	lanes := s.Cast(ir.OpBitcast, pieces[offset/t.Size()], vectorOf(chunk, t.Bits))
	return s.ExtractElement(lanes, i64(int(offset%t.Size()/chunk.Size())))
}

func (p vectors) bitcast(s *splitter, x *ir.Value, to *ir.Type) []*ir.Value {
	from := x.Type
	switch holdsLanes := func(t *ir.Type) bool { return t.IsVector() && isLane(t.Elem) }; {
	case holdsLanes(from) && holdsLanes(to):
		// The registers depend only on the number of bits, which is the same.
		parts := s.parts(x)
		return generate(len(parts), func(i int) *ir.Value { return s.Cast(ir.OpBitcast, parts[i], vectorOf(to.Elem, parts[i].Type.Bits)) })
	case holdsLanes(from) && isLane(to):
		return one(p.extractBits(s, x, to, 0))
	case isLane(from) && holdsLanes(to):
		pieces := p.emptyPieces(to.Elem, to.Len)
		s.insertBits(pieces, x, 0)
		return pieces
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
	// The bits of spare lanes fall off the top.
	add := func(piece *ir.Value, position int) {
		result = s.simplified(ir.OpOr, result, s.shiftBy(ir.OpShl, s.Resize(piece, whole, false), position))
	}
	switch {
	case isMask(t):
		pieces := p.readableMask(s, x)
		for i, piece := range pieces {
			add(p.bitsOf(s, piece), i*piece.Type.Len)
		}
	case inRegisters(t):
		eachChunk(t.StoreSize(), 8, func(offset int64, chunk *ir.Type) { add(p.extractBits(s, x, chunk, offset), int(8*offset)) })
	default:
		op := ir.OpBitcast
		if t.Elem == ir.Ptr {
			op = ir.OpPtrToInt
		}
		for i := range t.Len {
			add(s.Cast(op, p.lane(s, x, i), ir.Int(t.Elem.Bits)), i*t.Elem.Bits)
		}
	}
	return result
}

// fromInteger returns the parts of the vector of type t that has the bits of x.
func (p vectors) fromInteger(s *splitter, x *ir.Value, t *ir.Type) []*ir.Value {
	bitsAt := func(position int, t *ir.Type) *ir.Value {
		return s.Cast(ir.OpTrunc, s.shiftBy(ir.OpLShr, x, position), t)
	}
	if isMask(t) && p.carrier(t.Len) != nil {
		return p.maskOfBits(s, x, t.Len)
	}
	if !isLane(t.Elem) {
		return p.fromLanes(s, t, generate(t.Len, func(i int) *ir.Value {
			return s.Cast(ir.OpBitcast, bitsAt(i*t.Elem.Bits, ir.Int(t.Elem.Bits)), t.Elem)
		}))
	}
	pieces := p.emptyPieces(t.Elem, t.Len)
	eachChunk(t.StoreSize(), 8, func(offset int64, chunk *ir.Type) { s.insertBits(pieces, bitsAt(int(8*offset), chunk), offset) })
	return p.regroup(s, pieces, t.Len)
}
