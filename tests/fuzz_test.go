package tests

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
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
