package frontend_test

import (
	"fmt"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
)

// TestJumpsPastCleanupsAreLinear has a jump after each of many declarations, and counts the instructions.
func TestJumpsPastCleanupsAreLinear(t *testing.T) {
	const variables, instrsPerVariable = 500, 40
	for name, step := range map[string]string{
		"returns":       "[[gnu::cleanup(use)]] int v%[1]d = n; if (v%[1]d) return;",
		"one target":    "[[gnu::cleanup(use)]] int v%[1]d = n; if (v%[1]d) continue;",
		"many targets":  "[[gnu::cleanup(use)]] int v%[1]d = n; if (v%[1]d) goto l%[1]d;",
		"lifetimes":     "int v%[1]d; use(&v%[1]d); if (v%[1]d) break;",
		"stack pointer": "int v%[1]d[n]; use(v%[1]d); if (v%[1]d[0]) break;",
	} {
		var steps, labels strings.Builder
		for i := range variables {
			fmt.Fprintf(&steps, step, i)
			fmt.Fprintf(&labels, "l%d: use(0);", i)
		}
		source := fmt.Sprintf("void use(int *); void f(int n) { for (;;) { %s } %s }", &steps, &labels)
		m, err := frontend.Compile("jumps.c", source, &frontend.Options{OptLevel: 2}, &diag.Reporter{})
		if err == nil {
			err = ir.Verify(m)
		}
		if err != nil {
			t.Fatal(name, ": ", err)
		}
		if size := m.Lookup("f").Func.NumValues(); size > instrsPerVariable*variables {
			t.Errorf("%s: %d variables take %d instructions", name, variables, size)
		}
	}
}
