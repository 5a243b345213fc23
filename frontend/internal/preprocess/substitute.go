package preprocess

import (
	"slices"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// replacement returns the macro's body with arguments substituted and the #
// and ## operators applied (C17 6.10.3.1 to 6.10.3.3), ready to be rescanned.
func (p *Preprocessor) replacement(c *call) []token.Token {
	m, out := c.macro, p.newBuffer()
	p.readDeferred(m)
	if p.cfg.MacroComments {
		defer p.printer.expanding(c)
	}
	if len(m.body) == 0 || !p.charge(c, len(m.body)) {
		return out
	}
	if !m.registered {
		positions := make([]diag.Pos, len(m.body))
		for i, tok := range m.body {
			positions[i] = tok.Pos
		}
		m.id, m.registered = p.rep.Sources.AddMacro(p.table.String(m.name), positions), true
	}
	if c.base = p.rep.Sources.AddExpansion(m.id, c.use.Pos); c.base == diag.NoPos {
		p.rep.Fatalf(c.use.Pos, "too many macro expansions in one translation unit")
		return out
	}
	out = p.substitute(out, c, 0, len(m.body))
	if m.pastes {
		out = withoutPlacemarkers(out)
	}
	return out
}

func withoutPlacemarkers(tokens []token.Token) []token.Token {
	kept, owed := tokens[:0], token.Flags(0)
	for _, tok := range tokens {
		if tok.Kind == placemarker {
			owed |= tok.Flags
			continue
		}
		tok.Flags, owed = tok.Flags|owed, 0
		kept = append(kept, tok)
	}
	return kept
}

// substitute appends the replacement of body[from:to] to out.
func (p *Preprocessor) substitute(out []token.Token, c *call, from, to int) []token.Token {
	body := c.macro.body
	var owed token.Flags // the space before operands that came to nothing
	for i := from; i < to; {
		if tok := body[i]; standsForItself(tok.Kind) && (i+1 == to || body[i+1].Kind != token.HashHash) {
			tok.Pos, tok.Flags = c.base+diag.Pos(i), tok.Flags|owed
			out, owed = append(out, tok), 0
			i++
			continue
		}
		isRight := false
		for ; body[i].Kind == token.HashHash; i++ {
			isRight = true
		}
		end := c.macro.operandEnd(i)
		isPasted := isRight || end < to && body[end].Kind == token.HashHash

		start := len(out)
		out = p.appendOperand(out, c, i, isPasted)
		if isPasted && len(out) == start {
			out = append(out, token.Token{Kind: placemarker})
		}
		if owed |= body[i].Flags & token.Spaced; len(out) > start {
			out[start].Flags, owed = out[start].Flags&^token.Spaced|owed, 0
		}
		switch {
		case !isRight:
		case c.macro.isCommaPaste(i):
			if c.omitsVariadic {
				out[start-1] = token.Token{Kind: placemarker}
			} else if raw := c.args[body[i].ID].raw; len(raw) > 0 {
				out[start].Flags = raw[0].Flags
			}
		default:
			if joined, ok := p.paste(out[start-1], out[start], c.base+diag.Pos(i-1)); ok {
				out[start-1] = joined
				out = slices.Delete(out, start, start+1)
			}
		}
		i = end
	}
	return out
}

// standsForItself reports whether a token of a body is neither an operator nor a parameter.
func standsForItself(kind token.Kind) bool { return kind < token.Hash }

// operandEnd returns the index after the operand that starts at body[i].
func (m *macro) operandEnd(i int) int {
	if m.body[i].Kind == token.Hash && m.stringifies(i) {
		i++
	}
	if m.body[i].Kind == vaOpt {
		i = int(m.body[i].ID)
	}
	return i + 1
}

// isCommaPaste reports whether body[i] ends GNU C's ", ## __VA_ARGS__", which
// pastes nothing, and drops the comma if there is no variable argument.
func (m *macro) isCommaPaste(i int) bool {
	return m.variadic && m.body[i].Kind == parameter && int(m.body[i].ID) == len(m.params)-1 &&
		m.body[i-2].Kind == token.Comma
}

// appendOperand appends what the operand at body[i] stands for. An argument is
// taken as written if raw is set, and otherwise expanded.
func (p *Preprocessor) appendOperand(out []token.Token, c *call, i int, raw bool) []token.Token {
	m := c.macro
	tok := m.body[i]
	switch {
	case tok.Kind == parameter:
		arg := c.args[tok.ID].raw
		if !raw {
			arg = p.expandedArgument(c, int(tok.ID))
		}
		if !p.charge(c, len(arg)) {
			return out
		}
		for _, tok := range arg {
			tok.Flags |= token.Argument
			out = append(out, tok)
		}
		return out
	case tok.Kind == vaOpt:
		if len(p.expandedArgument(c, len(m.params)-1)) == 0 {
			return out
		}
		return p.substitute(out, c, i+2, int(tok.ID))
	case tok.Kind == token.Hash && m.stringifies(i):
		start := len(out)
		out = p.appendOperand(out, c, i+1, true)
		tok, out = p.stringify(c, withoutPlacemarkers(out[start:])), out[:start]
	}
	tok.Pos = c.base + diag.Pos(i)
	return append(out, tok)
}

// bytesPerToken converts the length of a token made by # or ## into a charge,
// since repeated use of either can double it without making more tokens.
const bytesPerToken = 16

// stringify applies the # operator (C17 6.10.3.2).
func (p *Preprocessor) stringify(c *call, tokens []token.Token) token.Token {
	var b strings.Builder
	b.WriteByte('"')
	for i, tok := range tokens {
		if i > 0 && tok.Flags&token.Spaced != 0 {
			b.WriteByte(' ')
		}
		text := p.table.Text(tok)
		if tok.Kind == token.StringLit || tok.Kind == token.CharLit {
			text = escape(text)
		}
		b.WriteString(text)
	}
	text := b.String()
	p.charge(c, len(text)/bytesPerToken)
	if backslashes := len(text) - len(strings.TrimRight(text, `\`)); backslashes%2 == 1 {
		p.rep.Warnf(c.use.Pos, "invalid-pp-token", `invalid string literal, ignoring final '\'`)
		text = text[:len(text)-1]
	}
	return makeToken(p.table, token.StringLit, text+`"`)
}

// escape returns text as it is written inside a string literal.
func escape(text string) string {
	text = strings.ReplaceAll(text, `\`, `\\`)
	return strings.ReplaceAll(strings.ReplaceAll(text, `"`, `\"`), "\n", `\n`)
}

// paste applies the ## operator at pos (C17 6.10.3.3).
func (p *Preprocessor) paste(left, right token.Token, pos diag.Pos) (token.Token, bool) {
	joined := left
	switch {
	case right.Kind == placemarker:
	case left.Kind == placemarker:
		joined = right
	default:
		text := p.table.Text(left) + p.table.Text(right)
		p.made += len(text) / bytesPerToken
		kind, n := p.scanner.scan(text)
		if n < len(text) || kind == lineComment || kind == blockComment {
			if !p.cfg.Assembler {
				p.rep.Errorf(pos, "pasting formed '%s', an invalid preprocessing token", text)
			}
			return left, false
		}
		joined = makeToken(p.table, kind, text)
		joined.Pos = pos
	}
	joined.Flags = joined.Flags&^token.Spaced | left.Flags&token.Spaced
	return joined, true
}
