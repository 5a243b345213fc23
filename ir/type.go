package ir

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A TypeKind is the outermost constructor of a type.
type TypeKind uint8

// The kinds of type.
const (
	VoidKind TypeKind = iota
	IntKind
	FloatKind
	PtrKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
)

// A Type is an LLVM type laid out for x86-64. Types are immutable, and equal
// exactly when their pointers are.
type Type struct {
	Kind     TypeKind
	Packed   bool    // a struct without padding
	Variadic bool    // a function that ends in "..."
	Bits     int     // the width of an integer, float, pointer or whole vector
	Len      int     // the element count of an array or vector
	Elem     *Type   // the element of an array or vector
	Fields   []*Type // the members of a struct
	Params   []*Type // the parameters of a function
	Result   *Type   // the result of a function
	Name     string  // the name of an identified struct

	size, align int64
	offsets     []int64

	mu      sync.Mutex
	derived map[derivation][]*Type // types built on this one
	consts  constantPool
}

// A derivation narrows the search for a type among those built on another.
type derivation struct {
	kind TypeKind
	n    int
	flag bool
	last *Type
}

// The scalar types.
var (
	Void    = &Type{Kind: VoidKind, align: 1}
	I1      = newInt(1)
	I8      = newInt(8)
	I16     = newInt(16)
	I32     = newInt(32)
	I64     = newInt(64)
	I128    = newInt(128)
	Half    = &Type{Kind: FloatKind, Bits: 16, size: 2, align: 2}
	Float   = &Type{Kind: FloatKind, Bits: 32, size: 4, align: 4}
	Double  = &Type{Kind: FloatKind, Bits: 64, size: 8, align: 8}
	X86FP80 = &Type{Kind: FloatKind, Bits: 80, size: 16, align: 16}
	FP128   = &Type{Kind: FloatKind, Bits: 128, size: 16, align: 16}
	Ptr     = &Type{Kind: PtrKind, Bits: 64, size: 8, align: 8}
)

func newInt(bits int) *Type {
	bytes := int64(bits+7) / 8
	align := min(ceilPowerOfTwo(bytes), 16)
	return &Type{Kind: IntKind, Bits: bits, size: alignUp(bytes, align), align: align}
}

// Int returns the integer type of the given width.
func Int(bits int) *Type {
	switch bits {
	case 1:
		return I1
	case 8:
		return I8
	case 16:
		return I16
	case 32:
		return I32
	case 64:
		return I64
	case 128:
		return I128
	}
	return Void.derive(derivation{kind: IntKind, n: bits}, nil, func() *Type { return newInt(bits) })
}

// Array returns the type [n x elem].
func Array(elem *Type, n int) *Type {
	return elem.derive(derivation{kind: ArrayKind, n: n}, nil, func() *Type {
		return &Type{Kind: ArrayKind, Elem: elem, Len: n, size: elem.size * int64(n), align: elem.align}
	})
}

// Vector returns the type <n x elem>.
func Vector(elem *Type, n int) *Type {
	return elem.derive(derivation{kind: VectorKind, n: n}, nil, func() *Type {
		size := ceilPowerOfTwo(int64(elem.Bits*n+7) / 8)
		return &Type{Kind: VectorKind, Elem: elem, Len: n, Bits: elem.Bits * n, size: size, align: size}
	})
}

// Struct returns the literal struct type with the given members.
func Struct(fields ...*Type) *Type { return literalStruct(false, fields) }

// PackedStruct is like [Struct] for a struct with no padding.
func PackedStruct(fields ...*Type) *Type { return literalStruct(true, fields) }

func literalStruct(packed bool, fields []*Type) *Type {
	first, key := Void, derivation{kind: StructKind, n: len(fields), flag: packed}
	if len(fields) > 0 {
		first, key.last = fields[0], fields[len(fields)-1]
	}
	return first.derive(key, fields, func() *Type { return NamedStruct("", packed, fields...) })
}

// NamedStruct returns a new identified struct type, distinct from all others.
// Pointers are opaque, so no struct needs to mention itself.
func NamedStruct(name string, packed bool, fields ...*Type) *Type {
	t := &Type{Kind: StructKind, Name: name, Packed: packed, Fields: slices.Clone(fields), align: 1}
	t.offsets = make([]int64, len(fields))
	for i, field := range fields {
		if !packed {
			t.size = alignUp(t.size, field.align)
			t.align = max(t.align, field.align)
		}
		t.offsets[i] = t.size
		t.size += field.size
	}
	t.size = alignUp(t.size, t.align)
	return t
}

// FuncType returns the type of functions with the given result and parameters.
func FuncType(result *Type, params []*Type, variadic bool) *Type {
	key := derivation{kind: FuncKind, n: len(params), flag: variadic}
	if len(params) > 0 {
		key.last = params[len(params)-1]
	}
	return result.derive(key, params, func() *Type {
		return &Type{Kind: FuncKind, Result: result, Params: slices.Clone(params), Variadic: variadic, align: 1}
	})
}

// derive interns the type that is built on t, by key, from members.
func (t *Type) derive(key derivation, members []*Type, create func() *Type) *Type {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, d := range t.derived[key] {
		if slices.Equal(d.Fields, members) || slices.Equal(d.Params, members) {
			return d
		}
	}
	if t.derived == nil {
		t.derived = map[derivation][]*Type{}
	}
	d := create()
	t.derived[key] = append(t.derived[key], d)
	return d
}

// Size returns the distance in bytes between array elements of type t.
func (t *Type) Size() int64 { return t.size }

// StoreSize returns how many bytes a store of type t writes: 10 for x86_fp80.
func (t *Type) StoreSize() int64 {
	if t.Bits != 0 {
		return int64(t.Bits+7) / 8
	}
	return t.size
}

// Align returns the alignment in bytes that the ABI gives t.
func (t *Type) Align() int64 { return t.align }

// NumMembers returns the number of fields or elements of t.
func (t *Type) NumMembers() int { return t.Len + len(t.Fields) }

// Member returns the type of field or element i.
func (t *Type) Member(i int) *Type {
	if t.Kind == StructKind {
		return t.Fields[i]
	}
	return t.Elem
}

// Offset returns the byte offset of field or element i.
func (t *Type) Offset(i int) int64 {
	if t.Kind == StructKind {
		return t.offsets[i]
	}
	return t.Elem.size * int64(i)
}

// IsInt reports whether t is a scalar integer type.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind == FloatKind }

// IsVector reports whether t is a vector type.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsAggregate reports whether t is an array or struct type.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// Scalar returns the lane type of a vector, and any other type unchanged.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// WithScalar returns the type that has t's shape and lanes of type scalar.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.Kind == VectorKind {
		return Vector(scalar, t.Len)
	}
	return scalar
}

// String returns t in LLVM's syntax.
func (t *Type) String() string {
	switch t.Kind {
	case VoidKind:
		return "void"
	case IntKind:
		return fmt.Sprintf("i%d", t.Bits)
	case FloatKind:
		return formatOf(t).name
	case PtrKind:
		return "ptr"
	case VectorKind:
		return fmt.Sprintf("<%d x %s>", t.Len, t.Elem)
	case ArrayKind:
		return fmt.Sprintf("[%d x %s]", t.Len, t.Elem)
	case FuncKind:
		params := typeNames(t.Params)
		if t.Variadic {
			params = append(params, "...")
		}
		return fmt.Sprintf("%s (%s)", t.Result, strings.Join(params, ", "))
	}
	if t.Name != "" {
		return "%" + t.Name
	}
	body := "{}"
	if len(t.Fields) > 0 {
		body = "{ " + strings.Join(typeNames(t.Fields), ", ") + " }"
	}
	if t.Packed {
		return "<" + body + ">"
	}
	return body
}

func typeNames(types []*Type) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return names
}

func alignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func ceilPowerOfTwo(n int64) int64 {
	p := int64(1)
	for p < n {
		p *= 2
	}
	return p
}
