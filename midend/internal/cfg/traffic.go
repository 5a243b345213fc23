package cfg

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// A traffic holds how often each block runs, by ID, so that a profile's weights can follow the threading of jumps.
// It is nil without a profile.
type traffic []float64

// trafficOf is given a function whose cached analyses may be stale.
func trafficOf(f *ir.Func, am *pass.FunctionAnalyses, isStale bool) traffic {
	if !edit.IsProfiled(f) {
		return nil
	}
	if isStale {
		am.Invalidate(pass.PreserveNone())
	}
	t, frequencies := make(traffic, f.NumBlocks()), analysis.Frequencies.Result(f, am)
	for b := range f.Blocks() {
		t[b.ID] = float64(frequencies.Of(b))
	}
	return t
}

// divert notes that what enters the new block from will go straight on to where b's edge leads, and no longer pass b.
func (t *traffic) divert(from, b *ir.Block, edge int) {
	if *t == nil {
		return
	}
	runs := append(*t, make(traffic, b.Func.NumBlocks()-len(*t))...)
	for slot, pred := range from.Preds() {
		share := 1 / float64(len(pred.Succs()))
		if odds := edit.Odds(pred.Terminator()); odds != nil {
			share = odds[from.PredSlot(slot)]
		}
		runs[from.ID] += runs[pred.ID] * share
	}
	if odds := edit.Odds(b.Terminator()); odds != nil && runs[b.ID] > 0 {
		odds[edge] = max(odds[edge]-runs[from.ID]/runs[b.ID], 0)
		edit.SetOdds(b.Terminator(), odds...)
	}
	runs[b.ID] = max(runs[b.ID]-runs[from.ID], 0)
	*t = runs
}
