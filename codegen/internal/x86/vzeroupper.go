package x86

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// x86-vzeroupper clears the upper parts of the vector registers before a call or a return
// where they may be in use. Otherwise, SSE code elsewhere would run slowly.
//
// That loses nothing: a call destroys every vector register anyway, so only what it is passed
// matters. Where that is a wide vector, the other side uses AVX too, and nothing is cleared.
type zeroUpperPass struct {
	pass.Required
	pass.Parallel
}

func (zeroUpperPass) Name() string { return "x86-vzeroupper" }

func (zeroUpperPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	if f.Target.Classes[xmm].Size == xmmBytes {
		return pass.PreserveAll()
	}
	dirtyAtStart := make([]bool, len(f.Blocks))
	for work := slices.Clone(f.Blocks); len(work) > 0; work = work[1:] {
		b := work[0]
		dirty, _ := scanUpperParts(f, b, dirtyAtStart[b.ID])
		for _, succ := range b.Succs {
			if dirty && !dirtyAtStart[succ.ID] {
				dirtyAtStart[succ.ID] = true
				work = append(work, succ)
			}
		}
	}
	changed := false
	for _, b := range f.Blocks {
		_, places := scanUpperParts(f, b, dirtyAtStart[b.ID])
		for _, i := range slices.Backward(places) {
			b.Instrs = slices.Insert(b.Instrs, i, mir.Instr{Op: VZEROUPPER, Loc: b.Instrs[i].Loc})
			changed = true
		}
	}
	return pass.PreserveIf(changed, mir.CFG)
}

// scanUpperParts returns whether the upper parts are in use at the end of b, and before which instructions to clear them.
func scanUpperParts(f *mir.Func, b *mir.Block, dirty bool) (dirtyAtEnd bool, places []int) {
	for i := range b.Instrs {
		in := &b.Instrs[i]
		d := f.Desc(in)
		leaves := d.Is(mir.Call) || leavesFunction(in.Op)
		switch {
		case d.Is(mir.Variadic) && in.Width > xmmBytes:
			// The width of a call, a return or an entry is that of the widest vector that crosses it.
			dirty = true
		case leaves && dirty:
			dirty, places = false, append(places, i)
		case len(d.Operands) > 0 && in.Ops[0].DefinesReg() && d.OperandWidth(in, 0) > xmmBytes:
			dirty = true
		}
	}
	return dirty, places
}
