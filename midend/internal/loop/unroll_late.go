package loop

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// LateUnroll is [FullUnroll] for loops whose counts have become known since that ran, as when
// a bound is loaded from where a constant was stored. It does not touch a function that has none,
// not even to give its loops their form, so a pipeline can tell when there is something to follow up.
type LateUnroll struct {
	pass.Parallel
	Threshold int
}

func (LateUnroll) Name() string     { return "loop-unroll-late" }
func (p LateUnroll) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

func (p LateUnroll) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	unroll := FullUnroll{Threshold: p.Threshold}
	isShort := func(l *pass.Loop) bool {
		test, _ := unroll.plan(l)
		return test != nil || runsOnce(l)
	}
	if !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, isShort) {
		return pass.PreserveAll()
	}
	return ForEach(unroll).Run(f, am)
}

// ForEach returns the function pass loop(...), which gives loops their form and runs passes on each.
func ForEach(passes ...pass.LoopPass) pass.FunctionPass {
	return pass.ForEachLoop(analysis.Loops, pass.Sequence[*ir.Func, *pass.FunctionAnalyses](Simplify{}, LCSSA{}), passes...)
}
