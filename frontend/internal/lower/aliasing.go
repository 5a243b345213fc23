package lower

import (
	"cmp"

	"gocc/frontend/internal/types"
	"gocc/ir"
)

// aliasing builds the graph by which the optimizer applies C17 6.5p7.
type aliasing struct {
	anyType      *ir.AliasType // the character types, which alias everything
	scalarAlias  [types.Func]*ir.AliasType
	recordAlias  map[*types.Record]*ir.AliasType
	internedTags map[ir.AliasTag]*ir.AliasTag
}

func newAliasing() aliasing {
	return aliasing{
		anyType:      &ir.AliasType{Name: "omnipotent char", Parent: &ir.AliasType{Name: "Simple C/C++ TBAA"}},
		recordAlias:  map[*types.Record]*ir.AliasType{},
		internedTags: map[ir.AliasTag]*ir.AliasTag{},
	}
}

// accessPath says how a place was reached: as the member at offset in a
// structure, or directly if base is nil.
type accessPath struct {
	base    *types.Record
	offset  int64
	untyped bool // it may be an object of any type
}

// mayAlias reports whether an lvalue of type t may designate an object of another type.
func mayAlias(t *types.Type) bool {
	return t.MayAlias || t.Record != nil && (t.Record.IsUnion || t.Record.MayAlias)
}

// member extends the path by a field of a record of type t.
func (p accessPath) member(t *types.Type, field *types.Field) accessPath {
	if p.untyped || mayAlias(t) || field.IsBitField {
		return accessPath{untyped: true}
	}
	return accessPath{base: cmp.Or(p.base, t.Record), offset: p.offset + field.Offset}
}

// element extends the path by any element of an array of type t, all of which
// count as the first. Programs run off the end of very short arrays on purpose.
func (p accessPath) element(t *types.Type) accessPath {
	if p.untyped || t.MayAlias {
		return accessPath{untyped: true}
	}
	if t.Len <= 1 {
		return accessPath{}
	}
	return p
}

// aliasTag returns the tag of a scalar access to p, or nil if it may alias anything.
func (u *unit) aliasTag(p *place) *ir.AliasTag {
	if !u.StrictAliasing || p.path.untyped {
		return nil
	}
	access := u.aliasType(p.typ)
	if access == u.anyType {
		return nil
	}
	key := ir.AliasTag{Base: access, Access: access}
	if p.path.base != nil {
		key.Base, key.Offset = u.recordAliasType(p.path.base), p.path.offset
	}
	tag := u.internedTags[key]
	if tag == nil {
		tag = new(key)
		u.internedTags[key] = tag
	}
	return tag
}

func (a *aliasing) aliasType(t *types.Type) *ir.AliasType {
	kind := t.Kind
	switch {
	case mayAlias(t) || t.IsCharacter() || kind == types.Vector || kind == types.Complex || kind == types.Nullptr || t.IsBitPrecise():
		return a.anyType
	case kind == types.Array:
		return a.aliasType(t.Elem)
	case kind == types.Struct:
		return a.recordAliasType(t.Record)
	case t.IsInteger() && kind != types.Bool && !t.IsSigned():
		kind-- // its signed twin
	}
	if a.scalarAlias[kind] == nil {
		a.scalarAlias[kind] = &ir.AliasType{Name: kind.String(), Parent: a.anyType}
		if kind == types.Pointer {
			a.scalarAlias[kind].Name = "any pointer"
		}
	}
	return a.scalarAlias[kind]
}

func (a *aliasing) recordAliasType(record *types.Record) *ir.AliasType {
	if known := a.recordAlias[record]; known != nil {
		return known
	}
	node := &ir.AliasType{Name: cmp.Or(record.Tag, record.Name)}
	for _, field := range record.Fields {
		if !field.IsBitField && field.Type.Size() > 0 {
			node.Fields = append(node.Fields, ir.AliasField{Type: a.aliasType(field.Type), Offset: field.Offset})
		}
	}
	if len(node.Fields) == 0 {
		node = a.anyType
	}
	a.recordAlias[record] = node
	return node
}
