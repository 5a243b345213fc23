// Bench compares C compilers on the programs in workloads/: run time, compile
// time, the compiler's memory and the size of the code.
//
//	go run ./tests/bench
//	go run ./tests/bench -cc 'clang -O0' -cc 'gocc -O0' -only jpeg
//
// The compilers take turns within one run, and each figure is the best of
// several, as a ratio to the first compiler's. A program whose output differs
// from the first compiler's fails the run. The name gocc stands for a fresh
// build of this checkout.
//
// The workloads need Debian's duktape-dev, libstb-dev, libxxhash-dev and
// fonts-dejavu-core.
package main

import (
	"bytes"
	"cmp"
	"debug/elf"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

//go:embed workloads
var workloads embed.FS

// The figures measured of one compiler on one program.
const (
	runTime = iota
	compileTime
	compileCPU
	memory
	codeSize
	numFigures
)

type figures [numFigures]float64

func main() {
	var compilers [][]string
	flag.Func("cc", "a compiler and its flags; repeat it (default: clang, gcc and gocc, at -O2)", func(command string) error {
		if strings.TrimSpace(command) == "" {
			return errors.New("no compiler named")
		}
		compilers = append(compilers, strings.Fields(command))
		return nil
	})
	runs := flag.Int("runs", 3, "how often to compile and run each program")
	only := flag.String("only", "", "the comma-separated programs to measure (default: all)")
	flag.Parse()
	if compilers == nil {
		compilers = [][]string{{newestClang(), "-O2"}, {"gcc", "-O2"}, {"gocc", "-O2"}}
	}
	if err := compare(compilers, max(*runs, 1), *only); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func newestClang() string {
	if _, err := exec.LookPath("clang-22"); err == nil {
		return "clang-22"
	}
	return "clang"
}

func compare(compilers [][]string, runs int, only string) (err error) {
	dir, err := os.MkdirTemp("", "gocc-bench-")
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, os.RemoveAll(dir)) }()
	sources, err := prepare(dir, only)
	if err != nil {
		return err
	}
	fmt.Printf("%-12s %-16s %8s %8s %8s %8s %8s\n", "program", "compiler", "run", "compile", "cpu", "memory", "size")
	logSums := make([]figures, len(compilers))
	for _, source := range sources {
		best, err := measureInTurns(dir, compilers, source, runs)
		if err != nil {
			return err
		}
		name, base := strings.TrimSuffix(filepath.Base(source), ".c"), best[0]
		fmt.Printf("%-12s %-16s %7.3fs %7.3fs %7.3fs %5.0fMiB %5.0fKiB\n", name, strings.Join(compilers[0], " "),
			base[runTime], base[compileTime], base[compileCPU], base[memory]/(1<<20), base[codeSize]/(1<<10))
		for i := 1; i < len(best); i++ {
			for k := range numFigures {
				best[i][k] /= base[k]
				logSums[i][k] += math.Log(best[i][k])
			}
			printRatios("", compilers[i], best[i])
		}
	}
	for i := 1; i < len(compilers); i++ {
		for k := range numFigures {
			logSums[i][k] = math.Exp(logSums[i][k] / float64(len(sources)))
		}
		printRatios("geomean", compilers[i], logSums[i])
	}
	return nil
}

func printRatios(name string, compiler []string, ratios figures) {
	fmt.Printf("%-12s %-16s", name, strings.Join(compiler, " "))
	for _, ratio := range ratios {
		fmt.Printf(" %8.2f", ratio)
	}
	fmt.Println()
}

// prepare builds gocc in dir, copies the workloads there and returns the chosen ones.
func prepare(dir, only string) ([]string, error) {
	if err := os.CopyFS(dir, workloads); err != nil {
		return nil, err
	}
	if _, _, err := execute("", "go", "build", "-o", dir, "gocc/cmd/gocc"); err != nil {
		return nil, err
	}
	sources, err := fs.Glob(workloads, "workloads/*.c")
	sources = slices.DeleteFunc(sources, func(source string) bool {
		return only != "" && !slices.Contains(strings.Split(only, ","), strings.TrimSuffix(filepath.Base(source), ".c"))
	})
	if len(sources) == 0 {
		return nil, fmt.Errorf("no workload is named %q", only)
	}
	return sources, err
}

// measureInTurns returns each compiler's best figures on one program.
func measureInTurns(dir string, compilers [][]string, source string, runs int) ([]figures, error) {
	best := make([]figures, len(compilers))
	var want []byte
	for run := range runs {
		for i, compiler := range compilers {
			got, output, err := measure(dir, compiler, source)
			if err != nil {
				return nil, err
			}
			if want == nil {
				want = output
			} else if !bytes.Equal(output, want) {
				return nil, fmt.Errorf("%s built by %s prints %q, not %q", source, strings.Join(compiler, " "), output, want)
			}
			for k, figure := range got {
				if run == 0 || figure < best[i][k] {
					best[i][k] = figure
				}
			}
		}
	}
	return best, nil
}

func measure(dir string, compiler []string, source string) (f figures, output []byte, err error) {
	if compiler[0] == "gocc" {
		compiler = slices.Concat([]string{filepath.Join(dir, "gocc")}, compiler[1:])
	}
	start := time.Now()
	_, state, err := execute(dir, slices.Concat(compiler, []string{"-w", "-c", source, "-o", "program.o"})...)
	if err != nil {
		return f, nil, err
	}
	f[compileTime] = time.Since(start).Seconds()
	f[compileCPU] = (state.UserTime() + state.SystemTime()).Seconds()
	f[memory] = float64(state.SysUsage().(*syscall.Rusage).Maxrss << 10)
	if f[codeSize], err = readOnlySize(filepath.Join(dir, "program.o")); err != nil {
		return f, nil, err
	}
	if _, _, err := execute(dir, slices.Concat(compiler, []string{"program.o", "-o", "program", "-lm"})...); err != nil {
		return f, nil, err
	}
	start = time.Now()
	output, _, err = execute(dir, "./program")
	f[runTime] = time.Since(start).Seconds()
	return f, output, err
}

func execute(dir string, args ...string) ([]byte, *os.ProcessState, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return output, cmd.ProcessState, err
}

// readOnlySize returns the bytes of code and constants in an object file.
func readOnlySize(path string) (float64, error) {
	object, err := elf.Open(path)
	if err != nil {
		return 0, err
	}
	var size uint64
	for _, section := range object.Sections {
		if section.Flags&(elf.SHF_ALLOC|elf.SHF_WRITE) == elf.SHF_ALLOC {
			size += section.Size
		}
	}
	return float64(size), object.Close()
}
