package x86

import (
	"math"
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// prologepilog lays out the frame, and adds the code that makes and undoes it. From the top:
//
//	the caller's arguments and the return address
//	the frame pointer, if there is one, and the saved registers
//	locals, in order, and then spill slots
//	dynamic allocas
//	the arguments of calls
type framePass struct {
	pass.Required
	pass.Parallel
	shrinkWraps bool
}

func (framePass) Name() string { return "prologepilog" }

// redZone is how much a function that makes no call may use below the stack pointer.
const redZone = 128

func (p framePass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	if f.IR.Has(ir.Naked) {
		f.Frame = mir.Frame{Slots: f.Frame.Slots}
		return pass.Preserve(mir.CFG)
	}
	preserved := preservedBy(f)
	saveVectorRegisters(f, preserved&vectorRegisters)
	used := make([]bool, len(f.Frame.Slots))
	mayUseRedZone := !f.IR.Has(ir.NoRedZone)
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			in := &b.Instrs[i]
			f.Frame.Saved |= in.Writes() & preserved & generalRegisters
			if in.Op == ASM || in.Op == ASMGOTO {
				mayUseRedZone = false // the assembly may push
			}
			for j := range in.Ops {
				if ref := in.Ops[j].Ref; ref.IsSlot() {
					used[-ref-1] = true
				}
			}
		}
	}
	layOut(f, used, mayUseRedZone)
	switch {
	case f.Frame.Pointer:
		insertFrame(f, nil)
	case f.Frame.Saved != 0 || f.Frame.Size != 0:
		insertFrame(f, p.framelessBlocks(f))
	default:
		return pass.Preserve(mir.CFG)
	}
	rewrite(f, isFramePseudo, (*codeWriter).expandFramePseudo)
	return pass.PreserveNone()
}

// saveVectorRegisters keeps in slots those of the given registers that f changes. They cannot be pushed.
func saveVectorRegisters(f *mir.Func, preserved mir.RegSet) {
	if preserved == 0 {
		return
	}
	var changed mir.RegSet
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			changed |= b.Instrs[i].Writes()
		}
	}
	move := func(to, from mir.Operand) mir.Instr {
		return mir.Instr{Op: MOVUPS, Width: xmmBytes, Ops: f.Operands(to.As(mir.Def), from), Loc: f.IR.Loc}
	}
	for reg := range (changed & preserved).All() {
		slot := mir.MemOp(f.NewSlot(mir.SpillSlot, xmmBytes, 8))
		f.Blocks[0].Instrs = slices.Insert(f.Blocks[0].Instrs, 0, move(slot, mir.RegOp(reg)))
		for _, b := range f.Blocks {
			if leavesFunction(b.Terminator().Op) {
				b.Instrs = slices.Insert(b.Instrs, len(b.Instrs)-1, move(mir.RegOp(reg), slot))
			}
		}
	}
}

// trustedAlign returns the alignment that f may take its caller's stack pointer to have.
func trustedAlign(f *ir.Func) int64 {
	if settings.RealignsStack(f) {
		return 8
	}
	return stackAlign
}

// isRealigned reports whether f's prologue rounds the stack pointer down.
func isRealigned(f *mir.Func) bool { return max(f.Frame.Align, stackAlign) > trustedAlign(f.IR) }

func layOut(f *mir.Func, used []bool, mayUseRedZone bool) {
	frame := &f.Frame
	pushed := int64(8 + 8*frame.Saved.Len()) // with the return address
	if frame.Pointer {
		frame.Saved &^= mir.SetOf(rbp)
		pushed = int64(16 + 8*frame.Saved.Len())
	}
	// Depths are measured down from where the stack pointer was before the call, which is aligned.
	depth := pushed
	for _, kind := range [...]mir.SlotKind{mir.LocalSlot, mir.SpillSlot} {
		for i := range frame.Slots {
			if s := &frame.Slots[i]; s.Kind == kind && used[i] {
				depth = alignUp(depth+max(s.Size, 1), s.Align)
				s.Offset = -depth
			}
		}
	}
	realigned := isRealigned(f)
	switch {
	case frame.Calls || frame.Dynamic || realigned:
		depth = alignUp(depth+frame.Outgoing, max(frame.Align, stackAlign))
	case mayUseRedZone:
		depth = max(alignUp(depth, 8)-redZone, pushed)
	default:
		depth = alignUp(depth, 8)
	}
	frame.Size = depth - pushed
	if depth > math.MaxInt32/2 {
		pass.Fail(f.IR.Loc, "the stack frame of %s is %d bytes, and the limit is 1 GiB", f.IR.Name(), depth)
	}
	for i := range frame.Slots {
		s := &frame.Slots[i]
		if !used[i] && s.Kind < mir.ArgumentSlot {
			s.Variables = nil // it has no space
		}
		if used[i] && frame.Dynamic && s.Kind == mir.SpillSlot && s.Align > trustedAlign(f.IR) {
			pass.Fail(f.IR.Loc, "%s cannot realign its stack, since it has both an array of variable length and vectors to spill", f.IR.Name())
		}
		// Realigning only moves the stack pointer down, and the locals with it.
		if frame.Pointer && (s.Kind >= mir.ArgumentSlot || !realigned || frame.Dynamic) {
			s.Base, s.Offset = rbp, s.Offset+16
		} else {
			s.Base, s.Offset = rsp, s.Offset+depth
		}
	}
}
