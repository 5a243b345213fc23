package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// DCE erases the instructions that have neither a use nor an effect.
type DCE struct {
	pass.Parallel
	pass.Idempotent
}

func (DCE) Name() string { return "dce" }

func (DCE) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for v := range f.Instrs() {
		changed = edit.EraseIfDead(v) || changed
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// ADCE, aggressive dead-code elimination, keeps only what an effect or a branch
// depends on. Unlike [DCE] it removes cycles, such as a counter that nothing reads.
type ADCE struct {
	pass.Parallel
	pass.Idempotent
}

func (ADCE) Name() string { return "adce" }

func (ADCE) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Instrs() {
		if !v.HasSideEffects() {
			continue
		}
		live[v.ID] = true
		for work = append(work, v); len(work) > 0; {
			user := work[len(work)-1]
			work = work[:len(work)-1]
			for _, arg := range user.Args() {
				if arg.IsInstr() && !live[arg.ID] {
					live[arg.ID] = true
					work = append(work, arg)
				}
			}
		}
	}
	erased := 0
	for v := range f.Instrs() {
		if !live[v.ID] {
			v.Erase()
			erased++
		}
	}
	am.Count("instructions erased", erased)
	return pass.PreserveIf(erased > 0, analysis.CFG)
}
