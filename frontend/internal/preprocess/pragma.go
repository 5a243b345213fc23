package preprocess

import (
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// pragmaOperator expands _Pragma("...") (C17 6.10.9).
func (p *Preprocessor) pragmaOperator(name token.Token) bool {
	// In an argument it waits for the rescan, since the macro may drop or repeat it.
	if p.calls > 1 || p.file.inDirective {
		return false
	}
	open, literal, closing := p.expanded(), p.expanded(), p.expanded()
	if open.Kind != token.LParen || literal.Kind != token.StringLit || closing.Kind != token.RParen {
		p.rep.Errorf(name.Pos, "_Pragma takes a parenthesized string literal")
		return true
	}
	text := strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(betweenQuotes(p.table.Text(literal)))
	// The text has no positions of its own, so its lexer's complaints are dropped.
	l := lexer{scanner: p.scanner, table: p.table, rep: new(diag.Reporter), text: text}
	l.base = l.rep.Sources.AddFile("", text, diag.NoPos, false)
	tokens := p.restOfLine(l.next)
	for i := range tokens {
		tokens[i].Pos = name.Pos
	}
	p.pragma(name.Pos, tokens)
	return true
}

// A pragmaLine is one use of a pragma.
type pragmaLine struct {
	pos      diag.Pos
	name     string        // as the table has it
	tokens   []token.Token // all of them
	operands []token.Token // those after the name
}

// pragma obeys a pragma, or passes it on to the parser or the printer.
func (p *Preprocessor) pragma(pos diag.Pos, tokens []token.Token) {
	if len(tokens) == 0 {
		return
	}
	line := pragmaLine{pos, p.word(tokens[0]), tokens, tokens[1:]}
	if (line.name == "GCC" || line.name == "clang") && len(tokens) > 1 {
		line.name, line.operands = line.name+" "+p.word(tokens[1]), tokens[2:]
	}
	row := lookupPragma(line.name)
	switch {
	case row != nil && row.stage == usedUp:
		row.obey(p, line)
	case p.printer != nil:
		if row != nil && row.stage == bothStages {
			row.obey(p, line)
		}
		p.passOn(pos, tokens)
	case row == nil:
		p.rep.Warnf(tokens[0].Pos, "unknown-pragmas", "unknown pragma ignored")
	case row.treatment == refused:
		p.rep.Errorf(tokens[0].Pos, "#pragma %s is not supported: %s", line.name, row.help)
	case row.treatment == honoured:
		row.obey(p, line)
	}
}

func (p *Preprocessor) toParser(line pragmaLine) { p.passOn(line.pos, line.tokens) }

func (p *Preprocessor) expandedToParser(line pragmaLine) {
	p.passOn(line.pos, p.appendExpanded(nil, line.tokens))
}

func (p *Preprocessor) oncePragma(pragmaLine) { p.file.source.once = true }

func (p *Preprocessor) systemHeaderPragma(pragmaLine) {
	if p.file.depth > 0 {
		p.file.system = true
		p.renameNextLine(p.rep.Sources.Position(p.file.pos()).Line + 1)
	}
}

func (p *Preprocessor) poisonPragma(line pragmaLine) {
	for _, tok := range line.operands {
		if tok.Kind == token.Ident {
			p.setMacro(tok.Name(), &macro{name: tok.Name(), poisoned: true, builtin: (*Preprocessor).reportPoisoned})
		}
	}
}

func (p *Preprocessor) messagePragma(line pragmaLine) {
	text, ok := p.stringOperand(p.appendExpanded(nil, line.operands))
	switch {
	case line.name == "GCC error":
		p.rep.Errorf(line.pos, "%s", text)
	case ok:
		p.rep.Warnf(line.pos, "#pragma-messages", "%s", text)
	}
}

// reportPoisoned is the expansion of a poisoned name. Macros defined before the
// poisoning may go on using it.
func (p *Preprocessor) reportPoisoned(name token.Token) bool {
	if !name.Pos.InMacro() {
		p.rep.Errorf(name.Pos, "attempt to use a poisoned identifier")
	}
	return false
}

// passOn yields a pragma as tokens, which are not expanded.
func (p *Preprocessor) passOn(pos diag.Pos, tokens []token.Token) {
	out := append(p.newBuffer(), token.Token{Kind: token.Pragma, Pos: pos})
	for _, tok := range tokens {
		tok.Flags |= token.Painted
		out = append(out, tok)
	}
	p.push(append(out, token.Token{Kind: token.PragmaEnd, Pos: pos}), nil)
}

// stringOperand returns the value of adjacent string literals, which may be in
// parentheses.
func (p *Preprocessor) stringOperand(tokens []token.Token) (string, bool) {
	if inside, ok := parenthesized(tokens); ok {
		tokens = inside
	}
	var b strings.Builder
	for _, tok := range tokens {
		if tok.Kind != token.StringLit {
			return "", false
		}
		b.WriteString(unquote(p.table.Text(tok)))
	}
	return b.String(), len(tokens) > 0
}

func (p *Preprocessor) macroStackPragma(line pragmaLine) {
	text, ok := p.stringOperand(line.operands)
	if !ok {
		p.rep.Errorf(line.pos, "#pragma %s requires a parenthesized string", line.name)
		return
	}
	name := p.table.Intern(text)
	stack := p.pushedMacros[name]
	if line.name == "push_macro" {
		p.pushedMacros[name] = append(stack, p.lookup(name))
	} else if n := len(stack); n > 0 {
		p.setMacro(name, stack[n-1])
		p.pushedMacros[name] = stack[:n-1]
	}
}

func (p *Preprocessor) diagnosticPragma(line pragmaLine) {
	pos := line.pos
	_, action, rest := p.scopedName(line.operands)
	flag, _ := p.stringOperand(rest)
	name, isFlag := strings.CutPrefix(flag, "-W")
	// A name that is not known is another compiler's, and no cause for complaint.
	switch {
	case action == "push":
		p.rep.Push()
	case action == "pop":
		if !p.rep.Pop(pos) {
			p.rep.Warnf(pos, "unknown-pragmas", "#pragma GCC diagnostic pop has no matching push")
		}
	case action == "ignored" && isFlag:
		p.rep.SetSeverity(pos, name, diag.Ignored)
	case action == "warning" && isFlag:
		p.rep.SetSeverity(pos, name, diag.Warning)
	case (action == "error" || action == "fatal") && isFlag:
		p.rep.SetSeverity(pos, name, diag.Error)
	default:
		p.rep.Warnf(pos, "unknown-pragmas", `expected push, pop, or ignored, warning or error and a "-W" option`)
	}
}
