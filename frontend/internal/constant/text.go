package constant

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SplitQuoted splits a character constant or string literal into its prefix and
// what stands between its quotes.
func SplitQuoted(text string) (prefix, body string) {
	quote := strings.IndexByte(text, text[len(text)-1])
	return text[:quote], text[quote+1 : len(text)-1]
}

// UnknownEscapeError is an error after which the text is decoded all the
// same: the backslash is dropped.
type UnknownEscapeError struct{ Letter byte }

func (e UnknownEscapeError) Error() string {
	return fmt.Sprintf("unknown escape sequence '\\%c'", e.Letter)
}

// ErrBasicCharacter is an error only before C23 (C17 6.4.3p2). The character is decoded all the same.
var ErrBasicCharacter = errors.New("a universal character name cannot stand for a basic or control character")

// AppendText decodes the body of a literal (C17 6.4.4.4) and appends it as
// little-endian code units of the given size: UTF-8, UTF-16 or UTF-32. A source
// byte that is not UTF-8 stands for itself.
func AppendText(data []byte, body string, size int) (_ []byte, err error) {
	for body != "" {
		switch {
		case body[0] == '\\':
			var problem error
			if data, body, problem = appendEscape(data, body[1:], size); problem != nil {
				err = problem
			}
		case size == 1:
			plain, _, _ := strings.Cut(body, `\`)
			data, body = append(data, plain...), body[len(plain):]
		default:
			r, n := utf8.DecodeRuneInString(body)
			if n == 1 {
				r = rune(body[0])
			}
			data, body = appendRune(data, r, size), body[n:]
		}
	}
	return data, err
}

func appendUnit(data []byte, unit uint64, size int) []byte {
	return Uint64(unit).AppendBytes(data, size)
}

func appendRune(data []byte, r rune, size int) []byte {
	switch {
	case size == 1:
		return utf8.AppendRune(data, r)
	case size == 2 && r > 0xffff:
		high, low := utf16.EncodeRune(r)
		return appendUnit(appendUnit(data, uint64(high), 2), uint64(low), 2)
	}
	return appendUnit(data, uint64(r), size)
}

// appendEscape decodes what follows a backslash, and returns the rest.
func appendEscape(data []byte, text string, size int) (_ []byte, rest string, err error) {
	const letters, meanings = `abeEfnrtv\'"?`, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return appendUnit(data, uint64(meanings[i]), size), text[1:], nil
	}
	var value uint64
	switch letter := text[0]; {
	case letter == 'u' || letter == 'U':
		want := 4
		if letter == 'U' {
			want = 8
		}
		if value, rest = readDigits(text[1:], 16, want); len(text)-len(rest) != 1+want {
			return data, rest, errors.New("incomplete universal character name")
		}
		if value > utf8.MaxRune || !utf8.ValidRune(rune(value)) {
			return data, rest, errors.New("invalid universal character")
		}
		if value < 0xa0 && !strings.ContainsRune("$@`", rune(value)) {
			err = ErrBasicCharacter
		}
		return appendRune(data, rune(value), size), rest, err
	case letter == 'x':
		if value, rest = readDigits(text[1:], 16, len(text)); len(rest) == len(text)-1 {
			return data, rest, errors.New(`\x used with no following hex digits`)
		}
	case digitValue(letter) < 8:
		value, rest = readDigits(text, 8, 3)
	default:
		return data, text, UnknownEscapeError{letter}
	}
	if value>>(8*size) != 0 {
		err = errors.New("escape sequence out of range")
	}
	return appendUnit(data, value, size), rest, err
}

// readDigits reads up to most digits. A value that is too large for any code unit stays so.
func readDigits(text string, base, most int) (value uint64, rest string) {
	end := min(skipDigits(text, 0, base), most)
	for i := range end {
		value = min(value*uint64(base)+uint64(digitValue(text[i])), 1<<32)
	}
	return value, text[end:]
}
