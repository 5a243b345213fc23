package machine

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// HoistEdgeMoves moves the few copies and constants that allocation has put on an edge to
// before the branch, if they do no harm on the other edge. The edge then needs no block and no jump:
//
//	test %edi, %edi; jne L      xor %eax, %eax
//	xor %eax, %eax; jmp exit    test %edi, %edi; je exit
type HoistEdgeMoves struct{ pass.Parallel }

// Name implements [pass.Pass].
func (HoistEdgeMoves) Name() string { return "hoist-edge-moves" }

// Run implements [pass.Pass].
func (HoistEdgeMoves) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	live, count := LiveIn(f), 0
	for _, b := range f.Blocks {
		if len(b.Succs) != 2 || !f.Desc(b.Terminator()).Is(mir.ReadsFlags) {
			continue
		}
		for i, edge := range b.Succs {
			if isWorthHoisting(f, b, i) && hoistMoves(f, b, edge, live[b.Succs[1-i].ID]) {
				live[edge.ID] = liveOut(edge, live)
				count++
			}
		}
	}
	am.Count("edges emptied", count)
	return pass.PreserveIf(count > 0, mir.CFG)
}

func isWorthHoisting(f *mir.Func, b *mir.Block, i int) bool {
	const mostMoves, rareInLoops = 2, 0.2
	edge := b.Succs[i]
	moves := edge.Instrs[:len(edge.Instrs)-1]
	if len(moves) == 0 || len(moves) > mostMoves || edge.Terminator().Op != mir.Jump || len(edge.Preds) > 1 || len(edge.Succs[0].Preds) == 1 {
		return false
	}
	if b.Probs[i] < rareInLoops && b.Freq > 1 {
		return false
	}
	return !slices.ContainsFunc(moves, func(in mir.Instr) bool {
		return in.Op != mir.Copy && !f.Desc(&in).Is(mir.Move) || in.Ops[0].Kind != mir.Register || in.Access() != nil
	})
}

// hoistMoves puts the moves of edge into b, unless they write one of the registers in keep.
func hoistMoves(f *mir.Func, b, edge *mir.Block, keep mir.RegSet) bool {
	moves := edge.Instrs[:len(edge.Instrs)-1]
	var reads, writes mir.RegSet
	for i := range moves {
		reads, writes = reads|ReadSet(&moves[i]), writes|moves[i].Writes()
	}
	if writes&keep != 0 {
		return false
	}
	// Before the comparison is best, so that it stays next to the branch.
	at := len(b.Instrs) - 1
	if compare := &b.Instrs[at-1]; f.Desc(compare).Is(mir.WritesFlags) && ReadSet(compare)&writes == 0 && compare.Writes()&(reads|writes) == 0 {
		at--
	}
	for i := range moves {
		moves[i].Loc, moves[i].Note = b.Instrs[at].Loc, 0
	}
	b.Instrs = slices.Insert(b.Instrs, at, moves...)
	edge.Instrs, edge.Note = edge.Instrs[len(moves):], 0
	return true
}
