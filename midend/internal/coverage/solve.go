package coverage

// solve returns how often each arc of each node was taken, given the counts of the arcs outside the tree.
//
// As much flows into a node as out of it. So a node with one unknown arc, which is a leaf of what is left
// of the tree, gives that arc's count. Threads that raced for a counter may make a count negative, and so may
// a call that returned twice, on its fake arc.
func (g *flowGraph) solve(counters []uint64) [][]int64 {
	type end struct{ node, arc int }
	// The entry and the exit count as one node.
	merged := func(n int) int { return max(n, exitNode) }
	counts := make([][]int64, len(g.nodes))
	surplus := make([]int64, len(g.nodes)) // what the known arcs bring in, less what they take out
	unknown := make([]int, len(g.nodes))
	// Each node has the exclusive or of its unknown arcs' numbers, which for a leaf is the one that is left.
	pending := make([]int, len(g.nodes))
	var tree []end
	for from, n := range g.nodes {
		counts[from] = make([]int64, len(n.arcs))
		for i, a := range n.arcs {
			if a.flags&onTree == 0 {
				counts[from][i], counters = int64(counters[0]), counters[1:]
				surplus[merged(from)] -= counts[from][i]
				surplus[a.to] += counts[from][i]
				continue
			}
			for _, touched := range [2]int{merged(from), a.to} {
				unknown[touched]++
				pending[touched] ^= len(tree)
			}
			tree = append(tree, end{from, i})
		}
	}
	for start := range g.nodes {
		for leaf := start; unknown[leaf] == 1; {
			e := tree[pending[leaf]]
			other, count := g.nodes[e.node].arcs[e.arc].to, surplus[leaf]
			if other == leaf {
				other, count = merged(e.node), -count
			}
			counts[e.node][e.arc] = count
			surplus[other] += surplus[leaf]
			pending[other] ^= pending[leaf]
			unknown[leaf]--
			unknown[other]--
			leaf = other
		}
	}
	return counts
}
