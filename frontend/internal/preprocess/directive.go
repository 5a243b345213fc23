package preprocess

import (
	"math"
	"strconv"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// directive obeys the directive that starts with hash. It returns false if the
// line is not one after all, which only happens in assembly.
func (p *Preprocessor) directive(hash token.Token) bool {
	f := p.file
	f.inDirective = true
	start := f.lexer
	name := f.next()

	// What a directive does may have to wait until its line has been left.
	var then func()
	switch word := p.word(name); word {
	case "define":
		p.define()
	case "undef":
		p.undef()
	case "if", "ifdef", "ifndef":
		p.beginConditional(hash, word)
	case "elif", "elifdef", "elifndef", "else":
		if p.nextGroup(name) {
			p.skipGroups()
		}
	case "endif":
		p.endConditional(name)
	case "include", "include_next", "import", "__include_macros":
		then = p.include(word)
	case "embed":
		then = p.embed(hash)
	case "pragma":
		tokens := p.restOfLine(p.unexpanded)
		then = func() { p.pragma(hash.Pos, tokens) }
	case "line":
		p.line(p.expanded(), false)
	case "error":
		p.rep.Errorf(name.Pos, "%s", p.message(word))
	case "warning":
		p.rep.Warnf(name.Pos, "#warnings", "%s", p.message(word))
	case "ident", "sccs":
	default:
		switch {
		case name.Kind == token.EOF:
		case p.cfg.Assembler:
			f.lexer, f.inDirective = start, false
			return false
		case name.Kind == token.Number:
			p.line(name, true)
		default:
			p.rep.Errorf(name.Pos, "invalid preprocessing directive #%s", p.table.Text(name))
		}
	}
	p.discardLine()
	f.inDirective, f.comments = false, nil
	if then != nil {
		then()
	}
	return true
}

// discardLine drops the rest of a directive, and any expansion begun in it.
func (p *Preprocessor) discardLine() {
	for c := p.top(); c != nil && !p.rep.Stopped(); c = p.top() {
		c.next = len(c.buffer)
	}
	p.file.skipLine()
}

// restOfLine returns the remaining tokens of a directive, as read gives them.
func (p *Preprocessor) restOfLine(read func() token.Token) []token.Token {
	var tokens []token.Token
	for tok := read(); tok.Kind != token.EOF; tok = read() {
		tokens = append(tokens, tok)
	}
	return tokens
}

func (p *Preprocessor) expectEndOfLine(directive string) {
	if tok := p.unexpanded(); tok.Kind != token.EOF {
		p.rep.Warnf(tok.Pos, "extra-tokens", "extra tokens at end of #%s directive", directive)
	}
}

// message returns the text of an #error or #warning.
func (p *Preprocessor) message(directive string) string {
	if text := p.spell(p.restOfLine(p.unexpanded)); text != "" {
		return strings.TrimSpace(text)
	}
	return "#" + directive
}

// line obeys #line, or the marker `# 12 "name" flags` of preprocessed text.
func (p *Preprocessor) line(number token.Token, isMarker bool) {
	f := p.file
	line, err := strconv.ParseUint(strings.ReplaceAll(p.table.Text(number), "'", ""), 10, 64)
	if number.Kind != token.Number || err != nil || line > math.MaxInt32 {
		p.rep.Errorf(number.Pos, "#line directive requires a decimal line number")
		return
	}
	if name := p.expanded(); name.Kind != token.EOF {
		text := p.table.Text(name)
		if name.Kind != token.StringLit || text[0] != '"' {
			p.rep.Errorf(name.Pos, "invalid filename for #line directive")
			return
		}
		f.name = unquote(text)
		if isMarker {
			f.system = strings.Contains(" "+p.spell(p.restOfLine(p.unexpanded)), systemFlag)
		} else {
			p.expectEndOfLine("line")
		}
	}
	p.discardLine()
	p.renameNextLine(int(line))
}

// OriginalName returns the name of the file that text was preprocessed from, if it starts with a line marker.
func OriginalName(text string) (name string, marked bool) {
	line, _, _ := strings.Cut(text, "\n")
	number, isDirective := strings.CutPrefix(line, "# ")
	afterNumber := strings.TrimLeft(number, "0123456789")
	end := strings.LastIndexByte(afterNumber, '"')
	if !isDirective || !strings.HasPrefix(afterNumber, ` "`) || end <= len(` "`) {
		return "", false
	}
	return unquote(afterNumber[1 : end+1]), true
}

// renameNextLine gives the line after the current one the given number, and
// the file's present name and standing as a system header.
func (p *Preprocessor) renameNextLine(line int) {
	f := p.file
	if i := strings.IndexByte(f.text[f.offset:], '\n'); i >= 0 {
		next := f.pos() + diag.Pos(i+1)
		p.rep.Sources.SetLine(next, f.name, line, f.system)
		p.printer.fileChanged(next, "")
	}
}

// A conditional is an #if whose #endif is still to come.
type conditional struct {
	pos     diag.Pos
	taken   bool // one of its groups has been chosen
	sawElse bool
	// guard is set while the conditional may yet prove to be an include guard.
	guard token.Name
}

func (p *Preprocessor) beginConditional(hash token.Token, directive string) {
	f := p.file
	if len(f.conditionals) >= maxNesting {
		p.rep.Fatalf(hash.Pos, "conditional directives nested more than %d deep", maxNesting)
		return
	}
	c := conditional{pos: hash.Pos}
	if hash.Pos == f.firstToken {
		c.guard = p.guardName(directive)
	}
	c.taken = p.condition(directive)
	f.conditionals = append(f.conditionals, c)
	if !c.taken {
		p.skipGroups()
	}
}

// guardName returns X if the current directive is "#ifndef X" or
// "#if !defined X". It consumes nothing.
func (p *Preprocessor) guardName(directive string) token.Name {
	saved := p.file.lexer
	line := p.restOfLine(p.file.next)
	p.file.lexer = saved
	if directive == "if" && len(line) > 2 && line[0].Kind == token.Not && p.word(line[1]) == "defined" {
		line = line[2:]
		if inside, ok := parenthesized(line); ok && len(inside)+2 == len(line) {
			line = inside
		}
	} else if directive != "ifndef" {
		return token.NoName
	}
	if len(line) != 1 || line[0].Kind != token.Ident {
		return token.NoName
	}
	return line[0].Name()
}

// condition reads and evaluates the operand of a conditional directive.
func (p *Preprocessor) condition(directive string) bool {
	switch directive {
	case "else":
		return true
	case "if", "elif":
		value, _ := p.evaluate()
		return value.bits != 0
	}
	name, ok := p.macroName()
	if !ok {
		return false
	}
	p.expectEndOfLine(directive)
	return p.isDefined(name.Name()) != strings.HasSuffix(directive, "ndef")
}

// nextGroup notes an #elif or #else, and reports whether it has an #if.
func (p *Preprocessor) nextGroup(name token.Token) bool {
	open, directive := p.file.conditionals, p.word(name)
	if len(open) == 0 {
		p.rep.Errorf(name.Pos, "#%s without #if", directive)
		return false
	}
	c := &open[len(open)-1]
	if c.sawElse {
		p.rep.Errorf(name.Pos, "#%s after #else", directive).Notef(c.pos, "the conditional began here")
	}
	if directive == "else" {
		c.sawElse = true
		p.expectEndOfLine(directive)
	}
	c.guard = token.NoName
	return true
}

func (p *Preprocessor) endConditional(name token.Token) {
	f := p.file
	n := len(f.conditionals)
	if n == 0 {
		p.rep.Errorf(name.Pos, "#endif without #if")
		return
	}
	p.expectEndOfLine("endif")
	if guard := f.conditionals[n-1].guard; guard != token.NoName {
		rest := f.lexer
		rest.inDirective = false
		if rest.next().Kind == token.EOF {
			f.source.guard = guard
		}
	}
	f.conditionals = f.conditionals[:n-1]
}

// skipGroups skips to the first group of the innermost conditional that is to
// be taken, or else to its #endif.
func (p *Preprocessor) skipGroups() {
	f := p.file
	for depth := 0; !p.rep.Stopped(); {
		if p.discardLine(); !f.skipToDirective() {
			return
		}
		name := f.next()
		switch directive := p.word(name); directive {
		case "if", "ifdef", "ifndef":
			depth++
		case "endif":
			if depth--; depth < 0 {
				p.endConditional(name)
				return
			}
		case "elif", "elifdef", "elifndef", "else":
			c := &f.conditionals[len(f.conditionals)-1]
			if depth == 0 && p.nextGroup(name) && !c.taken && p.condition(directive) {
				c.taken = true
				return
			}
		}
	}
}
