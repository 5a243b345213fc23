package vectorize

import (
	"gocc/ir"
	"gocc/midend/internal/edit"
)

// A maskedStore is a store of the vector loop that only some lanes may do. Writing the others,
// even with what they hold, could trap or race with another thread (C17 5.1.2.4p37).
type maskedStore struct {
	store, mask *ir.Value
	scalar      *access
}

const (
	// mostMaskedLanes keeps it likely that all lanes agree.
	mostMaskedLanes = 16
	// vectorAlign is the most that a stack slot can be aligned for free.
	vectorAlign = 16
)

// maskedStoreCost is the cost of gathering a mask's bits and testing them, and of storing a few lanes.
func (p *plan) maskedStoreCost(t *ir.Type) int {
	const tests, laneShare = 2, 2
	return 2*p.target.Cost(ir.OpStore, t, t) + tests + t.Len/laneShare
}

// expand guards the store. Conditions mostly come in runs, so no lane and every lane are the quick cases:
//
//	if (mask != 0) {
//		if (mask == all) p[0:n] = x;
//		else do p[ctz(mask)] = x[ctz(mask)]; while (mask &= mask - 1);
//	}
func (m maskedStore) expand() {
	x, p, head := m.store.Arg(0), m.store.Pointer(), m.store.Block()
	f, lane := head.Func, x.Type.Elem
	done := head.SplitBefore(m.store.Next(), "store.done")
	whole := head.SplitBefore(m.store, "store.all")
	some := f.NewBlockAfter("store.some", head)
	part := f.NewBlockAfter("store.part", whole)
	each := f.NewBlockAfter("store.lane", part)
	scratch := ir.Before(f.Entry().First()).Alloca(ir.Array(lane, x.Type.Len), vectorAlign)

	b := edit.Reterminate(head)
	b.Loc = m.store.Loc
	word := ir.I64
	bits := b.Cast(ir.OpZExt, b.Cast(ir.OpBitcast, m.mask, ir.Int(x.Type.Len)), word)
	all := ir.ConstInt(word, 1<<x.Type.Len-1)
	b.CondBr(b.Cmp(ir.EQ, bits, ir.Zero(word)), done, some)
	b.SetAtEnd(some)
	b.CondBr(b.Cmp(ir.EQ, bits, all), whole, part)
	b.SetAtEnd(part)
	b.Store(x, scratch, vectorAlign)
	b.Br(each)

	b.SetAtEnd(each)
	left := b.Phi(word)
	i := b.Emit(ir.OpCttz, ir.ZeroPoison, word, left)
	value := b.Load(lane, b.GEP(ir.InBounds, lane, scratch, i), lane.Align())
	b.Like(m.scalar.Value, ir.Void, value, b.GEP(0, lane, p, i))
	rest := b.Binary(ir.OpAnd, 0, left, b.Binary(ir.OpAdd, 0, left, ir.ConstInt(word, -1)))
	b.CondBr(b.Cmp(ir.EQ, rest, ir.Zero(word)), done, each).SetWeights([]uint32{1, 1}) // it is no hot loop
	left.SetIncoming(part, bits)
	left.SetIncoming(each, rest)
}
