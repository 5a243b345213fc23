// Package analysis holds the facts that passes ask for: cached analyses of
// functions and loops, such as [DomTree] and [Loops], and bounded questions about
// single values, such as [KnownBits]. Nothing here changes the IR.
package analysis

import (
	"slices"

	"gocc/ir"
	"gocc/ir/graph"
	"gocc/ir/pass"
)

// CFG is the set of analyses that depend only on the blocks and their edges.
const CFG pass.Set = "cfg"

// DomTree is the dominator tree of a function.
var DomTree = pass.NewAnalysis("domtree", CFG, computeDomTree)

func computeDomTree(f *ir.Func, _ *pass.FunctionAnalyses) *Dominators {
	cfg, blocks := f.CFG()
	return newDominators(cfg, blocks, f.Entry().ID)
}

// PostDomTree is the post-dominator tree of a function. Its root, nil, stands for
// leaving the function, and it omits the blocks that cannot leave.
var PostDomTree = pass.NewAnalysis("postdomtree", CFG, computePostDomTree)

func computePostDomTree(f *ir.Func, _ *pass.FunctionAnalyses) *Dominators {
	cfg, blocks := f.CFG()
	exit := int32(len(blocks))
	return newDominators(graph.New(len(blocks)+1, func(n int32, succs []int32) []int32 {
		if n != exit {
			return append(succs, cfg.Preds(n)...)
		}
		for b := range f.Blocks() {
			if len(b.Succs()) == 0 {
				succs = append(succs, b.ID)
			}
		}
		return succs
	}), append(blocks, nil), exit)
}

// Loops is the forest of a function's natural loops.
var Loops = pass.NewAnalysis("loops", CFG, computeLoops)

func computeLoops(f *ir.Func, am *pass.FunctionAnalyses) *pass.LoopForest {
	if onlyGoesForward(f) {
		return new(pass.LoopForest)
	}
	// Asking for DomTree would tie the forest's life to it, and loop passes keep only the forest up to date.
	cfg, blocks := f.CFG()
	return pass.NewLoopForest(f, cfg, blocks, cfg.Dominators(f.Entry().ID))
}

// onlyGoesForward reports whether every edge leads to a higher ID, which rules out a cycle.
// That holds for most functions without loops, once they have been renumbered.
func onlyGoesForward(f *ir.Func) bool {
	for b := range f.Blocks() {
		for _, succ := range b.Succs() {
			if succ.ID <= b.ID {
				return false
			}
		}
	}
	return true
}

// Dominators is a dominator tree over blocks.
type Dominators struct {
	// Order is the reachable blocks in reverse postorder, and Preorder in preorder of the tree.
	Order, Preorder []*ir.Block

	tree   *graph.DomTree
	blocks []*ir.Block
}

func newDominators(cfg *graph.Graph, blocks []*ir.Block, root int32) *Dominators {
	tree := cfg.Dominators(root)
	n := len(tree.Order)
	both := make([]*ir.Block, 2*n)
	for i := range n {
		both[i], both[n+i] = blocks[tree.Order[i]], blocks[tree.Preorder[i]]
	}
	return &Dominators{both[:n:n], both[n:], tree, blocks}
}

// Equal reports whether two trees of one function are the same.
func (d *Dominators) Equal(other *Dominators) bool {
	return len(d.Order) == len(other.Order) && !slices.ContainsFunc(d.Order, func(b *ir.Block) bool {
		return b != nil && (b.IsErased() || !other.Reaches(b) || d.Idom(b) != other.Idom(b))
	})
}

// Reaches reports whether b is in the tree.
func (d *Dominators) Reaches(b *ir.Block) bool { return d.tree.Reaches(b.ID) }

// Idom returns the immediate dominator of b, or nil.
func (d *Dominators) Idom(b *ir.Block) *ir.Block {
	if up := d.tree.Idom(b.ID); up != graph.None {
		return d.blocks[up]
	}
	return nil
}

// Depth returns the distance from the root to b.
func (d *Dominators) Depth(b *ir.Block) int { return d.tree.Depth(b.ID) }

// Dominates reports whether every path from the root to b passes a.
func (d *Dominators) Dominates(a, b *ir.Block) bool { return d.tree.Dominates(a.ID, b.ID) }

// Common returns the deepest block that dominates both a and b.
func (d *Dominators) Common(a, b *ir.Block) *ir.Block {
	return d.blocks[d.tree.CommonDominator(a.ID, b.ID)]
}

// Available reports whether v has been computed whenever control reaches the instruction at.
func (d *Dominators) Available(v, at *ir.Value) bool {
	switch {
	case !v.IsInstr():
		return true
	case v.Block() == at.Block():
		return v.ComesBefore(at)
	}
	return !v.Op.IsTerminator() && d.Dominates(v.Block(), at.Block())
}

// Frontiers returns the dominance frontier of each block, by ID (Cooper, Harvey
// and Kennedy, "A Simple, Fast Dominance Algorithm", 2001).
func (d *Dominators) Frontiers() [][]*ir.Block {
	frontiers := make([][]*ir.Block, len(d.blocks))
	for _, join := range d.Order {
		if len(join.Preds()) < 2 {
			continue
		}
		idom := d.Idom(join)
		for _, b := range join.Preds() {
			for ; b != idom && d.Reaches(b); b = d.Idom(b) {
				list := frontiers[b.ID]
				if len(list) > 0 && list[len(list)-1] == join {
					break
				}
				frontiers[b.ID] = append(list, join)
			}
		}
	}
	return frontiers
}
