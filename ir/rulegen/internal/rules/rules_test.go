package rules

import (
	"strings"
	"testing"
)

const header = "package p\nreceiver c\nfunction f\nresult {*ir.Value}\nenter may\n"

func TestGenerate(t *testing.T) {
	f, err := Parse("t.rules", header+`
for op, I in (add ADD) (sub SUB) {
  fold: (op:i32 x l@(load (addr a))) if {l.IsSimple()} => (I x a)
}
zero: (icmp[slt] (shl[nsw]:once x _) 0) => (icmp[{ir.SLT}] x 0)
same: (xor x x) => 0
`)
	if err != nil {
		t.Fatal(err)
	}
	code, err := f.Generate()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"case ir.OpSub:", "r.emit(SUB, x, a)", "r.addr(", "r.may(", ".Has(ir.NSW)", ".Swapped()", "ir.ConstInt(v.Type, 0)"} {
		if !strings.Contains(string(code), want) {
			t.Errorf("no %q in\n%s", want, code)
		}
	}
}

func TestShadowing(t *testing.T) {
	for text, shadowed := range map[string]bool{
		"a: (add x y) => x\nb: (add x 0) => x":                true,
		"a: (add x 0) => x\nb: (add 0 y:i32) => y":            true,
		"a: (icmp[slt] x 0) => x\nb: (icmp[sgt] 0 y) => y":    true,
		"a: (sub x 0) => x\nb: (sub 0 y) => y":                false,
		"a: (add x x) => x\nb: (add x y) => y":                false,
		"a: (add[nsw] x y) => x\nb: (add x y) => y":           false,
		"a: (add x y) if {x.IsOne()} => x\nb: (add x y) => y": false,
	} {
		_, err := Parse("t.rules", header+text)
		if got := err != nil && strings.Contains(err.Error(), "b is shadowed by a"); got != shadowed || !shadowed && err != nil {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
