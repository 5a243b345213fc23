package ast

import (
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Ident is an identifier where it was written. An absent one has no Name.
type Ident struct {
	Name token.Name
	Pos  diag.Pos
}

// Specifiers are the declaration specifiers read so far (C17 6.7p1).
type Specifiers struct {
	Pos      diag.Pos
	Storage  token.Kind // Typedef, Extern, Static, Auto or Register; EOF if there is none
	Flags    Flags      // ThreadLocal, Constexpr, Inline and NoReturn
	Quals    types.Qualifiers
	Keywords TypeKeywords
	Type     *types.Type // a named type; once the specifiers end, the whole type
	Inferred bool        // the type is that of the initializer
	Implicit bool        // no type was written, so it is int
	HasTag   bool        // a struct, union or enum specifier is among them
	Align    int64       // from _Alignas
	Bounds   []Bound     // of a variably modified type in typeof
	Attrs    []Attribute
}

// TypeKeywords are the keywords that together name a basic type. EOF stands for none.
type TypeKeywords struct {
	Base    token.Kind // Void, Char, Int, Double, ...
	Sign    token.Kind // Signed or Unsigned
	Width   token.Kind // Short or Long
	Doubled bool       // long long
	Complex bool
	Bits    int64 // of a _BitInt
}

// HasType reports whether a type specifier has been read.
func (s *Specifiers) HasType() bool {
	return s.Type != nil || s.Inferred || s.Keywords != TypeKeywords{}
}

// Declarator is a name and how its type derives from the specifiers (C17 6.7.6).
type Declarator struct {
	Ident
	Steps   []Derivation // from the name outwards: *a[3] is array, pointer
	Attrs   []Attribute
	AsmName string
}

// Derivation is one step of a declarator.
type Derivation struct {
	Kind   types.Kind // Pointer, Array or Func
	Pos    diag.Pos
	Quals  types.Qualifiers
	Static bool // [static n]
	Star   bool // [*]
	Len    Expr
	Params *Params
}

// Params is the parameter list of a function declarator.
type Params struct {
	Objects   []*Object
	Names     []Ident // of an old-style list, in place of Objects
	Variadic  bool
	Prototype bool
	Star      diag.Pos // of a [*], which a definition may not have
	Bounds    []Bound
	Scope     []Binding // all that the list declares, which a body can see
}

// Binding is the meaning of an identifier: an object or, for a tag, a type.
type Binding struct {
	Name   token.Name
	Object *Object
	Tag    *types.Type
}

// TypeName is a type written in an expression (C17 6.7.7).
type TypeName struct {
	Type   *types.Type
	Pos    diag.Pos
	Bounds []Bound
	Align  int64 // from _Alignas, in a compound literal
}

// Attribute is one GNU or C23 attribute.
type Attribute struct {
	Name string // without scope or double underscores
	Pos  diag.Pos
	Word Ident // the first argument, where that is a bare identifier
	Args []Expr
	// Step says where in a declarator it stands: it is on the type that Steps[Step:] derive.
	// It is 0 for one that is on the declaration.
	Step int
}

// Designator is .Field, [Index] or [Index ... Last], in an initializer or in offsetof.
type Designator struct {
	Pos         diag.Pos
	Field       token.Name
	Index, Last Expr
}

// Association is one arm of a generic selection. Type is nil for the default.
type Association struct {
	Type *types.Type
	Pos  diag.Pos
	X    Expr
}
