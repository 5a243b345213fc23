// Package graph holds the graph algorithms that IR and machine IR share: orders,
// dominators, natural loops and strongly connected components. Nodes are dense
// integers, and nothing recurses, so a graph may be as deep as it likes.
package graph

import "slices"

// None stands for no node.
const None int32 = -1

// A Graph is an immutable directed graph over the nodes 0 to Len()-1.
type Graph struct {
	succs, preds adjacency
}

// An adjacency lists the neighbours of node n in nodes[start[n]:start[n+1]].
type adjacency struct {
	start, nodes []int32
}

func (a adjacency) of(n int32) []int32 { return a.nodes[a.start[n]:a.start[n+1]] }

// New builds a graph of n nodes. appendSuccs appends a node's successors to the slice that it is given.
func New(n int, appendSuccs func(node int32, succs []int32) []int32) *Graph {
	succs := adjacency{make([]int32, n+1), make([]int32, 0, 2*n)}
	for node := range int32(n) {
		succs.nodes = appendSuccs(node, succs.nodes)
		succs.start[node+1] = int32(len(succs.nodes))
	}
	return &Graph{succs, succs.transpose()}
}

func (a adjacency) transpose() adjacency {
	n := len(a.start) - 1
	start, nodes := make([]int32, n+2), make([]int32, len(a.nodes))
	for _, to := range a.nodes {
		start[to+2]++
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	for from := range int32(n) {
		for _, to := range a.of(from) {
			nodes[start[to+1]] = from
			start[to+1]++
		}
	}
	return adjacency{start[:n+1], nodes}
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.succs.start) - 1 }

// Succs returns the successors of n.
func (g *Graph) Succs(n int32) []int32 { return g.succs.of(n) }

// Preds returns the predecessors of n.
func (g *Graph) Preds(n int32) []int32 { return g.preds.of(n) }

// A frame is a node on a depth-first search's stack, and how many of its edges are still to follow.
type frame struct {
	node, left int32
}

// search walks the nodes that root reaches, depth first, calling enter with each
// node and its parent and then leave. It follows a node's last edge first, which
// makes reverse postorder list successors in their own order.
func (a adjacency) search(root int32, enter func(node, parent int32), leave func(node int32)) {
	seen := make([]bool, len(a.start)-1)
	seen[root] = true
	enter(root, None)
	stack := append(make([]frame, 0, 32), frame{root, int32(len(a.of(root)))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			leave(top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if next := a.nodes[a.start[top.node]+top.left]; !seen[next] {
			seen[next] = true
			enter(next, top.node)
			stack = append(stack, frame{next, int32(len(a.of(next)))})
		}
	}
}

// ReversePostorder returns the nodes that root reaches, each before its successors except along back edges.
func (g *Graph) ReversePostorder(root int32) []int32 {
	order := make([]int32, 0, g.Len())
	g.succs.search(root, func(_, _ int32) {}, func(n int32) { order = append(order, n) })
	slices.Reverse(order)
	return order
}

func filled(n int, value int32) []int32 {
	s := make([]int32, n)
	for i := range s {
		s[i] = value
	}
	return s
}
