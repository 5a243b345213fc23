package query

import "gocc/ir"

// A place is the size of a pointer's object and the pointer's offset in it, as i64 values that are available wherever the pointer is.
type place struct{ size, offset *ir.Value }

// A tracer follows a pointer back to its allocations, and repeats on places what the program does on the way:
//
//	%p = call ptr @malloc(i64 %n)        size %n, offset 0
//	%q = getelementptr i32, ptr %p, %i   size %n, offset 4 * %i
//	%r = phi [ %q, %a ], [ @g, %b ]      a phi of sizes, and one of offsets
type tracer struct {
	query  *ir.Value
	places map[*ir.Value]place
	traced map[*ir.Value]bool
}

// sizeAtRunTime computes the answer to a __builtin_dynamic_object_size. It returns nil if some allocation is not in sight.
func sizeAtRunTime(query *ir.Value) *ir.Value {
	t := tracer{query, map[*ir.Value]place{}, map[*ir.Value]bool{}}
	if query.Type != ir.I64 || !t.canTrace(query.Arg(0)) {
		return nil
	}
	// An offset before the start is huge as an unsigned number, so it leaves no room either.
	at := t.placeOf(query.Arg(0))
	return ir.Before(query).Emit(ir.OpUSubSat, 0, ir.I64, at.size, at.offset)
}

// canTrace reports whether placeOf will succeed, so that no instruction is added in vain. It notes the places that are constant.
func (t *tracer) canTrace(p *ir.Value) bool {
	if t.traced[p] {
		return true
	}
	t.traced[p] = true
	if s, known := newMeasurer(t.query, exactly).spanOf(p); known {
		t.places[p] = place{ir.ConstInt(ir.I64, s.before+s.after), ir.ConstInt(ir.I64, s.before)}
		return true
	}
	if len(t.traced) > maxVisits || p.Type != ir.Ptr {
		return false
	}
	if p.Op == ir.OpGEP {
		return t.canTrace(p.Arg(0))
	}
	choices := choicesOf(p)
	for _, choice := range choices {
		if !t.canTrace(choice) {
			return false
		}
	}
	return choices != nil || factorsOf(p) != nil
}

// placeOf adds instructions just before p's own, where its operands are available. They have no flags, as p may be out of bounds.
func (t *tracer) placeOf(p *ir.Value) place {
	if at, known := t.places[p]; known {
		return at
	}
	var at place
	switch b := ir.Before(p); p.Op {
	case ir.OpPhi:
		return t.placeOfPhi(p)
	case ir.OpSelect:
		x, y := t.placeOf(p.Arg(1)), t.placeOf(p.Arg(2))
		at = place{b.Select(p.Arg(0), x.size, y.size), b.Select(p.Arg(0), x.offset, y.offset)}
	case ir.OpGEP:
		at = t.placeOf(p.Arg(0))
		constant := p.GEPOffset(func(index *ir.Value, scale int64) {
			step := b.Binary(ir.OpMul, 0, b.Resize(index, ir.I64, true), ir.ConstInt(ir.I64, scale))
			at.offset = b.Binary(ir.OpAdd, 0, at.offset, step)
		})
		at.offset = b.Binary(ir.OpAdd, 0, at.offset, ir.ConstInt(ir.I64, constant))
	default:
		// If the product wraps, the allocation fails.
		at = place{ir.ConstInt(ir.I64, 1), ir.Zero(ir.I64)}
		for _, factor := range factorsOf(p) {
			at.size = b.Binary(ir.OpMul, 0, b.Resize(factor, ir.I64, false), at.size)
		}
	}
	t.places[p] = at
	return at
}

func (t *tracer) placeOfPhi(phi *ir.Value) place {
	at := place{phi.Block().NewPhi(ir.I64), phi.Block().NewPhi(ir.I64)}
	t.places[phi] = at // before its operands, which may lead back to it
	for i, arg := range phi.Args() {
		incoming := t.placeOf(arg)
		at.size.SetArg(i, incoming.size)
		at.offset.SetArg(i, incoming.offset)
	}
	return at
}
