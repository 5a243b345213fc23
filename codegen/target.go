package codegen

import (
	"gocc/codegen/internal/dwarf"
	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/x86"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// A target is all that the pipeline knows of a machine: the hooks that it fills.
type target interface {
	analysis.Target
	legalize.Target
	Machine() *mir.Target
	FitsResultRegisters(*ir.Type) bool
	LoadStackGuard(*ir.Builder) *ir.Value

	ISelPrepare() []pass.FunctionPass
	InstructionSelector() mir.Pass
	SSAOptimizations() []mir.Pass
	FrameLowering() mir.Pass
	LateOptimizations() []mir.Pass

	DebugTarget() dwarf.Target
	AppendHeader(out []byte, m *ir.Module) []byte
	AppendFunction(out []byte, f *mir.Func, index int, debug *dwarf.Func, marks *[]mir.Mark) []byte
	AppendTrailer(out []byte, m *ir.Module) []byte
}

func newTarget(o Options) (target, error) {
	return x86.New(x86.Config{
		CPU: o.CPU, Optimize: o.OptLevel > 0, OptSize: o.OptSize,
		PositionIndependent: o.Relocation != Static, Shared: o.Relocation == PIC,
		FramePointer: o.FramePointer, NoRedZone: o.NoRedZone, FunctionSections: o.FunctionSections, DataSections: o.DataSections,
		StackClashProtection: o.StackClashProtection, CFProtection: o.CFProtection, Ident: o.Ident,
	})
}
