package driver

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"gocc/cmd/internal/flags"
)

var update = flag.Bool("update", false, "rewrite the manual's tables of flags")

// TestMain puts gocc on PATH, as a copy of the test binary.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gocc": func() { os.Exit(CC(os.Args[1:])) }})
}

// TestEffects runs each line of testdata/effects.txtar with its flag and without it.
// Every row of the table that is honoured must have such a line.
func TestEffects(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/effects.txtar")
	if err != nil {
		t.Fatal(err)
	}
	table, shown := newCCOptions().command(), map[*flags.Flag]bool{}
	syntax := regexp.MustCompile(`^(.*?)\{(.*?)\}(.*) (gains|loses) (.*)$`)
	for line := range strings.SplitSeq(string(archive.Comment), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		parts := syntax.FindStringSubmatch(line)
		if parts == nil {
			t.Fatalf("cannot read the line %q", line)
		}
		before, given, after, gains := parts[1], parts[2], parts[3], parts[4] == "gains"
		row := table.Lookup(strings.Trim(strings.Fields(given)[0], "'"))
		if row == nil || row.Treatment() != flags.Honoured {
			t.Errorf("%s is not honoured", given)
			continue
		}
		shown[row] = true
		effect := regexp.MustCompile("(?m)" + parts[5])
		t.Run(row.Spellings()[0], func(t *testing.T) {
			t.Parallel()
			for command, want := range map[string]bool{before + given + after: gains, before + after: !gains} {
				out := outputOf(t, archive, command)
				if effect.MatchString(out) != want || strings.Contains(out, "internal error") {
					t.Errorf("$ %s\n%.2000s\nmatches %s: %t, want %t", command, out, effect, !want, want)
				}
			}
		})
	}
	for row := range table.Flags() {
		if row.Treatment() == flags.Honoured && !shown[row] {
			t.Errorf("testdata/effects.txtar does not show the effect of %s", row.Spellings()[0])
		}
	}
}

// outputOf runs a command among the files of an archive. Its exit status is left for its output to tell.
func outputOf(t *testing.T, archive *txtar.Archive, command string) string {
	// Not t.TempDir, whose name would have the flag in it.
	dir, err := os.MkdirTemp("", "effect")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", ". ./shorthand.sh; "+command)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), dir, "$DIR")
}

func TestRefusalQuotesTheFlag(t *testing.T) {
	placeholder := regexp.MustCompile(`\[.*\]|\b[A-Z]{2,}$|N$`)
	for row := range newCCOptions().command().Flags() {
		for _, spelling := range row.Spellings() {
			if row.Treatment() != flags.Refused {
				break
			}
			given := placeholder.ReplaceAllString(spelling, "7")
			want := fmt.Sprintf("unsupported option '%s': %s", given, row.Help())
			if err := newCCOptions().command().Parse([]string{given}); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

// A spelling that two rows share would silently belong to the first.
func TestSpellingsAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for row := range newCCOptions().command().Flags() {
		for _, spelling := range row.Spellings() {
			if seen[spelling] {
				t.Errorf("%s is in the table twice", spelling)
			}
			seen[spelling] = true
		}
	}
}

// TestManualListsFlags holds the tables in docs/flags.md to the driver's own.
func TestManualListsFlags(t *testing.T) {
	path := filepath.Join("..", "..", "docs", "flags.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := string(page)
	for treatment, heading := range map[flags.Treatment]string{flags.Inert: "| Inert flags | Why |", flags.Refused: "| Refused flags | Why |"} {
		table := heading + "\n|---|---|\n"
		for row := range newCCOptions().command().Flags() {
			if row.Treatment() == treatment {
				reason := strings.NewReplacer("<", "`<", ">", ">`").Replace(strings.TrimSuffix(row.Help(), "."))
				table += fmt.Sprintf("| `%s` | %s |\n", strings.Join(row.Spellings(), "` `"), reason)
			}
		}
		old := regexp.MustCompile(regexp.QuoteMeta(heading) + `\n(\|.*\n)*`)
		if !old.MatchString(want) {
			t.Fatalf("%s lacks the table %s", path, heading)
		}
		want = old.ReplaceAllLiteralString(want, table)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if want != string(page) {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
