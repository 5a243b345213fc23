package pass

import (
	"slices"
	"sync"
	"sync/atomic"

	"gocc/ir"
)

type (
	// A ModulePass transforms a whole module.
	ModulePass = Pass[*ir.Module, *ModuleAnalyses]
	// A ModuleManager runs module passes in order.
	ModuleManager = Manager[*ir.Module, *ModuleAnalyses]
	// A FunctionPass transforms one function.
	FunctionPass = Pass[*ir.Func, *FunctionAnalyses]
	// A FunctionManager runs function passes in order.
	FunctionManager = Manager[*ir.Func, *FunctionAnalyses]
)

// ModuleAnalyses is the analysis manager of a module.
type ModuleAnalyses struct {
	Analyses
	mu        sync.Mutex
	functions map[*ir.Func]*FunctionAnalyses
}

// newModuleAnalyses returns an analysis manager with nothing cached.
func newModuleAnalyses(m *ir.Module, config Config) *ModuleAnalyses {
	am := &ModuleAnalyses{functions: map[*ir.Func]*FunctionAnalyses{}}
	am.config, am.unit, am.name = &config, m, func() string { return "[module]" }
	am.cascade = func(p Preserved) {
		if !p.Keeps(Inner) {
			for f := range m.Funcs() {
				am.Function(f).Invalidate(p)
			}
		}
	}
	return am
}

// Function returns the analysis manager of one of the module's functions.
func (am *ModuleAnalyses) Function(f *ir.Func) *FunctionAnalyses {
	am.mu.Lock()
	defer am.mu.Unlock()
	inner := am.functions[f]
	if inner == nil {
		inner = &FunctionAnalyses{module: am}
		inner.config, inner.unit, inner.name = am.config, f, f.Name
		am.functions[f] = inner
	}
	return inner
}

// FunctionAnalyses is the analysis manager of a function.
type FunctionAnalyses struct {
	Analyses
	module *ModuleAnalyses
}

// Module returns the cached analyses of the function's module.
func (am *FunctionAnalyses) Module() Outer[*ModuleAnalyses] {
	return Outer[*ModuleAnalyses]{&am.module.Analyses, &am.Analyses}
}

// ForEachFunction returns the module pass function(...), which runs passes on each defined function.
func ForEachFunction(passes ...FunctionPass) ModulePass {
	return functionAdaptor{Nest("function", passes...)}
}

type functionAdaptor struct {
	Nested[*ir.Func, *FunctionAnalyses]
}

func (a functionAdaptor) Run(m *ir.Module, am *ModuleAnalyses) Preserved {
	changed := runOnFunctions(a.Passes, slices.Collect(m.Funcs()), am)
	m.MergeQueued()
	return PreserveIf(changed, Inner)
}

func runOnFunctions(passes *FunctionManager, funcs []*ir.Func, am *ModuleAnalyses) bool {
	var changed atomic.Bool
	tasks := make([]task, len(funcs))
	for i, f := range funcs {
		tasks[i].run = func() {
			inner := am.Function(f)
			// The facts about other functions may have changed since the last adaptor ran.
			inner.settled, inner.optNone = inner.settled[:0], f.Has(ir.OptNone)
			if passes.Run(f, inner).Changed() {
				changed.Store(true)
			}
		}
	}
	runTasks(tasks, am.config.workers(passes))
	return changed.Load()
}
