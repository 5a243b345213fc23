package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

// withSixRegisters returns the arguments that compile p with those, unless its inline assembly asks for more.
func (p program) withSixRegisters(t *testing.T, args ...string) []string {
	if strings.Contains(readFile(t, p.path), "\n// needs every register\n") {
		return append(args, p.path)
	}
	return append(args, "-mllvm", "-stress-regalloc=6", p.path)
}

func TestFewRegisters(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p program) {
		p.check(t, "gocc", p.withSixRegisters(t, "-O2", "-mllvm", "-verify-each")...)
	})
}

// The example is a gocc of its own, whose every allocation the checker judges.
func TestExampleAllocator(t *testing.T) {
	compiler := filepath.Join(t.TempDir(), "linearscan")
	run(t, "go", "build", "-o", compiler, "gocc/codegen/examples/linearscan")
	forEachProgram(t, func(t *testing.T, p program) {
		p.check(t, compiler, p.withSixRegisters(t, "-O0")...)
		p.check(t, compiler, p.withSixRegisters(t, "-O2", "-g")...)
	})
}

func TestExampleMachinePass(t *testing.T) {
	llc := filepath.Join(t.TempDir(), "threeaddress")
	run(t, "go", "build", "-o", llc, "gocc/codegen/examples/threeaddress")
	forEachProgram(t, func(t *testing.T, p program) {
		stem := filepath.Join(t.TempDir(), "program")
		run(t, "gocc", append(p.flags, "-O2", "-S", "-emit-llvm", p.path, "-o", stem+".ll")...)
		run(t, llc, "-verify-each", stem+".ll")
		p.check(t, "gocc", stem+".s")
	})
}
