package pass

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gocc/ir"
)

type (
	// A ComponentPass transforms one component of the call graph, after those that it calls.
	ComponentPass = Pass[*Component, *ComponentAnalyses]
	// A ComponentManager runs component passes in order.
	ComponentManager = Manager[*Component, *ComponentAnalyses]
)

// finishedSearchBudget bounds the components that Finished visits for one answer.
// The callee of an inlined callee, which is the usual question, is found at once.
const finishedSearchBudget = 2048

// A Component is a strongly connected component of the graph of direct calls, as
// it was when the round began. A pass may change its functions' bodies and read
// those of [Component.Finished] functions. Other tasks may be reading attributes,
// linkage and the list of symbols, so changes to those go through [Component.Defer].
type Component struct {
	Funcs []*ir.Func

	round    *round
	index    int32
	after    []int32 // the components that must finish first
	finished map[int32]bool
	deferred []func()
	deleted  []*ir.Func
}

// Contains reports whether f is one of the component's functions.
func (c *Component) Contains(f *ir.Func) bool {
	facts := c.round.functions[f]
	return facts != nil && facts.component == c.index
}

// Finished reports whether f belongs to a component that is known to have finished
// this round. The answer does not depend on timing.
func (c *Component) Finished(f *ir.Func) bool {
	facts := c.round.functions[f]
	if facts == nil || facts.component >= c.index {
		return false
	}
	target := facts.component
	if _, direct := slices.BinarySearch(c.after, target); direct {
		return true
	}
	if c.finished == nil {
		c.finished = map[int32]bool{}
	}
	if _, known := c.finished[target]; !known {
		c.finished[target] = c.dependsOn(target)
	}
	return c.finished[target]
}

func (c *Component) dependsOn(target int32) bool {
	seen := map[int32]bool{}
	for queue := []int32{c.index}; len(queue) > 0 && len(seen) < finishedSearchBudget; queue = queue[1:] {
		after := c.round.components[queue[0]].after
		at, found := slices.BinarySearch(after, target)
		if found {
			return true
		}
		for _, next := range after[at:] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}

// Uses returns how many direct calls to a defined function, and how many other
// mentions of it, the module had when the round began.
func (c *Component) Uses(f *ir.Func) (calls, others int) {
	facts := c.round.functions[f]
	return facts.calls, facts.otherUses
}

// Defer runs change when the round ends, in component order, with nothing else running.
func (c *Component) Defer(change func()) { c.deferred = append(c.deferred, change) }

// DeleteUnused deletes those of funcs that were only called, and only from c, when the round began, and that c no longer uses.
// Their memory is freed at once, and their symbols go when the round ends. That is only a saving, and
// is not done under instrumentation, which would see functions vanish outside any pass.
//
// The caller vouches that nothing outside the IR needs them, and that no pass of the round finds a function by its name.
// Then no other task is reading one, or will: it could learn of it only from one of c's.
func (c *Component) DeleteUnused(funcs []*ir.Func, am *ComponentAnalyses) {
	if len(am.config.Instrumentation) > 0 {
		return
	}
	unused := map[*ir.Func]bool{}
	for _, f := range funcs {
		if facts := c.round.functions[f]; facts != nil && facts.isPrivateTo(c.index) {
			unused[f] = true
		}
	}
	for _, user := range c.Funcs {
		if len(unused) == 0 {
			return
		}
		forEachMention(user, func(g *ir.Global, _ bool) { delete(unused, g.Func) })
	}
	for f := range unused {
		am.module.Function(f).Invalidate(PreserveNone())
		f.ReleaseBody()
		c.deleted = append(c.deleted, f)
	}
}

type summaryKey[T any] struct{ f *ir.Func }

// PublishSummary leaves an immutable fact of type T about f, one of c's functions, for the rest of the round.
func PublishSummary[T any](c *Component, f *ir.Func, summary T) {
	c.round.summaries.Store(summaryKey[T]{f}, summary)
}

// Summary returns the fact of type T that was published about f, if f is in c or has finished.
func Summary[T any](c *Component, f *ir.Func) (summary T, ok bool) {
	if c.Contains(f) || c.Finished(f) {
		stored, _ := c.round.summaries.Load(summaryKey[T]{f})
		summary, ok = stored.(T)
	}
	return summary, ok
}

// ComponentAnalyses is the analysis manager of a component.
type ComponentAnalyses struct {
	Analyses
	module *ModuleAnalyses
}

// Function returns the analysis manager of one of the component's own functions.
func (am *ComponentAnalyses) Function(f *ir.Func) *FunctionAnalyses { return am.module.Function(f) }

// Module returns the cached analyses of the module.
func (am *ComponentAnalyses) Module() Outer[*ModuleAnalyses] {
	return Outer[*ModuleAnalyses]{&am.module.Analyses, &am.Analyses}
}

// ForEachComponent returns the module pass cgscc(...), which runs passes on each component, callees first.
func ForEachComponent(passes ...ComponentPass) ModulePass {
	return componentAdaptor{Nest("cgscc", passes...)}
}

type componentAdaptor struct {
	Nested[*Component, *ComponentAnalyses]
}

func (a componentAdaptor) Run(m *ir.Module, am *ModuleAnalyses) Preserved {
	r := newRound(m)
	var changed atomic.Bool
	tasks := make([]task, len(r.components))
	for i, c := range r.components {
		tasks[i] = task{c.after, func() {
			if a.Passes.Run(c, newComponentAnalyses(c, am)).Changed() {
				changed.Store(true)
			}
		}}
	}
	runTasks(tasks, am.config.workers(a))
	m.MergeQueued()
	for _, c := range r.components {
		for _, change := range c.deferred {
			change()
			changed.Store(true)
		}
	}
	deleted := r.removeDeleted(m)
	return PreserveIf(changed.Load() || deleted, Inner)
}

func newComponentAnalyses(c *Component, module *ModuleAnalyses) *ComponentAnalyses {
	am := &ComponentAnalyses{module: module}
	am.config, am.unit, am.name = module.config, c, sync.OnceValue(c.name)
	am.cascade = func(p Preserved) {
		if !p.Keeps(Inner) {
			for _, f := range c.Funcs {
				module.Function(f).Invalidate(p)
			}
		}
	}
	return am
}

func (c *Component) name() string {
	names := make([]string, len(c.Funcs))
	for i, f := range c.Funcs {
		names[i] = f.Name()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// ForEachMember returns the component pass function(...), which runs passes on each of its functions.
func ForEachMember(passes ...FunctionPass) ComponentPass {
	return memberAdaptor{Nest("function", passes...)}
}

type memberAdaptor struct {
	Nested[*ir.Func, *FunctionAnalyses]
}

func (a memberAdaptor) Run(c *Component, am *ComponentAnalyses) Preserved {
	return PreserveIf(runOnFunctions(a.Passes, c.Funcs, am.module), Inner)
}
