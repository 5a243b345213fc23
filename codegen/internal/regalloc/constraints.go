package regalloc

import (
	"slices"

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
	used := make([]bool, len(a.f.Virtuals))
	for _, b := range a.f.Blocks {
		for i := range b.Instrs {
			if in := &b.Instrs[i]; a.f.Desc(in).Is(mir.Unique) && hasChoices(in) {
				PickChoices(a.f, in)
			}
			for r := range b.Instrs[i].Reads() {
				if r.IsVirtual() {
					used[r.Index()] = true
				}
			}
		}
	}
	for _, b := range a.f.Blocks {
		if copies := countFixed(b); copies > 0 {
			out := make([]mir.Instr, 0, len(b.Instrs)+copies)
			for i := range b.Instrs {
				out = a.appendUnconstrained(out, &b.Instrs[i], used)
			}
			b.Instrs = out
		}
	}
}

func countFixed(b *mir.Block) (n int) {
	for i := range b.Instrs {
		for j := range b.Instrs[i].Ops {
			if b.Instrs[i].Ops[j].Fixed != 0 {
				n++
			}
		}
	}
	return n
}

func (a *allocator) appendUnconstrained(out []mir.Instr, in *mir.Instr, used []bool) []mir.Instr {
	var room [8]mir.Instr
	after := room[:0]
	for i := range in.Ops {
		o := &in.Ops[i]
		if o.Fixed == 0 {
			continue
		}
		virtual, physical := o.Reg, mir.Reg(o.Fixed)
		o.Reg, o.Fixed = physical, 0
		move := mir.Instr{Op: mir.Copy, Width: a.f.Virtuals[virtual.Index()].Size, Loc: in.Loc, Note: in.Note}
		if !o.IsDef() {
			move.Ops = a.f.Operands(mir.RegOp(physical).As(mir.Def), mir.RegOp(virtual))
			out = append(out, move)
		} else if used[virtual.Index()] {
			move.Ops = a.f.Operands(mir.RegOp(virtual).As(mir.Def), mir.RegOp(physical))
			after = append(after, move)
		}
	}
	// Later arguments arrive in the registers that the allocator likes best, so they leave first.
	slices.Reverse(after)
	return append(append(out, *in), after...)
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

// isLate reports whether the register r of operand o must outlast the instruction's results.
func (t ties) isLate(o *mir.Operand, r mir.Reg) bool {
	return t.count > 0 && o.Role != mir.Tied && r != t.source && !t.commutes
}
