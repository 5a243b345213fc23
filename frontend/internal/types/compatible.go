package types

import (
	"cmp"
	"slices"
)

// Compatible reports whether a and b are compatible types (C17 6.2.7).
func Compatible(a, b *Type) bool { return a.Quals == b.Quals && match(a, b, false) }

// CompatibleUnqualified is Compatible, apart from the outermost qualifiers.
func CompatibleUnqualified(a, b *Type) bool { return match(a, b, false) }

// Identical reports whether a and b are the same type, however it was spelled.
func Identical(a, b *Type) bool { return a.Quals == b.Quals && match(a, b, true) }

// DifferInSignAlone reports whether a and b are integer types of one rank. The
// kind of each unsigned type is the odd one after that of its signed twin.
func DifferInSignAlone(a, b *Type) bool {
	return a.IsCharacter() && b.IsCharacter() || a.IsInteger() && b.IsInteger() && a.Kind|1 == b.Kind|1 && a.Len == b.Len
}

func match(a, b *Type, exact bool) bool {
	if a == b || a.Kind == Invalid || b.Kind == Invalid {
		return true
	}
	if a.Kind != b.Kind {
		return false
	}
	switch a.Kind {
	case Pointer:
		return a.Elem.Quals == b.Elem.Quals && match(a.Elem, b.Elem, exact)
	case Complex, Vector:
		return a.Len == b.Len && a.Elem.Kind == b.Elem.Kind
	case BitInt, UBitInt:
		return a.Len == b.Len
	case Array:
		open := !exact && (a.Len == Unknown || b.Len == Unknown)
		return (open || a.Len == b.Len) && match(a.Elem, b.Elem, exact)
	case Struct, Union:
		return cmp.Or(a.Record.repeats, a.Record) == cmp.Or(b.Record.repeats, b.Record)
	case Func:
		return match(a.Elem, b.Elem, exact) && matchSignatures(a.Sig, b.Sig, exact)
	}
	return a.Enum == b.Enum || !exact && (a.Enum == nil || b.Enum == nil)
}

// Repeat reports whether r has the members of an earlier definition of its tag,
// and if so makes the two compatible (C23 6.2.7p1).
func (r *Record) Repeat(earlier *Record) bool {
	r.repeats = earlier // as a member that points to its own record needs
	same := r.Size == earlier.Size && r.Align == earlier.Align && slices.EqualFunc(r.Fields, earlier.Fields, func(a, b *Field) bool {
		if a.Name != b.Name || a.Offset != b.Offset || a.Shift != b.Shift || a.Width != b.Width {
			return false
		}
		return Compatible(a.Type, b.Type) || a.IsAnonymous() && a.Type.Kind == b.Type.Kind && a.Type.Record.Repeat(b.Type.Record)
	})
	if !same {
		r.repeats = nil
	}
	return same
}

// matchSignatures applies C17 6.7.6.3p15.
func matchSignatures(a, b *Signature, exact bool) bool {
	if a.Convention != b.Convention {
		return false
	}
	if a.Prototype != b.Prototype {
		return !exact && a.survivesPromotion() && b.survivesPromotion()
	}
	if a.Variadic != b.Variadic || len(a.Params) != len(b.Params) {
		return false
	}
	for i, p := range a.Params {
		q := b.Params[i]
		if (p.Quals != q.Quals || !match(p, q, exact)) && !holdsTransparently(p, q) && !holdsTransparently(q, p) {
			return false
		}
	}
	return true
}

// survivesPromotion reports whether a call without a prototype can match s.
func (s *Signature) survivesPromotion() bool {
	for _, p := range s.Params {
		if p.Kind == Float || p.IsInteger() && p.Kind < Int {
			return false
		}
	}
	return !s.Variadic
}

func holdsTransparently(union, member *Type) bool {
	if union.Kind != Union || !union.Record.Transparent {
		return false
	}
	for _, f := range union.Record.Fields {
		if match(f.Type, member, false) {
			return true
		}
	}
	return false
}

// Composite returns the type that combines what two compatible types say
// (C17 6.2.7p3). It has the qualifiers of a, and is a itself if b adds nothing.
func Composite(a, b *Type) *Type {
	if a == b || a.Kind != b.Kind {
		return a
	}
	switch a.Kind {
	case Pointer:
		if elem := Composite(a.Elem, b.Elem); elem != a.Elem {
			return elem.Pointer().Qualified(a.Quals)
		}
	case Array:
		return compositeArray(a, b)
	case Func:
		result, sig := Composite(a.Elem, b.Elem), compositeSignature(a.Sig, b.Sig)
		if result != a.Elem || sig != a.Sig {
			return FuncOf(result, sig)
		}
	}
	return a
}

func compositeArray(a, b *Type) *Type {
	elem, bound := Composite(a.Elem, b.Elem), a
	if a.Len == Unknown && (b.Len != Unknown || a.Extent == nil && b.Extent != nil) {
		bound = b
	}
	switch {
	case elem == a.Elem && bound == a:
		return a
	case bound.Extent != nil:
		return VariableArrayOf(elem, bound.Extent)
	}
	return ArrayOf(elem, bound.Len)
}

func compositeSignature(a, b *Signature) *Signature {
	sig, changed := *a, b.NoReturn && !a.NoReturn || b.NoCFCheck && !a.NoCFCheck || a.AllocSize[0] == 0 && b.AllocSize[0] != 0
	if !a.Prototype && b.Prototype {
		sig, changed = *b, true
	}
	if a.Prototype && b.Prototype {
		sig.Params = make([]*Type, len(a.Params))
		for i, p := range a.Params {
			sig.Params[i] = Composite(p, b.Params[i])
			changed = changed || sig.Params[i] != p
		}
	}
	if !changed {
		return a
	}
	sig.NoReturn, sig.AllocSize = a.NoReturn || b.NoReturn, cmp.Or(a.AllocSize, b.AllocSize)
	sig.NoCFCheck = a.NoCFCheck || b.NoCFCheck
	return &sig
}
