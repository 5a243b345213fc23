package text

import (
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
)

func TestOnlyTheFirstReleaseLosesItsInferences(t *testing.T) {
	const body = `
define i1 @same(ptr captures(none) %p, ptr %q) willreturn memory(none) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}`
	for head, trusted := range map[string]bool{
		`source_filename = "a.c"`:                       false,
		"; ModuleID = 'a.c'\nsource_filename = \"a.c\"": true,
		"": true,
	} {
		m, err := Parse("a.ll", head+body, new(diag.Reporter))
		if err != nil {
			t.Fatal(err)
		}
		attrs := m.Lookup("same").Func.Attrs
		for fact, kept := range map[string]bool{
			"captures(none)": attrs.Param(0).Flags&ir.NoCapture != 0,
			"willreturn":     attrs.Func&ir.WillReturn != 0,
			"memory(none)":   attrs.Memory != 0,
		} {
			if kept != trusted {
				t.Errorf("after %q, %s is kept: %v", head, fact, kept)
			}
		}
	}
}

func TestMMXIsAVector(t *testing.T) {
	if got := printed(t, mustParse(t, "declare x86_mmx @f()")); !strings.Contains(got, "declare <1 x i64> @f()") {
		t.Error(got)
	}
}
