package codegen

import (
	"gocc/codegen/internal/dwarf"
	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/prepare"
	"gocc/codegen/internal/x86"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// A target is all that the pipeline knows of a family of machines: the hooks that it fills.
type target interface {
	// subtarget returns the machine for f, and Machine the registers and instructions of a function that chooses none.
	subtarget(f *ir.Func) subtarget
	Machine() *mir.Target
	WithProcessor(attrs ir.StringAttrs) (ir.StringAttrs, error)
	Costs() analysis.MachineTarget

	IntrinsicLowering() pass.FunctionPass
	ISelPrepare() []pass.FunctionPass
	InstructionSelector() mir.Pass
	SSAOptimizations() []mir.Pass
	FrameLowering() []mir.Pass
	LoopAlign() uint8
	LateOptimizations() []mir.Pass
	Finishing() []mir.Pass

	DebugTarget() dwarf.Target
	AppendHeader(out []byte, m *ir.Module) []byte
	AppendFunction(out []byte, f *mir.Func, index int, debug *dwarf.Func, marks *[]mir.Mark) []byte
	AppendTrailer(out []byte, m *ir.Module) []byte
}

// A subtarget is one machine of the family, with the features that one function may use.
type subtarget interface {
	prepare.Target
	legalize.Target
	Machine() *mir.Target
}

type x86Target struct{ *x86.Target }

func (t x86Target) subtarget(f *ir.Func) subtarget { return t.For(f) }

func newTarget(o Options) (target, error) {
	t, err := x86.New(o.targetConfig())
	return x86Target{t}, err
}

func (o Options) targetConfig() x86.Config {
	return x86.Config{
		CPU: o.CPU, Features: o.Features, Optimize: o.OptLevel > 0 && !o.OptDebug, WeighsBlocks: o.OptLevel > 0,
		FunctionSections: o.FunctionSections, DataSections: o.DataSections, TLSDescriptors: o.TLSDescriptors, Ident: o.Ident,
	}
}
