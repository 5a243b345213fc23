package ir

import "testing"

func TestUseKeepsItsIndex(t *testing.T) {
	f := NewModule("").NewFunc("f", FuncType(Void, []*Type{I32, I32}, false))
	x, y := f.Params[0], f.Params[1]
	signature := FuncType(Void, nil, true)
	call := AtEnd(f.NewBlock("entry")).Call(signature, Zero(Ptr), x, y)
	use := y.FirstUse()

	// The operands move several times.
	for n := 3; n < 40; n++ {
		call.addArg(x)
		if use.Index() != 2 || y.FirstUse().Index() != 2 || x.FirstUse().Index() != n {
			t.Fatalf("with %d operands, the indices are %d, %d and %d", n+1, use.Index(), y.FirstUse().Index(), x.FirstUse().Index())
		}
	}
	call.Erase()
	if use.Index() != 2 || call.NumArgs() != 0 || x.HasUses() {
		t.Errorf("once erased, the index is %d of %d", use.Index(), call.NumArgs())
	}
}
