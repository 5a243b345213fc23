package isel

import (
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/reuse"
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

// A blockState is what selection has made for a block of the IR.
type blockState struct {
	out *mir.Block
	// edges is the ways out of it that need code.
	edges []edge
	// phis share their operands with the copies that the block will get.
	phis []mir.Instr
	// source is the last block with a switch or computed goto that leads here, and position which of its successors this is.
	source   *mir.Block
	position int
}

// createBlocks makes the machine blocks with their edges and phis.
func (s *Selector) createBlocks() {
	graph := newFlowGraph(s.F, s.order)
	for _, b := range s.order {
		s.blocks[b.ID].out = graph.newBlock(len(b.Preds()), len(b.Succs()))
		s.blocks[b.ID].out.Freq = s.freq.Of(b)
	}
	for _, b := range s.order {
		s.F.Blocks = append(s.F.Blocks, s.blocks[b.ID].out)
		s.createEdges(b, &graph)
	}
	s.F.SetBlocks(s.F.Blocks)
	jumpsIndirectly := func(b *ir.Block) bool { return b.Terminator().Op == ir.OpIndirectBr }
	for _, b := range s.order {
		out := s.blocks[b.ID].out
		if b.IsAddressTaken() && !slices.ContainsFunc(b.Preds(), jumpsIndirectly) {
			out.Labels = append(out.Labels, s.machine.Label(b))
		}
		firstPhi := len(s.phis)
		for phi := range b.Phis() {
			s.operands = reuse.Zeroed(s.operands, 1+len(out.Preds))
			s.operands[0] = s.NewRegister(phi.Type).As(mir.Def)
			s.Bind(phi, s.operands[0])
			s.phis = append(s.phis, mir.Instr{Op: mir.Phi, Ops: s.F.Operands(s.operands...), Loc: phi.Loc})
		}
		s.blocks[b.ID].phis = s.phis[firstPhi:]
	}
}

// createEdges makes the edges that leave b. Those of a switch or a computed goto to one block become one.
func (s *Selector) createEdges(b *ir.Block, graph *flowGraph) {
	from, op, firstEdge := s.blocks[b.ID].out, b.Terminator().Op, len(s.edges)
	for i, succ := range b.Succs() {
		prob, target := s.freq.Probability(b, i), &s.blocks[succ.ID]
		if target.source == from {
			from.Probs[target.position] += prob
			continue
		}
		if op == ir.OpSwitch || op == ir.OpIndirectBr {
			target.source, target.position = from, len(from.Succs)
		}
		source, to := from, target.out
		if needsOwnBlock(op, succ) {
			source = graph.newBlock(1, 1)
			s.F.Blocks = append(s.F.Blocks, source)
			from.AddSucc(source, prob)
			prob = 1
		}
		if op == ir.OpIndirectBr {
			// There is only one computed goto, so its edge can take over the target's address.
			source.Labels = append(source.Labels, s.machine.Label(succ))
		}
		if source != from || succ.HasPhis() {
			s.edges = append(s.edges, edge{source, succ, b.SuccSlot(i), len(to.Preds)})
		}
		source.AddSucc(to, prob)
	}
	s.blocks[b.ID].edges = s.edges[firstEdge:]
	for i, succ := range from.Succs {
		if succ.Freq == 0 {
			succ.Freq = from.Freq * from.Probs[i]
		}
	}
}

// A flowGraph is room for the blocks of a function, and for their lists of edges.
type flowGraph struct {
	blocks []mir.Block
	ends   []*mir.Block
	probs  []float32
}

// newFlowGraph makes the room that the given blocks and their edges need at most, also in f.Blocks.
func newFlowGraph(f *mir.Func, order []*ir.Block) flowGraph {
	var preds, succs, onEdges int
	for _, b := range order {
		preds += len(b.Preds())
		succs += len(b.Succs())
		for _, succ := range b.Succs() {
			if needsOwnBlock(b.Terminator().Op, succ) {
				onEdges++
			}
		}
	}
	f.Blocks = make([]*mir.Block, 0, len(order)+onEdges)
	return flowGraph{make([]mir.Block, len(order)+onEdges), make([]*mir.Block, preds+succs+2*onEdges), make([]float32, succs+onEdges)}
}

// newBlock returns a block with room for so many edges.
func (g *flowGraph) newBlock(preds, succs int) *mir.Block {
	b := &g.blocks[0]
	b.Preds, b.Succs, b.Probs = g.ends[:0:preds], g.ends[preds:preds:preds+succs], g.probs[:0:succs]
	g.blocks, g.ends, g.probs = g.blocks[1:], g.ends[preds+succs:], g.probs[succs:]
	return b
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
	edges := s.blocks[v.Block().ID].edges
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
	phis, i := s.blocks[e.to.ID].phis, 0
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
