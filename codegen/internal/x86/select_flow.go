package x86

import (
	"slices"
	"strconv"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// An edge is the last step of a way from one IR block to another.
type edge struct {
	from *mir.Block
	to   *ir.Block
	// slot is the operand of the IR phis, and pred the position among the machine block's predecessors.
	slot, pred int
}

// createBlocks makes the machine blocks with their edges and phis. An edge gets a
// block of its own if it might need moves and shares its source with others.
func (r *selector) createBlocks(order []*ir.Block) {
	slab := make([]mir.Block, len(order))
	for i, b := range order {
		slab[i].Freq = r.freq.Of(b)
		r.blocks[b.ID] = &slab[i]
	}
	r.edges = make([][]edge, len(r.blocks))
	for _, b := range order {
		r.f.Blocks = append(r.f.Blocks, r.blocks[b.ID])
		r.createEdges(b)
	}
	r.f.SetBlocks(r.f.Blocks)
	for _, b := range order {
		out := r.blocks[b.ID]
		if b.IsAddressTaken() && !slices.ContainsFunc(b.Preds(), func(p *ir.Block) bool { return p.Terminator().Op == ir.OpIndirectBr }) {
			out.Labels = append(out.Labels, blockLabel(b))
		}
		for phi := range b.Phis() {
			ops := r.f.Operands(make([]mir.Operand, 1+len(out.Preds))...)
			ops[0] = r.newRegister(phi.Type).As(mir.Def)
			r.values[phi.ID].reg = ops[0].Reg
			out.Instrs = append(out.Instrs, mir.Instr{Op: mir.Phi, Ops: ops, Loc: phi.Loc})
		}
	}
}

func (r *selector) createEdges(b *ir.Block) {
	from, op := r.blocks[b.ID], b.Terminator().Op
	var seen map[*ir.Block]int
	if op == ir.OpSwitch || op == ir.OpIndirectBr {
		seen = map[*ir.Block]int{}
	}
	for i, succ := range b.Succs() {
		prob := r.freq.Probability(b, i)
		if at, ok := seen[succ]; ok {
			from.Probs[at] += prob
			continue
		} else if seen != nil {
			seen[succ] = len(from.Succs)
		}
		source, to := from, r.blocks[succ.ID]
		if op == ir.OpIndirectBr || op == ir.OpCallBr || op != ir.OpBr && (len(succ.Preds()) > 1 || succ.HasPhis()) {
			source = r.f.NewBlock(0)
			from.AddSucc(source, prob)
			prob = 1
		}
		if op == ir.OpIndirectBr {
			source.Labels = append(source.Labels, blockLabel(succ))
		}
		if source != from || succ.HasPhis() {
			r.edges[b.ID] = append(r.edges[b.ID], edge{source, succ, b.SuccSlot(i), len(to.Preds)})
		}
		source.AddSucc(to, prob)
	}
	for i, succ := range from.Succs {
		if succ.Freq == 0 {
			succ.Freq = from.Freq * from.Probs[i]
		}
	}
}

// blockLabel returns the name of a block whose address is taken.
func blockLabel(b *ir.Block) string {
	return quoteSymbol(".L" + b.Func.Name() + "." + strconv.Itoa(int(b.ID)) + ".label")
}

// selectTerminator selects v and its edges, and returns the earliest instruction that it has dealt with.
func (r *selector) selectTerminator(v *ir.Value) *ir.Value {
	b := v.Block()
	var outputs []asmOutput
	switch v.Op {
	case ir.OpRet:
		if call := r.tailCall(v); call != nil {
			r.root, r.loc = call, call.Loc
			r.emitCall(r.callOf(call), true)
			return call
		}
		r.emitReturn(v)
	case ir.OpBr:
		for _, e := range r.edges[b.ID] {
			r.feedPhis(e)
		}
		r.add(mir.Jump, 0)
		return v
	case ir.OpCondBr:
		cond := r.flags(v.Arg(0))
		r.add(BRANCH, 0).Cond = cond
	case ir.OpSwitch:
		r.jumpTable(v)
	case ir.OpIndirectBr:
		r.emitAt(8, JMP, r.regMemAt(8, v.Arg(0)))
	case ir.OpCallBr:
		outputs = r.emitAsm(v)
	case ir.OpUnreachable:
		r.add(mir.Unreachable, 0)
	default:
		pass.Fail(v.Loc, "cannot generate code for %s", v.Op)
	}
	r.flush()
	for _, e := range r.edges[b.ID] {
		r.receiveAsmOutputs(outputs)
		r.feedPhis(e)
		r.add(mir.Jump, 0)
		e.from.Instrs, r.batch = slices.Clone(r.batch), r.batch[:0]
	}
	return v
}

func (r *selector) feedPhis(e edge) {
	phis, i := r.blocks[e.to.ID].Instrs, 0
	for phi := range e.to.Phis() {
		if arg := phi.Arg(e.slot); !arg.IsUndefined() || arg.Type == ir.I1 {
			phis[i].Ops[1+e.pred] = r.reg(arg)
		}
		i++
	}
}

// jumpTable selects a switch as switch lowering leaves it: its i64 operand is at most its largest case.
func (r *selector) jumpTable(v *ir.Value) {
	b := v.Block()
	position := map[*ir.Block]int64{}
	var size uint64
	for i, succ := range b.Succs() {
		if _, ok := position[succ]; !ok {
			position[succ] = int64(len(position))
		}
		if i > 0 {
			size = max(size, v.Arg(i).Uint()+1)
		}
	}
	entries := slices.Repeat([]mir.Operand{mir.ImmOp(0)}, int(size))
	for i := 1; i < v.NumArgs(); i++ {
		entries[v.Arg(i).Uint()].Imm = position[b.Succs()[i]]
	}
	table := r.symbol(mir.Symbol{Name: quoteSymbol(".L" + r.f.IR.Name() + "." + strconv.Itoa(int(b.ID)) + ".table")})
	base := r.emitAt(8, LEA, mir.MemOp(table))
	distance := r.emitAt(4, MOVSXQ, mir.Operand{Kind: mir.Memory, Reg: base.Reg, Index: r.reg(v.Arg(0)).Reg, Scale: 4})
	target := r.emitAt(8, ADD, distance, base)
	r.add(JMPTABLE, 8, append([]mir.Operand{target, {Kind: mir.Immediate, Ref: table}}, entries...)...)
}
