package midend

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend/analysis"
)

var update = flag.Bool("update", false, "rewrite the golden files and docs/passes.md")

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func compareWithFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, path), got); diff != "" {
		t.Errorf("%s differs; go test -update rewrites it (-want +got):\n%s", path, diff)
	}
}

func parse(t testing.TB, path string) *ir.Module {
	t.Helper()
	var rep diag.Reporter
	m, err := text.Parse(filepath.Base(path), read(t, path), &rep)
	if err != nil {
		var messages strings.Builder
		t.Fatal(rep.Flush(&messages), messages.String())
	}
	return m
}

// A versionedTarget is the generic one, on which a function may have a second version.
type versionedTarget struct{ analysis.GenericTarget }

func (t versionedTarget) Wider(f *ir.Func) (analysis.MachineTarget, ir.StringAttrs) {
	return analysis.TargetFor(t, f), f.Attrs.Strings.With("target-features", "+wide")
}

func (versionedTarget) TestWider(*ir.Builder) *ir.Value { return ir.ConstBool(true) }

// optimize runs a pipeline on m, and returns what it printed.
func optimize(t testing.TB, m *ir.Module, pipeline string, jobs int) string {
	t.Helper()
	var printed strings.Builder
	passes, err := NewPassBuilder(Options{Target: versionedTarget{}, Output: &printed}).ParsePipeline(pipeline + ",verify")
	if err == nil {
		err = pass.Run(passes, m, pass.Config{Jobs: jobs})
	}
	if err != nil {
		t.Fatal(err)
	}
	return printed.String()
}

func show(t testing.TB, m *ir.Module) string {
	t.Helper()
	var b strings.Builder
	if err := text.Print(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// keptFunctions returns the text of the functions whose names start with keep_.
func keptFunctions(t *testing.T, m *ir.Module) (texts []string) {
	t.Helper()
	for f := range m.Funcs() {
		if strings.HasPrefix(f.Name(), "keep_") {
			var b strings.Builder
			if err := text.PrintFunc(&b, f); err != nil {
				t.Fatal(err)
			}
			texts = append(texts, b.String())
		}
	}
	return texts
}

func goldenPipelines(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.ll")
	pipelines := map[string]string{}
	for _, path := range paths {
		first, _, _ := strings.Cut(read(t, path), "\n")
		pipelines[path] = strings.TrimPrefix(first, "; passes: ")
	}
	return pipelines
}

// TestGolden runs the pipeline on the first line of each testdata/NAME.ll, and compares what it prints, or
// else the module, with NAME.golden. It must change something, but no function whose name starts with keep_.
func TestGolden(t *testing.T) {
	for path, pipeline := range goldenPipelines(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			m := parse(t, path)
			before, kept := show(t, m), keptFunctions(t, m)
			got := optimize(t, m, pipeline, 1)
			if got == "" {
				got = show(t, m)
			}
			if got == before {
				t.Error("nothing changed")
			}
			if diff := cmp.Diff(kept, keptFunctions(t, m)); diff != "" {
				t.Errorf("a function that must be left alone changed (-before +after):\n%s", diff)
			}
			compareWithFile(t, strings.TrimSuffix(path, ".ll")+".golden", got)
		})
	}
}

func TestEveryTransformationHasAGoldenTest(t *testing.T) {
	var tested []string
	for _, pipeline := range goldenPipelines(t) {
		for name := range strings.SplitSeq(pipeline, ",") {
			if strings.Contains(name, "=") { // its parameters are not part of its name
				name, _, _ = strings.Cut(name, "<")
			}
			tested = append(tested, name)
		}
	}
	for _, p := range NewPassBuilder(Options{}).Passes() {
		if section(p) == "" && !slices.Contains(tested, p.Name) {
			t.Errorf("no file in testdata runs %s", p.Name)
		}
	}
}

// TestLevels takes every test's input through every level, serially and in parallel.
func TestLevels(t *testing.T) {
	for path := range goldenPipelines(t) {
		for _, level := range []Level{O0, O1, O2, O3, Os} {
			serial, parallel := parse(t, path), parse(t, path)
			optimize(t, serial, "default<"+level.String()+">", 1)
			optimize(t, parallel, "default<"+level.String()+">", 4)
			if diff := cmp.Diff(show(t, serial), show(t, parallel)); diff != "" {
				t.Errorf("%s at %s depends on the number of jobs:\n%s", path, level, diff)
			}
		}
	}
}

func TestPipelineTextParsesBack(t *testing.T) {
	pb := NewPassBuilder(Options{})
	for _, level := range []Level{O0, O1, O2, O3, Os} {
		want := pass.Text(pb.DefaultPipeline(level))
		parsed, err := pb.ParsePipeline(want)
		if err != nil {
			t.Fatal(err)
		}
		if got := pass.Text(parsed); got != want {
			t.Errorf("%s: got %s, want %s", level, got, want)
		}
	}
}

// section returns the heading for a row of the pass table that transforms nothing itself, and else "".
func section(p PassInfo) string {
	switch name, _, _ := strings.Cut(p.Name, "<"); {
	case name == "default" || name == "lto":
		return "Pipelines"
	case name == "require" || name == "invalidate":
		return "Analyses"
	case name == "print" || name == "verify" || name == "aa-eval" || strings.HasPrefix(name, "dot-"):
		return "Printing and checking"
	}
	return ""
}

// TestReference keeps the generated part of docs/passes.md in step with the pass table.
func TestReference(t *testing.T) {
	const path, marker = "../docs/passes.md", "<!-- The rest is generated by go test ./midend -update. -->\n"
	pb, rows := NewPassBuilder(Options{}), map[string]string{}
	for _, p := range pb.Passes() {
		heading := section(p)
		if heading == "" {
			heading = [...]string{"Module", "Call-graph", "Function", "Loop"}[p.Scope] + " passes"
		}
		if !strings.HasPrefix(p.Name, "invalidate<") {
			rows[heading] += fmt.Sprintf("| `%s` | %s |\n", p.Name, p.Description)
		}
	}
	page, _, _ := strings.Cut(read(t, path), marker)
	page += marker
	for _, heading := range []string{"Pipelines", "Module passes", "Call-graph passes", "Function passes", "Loop passes", "Printing and checking", "Analyses"} {
		page += "\n## " + heading + "\n\n| Name | What it does |\n|---|---|\n" + rows[heading]
	}
	compareWithFile(t, path, page+"\n## The pipeline of -O2\n\n```\n"+indented(pass.Text(pb.DefaultPipeline(O2)))+"\n```\n")
}

// indented spreads pipeline text over lines, with one pass on each.
func indented(pipeline string) string {
	elements, _ := pass.ParsePipeline(pipeline)
	var lines []string
	var add func(elements []pass.Element, indent string)
	add = func(elements []pass.Element, indent string) {
		for _, e := range elements {
			name := e.Name
			if e.Params != "" {
				name += "<" + e.Params + ">"
			}
			lines = append(lines, indent+name)
			add(e.Inner, indent+"  ")
		}
	}
	add(elements, "")
	return strings.Join(lines, "\n")
}

// TestLongChainIsInlinedInLinearSpace counts instructions: each link must not keep a copy of all those below it.
func TestLongChainIsInlinedInLinearSpace(t *testing.T) {
	const links = 300
	source := "declare void @f0(i32)\n"
	for i := 1; i <= links; i++ {
		source += fmt.Sprintf("define internal void @f%d(i32 %%x) alwaysinline {\n%%y = mul i32 %%x, %%x\ncall void @f%d(i32 %%y)\nret void\n}\n", i, i-1)
	}
	source += fmt.Sprintf("define void @top(i32 %%x) {\ncall void @f%d(i32 %%x)\nret void\n}\n", links)
	m, err := text.Parse("chain.ll", source, new(diag.Reporter))
	if err != nil {
		t.Fatal(err)
	}
	optimize(t, m, "always-inline", 1)
	if copies := strings.Count(show(t, m), " = mul "); copies > 10*links {
		t.Errorf("%d links have become %d", links, copies)
	}
	optimize(t, m, "globaldce", 1)
	if got := show(t, m); strings.Count(got, "define") != 1 || strings.Count(got, " = mul ") != links {
		t.Errorf("not all was inlined:\n%s", got)
	}
}

// TestFramesStayAsPromised runs each level on musttail calls, which must stay just before a ret of their result, and on a naked function.
func TestFramesStayAsPromised(t *testing.T) {
	for _, level := range []string{"O1", "O2", "O3", "Os"} {
		m := parse(t, "testdata/frames/musttail-and-naked.ll")
		before := show(t, m)
		optimize(t, m, "default<"+level+">", 1)
		after := show(t, m)
		for _, part := range []string{"musttail call", " asm ", "call i32 @bare(i32 1, i32 2)"} {
			if strings.Count(after, part) != strings.Count(before, part) {
				t.Errorf("-%s changes how often %q occurs:\n%s", level, part, after)
			}
		}
		for f := range m.Funcs() {
			for v := range f.Instrs() {
				if !v.Has(ir.MustTail) {
					continue
				}
				ret := v.Next()
				if ret.Op != ir.OpRet || ret.NumArgs() > 0 && ret.Arg(0) != v || v.ElemType != f.Type {
					t.Errorf("-%s breaks a musttail call in %s:\n%s", level, f.Name(), after)
				}
			}
		}
	}
}
