package legacy

import (
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/midend/analysis"
)

// Pipeline returns the schedule as a pass to run.
func (m *Manager) Pipeline() (pass.ModulePass, error) {
	t := translator{Manager: m}
	return m.registry.builder.ParsePipeline(t.text(m.open[0]))
}

// A translator writes a schedule as pipeline text, registering what the text has no name for.
type translator struct {
	*Manager
	registered int
}

func (t *translator) text(n *node) string {
	switch {
	case n.kind >= regionKind:
		return register(t, map[kind]string{regionKind: "region", blockKind: "block"}[n.kind], n.children,
			func(f *ir.Func, am *pass.FunctionAnalyses) bool { return t.runWithinFunction(n, f, am) })
	case n.info == nil:
		var parts []string
		for _, child := range n.children {
			parts = append(parts, t.text(child))
		}
		return midend.Scope(n.kind).String() + "(" + strings.Join(parts, ",") + ")"
	case n.pass != nil:
		return t.wrap(n)
	case !n.info.Analysis:
		return n.info.Name
	}
	// A scheduled analysis runs even if its last result is still good.
	verbs := []string{"invalidate", "require"}
	if n.printed {
		verbs = append(verbs, "print")
	}
	var passes []string
	for _, verb := range verbs {
		if name := verb + "<" + n.info.Name + ">"; t.registry.hasPass(name) {
			passes = append(passes, name)
		}
	}
	return midend.Scope(n.kind).String() + "(" + strings.Join(passes, ",") + ")"
}

func (t *translator) wrap(n *node) string {
	name, nodes := n.info.Name, []*node{n}
	switch p := n.pass.(type) {
	case ModulePass:
		return register(t, name, nodes, func(m *ir.Module, _ *pass.ModuleAnalyses) bool { return run(t, n, p.RunOnModule, m, nil) })
	case SCCPass:
		return register(t, name, nodes, func(c *pass.Component, _ *pass.ComponentAnalyses) bool { return run(t, n, p.RunOnSCC, c, nil) })
	case FunctionPass:
		return register(t, name, nodes, func(f *ir.Func, am *pass.FunctionAnalyses) bool { return run(t, n, p.RunOnFunction, f, am) })
	}
	p := n.pass.(LoopPass)
	return register(t, name, nodes, func(l *pass.Loop, am *pass.LoopAnalyses) bool { return run(t, n, p.RunOnLoop, l, am.Function()) })
}

// runWithinFunction runs a manager of region or basic-block passes: all of them on one unit, then on the next.
func (t *translator) runWithinFunction(manager *node, f *ir.Func, am *pass.FunctionAnalyses) (changed bool) {
	if manager.kind == blockKind {
		for b := range f.Blocks() {
			for _, n := range manager.children {
				changed = run(t, n, n.pass.(BasicBlockPass).RunOnBasicBlock, b, am) || changed
			}
		}
		return changed
	}
	var visit func(*analysis.Region)
	visit = func(region *analysis.Region) {
		for _, child := range region.Children {
			visit(child)
		}
		for _, n := range manager.children {
			changed = run(t, n, n.pass.(RegionPass).RunOnRegion, region, am) || changed
		}
	}
	visit(analysis.Regions.Result(f, am))
	return changed
}

func run[U any](t *translator, n *node, runOn func(U, *Resolver) bool, unit U, am *pass.FunctionAnalyses) bool {
	n.resolver.Function = am
	changed := runOn(unit, &n.resolver)
	if printer, ok := n.pass.(Printer); ok && n.printed {
		if err := printer.Print(t.Analyze); err != nil {
			pass.Fail(ir.Loc{}, "cannot print %s: %v", n.info.Name, err)
		}
	}
	return changed
}

// register makes a pass that runs nodes known to the builder, and returns its text.
func register[U any, AM pass.Level](t *translator, name string, nodes []*node, run func(U, AM) bool) string {
	t.registered++
	var p pass.Pass[U, AM] = adapter[U, AM]{name, strconv.Itoa(t.registered), run}
	if slices.ContainsFunc(nodes, func(n *node) bool { return n.info.Analysis }) {
		p = requiredAdapter[U, AM]{adapter: p.(adapter[U, AM])}
	}
	midend.Register(t.registry.builder, p, "Runs a legacy pass")
	return pass.Text(p)
}

// An adapter presents legacy passes to the pass-manager core. Its number tells apart the runs of one pass.
type adapter[U, AM any] struct {
	name, number string
	run          func(U, AM) bool
}

func (a adapter[U, AM]) Name() string                     { return a.name }
func (a adapter[U, AM]) Params() string                   { return a.number }
func (a adapter[U, AM]) Run(unit U, am AM) pass.Preserved { return pass.PreserveIf(a.run(unit, am)) }

// A requiredAdapter holds an analysis, which must run if its users do.
type requiredAdapter[U, AM any] struct {
	pass.Required
	adapter[U, AM]
}
