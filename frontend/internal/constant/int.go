// Package constant holds the values of arithmetic constants, exactly as the
// target computes them, and decodes the literals that spell them.
package constant

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
)

// Int is an integer of any size, which == compares. Arithmetic is exact, and [Int.Wrap] reduces a result to a type.
// The bitwise operations see a negative number in two's complement, with ones all the way up.
type Int struct {
	low int64 // the low 64 bits
	// high is empty if the number fits in an int64. Otherwise it is the number shifted right by 64 bits, in hexadecimal.
	high string
}

// Int64 returns v.
func Int64(v int64) Int { return Int{low: v} }

// Uint64 returns v.
func Uint64(v uint64) Int {
	if v > math.MaxInt64 {
		return Int{int64(v), "0"}
	}
	return Int{low: int64(v)}
}

// Bool returns 1 or 0.
func Bool(b bool) Int {
	if b {
		return Int{low: 1}
	}
	return Int{}
}

// IntFromBytes returns the unsigned little-endian integer in b.
func IntFromBytes(b []byte) Int {
	if len(b) <= 8 {
		var word [8]byte
		copy(word[:], b)
		return Uint64(binary.LittleEndian.Uint64(word[:]))
	}
	reversed := slices.Clone(b)
	slices.Reverse(reversed)
	return IntFromBig(new(big.Int).SetBytes(reversed))
}

// IntFromWords returns the unsigned integer with the given halves.
func IntFromWords(low, high uint64) Int { return Uint64(high).Shl(64).Or(Uint64(low)) }

// IntFromBig returns v.
func IntFromBig(v *big.Int) Int {
	if v.IsInt64() {
		return Int{low: v.Int64()}
	}
	low := new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64))
	return Int{int64(low.Uint64()), new(big.Int).Rsh(v, 64).Text(16)}
}

// Big returns x.
func (x Int) Big() *big.Int {
	if x.isSmall() {
		return big.NewInt(x.low)
	}
	v, _ := new(big.Int).SetString(x.high, 16)
	return v.Lsh(v, 64).Or(v, new(big.Int).SetUint64(uint64(x.low)))
}

func (x Int) String() string { return x.Big().String() }

func (x Int) isSmall() bool { return x.high == "" }

// AppendBytes appends the low n bytes of x, in little-endian order.
func (x Int) AppendBytes(b []byte, n int) []byte {
	end := len(b) + n
	b = binary.LittleEndian.AppendUint64(b, x.Uint64())
	for len(b) < end {
		x = x.Shr(64)
		b = binary.LittleEndian.AppendUint64(b, x.Uint64())
	}
	return b[:end]
}

// Int64 returns the low 64 bits of x.
func (x Int) Int64() int64 { return x.low }

// Uint64 returns the low 64 bits of x.
func (x Int) Uint64() uint64 { return uint64(x.low) }

// Words returns the low 128 bits of x.
func (x Int) Words() (low, high uint64) { return x.Uint64(), x.Shr(64).Uint64() }

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x == Int{} }

// IsNegative reports whether x is below zero.
func (x Int) IsNegative() bool { return x.isSmall() && x.low < 0 || strings.HasPrefix(x.high, "-") }

// Width returns the bits that x needs, leaving out that of its sign.
func (x Int) Width() int {
	if x.IsNegative() {
		x = x.Not()
	}
	if x.isSmall() {
		return bits.Len64(uint64(x.low))
	}
	return x.Big().BitLen()
}

// Wrap reduces x to a type of the given width.
func (x Int) Wrap(width int, signed bool) Int {
	switch {
	case width <= 64 && signed:
		return Int64(x.low << (64 - width) >> (64 - width))
	case width <= 64:
		return Uint64(uint64(x.low) << (64 - width) >> (64 - width))
	case x.isSmall() && (signed || x.low >= 0):
		return x
	case signed:
		half := Int64(1).Shl(uint(width - 1))
		return x.Add(half).And(Mask(width)).Sub(half)
	}
	return x.And(Mask(width))
}

// Fits reports whether a type of the given width can hold x.
func (x Int) Fits(width int, signed bool) bool { return x.Wrap(width, signed) == x }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int) int {
	if x.isSmall() && y.isSmall() {
		return cmp.Compare(x.low, y.low)
	}
	return x.Big().Cmp(y.Big())
}

// apply computes op, by quick if the operands are small enough that it cannot overflow.
func apply(x, y Int, quickBits int, quick func(x, y int64) int64, op func(z, x, y *big.Int) *big.Int) Int {
	if x.Fits(quickBits, true) && y.Fits(quickBits, true) {
		return Int64(quick(x.low, y.low))
	}
	return IntFromBig(op(new(big.Int), x.Big(), y.Big()))
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	return apply(x, y, 63, func(x, y int64) int64 { return x + y }, (*big.Int).Add)
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	return apply(x, y, 63, func(x, y int64) int64 { return x - y }, (*big.Int).Sub)
}

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	return apply(x, y, 32, func(x, y int64) int64 { return x * y }, (*big.Int).Mul)
}

// Quo returns x / y, rounded towards zero. y must not be 0.
func (x Int) Quo(y Int) Int {
	return apply(x, y, 63, func(x, y int64) int64 { return x / y }, (*big.Int).Quo)
}

// Rem returns x % y. y must not be 0.
func (x Int) Rem(y Int) Int {
	return apply(x, y, 63, func(x, y int64) int64 { return x % y }, (*big.Int).Rem)
}

// And returns x & y.
func (x Int) And(y Int) Int {
	return apply(x, y, 64, func(x, y int64) int64 { return x & y }, (*big.Int).And)
}

// Or returns x | y.
func (x Int) Or(y Int) Int {
	return apply(x, y, 64, func(x, y int64) int64 { return x | y }, (*big.Int).Or)
}

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int {
	return apply(x, y, 64, func(x, y int64) int64 { return x ^ y }, (*big.Int).Xor)
}

// Not returns ~x.
func (x Int) Not() Int { return x.Xor(Int64(-1)) }

// Shl returns x << n.
func (x Int) Shl(n uint) Int {
	if x.isSmall() && x.low<<n>>n == x.low {
		return Int64(x.low << n)
	}
	return IntFromBig(new(big.Int).Lsh(x.Big(), n))
}

// Shr returns x >> n, rounded down.
func (x Int) Shr(n uint) Int {
	if x.isSmall() {
		return Int64(x.low >> n)
	}
	return IntFromBig(new(big.Int).Rsh(x.Big(), n))
}

// Mask returns the number whose low n bits are set.
func Mask(n int) Int { return Int64(-1).Shl(uint(n)).Not() }
