package midend

import (
	"slices"
	"testing"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/ipo"
	"gocc/midend/internal/symbol"
)

func TestInlinerFreesOnlyWhatNothingCanReach(t *testing.T) {
	for _, c := range []struct {
		config pass.Config
		want   []string
	}{
		{pass.Config{Jobs: 4}, []string{"once", "twice"}},
		{pass.Config{Instrumentation: make([]pass.Instrumentation, 1)}, nil},
	} {
		m := parse(t, "testdata/callees/inlined.ll")
		before := slices.Collect(m.Funcs())
		passes := modulePasses(symbol.Globals.RequirePass(), pass.ForEachComponent(ipo.Inline{Threshold: 45, FreesCallees: true}))
		if err := pass.Run(passes, m, c.config); err != nil {
			t.Fatal(err)
		}
		var gone []string
		for _, f := range before {
			if m.Lookup(f.Name()) == nil {
				gone = append(gone, f.Name())
			}
		}
		if err := ir.Verify(m); err != nil || !slices.Equal(gone, c.want) {
			t.Errorf("%v are gone, not %v; %v", gone, c.want, err)
		}
	}
}

// callHook makes @loses_both_callees call @once, which has been inlined there.
type callHook struct{}

func (callHook) Name() string { return "call-hook" }

func (callHook) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	if f.Name() != "loses_both_callees" {
		return pass.PreserveAll()
	}
	hook, ret := f.Module().Lookup("once"), f.Entry().Terminator()
	ret.SetArg(0, ir.Before(ret).Call(hook.Type, hook.Address(), ret.Arg(0)))
	return pass.PreserveNone()
}

func TestPluginMayCallAnInlinedFunction(t *testing.T) {
	m, pb := parse(t, "testdata/callees/inlined.ll"), NewPassBuilder(Options{})
	pb.ScalarOptimizerLate.Register(func(pm *pass.FunctionManager, _ Level) { pm.Add(callHook{}) })
	if err := pass.Run(pb.DefaultPipeline(O2), m, pass.Config{}); err != nil {
		t.Fatal(err)
	}
	if hook := m.Lookup("once"); hook == nil || hook.Func.Entry().First().Op != ir.OpAdd {
		t.Errorf("the hook has lost its body:\n%s", show(t, m))
	}
}
