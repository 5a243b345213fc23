package preprocess

import (
	"slices"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

type macro struct {
	name   token.Name
	pos    diag.Pos
	params []token.Name  // the last is the variable one, if variadic
	body   []token.Token // valid after [Preprocessor.readDeferred]

	// deferred is the text of a body that has not been tokenized yet, and deferredAt is where that starts.
	deferred   string
	deferredAt diag.Pos

	// id is valid if registered, which waits for the first expansion because
	// most macros are never used.
	id         diag.Macro
	registered bool

	functionLike bool
	variadic     bool
	pastes       bool // the body holds ##
	disabled     bool // its expansion is being rescanned
	poisoned     bool // not a macro at all, but a name that must not appear

	// comments holds those of the body, by how many tokens come before them.
	comments map[int][]comment

	// builtin, if set, expands the macro in place of a body.
	builtin builtin
}

// lookup returns what expanding name would use, or nil.
func (p *Preprocessor) lookup(name token.Name) *macro { return p.macros.Get(name) }

func (p *Preprocessor) isDefined(name token.Name) bool {
	m := p.lookup(name)
	return m != nil && !m.poisoned
}

func (p *Preprocessor) setMacro(name token.Name, m *macro) { *p.macros.Ref(name) = m }

// macroName reads the identifier that a directive is about.
func (p *Preprocessor) macroName() (token.Token, bool) {
	tok := p.file.next()
	switch {
	case tok.Kind == token.EOF:
		p.rep.Errorf(tok.Pos, "macro name missing")
	case tok.Kind != token.Ident:
		p.rep.Errorf(tok.Pos, "macro name must be an identifier")
	case tok.Name() == p.names.defined:
		p.rep.Errorf(tok.Pos, "'defined' cannot be used as a macro name")
	default:
		return tok, true
	}
	return tok, false
}

func (p *Preprocessor) define() {
	name, ok := p.macroName()
	if !ok {
		return
	}
	m := p.newMacros.New()
	m.name, m.pos = name.Name(), name.Pos
	if !p.readDefinition(m) {
		return
	}
	switch old := p.lookup(m.name); {
	case old == nil:
	case old.poisoned:
		p.reportPoisoned(name)
		return
	case old.builtin != nil:
		p.rep.Warnf(m.pos, "builtin-macro-redefined", "redefining builtin macro")
	case !p.sameDefinition(old, m):
		p.rep.Warnf(m.pos, "macro-redefined", "'%s' macro redefined", p.word(name)).
			Notef(old.pos, "previous definition is here")
	}
	p.setMacro(m.name, m)
	p.printer.defined(m)
	p.history.defined(m)
}

func (p *Preprocessor) undef() {
	name, ok := p.macroName()
	if !ok {
		return
	}
	p.expectEndOfLine("undef")
	if m := p.lookup(name.Name()); m != nil {
		if m.builtin != nil {
			p.rep.Warnf(name.Pos, "builtin-macro-redefined", "undefining builtin macro")
		}
		p.setMacro(m.name, nil)
	}
	p.printer.undefined(name)
	p.history.undefined(p.word(name), name.Pos)
}

// readDefinition reads what follows the name in a #define, and reports whether it is valid.
func (p *Preprocessor) readDefinition(m *macro) bool {
	f := p.file
	if !isBlank(byteAt(f.text, f.offset)) {
		switch tok := f.next(); {
		case tok.Flags&token.Spaced != 0 || tok.Kind == token.EOF:
			return p.readBody(m, tok)
		case tok.Kind != token.LParen:
			if !p.cfg.Assembler { // C17 6.10.3p3
				p.rep.Warnf(tok.Pos, "whitespace-after-macro-name", "white space must follow the name of a macro")
			}
			return p.readBody(m, tok)
		}
		m.functionLike = true
		if !p.readParams(m) {
			return false
		}
	}
	if !f.keepsComments {
		f.deferBody(m)
	}
	return p.readBody(m, f.next())
}

// readParams reads a parameter list after its opening parenthesis.
func (p *Preprocessor) readParams(m *macro) bool {
	for {
		tok := p.file.next()
		switch {
		case tok.Kind == token.RParen && len(m.params) == 0:
			return true
		case tok.Kind == token.Ellipsis:
			m.params = append(m.params, p.names.vaArgs)
		case tok.Kind != token.Ident:
			p.rep.Errorf(tok.Pos, "expected a parameter name in macro parameter list")
			return false
		case slices.Contains(m.params, tok.Name()):
			p.rep.Errorf(tok.Pos, "duplicate macro parameter name '%s'", p.word(tok))
			return false
		default:
			m.params = append(m.params, tok.Name())
			if tok = p.file.next(); tok.Kind == token.Ellipsis {
				p.rep.Warnf(tok.Pos, "variadic-macros", "naming the variable arguments of a macro is a GNU extension")
			}
		}
		if tok.Kind == token.Ellipsis {
			m.variadic = true
			tok = p.file.next()
		}
		if tok.Kind == token.RParen {
			return true
		}
		if tok.Kind != token.Comma || m.variadic {
			p.rep.Errorf(tok.Pos, "missing ')' in macro parameter list")
			return false
		}
	}
}

// parenthesized returns what is inside the parentheses that start tokens.
func parenthesized(tokens []token.Token) ([]token.Token, bool) {
	depth := 0
	for i, tok := range tokens {
		switch {
		case tok.Kind == token.LParen:
			depth++
		case depth == 0:
			return nil, false
		case tok.Kind == token.RParen:
			if depth--; depth == 0 {
				return tokens[1:i], true
			}
		}
	}
	return nil, false
}

// stringifies reports whether the # at body[i] has an operand.
func (m *macro) stringifies(i int) bool {
	return i+1 < len(m.body) && (m.body[i+1].Kind == parameter || m.body[i+1].Kind == vaOpt)
}

// sameDefinition reports whether redefining a as b is benign (C17 6.10.3p2).
func (p *Preprocessor) sameDefinition(a, b *macro) bool {
	p.readDeferred(a)
	p.readDeferred(b)
	return a.functionLike == b.functionLike && a.variadic == b.variadic && slices.Equal(a.params, b.params) &&
		slices.EqualFunc(a.body, b.body, func(x, y token.Token) bool {
			return x.Kind == y.Kind && x.ID == y.ID && x.Flags == y.Flags
		})
}

// definition returns the directive that would define m.
func (p *Preprocessor) definition(m *macro) string {
	p.readDeferred(m)
	head := "#define " + p.table.String(m.name)
	if m.functionLike {
		params := make([]string, len(m.params))
		for i, name := range m.params {
			if name != p.names.vaArgs {
				params[i] = p.table.String(name)
			}
		}
		if m.variadic {
			params[len(params)-1] += "..."
		}
		head += "(" + strings.Join(params, ",") + ")"
	}
	body := slices.Clone(m.body)
	for i, tok := range body {
		switch tok.Kind {
		case parameter:
			body[i].Kind, body[i].ID = token.Ident, uint32(m.params[tok.ID])
		case vaOpt:
			body[i].Kind, body[i].ID = token.Ident, uint32(p.names.vaOpt)
		}
	}
	return head + " " + p.spell(body)
}
