// Difftest compares gocc with gcc on random programs, keeps those on which they
// disagree, and can reduce them with cvise. Run it with -help for its flags.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"gocc/tests/internal/compare"
	"gocc/tests/internal/generate"
)

// A campaign is one run of the command.
type campaign struct {
	gocc, keep, kind string
	reduce           bool
	flagSets         [][]string

	mu                      sync.Mutex
	passed, skipped, failed int
}

func main() {
	log.SetFlags(0)
	var c campaign
	flag.StringVar(&c.gocc, "gocc", "gocc", "the compiler to test")
	flag.StringVar(&c.keep, "keep", "failures", "the `directory` for failing programs")
	flag.StringVar(&c.kind, "kind", "general", "the generator: general, heap, hazard, kernel or csmith")
	flag.BoolVar(&c.reduce, "reduce", false, "reduce each failing program with cvise")
	levels := flag.String("flags", "-O0,-O2,-O3", "comma-separated sets of flags to compile with")
	first, count := flag.Uint64("seed", 1, "the first seed"), flag.Uint64("n", 100, "how many programs to try")
	jobs := flag.Int("j", runtime.GOMAXPROCS(0), "how many to try at once")
	show := flag.Bool("print", false, "only print the first seed's program")
	flag.Parse()
	for set := range strings.SplitSeq(*levels, ",") {
		c.flagSets = append(c.flagSets, strings.Fields(set))
	}
	var err error
	if *show {
		err = inTempDir(func(dir string) error {
			source, err := c.program(dir, *first)
			fmt.Print(source)
			return err
		})
	} else {
		err = c.run(*first, *count, *jobs)
	}
	if err != nil {
		log.Fatal("difftest: ", err)
	}
}

func inTempDir(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "difftest-")
	if err != nil {
		return err
	}
	return errors.Join(work(dir), os.RemoveAll(dir))
}

func (c *campaign) run(first, count uint64, jobs int) (err error) {
	if c.gocc, err = exec.LookPath(c.gocc); err != nil {
		return err
	}
	if c.gocc, err = filepath.Abs(c.gocc); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(max(jobs, 1))
	for seed := first; seed < first+count; seed++ {
		group.Go(func() error { return inTempDir(func(dir string) error { return c.try(dir, seed) }) })
	}
	err = group.Wait()
	fmt.Fprintln(os.Stderr)
	if err == nil && c.failed > 0 {
		err = fmt.Errorf("the failing programs are in %s", c.keep)
	}
	return err
}

func (c *campaign) program(dir string, seed uint64) (string, error) {
	switch c.kind {
	case "general":
		return generate.Program(seed), nil
	case "heap":
		return generate.HeapProgram(seed), nil
	case "hazard":
		return generate.HazardProgram(seed), nil
	case "kernel":
		return generate.KernelProgram(seed), nil
	case "csmith":
		return compare.Csmith(dir, seed)
	}
	return "", fmt.Errorf("no generator is named %q", c.kind)
}

func (c *campaign) try(dir string, seed uint64) error {
	source, err := c.program(dir, seed)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "program.c")
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		return err
	}
	err = compare.Program(c.gocc, path, c.flagSets)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch failure, failed := errors.AsType[*compare.Failure](err); {
	case failed:
		c.failed++
		fmt.Fprintf(os.Stderr, "\rseed %d: %-40v\n", seed, failure)
		err = c.save(seed, source, failure)
	case c.kind == "csmith" && errors.Is(err, compare.ErrNoReference):
		c.skipped++
		err = nil
	case err != nil && strings.Contains(err.Error(), "impossible constraints"): // gcc's allocator gives up on an asm statement
		c.skipped++
		err = nil
	case err != nil:
		err = fmt.Errorf("seed %d: %w", seed, err)
	default:
		c.passed++
	}
	fmt.Fprintf(os.Stderr, "\r%d passed, %d failed, %d skipped", c.passed, c.failed, c.skipped)
	return err
}

// stillCrashes and stillWrong are cvise's tests of a smaller program. The second
// asks gcc's warnings and sanitizers to rule out undefined behaviour.
const (
	stillCrashes = `#!/bin/sh
{ %[1]s -I%[2]s -S -o /dev/null program.c; %[1]s -I%[2]s -S -o /dev/null -DLIBRARY -fPIC program.c; } 2>&1 | grep -q 'internal error'
`
	stillWrong = `#!/bin/sh
build() {
	grep -q '%[3]s' program.c || { "$@" -I%[2]s program.c -o program -lm; return; }
	"$@" -I%[2]s -DLIBRARY -fPIC -shared program.c -o library.so && "$@" -I%[2]s program.c ./library.so -o program -lm
}
build gcc -O1 -frounding-math -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -Werror=uninitialized -Werror=maybe-uninitialized \
	-Werror=implicit -Werror=return-type -Werror=format -Werror=int-conversion -Werror=incompatible-pointer-types \
	2>/dev/null && ASAN_OPTIONS=detect_leaks=0 timeout 5 ./program >want 2>&1 || exit 1
build %[1]s || exit 1
! { timeout 5 ./program >got 2>&1 && cmp -s want got; }
`
)

// save keeps a failing program beside the script that tests it, and reduces a copy if asked to.
func (c *campaign) save(seed uint64, source string, failure *compare.Failure) error {
	dir, script := filepath.Join(c.keep, fmt.Sprint(c.kind, "-", seed)), stillCrashes
	if failure.Compiled {
		script = stillWrong
	}
	script = fmt.Sprintf(script, fmt.Sprintf("'%s' -w %s", c.gocc, strings.Join(failure.Flags, " ")), compare.CsmithHeaders, compare.LibraryMark)
	err := errors.Join(os.MkdirAll(dir, 0o777),
		os.WriteFile(filepath.Join(dir, "program.c"), []byte(source), 0o666),
		os.WriteFile(filepath.Join(dir, "still-fails"), []byte(script), 0o777))
	if err != nil || !c.reduce {
		return err
	}
	cvise := exec.Command("cvise", "./still-fails", "program.c")
	cvise.Dir, cvise.Stderr = dir, os.Stderr
	return cvise.Run()
}
