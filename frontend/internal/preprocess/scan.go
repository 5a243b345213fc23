package preprocess

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gocc/frontend/internal/token"
)

// Kinds that never leave this package.
const (
	lineComment  = token.NumKinds + iota // the opening //
	blockComment                         // the opening /*
	escapedIdent                         // an identifier with a universal character name in it
	parameter                            // in a macro's body; ID is its index
	vaOpt                                // in a macro's body; ID is the index of its closing parenthesis
	placemarker                          // an empty operand of ## (C17 6.10.3.3p2)
)

// maxLookahead is how many bytes past a token can decide where it ends, as in
// "%:" followed by "%:". A universal character name is rescanned regardless.
const maxLookahead = 2

// A scanner recognizes single tokens in text that has no line splices.
type scanner struct {
	identBytes [256]bool // the ASCII characters of identifiers
	// simpleKind is Ident for a character that starts a word, the kind that a
	// punctuator's first character has alone, and otherwise EOF.
	simpleKind [256]token.Kind

	digitSeparators bool
	unicodePrefixes bool // u"", U"" and u8""
	utf8Chars       bool // u8''
	assembler       bool // a lone quote is a token by itself
}

func newScanner(cfg *Config) *scanner {
	lang := cfg.Language
	s := &scanner{
		digitSeparators: lang.Standard >= token.C23,
		unicodePrefixes: lang.Standard >= token.C11 || lang.GNU && lang.Standard >= token.C99,
		utf8Chars:       lang.Standard >= token.C23,
		assembler:       cfg.Assembler,
	}
	for c := range byte(utf8.RuneSelf) {
		s.identBytes[c] = isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' && !cfg.Assembler
		s.simpleKind[c] = punctuators[c].alone
		if s.identBytes[c] && !isDigit(c) {
			s.simpleKind[c] = token.Ident
		}
	}
	return s
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// byteAt returns text[i], or 0 past the end.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// scan returns the kind and length of the longest token that starts text
// (C17 6.4p4), which must not be empty or start with white space.
func (s *scanner) scan(text string) (token.Kind, int) {
	switch c := text[0]; {
	case isDigit(c), c == '.' && isDigit(byteAt(text, 1)):
		return token.Number, s.number(text)
	case s.identBytes[c], c >= utf8.RuneSelf, c == '\\':
		return s.word(text)
	case c == '"', c == '\'':
		return s.quoted(text, 0)
	}
	return punctuator(text)
}

// word scans an identifier, or a literal with an encoding prefix.
func (s *scanner) word(text string) (token.Kind, int) {
	kind, n := token.Ident, 0
	for {
		n = s.skipIdentBytes(text, n)
		c := byteAt(text, n)
		if (c == '"' || c == '\'') && s.isPrefix(text[:n], c) {
			return s.quoted(text, n)
		}
		if c < utf8.RuneSelf && c != '\\' {
			return kind, n
		}
		r, size := extendedChar(text[n:])
		switch {
		case inIdentifier(r):
			n += size
			if c == '\\' {
				kind = escapedIdent
			}
		case n == 0:
			return token.Other, size
		default:
			return kind, n
		}
	}
}

// skipIdentBytes returns the offset of the first character from i on that is not one of identBytes.
func (s *scanner) skipIdentBytes(text string, i int) int {
	for uint(i) < uint(len(text)) && s.identBytes[text[i]] {
		i++
	}
	return i
}

// mayExtend reports whether c may be more of the token that so far seems to be of a simple kind.
func mayExtend(kind token.Kind, c byte) bool {
	switch kind {
	case token.Ident: // as a splice, a universal character name, a literal after its prefix, or UTF-8
		return c == '\\' || c == '"' || c == '\'' || c >= utf8.RuneSelf
	case token.LParen, token.RParen, token.Comma, token.Semi:
		return false
	}
	return continuesPunctuator[c] || kind == token.Dot && isDigit(c)
}

// continuesPunctuator holds what can be second in a punctuator or at the start of a comment, and the start of a splice.
var continuesPunctuator = [256]bool{
	'=': true, '+': true, '-': true, '&': true, '|': true, '<': true, '>': true,
	':': true, '%': true, '#': true, '.': true, '/': true, '*': true, '\\': true,
}

func (s *scanner) isPrefix(word string, quote byte) bool {
	switch word {
	case "L":
		return true
	case "u", "U":
		return s.unicodePrefixes
	case "u8":
		return quote == '"' && s.unicodePrefixes || s.utf8Chars
	}
	return false
}

// extendedChar decodes the UTF-8 sequence or universal character name that
// starts text. If there is none it returns utf8.RuneError and 1.
func extendedChar(text string) (rune, int) {
	if text[0] != '\\' {
		return utf8.DecodeRuneInString(text)
	}
	size := len(`\u0000`)
	if byteAt(text, 1) == 'U' {
		size = len(`\U00000000`)
	}
	if byteAt(text, 1)|0x20 == 'u' && size <= len(text) {
		if r, err := strconv.ParseUint(text[2:size], 16, 31); err == nil {
			return rune(r), size
		}
	}
	return utf8.RuneError, 1
}

// inIdentifier approximates C17 D.1. It leaves out the spaces, quotes and
// dashes that arrive with code pasted from a document.
func inIdentifier(r rune) bool {
	return r >= 0xA8 && r != utf8.RuneError &&
		(r == '·' || unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Pc, unicode.So))
}

// unescapeIdent rewrites universal character names as UTF-8.
func unescapeIdent(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := extendedChar(text)
		b.WriteRune(r)
		text = text[size:]
	}
	return b.String()
}

// number scans a preprocessing number (C17 6.4.8).
func (s *scanner) number(text string) int {
	for n := 1; ; n++ {
		switch c := byteAt(text, n); {
		case s.identBytes[c], c == '.':
		case (c == '+' || c == '-') && (text[n-1]|0x20 == 'e' || text[n-1]|0x20 == 'p'):
		case c == '\'' && s.digitSeparators && s.identBytes[byteAt(text, n+1)]:
		default:
			return n
		}
	}
}

// quoted scans a literal whose opening quote is at text[open]. One that is
// not closed is a token of kind Other that takes the rest of the line.
func (s *scanner) quoted(text string, open int) (token.Kind, int) {
	quote, n := text[open], open+1
	for ; n < len(text) && text[n] != '\n'; n++ {
		switch c := text[n]; {
		case c == '\\' && n+1 < len(text) && text[n+1] != '\n':
			n++
		case c == quote && quote == '"':
			return token.StringLit, n + 1
		case c == quote:
			return token.CharLit, n + 1
		}
	}
	if s.assembler {
		n = open + 1
	}
	return token.Other, n
}

func punctuator(text string) (token.Kind, int) {
	first, second := text[0], byteAt(text, 1)
	row := &punctuators[first]
	switch {
	case row.alone == token.EOF:
		return token.Other, 1
	case second == '=' && row.withEquals != token.EOF:
		return row.withEquals, 2
	case second == first && row.doubled != token.EOF:
		if byteAt(text, 2) == '=' && row.doubledWithEquals != token.EOF {
			return row.doubledWithEquals, 3
		}
		return row.doubled, 2
	}
	switch text[:min(2, len(text))] {
	case "->":
		return token.Arrow, 2
	case "/*":
		return blockComment, 2
	case "..":
		if byteAt(text, 2) == '.' {
			return token.Ellipsis, 3
		}
	case "<:":
		return token.LBracket, 2
	case ":>":
		return token.RBracket, 2
	case "<%":
		return token.LBrace, 2
	case "%>":
		return token.RBrace, 2
	case "%:":
		if strings.HasPrefix(text[2:], "%:") {
			return token.HashHash, 4
		}
		return token.Hash, 2
	}
	return row.alone, 1
}

// punctuators gives, for a character c, the kinds of c, c=, cc and cc=.
var punctuators = [256]struct{ alone, withEquals, doubled, doubledWithEquals token.Kind }{
	'[': {alone: token.LBracket},
	']': {alone: token.RBracket},
	'(': {alone: token.LParen},
	')': {alone: token.RParen},
	'{': {alone: token.LBrace},
	'}': {alone: token.RBrace},
	'.': {alone: token.Dot},
	'~': {alone: token.Tilde},
	'?': {alone: token.Question},
	';': {alone: token.Semi},
	',': {alone: token.Comma},
	':': {alone: token.Colon, doubled: token.ColonColon},
	'#': {alone: token.Hash, doubled: token.HashHash},
	'=': {alone: token.Assign, withEquals: token.Eq},
	'!': {alone: token.Not, withEquals: token.NotEq},
	'*': {alone: token.Star, withEquals: token.MulAssign},
	'%': {alone: token.Percent, withEquals: token.RemAssign},
	'^': {alone: token.Caret, withEquals: token.XorAssign},
	'/': {alone: token.Slash, withEquals: token.DivAssign, doubled: lineComment},
	'+': {alone: token.Plus, withEquals: token.AddAssign, doubled: token.Inc},
	'-': {alone: token.Minus, withEquals: token.SubAssign, doubled: token.Dec},
	'&': {alone: token.Amp, withEquals: token.AndAssign, doubled: token.AndAnd},
	'|': {alone: token.Pipe, withEquals: token.OrAssign, doubled: token.OrOr},
	'<': {token.Less, token.LessEq, token.Shl, token.ShlAssign},
	'>': {token.Greater, token.GreaterEq, token.Shr, token.ShrAssign},
}

// makeToken builds the token that scan found, interning its spelling.
func makeToken(table *token.Table, kind token.Kind, spelling string) token.Token {
	tok := token.Token{Kind: kind}
	switch kind {
	case token.Ident:
		tok.ID = uint32(table.Intern(spelling))
	case escapedIdent:
		tok.Kind, tok.ID = token.Ident, uint32(table.Intern(unescapeIdent(spelling)))
	case token.Number, token.CharLit, token.StringLit, token.Other, token.Embed:
		tok.ID = table.InternLiteral(spelling)
	case token.LBracket, token.RBracket, token.LBrace, token.RBrace, token.Hash, token.HashHash:
		if len(spelling) > 1 && spelling[0] != '#' {
			tok.Flags = token.Digraph
		}
	}
	return tok
}
