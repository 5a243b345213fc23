package x86

import (
	"slices"

	"gocc/codegen/internal/machine"
	"gocc/codegen/internal/settings"
	"gocc/mir"
)

// Shrink-wrapping keeps the prologue off the paths that need no frame, such as an early
// return (Chow, "Minimizing Register Usage Penalty at Procedure Calls", 1988).

// framelessBlocks returns which blocks can run without the frame, or nil if that would not pay.
func (p framePass) framelessBlocks(f *mir.Func) []bool {
	if !p.shrinkWraps || settings.PrefersSize(f.IR) || len(f.Blocks) == 1 || f.Frame.ReturnsTwice || f.Frame.Size >= pageSize {
		return nil
	}
	if !isStandard(f.IR.Attrs.Convention) {
		return nil
	}
	// An argument that outlives a call is first copied to a callee-saved register; that can wait.
	hopeful := outsideFrame(f, func(in *mir.Instr) bool { return usesStack(f, in) })
	if hopeful == nil {
		return nil
	}
	sinkSavedCopies(f, hopeful)
	return outsideFrame(f, func(in *mir.Instr) bool {
		return usesStack(f, in) || (in.Writes()|machine.ReadSet(in))&calleeSaved != 0
	})
}

func usesStack(f *mir.Func, in *mir.Instr) bool {
	return f.Desc(in).Is(mir.Call|mir.Unique) || in.Op == JMP || in.Op == GETSP ||
		slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.Ref.IsSlot() || o.Reg == rsp })
}

// lendsFrame reports whether the address of a local variable of f may be in a register.
func lendsFrame(f *mir.Func) bool {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			for _, o := range in.Ops {
				isLocal := o.Ref.IsSlot() && f.Slot(o.Ref).Kind == mir.LocalSlot
				if isLocal && (o.Role == mir.Address || in.Op == ASM || in.Op == ASMGOTO) {
					return true
				}
			}
		}
	}
	return false
}

// followsPointers reports whether b may access memory that it does not name.
func followsPointers(f *mir.Func, b *mir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(in mir.Instr) bool {
		memory := in.Access()
		return memory != nil && (memory.Reg != mir.NoReg || memory.Index != mir.NoReg) || f.Desc(&in).Is(mir.Effect)
	})
}

// outsideFrame returns the blocks that the entry reaches without passing one that lies
// between two needs of the frame, or nil if they seldom lead out of the function.
func outsideFrame(f *mir.Func, needsFrame func(*mir.Instr) bool) []bool {
	const leastGain, mostPrologues, mostEpilogues = 0.1, 3, 2
	var needy []*mir.Block
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			if needsFrame(&b.Instrs[i]) {
				needy = append(needy, b)
				if b.ID == 0 {
					return nil
				}
				break
			}
		}
	}
	anywhere := func(*mir.Block) bool { return true }
	succs := func(b *mir.Block) []*mir.Block { return b.Succs }
	after := flood(f, slices.Clone(needy), succs, anywhere)
	if lendsFrame(f) {
		// A pointer may then lead into the frame, which a signal handler would overwrite once it has been given up.
		for _, b := range f.Blocks {
			if after[b.ID] && followsPointers(f, b) {
				needy = append(needy, b)
			}
		}
	}
	before := flood(f, needy, func(b *mir.Block) []*mir.Block { return b.Preds }, anywhere)
	outside := flood(f, []*mir.Block{f.Blocks[0]}, succs, func(b *mir.Block) bool { return !after[b.ID] || !before[b.ID] })
	var entered float32
	var borders [2]int
	for _, b := range f.Blocks {
		crossed := false
		for _, pred := range b.Preds {
			if outside[pred.ID] != outside[b.ID] {
				crossed = true
				if outside[pred.ID] {
					entered += pred.Freq * pred.Probs[slices.Index(pred.Succs, b)]
				}
			}
		}
		if crossed && outside[b.ID] {
			borders[1]++
		} else if crossed {
			borders[0]++
		}
	}
	if entered > 1-leastGain || borders[0] > mostPrologues || borders[1] > mostEpilogues {
		return nil
	}
	return outside
}

// flood marks the blocks that can be reached from start through those that admit accepts.
func flood(f *mir.Func, start []*mir.Block, next func(*mir.Block) []*mir.Block, admit func(*mir.Block) bool) []bool {
	reached := make([]bool, len(f.Blocks))
	for _, b := range start {
		reached[b.ID] = true
	}
	for i := 0; i < len(start); i++ {
		for _, b := range next(start[i]) {
			if !reached[b.ID] && admit(b) {
				reached[b.ID], start = true, append(start, b)
			}
		}
	}
	return reached
}

// sinkSavedCopies moves copies into callee-saved registers out of the given blocks, to the successors that need them.
func sinkSavedCopies(f *mir.Func, from []bool) {
	const mostBlocks = 8 // each may double the copies
	live, visited := machine.LiveIn(f), 0
	for _, b := range f.Blocks {
		if !from[b.ID] || len(b.Succs) == 0 {
			continue
		}
		visited++
		if visited > mostBlocks {
			break
		}
		for i := len(b.Instrs) - 2; i >= 0; i-- {
			move := b.Instrs[i]
			if move.Op != mir.Copy || move.Writes()&calleeSaved == 0 || move.Access() != nil || !canSink(f, b, i, live) {
				continue
			}
			to, source := move.Ops[0].Reg, move.Ops[1].Reg
			move.Note = 0
			b.Instrs = slices.Delete(b.Instrs, i, i+1)
			for j := i; j < len(b.Instrs); j++ {
				for r := range b.Instrs[j].Reads() {
					if *r == to {
						*r = source
					}
				}
			}
			for _, succ := range b.Succs {
				if live[succ.ID].Has(to) {
					succ.Instrs = slices.Insert(succ.Instrs, 0, f.Clone(&move))
					live[succ.ID] = live[succ.ID]&^mir.SetOf(to) | mir.SetOf(source)
				}
			}
		}
	}
}

// canSink reports whether the copy that is instruction i of b can be done in the successors instead.
func canSink(f *mir.Func, b *mir.Block, i int, live []mir.RegSet) bool {
	to, source := b.Instrs[i].Ops[0].Reg, b.Instrs[i].Ops[1].Reg
	for j := i + 1; j < len(b.Instrs); j++ {
		if in := &b.Instrs[j]; in.Writes()&mir.SetOf(to, source) != 0 || f.Desc(in).Is(mir.Unique) {
			return false
		}
	}
	return !slices.ContainsFunc(b.Succs, func(s *mir.Block) bool { return live[s.ID].Has(to) && len(s.Preds) > 1 })
}

// insertFrame makes the frame on each edge into the blocks that need it, and undoes it on each
// way out of them. With frameless nil, that is all the blocks.
func insertFrame(f *mir.Func, frameless []bool) {
	blocks := f.Blocks
	if frameless == nil {
		frameless = make([]bool, len(blocks))
		blocks[0].Instrs = slices.Insert(blocks[0].Instrs, 0, mir.Instr{Op: PROLOGUE, Loc: f.IR.Loc})
	}
	borders := map[*mir.Block]*mir.Block{}
	for _, b := range blocks {
		if exit := b.Terminator(); !frameless[b.ID] && leavesFunction(exit.Op) {
			b.Instrs = slices.Insert(b.Instrs, len(b.Instrs)-1, mir.Instr{Op: EPILOGUE, Loc: exit.Loc})
		}
		for i, succ := range b.Succs {
			if frameless[b.ID] == frameless[succ.ID] {
				continue
			}
			if borders[succ] == nil {
				change := mir.Instr{Op: PROLOGUE, Loc: succ.Instrs[0].Loc}
				if frameless[succ.ID] {
					change.Op = EPILOGUE
				}
				borders[succ] = f.NewBlock(0)
				borders[succ].Instrs = []mir.Instr{change, {Op: mir.Jump, Loc: change.Loc}}
				borders[succ].AddSucc(succ, 1)
			}
			b.Succs[i] = borders[succ]
			b.Succs[i].Freq += b.Freq * b.Probs[i]
		}
	}
	if len(borders) > 0 {
		machine.Relink(f)
	}
}
