package interp

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

const prelude = `
@constant = constant i32 1
@format = constant [40 x i8] c"%5d|%-4x|%+.2f|%g|%#o|%.2s|%c|%05ld|%e\0A\00"
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
declare i32 @getchar()
`

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	var rep diag.Reporter
	m, err := text.Parse("t.ll", prelude+source, &rep)
	if err != nil {
		var message strings.Builder
		t.Fatal(rep.Flush(&message), &message)
	}
	return m
}

func TestOperations(t *testing.T) {
	for _, test := range []struct{ result, instr, want string }{
		{"i8", "add i8 127, 1", "-128"},
		{"i8", "add nsw i8 127, 1", "poison"},
		{"i8", "add nuw i8 127, 1", "-128"},
		{"i8", "sub nuw i8 0, 1", "poison"},
		{"i64", "mul nsw i64 -4294967296, 2147483648", "-9223372036854775808"},
		{"i64", "mul nsw i64 4294967296, 2147483648", "poison"},
		{"i128", "mul nuw i128 18446744073709551616, 18446744073709551616", "poison"},
		{"i128", "sub nsw i128 0, 1", "-1"},
		{"i8", "shl i8 1, 8", "poison"},
		{"i8", "shl nsw i8 64, 1", "poison"},
		{"i8", "shl nsw i8 -1, 7", "-128"},
		{"i8", "lshr exact i8 5, 1", "poison"},
		{"i8", "sdiv exact i8 -6, 3", "-2"},
		{"i8", "or disjoint i8 3, 1", "poison"},
		{"i8", "trunc nsw i32 128 to i8", "poison"},
		{"i8", "trunc nuw i32 128 to i8", "-128"},
		{"i32", "zext nneg i8 -1 to i32", "poison"},
		{"i1", "icmp samesign ult i8 1, -1", "poison"},
		{"i8", "select i1 true, i8 1, i8 poison", "1"},
		{"i8", "and i8 0, poison", "poison"},
		{"i8", "freeze i8 poison", "0"},
		{"i8", "fptosi double 128.0 to i8", "poison"},
		{"i8", "fptoui double -0.5 to i8", "0"},
		{"i1", "fcmp ult double 0x7FF8000000000000, 0.0", "true"},
		{"double", "fdiv ninf double 1.0, 0.0", "poison"},
		{"i8", "call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)", "3"},
		{"i1", "call i1 @llvm.is.fpclass.f64(double -4.9e-324, i32 16)", "true"},
		{"<2 x i8>", "bitcast <4 x i4> <i4 1, i4 2, i4 poison, i4 0> to <2 x i8>", "<i8 33, i8 poison>"},
		{"i8", "call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> <i8 -3, i8 2>)", "2"},
		{"ptr", "getelementptr inbounds i8, ptr @constant, i64 5", "poison"},
	} {
		f := parse(t, fmt.Sprintf("define %s @f() {\n%%r = %s\nret %[1]s %%r\n}", test.result, test.instr)).Lookup("f").Func
		got, err := Call(f, Options{})
		if err != nil {
			t.Errorf("%s: %v", test.instr, err)
		} else if got := text.NamesOf(f).Value(got); got != test.want {
			t.Errorf("%s is %s, want %s", test.instr, got, test.want)
		}
	}
}

func runMain(t *testing.T, body string, options Options) (Result, error) {
	t.Helper()
	return Run(parse(t, "define i32 @main() {\n"+strings.ReplaceAll(body, "; ", "\n")+"\n}"), options)
}

func TestRunsThatStopEarly(t *testing.T) {
	const slot = "%p = alloca i32, align 4; "
	for _, test := range []struct {
		body    string
		reason  error
		message string
	}{
		{"%r = udiv i32 1, 0; ret i32 0", ErrUndefined, "by zero"},
		{"%r = srem i32 -2147483648, -1; ret i32 0", ErrUndefined, "overflows"},
		{"br i1 poison, label %a, label %a; a: ret i32 0", ErrUndefined, "branch on poison"},
		{"unreachable", ErrUndefined, "unreachable"},
		{"store i32 0, ptr null; ret i32 0", ErrUndefined, "null"},
		{"store i32 0, ptr @constant; ret i32 0", ErrUndefined, "constant"},
		{slot + "store i64 0, ptr %p, align 4; ret i32 0", ErrUndefined, "8 bytes at offset 0 of an object of 4"},
		{slot + "store i32 0, ptr %p, align 8; ret i32 0", ErrUndefined, "not aligned"},
		{slot + "store i8 poison, ptr %p; %r = load i32, ptr %p; ret i32 %r", ErrUndefined, "returns poison"},
		{slot + "call void @llvm.lifetime.end.p0(ptr %p); store i32 0, ptr %p; ret i32 0", ErrUndefined, "lifetime"},
		{slot + "call void @free(ptr %p); ret i32 0", ErrUndefined, "free"},
		{"%p = call ptr @malloc(i64 4); call void @free(ptr %p); %r = load i32, ptr %p; ret i32 %r", ErrUndefined, "dangling"},
		{"%r = call i32 @getchar(); ret i32 %r", ErrUnsupported, "getchar"},
		{"br label %a; a: br label %a", ErrTooLong, "100"},
	} {
		if _, err := runMain(t, test.body, Options{MaxSteps: 100}); !errors.Is(err, test.reason) || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%s: got %v, want %v: %s", test.body, err, test.reason, test.message)
		}
	}
}

func TestFreshMemoryFollowsTheSeed(t *testing.T) {
	for _, seed := range []uint8{0, 0xA5} {
		result, err := runMain(t, "%p = alloca i32; %r = load i32, ptr %p; ret i32 %r", Options{Seed: seed})
		if err != nil || result.Status != int(seed) {
			t.Errorf("seed %d gives %d, %v", seed, result.Status, err)
		}
	}
}

func TestPrintf(t *testing.T) {
	result, err := runMain(t, "%r = call i32 (ptr, ...) @printf(ptr @format, i32 -12, i32 255, double 2.125, double 1.0e7, "+
		"i32 8, ptr @format, i32 65, i64 -3, double 0.0); ret i32 %r", Options{})
	const want = "  -12|ff  |+2.12|1e+07|010|%5|A|-0003|0.000000e+00\n"
	if err != nil || string(result.Stdout) != want || result.Status != len(want) {
		t.Errorf("got %q, status %d, %v", result.Stdout, result.Status, err)
	}
}
