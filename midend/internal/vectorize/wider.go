package vectorize

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
)

// GainsFrom reports whether f has a loop that is likely to run long, and that would fill the registers of the given machine. It changes nothing.
func (p Loop) GainsFrom(wider analysis.MachineTarget, f *ir.Func, am *pass.FunctionAnalyses) bool {
	const (
		// leastTrips is what a loop of known length needs for the wider vectors to matter.
		leastTrips = 32
		// leastEntries is how often a loop must be entered, for each call of its function.
		leastEntries = 0.1
	)
	for _, l := range analysis.Loops.Result(f, am).Loops {
		if len(l.Children) > 0 || !loop.IsCanonical(l) || analysis.Frequencies.Result(f, am).Of(l.Preheader()) < leastEntries {
			continue
		}
		pl := plan{loop: l, aa: p.Aliases.Result(f, am), target: wider, forestBlocks: f.NumBlocks()}
		if pl.decide() == "" && pl.vectorTrips() >= leastTrips && pl.lanes*pl.widestLane() >= wider.VectorBits() {
			return true
		}
	}
	return false
}
