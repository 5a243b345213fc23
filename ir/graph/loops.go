package graph

import "slices"

// A Loop is a natural loop: a header, and the nodes that reach a back edge to it without passing it.
type Loop struct {
	Header int32
	Parent int32 // the index of the enclosing loop, or None
	Depth  int32 // 1 for an outermost loop
}

// A Forest is the natural loops of a graph. A cycle with several entries is not a loop.
type Forest struct {
	// Loops lists each loop before the one that encloses it.
	Loops []Loop
	// Innermost gives, for each node, the index of the smallest loop that holds it, or None.
	Innermost []int32
}

// Loops finds the natural loops.
func (g *Graph) Loops(dom *DomTree) *Forest {
	f := &Forest{Innermost: filled(g.Len(), None)}
	var work, outermost []int32 // outermost is a union-find structure over the loops so far
	for _, header := range slices.Backward(dom.Order) {
		for _, pred := range g.Preds(header) {
			if dom.Reaches(pred) && dom.Dominates(header, pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := int32(len(f.Loops))
		f.Loops, outermost = append(f.Loops, Loop{Header: header, Parent: None}), append(outermost, loop)
		f.Innermost[header] = loop
		for len(work) > 0 {
			n := work[len(work)-1]
			work = work[:len(work)-1]
			if inner := f.Innermost[n]; inner != None {
				inner = find(outermost, inner)
				if inner == loop {
					continue
				}
				f.Loops[inner].Parent, outermost[inner] = loop, loop
				n = f.Loops[inner].Header
			} else if dom.Reaches(n) {
				f.Innermost[n] = loop
			} else {
				continue
			}
			work = append(work, g.Preds(n)...)
		}
	}
	for i := len(f.Loops) - 1; i >= 0; i-- {
		l := &f.Loops[i]
		l.Depth = 1
		if l.Parent != None {
			l.Depth += f.Loops[l.Parent].Depth
		}
	}
	return f
}

func find(parent []int32, n int32) int32 {
	for parent[n] != n {
		parent[n] = parent[parent[n]]
		n = parent[n]
	}
	return n
}

// Depth returns how many loops hold n.
func (f *Forest) Depth(n int32) int {
	if loop := f.Innermost[n]; loop != None {
		return int(f.Loops[loop].Depth)
	}
	return 0
}

// Contains reports whether the loop with the given index holds n.
func (f *Forest) Contains(loop, n int32) bool {
	inner := f.Innermost[n]
	for inner != None && inner < loop {
		inner = f.Loops[inner].Parent
	}
	return inner == loop
}
