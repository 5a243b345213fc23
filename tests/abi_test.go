package tests

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	abiSignatures = flag.Int("abi.signatures", 200, "how many signatures TestABI generates")
	abiSeed       = flag.Uint64("abi.seed", 1, "the seed of the first batch of TestABI")
)

// signaturesPerBatch is how many signatures share one program.
const signaturesPerBatch = 100

// TestABI builds the callers and the callees of random signatures with gocc and
// with gcc, and links each half with the other compiler's.
func TestABI(t *testing.T) {
	need(t, "gcc", "gcc")
	for batch := range uint64(*abiSignatures+signaturesPerBatch-1) / signaturesPerBatch {
		seed := *abiSeed + batch
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := func(args ...string) {
				t.Helper()
				cmd := exec.Command(args[0], args[1:]...)
				cmd.Dir = dir
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%v: %v\n%s", args, err, out)
				}
			}
			caller, callee := generateABIProgram(seed, signaturesPerBatch)
			level := []string{"-O2", "-O0"}[seed%2]
			for half, source := range map[string]string{"caller": caller, "callee": callee} {
				if err := os.WriteFile(filepath.Join(dir, half+".c"), []byte(source), 0o600); err != nil {
					t.Fatal(err)
				}
				run("gcc", "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", "-c", half+".c", "-o", half+"-gcc.o")
				run("gocc", "-w", level, "-c", half+".c", "-o", half+"-gocc.o")
			}
			if t.Failed() {
				return
			}
			run("gcc", "caller-gocc.o", "callee-gcc.o", "-o", "gocc-calls-gcc")
			run("gcc", "caller-gcc.o", "callee-gocc.o", "-o", "gcc-calls-gocc")
			run("./gocc-calls-gcc")
			run("./gcc-calls-gocc")
		})
	}
}
