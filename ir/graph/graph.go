// Package graph holds the graph algorithms that IR and machine IR share: orders,
// dominators, natural loops and strongly connected components. Nodes are dense
// integers, and nothing recurses, so a graph may be as deep as it likes.
package graph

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
	// Few flow graphs have more than three edges to two nodes.
	room := make([]int32, n+1+n+n/2)
	succs := adjacency{room[: n+1 : n+1], room[n+1 : n+1]}
	for node := range int32(n) {
		succs.nodes = appendSuccs(node, succs.nodes)
		succs.start[node+1] = int32(len(succs.nodes))
	}
	return &Graph{succs, succs.transpose()}
}

func (a adjacency) transpose() adjacency {
	n := len(a.start) - 1
	room := make([]int32, n+2+len(a.nodes))
	start, nodes := room[:n+2], room[n+2:]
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

func filled(n int, value int32) []int32 {
	s := make([]int32, n)
	fill(s, value)
	return s
}

func fill(s []int32, value int32) {
	for i := range s {
		s[i] = value
	}
}
