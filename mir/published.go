package mir

import "gocc/ir"

// This file is what machine passes publish to instrumentation. It holds only during the callback.

// An Allocation says where the register allocator put the values of a function that it is about to rewrite.
type Allocation []LiveRange

// A LiveRange is a stretch of instructions, in layout order, over which a virtual register stays in one place.
type LiveRange struct {
	Value    Reg
	Place    Reg // NoReg for the stack
	From, To *Instr
	Slot     Ref // which, if it is on the stack
}

// A Listing is the assembly of a function.
type Listing struct {
	Text  []byte
	Marks []Mark
}

// A Mark says that the text from an offset on comes from a place in the source.
type Mark struct {
	Offset int
	Loc    ir.Loc
}
