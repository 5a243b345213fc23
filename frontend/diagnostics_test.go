package frontend_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir/diag"
)

var (
	flagsLine   = regexp.MustCompile(`(?m)^// flags: (.*)$`)
	expectation = regexp.MustCompile(`^ (?:error|warning): `)
	reported    = regexp.MustCompile(`(?m)^[^:\n]+:(\d+):\d+: (?:fatal )?(error|warning): (.*)$`)
)

// diagnose returns what checking source prints. A line "// flags: ..." in it may have -std= and -W options.
func diagnose(t *testing.T, name, source string, carets bool) string {
	t.Helper()
	opts, rep := &frontend.Options{}, &diag.Reporter{ErrorLimit: -1, NoCarets: !carets}
	if match := flagsLine.FindStringSubmatch(source); match != nil {
		for flag := range strings.FieldsSeq(match[1]) {
			if standard, ok := strings.CutPrefix(flag, "-std="); ok {
				opts.Standard = standard
			} else if !rep.SetFlag(flag) {
				t.Fatalf("unknown flag %s", flag)
			}
		}
	}
	err := frontend.Check(name, source, opts, rep)
	var out strings.Builder
	if err := rep.Flush(&out); err != nil {
		t.Fatal(err)
	}
	if printed := strings.Contains(out.String(), "error: "); printed != (err != nil) {
		t.Errorf("Check returned %v after printing:\n%s", err, &out)
	}
	return out.String()
}

// TestDiagnostics holds each file to its comments: "// error: TEXT" expects a
// message on that line that contains TEXT, and no other message may appear.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/diagnostics/*.c")
	if err != nil || len(paths) == 0 {
		t.Fatal("no test files:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			messages := reported.FindAllStringSubmatch(diagnose(t, path, string(source), false), -1)
			for i, line := range strings.Split(string(source), "\n") {
				for _, comment := range strings.Split(line, "//")[1:] {
					if !expectation.MatchString(comment) {
						continue
					}
					severity, text, _ := strings.Cut(strings.TrimSpace(comment), ": ")
					found := slices.IndexFunc(messages, func(m []string) bool {
						return m[1] == strconv.Itoa(i+1) && m[2] == severity && strings.Contains(m[3], text)
					})
					if found < 0 {
						t.Errorf("%s:%d: missing %s: %s", path, i+1, severity, text)
					} else {
						messages = slices.Delete(messages, found, found+1)
					}
				}
			}
			for _, m := range messages {
				t.Errorf("unexpected %s", m[0])
			}
		})
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(depth int) string {
		return "int x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + ";"
	}
	if out := diagnose(t, "ok.c", nested(4096), false); out != "" {
		t.Errorf("at the limit: %s", out)
	}
	if out := diagnose(t, "deep.c", nested(4097), false); !strings.Contains(out, "deeper than the limit of 4096") {
		t.Errorf("past the limit: %s", out)
	}
	chains := "int f(int n) { " + strings.Repeat("if (n) n++; else ", 5000) + "n = n" + strings.Repeat(" + n", 5000) + "; return n; }"
	if out := diagnose(t, "chains.c", chains, false); out != "" {
		t.Errorf("chains are not nesting: %s", out)
	}
}
