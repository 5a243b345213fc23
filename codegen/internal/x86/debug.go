package x86

import (
	"slices"

	"gocc/codegen/internal/dwarf"
	"gocc/mir"
)

// DebugTarget returns what debug information needs to know of the machine.
func (*Target) DebugTarget() dwarf.Target {
	return dwarf.Target{
		Register: dwarfNumber, FrameOffset: frameOffset, Constant: constantOf, Symbol: symbolName, TLSOffset: "@dtpoff",
		IsTailCall: func(in *mir.Instr) bool { return leavesFunction(in.Op) && in.Op != RET },
	}
}

// dwarfNumber follows System V ABI 3.6.2.
func dwarfNumber(r mir.Reg) int {
	const firstLower, firstUpper = 17, 67
	switch {
	case lowerVectorRegisters.Has(r):
		return firstLower + int(r-xmm0)
	case upperVectorRegisters.Has(r):
		return firstUpper + int(r-xmm0-16)
	}
	return slices.Index([]mir.Reg{rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8, r9, r10, r11, r12, r13, r14, r15}, r)
}

func frameOffset(f *mir.Func, slot *mir.Slot) (int64, bool) {
	if slot.Base == rbp {
		return slot.Offset - 16, true // past the saved frame pointer and the return address
	}
	return slot.Offset - f.Frame.Size - int64(8+8*f.Frame.Saved.Len()), !f.Frame.Pointer
}

func constantOf(in *mir.Instr) (int64, bool) {
	if in.Op == MOV && in.Ops[1].Kind == mir.Immediate && in.Ops[1].Ref == 0 {
		if in.Width == 4 {
			return int64(uint32(in.Ops[1].Imm)), true // the upper half is cleared
		}
		return in.Ops[1].Imm, true
	}
	return 0, in.Op == ZERO
}
