package analysis

import (
	"math/rand/v2"
	"testing"

	"gocc/ir"
)

func TestSumsAreEqualIfTheirDifferenceIsZero(t *testing.T) {
	values := ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, []*ir.Type{ir.I32, ir.I32}, false)).Params
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() Sum {
		s := Sum{Const: random.Int64N(2)}
		for range random.IntN(4) {
			s = s.Plus(random.Int64N(3)-1, Sum{Terms: []Term{{values[random.IntN(2)], random.IntN(2) == 0, 1}}})
		}
		return s
	}
	for range 10000 {
		if a, b := pick(), pick(); a.Equal(b) != a.Plus(-1, b).IsZero() {
			t.Fatalf("Equal is %t for %v and %v", a.Equal(b), a, b)
		}
	}
}
