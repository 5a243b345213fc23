package regalloc

import "gocc/codegen/internal/reuse"

// A network is a flow network with a source and a sink that are implied.
type network struct {
	// excess is, for each node, the capacity left from the source, or if negative to the sink.
	excess []float32
	// first starts each node's list of arcs. Arcs are counted from 2, and arc i^1 is the reverse of arc i.
	first []int32
	arcs  []arc
	// inside says which nodes the minimum cut leaves on the source's side.
	inside []bool
	flow   float32

	via, seen []int32 // by node: the arc that the search came by, and the search
	frontier  []int32
}

type arc struct {
	to, next int32
	capacity float32
}

func (n *network) resize(nodes int) {
	n.excess, n.first, n.inside = reuse.Zeroed(n.excess, nodes), reuse.Zeroed(n.first, nodes), reuse.Zeroed(n.inside, nodes)
	n.via, n.seen = reuse.Zeroed(n.via, nodes), reuse.Zeroed(n.seen, nodes)
}

func (n *network) clear() {
	clear(n.excess)
	clear(n.first)
	clear(n.inside)
	clear(n.seen)
	n.arcs, n.flow = append(n.arcs[:0], arc{}, arc{}), 0
}

// pull adds capacity from the source to a node.
func (n *network) pull(node int32, capacity float32) {
	n.flow += min(capacity, max(-n.excess[node], 0))
	n.excess[node] += capacity
}

// push adds capacity from a node to the sink.
func (n *network) push(node int32, capacity float32) {
	n.flow += min(capacity, max(n.excess[node], 0))
	n.excess[node] = max(n.excess[node]-capacity, -never)
}

// link adds capacity from x to y, and back.
func (n *network) link(x, y int32, forward, backward float32) {
	if x != y {
		n.arcs = append(n.arcs, arc{y, n.first[x], forward}, arc{x, n.first[y], backward})
		n.first[x], n.first[y] = int32(len(n.arcs)-2), int32(len(n.arcs)-1)
	}
}

// minimumCut returns the capacity of the cut with the fewest nodes inside, and the steps
// that it took. It augments along shortest paths (Edmonds and Karp, 1972), from one node
// at a time: a sink is usually near, and what cannot reach one is inside for good.
// It gives up once the capacity is sure to be more than bound, and then returns unbounded.
func (n *network) minimumCut(bound float32) (cut float32, work int) {
	search := int32(0)
	for source := range int32(len(n.excess)) {
		for n.excess[source] > 0 && !n.inside[source] {
			search++
			if !n.drain(source, search) {
				for _, node := range n.frontier {
					n.inside[node] = true
				}
			}
			work += len(n.frontier)
			if n.flow > bound {
				return unbounded, work
			}
		}
	}
	return n.flow, work
}

// drain sends flow from source to the sinks that one search finds, and reports whether it found any.
func (n *network) drain(source, search int32) (found bool) {
	n.frontier, n.seen[source] = append(n.frontier[:0], source), search
	for i := 0; i < len(n.frontier) && n.excess[source] > 0; i++ {
		node := n.frontier[i]
		if n.excess[node] < 0 {
			if !n.augment(source, node) {
				break // an arc on the way here is full, and so perhaps on the way to the rest
			}
			found = true
		}
		for e := n.first[node]; e != 0; e = n.arcs[e].next {
			if to := n.arcs[e].to; n.arcs[e].capacity > 0 && n.seen[to] != search && !n.inside[to] {
				n.seen[to], n.via[to] = search, e
				n.frontier = append(n.frontier, to)
			}
		}
	}
	return found
}

func (n *network) augment(source, sink int32) (sent bool) {
	amount := min(n.excess[source], -n.excess[sink])
	for node := sink; node != source && amount > 0; node = n.arcs[n.via[node]^1].to {
		amount = min(amount, n.arcs[n.via[node]].capacity)
	}
	if amount == 0 {
		return false
	}
	for node := sink; node != source; node = n.arcs[n.via[node]^1].to {
		n.arcs[n.via[node]].capacity -= amount
		n.arcs[n.via[node]^1].capacity += amount
	}
	n.excess[source] -= amount
	n.excess[sink] += amount
	n.flow += amount
	return true
}
