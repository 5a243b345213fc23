package text

import (
	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

func (p *printer) instruction(v *ir.Value) {
	if v.Type != ir.Void {
		p.operand(v).str(" = ")
	}
	switch op := v.Op; {
	case op.IsIntrinsic():
		p.intrinsic(v)
	case op.IsCall():
		p.call(v)
	case op.IsTerminator():
		p.str(op.String()).terminator(v)
	case op.ConcernsMemory():
		p.str(op.String()).memoryInstruction(v)
	default:
		p.str(op.String()).flags(operatorFlags, v.Flags).str(" ").computation(v)
	}
}

func (p *printer) flags(spellings words[ir.Flags], set ir.Flags) *printer {
	p.out = spellings.appendTo(p.out, set)
	return p
}

// operands prints the operands of v with their types.
func (p *printer) operands(v *ir.Value) *printer {
	for i, arg := range v.Args() {
		p.comma(i).typed(arg)
	}
	return p
}

func (p *printer) computation(v *ir.Value) {
	switch op := v.Op; {
	case op == ir.OpICmp || op == ir.OpFCmp:
		p.str(v.Pred.String()).str(" ")
		fallthrough
	case op.IsBinary():
		p.typed(v.Arg(0)).str(", ").operand(v.Arg(1))
	case op.IsCast():
		p.typed(v.Arg(0)).str(" to ").typ(v.Type)
	case op == ir.OpPhi:
		p.typ(v.Type).str(" ")
		for i, arg := range v.Args() {
			p.comma(i).str("[ ").operand(arg).str(", ").block(v.Block().Preds()[i]).str(" ]")
		}
	case op == ir.OpShuffleVector:
		lanes := make([]*ir.Value, len(v.Mask()))
		for i, lane := range v.Mask() {
			lanes[i] = ir.ConstInt(ir.I32, int64(lane))
			if lane < 0 {
				lanes[i] = ir.Poison(ir.I32)
			}
		}
		p.operands(v).str(", ").typed(ir.ConstVector(lanes...))
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		p.operands(v)
		for _, index := range v.Indices() {
			p.str(", ").int(int64(index))
		}
	case op == ir.OpLandingPad:
		p.typ(v.Type)
		if v.IsCleanup() {
			p.str(" cleanup")
		}
		for _, clause := range v.Args() {
			if clause.Type == ir.Ptr {
				p.str(" catch ").typed(clause)
			} else {
				p.str(" filter ").typed(clause)
			}
		}
	default:
		p.operands(v)
	}
}

func (p *printer) label(b *ir.Block) *printer { return p.str("label ").block(b) }

func (p *printer) labels(blocks []*ir.Block) *printer {
	for i, b := range blocks {
		p.comma(i).label(b)
	}
	return p
}

func (p *printer) terminator(v *ir.Value) {
	succs := v.Block().Succs()
	switch v.Op {
	case ir.OpRet, ir.OpResume:
		p.str(" ").operands(v)
		if v.NumArgs() == 0 {
			p.str("void")
		}
	case ir.OpBr:
		p.str(" ").labels(succs)
	case ir.OpCondBr:
		p.str(" ").operands(v).str(", ").labels(succs)
	case ir.OpIndirectBr:
		p.str(" ").operands(v).str(", [").labels(succs).str("]")
	case ir.OpSwitch:
		p.str(" ").typed(v.Arg(0)).str(", ").label(succs[0]).str(" [\n")
		for i := 1; i < len(succs); i++ {
			p.str("    ").typed(v.Arg(i)).str(", ").label(succs[i]).str("\n")
		}
		p.str("  ]")
	}
}

func (p *printer) memoryInstruction(v *ir.Value) {
	if v.Ordering != ir.NotAtomic && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
		p.str(" atomic")
	}
	p.flags(accessFlags, v.Flags)
	switch v.Op {
	case ir.OpGEP:
		p.flags(gepFlags, v.Flags).str(" ").typ(v.ElemType).str(", ").operands(v)
		return
	case ir.OpAlloca:
		p.str(" ").typ(v.ElemType)
		if v.Arg(0) != ir.ConstInt(ir.I32, 1) {
			p.str(", ").operands(v)
		}
	case ir.OpLoad:
		p.str(" ").typ(v.Type).str(", ").operands(v)
	case ir.OpAtomicRMW:
		p.str(" ").str(v.RMWOp().String()).str(" ").operands(v)
	case ir.OpStore, ir.OpCmpXchg:
		p.str(" ").operands(v)
	}
	if v.Has(ir.SingleThread) {
		p.str(` syncscope("singlethread")`)
	}
	if v.Ordering != ir.NotAtomic {
		p.str(" ").str(v.Ordering.String())
	}
	if v.Op == ir.OpCmpXchg {
		p.str(" ").str(v.FailureOrdering().String())
	}
	if v.Op != ir.OpFence {
		p.str(", align ").int(v.Align())
	}
}

// callHead prints the opcode of a call and the flags around it.
func (p *printer) callHead(v *ir.Value, opcode string) {
	for _, w := range tailFlags {
		if v.Has(w.bits) && v.Op == ir.OpCall {
			p.str(w.text).str(" ")
			break
		}
	}
	p.str(opcode)
	if v.Type.Scalar().IsFloat() {
		p.flags(operatorFlags, v.Flags&ir.FastMath)
	}
}

func (p *printer) call(v *ir.Value) {
	attrs, t := v.CallAttrs(), v.ElemType
	p.callHead(v, v.Op.String())
	p.convention(attrs.Convention)
	p.paramAttrs(attrs.Result)
	if !t.Variadic {
		t = t.Result
	}
	p.str(" ").typ(t).str(" ").operand(v.Arg(0)).str("(")
	for i := range v.NumArgs() - 1 {
		arg := v.Arg(i + 1)
		p.comma(i).typ(arg.Type).paramAttrs(printedParam(attrs, i))
		p.str(" ").operand(arg)
	}
	p.str(")").funcAttrs(attrs)
	const nextLine = "\n          to "
	switch succs := v.Block().Succs(); v.Op {
	case ir.OpInvoke:
		p.str(nextLine).label(succs[0]).str(" unwind ").label(succs[1])
	case ir.OpCallBr:
		p.str(nextLine).label(succs[0]).str(" [").labels(succs[1:]).str("]")
	}
}

// intrinsic prints an opcode as the call that LLVM has for it, and notes the
// declaration that the call needs.
func (p *printer) intrinsic(v *ir.Value) {
	name, args := intrinsic.Call(v, "p0")
	p.callHead(v, "call")
	p.str(" ").typ(v.Type).name(" @", name).str("(")
	for i, arg := range args {
		p.comma(i).typ(arg.Type)
		if align := intrinsic.Align(v, i); align > 1 {
			p.str(" align ").int(align)
		}
		p.str(" ").operand(arg)
	}
	p.environmentOperands(v, true)
	p.str(")")
	if v.Block().Func.Has(ir.StrictFP) {
		p.str(" strictfp")
	}

	if _, declared := p.intrinsics[name]; declared {
		return
	}
	if p.intrinsics == nil {
		p.intrinsics = map[string]string{}
	}
	p.intrinsics[name] = p.capture(func() {
		p.str("declare ").typ(v.Type).name(" @", name).str("(")
		for i, arg := range args {
			p.comma(i).typ(arg.Type)
		}
		p.environmentOperands(v, false)
		p.str(")")
	})
}
