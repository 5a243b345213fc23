package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
	"gocc/ir/libc"
)

// Subscript checks x[index] (C17 6.5.2.1).
func (c *Checker) Subscript(x ast.Expr, open diag.Pos, index ast.Expr, last diag.Pos) ast.Expr {
	n := ast.Node{Pos: open, First: x.Info().First, Last: last}
	if x.Type().IsInteger() && !index.Type().IsInteger() {
		x, index = index, x
	}
	if x.Type().Kind != types.Vector {
		x = c.value(x)
	}
	switch index = c.value(index); {
	case ast.IsBad(x) || ast.IsBad(index):
		return c.Bad(open)
	case x.Type().Kind != types.Pointer && x.Type().Kind != types.Vector:
		return c.rejectAt(open, x, "subscripted value is not an array, pointer, or vector")
	case !index.Type().IsInteger():
		return c.reject(index, "array subscript is not an integer")
	case x.Type().Kind == types.Vector:
		return lane(n, x, c.convert(index, c.long))
	case x.Type().Elem.Kind == types.Func:
		return c.rejectAt(open, x, "subscript of pointer to function type %s", x.Type().Elem.Quoted())
	}
	if index.Type().Kind == types.Char && !ast.IsConstant(index) && !open.InMacro() {
		c.warn(index, "char-subscripts", "array subscript is of type 'char', which may be negative")
	}
	return c.deref(n, c.pointerOffset(n, x, index, false))
}

// lane returns one element of the vector or complex number x.
func lane(n ast.Node, x, index ast.Expr) ast.Expr {
	n.Typ, n.Lvalue = x.Type().Elem, x.Info().Lvalue
	if n.Lvalue {
		n.Typ = n.Typ.Qualified(x.Type().Quals &^ types.Atomic)
		markAddressTaken(x)
	}
	return &ast.Lane{Node: n, X: x, Index: index}
}

// deref returns what the pointer value p points to.
func (c *Checker) deref(n ast.Node, p ast.Expr) ast.Expr {
	if ast.IsBad(p) {
		return p
	}
	n.Typ = p.Type().Elem
	n.Lvalue = n.Typ.Kind != types.Func
	return &ast.Deref{Node: n, X: p}
}

// Member checks x.name or x->name (C17 6.5.2.3).
func (c *Checker) Member(x ast.Expr, op token.Token, name ast.Ident) ast.Expr {
	if ast.IsBad(x) || name.Name == token.NoName {
		return c.Bad(op.Pos)
	}
	t := x.Type()
	isPointer := (t.Kind == types.Pointer || t.Kind == types.Array) && t.Elem.IsRecord()
	switch {
	case isPointer && op.Kind == token.Dot:
		c.rejectAt(op.Pos, x, "member reference type %s is a pointer; did you mean to use '->'?", t.Quoted())
	case t.IsRecord() && op.Kind == token.Arrow:
		c.rejectAt(op.Pos, x, "member reference type %s is not a pointer; did you mean to use '.'?", t.Quoted())
	case !isPointer && !t.IsRecord():
		return c.rejectAt(op.Pos, x, "member reference base type %s is not a structure or union", t.Quoted())
	}
	if isPointer {
		x = c.deref(*x.Info(), c.value(x))
	}
	if !c.requireComplete(op.Pos, x.Type(), "member access into incomplete type") {
		return c.Bad(op.Pos)
	}
	if x.Type().Quals&types.Atomic != 0 { // C17 6.5.2.3p5
		c.rep.Warnf(op.Pos, "atomic-access", "accessing a member of an atomic structure or union is undefined")
	}
	return c.selectMember(x, name)
}

// selectMember finds a member of the record x, through any anonymous ones.
func (c *Checker) selectMember(x ast.Expr, name ast.Ident) ast.Expr {
	for {
		field := c.findMember(x.Type(), name)
		if field == nil {
			return c.Bad(name.Pos)
		}
		n := ast.Node{Typ: field.Type, Pos: name.Pos, First: x.Info().First, Last: name.Pos, Lvalue: x.Info().Lvalue}
		n.Typ = n.Typ.Qualified(x.Type().Quals &^ types.Atomic)
		x = &ast.Member{Node: n, X: x, Field: field}
		if !field.IsAnonymous() {
			return x
		}
	}
}

// findMember returns the member of t that has or holds the name, or reports that there is none.
func (c *Checker) findMember(t *types.Type, name ast.Ident) *types.Field {
	if name.Name == token.NoName {
		return nil
	}
	word := c.spell(name.Name)
	field := t.Record.Lookup(word)
	if field == nil {
		c.rep.Errorf(name.Pos, "no member named '%s' in %s%s", word, t.Unqualified().Quoted(), suggestMember(word, t.Record))
	} else if field.Deprecated {
		c.warnDeprecated(name.Pos, word, "", field.Pos)
	}
	return field
}

// Call checks a function call (C17 6.5.2.2).
func (c *Checker) Call(fn ast.Expr, args []ast.Expr, last diag.Pos) ast.Expr {
	n := ast.Node{Pos: fn.Info().Pos, First: fn.Info().First, Last: last}
	switch name := fn.(type) {
	case *builtinName:
		return c.callBuiltin(n, name.function, args)
	case *intrinsicName:
		return c.callIntrinsic(n, name.function, args)
	}
	call := &ast.Call{Node: n, Func: c.value(fn), Args: args}
	t := functionIn(call.Func.Type())
	if t == nil {
		return c.reject(fn, "called object type %s is not a function or function pointer", fn.Type().Quoted())
	}
	callee := call.Callee()
	if call.Typ = t.Elem; !c.passArguments(call, t.Sig, callee) {
		return c.Bad(n.Pos)
	}
	if t.Elem.Kind != types.Void && !c.requireComplete(n.Pos, t.Elem, "calling a function with incomplete return type") {
		return c.Bad(n.Pos)
	}
	if !t.Sig.Prototype && len(args) > 0 && (callee == nil || c.shouldHavePrototype(callee)) {
		c.rep.Warnf(n.Pos, "deprecated-non-prototype", "passing arguments to a function without a prototype is an error in C23")
	}
	if callee == nil {
		return call
	}
	c.checkProcessors(call, callee)
	c.lint.Call(call, callee)
	if callee.Is(ast.ErrorIfCalled|ast.WarnIfCalled) && c.lint.IsReachable() && (c.fn == nil || !c.fn.object.Is(ast.Inline)) {
		c.warn(call, "attribute-warning", "call to '%s': %s", callee.Name, callee.Message)
	}
	if callee.Is(ast.Library) && (c.fn == nil || c.fn.object.MayAssumeLibrary(callee.Name)) {
		return c.simplifyLibraryCall(call, callee)
	}
	return call
}

// shouldHavePrototype reports whether it is the user's declaration that leaves a function's parameters unknown.
func (c *Checker) shouldHavePrototype(function *ast.Object) bool {
	return !function.Is(ast.Implicit|ast.Defined) && libc.Lookup(function.Name) == nil && !c.rep.Sources.InSystemHeader(function.Pos)
}

// passArguments converts the arguments of call, and reports whether they suit sig.
func (c *Checker) passArguments(call *ast.Call, sig *types.Signature, callee *ast.Object) bool {
	if d, ok := c.checkArity(call.Node, call.Args, len(sig.Params), sig.Variadic || !sig.Prototype); !ok {
		if callee != nil && !callee.Is(ast.Implicit) {
			d.Notef(callee.Pos, "'%s' declared here", callee.Name)
		}
		return false
	}
	ok := true
	for i, arg := range call.Args {
		if i < len(sig.Params) {
			arg = c.assignable(arg, sig.Params[i], passing)
		} else {
			arg = c.promote(c.value(arg))
			arg = c.convert(arg, c.argumentPromotion(arg.Type()))
		}
		call.Args[i] = arg
		ok = ok && !ast.IsBad(arg) && c.requireComplete(arg.Info().Pos, arg.Type(), "argument has incomplete type")
	}
	return ok
}

func (c *Checker) checkArity(call ast.Node, args []ast.Expr, want int, orMore bool) (*diag.Diagnostic, bool) {
	switch atLeast := ""; {
	case len(args) < want:
		if orMore {
			atLeast = "at least "
		}
		return c.rep.Errorf(call.Last, "too few arguments to function call, expected %s%d, have %d", atLeast, want, len(args)).
			Range(call.First, call.Pos), false
	case len(args) > want && !orMore:
		return c.rep.Errorf(args[want].Info().First, "too many arguments to function call, expected %d, have %d", want, len(args)).
			Range(args[want].Info().First, args[len(args)-1].Info().Last), false
	}
	return nil, true
}

// argumentPromotion applies C17 6.5.2.2p6 to a type.
func (c *Checker) argumentPromotion(t *types.Type) *types.Type {
	if t.Kind == types.Float {
		return c.double
	}
	return c.types.Promoted(t)
}
