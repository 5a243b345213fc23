package legalize

import (
	"slices"

	"gocc/ir"
)

// aggregates is the phase that splits arrays and structs into their scalars and vectors.
type aggregates struct{}

func (aggregates) splits(t *ir.Type) bool { return t.IsAggregate() }

func (aggregates) claims(*ir.Value) bool { return false }

func (aggregates) partTypes(t *ir.Type) (parts []*ir.Type) {
	eachLeaf(t, 0, func(leaf *ir.Type, _ int64) { parts = append(parts, leaf) })
	return parts
}

func eachLeaf(t *ir.Type, offset int64, visit func(leaf *ir.Type, offset int64)) {
	if !t.IsAggregate() {
		visit(t, offset)
		return
	}
	for i := range t.NumMembers() {
		eachLeaf(t.Member(i), offset+t.Offset(i), visit)
	}
}

func (aggregates) constant(s *splitter, v *ir.Value) (parts []*ir.Value) {
	for i := range v.Type.NumMembers() {
		parts = append(parts, s.parts(v.Member(i))...)
	}
	return parts
}

func (aggregates) conform(s *splitter, v *ir.Value) []*ir.Value { return s.parts(v) }

func (a aggregates) rewrite(s *splitter, v *ir.Value) (parts []*ir.Value) {
	switch v.Op {
	case ir.OpExtractValue:
		first, count := a.span(v.Arg(0).Type, v.Indices())
		return s.parts(v.Arg(0))[first : first+count]
	case ir.OpInsertValue:
		first, _ := a.span(v.Type, v.Indices())
		parts = slices.Clone(s.parts(v.Arg(0)))
		copy(parts[first:], s.parts(v.Arg(1)))
	case ir.OpLoad:
		eachLeaf(v.Type, 0, func(leaf *ir.Type, offset int64) { parts = append(parts, s.access(v, offset, leaf, nil)) })
	case ir.OpStore:
		values := s.parts(v.Arg(0))
		eachLeaf(v.Arg(0).Type, 0, func(leaf *ir.Type, offset int64) {
			s.access(v, offset, leaf, values[0])
			values = values[1:]
		})
	default:
		return unsupported(v)
	}
	return parts
}

// span returns which parts of a value of type t make up the member at path.
func (a aggregates) span(t *ir.Type, path []int) (first, count int) {
	for _, index := range path {
		for i := range index {
			first += len(a.partTypes(t.Member(i)))
		}
		t = t.Member(index)
	}
	return first, len(a.partTypes(t))
}
