// Package x86 is the x86-64 System V target: its features, instruction table, selection
// rules, calling convention, frames and assembly printer. It is the only part of the back
// end that knows the machine.
package x86

//go:generate go run ./tablegen instructions_table.go instructions.table vectors.table

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"

	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// A Config holds what the IR does not say.
type Config struct {
	// CPU and Features are for the functions that name no processor.
	CPU, Features string
	// Optimize allows tail calls and shrink-wrapping.
	Optimize bool
	// WeighsBlocks has the frequencies of blocks estimated. Only the optional passes gain much by them.
	WeighsBlocks                   bool
	FunctionSections, DataSections bool
	TLSDescriptors                 bool
	Ident                          string
}

// A Target is the family of machines. Each function picks one of them, a [Subtarget], by its attributes.
type Target struct {
	Config
	// usual is the machine of a function without such attributes.
	usual      *Subtarget
	subtargets sync.Map // by subtargetKey
	// latest is the answer that was looked up last. Each pass asks, and most functions have the same attributes.
	latest atomic.Pointer[subtargetChoice]
}

type subtargetChoice struct {
	attrs     ir.StringAttrs
	subtarget *Subtarget
}

// A processorChoice is the values of "target-cpu" and "target-features".
type processorChoice struct{ cpu, features string }

type subtargetKey struct {
	processorChoice
	vectorLimit uint8
}

// New returns the target for a configuration.
func New(config Config) (*Target, error) {
	t := &Target{Config: config}
	_, set, err := t.resolve(processorChoice{})
	t.usual = newSubtarget(t, set, zmmBytes)
	return t, err
}

// resolve returns the processor and the features that a function's attributes come to.
func (c Config) resolve(choice processorChoice) (cpu string, set features, err error) {
	cpu = cmp.Or(choice.cpu, c.CPU, baselineProcessor)
	set, err = featuresOfProcessor(cpu)
	switch {
	case err == nil && choice.cpu == "":
		set, err = set.changedByUser(c.Features)
	case err != nil && choice.cpu != "" && choice.features != "":
		// IR may come from a compiler that knows newer processors, and then it lists their features.
		set, err = level1, nil
	}
	if err == nil {
		set, err = set.changedBy(choice.features)
	}
	return cpu, set, err
}

func choiceOf(attrs ir.StringAttrs) (choice processorChoice) {
	choice.cpu, _ = attrs.Lookup(settings.CPU)
	choice.features, _ = attrs.Lookup(settings.Features)
	return choice
}

func (t *Target) lookUp(f *ir.Func) (*Subtarget, error) {
	key := subtargetKey{choiceOf(f.Attrs.Strings), registerFor(max(settings.VectorBits(f, usualVectorBits)))}
	if key == (subtargetKey{vectorLimit: zmmBytes}) {
		return t.usual, nil
	}
	s, known := t.subtargets.Load(key)
	if !known {
		_, set, err := t.resolve(key.processorChoice)
		if err != nil {
			return nil, err
		}
		s, _ = t.subtargets.LoadOrStore(key, newSubtarget(t, set, key.vectorLimit))
	}
	return s.(*Subtarget), nil
}

// For returns the machine that f is compiled for. It may be called only from a pass.
func (t *Target) For(f *ir.Func) *Subtarget {
	if latest := t.latest.Load(); latest != nil && latest.attrs.Equal(f.Attrs.Strings) {
		return latest.subtarget
	}
	s, err := t.lookUp(f)
	if err != nil {
		pass.Fail(f.Loc, "in %s: %v", f.Name(), err)
	}
	t.latest.Store(&subtargetChoice{f.Attrs.Strings, s})
	return s
}

// WithProcessor returns attrs with the processor and all of its features spelled out.
func (c Config) WithProcessor(attrs ir.StringAttrs) (ir.StringAttrs, error) {
	cpu, set, err := c.resolve(choiceOf(attrs))
	if err != nil {
		return attrs, err
	}
	if cpu == nativeProcessor {
		cpu = baselineProcessor // the IR may be compiled elsewhere, and the list says the rest
	}
	own, _ := featuresOfProcessor(cpu)
	// The others stay as they were written, for the sake of LLVM and of the inliner.
	list := append(foreignFeatures(c.Features+","+choiceOf(attrs).features), set.list(own))
	return attrs.With(settings.CPU, cpu).With(settings.Features, strings.Join(list, ",")), nil
}

// adopt gives a function that was read from text its machine. In version 1,
// the name of a legacy instruction stood for its VEX form if there was AVX, and calls said nothing of AVX-512's registers.
func (t *Target) adopt(f *mir.Func, version int) error {
	s, err := t.lookUp(f.IR)
	if err != nil {
		return err
	}
	f.Target = s.machine
	if version > 1 {
		return nil
	}
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			in := &b.Instrs[i]
			in.Op = s.encoded(in.Op)
			if in.Clobbers.Has(xmm0) && in.Op != ASM && in.Op != ASMGOTO {
				in.Clobbers |= upperVectorRegisters | maskRegisters
			}
		}
	}
	return nil
}

// Machine returns the registers and instructions of a function that names no processor.
func (t *Target) Machine() *mir.Target { return t.usual.machine }

// fetchBytes is the size of the aligned blocks in which the processor fetches instructions.
const fetchBytes = 16

// LoopAlign returns the alignment for the top of a hot loop.
func (*Target) LoopAlign() uint8 { return fetchBytes }

// IntrinsicLowering returns the pass that replaces the calls of the target's own intrinsics, before types are made legal.
func (t *Target) IntrinsicLowering() pass.FunctionPass { return intrinsicsPass{target: t} }

// ISelPrepare returns the passes that run on IR once its types are legal.
func (t *Target) ISelPrepare() []pass.FunctionPass {
	return []pass.FunctionPass{lowerVectorsPass{target: t}, demoteX87Phis{}}
}

// InstructionSelector returns the pass that fills a machine function.
func (t *Target) InstructionSelector() mir.Pass {
	return selectPass{target: t, pool: new(reuse.Pool[workspace])}
}

// SSAOptimizations returns the target's passes over machine SSA.
func (*Target) SSAOptimizations() []mir.Pass { return []mir.Pass{ssaPeepholes{}} }

// FrameLowering returns the passes that lay out the frame, and add what entering and leaving the function takes.
func (t *Target) FrameLowering() []mir.Pass {
	return []mir.Pass{zeroUpperPass{}, framePass{shrinkWraps: t.Optimize}}
}

// LateOptimizations returns the target's passes over finished code.
func (*Target) LateOptimizations() []mir.Pass { return []mir.Pass{latePeepholes{}} }

// Finishing returns the passes that leave only what the printer can spell.
func (t *Target) Finishing() []mir.Pass {
	return []mir.Pass{zeroRegistersPass{target: t}, expandPass{target: t}, branchPass{keepsLines: !t.Optimize}, entriesPass{}, cfiFixupPass{}}
}
