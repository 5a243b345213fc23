package check

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// This file holds the warnings about valid code that one expression or one object gives away.

// Discard notes that the value of e is not used.
func (c *Checker) Discard(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Assign:
		countStore(e.Target)
	case *ast.Update:
		countStore(e.Target)
	case *ast.Comma:
		c.Discard(e.Y)
	case *ast.Call:
		if callee := e.Callee(); callee != nil && callee.Is(ast.NoDiscard) && e.Typ.Kind != types.Void {
			c.warn(e, "unused-result", "ignoring return value of '%s', which is declared to be worth checking", callee.Name)
		}
	case *ast.Compare:
		if !e.Pos.InMacro() && c.reach == reachable {
			c.warn(e, "unused-value", "comparison result unused")
		}
	case *ast.Ref, *ast.Member, *ast.Deref, *ast.Unary, *ast.Binary, *ast.PtrAdd, *ast.IntConst, *ast.FloatConst, *ast.StringLit:
		n := e.Info()
		if !n.Pos.InMacro() && !n.First.InMacro() && !isBad(e) && c.reach == reachable && n.Typ.Quals&types.Volatile == 0 {
			c.warn(e, "unused-value", "expression result unused")
		}
	}
}

func countStore(target ast.Expr) {
	if ref, ok := target.(*ast.Ref); ok {
		ref.Object.Stores++
	}
}

func (c *Checker) warnUnusedLocals() {
	for _, object := range c.fn.typedefs {
		if object.Uses == 0 && !object.Is(ast.MaybeUnused) {
			c.rep.Warnf(object.Pos, "unused-local-typedef", "unused typedef '%s'", object.Name)
		}
	}
	for _, object := range c.fn.body.Locals {
		c.warnUnusedVariable(object)
	}
	for _, object := range c.unit.Globals[c.fn.firstStatic:] {
		if object.Owner != nil {
			c.warnUnusedVariable(object)
		}
	}
}

func (c *Checker) warnUnusedVariable(object *ast.Object) {
	switch {
	case object.Uses > object.Stores || object.Name == "" || object.Is(ast.MaybeUnused|ast.Keep):
	case object.Is(ast.Parameter):
		if object.Uses == 0 {
			c.rep.Warnf(object.Pos, "unused-parameter", "unused parameter '%s'", object.Name)
		}
	case object.Uses == 0:
		c.rep.Warnf(object.Pos, "unused-variable", "unused variable '%s'", object.Name)
	case object.Type.Quals&types.Volatile == 0:
		c.rep.Warnf(object.Pos, "unused-but-set-variable", "variable '%s' set but not used", object.Name)
	}
}

// warnUnusedGlobal spares inline functions and constants, which headers define for all their users.
func (c *Checker) warnUnusedGlobal(object *ast.Object) {
	switch {
	case object.Linkage != ast.Internal || object.Uses > 0 || object.Is(ast.MaybeUnused|ast.Keep|ast.Inline) || c.rep.Err() != nil:
	case object.Kind == ast.Function:
		c.rep.Warnf(object.Pos, "unused-function", "unused function '%s'", object.Name)
	case object.Type.Quals&types.Const == 0:
		c.warnUnusedVariable(object)
	}
}

// warnPrecedence warns of operators whose precedence is commonly mistaken.
func (c *Checker) warnPrecedence(op token.Token, operands ...ast.Expr) {
	if op.Pos.InMacro() {
		return
	}
	for i, operand := range operands {
		if operand.Info().Parens {
			continue
		}
		switch inner := operand.(type) {
		case *ast.Compare:
			_, both := operands[1-i].(*ast.Compare)
			if !both && (op.Kind == token.Amp || op.Kind == token.Pipe || op.Kind == token.Caret) {
				underline(c.rep.Warnf(op.Pos, "parentheses", "%s has lower precedence than %s; %[2]s will be evaluated first", op.Kind, inner.Op), inner)
			}
		case *ast.Binary:
			if (op.Kind == token.Shl || op.Kind == token.Shr) && (inner.Op == token.Plus || inner.Op == token.Minus) {
				underline(c.rep.Warnf(op.Pos, "shift-op-parentheses", "%s has lower precedence than %s; %[2]s will be evaluated first", op.Kind, inner.Op), inner)
			}
		case *ast.Logical:
			_, isMessage := inner.Y.(*ast.AddrOf) // as in assert(a || b && "why")
			if op.Kind == token.OrOr && inner.Op == token.AndAnd && !isMessage {
				c.warn(inner, "logical-op-parentheses", "'&&' within '||'")
			}
		}
	}
}

func (c *Checker) warnSignCompare(n ast.Node, op token.Kind, x, y ast.Expr) {
	if c.reach != reachable || x.Type().IsSigned() == y.Type().IsSigned() || !x.Type().IsInteger() || !y.Type().IsInteger() {
		return
	}
	signed, unsigned := x, y
	if y.Type().IsSigned() {
		signed, unsigned = y, x
	}
	if masked, ok := unsigned.(*ast.Binary); ok && masked.Op == token.Amp {
		unsigned = masked.Y
	}
	if known, ok := unsigned.(*ast.IntConst); ok && isEquality(op) && known.Value.Fits(known.Typ.Bits(), true) {
		return // no negative number can equal it
	}
	if mayBeNegative(signed) && !c.types.Common(c.promotedType(x), c.promotedType(y)).IsSigned() {
		underline(c.rep.Warnf(n.Pos, "sign-compare", "comparison of integers of different signs: %s and %s", x.Type().Quoted(), y.Type().Quoted()), x, y)
	}
}

// warnOutOfRange checks a comparison of a narrow x with a constant, as in c == EOF for an unsigned char.
func (c *Checker) warnOutOfRange(n ast.Node, x, y ast.Expr) {
	known, ok := y.(*ast.IntConst)
	t := x.Type()
	if !ok || !t.IsInteger() || t.Kind >= types.Int || !known.Typ.IsSigned() || isConstant(x) || n.Pos.InMacro() || c.reach != reachable {
		return
	}
	if !known.Value.Fits(t.Bits(), t.IsSigned()) {
		underline(c.rep.Warnf(n.Pos, "tautological-constant-out-of-range-compare", "comparison always has the same result, since %s cannot hold %s",
			t.Quoted(), known.Value.Big(true)), x, y)
	}
}

// mayBeNegative looks only a little way into e: the warning that asks is a guess anyway.
func mayBeNegative(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IntConst:
		return e.Value.IsNegative()
	case *ast.Compare, *ast.Logical:
		return false
	case *ast.Unary:
		return e.Op != token.Not
	case *ast.Conditional:
		return mayBeNegative(e.Then) || mayBeNegative(e.Else)
	case *ast.Convert:
		if from := e.X.Type(); from.IsInteger() && !from.IsSigned() {
			return from.Size() >= e.Typ.Size() && ast.BitField(e.X) == nil
		}
		return !e.X.Type().IsInteger() || e.X.Type().Size() > e.Typ.Size() || mayBeNegative(e.X)
	case *ast.Binary:
		switch e.Op {
		case token.Amp:
			return mayBeNegative(e.Y) && mayBeNegative(e.X)
		case token.Shr, token.Shl, token.Percent:
			return mayBeNegative(e.X)
		case token.Plus, token.Star, token.Slash, token.Pipe, token.Caret:
			return mayBeNegative(e.Y) || mayBeNegative(e.X)
		}
	}
	return e.Type().IsSigned()
}

// warnUndefinedResult checks an operation whose right operand is constant.
func (c *Checker) warnUndefinedResult(e *ast.Binary, y *ast.IntConst) {
	t := e.Typ
	switch {
	case !t.IsInteger():
		return
	case (e.Op == token.Slash || e.Op == token.Percent) && y.Value.IsZero():
		underline(c.rep.Warnf(e.Pos, "division-by-zero", "division by zero is undefined"), y)
	case (e.Op == token.Shl || e.Op == token.Shr) && y.Value.IsNegative():
		underline(c.rep.Warnf(e.Pos, "shift-count-negative", "shift count is negative"), y)
	case (e.Op == token.Shl || e.Op == token.Shr) && y.Value.Lo >= uint64(t.Bits()):
		underline(c.rep.Warnf(e.Pos, "shift-count-overflow", "shift count >= width of type"), y)
	}
	if x, ok := e.X.(*ast.IntConst); ok && t.IsSigned() && e.Op != token.Shl && !c.config.Wrapv {
		if exact, ok := integerResult(e.Op, x.Value, y.Value, true); ok && !exact.Fits(t.Bits(), true) {
			c.warn(e, "integer-overflow", "overflow in expression; result is %s with type %s", exact.Wrap(t.Bits(), true).Big(true), t.Quoted())
		}
	}
}

// warnConstantConversion warns of a constant that t holds neither as a signed nor as an unsigned value.
func (c *Checker) warnConstantConversion(e ast.Expr, t *types.Type) {
	if !t.IsInteger() || t.Kind == types.Bool || c.reach != reachable {
		return
	}
	if literal, ok := e.(*ast.FloatConst); ok && literal.First == literal.Last {
		if exact := literal.Value.BigFloat(); exact != nil && !exact.IsInt() {
			c.warn(e, "literal-conversion", "implicit conversion from %s to %s changes value from %g to %s",
				literal.Typ.Quoted(), t.Quoted(), literal.Value.Float(), saturate(literal.Value, t).Big(t.IsSigned()))
		}
	}
	known, ok := e.(*ast.IntConst)
	if !ok {
		return
	}
	value := known.Value.Wrap(known.Typ.Bits(), true)
	if !value.Fits(t.Bits()+1, true) && t.Bits() < known.Typ.Bits() {
		c.warn(e, "constant-conversion", "implicit conversion from %s to %s changes value from %s to %s", known.Typ.Quoted(), t.Quoted(),
			known.Value.Big(known.Typ.IsSigned()), value.Wrap(t.Bits(), t.IsSigned()).Big(t.IsSigned()))
	}
}

// warnOutOfBounds checks an lvalue that is read or written. A short array at
// the end of a structure is taken for a flexible one.
func (c *Checker) warnOutOfBounds(e ast.Expr) {
	deref, ok := e.(*ast.Deref)
	if !ok || c.reach != reachable {
		return
	}
	sum, ok := deref.X.(*ast.PtrAdd)
	if !ok || sum.Subtract {
		return
	}
	index, _ := sum.Index.(*ast.IntConst)
	array, _ := sum.Ptr.(*ast.AddrOf)
	if index == nil || array == nil || array.X.Type().Kind != types.Array || array.X.Type().Len <= 0 || array.Typ.Elem != array.X.Type().Elem {
		return
	}
	t := array.X.Type()
	if member, ok := array.X.(*ast.Member); ok && t.Len == 1 && (isLastMember(member) || member.X.Type().Kind == types.Union) {
		return
	}
	if index.Value.Cmp(constant.Int64(t.Len), false) >= 0 {
		c.warn(e, "array-bounds", "array index %d is outside the array, which has type %s", index.Value.Int64(), t.Quoted())
	}
}

func (c *Checker) warnReturnedAddress(e ast.Expr) {
	if addr, ok := e.(*ast.AddrOf); ok {
		if root := rootObject(addr.X); root != nil && root.Is(ast.Automatic) {
			c.warn(e, "return-stack-address", "address of stack memory associated with local variable '%s' returned", root.Name)
		}
	}
}

// warnComparison checks the operands of a comparison as they were written.
func (c *Checker) warnComparison(op token.Token, x, y ast.Expr) {
	_, leftString := x.(*ast.StringLit)
	_, rightString := y.(*ast.StringLit)
	negation, _ := x.(*ast.Unary)
	number, _ := y.(*ast.IntConst)
	switch object := namedObject(x); {
	case leftString && number == nil || rightString && !isConstant(x):
		underline(c.rep.Warnf(op.Pos, "string-compare", "result of comparison against a string literal is unspecified; use strcmp"), x, y)
	case negation != nil && negation.Op == token.Not && !negation.Parens && number != nil && number.Value.Lo > 1:
		c.warn(x, "logical-not-parentheses", "'!' applies only to the left side of this comparison")
	case object != nil && object == namedObject(y) && !object.Type.Lane().IsFloat() && object.Type.Quals&types.Volatile == 0 && !x.Info().Pos.InMacro():
		underline(c.rep.Warnf(op.Pos, "tautological-compare", "self-comparison always has the same result"), x, y)
	}
}

// warnNeverNull checks a condition that may be a function whose call was forgotten, or an array.
func (c *Checker) warnNeverNull(cond ast.Expr) {
	if addr, ok := cond.(*ast.AddrOf); ok && !addr.Pos.InMacro() && !addr.Parens && addr.First == addr.Last {
		if object := namedObject(addr.X); object != nil && !object.Is(ast.Weak|ast.WeakRef) {
			c.warn(cond, "address", "address of '%s' is never null, so this condition is always true", object.Name)
		}
	}
}

// measuredPointer is the latest sizeof of a pointer variable, which is folded as soon as it is read.
type measuredPointer struct {
	pos     diag.Pos
	object  *ast.Object
	element diag.Pos // of a later sizeof of what it points to
}

func (c *Checker) noteSizeOf(pos diag.Pos, x ast.Expr) {
	if deref, ok := x.(*ast.Deref); ok && c.measured.object != nil && deref.Typ == c.measured.object.Type.Elem {
		c.measured.element = pos
	}
	ref, ok := x.(*ast.Ref)
	if !ok || ref.Typ.Kind != types.Pointer {
		return
	}
	if c.measured = (measuredPointer{pos: pos, object: ref.Object}); ref.Object.Is(ast.Decayed) {
		c.warn(x, "sizeof-array-argument", "sizeof of array parameter '%s' is the size of a pointer", ref.Object.Name)
	}
}

// warnPointerSize checks a library call such as memset(p, 0, sizeof p).
func (c *Checker) warnPointerSize(call *ast.Call) {
	if len(call.Args) == 3 && call.Args[2].Info().Pos == c.measured.pos && c.measured.object == namedObject(call.Args[0]) && call.Callee().Format == nil {
		c.warn(call.Args[2], "sizeof-pointer-memaccess", "this is the size of the pointer '%s', not of what it points to", c.measured.object.Name)
	}
}

// warnPointerCount checks the division in sizeof p / sizeof p[0], which counts only the elements of an array.
func (c *Checker) warnPointerCount(x, y ast.Expr) {
	if m := c.measured; m.object != nil && m.pos == x.Info().Pos && m.element == y.Info().Pos && !m.object.Is(ast.Decayed) {
		c.warn(x, "sizeof-pointer-div", "this is the size of the pointer '%s', not of an array", m.object.Name)
	}
}
