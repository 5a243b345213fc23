package tests

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"gocc/cmd/driver"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts, and add to the promises")

// TestMain puts the tools on PATH, as copies of the test binary.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"gocc":       func() { os.Exit(driver.CC(os.Args[1:])) },
		"gocc-opt":   func() { os.Exit(driver.Opt(os.Args[1:])) },
		"gocc-llc":   func() { os.Exit(driver.LLC(os.Args[1:])) },
		"faulty-opt": func() { os.Exit(driver.Opt(os.Args[1:], faultyPlugin())) },
		"faulty-cc":  func() { os.Exit(driver.CC(os.Args[1:], faultyPlugin())) },
	})
}

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/scripts",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"need": needCommand},
		Condition:     scriptCondition,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Values[scriptT{}] = env.T()
			return inheritGoEnvironment(env)
		},
	})
}

// scriptCondition answers [avx2].
func scriptCondition(name string) (bool, error) {
	if name != "avx2" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return slices.Contains(runnableProcessors(), "x86-64-v3"), nil
}

// inheritGoEnvironment lets scripts run the go command with the usual caches.
func inheritGoEnvironment(env *testscript.Env) error {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GONOSUMDB", "GOSUMDB", "GOFLAGS"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		return err
	}
	for i, value := range strings.Split(string(out), "\n")[:len(names)] {
		env.Setenv(names[i], value)
	}
	return nil
}

// needCommand is "need PROGRAM PACKAGE" in a script.
func needCommand(ts *testscript.TestScript, _ bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: need PROGRAM PACKAGE")
	}
	need(ts.Value(scriptT{}).(testscript.T), args[0], args[1])
}

// scriptT is the key under which a script keeps its test.
type scriptT struct{}

// A skipper is a Go test or a script's.
type skipper interface {
	Skip(...any)
	Fatal(...any)
}

// need skips a test if a program, or a file given by its absolute path, is
// missing. In CI it fails the test instead.
func need(t skipper, name, pkg string) {
	_, err := exec.LookPath(name)
	if filepath.IsAbs(name) {
		_, err = os.Stat(name)
	}
	if err == nil {
		return
	}
	message := name + " is missing; install the " + pkg + " package"
	if os.Getenv("CI") == "true" {
		t.Fatal(message)
	}
	t.Skip(message)
}
