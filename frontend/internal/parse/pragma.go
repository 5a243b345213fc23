package parse

import (
	"slices"
	"strconv"

	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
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
	case n > 1 && words[1] == "attribute":
		if i := slices.IndexFunc(words, attribute.Matters); i >= 0 {
			p.rep.Errorf(pos, "attribute '%s' is not supported in a pragma", words[i])
		}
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
