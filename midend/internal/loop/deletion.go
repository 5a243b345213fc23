package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Deletion removes a loop that has no effect, computes nothing that is used after it,
// and either is known to end or may be assumed to (C17 6.8.5p6).
type Deletion struct{ pass.Parallel }

func (Deletion) Name() string { return "loop-deletion" }

func (Deletion) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	if len(l.Children) > 0 || hasSideEffects(l) || !IsClosed(l) {
		return pass.PreserveAll()
	}
	exits := l.Exits()
	if len(exits) != 1 || slices.ContainsFunc(l.Blocks, (*ir.Block).IsAddressTaken) || !terminates(l) {
		return pass.PreserveAll()
	}
	var results []*ir.Value
	for phi := range exits[0].Phis() {
		only := edit.OnlyIncoming(phi)
		if only == nil || !l.IsInvariant(only) {
			return pass.PreserveAll()
		}
		results = append(results, only)
	}
	forgetLifetimes(l)
	edit.Redirect(l.Preheader(), 0, exits[0], results)
	exits[0].Forget(l.Blocks...)
	for _, b := range l.Blocks {
		b.Discard()
	}
	l.Dissolve()
	l.Parent.DropErased()
	am.Count("loops deleted", 1)
	return pass.Preserve(analysis.Loops)
}

// forgetLifetimes erases every marker of the stack slots that have one in l, which makes them live throughout the
// function. A slot whose life starts in the loop may be used after it, and would be dead there with only the other markers.
func forgetLifetimes(l *pass.Loop) {
	var slots []*ir.Value
	for v := range Instrs(l) {
		if match.IsLifetime(v) && v.Arg(0).IsInstr() {
			slots = append(slots, v.Arg(0))
		}
	}
	for _, slot := range slots {
		for _, user := range slices.Collect(slot.Users()) {
			if match.IsLifetime(user) {
				user.Erase()
			}
		}
	}
}

// terminates reports whether a loop without effects ends, or may be assumed to.
func terminates(l *pass.Loop) bool {
	spine, _ := Spine(l)
	if !IsAcyclic(l) {
		return false // a cycle of gotos within it need not end
	}
	if l.Latch().Terminator().Has(ir.MustProgress) || l.Func.Has(ir.FuncMustProgress) {
		return true
	}
	return slices.ContainsFunc(spine, func(b *ir.Block) bool {
		_, counted := analysis.ExitCount(l, b)
		return counted
	})
}

// IsAcyclic reports whether every cycle in a loop, which was sorted last, passes its header.
func IsAcyclic(l *pass.Loop) bool {
	for i, b := range l.Blocks {
		for _, succ := range b.Succs() {
			if succ != l.Header && l.Contains(succ) && l.Position(succ) <= i {
				return false
			}
		}
	}
	return true
}
