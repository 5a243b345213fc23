package machine

import (
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir/pass"
	"gocc/mir"
)

// FoldBranches tidies the control flow after register allocation: it bypasses the blocks
// that only jump, which most of those on edges do, and joins straight lines of blocks.
type FoldBranches struct {
	pass.Required
	pass.Parallel
	// KeepLines spares a jump that is all the code of its source line, so that a debugger can stop there.
	KeepLines bool
}

// Name implements [pass.Pass].
func (FoldBranches) Name() string { return "branch-folder" }

// Run implements [pass.Pass].
func (p FoldBranches) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	for _, b := range f.Blocks[1:] {
		// The terminator before it has written those registers, which is all that matters from here on.
		for i := len(b.Instrs) - 1; i >= 0; i-- {
			if b.Instrs[i].Op == mir.Entry {
				b.Instrs = slices.Delete(b.Instrs, i, i+1)
			}
		}
	}
	for _, b := range f.Blocks {
		for i, succ := range b.Succs {
			b.Succs[i] = p.destination(succ)
		}
		if len(b.Succs) == 2 && b.Succs[0] == b.Succs[1] && f.Desc(b.Terminator()).Is(mir.ReadsFlags) {
			*b.Terminator() = mir.Instr{Op: mir.Jump, Loc: b.Terminator().Loc, Note: b.Terminator().Note}
			b.Succs, b.Probs = b.Succs[:1], append(b.Probs[:0], 1)
		}
	}
	for _, b := range f.Blocks {
		if to := p.destination(b); to != b && len(b.Labels) > 0 {
			to.Labels, b.Labels = append(to.Labels, b.Labels...), nil
		}
	}
	Relink(f)
	for _, b := range f.Blocks {
		for len(b.Instrs) > 0 && b.Terminator().Op == mir.Jump {
			next := b.Succs[0]
			if len(next.Preds) > 1 || len(next.Labels) > 0 || next == b || p.KeepLines && len(b.Instrs) == 1 && b.Instrs[0].Loc.Line != 0 {
				break
			}
			b.Instrs = append(b.Instrs[:len(b.Instrs)-1], next.Instrs...)
			b.Succs, b.Probs, next.Instrs = next.Succs, next.Probs, nil
		}
	}
	Relink(f)
	return pass.PreserveNone()
}

// destination returns the first block on from b that does more than jump.
func (p FoldBranches) destination(b *mir.Block) *mir.Block {
	const longestChain = 16 // an empty loop has no end
	for range longestChain {
		if len(b.Instrs) > 1 || b.Instrs[0].Op != mir.Jump || p.KeepLines && startsLine(b) {
			break
		}
		b = b.Succs[0]
	}
	return b
}

func startsLine(b *mir.Block) bool {
	line := b.Instrs[0].Loc.Line
	return line != 0 && len(b.Preds) > 0 && b.Preds[0].Terminator().Loc.Line != line
}

// Relink drops the blocks that the entry no longer reaches, and lists the predecessors
// of the others again. There must be no phis.
func Relink(f *mir.Func) {
	reached := make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		b.Preds = b.Preds[:0]
	}
	reached[0] = true
	for stack := []*mir.Block{f.Blocks[0]}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, succ := range b.Succs {
			succ.Preds = append(succ.Preds, b)
			if !reached[succ.ID] {
				reached[succ.ID] = true
				stack = append(stack, succ)
			}
		}
	}
	f.SetBlocks(slices.DeleteFunc(f.Blocks, func(b *mir.Block) bool { return !reached[b.ID] }))
}

// DuplicateTails replaces a jump by a copy of its target, if that is short and ends the
// function or jumps indirectly. With a computed goto of its own, each handler of an
// interpreter gets its own branch prediction.
type DuplicateTails struct{ pass.Parallel }

// Name implements [pass.Pass].
func (DuplicateTails) Name() string { return "tailduplication" }

// Run implements [pass.Pass].
func (DuplicateTails) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	if settings.PrefersSize(f.IR) {
		return pass.PreserveAll()
	}
	count := 0
	for _, b := range f.Blocks {
		if b.Terminator().Op != mir.Jump || b.Succs[0].ID == b.ID+1 || !isWorthCopying(f, b.Succs[0], b) {
			continue
		}
		tail := b.Succs[0]
		b.Instrs = slices.Clip(b.Instrs[:len(b.Instrs)-1])
		for i := range tail.Instrs {
			b.Instrs = append(b.Instrs, f.Clone(&tail.Instrs[i]))
		}
		b.Succs, b.Probs = slices.Clone(tail.Succs), tail.Probs
		count++
	}
	if count > 0 {
		Relink(f)
	}
	am.Count("tails duplicated", count)
	return pass.PreserveIf(count > 0)
}

func isWorthCopying(f *mir.Func, tail, into *mir.Block) bool {
	const (
		longestDispatch = 24
		longestExit     = 3 // besides restoring registers
		mostRestored    = 2
		mostEdges       = 1 << 17 // each copy of a dispatch has them all
		warm            = 0.1
	)
	if slices.ContainsFunc(tail.Instrs, func(in mir.Instr) bool { return f.Desc(&in).Is(mir.Unique | mir.Call) }) {
		return false
	}
	if f.Desc(tail.Terminator()).Is(mir.Indirect) {
		return len(tail.Instrs) <= longestDispatch && len(tail.Preds)*len(tail.Succs) <= mostEdges
	}
	restored := f.Frame.Saved.Len()
	return len(tail.Succs) == 0 && into.Freq > warm && restored <= mostRestored && codeSize(f, tail.Instrs) <= longestExit+restored
}

// codeSize returns how many of instrs are not silent, counting a terminator in any case.
func codeSize(f *mir.Func, instrs []mir.Instr) (n int) {
	for i := range instrs {
		if d := f.Desc(&instrs[i]); !d.Is(mir.Silent) || d.Is(mir.Terminator) {
			n++
		}
	}
	return n
}
