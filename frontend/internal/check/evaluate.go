package check

import (
	"cmp"
	"slices"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// evaluate returns the value e as an arithmetic constant or an AddressConst
// (C17 6.6), or nil if it is not known before the program runs. Where a constant
// is required, GNU C goes further, and also reads const objects.
func (c *Checker) evaluate(e ast.Expr, required bool) ast.Expr {
	return evaluator{c, required}.value(e)
}

// integerConstant returns the value of e, or reports that what it is must be an integer constant.
func (c *Checker) integerConstant(e ast.Expr, what string) *ast.IntConst {
	if e = c.value(e); !e.Type().IsInteger() {
		c.reject(e, "%s must have integer type, not %s", what, e.Type().Quoted())
		return nil
	}
	known, ok := c.evaluate(e, true).(*ast.IntConst)
	if !ok {
		c.reject(e, "%s is not an integer constant expression", what)
	} else {
		c.warnFolded(e)
	}
	return known
}

// smallConstant is integerConstant for a value that must fit in an int64.
func (c *Checker) smallConstant(e ast.Expr, what string) (int64, bool) {
	known := c.integerConstant(e, what)
	if known == nil {
		return 0, false
	}
	if !known.Value.Fits(64, true) {
		c.reject(e, "%s is too large", what)
		return 0, false
	}
	return known.Value.Int64(), true
}

type evaluator struct {
	*Checker
	required bool
}

func (v evaluator) value(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.IntConst, *ast.FloatConst, *ast.AddressConst:
		return e
	case *ast.MakeComplex:
		if re, im := v.value(e.Real), v.value(e.Imag); isConstant(re) && isConstant(im) {
			return &ast.MakeComplex{Node: e.Node, Real: re, Imag: im}
		}
	case *ast.LabelAddr:
		return &ast.AddressConst{Node: e.Node, Base: e}
	case *ast.AddrOf:
		return v.offset(e.Node, v.address(e.X), 0)
	case *ast.Load:
		return v.load(e)
	case *ast.Shared:
		return v.value(e.X)
	case *ast.Comma:
		if v.required && v.value(e.X) != nil {
			return v.value(e.Y)
		}
	case *ast.Lane:
		if z, ok := v.value(e.X).(*ast.MakeComplex); ok {
			return []ast.Expr{z.Real, z.Imag}[e.Index.(*ast.IntConst).Value.Lo]
		}
	case *ast.Convert:
		return v.converted(e.Node, v.value(e.X))
	case *ast.Unary:
		if x := v.value(e.X); isConstant(x) || e.Op == token.Not && hasKnownTruth(x) {
			return v.foldUnary(e.Node, e.Op, x)
		}
	case *ast.Binary:
		return v.binary(e)
	case *ast.Compare:
		return v.comparison(e)
	case *ast.Logical:
		x := v.value(e.X)
		if hasKnownTruth(x) && isTrue(x) == (e.Op == token.AndAnd) {
			x = v.value(e.Y)
		}
		if hasKnownTruth(x) {
			return v.intConst(e.Node, constant.Bool(isTrue(x)))
		}
	case *ast.Conditional:
		if cond := v.value(e.Cond); hasKnownTruth(cond) {
			return v.converted(e.Node, v.value(chosenArm(e, cond)))
		}
	case *ast.PtrAdd:
		if index, ok := v.value(e.Index).(*ast.IntConst); ok && !e.Typ.Elem.HasVariableSize() {
			bytes := index.Value.Int64() * e.Typ.Elem.Size()
			if e.Subtract {
				bytes = -bytes
			}
			return v.offset(e.Node, v.value(e.Ptr), bytes)
		}
	case *ast.PtrDiff:
		return v.difference(e.Node, v.value(e.X), v.value(e.Y), e.X.Type().Elem.Size())
	case *ast.Builtin:
		return v.builtin(e)
	}
	return nil
}

// hasKnownTruth reports whether the evaluated e is known to be zero or not. A weak symbol may be null.
func hasKnownTruth(e ast.Expr) bool {
	if address, ok := e.(*ast.AddressConst); ok {
		object := namedObject(address.Base)
		return address.Minus == nil && (object == nil || !object.Is(ast.Weak|ast.WeakRef))
	}
	return isConstant(e)
}

// address returns where the lvalue or function e is, as an AddressConst or an IntConst, or nil.
func (v evaluator) address(e ast.Expr) ast.Expr {
	n := over(e, v.void.Pointer())
	switch e := e.(type) {
	case *ast.Ref:
		if !e.Object.Is(ast.Automatic | ast.ThreadLocal) {
			return &ast.AddressConst{Node: n, Base: e}
		}
	case *ast.StringLit:
		return &ast.AddressConst{Node: n, Base: e}
	case *ast.Deref:
		return v.value(e.X)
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
func (v evaluator) offset(n ast.Node, address ast.Expr, bytes int64) ast.Expr {
	switch x := address.(type) {
	case *ast.IntConst:
		return v.intConst(n, x.Value.Add(constant.Int64(bytes)))
	case *ast.AddressConst:
		return &ast.AddressConst{Node: n, Base: x.Base, Minus: x.Minus, Offset: x.Offset + bytes}
	}
	return nil
}

func (v evaluator) converted(n ast.Node, x ast.Expr) ast.Expr {
	address, ok := x.(*ast.AddressConst)
	switch t := n.Typ; {
	case isConstant(x), t.Kind == types.Bool && hasKnownTruth(x):
		result := v.foldConversion(n, x)
		if result != nil && v.mustWait() && !isExactConversion(x, result) {
			return nil
		}
		return result
	case !ok || t.Kind == types.Bool:
	case t.Kind == types.Pointer && address.Minus == nil, t.IsInteger() && t.Size() == 8,
		t.IsInteger() && t.Size() < 8 && address.Minus != nil:
		return v.offset(n, x, 0)
	}
	return nil
}

func (v evaluator) binary(e *ast.Binary) ast.Expr {
	y := v.value(e.Y) // first, because a long chain hangs on the left
	if y == nil {
		return nil
	}
	x := v.value(e.X)
	left, _ := x.(*ast.IntConst)
	right, _ := y.(*ast.IntConst)
	switch {
	case isConstant(x) && isConstant(y):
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
	object := namedObject(a.Base)
	return a.Offset - b.Offset, a.Base == b.Base || object != nil && object == namedObject(b.Base)
}

func (v evaluator) difference(n ast.Node, x, y ast.Expr, unit int64) ast.Expr {
	if bytes, ok := distance(x, y); ok && unit != 0 {
		return v.intConst(n, constant.Int64(bytes/unit))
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

func (v evaluator) comparison(e *ast.Compare) ast.Expr {
	x, y := v.value(e.X), v.value(e.Y)
	if v.mustWait() && (hasNaN(x) || hasNaN(y)) {
		return nil
	}
	if isConstant(x) && isConstant(y) {
		return v.intConst(e.Node, constant.Bool(v.holds(e.Op, x, y)))
	}
	if bytes, ok := distance(x, y); ok {
		return v.intConst(e.Node, constant.Bool(orderSatisfies(e.Op, cmp.Compare(bytes, 0))))
	}
	if isEquality(e.Op) && hasKnownTruth(x) && hasKnownTruth(y) && isTrue(x) != isTrue(y) {
		return v.intConst(e.Node, constant.Bool(e.Op == token.NotEq))
	}
	return nil
}

func (v evaluator) builtin(e *ast.Builtin) ast.Expr {
	switch {
	case e.Op < ast.Expect, e.Op == ast.Sqrt && v.mustWait():
		return nil
	case e.Op == ast.Expect:
		return v.value(e.Args[0])
	case e.Op == ast.IsConstant && v.required:
		return v.intConst(e.Node, constant.Bool(isConstant(v.value(e.Args[0]))))
	case e.Op == ast.ObjectSize && v.required:
		return v.unknownObjectSize(e.Node, e.Args[1])
	}
	args := slices.Clone(e.Args)
	for i, arg := range args {
		args[i] = v.value(arg)
	}
	return v.foldBuiltin(e.Node, e.Op, args)
}

// locate returns the object or string literal that the lvalue e is part of, and its offset there.
func (v evaluator) locate(e ast.Expr) (base ast.Expr, offset int64) {
	switch e := e.(type) {
	case *ast.Ref, *ast.CompoundLit, *ast.StringLit:
		return e, 0
	case *ast.Member:
		base, offset = v.locate(e.X)
		return base, offset + e.Field.Offset
	case *ast.Deref:
		return v.locateTarget(e.X)
	}
	return nil, 0
}

// locateTarget is locate for what the pointer p points to.
func (v evaluator) locateTarget(p ast.Expr) (base ast.Expr, offset int64) {
	switch p := p.(type) {
	case *ast.AddrOf:
		return v.locate(p.X)
	case *ast.Convert:
		return v.locateTarget(p.X)
	case *ast.PtrAdd:
		if index, ok := v.value(p.Index).(*ast.IntConst); ok && !p.Subtract && !p.Typ.Elem.HasVariableSize() {
			base, offset = v.locateTarget(p.Ptr)
			return base, offset + index.Value.Int64()*p.Typ.Elem.Size()
		}
	case *ast.Load:
		if address, ok := v.value(p).(*ast.AddressConst); ok {
			return address.Base, address.Offset
		}
	}
	return nil, 0
}

// readable returns the object that base denotes, if its initializer is its value for good.
func readable(base ast.Expr) *ast.Object {
	if literal := literalObject(base); literal != nil {
		return literal
	}
	if object := namedObject(base); object != nil && object.Type.Quals&^types.Restrict == types.Const && !object.Is(ast.Weak) {
		return object
	}
	return nil
}

// constantSource returns the initialized object that the aggregate value e is a copy of part of, or nil.
func (c *Checker) constantSource(e ast.Expr) (source *ast.Object, offset int64) {
	switch e := e.(type) {
	case *ast.Convert:
		if e.X.Type().Size() == e.Typ.Size() {
			return c.constantSource(e.X)
		}
	case *ast.Conditional:
		if cond := c.evaluate(e.Cond, true); hasKnownTruth(cond) {
			return c.constantSource(chosenArm(e, cond))
		}
	case *ast.Load:
		base, offset := evaluator{c, true}.locate(e.X)
		if source := readable(base); source != nil && source.Init != nil {
			return source, offset
		}
	}
	return nil, 0
}

func (v evaluator) load(e *ast.Load) ast.Expr {
	if !v.required || !e.Typ.IsScalar() || e.X.Type().Quals&types.Volatile != 0 {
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
		if object.Known != nil && object.Type.Kind == e.Typ.Kind {
			return v.foldConversion(e.Node, object.Known)
		}
		return nil
	default:
		start, end := bitsOf(ast.InitEntry{Offset: offset, Size: size, BitField: field})
		for _, entry := range slices.Backward(object.Init.Entries) {
			if from, to := bitsOf(entry); from == start && to == end && field == nil && entry.Value != nil && entry.Value.Type().Kind == e.Typ.Kind {
				return v.converted(e.Node, evaluator{v.Checker, false}.value(entry.Value))
			} else if from < end && start < to {
				return nil
			}
		}
		object.Init.Image.Read(offset, data)
	}
	if field != nil {
		return v.intConst(e.Node, constant.IntFromBytes(data).Shr(uint(field.Shift), false).Wrap(field.Width, e.Typ.IsSigned()))
	}
	return v.decode(e.Node, data)
}

// decode returns the scalar of the type of n that data represents.
func (c *Checker) decode(n ast.Node, data []byte) ast.Expr {
	switch bits := constant.IntFromBytes(data); {
	case n.Typ.Kind == types.Complex:
		part, half := typed(n, n.Typ.Elem), len(data)/2
		return &ast.MakeComplex{Node: n, Real: c.decode(part, data[:half]), Imag: c.decode(part, data[half:])}
	case n.Typ.IsFloat():
		t := abi.Scalar(n.Typ)
		bits = bits.Wrap(t.Bits, false)
		return &ast.FloatConst{Node: n, Value: ir.ConstFloatBits(t, bits.Lo, bits.Hi)}
	default:
		return c.intConst(n, bits)
	}
}
