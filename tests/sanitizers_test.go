package tests

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestSanitizers builds each program of testdata/sanitizers with the flags on its first line. A line
// that ends in "// NAME: PATTERN" has a bug, which the program commits if NAME is its argument. The
// report must match the pattern and name the line. Given any other argument, the program must be silent.
func TestSanitizers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/sanitizers/*.c")
	for _, path := range paths {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(filepath.Base(path)+level, func(t *testing.T) {
				t.Parallel()
				findPlantedBugs(t, path, level)
			})
		}
	}
}

func findPlantedBugs(t *testing.T, path, level string) {
	lines, program := strings.Split(readFile(t, path), "\n"), filepath.Join(t.TempDir(), "program")
	run(t, "gocc", append(strings.Fields(lines[0])[1:], level, "-g", "-w", "-mllvm", "-verify-each", "-o", program, path)...)
	commit := func(bug string) (string, error) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, bug)
		// A runtime would spend most of its time on the C library's debug information.
		cmd.Env = []string{"ASAN_OPTIONS=symbolize=0", "TSAN_OPTIONS=symbolize=0 atexit_sleep_ms=0"}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := commit("none"); out != "" || err != nil {
		t.Errorf("without a bug: %v\n%s", err, out)
	}
	planted := regexp.MustCompile(`; // ([a-z0-9-]+): (.*)$`)
	for i, line := range lines {
		bug := planted.FindStringSubmatch(line)
		if bug == nil {
			continue
		}
		report, _ := commit(bug[1])
		if frame := regexp.MustCompile(`program\+(0x\w+)`).FindStringSubmatch(report); frame != nil {
			report += run(t, "addr2line", "-e", program, frame[1])
		}
		// The first line of the program that a report names is where the bug is.
		first := regexp.MustCompile(regexp.QuoteMeta(filepath.Base(path)) + `:\d+`).FindString(report)
		if first != fmt.Sprintf("%s:%d", filepath.Base(path), i+1) || !regexp.MustCompile("(?s)"+bug[2]).MatchString(report) {
			t.Errorf("%s: want %q at line %d, got:\n%.1500s", bug[1], bug[2], i+1, report)
		}
	}
}
