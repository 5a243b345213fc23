package x86

import (
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-expand-pseudos replaces the pseudo-instructions other than branches by real ones. It comes
// late, so that the passes before it see a copy as a copy and cannot part what must stay together.
// It also makes sure that the function has the features for each instruction.
type expandPass struct {
	pass.Required
	pass.Parallel
	target *Target
}

func (expandPass) Name() string { return "x86-expand-pseudos" }

func (p expandPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	s := p.target.For(f.IR)
	untracked := settings.ProtectsBranches(f.IR.Module())
	needsRoom := false
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; {
			case in.Op == mir.Copy:
				s.expandCopy(in)
				s.require(f, in)
			case in.Op == JMPTABLE && untracked:
				in.Op = JMPUNTRACKED // so that its cases need no marks
			case expandsToSeveral(in.Op):
				needsRoom = true
			default:
				s.require(f, in)
			}
		}
	}
	if !needsRoom {
		return pass.Preserve(mir.CFG)
	}
	rewrite(f, expandsToSeveral, s.expand)
	return pass.PreserveNone()
}

// require makes sure that f may use an instruction, and the registers in which that passes values.
func (s *Subtarget) require(f *mir.Func, in *mir.Instr) {
	isVector := func(o mir.Operand) bool { return o.Kind == mir.Register && o.Reg >= xmm0 }
	switch {
	case !s.features.includes(sse2) && slices.ContainsFunc(in.Ops, isVector):
		pass.Fail(in.Loc, "%s uses floating point or vectors, but SSE2 is disabled", f.IR.Name())
	case !s.features.includes(needsOf(in.Op, in.Width)):
		pass.Fail(in.Loc, "%s lacks the target features for %s", f.IR.Name(), f.Format(in))
	}
}

func expandsToSeveral(op mir.Opcode) bool {
	return instructions[op].Traits&(mir.Pseudo|mir.Terminator) == mir.Pseudo
}

func (s *Subtarget) expandCopy(in *mir.Instr) {
	if slices.ContainsFunc(in.Ops, func(o mir.Operand) bool { return o.Kind == mir.Register && o.Reg >= k0 }) {
		in.Op, in.Width = KMOV, s.maskBytes()
		return
	}
	in.Op = s.moveFor(in)
}

// moveFor returns the instruction that does a copy of anything but a mask.
func (s *Subtarget) moveFor(in *mir.Instr) mir.Opcode {
	to, from := &in.Ops[0], &in.Ops[1]
	isGeneral := func(o *mir.Operand) bool { return o.Kind == mir.Register && o.Reg < xmm0 }
	switch {
	case isGeneral(to) || isGeneral(from):
		return MOV
	case in.Width < xmmBytes && to.Kind == mir.Memory:
		return s.encoded(STORES)
	case in.Width < xmmBytes && from.Kind == mir.Memory:
		return s.encoded(LOADS)
	case s.features.includes(avx):
		// A slot is aligned no further than the stack.
		return s.encoded(forSize(MOVUPS, in.Width))
	}
	return MOVAPS
}

func (s *Subtarget) expand(w *codeWriter, in *mir.Instr) {
	low, high := mir.RegOp(rax), mir.RegOp(rdx)
	switch in.Op {
	case DIV:
		w.write(ZERO, 4, high)
		w.write(DIVWIDE, in.Width, low, high, low, high, in.Ops[3])
	case IDIV:
		w.write(SIGNFILL, in.Width, high, low)
		w.write(IDIVWIDE, in.Width, low, high, low, high, in.Ops[3])
	case CVTSI2SS:
		s.convertInto(w, INTTOSS, in)
	case CVTSI2SD:
		s.convertInto(w, INTTOSD, in)
	case FUCOMIP:
		w.write(FUCOMI1, 0)
		w.write(FPOP, 0)
	case FCOMIP:
		w.write(FCOMI1, 0)
		w.write(FPOP, 0)
	case TLSCALL:
		// The linker looks for exactly this pair, to put a quicker model in its place.
		w.write(TLSLEA, 8, mir.RegOp(rdi), in.Ops[1])
		w.write(TLSGET, 8, low, mir.RegOp(rdi)).Clobbers = in.Clobbers
	case TLSDESC:
		w.write(LEA, 8, low, in.Ops[1])
		w.write(TLSRESOLVE, 8, low, in.Ops[2], low).Clobbers = in.Clobbers
	case CALLTWICE:
		w.write(CALL, in.Width, in.Ops...).Clobbers = in.Clobbers
		w.write(ENDBR, 0)
	default:
		w.expandFramePseudo(in) // in version 1 of machine IR, prologepilog left them
	}
}

// convertInto converts an integer. That writes only the first lane, so clearing the
// register first ends the wait for whatever wrote the others.
func (s *Subtarget) convertInto(w *codeWriter, op mir.Opcode, in *mir.Instr) {
	result := in.Ops[0]
	w.write(s.encoded(XZERO), 0, result)
	w.write(s.encoded(op), in.Width, result, result, in.Ops[1])
}
