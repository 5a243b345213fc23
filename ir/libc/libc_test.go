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

// names yields the name of each function, and the row that it is in.
func names(yield func(string, *row) bool) {
	for i := range table {
		r, family := &table[i], members[:1]
		if r.isFamily() {
			family = members[:]
		}
		for _, stem := range strings.Fields(r.names) {
			for _, member := range family {
				if !yield(stem+member.suffix, r) {
					return
				}
			}
		}
	}
}

func TestNoNameHasTwoRows(t *testing.T) {
	seen := map[string]bool{}
	for name, r := range names {
		if f := Lookup(name); seen[name] || f == nil || f.Header != r.header || f != Lookup(name) {
			t.Errorf("%s is in two rows, or is not found in its own", name)
		}
		seen[name] = true
	}
}

func TestOnlyFamiliesTakeSuffixes(t *testing.T) {
	for name, want := range map[string]string{
		"erf": "double(double)", "erff": "float(float)", "ceill": "ldouble(ldouble)", "modf": "double(double ptr)",
		"cabsf": "float(complex-float)", "putsf": "", "absl": "", "sinfl": "", "f": "", "": "",
	} {
		got := ""
		if f := Lookup(name); f != nil {
			got = f.Prototype
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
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
	for name := range names {
		f := Lookup(name)
		if f.Traits&Checks == 0 {
			continue
		}
		plain := Lookup(strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_chk"))
		if f.Prototype != strings.Replace(plain.Prototype, ")", " size)", 1) || f.Traits != plain.Traits|Checks {
			t.Errorf("%s is %s with traits %b, beside %s with %b", name, f.Prototype, f.Traits, plain.Prototype, plain.Traits)
		}
	}
}
