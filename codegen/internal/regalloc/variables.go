package regalloc

import (
	"gocc/codegen/internal/variables"
	"gocc/mir"
)

// noteVariables tells debug information where the values of source variables are defined, and where
// they are at the start of each block. It follows them through the moves by itself.
func (a *allocator) noteVariables() {
	table := variables.Of(a.f)
	if table == nil {
		return
	}
	table.StartAllocation(len(a.values))
	for i := range a.values {
		v, r := &a.values[i], mir.VirtualReg(i)
		if v.def == nil || !table.Tracks(r) {
			continue
		}
		hold := func(note *uint32, at place) {
			if l := at.location(); l.constant == nil {
				table.Hold(note, r, variables.Place{Reg: l.reg, Slot: l.slot})
			}
		}
		if v.def.Op != mir.Phi {
			hold(&v.def.Note, v.bundle.placeAt(v.from|1))
		}
		for _, s := range v.segments {
			for id := a.blockOf(s.from).ID; int(id) < len(a.f.Blocks) && a.starts[id] < s.to; id++ {
				// The moves for the edge into a block with one predecessor are in that block, and have yet to happen.
				if b := a.f.Blocks[id]; a.starts[id] >= s.from && len(b.Preds) > 1 {
					hold(&b.Note, v.bundle.placeAt(a.starts[id]))
				} else if a.starts[id] >= s.from && a.starts[id] != v.from {
					hold(&b.Note, v.bundle.placeAt(a.end(b.Preds[0])-1))
				}
			}
		}
	}
}
