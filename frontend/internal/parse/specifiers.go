package parse

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/check"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

func (p *parser) startsTypeName(tok token.Token) bool {
	switch tok.Kind {
	case token.Ident:
		return p.c.IsTypedef(tok.Name())
	case token.Void, token.Bool, token.Char, token.Short, token.Int, token.Long, token.Int128,
		token.Signed, token.Unsigned, token.Float, token.Double, token.Float16, token.Float128,
		token.Complex, token.Imaginary, token.Decimal, token.BitInt, token.AutoType,
		token.Struct, token.Union, token.Enum, token.Typeof, token.TypeofUnqual,
		token.Const, token.Volatile, token.Restrict, token.Atomic, token.Alignas, token.Attribute:
		return true
	}
	return false
}

// atUnknownTypeName reports whether the current identifier stands where only a type can.
func (p *parser) atUnknownTypeName() bool {
	next := p.peek().Kind
	return next == token.Ident || next == token.Star || next == token.Const
}

func (p *parser) typeName() ast.TypeName {
	if !p.startsTypeName(p.tok) {
		if p.at(token.Ident) {
			p.c.UnknownType(p.identifier())
			p.declarator(abstract)
		} else {
			p.errorf(p.tok.Pos, "expected a type")
		}
		return p.c.BadTypeName(p.tok.Pos)
	}
	specs := p.specifiers(nil)
	d := p.declarator(abstract)
	d.Attrs = p.attributes(d.Attrs)
	if specs.Align != 0 && (!p.at(token.RParen) || p.peek().Kind != token.LBrace) { // C17 6.7.5p2
		p.rep.Errorf(specs.Pos, "a type name can have '_Alignas' only in a compound literal")
	}
	name := p.c.TypeName(&specs, d)
	p.discard(d)
	return name
}

// specifiers parses declaration specifiers, which attrs came before.
func (p *parser) specifiers(attrs []ast.Attribute) ast.Specifiers {
	specs := ast.Specifiers{Pos: p.tok.Pos, Attrs: attrs}
	for p.specifier(&specs) {
	}
	p.c.EndSpecifiers(&specs)
	return specs
}

// specifier parses one declaration specifier, and reports whether there was one.
func (p *parser) specifier(specs *ast.Specifiers) bool {
	switch pos := p.tok.Pos; p.tok.Kind {
	case token.Ident:
		if specs.HasType() || !p.c.IsTypedef(p.tok.Name()) && !p.atUnknownTypeName() {
			return false
		}
		p.c.TypeSpecifier(specs, pos, p.c.TypedefName(p.identifier()))
	case token.Struct, token.Union:
		p.c.TypeSpecifier(specs, pos, p.recordSpecifier())
		specs.HasTag = true
	case token.Enum:
		p.c.TypeSpecifier(specs, pos, p.enumSpecifier())
		specs.HasTag = true
	case token.Typeof, token.TypeofUnqual:
		p.c.Typeof(specs, p.next(), p.typeOrExpression())
	case token.Alignas:
		p.c.Since(token.C11, p.next().Pos, "'_Alignas'")
		p.alignmentSpecifier(specs)
	case token.Atomic:
		p.c.Since(token.C11, pos, "'_Atomic'")
		if keyword := p.next(); p.at(token.LParen) {
			if !p.startsTypeName(p.peek()) {
				p.errorf(p.peek().Pos, "expected a type")
			}
			p.c.Typeof(specs, keyword, p.typeOrExpression())
		} else {
			p.c.Keyword(specs, keyword)
		}
	case token.BitInt:
		p.c.BitInt(specs, p.next(), p.nested((*parser).parenthesized))
	case token.Attribute, token.LBracket:
		if !p.startsAttribute() {
			return false
		}
		specs.Attrs = p.attributes(specs.Attrs)
	case token.Extension, token.Nullability:
		p.next()
	case token.StaticAssert:
		return false
	default:
		if !p.startsDeclaration() {
			return false
		}
		p.c.Keyword(specs, p.next())
	}
	return true
}

// typeOrExpression parses the parenthesized operand of typeof.
func (p *parser) typeOrExpression() (name ast.TypeName) {
	open := p.open()
	p.nest(&p.declDepth)
	if p.startsTypeName(p.tok) {
		name = p.typeName()
	} else {
		outer := p.lint.Unevaluated()
		name = p.c.TypeOfExpr(p.expression())
		p.lint.Rejoin(outer)
	}
	p.declDepth--
	p.close(open)
	return name
}

func (p *parser) alignmentSpecifier(specs *ast.Specifiers) {
	open := p.open()
	p.nest(&p.declDepth)
	if p.startsTypeName(p.tok) {
		p.c.Alignas(specs, p.c.MeasureType(token.Token{Kind: token.Alignof, Pos: open.Pos}, p.typeName(), p.tok.Pos))
	} else {
		p.c.Alignas(specs, p.conditional())
	}
	p.declDepth--
	p.close(open)
}

// tag parses the keyword, attributes and tag of a struct, union or enum specifier.
func (p *parser) tag() (tag check.Tag, ok bool) {
	tag.Keyword = p.next()
	tag.Attrs = p.attributes(nil)
	tag.Ident = p.optionalIdentifier()
	if tag.Name == token.NoName && !p.at(token.LBrace) && (tag.Keyword.Kind != token.Enum || !p.at(token.Colon)) {
		p.errorf(p.tok.Pos, "expected identifier or '{' after '%s'", tag.Keyword.Kind)
		return tag, false
	}
	return tag, true
}

func (p *parser) recordSpecifier() *types.Type {
	tag, ok := p.tag()
	if !ok {
		return p.c.BadTypeName(tag.Pos).Type
	}
	if !p.at(token.LBrace) {
		return p.c.ReferToTag(tag, p.at(token.Semi))
	}
	record := p.c.BeginRecord(tag)
	open := p.next()
	p.nest(&p.declDepth)
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		p.memberDeclaration(record)
	}
	p.declDepth--
	p.close(open)
	t := record.End(p.gnuAttributes(tag.Attrs))
	p.assumeSemicolonBeforeType(tag)
	return t
}

// assumeSemicolonBeforeType recovers from a definition of a tag that runs into the next declaration.
func (p *parser) assumeSemicolonBeforeType(tag check.Tag) {
	switch p.tok.Kind {
	case token.Void, token.Char, token.Short, token.Int, token.Long, token.Float, token.Double,
		token.Signed, token.Unsigned, token.Struct, token.Union, token.Enum:
		if !p.hasAhead {
			p.errorf(p.afterPrevious(), "expected ';' after %s", tag.Keyword.Kind)
			p.ahead, p.hasAhead = p.tok, true
			p.tok.Kind = token.Semi
		}
	}
}

func (p *parser) memberDeclaration(record *check.RecordBuilder) {
	if p.extensions() {
		defer p.c.Excuse(p.c.Excuse(true))
	}
	switch {
	case p.at(token.Semi):
		p.c.Extension(p.next().Pos, "extra-semi", "an extra ';' among members")
		return
	case p.at(token.StaticAssert):
		p.staticAssertion()
		return
	case !p.at(token.Ident) && !p.startsDeclaration() && !p.startsAttribute():
		p.errorf(p.tok.Pos, "expected a member declaration")
		p.semicolon("member declaration")
		return
	}
	specs := p.specifiers(nil)
	if p.at(token.Semi) {
		record.Anonymous(&specs)
	}
	for more := !p.at(token.Semi); more; more = p.accept(token.Comma) {
		var d *ast.Declarator
		if p.at(token.Colon) {
			d = p.newDeclarator()
		} else {
			d = p.declarator(named)
			if d.Name == token.NoName {
				break
			}
		}
		var width ast.Expr
		if p.accept(token.Colon) {
			width = p.conditional()
		}
		d.Attrs = p.attributes(d.Attrs)
		record.Member(&specs, d, width)
		p.discard(d)
	}
	if p.at(token.RBrace) {
		p.rep.Warnf(p.afterPrevious(), "missing-semicolon", "expected ';' at end of declaration list")
		return
	}
	p.semicolon("member declaration")
}

func (p *parser) enumSpecifier() *types.Type {
	tag, ok := p.tag()
	if !ok {
		return p.c.BadTypeName(tag.Pos).Type
	}
	p.nest(&p.declDepth)
	defer func() { p.declDepth-- }()
	if p.at(token.Colon) && p.startsTypeName(p.peek()) { // otherwise, the width of a bit-field
		p.c.Since(token.C23, p.next().Pos, "an enumeration with an underlying type")
		tag.Underlying = p.specifiers(nil).Type
	}
	if !p.at(token.LBrace) {
		return p.c.ReferToTag(tag, p.at(token.Semi))
	}
	enum := p.c.BeginEnum(tag)
	open := p.next()
	for more := true; more; more = p.accept(token.Comma) && !p.at(token.RBrace) {
		name := p.identifier()
		attrs := p.attributes(nil)
		var value ast.Expr
		if p.accept(token.Assign) {
			value = p.conditional()
		}
		enum.Enumerator(name, attrs, value)
	}
	p.close(open)
	t := enum.End(p.gnuAttributes(tag.Attrs))
	p.assumeSemicolonBeforeType(tag)
	return t
}
