// Package mir is machine IR: functions made of a target's instructions.
//
// Instruction selection yields SSA form over virtual registers, with no critical
// edge. Register allocation replaces those by physical registers and stack slots.
// Throughout, a block ends in exactly one terminator, whose targets are the block's
// successors, and the condition flags are never live between blocks.
package mir

import (
	"slices"

	"gocc/ir"
	"gocc/ir/graph"
)

// A Func is a machine function.
type Func struct {
	// IR is the function that this one implements, for its name, linkage and attributes.
	IR     *ir.Func
	Target *Target
	// Blocks is in layout order, and starts with the entry.
	Blocks []*Block
	// Virtuals describes each virtual register, by [Reg.Index].
	Virtuals []Virtual
	Symbols  []Symbol
	Frame    Frame
	// Allocated says that registers have been allocated.
	Allocated bool
	// Debug is what the notes of instructions and blocks refer to. It is not kept in text.
	Debug any

	operands []Operand // a slab
}

// A Virtual describes a virtual register.
type Virtual struct {
	Class Class
	// Size is how many bytes a spill must keep. A reload clears the others.
	Size uint8
}

// A Symbol is something that the assembler or the linker gives an address.
type Symbol struct {
	Name string
	// Modifier asks for a kind of relocation, in the assembler's syntax.
	Modifier string
	// Data, if not empty, makes the symbol a constant that is emitted with the function.
	Data string
	// Fixed says that the memory at the symbol does not change while the program runs.
	Fixed bool
}

// A Block is a basic block.
type Block struct {
	// ID is the block's position in [Func.Blocks].
	ID     int32
	Instrs []Instr
	// Preds and Succs have an entry for each edge. Operand i+1 of a phi comes from Preds[i].
	Preds, Succs []*Block
	// Probs is how likely each outgoing edge is.
	Probs []float32
	// Freq estimates how often the block runs for each call of the function.
	Freq float32
	// Labels are the names under which the program takes the block's address.
	Labels []string
	// Align is the alignment in bytes of the block's code, or 0.
	Align uint8
	// Note tells debug information what the allocator has where on entry. A pass that changes what comes before makes it 0.
	Note uint32
}

// A Frame describes a function's stack frame.
type Frame struct {
	Slots []Slot
	// Outgoing is the size of the area for the arguments of calls, and Align the
	// alignment that those calls or the slots need.
	Outgoing, Align int64
	// Calls says that the function makes calls, and Dynamic that it moves the stack pointer.
	Calls, Dynamic bool
	// Pointer says that a register holds the frame's address.
	Pointer bool
	// ReturnsTwice says that the function calls one like setjmp.
	ReturnsTwice bool

	// Frame layout fills in the rest.

	// Saved is the callee-saved registers that the prologue stores.
	Saved RegSet
	// Size is how far the prologue moves the stack pointer after saving them.
	Size int64
}

// A Slot is an object in the frame.
type Slot struct {
	Kind        SlotKind
	Size, Align int64
	// Base and Offset give the slot's address once the frame is laid out. Until
	// then the Offset of an argument is its place among the caller's.
	Base   Reg
	Offset int64
	// Variables are the indices of the function's debug records that live here.
	Variables []int
}

// A SlotKind says what a slot holds.
type SlotKind uint8

// The kinds of slot.
const (
	LocalSlot SlotKind = iota
	SpillSlot
	// ArgumentSlot holds an argument, and is never written.
	ArgumentSlot
	// ByValSlot is in the caller's frame like an argument, but the program has its address.
	ByValSlot
)

// NewBlock appends an empty block.
func (f *Func) NewBlock(freq float32) *Block {
	b := &Block{ID: int32(len(f.Blocks)), Freq: freq}
	f.Blocks = append(f.Blocks, b)
	return b
}

// SetBlocks replaces the layout, and numbers the blocks again.
func (f *Func) SetBlocks(blocks []*Block) {
	f.Blocks = blocks
	for i, b := range blocks {
		b.ID = int32(i)
	}
}

// NewVirtual returns a new virtual register.
func (f *Func) NewVirtual(class Class, size uint8) Reg {
	f.Virtuals = append(f.Virtuals, Virtual{class, size})
	return VirtualReg(len(f.Virtuals) - 1)
}

// NewSlot adds a slot to the frame.
func (f *Func) NewSlot(kind SlotKind, size, align int64) Ref {
	f.Frame.Slots = append(f.Frame.Slots, Slot{Kind: kind, Size: size, Align: align})
	if kind < ArgumentSlot {
		f.Frame.Align = max(f.Frame.Align, align)
	}
	return Ref(-len(f.Frame.Slots))
}

// NewSymbol adds a symbol.
func (f *Func) NewSymbol(s Symbol) Ref {
	f.Symbols = append(f.Symbols, s)
	return Ref(len(f.Symbols))
}

// Slot returns the slot that ref names.
func (f *Func) Slot(ref Ref) *Slot { return &f.Frame.Slots[-ref-1] }

// Symbol returns the symbol that ref names.
func (f *Func) Symbol(ref Ref) *Symbol { return &f.Symbols[ref-1] }

// Operands returns a copy of ops that an instruction may keep.
func (f *Func) Operands(ops ...Operand) []Operand {
	// Slabs stay small, since half of a function's last one goes to waste.
	const minSlab, maxSlab = 32, 128
	if len(f.operands)+len(ops) > cap(f.operands) {
		f.operands = make([]Operand, 0, max(len(ops), min(max(2*cap(f.operands), minSlab), maxSlab)))
	}
	start := len(f.operands)
	f.operands = append(f.operands, ops...)
	return slices.Clip(f.operands[start:])
}

// Clone returns a copy of in with operands of its own.
func (f *Func) Clone(in *Instr) Instr {
	clone := *in
	clone.Ops = f.Operands(in.Ops...)
	return clone
}

// Desc returns the description of an instruction's opcode.
func (f *Func) Desc(in *Instr) *Desc { return &f.Target.Instrs[in.Op] }

// CFG returns the control-flow graph over block IDs.
func (f *Func) CFG() *graph.Graph {
	return graph.New(len(f.Blocks), func(id int32, succs []int32) []int32 {
		for _, succ := range f.Blocks[id].Succs {
			succs = append(succs, succ.ID)
		}
		return succs
	})
}

// Sweep removes the instructions that have been erased.
func (f *Func) Sweep() {
	for _, b := range f.Blocks {
		kept := 0
		for i := range b.Instrs {
			if b.Instrs[i].Op == Erased {
				continue
			}
			if kept != i {
				b.Instrs[kept] = b.Instrs[i]
			}
			kept++
		}
		b.Instrs = b.Instrs[:kept]
	}
}

// AddSucc appends an edge that is taken with probability prob.
func (b *Block) AddSucc(to *Block, prob float32) {
	b.Succs, b.Probs = append(b.Succs, to), append(b.Probs, prob)
	to.Preds = append(to.Preds, b)
}

// Terminator returns the block's last instruction.
func (b *Block) Terminator() *Instr { return &b.Instrs[len(b.Instrs)-1] }

// Phis returns the phis at the start of the block.
func (b *Block) Phis() []Instr {
	n := 0
	for b.Instrs[n].Op == Phi {
		n++
	}
	return b.Instrs[:n]
}
