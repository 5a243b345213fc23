package text

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/ir"
)

var bitcodeSamples = []string{"testdata/canonical.ll", "testdata/carried.ll", "testdata/debug.ll", "testdata/encodings.ll", "testdata/llvm14.ll"}

func encoded(t testing.TB, m *ir.Module) string {
	t.Helper()
	var b strings.Builder
	if err := WriteBitcode(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// renumbered prints m with no gaps in its numbers, which bitcode cannot hold.
func renumbered(t testing.TB, m *ir.Module) string {
	t.Helper()
	forget := func(name *string) {
		if _, isNumber := numberOf(*name); isNumber {
			*name = ""
		}
	}
	for f := range m.Funcs() {
		for _, param := range f.Params {
			forget(&param.Name)
		}
		for b := range f.Blocks() {
			forget(&b.Name)
		}
		for v := range f.Instrs() {
			forget(&v.Name)
		}
	}
	return printed(t, m)
}

// llvm returns what a tool, such as llvm-as-22, makes of its input.
func llvm(t *testing.T, tool, input string) string {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("%s is missing; install the llvm%s package", tool, tool[strings.LastIndexByte(tool, '-'):])
	}
	var messages strings.Builder
	command := exec.Command(tool)
	command.Stdin, command.Stderr = strings.NewReader(input), &messages
	out, err := command.Output()
	if err != nil || messages.Len() > 0 {
		t.Fatalf("%s: %v\n%s", tool, err, &messages)
	}
	return string(out)
}

func TestBitcodeRoundTrip(t *testing.T) {
	for _, path := range bitcodeSamples {
		m := mustParse(t, readFile(t, path))
		if diff := cmp.Diff(renumbered(t, m), printed(t, mustParse(t, encoded(t, m)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

func TestLLVMReadsOurBitcode(t *testing.T) {
	comments := regexp.MustCompile(`(?m) +; preds = .*$`) // whose order is that of LLVM's use lists
	disassembled := func(bitcode string) string { return comments.ReplaceAllString(llvm(t, "llvm-dis-22", bitcode), "") }
	for _, path := range bitcodeSamples {
		m := mustParse(t, readFile(t, path))
		m.SourceFile = path
		if diff := cmp.Diff(disassembled(llvm(t, "llvm-as-22", printed(t, m))), disassembled(encoded(t, m))); diff != "" {
			t.Errorf("%s (-from text +from bitcode):\n%s", path, diff)
		}
	}
}

func TestWeReadLLVMsBitcode(t *testing.T) {
	madeUpDebugInfo := regexp.MustCompile(`(?m)^.*(llvm\.dbg\.value|llvm\.ident|DISubprogram).*$|,? !dbg !1`) // which only gocc tolerates
	for _, path := range bitcodeSamples {
		version, source := "22", readFile(t, path)
		if strings.Contains(path, "llvm14") {
			version, source = "14", madeUpDebugInfo.ReplaceAllString(source, "")
		}
		bitcode := llvm(t, "llvm-as-"+version, source)
		want := printed(t, mustParse(t, llvm(t, "llvm-dis-"+version, bitcode)))
		if diff := cmp.Diff(want, printed(t, mustParse(t, bitcode))); diff != "" {
			t.Errorf("%s (-from text +from bitcode):\n%s", path, diff)
		}
	}
}

// Nothing that the text reader refuses may get lost on the way to it.
func TestBitcodeIsRefusedAsTextIs(t *testing.T) {
	message := regexp.MustCompile(`error: .*`)
	for _, source := range []string{
		`target triple = "aarch64-unknown-linux-gnu"`,
		"@g = addrspace(1) global i8 0",
		"@g = global ptr addrspace(270) null",
		"@g = externally_initialized global i8 0",
		"@g = external dllimport global i8",
		`@g = global i8 0, code_model "large"`,
		`@g = global i8 0, partition "p"`,
		"@g = global i8 0, no_sanitize_hwaddress",
		"@g = global bfloat 0xR0000",
		"$c = comdat largest\n@c = global i8 0, comdat",
		"declare ghccc void @f()",
		"declare void @f(ptr inreg)",
		"declare void @f(<vscale x 2 x i32>)",
		"declare void @f() #0\nattributes #0 = { speculative_load_hardening }",
		`define void @f() gc "shadow-stack" { ret void }`,
		"define void @f() prefix i32 1 { ret void }",
		"define void @f() prologue i8 144 { ret void }",
		"define void @f() personality ptr null { ret void }",
		`define void @f() { call void @f() ["deopt"(i32 1)] ret void }`,
		`define void @f() { call void asm unwind "nop", ""() ret void }`,
		`target datalayout = "e-p:32:32"`,
		"define void @f() { alloca inalloca i8 ret void }",
		"define void @f(ptr %p) { atomicrmw uinc_wrap ptr %p, i8 1 seq_cst ret void }",
	} {
		_, fromText := parse(source)
		_, fromBitcode := parse(llvm(t, "llvm-as-22", source))
		if want := message.FindString(fromText); want == "" || message.FindString(fromBitcode) != want {
			t.Errorf("%s\nas text: %s\nas bitcode: %s", source, fromText, fromBitcode)
		}
	}
}

func TestDeclareIntrinsicIsARecord(t *testing.T) {
	record := regexp.MustCompile(`#dbg_declare\((.*), (!\d+), (!DIExpression\(.*\)), (!\d+)\)`)
	source := readFile(t, "testdata/debug.ll")
	old := record.ReplaceAllString(source, "call void @llvm.dbg.declare(metadata $1, metadata $2, metadata $3), !dbg $4")
	if diff := cmp.Diff(source, printed(t, mustParse(t, old))); diff != "" || old == source {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Damaged bitcode must give a module or a diagnostic, and never a panic.
func TestDamagedBitcode(t *testing.T) {
	const magicSize = 4
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range bitcodeSamples {
		whole := encoded(t, mustParse(t, readFile(t, path)))
		for size := magicSize; size < len(whole); size += 7 {
			if _, messages := parse(whole[:size]); !strings.HasPrefix(messages, "t.ll: error: the bitcode is damaged") {
				t.Fatalf("%s, cut to %d bytes: %s", path, size, messages)
			}
		}
		for range 1000 {
			data, at := []byte(whole), magicSize+random.IntN(len(whole)-magicSize)
			data[at] ^= 1 << random.IntN(8)
			if m, messages := parse(string(data)); m != nil {
				printed(t, m)
			} else if !strings.Contains(messages, "error: ") {
				t.Fatalf("%s: no diagnostic with byte %d changed", path, at)
			}
		}
	}
}
