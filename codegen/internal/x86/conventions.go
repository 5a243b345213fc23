package x86

import (
	"gocc/codegen/internal/machine"
	"gocc/ir"
	"gocc/mir"
)

// A convention says which registers carry the arguments of a call, and which outlive it.
type convention struct {
	integers []mir.Reg
	// vectors is how many vector registers carry arguments, from xmm0 on.
	vectors int
	// positional says that the n-th argument takes the n-th register of its class, and that each has a word on the stack.
	positional bool
	// saved is what the callee leaves as it was. Of a vector register, that is the first 16 bytes.
	saved mir.RegSet
	// scratch is not saved, and carries no argument.
	scratch mir.Reg
}

var integerArguments = [...]mir.Reg{rdi, rsi, rdx, rcx, r8, r9}

const (
	numVectorArguments = 8

	calleeSaved mir.RegSet = 1<<rbx | 1<<rbp | 1<<r12 | 1<<r13 | 1<<r14 | 1<<r15
	callerSaved mir.RegSet = allRegisters &^ calleeSaved
)

var conventions = [...]convention{
	ir.CConvention: {integers: integerArguments[:], vectors: numVectorArguments, saved: calleeSaved, scratch: r11},
	ir.Win64Convention: {
		integers: []mir.Reg{rcx, rdx, r8, r9}, vectors: 4, positional: true,
		saved: calleeSaved | 1<<rsi | 1<<rdi | 1<<(xmm0+16) - 1<<(xmm0+6), scratch: r11,
	},
	ir.PreserveNoneConvention: {
		integers: []mir.Reg{r12, r13, r14, r15, rdi, rsi, rdx, rcx, r8, r9, r11, rax}, vectors: numVectorArguments,
		saved: 1 << rbp, scratch: r10,
	},
	ir.PreserveMostConvention: {integers: integerArguments[:], vectors: numVectorArguments, saved: generalRegisters &^ (1 << r11), scratch: r11},
	ir.PreserveAllConvention:  {integers: integerArguments[:], vectors: numVectorArguments, saved: generalRegisters&^(1<<r11) | lowerVectorRegisters, scratch: r11},
	ir.FastConvention:         {integers: integerArguments[:], vectors: numVectorArguments, saved: calleeSaved, scratch: r11},
	ir.ColdConvention:         {integers: integerArguments[:], vectors: numVectorArguments, saved: generalRegisters&^(1<<rax) | lowerVectorRegisters, scratch: rax},
}

// isStandard reports whether c is the C convention, under whatever name.
func isStandard(c ir.Convention) bool { return c == ir.CConvention || c == ir.FastConvention }

// savesArguments reports whether the callee gives back the registers that its arguments came in.
func (c *convention) savesArguments() bool { return c.saved.Has(c.integers[0]) }

func conventionOf(f *ir.Func) *convention { return &conventions[f.Attrs.Convention] }

// clobberedBy returns the registers that hold nothing of the caller's after a call.
func (s *Subtarget) clobberedBy(c *convention) mir.RegSet {
	if s.features.includes(avx) {
		return allRegisters &^ (c.saved & generalRegisters)
	}
	return allRegisters &^ c.saved
}

// preservedBy returns the registers that f must leave as it found them.
func preservedBy(f *mir.Func) mir.RegSet {
	saved := conventionOf(f.IR).saved
	if saved == calleeSaved {
		return saved
	}
	for _, b := range f.Blocks {
		if exit := b.Terminator(); exit.Op == RET {
			saved &^= machine.ReadSet(exit) // a result
		}
	}
	return saved
}
