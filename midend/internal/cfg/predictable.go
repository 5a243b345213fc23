package cfg

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/edit"
)

// SelectOptimize turns a select that, by the profile, nearly always goes one way into a branch:
//
//	x = c ? a : b;   =>   if (c) x = a; else x = b;
//
// What uses x then no longer waits for c, nor for the value that is not chosen. It comes last,
// because straight code suits the other passes better.
type SelectOptimize struct{ pass.Parallel }

func (SelectOptimize) Name() string { return "select-optimize" }

func (SelectOptimize) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if !edit.IsProfiled(f) || f.Has(ir.OptSize|ir.MinSize|ir.Cold) {
		return pass.PreserveAll()
	}
	var selects []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpSelect && edit.ChoiceCondition(v) != nil && isPredictable(v) {
			selects = append(selects, v)
		}
	}
	for _, v := range selects {
		if !v.IsErased() { // it may have gone with an earlier one
			edit.Unspeculate(v)
		}
	}
	am.Count("selects turned into branches", len(selects))
	return pass.PreserveIf(selects != nil)
}
