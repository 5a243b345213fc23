package vectorize

import (
	"slices"

	"gocc/ir"
)

// A loop that does the same to each field, as to the channels of a pixel, can work on the fields as they lie in memory:
//
//	out[4*i + k] += in[4*i + k] * c[k];  for k from 0 to 3   =>   out[4*i : 4*n] += in[4*i : 4*n] * <c0, c1, c2, c3, c0, ...>;

func (p *plan) findFlatGroups() string {
	for _, a := range p.accesses {
		if g := a.group; a.Op == ir.OpStore && g != nil && a == g.leader {
			stored := make([]*ir.Value, len(g.fields))
			for i, field := range g.fields {
				stored[i] = field.Arg(0)
			}
			search := flatSearch{plan: p, budget: maxPacks}
			if g.flat = search.areAlike(stored); g.flat {
				for _, loads := range search.loads {
					loads.flat = true
				}
			}
		}
	}
	return ""
}

type flatSearch struct {
	*plan
	loads  []*group
	budget int
}

func (p *plan) areInvariant(fields []*ir.Value) bool {
	return !slices.ContainsFunc(fields, func(v *ir.Value) bool { return !p.loop.IsInvariant(v) })
}

// areAlike reports whether the same operations compute each of fields from invariants and the matching fields of loads.
func (s *flatSearch) areAlike(fields []*ir.Value) bool {
	first := fields[0]
	if s.budget--; s.areInvariant(fields) {
		return true
	}
	if a := s.accessOf[first]; a != nil && a.group != nil {
		s.loads = append(s.loads, a.group)
		return slices.EqualFunc(a.group.fields, fields, func(field *access, v *ir.Value) bool { return field != nil && field.Value == v })
	}
	if s.budget < 0 || !isLanewise(first.Op) || slices.ContainsFunc(fields, func(v *ir.Value) bool { return !v.IsInstr() || !v.SameOperation(first) || s.short[v] != 0 }) {
		return false
	}
	for i := range first.NumArgs() {
		if !s.areAlike(operands(fields, i)) {
			return false
		}
	}
	return true
}

// flat returns the lanes of such fields, interleaved.
func (w *widener) flat(fields []*ir.Value) *ir.Value {
	first, lanes := fields[0], w.lanes*len(fields)
	if w.areInvariant(fields) {
		if isSplat(fields) {
			return w.setup.Splat(first, lanes)
		}
		element, mask := ir.Poison(ir.Vector(first.Type, len(fields))), make([]int, lanes)
		for i, v := range fields {
			element = w.setup.InsertElement(element, v, laneIndex(i))
		}
		for i := range mask {
			mask[i] = i % len(fields)
		}
		return w.setup.Shuffle(element, ir.Poison(element.Type), mask)
	}
	if a := w.accessOf[first]; a != nil {
		return a.group.whole
	}
	args := make([]*ir.Value, first.NumArgs())
	for i := range args {
		args[i] = w.flat(operands(fields, i))
	}
	wide := w.body.Like(first, ir.Vector(first.Type, lanes), args...)
	for _, v := range fields {
		if wide.IsInstr() {
			wide.Flags &= v.Flags
		}
	}
	return wide
}
