package coverage

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/ir"
)

// randomFunc returns a function of any control flow, with calls that may not return.
func randomFunc(random *rand.Rand) *ir.Func {
	signature := ir.FuncType(ir.Void, []*ir.Type{ir.I1}, false)
	f := ir.NewModule("").NewFunc("f", signature)
	blocks := make([]*ir.Block, 2+random.IntN(10))
	for i := range blocks {
		blocks[i] = f.NewBlock("")
	}
	target := func() *ir.Block { return blocks[1+random.IntN(len(blocks)-1)] }
	for _, block := range blocks {
		b := ir.AtEnd(block)
		// Each block has a call, so that every walk can end.
		for range 1 + random.IntN(2) {
			b.Call(signature, f.Address(), f.Params[0])
		}
		switch random.IntN(5) {
		case 0:
			b.Ret(nil)
		case 1:
			b.Br(target())
		default:
			b.CondBr(f.Params[0], target(), target())
		}
	}
	return f
}

// TestSolveRecoversEveryArc counts all the arcs of random walks, and gives solve only those that would have a counter.
func TestSolveRecoversEveryArc(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := newFlowGraph(randomFunc(random))
		want := make([][]int64, len(g.nodes))
		for i, n := range g.nodes {
			want[i] = make([]int64, len(n.arcs))
		}
		for range 200 {
			for at := entryNode; at != exitNode; {
				i := random.IntN(len(g.nodes[at].arcs))
				want[at][i]++
				at = g.nodes[at].arcs[i].to
			}
		}
		var counters []uint64
		for at, n := range g.nodes {
			for i, a := range n.arcs {
				if a.flags&onTree == 0 {
					counters = append(counters, uint64(want[at][i]))
				}
			}
		}
		if diff := cmp.Diff(want, g.solve(counters)); diff != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
		}
	}
}
