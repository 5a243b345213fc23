package flags

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recorder returns a command that logs what it is given.
func recorder(log *[]string) *Command {
	note := func(name, value string) error { *log = append(*log, name+":"+value); return nil }
	var choice string
	return &Command{
		Name:    "tool",
		Operand: func(arg string) error { return note("operand", arg) },
		Sections: []Section{{"All", []Flag{
			New("-c | -shared", "Compile.", note),
			New("-o <FILE>", "Write FILE.", note),
			New("-W<NAME>", "", note),
			New("-Wl,<ARGS>", "", note),
			New("--sysroot=<DIR>", "", note),
			New("-O[<LEVEL>]", "", note),
			Choice("-filetype=<asm,obj>", "Choose.", &choice),
			Refuse("-fsanitize=<NAME>", "there are none"),
		}}},
	}
}

func TestParse(t *testing.T) {
	for args, want := range map[string]string{
		"-c a - -ob -o -c":        "-c: operand:a operand:- -o:b -o:-c",
		"-Wall -Wl,-E -O -O2":     "-W:all -Wl,:-E -O: -O:2",
		"--sysroot=a --sysroot b": "--sysroot:a --sysroot:b",
		"-o":                      "argument to '-o' is missing",
		"-cc":                     "unknown argument '-cc'",
		"-sharde":                 "unknown argument '-sharde'; did you mean '-shared'?",
		"--sysrot=a":              "unknown argument '--sysrot=a'; did you mean '--sysroot=a'?",
		"-filetype=exe":           "invalid value 'exe' for '-filetype'; choose from asm, obj",
		"-fsanitize=address":      "unsupported option '-fsanitize=address': there are none",
	} {
		var log []string
		if err := recorder(&log).Parse(strings.Fields(args)); err != nil {
			log = []string{err.Error()}
		}
		if got := strings.Join(log, " "); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestResponseFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "args")
	if err := os.WriteFile(name, []byte("-o 'a b'\nc\\ \"d'\" ''"), 0o666); err != nil {
		t.Fatal(err)
	}
	var log []string
	err := recorder(&log).Parse([]string{"@" + name, "@absent"})
	if want := []string{"-o:a b", "operand:c d'", "operand:", "operand:@absent"}; err != nil || !slices.Equal(log, want) {
		t.Errorf("got %q, %v; want %q", log, err, want)
	}
}

func TestHelpShowsOnlyDescribedFlags(t *testing.T) {
	help := recorder(nil).Help()
	if !strings.Contains(help, "  -filetype=asm|obj           Choose.\n") || strings.Contains(help, "sysroot") {
		t.Errorf("got\n%s", help)
	}
}
