package preprocess

import (
	"math"
	"path"
	"strconv"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// embedding is the operand of #embed or __has_embed (C23 6.10.4).
type embedding struct {
	header
	limit, offset           int64
	prefix, suffix, ifEmpty []token.Token
	unknown                 string // the first parameter that is not supported
}

// embed reads an #embed line, and returns the step that yields its tokens.
func (p *Preprocessor) embed(hash token.Token) func() {
	h, ok := p.headerName()
	if !ok {
		return nil
	}
	e, ok := p.embedParameters(h, p.restOfLine(p.unexpanded))
	if !ok {
		return nil
	}
	if e.unknown != "" {
		p.rep.Errorf(h.pos, "unknown embed parameter '%s'", e.unknown)
		return nil
	}
	data, found := p.resource(e)
	if !found {
		p.reportMissing(h)
		return nil
	}
	tokens := append(p.newBuffer(), e.ifEmpty...)
	if data != "" {
		tokens = append(p.appendBytes(append(tokens[:0], e.prefix...), data, hash.Pos), e.suffix...)
	}
	return func() {
		p.push(tokens, nil)
		p.carried |= token.LineStart
	}
}

// appendBytes appends a list of integers. The first and last may be operands
// of the surrounding tokens, so only those between travel as one Embed token.
func (p *Preprocessor) appendBytes(out []token.Token, data string, pos diag.Pos) []token.Token {
	add := func(kind token.Kind, text string) {
		tok := makeToken(p.table, kind, text)
		tok.Pos = pos
		out = append(out, tok)
	}
	last := len(data) - 1
	add(token.Number, strconv.Itoa(int(data[0])))
	if last > 1 {
		add(token.Comma, ",")
		add(token.Embed, data[1:last])
	}
	if last > 0 {
		add(token.Comma, ",")
		add(token.Number, strconv.Itoa(int(data[last])))
	}
	return out
}

func (p *Preprocessor) embedParameters(h header, tokens []token.Token) (embedding, bool) {
	e := embedding{header: h, limit: math.MaxInt32}
	for len(tokens) > 0 {
		first := tokens[0]
		if first.Kind != token.Ident {
			p.rep.Errorf(first.Pos, "expected an embed parameter")
			return e, false
		}
		var scope, name string
		scope, name, tokens = p.scopedName(tokens)
		clause, ok := parenthesized(tokens)
		if ok {
			tokens = tokens[len(clause)+2:]
		}
		if scope != "" {
			name = scope + "::" + name
		}
		switch name {
		case "prefix":
			e.prefix = clause
		case "suffix":
			e.suffix = clause
		case "if_empty":
			e.ifEmpty = clause
		case "limit":
			e.limit, ok = p.embedSize(clause)
		case "gnu::offset", "clang::offset":
			e.offset, ok = p.embedSize(clause)
		default:
			e.unknown, ok = name, true
		}
		if !ok {
			p.rep.Errorf(first.Pos, "invalid operand of embed parameter '%s'", name)
			return e, false
		}
	}
	return e, true
}

// embedSize evaluates the operand of limit or offset.
func (p *Preprocessor) embedSize(clause []token.Token) (int64, bool) {
	depth := len(p.contexts)
	p.contexts = append(p.contexts, context{buffer: clause, isArgument: true})
	v, ok := p.evaluate()
	p.restOfLine(p.unexpanded)
	p.contexts = p.contexts[:depth]
	return int64(min(v.bits, math.MaxInt32)), ok && (v.unsigned || int64(v.bits) >= 0)
}

// resource finds and reads what e embeds.
func (p *Preprocessor) resource(e embedding) (data string, found bool) {
	dirs := p.cfg.EmbedDirs
	if path.IsAbs(e.name) {
		dirs = []string{""}
	} else if !e.angled {
		dirs = append([]string{p.file.source.dir().Path}, dirs...)
	}
	for _, dir := range dirs {
		name := join(dir, e.name)
		if data, _, ok := p.readFile(name, e.pos, e.offset+e.limit); ok {
			p.reportFile(name, false)
			return data[min(int(e.offset), len(data)):], true
		}
	}
	return "", false
}

// hasEmbed returns __STDC_EMBED_NOT_FOUND__, _FOUND__ or _EMPTY__.
func (p *Preprocessor) hasEmbed(h header, parameters []token.Token) int {
	const notFound, found, empty = 0, 1, 2
	e, ok := p.embedParameters(h, parameters)
	if !ok || e.unknown != "" {
		return notFound
	}
	e.limit = min(e.limit, 1)
	switch data, ok := p.resource(e); {
	case !ok:
		return notFound
	case data == "":
		return empty
	}
	return found
}
