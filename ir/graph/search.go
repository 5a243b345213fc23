package graph

import (
	"slices"
	"sync"
)

// A search is a depth-first walk, which numbers the nodes from 0 as it comes to them.
type search struct {
	number       []int32 // by node; None if it was not reached
	node, parent []int32 // by number; the parent is a number too, and the root is its own
	postorder    []int32

	stack []frame
	spare []int32 // for the tables of an algorithm that goes on from the walk
}

// A frame is a node on the search's stack, and how many of its edges are still to follow.
type frame struct {
	node, left int32
}

// searches hands the room of one search on to the next, since a function is searched some dozens of times.
var searches = sync.Pool{New: func() any { return new(search) }}

// search walks the nodes that root reaches. It follows a node's last edge first, which
// makes reverse postorder list successors in their own order. The result is to be released.
func (g *Graph) search(root int32) *search {
	s := searches.Get().(*search)
	s.number = resized(s.number, g.Len())
	fill(s.number, None)
	s.number[root] = 0
	node, parent, postorder := append(s.node[:0], root), append(s.parent[:0], 0), s.postorder[:0]
	stack := append(s.stack[:0], frame{root, int32(len(g.Succs(root)))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			postorder = append(postorder, top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if next := g.succs.nodes[g.succs.start[top.node]+top.left]; s.number[next] == None {
			s.number[next] = int32(len(node))
			node, parent = append(node, next), append(parent, s.number[top.node])
			stack = append(stack, frame{next, int32(len(g.Succs(next)))})
		}
	}
	s.node, s.parent, s.postorder, s.stack = node, parent, postorder, stack
	return s
}

func (s *search) release() { searches.Put(s) }

// resized returns a table of n entries in the room of an old one. They hold anything.
func resized(old []int32, n int) []int32 { return slices.Grow(old[:0], n)[:n] }

// ReversePostorder returns the nodes that root reaches, each before its successors except along back edges.
func (g *Graph) ReversePostorder(root int32) []int32 {
	s := g.search(root)
	defer s.release()
	order := slices.Clone(s.postorder)
	slices.Reverse(order)
	return order
}
