package parse

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// naming says whether a declarator has an identifier.
type naming uint8

const (
	named naming = iota
	abstract
	either
)

// declarator parses a declarator (C17 6.7.6). If a name is needed but missing,
// that has been reported.
func (p *parser) declarator(naming naming) *ast.Declarator {
	d := p.newDeclarator()
	d.Attrs = p.gnuAttributes(d.Attrs)
	depth := p.declDepth
	p.derivations(d, naming)
	p.declDepth = depth
	return d
}

// newDeclarator returns an empty declarator at the current token.
func (p *parser) newDeclarator() *ast.Declarator {
	d := p.spareDeclarators.Take()
	*d = ast.Declarator{Ident: ast.Ident{Pos: p.tok.Pos}, Steps: d.Steps[:0], Attrs: d.Attrs[:0]}
	return d
}

// discard lets the storage of d be used again, once the checker has seen it. The
// checker keeps nothing of a declarator, unless that starts a function definition.
func (p *parser) discard(d *ast.Declarator) {
	for _, step := range d.Steps {
		if step.Kind == types.Func {
			p.c.DiscardParams(step.Params)
		}
	}
	p.spareDeclarators.Put(d)
}

// derivations parses pointers, a name or nested declarator, and suffixes. Each
// derivation nests the type one level deeper.
func (p *parser) derivations(d *ast.Declarator, naming naming) {
	pointers, firstAttr := make([]ast.Derivation, 0, 2), len(d.Attrs)
	for p.at(token.Star) {
		pointer := ast.Derivation{Kind: types.Pointer, Pos: p.next().Pos}
		p.nest(&p.declDepth)
		p.qualifiers(&pointer, d)
		pointers = append(pointers, pointer)
	}
	afterStars := len(d.Attrs)
	p.directDeclarator(d, naming)
	for {
		if p.startsAttribute() && p.at(token.LBracket) {
			d.Attrs = p.attributes(d.Attrs)
		} else if p.at(token.LBracket) {
			p.arraySuffix(d)
		} else if p.at(token.LParen) {
			p.functionSuffix(d, p.next(), nil)
		} else {
			break
		}
	}
	placeAttributes(d, firstAttr, afterStars)
	for _, pointer := range slices.Backward(pointers) {
		d.Steps = append(d.Steps, pointer)
	}
}

// placeAttributes notes that some attributes of d stand outside all its derivations so far.
func placeAttributes(d *ast.Declarator, from, to int) {
	for i := from; i < to; i++ {
		d.Attrs[i].Step = len(d.Steps)
	}
}

func (p *parser) directDeclarator(d *ast.Declarator, naming naming) {
	switch {
	case p.at(token.Ident) && naming != abstract:
		d.Ident = p.identifier()
	case p.at(token.LParen):
		open := p.next()
		attrs := p.gnuAttributes(nil)
		if naming != named && (p.at(token.RParen) || p.at(token.Ellipsis) || p.startsParameter()) { // C17 6.7.6.3p11
			p.functionSuffix(d, open, attrs)
			return
		}
		first := len(d.Attrs)
		d.Attrs = append(d.Attrs, attrs...)
		p.nest(&p.declDepth)
		p.derivations(d, naming)
		placeAttributes(d, first, first+len(attrs))
		p.close(open)
	case naming == named:
		p.errorf(p.tok.Pos, "expected identifier or '('")
	}
}

func (p *parser) startsParameter() bool {
	return p.at(token.Register) || p.startsTypeName(p.tok) || p.startsAttribute()
}

// qualifiers parses what may follow a star or an opening bracket.
func (p *parser) qualifiers(step *ast.Derivation, d *ast.Declarator) {
	for {
		switch p.tok.Kind {
		case token.Const:
			step.Quals |= types.Const
		case token.Volatile:
			step.Quals |= types.Volatile
		case token.Restrict:
			step.Quals |= types.Restrict
		case token.Atomic:
			step.Quals |= types.Atomic
		case token.Nullability:
		case token.Static:
			if step.Kind != types.Array {
				return
			}
			step.Static = true
		default:
			if !p.startsAttribute() {
				return
			}
			d.Attrs = p.attributes(d.Attrs)
			continue
		}
		p.next()
	}
}

func (p *parser) arraySuffix(d *ast.Declarator) {
	open := p.next()
	p.nest(&p.declDepth)
	step := ast.Derivation{Kind: types.Array, Pos: open.Pos}
	p.qualifiers(&step, d)
	if p.at(token.Star) && p.peek().Kind == token.RBracket {
		p.next()
		step.Star = true
	} else if !p.at(token.RBracket) {
		step.Len = p.assignment()
	}
	p.close(open)
	d.Steps = append(d.Steps, step)
}

// functionSuffix parses a parameter list, whose parenthesis and first attributes have been read.
func (p *parser) functionSuffix(d *ast.Declarator, open token.Token, attrs []ast.Attribute) {
	p.nest(&p.declDepth)
	params := p.c.NewParams()
	p.c.BeginParams()
	switch {
	case p.at(token.RParen):
	case p.at(token.Ident) && !p.c.IsTypedef(p.tok.Name()) && (p.peek().Kind == token.Comma || p.peek().Kind == token.RParen):
		for more := true; more; more = p.accept(token.Comma) {
			params.Names = append(params.Names, p.identifier())
		}
	default:
		params.Prototype = true
		for more := true; more; more = !params.Variadic && p.accept(token.Comma) {
			p.parameter(params, attrs)
			attrs = nil
		}
	}
	p.c.EndParams(open.Pos, params)
	p.close(open)
	d.Steps = append(d.Steps, ast.Derivation{Kind: types.Func, Pos: open.Pos, Params: params})
}

func (p *parser) parameter(params *ast.Params, attrs []ast.Attribute) {
	var specs ast.Specifiers
	switch {
	case p.accept(token.Ellipsis):
		params.Variadic = true
		return
	case p.at(token.Ident) && !p.c.IsTypedef(p.tok.Name()):
		specs = ast.Specifiers{Pos: p.tok.Pos, Type: p.c.UnknownType(p.identifier())}
		for p.accept(token.Const) {
		}
	case p.startsDeclaration() || p.startsAttribute():
		specs = p.specifiers(attrs)
	default:
		p.errorf(p.tok.Pos, "expected parameter declarator")
		return
	}
	d := p.declarator(either)
	d.Attrs = p.attributes(d.Attrs)
	p.c.Param(params, &specs, d)
	p.discard(d)
}
