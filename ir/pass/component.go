package pass

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"gocc/ir"
	"gocc/ir/graph"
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
}

// A round is one bottom-up walk over a module's components.
type round struct {
	components []*Component
	functions  map[*ir.Func]*functionFacts
	summaries  sync.Map
}

type functionFacts struct {
	node, component  int32
	calls, otherUses int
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
	return PreserveIf(changed.Load(), Inner)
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

// newRound finds the components. One comes after those that it calls, and also
// after those whose addresses it takes, unless that would make a cycle: such a
// function is often called once its address has been propagated.
func newRound(m *ir.Module) *round {
	funcs := slices.Collect(m.Funcs())
	r := &round{functions: make(map[*ir.Func]*functionFacts, len(funcs))}
	for i, f := range funcs {
		r.functions[f] = &functionFacts{node: int32(i)}
	}
	calls, mentions := r.scanUses(m, funcs)
	_, cycle := graph.New(len(funcs), func(n int32, succs []int32) []int32 {
		return append(append(succs, calls[n]...), mentions[n]...)
	}).Components()
	needs := graph.New(len(funcs), func(n int32, succs []int32) []int32 {
		acyclic := slices.DeleteFunc(mentions[n], func(to int32) bool { return cycle[to] == cycle[n] })
		return append(append(succs, calls[n]...), acyclic...)
	})
	groups, index := needs.Components()
	for i, group := range groups {
		c := &Component{round: r, index: int32(i)}
		// The search found callers first, and callees are better simplified first.
		for _, n := range slices.Backward(group) {
			c.Funcs = append(c.Funcs, funcs[n])
			r.functions[funcs[n]].component = c.index
			for _, to := range needs.Succs(n) {
				if index[to] != c.index {
					c.after = append(c.after, index[to])
				}
			}
		}
		slices.Sort(c.after)
		c.after = slices.Compact(c.after)
		r.components = append(r.components, c)
	}
	return r
}

// scanUses counts the uses of each function, and lists those that each one calls and otherwise mentions.
func (r *round) scanUses(m *ir.Module, funcs []*ir.Func) (calls, mentions [][]int32) {
	calls, mentions = make([][]int32, len(funcs)), make([][]int32, len(funcs))
	var mentioned []int32
	mention := func(g *ir.Global) {
		if facts := r.functions[g.Func]; facts != nil {
			facts.otherUses++
			mentioned = append(mentioned, facts.node)
		}
	}
	for n, f := range funcs {
		mentioned = nil
		for v := range f.Instrs() {
			for i, arg := range v.Args() {
				if !arg.IsConst() || arg.Op == ir.OpConstInt {
					continue
				}
				if i > 0 || !v.Op.IsCall() || v.Callee() == nil {
					arg.References(mention)
				} else if facts := r.functions[v.Callee()]; facts != nil {
					facts.calls++
					calls[n] = append(calls[n], facts.node)
				}
			}
		}
		mentions[n] = mentioned
	}
	mentioned = nil
	for _, g := range m.Globals() {
		if g.Init != nil {
			g.Init.References(mention)
		}
	}
	for _, s := range slices.Concat(m.Ctors, m.Dtors) {
		mention(s.Func)
	}
	return calls, mentions
}
