package machine

import (
	"slices"

	"gocc/mir"
)

// LiveIn returns the physical registers that are live at the start of each block, after allocation.
func LiveIn(f *mir.Func) []mir.RegSet {
	live, written := make([]mir.RegSet, len(f.Blocks)), make([]mir.RegSet, len(f.Blocks))
	for _, b := range f.Blocks {
		for i := range slices.Backward(b.Instrs) {
			writes := b.Instrs[i].Writes()
			live[b.ID] = live[b.ID]&^writes | ReadSet(&b.Instrs[i])
			written[b.ID] |= writes
		}
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.Blocks) {
			now := live[b.ID] | liveOut(b, live)&^written[b.ID]
			live[b.ID], changed = now, changed || now != live[b.ID]
		}
	}
	return live
}

func liveOut(b *mir.Block, liveIn []mir.RegSet) (live mir.RegSet) {
	for _, succ := range b.Succs {
		live |= liveIn[succ.ID]
	}
	return live
}

// ReadSet returns the physical registers that in reads.
func ReadSet(in *mir.Instr) (set mir.RegSet) {
	for r := range in.Reads() {
		set |= mir.SetOf(*r)
	}
	return set
}
