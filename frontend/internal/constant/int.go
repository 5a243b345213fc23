// Package constant holds the values of arithmetic constants, exactly as the
// target computes them, and decodes the literals that spell them.
package constant

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Int is a 128-bit two's complement integer. Arithmetic wraps; a narrower value
// is kept sign- or zero-extended by [Int.Wrap].
type Int struct{ Lo, Hi uint64 }

// Int64 returns v, sign-extended.
func Int64(v int64) Int { return Int{uint64(v), uint64(v >> 63)} }

// Uint64 returns v, zero-extended.
func Uint64(v uint64) Int { return Int{Lo: v} }

// Bool returns 1 or 0.
func Bool(b bool) Int {
	if b {
		return Int{Lo: 1}
	}
	return Int{}
}

// IntFromBytes returns the little-endian integer in b, zero-extended.
func IntFromBytes(b []byte) Int {
	var all [16]byte
	copy(all[:], b)
	return Int{binary.LittleEndian.Uint64(all[:]), binary.LittleEndian.Uint64(all[8:])}
}

// IntFromBig returns the low 128 bits of v.
func IntFromBig(v *big.Int) Int {
	var x Int
	if words := v.Bits(); len(words) > 1 {
		x = Int{uint64(words[0]), uint64(words[1])}
	} else if len(words) > 0 {
		x.Lo = uint64(words[0])
	}
	if v.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Bytes returns x in little-endian order.
func (x Int) Bytes() (b [16]byte) {
	binary.LittleEndian.PutUint64(b[:], x.Lo)
	binary.LittleEndian.PutUint64(b[8:], x.Hi)
	return b
}

// Big returns the number that x stands for.
func (x Int) Big(signed bool) *big.Int {
	if signed && x.IsNegative() {
		v := x.Neg().Big(false)
		return v.Neg(v)
	}
	return new(big.Int).SetBits([]big.Word{big.Word(x.Lo), big.Word(x.Hi)})
}

// Int64 returns the low 64 bits of x.
func (x Int) Int64() int64 { return int64(x.Lo) }

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.Lo|x.Hi == 0 }

// IsNegative reports whether x is below zero when it is read as signed.
func (x Int) IsNegative() bool { return int64(x.Hi) < 0 }

// Wrap reduces x to a type of the given width.
func (x Int) Wrap(width int, signed bool) Int {
	switch {
	case width > 64:
		return x.Shl(uint(128-width)).Shr(uint(128-width), signed)
	case signed:
		return Int64(int64(x.Lo) << (64 - width) >> (64 - width))
	}
	return Int{Lo: x.Lo << (64 - width) >> (64 - width)}
}

// Fits reports whether a type of the given width can hold x.
func (x Int) Fits(width int, signed bool) bool { return x.Wrap(width, signed) == x }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int, signed bool) int {
	switch {
	case x.Hi == y.Hi:
		return cmp.Compare(x.Lo, y.Lo)
	case signed:
		return cmp.Compare(int64(x.Hi), int64(y.Hi))
	}
	return cmp.Compare(x.Hi, y.Hi)
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi + y.Hi + carry}
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi - y.Hi - borrow}
}

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int{lo, hi + x.Hi*y.Lo + x.Lo*y.Hi}
}

// QuoRem returns x / y, rounded towards zero, and x % y. y must not be 0.
func (x Int) QuoRem(y Int, signed bool) (quo, rem Int) {
	if x.Hi|y.Hi == 0 {
		return Int{Lo: x.Lo / y.Lo}, Int{Lo: x.Lo % y.Lo}
	}
	q, r := new(big.Int).QuoRem(x.Big(signed), y.Big(signed), new(big.Int))
	return IntFromBig(q), IntFromBig(r)
}

// And returns x & y.
func (x Int) And(y Int) Int { return Int{x.Lo & y.Lo, x.Hi & y.Hi} }

// Or returns x | y.
func (x Int) Or(y Int) Int { return Int{x.Lo | y.Lo, x.Hi | y.Hi} }

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int { return Int{x.Lo ^ y.Lo, x.Hi ^ y.Hi} }

// Not returns ~x.
func (x Int) Not() Int { return Int{^x.Lo, ^x.Hi} }

// Shl returns x << n.
func (x Int) Shl(n uint) Int {
	if n >= 64 {
		return Int{0, x.Lo << (n - 64)}
	}
	return Int{x.Lo << n, x.Hi<<n | x.Lo>>(64-n)}
}

// Shr returns x >> n.
func (x Int) Shr(n uint, signed bool) Int {
	switch {
	case signed && x.IsNegative():
		return x.Not().Shr(n, false).Not()
	case n >= 64:
		return Int{x.Hi >> (n - 64), 0}
	}
	return Int{x.Lo>>n | x.Hi<<(64-n), x.Hi >> n}
}

// Mask returns the number whose low n bits are set.
func Mask(n int) Int { return Int64(-1).Shl(uint(n)).Not() }
