package x86

import (
	"gocc/codegen/internal/settings"
	"gocc/mir"
)

// This file spells out PROLOGUE, EPILOGUE and PROBESP. After each step that moves the
// stack pointer or saves a register, a CFI instruction tells the unwinder so.

// pageSize is the most that the stack pointer may move untouched without risk of passing the guard page.
const pageSize = 4096

var stackPointer, framePointer = mir.RegOp(rsp), mir.RegOp(rbp)

func (w *codeWriter) moveStackPointer(op mir.Opcode, by int64) {
	w.write(op, 8, stackPointer, stackPointer, mir.ImmOp(by))
}

func (w *codeWriter) touchStack() {
	top := at(stackPointer, 0)
	w.write(OR, 8, top, top, mir.ImmOp(0))
}

// describeDepth says how far the stack pointer is below the CFA, unless the unwinder goes by the frame pointer.
func (w *codeWriter) describeDepth(depth int64) {
	if !w.f.Frame.Pointer {
		w.write(CFI_OFFSET, 0, mir.ImmOp(depth))
	}
}

func isFramePseudo(op mir.Opcode) bool { return op == PROLOGUE || op == EPILOGUE || op == PROBESP }

func (w *codeWriter) expandFramePseudo(in *mir.Instr) {
	switch in.Op {
	case PROLOGUE:
		w.prologue()
	case EPILOGUE:
		w.epilogue()
	case PROBESP:
		w.probeDownTo(in.Ops[0])
	}
}

func (w *codeWriter) prologue() {
	frame, depth := &w.f.Frame, int64(8) // the return address
	if frame.Pointer {
		depth += 8
		w.write(PUSH, 8, framePointer)
		w.write(CFI_OFFSET, 0, mir.ImmOp(depth))
		w.write(CFI_SAVED, 0, framePointer, mir.ImmOp(-depth))
		w.write(MOV, 8, framePointer, stackPointer)
		w.write(CFI_REGISTER, 0, framePointer)
	}
	for r := range frame.Saved.All() {
		depth += 8
		w.write(PUSH, 8, mir.RegOp(r))
		w.describeDepth(depth)
		w.write(CFI_SAVED, 0, mir.RegOp(r), mir.ImmOp(-depth))
	}
	if frame.Size != 0 {
		w.allocate(frame.Size, depth)
		w.describeDepth(depth + frame.Size)
	}
	if isRealigned(w.f) {
		w.realign(max(frame.Align, stackAlign))
	}
}

func (w *codeWriter) scratch() mir.Operand { return mir.RegOp(conventionOf(w.f.IR).scratch) }

// realign rounds the stack pointer down. Together with what the frame has left untouched, that may pass a page.
func (w *codeWriter) realign(align int64) {
	if !settings.ProbesStack(w.f.IR) || w.f.Frame.Size%pageSize+align <= pageSize {
		w.moveStackPointer(AND, -align)
		return
	}
	bottom := w.scratch()
	w.write(MOV, 8, bottom, stackPointer)
	w.write(AND, 8, bottom, bottom, mir.ImmOp(-align))
	w.probeDownTo(bottom)
}

// allocate moves the stack pointer, which is at the given depth, down by size.
func (w *codeWriter) allocate(size, depth int64) {
	switch {
	case size == 8:
		w.write(PUSH, 8, mir.RegOp(rax)) // which is shorter than subtracting
	case size >= pageSize && settings.ProbesStack(w.f.IR):
		w.probePages(size&^(pageSize-1), depth)
		w.moveStackPointer(SUB, size%pageSize)
	default:
		w.moveStackPointer(SUB, size)
	}
}

// probePages moves the stack pointer down by whole pages, touching each. Such a frame is
// made on entry, where the scratch register holds nothing. The unwinder goes by that while the loop runs.
func (w *codeWriter) probePages(size, depth int64) {
	bottom := w.scratch()
	w.write(LEA, 8, bottom, at(stackPointer, -size))
	if !w.f.Frame.Pointer {
		w.write(CFI_CFA, 0, bottom, mir.ImmOp(depth+size))
	}
	w.repeat(condNE, func() {
		w.moveStackPointer(SUB, pageSize)
		w.touchStack()
		w.write(CMP, 8, stackPointer, bottom)
	})
	if !w.f.Frame.Pointer {
		w.write(CFI_REGISTER, 0, stackPointer)
	}
}

// probeDownTo moves the stack pointer to bottom, touching each page on the way. Its function has a frame pointer.
// It leaves less than a page untouched, so that the next call's push cannot pass a guard page either.
func (w *codeWriter) probeDownTo(bottom mir.Operand) {
	w.repeat(condAE, func() {
		w.touchStack()
		w.moveStackPointer(SUB, pageSize)
		w.write(CMP, 8, stackPointer, bottom)
	})
	w.write(SETSP, 8, bottom)
}

func (w *codeWriter) epilogue() {
	frame := &w.f.Frame
	depth := int64(8 + 8*frame.Saved.Len())
	switch {
	case frame.Dynamic || isRealigned(w.f):
		// Only the frame pointer knows where the saved registers are.
		w.write(LEA, 8, stackPointer, at(framePointer, 8-depth))
	case frame.Size != 0:
		w.moveStackPointer(ADD, frame.Size)
		w.describeDepth(depth)
	}
	for r := r15; r >= rax; r-- {
		if frame.Saved.Has(r) {
			depth -= 8
			w.write(POP, 8, mir.RegOp(r))
			w.describeDepth(depth)
		}
	}
	if frame.Pointer {
		w.write(POP, 8, framePointer)
		w.write(CFI_CFA, 0, stackPointer, mir.ImmOp(8))
	}
}
