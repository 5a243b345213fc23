package tests

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gocc/tests/internal/generate"
)

var steppingSeeds = flag.Uint64("stepping-seeds", 6, "how many programs TestStepping goes through")

// A sighting is a variable's value in a frame that is at some line. That of the name "-" only says that the frame is there.
type sighting struct {
	depth, line int
	name, value string
}

// trace steps through source in gdb, and returns what is seen at each stop, from the outermost frame in.
func trace(t *testing.T, source, level string) (stops [][]sighting) {
	program := filepath.Join(filepath.Dir(source), "program"+level)
	run(t, "gocc", "-w", "-g", level, source, "-o", program)
	out, err := exec.CommandContext(t.Context(), "gdb", "-q", "-nx", "-batch", "-x", "testdata/trace.py", program).CombinedOutput()
	if err != nil || strings.Contains(string(out), "Traceback") {
		t.Fatalf("gdb at %s: %v\n%s", level, err, out[max(len(out)-2000, 0):])
	}
	var stop []sighting
	for line := range strings.Lines(string(out)) {
		var s sighting
		if line == "stop\n" {
			stops, stop = append(stops, stop), nil
		} else if _, err := fmt.Sscanf(line, "seen %d %d %s %s", &s.depth, &s.line, &s.name, &s.value); err == nil {
			stop = append(stop, s)
		}
	}
	return stops
}

// possibleSightings returns each value that a variable has when a line starts or ends, at any depth.
func possibleSightings(stops [][]sighting) map[sighting]bool {
	possible := map[sighting]bool{}
	var previous []int // by depth: the line of the stop before
	for _, stop := range stops {
		var lines []int
		for _, s := range stop {
			if s.name == "-" {
				lines = append(lines, s.line)
			}
			possible[sighting{0, s.line, s.name, s.value}] = true
			if s.depth < len(previous) {
				possible[sighting{0, previous[s.depth], s.name, s.value}] = true
			}
		}
		previous = lines
	}
	return possible
}

// innermostLines returns the lines at which the steps stop, without repeats. It leaves out those where -O0 never does.
func innermostLines(stops [][]sighting, possible map[sighting]bool) (lines []int) {
	for _, stop := range stops {
		if line := stop[len(stop)-1].line; possible[sighting{0, line, "-", "-"}] {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

func isSubsequence(part, whole []int) bool {
	for _, n := range whole {
		if len(part) > 0 && part[0] == n {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// In optimized code a debugger may show fewer variables, but no value that the source does not give them there.
func TestStepping(t *testing.T) {
	need(t, "gdb", "gdb")
	seeds := []uint64{34} // a jump is threaded past assignments
	for seed := range *steppingSeeds {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			source := writeFile(t, filepath.Join(t.TempDir(), "program.c"), generate.Stepping(seed))
			plain := trace(t, source, "-O0")
			possible := possibleSightings(plain)
			for _, level := range []string{"-O2", "-Og"} {
				stops := trace(t, source, level)
				shown := checkSightings(t, level, stops, possible)
				if shown == 0 {
					t.Errorf("%s: no variable is ever shown", level)
				}
				if got, want := innermostLines(stops, possible), innermostLines(plain, possible); level == "-Og" && !isSubsequence(got, want) {
					t.Errorf("-Og steps through %v, and -O0 through %v", got, want)
				}
			}
			if t.Failed() {
				t.Log(readFile(t, source))
			}
		})
	}
}

// checkSightings returns how many values are shown.
func checkSightings(t *testing.T, level string, stops [][]sighting, possible map[sighting]bool) (shown int) {
	wrong := map[string]bool{}
	for _, s := range slices.Concat(stops...) {
		// Where -O0 has no stop, such as at a closing brace, there is nothing to compare with.
		if s.name == "-" || !possible[sighting{0, s.line, "-", "-"}] {
			continue
		}
		shown++
		if !possible[sighting{0, s.line, s.name, s.value}] {
			wrong[fmt.Sprintf("%s: at line %d, %s is shown as %s", level, s.line, s.name, s.value)] = true
		}
	}
	for _, message := range slices.Sorted(maps.Keys(wrong)) {
		t.Error(message)
	}
	return shown
}
