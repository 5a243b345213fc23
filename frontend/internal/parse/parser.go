// Package parse is a recursive-descent parser for C17, C23 and GNU C.
//
// C cannot be parsed without knowing which names are types, so the parser hands
// each construct to the checker as soon as it is read, and gets back a typed
// node. The parser alone knows the grammar; the checker alone, what it means.
package parse

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/check"
	"gocc/frontend/internal/lint"
	"gocc/frontend/internal/spare"
	"gocc/frontend/internal/token"
	"gocc/ir"
	"gocc/ir/diag"
)

// MaxNesting limits how deep expressions, statements and declarations each may
// nest, and with that the depth of every recursion over the tree.
const MaxNesting = 4096

// Source yields preprocessed tokens, and then EOF for ever.
type Source interface{ Next() token.Token }

type parser struct {
	lastElse diag.Pos // the first else of the latest if statement

	// loopHints gathers what a run of pragmas says, and hintsAt keeps that for the token after them.
	loopHints   ir.Flags
	hintsAt     map[diag.Pos]ir.Flags
	hintedLoops []*ast.Loop
	ordersLanes bool // the unit has an atomic or ordered construct of OpenMP

	source Source
	table  *token.Table
	rep    *diag.Reporter
	c      *check.Checker
	lint   *lint.Linter

	prev, tok, ahead token.Token
	hasAhead         bool
	embedUsed        int // the bytes already taken from the current #embed

	exprDepth, stmtDepth, declDepth int

	pushedFloatModes []ast.FloatMode // by #pragma float_control

	// After a syntax error, no other is reported until a statement or
	// declaration ends: it would most likely be the same mistake again.
	recovering bool

	forms map[token.Name]func(*parser) ast.Expr // built-ins that have their own syntax
	stmts []ast.Stmt                            // of the blocks being read, innermost last
	held  []ast.Attribute                       // read after a label, but meant for its statement
	exprs []ast.Expr                            // of the argument lists being read

	spareDeclarators spare.Pool[ast.Declarator]
}

// Unit parses a translation unit, and feeds it to c.
func Unit(source Source, table *token.Table, c *check.Checker, rep *diag.Reporter) {
	p := &parser{source: source, table: table, rep: rep, c: c, lint: c.Lint(), forms: builtinForms(table)}
	if p.next(); p.at(token.EOF) && rep.Err() == nil {
		c.Extension(p.tok.Pos, "empty-translation-unit", "a translation unit with no declaration")
	}
	for !p.at(token.EOF) {
		p.externalDeclaration()
	}
	p.keepLanesInOrder()
}

// afterPragmas reads the pragma that has just begun and any that follow it, and returns the token after them.
func (p *parser) afterPragmas() token.Token {
	p.pragma()
	tok := p.source.Next()
	for tok.Kind == token.Pragma {
		p.pragma()
		tok = p.source.Next()
	}
	if p.loopHints != 0 {
		p.hintsAt = map[diag.Pos]ir.Flags{tok.Pos: p.loopHints}
		p.loopHints = 0
	}
	return tok
}

// next consumes the current token and returns it.
func (p *parser) next() token.Token {
	p.prev = p.tok
	if p.hasAhead {
		p.tok, p.hasAhead = p.ahead, false
		return p.prev
	}
	tok := p.source.Next()
	if tok.Kind == token.Pragma {
		tok = p.afterPragmas()
	}
	p.tok = tok
	return p.prev
}

func (p *parser) peek() token.Token {
	if !p.hasAhead {
		tok := p.source.Next()
		if tok.Kind == token.Pragma {
			tok = p.afterPragmas()
		}
		p.ahead, p.hasAhead = tok, true
	}
	return p.ahead
}

func (p *parser) at(kind token.Kind) bool { return p.tok.Kind == kind }

func (p *parser) accept(kind token.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

// acceptColon also takes one half of "::".
func (p *parser) acceptColon() bool {
	if p.at(token.ColonColon) {
		p.tok.Kind = token.Colon
		return true
	}
	return p.accept(token.Colon)
}

func (p *parser) expect(kind token.Kind) bool {
	if p.accept(kind) {
		return true
	}
	p.errorf(p.tok.Pos, "expected '%s'", kind)
	return false
}

// open consumes the parenthesis that must follow the previous token.
func (p *parser) open() token.Token {
	if !p.at(token.LParen) {
		p.errorf(p.tok.Pos, "expected '(' after '%s'", p.table.Text(p.prev))
		return token.Token{Kind: token.EOF, Pos: p.tok.Pos}
	}
	return p.next()
}

// close consumes the bracket that matches open, and returns its position.
func (p *parser) close(open token.Token) diag.Pos {
	if open.Kind == token.EOF {
		return open.Pos
	}
	closer := open.Kind + 1
	if !p.accept(closer) {
		p.errorf(p.tok.Pos, "expected '%s'", closer).Notef(open.Pos, "to match this '%s'", open.Kind)
		p.skipTo(closer)
		if p.accept(closer) {
			p.recovering = false
		}
	}
	return p.prev.Pos
}

// identifier consumes an identifier, or reports that there is none.
func (p *parser) identifier() ast.Ident {
	if !p.at(token.Ident) {
		p.errorf(p.tok.Pos, "expected identifier")
	}
	return p.optionalIdentifier()
}

func (p *parser) optionalIdentifier() ast.Ident {
	if !p.at(token.Ident) {
		return ast.Ident{Pos: p.tok.Pos}
	}
	return ast.Ident{Name: p.tok.Name(), Pos: p.next().Pos}
}

// nest counts one more level of nesting, which the caller must take off again.
func (p *parser) nest(depth *int) {
	if *depth++; *depth > MaxNesting {
		p.rep.Fatalf(p.tok.Pos, "nesting is deeper than the limit of %d", MaxNesting)
		p.tok.Kind, p.hasAhead = token.EOF, false
	}
}

func (p *parser) errorf(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	if p.recovering {
		return nil
	}
	p.recovering = true
	return p.rep.Errorf(pos, format, args...)
}

// afterPrevious is the position just past the last token consumed.
func (p *parser) afterPrevious() diag.Pos {
	if p.prev.Pos.InMacro() || p.prev.Kind == token.StringLit {
		return p.prev.Pos
	}
	return p.prev.Pos + diag.Pos(len(p.table.Text(p.prev)))
}

// semicolon ends a statement or declaration. One that is missing at the end of
// a line was simply forgotten; otherwise the rest of the construct is skipped.
func (p *parser) semicolon(after string) {
	if !p.accept(token.Semi) {
		forgotten := !p.recovering && p.rep.Sources.Position(p.prev.Pos).Line != p.rep.Sources.Position(p.tok.Pos).Line
		p.errorf(p.afterPrevious(), "expected ';' after %s", after)
		if !forgotten {
			p.skipStatement()
		}
	}
	p.recovering = p.recovering && p.at(token.EOF)
}

// skipTo skips balanced tokens up to one of the given kind, but not beyond the
// end of the statement or block.
func (p *parser) skipTo(kind token.Kind) {
	for !p.at(kind) && !p.at(token.RBrace) && !p.at(token.EOF) && (!p.at(token.Semi) || kind == token.RBrace) {
		if p.at(token.LBrace) && kind == token.RParen {
			return
		}
		p.skipBalanced()
	}
}

// skipStatement skips past the next semicolon or block, but not out of the current block.
func (p *parser) skipStatement() {
	for !p.at(token.RBrace) && !p.at(token.EOF) {
		kind := p.tok.Kind
		if p.skipBalanced(); kind == token.Semi || kind == token.LBrace && !p.at(token.Semi) {
			return
		}
	}
}

// skipBalanced skips one token and, if that opens a bracket, all up to its match.
func (p *parser) skipBalanced() {
	for depth := 0; ; {
		switch p.next().Kind {
		case token.LParen, token.LBracket, token.LBrace:
			depth++
		case token.RParen, token.RBracket, token.RBrace:
			depth--
		case token.EOF:
			return
		}
		if depth <= 0 {
			return
		}
	}
}
