package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the warnings about conversions that may change a value, or break a promise of its type.

// A span bounds an integer: it fits in so many bits, one of which is a sign if it may be negative.
type span struct {
	bits     int
	negative bool
}

func spanOfType(t *types.Type) span {
	if t.Kind == types.Bool {
		return span{bits: 1}
	}
	return span{t.Bits(), t.IsSigned()}
}

func (s span) fitsIn(t span) bool {
	if t.negative && !s.negative {
		return s.bits < t.bits
	}
	return s.bits <= t.bits && (t.negative || !s.negative)
}

// join returns a span that holds both.
func (s span) join(t span) span {
	switch {
	case s.negative && !t.negative:
		t.bits++
	case t.negative && !s.negative:
		s.bits++
	}
	return span{max(s.bits, t.bits), s.negative || t.negative}
}

// spanOf guesses as a reader would: the sum of two bytes is taken for a byte, or every such sum would need a cast.
func spanOf(e ast.Expr) span {
	whole := spanOfType(e.Type())
	own := whole
	if field := ast.BitField(e); field != nil {
		own.bits = field.Width
	}
	switch e := e.(type) {
	case *ast.IntConst:
		own = span{0, e.Value.IsNegative()}
		for own.bits < whole.bits && !e.Value.Fits(own.bits+1, own.negative) {
			own.bits++
		}
		own.bits++
	case *ast.Compare, *ast.Logical:
		own = span{bits: 1}
	case *ast.Unary:
		own = spanOfUnary(e)
	case *ast.Convert:
		if e.X.Type().IsInteger() && (!e.Explicit || spanOf(e.X).bits < whole.bits) {
			own = spanOf(e.X)
		}
	case *ast.Conditional:
		own = spanOf(e.Then).join(spanOf(e.Else))
	case *ast.Comma:
		own = spanOf(e.Y)
	case *ast.Binary:
		own = spanOfBinary(e)
	}
	if !own.fitsIn(whole) {
		return whole
	}
	return own
}

func spanOfUnary(e *ast.Unary) span {
	if e.Op == token.Not {
		return span{bits: 1}
	}
	return spanOf(e.X)
}

func spanOfBinary(e *ast.Binary) span {
	x, y := spanOf(e.X), spanOf(e.Y)
	amount, isConstant := e.Y.(*ast.IntConst)
	switch {
	case e.Op == token.Amp && !y.negative && (x.negative || y.bits < x.bits):
		return y
	case e.Op == token.Amp && !x.negative, e.Op == token.Slash && !isConstant:
		return x
	case e.Op == token.Percent:
		return span{min(x.bits, y.bits), x.negative}
	case e.Op == token.Slash:
		return span{max(x.bits-y.bits+1, 1), x.negative}
	case e.Op == token.Shr && isConstant:
		return span{max(x.bits-int(amount.Value.Int64()), 1), x.negative}
	case e.Op == token.Shr:
		return x
	case e.Op == token.Shl && x == span{bits: 1} && ast.IsConstant(e.X):
		return span{bits: e.Typ.Bits() - 1} // 1 << n is a bit, and seldom the sign
	case e.Op == token.Shl:
		return spanOfType(e.Typ)
	}
	return x.join(y)
}

// warnLoss checks the implicit conversion of a real value.
func (l *Linter) warnLoss(e ast.Expr, to *types.Type) {
	from := e.Type()
	if operation, ok := e.(*ast.Binary); ok {
		if _, isOldValue := asWritten(operation.X).(*ast.Shared); isOldValue {
			return // a compound assignment has no place for a cast
		}
	}
	report := func(name, what string) {
		l.warn(e, name, "implicit conversion %s: %s to %s", what, from.Quoted(), to.Quoted())
	}
	switch {
	case from.Enum != nil && to.Enum != nil && from.Enum != to.Enum && from.Enum.Tag != "" && to.Enum.Tag != "":
		report("enum-conversion", "between enumerations")
	case !from.IsReal() || !to.IsReal() || to.Kind == types.Bool || from.HasKindOf(to) || ast.IsConstant(e) && !from.IsInteger():
	case from.IsFloat() && to.IsInteger():
		report("float-conversion", "turns a floating-point number into an integer")
	case from.IsFloat() && to.Size() < from.Size():
		report("implicit-float-conversion", "loses floating-point precision")
	case from.IsInteger() && to.IsInteger():
		if pos := e.Info().Pos; !l.rep.Enabled(pos, "implicit-int-conversion") && !l.rep.Enabled(pos, "sign-conversion") {
			return // finding the span walks the whole expression
		}
		switch has, room := spanOf(e), spanOfType(to); {
		case has.bits > room.bits && !ast.IsConstant(e):
			report("implicit-int-conversion", "loses integer precision")
		case !has.fitsIn(room) && has.bits <= room.bits && mayChangeSign(has, from, to):
			report("sign-conversion", "changes signedness")
		}
	}
}

// mayChangeSign reports whether a conversion reads the same bits with another sign, or widens a negative value.
// An enumeration's signedness is not the program's choice, so it does not count.
func mayChangeSign(has span, from, to *types.Type) bool {
	if from.Enum != nil || to.Enum != nil {
		return false
	}
	return from.Size() == to.Size() || has.negative && from.Size() < to.Size()
}

// PointerConversion checks a pointer that is converted to type to, by a cast or not.
func (l *Linter) PointerConversion(e ast.Expr, to *types.Type, isCast bool) {
	if lost := e.Type().Elem.Quals &^ to.Elem.Quals & (types.Const | types.Volatile); isCast && lost != 0 {
		l.warn(e, "cast-qual", "cast from %s to %s drops a qualifier", e.Type().Quoted(), to.Quoted())
	}
	address, ok := e.(*ast.AddrOf)
	if !ok || isCast || !to.Elem.IsComplete() {
		return
	}
	if member, ok := address.X.(*ast.Member); ok && member.Field.Packed && member.Typ.Kind != types.Array {
		if align := to.Elem.Align(); member.Field.Offset%align != 0 || member.X.Type().Align() < align {
			l.warn(e, "address-of-packed-member", "the address of packed member '%s' may not be aligned", member.Field.Name)
		}
	}
}
