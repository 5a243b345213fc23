package codegen

import (
	"bytes"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestPasses compiles each testdata/PASS.ll, or PASS.CPU.ll, and compares what PASS makes of its
// functions with the golden file; for the required x86 passes, that is the final assembly.
// The pass must leave alone the functions whose names start with "keep", and change the others.
func TestPasses(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".ll")
		t.Run(name, func(t *testing.T) {
			passName, cpu, _ := strings.Cut(name, ".")
			got, golden := runPass(t, path, passName, cpu), strings.TrimSuffix(path, "ll")+"golden"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func runPass(t *testing.T, path, passName, cpu string) string {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rep diag.Reporter
	m, err := text.Parse(path, string(source), &rep)
	if err != nil {
		t.Fatal(err, rep.Flush(os.Stderr))
	}
	var assembly, shown bytes.Buffer
	pipeline, err := NewPassBuilder(Options{OptLevel: 2, Relocation: PIE, CPU: cpu, CheckAllocation: true}).BuildPipeline(&assembly)
	if err != nil {
		t.Fatal(err)
	}
	before, seen := "", map[string]bool{}
	watch := pass.Instrumentation{
		BeforePass: func(e pass.Event) { before = textOf(t, e.Unit) },
		AfterPass: func(e pass.Event, _ pass.Preserved) {
			if after := textOf(t, e.Unit); e.Pass == passName && !seen[e.UnitName] {
				seen[e.UnitName] = true
				if kept := after == before; kept != strings.HasPrefix(e.UnitName, "keep") {
					t.Errorf("%s: left alone is %v:\n%s", e.UnitName, kept, after)
				} else if !kept {
					shown.WriteString(after)
				}
			}
		},
	}
	if err := pass.Run(pipeline, m, pass.Config{Instrumentation: []pass.Instrumentation{watch}}); err != nil || len(seen) == 0 {
		t.Fatal("the pass did not run: ", err)
	}
	if passName == "x86-isel" || passName == "x86-lower-vectors" || passName == "prologepilog" {
		return assembly.String()
	}
	return shown.String()
}

// textOf verifies and prints a function.
func textOf(t *testing.T, unit any) string {
	var out strings.Builder
	verify, write := func() error { return nil }, func(io.Writer) error { return nil }
	switch f := unit.(type) {
	case *ir.Func:
		verify, write = func() error { return ir.VerifyFunc(f) }, func(w io.Writer) error { return text.PrintFunc(w, f) }
	case *mir.Func:
		verify, write = f.Verify, f.Print
	}
	if err := verify(); err != nil {
		t.Fatal(err)
	}
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
