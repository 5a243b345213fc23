package codegen

import "gocc/midend/analysis"

// Options say what code to make. The zero value is unoptimized code for a static executable.
type Options struct {
	// OptLevel is 0 to 3, and OptSize prefers small code to fast.
	OptLevel int
	OptSize  bool
	// Relocation says how the code will be linked.
	Relocation Relocation
	// CPU is x86-64, which is the default, x86-64-v2, x86-64-v3 or x86-64-v4.
	CPU string

	FramePointer, NoRedZone        bool
	FunctionSections, DataSections bool
	EmulatedTLS                    bool
	// StackClashProtection touches each page of a large frame; CFProtection marks the targets of indirect branches.
	StackClashProtection, CFProtection bool
	// IgnoreExceptions compiles an invoke as a call, instead of refusing it.
	IgnoreExceptions bool
	// CheckAllocation runs the symbolic checker on each function's register allocation.
	CheckAllocation bool
	// Ident names the compiler in the object's .comment section.
	Ident string
}

// Costs returns what the midend needs to know of the machine that the options select.
func (o Options) Costs() (analysis.Target, error) { return newTarget(o) }

// A Relocation is a model of how code is linked and loaded.
type Relocation uint8

// The relocation models.
const (
	Static Relocation = iota // an executable at a fixed address
	PIE                      // a position-independent executable
	PIC                      // a shared object
)
