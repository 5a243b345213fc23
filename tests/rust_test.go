package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestRust takes each program from rustc's bitcode through gocc-opt and gocc-llc, and links it with Rust's shared library.
func TestRust(t *testing.T) {
	t.Parallel()
	need(t, "rustc", "rustc")
	libraries := strings.TrimSpace(run(t, "rustc", "--print", "target-libdir"))
	standard, _ := filepath.Glob(filepath.Join(libraries, "libstd-*.so"))
	sources, _ := filepath.Glob("testdata/rust/*.rs")
	if len(standard) != 1 || len(sources) == 0 {
		t.Fatalf("found the libraries %v and the programs %v", standard, sources)
	}
	// Each program comes in one of these forms, so that all are tried in little time.
	forms := [][]string{
		{"-Copt-level=0"},
		{"-Copt-level=2", "-Cno-prepopulate-passes"},
		{"-Copt-level=3"},
		{"-Copt-level=0", "-g"},
	}
	for i, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), "program")
			run(t, "rustc", append([]string{"--edition=2021", "--emit=llvm-bc", "-Cprefer-dynamic", "-o", program + ".bc", source}, forms[i%len(forms)]...)...)
			run(t, "gocc-opt", "-O2", program+".bc", "-o", program+".opt.bc")
			run(t, "gocc-llc", program+".opt.bc", "-o", program+".s")
			run(t, "gocc", program+".s", standard[0], "-lm", "-lgcc_s", "-Wl,-rpath,"+libraries, "-o", program)
			if diff := cmp.Diff(readFile(t, strings.TrimSuffix(source, ".rs")+".expected"), run(t, program)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
