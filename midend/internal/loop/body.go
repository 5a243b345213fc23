package loop

import (
	"iter"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Instrs yields the instructions of a loop and its inner loops, under the rules of [ir.Block.Instrs].
func Instrs(l *pass.Loop) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, b := range l.Blocks {
			for v := range b.Instrs() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Spine sorts the blocks of a loop with one latch, and returns those that lie on every path
// from the header to the latch, in order. The first beforeExit of them precede every way out of the loop.
func Spine(l *pass.Loop) (blocks []*ir.Block, beforeExit int) {
	l.Sort()
	reach, left := 0, false // the furthest block that an edge so far leads to, and whether one has left the loop
	for i, b := range l.Blocks {
		if reach <= i {
			blocks = append(blocks, b)
			if !left {
				beforeExit = len(blocks)
			}
		}
		for _, succ := range b.Succs() {
			switch {
			case succ == l.Header:
				reach = len(l.Blocks)
			case l.Contains(succ):
				reach = max(reach, l.Position(succ))
			default:
				left = true
			}
		}
	}
	return blocks, beforeExit
}

// size returns about how many machine instructions a loop takes, and whether it may be copied.
func size(l *pass.Loop, limit int) (n int, ok bool) {
	for v := range Instrs(l) {
		n += analysis.CodeSize(v)
		if n > limit || !edit.CanDuplicate(v) || v.Block().IsAddressTaken() {
			return n, false
		}
	}
	return n, true
}

// hasSideEffects reports whether l does anything but compute, read, branch and mark.
func hasSideEffects(l *pass.Loop) bool {
	for v := range Instrs(l) {
		isBranch := v.Op.IsTerminator() && !v.Op.IsCall()
		if v.HasSideEffects() && !isBranch && !isMarker(v) {
			return true
		}
	}
	return false
}

// isMarker reports whether v only informs the optimizer.
func isMarker(v *ir.Value) bool { return match.IsLifetime(v) || v.Op == ir.OpAssume }

// exitsToParent reports whether every exit of l lies in its parent.
func exitsToParent(l *pass.Loop) bool {
	return l.Parent == nil || !slices.ContainsFunc(l.Exits(), func(exit *ir.Block) bool { return !l.Parent.Contains(exit) })
}

// Remark tells the user something about a loop.
func Remark(am *pass.Analyses, l *pass.Loop, missed bool, message string) {
	loc := l.Header.Terminator().Loc
	if latch := l.Latch(); latch != nil {
		loc = latch.Terminator().Loc
	}
	am.Publish(func() any { return pass.Remark{Loc: loc, Missed: missed, Message: message} })
}

// RotatedCount returns how often a loop whose only exit is at its latch takes its back edge.
func RotatedCount(l *pass.Loop) (analysis.Count, bool) {
	if latch := l.Latch(); latch == nil || match.ExitEdge(l, latch) < 0 {
		return analysis.Count{}, false
	}
	return analysis.BackEdgeCount(l)
}

// ArrayOf returns all that a load or store may reach in any iteration of a loop.
func ArrayOf(access *ir.Value) analysis.Location {
	return analysis.Location{Pointer: access.Pointer(), Size: analysis.UnknownSize, Tag: access.AliasTag()}
}

// IsBrief reports whether a profile has seen l's function never run, or l make fewer than trips iterations on average.
func IsBrief(l *pass.Loop, trips int) bool {
	if !edit.IsProfiled(l.Func) || l.Latch() == nil {
		return false
	}
	odds, exit := edit.Odds(l.Latch().Terminator()), match.ExitEdge(l, l.Latch())
	return l.Func.Has(ir.Cold) || odds != nil && exit >= 0 && odds[exit]*float64(trips) > 1
}
