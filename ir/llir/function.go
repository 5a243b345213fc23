package llir

import (
	llenum "github.com/llir/llvm/asm/enum"
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"gocc/ir"
	"gocc/ir/text"
)

// A function converts one body. A pointer keeps whatever type its instruction
// gives it, and is cast where another is needed.
type function struct {
	*converter
	values []value.Value // by ID
	block  *ll.Block     // which receives instructions
}

func (c *converter) body(f *ir.Func, out *ll.Func) {
	fn, names := &function{converter: c, values: make([]value.Value, f.NumValues())}, text.NamesOf(f)
	for i, param := range f.Params {
		fn.values[param.ID] = named(out.Params[i], names.Value(param))
	}
	for b := range f.Blocks() {
		named(c.blocks[b], names.Block(b))
		c.blocks[b].NewUnreachable()
	}
	// In this order every operand but a phi's comes before its use.
	cfg, blocks := f.CFG()
	order, reached := cfg.ReversePostorder(f.Entry().ID), make([]bool, len(blocks))
	for _, id := range order {
		fn.block, reached[id] = c.blocks[blocks[id]], true
		for v := range blocks[id].Instrs() {
			if result := fn.instruction(v); v.Type != ir.Void {
				fn.values[v.ID] = named(result, names.Value(v))
			}
		}
	}
	for _, id := range order {
		for phi := range blocks[id].Phis() {
			fn.fillPhi(phi, reached)
		}
	}
	// A block's address may be printed before its function is.
	if err := out.AssignIDs(); err != nil {
		panic(err)
	}
}

// named gives v its printed name if that is a plain word. The library numbers the rest.
func named(v value.Value, name string) value.Value {
	name = name[1:]
	if isPlain(name) && name[0] != '"' {
		v.(value.Named).SetName(name)
	}
	return v
}

func (f *function) fillPhi(phi *ir.Value, reached []bool) {
	out := f.values[phi.ID].(*ll.InstPhi)
	byPred := map[*ir.Block]value.Value{}
	for i, pred := range phi.Block().Preds() {
		if !reached[pred.ID] {
			continue
		}
		f.block = f.blocks[pred]
		if byPred[pred] == nil {
			byPred[pred] = f.arg(phi, i)
		}
		out.Incs = append(out.Incs, ll.NewIncoming(byPred[pred], f.block))
	}
}

// as returns v as a value of type t.
func (f *function) as(v *ir.Value, t types.Type) value.Value {
	if v.IsConst() {
		return castConstant(f.operandConstant(v), t)
	}
	if x := f.values[v.ID]; x.Type().Equal(t) {
		return x
	}
	return f.block.NewBitCast(f.values[v.ID], t)
}

func (f *function) arg(v *ir.Value, i int) value.Value { return f.as(v.Arg(i), f.typ(v.Arg(i).Type)) }

// pointerTo returns pointer, which may be a vector of them, as a pointer to t.
func (f *function) pointerTo(t *ir.Type, pointer *ir.Value) value.Value {
	if pointer.Type.IsVector() {
		return f.as(pointer, types.NewVector(uint64(pointer.Type.Len), types.NewPointer(f.typ(t))))
	}
	return f.as(pointer, types.NewPointer(f.typ(t)))
}

func (f *function) instruction(v *ir.Value) value.Value {
	switch op := v.Op; {
	case op.IsIntrinsic():
		return f.intrinsic(v)
	case op.IsCall():
		return f.call(v)
	case op.IsTerminator():
		f.terminator(v)
		return nil
	case op.IsBinary():
		return f.binary(v, f.arg(v, 0), f.arg(v, 1))
	case op.IsCast():
		return f.cast(op, f.arg(v, 0), f.typ(v.Type))
	case op.ConcernsMemory():
		return f.memory(v)
	}
	return f.other(v)
}

func (f *function) binary(v *ir.Value, x, y value.Value) value.Value {
	wrap := translate(v.Flags, []rule[ir.Flags, enum.OverflowFlag]{{ir.NUW, enum.OverflowFlagNUW}, {ir.NSW, enum.OverflowFlagNSW}})
	exact := v.Has(ir.Exact)
	return f.add([...]ll.Instruction{
		ir.OpAdd:  &ll.InstAdd{X: x, Y: y, OverflowFlags: wrap},
		ir.OpSub:  &ll.InstSub{X: x, Y: y, OverflowFlags: wrap},
		ir.OpMul:  &ll.InstMul{X: x, Y: y, OverflowFlags: wrap},
		ir.OpShl:  &ll.InstShl{X: x, Y: y, OverflowFlags: wrap},
		ir.OpUDiv: &ll.InstUDiv{X: x, Y: y, Exact: exact},
		ir.OpSDiv: &ll.InstSDiv{X: x, Y: y, Exact: exact},
		ir.OpLShr: &ll.InstLShr{X: x, Y: y, Exact: exact},
		ir.OpAShr: &ll.InstAShr{X: x, Y: y, Exact: exact},
		ir.OpURem: &ll.InstURem{X: x, Y: y},
		ir.OpSRem: &ll.InstSRem{X: x, Y: y},
		ir.OpAnd:  &ll.InstAnd{X: x, Y: y},
		ir.OpOr:   &ll.InstOr{X: x, Y: y},
		ir.OpXor:  &ll.InstXor{X: x, Y: y},
		ir.OpFAdd: &ll.InstFAdd{X: x, Y: y},
		ir.OpFSub: &ll.InstFSub{X: x, Y: y},
		ir.OpFMul: &ll.InstFMul{X: x, Y: y},
		ir.OpFDiv: &ll.InstFDiv{X: x, Y: y},
		ir.OpFRem: &ll.InstFRem{X: x, Y: y},
	}[v.Op])
}

func (f *function) cast(op ir.Op, x value.Value, t types.Type) value.Value {
	return f.add([...]ll.Instruction{
		ir.OpTrunc:    &ll.InstTrunc{From: x, To: t},
		ir.OpZExt:     &ll.InstZExt{From: x, To: t},
		ir.OpSExt:     &ll.InstSExt{From: x, To: t},
		ir.OpFPTrunc:  &ll.InstFPTrunc{From: x, To: t},
		ir.OpFPExt:    &ll.InstFPExt{From: x, To: t},
		ir.OpFPToUI:   &ll.InstFPToUI{From: x, To: t},
		ir.OpFPToSI:   &ll.InstFPToSI{From: x, To: t},
		ir.OpUIToFP:   &ll.InstUIToFP{From: x, To: t},
		ir.OpSIToFP:   &ll.InstSIToFP{From: x, To: t},
		ir.OpPtrToInt: &ll.InstPtrToInt{From: x, To: t},
		ir.OpIntToPtr: &ll.InstIntToPtr{From: x, To: t},
		ir.OpBitcast:  &ll.InstBitCast{From: x, To: t},
	}[op])
}

func (f *function) add(instruction ll.Instruction) value.Value {
	f.block.Insts = append(f.block.Insts, instruction)
	return instruction.(value.Value)
}

func (f *function) other(v *ir.Value) value.Value {
	switch b := f.block; v.Op {
	case ir.OpFNeg:
		return b.NewFNeg(f.arg(v, 0))
	case ir.OpICmp:
		return b.NewICmp(llenum.IPredFromString(v.Pred.String()), f.arg(v, 0), f.arg(v, 1))
	case ir.OpFCmp:
		return b.NewFCmp(llenum.FPredFromString(v.Pred.String()), f.arg(v, 0), f.arg(v, 1))
	case ir.OpSelect:
		return b.NewSelect(f.arg(v, 0), f.arg(v, 1), f.arg(v, 2))
	case ir.OpFreeze:
		return f.add(ll.NewInstFreeze(f.arg(v, 0)))
	case ir.OpPhi:
		return f.add(&ll.InstPhi{Typ: f.typ(v.Type)})
	case ir.OpExtractElement:
		return b.NewExtractElement(f.arg(v, 0), f.arg(v, 1))
	case ir.OpInsertElement:
		return b.NewInsertElement(f.arg(v, 0), f.arg(v, 1), f.arg(v, 2))
	case ir.OpShuffleVector:
		lanes := make([]*ir.Value, len(v.Mask()))
		for i, lane := range v.Mask() {
			lanes[i] = ir.ConstInt(ir.I32, int64(lane))
			if lane < 0 {
				lanes[i] = ir.Undef(ir.I32)
			}
		}
		return b.NewShuffleVector(f.arg(v, 0), f.arg(v, 1), f.constant(ir.ConstVector(lanes...)))
	case ir.OpExtractValue:
		return b.NewExtractValue(f.arg(v, 0), indices(v)...)
	case ir.OpInsertValue:
		return b.NewInsertValue(f.arg(v, 0), f.arg(v, 1), indices(v)...)
	}
	unsupported(v.Op)
	return nil
}

func indices(v *ir.Value) []uint64 {
	var path []uint64
	for _, i := range v.Indices() {
		path = append(path, uint64(i))
	}
	return path
}

func ordering(o ir.Ordering) enum.AtomicOrdering {
	if o == ir.NotAtomic {
		return enum.AtomicOrderingNone
	}
	return llenum.AtomicOrderingFromString(o.String())
}

func (f *function) memory(v *ir.Value) value.Value {
	b, align, volatile, atomic := f.block, ll.Align(v.Align()), v.Has(ir.Volatile), v.Ordering != ir.NotAtomic
	switch v.Op {
	case ir.OpAlloca:
		slot := b.NewAlloca(f.typ(v.ElemType))
		slot.Align = align
		if !v.Arg(0).IsOne() {
			slot.NElems = f.arg(v, 0)
		}
		return slot
	case ir.OpGEP:
		base, path := f.pointerTo(v.ElemType, v.Arg(0)), make([]value.Value, v.NumArgs()-1)
		for i := range path {
			path[i] = f.arg(v, i+1)
		}
		gep := b.NewGetElementPtr(f.typ(v.ElemType), base, path...)
		gep.InBounds = v.Has(ir.InBounds)
		return gep
	case ir.OpFence:
		b.NewFence(ordering(v.Ordering))
		return nil
	}
	switch pointer := f.pointerTo(v.AccessType(), v.Pointer()); v.Op {
	case ir.OpLoad:
		return f.add(&ll.InstLoad{ElemType: f.typ(v.Type), Src: pointer, Align: align, Volatile: volatile, Atomic: atomic, Ordering: ordering(v.Ordering)})
	case ir.OpStore:
		store := b.NewStore(f.arg(v, 0), pointer)
		store.Align, store.Volatile, store.Atomic, store.Ordering = align, volatile, atomic, ordering(v.Ordering)
		return nil
	case ir.OpCmpXchg:
		exchange := b.NewCmpXchg(pointer, f.arg(v, 1), f.arg(v, 2), ordering(v.Ordering), ordering(v.FailureOrdering()))
		exchange.Weak, exchange.Volatile = v.Has(ir.Weak), volatile
		return exchange
	default:
		if v.Type == ir.Ptr {
			unsupported("an atomicrmw of a pointer")
		}
		if op := v.RMWOp(); op == ir.RMWFMax || op == ir.RMWFMin {
			unsupported("atomicrmw " + op.String())
		}
		update := b.NewAtomicRMW(llenum.AtomicOpFromString(v.RMWOp().String()), pointer, f.arg(v, 1), ordering(v.Ordering))
		update.Volatile = volatile
		return update
	}
}

func (f *function) targets(v *ir.Value) []*ll.Block {
	var targets []*ll.Block
	for _, succ := range v.Block().Succs() {
		targets = append(targets, f.blocks[succ])
	}
	return targets
}

func (f *function) terminator(v *ir.Value) {
	b, targets := f.block, f.targets(v)
	var first value.Value
	if v.NumArgs() > 0 {
		first = f.arg(v, 0)
	}
	switch v.Op {
	case ir.OpRet:
		b.NewRet(first)
	case ir.OpBr:
		b.NewBr(targets[0])
	case ir.OpCondBr:
		b.NewCondBr(first, targets[0], targets[1])
	case ir.OpSwitch:
		s := b.NewSwitch(first, targets[0])
		for i := 1; i < len(targets); i++ {
			s.Cases = append(s.Cases, ll.NewCase(f.constant(v.Arg(i)), targets[i]))
		}
	case ir.OpIndirectBr:
		b.Term = ll.NewIndirectBr(first, targets...)
	case ir.OpResume:
		unsupported(v.Op)
	}
}

func (f *function) call(v *ir.Value) value.Value {
	if v.Op != ir.OpCall {
		unsupported(v.Op)
	}
	attrs := v.CallAttrs()
	args := make([]value.Value, v.NumArgs()-1)
	for i := range args {
		attrs = attrs.WithParam(i, v.ArgAttrs(i))
		args[i] = ll.NewArg(f.as(v.Arg(i+1), f.paramType(v.Arg(i+1).Type, attrs.Param(i))), f.paramAttrs(attrs.Param(i))...)
	}
	var callee value.Value
	if t := types.NewPointer(f.signature(v.ElemType, attrs)); v.Arg(0).Op == ir.OpInlineAsm {
		asm := v.Arg(0).InlineAsm()
		callee = &ll.InlineAsm{Typ: t, Asm: asm.Template, Constraint: asm.Constraints, SideEffect: asm.SideEffect, AlignStack: asm.AlignStack, IntelDialect: asm.IntelSyntax}
	} else {
		callee = f.as(v.Arg(0), t)
	}
	call := f.block.NewCall(callee, args...)
	call.CallingConv = convention(attrs.Convention)
	call.ReturnAttrs, call.FuncAttrs = returnAttrs(attrs), funcAttrs(attrs)
	return call
}
