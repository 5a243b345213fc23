package parse

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/check"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

func (p *parser) externalDeclaration() {
	if p.extensions() {
		defer p.c.Excuse(p.c.Excuse(true))
	}
	switch p.tok.Kind {
	case token.EOF:
	case token.Semi:
		p.c.Extension(p.next().Pos, "extra-semi", "an extra ';' outside a function")
	case token.RBrace:
		p.errorf(p.next().Pos, "extraneous closing brace ('}')")
		p.recovering = false
	case token.Asm:
		p.next()
		open := p.open()
		p.c.FileScopeAsm(p.text())
		p.close(open)
		p.semicolon("top-level asm block")
	default:
		p.declaration(p.attributes(nil))
		p.stmts = p.stmts[:0]
	}
}

// extensions skips any __extension__ keywords, and reports whether there was one.
func (p *parser) extensions() (found bool) {
	for p.accept(token.Extension) {
		found = true
	}
	return found
}

// startsDeclaration tells a declaration from a statement. An undeclared name
// before another name or a star is taken for a misspelled type.
func (p *parser) startsDeclaration() bool {
	switch p.tok.Kind {
	case token.Typedef, token.Extern, token.Static, token.Auto, token.Register, token.ThreadLocal,
		token.Constexpr, token.Inline, token.Noreturn, token.StaticAssert:
		return true
	case token.Ident:
		if !p.c.IsDeclared(p.tok.Name()) {
			return p.atUnknownTypeName()
		}
	}
	return p.startsTypeName(p.tok)
}

// declaration parses a declaration (C17 6.7) or a function definition.
func (p *parser) declaration(attrs []ast.Attribute) {
	if p.at(token.StaticAssert) {
		p.staticAssertion()
		return
	}
	specs := p.specifiers(attrs)
	if p.at(token.Semi) {
		p.emit(p.c.EmptyDeclaration(&specs))
		p.semicolon("declaration")
		return
	}
	for first := true; first || p.accept(token.Comma); first = false {
		d := p.declarator(named)
		if d.Name == token.NoName {
			break
		}
		if p.accept(token.Asm) {
			open := p.open()
			d.AsmName = p.text()
			p.close(open)
		}
		d.Attrs = p.attributes(d.Attrs)
		if first && p.startsFunctionBody(d) {
			p.functionDefinition(&specs, d)
			return
		}
		decl := p.c.Declare(&specs, d, p.at(token.Assign))
		p.discard(d)
		if p.accept(token.Assign) {
			if p.at(token.LBrace) {
				p.bracedInitializer(decl.Object)
			} else {
				p.c.Initialize(decl.Object, p.assignment())
			}
		}
		p.emit(p.c.EndDeclaration(decl))
	}
	p.semicolon("declaration")
}

func (p *parser) staticAssertion() {
	pos := p.next().Pos
	open := p.open()
	cond, message := p.conditional(), ""
	if p.c.Since(token.C11, pos, "a static assertion"); p.accept(token.Comma) {
		message = p.text()
	} else {
		p.c.Since(token.C23, pos, "a static assertion with no message")
	}
	p.close(open)
	p.c.StaticAssert(pos, cond, message)
	p.semicolon("static assertion")
}

func (p *parser) startsFunctionBody(d *ast.Declarator) bool {
	if len(d.Steps) == 0 || d.Steps[0].Kind != types.Func {
		return false
	}
	return p.at(token.LBrace) || len(d.Steps[0].Params.Names) > 0 && p.startsDeclaration()
}

func (p *parser) functionDefinition(specs *ast.Specifiers, d *ast.Declarator) {
	params := d.Steps[0].Params
	if !params.Prototype {
		p.oldStyleParameters(params)
	}
	switch {
	case !p.at(token.LBrace):
		p.errorf(p.tok.Pos, "expected function body after function declarator")
		p.semicolon("declaration")
	case p.c.BeginFunction(specs, d):
		p.recovering = false
		body, _ := p.blockItems(false)
		p.c.EndFunction(body)
	default:
		p.skipBalanced()
	}
}

// oldStyleParameters parses the declarations before a function's body (C17 6.9.1p6).
func (p *parser) oldStyleParameters(params *ast.Params) {
	p.c.BeginParams()
	for p.startsDeclaration() && !p.at(token.StaticAssert) {
		specs := p.specifiers(nil)
		if p.at(token.Semi) {
			p.rep.Errorf(specs.Pos, "declaration does not declare a parameter")
		}
		for more := !p.at(token.Semi); more; more = p.accept(token.Comma) {
			d := p.declarator(named)
			d.Attrs = p.attributes(d.Attrs)
			p.c.Param(params, &specs, d)
		}
		p.semicolon("declaration")
	}
	p.c.EndOldStyleParams(params)
}

func (p *parser) bracedInitializer(object *ast.Object) {
	list := p.c.BeginInitializer(object)
	p.initializerList(list)
	list.End()
}

// initializerList streams a braced list to the checker (C17 6.7.9), so that no
// node of a large table outlives its own element.
func (p *parser) initializerList(list *check.InitList) {
	open := p.next()
	p.nest(&p.declDepth)
	list.Open(open.Pos)
	if p.at(token.RBrace) {
		p.c.Since(token.C23, open.Pos, "an empty initializer")
	}
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		if path := p.designation(); path != nil {
			p.c.Since(token.C99, path[0].Pos, "a designator")
			list.Designate(path)
		}
		if p.at(token.LBrace) {
			p.initializerList(list)
		} else {
			list.Value(p.assignment())
		}
		if !p.accept(token.Comma) {
			break
		}
	}
	list.Close(p.tok.Pos)
	p.declDepth--
	if p.at(token.Semi) {
		p.errorf(p.tok.Pos, "expected '}'").Notef(open.Pos, "to match this '{'")
		return
	}
	p.close(open)
}

// designation also accepts GNU C's obsolete forms, "field: value" and "[index] value".
func (p *parser) designation() []ast.Designator {
	if p.at(token.Ident) && p.peek().Kind == token.Colon {
		name := p.identifier()
		p.c.Extension(p.next().Pos, "gnu-designator", "a designator with a colon")
		return []ast.Designator{{Pos: name.Pos, Field: name.Name}}
	}
	path := p.designators(nil)
	switch {
	case path == nil || p.accept(token.Assign):
	case len(path) == 1 && path[0].Index != nil:
		p.c.Extension(p.tok.Pos, "gnu-designator", "a designator with no '='")
	default:
		p.errorf(p.tok.Pos, "expected '=' or another designator")
	}
	return path
}

func (p *parser) designators(path []ast.Designator) []ast.Designator {
	for {
		switch {
		case p.accept(token.Dot):
			name := p.identifier()
			path = append(path, ast.Designator{Pos: name.Pos, Field: name.Name})
		case p.at(token.LBracket):
			open := p.next()
			d := ast.Designator{Pos: open.Pos, Index: p.expression()}
			if p.accept(token.Ellipsis) {
				d.Last = p.conditional()
			}
			p.close(open)
			path = append(path, d)
		default:
			return path
		}
	}
}
