package loop

import (
	"cmp"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// LCSSA makes every use of a loop's value outside the loop a phi in an exit block.
// A pass that copies or replaces the loop then has only those phis to repair.
type LCSSA struct {
	pass.Parallel
	pass.Idempotent
}

func (LCSSA) Name() string { return "lcssa" }

func (LCSSA) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	before := f.NumValues()
	for _, l := range analysis.Loops.Result(f, am).Loops {
		closeLoop(l, am)
	}
	return pass.PreserveIf(f.NumValues() != before, analysis.CFG)
}

func closeLoop(l *pass.Loop, am *pass.FunctionAnalyses) {
	var exits []*ir.Block
	for v := range Instrs(l) {
		if uses := usesOutside(v, l); uses != nil {
			if exits == nil {
				exits = l.Exits()
			}
			closeValue(v, uses, l, exits, analysis.DomTree.Result(l.Func, am))
		}
	}
}

// closeNest restores the form for l's inner loops and those around it.
func closeNest(l *pass.Loop, am *pass.FunctionAnalyses) {
	for _, other := range l.Forest().Loops {
		if l.Contains(other.Header) || other.Contains(l.Header) {
			closeLoop(other, am)
		}
	}
}

// IsClosed reports whether a loop is canonical and in LCSSA form, as it must be to be copied or erased.
func IsClosed(l *pass.Loop) bool {
	for v := range Instrs(l) {
		if usesOutside(v, l) != nil {
			return false
		}
	}
	return IsCanonical(l)
}

func usesOutside(v *ir.Value, l *pass.Loop) (uses []*ir.Use) {
	for use := range v.Uses() {
		if b := use.Block(); b != v.Block() && !l.Contains(b) {
			uses = append(uses, use)
		}
	}
	return uses
}

func closeValue(v *ir.Value, uses []*ir.Use, l *pass.Loop, exits []*ir.Block, dom *analysis.Dominators) {
	updater, phis := edit.NewUpdater(v.Type, v.Name), map[*ir.Block]*ir.Value{}
	for _, exit := range exits {
		if dom.Dominates(v.Block(), exit) {
			phi := exit.NewPhi(v.Type)
			phi.Name, phis[exit] = v.Name, phi
			updater.Define(exit, phi)
		}
	}
	for _, use := range uses {
		if phi := phis[use.Block()]; phi != nil {
			use.Set(phi)
		} else {
			updater.Rewrite(use)
		}
	}
	for _, exit := range exits {
		if phi := phis[exit]; phi != nil {
			for i, pred := range exit.Preds() {
				if l.Contains(pred) {
					phi.SetArg(i, v)
				} else {
					phi.SetArg(i, updater.AtEnd(pred))
				}
			}
		}
	}
	v.Rebind(func(b *ir.Block) *ir.Value {
		if l.Contains(b) {
			return v
		}
		return cmp.Or(phis[b], updater.Existing(b), v)
	})
	for _, exit := range exits {
		if phi := phis[exit]; phi != nil && !phi.HasUses() {
			phi.Rebind(func(*ir.Block) *ir.Value { return v })
			phi.Erase()
		}
	}
}
