package prepare

import "gocc/ir"

// The part of [LowerIntrinsics] that spells out memcpy, memmove and memset.

// mostMoves is the number past which the C library's wider moves make up for the call.
const mostMoves = 8

// isShortCopy reports whether v is better done in a straight line than by the library.
func isShortCopy(v *ir.Value, widestMove int64) bool {
	size, longest := v.Arg(2), uint64(mostMoves*widestMove)
	if v.Op == ir.OpMemmove {
		longest /= 2 // it holds all of its source in registers
	}
	return size.Op == ir.OpConstInt && size.Uint() <= longest
}

// copyInline replaces a memcpy, memmove or memset of constant size. The last piece may overlap the
// one before. All loads come before the first store, so the source may overlap the destination too.
func copyInline(b *ir.Builder, v *ir.Value, widestMove int64) {
	type piece struct {
		offset int64
		value  *ir.Value
	}
	var pieces []piece
	size := v.Arg(2).Int()
	for done := int64(0); done < size; {
		width := widestMove
		for width > size || width/2 >= size-done {
			width /= 2
		}
		offset := min(done, size-width)
		pieces = append(pieces, piece{offset, sourceBytes(b, v, offset, width)})
		done = offset + width
	}
	for _, p := range pieces {
		store := b.Store(p.value, b.PtrAdd(0, v.Arg(0), p.offset), alignAt(v.Align(), p.offset, p.value.Type.Size()))
		store.Flags = v.Flags & ir.Volatile
	}
	v.Erase()
}

// alignAt returns the alignment of width bytes at an offset from a pointer with the given one.
func alignAt(align, offset, width int64) int64 { return min(align, (offset|width)&-(offset|width)) }

// sourceBytes returns the width bytes that v writes at an offset.
func sourceBytes(b *ir.Builder, v *ir.Value, offset, width int64) *ir.Value {
	t := ir.Int(int(8 * width))
	if width > ir.I64.Size() {
		t = ir.Vector(ir.I8, int(width))
	}
	switch {
	case v.Op != ir.OpMemset:
		load := b.Load(t, b.PtrAdd(0, v.Arg(1), offset), alignAt(v.SourceAlign(), offset, width))
		load.Flags = v.Flags & ir.Volatile
		return load
	case t.IsVector():
		return b.Splat(v.Arg(1), t.Len)
	}
	return b.Binary(ir.OpMul, 0, b.Cast(ir.OpZExt, v.Arg(1), t), ir.ConstInt(t, 0x0101010101010101))
}

// copyInLoop replaces a long memcpy or memset that may not call the library, by a
// loop over whole moves and then one over the bytes that are left.
func copyInLoop(v *ir.Value, widestMove int64) {
	size := v.Arg(2)
	whole := ir.Before(v).Binary(ir.OpAnd, 0, size, ir.ConstInt(ir.I64, -widestMove))
	copyRange(v, ir.Zero(ir.I64), whole, widestMove)
	copyRange(v, whole, size, 1)
	v.Erase()
}

// copyRange puts before v a loop that does its work from one offset up to another, step bytes at a time.
func copyRange(v, from, to *ir.Value, step int64) {
	if from == to {
		return
	}
	before := v.Block()
	header := before.SplitBefore(v, "copy.test")
	after := header.SplitBefore(v, "copy.done")
	body := header.Func.NewBlockAfter("copy.body", header)
	header.Terminator().Erase()
	b := ir.AtEnd(header)
	b.Loc = v.Loc
	offset := b.Phi(ir.I64)
	b.CondBr(b.Cmp(ir.NE, offset, to), body, after)

	b.SetAtEnd(body)
	b.SetBefore(b.Br(header))
	source := v.Arg(1)
	if v.Op != ir.OpMemset {
		source = b.GEP(0, ir.I8, source, offset)
	}
	piece := b.Like(v, v.Type, b.GEP(0, ir.I8, v.Arg(0), offset), source, ir.ConstInt(ir.I64, step))
	copyInline(b, piece, step)
	offset.SetIncoming(before, from)
	offset.SetIncoming(body, b.Binary(ir.OpAdd, 0, offset, ir.ConstInt(ir.I64, step)))
}
