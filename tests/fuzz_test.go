package tests

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gocc/codegen"
	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/mir"
)

// addFiles seeds a fuzzer with the small files that match a pattern, less their includes.
func addFiles(f *testing.F, pattern string) {
	const maxSize = 8 << 10
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		f.Fatal("no seeds: ", err)
	}
	include := regexp.MustCompile(`(?m)^#include.*`)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(include.ReplaceAllString(string(data[:min(len(data), maxSize)]), "int printf(const char *, ...);"))
	}
}

// skipFileAccess keeps a mutated program from opening this machine's files.
func skipFileAccess(t *testing.T, source string) {
	if strings.Contains(source, "include") || strings.Contains(source, "embed") {
		t.Skip()
	}
}

func flush(t *testing.T, rep *diag.Reporter) {
	if err := rep.Flush(io.Discard); err != nil {
		t.Error(err)
	}
}

func FuzzPreprocessor(f *testing.F) {
	addFiles(f, "testdata/programs/pp-*.c")
	addFiles(f, "../runtime/include/std*.h")
	f.Fuzz(func(t *testing.T, source string) {
		skipFileAccess(t, source)
		var rep diag.Reporter
		if err := frontend.Preprocess(io.Discard, "f.c", source, new(frontend.Options), &rep); err != rep.Err() {
			t.Errorf("the error %v was not reported", err)
		}
		flush(t, &rep)
	})
}

func FuzzC(f *testing.F) {
	addFiles(f, "testdata/programs/*.c")
	f.Fuzz(func(t *testing.T, source string) {
		skipFileAccess(t, source)
		var rep diag.Reporter
		if m, err := frontend.Compile("f.c", source, &frontend.Options{OptLevel: len(source) % 2, Debug: true}, &rep); err == nil {
			if err := ir.Verify(m); err != nil {
				t.Error(err)
			}
		}
		flush(t, &rep)
	})
}

func FuzzIR(f *testing.F) {
	addFiles(f, "../ir/text/testdata/*.ll")
	f.Fuzz(func(t *testing.T, source string) {
		var rep diag.Reporter
		m, err := text.Parse("f.ll", source, &rep)
		if flush(t, &rep); err != nil {
			return
		}
		var printed strings.Builder
		if err := text.Print(&printed, m); err != nil {
			t.Fatal(err)
		}
		if _, err := text.Parse("printed.ll", printed.String(), &rep); err != nil {
			t.Error(rep.Flush(&printed), &printed)
		}
	})
}

func FuzzBitcode(f *testing.F) {
	paths, err := filepath.Glob("../ir/text/testdata/*.ll")
	if err != nil || len(paths) == 0 {
		f.Fatal("no seeds: ", err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		m, err := text.Parse(path, string(source), new(diag.Reporter))
		if err != nil {
			f.Fatal(err)
		}
		var ours bytes.Buffer
		if err := text.WriteBitcode(&ours, m); err != nil {
			f.Fatal(err)
		}
		f.Add(ours.Bytes())
		// LLVM uses abbreviations, which gocc hardly does, so its files are more seeds where it is installed.
		if theirs, err := exec.Command("llvm-as-22", path, "-o", "-").Output(); err == nil {
			f.Add(theirs)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var rep diag.Reporter
		m, err := text.Parse("f.bc", string(data), &rep)
		flush(t, &rep)
		if err != nil {
			return
		}
		var written, messages strings.Builder
		if err := text.WriteBitcode(&written, m); err != nil {
			t.Fatal(err)
		}
		if _, err := text.Parse("written.bc", written.String(), &rep); err != nil {
			t.Error(rep.Flush(&messages), &messages)
		}
	})
}

func FuzzMachineIR(f *testing.F) {
	const module = "define void @f() {\n  ret void\n}\n"
	f.Add(`machine-function "f" calls {
  frame size 8 align 16 outgoing 0 saved {$rbx, $r12..$r15}
  slot.0 = local size 4 align 4 at [$rsp + 8]
  symbol.0 = "" data "0000803f"
bb.0 freq 1 -> bb.1 0.5 -> bb.2 0.5:
  %0:gpr.8 in $rdi = ENTRY
  CMP.4 [slot.0 + %0*4 + -4], 3
  BRANCH if e
bb.1 freq 0.5 align 16 label "l" <- bb.0 -> bb.3 1:
  %1:gpr.8 = ADD.8 tied %0, [symbol.0]
  JUMP
bb.2 freq 0.5 -> bb.3 1:
  CALL.8 volatile "g@PLT", %0 in $rdi clobbers {$rax..$rdx}
  JUMP
bb.3 freq 1:
  %2:gpr.8 = PHI %1, undef
  RET %2 in $rax
}`)
	target, err := codegen.NewPassBuilder(codegen.Options{}).Machine()
	if err != nil {
		f.Fatal(err)
	}
	m, err := text.Parse("f.mir", module, new(diag.Reporter))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source string) {
		var rep diag.Reporter
		functions, _ := mir.Parse("f.mir", module+source, m, target, &rep)
		flush(t, &rep)
		for _, function := range functions {
			var printed strings.Builder
			if err := function.Print(&printed); err != nil {
				t.Fatal(err)
			}
			if _, err := mir.Parse("printed.mir", printed.String(), m, target, &rep); err != nil {
				t.Error(rep.Flush(&printed), &printed)
			}
		}
	})
}

func FuzzPipeline(f *testing.F) {
	f.Add("module(cgscc(function(loop()),require<domtree>),verify),default<O2>")
	f.Fuzz(func(t *testing.T, source string) {
		pb := midend.NewPassBuilder(midend.Options{})
		if pipeline, err := pb.ParsePipeline(source); err == nil {
			if _, err := pb.ParsePipeline(pass.Text(pipeline)); err != nil {
				t.Error(err)
			}
		}
	})
}
