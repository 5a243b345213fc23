package dsa

import (
	"slices"

	"gocc/ir"
	"gocc/ir/graph"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// An Analysis is one phase of DSA. Each starts afresh and includes the phases before it.
type Analysis = pass.Analysis[*ir.Module, *pass.ModuleAnalyses, *Program]

// Local is what each function's own instructions show.
var Local = pass.NewAnalysis("dsa-local", nil, func(m *ir.Module, am *pass.ModuleAnalyses) *Program {
	p := newProgram(m, am)
	p.finish()
	return p
})

// BottomUp adds to each graph the effects of its callees.
var BottomUp = pass.NewAnalysis("dsa-bu", nil, func(m *ir.Module, am *pass.ModuleAnalyses) *Program {
	p := newProgram(m, am)
	p.bottomUp()
	p.finish()
	return p
})

// TopDown adds to each graph what all its callers pass, which makes it an alias analysis.
var TopDown = pass.NewAnalysis("dsa-td", nil, func(m *ir.Module, am *pass.ModuleAnalyses) *Program {
	p := newProgram(m, am)
	p.bottomUp()
	p.topDown()
	p.finish()
	return p
})

// maxCopiedNodes bounds what one call copies. A larger graph is shared, like what globals reach.
const maxCopiedNodes = 128

// A Program is the graphs of a module.
type Program struct {
	// Graphs lists callees before their callers.
	Graphs []*Graph

	graphOf map[*ir.Func]*Graph
	cells   map[*ir.Value]Cell
	results map[*ir.Func]Cell
	entered map[*ir.Func]bool // unknown code may call it
	// ownAllocator says that the module replaces malloc, so that even strdup and free run its code.
	ownAllocator bool
	// exported maps a call to the caller's copies of its callee's Exports.
	exported map[*ir.Value][]Cell
}

// A Graph describes one function, or several that are recursive together.
type Graph struct {
	Funcs     []*ir.Func
	Recursive bool
	// Reentrant says that it may be recursive by way of unknown code: that it may both call such code and be called by it.
	Reentrant bool
	// Exports are the heap nodes, neither Global nor External, whose objects outlive a call; under recursion, all of them.
	Exports []*Node

	// callsOut says that it may call unknown code, by itself or through its callees.
	callsOut bool

	calls   []call
	summary []*Node // what a caller copies
	copied  []Cell  // the callees' Exports
}

type call struct {
	*ir.Value
	repeats bool
}

// NodeOf returns the node that the pointer v points to, or nil.
func (p *Program) NodeOf(v *ir.Value) *Node { return p.cells[v].Node() }

// GraphOf returns the graph of a defined function.
func (p *Program) GraphOf(f *ir.Func) *Graph { return p.graphOf[f] }

// IsEntered reports whether f may be called other than directly from this module.
func (p *Program) IsEntered(f *ir.Func) bool { return p.entered[f] }

// Exported returns what each of the Exports of a call's callee is in the caller's graph.
func (p *Program) Exported(call *ir.Value) (nodes []*Node) {
	for _, c := range p.exported[call] {
		nodes = append(nodes, c.Node())
	}
	return nodes
}

func newProgram(m *ir.Module, am *pass.ModuleAnalyses) *Program {
	p := &Program{
		graphOf:      map[*ir.Func]*Graph{},
		cells:        map[*ir.Value]Cell{},
		results:      map[*ir.Func]Cell{},
		entered:      map[*ir.Func]bool{},
		exported:     map[*ir.Value][]Cell{},
		ownAllocator: match.HasOwnAllocator(m),
	}
	uses := symbol.Globals.Result(m, am)
	symbol.Pinned(m, func(g *ir.Global) { p.cell(g.Address()).mark(External, "other modules can reach it") })
	for _, g := range m.Globals() {
		if g.Kind == ir.VarSymbol && g.Init != nil {
			p.initialize(p.cell(g.Address()), g.Init)
		} else if g.Init != nil {
			p.escapeMentioned(g.Init)
		}
	}
	for f := range m.Funcs() {
		p.entered[f] = uses.Of(&f.Global) != 0
		if holdsPointers(f.Type.Result) {
			p.results[f] = newCell(0)
		}
	}
	concurrent := p.findGraphs(m, am)
	for _, g := range p.Graphs {
		for _, f := range g.Funcs {
			p.build(g, f, concurrent[f], am.Function(f))
		}
		g.callsOut = g.callsOut || slices.ContainsFunc(g.calls, func(c call) bool { return p.graphOf[c.Callee()].callsOut })
		g.Reentrant = g.callsOut && concurrent[g.Funcs[0]]
	}
	return p
}

// build adds the instructions of f to its graph.
func (p *Program) build(g *Graph, f *ir.Func, concurrent bool, am *pass.FunctionAnalyses) {
	loops := analysis.Loops.Result(f, am)
	b := builder{Program: p, graph: g, dom: analysis.DomTree.Result(f, am), offsets: map[*ir.Value][]int64{}}
	b.repeats = func(b *ir.Block) bool { return g.Recursive || loops.LoopOf(b) != nil }
	if concurrent {
		b.extra = Concurrent
	}
	for v := range f.Instrs() {
		b.instruction(v)
	}
}

// isAddressTaken reports whether m does anything with f but call it.
func isAddressTaken(m *ir.Module, am *pass.ModuleAnalyses, f *ir.Func) (taken bool) {
	note := func(g *ir.Global) { taken = taken || g.Func == f }
	for _, g := range m.Globals() {
		if g.Init != nil {
			g.Init.References(note)
		}
	}
	for user := range m.Funcs() {
		for _, mention := range symbol.Mentions.Result(user, am.Function(user)) {
			if mention.Index != 0 || !mention.User.Op.IsCall() {
				mention.Constant.References(note)
			}
		}
	}
	return taken
}

// findGraphs groups the functions by the cycles of direct calls. It returns those that unknown code may run other than by way of main.
func (p *Program) findGraphs(m *ir.Module, am *pass.ModuleAnalyses) (concurrent map[*ir.Func]bool) {
	funcs, index := slices.Collect(m.Funcs()), map[*ir.Func]int32{}
	for i, f := range funcs {
		index[f] = int32(i)
	}
	calls := graph.New(len(funcs), func(n int32, callees []int32) []int32 {
		for _, mention := range symbol.Mentions.Result(funcs[n], am.Function(funcs[n])) {
			if v := mention.User; mention.Index == 0 && v.Op.IsCall() && v.Callee() != nil && !v.Callee().IsDeclaration() {
				callees = append(callees, index[v.Callee()])
			}
		}
		return callees
	})
	components, _ := calls.Components()
	for _, members := range components {
		g := &Graph{Recursive: len(members) > 1 || slices.Contains(calls.Succs(members[0]), members[0])}
		for _, n := range members {
			g.Funcs = append(g.Funcs, funcs[n])
			p.graphOf[funcs[n]] = g
		}
		p.Graphs = append(p.Graphs, g)
	}
	isCalledBack := func(f *ir.Func) bool { return p.entered[f] && (f.Name() != "main" || isAddressTaken(m, am, f)) }
	concurrent = map[*ir.Func]bool{}
	for _, members := range slices.Backward(components) {
		if slices.ContainsFunc(members, func(n int32) bool { return concurrent[funcs[n]] || isCalledBack(funcs[n]) }) {
			for _, n := range members {
				concurrent[funcs[n]] = true
				for _, callee := range calls.Succs(n) {
					concurrent[funcs[callee]] = true
				}
			}
		}
	}
	return concurrent
}

// formals returns where f's result and parameters point.
func (p *Program) formals(f *ir.Func) []Cell {
	cells := []Cell{p.results[f]}
	for _, param := range f.Params {
		cells = append(cells, p.cell(param))
	}
	return cells
}

// actuals returns what a call has for its callee's formals.
func (p *Program) actuals(call *ir.Value) []Cell {
	cells := []Cell{p.cell(call)}
	for i := range call.Callee().Params {
		cells = append(cells, p.cell(call.Arg(i+1)))
	}
	return cells
}

// Roots returns where the pointers in a graph's functions point, and the objects that its callees make.
func (p *Program) Roots(g *Graph) []Cell {
	var cells []Cell
	for _, f := range g.Funcs {
		cells = append(cells, p.formals(f)...)
		for v := range f.Instrs() {
			cells = append(cells, p.cells[v])
			for _, arg := range v.Args() {
				if arg.IsConst() && arg.Type == ir.Ptr && arg.Op != ir.OpConstInt && (arg.Op != ir.OpGlobal || arg.Global().Func == nil) {
					cells = append(cells, p.cells[arg])
				}
			}
		}
	}
	return append(cells, g.copied...)
}

func (p *Program) bottomUp() {
	for _, g := range p.Graphs {
		for _, c := range g.calls {
			p.resolve(g, c)
		}
		own := Reachable(p.Roots(g), false)
		escapeLaundered(own)
		var outliving []Cell
		for _, f := range g.Funcs {
			outliving = append(outliving, p.formals(f)...)
		}
		for _, n := range own {
			if g.Recursive && n.Flags&Heap != 0 {
				outliving = append(outliving, Cell{node: n})
			}
		}
		g.summary = shareIfLarge(outliving)
		for _, n := range g.summary {
			if n.Flags&(Heap|External) == Heap {
				g.Exports = append(g.Exports, n)
			}
		}
		for _, f := range g.Funcs {
			if p.entered[f] {
				copies := copyNodes(g.summary)
				for _, formal := range p.formals(f) {
					copies.of(formal).mark(External, "'"+f.Name()+"' may be called from outside")
				}
			}
		}
	}
}

// shareIfLarge returns the nodes to copy for the cells. If those are too many, it makes them Global instead.
func shareIfLarge(cells []Cell) []*Node {
	if nodes := Reachable(cells, false); len(nodes) <= maxCopiedNodes {
		return nodes
	}
	for _, c := range cells {
		c.mark(Global, "")
	}
	return nil
}

// resolve merges a copy of the callee's graph into g.
func (p *Program) resolve(g *Graph, c call) {
	callee, copies := p.graphOf[c.Callee()], copier(nil)
	if callee != g {
		copies = copyNodes(callee.summary)
		for _, n := range callee.Exports {
			p.exported[c.Value] = append(p.exported[c.Value], Cell{node: copies[n]})
			if c.repeats {
				copies[n].Flags |= Many
			}
		}
		g.copied = append(g.copied, p.exported[c.Value]...)
	}
	formals := p.formals(c.Callee())
	for i, actual := range p.actuals(c.Value) {
		unify(actual, copies.of(formals[i]))
	}
}

func (p *Program) topDown() {
	for _, g := range slices.Backward(p.Graphs) {
		for _, f := range g.Funcs {
			for _, formal := range p.formals(f) {
				if p.entered[f] {
					formal.mark(External, "'"+f.Name()+"' may be called from outside")
				}
			}
		}
		escapeLaundered(Reachable(p.Roots(g), false))
		for _, c := range g.calls {
			if p.graphOf[c.Callee()] == g {
				continue
			}
			actuals := p.actuals(c.Value)
			copies := copyNodes(shareIfLarge(actuals))
			for i, formal := range p.formals(c.Callee()) {
				unify(formal, copies.of(actuals[i]))
			}
		}
	}
}

// finish applies what is known only once every graph is complete. Afterwards nothing changes, so queries may run in parallel.
func (p *Program) finish() {
	var all []Cell
	for _, g := range p.Graphs {
		all = append(all, p.Roots(g)...)
	}
	escapeLaundered(Reachable(all, true))
	for v, c := range p.cells {
		n, offset := c.Resolve()
		p.cells[v] = Cell{n, offset}
	}
}

// Alias says that pointers to different nodes do not alias, unless both are External. It is for the result of [TopDown].
func (p *Program) Alias(a, b analysis.Location) analysis.AliasResult {
	x, y := analysis.UnderlyingObject(a.Pointer), analysis.UnderlyingObject(b.Pointer)
	if x.Op == ir.OpCall || y.Op == ir.OpCall {
		return analysis.MayAlias // since the graphs were built, a pass may have made one call stand for two
	}
	n, m := p.NodeOf(x), p.NodeOf(y)
	if n == nil || m == nil || n == m || n.Flags&m.Flags&External != 0 {
		return analysis.MayAlias
	}
	return analysis.NoAlias
}
