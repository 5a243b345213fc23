// Package codegen is the back end: it turns a module of IR into x86-64 assembly.
//
// A [PassBuilder] builds the pipeline in the stages of LLVM's CodeGenPassBuilder. Passes
// over IR prepare each function; then a machine-function pass manager selects its
// instructions, optimizes them, allocates registers and prints it.
package codegen

import (
	"io"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/machine"
	"gocc/codegen/internal/prepare"
	"gocc/codegen/internal/regalloc"
	"gocc/ir/pass"
	"gocc/mir"
)

// A PassBuilder builds the back end's pipeline.
type PassBuilder struct {
	options Options
	target  target
}

// NewPassBuilder returns a builder for the given options.
func NewPassBuilder(options Options) *PassBuilder { return &PassBuilder{options: options} }

// BuildPipeline returns the pass that compiles a module, and streams its assembly to w.
// The pass may be run once. It leaves the module fit for nothing else.
func (b *PassBuilder) BuildPipeline(w io.Writer) (pass.ModulePass, error) {
	var err error
	if b.target, err = newTarget(b.options); err != nil {
		return nil, err
	}
	printer := &asmPrinter{target: b.target, w: w}
	pipeline := new(pass.ModuleManager)
	if b.options.EmulatedTLS {
		pipeline.Add(prepare.LowerEmulatedTLS{})
	}
	pipeline.Add(
		// These finish first everywhere, since one function may have the address of another's block.
		pass.ForEachFunction(b.iselPasses()),
		beginAssembly{printer: printer},
		forEachMachineFunction(b.target.Machine(), b.machinePasses(), printFunction{printer: printer}),
		endAssembly{printer: printer},
	)
	return pipeline, nil
}

func (b *PassBuilder) optimizes() bool { return b.options.OptLevel > 0 }

// iselPasses returns the passes over IR.
func (b *PassBuilder) iselPasses() *pass.FunctionManager {
	passes := new(pass.FunctionManager)
	passes.Add(prepare.RemoveUnreachable{}, prepare.LowerIntrinsics{}, prepare.ExpandAtomics{}, prepare.MergeIndirectBranches{}, prepare.LowerSwitch{})
	if b.optimizes() {
		passes.Add(prepare.DivideByConstants{}, prepare.CodeGenPrepare{})
	}
	passes.Add(
		prepare.LowerInvoke{Ignore: b.options.IgnoreExceptions},
		prepare.StackProtector{LoadGuard: b.target.LoadStackGuard},
		legalize.New(b.target),
		prepare.SplitGEPs{}, // after vectors of pointers have been scalarized
	)
	passes.Add(b.target.ISelPrepare()...)
	return passes
}

func (b *PassBuilder) machinePasses() *mir.Manager {
	passes := new(mir.Manager)
	passes.Add(b.target.InstructionSelector())
	if b.optimizes() {
		// Hoisting gathers the copies of a constant in one block, where they can be merged.
		passes.Add(machine.HoistInvariants{}, machine.CommonSubexpressions{})
		passes.Add(b.target.SSAOptimizations()...)
		passes.Add(machine.DeadCode{})
	}
	passes.Add(
		regalloc.New(regalloc.Options{Fast: !b.optimizes(), Check: b.options.CheckAllocation}),
		b.target.FrameLowering(),
		machine.FoldBranches{KeepLines: !b.optimizes()},
	)
	switch {
	case !b.optimizes():
		return passes
	case b.options.OptSize:
		passes.Add(machine.PlaceBlocks{})
	default:
		const loopAlign = 16
		passes.Add(machine.PlaceBlocks{LoopAlign: loopAlign}, machine.DuplicateTails{})
	}
	passes.Add(b.target.LateOptimizations()...)
	return passes
}
