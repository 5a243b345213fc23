package ir

import "testing"

func TestReleasedFunctionIsStillDefined(t *testing.T) {
	m := NewModule("")
	f := m.NewFunc("f", FuncType(I32, []*Type{I32}, false))
	b := AtEnd(f.NewBlock("entry"))
	b.Ret(b.Binary(OpAdd, 0, f.Params[0], f.Params[0]))

	f.ReleaseBody()
	if f.IsDeclaration() || f.Entry().First().Op != OpUnreachable || f.Params[0].HasUses() {
		t.Errorf("the function starts with %v", f.Entry().First())
	}
	if err := Verify(m); err != nil {
		t.Error(err)
	}
}
