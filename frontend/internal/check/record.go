package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Tag is the head of a struct, union or enum specifier.
type Tag struct {
	ast.Ident
	Keyword    token.Token
	Attrs      []ast.Attribute
	Underlying *types.Type // of an enumeration that states one
}

func tagKeyword(t *types.Type) token.Kind {
	switch t.Kind {
	case types.Struct:
		return token.Struct
	case types.Union:
		return token.Union
	}
	return token.Enum
}

func tagPosition(t *types.Type) diag.Pos {
	if t.Record != nil {
		return t.Record.Pos
	}
	return t.Enum.Pos
}

// ReferToTag returns the type of a specifier that has no braces. One that
// stands alone declares its tag in the current scope (C17 6.7.2.3p7).
func (c *Checker) ReferToTag(tag Tag, alone bool) *types.Type {
	t, local := c.lookupTag(tag.Name)
	if t != nil && (local || !alone) {
		if !c.tagMatches(tag, t) {
			return c.invalid
		}
		if t.Record != nil && t.Record.Deprecated || t.Enum != nil && t.Enum.Deprecated {
			c.warnDeprecated(tag.Pos, t.String(), "", tagPosition(t))
		}
		return t
	}
	if tag.Keyword.Kind == token.Enum && tag.Underlying == nil { // C17 6.7.2.3p3
		c.Extension(tag.Pos, "pedantic", "a forward reference to an enumeration")
	}
	for _, attr := range tag.Attrs {
		if attr.Name == "packed" || attr.Name == "aligned" {
			c.misplaced(attr, "a type that is not being defined")
		}
	}
	return c.declareTag(tag)
}

func (c *Checker) tagMatches(tag Tag, t *types.Type) bool {
	if tagKeyword(t) != tag.Keyword.Kind {
		c.rep.Errorf(tag.Keyword.Pos, "use of '%s' with a tag type that does not match its declaration as '%s'", c.spell(tag.Name), t).
			Notef(tagPosition(t), "previous use is here")
		return false
	}
	if tag.Underlying != nil && (!t.Enum.Fixed || t.Kind != tag.Underlying.Kind) {
		c.rep.Errorf(tag.Pos, "'%s' is redeclared with a different underlying type", t).Notef(t.Enum.Pos, "previous declaration is here")
		return false
	}
	return true
}

func (c *Checker) declareTag(tag Tag) (t *types.Type) {
	switch name := c.spell(tag.Name); tag.Keyword.Kind {
	case token.Struct:
		t = types.NewRecord(types.Struct, name)
	case token.Union:
		t = types.NewRecord(types.Union, name)
	default:
		t = types.NewEnum(name)
		c.fixUnderlying(tag, t.Enum)
	}
	setTagPosition(t, tag.Pos)
	c.bind(ast.Binding{Name: tag.Name, Tag: t})
	c.noteLocalType(t)
	if c.inParams > 0 && tag.Name != token.NoName {
		c.rep.Warnf(tag.Pos, "visibility", "declaration of '%s' will not be visible outside of this function", t)
	}
	return t
}

func setTagPosition(t *types.Type, pos diag.Pos) {
	if t.Record != nil {
		t.Record.Pos = pos
	} else {
		t.Enum.Pos = pos
	}
}

// defineTag returns the type that a specifier with braces is about to complete.
func (c *Checker) defineTag(tag Tag) *types.Type {
	t, local := c.lookupTag(tag.Name)
	if !local || !c.tagMatches(tag, t) {
		return c.declareTag(tag)
	}
	if t.Record != nil && (t.Record.Complete || slices.Contains(c.defining, t.Record)) || t.Enum != nil && len(t.Enum.Enumerators) > 0 {
		c.rep.Errorf(tag.Pos, "redefinition of '%s'", t).Notef(tagPosition(t), "previous definition is here")
		again := c.declareTag(tag)
		c.bind(ast.Binding{Name: tag.Name, Tag: t}) // the first definition stays in force
		return again
	}
	setTagPosition(t, tag.Pos)
	return t
}

// RecordBuilder collects the members of a structure or union.
type RecordBuilder struct {
	c      *Checker
	t      *types.Type
	pack   int64
	fields []*types.Field
	tag    Tag
	twin   *types.Type // an earlier definition of the tag, which C23 lets this one repeat
	local  bool        // twin is of the same scope, so this one must repeat it
}

// BeginRecord starts the definition of a structure or union.
func (c *Checker) BeginRecord(tag Tag) *RecordBuilder {
	b := &RecordBuilder{c: c, pack: c.pack, tag: tag}
	if twin, local := c.lookupTag(tag.Name); c.isC23() && twin != nil && tagKeyword(twin) == tag.Keyword.Kind && twin.Record.Complete {
		b.twin, b.local, b.t = twin, local, c.declareTag(tag)
	} else {
		b.t = c.defineTag(tag)
	}
	c.defining = append(c.defining, b.t.Record)
	return b
}

// Anonymous adds a member declaration that has no declarator (C17 6.7.2.1p13).
func (b *RecordBuilder) Anonymous(specs *ast.Specifiers) {
	if t := specs.Type; t.Record != nil && (specs.HasTag && t.Record.Tag == "" || b.c.config.MSExtensions) {
		b.c.Since(token.C11, specs.Pos, "an anonymous struct or union")
		b.Member(specs, &ast.Declarator{Ident: ast.Ident{Pos: specs.Pos}}, nil)
	} else if t.Enum == nil && t.Kind != types.Invalid {
		b.c.rep.Warnf(specs.Pos, "missing-declarations", "declaration does not declare anything")
	}
}

// Member adds a member, which is a bit-field if width is not nil.
func (b *RecordBuilder) Member(specs *ast.Specifiers, d *ast.Declarator, width ast.Expr) {
	c := b.c
	t, _ := c.declaredType(specs, d, inStatic)
	field := c.fields.New()
	*field = types.Field{Name: c.spell(d.Name), Pos: d.Pos, MinAlign: specs.Align}
	switch {
	case specs.Storage != token.EOF || specs.Flags != 0 || specs.Inferred:
		c.rep.Errorf(specs.Pos, "a member cannot have a storage class or function specifier")
	case t.Kind == types.Func:
		c.rep.Errorf(d.Pos, "field '%s' declared as a function", field.Name)
		t = c.invalid
	case t.IsVariablyModified():
		c.rep.Errorf(d.Pos, "field '%s' must have a constant size: variable length arrays in structures are not supported", field.Name)
		t = c.invalid
	case t.Kind != types.Array && !c.requireComplete(d.Pos, t, "field has incomplete type"):
		t = c.invalid
	case specs.Align != 0 && (width != nil || specs.Align < t.Align()):
		c.rep.Errorf(d.Pos, "'_Alignas' cannot apply to a bit-field, or ask for less than the alignment of the type")
	}
	field.Type = t
	c.applyFieldAttributes(field, specs.Attrs, d.Attrs)
	if width != nil {
		c.makeBitField(field, width)
	}
	if field.Name != "" || field.IsBitField || t.IsRecord() && width == nil {
		b.fields = append(b.fields, field)
	}
}

// makeBitField enforces C17 6.7.2.1p4 and p5.
func (c *Checker) makeBitField(field *types.Field, width ast.Expr) {
	n, ok := c.smallConstant(width, "bit-field width")
	switch t := field.Type; {
	case !ok || t.Kind == types.Invalid:
	case !t.IsInteger() || t.Quals&types.Atomic != 0:
		c.rep.Errorf(field.Pos, "bit-field has non-integral type %s", t.Quoted())
	case n < 0:
		c.reject(width, "bit-field has negative width (%d)", n)
	case n > int64(t.Bits()):
		c.reject(width, "width of bit-field (%d bits) exceeds the width of its type (%d)", n, t.Bits())
	case n == 0 && field.Name != "":
		c.rep.Errorf(field.Pos, "named bit-field '%s' has zero width", field.Name)
	default:
		field.IsBitField, field.Width = true, int(n)
	}
}

// End lays the record out, and returns its type.
func (b *RecordBuilder) End(attrs []ast.Attribute) *types.Type {
	c, record := b.c, b.t.Record
	c.defining = c.defining[:len(c.defining)-1]
	b.checkFlexibleMembers()
	if !slices.ContainsFunc(b.fields, func(f *types.Field) bool { return !f.IsPadding() && f.Type.IsComplete() }) && c.rep.Err() == nil {
		c.Extension(record.Pos, "gnu-empty-struct", "a struct or union with no members")
	}
	packing := c.applyRecordAttributes(b.t, attrs)
	packing.MaxAlign = b.pack
	if !record.Define(b.fields, packing) {
		c.rep.Errorf(record.Pos, "'%s' is too large", b.t)
	}
	for _, field := range b.fields {
		field.EachNamed(func(named *types.Field) {
			if other := record.Lookup(named.Name); other != field {
				c.rep.Errorf(named.Pos, "duplicate member '%s'", named.Name).Notef(other.Pos, "other declaration is here")
			}
		})
	}
	c.checkCounts(record)
	switch {
	case b.twin == nil:
		return b.t
	case record.Repeat(b.twin.Record):
	case b.local:
		c.rep.Errorf(b.tag.Pos, "redefinition of '%s' with different members", b.t).Notef(b.twin.Record.Pos, "previous definition is here")
	default:
		return b.t
	}
	c.bind(ast.Binding{Name: b.tag.Name, Tag: b.twin})
	return b.twin
}

// checkFlexibleMembers enforces C17 6.7.2.1p3.
func (b *RecordBuilder) checkFlexibleMembers() {
	c, isUnion := b.c, b.t.Record.IsUnion
	for i, field := range b.fields {
		switch t := field.Type; {
		case t.IsRecord() && t.Record.Flexible && !isUnion:
			c.Extension(field.Pos, "flexible-array-extensions", "nesting a structure with a flexible array member")
		case t.IsComplete():
		case isUnion:
			c.Extension(field.Pos, "gnu-flexible-array-union-member", "a flexible array member in a union")
		case i < len(b.fields)-1:
			c.rep.Errorf(field.Pos, "flexible array member '%s' is not at the end of the struct", field.Name).
				Notef(b.fields[i+1].Pos, "next field declaration is here")
		default:
			c.Since(token.C99, field.Pos, "a flexible array member")
		}
	}
}
