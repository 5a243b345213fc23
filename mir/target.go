package mir

// A Target describes a machine's registers and instructions.
type Target struct {
	// Instrs is indexed by opcode, and starts with [GenericInstrs].
	Instrs []Desc
	// Regs and Conds name the physical registers and the conditions.
	Regs, Conds []string
	Classes     []RegClass
	CalleeSaved RegSet
	// FramePointer is not allocated in a function whose frame has a pointer.
	FramePointer Reg
	// StackAlign is the most alignment that a slot can have at no cost.
	StackAlign int64
	// Adopt, if set, is given each function that [Parse] has read, before it is verified. It may give the
	// function another Target that has the same tables, and brings one of an earlier version up to date.
	Adopt func(f *Func, version int) error
}

// A Class is an index into [Target.Classes].
type Class uint8

// A RegClass is a set of interchangeable registers.
type RegClass struct {
	Name string
	// Size is the size of a register in bytes.
	Size uint8
	// Order lists the allocatable registers, the cheapest first.
	Order []Reg
}

// An Opcode is an index into [Target.Instrs].
type Opcode uint16

// The opcodes that every target has.
const (
	Erased Opcode = iota
	// Phi defines operand 0 as operand i+1 when control comes from predecessor i.
	Phi
	// Copy moves operand 1 to operand 0. Either may be memory, but not both.
	Copy
	// Entry defines the values that arrive at the start of its block in fixed registers.
	Entry
	// Jump goes to the only successor.
	Jump
	// Unreachable ends a block whose end is never reached.
	Unreachable
	// FirstTargetOpcode is the first opcode that the target defines.
	FirstTargetOpcode
)

// GenericInstrs returns the descriptions of the opcodes that every target has.
func GenericInstrs() []Desc {
	return []Desc{
		Erased:      {Name: "ERASED"},
		Phi:         {Name: "PHI", Traits: Variadic},
		Copy:        {Name: "COPY", Traits: Pseudo, Operands: []OperandDesc{{Role: Def, Kinds: Register | Memory}, {Kinds: Register | Memory}}},
		Entry:       {Name: "ENTRY", Traits: Variadic | Effect | Silent},
		Jump:        {Name: "JUMP", Traits: Terminator | Pseudo},
		Unreachable: {Name: "UNREACHABLE", Traits: Terminator | Silent},
	}
}

// A Desc describes an opcode.
type Desc struct {
	Name string
	// Spelling is the instruction's template in the assembler's syntax.
	Spelling string
	Operands []OperandDesc
	Traits   Traits
	// Cost is about the latency in cycles.
	Cost uint8
	// Barred is the registers that the instruction cannot name, though they are in the classes of its operands.
	Barred RegSet
}

// An OperandDesc describes an operand of an opcode. However many may be memory,
// an instruction has one place in memory at most.
type OperandDesc struct {
	Role  Role
	Kinds Kind
	Class Class
	// Width is the operand's size in bytes, or 0 if that is the instruction's width.
	Width uint8
	Fixed Reg
}

// Traits is a set of facts about an opcode.
type Traits uint16

// The traits.
const (
	Terminator Traits = 1 << iota
	// Indirect marks a terminator that jumps to a computed address.
	Indirect
	Call
	// Effect marks an instruction that does more than its operands say.
	Effect
	// Traps marks one that faults on some operands.
	Traps
	ReadsFlags
	WritesFlags
	// Commutes says that operands 1 and 2 may be exchanged, if any condition is inverted too.
	Commutes
	// Move marks one that only copies operand 1 to operand 0.
	Move
	// Variadic says that operands may follow the described ones.
	Variadic
	// Unique marks one that must not be duplicated.
	Unique
	// Pseudo marks one that a later pass replaces by the machine's own instructions.
	Pseudo
	// Silent marks one that takes no bytes: a marker, or a directive to the assembler.
	Silent
)

// Is reports whether the opcode has one of traits.
func (d *Desc) Is(traits Traits) bool { return d.Traits&traits != 0 }

// OperandWidth returns the size in bytes of an instruction's described operand i.
func (d *Desc) OperandWidth(in *Instr, i int) uint8 {
	if w := d.Operands[i].Width; w != 0 {
		return w
	}
	return in.Width
}

// HasEffects reports whether an instruction does more than compute its results and the flags.
func (f *Func) HasEffects(in *Instr) bool {
	if in.Volatile || f.Desc(in).Is(Terminator|Call|Effect) {
		return true
	}
	return len(in.Ops) > 0 && in.Ops[0].IsDef() && !in.Ops[0].Reg.IsVirtual() || f.Stores(in)
}

// Stores reports whether an instruction may write memory.
func (f *Func) Stores(in *Instr) bool {
	return in.Volatile || f.Desc(in).Is(Call|Effect) || len(in.Ops) > 0 && in.Ops[0].Kind == Memory && in.Ops[0].IsDef()
}

// IsInvariant reports whether a place in memory can always be read, and always holds the same.
func (f *Func) IsInvariant(o *Operand) bool {
	if o.Reg != NoReg || o.Index != NoReg {
		return false
	}
	return o.Ref.IsSymbol() && (f.Symbol(o.Ref).Data != "" || f.Symbol(o.Ref).Fixed) ||
		o.Ref.IsSlot() && f.Slot(o.Ref).Kind == ArgumentSlot
}

// IsConstant reports whether an instruction computes one register from nothing
// that changes, and leaves the flags alone, so that it can be repeated anywhere.
func (f *Func) IsConstant(in *Instr) bool {
	if len(in.Ops) == 0 || !in.Ops[0].DefinesReg() || in.Op == Phi || f.Desc(in).Is(ReadsFlags|WritesFlags) || f.HasEffects(in) {
		return false
	}
	for i := 1; i < len(in.Ops); i++ {
		o := &in.Ops[i]
		if o.Reg != NoReg || o.Index != NoReg || o.Kind == Memory && o.Role != Address && !f.IsInvariant(o) {
			return false
		}
	}
	return true
}

// FlagsLive appends to live, for each instruction of b, whether something reads the flags as it leaves them.
func (f *Func) FlagsLive(b *Block, live []bool) []bool {
	start := len(live)
	live = append(live, make([]bool, len(b.Instrs))...)
	for i := len(b.Instrs) - 1; i > 0; i-- {
		d := f.Desc(&b.Instrs[i])
		live[start+i-1] = d.Is(ReadsFlags) || live[start+i] && !d.Is(WritesFlags)
	}
	return live
}
