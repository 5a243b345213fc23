package preprocess

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// A builtin expands a macro that has no fixed body, by pushing its tokens. It
// returns false if the name is to stay as it is.
type builtin func(p *Preprocessor, name token.Token) bool

func (p *Preprocessor) defineBuiltins() {
	cfg := &p.cfg
	for _, b := range []struct {
		name   string
		expand builtin
	}{
		{"__FILE__", stringMacro(p.fileName)},
		{"__FILE_NAME__", stringMacro(func(at token.Token) string { return path.Base(p.fileName(at)) })},
		{"__BASE_FILE__", stringMacro(func(token.Token) string { return p.mapPath(p.mainName) })},
		{"__LINE__", numberMacro(func(at token.Token) int { return p.rep.Sources.Position(at.Pos).Line })},
		{"__COUNTER__", numberMacro(func(token.Token) int { p.counter++; return p.counter - 1 })},
		{"__INCLUDE_LEVEL__", numberMacro(func(token.Token) int { return p.file.depth })},
		{"__DATE__", p.timeMacro("Jan _2 2006")},
		{"__TIME__", p.timeMacro(time.TimeOnly)},
		{"__TIMESTAMP__", p.timeMacro(time.ANSIC)},
		{"_Pragma", (*Preprocessor).pragmaOperator},
		{"__has_include", p.headerQuery(func(h header, _ []token.Token) int { return p.hasInclude(h, false) })},
		{"__has_include_next", p.headerQuery(func(h header, _ []token.Token) int { return p.hasInclude(h, true) })},
		{"__has_embed", p.headerQuery(p.hasEmbed)},
		{"__has_builtin", p.nameQuery(func(name string) bool { return cfg.HasBuiltin != nil && cfg.HasBuiltin(name) })},
		{"__has_feature", p.nameQuery(func(name string) bool { return p.hasFeature(name, cfg.Language.Standard) })},
		{"__has_extension", p.nameQuery(func(name string) bool { return p.hasFeature(name, token.C23) })},
		{"__has_declspec_attribute", p.nameQuery(func(string) bool { return false })},
		{"__building_module", p.nameQuery(func(string) bool { return false })},
		{"__is_identifier", p.nameQuery(p.isIdentifier)},
		{"__is_target_arch", p.nameQuery(func(name string) bool { return name == "x86_64" })},
		{"__is_target_os", p.nameQuery(func(name string) bool { return name == "linux" })},
		{"__is_target_vendor", p.nameQuery(func(name string) bool { return name == "pc" })},
		{"__is_target_environment", p.nameQuery(func(name string) bool { return name == "gnu" })},
		{"__has_attribute", p.query(p.hasAttribute)},
		{"__has_c_attribute", p.query(p.hasCAttribute)},
		{"__has_warning", p.query(p.hasWarning)},
	} {
		name := p.table.Intern(b.name)
		p.setMacro(name, &macro{name: name, builtin: b.expand})
	}
}

func (p *Preprocessor) pushLiteral(at token.Token, kind token.Kind, spelling string) {
	tok := makeToken(p.table, kind, spelling)
	tok.Pos = at.Pos
	p.push(append(p.newBuffer(), tok), nil)
}

func stringMacro(value func(name token.Token) string) builtin {
	return func(p *Preprocessor, name token.Token) bool {
		p.pushLiteral(name, token.StringLit, `"`+escape(value(name))+`"`)
		return true
	}
}

func numberMacro(value func(name token.Token) int) builtin {
	return func(p *Preprocessor, name token.Token) bool {
		p.pushLiteral(name, token.Number, strconv.Itoa(value(name)))
		return true
	}
}

func (p *Preprocessor) timeMacro(format string) builtin {
	return stringMacro(func(name token.Token) string {
		p.rep.Warnf(name.Pos, "date-time", "expansion of date or time macro is not reproducible")
		return p.cfg.Now.Format(format)
	})
}

func (p *Preprocessor) fileName(at token.Token) string {
	return p.mapPath(p.rep.Sources.Position(at.Pos).File)
}

func (p *Preprocessor) mapPath(name string) string {
	if p.cfg.MapPath == nil {
		return name
	}
	return p.cfg.MapPath(name)
}

// openOperand reads the parenthesis after an operator such as __has_builtin.
func (p *Preprocessor) openOperand(name token.Token) bool {
	if p.peekKind() != token.LParen {
		p.rep.Errorf(name.Pos, "missing '(' after '%s'", p.word(name))
		return false
	}
	p.unexpanded()
	return true
}

// closeOperand returns the tokens up to the operator's closing parenthesis.
func (p *Preprocessor) closeOperand(name token.Token) ([]token.Token, bool) {
	var tokens []token.Token
	for depth := 0; ; {
		tok := p.unexpanded()
		switch tok.Kind {
		case token.EOF:
			p.rep.Errorf(name.Pos, "missing ')' after '%s'", p.word(name))
			return nil, false
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth < 0 {
				return tokens, true
			}
		}
		tokens = append(tokens, tok)
	}
}

// query makes an operator that answers a question about some tokens.
func (p *Preprocessor) query(answer func(operand []token.Token) int) builtin {
	return numberMacro(func(name token.Token) int {
		if !p.openOperand(name) {
			return 0
		}
		operand, ok := p.closeOperand(name)
		if ok && len(operand) == 0 {
			p.rep.Errorf(name.Pos, "'%s' requires an operand", p.word(name))
		}
		if len(operand) == 0 {
			return 0
		}
		return answer(operand)
	})
}

func (p *Preprocessor) nameQuery(answer func(name string) bool) builtin {
	return p.query(func(operand []token.Token) int { return int(truth(answer(p.word(operand[0]))).bits) })
}

func (p *Preprocessor) headerQuery(answer func(h header, rest []token.Token) int) builtin {
	return numberMacro(func(name token.Token) int {
		if !p.openOperand(name) {
			return 0
		}
		h, named := p.headerName()
		if rest, closed := p.closeOperand(name); named && closed {
			return answer(h, rest)
		}
		return 0
	})
}

func (p *Preprocessor) hasInclude(h header, next bool) int {
	_, found := p.search(h, next)
	return int(truth(found).bits)
}

func (p *Preprocessor) isIdentifier(name string) bool {
	return name != "" && p.table.Classify(p.table.Intern(name)) == token.Ident
}

// scopedName splits name or scope::name off tokens, without the underscores
// that may surround either part.
func (p *Preprocessor) scopedName(tokens []token.Token) (scope, name string, rest []token.Token) {
	switch {
	case len(tokens) == 0:
		return "", "", nil
	case len(tokens) >= 3 && tokens[1].Kind == token.ColonColon:
		return bareName(p.word(tokens[0])), bareName(p.word(tokens[2])), tokens[3:]
	}
	return "", bareName(p.word(tokens[0])), tokens[1:]
}

func bareName(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

func (p *Preprocessor) hasAttribute(operand []token.Token) int {
	scope, name, _ := p.scopedName(p.appendExpanded(nil, operand))
	return int(truth((scope == "" || scope == "gnu") && p.cfg.HasAttribute != nil && p.cfg.HasAttribute(name)).bits)
}

func (p *Preprocessor) hasCAttribute(operand []token.Token) int {
	if p.cfg.HasCAttribute == nil {
		return 0
	}
	scope, name, _ := p.scopedName(p.appendExpanded(nil, operand))
	return p.cfg.HasCAttribute(scope, name)
}

func (p *Preprocessor) hasWarning(operand []token.Token) int {
	flag, ok := p.stringOperand(operand)
	return int(truth(ok && strings.HasPrefix(flag, "-W") && new(diag.Reporter).SetFlag(flag)).bits)
}

// hasFeature answers __has_feature for a language of the given standard.
func (p *Preprocessor) hasFeature(name string, standard token.Standard) bool {
	c11 := []string{"c_alignas", "c_alignof", "c_atomic", "c_generic_selections", "c_static_assert", "c_thread_local"}
	always := []string{
		"attribute_deprecated_with_message", "attribute_unused_on_fields", "enumerator_attributes",
		"gnu_asm", "gnu_asm_goto_with_outputs", "tls",
	}
	name = bareName(name)
	if p.cfg.HasFeature != nil && p.cfg.HasFeature(name) {
		return true
	}
	return slices.Contains(always, name) || standard >= token.C11 && slices.Contains(c11, name)
}
