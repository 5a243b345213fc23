// Package eval computes the values of constant expressions (C17 6.6), exactly as the target would.
//
// It reads the typed tree and reports nothing: an expression that is not constant has the value nil.
package eval

import (
	"cmp"
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// An Evaluator evaluates the expressions at one place in a program.
type Evaluator struct {
	Types *types.Universe
	// Required says that the place needs a constant. GNU C then goes further, and also reads const objects.
	Required bool
	// Environment says that the code may change the rounding mode or test the exception flags.
	Environment bool
}

// Integer returns x, reduced to the type of n.
func (v Evaluator) Integer(n ast.Node, x constant.Int) ast.Expr {
	return &ast.IntConst{Node: n, Value: x.Wrap(n.Typ.Bits(), n.Typ.IsSigned())}
}

// Value returns e as an arithmetic constant or an AddressConst, or nil if it is not known before the program runs.
func (v Evaluator) Value(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.IntConst, *ast.FloatConst, *ast.AddressConst:
		return e
	case *ast.MakeComplex:
		if re, im := v.Value(e.Real), v.Value(e.Imag); ast.IsConstant(re) && ast.IsConstant(im) {
			return &ast.MakeComplex{Node: e.Node, Real: re, Imag: im}
		}
	case *ast.LabelAddr:
		return &ast.AddressConst{Node: e.Node, Base: e}
	case *ast.AddrOf:
		return v.offset(e.Node, v.address(e.X), 0)
	case *ast.Load:
		return v.load(e)
	case *ast.Shared:
		return v.Value(e.X)
	case *ast.Comma:
		if v.Required && v.Value(e.X) != nil {
			return v.Value(e.Y)
		}
	case *ast.Lane:
		if z, ok := v.Value(e.X).(*ast.MakeComplex); ok {
			return []ast.Expr{z.Real, z.Imag}[e.Index.(*ast.IntConst).Value.Uint64()]
		}
	case *ast.Convert:
		return v.Convert(e.Node, v.Value(e.X))
	case *ast.Unary:
		if x := v.Value(e.X); ast.IsConstant(x) || e.Op == token.Not && HasKnownTruth(x) {
			return v.foldUnary(e.Node, e.Op, x)
		}
	case *ast.Binary:
		return v.binary(e)
	case *ast.Compare:
		return v.comparison(e)
	case *ast.Logical:
		x := v.Value(e.X)
		if HasKnownTruth(x) && IsTrue(x) == (e.Op == token.AndAnd) {
			x = v.Value(e.Y)
		}
		if HasKnownTruth(x) {
			return v.Integer(e.Node, constant.Bool(IsTrue(x)))
		}
	case *ast.Conditional:
		if cond := v.Value(e.Cond); HasKnownTruth(cond) {
			return v.Convert(e.Node, v.Value(ChosenArm(e, cond)))
		}
	case *ast.PtrAdd:
		if index, ok := v.Value(e.Index).(*ast.IntConst); ok && !e.Typ.Elem.HasVariableSize() {
			bytes := index.Value.Int64() * e.Typ.Elem.Size()
			if e.Subtract {
				bytes = -bytes
			}
			return v.offset(e.Node, v.Value(e.Ptr), bytes)
		}
	case *ast.PtrDiff:
		return v.difference(e.Node, v.Value(e.X), v.Value(e.Y), e.X.Type().Elem.Size())
	case *ast.Builtin:
		return v.builtin(e)
	}
	return nil
}

// HasKnownTruth reports whether the evaluated e is known to be zero or not. A weak symbol may be null.
func HasKnownTruth(e ast.Expr) bool {
	if address, ok := e.(*ast.AddressConst); ok {
		object := ast.NamedObject(address.Base)
		return address.Minus == nil && (object == nil || !object.Is(ast.Weak|ast.WeakRef))
	}
	return ast.IsConstant(e)
}

// address returns where the lvalue or function e is, as an AddressConst or an IntConst, or nil.
func (v Evaluator) address(e ast.Expr) ast.Expr {
	n := ast.Over(e, v.Types.Basic(types.Void).Pointer())
	switch e := e.(type) {
	case *ast.Ref:
		if !e.Object.Is(ast.Automatic | ast.ThreadLocal) {
			return &ast.AddressConst{Node: n, Base: e}
		}
	case *ast.StringLit:
		return &ast.AddressConst{Node: n, Base: e}
	case *ast.Deref:
		return v.Value(e.X)
	case *ast.Member:
		return v.offset(n, v.address(e.X), e.Field.Offset)
	case *ast.Lane:
		if index, ok := e.Index.(*ast.IntConst); ok {
			return v.offset(n, v.address(e.X), index.Value.Int64()*e.Typ.Size())
		}
	}
	return nil
}

// offset returns an evaluated address plus some bytes, with the type of n.
func (v Evaluator) offset(n ast.Node, address ast.Expr, bytes int64) ast.Expr {
	switch x := address.(type) {
	case *ast.IntConst:
		return v.Integer(n, x.Value.Add(constant.Int64(bytes)))
	case *ast.AddressConst:
		return &ast.AddressConst{Node: n, Base: x.Base, Minus: x.Minus, Offset: x.Offset + bytes}
	}
	return nil
}

// Convert returns the evaluated x with the type of n, or nil if that is no constant.
func (v Evaluator) Convert(n ast.Node, x ast.Expr) ast.Expr {
	address, ok := x.(*ast.AddressConst)
	switch t := n.Typ; {
	case ast.IsConstant(x), t.Kind == types.Bool && HasKnownTruth(x):
		result := v.foldConversion(n, x)
		if result != nil && v.mustWait() && !isExactConversion(x, result) {
			return nil
		}
		return result
	case !ok || t.Kind == types.Bool:
	case t.Kind == types.Pointer && address.Minus == nil, t.IsInteger() && t.Bits() == 64,
		t.IsInteger() && t.Size() < 8 && !t.IsBitPrecise() && address.Minus != nil:
		return v.offset(n, x, 0)
	}
	return nil
}

func (v Evaluator) binary(e *ast.Binary) ast.Expr {
	y := v.Value(e.Y) // first, because a long chain hangs on the left
	if y == nil {
		return nil
	}
	x := v.Value(e.X)
	left, _ := x.(*ast.IntConst)
	right, _ := y.(*ast.IntConst)
	switch {
	case ast.IsConstant(x) && ast.IsConstant(y):
		result := v.foldBinary(e.Node, e.Op, x, y)
		if v.mustWait() && e.Typ.Lane().IsFloat() && !isExactResult(e.Op, x, y, result) {
			return nil
		}
		return result
	case e.Op == token.Plus && left != nil:
		return v.offset(e.Node, y, left.Value.Int64())
	case e.Op == token.Plus && right != nil:
		return v.offset(e.Node, x, right.Value.Int64())
	case e.Op == token.Minus && right != nil:
		return v.offset(e.Node, x, -right.Value.Int64())
	case e.Op == token.Minus:
		return v.difference(e.Node, x, y, 1)
	}
	return nil
}

// distance returns x - y in bytes, if the two addresses are within one object.
func distance(x, y ast.Expr) (int64, bool) {
	if a, ok := x.(*ast.IntConst); ok {
		if b, ok := y.(*ast.IntConst); ok {
			return a.Value.Int64() - b.Value.Int64(), true
		}
	}
	a, _ := x.(*ast.AddressConst)
	b, _ := y.(*ast.AddressConst)
	if a == nil || b == nil || a.Minus != b.Minus {
		return 0, false
	}
	object := ast.NamedObject(a.Base)
	return a.Offset - b.Offset, a.Base == b.Base || object != nil && object == ast.NamedObject(b.Base)
}

func (v Evaluator) difference(n ast.Node, x, y ast.Expr, unit int64) ast.Expr {
	if bytes, ok := distance(x, y); ok && unit != 0 {
		return v.Integer(n, constant.Int64(bytes/unit))
	}
	a, _ := x.(*ast.AddressConst)
	b, _ := y.(*ast.AddressConst)
	if a == nil || b == nil || unit != 1 || a.Minus != nil || b.Minus != nil {
		return nil
	}
	_, isLabel := a.Base.(*ast.LabelAddr)
	if minus, ok := b.Base.(*ast.LabelAddr); ok && isLabel {
		return &ast.AddressConst{Node: n, Base: a.Base, Minus: minus.Label, Offset: a.Offset - b.Offset}
	}
	return nil
}

func (v Evaluator) comparison(e *ast.Compare) ast.Expr {
	x, y := v.Value(e.X), v.Value(e.Y)
	if v.mustWait() && (hasNaN(x) || hasNaN(y)) {
		return nil
	}
	if ast.IsConstant(x) && ast.IsConstant(y) {
		return v.Integer(e.Node, constant.Bool(v.holds(e.Op, x, y)))
	}
	if bytes, ok := distance(x, y); ok {
		return v.Integer(e.Node, constant.Bool(orderSatisfies(e.Op, cmp.Compare(bytes, 0))))
	}
	if e.Op.IsEquality() && HasKnownTruth(x) && HasKnownTruth(y) && IsTrue(x) != IsTrue(y) {
		return v.Integer(e.Node, constant.Bool(e.Op == token.NotEq))
	}
	return nil
}

func (v Evaluator) builtin(e *ast.Builtin) ast.Expr {
	switch {
	case e.Op.HasEffects(), e.Op == ast.Sqrt && v.mustWait():
		return nil
	case e.Op == ast.Expect:
		return v.Value(e.Args[0])
	case e.Op == ast.ConstantTest && v.Required:
		return v.Integer(e.Node, constant.Bool(ast.IsConstant(v.Value(e.Args[0]))))
	case e.Op == ast.ObjectSize && v.Required:
		return v.UnknownSize(e.Node, e.Args[1])
	}
	args := slices.Clone(e.Args)
	for i, arg := range args {
		args[i] = v.Value(arg)
	}
	return v.foldBuiltin(e.Node, e.Op, args)
}

// UnknownSize returns what __builtin_object_size yields in the given mode when it cannot tell.
func (v Evaluator) UnknownSize(n ast.Node, mode ast.Expr) ast.Expr {
	if wantsLowerBound := mode.(*ast.IntConst).Value.Uint64()&2 != 0; wantsLowerBound {
		return v.Integer(n, constant.Int{})
	}
	return v.Integer(n, constant.Int64(-1))
}
