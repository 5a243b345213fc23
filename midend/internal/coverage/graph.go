package coverage

import "gocc/ir"

// A flowGraph is a function as gcov sees it. Its nodes are runs of instructions that are all
// executed equally often, so a call ends one: it may exit, or return twice as fork does. A fake
// arc from the call to the exit makes up the difference, and flow is conserved at every node.
//
//	entry ──▶ a(); ──▶ b(); ──▶ return ──▶ last ──▶ exit
//	           └╌╌╌╌╌╌╌╌┴╌╌╌╌╌╌╌ fake ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌▲
//
// Returns pass through an empty last node, because gcov reports no branches for that one.
type flowGraph struct {
	f     *ir.Func
	nodes []node
}

// The numbers that gcov gives to the nodes that hold no code, and to the first that does.
const (
	entryNode = iota
	exitNode
	firstNode
)

type node struct {
	lines []line
	arcs  []arc
}

type line struct {
	file   string
	number uint32
}

type arc struct {
	to    int
	flags arcFlags
	// An arc is either an edge between two blocks, or the way to an instruction
	// within one. One that leaves the function is neither, and cannot be counted.
	source, target *ir.Block
	next           *ir.Value
}

type arcFlags uint32

// The flags of an arc, as the notes have them.
const (
	onTree arcFlags = 1 << iota // it has no counter
	fake
	fallsThrough
)

func newFlowGraph(f *ir.Func) *flowGraph {
	g := &flowGraph{f: f, nodes: make([]node, firstNode)}
	first, last := make([]int, f.NumBlocks()), make([]int, f.NumBlocks()) // the nodes of each block
	for b := range f.Blocks() {
		first[b.ID] = len(g.nodes)
		g.addNodes(b)
		last[b.ID] = len(g.nodes) - 1
	}
	g.nodes[entryNode].arcs = []arc{{to: firstNode, flags: fallsThrough, next: startOf(f.Entry())}}
	for b := range f.Blocks() {
		g.nodes[last[b.ID]].arcs = arcsFrom(b, first, len(g.nodes))
	}
	g.nodes = append(g.nodes, node{arcs: []arc{{to: exitNode}}})
	g.chooseTree()
	return g
}

// addNodes adds the nodes of b, and the arcs between them.
//
// gcov may add up the counts of all the nodes that name a line. So a line is named
// once in a block, and again only where it has a call or a branch to report.
func (g *flowGraph) addNodes(b *ir.Block) {
	var current node
	namedBy := map[line]int{} // the last node that named each line; entryNode if none did
	name := func(loc ir.Loc, again bool) {
		l, known := lineOf(loc)
		if known && namedBy[l] != len(g.nodes) && (namedBy[l] == entryNode || again) {
			current.lines = append(current.lines, l)
			namedBy[l] = len(g.nodes)
		}
	}
	if b == g.f.Entry() {
		name(g.f.Loc, false)
	}
	for v := range b.Instrs() {
		if standsForItsLine(v) {
			name(v.Loc, v.Op.IsCall() || v.Op.IsTerminator() && len(b.Succs()) > 1)
		}
		if endsNode(v) {
			current.arcs = []arc{{to: len(g.nodes) + 1, flags: fallsThrough, next: v.Next()}, {to: exitNode, flags: fake}}
			g.nodes = append(g.nodes, current)
			current = node{}
		}
	}
	g.nodes = append(g.nodes, current)
}

// endsNode reports whether v is a call that is followed by code of its block, which may run more or less often than it.
func endsNode(v *ir.Value) bool {
	if v.Op != ir.OpCall || v.Arg(0).Op == ir.OpInlineAsm {
		return false
	}
	return !v.Has(ir.MustTail) && v.Next().Op != ir.OpUnreachable
}

// sharedReturn names the block in which a front end joins the return statements of a function.
const sharedReturn = "return"

// standsForItsLine reports whether the user would say that the line of v has run when v has.
func standsForItsLine(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAlloca, ir.OpPhi, ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpUnreachable:
		return false
	case ir.OpBr:
		// The jump back to the top of a loop has the line of the loop's keyword, unlike a goto or a break.
		return v.Prev() == nil || v.Prev().Loc.Line <= v.Loc.Line
	}
	return v.Block().Name != sharedReturn
}

// lineOf returns the line of a location, and whether it has one.
func lineOf(loc ir.Loc) (line, bool) {
	if loc.Scope == nil || loc.Line == 0 {
		return line{}, false
	}
	return line{loc.Scope.File, loc.Line}, true
}

// arcsFrom returns the arcs that the terminator of b stands for. Edges with the same target, as of a switch, are one arc.
func arcsFrom(b *ir.Block, firstNodes []int, lastNode int) []arc {
	op := b.Terminator().Op
	if op == ir.OpRet {
		return []arc{{to: lastNode}}
	}
	var arcs []arc
	seen := map[*ir.Block]bool{}
	for i, target := range b.Succs() {
		if seen[target] {
			continue
		}
		seen[target] = true
		a := arc{to: firstNodes[target.ID], source: b, target: target}
		if i == 0 && op != ir.OpSwitch && op != ir.OpIndirectBr {
			a.flags = fallsThrough
		}
		arcs = append(arcs, a)
	}
	if len(arcs) == 0 || op == ir.OpInvoke {
		arcs = append(arcs, arc{to: exitNode, flags: fake})
	}
	return arcs
}

func (a *arc) leavesFunction() bool { return a.target == nil && a.next == nil }

// isCritical reports whether a counter on a would need a block of its own.
func (a *arc) isCritical() bool {
	return a.target != nil && len(a.source.Succs()) > 1 && len(a.target.Preds()) > 1
}

// chooseTree marks the arcs of a spanning tree, in which the entry and the exit count as one node.
// The arcs that leave the function all get in: they come first, and as a node has at most one, they close no cycle.
func (g *flowGraph) chooseTree() {
	parent := make([]int, len(g.nodes))
	for i := range parent {
		parent[i] = i
	}
	parent[entryNode] = exitNode
	root := func(n int) int {
		for parent[n] != n {
			parent[n] = parent[parent[n]]
			n = parent[n]
		}
		return n
	}
	anyArc := func(*arc) bool { return true }
	for _, preferred := range []func(*arc) bool{(*arc).leavesFunction, (*arc).isCritical, anyArc} {
		for from, n := range g.nodes {
			for i := range n.arcs {
				a := &n.arcs[i]
				if x, y := root(from), root(a.to); x != y && preferred(a) {
					parent[x] = y
					a.flags |= onTree
				}
			}
		}
	}
}

// countedArcs returns the arcs outside the tree, in the order in which gcov reads their counters.
func (g *flowGraph) countedArcs() []arc {
	var counted []arc
	for _, n := range g.nodes {
		for _, a := range n.arcs {
			if a.flags&onTree == 0 {
				counted = append(counted, a)
			}
		}
	}
	return counted
}
