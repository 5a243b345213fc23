package vectorize

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// This file widens loads and stores.

func (w *widener) access(a *access) *ir.Value {
	switch {
	case a.group != nil:
		return w.groupAccess(a)
	case a.isUniform():
		return w.body.Splat(w.load(a, a.Type, edit.Expand(w.setup, a.address.Start, ir.Ptr)), w.lanes)
	case w.gathers(a):
		return w.gatherLanes(a)
	case a.direction() == 0:
		return w.accessEachLane(a)
	}
	return w.accessConsecutive(a)
}

// maskOf returns the lanes that may do an access, or nil if all may.
func (w *widener) maskOf(a *access) *ir.Value {
	switch {
	case !a.isMasked:
		return w.active
	case w.active == nil:
		return w.blockMask(a.Block())
	}
	// Not and: the block's mask may be poison in a lane that is not active.
	return w.body.Select(w.active, w.blockMask(a.Block()), ir.Zero(w.active.Type))
}

func (w *widener) accessConsecutive(a *access) *ir.Value {
	b, t := w.body, ir.Vector(a.AccessType(), w.lanes)
	p := w.firstAddress(a)
	if a.direction() < 0 {
		p = b.PtrAdd(0, p, -a.size*int64(w.lanes-1))
	}
	// order takes lanes from the order of the iterations to that of memory, and back.
	order := func(x *ir.Value) *ir.Value { return x }
	if a.direction() < 0 && !w.backward {
		order = w.reverse
	}
	mask := w.maskOf(a)
	switch {
	case a.Op == ir.OpLoad && mask == nil:
		return order(w.load(a, t, p))
	case a.Op == ir.OpLoad:
		return order(w.maskedAccess(ir.OpMaskedLoad, t, p, order(mask), ir.Zero(t)))
	}
	x := order(w.vector(a.Arg(0)))
	if mask == nil {
		return b.Like(a.Value, ir.Void, x, p)
	}
	mask = order(mask)
	if w.hasMasked(a) {
		return w.maskedAccess(ir.OpMaskedStore, ir.Void, x, p, mask)
	}
	store := b.Like(a.Value, ir.Void, x, p) // it runs only if every lane's does
	w.masked = append(w.masked, maskedStore{store, mask, a})
	return store
}

// maskedAccess promises no alignment: its first lane may be one that never has the address.
func (w *widener) maskedAccess(op ir.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
	v := w.body.Emit(op, 0, t, args...)
	v.SetAlign(1)
	return v
}

func (w *widener) gatherLanes(a *access) *ir.Value {
	b, t := w.body, ir.Vector(a.Type, w.lanes)
	gep, offset := analysis.BaseOffset(a.Pointer())
	addresses := b.GEP(0, gep.ElemType, w.setup.PtrAdd(0, gep.Arg(0), offset), w.vector(gep.Arg(1)))
	// A load that is safe only in the lanes that come to it is masked. Any other is safe in all.
	mask := ir.ConstInt(t.WithScalar(ir.I1), -1)
	if a.isMasked {
		mask = w.maskOf(a)
	}
	return w.maskedAccess(ir.OpGather, t, addresses, mask, ir.Zero(t))
}

// load reads a value of type t at p, for one or more lanes of a.
func (w *widener) load(a *access, t *ir.Type, p *ir.Value) *ir.Value {
	load := w.body.Like(a.Value, t, p)
	if !w.always[a.Block()] || w.earlyExits != nil {
		// The lanes that skipped the load promised neither its type nor its alignment.
		edit.Speculate(load)
		load.SetAlign(1)
	}
	return load
}

// firstAddress returns the address of an affine access in the first iteration of a vector.
func (w *widener) firstAddress(a *access) *ir.Value {
	b, start := w.body, a.address.Start
	base := edit.Expand(w.setup, start.Offset(-start.Const), ir.Ptr)
	if a.direction() > 0 {
		return b.PtrAdd(0, b.GEP(0, a.AccessType(), base, w.index), start.Const)
	}
	offset := b.Binary(ir.OpMul, 0, w.index, edit.Expand(w.setup, a.address.Step, ir.I64))
	return b.PtrAdd(0, b.GEP(0, ir.I8, base, offset), start.Const)
}

func (w *widener) reverse(x *ir.Value) *ir.Value {
	mask := make([]int, w.lanes)
	for i := range mask {
		mask[i] = w.lanes - 1 - i
	}
	return w.body.Shuffle(x, ir.Poison(x.Type), mask)
}

// accessEachLane does an access that is not to consecutive elements. The lanes go in order, since two may be at one address.
func (w *widener) accessEachLane(a *access) *ir.Value {
	b, gathered := w.body, ir.Poison(ir.Vector(a.AccessType(), w.lanes))
	var p *ir.Value
	for i := range w.lanes {
		switch {
		case !a.isAffine:
			gep, offset := analysis.BaseOffset(a.Pointer())
			index := b.ExtractElement(w.vector(gep.Arg(1)), laneIndex(i))
			p = b.PtrAdd(0, b.GEP(0, gep.ElemType, gep.Arg(0), index), offset)
		case i == 0:
			p = w.firstAddress(a)
		default:
			p = b.GEP(0, ir.I8, p, edit.Expand(w.setup, a.address.Step, ir.I64))
		}
		if a.Op == ir.OpLoad {
			gathered = b.InsertElement(gathered, w.load(a, a.Type, p), laneIndex(i))
		} else {
			b.Like(a.Value, ir.Void, b.ExtractElement(w.vector(a.Arg(0)), laneIndex(i)), p)
		}
	}
	return gathered
}
