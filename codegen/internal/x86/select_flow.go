package x86

import (
	"strconv"

	"gocc/codegen/internal/isel"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// blockLabel returns the name of a block whose address is taken.
func blockLabel(b *ir.Block) string {
	return quoteSymbol(".L" + b.Func.Name() + "." + strconv.Itoa(int(b.ID)) + ".label")
}

// Label implements [isel.Machine].
func (*selector) Label(b *ir.Block) string { return blockLabel(b) }

// SelectTerminator implements [isel.Machine].
func (r *selector) SelectTerminator(v *ir.Value) *ir.Value {
	r.asmOutputs, r.width = nil, widthOf(v.Type)
	switch v.Op {
	case ir.OpRet:
		if call := r.tailCall(v); call != nil {
			r.Root, r.Loc = call, call.Loc
			r.emitCall(r.callOf(call), true)
			return call
		}
		r.emitReturn(v)
	case ir.OpCondBr:
		cond := r.flags(v.Arg(0))
		r.Add(BRANCH, 0).Cond = cond
	case ir.OpSwitch:
		r.jumpTable(v)
	case ir.OpIndirectBr:
		r.emitAt(8, JMP, r.regMemAt(8, v.Arg(0)))
	case ir.OpCallBr:
		r.asmOutputs = r.emitAsm(v)
	case ir.OpInvoke:
		r.emitInvoke(v)
	case ir.OpUnreachable:
		r.Add(mir.Unreachable, 0)
	default:
		pass.Fail(v.Loc, "cannot generate code for %s", v.Op)
	}
	return v
}

// StartEdge implements [isel.Machine].
func (r *selector) StartEdge(to *ir.Block) {
	switch r.Root.Op {
	case ir.OpCallBr:
		r.storeAsmOutputs()
	case ir.OpInvoke:
		r.receiveFromInvoke(r.Root, to)
	}
}

// jumpTable jumps through a table of distances from the table itself.
func (r *selector) jumpTable(v *ir.Value) {
	table := r.Symbol(mir.Symbol{Name: quoteSymbol(".L" + r.F.IR.Name() + "." + strconv.Itoa(int(v.Block().ID)) + ".table")})
	base := r.emitAt(8, LEA, mir.MemOp(table))
	distance := r.emitAt(4, MOVSXQ, mir.Operand{Kind: mir.Memory, Reg: base.Reg, Index: r.reg(v.Arg(0)).Reg, Scale: 4})
	target := r.emitAt(8, ADD, distance, base)
	r.Add(JMPTABLE, 8, append([]mir.Operand{target, {Kind: mir.Immediate, Ref: table}}, isel.TableEntries(v)...)...)
}
