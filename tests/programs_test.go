package tests

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/tests/internal/compare"
	"gocc/tests/internal/generate"
)

// run returns what a program prints, and fails the test unless it succeeds.
func run(t testing.TB, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// A program is a file of testdata/programs.
type program struct {
	path  string
	flags []string
}

func forEachProgram(t *testing.T, test func(*testing.T, program)) {
	paths, err := filepath.Glob("testdata/programs/*.c")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	flagsLine := regexp.MustCompile(`(?m)^// flags: (.*)$`)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".c"), func(t *testing.T) {
			t.Parallel()
			p := program{path: path, flags: []string{"-w"}}
			if match := flagsLine.FindStringSubmatch(readFile(t, path)); match != nil {
				p.flags = append(p.flags, strings.Fields(match[1])...)
			}
			test(t, p)
		})
	}
}

// check builds the program with a compiler and its arguments, and runs it.
func (p program) check(t *testing.T, compiler string, args ...string) {
	t.Helper()
	executable := filepath.Join(t.TempDir(), "program")
	run(t, compiler, slices.Concat(args, p.flags, []string{"-lm", "-o", executable})...)
	if diff := cmp.Diff(readFile(t, strings.TrimSuffix(p.path, ".c")+".expected"), run(t, executable)); diff != "" {
		t.Errorf("%s %s (-want +got):\n%s", compiler, strings.Join(args, " "), diff)
	}
}

func TestPrograms(t *testing.T) {
	forEachProgram(t, func(t *testing.T, p program) {
		for flags := range strings.SplitSeq("-O0,-O1 -fPIC,-O2 -g,-O3 -fno-pic -no-pie,-Os -flto,-O2 -march=native", ",") {
			p.check(t, "gocc", append(strings.Fields(flags), "-mllvm", "-verify-each", p.path)...)
		}
	})
}

// TestCrossingWithLLVM has each compiler's back end take the other's IR, but for the
// intrinsics that gocc refuses.
func TestCrossingWithLLVM(t *testing.T) {
	need(t, "clang-22", "clang-22")
	forEachProgram(t, func(t *testing.T, p program) {
		if strings.Contains(readFile(t, p.path), "\n// not for LLVM: ") {
			t.Skip("the program shows a fault of LLVM's")
		}
		module := filepath.Join(t.TempDir(), "program.ll")
		emit := slices.Concat(p.flags, []string{"-O2", "-S", "-emit-llvm", p.path, "-o", module})
		run(t, "gocc", emit...)
		p.check(t, "clang-22", module)
		if strings.Contains(readFile(t, p.path), "\n// not for clang: ") {
			return
		}
		if run(t, "clang-22", emit...); !regexp.MustCompile(`@llvm\.(x86|eh\.sjlj|experimental\.constrained)\.`).MatchString(readFile(t, module)) {
			p.check(t, "gocc", "-O2", module)
		}
	})
}

func TestJobsDoNotChangeTheOutput(t *testing.T) {
	for seed := range uint64(4) {
		path := writeFile(t, filepath.Join(t.TempDir(), "program.c"), generate.Program(seed))
		for _, level := range []string{"-O0", "-O3"} {
			assembly := func(jobs string) string { return run(t, "gocc", level, "-g", "-w", jobs, "-S", "-o", "-", path) }
			if diff := cmp.Diff(assembly("--jobs=1"), assembly("--jobs=8")); diff != "" {
				t.Errorf("seed %d at %s (-serial +parallel):\n%s", seed, level, diff)
			}
		}
	}
}

func compareWithGCC(t *testing.T, seeds uint64, flagSets [][]string, source func(t *testing.T, dir string, seed uint64) string) {
	for seed := uint64(1); seed <= seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := writeFile(t, filepath.Join(dir, "program.c"), source(t, dir, seed))
			if err := compare.Program("gocc", path, flagSets); err != nil {
				t.Error(err)
			}
		})
	}
}

var fuzzedLevels = [][]string{{"-O0"}, {"-O2", "-mllvm", "-verify-each"}, {"-O3"}}

func TestGeneratedPrograms(t *testing.T) {
	compareWithGCC(t, 25, fuzzedLevels, func(_ *testing.T, _ string, seed uint64) string { return generate.Program(seed) })
}

func TestGeneratedProgramsWithProfiles(t *testing.T) {
	levels := [][]string{{"-O2", "-fprofile-use", "-mllvm", "-verify-each"}}
	compareWithGCC(t, 8, levels, func(_ *testing.T, _ string, seed uint64) string { return generate.Program(seed) })
}

func TestGeneratedHeapPrograms(t *testing.T) {
	compareWithGCC(t, 60, [][]string{{"-O2", "-fpoolalloc"}}, func(_ *testing.T, _ string, seed uint64) string { return generate.HeapProgram(seed) })
}

func TestGeneratedHazards(t *testing.T) {
	levels := [][]string{{"-O0"}, {"-O2", "-mllvm", "-verify-each"}, {"-Os"}}
	compareWithGCC(t, 20, levels, func(_ *testing.T, _ string, seed uint64) string { return generate.HazardProgram(seed) })
}

func TestGeneratedKernels(t *testing.T) {
	compareWithGCC(t, 15, fuzzedLevels[1:], func(_ *testing.T, _ string, seed uint64) string { return generate.KernelProgram(seed) })
}

func TestCsmithPrograms(t *testing.T) {
	need(t, "csmith", "csmith")
	need(t, compare.CsmithHeaders, "libcsmith-dev")
	compareWithGCC(t, 10, fuzzedLevels, func(t *testing.T, dir string, seed uint64) string {
		source, err := compare.Csmith(dir, seed)
		if err != nil {
			t.Fatal(err)
		}
		return source
	})
}

// TestPassesKeepBehaviour holds the interpreter and the midend to each other.
func TestPassesKeepBehaviour(t *testing.T) {
	for seed := uint64(101); seed <= 103; seed++ {
		path := writeFile(t, filepath.Join(t.TempDir(), "program.c"), generate.Program(seed))
		if out, err := exec.Command("gocc", "-O3", "-mllvm", "-check-each", "-S", "-o", os.DevNull, path).CombinedOutput(); err != nil || bytes.Contains(out, []byte("cannot check")) {
			t.Errorf("seed %d: %v\n%s", seed, err, out)
		}
	}
}
