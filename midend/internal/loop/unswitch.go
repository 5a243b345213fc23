package loop

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// Unswitch moves a branch on an invariant condition out of a loop, and gives each outcome its own copy of the loop:
//
//	while (a) { if (c) x; else y; }   =>   if (c) while (a) x; else while (a) y;
type Unswitch struct {
	pass.Parallel
	// Threshold is the size of the largest loop that is copied.
	Threshold int
}

const (
	// unswitchRounds is how many conditions may be moved out of one loop; each doubles its code.
	unswitchRounds = 2
	// growthPerThreshold bounds what one round adds to a function, in multiples of the threshold.
	growthPerThreshold = 8
)

func (Unswitch) Name() string     { return "simple-loop-unswitch" }
func (p Unswitch) Params() string { return fmt.Sprint("threshold=", p.Threshold) }

func (p Unswitch) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for range unswitchRounds {
		if !slices.ContainsFunc(analysis.Loops.Result(f, am).Loops, func(l *pass.Loop) bool { return p.invariantBranch(l) != nil }) {
			break
		}
		am.Invalidate(Simplify{}.Run(f, am))
		am.Invalidate(LCSSA{}.Run(f, am))
		budget := growthPerThreshold * p.Threshold
		for _, l := range analysis.Loops.Result(f, am).Loops {
			if branch := p.invariantBranch(l); branch != nil && budget > 0 && IsClosed(l) {
				n, _ := size(l, p.Threshold)
				budget -= n
				Remark(&am.Analyses, l, false, "unswitched loop")
				am.Count("loops unswitched", 1)
				unswitch(l, branch)
			}
		}
		for b := range f.Blocks() {
			edit.FoldBranch(b)
		}
		f.RemoveUnreachable()
		am.Invalidate(pass.PreserveNone())
		changed = true
	}
	return pass.PreserveIf(changed)
}

// invariantBranch returns a branch of a small innermost loop on an invariant, or nil.
func (p Unswitch) invariantBranch(l *pass.Loop) *ir.Value {
	if len(l.Children) > 0 {
		return nil
	}
	for _, b := range l.Blocks {
		if branch := b.Terminator(); branch.Op == ir.OpCondBr && !branch.Arg(0).IsConst() && l.IsInvariant(branch.Arg(0)) {
			if _, small := size(l, p.Threshold); small {
				return branch
			}
			break
		}
	}
	return nil
}

// unswitch runs l where the condition of branch is true and a copy where it is false. Only l's own part of the forest stays exact.
func unswitch(l *pass.Loop, branch *ir.Value) {
	cond, preheader, twin := branch.Arg(0), l.Preheader(), ir.NewCloner()
	twin.Map(cond, ir.ConstBool(false))
	twin.Clone(l.Blocks, l.Latch())
	for v := range Instrs(l) {
		for i, arg := range v.Args() {
			if arg == cond {
				v.SetArg(i, ir.ConstBool(true))
			}
		}
	}
	starts := edit.PhiOperands(preheader, 0)
	b := edit.Reterminate(preheader)
	// The loop might never have come to the branch, so its condition may be poison.
	b.CondBr(edit.Freeze(b, cond), l.Header, twin.Block(l.Header)).SetWeights(branch.Weights())
	edit.SetPhiOperands(preheader, 0, starts)
	edit.SetPhiOperands(preheader, 1, starts)
}
