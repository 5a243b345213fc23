// Package x86 is the x86-64 System V target: its instruction table, selection rules,
// calling convention, frames and assembly printer. It is the only part of the back end
// that knows the machine.
package x86

//go:generate go run ./tablegen instructions.table

import (
	"fmt"
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

const vectorBytes = legalize.VectorBits / 8

// A Config says what code to make.
type Config struct {
	CPU string
	// Optimize allows tail calls; OptSize prefers shorter code.
	Optimize, OptSize bool
	// PositionIndependent code may be loaded anywhere; Shared code may be part of a shared object.
	PositionIndependent, Shared bool

	FramePointer, NoRedZone            bool
	FunctionSections, DataSections     bool
	StackClashProtection, CFProtection bool
	Ident                              string
}

// A Target is the machine, as configured. It is immutable.
type Target struct {
	Config
	// level is the psABI's microarchitecture level: 2 adds SSE4.2 and POPCNT, and 3 AVX2, BMI, LZCNT and FMA.
	level   int
	machine *mir.Target
}

// New returns the target for a configuration.
func New(config Config) (*Target, error) {
	level := slices.Index([]string{"", "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"}, config.CPU)
	if level < 0 {
		return nil, fmt.Errorf("unknown processor %q: the choices are x86-64, x86-64-v2, x86-64-v3 and x86-64-v4", config.CPU)
	}
	return &Target{Config: config, level: max(level, 1), machine: newMachine(level >= 3)}, nil
}

// Machine returns the description of the registers and instructions.
func (t *Target) Machine() *mir.Target { return t.machine }

// ISelPrepare returns the passes that run on IR once its types are legal.
func (t *Target) ISelPrepare() []pass.FunctionPass {
	return []pass.FunctionPass{lowerVectorsPass{target: t}, demoteX87Phis{}}
}

// InstructionSelector returns the pass that fills a machine function.
func (t *Target) InstructionSelector() mir.Pass { return selectPass{target: t} }

// SSAOptimizations returns the target's passes over machine SSA.
func (*Target) SSAOptimizations() []mir.Pass { return []mir.Pass{ssaPeepholes{}} }

// FrameLowering returns the passes that lay out the frame, and add what entering and leaving the function takes.
func (t *Target) FrameLowering() mir.Pass {
	if t.level >= 3 {
		return pass.Sequence[*mir.Func, *mir.Analyses](zeroUpperPass{}, framePass{target: t})
	}
	return framePass{target: t}
}

// LateOptimizations returns the target's passes over finished code.
func (*Target) LateOptimizations() []mir.Pass { return []mir.Pass{latePeepholes{}} }

// LoadStackGuard emits code that reads the stack protector's secret, where the C library keeps it.
func (*Target) LoadStackGuard(b *ir.Builder) *ir.Value {
	asm := ir.ConstInlineAsm(ir.InlineAsm{Template: "movq %fs:40, $0", Constraints: "=r", SideEffect: true})
	return b.Call(ir.FuncType(ir.I64, nil, false), asm)
}

// isLocal reports whether code can reach g without the global offset table.
func (t *Target) isLocal(g *ir.Global) bool {
	switch {
	case g.Linkage == ir.ExternWeak:
		return false
	case g.DSOLocal || g.IsLocal() || g.Visibility != ir.DefaultVisibility:
		return true
	}
	return !t.Shared && !g.IsDeclaration() && g.Linkage != ir.AvailableExternally && g.Kind != ir.IFuncSymbol
}

// tlsModel returns the fastest model that g asks for or that the output allows.
func (t *Target) tlsModel(g *ir.Global) ir.TLSModel {
	switch {
	case g.TLS == ir.NotThreadLocal || t.Shared:
		return g.TLS
	case g.IsDeclaration() && g.Visibility == ir.DefaultVisibility:
		return max(g.TLS, ir.InitialExec)
	}
	return ir.LocalExec
}
