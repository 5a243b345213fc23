package preprocess

import (
	"math"
	"strings"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

// A lexer turns one file into preprocessing tokens (translation phases 2 and
// 3). It scans the text as saved, and looks again only at a token that touches
// a line splice.
type lexer struct {
	*scanner
	table *token.Table
	rep   *diag.Reporter

	text   string
	base   diag.Pos
	offset int
	splice int         // the offset of a splice, with none between offset and it
	flags  token.Flags // for the next token

	// inDirective makes the end of the line read as EOF.
	inDirective bool

	keepsComments bool
	comments      []comment // those that have been passed, until they are taken
}

func (l *lexer) pos() diag.Pos { return l.base + diag.Pos(l.offset) }

// next returns the next token. Most are a word or a punctuator of one character, and
// the character after them shows that they need none of the care that scanNext takes.
func (l *lexer) next() token.Token {
	text, start := l.text, l.offset
	if byteAt(text, start) == ' ' {
		start++
		l.flags |= token.Spaced
	}
	c := byteAt(text, start)
	if c <= ' ' {
		l.offset = start
		if c == '\n' && l.inDirective {
			return token.Token{Pos: l.pos()}
		}
		l.skipSpace()
		start = l.offset
		c = byteAt(text, start)
	}
	tok, end := token.Token{Kind: l.simpleKind[c], Flags: l.flags, Pos: l.base + diag.Pos(start)}, start+1
	if tok.Kind == token.Ident {
		end = l.skipIdentBytes(text, end)
	}
	if tok.Kind == token.EOF || mayExtend(tok.Kind, byteAt(text, end)) {
		l.offset = start
		return l.scanNext()
	}
	if tok.Kind == token.Ident {
		tok.ID = uint32(l.table.Intern(text[start:end]))
	}
	l.offset, l.flags = end, 0
	return tok
}

// scanNext is next for any token, and whatever comes before it.
func (l *lexer) scanNext() token.Token {
	for {
		l.skipSpace()
		start := l.offset
		if start == len(l.text) || l.text[start] == '\n' {
			return token.Token{Pos: l.pos()}
		}
		kind, n := l.scan(l.text[start:])
		spelling := l.text[start : start+n]
		if l.splice <= start+n+maxLookahead && l.touchesSplice(start+n) {
			kind, spelling, n = l.scanSpliced()
		}
		l.offset += n
		switch kind {
		case lineComment:
			l.offset = l.lineEnd()
		case blockComment:
			l.skipBlockComment(start)
		default:
			tok := makeToken(l.table, kind, spelling)
			tok.Pos, tok.Flags = l.base+diag.Pos(start), tok.Flags|l.flags
			l.flags = 0
			return tok
		}
		if l.keepsComments {
			l.keepComment(start)
		}
		l.flags |= token.Spaced
	}
}

// peek returns the next token without consuming it.
func (l *lexer) peek() token.Token {
	tok := l.next()
	l.offset, l.flags = int(tok.Pos-l.base), tok.Flags&^token.Digraph
	return tok
}

func (l *lexer) skipSpace() {
	text, i := l.text, l.offset
	for ; i < len(text); i++ {
		switch c := text[i]; {
		case c > ' ' && c != '\\':
			l.offset = i
			return
		case isBlank(c):
			l.flags |= token.Spaced
		case c == '\n' && !l.inDirective:
			l.flags = token.LineStart
		case c == 0:
			l.flags |= token.Spaced
			if i == 0 || text[i-1] != 0 {
				l.rep.Warnf(l.base+diag.Pos(i), "null-character", "null character ignored")
			}
		default:
			n := spliceLength(text[i:])
			if n == 0 {
				l.offset = i
				return
			}
			if c := text[i+1]; c == ' ' || c == '\t' {
				l.rep.Warnf(l.base+diag.Pos(i), "backslash-newline-escape", "backslash and newline separated by space")
			}
			i += n - 1
		}
	}
	l.offset = i
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' }

// spliceLength returns the length of the line splice that starts text, or 0.
// As in gcc, blanks may come between the backslash and the newline.
func spliceLength(text string) int {
	if byteAt(text, 0) != '\\' {
		return 0
	}
	n := 1
	for isBlank(byteAt(text, n)) {
		n++
	}
	if byteAt(text, n) != '\n' {
		return 0
	}
	return n + 1
}

// beforeSplices returns end moved back over any splices that finish there.
func beforeSplices(text string, end int) int {
	for end > 0 && text[end-1] == '\n' {
		i := end - 2
		for i >= 0 && isBlank(text[i]) {
			i--
		}
		if i < 0 || text[i] != '\\' {
			break
		}
		end = i
	}
	return end
}

// touchesSplice reports whether a splice could change the token that starts at
// l.offset and seems to finish at end.
func (l *lexer) touchesSplice(end int) bool {
	if l.splice <= l.offset {
		l.splice = findSplice(l.text, l.offset)
	}
	return l.splice <= end || l.splice <= end+maxLookahead && l.text[end] > ' '
}

func findSplice(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '\\')
		if i < 0 {
			return math.MaxInt
		}
		if from += i; spliceLength(text[from:]) > 0 {
			return from
		}
		from++
	}
}

// scanSpliced scans a token in a copy of the text without splices, and returns
// its spelling and its length in the file. The copy grows only as far as the
// token needs, since a logical line may be most of the file.
func (l *lexer) scanSpliced() (kind token.Kind, spelling string, length int) {
	text := l.text[l.offset:]
	for size := 32; ; size *= 4 {
		window, _ := unsplice(text, size)
		kind, n := l.scan(window)
		if n+len(`\U00000000`) < size {
			_, length = unsplice(text, n)
			return kind, window[:n], length
		}
	}
}

// unsplice returns the first n bytes of text that are not part of a splice,
// and how many bytes of text they span.
func unsplice(text string, n int) (string, int) {
	kept, i := make([]byte, 0, n), 0
	for i < len(text) && len(kept) < n {
		if skip := spliceLength(text[i:]); skip > 0 {
			i += skip
		} else {
			kept = append(kept, text[i])
			i++
		}
	}
	return string(kept), i
}

// lineEnd returns the offset of the first newline to come that is no part of a splice, or else that of the end.
func (l *lexer) lineEnd() int {
	for end := l.offset; ; end++ {
		i := strings.IndexByte(l.text[end:], '\n')
		if i < 0 {
			return len(l.text)
		}
		end += i
		if beforeSplices(l.text, end+1) > end {
			return end
		}
	}
}

// skipBlockComment moves past the comment opened at start, from just after
// its opening.
func (l *lexer) skipBlockComment(start int) {
	for body := l.offset; ; {
		i := strings.IndexByte(l.text[l.offset:], '/')
		if i < 0 {
			l.rep.Errorf(l.base+diag.Pos(start), "unterminated /* comment")
			l.offset = len(l.text)
			return
		}
		before := beforeSplices(l.text, l.offset+i)
		l.offset += i + 1
		if before > body && l.text[before-1] == '*' {
			return
		}
		if byteAt(l.text, l.offset) == '*' && byteAt(l.text, l.offset+1) != '/' {
			l.rep.Warnf(l.pos()-1, "comment", "'/*' within block comment")
		}
	}
}

// skipLine moves to the end of the logical line without making tokens.
func (l *lexer) skipLine() {
	if byteAt(l.text, l.offset) == '\n' {
		return
	}
	// Only a comment can carry a line past its newline, and literals matter only in that they can hide one.
	if end := l.lineEnd(); strings.IndexByte(l.text[l.offset:end], '/') < 0 {
		l.offset = end
		return
	}
	for text := l.text; l.offset < len(text); {
		switch start := l.offset; text[start] {
		case '\n':
			return
		case '\\':
			l.offset += max(1, spliceLength(text[start:]))
		case '/', '"', '\'':
			kind, n := l.scan(text[start:])
			if l.touchesSplice(start + n) {
				kind, _, n = l.scanSpliced()
			}
			if text[start] == '\'' && l.digitSeparators && inNumber(text[:start]) {
				n = 1
			}
			l.offset += n
			switch kind {
			case lineComment:
				l.offset = l.lineEnd()
			case blockComment:
				l.skipBlockComment(start)
			}
		default:
			l.offset++
		}
	}
}

// inNumber reports whether text ends in the middle of a number.
func inNumber(text string) bool {
	rest := strings.TrimRight(text, "0123456789abcdefABCDEFxX")
	return len(rest) < len(text) && (isDigit(text[len(rest)]) || strings.HasSuffix(rest, "'"))
}

// skipToDirective moves past the next # that starts a line, and reports
// whether there was one. The lexer must be at the end of a line.
func (l *lexer) skipToDirective() bool {
	for l.offset < len(l.text) {
		l.offset++
		l.skipSpace()
		// Only a comment or a digraph can stand between here and a #.
		if c := byteAt(l.text, l.offset); (c == '#' || c == '/' || c == '%') && l.next().Kind == token.Hash {
			return true
		}
		l.skipLine()
	}
	return false
}

// headerName scans <name> or "name", in which a backslash or // is nothing
// special (C17 6.4.7). If neither comes next it consumes nothing.
func (l *lexer) headerName() (header, bool) {
	pos := l.peek().Pos
	start, closing := l.offset, byte('"')
	switch byteAt(l.text, start) {
	case '<':
		closing = '>'
	case '"':
	default:
		return header{}, false
	}
	name := make([]byte, 0, 64)
	for i := start + 1; i < len(l.text) && l.text[i] != '\n'; i++ {
		if n := spliceLength(l.text[i:]); n > 0 {
			i += n - 1
		} else if l.text[i] == closing {
			l.offset = i + 1
			return header{string(name), closing == '>', pos}, true
		} else {
			name = append(name, l.text[i])
		}
	}
	return header{}, false
}
