package preprocess

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestManualListsPragmas(t *testing.T) {
	table := "| Pragmas | State | |\n|---|---|---|\n"
	for _, row := range pragmas {
		state := [...]string{honoured: "Honoured", inert: "Inert", refused: "Refused"}[row.treatment]
		table += fmt.Sprintf("| `%s` | %s | %s |\n", strings.Join(row.names, "`, `"), state, row.help)
	}
	if !strings.Contains(readFile(t, "../../../docs/flags.md"), table+"\n") {
		t.Errorf("docs/flags.md should have\n%s", table)
	}
}

// The effects need the whole frontend, so they are shown by a test of that.
func TestEachPragmaIsShown(t *testing.T) {
	shown := readFile(t, "../../pragma_test.go")
	for _, row := range pragmas {
		for _, name := range row.names {
			_, messages := run("#pragma GCC diagnostic warning \"-Wunknown-pragmas\"\n#pragma "+name, testConfig())
			switch {
			case row.treatment == honoured && !strings.Contains(shown, "{`"+name):
				t.Errorf("frontend/pragma_test.go does not show the effect of %s", name)
			case row.treatment == inert && messages != "":
				t.Errorf("%s: got %s", name, messages)
			case row.treatment == refused && !strings.Contains(messages, "error: #pragma "+name+" is not supported"):
				t.Errorf("%s: got %q", name, messages)
			}
		}
	}
}
