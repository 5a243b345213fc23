package x86

import (
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-mark-entries aligns the function, and marks the places that an indirect branch may reach, if the module asks for that.
type entriesPass struct {
	pass.Required
	pass.Parallel
}

func (entriesPass) Name() string { return "x86-mark-entries" }

func (entriesPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	if f.IR.Align == 0 && !settings.PrefersSize(f.IR) && !f.IR.Has(ir.Cold) {
		f.Blocks[0].Align = max(f.Blocks[0].Align, fetchBytes)
	}
	if !settings.ProtectsBranches(f.IR.Module()) {
		return pass.Preserve(mir.CFG)
	}
	for _, b := range f.Blocks {
		isLandingPad := slices.ContainsFunc(b.Preds, func(pred *mir.Block) bool { return landingPadOf(pred) == b })
		if b.ID == 0 && !f.IR.Has(ir.NoCFCheck) || len(b.Labels) > 0 || isLandingPad {
			b.Instrs = slices.Insert(slices.Clip(b.Instrs), 0, mir.Instr{Op: ENDBR})
		}
	}
	return pass.Preserve(mir.CFG)
}
