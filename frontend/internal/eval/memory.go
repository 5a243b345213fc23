package eval

import (
	"slices"
	"strings"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/types"
)

// This file finds what an lvalue is part of, and reads objects whose value is known.

// locate returns the object or string literal that the lvalue e is part of, and its offset there.
func (v Evaluator) locate(e ast.Expr) (base ast.Expr, offset int64) {
	switch e := e.(type) {
	case *ast.Ref, *ast.CompoundLit, *ast.StringLit:
		return e, 0
	case *ast.Member:
		base, offset = v.locate(e.X)
		return base, offset + e.Field.Offset
	case *ast.Deref:
		return v.Target(e.X)
	}
	return nil, 0
}

// Target returns the object or string literal that the pointer p points into, and its offset there.
func (v Evaluator) Target(p ast.Expr) (base ast.Expr, offset int64) {
	switch p := p.(type) {
	case *ast.AddrOf:
		return v.locate(p.X)
	case *ast.Convert:
		return v.Target(p.X)
	case *ast.PtrAdd:
		if index, ok := v.Value(p.Index).(*ast.IntConst); ok && !p.Subtract && !p.Typ.Elem.HasVariableSize() {
			base, offset = v.Target(p.Ptr)
			return base, offset + index.Value.Int64()*p.Typ.Elem.Size()
		}
	case *ast.Load:
		if address, ok := v.Value(p).(*ast.AddressConst); ok {
			return address.Base, address.Offset
		}
	}
	return nil, 0
}

// readable returns the object that base denotes, if its initializer is its value for good.
func readable(base ast.Expr) *ast.Object {
	if literal := ast.LiteralObject(base); literal != nil {
		return literal
	}
	if object := ast.NamedObject(base); object != nil && object.Type.Quals&^types.Restrict == types.Const && !object.Is(ast.Weak) {
		return object
	}
	return nil
}

// Source returns the initialized object that the aggregate value e is a copy of part of, or nil.
func (v Evaluator) Source(e ast.Expr) (source *ast.Object, offset int64) {
	switch e := e.(type) {
	case *ast.Convert:
		if e.X.Type().Size() == e.Typ.Size() {
			return v.Source(e.X)
		}
	case *ast.Conditional:
		if cond := v.Value(e.Cond); HasKnownTruth(cond) {
			return v.Source(ChosenArm(e, cond))
		}
	case *ast.Load:
		base, offset := v.locate(e.X)
		if source := readable(base); source != nil && source.Init != nil {
			return source, offset
		}
	}
	return nil, 0
}

func (v Evaluator) load(e *ast.Load) ast.Expr {
	if !v.Required || !e.Typ.IsScalar() || e.X.Type().Quals&types.Volatile != 0 {
		return nil
	}
	base, offset := v.locate(e.X)
	size, field := e.Typ.Size(), ast.BitField(e)
	if field != nil {
		size = int64(field.UnitSize)
	}
	if base == nil || offset < 0 || offset > base.Type().Size()-size {
		return nil
	}
	data := make([]byte, size)
	switch object := readable(base); {
	case object == nil:
		literal, ok := base.(*ast.StringLit)
		if !ok {
			return nil
		}
		copy(data, literal.Data[min(offset, int64(len(literal.Data))):])
	case object.Init == nil:
		if object.Known != nil && object.Type.HasKindOf(e.Typ) {
			return v.foldConversion(e.Node, object.Known)
		}
		return nil
	default:
		start, end := ast.InitEntry{Offset: offset, Size: size, BitField: field}.Bits()
		for _, entry := range slices.Backward(object.Init.Entries) {
			if from, to := entry.Bits(); from == start && to == end && field == nil && entry.Value != nil && entry.Value.Type().HasKindOf(e.Typ) {
				v.Required = false // what the entry reads may have changed since
				return v.Convert(e.Node, v.Value(entry.Value))
			} else if from < end && start < to {
				return nil
			}
		}
		object.Init.Image.Read(offset, data)
	}
	if field != nil {
		return v.Integer(e.Node, constant.IntFromBytes(data).Shr(uint(field.Shift)).Wrap(field.Width, e.Typ.IsSigned()))
	}
	return v.decode(e.Node, data)
}

// decode returns the scalar of the type of n that data represents.
func (v Evaluator) decode(n ast.Node, data []byte) ast.Expr {
	switch bits := constant.IntFromBytes(data); {
	case n.Typ.Kind == types.Complex:
		part, half := ast.Typed(n, n.Typ.Elem), len(data)/2
		return &ast.MakeComplex{Node: n, Real: v.decode(part, data[:half]), Imag: v.decode(part, data[half:])}
	case n.Typ.IsFloat():
		return &ast.FloatConst{Node: n, Value: FromRepresentation(abi.Scalar(n.Typ), bits)}
	default:
		return v.Integer(n, bits)
	}
}

// String returns the string that e points to, if that is part of a plain literal.
func (v Evaluator) String(e ast.Expr) (string, bool) {
	base, offset := v.Target(e)
	literal, ok := base.(*ast.StringLit)
	if !ok || !literal.Typ.Elem.IsCharacter() || offset < 0 || offset > int64(len(literal.Data)) {
		return "", false
	}
	text, _, _ := strings.Cut(literal.Data[offset:], "\x00")
	return text, true
}
