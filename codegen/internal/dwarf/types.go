package dwarf

import (
	"debug/dwarf"
	"encoding/binary"

	"gocc/ir"
)

var (
	// encodings are the DW_ATE codes of the base types.
	encodings = [...]int64{
		ir.DebugBool: 2, ir.DebugComplex: 3, ir.DebugFloat: 4, ir.DebugSigned: 5,
		ir.DebugSignedChar: 6, ir.DebugUnsigned: 7, ir.DebugUnsignedChar: 8,
	}
	typeTags = [...]dwarf.Tag{
		ir.DebugPointer: dwarf.TagPointerType, ir.DebugConst: dwarf.TagConstType, ir.DebugVolatile: dwarf.TagVolatileType,
		ir.DebugRestrict: dwarf.TagRestrictType, ir.DebugAtomic: dwarf.TagAtomicType, ir.DebugTypedef: dwarf.TagTypedef,
		ir.DebugArray: dwarf.TagArrayType, ir.DebugVector: dwarf.TagArrayType, ir.DebugStruct: dwarf.TagStructType,
		ir.DebugUnion: dwarf.TagUnionType, ir.DebugEnum: dwarf.TagEnumerationType, ir.DebugFunc: dwarf.TagSubroutineType,
	}
)

// variableBound is a dimension of a variable length array, whose length may have been optimized out.
type variableBound struct {
	subrange *entry
	length   *ir.Variable
}

// typed gives e the type t, unless that is void.
func (u *Unit) typed(e *entry, t *ir.DebugType) *entry {
	if t == nil {
		return e
	}
	return e.refer(dwarf.AttrType, u.typeEntry(t))
}

func (u *Unit) typeEntry(t *ir.DebugType) *entry {
	if e := u.types[t]; e != nil {
		return e
	}
	if t.Kind == ir.DebugAtomic && u.version < 5 && t.Base != nil {
		return u.typeEntry(t.Base)
	}
	e := newEntry(typeTags[t.Kind], u.version).text(dwarf.AttrName, t.Name)
	if t.Scope == nil {
		u.root.adopt(e)
	} else {
		u.localTypes = append(u.localTypes, t)
	}
	u.types[t] = e
	u.typed(u.declared(e, t.File, t.Line), t.Base)
	switch {
	case t.Kind < ir.DebugPointer:
		e.tag = dwarf.TagBaseType
		e.number(dwarf.AttrEncoding, encodings[t.Kind]).number(dwarf.AttrByteSize, t.Size)
	case t.Incomplete:
		e.flag(dwarf.AttrDeclaration, true)
	case t.Kind == ir.DebugPointer:
		e.number(dwarf.AttrByteSize, t.Size)
	case t.Kind == ir.DebugArray || t.Kind == ir.DebugVector:
		u.dimension(e.flag(attrGNUVector, t.Kind == ir.DebugVector).add(dwarf.TagSubrangeType), t)
	case t.Kind == ir.DebugEnum:
		enumerators(e.number(dwarf.AttrByteSize, t.Size), t)
	case t.Kind == ir.DebugStruct || t.Kind == ir.DebugUnion:
		u.fields(e.number(dwarf.AttrByteSize, t.Size), t)
	case t.Kind == ir.DebugFunc:
		for _, param := range t.Members {
			u.typed(e.add(dwarf.TagFormalParameter), param.Type)
		}
		e.flag(dwarf.AttrPrototyped, t.Prototyped)
		if t.Variadic || !t.Prototyped {
			e.add(dwarf.TagUnspecifiedParameters)
		}
	}
	return e
}

// placeLocalTypes puts each type that a function declares in its scope (DWARF 5 3.3.5), now that all scopes have their entries.
func (u *Unit) placeLocalTypes() {
	for _, t := range u.localTypes {
		e, own, inlined := u.types[t], u.around(t.Scope), u.abstract[t.Scope.Subprogram]
		switch {
		case own != nil && inlined != nil: // the inlined copies share no entry with the function's own code
			own.adopt(e)
			inlined.around(t.Scope).adopt(e.clone())
		case own != nil:
			own.adopt(e)
		case inlined != nil:
			inlined.around(t.Scope).adopt(e)
		default: // the function is gone
			u.root.adopt(e)
		}
	}
}

// around returns the entry of s, or else of the nearest scope around it that has one, or nil.
func (u *Unit) around(s *ir.Scope) *entry {
	for s != nil && u.scopes[s] == nil {
		s = s.Parent
	}
	return u.scopes[s]
}

func (u *Unit) dimension(subrange *entry, t *ir.DebugType) {
	if t.Length != nil {
		u.bounds = append(u.bounds, variableBound{subrange, t.Length})
	} else if t.Count >= 0 {
		subrange.number(dwarf.AttrCount, t.Count)
	}
}

func (u *Unit) linkBounds() {
	for _, bound := range u.bounds {
		if length := u.variables[bound.length]; length != nil {
			bound.subrange.refer(dwarf.AttrCount, length)
		}
	}
}

func enumerators(enum *entry, t *ir.DebugType) {
	signed := t.Base == nil || t.Base.Kind == ir.DebugSigned || t.Base.Kind == ir.DebugSignedChar
	for _, m := range t.Members {
		if e := enum.add(dwarf.TagEnumerator).text(dwarf.AttrName, m.Name); signed {
			e.signed(dwarf.AttrConstValue, m.Value)
		} else {
			e.number(dwarf.AttrConstValue, m.Value)
		}
	}
}

func (u *Unit) fields(record *entry, t *ir.DebugType) {
	for _, m := range t.Members {
		e := u.typed(u.declared(record.add(dwarf.TagMember).text(dwarf.AttrName, m.Name), t.File, m.Line), m.Type)
		switch {
		case m.BitSize != 0:
			e.number(dwarf.AttrBitSize, m.BitSize).number(dwarf.AttrDataBitOffset, m.BitOffset)
		case u.version < 3:
			e.expression(dwarf.AttrDataMemberLoc, relocatable{data: binary.AppendUvarint([]byte{opPlusUconst}, uint64(m.BitOffset/8))})
		default:
			e.number(dwarf.AttrDataMemberLoc, m.BitOffset/8)
		}
	}
}
