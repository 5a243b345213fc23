package text

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/ir"
	"gocc/ir/diag"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// parse returns the module, or else the diagnostics.
func parse(source string) (*ir.Module, string) {
	var rep diag.Reporter
	var messages strings.Builder
	m, _ := Parse("t.ll", source, &rep)
	if err := rep.Flush(&messages); err != nil {
		panic(err)
	}
	return m, messages.String()
}

func mustParse(t testing.TB, source string) *ir.Module {
	t.Helper()
	m, messages := parse(source)
	if m == nil {
		t.Fatal(messages)
	}
	return m
}

func printed(t testing.TB, m *ir.Module) string {
	t.Helper()
	var b strings.Builder
	if err := Print(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestReadAndPrint(t *testing.T) {
	for input, golden := range map[string]string{"canonical.ll": "canonical.ll", "carried.ll": "carried.ll", "debug.ll": "debug.ll", "llvm14.ll": "llvm14.golden"} {
		got := printed(t, mustParse(t, readFile(t, "testdata/"+input)))
		if *update && input != golden {
			if err := os.WriteFile("testdata/"+golden, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(readFile(t, "testdata/"+golden), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", input, diff)
		}
		if diff := cmp.Diff(got, printed(t, mustParse(t, got))); diff != "" {
			t.Errorf("%s is no fixed point:\n%s", input, diff)
		}
	}
}

func TestLLVMAcceptsWhatIsPrinted(t *testing.T) {
	if _, err := exec.LookPath("opt-22"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("opt-22 is missing; install the llvm-22 package")
	}
	for _, name := range []string{"canonical.ll", "llvm14.golden"} {
		if out, err := exec.Command("opt-22", "-passes=verify", "-disable-output", "testdata/"+name).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

func TestNames(t *testing.T) {
	for hints, want := range map[string]string{
		"_ _ _":       "%0 %1 %2",
		"x x x.1 _":   "%x %x.2 %x.1 %0",
		"3 _ 5 _":     "%3 %4 %5 %6",
		"3 _ 4":       "%3 %v %4",
		"9 0 1 2":     "%v9 %0 %1 %2",
		"0 1 0 1 2 3": "%v0 %v1 %0 %1 %2 %3",
		"1x a,b":      `%"1x" %"a,b"`,
	} {
		f := ir.NewModule("").NewFunc("f", ir.FuncType(ir.Void, nil, false))
		b := ir.AtEnd(f.NewBlock("entry"))
		for hint := range strings.FieldsSeq(hints) {
			b.Alloca(ir.I8, 1).Name = strings.Trim(hint, "_")
		}
		var got []string
		for v := range f.Instrs() {
			got = append(got, NamesOf(f).Value(v))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", hints, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	inBody := func(text string) string { return "define void @f(i32 %x) {\n" + text + "\nret void\n}" }
	for source, want := range map[string]string{
		inBody("%a = add i32 %x, %y"):                                                   "t.ll:2:18: error: use of undefined value '%y'\n    2 | %a = add i32 %x, %y\n      |                  ^",
		inBody("%a = add i64 %x, 1"):                                                    "2:14: error: '%x' has type 'i32', but 'i64' is expected",
		inBody("%x = add i32 1, 1"):                                                     "2:1: error: redefinition of '%x'",
		inBody("br label %none"):                                                        "2:10: error: use of undefined label '%none'",
		inBody("%a = va_arg ptr null, i128"):                                            "va_arg of type 'i128' is not supported",
		inBody("%a = add double 1.0, 2.0"):                                              "add cannot take (double, double) and yield double",
		inBody("%a = load i32* %x"):                                                     "since LLVM 3.7",
		inBody("%a =\u00a0add i32 1, 1"):                                                "unexpected character U+00A0",
		inBody("/* open"):                                                               "2:1: error: unterminated comment",
		inBody("call void @llvm.aarch64.isb()"):                                         "unsupported intrinsic",
		inBody("%a = fadd float 0.1, 1.0"):                                              "'0.1' is not a constant of type 'float'",
		inBody("%a = add i32 %b, 1\n%b = add i32 %x, 1"):                                "t.ll:2:1: error:",
		inBody("br label %b\nb:\n%p = phi i32 [0, %b]"):                                 "'%b' is not a predecessor",
		"define void @f() {\n%a = add i32 1, 1\n}":                                      "3:1: error: expected an instruction",
		"define void @f() {":                                                            "the file ends before",
		"declare ghccc void @f()":                                                       "unsupported calling convention",
		"declare void @f(ptr inreg)":                                                    "'inreg' is not supported",
		"declare void @f() speculative_load_hardening":                                  "1:19: error:",
		"@g = global bfloat 0xR0000":                                                    "'bfloat' is not supported",
		"%t = type { %t }\n@g = external global %t":                                     "contains itself",
		`target triple = "aarch64-linux-gnu"`:                                           "unsupported target",
		"@g = global i64 mul (i64 ptrtoint (ptr @g to i64), i64 2)":                     "expected a constant",
		"@g = external global " + strings.Repeat("{", 5000) + strings.Repeat("}", 5000): "nested more than",
	} {
		if _, got := parse(source); !strings.Contains(got, want) {
			t.Errorf("%.60s\ngot %s\nwant %s", source, got, want)
		}
	}
}

// Damaged text must give a module or a diagnostic, and never a panic.
func TestDamagedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"canonical.ll", "llvm14.ll"} {
		words := strings.Split(readFile(t, "testdata/"+name), " ")
		for range 1500 {
			i := random.IntN(len(words))
			saved := words[i]
			if words[i] = ""; random.IntN(4) > 0 {
				words[i] = words[random.IntN(len(words))]
			}
			if m, messages := parse(strings.Join(words, " ")); m != nil {
				printed(t, m)
			} else if !strings.Contains(messages, "error: ") {
				t.Fatalf("no diagnostic with %q in place of %q", words[i], saved)
			}
			words[i] = saved
		}
	}
}

func BenchmarkReadAndPrint(b *testing.B) {
	source := readFile(b, "testdata/canonical.ll")
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		printed(b, mustParse(b, source))
	}
}

func TestEndlessAnnotations(t *testing.T) {
	const source = "@llvm.global.annotations = appending global [9999999999 x {ptr, ptr, ptr, i32}] zeroinitializer"
	if _, got := parse(source); !strings.Contains(got, "unsupported appending variable") {
		t.Error(got)
	}
}
