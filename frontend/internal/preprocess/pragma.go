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

// pragma obeys a pragma, or passes it on to the parser or the printer.
func (p *Preprocessor) pragma(pos diag.Pos, tokens []token.Token) {
	if len(tokens) == 0 {
		return
	}
	name, operands := p.word(tokens[0]), tokens[1:]
	if (name == "GCC" || name == "clang") && len(operands) > 0 {
		name, operands = "GCC "+p.word(operands[0]), operands[1:]
	}
	switch {
	case p.obeyPreprocessorPragma(pos, name, operands):
	case p.printer != nil:
		if name == "GCC diagnostic" {
			p.diagnosticPragma(pos, operands)
		}
		p.passOn(pos, tokens)
	case name == "pack", name == "float_control":
		p.passOn(pos, p.appendExpanded(nil, tokens))
	case name == "weak", name == "redefine_extname", name == "GCC visibility", name == "GCC attribute",
		name == "GCC fp", name == "STDC":
		p.passOn(pos, tokens)
	case name == "GCC diagnostic":
		p.diagnosticPragma(pos, operands)
	case name == "message":
		if text, ok := p.stringOperand(p.appendExpanded(nil, operands)); ok {
			p.rep.Warnf(pos, "#pragma-messages", "%s", text)
		}
	case name == "scalar_storage_order", name == "ms_struct", name == "options", name == "align", name == "GCC section":
		p.rep.Errorf(tokens[0].Pos, "#pragma %s is not supported", p.spell(tokens[:len(tokens)-len(operands)]))
	case name == "GCC unroll", name == "GCC ivdep", name == "GCC loop", name == "unroll", name == "nounroll",
		name == "region", name == "endregion":
		// Hints, which a compiler is free to disregard.
	default:
		p.rep.Warnf(tokens[0].Pos, "unknown-pragmas", "unknown pragma ignored")
	}
}

// obeyPreprocessorPragma handles the pragmas that preprocessing uses up, and
// reports whether this is one.
func (p *Preprocessor) obeyPreprocessorPragma(pos diag.Pos, name string, operands []token.Token) bool {
	switch name {
	case "once":
		p.file.source.once = true
	case "push_macro", "pop_macro":
		p.macroStackPragma(pos, name, operands)
	case "GCC system_header":
		if p.file.depth > 0 {
			p.file.system = true
			p.renameNextLine(p.rep.Sources.Position(p.file.pos()).Line + 1)
		}
	case "GCC poison":
		for _, tok := range operands {
			if tok.Kind == token.Ident {
				p.setMacro(tok.Name(), &macro{name: tok.Name(), poisoned: true, builtin: (*Preprocessor).reportPoisoned})
			}
		}
	case "GCC warning":
		text, _ := p.stringOperand(operands)
		p.rep.Warnf(pos, "#pragma-messages", "%s", text)
	case "GCC error":
		text, _ := p.stringOperand(operands)
		p.rep.Errorf(pos, "%s", text)
	default:
		return false
	}
	return true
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

func (p *Preprocessor) macroStackPragma(pos diag.Pos, pragma string, operands []token.Token) {
	text, ok := p.stringOperand(operands)
	if !ok {
		p.rep.Errorf(pos, "#pragma %s requires a parenthesized string", pragma)
		return
	}
	name := p.table.Intern(text)
	stack := p.pushedMacros[name]
	if pragma == "push_macro" {
		p.pushedMacros[name] = append(stack, p.lookup(name))
	} else if n := len(stack); n > 0 {
		p.setMacro(name, stack[n-1])
		p.pushedMacros[name] = stack[:n-1]
	}
}

func (p *Preprocessor) diagnosticPragma(pos diag.Pos, operands []token.Token) {
	_, action, rest := p.scopedName(operands)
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
