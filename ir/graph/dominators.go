package graph

import "slices"

// A DomTree is the dominator tree of the nodes that a root reaches.
type DomTree struct {
	// Order is the reachable nodes in reverse postorder of the graph.
	Order []int32
	// Preorder is the reachable nodes in preorder of the tree.
	Preorder []int32

	idom, depth  []int32
	enter, leave []int32 // a node's subtree is Preorder[enter:leave]
	children     adjacency
}

// Dominators builds the dominator tree with the Semi-NCA algorithm (Georgiadis,
// "Linear-Time Algorithms for Dominators and Related Problems", 2005).
func (g *Graph) Dominators(root int32) *DomTree {
	n := g.Len()
	t := &DomTree{idom: filled(n, None), Order: make([]int32, 0, n)}
	// The algorithm works on depth-first numbers.
	number, node, parent := filled(n, None), make([]int32, 0, n), make([]int32, 0, n)
	g.succs.search(root, func(v, from int32) {
		number[v] = int32(len(node))
		node, parent = append(node, v), append(parent, number[max(from, 0)])
	}, func(v int32) { t.Order = append(t.Order, v) })
	slices.Reverse(t.Order)

	semi := semidominators(g, number, node, parent)
	idom := parent
	for w := 1; w < len(node); w++ {
		for idom[w] > semi[w] {
			idom[w] = idom[idom[w]]
		}
		t.idom[node[w]] = node[idom[w]]
	}
	t.index(root)
	return t
}

func semidominators(g *Graph, number, node, parent []int32) []int32 {
	semi, best := make([]int32, len(node)), make([]int32, len(node))
	ancestor := slices.Clone(parent)
	var path []int32
	for w := int32(len(node)) - 1; w > 0; w-- {
		semi[w] = parent[w]
		for _, pred := range g.Preds(node[w]) {
			v := number[pred]
			if v == None {
				continue
			}
			if v > w {
				// Compress the path through the nodes that are already done.
				for u := v; ancestor[u] > w; u = ancestor[u] {
					path = append(path, u)
				}
				for _, u := range slices.Backward(path) {
					best[u], ancestor[u] = min(best[u], best[ancestor[u]]), ancestor[ancestor[u]]
				}
				path, v = path[:0], best[v]
			}
			semi[w] = min(semi[w], v)
		}
		best[w] = semi[w]
	}
	return semi
}

// index derives the children, depths and intervals from the immediate dominators.
func (t *DomTree) index(root int32) {
	n := len(t.idom)
	start, nodes := make([]int32, n+2), make([]int32, len(t.Order)-1)
	for _, v := range t.Order[1:] {
		start[t.idom[v]+2]++
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	size := filled(n, 1)
	for _, v := range slices.Backward(t.Order[1:]) {
		size[t.idom[v]] += size[v]
	}
	t.depth, t.enter, t.leave = make([]int32, n), filled(n, None), filled(n, None)
	t.Preorder = make([]int32, len(t.Order))
	// Until a node's children are all placed, leave is where the next one goes.
	t.Preorder[0], t.enter[root], t.leave[root] = root, 0, 1
	for _, v := range t.Order[1:] {
		up := t.idom[v]
		nodes[start[up+1]] = v
		start[up+1]++
		t.depth[v], t.enter[v], t.leave[v] = t.depth[up]+1, t.leave[up], t.leave[up]+1
		t.leave[up] += size[v]
		t.Preorder[t.enter[v]] = v
	}
	t.children = adjacency{start[:n+1], nodes}
}

// Reaches reports whether the root reaches n.
func (t *DomTree) Reaches(n int32) bool { return t.enter[n] != None }

// Idom returns the immediate dominator of n, or None for the root and unreachable nodes.
func (t *DomTree) Idom(n int32) int32 { return t.idom[n] }

// Children returns the nodes that n immediately dominates, in reverse postorder.
func (t *DomTree) Children(n int32) []int32 { return t.children.of(n) }

// Depth returns the distance from the root to n in the tree.
func (t *DomTree) Depth(n int32) int { return int(t.depth[n]) }

// Dominates reports whether every path from the root to b passes a. That holds
// for a node and itself, and for any a when b is unreachable.
func (t *DomTree) Dominates(a, b int32) bool {
	return t.enter[b] == None || t.enter[a] <= t.enter[b] && t.enter[b] < t.leave[a]
}

// CommonDominator returns the deepest node that dominates both a and b, which must be reachable.
func (t *DomTree) CommonDominator(a, b int32) int32 {
	if t.depth[a] > t.depth[b] {
		a, b = b, a
	}
	for !t.Dominates(a, b) {
		a = t.idom[a]
	}
	return a
}
