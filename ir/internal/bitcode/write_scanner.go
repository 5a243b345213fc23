package bitcode

import (
	"strconv"
	"strings"

	"gocc/ir/internal/lexical"
)

// A scanner splits what package text prints into tokens. It knows only that printer's habits:
// the forgiving reader of hand-written text is that package's.
type scanner struct {
	source      string
	tok         string // with its sigil and quotes; "\n" at the end of a line, and "" at the end of the text
	start       int    // of tok
	previousEnd int
}

// seek makes the token at offset the current one.
func (s *scanner) seek(offset int) {
	s.start, s.tok = offset, ""
	s.next()
}

// next moves on by one token, and returns the one that it leaves.
func (s *scanner) next() string {
	left := s.tok
	s.previousEnd = s.start + len(left)
	rest := strings.TrimLeft(s.source[s.previousEnd:], " ")
	if strings.HasPrefix(rest, ";") {
		rest = rest[strings.IndexByte(rest, '\n'):]
	}
	s.start, s.tok = len(s.source)-len(rest), rest[:tokenLength(rest)]
	return left
}

func tokenLength(text string) int {
	if text == "" {
		return 0
	}
	n := 0
	if strings.IndexByte("%@$!#", text[0]) >= 0 {
		n++
	}
	if n < len(text) && text[n] == '"' {
		return n + strings.IndexByte(text[n+1:], '"') + len(`""`)
	}
	for n < len(text) && (lexical.IsNameByte(text[n]) || text[n] == '+') { // the plus is for exponents
		n++
	}
	return max(n, 1)
}

// unexpected fails at something that the printer has learnt to say, and this package has not.
func (s *scanner) unexpected(what string) {
	line, _, _ := strings.Cut(s.source[strings.LastIndexByte(s.source[:s.previousEnd], '\n')+1:], "\n")
	fail("cannot write bitcode for '%s' in: %s", what, strings.TrimSpace(line))
}

func (s *scanner) accept(tok string) bool {
	if s.tok != tok {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(tokens ...string) {
	for _, tok := range tokens {
		if !s.accept(tok) {
			s.unexpected(s.tok)
		}
	}
}

func (s *scanner) startsWith(c byte) bool { return s.tok != "" && s.tok[0] == c }

// since returns the text from an offset to the end of the last token that was consumed.
func (s *scanner) since(start int) string { return s.source[start:s.previousEnd] }

// detour runs read on the text at offset, and comes back.
func (s *scanner) detour(offset int, read func()) {
	saved := *s
	s.seek(offset)
	read()
	*s = saved
}

// list calls item for each comma-separated item, and consumes the closing token.
func (s *scanner) list(closing string, item func()) {
	for more := s.tok != closing; more; more = s.accept(",") {
		item()
	}
	s.expect(closing)
}

// moreOperands consumes a comma that is followed by an operand, not by an alignment or attachment.
func (s *scanner) moreOperands() bool {
	rest := s.source[s.start:]
	return !strings.HasPrefix(rest, ", !") && !strings.HasPrefix(rest, ", align ") && s.accept(",")
}

func (s *scanner) count() uint64 {
	n, err := strconv.ParseUint(s.tok, 10, 64)
	if err != nil {
		s.unexpected(s.tok)
	}
	s.next()
	return n
}

// quoted reads a string.
func (s *scanner) quoted() string { return unquoted(s.next()) }

// unquoted returns the bytes of a string, or of a name without its sigil.
func unquoted(tok string) string {
	if inside, ok := strings.CutPrefix(tok, `"`); ok {
		return lexical.Unescape(strings.TrimSuffix(inside, `"`))
	}
	return tok
}

// acceptWord consumes a word of v, if one is next, and returns its number.
func (s *scanner) acceptWord(v vocabulary) (n uint64, ok bool) {
	n, ok = v.numbers[s.tok]
	if ok {
		s.next()
	}
	return n, ok
}

// optionalWord is for a vocabulary in which 0 goes without saying.
func (s *scanner) optionalWord(v vocabulary) uint64 {
	n, _ := s.acceptWord(v)
	return n
}

func (s *scanner) word(v vocabulary) uint64 {
	n, ok := s.acceptWord(v)
	if !ok {
		s.unexpected(s.tok)
	}
	return n
}

// flags reads any words of a set, with or without bars between them.
func (s *scanner) flags(set flagSet) (bits uint64) {
	for i := 0; i < len(set); i++ {
		if s.accept(set[i].word) {
			bits |= set[i].bits
			s.accept("|")
			i = -1 // the words may come in any order
		}
	}
	return bits
}
