package ast

import (
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// This file holds the questions that checking, evaluation and lint all ask of an expression.

// IsBad reports whether an error has been reported for e.
func IsBad(e Expr) bool { return e.Type().Kind == types.Invalid }

// NamedObject returns the variable that e names or is the value of, or nil.
func NamedObject(e Expr) *Object {
	switch e := e.(type) {
	case *Ref:
		return e.Object
	case *Load:
		return NamedObject(e.X)
	}
	return nil
}

// RootObject returns the named object of which the lvalue e is a part, or nil.
func RootObject(e Expr) *Object {
	switch e := e.(type) {
	case *Ref:
		return e.Object
	case *Member:
		return RootObject(e.X)
	case *Lane:
		return RootObject(e.X)
	}
	return nil
}

// LiteralObject returns the object of the compound literal e, or nil.
func LiteralObject(e Expr) *Object {
	if literal, ok := e.(*CompoundLit); ok {
		return literal.Object
	}
	if ref, ok := e.(*Ref); ok && ref.Object.Name == "" {
		return ref.Object
	}
	return nil
}

// IsConstant reports whether e is an arithmetic constant, or an integer one cast to a pointer.
func IsConstant(e Expr) bool {
	switch e := e.(type) {
	case *IntConst, *FloatConst:
		return true
	case *MakeComplex:
		return IsConstant(e.Real) && IsConstant(e.Imag)
	}
	return false
}

// IsLast reports whether m selects the last member of its record.
func (m *Member) IsLast() bool { return m.Field.Index == len(m.X.Type().Record.Fields)-1 }

// PromotedType applies the integer promotions, which go by the width of a bit-field (C17 6.3.1.1p2).
func PromotedType(u *types.Universe, e Expr) *types.Type {
	switch field := BitField(e); {
	case field == nil || field.Width > 32 || field.Type.IsBitPrecise():
		return u.Promoted(e.Type())
	case field.Width == 32 && !field.Type.IsSigned():
		return u.Basic(types.UInt)
	}
	return u.Basic(types.Int)
}

// Underline marks the expressions in a diagnostic.
func Underline(d *diag.Diagnostic, exprs ...Expr) *diag.Diagnostic {
	for _, e := range exprs {
		d.Range(e.Info().First, e.Info().Last)
	}
	return d
}

// IsOpenEnded reports whether the array m may have more elements than its type says, since it ends an object
// that was reached through a pointer. A strictness of 0 takes any length for open; 1 only [], [0] and [1];
// 2 only [] and [0]; and 3 only [].
func (m *Member) IsOpenEnded(strictness int) bool {
	switch t := m.Typ; {
	case t.Kind != types.Array:
		return false
	case t.Len == types.Unknown:
		return true
	case strictness > 0 && t.Len > int64(2-strictness):
		return false
	}
	for m.IsLast() || m.X.Type().Kind == types.Union {
		outer, isMember := m.X.(*Member)
		if !isMember {
			return RootObject(m) == nil
		}
		m = outer
	}
	return false
}
