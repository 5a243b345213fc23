package intrinsic_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gocc/frontend/internal/intrinsic"
	"gocc/frontend/internal/types"
)

// TestAgainstClang runs each intrinsic on edge and random values, and on constants, as gocc and clang compile it.
// It also gives each compiler's IR to the other's back end.
func TestAgainstClang(t *testing.T) {
	needClang(t)
	dir := t.TempDir()
	run(t, "go", "build", "-o", dir, "gocc/cmd/gocc")
	gocc, has := filepath.Join(dir, "gocc"), nativeFeatures(t)
	var runnable []*intrinsic.Function
	skipped := map[string]int{}
	for f := range intrinsic.All() {
		needs, _ := f.Needs()
		if i := slices.IndexFunc(needs, func(name string) bool { return !has[name] }); i >= 0 {
			skipped[needs[i]]++
		} else if matched, _ := regexp.MatchString(os.Getenv("INTRINSICS"), f.Name); matched {
			runnable = append(runnable, f)
		}
	}
	t.Logf("running %d intrinsics; this processor lacks the features for these: %v", len(runnable), skipped)

	for part := range slices.Chunk(runnable, 1000) {
		t.Run(part[0].Name, func(t *testing.T) {
			t.Parallel()
			path := func(name string) string { return filepath.Join(dir, part[0].Name+name) }
			if err := os.WriteFile(path(".c"), []byte(program(part)), 0o666); err != nil {
				t.Fatal(err)
			}
			output := func(compiler string, args ...string) []string {
				run(t, compiler, append(args, "-w", "-lm", "-o", path(".out"))...)
				return strings.Split(run(t, path(".out")), "\n")
			}
			run(t, "clang-22", "-O1", "-S", "-emit-llvm", "-w", path(".c"), "-o", path("-clang.ll"))
			run(t, gocc, "-O2", "-S", "-emit-llvm", "-w", path(".c"), "-o", path("-gocc.ll"))
			want := output("clang-22", path("-clang.ll"))
			for way, got := range map[string][]string{
				"at -O0":              output(gocc, "-O0", "-mllvm", "-verify-each", path(".c")),
				"at -O2":              output(gocc, "-O2", "-mllvm", "-verify-each", path(".c")),
				"with all features":   output(gocc, "-O2", "-march=native", "-ffp-contract=off", path(".c")),
				"from clang's IR":     output(gocc, "-O2", path("-clang.ll")),
				"by clang's back end": output("clang-22", path("-gocc.ll")),
			} {
				for i := range want {
					if way == "by clang's back end" && miscompiledByLLVM.MatchString(want[i]) {
						continue
					}
					if got[i] != want[i] {
						t.Errorf("%s: %s, and not %s", way, got[i], want[i])
					}
				}
			}
		})
	}
}

// TestClangHasNoMore looks for each name of clang's headers for x86-64-v4.
func TestClangHasNoMore(t *testing.T) {
	needClang(t)
	include := filepath.Join(strings.TrimSpace(run(t, "clang-22", "-print-resource-dir")), "include")
	own, _ := filepath.Glob("../../../runtime/include/*intrin.h")
	macros := run(t, "cat", own...)
	defined := regexp.MustCompile(`(?m)^#define (_mm\w+)|\b(_mm\w+) *\([^;{}()]*\)\s*\{`)
	for header := range strings.FieldsSeq("mm xmm emm pmm tmm smm crc32 popcnt avx avx2 f16c fma bmi bmi2 lzcnt " +
		"avx512f avx512cd avx512bw avx512dq avx512vl avx512vlbw avx512vlcd avx512vldq") {
		text := regexp.MustCompile(`(?m)^///.*`).ReplaceAllString(run(t, "cat", filepath.Join(include, header+"intrin.h")), "")
		for _, match := range defined.FindAllStringSubmatch(text, -1) {
			if name := match[1] + match[2]; intrinsic.Lookup(name) == nil && !strings.Contains(macros, "#define "+name+" ") {
				t.Errorf("%s is missing", name)
			}
		}
	}
}

func TestEachNameIsMadeOnce(t *testing.T) {
	seen := map[string]bool{}
	for f := range intrinsic.All() {
		if seen[f.Name] {
			t.Errorf("two rows make %s", f.Name)
		}
		seen[f.Name] = true
	}
}

func needClang(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("install the package clang-22")
	}
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.4000s\n%s", cmd, err, &stderr, out[max(len(out)-200, 0):])
	}
	return string(out)
}

func nativeFeatures(t *testing.T) map[string]bool {
	has := map[string]bool{}
	attributes := run(t, "sh", "-c", "echo 'void f(void) {}' | clang-22 -march=native -S -emit-llvm -x c -o - -")
	for _, match := range regexp.MustCompile(`\+([\w.]+)`).FindAllStringSubmatch(attributes, -1) {
		has[match[1]] = true
	}
	return has
}

const prelude = `#include <stdio.h>
#include <string.h>
#include <x86intrin.h>
typedef unsigned long long word;
static _Alignas(64) unsigned char memory[1024];
static _Alignas(64) union operand {
	word words[8]; int ints[16]; float floats[16]; double doubles[8];
} in[8], out;
static word state, hash;

static word next(void) { state = state * 6364136223846793005 + 1442695040888963407; return state ^ state >> 29; }
static void mix(const void *p, int size) {
	for (int i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)p)[i]) * 1099511628211;
}
// The NaNs of two compilers may differ, since either may exchange the operands of a sum.
__attribute__((noinline)) static void note(int size, int floats) {
	for (int i = 0; i < size / 4 && floats == 4; i++) if (out.floats[i] != out.floats[i]) out.ints[i] = -1;
	for (int i = 0; i < size / 8 && floats == 8; i++) if (out.doubles[i] != out.doubles[i]) out.words[i] = -1;
	mix(&out, size);
}
static void fill(int round, int ordinary) {
	static const double reals[] = {0, -0.0, 1, -1, .5, 1.5, -2.5, 3, 1e9, 3e9, -3e9, 1e19, 1e-40, 1e38, 1. / 0, -1. / 0, __builtin_nan("")};
	static const word edges[] = {0, -1, 1, 1ull << 63, -1ull >> 1, 0x8000000080000000, 0x7fff80007fff8000, 0x807f807f00ff0001, 7, 16, 33, 64};
	for (int i = 0; i < 8; i++)
		for (int j = 0; j < 16; j++) {
			word r = next();
			double real = ordinary ? reals[2 + r % 5] : r & 64 ? reals[r % 17] : (int)(r >> 8 & 0xffff) / 16. - 2000;
			switch (ordinary ? ordinary : round % 8) {
			case 0: in[i].words[j / 2] = edges[r % 12]; break;
			case 1: in[i].ints[j] = r % 40; break;
			case 2: in[i].words[j / 2] = r % 70; break;
			case 3: in[i].words[j / 2] = (r & 0x0303030303030303) * 5; break;
			case 4: in[i].floats[j] = real; break;
			case 5: case 8: in[i].doubles[j / 2] = real; break;
			default: in[i].words[j / 2] = r;
			}
		}
}
static void try(const char *name, void (*test)(void), int ordinary) {
	state = hash = 1;
	for (int i = 0; i < 1024; i += 8) { word r = next() & ~0x4000000040000000; memcpy(memory + i, &r, 8); }
	for (int round = 0; round < 40; round++) fill(round, ordinary), test();
	mix(memory, 1024);
	printf("%s %llx\n", name, hash);
}
#define ARG(type, i) (*(type __attribute__((may_alias)) *)&in[i])
`

var (
	// These change the machine, or yield what differs from run to run. They are only compiled.
	notRun = regexp.MustCompile(`rdtsc|rdpmc|rdpid|rdrand|rdseed|[fg]sbase|eflags|csr|wbinvd|monitor|mwait|xsetbv|xsave|xrstor|zeroall|undefined`)
	// LLVM 22 selects the wrong lanes for these when it is given their indices as constants, as gocc's IR does.
	miscompiledByLLVM = regexp.MustCompile(`^_mm_mask2?_permutex2var_epi64 `)
	// These leave their upper lanes undefined.
	widens = regexp.MustCompile(`cast(?:p[sd]|si)(\d+)_(?:p[sd]|si)\d+`)
	// These are undefined for zero, or may treat a NaN, or the order of their sums, in any way.
	needsOrdinary = regexp.MustCompile(`reduce_(add|mul|min|max)_p[sd]|bs[fr][dq]|bit_scan`)
)

// program returns C that prints a hash of the results of each intrinsic.
func program(functions []*intrinsic.Function) string {
	var tests, calls strings.Builder
	for _, f := range functions {
		// The seed is the function's own, so that its test is the same whatever else the processor can run.
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(f.Name))), 2))
		needs, _ := f.Needs()
		if strings.HasPrefix(f.Name, "_mm_cmp_") {
			needs = append(needs, "avx") // which clang wants for the predicates from 8 on
		}
		fmt.Fprintf(&tests, "__attribute__((target(%q))) void test%s(void) {\n", strings.Join(append(needs, "sse2"), ","), f.Name)
		variants := 2
		if slices.ContainsFunc(f.Parameters(), func(t intrinsic.Type) bool { return t.Constants != nil }) || strings.Contains(f.Name, "i_") {
			variants = 5
		}
		ordinary := 0
		if needsOrdinary.MatchString(f.Name) {
			variants, ordinary = 1, map[bool]int{true: 8, false: 4}[strings.HasSuffix(f.Name, "pd")]
		}
		for variant := range variants {
			if variant == 1 && strings.Contains(f.Name, "cvtt_round") {
				continue // LLVM 22 crashes on some of these, when their operands are constants
			}
			tests.WriteString(call(f, random, variant))
		}
		tests.WriteString("}\n")
		if !notRun.MatchString(f.Name) {
			fmt.Fprintf(&calls, "\ttry(%q, test%[1]s, %d);\n", f.Name, ordinary)
		}
	}
	return prelude + tests.String() + "int main(void) {\n\tsetvbuf(stdout, 0, _IOLBF, 0);\n" + calls.String() + "}\n"
}

func spell(t intrinsic.Type) string {
	switch {
	case t.Lanes == 0:
		return t.Kind.String()
	case t.Kind == types.Float:
		return fmt.Sprint("__m", 32*t.Lanes)
	case t.Kind == types.Double:
		return fmt.Sprint("__m", 64*t.Lanes, "d")
	case t.Lanes == 1:
		return "__m64"
	}
	return fmt.Sprint("__m", 64*t.Lanes, "i")
}

// call returns a statement that calls f and notes its result. The operands of variant 1 are constants.
func call(f *intrinsic.Function, random *rand.Rand, variant int) string {
	var args []string
	params := f.Parameters()
	indices := slices.IndexFunc(params, func(t intrinsic.Type) bool { return t.Kind == types.Pointer })
	for i, t := range params {
		args = append(args, argument(t, i, random, variant))
		if strings.Contains(f.Name, "i_") && i == len(params)-1 && t.Kind == types.Int && t.Constants == nil && variant > 1 {
			args[i] = fmt.Sprint(random.IntN(40)) // the count of a shift
		}
	}
	if strings.Contains(f.Name, "gather") || strings.Contains(f.Name, "scatter") {
		switch {
		case strings.Contains(f.Name, "scatter"):
			indices = len(params) - 3
		case params[indices+1].Lanes > 0:
			indices++
		default:
			indices--
		}
		args[indices] = "(" + args[indices] + " & 0x1f00000027) - 5"
		if strings.Contains(f.Name, "i64") && !strings.HasSuffix(f.Name, "i32gather_epi64") && !strings.Contains(f.Name, "_i32") {
			args[indices] = strings.Replace(args[indices], "0x1f000000", "0x", 1)
		}
	}
	if f.Name == "_xgetbv" {
		args[0] = "0"
	}
	text, result := f.Name+"("+strings.Join(args, ", ")+")", f.Result()
	if result.Kind == types.Void {
		return "\t" + text + ";\n"
	}
	size := "sizeof r"
	if match := widens.FindStringSubmatch(f.Name); match != nil {
		size = fmt.Sprintf("sizeof r < %s / 8 ? sizeof r : %[1]s / 8", match[1])
	}
	floats := map[types.Kind]int{types.Float: 4, types.Double: 8}[result.Kind]
	return fmt.Sprintf("\t{ __auto_type r = %s; memcpy(&out, &r, sizeof r); note(%s, %d); }\n", text, size, floats)
}

func argument(t intrinsic.Type, i int, random *rand.Rand, variant int) string {
	constant := func() string {
		if t.Kind == types.Float || t.Kind == types.Double {
			return fmt.Sprint(float64(random.IntN(4000)-2000) / 16)
		}
		return fmt.Sprintf("(%s)%#x", t.Kind, random.Uint64()>>(random.IntN(2)*58)|1)
	}
	switch c := t.Constants; {
	case c != nil && c.Listed != nil:
		return fmt.Sprint(c.Listed[random.IntN(len(c.Listed))])
	case c != nil && variant%2 == 0:
		return fmt.Sprint(random.Int64N(min(c.Most, 33) + 1))
	case c != nil:
		return fmt.Sprint(random.Int64N(c.Most + 1))
	case t.Kind == types.Pointer:
		return "(void *)(memory + 512)"
	case variant != 1:
		return fmt.Sprintf("ARG(%s, %d)", spell(t), i%8)
	case t.Lanes == 0:
		return constant()
	}
	lanes := make([]string, t.Lanes)
	for j := range lanes {
		lanes[j] = constant()
	}
	return "((" + spell(t) + "){" + strings.Join(lanes, ", ") + "})"
}
