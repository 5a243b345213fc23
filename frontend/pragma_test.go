package frontend_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir/diag"
	"gocc/ir/text"
)

// TestPragmaEffects compiles a header with each pragma that is honoured, and without it.
// The effect is in the IR or the messages of exactly one of the two.
func TestPragmaEffects(t *testing.T) {
	const sum = "double f(double a, double b) { return a + b; }"
	const loop = "for (;;); }"
	for _, c := range []struct{ pragma, before, after, effect string }{
		{`once`, "", "#ifdef AGAIN\nint again;\n#else\n#define AGAIN\n#include \"h.h\"\n#endif", "@again"},
		{`push_macro("A")`, "#define A old", "#undef A\n#pragma pop_macro(\"A\")\nint A;", "@old"},
		{`pop_macro("A")`, "#define A old\n#pragma push_macro(\"A\")\n#undef A", "int A;", "@old"},
		{`GCC system_header`, "", "int f(void) {}", "warning"},
		{`clang system_header`, "", "int f(void) {}", "warning"},
		{`GCC poison x`, "", "int x;", "poisoned"},
		{`clang poison x`, "", "int x;", "poisoned"},
		{`GCC warning "text"`, "", "", "warning: text"},
		{`GCC error "text"`, "", "", "error: text"},
		{`message("text")`, "", "", "warning: text"},
		{`GCC diagnostic ignored "-Wreturn-type"`, "", "int f(void) {}", "warning"},
		{`clang diagnostic error "-Wreturn-type"`, "", "int f(void) {}", "error"},
		{`pack(2)`, "", "int size = sizeof(struct { char c; int i; });", "i32 6"},
		{`weak x`, "", "int x = 1;", "@x = weak"},
		{`redefine_extname f g`, "", "int f(void); int h(void) { return f(); }", "@g"},
		{`GCC visibility push(hidden)`, "", "int x = 1;", "hidden"},
		{`clang attribute push(__attribute__((ms_struct)), apply_to = record)`, "", "", "error: .*ms_struct"},
		{`GCC target("avx2")`, "", sum, "no machine to choose from"},
		{`GCC push_options`, "", "#pragma GCC pop_options", "unmatched"},
		{`GCC pop_options`, "#pragma GCC push_options\n#pragma GCC target(\"avx2\")", sum, "no machine to choose from"},
		{`GCC reset_options`, `#pragma GCC target("avx2")`, sum, "no machine to choose from"},
		{`clang loop vectorize_width(4)`, "void f(void) {", loop, `vectorize.width", i32 4`},
		{`omp simd`, "void f(void) {", loop, "vectorize.enable"},
		{`nounroll`, "void f(void) {", loop, "unroll.disable"},
		{`GCC nounroll`, "void f(void) {", loop, "unroll.disable"},
		{`GCC novector`, "void f(void) {", loop, "isvectorized"},
		{`STDC FENV_ACCESS ON`, "", sum, "strictfp"},
		{`clang fp reassociate(on)`, "", sum, "fadd reassoc"},
		{`float_control(except, on)`, "", sum, "strictfp"},
	} {
		with := compileHeader(t, c.before+"\n#pragma "+c.pragma+"\n"+c.after)
		without := compileHeader(t, c.before+"\n"+c.after)
		if effect := regexp.MustCompile(c.effect); effect.MatchString(with) == effect.MatchString(without) {
			t.Errorf("%s makes no difference to %q:\n%s", c.pragma, c.effect, with)
		}
	}
}

// compileHeader returns the IR and the messages of a file that includes a header of the user's.
func compileHeader(t *testing.T, header string) string {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("h.h", []byte(header+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	rep := &diag.Reporter{NoCarets: true}
	if m, err := frontend.Compile("t.c", `#include "h.h"`, &frontend.Options{OpenMPSIMD: true}, rep); err == nil {
		if err := text.Print(&out, m); err != nil {
			t.Fatal(err)
		}
	}
	if err := rep.Flush(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
