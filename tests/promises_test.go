package tests

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gocc/codegen"
)

// TestPromises holds each release to what earlier ones exported: testdata/promises.txt
// lists the Go API, the passes, the flags and the opcodes of machine IR.
// -update adds what is new, and removes nothing.
func TestPromises(t *testing.T) {
	const path = "testdata/promises.txt"
	now := slices.Concat(exportedAPI(t), listedPasses(t), listedFlags(t), machineOpcodes(t))
	promised := strings.Split(strings.TrimSpace(readFile(t, path)), "\n")
	for _, promise := range promised {
		if !slices.Contains(now, promise) {
			t.Errorf("gone or changed: %s", promise)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, now))))
	if *update {
		writeFile(t, path, strings.Join(all, "\n")+"\n")
	} else if n := len(all) - len(promised); n > 0 {
		t.Logf("%d names are not promised yet; before a release, run this test with -update", n)
	}
}

func listedPasses(t *testing.T) (lines []string) {
	for _, command := range [][]string{{"gocc-opt"}, {"gocc-llc", "-O3", "-emulated-tls", "-mcpu=x86-64-v3"}} {
		for _, row := range regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(run(t, command[0], append(command[1:], "-print-passes")...), -1) {
			lines = append(lines, command[0]+" pass "+row[1])
		}
	}
	return lines
}

func machineOpcodes(t *testing.T) (lines []string) {
	machine, err := codegen.NewPassBuilder(codegen.Options{}).Machine()
	if err != nil {
		t.Fatal(err)
	}
	for _, desc := range machine.Instrs {
		lines = append(lines, "mir opcode "+desc.Name)
	}
	return lines
}

// listedFlags takes the names from the left column of each tool's help.
func listedFlags(t *testing.T) (lines []string) {
	for _, tool := range []string{"gocc", "gocc-opt", "gocc-llc", buildExplorer(t)} {
		accepted, _, _ := strings.Cut(run(t, tool, "--help"), "\nRefused:\n")
		for _, spellings := range regexp.MustCompile(`(?m)^  -\S+(?: \S+)*`).FindAllString(accepted, -1) {
			for _, name := range regexp.MustCompile(`(?:^  |, )(-[^\s,=\[]+)`).FindAllStringSubmatch(spellings, -1) {
				lines = append(lines, filepath.Base(tool)+" flag "+name[1])
			}
		}
	}
	return lines
}

// exportedAPI has a line for each name, field and method of the packages that a user can import.
func exportedAPI(t *testing.T) (lines []string) {
	archives, public := map[string]string{}, []string(nil)
	for row := range strings.Lines(run(t, "go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "gocc/cmd/driver", "gocc/midend/transform")) {
		fields := strings.SplitN(strings.TrimSuffix(row, "\n"), " ", 3)
		if archives[fields[0]] = fields[2]; strings.HasPrefix(fields[0], "gocc/") && !strings.Contains(fields[0], "/internal/") {
			public = append(public, fields[0])
		}
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, line := range describeObject(object) {
					lines = append(lines, path+" "+line)
				}
			}
		}
	}
	return lines
}

func describeObject(object types.Object) []string {
	name, t := object.Name(), object.Type()
	switch object.(type) {
	case *types.Const:
		return []string{"const " + name + " " + spell(t)}
	case *types.Var:
		return []string{"var " + name + " " + spell(t)}
	case *types.Func:
		return []string{"func " + name + " " + spell(t)}
	}
	named, ok := t.(*types.Named)
	if !ok {
		return []string{"type " + name + " = " + spell(types.Unalias(t))}
	}
	// An interface is spelt whole, since a new method would break those who implement it.
	lines := []string{"type " + spell(named) + " " + spell(named.Underlying())}
	if structure, ok := named.Underlying().(*types.Struct); ok {
		lines[0] = "type " + spell(named) + " struct"
		for field := range structure.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), spell(field.Type())))
			}
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, fmt.Sprintf("method %s.%s %s", name, method.Name(), spell(method.Type())))
		}
	}
	return lines
}

// spell leaves out the names of parameters, which no caller can depend on.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var each []string
		for v := range tuple.Variables() {
			each = append(each, spell(v.Type()))
		}
		return strings.Join(each, ", ")
	}
	dots := map[bool]string{true: "..."}[signature.Variadic()]
	return fmt.Sprintf("(%s%s) (%s)", list(signature.Params()), dots, list(signature.Results()))
}
