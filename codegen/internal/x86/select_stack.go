package x86

import (
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/mir"
)

// stackAlign is the alignment of the stack pointer at a call (System V ABI 3.2.2).
const stackAlign = 16

// dynamicAlloca moves the stack pointer down, and returns space above the area for outgoing arguments.
func (r *selector) dynamicAlloca(v, count *ir.Value) mir.Operand {
	size := r.extend(count, false, 8)
	if elem := v.ElemType.Size(); elem != 1 {
		size = r.emit(IMUL, size, r.integer(elem, 8))
	}
	top := r.dynamicBottom()
	result := r.emit(AND, r.emit(SUB, top, size), mir.ImmOp(-max(v.Align(), r.F.Frame.Align, stackAlign)))
	if bottom := r.besideOutgoing(result, -1); settings.ProbesStack(r.F.IR) {
		r.emit(PROBESP, bottom)
	} else {
		r.emit(SETSP, bottom)
	}
	if slot := r.AddressSlot(v); slot != 0 {
		r.emitAt(8, MOV, mir.MemOp(slot), result)
	}
	return result
}

// dynamicBottom returns the lowest address of the space that has been allocated dynamically. It is the value of
// stacksave, so two of those bound just the blocks made between them, whose red zones AddressSanitizer has to clear.
func (r *selector) dynamicBottom() mir.Operand { return r.besideOutgoing(r.emit(GETSP), 1) }

// besideOutgoing returns base plus sign times the size of the area for outgoing arguments.
func (r *selector) besideOutgoing(base mir.Operand, sign int64) mir.Operand {
	result := r.emitAt(8, LEA, at(base, sign))
	r.outgoingUses = append(r.outgoingUses, &r.Last().Ops[1])
	return result
}

func (r *selector) frameAddress(level int64) mir.Operand {
	frame := r.emit(LEA, at(mir.RegOp(rbp), 0))
	for range level {
		frame = r.emit(MOV, at(frame, 0))
	}
	return frame
}

func (r *selector) returnAddress(level int64) mir.Operand {
	if level > 0 {
		return r.emit(MOV, at(r.frameAddress(level), 8))
	}
	return r.emit(MOV, r.incoming(mir.ByValSlot, -8, 8))
}

// incoming returns a slot at an offset among the arguments in the caller's frame.
func (r *selector) incoming(kind mir.SlotKind, offset, size int64) mir.Operand {
	ref := r.F.NewSlot(kind, size, 8)
	r.F.Slot(ref).Offset = offset
	return mir.MemOp(ref)
}
