package constant

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"gocc/ir"
)

// Number is a decoded integer or floating constant (C17 6.4.4.1, 6.4.4.2).
type Number struct {
	Int       Int
	Precise   bool      // C23's suffix wb
	Float     *ir.Value // nil for an integer
	Decimal   bool
	Unsigned  bool
	Longs     int  // how many Ls an integer's suffix has
	Imaginary bool // GNU C's suffix i or j
}

// ParseNumber decodes a preprocessing number.
func ParseNumber(text string) (Number, error) {
	if value, ok := smallDecimal(text); ok {
		return Number{Int: Int64(value), Decimal: value != 0}, nil
	}
	text = strings.ReplaceAll(text, "'", "")
	base, start := 10, 0
	if len(text) > 2 && text[0] == '0' {
		switch lower(text[1]) {
		case 'x':
			base, start = 16, 2
		case 'b':
			base, start = 2, 2
		case 'o':
			base, start = 8, 2
		}
	}
	end := skipDigits(text, start, max(base, 10))
	if end < len(text) && base >= 10 && (text[end] == '.' || lower(text[end]) == exponentLetter(base)) {
		return parseFloat(text, start, base)
	}
	if end == start {
		return Number{}, fmt.Errorf("invalid suffix '%s' on integer constant", text[1:])
	}
	if base == 10 && text[0] == '0' {
		base = 8
	}
	n := Number{Decimal: base == 10}
	for i := start; i < end; i++ {
		if digitValue(text[i]) >= base {
			return n, fmt.Errorf("invalid digit '%c' in base-%d constant", text[i], base)
		}
	}
	if err := n.readIntegerSuffix(text[end:]); err != nil {
		return n, err
	}
	value, err := strconv.ParseUint(text[start:end], base, 64)
	switch {
	case err == nil:
		n.Int = Uint64(value)
	case n.Precise:
		exact, _ := new(big.Int).SetString(text[start:end], base)
		n.Int = IntFromBig(exact)
	default:
		return n, errors.New("integer literal is too large to be represented in any integer type")
	}
	return n, nil
}

// smallDecimal returns the value of the commonest kind of constant: 0, or a few decimal digits with no suffix.
func smallDecimal(text string) (value int64, ok bool) {
	const mostDigits = 18 // of which any number fits
	if len(text) > mostDigits || len(text) > 1 && text[0] == '0' {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = 10*value + int64(digit)
	}
	return value, true
}

func (n *Number) readIntegerSuffix(suffix string) error {
	for rest := suffix; rest != ""; rest = rest[1:] {
		switch letter := lower(rest[0]); {
		case letter == 'u' && !n.Unsigned:
			n.Unsigned = true
		case letter == 'l' && n.Longs == 0 && !n.Precise:
			if n.Longs = 1; len(rest) > 1 && rest[1] == rest[0] {
				n.Longs, rest = 2, rest[1:]
			}
		case (letter == 'i' || letter == 'j') && !n.Imaginary && !n.Precise:
			n.Imaginary = true
		case (strings.HasPrefix(rest, "wb") || strings.HasPrefix(rest, "WB")) && n.Longs == 0 && !n.Precise && !n.Imaginary:
			n.Precise, rest = true, rest[1:]
		default:
			return fmt.Errorf("invalid suffix '%s' on integer constant", suffix)
		}
	}
	return nil
}

func lower(b byte) byte { return b | 0x20 }

// digitValue returns more than any base for a byte that is no digit.
func digitValue(b byte) int {
	switch {
	case '0' <= b && b <= '9':
		return int(b - '0')
	case 'a' <= lower(b) && lower(b) <= 'f':
		return int(lower(b)-'a') + 10
	}
	return 99
}

func skipDigits(text string, i, base int) int {
	for i < len(text) && digitValue(text[i]) < base {
		i++
	}
	return i
}

func exponentLetter(base int) byte {
	if base == 16 {
		return 'p'
	}
	return 'e'
}

func parseFloat(text string, start, base int) (Number, error) {
	end := skipDigits(text, start, base)
	whole, fraction, exponent := text[start:end], "", int64(0)
	if text[end] == '.' {
		point := end
		end = skipDigits(text, point+1, base)
		fraction = text[point+1 : end]
	}
	if end < len(text) && lower(text[end]) == exponentLetter(base) {
		sign := end + 1
		digits := sign
		if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
			digits++
		}
		if end = skipDigits(text, digits, 10); end == digits {
			return Number{}, errors.New("exponent has no digits")
		}
		exponent, _ = strconv.ParseInt(text[sign:end], 10, 32) // out of range, it saturates
	} else if base == 16 {
		return Number{}, errors.New("hexadecimal floating constant requires an exponent")
	}
	if whole == "" && fraction == "" {
		return Number{}, errors.New("floating constant has no digits")
	}

	suffix := strings.ToLower(text[end:])
	plain := strings.Trim(suffix, "ij")
	n := Number{Imaginary: len(plain) == len(suffix)-1}
	t, known := floatSuffixes[plain]
	switch {
	case !known || len(plain) < len(suffix)-1:
		return n, fmt.Errorf("invalid suffix '%s' on floating constant", text[end:])
	case t == nil:
		return n, fmt.Errorf("floating constants with suffix '%s' are not supported", text[end:])
	case t != ir.Float && t != ir.Double:
		n.Float = exactFloat(t, whole+fraction, base, exponent, int64(len(fraction)))
	default:
		x, _ := strconv.ParseFloat(text[:end], t.Bits) // out of range, it is infinite
		n.Float = ir.ConstFloat(t, x)
	}
	return n, nil
}

// floatSuffixes has nil for the types that are not supported.
var floatSuffixes = map[string]*ir.Type{
	"": ir.Double, "d": ir.Double, "f": ir.Float, "l": ir.X86FP80, "w": ir.X86FP80, "q": ir.FP128,
	"f16": ir.Half, "f32": nil, "f64": nil, "f128": nil, "f32x": nil, "f64x": nil, "df": nil, "dd": nil, "dl": nil,
}

// exactFloat rounds digits, of which the last are a fraction, times a power of ten or two.
func exactFloat(t *ir.Type, digits string, base int, exponent, fractionDigits int64) *ir.Value {
	num, _ := new(big.Int).SetString(digits, base)
	if num.Sign() == 0 {
		return ir.Zero(t)
	}
	radix := int64(10)
	if base == 16 {
		radix, fractionDigits = 2, 4*fractionDigits
	}
	// Beyond this, the result is zero or infinite whatever the exponent is.
	limit := 17000 + int64(num.BitLen())
	exponent = min(max(exponent-fractionDigits, -limit), limit)
	scale := new(big.Int).Exp(big.NewInt(radix), big.NewInt(max(exponent, -exponent)), nil)
	if exponent < 0 {
		return ir.ConstRatio(t, num, scale)
	}
	return ir.ConstRatio(t, num.Mul(num, scale), big.NewInt(1))
}
