// Package types describes C's types as x86-64 System V lays them out.
//
// A typedef name or a qualified type is a copy of the type it stands for with
// one more field set, so Kind and Elem never need unwrapping, and two types are
// compared with Compatible or Identical, never with ==. Types remember their
// derived types, and therefore belong to one Universe and one goroutine.
package types

import (
	"math"

	"gocc/ir"
)

// Kind is the category of a type. The arithmetic kinds are in order of rank, but for the bit-precise ones.
type Kind uint8

// The kinds of type. An enumeration has the kind of its underlying type.
const (
	Invalid Kind = iota // the type of what was already reported as wrong
	Void
	Bool
	Char
	SChar
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	LongLong
	ULongLong
	Int128
	UInt128
	BitInt
	UBitInt
	Float16
	Float
	Double
	LongDouble
	Float128
	Complex
	Pointer
	Nullptr
	Vector
	Array
	Struct
	Union
	Func
)

// Qualifiers is a set of type qualifiers (C17 6.7.3).
type Qualifiers uint8

// The type qualifiers.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
	Atomic
)

// MaxSize is the size of the largest object: its bytes must be countable in a ptrdiff_t.
const MaxSize = math.MaxInt64

// Unknown is the Len of an array whose length is not given, or not constant.
const Unknown = -1

// Type is a C type.
type Type struct {
	Kind     Kind
	Quals    Qualifiers // for an array, those of its elements
	MayAlias bool       // accesses through this type may touch an object of any type
	unsigned bool
	variable bool  // variably modified (C17 6.7.6p3)
	align    int32 // set by an aligned attribute on a typedef; otherwise 0
	size     int64 // of anything but a record

	Elem    *Type      // what is pointed to, contained or returned
	Len     int64      // the elements of an array or vector, or the width of a bit-precise integer
	Extent  *Extent    // the length of a variable length array
	Record  *Record    // the members of a structure or union
	Enum    *Enum      // the enumerators of an enumeration
	Sig     *Signature // the parameters of a function
	Typedef *Typedef   // the name by which the program wrote this type

	pointer, unqualified, constant *Type // derived types, made on first use
}

// Extent stands for the run-time length of a variable length array. Every type
// that derives from one array declarator shares its Extent.
type Extent struct {
	Spelling string // the bound as diagnostics show it
}

// Signature holds the parameters of a function type.
type Signature struct {
	Params     []*Type // adjusted and unqualified, but for _Atomic (C17 6.7.6.3p15)
	Variadic   bool
	Prototype  bool // false for the empty parentheses of C17
	NoReturn   bool
	NoCFCheck  bool // an indirect call needs no mark at its target
	Convention ir.Convention
	AllocSize  [2]int // the parameters, from 1, whose product is the size of the result; 0 for none
}

// Typedef is the declaration of a typedef name.
type Typedef struct {
	Name string
	Type *Type
}

// derive returns a copy of t for the caller to change.
func (t *Type) derive() *Type {
	d := *t
	d.pointer, d.unqualified, d.constant = nil, nil, nil
	if t.Enum != nil && !t.Enum.Complete {
		t.Enum.variants = append(t.Enum.variants, &d)
	}
	return &d
}

// Pointer returns the type of a pointer to t.
func (t *Type) Pointer() *Type {
	if t.pointer == nil {
		t.pointer = &Type{Kind: Pointer, Elem: t, size: 8, unsigned: true, variable: t.variable}
	}
	return t.pointer
}

// ArrayOf returns the type of an array of n elements, where n may be Unknown.
// The caller has made sure that its size does not exceed MaxSize.
func ArrayOf(elem *Type, n int64) *Type {
	return &Type{Kind: Array, Quals: elem.Quals, Elem: elem, Len: n, size: max(n, 0) * elem.Size(), variable: elem.variable}
}

// VariableArrayOf returns the type of a variable length array.
func VariableArrayOf(elem *Type, extent *Extent) *Type {
	return &Type{Kind: Array, Quals: elem.Quals, Elem: elem, Len: Unknown, Extent: extent, variable: true}
}

// VectorOf returns the type of a vector of n elements, whose size is a power of two.
func VectorOf(elem *Type, n int64) *Type {
	return &Type{Kind: Vector, Elem: elem, Len: n, size: n * elem.Size()}
}

// FuncOf returns the type of a function.
func FuncOf(result *Type, sig *Signature) *Type {
	return &Type{Kind: Func, Elem: result, Sig: sig, size: 1, variable: result.variable}
}

// Named returns the type that a typedef name for t denotes.
func (t *Type) Named(name string) *Type {
	d := t.derive()
	d.Typedef = &Typedef{Name: name, Type: t}
	return d
}

// Aligned returns t with its alignment raised or lowered to align.
func (t *Type) Aligned(align int64) *Type {
	d := t.derive()
	d.align = int32(align)
	return d
}

// Aliasing returns t with MayAlias set.
func (t *Type) Aliasing() *Type {
	d := t.derive()
	d.MayAlias = true
	return d
}

// Qualified returns t with the qualifiers q added.
func (t *Type) Qualified(q Qualifiers) *Type {
	q |= t.Quals
	switch {
	case q == t.Quals || t.Kind == Func:
		return t
	case q != Const:
		return t.withQualifiers(q)
	case t.constant == nil:
		t.constant = t.withQualifiers(q)
	}
	return t.constant
}

// Unqualified returns t with no qualifiers, not even _Atomic.
func (t *Type) Unqualified() *Type {
	if t.Quals == 0 {
		return t
	}
	if t.unqualified == nil {
		t.unqualified = t.withQualifiers(0)
	}
	return t.unqualified
}

func (t *Type) withQualifiers(q Qualifiers) *Type {
	d := t.derive()
	d.Quals = q
	if t.Quals == 0 {
		d.unqualified = t
	}
	if t.Kind == Array { // C17 6.7.3p10
		d.Elem = t.Elem.Unqualified().Qualified(q)
	}
	for d.Typedef != nil && d.Typedef.Type.Quals&^q != 0 {
		d.Typedef = d.Typedef.Type.Typedef // the name stood for a qualifier that is gone
	}
	return d
}

// Size returns the size of t in bytes: 0 if it is incomplete or of variable
// length, and 1 for void and functions, as in GNU C.
func (t *Type) Size() int64 {
	if t.Record != nil {
		return t.Record.Size
	}
	return t.size
}

// Align returns the alignment of t in bytes.
func (t *Type) Align() int64 {
	align := int64(t.align)
	switch {
	case align != 0:
	case t.Record != nil:
		align = t.Record.Align
	case t.Kind == Array:
		return t.Elem.Align()
	case t.Kind == Complex:
		align = t.Elem.Align()
	case t.IsBitPrecise():
		align = min(t.size, limbSize)
	default:
		align = max(t.size, 1)
	}
	if size := t.Size(); t.Quals&Atomic != 0 && size <= 16 && size&(size-1) == 0 {
		return max(align, size)
	}
	return align
}

// Bits returns the number of value and sign bits of an integer or pointer type.
func (t *Type) Bits() int {
	if t.Kind == Bool {
		return 1
	}
	if t.IsBitPrecise() {
		return int(t.Len)
	}
	return int(t.size) * 8
}

// IsBitPrecise reports whether t is a _BitInt, signed or unsigned.
func (t *Type) IsBitPrecise() bool { return t.Kind == BitInt || t.Kind == UBitInt }

// HasKindOf reports whether t and other are of one kind, and so are their lanes, and have one width if that can differ.
func (t *Type) HasKindOf(other *Type) bool {
	return t.Kind == other.Kind && t.Lane().Kind == other.Lane().Kind && (!t.IsBitPrecise() || t.Len == other.Len)
}

// IsInteger reports whether t is an integer type, _Bool and enumerations included.
func (t *Type) IsInteger() bool { return Bool <= t.Kind && t.Kind <= UBitInt }

// IsSigned reports whether t is an integer type with negative values.
func (t *Type) IsSigned() bool { return t.IsInteger() && !t.unsigned }

// IsCharacter reports whether t is one of the three character types.
func (t *Type) IsCharacter() bool { return Char <= t.Kind && t.Kind <= UChar }

// IsFloat reports whether t is a real floating type.
func (t *Type) IsFloat() bool { return Float16 <= t.Kind && t.Kind <= Float128 }

// IsReal reports whether t is an integer or real floating type.
func (t *Type) IsReal() bool { return Bool <= t.Kind && t.Kind <= Float128 }

// IsArithmetic reports whether t is a real or complex type.
func (t *Type) IsArithmetic() bool { return t.IsReal() || t.Kind == Complex }

// IsScalar reports whether t is an arithmetic type, a pointer or nullptr_t.
func (t *Type) IsScalar() bool { return t.IsArithmetic() || t.IsPointerLike() }

// IsPointerLike reports whether t is a pointer or nullptr_t.
func (t *Type) IsPointerLike() bool { return t.Kind == Pointer || t.Kind == Nullptr }

// IsRecord reports whether t is a structure or union.
func (t *Type) IsRecord() bool { return t.Record != nil }

// IsAggregate reports whether t is an array, structure or union.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Record != nil }

// IsVariablyModified reports whether a variable length array occurs in t.
func (t *Type) IsVariablyModified() bool { return t.variable }

// HasVariableSize reports whether the size of t is known only at run time.
func (t *Type) HasVariableSize() bool {
	for ; t.variable && t.Kind == Array; t = t.Elem {
		if t.Extent != nil {
			return true
		}
	}
	return false
}

// IsComplete reports whether t is an object type whose size is known (C17 6.2.5p1).
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Func:
		return false
	case Array:
		return t.Len != Unknown || t.Extent != nil
	case Struct, Union:
		return t.Record.Complete
	}
	return t.Enum == nil || t.Enum.Complete
}

// Lane returns the element type of a vector or complex type, and any other type itself.
func (t *Type) Lane() *Type {
	if t.Kind == Vector || t.Kind == Complex {
		return t.Elem
	}
	return t
}

// Innermost returns what remains of t when every array level is taken off.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// NaturalAlign returns the alignment of t, whatever a typedef or _Atomic made of it.
func (t *Type) NaturalAlign() int64 {
	plain := *t
	plain.align, plain.Quals = 0, 0
	return plain.Align()
}
