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
	s := g.search(root)
	defer s.release()
	t := newDomTree(g.Len(), len(s.node))
	for i, v := range s.postorder {
		t.Order[len(t.Order)-1-i] = v
	}

	// The algorithm works on depth-first numbers.
	semi := s.semidominators(g)
	idom := s.parent
	for w := 1; w < len(s.node); w++ {
		for idom[w] > semi[w] {
			idom[w] = idom[idom[w]]
		}
		t.idom[s.node[w]] = s.node[idom[w]]
	}
	t.index(root)
	return t
}

// newDomTree returns an empty tree for a graph of n nodes, of which some are reached. Its tables share one allocation.
func newDomTree(n, reached int) *DomTree {
	room := make([]int32, 5*n+2+3*reached)
	take := func(length int) []int32 {
		table := room[:length:length]
		room = room[length:]
		return table
	}
	fill(room[:3*n], None)
	return &DomTree{
		idom: take(n), enter: take(n), leave: take(n), depth: take(n),
		Order: take(reached), Preorder: take(reached), children: adjacency{take(n + 2), take(reached - 1)},
	}
}

func (s *search) semidominators(g *Graph) []int32 {
	n := len(s.node)
	s.spare = resized(s.spare, 3*n)
	semi, best, ancestor := s.spare[:n], s.spare[n:2*n], s.spare[2*n:]
	copy(ancestor, s.parent)
	var room [16]int32
	path := room[:0]
	for w := int32(n) - 1; w > 0; w-- {
		semi[w] = s.parent[w]
		for _, pred := range g.Preds(s.node[w]) {
			v := s.number[pred]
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
	start, nodes := t.children.start, t.children.nodes
	// A node's depth counts its descendants, until the node is placed.
	descendants := t.depth
	for _, v := range slices.Backward(t.Order[1:]) {
		start[t.idom[v]+2]++
		descendants[t.idom[v]] += 1 + descendants[v]
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	// Until a node's children are all placed, leave is where the next one goes.
	t.Preorder[0], t.depth[root], t.enter[root], t.leave[root] = root, 0, 0, 1
	for _, v := range t.Order[1:] {
		up, size := t.idom[v], 1+descendants[v]
		nodes[start[up+1]] = v
		start[up+1]++
		t.depth[v], t.enter[v], t.leave[v] = t.depth[up]+1, t.leave[up], t.leave[up]+1
		t.leave[up] += size
		t.Preorder[t.enter[v]] = v
	}
	t.children.start = start[:len(start)-1]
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
