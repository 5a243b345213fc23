// Package codegen is the back end: it turns a module of IR into x86-64 assembly.
//
// A [PassBuilder] builds the pipeline in the stages of LLVM's CodeGenPassBuilder. Passes
// over IR prepare each function; then a machine-function pass manager selects its
// instructions, optimizes them, allocates registers and prints it.
package codegen

import (
	"cmp"
	"io"
	"slices"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/machine"
	"gocc/codegen/internal/prepare"
	"gocc/codegen/internal/regalloc"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// A PassBuilder builds the back end's pipeline.
type PassBuilder struct {
	// The extension points. A plugin's passes run last on IR before it is legalized, last
	// on machine IR in SSA form, and last before the passes that spell out pseudo-instructions for the printer.
	PreISel              pass.FunctionManager
	PreRegAlloc, PreEmit mir.Manager
	// RegAlloc, if set, does the work of the pass regalloc. It is given a function in SSA form, in which each
	// operand that must be in one register names it, with a copy beside it; and for each class, the registers
	// that it may use, the cheapest first. It must replace every virtual register by one of those or by a spill slot,
	// and remove the phis. It may add and remove copies, and must keep the blocks and all other instructions as they are.
	// A checker then proves that each instruction finds its operands, and stops the compile if not.
	RegAlloc func(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg)
	// Slice, if set, runs only a part of the pipeline. One that stops early writes a .mir file in place of assembly.
	Slice Slice

	options Options
	target  target
}

// NewPassBuilder returns a builder for the given options.
func NewPassBuilder(options Options) *PassBuilder { return &PassBuilder{options: options} }

// BuildPipeline returns the pass that compiles a module, and streams its assembly to w.
// The pass may be run once. It leaves the module fit for nothing else.
func (b *PassBuilder) BuildPipeline(w io.Writer) (pass.ModulePass, error) {
	s, err := b.stages()
	if err != nil {
		return nil, err
	}
	legalization := slices.Index(s.names(), "legalize")
	span, err := s.cut(b.Slice)
	if err != nil {
		return nil, err
	}
	if span.start > span.selector {
		s.machine = slices.Insert(s.machine, 0, mir.Pass(resumeFunction{input: b.Slice.Input}))
	}
	record := recordOptions{options: b.options, target: b.target, isLegalized: span.start > legalization}
	pipeline := pass.Sequence[*ir.Module, *pass.ModuleAnalyses](record)
	pipeline.Add(s.module...)
	// These finish first everywhere, since one function may have the address of another's block.
	pipeline.Add(pass.ForEachFunction(append(s.function, numberLabels{})...))
	machinePassesAnd := func(last mir.Pass) pass.ModulePass {
		return forEachMachineFunction(b.target, append(s.machine, last)...)
	}
	switch printer := newAsmPrinter(b.target, w, b.options.SplitDwarfFile); {
	case b.Slice.StopBefore == "" && b.Slice.StopAfter == "":
		pipeline.Add(beginAssembly{printer: printer}, machinePassesAnd(printFunction{printer: printer}), endAssembly{printer: printer})
	case span.stop > span.selector:
		pipeline.Add(printModule{w: w, heading: mir.Heading}, machinePassesAnd(printMachineFunction{w: w}))
	default:
		pipeline.Add(printModule{w: w})
	}
	return pipeline, nil
}

// Machine returns the target's registers and instructions.
func (b *PassBuilder) Machine() (*mir.Target, error) {
	if b.target == nil {
		target, err := newTarget(b.options)
		if err != nil {
			return nil, err
		}
		b.target = target
	}
	return b.target.Machine(), nil
}

func (b *PassBuilder) stages() (*stages, error) {
	if _, err := b.Machine(); err != nil {
		return nil, err
	}
	s := &stages{function: b.iselPasses(), machine: slices.Concat(b.machinePasses(), pluginPasses(&b.PreEmit), b.target.Finishing())}
	s.module = append(s.module, prepare.DemoteResults{Targets: b.targetFor})
	if b.options.EmulatedTLS {
		s.module = append(s.module, prepare.LowerEmulatedTLS{})
	}
	return s, nil
}

// pluginPasses returns those of an extension point, and what must follow them if there are any.
func pluginPasses(point *mir.Manager) []mir.Pass {
	passes := point.Passes()
	if len(passes) == 0 {
		return nil
	}
	return append(passes, machine.SeparateBlocks{})
}

func (b *PassBuilder) optimizes() bool { return b.options.OptLevel > 0 }

// rearranges reports whether code may move from one statement to another.
func (b *PassBuilder) rearranges() bool { return b.optimizes() && !b.options.OptDebug }

func (b *PassBuilder) targetFor(f *ir.Func) prepare.Target { return b.target.subtarget(f) }

// iselPasses returns the passes over IR.
func (b *PassBuilder) iselPasses() []pass.FunctionPass {
	targets := prepare.Targets(b.targetFor)
	passes := []pass.FunctionPass{
		prepare.RemoveUnreachable{},
		b.target.IntrinsicLowering(),
		prepare.LowerIntrinsics{Targets: targets},
		prepare.ExpandAtomics{Targets: targets},
		prepare.ExpandWideDivision{},
		prepare.MergeIndirectBranches{},
		prepare.LowerSwitch{},
	}
	if b.rearranges() {
		passes = append(passes,
			prepare.DivideByConstants{Targets: targets},
			prepare.BypassSlowDivision{Targets: targets},
			prepare.PartiallyInlineLibCalls{},
			prepare.StackColoring{},
			prepare.BalanceTrees{Targets: targets},
			prepare.CodeGenPrepare{Targets: targets},
		)
	}
	passes = append(passes,
		prepare.LowerConstrained{},
		prepare.LowerInvoke{Ignore: b.options.IgnoreExceptions},
		prepare.DemoteCalls{Targets: targets},
		prepare.StackProtector{Targets: targets},
	)
	passes = append(passes, b.PreISel.Passes()...)
	passes = append(passes,
		legalize.New(func(f *ir.Func) legalize.Target { return b.target.subtarget(f) }),
		prepare.SplitGEPs{Targets: targets}, // after vectors of pointers have been scalarized
	)
	return append(passes, b.target.ISelPrepare()...)
}

func (b *PassBuilder) allocator() mir.Pass {
	options := regalloc.Options{Fast: !b.optimizes(), Check: b.options.CheckAllocation, Limit: b.options.RegisterLimit}
	if b.RegAlloc != nil {
		return regalloc.Replaced(options, b.RegAlloc)
	}
	return regalloc.New(options)
}

func (b *PassBuilder) machinePasses() []mir.Pass {
	passes := []mir.Pass{b.target.InstructionSelector()}
	if b.rearranges() {
		// Hoisting gathers the copies of a constant in one block, where they can be merged.
		passes = append(passes, machine.HoistInvariants{}, machine.CommonSubexpressions{})
		passes = append(passes, b.target.SSAOptimizations()...)
		passes = append(passes, machine.DeadCode{})
	}
	passes = append(passes, pluginPasses(&b.PreRegAlloc)...)
	passes = append(passes, b.allocator())
	if b.RegAlloc != nil {
		passes = append(passes, machine.SeparateBlocks{})
	}
	passes = append(passes, b.target.FrameLowering()...)
	if !b.rearranges() {
		return append(passes, machine.FoldBranches{KeepLines: true})
	}
	passes = append(passes,
		machine.HoistEdgeMoves{}, // after the frame is placed, so that they do not spread the need for it
		machine.FoldBranches{},
		machine.MergeTails{},
		machine.FoldBranches{},
		machine.PlaceBlocks{LoopAlign: cmp.Or(uint8(b.options.LoopAlign), b.target.LoopAlign())},
		machine.DuplicateTails{},
	)
	return append(passes, b.target.LateOptimizations()...)
}
