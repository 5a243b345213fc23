package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// A group is loads, or stores, of the fields of an array of pairs or quadruples. It is
// done as one wide access and shuffles: the loads where the first is, the stores where the last is.
type group struct {
	fields []*access // nil for a field that is not loaded
	leader *access
	// flat says that the fields are all treated alike, and so need no shuffles. If they are stored, packed computes them.
	flat   bool
	packed *pack
	// whole is the wide load, and vectors are its fields.
	whole   *ir.Value
	vectors []*ir.Value
}

// offsetFrom returns how many bytes after other the access is in every iteration, if that is a constant.
func (a *access) offsetFrom(other *access) (int64, bool) {
	if !a.isAffine || !other.isAffine || !a.address.Step.Equal(other.address.Step) {
		return 0, false
	}
	distance := a.address.Start.Const - other.address.Start.Const
	return distance, a.address.Start.Equal(other.address.Start.Offset(distance))
}

func (p *plan) findGroups() {
	for _, a := range p.accesses {
		stride, constant := a.address.Stride()
		isField := a.isAffine && constant && (stride == 2*a.size || stride == 4*a.size)
		if !isField || !p.canJoinGroup(a) {
			continue
		}
		g, members := p.gather(a, stride)
		if a.Op == ir.OpStore && len(members) < len(g.fields) {
			continue // the wide store would write the other fields too
		}
		if slices.ContainsFunc(members, func(m *access) bool { return !p.canMove(m, g.leader) }) {
			continue
		}
		for _, m := range members {
			m.group = g
		}
		// The wide load reads the missing fields too. Those between two that are read
		// are in the same array, but those at the end of the last element may not exist.
		if g.fields[len(g.fields)-1] == nil {
			p.keepsLast = true
		}
	}
}

func (p *plan) canJoinGroup(a *access) bool {
	return !p.keepsOrder && a.group == nil && p.needed[a.Value] && p.always[a.Block()]
}

// gather makes a group of first and the later accesses like it that fit in one element with it. It also returns them in order.
func (p *plan) gather(first *access, stride int64) (g *group, members []*access) {
	var offsets []int64
	var lowest, highest int64
	for _, a := range p.accesses[first.position:] {
		if a.Op != first.Op || a.AccessType() != first.AccessType() || !p.canJoinGroup(a) {
			continue
		}
		offset, near := a.offsetFrom(first)
		isNewField := near && offset%a.size == 0 && !slices.Contains(offsets, offset)
		if isNewField && offset > highest-stride && offset < lowest+stride {
			lowest, highest = min(lowest, offset), max(highest, offset)
			offsets = append(offsets, offset)
			members = append(members, a)
		}
	}
	g = &group{fields: make([]*access, stride/first.size), leader: first}
	if first.Op == ir.OpStore {
		g.leader = members[len(members)-1]
	}
	for i, a := range members {
		g.fields[(offsets[i]-lowest)/a.size] = a
	}
	return g, members
}

// canMove reports whether a may be done where to is. An access whose distance from it is not constant is no
// obstacle: it is known to be elsewhere, or checked at run time to be, or is a store that stays after this load.
func (p *plan) canMove(a, to *access) bool {
	return !slices.ContainsFunc(p.accesses, func(other *access) bool {
		offset, near := other.offsetFrom(a)
		if other == a || !near || a.Op == ir.OpLoad && other.Op == ir.OpLoad {
			return false
		}
		// The other may be on its way to a leader of its own, so the two can cross where neither starts:
		//
		//	store x[0]; load x[1]; store x[1]; load x[0]   =>   load x[0:2]; store x[0:2]
		first, last := other.travel()
		if last < min(a.position, to.position) || first > max(a.position, to.position) {
			return false
		}
		// They are in different fields if they never touch the same bytes of any element.
		stride := a.address.Step.Const
		phase := (offset%stride + stride) % stride
		return phase < a.size || phase+other.size > stride
	})
}

// travel returns, in order, the positions where the access is written and where it is done.
func (a *access) travel() (first, last int) {
	if a.group == nil {
		return a.position, a.position
	}
	return min(a.position, a.group.leader.position), max(a.position, a.group.leader.position)
}

// packFields finds the groups that a loop treats alike, as it might the channels of a pixel. It can work on those as they lie in memory:
//
//	out[4*i + k] += in[4*i + k] * c[k];  for k from 0 to 3   =>   out[4*i : 4*n] += in[4*i : 4*n] * <c0, c1, c2, c3, c0, ...>;
func (p *plan) packFields() {
	varies := func(v *ir.Value) bool { return !p.loop.IsInvariant(v) }
	needsShuffles := func(k *pack) bool { return k.kind == gathered && slices.ContainsFunc(k.lanes, varies) }
	for _, a := range p.accesses {
		g := a.group
		if a.Op != ir.OpStore || g == nil || a != g.leader {
			continue
		}
		m := matcher{scope: fieldScope{plan: p}}
		root := m.pack(operands(g.members(), 0), 0)
		if slices.ContainsFunc(m.packs, needsShuffles) {
			continue
		}
		g.flat, g.packed = true, root
		for _, k := range m.packs {
			if k.kind == loaded {
				p.accessOf[k.lanes[0]].group.flat = true
			}
		}
	}
}

// A fieldScope is a loop's body as a [scope] whose lanes are the fields of an element.
type fieldScope struct {
	*plan
	setup *ir.Builder // where the invariants are gathered
}

func (s fieldScope) holds(v *ir.Value) bool { return !s.loop.IsInvariant(v) && s.short[v] == 0 }

func (s fieldScope) loadOrder(loads []*ir.Value) []int {
	g := s.accessOf[loads[0]].group
	if g == nil || len(g.fields) != len(loads) || !slices.Equal(g.members(), loads) {
		return nil
	}
	order := make([]int, len(loads))
	for i := range order {
		order[i] = i
	}
	return order
}

func (s fieldScope) leaf(_ *ir.Builder, p *pack) *ir.Value {
	if p.kind == loaded {
		return s.accessOf[p.lanes[0]].group.whole
	}
	return p.gather(s.setup, s.lanes)
}

// members returns the group's instructions, by address.
func (g *group) members() (members []*ir.Value) {
	for _, field := range g.fields {
		if field != nil {
			members = append(members, field.Value)
		}
	}
	return members
}

func (p *plan) groupCost(a *access, lanes int) int {
	g := a.group
	if a != g.leader {
		return 0
	}
	t := ir.Vector(a.AccessType(), lanes*len(g.fields))
	if g.flat {
		return p.target.Cost(a.Op, t, t)
	}
	stages, perRegister := len(g.fields)/2, 1
	if a.Op == ir.OpLoad && a.size < 4 {
		perRegister = 3
	}
	return p.target.Cost(a.Op, t, t) + p.target.Cost(ir.OpShuffleVector, t, t)*stages*perRegister
}

func (w *widener) groupAccess(a *access) *ir.Value {
	g, first := a.group, a.group.fields[0]
	members := g.members()
	switch {
	case a.Op == ir.OpLoad:
		if g.vectors == nil {
			load := w.body.Load(ir.Vector(a.Type, w.lanes*len(g.fields)), w.firstAddress(first), first.Align())
			if len(members) == len(g.fields) {
				load.SetAliasTag(edit.CommonTag(members))
			}
			g.whole = load
			g.vectors = w.separate(load, len(g.fields))
		}
		return g.vectors[slices.Index(g.fields, a)]
	case a == g.leader && g.flat:
		return w.body.Store(g.packed.emit(w.body, fieldScope{w.plan, w.setup}), w.firstAddress(first), first.Align())
	case a == g.leader:
		for i, store := range members {
			members[i] = w.vector(store.Arg(0))
		}
		return w.body.Store(w.interleave(members), w.firstAddress(first), first.Align())
	}
	return a.Value
}

// separate deals the lanes of x out to n vectors, by halving.
func (w *widener) separate(x *ir.Value, n int) []*ir.Value {
	if n == 1 {
		return []*ir.Value{x}
	}
	fields := make([]*ir.Value, n)
	for parity := range 2 {
		mask := make([]int, x.Type.Len/2)
		for i := range mask {
			mask[i] = 2*i + parity
		}
		for i, field := range w.separate(w.body.Shuffle(x, ir.Poison(x.Type), mask), n/2) {
			fields[2*i+parity] = field
		}
	}
	return fields
}

// interleave is the inverse of separate, for two or four vectors.
func (w *widener) interleave(fields []*ir.Value) *ir.Value {
	x, y := fields[0], fields[1]
	if len(fields) == 4 {
		x, y = w.interleave([]*ir.Value{x, fields[2]}), w.interleave([]*ir.Value{y, fields[3]})
	}
	mask := make([]int, 2*x.Type.Len)
	for i := range mask {
		mask[i] = i/2 + i%2*x.Type.Len
	}
	return w.body.Shuffle(x, y, mask)
}
