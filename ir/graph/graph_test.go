package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// forRandomGraphs checks a property of small graphs, the same ones on every run.
func forRandomGraphs(t *testing.T, check func(g *Graph, fail func(format string, args ...any))) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		edges := make([][]int32, 1+random.IntN(12))
		for n := range edges {
			for range random.IntN(4) {
				edges[n] = append(edges[n], random.Int32N(int32(len(edges))))
			}
		}
		g := New(len(edges), func(n int32, succs []int32) []int32 { return append(succs, edges[n]...) })
		check(g, func(format string, args ...any) {
			t.Helper()
			t.Fatalf("in %v: "+format, append([]any{edges}, args...)...)
		})
	}
}

// reaches reports whether some path from a to b stays clear of avoid.
func reaches(g *Graph, a, b, avoid int32) bool {
	seen := make([]bool, g.Len())
	var visit func(int32) bool
	visit = func(n int32) bool {
		if n == avoid || seen[n] {
			return false
		}
		seen[n] = true
		return n == b || slices.ContainsFunc(g.Succs(n), visit)
	}
	return visit(a)
}

func forPairs(g *Graph, check func(a, b int32)) {
	for a := range int32(g.Len()) {
		for b := range int32(g.Len()) {
			check(a, b)
		}
	}
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	forRandomGraphs(t, func(g *Graph, fail func(string, ...any)) {
		dom := g.Dominators(0)
		forPairs(g, func(a, b int32) {
			if want := !reaches(g, 0, b, a); dom.Dominates(a, b) != want {
				fail("Dominates(%d, %d) is not %v", a, b, want)
			}
			if !dom.Reaches(a) || !dom.Reaches(b) {
				return
			}
			if a != b && dom.Dominates(a, b) && !dom.Dominates(a, dom.Idom(b)) {
				fail("%d is closer to %d than its immediate dominator", a, b)
			}
			common := dom.CommonDominator(a, b)
			isCommon := func(n int32) bool { return dom.Dominates(n, a) && dom.Dominates(n, b) }
			if !isCommon(common) || slices.ContainsFunc(dom.Children(common), isCommon) {
				fail("CommonDominator(%d, %d) = %d", a, b, common)
			}
		})
	})
}

func TestReversePostorderGoesBackOnlyInCycles(t *testing.T) {
	forRandomGraphs(t, func(g *Graph, fail func(string, ...any)) {
		order := g.ReversePostorder(0)
		for i, n := range order {
			for _, succ := range g.Succs(n) {
				if j := slices.Index(order, succ); j < 0 || j <= i && !reaches(g, succ, n, None) {
					fail("the edge from %d to %d is out of order in %v", n, succ, order)
				}
			}
		}
	})
}

func TestComponentsAreMutuallyReachableAndOrdered(t *testing.T) {
	forRandomGraphs(t, func(g *Graph, fail func(string, ...any)) {
		components, index := g.Components()
		forPairs(g, func(a, b int32) {
			forth, back := reaches(g, a, b, None), reaches(g, b, a, None)
			if (index[a] == index[b]) != (forth && back) || forth && index[a] < index[b] || !slices.Contains(components[index[a]], a) {
				fail("%d and %d are misplaced in %v", a, b, components)
			}
		})
	})
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	forRandomGraphs(t, func(g *Graph, fail func(string, ...any)) {
		dom := g.Dominators(0)
		forest, depth := g.Loops(dom), make([]int, g.Len())
		forPairs(g, func(header, n int32) {
			want := dom.Reaches(n) && slices.ContainsFunc(g.Preds(header), func(latch int32) bool {
				return dom.Reaches(latch) && dom.Dominates(header, latch) && (n == header || reaches(g, n, latch, header))
			})
			i := slices.IndexFunc(forest.Loops, func(l Loop) bool { return l.Header == header })
			if got := i >= 0 && forest.Contains(int32(i), n); got != want {
				fail("whether the loop at %d holds %d: got %v", header, n, got)
			}
			if want {
				depth[n]++
			}
		})
		for n, want := range depth {
			if got := forest.Depth(int32(n)); got != want {
				fail("node %d has depth %d, want %d", n, got, want)
			}
		}
	})
}

func TestLongChain(t *testing.T) {
	const length = 200_000
	g := New(length, func(n int32, succs []int32) []int32 { return append(succs, (n+1)%length) })
	if depth := g.Dominators(0).Depth(length - 1); depth != length-1 {
		t.Errorf("the last node has depth %d", depth)
	}
	if components, _ := g.Components(); len(components) != 1 {
		t.Errorf("a ring has %d components", len(components))
	}
}
