package x86

import (
	"slices"
	"strings"

	"gocc/codegen/internal/machine"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-zero-registers clears, before each return, registers that the caller does not count on. That leaves
// no secret in them, and makes the function's end of little use to return-oriented programming.
type zeroRegistersPass struct {
	pass.Required
	pass.Parallel
	target *Target
}

func (zeroRegistersPass) Name() string { return "x86-zero-registers" }

var zeroingChoices = []string{"used-gpr-arg", "used-gpr", "used-arg", "used", "all-gpr-arg", "all-gpr", "all-arg", "all"}

func (p zeroRegistersPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	choice, asked := f.IR.Attrs.Strings.Lookup(settings.ZeroRegisters)
	if !asked || choice == "skip" || f.IR.Has(ir.Naked) {
		return pass.PreserveAll()
	}
	if !slices.Contains(zeroingChoices, choice) {
		pass.Fail(f.IR.Loc, "'%s' names no registers to clear", choice)
	}
	s := p.target.For(f.IR)
	chosen := s.registersToZero(f, choice)
	rewrite(f, func(op mir.Opcode) bool { return op == RET }, func(w *codeWriter, ret *mir.Instr) {
		for reg := range (chosen &^ machine.ReadSet(ret)).All() {
			switch {
			case reg < xmm0:
				w.write(ZERO, 4, mir.RegOp(reg))
			case reg >= k0:
				w.write(KZERO, 0, mir.RegOp(reg))
			case upperVectorRegisters.Has(reg):
				w.write(ZPXOR, 8, mir.RegOp(reg), mir.RegOp(reg), mir.RegOp(reg)) // which needs the least of AVX-512
			default:
				w.write(s.encoded(XZERO), 0, mir.RegOp(reg))
			}
		}
		if choice == "all" && s.features.includes(x87) {
			w.zeroX87(s.Types().Parts(f.IR.Type.Result))
		}
		w.block.Instrs = append(w.block.Instrs, *ret)
	})
	return pass.Preserve(mir.CFG)
}

func (s *Subtarget) registersToZero(f *mir.Func, choice string) mir.RegSet {
	c := conventionOf(f.IR)
	chosen := allRegisters &^ c.saved
	if !s.features.includes(avx512f) {
		chosen &^= upperVectorRegisters | maskRegisters
	}
	if strings.Contains(choice, "gpr") || !s.features.includes(sse2) {
		chosen &= generalRegisters
	}
	if strings.HasSuffix(choice, "arg") {
		// A variadic call passes a count in rax.
		chosen &= mir.SetOf(c.integers...) | mir.SetOf(rax) | (mir.SetOf(xmm0+mir.Reg(c.vectors)) - mir.SetOf(xmm0))
	}
	if strings.HasPrefix(choice, "used") {
		chosen &= namedRegisters(f)
	}
	return chosen
}

// namedRegisters returns those that are among the operands of f's instructions.
func namedRegisters(f *mir.Func) (named mir.RegSet) {
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			for _, o := range b.Instrs[i].Ops {
				named |= mir.SetOf(o.Reg, o.Index)
			}
		}
	}
	return named
}

// zeroX87 fills the free part of the x87 stack with zeros. Popping leaves a register's bits as they are.
func (w *codeWriter) zeroX87(results []*ir.Type) {
	free := 8
	for _, t := range results {
		if t == ir.X86FP80 {
			free--
		}
	}
	for _, op := range [...]mir.Opcode{FLDZ, FPOP} {
		for range free {
			w.write(op, 0)
		}
	}
}
