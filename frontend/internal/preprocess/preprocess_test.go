package preprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"gocc/frontend/internal/token"
	"gocc/ir/diag"
)

var gnu23 = token.Language{Standard: token.C23, GNU: true}

// run returns the tokens that the parser would get, and the diagnostics.
func run(text string, cfg Config) (tokens, messages string) {
	rep, table := &diag.Reporter{NoCarets: true}, token.NewTable(cfg.Language)
	p := New("t.c", text, cfg, table, rep)
	var words []string
	for tok := p.Next(); tok.Kind != token.EOF; tok = p.Next() {
		if len(words) < 1000 {
			words = append(words, table.Text(tok))
		}
	}
	var b strings.Builder
	if err := rep.Flush(&b); err != nil {
		panic(err)
	}
	return strings.Join(words, " "), b.String()
}

func TestTokens(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"longest match", "a+++b<<=c...d..e", "a ++ + b <<= c ... d . . e"},
		{"numbers", "1e+5 0x1p-2 1.2.3x 1'000 .5+1", "1e+5 0x1p-2 1.2.3x 1'000 .5 + 1"},
		{"prefixes", `L'a' u8"b" U"c" x"d"`, `L'a' u8"b" U"c" x "d"`},
		{"digraphs", "%:define A <:1:>\nA", "<: 1 :>"},
		{"universal names", "#define caf\\u00e9 1\ncafé", "1"},
		{"splices", "ab\\\ncd +\\\n= .\\\n.\\\r\n. \"x\\\ny\" 1e\\\n+2", `abcd += ... "xy" 1e+2`},
		{"splice after escape", "\"a\\\\\nn\"", `"a\n"`},
		{"spliced comments", "a /\\\n* b *\\\n/ c // d \\\n e\nf /*/ g */", "a c f"},
		{"BOM and CR", "\uFEFF#define A 1\rA", "1"},

		{"body up to a comment", "#define A 1 + /* c */ 2 // d\n#define B (3) /* e\n*/\nA B", "1 + 2 ( 3 )"},
		{"body of several lines", "#define f(a) a \\\n + \\\n a\n#define B x\\\ny\nf(1) B", "1 + 1 xy"},
		{"comment in a literal", "#define A \"/*\" '//' 1\nA", `"/*" '//' 1`},
		{"same body, spaced otherwise", "#define f(a) a  + 1\n#define f(a)a /**/ + 1 \nf(2)", "2 + 1"},
		{"body at the end of the file", "#include <last.h>\nL", "1 / 2"},
		{"self reference", "#define a a b\n#define b a\na", "a a"},
		{"painted argument", "#define f(x) x\n#define g f(g)\nf(g)", "g"},
		{"call across expansions", "#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"},
		{"name without call", "#define f() 1\nf + f\n()", "f + 1"},
		{"directive ends lookahead", "#define f() 1\nf\n#undef x\n()", "f ( )"},
		{"directive in arguments", "#define f(x) x\nf(\n#if 0\na\n#else\nb\n#endif\n)", "b"},
		{"deferred call", "#define E\n#define D(f) f E\n#define X(a) a\n#define A() 1\nD(A)() X(D(A)())", "A ( ) 1"},
		{"stringify", "#define s(x) #x\ns( a  +\n'\"' \"\\n\" ) s()", `"a + '\"' \"\\n\"" ""`},
		{"space through expansion", "#define s(x) #x\n#define t(x) s(x)\n#define E\n#define p(a) [ a]\nt(a E+p()p(1))", `"a +[ ][ 1]"`},
		{"paste", "#define c(a,b,d) a##b##d\nc(1,2,3) c(,,) c(,x,) c(<,<,=) c(a b,,c d)", "123 x <<= a bc d"},
		{"pasted hashes are inert", "#define h # ## #\n#define s(x) #x\n#define t(x) s(x)\nt(a h b)", `"a ## b"`},
		{"comma paste", "#define f(a,...) (a,##__VA_ARGS__)\nf(1) f(1,) f(1,2,3)", "( 1 ) ( 1 , ) ( 1 , 2 , 3 )"},
		{"named variadic", "#define f(xs...) (0,##xs)\nf() f(1)", "( 0 ) ( 0 , 1 )"},
		{"va_opt", "#define E\n#define f(...) a __VA_OPT__(, __VA_ARGS__)\nf() f(E) f(1)", "a a a , 1"},
		{"va_opt operands", "#define f(x,...) __VA_OPT__(a x##x)##b #__VA_OPT__(x##x 1)\nf(,1) f(,)", `a b "1" b ""`},
		{"argument expanded once", "#define f(x) x x\nf(__COUNTER__) __COUNTER__", "0 0 1"},
		{"line", "__LINE__\n#line 40 \"a\\\\b\"\n\n__LINE__ __FILE__", `1 41 "a\\b"`},
		{"date", "__DATE__ __TIME__", `"Feb  3 2001" "04:05:06"`},

		{"elif chain", "#if 0\na\n#elifdef X\nb\n#elifndef X\nc\n#elif 1/0\nd\n#else\ne\n#endif", "c"},
		{"skipped text", "#if 0\n' /*\n\"/*\"\n/*\n#endif */\n#bad\n#if\n#else\n#endif\n/**/ # else\na\n#endif", "a"},
		{"skipped splices", "#if 0\nx \\\n#endif\n\"a\\\n#endif\"\n/\\\n*\n#endif */\n#endif\na", "a"},
		{"defined by macro", "#define X\n#define D defined(X)\n#if D && !defined Y\na\n#endif", "a"},
		{"arithmetic", "#if -1 > 0u && -7/2 == -3 && (1 ? -1 : 0u) > 0 && -1>>70 < 0 && true\na\n#endif", "a"},
		{"characters", "#if '\\377' < 0 && 'ab' == 0x6162 && L'é' == 0xe9 && '\\x41' == 65\na\n#endif", "a"},

		{"pack", "#define N 2\n#define P(x) _Pragma(#x) x\na\n#pragma pack(N)\n#pragma other\nP(weak b)",
			"a #pragma pack ( 2 ) end of pragma #pragma weak b end of pragma weak b"},
		{"push_macro", "#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n_Pragma(\"pop_macro(\\\"A\\\")\") A", "A 1"},

		{"include_next", "#define H <a.h>\n#include H", "first second"},
		{"guard", "#include <guard.h>\n#include <guard.h>\n#undef G\n#include <guard.h>", "g g"},
		{"text after guard", "#include <tail.h>\n#include <tail.h>", "t t"},
		{"once", "#include <once.h>\n#include \"once.h\"", "o"},
		{"has_include", "#if __has_include(<a.h>) && !__has_include(\"no//ne.h\")\na\n#endif", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, messages := run(c.text, testConfig())
			if got != c.want || messages != "" {
				t.Errorf("got  %s\nwant %s\n%s", got, c.want, messages)
			}
		})
	}
}

func testConfig() Config {
	return Config{
		Language: gnu23,
		Now:      time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC),
		Dirs: []Dir{
			{Path: "one", FS: fstest.MapFS{
				"a.h":     {Data: []byte("first\n#include_next <a.h>")},
				"guard.h": {Data: []byte("// c\n#if !defined(G)\n#define G\ng\n#endif\n")},
				"tail.h":  {Data: []byte("#ifndef T\n#define T\n#endif\nt")},
				"once.h":  {Data: []byte("#pragma once\no")},
				"last.h":  {Data: []byte("#define L 1/2")},
				"self.h":  {Data: []byte("#include <self.h>\n#include <self.h>")},
			}},
			{Path: "two", System: true, FS: fstest.MapFS{"a.h": {Data: []byte("second")}}},
		},
	}
}

func TestDiagnostics(t *testing.T) {
	doubling := "#define M0 x\n"
	for i := range 40 {
		doubling += fmt.Sprintf("#define M%d M%d M%d\n", i+1, i, i)
	}
	for _, c := range []struct{ text, want string }{
		{"/* a", "t.c:1:1: error: unterminated /* comment"},
		{`x "a`, `t.c:1:3: error: missing terminating " character`},
		{"“a”", "unexpected character U+201C"},
		{"\xff\xfea\x00", "UTF-16"},
		{"#foo", "invalid preprocessing directive #foo"},
		{"#error don't  do\n", "t.c:1:2: error: don't  do"},
		{"#define A 1\n#define A 2", "t.c:2:9: warning: 'A' macro redefined [-Wmacro-redefined]\nt.c:1:9: note: previous"},
		{"#define f(a,a)", "duplicate macro parameter"},
		{"#define f(a) #b", "'#' is not followed by a macro parameter"},
		{"#define f a ##", "'##' cannot appear at either end"},
		{"#define f a %:%:", "'##' cannot appear at either end"},
		{"#define f(...) __VA_\\\nOPT__", "__VA_OPT__ must be followed by parentheses"},
		{"#define A 1 \\ \n2", "t.c:1:13: warning: backslash and newline separated by space"},
		{"#define A 1 \x00", "t.c:1:13: warning: null character ignored"},
		{"#define A 1 /* 2", "t.c:1:13: error: unterminated /* comment"},
		{"#define A 1+1\n#define A 1 +1", "'A' macro redefined"},
		{"#define A 1 \\\n  @\nA", "t.c:3:1: error: stray '@' in program\nt.c:2:3: note: expanded from macro 'A'"},
		{"#define f(a,b)\nf(1)", "too few arguments"},
		{"#define f(a)\nf(1", "unterminated argument list"},
		{"#define f(a) a##+\nf(x)", "t.c:2:1: error: pasting formed 'x+', an invalid preprocessing token\nt.c:1:15: note: expanded from macro 'f'"},
		{"#if 1\n", "t.c:1:1: error: unterminated conditional directive"},
		{"#if 1\n#else\n#elif 1\n#endif", "#elif after #else"},
		{"#endif", "#endif without #if"},
		{"#if 1/0\n#endif", "division by zero"},
		{"#if 1.0\n#endif", "not an integer constant"},
		{"#if F(1)\n#endif", "function-like macro 'F' is not defined"},
		{"#pragma GCC poison a\na", "poisoned"},
		{"#pragma GCC diagnostic error \"-Wundef\"\n#if A\n#endif", "error: 'A' is not defined, evaluates to 0 [-Werror,-Wundef]"},
		{"#include <none.h>", "t.c:1:10: fatal error: 'none.h' file not found"},
		{"#include <self.h>", "nested more than 200 deep"},
		{strings.Repeat("#if 1\n", 5000), "nested more than 4096 deep"},
		{"#if " + strings.Repeat("(", 5000), "nested more than 4096 deep"},
		{"#define f(x) x\n" + strings.Repeat("f(", 5000) + strings.Repeat(")", 5000), "nested more than 4096 deep"},
		{doubling + "M40", "more than 16777216 tokens"},
	} {
		if _, got := run(c.text, testConfig()); !strings.Contains(got, c.want) {
			t.Errorf("%.40q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestTrigraphsOnlyInStrictModes(t *testing.T) {
	for lang, want := range map[token.Language]string{{Standard: token.C17}: "[", gnu23: "? ? ("} {
		if got, _ := run("??(", Config{Language: lang}); got != want {
			t.Errorf("%v: got %s, want %s", lang, got, want)
		}
	}
}

func printed(t *testing.T, text string, cfg Config, style Style) string {
	t.Helper()
	var b strings.Builder
	rep := new(diag.Reporter)
	if err := New("t.c", text, cfg, token.NewTable(cfg.Language), rep).Print(&b, style); err != nil {
		t.Fatal(err)
	}
	if err := rep.Flush(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestPrint(t *testing.T) {
	bare, assembly := Style{NoLineMarkers: true}, testConfig()
	assembly.Assembler = true
	comments, macroComments, own := testConfig(), testConfig(), testConfig()
	comments.Comments = true
	macroComments.Comments, macroComments.MacroComments = true, true
	own.Dirs[1].Path = OwnDir
	embedding := testConfig()
	embedding.EmbedDirs = []string{t.TempDir()}
	if err := os.WriteFile(filepath.Join(embedding.EmbedDirs[0], "d"), []byte{1, 2, 3, 255}, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		text  string
		cfg   Config
		style Style
		want  string
	}{
		{"a\n#include <a.h>\n\n  b", testConfig(), Style{},
			"# 1 \"t.c\"\na\n# 1 \"one/a.h\" 1\nfirst\n# 1 \"two/a.h\" 1 3\nsecond\n# 2 \"one/a.h\" 2\n# 3 \"t.c\" 2\n\n  b\n"},
		{"#define f(x) x\nf(+)+ f(a)b f(1).f(/)/ f(L)'a' f(-)x", testConfig(), bare, "+ + a b 1 ./ / L 'a' -x\n"},
		{"#define K(x) x\n#define E\nK(K(a b))\n  K(\nc)\nE d\nE\ne", testConfig(), Style{}, "# 1 \"t.c\"\n\n\na b\n  c\n\n d\n\ne\n"},
		{"#include <a.h>", own, Style{}, "# 1 \"t.c\"\n# 1 \"one/a.h\" 1\nfirst\n# 1 \"<built-in>\" 1 3\nsecond\n# 2 \"one/a.h\" 2\n# 1 \"t.c\" 2\n"},
		{"/* a\n */ b // c\n#define f(x) x /* d */\n#if 0\n/* e */\n#endif\nf(g /* h */) / /* i */\n/* j */", comments, Style{},
			"# 1 \"t.c\"\n/* a\n */ b // c\n\n\n\n\ng / /* i */\n/* j */\n"},
		{"#define N 1 // one\n#define W(x) /* w */ while (/*CONSTCOND*/x)\n#if N\nW(0) N;\n#endif", macroComments, bare,
			"/* w */while (/*CONSTCOND*/ 0) 1 /* one*/;\n"},
		{"a _Pragma(\"omp for\") b", testConfig(), bare, "a\n#pragma omp for\n                     b\n"},
		{"#define f(a,...) #a __VA_ARGS__\n#define B", testConfig(), Style{OnlyMacros: true}, "#define B \n#define f(a,...) #a __VA_ARGS__\n"},
		{"#define N 1\n# don't\nmov $N,%eax", assembly, bare, "# don't\nmov $1,%eax\n"},
		{"#embed <d> suffix(,0)\n#embed <d> limit(1+1)\n#embed <d> limit(0) prefix(p) if_empty(e)", embedding, bare,
			"1,2,3,255,0\n1,2\n" + strings.Repeat(" ", 39) + "e\n"},
		{"__has_embed(<d>) __has_embed(<d> limit(0)) __has_embed(<d> a::b) __has_embed(<e>)", embedding, bare, "1 2 0 0\n"},
	} {
		if got := printed(t, c.text, c.cfg, c.style); got != c.want {
			t.Errorf("%q:\ngot  %q\nwant %q", c.text, got, c.want)
		}
	}
}

func BenchmarkPreprocess(b *testing.B) {
	var text strings.Builder
	text.WriteString("#define MAX(a, b) ((a) > (b) ? (a) : (b))\n")
	for i := range 10000 {
		fmt.Fprintf(&text, "/* Function %d. */\n#define K%d %d\n#if K%d %% 2\nint f%d(int x) { return MAX(x, K%d) + 1; }\n#endif\n", i, i, i, i, i, i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		p := New("t.c", text.String(), Config{Language: gnu23}, token.NewTable(gnu23), new(diag.Reporter))
		for p.Next().Kind != token.EOF {
		}
	}
}
