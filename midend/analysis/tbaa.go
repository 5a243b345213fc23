package analysis

import (
	"sort"

	"gocc/ir"
)

// typeBasedAA applies C17 6.5p7 through the alias tags: two accesses overlap only
// if one's path from its base type down to a scalar passes the other's base type
// at the same offset.
type typeBasedAA struct{}

func (typeBasedAA) Alias(x, y Location) AliasResult {
	a, b := x.Tag, y.Tag
	if a == nil || b == nil || a == b || aliasRoot(a.Access) != aliasRoot(b.Access) {
		return MayAlias
	}
	overlap, related := passesThrough(a, b)
	if !related {
		overlap, _ = passesThrough(b, a)
	}
	if overlap {
		return MayAlias
	}
	return NoAlias
}

func aliasRoot(t *ir.AliasType) *ir.AliasType {
	for t.Parent != nil {
		t = t.Parent
	}
	return t
}

// passesThrough follows outer's path, then the scalar's ancestors, looking for inner's base type.
func passesThrough(outer, inner *ir.AliasTag) (overlap, related bool) {
	for t, offset := outer.Base, outer.Offset; t != nil; {
		if t == inner.Base {
			return offset == inner.Offset || len(t.Fields) == 0, true
		}
		if len(t.Fields) == 0 {
			t = t.Parent
			continue
		}
		field := t.Fields[max(sort.Search(len(t.Fields), func(i int) bool { return t.Fields[i].Offset > offset })-1, 0)]
		t, offset = field.Type, offset-field.Offset
	}
	// A scalar accessed on its own may be any member of its type or of a descendant.
	for t := outer.Access; t != nil && inner.Base == inner.Access; t = t.Parent {
		if t == inner.Access {
			return true, true
		}
	}
	return false, false
}
