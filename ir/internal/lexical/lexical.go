// Package lexical owns how LLVM's assembly language spells names, strings and floats.
package lexical

import (
	"math"
	"strconv"
	"strings"
)

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsNameByte reports whether c may stand in a name without quotes.
func IsNameByte(c byte) bool { return nameBytes[c] }

var nameBytes = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-$" {
		set[c] = true
	}
	return set
}()

// AppendName appends name, in quotes if it needs them.
func AppendName(out []byte, name string) []byte {
	for i := range len(name) {
		if !IsNameByte(name[i]) || i == 0 && isDigit(name[i]) {
			return AppendQuoted(out, name)
		}
	}
	return append(out, name...)
}

// AppendQuoted appends text as a string.
func AppendQuoted[T string | []byte](out []byte, text T) []byte {
	const hex = "0123456789ABCDEF"
	out = append(out, '"')
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = append(out, '\\', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// Unescape returns the bytes that the inside of a string stands for.
func Unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && strings.HasPrefix(text[i+1:], `\`) {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// A double's fraction has this many more bits than a float's.
const extraFractionBits = 52 - 23

// WidenFloat converts exactly, where the processor would make a signalling NaN quiet.
func WidenFloat(bits uint32) uint64 {
	if x := float64(math.Float32frombits(bits)); !math.IsNaN(x) {
		return math.Float64bits(x)
	}
	return uint64(bits>>31)<<63 | 0x7ff<<52 | uint64(bits&(1<<23-1))<<extraFractionBits
}

// NarrowFloat undoes WidenFloat, and reports whether nothing was lost.
func NarrowFloat(double uint64) (uint64, bool) {
	x := math.Float64frombits(double)
	bits := math.Float32bits(float32(x))
	if math.IsNaN(x) {
		bits = uint32(double>>63)<<31 | 0xff<<23 | uint32(double>>extraFractionBits)&(1<<23-1)
	}
	return uint64(bits), WidenFloat(bits) == double
}
