package x86

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// cfi-fixup corrects the unwinder's picture at the start of each block. The CFI instructions are
// right along the edges of the flow graph, but the unwinder reads them in the order of the layout:
// a block that is laid out after an epilogue still has its frame.
type cfiFixupPass struct {
	pass.Required
	pass.Parallel
}

func (cfiFixupPass) Name() string { return "cfi-fixup" }

// An unwindState is what the CFI instructions have said so far.
type unwindState struct {
	// The CFA is at base + offset.
	base   mir.Reg
	offset int64
	// saved is where each general register is, counted from the CFA, or 0.
	saved [xmm0]int16
}

var stateAtEntry = unwindState{base: rsp, offset: 8}

func (cfiFixupPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	if len(f.Blocks) == 1 {
		return pass.PreserveAll()
	}
	atStart, atEnd := unwindStates(f)
	changed := false
	w := codeWriter{f: f, block: new(mir.Block)}
	for i := 1; i < len(f.Blocks); i++ {
		if atStart[i] == nil { // nothing reaches it
			atEnd[i] = atEnd[i-1].after(f.Blocks[i])
			continue
		}
		if *atEnd[i-1] == *atStart[i] {
			continue
		}
		w.block.Instrs = w.block.Instrs[:0]
		w.describeChange(atEnd[i-1], atStart[i])
		f.Blocks[i].Instrs = slices.Insert(f.Blocks[i].Instrs, 0, w.block.Instrs...)
		changed = true
	}
	return pass.PreserveIf(changed, mir.CFG)
}

// unwindStates returns the state at both ends of each block. All the ways into a block agree on it. Few
// blocks change it, so the others share theirs.
func unwindStates(f *mir.Func) (atStart, atEnd []*unwindState) {
	atStart, atEnd = make([]*unwindState, len(f.Blocks)), make([]*unwindState, len(f.Blocks))
	atStart[0] = &stateAtEntry
	for stack := []*mir.Block{f.Blocks[0]}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		state := atStart[b.ID].after(b)
		atEnd[b.ID] = state
		if state.base == rsp && state.offset == stateAtEntry.offset {
			// An epilogue does not bother to say that it has restored the registers.
			state = &stateAtEntry
		}
		for _, succ := range b.Succs {
			if atStart[succ.ID] == nil {
				atStart[succ.ID] = state
				stack = append(stack, succ)
			}
		}
	}
	return atStart, atEnd
}

// after returns the state at the end of b, given that at its start.
func (s *unwindState) after(b *mir.Block) *unwindState {
	state := *s
	for i := range b.Instrs {
		state.apply(&b.Instrs[i])
	}
	if state == *s {
		return s
	}
	return new(state)
}

func (s *unwindState) apply(in *mir.Instr) {
	switch in.Op {
	case CFI_CFA:
		s.base, s.offset = in.Ops[0].Reg, in.Ops[1].Imm
	case CFI_OFFSET:
		s.offset = in.Ops[0].Imm
	case CFI_REGISTER:
		s.base = in.Ops[0].Reg
	case CFI_SAVED:
		s.saved[in.Ops[0].Reg] = int16(in.Ops[1].Imm)
	case CFI_RESTORED:
		s.saved[in.Ops[0].Reg] = 0
	}
}

// describeChange writes the instructions that lead from one state to another.
func (w *codeWriter) describeChange(from, to *unwindState) {
	switch {
	case from.base != to.base:
		w.write(CFI_CFA, 0, mir.RegOp(to.base), mir.ImmOp(to.offset))
	case from.offset != to.offset:
		w.write(CFI_OFFSET, 0, mir.ImmOp(to.offset))
	}
	for r := range generalRegisters.All() {
		switch place := to.saved[r]; place {
		case from.saved[r]:
		case 0:
			w.write(CFI_RESTORED, 0, mir.RegOp(r))
		default:
			w.write(CFI_SAVED, 0, mir.RegOp(r), mir.ImmOp(int64(place)))
		}
	}
}
