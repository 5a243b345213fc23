package x86

import (
	"gocc/ir"
	"gocc/mir"
)

// This file lowers the accesses to some lanes of memory.

func (c *intrinsicCall) loadUnaligned(intrinsicRow) *ir.Value {
	return c.Load(c.call.Type, c.arg(0), 1)
}

// accessBySigns lowers AVX's masked load and store, whose mask is the sign of each lane.
func (c *intrinsicCall) accessBySigns(row intrinsicRow) *ir.Value {
	address, signs := c.arg(0), c.arg(1)
	op, lane := forSize(row.op, c.size()), laneOf(signs.Type)
	if row.op == MASKLOAD {
		return c.emit(op, lane, c.call.Type, address, signs)
	}
	return c.emit(op, lane, ir.Void, address, signs, c.arg(2))
}

func (c *intrinsicCall) accessSqueezed(row intrinsicRow) *ir.Value {
	op := forSize(row.op, c.size())
	if row.op == EXPANDLOAD {
		return c.emit(op, laneOf(c.call.Type), c.call.Type, c.arg(2), c.arg(0), c.maskBits(c.arg(1)))
	}
	return c.emit(op, laneOf(c.arg(0).Type), ir.Void, c.arg(1), c.arg(0), c.maskBits(c.arg(2)))
}

// maskedAccess lowers one of the IR's masked accesses, or returns nil if the machine has no instruction for it.
func (c *intrinsicCall) maskedAccess() *ir.Value {
	address, mask, vector := c.call.MaskedOperands()
	t := vector.Type
	if t.Elem == ir.Ptr || t.Elem == ir.Half || t.Elem.Bits > 64 || t.Len&(t.Len-1) != 0 {
		return nil
	}
	if address.Type.IsVector() {
		return c.indexedAccess(address, mask, vector)
	}
	if !c.hasMaskedAccess(c.Types().Parts(t)[0]) {
		return nil
	}
	return c.accessLanes(address, mask, vector)
}

func (s *Subtarget) hasMaskedAccess(register *ir.Type) bool {
	return s.hasFor(KLOAD, register) || laneOf(register) >= 4 && s.hasFor(MASKLOAD, register)
}

// accessLanes does a masked load or store of any length, a register at a time.
func (c *intrinsicCall) accessLanes(address, mask, vector *ir.Value) *ir.Value {
	t, loads := vector.Type, c.call.Type != ir.Void
	if t.Bits > c.Types().WidestVectorBits {
		masks, vectors := c.Halves(mask), c.Halves(vector)
		low := c.accessLanes(address, masks[0], vectors[0])
		high := c.accessLanes(c.PtrAdd(0, address, t.Size()/2), masks[1], vectors[1])
		if !loads {
			return high
		}
		return c.Join(low, high)
	}
	vector = c.fill(vector)
	register, lane := vector.Type, laneOf(t)
	size := sizeOf(register)
	mask = c.resized(mask, register.Len, ir.Zero(mask.Type))
	signs := func() *ir.Value { return c.Cast(ir.OpSExt, mask, intsLike(register, lane)) }
	var loaded *ir.Value
	switch hasBits := c.hasFor(KLOAD, register); {
	case !loads && hasBits:
		return c.emit(forSize(KSTORE, size), lane, ir.Void, address, vector, c.maskBits(mask))
	case !loads:
		return c.emit(forSize(MASKSTORE, size), lane, ir.Void, address, signs(), vector)
	case hasBits && (vector.IsZero() || vector.IsUndefined()):
		loaded = c.emit(forSize(KLOAD, size), lane, register, address, c.maskBits(mask))
	case hasBits:
		loaded = c.emit(forSize(KLOADOVER, size), lane, register, vector, address, c.maskBits(mask))
	default:
		loaded = c.emit(forSize(MASKLOAD, size), lane, register, address, signs())
		if !vector.IsZero() && !vector.IsUndefined() {
			loaded = c.Select(mask, loaded, vector)
		}
	}
	return c.resized(loaded, t.Len, ir.Poison(register))
}

// An indexing is the addresses base + indices*scale.
type indexing struct {
	base, indices *ir.Value
	scale         int64
}

// indexingOf returns a vector of addresses as the machine can form them, if it can.
func indexingOf(addresses *ir.Value) (indexing, bool) {
	if addresses.Op != ir.OpGEP || addresses.NumArgs() != 2 || addresses.Arg(0).Type != ir.Ptr {
		return indexing{}, false
	}
	x := indexing{addresses.Arg(0), addresses.Arg(1), addresses.ElemType.Size()}
	// The machine extends the sign of a 32-bit index, as a GEP does.
	if x.indices.Op == ir.OpSExt || x.indices.Op == ir.OpZExt && x.indices.Has(ir.NNeg) {
		if narrow := x.indices.Arg(0); narrow.Type.Elem == ir.I32 {
			x.indices = narrow
		}
	}
	lane := x.indices.Type.Elem
	return x, (lane == ir.I32 || lane == ir.I64) && x.scale > 0 && x.scale <= 8 && x.scale&(x.scale-1) == 0
}

// indexedAccess lowers a gather or a scatter, or returns nil.
func (c *intrinsicCall) indexedAccess(addresses, mask, vector *ir.Value) *ir.Value {
	x, ok := indexingOf(addresses)
	if !ok || laneOf(vector.Type) < 4 || vector.Type.Len < 2 {
		return nil
	}
	size := min(max(sizeOf(vector.Type), sizeOf(x.indices.Type), xmmBytes), c.widestVector())
	if hasBits := c.has(forSize(SCATTERDD, size), 4); !hasBits && (c.call.Op == ir.OpScatter || !c.has(forSize(GATHERDD, size), 4)) {
		return nil
	}
	return c.accessIndexed(x, mask, vector)
}

// accessIndexed does a gather or a scatter of any length, a register at a time.
func (c *intrinsicCall) accessIndexed(x indexing, mask, vector *ir.Value) *ir.Value {
	t, loads := vector.Type, c.call.Type != ir.Void
	widest := max(t.Bits, x.indices.Type.Bits)
	if widest > c.Types().WidestVectorBits {
		indices, masks, vectors := c.Halves(x.indices), c.Halves(mask), c.Halves(vector)
		low := c.accessIndexed(indexing{x.base, indices[0], x.scale}, masks[0], vectors[0])
		high := c.accessIndexed(indexing{x.base, indices[1], x.scale}, masks[1], vectors[1])
		if !loads {
			return high
		}
		return c.Join(low, high)
	}
	lanes := max(t.Len, 8*xmmBytes/max(t.Elem.Bits, x.indices.Type.Elem.Bits))
	mask, vector, x.indices = c.resized(mask, lanes, ir.Zero(mask.Type)), c.fill(vector), c.fill(x.indices)
	if !loads {
		return c.scatter(x, mask, vector)
	}
	if !c.has(forSize(KGATHERDD, uint8(max(widest/8, xmmBytes))), 4) {
		mask = c.fill(c.Cast(ir.OpSExt, mask, mask.Type.WithScalar(ir.Int(t.Elem.Bits))))
	}
	return c.resized(c.gather(x, mask, vector), t.Len, ir.Poison(vector.Type))
}

// indexedForm returns the one of four instructions that suits the sizes of an index and of a lane.
func indexedForm(x indexing, vector *ir.Value, ops ...mir.Opcode) mir.Opcode {
	op := ops[2*(laneOf(x.indices.Type)/8)+laneOf(vector.Type)/8]
	return forSize(op, max(sizeOf(vector.Type), sizeOf(x.indices.Type)))
}

// gather loads the lanes that a mask picks, which is in bits or in signs.
func (c *intrinsicCall) gather(x indexing, mask, kept *ir.Value) *ir.Value {
	op := indexedForm(x, kept, GATHERDD, GATHERDQ, GATHERQD, GATHERQQ)
	if isMask(mask.Type) {
		op, mask = indexedForm(x, kept, KGATHERDD, KGATHERDQ, KGATHERQD, KGATHERQQ), c.maskBits(mask)
	}
	if kept.IsUndefined() {
		kept = ir.Zero(kept.Type) // which ends the wait for whatever the register held
	}
	// The indices may not share a register with the lanes or the mask, even if they are the same value.
	indices := c.Emit(ir.OpPin, 0, x.indices.Type, x.indices)
	return c.emit(op, laneOf(kept.Type), kept.Type, kept, mask, x.base, indices, immediate(int(x.scale)))
}

func (c *intrinsicCall) scatter(x indexing, mask, vector *ir.Value) *ir.Value {
	op := indexedForm(x, vector, SCATTERDD, SCATTERDQ, SCATTERQD, SCATTERQQ)
	return c.emit(op, laneOf(vector.Type), ir.Void, c.maskBits(mask), vector, x.base, x.indices, immediate(int(x.scale)))
}

func (c *intrinsicCall) gatherIntrinsic(intrinsicRow) *ir.Value {
	return c.gather(indexing{c.arg(1), c.arg(2), int64(c.constant(4))}, c.arg(3), c.arg(0))
}

func (c *intrinsicCall) scatterIntrinsic(intrinsicRow) *ir.Value {
	return c.scatter(indexing{c.arg(0), c.arg(2), int64(c.constant(4))}, c.arg(1), c.arg(3))
}
