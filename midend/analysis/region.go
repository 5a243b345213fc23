package analysis

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// A Region is a set of blocks that is entered only at Entry and left only for
// Exit, which is not part of it (Johnson, Pearson and Pingali, "The Program
// Structure Tree", 1994).
type Region struct {
	Entry, Exit *ir.Block // Exit is nil for the whole function
	Blocks      []*ir.Block
	Children    []*Region
}

// regionBudget bounds the blocks visited in one function, since the search is quadratic. Past it no more regions are found.
const regionBudget = 1 << 22

// Regions is the tree of a function's regions. Its root is the whole function.
// Each block starts at most one other: the smallest, unless that is straight-line code.
var Regions = pass.NewAnalysis("regions", CFG, computeRegions)

func computeRegions(f *ir.Func, am *pass.FunctionAnalyses) *Region {
	dom, postDom := DomTree.Result(f, am), PostDomTree.Result(f, am)
	root := &Region{Entry: f.Entry(), Blocks: dom.Order}
	innermost := slices.Repeat([]*Region{root}, f.NumBlocks())
	budget := regionBudget
	for _, entry := range dom.Order {
		for exit := entry; budget > 0 && postDom.Reaches(exit) && postDom.Idom(exit) != nil; {
			exit = postDom.Idom(exit)
			blocks, isRegion := between(entry, exit)
			budget -= len(blocks)
			if !isRegion {
				continue
			}
			if len(blocks) > 1 || len(entry.Succs()) > 1 {
				region, parent := &Region{Entry: entry, Exit: exit, Blocks: blocks}, innermost[entry.ID]
				parent.Children = append(parent.Children, region)
				for _, b := range blocks {
					innermost[b.ID] = region
				}
			}
			break
		}
	}
	return root
}

// between returns the blocks that entry reaches without passing exit, and whether entry is the only way in.
func between(entry, exit *ir.Block) (blocks []*ir.Block, isRegion bool) {
	blocks = []*ir.Block{entry}
	inside := map[*ir.Block]bool{entry: true}
	for i := 0; i < len(blocks); i++ {
		for _, succ := range blocks[i].Succs() {
			if succ != exit && !inside[succ] {
				inside[succ] = true
				blocks = append(blocks, succ)
			}
		}
	}
	isOutside := func(b *ir.Block) bool { return !inside[b] }
	return blocks, !slices.ContainsFunc(blocks[1:], func(b *ir.Block) bool { return slices.ContainsFunc(b.Preds(), isOutside) })
}
