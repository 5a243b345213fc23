package tests

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/codegen"
	"gocc/tests/internal/generate"
)

// TestBackEndResumesFromText stops after each pass, and starts again from what was printed.
func TestBackEndResumesFromText(t *testing.T) {
	passes, err := codegen.NewPassBuilder(codegen.Options{OptLevel: 2}).Passes()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, source := range []string{
		"testdata/programs/computed-goto-into-switch.c", "testdata/programs/sse2-intrinsics.c",
		writeFile(t, filepath.Join(dir, "generated.c"), generate.Program(5)),
	} {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			module, stopped := filepath.Join(t.TempDir(), "m.ll"), filepath.Join(t.TempDir(), "m.mir")
			run(t, "gocc", "-O2", "-w", "-S", "-emit-llvm", source, "-o", module)
			want, seen := run(t, "gocc-llc", module, "-o", "-"), map[string]int{}
			for _, p := range passes[:len(passes)-1] {
				instance := fmt.Sprint(p.Name, ",", seen[p.Name])
				if seen[p.Name]++; p.Stage == "ISel passes" {
					continue
				}
				run(t, "gocc-llc", "-stop-after="+instance, module, "-o", stopped)
				if diff := cmp.Diff(want, run(t, "gocc-llc", "-start-after="+instance, stopped, "-o", "-")); diff != "" {
					t.Fatalf("after %s (-whole +resumed):\n%s", instance, diff)
				}
			}
		})
	}
}

func TestBackEndPassesAreDescribed(t *testing.T) {
	passes, err := codegen.NewPassBuilder(codegen.Options{OptLevel: 3, EmulatedTLS: true}).Passes()
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range passes {
		if p.Description == "" {
			t.Errorf("%s has no description", p.Name)
		}
	}
}
