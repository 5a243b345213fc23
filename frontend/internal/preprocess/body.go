package preprocess

import (
	"slices"
	"strings"

	"gocc/frontend/internal/token"
)

// This file reads the replacement lists of macros. Most macros are never used, so a
// list is kept as text until it is needed, unless reading it could draw a diagnostic.

// deferBody passes over as much of m's body as can be tokenized later.
func (l *lexer) deferBody(m *macro) {
	text := l.text[l.offset:]
	m.deferred, m.deferredAt = text[:harmlessLength(text)], l.pos()
	l.offset += len(m.deferred)
}

// harmlessLength returns how much of text comes before a comment or the end of the logical
// line. It returns 0 if that part may hold one of the operators of macros, or draw a warning.
func harmlessLength(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			return i
		case '/':
			if next := byteAt(text, i+1); next == '*' || next == '/' {
				return i
			}
		case '\\':
			// A splice after a blank cannot be in the middle of anything that is looked for here.
			if i == 0 || !isBlank(text[i-1]) || byteAt(text, i+1) != '\n' {
				return 0
			}
			i++
		case '#', '%', '"', '\'', 0: // %: is a #, and a literal may hold what looks like a comment
			return 0
		case 'V':
			if strings.HasPrefix(text[i:], "VA_") { // __VA_ARGS__ or __VA_OPT__
				return 0
			}
		}
	}
	return len(text)
}

// readBody reads the rest of a replacement list, from tok on, and reports whether the list is valid.
// A list that has all been deferred stays so.
func (p *Preprocessor) readBody(m *macro, tok token.Token) bool {
	if tok.Kind == token.EOF && !p.file.keepsComments {
		return true
	}
	body := p.appendDeferred(p.newBody(), m)
	for ; tok.Kind != token.EOF; tok = p.file.next() {
		p.keepMacroComments(m, body)
		body = p.appendToBody(body, m, tok)
	}
	p.keepMacroComments(m, body)
	p.setBody(m, body)
	return p.checkBody(m)
}

// readDeferred completes the body of m.
func (p *Preprocessor) readDeferred(m *macro) {
	if m.deferred != "" {
		p.setBody(m, p.appendDeferred(p.newBody(), m))
	}
}

func (p *Preprocessor) appendDeferred(body []token.Token, m *macro) []token.Token {
	l := lexer{scanner: p.scanner, table: p.table, rep: p.rep, text: m.deferred, base: m.deferredAt, inDirective: true}
	for tok := l.next(); tok.Kind != token.EOF; tok = l.next() {
		body = p.appendToBody(body, m, tok)
	}
	return body
}

func (p *Preprocessor) appendToBody(body []token.Token, m *macro, tok token.Token) []token.Token {
	if len(body) == 0 {
		tok.Flags &^= token.Spaced
	}
	if tok.Kind == token.Ident {
		if i := slices.Index(m.params, tok.Name()); i >= 0 {
			tok.Kind, tok.ID = parameter, uint32(i)
		} else if m.variadic && tok.Name() == p.names.vaOpt {
			tok.Kind = vaOpt
		} else if tok.Name() == p.names.vaArgs { // C17 6.10.3p5
			p.rep.Warnf(tok.Pos, "pedantic", "__VA_ARGS__ can only appear in a macro that takes '...'")
		}
	}
	return append(body, tok)
}

// newBody returns an empty list, which setBody takes back.
func (p *Preprocessor) newBody() []token.Token {
	const slabTokens, typicalBody = 4096, 64
	if cap(p.bodies) < typicalBody {
		p.bodies = make([]token.Token, 0, slabTokens)
	}
	return p.bodies
}

func (p *Preprocessor) setBody(m *macro, body []token.Token) {
	m.body, m.deferred = slices.Clip(body), ""
	p.bodies = body[len(body):]
}

// checkBody enforces the constraints on #, ## and __VA_OPT__ (C23 6.10.5), and
// links each __VA_OPT__ to its closing parenthesis.
func (p *Preprocessor) checkBody(m *macro) bool {
	if !p.checkPasteOperands(m.body) {
		return false
	}
	for i, tok := range m.body {
		switch tok.Kind {
		case token.HashHash:
			m.pastes = true
		case token.Hash:
			if m.functionLike && !m.stringifies(i) && !p.cfg.Assembler {
				p.rep.Errorf(tok.Pos, "'#' is not followed by a macro parameter")
				return false
			}
		case vaOpt:
			inside, ok := parenthesized(m.body[i+1:])
			if !ok {
				p.rep.Errorf(tok.Pos, "__VA_OPT__ must be followed by parentheses")
				return false
			}
			if slices.ContainsFunc(inside, func(t token.Token) bool { return t.Kind == vaOpt }) {
				p.rep.Errorf(tok.Pos, "__VA_OPT__ cannot be nested within its own replacement tokens")
				return false
			}
			if !p.checkPasteOperands(inside) {
				return false
			}
			m.body[i].ID = uint32(i + 2 + len(inside))
		}
	}
	return true
}

func (p *Preprocessor) checkPasteOperands(list []token.Token) bool {
	for _, i := range [...]int{0, len(list) - 1} {
		if len(list) > 0 && list[i].Kind == token.HashHash {
			p.rep.Errorf(list[i].Pos, "'##' cannot appear at either end of a macro expansion")
			return false
		}
	}
	return true
}
