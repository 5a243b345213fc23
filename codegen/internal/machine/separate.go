package machine

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// SeparateBlocks takes the spare capacity from each block's instructions. gocc's passes grow a block in
// place, and a plugin may have cut several from one array, where the room after one is the code of the next.
type SeparateBlocks struct {
	pass.Required
	pass.Parallel
}

func (SeparateBlocks) Name() string { return "separate-blocks" }

func (SeparateBlocks) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	for _, b := range f.Blocks {
		b.Instrs = slices.Clip(b.Instrs)
	}
	return pass.PreserveAll()
}
