package tests

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
			caller, callee := generateABIProgram(seed, signaturesPerBatch, false)
			callAcross(t, caller, callee, seed, "x86-64")
		})
	}
}

// TestWideVectorABI does the same for processors with each width of vector register.
func TestWideVectorABI(t *testing.T) {
	need(t, "gcc", "gcc")
	for _, processor := range []string{"x86-64", "x86-64-v3", "x86-64-v4"} {
		t.Run(processor, func(t *testing.T) {
			if !slices.Contains(runnableProcessors(), processor) {
				t.Skip("this machine cannot run code for", processor)
			}
			t.Parallel()
			for batch := range uint64(*abiSignatures+signaturesPerBatch-1) / signaturesPerBatch {
				const signatures = 15 // each has hundreds of lanes to check
				caller, callee := generateABIProgram(*abiSeed+batch, signatures, true)
				callAcross(t, caller, callee, *abiSeed+batch, processor)
			}
		})
	}
}

func callAcross(t *testing.T, caller, callee string, seed uint64, processor string) {
	dir := t.TempDir()
	run := func(args ...string) {
		t.Helper()
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("seed %d: %v: %v\n%s", seed, args, err, out)
		}
	}
	level, march := []string{"-O2", "-O0"}[seed%2], "-march="+processor
	for half, source := range map[string]string{"caller": caller, "callee": callee} {
		if err := os.WriteFile(filepath.Join(dir, half+".c"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		run("gcc", "-w", "-Wno-psabi", "-Wno-packed-bitfield-compat", march, "-c", half+".c", "-o", half+"-gcc.o")
		run("gocc", "-w", level, march, "-c", half+".c", "-o", half+"-gocc.o")
	}
	if t.Failed() {
		return
	}
	run("gcc", "caller-gocc.o", "callee-gcc.o", "-o", "gocc-calls-gcc")
	run("gcc", "caller-gcc.o", "callee-gocc.o", "-o", "gcc-calls-gocc")
	run("./gocc-calls-gcc")
	run("./gcc-calls-gocc")
}
