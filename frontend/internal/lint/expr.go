package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the warnings about valid code that one expression gives away.

// warnPrecedence warns of operators whose precedence is commonly mistaken.
func (l *Linter) warnPrecedence(op token.Token, operands ...ast.Expr) {
	for i, operand := range operands {
		if operand.Info().Parens {
			continue
		}
		isBitwise := op.Kind == token.Amp || op.Kind == token.Pipe || op.Kind == token.Caret
		switch inner := operand.(type) {
		case *ast.IntConst:
			if isBitwise && inner.Pos == l.compared && !isTruth(operands[1-i]) {
				ast.Underline(l.rep.Warnf(op.Pos, "parentheses", "%s has lower precedence than the comparison, which will be evaluated first", op.Kind), inner)
			}
		case *ast.Compare:
			_, both := operands[1-i].(*ast.Compare)
			if !both && isBitwise {
				ast.Underline(l.rep.Warnf(op.Pos, "parentheses", "%s has lower precedence than %s; %[2]s will be evaluated first", op.Kind, inner.Op), inner)
			}
		case *ast.Binary:
			if (op.Kind == token.Shl || op.Kind == token.Shr) && (inner.Op == token.Plus || inner.Op == token.Minus) {
				ast.Underline(l.rep.Warnf(op.Pos, "shift-op-parentheses", "%s has lower precedence than %s; %[2]s will be evaluated first", op.Kind, inner.Op), inner)
			}
			if op.Kind == token.Pipe && (inner.Op == token.Amp || inner.Op == token.Caret) || op.Kind == token.Caret && inner.Op == token.Amp {
				l.warn(inner, "bitwise-op-parentheses", "'%s' within '%s'", inner.Op, op.Kind)
			}
		case *ast.Logical:
			_, isMessage := inner.Y.(*ast.AddrOf) // as in assert(a || b && "why")
			if op.Kind == token.OrOr && inner.Op == token.AndAnd && !isMessage {
				l.warn(inner, "logical-op-parentheses", "'&&' within '||'")
			}
		}
	}
}

func (l *Linter) warnSignCompare(n ast.Node, op token.Kind, x, y ast.Expr) {
	if l.reach != reachable || x.Type().IsSigned() == y.Type().IsSigned() || !x.Type().IsInteger() || !y.Type().IsInteger() {
		return
	}
	signed, unsigned := x, y
	if y.Type().IsSigned() {
		signed, unsigned = y, x
	}
	if masked, ok := unsigned.(*ast.Binary); ok && masked.Op == token.Amp {
		unsigned = masked.Y
	}
	if known, ok := unsigned.(*ast.IntConst); ok && op.IsEquality() && known.Value.Fits(known.Typ.Bits(), true) {
		return // no negative number can equal it
	}
	readingConst := l.constants
	readingConst.Required = true
	if known, ok := readingConst.Value(signed).(*ast.IntConst); ok {
		signed = known
	}
	if mayBeNegative(signed) && !l.types.Common(ast.PromotedType(l.types, x), ast.PromotedType(l.types, y)).IsSigned() {
		ast.Underline(l.rep.Warnf(n.Pos, "sign-compare", "comparison of integers of different signs: %s and %s", x.Type().Quoted(), y.Type().Quoted()), x, y)
	}
}

// warnOutOfRange checks a comparison of a narrow x with a constant, as in c == EOF for an unsigned char.
func (l *Linter) warnOutOfRange(n ast.Node, x, y ast.Expr) {
	known, ok := y.(*ast.IntConst)
	t := x.Type()
	if !ok || !t.IsInteger() || t.Kind >= types.Int || !known.Typ.IsSigned() || ast.IsConstant(x) || n.Pos.InMacro() || l.reach != reachable {
		return
	}
	if !known.Value.Fits(t.Bits(), t.IsSigned()) {
		ast.Underline(l.rep.Warnf(n.Pos, "tautological-constant-out-of-range-compare", "comparison always has the same result, since %s cannot hold %s",
			t.Quoted(), known.Value.Big()), x, y)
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
	case *ast.Assign:
		return mayBeNegative(e.Value)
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

// Arithmetic checks an operation that its constant operands make undefined.
func (l *Linter) Arithmetic(e *ast.Binary) {
	t := e.Typ
	y, _ := e.Y.(*ast.IntConst)
	switch {
	case y == nil || !t.IsInteger() || l.reach != reachable:
		return
	case (e.Op == token.Slash || e.Op == token.Percent) && y.Value.IsZero():
		ast.Underline(l.rep.Warnf(e.Pos, "division-by-zero", "division by zero is undefined"), y)
	case (e.Op == token.Shl || e.Op == token.Shr) && y.Value.IsNegative():
		ast.Underline(l.rep.Warnf(e.Pos, "shift-count-negative", "shift count is negative"), y)
	case (e.Op == token.Shl || e.Op == token.Shr) && y.Value.Uint64() >= uint64(t.Bits()):
		ast.Underline(l.rep.Warnf(e.Pos, "shift-count-overflow", "shift count >= width of type"), y)
	}
	if x, ok := e.X.(*ast.IntConst); ok && e.Op == token.Shl && x.Value.IsNegative() && !l.wraps && !e.Pos.InMacro() {
		l.warn(x, "shift-negative-value", "shifting a negative value is undefined")
	}
	if x, ok := e.X.(*ast.IntConst); ok && t.IsSigned() && e.Op != token.Shl && !l.wraps {
		if exact, ok := eval.IntegerResult(e.Op, x.Value, y.Value, t.Bits()); ok && !exact.Fits(t.Bits(), true) {
			l.warn(e, "integer-overflow", "overflow in expression; result is %s with type %s", exact.Wrap(t.Bits(), true).Big(), t.Quoted())
		}
	}
}

// Conversion checks an implicit conversion of an arithmetic value. A constant is spared if t holds it as a signed or as an unsigned value.
func (l *Linter) Conversion(e ast.Expr, t *types.Type) {
	if l.reach != reachable {
		return
	}
	l.warnLoss(e, t)
	if !t.IsInteger() || t.Kind == types.Bool {
		return
	}
	if literal, ok := e.(*ast.FloatConst); ok && literal.First == literal.Last {
		if exact := literal.Value.BigFloat(); exact != nil && !exact.IsInt() {
			l.warn(e, "literal-conversion", "implicit conversion from %s to %s changes value from %g to %s",
				literal.Typ.Quoted(), t.Quoted(), literal.Value.Float(), eval.Saturate(literal.Value, t).Big())
		}
	}
	known, ok := e.(*ast.IntConst)
	if !ok {
		return
	}
	value := known.Value.Wrap(known.Typ.Bits(), true)
	if !value.Fits(t.Bits()+1, true) && t.Bits() < known.Typ.Bits() {
		l.warn(e, "constant-conversion", "implicit conversion from %s to %s changes value from %s to %s", known.Typ.Quoted(), t.Quoted(),
			known.Value.Big(), value.Wrap(t.Bits(), t.IsSigned()).Big())
	}
}

// Access checks an lvalue that is read or written. A short array at
// the end of a structure is taken for a flexible one.
func (l *Linter) Access(e ast.Expr) {
	deref, ok := e.(*ast.Deref)
	if !ok || l.reach != reachable {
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
	if member, ok := array.X.(*ast.Member); ok && t.Len == 1 && (member.IsLast() || member.X.Type().Kind == types.Union) {
		return
	}
	if index.Value.Uint64() >= uint64(t.Len) {
		l.warn(e, "array-bounds", "array index %d is outside the array, which has type %s", index.Value.Int64(), t.Quoted())
	}
}

func (l *Linter) warnReturnedAddress(e ast.Expr) {
	if addr, ok := e.(*ast.AddrOf); ok {
		if root := ast.RootObject(addr.X); root != nil && root.Is(ast.Automatic) {
			l.warn(e, "return-stack-address", "address of stack memory associated with local variable '%s' returned", root.Name)
		}
	}
}

// warnComparison checks the operands of a comparison as they were written.
func (l *Linter) warnComparison(op token.Token, x, y ast.Expr) {
	_, leftString := x.(*ast.StringLit)
	_, rightString := y.(*ast.StringLit)
	number, _ := y.(*ast.IntConst)
	switch object := ast.NamedObject(x); {
	case leftString && number == nil || rightString && !ast.IsConstant(x):
		ast.Underline(l.rep.Warnf(op.Pos, "string-compare", "result of comparison against a string literal is unspecified; use strcmp"), x, y)
	case object != nil && object == ast.NamedObject(y) && !object.Type.Lane().IsFloat() && object.Type.Quals&types.Volatile == 0 && !x.Info().Pos.InMacro():
		ast.Underline(l.rep.Warnf(op.Pos, "tautological-compare", "self-comparison always has the same result"), x, y)
	}
}

// warnNeverNull checks a condition that may be a function whose call was forgotten, or an array.
func (l *Linter) warnNeverNull(cond ast.Expr) {
	if addr, ok := cond.(*ast.AddrOf); ok && !addr.Pos.InMacro() && !addr.Parens && addr.First == addr.Last {
		if object := ast.NamedObject(addr.X); object != nil && !object.Is(ast.Weak|ast.WeakRef) {
			l.warn(cond, "address", "address of '%s' is never null, so this condition is always true", object.Name)
		}
	}
}
