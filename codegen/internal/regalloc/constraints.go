package regalloc

import (
	"slices"

	"gocc/codegen/internal/reuse"
	"gocc/mir"
)

// copyFixedOperands makes each operand that must be in one register name that register:
//
//	%q in $rax = DIV %n in $rax   =>   $rax = COPY %n
//	                                   $rax = DIV $rax
//	                                   %q = COPY $rax
//
// The values themselves are then free to live anywhere, and the copies are hints.
func (a *allocator) copyFixedOperands() {
	a.isRead = reuse.Zeroed(a.isRead, len(a.f.Virtuals))
	for _, b := range a.f.Blocks {
		for i := range b.Instrs {
			if in := &b.Instrs[i]; a.f.Desc(in).Is(mir.Unique) && hasChoices(in) {
				PickChoices(a.f, in)
			}
			for r := range b.Instrs[i].Reads() {
				if r.IsVirtual() {
					a.isRead[r.Index()] = true
				}
			}
		}
	}
	for _, b := range a.f.Blocks {
		copies := FixedOperands(b.Instrs)
		if copies == 0 {
			continue
		}
		// The old code moves up by as much as it can grow, so the new code never overtakes it.
		room := slices.Grow(b.Instrs, copies)[:len(b.Instrs)+copies]
		old := room[copies:]
		copy(old, b.Instrs)
		b.Instrs = room[:0]
		for _, in := range old {
			b.Instrs = a.appendUnconstrained(b.Instrs, &in)
		}
	}
}

// FixedOperands returns how many operands in code must be in one register. The allocator gives each a copy.
func FixedOperands(code []mir.Instr) (n int) {
	for i := range code {
		for j := range code[i].Ops {
			if code[i].Ops[j].Fixed != 0 {
				n++
			}
		}
	}
	return n
}

func (a *allocator) appendUnconstrained(out []mir.Instr, in *mir.Instr) []mir.Instr {
	for i := range in.Ops {
		if o := &in.Ops[i]; o.Fixed != 0 && !o.IsDef() {
			out = append(out, a.copyFor(in, o, mir.Reg(o.Fixed), o.Reg))
			o.Reg, o.Fixed = mir.Reg(o.Fixed), 0
		}
	}
	out = append(out, *in)
	// Later arguments arrive in the registers that the allocator likes best, so they leave first.
	for i := len(in.Ops) - 1; i >= 0; i-- {
		o := &in.Ops[i]
		if o.Fixed == 0 {
			continue
		}
		if a.isRead[o.Reg.Index()] {
			out = append(out, a.copyFor(in, o, o.Reg, mir.Reg(o.Fixed)))
		}
		o.Reg, o.Fixed = mir.Reg(o.Fixed), 0
	}
	return out
}

// copyFor returns a copy of the value of in's operand o.
func (a *allocator) copyFor(in *mir.Instr, o *mir.Operand, to, from mir.Reg) mir.Instr {
	ops := a.f.Operands(mir.RegOp(to).As(mir.Def), mir.RegOp(from))
	return mir.Instr{Op: mir.Copy, Width: a.f.Virtuals[o.Reg.Index()].Size, Ops: ops, Loc: in.Loc, Note: in.Note}
}

// ties describes the tied operands of an instruction. Unless a tied operand and its
// result get the same register, a move will precede the instruction; so the other
// operands must stay clear of the result, as if they were read late.
type ties struct {
	count int
	// source is the tied operand's register, if there is only one. The move leaves it alone.
	source mir.Reg
	// commutes says that operand 2 may become the tied one instead.
	commutes bool
}

func (a *allocator) tiesOf(in *mir.Instr) (t ties) {
	for i := range in.Ops {
		if o := &in.Ops[i]; o.Role == mir.Tied && o.Kind == mir.Register {
			t.count++
			t.source = o.Reg
		}
	}
	if t.count > 1 {
		t.source = mir.NoReg
	}
	t.commutes = t.count == 1 && a.f.Desc(in).Is(mir.Commutes) && in.Ops[2].Kind == mir.Register
	return t
}

// endOfRead returns up to where the instruction at p needs the register r of its operand o.
func (t ties) endOfRead(o *mir.Operand, r mir.Reg, p position) position {
	if t.count > 0 && o.Role != mir.Tied && r != t.source && !t.commutes {
		return p + 2 // it must outlast the instruction's results
	}
	return p + 1
}
