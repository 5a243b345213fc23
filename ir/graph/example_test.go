package graph_test

import (
	"fmt"

	"gocc/ir/graph"
)

func ExampleGraph_Dominators() {
	edges := [][]int32{0: {1, 2}, 1: {3}, 2: {3}, 3: {4}, 4: {3}}
	g := graph.New(len(edges), func(n int32, succs []int32) []int32 { return append(succs, edges[n]...) })
	dom := g.Dominators(0)
	fmt.Println("the immediate dominator of 3 is", dom.Idom(3))
	fmt.Println("the loop starts at", g.Loops(dom).Loops[0].Header)
	// Output:
	// the immediate dominator of 3 is 0
	// the loop starts at 3
}
