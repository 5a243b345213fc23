package frontend_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/frontend"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/builtin"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

// outcome returns all that compiling source gives: its diagnostics and its IR.
func outcome(t *testing.T, source string, opts frontend.Options) string {
	t.Helper()
	var out strings.Builder
	rep := &diag.Reporter{NoCarets: true}
	rep.SetFlag("-Wall")
	rep.SetFlag("-Wimplicit-fallthrough")
	m, failed := frontend.Compile("a.c", source, &opts, rep)
	err := rep.Flush(&out)
	if failed == nil {
		err = errors.Join(err, ir.Verify(m), text.Print(&out, m))
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// readEffects reads testdata/attributes.txt, which describes its own format.
func readEffects(t *testing.T) map[string]struct{ written, source, effect string } {
	t.Helper()
	data, err := os.ReadFile("testdata/attributes.txt")
	if err != nil {
		t.Fatal(err)
	}
	effects := map[string]struct{ written, source, effect string }{}
	for _, m := range regexp.MustCompile(`(?m)^((\w+)\S*) +(.*?) +=> (.*)$`).FindAllStringSubmatch(string(data), -1) {
		effects[m[2]] = struct{ written, source, effect string }{m[1], m[3], m[4]}
	}
	return effects
}

// machine has whatever features it is asked for.
type machine struct{}

func (machine) Processor(_, features string) (ir.StringAttrs, error) {
	return ir.StringAttrs{}.With("target-features", features), nil
}

func TestEachAttributeDoesWhatItsRowSays(t *testing.T) {
	effects := readEffects(t)
	for _, row := range attribute.Table {
		opts := frontend.Options{OptLevel: 2, StackProtector: 3, AutoInit: "zero", CallMcount: true, Exceptions: true, Machine: machine{}}
		if row.ForSanitizers {
			opts.Sanitize = frontend.SanitizeOptions{Checks: []string{"all"}, Coverage: []string{"trace-pc"}}
		}
		for name := range strings.FieldsSeq(row.Names) {
			test, hasEffect := effects[name]
			if !hasEffect {
				test.written, test.source = name, "@ int f(int *p) { return *p; }"
			}
			with := outcome(t, strings.ReplaceAll(test.source, "@", "__attribute__(("+test.written+"))"), opts)
			without := outcome(t, strings.ReplaceAll(test.source, "@", ""), opts)
			pattern, removes := strings.CutPrefix(test.effect, "no ")
			shows := regexp.MustCompile(pattern).MatchString
			switch {
			case hasEffect != (row.State == attribute.Honoured):
				t.Errorf("%s: exactly the honoured attributes must have a line in attributes.txt", name)
			case hasEffect && (shows(with) == removes || shows(without) != removes):
				t.Errorf("%s: want the effect %q. With it:\n%s\nWithout:\n%s", name, test.effect, with, without)
			case row.State == attribute.Inert && with != without:
				t.Errorf("%s is not inert:\n%s", name, cmp.Diff(without, with))
			case row.State == attribute.Refused && !strings.Contains(with, "error: attribute '"+name+"' is not supported"):
				t.Errorf("%s is not refused:\n%s", name, with)
			}
			query := fmt.Sprintf(`_Static_assert(__has_attribute(%s) == %v && __has_c_attribute(gnu::__%[1]s__) == %[2]v, "");`, name, row.State != attribute.Refused)
			if out := outcome(t, query, frontend.Options{Standard: "c23"}); strings.Contains(out, "error") {
				t.Errorf("%s: %s", query, out)
			}
		}
	}
}

// TestEachBuiltinIsTested looks for a call of each built-in in the programs that hold its result or its IR.
func TestEachBuiltinIsTested(t *testing.T) {
	var calls strings.Builder
	for _, path := range []string{"../tests/testdata/programs/builtins-one-by-one.c", "testdata/lowering/builtins.c"} {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		opts := frontend.Options{Standard: "gnu23", Preprocess: frontend.PreprocessOptions{OnMissing: func(string) {}}}
		if err := frontend.Preprocess(&calls, path, string(source), &opts, &diag.Reporter{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, area := range builtin.Table() {
		for _, fn := range area.Functions() {
			isRefused := fn.State == builtin.Refused
			if !isRefused && !strings.Contains(calls.String(), fn.Name+"(") {
				t.Errorf("no test calls %s", fn.Name)
			}
			out := outcome(t, fmt.Sprintf("#if !__has_builtin(%s)\nvoid f(void) { %[1]s(); }\n#endif", fn.Name), frontend.Options{})
			if strings.Contains(out, "is not supported") != isRefused {
				t.Errorf("__has_builtin(%s) disagrees with its row: %s", fn.Name, out)
			}
		}
	}
}

func quoted(names []string) string { return "`" + strings.Join(names, "` `") + "`" }

func attributeList() string {
	names := map[attribute.State][]string{}
	for _, row := range attribute.Table {
		names[row.State] = append(names[row.State], strings.Fields(row.Names)...)
	}
	list := "| State | Attributes |\n|---|---|\n"
	for i, title := range []string{"Honoured", "Inert", "Refused"} {
		list += fmt.Sprintf("| %s | %s |\n", title, quoted(slices.Sorted(slices.Values(names[attribute.Honoured+attribute.State(i)]))))
	}
	return list
}

func builtinList() string {
	list := "| Area | Built-in functions |\n|---|---|\n"
	names := map[builtin.State][]string{}
	for _, area := range builtin.Table() {
		for _, row := range area.Rows {
			names[row.State] = append(names[row.State], row.Names)
		}
		if honoured := names[builtin.Honoured]; honoured != nil {
			list += fmt.Sprintf("| %s | %s |\n", area.Title, quoted(honoured))
		}
		delete(names, builtin.Honoured)
	}
	return list + fmt.Sprintf("| Inert | %s |\n| Refused | %s |\n", quoted(names[builtin.Inert]), quoted(names[builtin.Refused]))
}

// TestManualListsTheTables holds the lists in the manual to the tables; -update rewrites them.
func TestManualListsTheTables(t *testing.T) {
	const path = "../docs/language.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	manual := string(data)
	for _, list := range []string{attributeList(), builtinList()} {
		heading, _, _ := strings.Cut(list, "\n")
		old := regexp.MustCompile(regexp.QuoteMeta(heading) + `\n(\|.*\n)*`).FindString(manual)
		if old == "" {
			t.Fatalf("%s has no table with the heading %s", path, heading)
		}
		manual = strings.Replace(manual, old, list, 1)
	}
	if *update {
		if err := os.WriteFile(path, []byte(manual), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(manual, string(data)); diff != "" {
		t.Errorf("%s is out of date; run go test ./frontend -update (-want +got):\n%s", path, diff)
	}
}
