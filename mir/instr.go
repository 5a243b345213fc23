package mir

import (
	"iter"
	"math/bits"

	"gocc/ir"
)

// An Instr is a machine instruction.
type Instr struct {
	Op Opcode
	// Width is the size in bytes of the data, or of each lane of a vector.
	Width uint8
	// Cond is the condition under which an instruction that reads the flags acts.
	Cond Cond
	// Volatile keeps the instruction where it is, and as it is.
	Volatile bool
	// Clobbers is the registers that the instruction destroys besides its results.
	Clobbers RegSet
	// Ops lists the results first.
	Ops []Operand
	Loc ir.Loc
	// Note tells debug information which statement the instruction belongs to, and where its results go. It may be 0.
	// A pass that moves an instruction away from its statement, or changes where its results go, makes it so.
	Note uint32
}

// A Cond is one of the target's conditions. They come in pairs, each the inverse of the other.
type Cond uint8

// Inverse returns the condition that holds exactly when c does not.
func (c Cond) Inverse() Cond { return c ^ 1 }

// A Reg is a register. The target numbers its physical registers from 1.
type Reg uint32

// NoReg is no register.
const NoReg Reg = 0

const firstVirtual Reg = 64

// VirtualReg returns the virtual register with the given index.
func VirtualReg(index int) Reg { return firstVirtual + Reg(index) }

// IsVirtual reports whether r is a virtual register.
func (r Reg) IsVirtual() bool { return r >= firstVirtual }

// Index returns the position of a virtual register in side tables.
func (r Reg) Index() int { return int(r - firstVirtual) }

// A RegSet is a set of physical registers.
type RegSet uint64

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) RegSet {
	var s RegSet
	for _, r := range regs {
		s |= 1 << r
	}
	return s
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Reg) bool { return s>>r&1 != 0 }

// Len returns the number of registers in the set.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the registers in increasing order.
func (s RegSet) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for s != 0 && yield(Reg(bits.TrailingZeros64(uint64(s)))) {
			s &= s - 1
		}
	}
}

// A Ref names one of a function's symbols or slots. Zero names nothing.
type Ref int32

// IsSlot reports whether r names a slot.
func (r Ref) IsSlot() bool { return r < 0 }

// IsSymbol reports whether r names a symbol.
func (r Ref) IsSymbol() bool { return r > 0 }

// An Operand is a register, an immediate or a place in memory.
type Operand struct {
	Kind Kind
	Role Role
	// Fixed is the physical register that a virtual one must be in at this instruction.
	Fixed uint8
	// Tie is, for a Tied operand, the position of the result that shares its place.
	Tie uint8
	// Memory is at Ref + Reg + Index*Scale + Imm. An immediate is Ref + Imm.
	// For a register, Imm holds its [Operand.Choices].
	Scale      uint8
	Reg, Index Reg
	Ref        Ref
	Imm        int64
}

// A Kind says what an operand is.
type Kind uint8

// The kinds of operand. They are bits, so that a description can list several.
const (
	// Undefined is the operand of a phi whose value does not matter.
	Undefined Kind = 0
	Register  Kind = 1 << (iota - 1)
	Immediate
	Memory
)

// A Role says what an instruction does with an operand. The registers that form
// an address are only read, whatever the role.
type Role uint8

// The roles.
const (
	Use Role = iota
	// Tied is read, and must be in the same place as a result.
	Tied
	// Address is memory that is not accessed.
	Address
	Def
	// EarlyDef is written before the other operands have been read.
	EarlyDef
)

// RegOp returns a register operand.
func RegOp(r Reg) Operand { return Operand{Kind: Register, Reg: r} }

// ImmOp returns an immediate operand.
func ImmOp(n int64) Operand { return Operand{Kind: Immediate, Imm: n} }

// MemOp returns the memory at a symbol or slot.
func MemOp(ref Ref) Operand { return Operand{Kind: Memory, Ref: ref} }

// As returns the operand with another role.
func (o Operand) As(role Role) Operand {
	o.Role = role
	return o
}

// In returns the operand, constrained to a physical register.
func (o Operand) In(r Reg) Operand {
	o.Fixed = uint8(r)
	return o
}

// Among returns the operand, constrained to whichever of a set of physical registers the allocator picks.
func (o Operand) Among(choices RegSet) Operand {
	o.Imm = int64(choices)
	return o
}

// Choices returns the set that [Operand.Among] gave a register operand, which is otherwise empty.
func (o *Operand) Choices() RegSet {
	if o.Kind != Register {
		return 0
	}
	return RegSet(o.Imm)
}

// Plus returns the memory that is offset bytes further on.
func (o Operand) Plus(offset int64) Operand {
	o.Imm += offset
	return o
}

// IsDef reports whether the operand is written.
func (o *Operand) IsDef() bool { return o.Role >= Def }

// DefinesReg reports whether the operand is a register that is written.
func (o *Operand) DefinesReg() bool { return o.Kind == Register && o.Role >= Def }

// Reads yields each place in the instruction that names a register which it reads.
func (in *Instr) Reads() iter.Seq[*Reg] {
	return func(yield func(*Reg) bool) {
		for i := range in.Ops {
			o := &in.Ops[i]
			if o.Reg != NoReg && !o.DefinesReg() && !yield(&o.Reg) || o.Index != NoReg && !yield(&o.Index) {
				return
			}
		}
	}
}

// Writes returns the physical registers that the instruction changes.
func (in *Instr) Writes() RegSet {
	set := in.Clobbers
	for i := range in.Ops {
		if o := &in.Ops[i]; o.DefinesReg() && !o.Reg.IsVirtual() {
			set |= 1 << o.Reg
		}
	}
	return set
}

// Access returns the operand through which the instruction accesses memory, or
// nil. If it both reads and writes there, the operand is the written one.
func (in *Instr) Access() *Operand {
	for i := range in.Ops {
		if o := &in.Ops[i]; o.Kind == Memory && o.Role != Address {
			return o
		}
	}
	return nil
}

// Commute exchanges operands 1 and 2 of an instruction that allows it.
func (f *Func) Commute(in *Instr) {
	a, b := &in.Ops[1], &in.Ops[2]
	*a, *b = b.As(a.Role), a.As(b.Role)
	if f.Desc(in).Is(ReadsFlags) {
		in.Cond = in.Cond.Inverse()
	}
}

// Erase marks the instruction for [Func.Sweep].
func (in *Instr) Erase() { in.Op, in.Ops, in.Clobbers, in.Volatile, in.Note = Erased, nil, 0, false, 0 }
