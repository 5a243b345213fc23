package scalar

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// rewrite makes a slot for each part, and moves the accesses to them.
func (s *splitter) rewrite() {
	b := ir.Before(s.slot)
	for i := range s.parts {
		p := &s.parts[i]
		p.slot = b.Alloca(p.typ, max(p.typ.Align(), match.AlignAt(s.slot.Align(), p.start)))
		p.slot.Name = s.slot.Name
	}
	s.splitRecords()
	for _, marker := range s.markers {
		b.SetBefore(marker)
		for _, p := range s.parts {
			b.Emit(marker.Op, 0, ir.Void, p.slot)
		}
		marker.Erase()
	}
	for _, a := range s.accesses {
		b.SetBefore(a.user)
		switch a.user.Op {
		case ir.OpLoad:
			a.user.ReplaceUses(s.load(b, a))
		case ir.OpStore:
			s.store(b, a)
		default:
			for _, p := range s.overlapping(a.span) {
				p.transfer(b, a)
			}
		}
		a.user.Erase()
	}
	for _, gep := range slices.Backward(s.addresses) {
		gep.Erase()
	}
	s.slot.Erase()
}

// splitRecords says which piece of the slot's source variables lives in each part.
func (s *splitter) splitRecords() {
	f := s.slot.Block().Func
	for _, record := range s.records[s.slot] {
		whole := span{0, sizeOf(record)}
		for _, p := range s.parts {
			piece := record
			if !p.covers(whole) {
				piece.Offset, piece.Size = record.Offset+p.start, p.clip(whole).size()
			}
			if p.start < whole.end {
				piece.Address = p.slot
				f.DebugRecords = append(f.DebugRecords, piece)
			}
		}
	}
}

func (s *splitter) load(b *ir.Builder, a access) *ir.Value {
	t, parts := a.user.Type, s.overlapping(a.span)
	if len(parts) == 1 {
		return parts[0].read(b, a.start, t)
	}
	whole := ir.Zero(t)
	for _, p := range parts {
		piece := a.clip(p.span)
		whole = edit.Insert(b, whole, piece.start-a.start, p.read(b, piece.start, p.typeOf(piece)))
	}
	return whole
}

func (s *splitter) store(b *ir.Builder, a access) {
	whole, parts := a.user.Arg(0), s.overlapping(a.span)
	if len(parts) == 1 {
		parts[0].write(b, a.start, whole)
		return
	}
	for _, p := range parts {
		piece := a.clip(p.span)
		p.write(b, piece.start, edit.Extract(b, whole, piece.start-a.start, p.typeOf(piece)))
	}
}

// typeOf returns the type in which to move a piece of p.
func (p part) typeOf(piece span) *ir.Type {
	if piece == p.span {
		return p.typ
	}
	return ir.Int(int(8 * piece.size()))
}

// read loads a value of type t from p, at an offset in the old slot.
func (p part) read(b *ir.Builder, offset int64, t *ir.Type) *ir.Value {
	return edit.Extract(b, b.Load(p.typ, p.slot, p.slot.Align()), offset-p.start, t)
}

// write stores x into p, at an offset in the old slot.
func (p part) write(b *ir.Builder, offset int64, x *ir.Value) {
	if x.Type.Bits == p.typ.Bits {
		x = edit.Reinterpret(b, x, p.typ)
	} else {
		x = edit.Insert(b, b.Load(p.typ, p.slot, p.slot.Align()), offset-p.start, x)
	}
	b.Store(x, p.slot, p.slot.Align())
}

// transfer does the share of p in a memcpy, memmove or memset.
func (p part) transfer(b *ir.Builder, a access) {
	v, piece := a.user, a.clip(p.span)
	size := ir.ConstInt(ir.I64, piece.size())
	if v.Op == ir.OpMemset {
		switch t := p.typeOf(piece); {
		case t.IsAggregate():
			b.Memset(p.slot, p.slot.Align(), v.Arg(1), size)
		case edit.IsPlain(t):
			p.write(b, piece.start, edit.Fill(b, v.Arg(1), t))
		default:
			bits := b.Cast(ir.OpTrunc, edit.Fill(b, v.Arg(1), ir.Int(int(8*piece.size()))), ir.Int(t.Bits))
			p.write(b, piece.start, b.Cast(ir.OpBitcast, bits, t))
		}
		return
	}
	incoming, align := a.operand == 0, v.Align()
	if incoming {
		align = v.SourceAlign()
	}
	other := b.PtrAdd(ir.InBounds, v.Arg(1-a.operand), piece.start-a.start)
	align = match.AlignAt(align, piece.start-a.start)
	op := ir.OpMemcpy // the two sides are in different objects
	if !canBecome(v, op) {
		op = v.Op
	}
	switch t := p.typeOf(piece); {
	case t.IsAggregate() && incoming:
		b.Copy(op, p.slot, p.slot.Align(), other, align, size)
	case t.IsAggregate():
		b.Copy(op, other, align, p.slot, p.slot.Align(), size)
	case incoming:
		p.write(b, piece.start, b.Load(t, other, align))
	default:
		b.Store(p.read(b, piece.start, t), other, align)
	}
}
