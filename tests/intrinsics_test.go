package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// edgeNumbers are at and around the limits of the integers, with the zeros, the infinities and a NaN.
var edgeNumbers = strings.Fields(`0.0 -0.0 0.5 -0.75 1.0 -1.0 2.5 127.0 127.5 128.0 -128.0 -129.0 255.5 256.0 65504.0 2147483520.0
	2147483647.0 2147483648.0 -2147483648.0 -2147483649.0 4294967296.0 9223372036854775808.0 -9223372036854775808.0
	1.8446744073709552e19 1.7014118346046923e38 3.4028234663852886e38 1.0e300 0x7FF0000000000000 0xFFF0000000000000 0x7FF8000000000000`)

var floatSuffixes = map[string]string{"half": "f16", "float": "f32", "double": "f64", "x86_fp80": "f80", "fp128": "f128"}

// intrinsicTrials returns bodies that compute %r, whose type follows the colon, from %x and %y of type T.
func intrinsicTrials(float string) (trials []string) {
	for _, integer := range []string{"i1", "i8", "i32", "i64", "i128"} {
		for _, name := range []string{"fptosi", "fptoui"} {
			trials = append(trials, fmt.Sprintf("%%r = call %s @llvm.%s.sat.%[1]s.S(T %%x):%[1]s", integer, name))
		}
	}
	trials = append(trials, "%r = call T @llvm.canonicalize.S(T %x):T")
	if float == "x86_fp80" || float == "fp128" { // LLVM calls the functions of long double for both, or none that exists
		return trials[:len(trials)-1]
	}
	for _, name := range []string{"minimum", "maximum", "minimumnum", "maximumnum", "pow", "atan2"} {
		trials = append(trials, "%r = call T @llvm."+name+".S(T %x, T %y):T")
	}
	for _, name := range []string{"modf", "sincos"} {
		for member := range 2 {
			trials = append(trials, fmt.Sprintf("%%p = call {T, T} @llvm.%s.S(T %%x)\n%%r = extractvalue {T, T} %%p, %d:T", name, member))
		}
	}
	const vector = "%u = insertelement <2 x T> poison, T %x, i64 0\n%v = insertelement <2 x T> %u, T %y, i64 1\n"
	return append(trials,
		"%p = call {T, i32} @llvm.frexp.S.i32(T %x)\n%r = extractvalue {T, i32} %p, 0:T",
		"%r = call T @llvm.ldexp.S.i32(T %x, i32 3):T",
		"%r = call T @llvm.powi.S.i32(T %x, i32 2):T",
		"%r = call T @llvm.arithmetic.fence.S(T %x):T",
		vector+"%r = call T @llvm.vector.reduce.fminimum.v2S(<2 x T> %v):T",
		vector+"%r = call T @llvm.vector.reduce.fmaximum.v2S(<2 x T> %v):T",
		vector+"%w = call <2 x T> @llvm.exp.v2S(<2 x T> %v)\n%r = extractelement <2 x T> %w, i64 1:T",
		vector+"%w = call <2 x T> @llvm.vector.reverse.v2S(<2 x T> %v)\n%r = extractelement <2 x T> %w, i64 0:T",
		vector+"%w = call <2 x i16> @llvm.fptosi.sat.v2i16.v2S(<2 x T> %v)\n%r = bitcast <2 x i16> %w to i32:i32",
		vector+"%p = call {<2 x T>, <2 x T>} @llvm.modf.v2S(<2 x T> %v)\n%w = extractvalue {<2 x T>, <2 x T>} %p, 1\n%r = extractelement <2 x T> %w, i64 1:T",
		vector+"%m = fcmp olt <2 x T> %v, zeroinitializer\n%r = call T @llvm.experimental.vector.extract.last.active.v2S(<2 x T> %v, <2 x i1> %m, T 1.0):T",
		"%p = alloca T\nstore T %x, ptr %p\n%n = fadd T %y, 0.0\natomicrmw fmax ptr %p, T %n seq_cst\n%m = load T, ptr %p\n%r = fadd T %m, 0.0:T",
	)
}

var integerTrials = []string{
	"%n = and i8 %b, 7\n%r = call i8 @llvm.sshl.sat.i8(i8 %a, i8 %n):i8",
	"%n = and i8 %b, 7\n%r = call i8 @llvm.ushl.sat.i8(i8 %a, i8 %n):i8",
	"%n = or i8 %b, 1\n%m = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i8(i8 %a, i8 %n)\n%r = bitcast <8 x i1> %m to i8:i8",
	"%r = call i32 @llvm.get.rounding():i32",
}

// trialFunction returns a function of two doubles that stores the result of a trial. Any NaN is stored as 42.
func trialFunction(index int, float, trial string) string {
	body, result, _ := strings.Cut(trial, ":")
	cast := map[string]string{"half": "fptrunc", "float": "fptrunc", "double": "bitcast", "x86_fp80": "fpext", "fp128": "fpext"}[float]
	store := "store " + result + " %r, ptr %out"
	if result == "T" {
		store = "%nan = fcmp uno T %r, %r\n%known = select i1 %nan, T 42.0, T %r\nstore T %known, ptr %out"
	}
	text := fmt.Sprintf("define void @trial%d(double %%0, double %%1, ptr %%out) {\n%%x = %s double %%0 to T\n%%y = %[2]s double %%1 to T\n", index, cast) +
		"%a = call i8 @llvm.fptosi.sat.i8.f64(double %0)\n%b = call i8 @llvm.fptosi.sat.i8.f64(double %1)\n" + body + "\n" + store + "\nret void\n}\n"
	return strings.NewReplacer("T", float, "S", floatSuffixes[float]).Replace(text)
}

const trialDriver = `#include <stdio.h>
extern const double numbers[];
extern const int count;
extern void (*const trials[])(double, double, void *);
int main(void) {
	for (int t = 0; trials[t]; t++)
		for (int i = 0; i < count; i++)
			for (int j = 0; j < count; j++) {
				_Alignas(16) unsigned long out[2] = {0};
				trials[t](numbers[i], numbers[j], out);
				printf("trial%d(%g, %g) = %lx %lx\n", t, numbers[i], numbers[j], out[1], out[0]);
			}
}
`

// TestExpandedIntrinsics holds the intrinsics that the reader spells out to what LLVM makes of them.
func TestExpandedIntrinsics(t *testing.T) {
	t.Parallel()
	need(t, "clang-22", "clang-22")
	var module strings.Builder
	var names []string
	add := func(float string, trials []string) {
		for _, trial := range trials {
			if float == "half" && strings.Contains(trial, "modf") {
				continue // LLVM cannot compile it
			}
			module.WriteString(trialFunction(len(names), float, trial))
			names = append(names, fmt.Sprint("ptr @trial", len(names)))
		}
	}
	for _, float := range []string{"half", "float", "double", "x86_fp80", "fp128"} {
		add(float, intrinsicTrials(float))
	}
	add("double", integerTrials)
	fmt.Fprintf(&module, "@trials = constant [%d x ptr] [%s, ptr null]\n", len(names)+1, strings.Join(names, ", "))
	fmt.Fprintf(&module, "@count = constant i32 %d\n@numbers = constant [%[1]d x double] [double %s]\n", len(edgeNumbers), strings.Join(edgeNumbers, ", double "))

	dir := t.TempDir()
	inputs := []string{writeFile(t, filepath.Join(dir, "trials.ll"), module.String()), writeFile(t, filepath.Join(dir, "main.c"), trialDriver)}
	output := func(compiler, level string) []string {
		program := filepath.Join(dir, compiler+level)
		run(t, compiler, append([]string{level, "-w", "-lm", "-o", program}, inputs...)...)
		return strings.Split(run(t, program), "\n")
	}
	want := output("clang-22", "-O0")
	for _, level := range []string{"-O0", "-O2"} {
		if diff := cmp.Diff(want, output("gocc", level)); diff != "" {
			t.Errorf("%s (-LLVM +gocc):\n%.4000s", level, diff)
		}
	}
}
