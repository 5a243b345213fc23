package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"gocc/ir/diag"
	"gocc/ir/internal/lexical"
)

// A tokenKind is one of these, or else the punctuation character itself.
type tokenKind byte

const (
	endOfFile tokenKind = iota
	wordToken           // a keyword, type or number
	labelToken
	stringToken
	localName  tokenKind = '%'
	globalName tokenKind = '@'
	comdatName tokenKind = '$'
	hashName   tokenKind = '#' // an attribute group, or a debug record
	bangName   tokenKind = 'm' // a metadata name or number
)

type token struct {
	kind       tokenKind
	text       string // without sigil, quotes, escapes or colon
	start, end int
}

// A lexer holds the current token of a text, and reports errors in it.
type lexer struct {
	source string
	base   diag.Pos
	rep    *diag.Reporter
	tok    token
}

// failure is the panic that unwinds the reader from its first error.
type failure struct{}

func (l *lexer) failAt(offset int, format string, args ...any) {
	l.rep.Errorf(l.base+diag.Pos(offset), format, args...)
	panic(failure{})
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.tok.start, format, args...) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// seek makes the token at offset the current one.
func (l *lexer) seek(offset int) {
	l.tok.end = offset
	l.advance()
}

// next moves on by one token, and returns the one that it leaves.
func (l *lexer) next() token {
	left := l.tok
	l.advance()
	return left
}

// advance moves on by one token. A large module has millions, most of them after one space or none.
func (l *lexer) advance() {
	s, i := l.source, l.tok.end
	if i < len(s) && s[i] == ' ' {
		i++
	}
	if i < len(s) && (s[i] <= ' ' || nesting[s[i]] == mayStartComment) {
		i = l.skipSpace(i)
	}
	t := &l.tok
	t.start = i
	if i == len(s) {
		t.kind, t.text, t.end = endOfFile, "", i
		return
	}
	switch c := s[i]; {
	case c == '%' || c == '@' || c == '$' || c == '#':
		t.kind = tokenKind(c)
		t.text, t.end = l.name(i + 1)
	case lexical.IsNameByte(c) || c == '"':
		t.kind = wordToken
		if c == '"' {
			t.kind = stringToken
		}
		t.text, t.end = l.name(i)
		if t.end < len(s) && s[t.end] == ':' {
			t.kind, t.end = labelToken, t.end+1
		}
	case c == '!' && i+1 < len(s) && lexical.IsNameByte(s[i+1]):
		t.kind = bangName
		t.text, t.end = l.name(i + 1)
	case c < ' ' || c >= utf8.RuneSelf:
		l.refuseByte(i)
	default:
		t.kind, t.text, t.end = tokenKind(c), "", i+1
	}
}

func (l *lexer) refuseByte(i int) {
	if r, _ := utf8.DecodeRuneInString(l.source[i:]); r >= utf8.RuneSelf && r != utf8.RuneError {
		l.failAt(i, "unexpected character %#U; a name that has it needs quotes", r)
	}
	l.failAt(i, "unexpected byte 0x%02X", l.source[i])
}

func (l *lexer) skipSpace(i int) int {
	for s := l.source; i < len(s); i++ {
		switch s[i] {
		case ' ', '\n', '\t', '\r':
		case ';':
			n := strings.IndexAny(s[i:], "\n\r")
			if n < 0 {
				return len(s)
			}
			i += n
		case '/':
			if !strings.HasPrefix(s[i:], "/*") {
				return i
			}
			n := strings.Index(s[i+2:], "*/")
			if n < 0 {
				l.failAt(i, "unterminated comment")
			}
			i += n + len("/**/") - 1
		default:
			return i
		}
	}
	return i
}

// name scans the plain or quoted name at start.
func (l *lexer) name(start int) (text string, end int) {
	s := l.source
	if start < len(s) && s[start] == '"' {
		end = l.closingQuote(start)
		return lexical.Unescape(s[start+1 : end]), end + 1
	}
	// The plus is for exponents.
	for end = start; end < len(s) && (lexical.IsNameByte(s[end]) || s[end] == '+'); {
		end++
	}
	if end == start {
		l.failAt(start, "expected a name")
	}
	return s[start:end], end
}

func (l *lexer) closingQuote(opening int) int {
	n := strings.IndexByte(l.source[opening+1:], '"')
	if n < 0 {
		l.failAt(opening, "unterminated string")
	}
	return opening + 1 + n
}

func (l *lexer) is(kind tokenKind) bool { return l.tok.kind == kind }

// word returns the current token's text if it is a word, and otherwise "".
func (l *lexer) word() string {
	if l.tok.kind != wordToken {
		return ""
	}
	return l.tok.text
}

func (l *lexer) accept(kind tokenKind) bool {
	if l.tok.kind != kind {
		return false
	}
	l.advance()
	return true
}

func (l *lexer) acceptWord(word string) bool { return l.word() == word && l.accept(wordToken) }

// acceptOneOf consumes a word from names and returns its index, or returns -1.
func (l *lexer) acceptOneOf(names []string) int {
	for i, name := range names {
		if name != "" && l.acceptWord(name) {
			return i
		}
	}
	return -1
}

func (l *lexer) expect(kind tokenKind) token {
	if l.tok.kind != kind {
		what := map[tokenKind]string{
			wordToken: "a word", stringToken: "a string", localName: "a local name",
			globalName: "a global name", comdatName: "a comdat name", bangName: "a metadata name",
		}[kind]
		if what == "" {
			what = "'" + string(rune(kind)) + "'"
		}
		l.fail("expected %s", what)
	}
	return l.next()
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.fail("expected '%s'", word)
	}
}

// count reads a number that is not negative.
func (l *lexer) count() int64 {
	n, err := strconv.ParseUint(l.word(), 10, 63)
	if err != nil {
		l.fail("expected a number that is not negative")
	}
	l.advance()
	return int64(n)
}

// list calls item for each comma-separated item, and consumes the closing token.
func (l *lexer) list(closing tokenKind, item func()) {
	if l.accept(closing) {
		return
	}
	for item(); l.accept(','); {
		item()
	}
	l.expect(closing)
}

// skip moves past one token, or a whole bracketed group. Whole functions are skipped, so a group
// is not split into tokens; what is wrong in it is found if it is ever read.
func (l *lexer) skip() {
	if l.is(endOfFile) {
		l.fail("the file ends before this is complete")
	}
	if nesting[l.tok.kind] != opens {
		l.advance()
		return
	}
	s, depth := l.source, 0
	for i := l.tok.start; i < len(s); i++ {
		switch nesting[s[i]] {
		case opens:
			depth++
		case closes:
			depth--
			if depth == 0 {
				l.seek(i + 1)
				return
			}
		case startsString:
			i = l.closingQuote(i)
		case mayStartComment:
			i = max(i, l.skipSpace(i)-1)
		}
	}
	l.fail("the file ends before this is complete")
}

// What a byte does to the nesting of brackets.
const (
	opens = iota + 1
	closes
	startsString
	mayStartComment
)

var nesting = [256]uint8{
	'(': opens, '[': opens, '{': opens, '<': opens, ')': closes, ']': closes, '}': closes, '>': closes,
	'"': startsString, ';': mayStartComment, '/': mayStartComment,
}

// skipParentheses moves past a parenthesized group, if one is next.
func (l *lexer) skipParentheses() {
	if l.is('(') {
		l.skip()
	}
}

// peek returns the token after the current one.
func (l *lexer) peek() token {
	ahead := *l
	ahead.advance()
	return ahead.tok
}
