package libc

import (
	"fmt"
	"strings"
	"testing"

	"gocc/ir"
)

func ExampleLookup() {
	f := Lookup("strchr")
	fmt.Println(f.Header, f.Prototype, f.Type, f.Traits&ReturnsInside != 0)
	// Output: string str(cstr int) ptr (ptr, i32) true
}

func TestNoNameHasTwoRows(t *testing.T) {
	want := 0
	for _, r := range table {
		n := len(strings.Fields(r.names))
		if strings.ContainsAny(r.prototype, "FC") {
			n *= 3
		}
		want += n
	}
	if got := len(functions()); got != want {
		t.Errorf("the rows name %d functions, of which %d differ", want, got)
	}
}

func TestWhatFirstArgumentsPromise(t *testing.T) {
	for name, want := range map[string]ir.ParamFlags{
		"strlen": ir.ReadOnly | ir.NoCapture, "strchr": ir.ReadOnly, "sprintf": ir.NoCapture, "fprintf": ir.NoEscape,
		"free": ir.NoEscape, "realloc": 0, "reallocarray": 0, "memset": 0, "stpcpy": 0, "__memcpy_chk": 0,
	} {
		if got := Lookup(name).Attrs.Param(0).Flags; got != want {
			t.Errorf("%s: got %b, want %b", name, got, want)
		}
	}
}

func TestCheckedFunctionsAddOneArgument(t *testing.T) {
	for name, f := range functions() {
		if f.Traits&Checks == 0 {
			continue
		}
		plain := Lookup(strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_chk"))
		if f.Prototype != strings.Replace(plain.Prototype, ")", " size)", 1) || f.Traits != plain.Traits|Checks {
			t.Errorf("%s is %s with traits %b, beside %s with %b", name, f.Prototype, f.Traits, plain.Prototype, plain.Traits)
		}
	}
}
