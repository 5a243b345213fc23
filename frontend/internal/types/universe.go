package types

// Universe holds the predefined types of one translation unit.
type Universe struct {
	basic   [Nullptr + 1]*Type
	complex [Float128 + 1]*Type
	precise map[int]*Type // by width, which is negative if they are signed

	// VaList is __builtin_va_list, an array of one structure (System V ABI 3.5.7).
	VaList *Type
}

// NewUniverse returns the predefined types, with the given signedness of plain char.
func NewUniverse(unsignedChar bool) *Universe {
	u := &Universe{precise: map[int]*Type{}}
	for kind, size := range [...]int64{
		Invalid: 1, Void: 1, Bool: 1, Char: 1, SChar: 1, UChar: 1, Short: 2, UShort: 2, Int: 4, UInt: 4,
		Long: 8, ULong: 8, LongLong: 8, ULongLong: 8, Int128: 16, UInt128: 16,
		Float16: 2, Float: 4, Double: 8, LongDouble: 16, Float128: 16, Nullptr: 8,
	} {
		u.basic[kind] = &Type{Kind: Kind(kind), size: size}
	}
	for _, kind := range []Kind{Bool, UChar, UShort, UInt, ULong, ULongLong, UInt128} {
		u.basic[kind].unsigned = true
	}
	u.basic[Char].unsigned = unsignedChar

	tag := NewRecord(Struct, "__va_list_tag")
	tag.Record.Define([]*Field{
		{Name: "gp_offset", Type: u.basic[UInt]},
		{Name: "fp_offset", Type: u.basic[UInt]},
		{Name: "overflow_arg_area", Type: u.basic[Void].Pointer()},
		{Name: "reg_save_area", Type: u.basic[Void].Pointer()},
	}, Packing{})
	u.VaList = ArrayOf(tag, 1)
	return u
}

// Basic returns the one plain type of a kind that derives from no other type.
func (u *Universe) Basic(kind Kind) *Type { return u.basic[kind] }

// ComplexOf returns the complex type whose parts have the real type t.
func (u *Universe) ComplexOf(t *Type) *Type {
	if u.complex[t.Kind] == nil {
		u.complex[t.Kind] = &Type{Kind: Complex, Elem: u.basic[t.Kind], size: 2 * t.size}
	}
	return u.complex[t.Kind]
}

// Integer returns the integer type of least rank that has the given size in bytes.
func (u *Universe) Integer(size int64, signed bool) *Type {
	kind := SChar
	for u.basic[kind].size < size {
		kind += 2
	}
	if !signed {
		kind++
	}
	return u.basic[kind]
}

const (
	// MaxBitIntWidth is BITINT_MAXWIDTH. The code for a product grows with the square of the width.
	MaxBitIntWidth = 8192
	// limbSize is that of the pieces in which a wide _BitInt is stored (System V ABI 3.1.2).
	limbSize = 8
)

// BitPrecise returns the type _BitInt(width).
func (u *Universe) BitPrecise(width int, signed bool) *Type {
	key, kind := width, UBitInt
	if signed {
		key, kind = -width, BitInt
	}
	if u.precise[key] == nil {
		size := int64(width+7) / 8
		if size > limbSize {
			size = int64(roundUp(uint64(size), limbSize))
		} else {
			size = u.Integer(size, signed).size
		}
		u.precise[key] = &Type{Kind: kind, Len: int64(width), size: size, unsigned: !signed}
	}
	return u.precise[key]
}

// Promoted returns t after the integer promotions (C17 6.3.1.1p2).
func (u *Universe) Promoted(t *Type) *Type {
	switch {
	case t.IsInteger() && t.Kind < Int:
		return u.basic[Int]
	case t.Enum != nil:
		return u.basic[t.Kind]
	}
	return t
}

// Common returns the type to which the usual arithmetic conversions bring two
// real types (C23 6.3.1.8).
func (u *Universe) Common(a, b *Type) *Type {
	a, b = u.Promoted(a), u.Promoted(b)
	if outranks(b, a) {
		a, b = b, a
	}
	losesSign := a.IsSigned() && b.unsigned && a.Bits() == b.Bits()
	switch {
	case a.IsBitPrecise():
		return u.BitPrecise(a.Bits(), a.IsSigned() && !losesSign)
	case losesSign:
		return u.basic[a.Kind+1]
	case a.Kind == b.Kind && a.Typedef != b.Typedef:
		return u.basic[a.Kind]
	}
	return a
}

// outranks orders real types. A bit-precise one comes just below the standard one of its width (C23 6.3.1.1p1).
func outranks(a, b *Type) bool {
	switch {
	case !a.IsBitPrecise() && !b.IsBitPrecise() || a.IsFloat() || b.IsFloat():
		return a.Kind > b.Kind
	case a.Bits() != b.Bits():
		return a.Bits() > b.Bits()
	}
	return !a.IsBitPrecise()
}
