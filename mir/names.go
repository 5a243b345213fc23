package mir

import (
	"fmt"
	"slices"
)

// Opcode returns the opcode that has a name in the text of machine IR, such as "ADD", if there is one.
func (t *Target) Opcode(name string) (Opcode, bool) {
	i := slices.IndexFunc(t.Instrs, func(d Desc) bool { return d.Name == name })
	return Opcode(max(i, 0)), i >= 0
}

// namingTarget is set as the program starts, and nothing changes it after that.
var namingTarget func() *Target

// SetNamingTarget chooses whose names of opcodes and registers the String methods use, since an
// instruction does not know its function. Package codegen calls it as the program starts; nothing else need.
func SetNamingTarget(target func() *Target) { namingTarget = target }

// String returns the instruction as [Func.Format] does, but for what only its function
// knows: it leaves out the classes of virtual registers, and gives symbols by number.
func (in Instr) String() string {
	if namingTarget == nil {
		return fmt.Sprintf("opcode %d", in.Op)
	}
	return (&Func{Target: namingTarget()}).Format(&in)
}

// String returns the register as [Func.FormatReg] does.
func (r Reg) String() string {
	if namingTarget == nil || !r.IsVirtual() && int(r) >= len(namingTarget().Regs) {
		return fmt.Sprintf("register %d", r)
	}
	return (&Func{Target: namingTarget()}).FormatReg(r)
}

// String returns the block's name in the text of machine IR, such as "bb.2".
func (b *Block) String() string { return fmt.Sprint("bb.", b.ID) }
