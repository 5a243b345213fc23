package cfg

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/edit"
)

// FoldConstants removes the branches on constants and the code that they cut off, and moves nothing.
// Headers that test __builtin_constant_p rely on that much from any level that defines __OPTIMIZE__.
type FoldConstants struct{ pass.Parallel }

func (FoldConstants) Name() string { return "fold-branches" }

func (FoldConstants) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	// The end of one branch may leave a phi with one operand, which decides the next.
	for range maxSweeps {
		cut := false
		for b := range f.Blocks() {
			changed = foldInstructions(b) || changed
			cut = edit.FoldBranch(b) || cut
		}
		if !cut {
			break
		}
		f.RemoveUnreachable()
		changed = true
	}
	return pass.PreserveIf(changed)
}

func foldInstructions(b *ir.Block) (changed bool) {
	for v := range b.Instrs() {
		folded := v.Fold()
		if v.Op == ir.OpPhi {
			folded = edit.OnlyIncoming(v)
		}
		if folded != nil && folded.IsConst() {
			v.Replace(folded)
			changed = true
		}
	}
	return changed
}
