package codegen

import (
	"cmp"
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/midend/analysis"
)

// Options say what code to make. The zero value is unoptimized code for a static executable.
//
// Those that LLVM's IR has a place for are only defaults: the back end reads them from the attributes
// of each function and the flags of the module, where [Options.Record] puts them if they are not there.
type Options struct {
	// OptLevel is 0 to 3, and OptSize prefers small code to fast.
	OptLevel int
	OptSize  bool
	// Relocation says how the code will be linked.
	Relocation Relocation
	// CPU names a processor, or a level from x86-64, which is the default, to x86-64-v4; "native" is this machine.
	// Features adds to it and takes from it, as in "+avx2,-fma".
	CPU, Features string
	// VectorWidth is the most bits that the vectorizers may put in a register, or 0 for the machine's own choice.
	VectorWidth int

	FramePointer, NoRedZone        bool
	FunctionSections, DataSections bool
	EmulatedTLS                    bool
	// StackClashProtection touches each page of a large frame; CFProtection marks the targets of indirect branches.
	StackClashProtection, CFProtection bool
	// BranchProtection and ReturnProtection are the two halves of CFProtection.
	BranchProtection, ReturnProtection bool
	// StackProtectorBuffer is the size from which an array of characters gets a canary under ssp; 0 stands for 8.
	StackProtectorBuffer int
	// ZeroRegisters says which registers a function clears as it returns, as -fzero-call-used-regs does.
	ZeroRegisters string
	// NoPLT calls the functions of other shared objects through the global offset table.
	NoPLT, NoJumpTables bool
	// SemanticInterposition assumes nothing of a definition that another shared object could replace.
	SemanticInterposition bool
	// RealignStack does not trust callers to have aligned the stack.
	RealignStack bool
	// MediumCodeModel keeps large variables apart, so that there may be more than 2 GiB of them.
	MediumCodeModel bool
	// TLSDescriptors reaches thread-local variables in the dialect gnu2.
	TLSDescriptors bool
	// FunctionAlign and LoopAlign are powers of two, or 0 for the machine's own choice. That of loops is at most 128.
	FunctionAlign, LoopAlign int
	// DwarfVersion is 2 to 5, or 0 to leave that to the module.
	DwarfVersion int
	// OptDebug keeps the code of each statement together and in order, for -Og.
	OptDebug bool
	// SplitDwarfFile, if set, is the name of the file that the .dwo sections of the assembly are to be moved to.
	SplitDwarfFile string
	// IgnoreExceptions compiles an invoke as a call, so that no exception is caught or cleaned up after.
	IgnoreExceptions bool
	// CheckAllocation runs the symbolic checker on each function's register allocation.
	CheckAllocation bool
	// RegisterLimit, unless it is 0, is how many registers of each class values may be given. It should be 4 or more.
	// What the machine or the ABI puts in a certain register still goes there.
	RegisterLimit int
	// Ident names the compiler in the object's .comment section.
	Ident string
}

// Costs returns what the midend needs to know of the machine that the options select.
func (o Options) Costs() (analysis.Target, error) {
	t, err := newTarget(o)
	if err != nil {
		return nil, err
	}
	return t.Costs(), nil
}

// Processor returns the attributes "target-cpu" and "target-features" of a function that asks for cpu, unless
// that is empty, and for features beyond those of the options. The second attribute lists all that they imply.
func (o Options) Processor(cpu, features string) (ir.StringAttrs, error) {
	o.CPU, o.Features = cmp.Or(cpu, o.CPU), o.Features+","+features
	return o.targetConfig().WithProcessor(ir.StringAttrs{})
}

// A Relocation is a model of how code is linked and loaded.
type Relocation uint8

// The relocation models.
const (
	Static Relocation = iota // an executable at a fixed address
	PIE                      // a position-independent executable
	PIC                      // a shared object
)

// relocationOf returns the model that m's flags ask for.
func relocationOf(m *ir.Module) Relocation {
	switch {
	case settings.MayBeShared(m):
		return PIC
	case settings.IsPositionIndependent(m):
		return PIE
	}
	return Static
}

// SetRelocation makes m's flags ask for a model.
func SetRelocation(m *ir.Module, model Relocation) {
	const largeTables = 2 // -fPIC, and not -fpic, which is the same on x86-64
	m.Flags = slices.DeleteFunc(m.Flags, func(flag ir.ModuleFlag) bool { return flag.Key == settings.PICLevel || flag.Key == settings.PIELevel })
	if model != Static {
		m.SetFlag(ir.ModuleFlag{Key: settings.PICLevel, Value: largeTables, Merge: ir.MergeMin})
	}
	if model == PIE {
		m.SetFlag(ir.ModuleFlag{Key: settings.PIELevel, Value: largeTables, Merge: ir.MergeMax})
	}
}
