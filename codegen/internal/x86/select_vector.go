package x86

import (
	"cmp"

	"gocc/ir"
	"gocc/mir"
)

// This file selects the operations on vectors and masks, and those that name their instruction.

func (r *selector) packed(op mir.Opcode, x, y *ir.Value) mir.Operand {
	return r.emitAt(laneOf(r.Root.Type), forSize(op, r.width), r.reg(x), r.regMem(y))
}

// bits is the constraint that v is in a mask register.
func (*selector) bits(v *ir.Value) bool { return isMask(v.Type) }

// mask returns v, which is a mask or an integer, in a mask register.
func (r *selector) mask(v *ir.Value) mir.Operand {
	switch {
	case isMask(v.Type):
		return r.reg(v)
	case v.Op == ir.OpBitcast && isMask(v.Arg(0).Type):
		return r.reg(v.Arg(0))
	case v.IsAllOnes():
		return r.emitAt(max(sizeOf(v.Type), 2), KONES)
	case v.Type == ir.I64:
		return r.emit(KFROMQ, r.reg(v))
	}
	return r.emitAt(max(sizeOf(v.Type), 2), KFROM, r.reg(v))
}

func (r *selector) maskConstant(v *ir.Value) mir.Operand {
	var lanes uint64
	for i := range v.Type.Len {
		if v.Member(i).IsOne() {
			lanes |= 1 << i
		}
	}
	if lanes == 0 {
		return r.emit(KZERO)
	}
	return r.mask(ir.ConstInt(ir.Int(8*int(maskWidth(v.Type))), int64(lanes)))
}

// onMasks applies a logical instruction to masks of the root's type.
func (r *selector) onMasks(op mir.Opcode, masks ...*ir.Value) mir.Operand {
	var args []mir.Operand
	for _, m := range masks {
		args = append(args, r.reg(m))
	}
	return r.emitAt(maskWidth(r.Root.Type), op, args...)
}

// An operation is one instruction, with the values that are its inputs.
type operation struct {
	op     mir.Opcode
	width  uint8
	inputs []*ir.Value
}

func operationOf(v *ir.Value) operation {
	op, width := decodeOperation(v.Arg(0))
	return operation{op, width, v.AppendArgs(nil)[1:]}
}

// ownOperation returns the one instruction that computes v, if only the root needs it and may do it.
func (r *selector) ownOperation(v *ir.Value) (operation, bool) {
	if v.Op == ir.OpBitcast && v.HasOneUse() {
		v = v.Arg(0)
	}
	switch {
	case !v.HasOneUse() || v.Block() != r.Root.Block() || !v.Type.IsVector():
		return operation{}, false
	case v.Op == ir.OpTarget:
		return operationOf(v), true
	case v.Op.IsBinary() && !isMask(v.Type):
		return operation{forSize(laneInstructions[v.Op], sizeOf(v.Type)), laneOf(v.Type), v.AppendArgs(nil)}, true
	}
	return operation{}, false
}

// maskedForm extracts the instruction that computes x only where the mask holds, and yields others elsewhere.
// If x is itself a mask, others is nil, and the lanes left out are false.
func (r *selector) maskedForm(x, mask, others *ir.Value) (operation, bool) {
	o, ok := r.ownOperation(x)
	if !ok || o.op < mir.FirstTargetOpcode {
		return o, false
	}
	plain := r.encoded(o.op)
	e, operands := &encodings[plain], instructions[plain].Operands
	lane := cmp.Or(e.maskLane, o.width)
	isTied := len(operands) > 1 && operands[1].Role == mir.Tied
	switch o.op = e.merged; {
	case others == nil:
	case lane != laneOf(x.Type):
		return o, false
	case others.IsZero():
		o.op = e.zeroed
	case !isTied:
		o.inputs = append([]*ir.Value{others}, o.inputs...)
	case uncast(o.inputs[0]) != uncast(others): // it can keep only the lanes of the operand that it replaces
		return o, false
	}
	o.inputs = append(o.inputs, mask)
	return o, r.has(o.op, o.width)
}

func uncast(v *ir.Value) *ir.Value {
	for v.Op == ir.OpBitcast && v.Arg(0).Type.IsVector() {
		v = v.Arg(0)
	}
	return v
}

// chooseLanes selects a select by a mask register.
func (r *selector) chooseLanes(mask, x, y *ir.Value) mir.Operand {
	if o, ok := r.maskedForm(x, mask, y); ok {
		return r.perform(o)
	}
	if y.IsZero() {
		return r.perform(operation{forSize(KKEEP, r.width), laneOf(x.Type), []*ir.Value{x, mask}})
	}
	return r.perform(operation{forSize(KBLEND, r.width), laneOf(x.Type), []*ir.Value{y, x, mask}})
}

// machineOperation selects an OpTarget or an OpTargetAccess, which names its instruction. Its results are those of the
// instruction, in order. A last one of type i1 says whether a condition holds afterwards, which is then the last operand.
func (r *selector) machineOperation(v *ir.Value) mir.Operand {
	o := operationOf(v)
	if o.op == mir.Copy {
		return r.reg(o.inputs[0])
	}
	if v.Type == ir.I1 {
		return r.boolean(r.machineCondition(v))
	}
	result := r.perform(o)
	r.Last().Volatile = v.Op == ir.OpTargetAccess
	switch o.op {
	case VZEROALL, VZEROUPPER, FXRSTOR, FXRSTOR64, XRSTOR, XRSTOR64, XRSTORS, XRSTORS64:
		r.Last().Clobbers = allRegisters &^ generalRegisters
	}
	if v.Type.Kind != ir.StructKind {
		return result
	}
	ops, results := r.Last().Ops, make([]mir.Operand, len(v.Type.Fields))
	for i, t := range v.Type.Fields {
		if t == ir.I1 {
			results[i] = r.boolean(conditionOf(v))
		} else {
			results[i] = mir.RegOp(ops[i].Reg)
		}
	}
	r.BindParts(v, results...)
	return mir.Operand{}
}

func conditionOf(v *ir.Value) mir.Cond { return mir.Cond(v.Arg(v.NumArgs() - 1).Uint()) }

// machineCondition sets the flags for an OpTarget of type i1.
func (r *selector) machineCondition(v *ir.Value) mir.Cond {
	r.perform(operationOf(v))
	return conditionOf(v)
}

// perform emits an operation, with each input as an immediate or in memory where the instruction allows.
func (r *selector) perform(o operation) mir.Operand {
	var room [6]mir.Operand
	args := room[:0]
	for _, d := range instructions[o.op].Operands {
		if isResult := d.Role == mir.Def && d.Kinds&mir.Register != 0; !isResult {
			args = append(args, r.input(d, o.width, o.inputs[len(args)]))
		}
	}
	return r.emitAt(o.width, o.op, args...)
}

func (r *selector) input(d mir.OperandDesc, width uint8, v *ir.Value) mir.Operand {
	if v.Op == ir.OpBitcast && v.HasOneUse() && v.Type.IsVector() && v.Arg(0).Type.IsVector() {
		v = v.Arg(0)
	}
	width = cmp.Or(d.Width, width)
	mayBeMemory := d.Kinds&mir.Memory != 0
	switch {
	case d.Kinds&mir.Immediate != 0 && v.Op == ir.OpConstInt:
		return mir.ImmOp(int64(v.Uint()))
	case d.Kinds == mir.Memory:
		return r.address(v)
	case d.Class == kreg:
		return r.mask(v)
	case mayBeMemory && r.isLoadedIntoFirstLane(v, width):
		return r.address(v.Arg(1).Pointer())
	case d.Class == xmm && classOf(v.Type) == gpr && (!mayBeMemory || !r.IsFoldableLoad(v)):
		return r.emitAt(widthOf(v.Type), MOVTOV, r.reg(v))
	case mayBeMemory:
		return r.regMemAt(width, v)
	}
	return r.reg(v)
}

// isLoadedIntoFirstLane reports whether v is a vector of so many bytes that the root may load itself.
func (r *selector) isLoadedIntoFirstLane(v *ir.Value, size uint8) bool {
	if v.Op != ir.OpTarget || !v.HasOneUse() || size > 8 {
		return false
	}
	op, _ := decodeOperation(v.Arg(0))
	return op == MOVTOV && sizeOf(v.Arg(1).Type) == size && r.IsFoldableLoad(v.Arg(1))
}
