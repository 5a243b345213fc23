package analysis

import (
	"slices"

	"gocc/ir"
)

// A Sum is a constant plus multiples of values, in arithmetic that wraps at the
// width of the value that it describes. Sums are not modified once made.
type Sum struct {
	Const int64
	Terms []Term
}

// A Term is a multiple of an integer or pointer, extended to 64 bits.
//
// The first term of a pointer's sum is its base, unless that is a constant. A pointer that has been through ptrtoint is only
// a number, and its term is Unsigned. So the two never cancel: p + (q - p) has q's address, but is based on p.
type Term struct {
	Value    *ir.Value
	Unsigned bool // Value is extended with zeros, not with its sign
	Scale    int64
}

// IsConst reports whether the sum has no terms.
func (s Sum) IsConst() bool { return len(s.Terms) == 0 }

// IsZero reports whether the sum is the constant zero.
func (s Sum) IsZero() bool { return s.IsConst() && s.Const == 0 }

// asNumber returns the address that a pointer's sum stands for, which has no base.
func (s Sum) asNumber() Sum {
	if s.IsConst() || s.Terms[0].Value.Type != ir.Ptr {
		return s
	}
	number := Sum{Const: s.Const, Terms: []Term{{s.Terms[0].Value, true, s.Terms[0].Scale}}}
	return number.Plus(1, Sum{Terms: s.Terms[1:]})
}

// Plus returns s plus factor times other.
func (s Sum) Plus(factor int64, other Sum) Sum {
	s.Const += factor * other.Const
	if other.IsConst() {
		return s
	}
	s.Terms = append(make([]Term, 0, len(s.Terms)+len(other.Terms)), s.Terms...)
	for _, t := range other.Terms {
		t.Scale *= factor
		if i := slices.IndexFunc(s.Terms, func(u Term) bool { return u.Value == t.Value && u.Unsigned == t.Unsigned }); i >= 0 {
			s.Terms[i].Scale += t.Scale
		} else {
			s.Terms = append(s.Terms, t)
		}
	}
	s.Terms = slices.DeleteFunc(s.Terms, func(t Term) bool { return t.Scale == 0 })
	return s
}

// Times returns s times factor.
func (s Sum) Times(factor int64) Sum { return Sum{}.Plus(factor, s) }

// Offset returns s plus n.
func (s Sum) Offset(n int64) Sum { return Sum{s.Const + n, s.Terms} }

// Equal reports whether two sums have the same constant and terms.
func (s Sum) Equal(other Sum) bool {
	return s.Const == other.Const && s.hasTermsOf(other) && other.hasTermsOf(s)
}

// hasTermsOf reports whether each term of other has the same scale in s.
func (s Sum) hasTermsOf(other Sum) bool {
	return !slices.ContainsFunc(other.Terms, func(t Term) bool { return s.scaleOf(t) != other.scaleOf(t) })
}

func (s Sum) scaleOf(like Term) (scale int64) {
	for _, t := range s.Terms {
		if t.Value == like.Value && t.Unsigned == like.Unsigned {
			scale += t.Scale
		}
	}
	return scale
}
