package preprocess

import (
	"strings"
	"unicode/utf8"
)

// decodeEscapes returns the characters of a literal's body (C17 6.4.4.4): code
// points if wide is set, and otherwise bytes. Directives need no more than
// this; the checker diagnoses the literals of the program proper.
func decodeEscapes(text string, wide bool) []uint32 {
	var units []uint32
	for text != "" {
		r, size := extendedChar(text)
		switch {
		case size > 1 && wide:
			units = append(units, uint32(r))
		case size > 1:
			for _, b := range utf8.AppendRune(nil, r) {
				units = append(units, uint32(b))
			}
		case text[0] == '\\' && len(text) > 1:
			var unit uint32
			unit, size = escapeSequence(text)
			units = append(units, unit)
		default:
			units = append(units, uint32(text[0]))
		}
		text = text[size:]
	}
	return units
}

// escapeSequence decodes the simple, octal or hexadecimal escape that starts text.
func escapeSequence(text string) (unit uint32, size int) {
	if i := strings.IndexByte("abefnrtv", text[1]); i >= 0 {
		return uint32("\a\b\x1b\f\n\r\t\v"[i]), 2
	}
	digits, size, limit := "01234567", 1, min(len(text), len(`\377`))
	if text[1] == 'x' {
		digits, size, limit = "0123456789abcdef", 2, len(text)
	}
	for ; size < limit; size++ {
		digit := strings.Index(digits, strings.ToLower(text[size:size+1]))
		if digit < 0 {
			break
		}
		unit = unit*uint32(len(digits)) + uint32(digit)
	}
	if size == 1 {
		return uint32(text[1]), 2
	}
	return unit, size
}

// unquote returns the bytes of a string literal.
func unquote(literal string) string {
	var bytes []byte
	for _, unit := range decodeEscapes(betweenQuotes(literal), false) {
		bytes = append(bytes, byte(unit))
	}
	return string(bytes)
}

func betweenQuotes(literal string) string {
	return literal[strings.IndexByte(literal, '"')+1 : len(literal)-1]
}
