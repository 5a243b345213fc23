package graph

import "slices"

// Components returns the strongly connected components, each after all that it
// has edges to, and the index of each node's component. It is Tarjan's algorithm.
func (g *Graph) Components() (components [][]int32, index []int32) {
	n := g.Len()
	index = filled(n, None)
	number, low := filled(n, None), make([]int32, n)
	members := make([]int32, 0, n)
	var open []int32
	var stack []frame
	var count int32
	enter := func(v int32) {
		number[v], low[v] = count, count
		count++
		open, stack = append(open, v), append(stack, frame{v, int32(len(g.Succs(v)))})
	}
	for root := range int32(n) {
		if number[root] == None {
			enter(root)
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			v := top.node
			if succs := g.Succs(v); top.left > 0 {
				w := succs[len(succs)-int(top.left)]
				top.left--
				if number[w] == None {
					enter(w)
				} else if index[w] == None {
					low[v] = min(low[v], number[w])
				}
				continue
			}
			stack = stack[:len(stack)-1]
			if low[v] != number[v] {
				caller := stack[len(stack)-1].node
				low[caller] = min(low[caller], low[v])
				continue
			}
			first := len(members)
			for index[v] == None {
				w := open[len(open)-1]
				open, members, index[w] = open[:len(open)-1], append(members, w), int32(len(components))
			}
			slices.Reverse(members[first:])
			components = append(components, slices.Clip(members[first:]))
		}
	}
	return components, index
}
