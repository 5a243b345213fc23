package parse

import (
	"strconv"
	"strings"

	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
	"gocc/ir"
	"gocc/ir/diag"
)

// pragma reads one of the pragmas that the preprocessor passes on.
func (p *parser) pragma() {
	var tokens []token.Token
	var words []string
	for tok := p.source.Next(); tok.Kind != token.PragmaEnd && tok.Kind != token.EOF; tok = p.source.Next() {
		tokens, words = append(tokens, tok), append(words, p.table.Text(tok))
	}
	if len(words) == 0 {
		return
	}
	pos, ok := tokens[0].Pos, true
	isName := func(i int) bool { return tokens[i].Kind == token.Ident }
	switch n := len(words); {
	case words[0] == "pack":
		ok = n >= 3 && words[1] == "(" && words[n-1] == ")" && p.pragmaPack(tokens[2:n-1])
	case words[0] == "weak" && n == 2 && isName(1):
		p.c.PragmaWeak(pos, tokens[1].Name(), "")
	case words[0] == "weak" && n == 4 && isName(1) && words[2] == "=" && isName(3):
		p.c.PragmaWeak(pos, tokens[1].Name(), words[3])
	case words[0] == "redefine_extname" && n == 3 && isName(1) && isName(2):
		p.c.PragmaRename(tokens[1].Name(), words[2])
	case words[0] == "omp":
		p.openMPPragma(words[1:])
	case words[0] == "nounroll" || n > 1 && words[1] == "nounroll":
		p.loopHints |= ir.NoUnroll
	case n > 1 && words[1] == "novector":
		p.loopHints |= ir.NoVectorize
	case n > 1 && words[1] == "loop":
		ok = p.clangLoopPragma(words[2:])
	case n > 1 && words[1] == "attribute":
		ok = p.attributePragma(pos, words[2:])
	case n > 1 && words[1] == "target":
		p.c.AddTarget(stringsAmong(words))
	case n == 2 && words[1] == "push_options":
		p.c.PushTarget()
	case n == 2 && words[1] == "pop_options":
		ok = p.c.PopTarget()
	case n == 2 && words[1] == "reset_options":
		p.c.ResetTarget()
	case words[0] == "GCC" && n == 6 && words[2] == "push" && words[3] == "(" && words[5] == ")":
		p.c.PushVisibility(pos, words[4])
	case words[0] == "GCC" && n == 3 && words[2] == "pop":
		ok = p.c.PopVisibility()
	case words[0] == "STDC":
		ok = p.standardPragma(pos, words[1:])
	case words[0] == "float_control":
		ok = p.floatControlPragma(words[1:])
	case n > 1 && words[1] == "fp":
		ok = p.clangFloatPragma(pos, words[2:])
	default:
		ok = false
	}
	if !ok {
		p.rep.Warnf(pos, "ignored-pragmas", "malformed or unmatched '#pragma %s' is ignored", words[0])
	}
}

// attributePragma applies #pragma clang attribute [NAMESPACE.]push(ATTRIBUTE, apply_to = SUBJECTS), or its parts.
func (p *parser) attributePragma(pos diag.Pos, words []string) bool {
	if len(words) > 2 && words[1] == "." {
		words = words[2:]
	}
	switch {
	case len(words) == 0:
		return false
	case words[0] == "pop":
		return p.c.PopTarget()
	case words[0] == "push":
		p.c.PushTarget()
	}
	for _, word := range words {
		if attribute.Bare(word) == "target" {
			p.c.AddTarget(stringsAmong(words))
		} else if p.c.AttributeMatters(word) {
			p.rep.Errorf(pos, "attribute '%s' is not supported in a pragma", word)
		}
	}
	return true
}

// stringsAmong returns the contents of the string literals among words, with the commas between them.
func stringsAmong(words []string) (text string) {
	for _, word := range words {
		if word == "," || word[0] == '"' {
			text += strings.Trim(word, `"`)
		}
	}
	return text
}

// pragmaPack applies the arguments of #pragma pack([push | pop] [, label] [, n]).
func (p *parser) pragmaPack(args []token.Token) bool {
	var action, label string
	align := int64(-1)
	for i, tok := range args {
		switch text := p.table.Text(tok); {
		case i%2 == 1:
			if tok.Kind != token.Comma {
				return false
			}
		case tok.Kind == token.Number:
			n, err := strconv.ParseInt(text, 0, 64)
			if err != nil || n > 16 || n&(n-1) != 0 {
				return false
			}
			align = n
		case i == 0:
			action = text
		default:
			label = text
		}
	}
	switch action {
	case "push":
		p.c.PushPack(label)
	case "pop":
		if !p.c.PopPack(label) {
			return false
		}
	case "":
		align = max(align, 0)
	default:
		return false
	}
	if align >= 0 {
		p.c.SetPack(align)
	}
	return true
}
