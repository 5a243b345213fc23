package tests

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayImport lists what each top-level folder may import besides itself.
var mayImport = map[string][]string{
	"ir":       nil,
	"runtime":  nil,
	"frontend": {"ir"},
	"midend":   {"ir"},
	"mir":      {"ir"},
	"codegen":  {"ir", "mir", "midend/analysis"},
}

func isUnder(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

func TestImportsRunOneWay(t *testing.T) {
	seeEverything := []string{"cmd", "tests", "midend/examples", "codegen/examples"}
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") ||
			slices.ContainsFunc(seeEverything, func(dir string) bool { return isUnder(path, dir) }) {
			return err
		}
		top, _, _ := strings.Cut(path, "/")
		allowed, ok := mayImport[top]
		if !ok {
			t.Errorf("%s is outside the fixed top-level folders", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", path), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			target, ours := strings.CutPrefix(name, "gocc/")
			if ours && !isUnder(target, top) && !slices.ContainsFunc(allowed, func(dir string) bool { return isUnder(target, dir) }) {
				t.Errorf("%s imports %s", path, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// The compiler starts for every file of a build, and would pay for a server's initialization each time.
func TestOnlyTheExplorerLinksAServer(t *testing.T) {
	linked := strings.Fields(run(t, "go", "list", "-deps", "gocc/cmd/gocc", "gocc/cmd/gocc-opt", "gocc/cmd/gocc-llc"))
	if slices.Contains(linked, "net") {
		t.Error("the compilers link package net")
	}
}
