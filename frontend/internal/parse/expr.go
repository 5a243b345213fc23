package parse

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
)

// expression parses a comma expression (C17 6.5.17).
func (p *parser) expression() ast.Expr {
	x := p.assignment()
	for p.at(token.Comma) {
		p.lint.Discard(x)
		x = p.c.Comma(p.next().Pos, x, p.assignment())
	}
	return x
}

func (p *parser) assignment() ast.Expr {
	x := p.conditional()
	if p.tok.Kind < token.Assign || p.tok.Kind > token.OrAssign {
		return x
	}
	op := p.next()
	return p.c.Assign(op, x, p.nested((*parser).assignment))
}

// nested parses an operand that counts towards the nesting limit.
func (p *parser) nested(operand func(*parser) ast.Expr) ast.Expr {
	p.nest(&p.exprDepth)
	x := operand(p)
	p.exprDepth--
	return x
}

func (p *parser) conditional() ast.Expr {
	cond := p.binary(1)
	if !p.at(token.Question) {
		return cond
	}
	question := p.next()
	var then ast.Expr // GNU C lets it be left out
	if !p.at(token.Colon) {
		outer := p.lint.Branch(cond, true)
		then = p.c.Arm(p.nested((*parser).expression))
		p.lint.Rejoin(outer)
	}
	if !p.accept(token.Colon) {
		p.errorf(p.tok.Pos, "expected ':'").Notef(question.Pos, "to match this '?'")
		return p.c.Bad(question.Pos)
	}
	outer := p.lint.Branch(cond, false)
	otherwise := p.c.Arm(p.nested((*parser).conditional))
	p.lint.Rejoin(outer)
	return p.c.Conditional(question.Pos, cond, then, otherwise)
}

// precedence is 0 for a token that is not a binary operator.
var precedence = [token.NumKinds]uint8{
	token.OrOr:   1,
	token.AndAnd: 2,
	token.Pipe:   3,
	token.Caret:  4,
	token.Amp:    5,
	token.Eq:     6, token.NotEq: 6,
	token.Less: 7, token.Greater: 7, token.LessEq: 7, token.GreaterEq: 7,
	token.Shl: 8, token.Shr: 8,
	token.Plus: 9, token.Minus: 9,
	token.Star: 10, token.Slash: 10, token.Percent: 10,
}

// binary parses operators that bind at least as tightly as lowest, by precedence climbing.
func (p *parser) binary(lowest uint8) ast.Expr {
	x := p.unary()
	for precedence[p.tok.Kind] >= lowest {
		op := p.next()
		if op.Kind != token.AndAnd && op.Kind != token.OrOr {
			x = p.c.Binary(op, x, p.binary(precedence[op.Kind]+1))
			continue
		}
		outer := p.lint.Branch(x, op.Kind == token.AndAnd)
		y := p.binary(precedence[op.Kind] + 1)
		p.lint.Rejoin(outer)
		x = p.c.Logical(op, x, y)
	}
	return x
}

// unary parses a unary or cast expression (C17 6.5.3, 6.5.4).
func (p *parser) unary() ast.Expr {
	switch p.tok.Kind {
	case token.Inc, token.Dec:
		op := p.next()
		return p.c.Increment(op, p.nested((*parser).unary), false)
	case token.Amp, token.Star, token.Plus, token.Minus, token.Tilde, token.Not, token.Real, token.Imag:
		op := p.next()
		return p.c.Unary(op, p.nested((*parser).unary))
	case token.AndAnd:
		return p.c.LabelAddress(p.next().Pos, p.identifier())
	case token.Extension:
		p.next()
		defer p.c.Excuse(p.c.Excuse(true))
		return p.nested((*parser).unary)
	case token.Sizeof, token.Alignof, token.GNUAlignof, token.Countof:
		return p.nested((*parser).sizeOrAlignment)
	case token.LParen:
		if p.startsTypeName(p.peek()) {
			return p.nested((*parser).castOrCompoundLiteral)
		}
	}
	return p.postfix(p.primary())
}

func (p *parser) castOrCompoundLiteral() ast.Expr {
	open := p.next()
	name := p.typeName()
	p.close(open)
	if p.at(token.LBrace) {
		return p.postfix(p.compoundLiteral(open, name))
	}
	return p.c.Cast(open.Pos, name, p.unary())
}

func (p *parser) compoundLiteral(open token.Token, name ast.TypeName) ast.Expr {
	p.c.Since(token.C99, open.Pos, "a compound literal")
	object := p.c.BeginCompoundLiteral(name)
	p.bracedInitializer(object)
	return p.c.EndCompoundLiteral(open.Pos, name, object, p.prev.Pos)
}

func (p *parser) sizeOrAlignment() ast.Expr {
	op := p.next()
	defer p.lint.Rejoin(p.lint.Unevaluated())
	if !p.at(token.LParen) || !p.startsTypeName(p.peek()) {
		return p.c.MeasureExpr(op, p.unary())
	}
	open := p.next()
	name := p.typeName()
	last := p.close(open)
	if p.at(token.LBrace) {
		return p.c.MeasureExpr(op, p.postfix(p.compoundLiteral(open, name)))
	}
	return p.c.MeasureType(op, name, last)
}

// postfix parses the operators that follow x (C17 6.5.2).
func (p *parser) postfix(x ast.Expr) ast.Expr {
	for depth := p.exprDepth; ; {
		switch p.tok.Kind {
		case token.LBracket, token.LParen, token.Dot, token.Arrow, token.Inc, token.Dec:
		default:
			p.exprDepth = depth
			return x
		}
		op := p.next()
		switch p.nest(&p.exprDepth); op.Kind {
		case token.LBracket:
			index := p.expression()
			x = p.c.Subscript(x, op.Pos, index, p.close(op))
		case token.LParen:
			args := p.arguments()
			x = p.c.Call(x, args, p.close(op))
		case token.Dot, token.Arrow:
			x = p.c.Member(x, op, p.identifier())
		default:
			x = p.c.Increment(op, x, true)
		}
	}
}

// arguments parses the expressions before a closing parenthesis.
func (p *parser) arguments() []ast.Expr {
	start := len(p.exprs)
	for more := !p.at(token.RParen); more; more = p.accept(token.Comma) {
		arg := p.assignment()
		p.exprs = append(p.exprs, arg)
	}
	args := slices.Clone(p.exprs[start:])
	p.exprs = p.exprs[:start]
	return args
}

func (p *parser) primary() ast.Expr {
	switch p.tok.Kind {
	case token.Ident:
		return p.name()
	case token.Number:
		return p.c.Number(p.next())
	case token.CharLit:
		return p.c.Character(p.next())
	case token.StringLit:
		return p.stringLiteral()
	case token.True, token.False, token.Nullptr:
		return p.c.PredefinedConstant(p.next())
	case token.Embed:
		return p.embeddedByte()
	case token.Generic:
		return p.nested((*parser).genericSelection)
	case token.LParen:
		open := p.next()
		if p.at(token.LBrace) {
			x := p.nested((*parser).statementExpression)
			return p.c.Parenthesize(open.Pos, x, p.close(open))
		}
		x := p.nested((*parser).expression)
		return p.c.Parenthesize(open.Pos, x, p.close(open))
	}
	p.errorf(p.tok.Pos, "expected expression")
	return p.c.Bad(p.tok.Pos)
}

func (p *parser) name() ast.Expr {
	name := p.tok.Name()
	if !p.c.IsDeclared(name) {
		if form := p.forms[name]; form != nil {
			return p.nested(form)
		}
	}
	return p.c.Name(p.identifier(), p.at(token.LParen))
}

// stringLiteral parses adjacent string literals, which are one (C17 5.1.1.2p1).
func (p *parser) stringLiteral() ast.Expr {
	pieces := make([]token.Token, 0, 4)
	for p.at(token.StringLit) {
		pieces = append(pieces, p.next())
	}
	return p.c.String(pieces)
}

// text parses a string literal that is read at compile time.
func (p *parser) text() string {
	if !p.at(token.StringLit) {
		p.errorf(p.tok.Pos, "expected string literal")
		return ""
	}
	return p.c.Text(p.stringLiteral())
}

// embeddedByte takes one element off an #embed, leaving a comma and the rest.
func (p *parser) embeddedByte() ast.Expr {
	data := p.table.Text(p.tok)
	x := p.c.EmbeddedByte(p.tok.Pos, data[p.embedUsed])
	if p.embedUsed++; p.embedUsed == len(data) {
		p.embedUsed = 0
		p.next()
	} else {
		p.ahead, p.hasAhead = p.tok, true
		p.tok.Kind = token.Comma
	}
	return x
}

func (p *parser) genericSelection() ast.Expr {
	keyword := p.next()
	p.c.Since(token.C11, keyword.Pos, "'_Generic'")
	open := p.open()
	outer := p.lint.Unevaluated()
	var control ast.TypeName
	if p.startsTypeName(p.tok) {
		p.c.Extension(p.tok.Pos, "c2y-extensions", "a type as the operand of '_Generic'")
		control = p.typeName()
	} else {
		control = p.c.ControllingType(p.assignment())
	}
	p.lint.Rejoin(outer)
	var arms []ast.Association
	for more := p.expect(token.Comma); more; more = p.accept(token.Comma) {
		arm := ast.Association{Pos: p.tok.Pos}
		if !p.accept(token.Default) {
			arm.Type = p.typeName().Type
		}
		p.expect(token.Colon)
		arm.X = p.assignment()
		arms = append(arms, arm)
	}
	if p.close(open); p.recovering {
		return p.c.Bad(keyword.Pos)
	}
	return p.c.Generic(control, arms)
}

// builtinForms returns the parsers of the built-ins that take more than expressions.
func builtinForms(table *token.Table) map[token.Name]func(*parser) ast.Expr {
	return map[token.Name]func(*parser) ast.Expr{
		table.Intern("__builtin_va_arg"):             (*parser).vaArg,
		table.Intern("__builtin_offsetof"):           (*parser).offsetOf,
		table.Intern("__builtin_types_compatible_p"): (*parser).typesCompatible,
		table.Intern("__builtin_convertvector"):      (*parser).convertVector,
		table.Intern("__builtin_bit_cast"):           (*parser).bitCast,
	}
}

// valueAndType parses name(expression, type-name).
func (p *parser) valueAndType() (span ast.Node, x ast.Expr, name ast.TypeName) {
	first := p.next().Pos
	open := p.open()
	x = p.assignment()
	p.expect(token.Comma)
	name = p.typeName()
	return ast.Node{Pos: first, First: first, Last: p.close(open)}, x, name
}

func (p *parser) vaArg() ast.Expr { return p.c.VaArg(p.valueAndType()) }

func (p *parser) convertVector() ast.Expr { return p.c.ConvertVector(p.valueAndType()) }

func (p *parser) bitCast() ast.Expr {
	first := p.next().Pos
	open := p.open()
	name := p.typeName()
	p.expect(token.Comma)
	x := p.assignment()
	return p.c.BitCast(ast.Node{Pos: first, First: first, Last: p.close(open)}, x, name)
}

func (p *parser) typesCompatible() ast.Expr {
	first := p.next().Pos
	open := p.open()
	a := p.typeName()
	p.expect(token.Comma)
	b := p.typeName()
	return p.c.TypesCompatible(ast.Node{Pos: first, First: first, Last: p.close(open)}, a, b)
}

func (p *parser) offsetOf() ast.Expr {
	first := p.next().Pos
	open := p.open()
	name := p.typeName()
	p.expect(token.Comma)
	member := p.identifier()
	path := p.designators([]ast.Designator{{Pos: member.Pos, Field: member.Name}})
	if p.close(open); p.recovering {
		return p.c.Bad(first)
	}
	return p.c.OffsetOf(ast.Node{Pos: first, First: first, Last: p.prev.Pos}, name, path)
}
