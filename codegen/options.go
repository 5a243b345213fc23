package codegen

import (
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
	// CPU names a processor, or a level from x86-64, which is the default, to x86-64-v4.
	// Features adds to it and takes from it, as in "+avx2,-fma".
	CPU, Features string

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
func (o Options) Costs() (analysis.Target, error) {
	t, err := newTarget(o)
	if err != nil {
		return nil, err
	}
	return t.Costs(), nil
}

// ProcessorAttrs returns the attributes "target-cpu" and "target-features" for
// the machine that the options select. The latter lists all that it implies.
func (o Options) ProcessorAttrs() (ir.StringAttrs, error) {
	t, err := newTarget(o)
	if err != nil {
		return ir.StringAttrs{}, err
	}
	return t.WithProcessor(ir.StringAttrs{})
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
