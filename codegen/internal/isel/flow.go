package isel

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/mir"
)

// An edge is the last step of a way from one IR block to another.
type edge struct {
	from *mir.Block
	to   *ir.Block
	// slot is the operand of the IR phis, and pred the position among the machine block's predecessors.
	slot, pred int
}

// createBlocks makes the machine blocks with their edges and phis.
func (s *Selector) createBlocks() {
	slab := make([]mir.Block, len(s.order))
	for i, b := range s.order {
		slab[i].Freq = s.freq.Of(b)
		s.blocks[b.ID] = &slab[i]
	}
	s.edges = make([][]edge, len(s.blocks))
	for _, b := range s.order {
		s.F.Blocks = append(s.F.Blocks, s.blocks[b.ID])
		s.createEdges(b)
	}
	s.F.SetBlocks(s.F.Blocks)
	jumpsIndirectly := func(b *ir.Block) bool { return b.Terminator().Op == ir.OpIndirectBr }
	for _, b := range s.order {
		out := s.blocks[b.ID]
		if b.IsAddressTaken() && !slices.ContainsFunc(b.Preds(), jumpsIndirectly) {
			out.Labels = append(out.Labels, s.machine.Label(b))
		}
		for phi := range b.Phis() {
			ops := s.F.Operands(make([]mir.Operand, 1+len(out.Preds))...)
			ops[0] = s.NewRegister(phi.Type).As(mir.Def)
			s.Bind(phi, ops[0])
			out.Instrs = append(out.Instrs, mir.Instr{Op: mir.Phi, Ops: ops, Loc: phi.Loc})
		}
	}
}

// createEdges makes the edges that leave b. Those of a switch or a computed goto to one block become one.
func (s *Selector) createEdges(b *ir.Block) {
	from, op := s.blocks[b.ID], b.Terminator().Op
	var seen map[*ir.Block]int
	if op == ir.OpSwitch || op == ir.OpIndirectBr {
		seen = map[*ir.Block]int{}
	}
	for i, succ := range b.Succs() {
		prob := s.freq.Probability(b, i)
		if at, ok := seen[succ]; ok {
			from.Probs[at] += prob
			continue
		}
		if seen != nil {
			seen[succ] = len(from.Succs)
		}
		source, to := from, s.blocks[succ.ID]
		if needsOwnBlock(op, succ) {
			source = s.F.NewBlock(0)
			from.AddSucc(source, prob)
			prob = 1
		}
		if op == ir.OpIndirectBr {
			// There is only one computed goto, so its edge can take over the target's address.
			source.Labels = append(source.Labels, s.machine.Label(succ))
		}
		if source != from || succ.HasPhis() {
			s.edges[b.ID] = append(s.edges[b.ID], edge{source, succ, b.SuccSlot(i), len(to.Preds)})
		}
		source.AddSucc(to, prob)
	}
	for i, succ := range from.Succs {
		if succ.Freq == 0 {
			succ.Freq = from.Freq * from.Probs[i]
		}
	}
}

// needsOwnBlock reports whether an edge might need moves that can go at neither of its ends.
func needsOwnBlock(terminator ir.Op, to *ir.Block) bool {
	switch terminator {
	case ir.OpBr:
		return false
	case ir.OpIndirectBr, ir.OpCallBr, ir.OpInvoke:
		return true
	}
	return len(to.Preds()) > 1 || to.HasPhis()
}

// selectTerminator selects v and its edges, and returns the earliest instruction that it has dealt with.
func (s *Selector) selectTerminator(v *ir.Value) *ir.Value {
	edges := s.edges[v.Block().ID]
	if v.Op == ir.OpBr {
		for _, e := range edges {
			s.feedPhis(e)
		}
		s.Add(mir.Jump, 0)
		return v
	}
	earliest := s.machine.SelectTerminator(v)
	s.flush()
	for _, e := range edges {
		s.machine.StartEdge(e.to)
		s.feedPhis(e)
		s.Add(mir.Jump, 0)
		e.from.Instrs = slices.Clone(s.batch)
		s.batch = s.batch[:0]
	}
	return earliest
}

func (s *Selector) feedPhis(e edge) {
	phis, i := s.blocks[e.to.ID].Instrs, 0
	for phi := range e.to.Phis() {
		// Any bits will do for undef, except in an i1, whose register must hold 0 or 1.
		if arg := phi.Arg(e.slot); !arg.IsUndefined() || arg.Type == ir.I1 {
			phis[i].Ops[1+e.pred] = s.Reg(arg)
		}
		i++
	}
}

// TableEntries returns, for each value of a switch's operand, the successor of the machine block to go
// to. The switch is as switch lowering leaves it: its operand is at most its largest case.
func TableEntries(v *ir.Value) []mir.Operand {
	succs := v.Block().Succs()
	position := map[*ir.Block]int64{}
	var size uint64
	for i, succ := range succs {
		if _, ok := position[succ]; !ok {
			position[succ] = int64(len(position))
		}
		if i > 0 {
			size = max(size, v.Arg(i).Uint()+1)
		}
	}
	entries := slices.Repeat([]mir.Operand{mir.ImmOp(0)}, int(size)) // the default
	for i := 1; i < v.NumArgs(); i++ {
		entries[v.Arg(i).Uint()].Imm = position[succs[i]]
	}
	return entries
}

// CallInTailPosition returns the call that is the last thing to happen before ret, if ret
// returns just what that does, or nothing. Whether the machine can jump to it is another matter.
func (s *Selector) CallInTailPosition(ret *ir.Value) *ir.Value {
	call := ret.Prev()
	for call != nil && (call.Op == ir.OpLifetimeEnd || call.Op == ir.OpPart || call.Op == ir.OpJoin) {
		call = call.Prev()
	}
	switch {
	case call == nil || call.Op != ir.OpCall || call.Arg(0).Op == ir.OpInlineAsm:
		return nil
	case call.Flags&(ir.Tail|ir.MustTail) == 0: // it may use this frame's allocas
		return nil
	case s.F.Frame.ReturnsTwice: // it may longjmp back to this frame
		return nil
	case ret.NumArgs() > 0 && !legalize.IsWhole(ret.Arg(0), call):
		return nil
	}
	// Our caller may count on an extension that the callee does not make.
	promised := s.F.IR.Attrs.Result.Flags & (ir.SignExt | ir.ZeroExt)
	if call.CallAttrs().Result.Flags&promised != promised {
		return nil
	}
	return call
}
