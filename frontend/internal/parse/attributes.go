package parse

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
)

func (p *parser) startsAttribute() bool {
	return p.at(token.Attribute) || p.at(token.LBracket) && p.peek().Kind == token.LBracket
}

// attributes appends any __attribute__((...)) and [[...]] to attrs.
func (p *parser) attributes(attrs []ast.Attribute) []ast.Attribute {
	for p.startsAttribute() {
		if p.at(token.Attribute) {
			attrs = p.gnuAttributes(attrs)
			continue
		}
		outer, inner := p.next(), p.next()
		p.c.Since(token.C23, outer.Pos, "an attribute in double brackets")
		attrs = p.attributeList(attrs, true)
		p.close(inner)
		p.close(outer)
	}
	return attrs
}

// gnuAttributes appends any __attribute__((...)) to attrs.
func (p *parser) gnuAttributes(attrs []ast.Attribute) []ast.Attribute {
	for p.accept(token.Attribute) {
		outer, inner := p.open(), p.open()
		attrs = p.attributeList(attrs, false)
		p.close(inner)
		p.close(outer)
	}
	return attrs
}

func (p *parser) attributeList(attrs []ast.Attribute, standard bool) []ast.Attribute {
	for more := true; more; more = p.accept(token.Comma) {
		if !p.atWord() {
			continue
		}
		word := p.next()
		attr := ast.Attribute{Pos: word.Pos, Name: p.table.Text(word)}
		scope := ""
		if !standard {
			scope = "gnu"
		} else if p.accept(token.ColonColon) && p.atWord() {
			scope, attr.Name = attr.Name, p.table.Text(p.next())
		}
		var row attribute.Row
		attr.Name, row = p.c.Attribute(attr.Pos, scope, attr.Name)
		if row.State != attribute.Honoured {
			if p.at(token.LParen) {
				p.skipBalanced()
			}
			continue
		}
		if p.at(token.LParen) {
			p.attributeArguments(&attr, row.WordFirst)
		}
		attrs = append(attrs, attr)
	}
	return attrs
}

func (p *parser) atWord() bool { return p.at(token.Ident) || p.tok.Kind.IsKeyword() }

func (p *parser) attributeArguments(attr *ast.Attribute, wordFirst bool) {
	open := p.next()
	p.nest(&p.exprDepth)
	if wordFirst {
		attr.Word = p.identifier()
	}
	if !wordFirst || p.accept(token.Comma) {
		attr.Args = p.arguments()
	}
	p.exprDepth--
	p.close(open)
}
