package types

import "gocc/ir/diag"

// Record is the content of a structure or union type.
type Record struct {
	Tag         string // empty if it has none
	Name        string // for want of a tag, its first typedef name
	Pos         diag.Pos
	Fields      []*Field
	Size, Align int64
	IsUnion     bool
	Complete    bool
	Transparent bool // a parameter of this union accepts the type of any member
	MayAlias    bool
	Deprecated  bool
	NoDiscard   bool // a result of this type is worth checking
	HasConst    bool // some member, at any depth, is const
	HasVolatile bool // some member, at any depth, is volatile
	Flexible    bool // it ends in a flexible array member

	repeats *Record           // the earlier definition that this one stands for
	byName  map[string]*Field // of a large record; anonymous members stand for theirs
}

// Field is a member of a structure or union.
type Field struct {
	Name   string // empty for an anonymous record or a padding bit-field
	Type   *Type
	Pos    diag.Pos
	Index  int   // its place in Record.Fields
	Offset int64 // in bytes; for a bit-field, that of its storage unit

	// A bit-field is Width bits, starting at bit Shift of a little-endian
	// storage unit of UnitSize bytes. The unit covers no member but bit-fields,
	// so updating all of it races with no other memory location (C17 3.14).
	IsBitField             bool
	Width, Shift, UnitSize int

	// CountedBy names the member that says how many elements this array has, or this pointer points to.
	CountedBy   string
	CountsBytes bool // it counts bytes instead

	Packed     bool
	Deprecated bool
	MinAlign   int64 // from _Alignas or an aligned attribute; otherwise 0
	Align      int64 // the alignment that layout gave it
}

// Enum is the content of an enumerated type.
type Enum struct {
	Tag         string
	Pos         diag.Pos
	Enumerators []Enumerator
	Complete    bool
	Deprecated  bool
	NoDiscard   bool // a result of this type is worth checking
	Fixed       bool // it was declared with an underlying type

	variants []*Type // made while it was incomplete, and so before its kind was known
}

// Enumerator is a named constant of an enumeration.
type Enumerator struct {
	Name  string
	Value int64 // the bits of a uint64, if the enumeration is unsigned
}

// NewRecord returns an incomplete type of kind Struct or Union.
func NewRecord(kind Kind, tag string) *Type {
	return &Type{Kind: kind, Record: &Record{Tag: tag, IsUnion: kind == Union, Align: 1}}
}

// NewEnum returns an incomplete enumerated type.
func NewEnum(tag string) *Type {
	t := &Type{Kind: UInt, size: 4, unsigned: true, Enum: &Enum{Tag: tag}}
	t.Enum.variants = []*Type{t}
	return t
}

// SetUnderlying completes an enumeration.
func (e *Enum) SetUnderlying(underlying *Type) {
	for _, t := range e.variants {
		t.Kind, t.size, t.unsigned = underlying.Kind, underlying.size, underlying.unsigned
	}
	e.Complete, e.variants = true, nil
}

// IsAnonymous reports whether the members of f count as members of the record around it.
func (f *Field) IsAnonymous() bool { return f.Name == "" && !f.IsBitField }

// IsPadding reports whether f is a bit-field with no name.
func (f *Field) IsPadding() bool { return f.Name == "" && f.IsBitField }

// linearLookupLimit is the most members for which scanning is quicker than hashing.
const linearLookupLimit = 24

// Lookup returns the member with the given name, or the anonymous member that
// holds it, or nil.
func (r *Record) Lookup(name string) *Field {
	if len(r.Fields) > linearLookupLimit {
		if r.byName == nil {
			r.byName = make(map[string]*Field, len(r.Fields))
			for _, f := range r.Fields {
				f.EachNamed(func(named *Field) { r.byName[named.Name] = f })
			}
		}
		return r.byName[name]
	}
	for _, f := range r.Fields {
		if f.Name == name || f.IsAnonymous() && f.Type.Record.Lookup(name) != nil {
			return f
		}
	}
	return nil
}

// EachNamed visits the members whose names f brings into its record.
func (f *Field) EachNamed(visit func(*Field)) {
	switch {
	case f.IsAnonymous():
		for _, inner := range f.Type.Record.Fields {
			inner.EachNamed(visit)
		}
	case f.Name != "":
		visit(f)
	}
}
