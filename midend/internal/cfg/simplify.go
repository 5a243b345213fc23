// Package cfg holds the passes that rewrite the control-flow graph outside of loop structure.
package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/edit"
)

// Simplify removes dead and empty blocks, merges straight lines, and turns small
// branches into selects and chains of comparisons into switches:
//
//	br i1 %c, label %then, label %join
//	then: br label %join                      =>   %x = select i1 %c, i32 1, i32 2
//	join: %x = phi [ 1, %then ], [ 2, %top ]
type Simplify struct {
	pass.Parallel
	pass.Idempotent
	// Late adds what would hide facts from other passes: lookup tables, and
	// dropping the empty blocks that keep loops apart.
	Late bool
}

// maxSweeps bounds the passes over a function. Nearly all settle in three.
const maxSweeps = 12

func (Simplify) Name() string { return "simplifycfg" }

func (s Simplify) Params() string {
	if s.Late {
		return "late"
	}
	return ""
}

type simplifier struct {
	f       *ir.Func
	late    bool
	headers []bool
	// cut says that an edge was removed, which may have left blocks unreachable.
	cut bool
}

func (p Simplify) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	s := simplifier{f: f, late: p.Late}
	var changed bool
	s.headers, changed = edit.Prune(f)
	for sweep := 0; sweep < maxSweeps && s.sweep(sweep == 0); sweep++ {
		changed = true
	}
	if changed {
		f.Renumber()
	}
	return pass.PreserveIf(changed)
}

func (s *simplifier) sweep(first bool) (changed bool) {
	// Cutting edges comes first and alone, so that the other rewrites never meet an unreachable cycle.
	for b := range s.f.Blocks() {
		if first && cutAfterNoReturn(b) || edit.FoldBranch(b) || avoidUnreachable(b) || takeCaseAsDefault(b) || dropUnwindEdge(b) {
			s.cut = true
		}
	}
	if s.cut {
		s.headers, _ = edit.Prune(s.f)
		s.cut, changed = false, true
	}
	for b := range s.f.Blocks() {
		for !b.IsErased() && s.simplify(b) {
			changed = true
		}
	}
	return changed
}

func (s *simplifier) isHeader(b *ir.Block) bool { return int(b.ID) < len(s.headers) && s.headers[b.ID] }

func (s *simplifier) simplify(b *ir.Block) bool {
	if removeTrivialPhis(b) {
		return true
	}
	switch terminator := b.Terminator(); terminator.Op {
	case ir.OpBr:
		if edit.CanMergeSucc(b) {
			b.MergeSucc()
			return true
		}
		return s.bypass(b) || sink(b)
	case ir.OpCondBr:
		if b.Succs()[0] == b.Succs()[1] {
			return edit.FoldBranch(b)
		}
		return !terminator.Arg(0).IsConst() &&
			(hoistCommon(b) || s.speculate(b) || switchOnAlternatives(b) || extendSwitch(b) || joinConditions(b))
	case ir.OpSwitch:
		return !terminator.Arg(0).IsConst() && (dropDefaultCases(b) || switchToRangeTest(b) || extendSwitch(b) || s.late && switchToTable(b))
	}
	return false
}

func removeTrivialPhis(b *ir.Block) (changed bool) {
	for phi := range b.Phis() {
		if !phi.HasUses() {
			edit.Erase(phi)
			changed = true
		} else if only := edit.OnlyIncoming(phi); only != nil {
			phi.Replace(only)
			changed = true
		}
	}
	return changed
}

// cutAfterNoReturn ends a block where control cannot go on.
func cutAfterNoReturn(b *ir.Block) bool {
	for v := b.First(); v != nil; v = v.Next() {
		switch {
		case v.Op == ir.OpAssume && v.Arg(0).IsZero(), v.Op == ir.OpCall && v.Arg(0).IsUndefined():
			edit.CutAt(v)
			return true
		case (v.Op == ir.OpTrap || v.Op == ir.OpCall && v.CallHas(ir.NoReturn) && !v.Has(ir.MustTail)) && v.Next().Op != ir.OpUnreachable:
			edit.CutAt(v.Next())
			return true
		}
	}
	return false
}

func isUnreachable(b *ir.Block) bool { return b.FirstNonPhi().Op == ir.OpUnreachable }

// avoidUnreachable removes b's edges to blocks that only say that they are never reached.
func avoidUnreachable(b *ir.Block) (changed bool) {
	terminator := b.Terminator()
	for i, succ := range slices.Backward(b.Succs()) {
		switch {
		case succ.Terminator().Op != ir.OpUnreachable || !isUnreachable(succ):
		case terminator.Op == ir.OpBr:
			edit.CutAt(terminator)
			return true
		case terminator.Op == ir.OpCondBr:
			edit.KeepEdge(b, 1-i)
			return true
		case terminator.Op == ir.OpSwitch && i > 0:
			terminator.RemoveSucc(i)
			changed = true
		}
	}
	return changed
}

// bypass sends the predecessors of a block that holds only phis straight to its successor.
func (s *simplifier) bypass(b *ir.Block) bool {
	if !s.canBypass(b) {
		return false
	}
	succ, through := b.Succs()[0], edit.PhiOperands(b, 0)
	operands := make([]*ir.Value, len(through))
	for slot, pred := range slices.Backward(b.Preds()) {
		for i, v := range through {
			operands[i] = edit.OnEdge(v, b, slot)
		}
		if s.mixesPromises(pred, b) {
			pred.Terminator().Flags &^= edit.LoopPromises
		} else if s.isHeader(succ) {
			edit.TakeLoopFlags(pred.Terminator(), b.Terminator())
		}
		edit.Redirect(pred, b.PredSlot(slot), succ, operands)
	}
	b.Erase()
	return true
}

func (s *simplifier) canBypass(b *ir.Block) bool {
	succ := b.Succs()[0]
	if b.FirstNonPhi() != b.Terminator() || succ == b || len(b.Preds()) == 0 || b.IsAddressTaken() {
		return false
	}
	// Two loops must not come to share a header. Until late, a loop also keeps its one entry and its one latch.
	if len(b.Preds()) > 1 && (s.isHeader(b) || s.isHeader(succ) && !s.late) {
		return false
	}
	// Its phis can be dissolved only into those of the successor.
	for phi := range b.Phis() {
		for use := range phi.Uses() {
			if use.User().Op != ir.OpPhi || use.User().Block() != succ || use.Block() != b {
				return false
			}
		}
	}
	through := edit.PhiOperands(b, 0)
	for slot, pred := range b.Preds() {
		hasFixedTargets := pred.Terminator().Op.IsCall() || pred.Terminator().Op == ir.OpIndirectBr
		if hasFixedTargets || conflicts(b, slot, through) || !s.late && s.mixesPromises(pred, b) {
			return false
		}
	}
	return true
}

// mixesPromises reports whether, without b, the one terminator of pred might close two loops, of which only one has some promise.
func (s *simplifier) mixesPromises(pred, b *ir.Block) bool {
	header := b.Succs()[0]
	differing := (pred.Terminator().Flags ^ b.Terminator().Flags) & edit.LoopPromises
	if !s.isHeader(header) || differing == 0 {
		return false
	}
	return slices.ContainsFunc(pred.Succs(), func(other *ir.Block) bool { return other != b && other != header && s.isHeader(other) })
}

// conflicts reports whether the source of b's incoming edge slot also leads straight
// to b's successor, and gives its phis other values there than by way of b.
func conflicts(b *ir.Block, slot int, through []*ir.Value) bool {
	if len(through) == 0 {
		return false
	}
	succ := b.Succs()[0]
	direct := succ.PredIndex(b.Preds()[slot])
	for phi := succ.First(); direct >= 0 && phi.Op == ir.OpPhi; phi, through = phi.Next(), through[1:] {
		if phi.Arg(direct) != edit.OnEdge(through[0], b, slot) {
			return true
		}
	}
	return false
}
