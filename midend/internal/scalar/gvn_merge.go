package scalar

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

const (
	// maxMergedEdges bounds the edges that are looked at for one load, and maxMergeDepth the joins in a row.
	maxMergedEdges = 16
	maxMergeDepth  = 3
	maxChainLength = 8
	maxUsersTried  = 32
)

// A merger replaces one load by a phi of what its location holds on the edges into a join above it.
type merger struct {
	*numbering
	load    *ir.Value
	certain bool // the load runs whenever its block does
	budget  int
	missing int
}

// plan makes s a merge at the nearest join above b, if nothing since then, up to clobber, has changed loc.
func (m *merger) plan(s *source, loc analysis.Location, b *ir.Block, clobber *analysis.MemoryState, depth int) bool {
	join := b
	for i := 0; i < maxChainLength && len(join.Preds()) == 1; i++ {
		join = join.Preds()[0]
	}
	preds := join.Preds()
	m.budget -= len(preds)
	changedSinceJoin := clobber.Depth > m.memory.AtStart(join).Depth
	if len(preds) < 2 || changedSinceJoin || m.budget < 0 || depth >= maxMergeDepth {
		return false
	}
	var room [4]source
	incoming := room[:0]
	for slot, pred := range preds {
		if !m.dom.Reaches(pred) || pred.Terminator().Op.IsCall() {
			return false
		}
		address, ok := m.translate(loc, join, slot)
		if !ok {
			return false
		}
		backward := m.dom.Dominates(join, pred)
		found := m.onEdge(address, pred, join, depth)
		if !found.exists() {
			m.missing++
			// A load on the edge cannot trap, and keeps its tag, only if every path from there ran the original.
			isAnticipated := depth == 0 && join == b && m.certain
			if !isAnticipated || m.missing > 1 || backward || !canLoadOnEdge(pred, join) {
				return false
			}
			found.missing = new(address)
		}
		incoming = append(incoming, found)
	}
	*s = source{join: join, incoming: append([]source(nil), incoming...)}
	return true
}

func canLoadOnEdge(from, to *ir.Block) bool {
	succs := from.Succs()
	return from.Terminator().Op == ir.OpBr || from.Terminator().Op == ir.OpCondBr && (succs[0] != to || succs[1] != to)
}

func (m *merger) onEdge(address translated, pred, join *ir.Block, depth int) source {
	loc, ok := m.locate(address, pred)
	if !ok {
		return source{}
	}
	// Carrying a loaded array element into the next iteration would keep a loop from being vectorized. One
	// that the loop carries already may go on for another iteration, as in a[i] = a[i-1] + a[i-2].
	backward := m.dom.Dominates(join, pred)
	var header *ir.Block
	if backward && address.index != nil {
		header = join
	}
	found, clobber := m.find(loc, m.load.Type, pred, m.memory.AtEnd(pred), header)
	if missing := m.missing; !found.exists() && !backward && !m.plan(&found, loc, pred, clobber, depth+1) {
		m.missing = missing
	}
	return found
}

// A translated is a location as it is written in a predecessor: one plus an optional index times the size of element.
type translated struct {
	analysis.Location
	index   *ir.Value
	element *ir.Type
}

// translate expresses loc by the values that reach join on its incoming edge slot.
func (m *merger) translate(loc analysis.Location, join *ir.Block, slot int) (translated, bool) {
	above := func(v *ir.Value) bool {
		return !v.IsInstr() || v.Block() != join && m.dom.Dominates(v.Block(), join)
	}
	known := func(v *ir.Value) bool { return above(v) || v.Op == ir.OpPhi && v.Block() == join }
	t, p := translated{Location: loc}, loc.Pointer
	if p.Op == ir.OpGEP && !above(p) && p.NumArgs() == 2 && p.Arg(1).Type == ir.I64 && known(p.Arg(1)) {
		t.index, t.element, p = edit.OnEdge(p.Arg(1), join, slot), p.ElemType, p.Arg(0)
		if t.index.Op == ir.OpAdd && t.index.Arg(1).Op == ir.OpConstInt && !above(loc.Pointer.Arg(1)) {
			t.index, t.Offset = t.index.Arg(0), t.Offset+t.index.Arg(1).Int()*t.element.Size()
		} else if t.index.Op == ir.OpConstInt {
			t.index, t.Offset = nil, t.Offset+t.index.Int()*t.element.Size()
		}
	}
	base, offset := analysis.BaseOffset(edit.OnEdge(p, join, slot))
	t.Pointer, t.Offset = base, t.Offset+offset
	return t, known(p)
}

// locate finds the instruction that computes an indexed address by the end of pred.
func (m *merger) locate(t translated, pred *ir.Block) (analysis.Location, bool) {
	if t.index == nil {
		return t.Location, true
	}
	tried := 0
	for user := range t.index.Users() {
		isSame := user.Op == ir.OpGEP && user.NumArgs() == 2 && user.Arg(0) == t.Pointer && user.ElemType == t.element
		if isSame && m.isOriginal(user) && m.dom.Dominates(user.Block(), pred) {
			t.Pointer = user
			return t.Location, true
		}
		tried++
		if tried > maxUsersTried {
			break
		}
	}
	return t.Location, false
}

// materialize returns the value that the load would read from s, computed before the instruction at.
func (m *merger) materialize(s source, at *ir.Value) *ir.Value {
	if s.join == nil {
		return s.materialize(m.load, at)
	}
	phi := s.join.NewPhi(m.load.Type)
	for slot, pred := range s.join.Preds() {
		switch in := s.incoming[slot]; {
		case in.missing != nil:
			phi.SetArg(slot, m.loadOnEdge(*in.missing, pred, s.join.PredSlot(slot)))
		case phi.Arg(slot).Op == ir.OpPoison:
			phi.SetIncoming(pred, m.materialize(in, pred.Terminator()))
		}
	}
	return phi
}

func (m *merger) loadOnEdge(t translated, pred *ir.Block, edge int) *ir.Value {
	b := m.builderOnEdge(pred, edge, m.load.Loc)
	p := t.Pointer
	if t.index != nil {
		p = b.GEP(0, t.element, p, t.index)
	}
	load := b.Like(m.load, m.load.Type, b.PtrAdd(0, p, t.Offset))
	m.loadsAdded++
	// In an irreducible loop the walk may have yet to reach pred, whose own loads come before this one.
	if len(pred.Succs()) == 1 && t.index == nil && m.reached[pred.ID] {
		key := place{t.Pointer, t.Offset}
		m.loads[key] = &loaded{load, pred, m.memory.AtEnd(pred), m.loads[key]}
	}
	return load
}
