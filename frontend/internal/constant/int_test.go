package constant

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// TestIntAgreesWithBig tries numbers near the powers of two, where the quick paths end.
func TestIntAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	power := func(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
	number := func() *big.Int {
		v := power([]int{0, 31, 32, 62, 63, 64, 127, 128, random.IntN(200)}[random.IntN(9)])
		v.Add(v, big.NewInt(random.Int64N(5)-2))
		return v.Mul(v, big.NewInt(1-2*random.Int64N(2)))
	}
	for range 5000 {
		a, b, n := number(), number(), 1+random.IntN(140)
		x, y := IntFromBig(a), IntFromBig(b)
		check := func(name string, got Int, want *big.Int) {
			if got != IntFromBig(want) || got.Big().Cmp(want) != 0 || got.IsNegative() != (want.Sign() < 0) {
				t.Fatalf("%s of %v, %v and %d is %v, not %v", name, a, b, n, got, want)
			}
		}
		check("Add", x.Add(y), new(big.Int).Add(a, b))
		check("Sub", x.Sub(y), new(big.Int).Sub(a, b))
		check("Mul", x.Mul(y), new(big.Int).Mul(a, b))
		check("And", x.And(y), new(big.Int).And(a, b))
		check("Xor", x.Xor(y), new(big.Int).Xor(a, b))
		check("Shl", x.Shl(uint(n)), new(big.Int).Lsh(a, uint(n)))
		check("Shr", x.Shr(uint(n)), new(big.Int).Rsh(a, uint(n)))
		check("Cmp", Int64(int64(x.Cmp(y))), big.NewInt(int64(a.Cmp(b))))
		check("AppendBytes", IntFromBytes(x.AppendBytes(nil, n)), new(big.Int).Mod(a, power(8*n)))
		if !y.IsZero() {
			check("Quo", x.Quo(y), new(big.Int).Quo(a, b))
			check("Rem", x.Rem(y), new(big.Int).Rem(a, b))
		}
		reduced := new(big.Int).Mod(a, power(n))
		check("unsigned Wrap", x.Wrap(n, false), reduced)
		if reduced.Bit(n-1) == 1 {
			reduced.Sub(reduced, power(n))
		}
		check("signed Wrap", x.Wrap(n, true), reduced)
	}
}
