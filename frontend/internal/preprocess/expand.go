package preprocess

import (
	"gocc/frontend/internal/spare"
	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// layout is the part of a token's flags that says what came before it.
const layout = token.Spaced | token.LineStart

// expander is the state of macro expansion.
type expander struct {
	contexts []context
	carried  token.Flags // the layout of a macro name, owed to the next token
	calls    int         // how many macro calls are gathering or expanding arguments
	made     int         // tokens made since the outermost macro use began

	// leadingMacro is where the outermost macro use that began a line is, until the printer has started that line.
	leadingMacro diag.Pos

	spareBuffers [][]token.Token
	spareCalls   spare.Pool[call]
}

// A context is a run of tokens to be read before what lies under it.
type context struct {
	buffer []token.Token
	next   int
	macro  *macro // enabled again when the context is dropped
	// An argument is expanded as if it were the rest of the file
	// (C17 6.10.3.1): its end reads as EOF. Its buffer is borrowed.
	isArgument bool
}

// A call is one use of a macro.
type call struct {
	macro *macro
	use   token.Token
	base  diag.Pos // the position of the first token of the body
	args  []argument

	omitsVariadic bool // not even an empty variable argument was given

	written, expansions []token.Token // storage for args
}

type argument struct {
	raw, expanded []token.Token
	isExpanded    bool
}

// newBuffer returns an empty buffer, which push takes back.
func (e *expander) newBuffer() []token.Token {
	n := len(e.spareBuffers)
	if n == 0 {
		return nil
	}
	buffer := e.spareBuffers[n-1]
	e.spareBuffers = e.spareBuffers[:n-1]
	return buffer
}

// push makes the tokens of buffer the next to be read.
func (e *expander) push(buffer []token.Token, m *macro) {
	if m != nil {
		m.disabled = true
	}
	e.contexts = append(e.contexts, context{buffer: buffer, macro: m})
}

// top returns the context that the next token comes from, or nil for the file.
func (e *expander) top() *context {
	for n := len(e.contexts); n > 0; n-- {
		c := &e.contexts[n-1]
		if c.next < len(c.buffer) || c.isArgument {
			return c
		}
		if c.macro != nil {
			c.macro.disabled = false
		}
		e.spareBuffers = append(e.spareBuffers, c.buffer[:0])
		e.contexts = e.contexts[:n-1]
	}
	return nil
}

// unexpanded returns the next token, even if it names a macro.
func (p *Preprocessor) unexpanded() token.Token {
	for !p.rep.Stopped() {
		c := p.top()
		if c == nil {
			f := p.file
			tok := f.next()
			isPlain := tok.Kind != token.Hash && tok.Kind != token.EOF && f.comments == nil && !f.onlyMacros
			if isPlain || p.admit(tok) {
				return tok
			}
			continue
		}
		if c.next == len(c.buffer) {
			break
		}
		tok := c.buffer[c.next]
		c.next++
		if tok.Kind == token.Ident {
			if m := p.lookup(tok.Name()); m != nil && m.disabled {
				tok.Flags |= token.Painted
			}
		}
		return tok
	}
	return token.Token{Pos: p.file.pos()}
}

// peekKind returns the kind of the next unexpanded token. It does not look
// past a directive or the end of a file.
func (p *Preprocessor) peekKind() token.Kind {
	switch c := p.top(); {
	case c == nil:
		return p.file.peek().Kind
	case c.next < len(c.buffer):
		return c.buffer[c.next].Kind
	}
	return token.EOF
}

// expanded returns the next token after macro expansion.
func (p *Preprocessor) expanded() token.Token {
	for {
		tok := p.unexpanded()
		beginsLine := tok.Flags&token.LineStart != 0
		if beginsLine {
			p.leadingMacro = diag.NoPos // an earlier line came to nothing
			p.carried = 0
		}
		tok.Flags |= p.carried
		p.carried = 0
		if tok.Kind != token.Ident || tok.Flags&token.Painted != 0 {
			return tok
		}
		if m := p.lookup(tok.Name()); m == nil || !p.expand(m, tok) {
			return tok
		}
		p.carried |= tok.Flags & layout
		if beginsLine {
			p.leadingMacro = tok.Pos
		}
	}
}

// expand pushes the replacement of m, whose name has just been read. It
// returns false if the name is to stay as it is.
func (p *Preprocessor) expand(m *macro, name token.Token) bool {
	if len(p.contexts) == 0 && p.calls == 0 {
		p.made = 0
	}
	if m.functionLike && p.peekKind() != token.LParen {
		return false
	}
	if p.calls >= maxNesting {
		p.rep.Fatalf(name.Pos, "macro arguments nested more than %d deep", maxNesting)
		return false
	}
	p.calls++
	defer func() { p.calls-- }()
	if m.builtin != nil {
		return m.builtin(p, name)
	}

	c := p.newCall(m, name)
	if !m.functionLike || p.readArguments(c) {
		p.push(p.replacement(c), m)
	}
	p.spareCalls.Put(c)
	return true
}

func (p *Preprocessor) newCall(m *macro, name token.Token) *call {
	c := p.spareCalls.Take()
	*c = call{macro: m, use: name, args: c.args[:0], written: c.written[:0], expansions: c.expansions[:0]}
	return c
}

// readArguments reads a parenthesized argument list, and reports whether it
// suits the macro.
func (p *Preprocessor) readArguments(c *call) bool {
	list, ok := p.readArgumentList(c)
	if !ok {
		p.rep.Errorf(c.use.Pos, "unterminated argument list invoking macro '%s'", p.word(c.use))
		return false
	}
	m, start, depth := c.macro, 0, 0
	for i, tok := range list {
		switch tok.Kind {
		case token.LParen:
			if depth++; depth > maxNesting {
				p.rep.Fatalf(tok.Pos, "parentheses nested more than %d deep", maxNesting)
				return false
			}
		case token.RParen:
			depth--
		case token.Comma:
			if depth == 0 && (!m.variadic || len(c.args)+1 < len(m.params)) {
				c.args, start = append(c.args, argument{raw: list[start:i]}), i+1
			}
		}
	}
	if len(list) > 0 || len(m.params) > 0 {
		c.args = append(c.args, argument{raw: list[start:]})
	}
	if m.variadic && len(c.args) == len(m.params)-1 {
		c.args, c.omitsVariadic = append(c.args, argument{}), true
	} else if m.variadic && len(list) == 0 {
		c.omitsVariadic = p.cfg.Language.GNU
	}
	if len(c.args) != len(m.params) {
		amount := "many"
		if len(c.args) < len(m.params) {
			amount = "few"
		}
		p.rep.Errorf(c.use.Pos, "too %s arguments provided to function-like macro invocation", amount).
			Notef(m.pos, "macro '%s' defined here", p.word(c.use))
		return false
	}
	return true
}

// readArgumentList returns the tokens inside the parentheses that come next.
func (p *Preprocessor) readArgumentList(c *call) ([]token.Token, bool) {
	// A list within one context is not copied. It needs no painting either,
	// since every macro now disabled stays so until the call has been rescanned.
	if in := p.top(); in != nil {
		if list, ok := parenthesized(in.buffer[in.next:]); ok {
			in.next += len(list) + 2
			return list, true
		}
	}
	p.unexpanded()
	for depth := 0; ; {
		tok := p.unexpanded()
		switch tok.Kind {
		case token.EOF:
			return nil, false
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth < 0 {
				return c.written, true
			}
		}
		if tok.Flags&token.LineStart != 0 {
			tok.Flags = tok.Flags&^token.LineStart | token.Spaced
		}
		c.written = append(c.written, tok)
	}
}

// expandedArgument returns argument i with its macros expanded.
func (p *Preprocessor) expandedArgument(c *call, i int) []token.Token {
	arg := &c.args[i]
	if !arg.isExpanded {
		arg.expanded, arg.isExpanded = arg.raw, true
		if p.namesMacro(arg.raw) {
			start := len(c.expansions)
			c.expansions = p.appendExpanded(c.expansions, arg.raw)
			arg.expanded = c.expansions[start:]
		}
	}
	return arg.expanded
}

func (p *Preprocessor) namesMacro(tokens []token.Token) bool {
	for _, tok := range tokens {
		if tok.Kind == token.Ident && p.lookup(tok.Name()) != nil {
			return true
		}
	}
	return false
}

// appendExpanded appends the complete expansion of tokens to out.
func (p *Preprocessor) appendExpanded(out, tokens []token.Token) []token.Token {
	depth := len(p.contexts)
	p.contexts = append(p.contexts, context{buffer: tokens, isArgument: true})
	for tok := p.expanded(); tok.Kind != token.EOF; tok = p.expanded() {
		out = append(out, tok)
	}
	p.contexts = p.contexts[:depth]
	return out
}

// charge counts n more tokens against the limit on one expansion, and reports
// whether they fit.
func (p *Preprocessor) charge(c *call, n int) bool {
	if p.made += n; p.made > maxExpansion {
		p.rep.Fatalf(p.rep.Sources.Site(c.use.Pos), "macro expansion makes more than %d tokens", maxExpansion)
		return false
	}
	return true
}
