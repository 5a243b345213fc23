package interp

import (
	"math"

	"gocc/ir"
)

// This file holds loads to the effective types that stores leave, as [ir.AliasTag] defines them.

// A tagIndex stands for an alias tag in a cell. Zero is no tag, which every load fits.
type tagIndex uint16

type tagTable struct {
	tags    []*ir.AliasTag
	indices map[ir.AliasTag]tagIndex
}

func (t *tagTable) index(tag *ir.AliasTag) tagIndex {
	if tag == nil {
		return 0
	}
	if i, ok := t.indices[*tag]; ok || len(t.tags) == math.MaxUint16 {
		return i
	}
	if t.indices == nil {
		t.indices = map[ir.AliasTag]tagIndex{}
	}
	t.tags = append(t.tags, tag)
	t.indices[*tag] = tagIndex(len(t.tags))
	return tagIndex(len(t.tags))
}

func (t *tagTable) tag(i tagIndex) *ir.AliasTag {
	if i == 0 {
		return nil
	}
	return t.tags[i-1]
}

func (vm *machine) checkEffectiveType(o *object, offset, size uint64, tag *ir.AliasTag) {
	var accepted tagIndex
	for i := range size {
		held := o.at(offset + i).tag
		if held == 0 || held == accepted {
			continue
		}
		if stored := vm.tags.tag(held); !fits(tag, stored) {
			vm.undefined("load as %s of what was stored as %s", describeTag(tag), describeTag(stored))
		}
		accepted = held
	}
}

// fits reports whether a load with one tag may read what a store with the other wrote.
// Tags of different graphs say nothing of each other.
func fits(a, b *ir.AliasTag) bool {
	return a == b || generalizes(a, b) || generalizes(b, a) || rootOf(a.Access) != rootOf(b.Access)
}

// generalizes reports whether wide describes every access that narrow does: whether
// it starts somewhere on narrow's way from its base down to a scalar, and then up to the root.
func generalizes(wide, narrow *ir.AliasTag) bool {
	t, offset := narrow.Base, narrow.Offset
	for len(t.Fields) > 0 {
		if t == wide.Base {
			return offset == wide.Offset
		}
		field := t.Fields[0]
		for _, later := range t.Fields {
			if later.Offset <= offset {
				field = later
			}
		}
		t, offset = field.Type, offset-field.Offset
	}
	return descendsFrom(t, wide.Base) || descendsFrom(narrow.Access, wide.Base)
}

func descendsFrom(t, ancestor *ir.AliasType) bool {
	for t != nil && t != ancestor {
		t = t.Parent
	}
	return t != nil
}

func rootOf(t *ir.AliasType) *ir.AliasType {
	for t.Parent != nil {
		t = t.Parent
	}
	return t
}

// admitsAll reports whether every load that fits the effective type old fits now too.
func admitsAll(now, old *ir.AliasTag) bool {
	if now == nil || now.Base == now.Access && now.Access.Parent == rootOf(now.Access) {
		return true // no type, or char
	}
	return old != nil && generalizes(now, old)
}

func describeTag(tag *ir.AliasTag) string {
	switch {
	case tag == nil:
		return "no type"
	case tag.Base == tag.Access:
		return tag.Access.Name
	}
	return tag.Access.Name + " in " + tag.Base.Name
}
