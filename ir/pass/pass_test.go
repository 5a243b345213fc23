package pass_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
)

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	m, err := text.Parse("t.ll", source, new(diag.Reporter))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// callGraph returns a module from a description such as "a:b,c b: c:a".
func callGraph(t *testing.T, description string) *ir.Module {
	var source strings.Builder
	for entry := range strings.FieldsSeq(description) {
		name, callees, _ := strings.Cut(entry, ":")
		fmt.Fprintf(&source, "define void @%s() {\n", name)
		for callee := range strings.FieldsSeq(strings.ReplaceAll(callees, ",", " ")) {
			fmt.Fprintf(&source, "call void @%s()\n", callee)
		}
		source.WriteString("ret void\n}\n")
	}
	return parse(t, source.String())
}

// A step is a pass made from a function.
type step[U, AM any] struct {
	name string
	run  func(U, AM) pass.Preserved
}

func (s step[U, AM]) Name() string                     { return s.name }
func (s step[U, AM]) Run(unit U, am AM) pass.Preserved { return s.run(unit, am) }

type parallelStep[U, AM any] struct {
	pass.Parallel
	step[U, AM]
}

type (
	moduleStep   = step[*ir.Module, *pass.ModuleAnalyses]
	functionStep = step[*ir.Func, *pass.FunctionAnalyses]
)

func changing[U, AM any](keep ...pass.Key) step[U, AM] {
	return step[U, AM]{"change", func(U, AM) pass.Preserved { return pass.Preserve(keep...) }}
}

func run(t *testing.T, m *ir.Module, config pass.Config, passes ...pass.ModulePass) {
	t.Helper()
	if err := pass.Run(pass.Sequence(passes...), m, config); err != nil {
		t.Fatal(err)
	}
}

func TestAnalysesAreLazyAndCachedWhilePreserved(t *testing.T) {
	const shape pass.Set = "shape"
	var computed []string
	base := pass.NewAnalysis("base", shape, func(*ir.Func, *pass.FunctionAnalyses) int {
		computed = append(computed, "base")
		return 1
	})
	derived := pass.NewAnalysis("derived", nil, func(f *ir.Func, am *pass.FunctionAnalyses) int {
		computed = append(computed, "derived")
		return base.Result(f, am) + 1
	})
	each, change, changeModule := pass.ForEachFunction, changing[*ir.Func, *pass.FunctionAnalyses], changing[*ir.Module, *pass.ModuleAnalyses]
	useBase, useDerived := base.RequirePass(), derived.RequirePass()
	for name, c := range map[string]struct {
		passes []pass.ModulePass
		want   string
	}{
		"never asked for":        {[]pass.ModulePass{each(change())}, ""},
		"asked for twice":        {[]pass.ModulePass{each(useBase, useBase)}, "base"},
		"across adaptors":        {[]pass.ModulePass{each(useBase), each(useBase)}, "base"},
		"preserved":              {[]pass.ModulePass{each(useBase, change(base), useBase)}, "base"},
		"preserved by its set":   {[]pass.ModulePass{each(useDerived, change(shape), useDerived)}, "derived base derived"},
		"not preserved":          {[]pass.ModulePass{each(useBase, change(), useBase)}, "base base"},
		"dropped by name":        {[]pass.ModulePass{each(useBase, base.InvalidatePass(), useBase)}, "base base"},
		"its source is dropped":  {[]pass.ModulePass{each(useDerived, change(derived), useDerived)}, "derived base derived base"},
		"a module pass changes":  {[]pass.ModulePass{each(useBase), changeModule(), each(useBase)}, "base base"},
		"a module pass keeps it": {[]pass.ModulePass{each(useBase), changeModule(pass.Inner), each(useBase)}, "base"},
	} {
		computed = nil
		run(t, callGraph(t, "f:"), pass.Config{}, c.passes...)
		if got := strings.Join(computed, " "); got != c.want {
			t.Errorf("%s: computed %q, want %q", name, got, c.want)
		}
	}
}

func TestFunctionsSeeOnlyCachedModuleAnalyses(t *testing.T) {
	version := 0
	outer := pass.NewAnalysis("outer", nil, func(*ir.Module, *pass.ModuleAnalyses) int { version++; return version })
	inner := pass.NewAnalysis("inner", nil, func(_ *ir.Func, am *pass.FunctionAnalyses) int {
		seen, _ := outer.Outer(am.Module())
		return seen
	})
	var seen []int
	look := pass.ForEachFunction(functionStep{"look", func(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
		seen = append(seen, inner.Result(f, am))
		return pass.PreserveAll()
	}})
	run(t, callGraph(t, "f:"), pass.Config{},
		look, // nothing is cached, and nothing is computed
		pass.ForEachFunction(inner.InvalidatePass()), outer.RequirePass(), look,
		outer.InvalidatePass(), outer.RequirePass(), look) // the inner result goes with the outer
	if want := []int{0, 1, 2}; !slices.Equal(seen, want) {
		t.Errorf("saw versions %v, want %v", seen, want)
	}
}

type requiredStep struct {
	pass.Required
	functionStep
}

type idempotentStep struct {
	pass.Idempotent
	functionStep
}

func TestWhichPassesRun(t *testing.T) {
	var log []string
	note := func(name string) functionStep {
		return functionStep{name, func(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
			log = append(log, name+":"+f.Name())
			return pass.PreserveAll()
		}}
	}
	m := parse(t, "define void @f() { ret void }\ndefine void @slow() noinline optnone { ret void }")
	veto := pass.Instrumentation{ShouldRun: func(e pass.Event) bool { return !strings.HasPrefix(e.Pass, "vetoed") }}
	once := idempotentStep{functionStep: note("once")}
	run(t, m, pass.Config{Instrumentation: []pass.Instrumentation{veto}}, pass.ForEachFunction(
		note("vetoed"), requiredStep{functionStep: note("vetoed-but-required")},
		once, once, changing[*ir.Func, *pass.FunctionAnalyses](), once))
	if got, want := strings.Join(log, " "), "vetoed-but-required:f once:f once:f vetoed-but-required:slow"; got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
}

func TestComponentsRunBottomUp(t *testing.T) {
	for _, jobs := range []int{1, 8} {
		var done sync.Map
		m := callGraph(t, "main:a,d a:b b:a,c c: d:c lone:")
		check := func(c *pass.Component, _ *pass.ComponentAnalyses) pass.Preserved {
			for f := range m.Funcs() {
				if _, ran := done.Load(f); c.Finished(f) && !ran {
					t.Errorf("%s counts as finished, but has not run", f.Name())
				}
			}
			for _, f := range c.Funcs {
				for v := range f.Instrs() {
					if v.Op == ir.OpCall && !c.Contains(v.Callee()) && !c.Finished(v.Callee()) {
						t.Errorf("%s runs before its callee %s", f.Name(), v.Callee().Name())
					}
				}
				done.Store(f, len(c.Funcs))
			}
			return pass.PreserveAll()
		}
		run(t, m, pass.Config{Jobs: jobs}, pass.ForEachComponent(parallelStep[*pass.Component, *pass.ComponentAnalyses]{
			step: step[*pass.Component, *pass.ComponentAnalyses]{"check", check},
		}))
		if size, _ := done.Load(m.Lookup("a").Func); size != 2 {
			t.Errorf("a's component has %v functions, want 2", size)
		}
	}
}

func TestQueuedSymbolsMergeInFunctionOrder(t *testing.T) {
	m := callGraph(t, "a: b: c: d:")
	run(t, m, pass.Config{Jobs: 4}, pass.ForEachFunction(parallelStep[*ir.Func, *pass.FunctionAnalyses]{
		step: functionStep{"add", func(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
			f.AddConstant("table", ir.ConstData(ir.I8, []byte(f.Name())))
			f.Declare("shared", f.Type, ir.Attributes{})
			return pass.PreserveNone()
		}},
	}))
	var got []string
	for _, g := range m.Globals()[4:] {
		if got = append(got, g.Name()); g.Init != nil {
			got = append(got, string(g.Init.Data()))
		}
	}
	if want := "table a shared table.1 b table.2 c table.3 d"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLoopsRunInnermostFirst(t *testing.T) {
	m := parse(t, `define void @f(i1 %c) {
		entry: br label %outer
		outer: br label %inner
		inner: br i1 %c, label %inner, label %latch
		latch: br i1 %c, label %outer, label %exit
		exit: ret void }`)
	loops := pass.NewAnalysis("loops", nil, func(f *ir.Func, _ *pass.FunctionAnalyses) *pass.LoopForest {
		cfg, blocks := f.CFG()
		return pass.NewLoopForest(f, cfg, blocks, cfg.Dominators(f.Entry().ID))
	})
	var got []string
	visit := step[*pass.Loop, *pass.LoopAnalyses]{"visit", func(l *pass.Loop, _ *pass.LoopAnalyses) pass.Preserved {
		got = append(got, fmt.Sprint(l.Header.Name, "/", l.Latch().Name, "/", l.Exits()[0].Name, "/", l.Depth))
		return pass.PreserveNone()
	}}
	pipeline := pass.ForEachFunction(pass.ForEachLoop(loops, loops.RequirePass(), visit))
	run(t, m, pass.Config{}, pipeline)
	if want := []string{"inner/inner/latch/2", "outer/latch/exit/1"}; !slices.Equal(got, want) {
		t.Errorf("visited %q, want %q", got, want)
	}
	if got := pass.Text(pipeline); got != "function(loop(visit))" {
		t.Errorf("the pipeline's text is %q", got)
	}
}

// Whichever task fails first in time, the failure reported is the first in order.
func TestFailures(t *testing.T) {
	err := pass.Run(pass.ForEachFunction(parallelStep[*ir.Func, *pass.FunctionAnalyses]{
		step: functionStep{"boom", func(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
			if f.Name() != "a" {
				panic("no")
			}
			return pass.PreserveAll()
		}},
	}), callGraph(t, "a: b: c: d:"), pass.Config{Jobs: 4})
	if crash, ok := errors.AsType[*pass.Crash](err); !ok || crash.Pass != "boom" || crash.UnitName != "b" {
		t.Errorf("got %v, want a crash of boom on b", err)
	}
	err = pass.Run(moduleStep{"refuse", func(*ir.Module, *pass.ModuleAnalyses) pass.Preserved {
		pass.Fail(ir.Loc{Line: 7}, "no")
		return pass.PreserveAll()
	}}, callGraph(t, ""), pass.Config{})
	if fault, ok := errors.AsType[*pass.Error](err); !ok || fault.Loc.Line != 7 {
		t.Errorf("got %v, want an error at line 7", err)
	}
}

func TestParsePipeline(t *testing.T) {
	elements, err := pass.ParsePipeline("function(a<x;y>, loop()),print<b>")
	if got, want := fmt.Sprint(elements, err), "[{function  true [{a x;y false []} {loop  true []}]} {print b false []}] <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := pass.ParsePipeline("a,(b"); err == nil || !strings.Contains(err.Error(), "column") {
		t.Errorf("got %v, want an error with a column", err)
	}
}
