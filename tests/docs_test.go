package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gocc/tests/internal/compare"
)

// TestDocs follows each page as a reader would. A fenced block that comes after a
// line ending in "`NAME`:" is saved as that file. A "console" block is a session:
// each line after "$ " must succeed, and print the lines shown below it, in that
// order among any others. "..." stands for anything.
func TestDocs(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	pages, err := filepath.Glob(root + "/docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	// The guide's plugin loads only into tools from an ordinary build.
	bin := t.TempDir()
	run(t, "go", "build", "-o", bin+"/", "gocc/cmd/...")
	env := append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"), "GOCC="+root)
	fence := regexp.MustCompile("(?m)(?:`([\\w./-]+)`:\n\n)?^```(\\w*)\n((?s:.*?))^```$")
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			for program, pkg := range map[string]string{"clang++-22": "clang-22", "rustc": "rustc", "gdb": "gdb"} {
				if strings.Contains(readFile(t, page), "\n$ "+program) {
					need(t, program, pkg)
				}
			}
			dir := t.TempDir()
			for _, block := range fence.FindAllStringSubmatch(readFile(t, page), -1) {
				switch name, language, text := block[1], block[2], block[3]; {
				case language == "console":
					followSession(t, dir, env, text)
				case filepath.Ext(name) != "":
					writeFile(t, filepath.Join(dir, name), text)
				}
			}
		})
	}
}

// TestCommandsForACheckout runs the "go run" lines of the README and of the testing page, with one program in place of many.
func TestCommandsForACheckout(t *testing.T) {
	need(t, "csmith", "csmith")
	need(t, compare.CsmithHeaders, "libcsmith-dev")
	hello := filepath.Join(t.TempDir(), "hello")
	shorten := strings.NewReplacer("-n 1000", "-n 1", "-o hello", "-o "+hello, "./hello", hello)
	commands := regexp.MustCompile(`(?m)^go run .*`).FindAllString(readFile(t, "../README.md")+readFile(t, "../docs/testing.md"), -1)
	if len(commands) == 0 {
		t.Fatal("the pages have no commands")
	}
	for _, command := range commands {
		run(t, "sh", "-c", "cd .. && "+shorten.Replace(command))
	}
}

func followSession(t *testing.T, dir string, env []string, session string) {
	for _, exchange := range strings.Split("\n"+session, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(exchange, "\n")
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = dir, env
		out, err := cmd.CombinedOutput()
		pattern := "(?ms)"
		for line := range strings.Lines(shown) {
			pattern += "^" + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(line, "\n")), `\.\.\.`, ".*") + "$.*"
		}
		// A command may fail if its output is shown, as that of diff or of a diagnostic is.
		if err != nil && strings.TrimSpace(shown) == "" || !regexp.MustCompile(pattern).Match(out) {
			t.Fatalf("$ %s\n%s(%v)\nThe page shows:\n%s", command, out, err, shown)
		}
	}
}
