package x86

import (
	"gocc/codegen/internal/machine"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-late-peephole picks shorter instructions now that the registers are known:
//
//	movl %edi, %eax; addl $4, %eax   =>   leal 4(%rdi), %eax
//	movl $0, %eax                    =>   xorl %eax, %eax
type latePeepholes struct{ pass.Parallel }

func (latePeepholes) Name() string { return "x86-late-peephole" }

func (latePeepholes) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	var flagsLive []bool
	changed := false
	for _, b := range f.Blocks {
		flagsLive = f.FlagsLive(b, flagsLive[:0])
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if i > 0 && b.Instrs[i-1].Op == mir.Copy {
				changed = absorbCopy(&b.Instrs[i-1], in, flagsLive[i]) || changed
			}
			if in.Op == MOVZX && i >= 2 {
				changed = clearBeforeSetting(f, b.Instrs[i-2:i+1]) || changed
			}
			if !flagsLive[i] {
				changed = shorten(in) || changed
			}
		}
	}
	f.Sweep()
	return pass.PreserveIf(changed, mir.CFG)
}

// absorbCopy simplifies a copy and the instruction after it, whose flags may be live.
func absorbCopy(move, in *mir.Instr, flagsLive bool) bool {
	if forwardCopy(move, in) {
		return true
	}
	return !flagsLive && fuseIntoLEA(move, in)
}

// forwardCopy makes a reload that follows a store of the same slot a move between registers.
func forwardCopy(store, load *mir.Instr) bool {
	slot, value := store.Ops[0], store.Ops[1]
	if load.Op != mir.Copy || slot.Kind != mir.Memory || slot.As(mir.Use) != load.Ops[1] || store.Width != load.Width {
		return false
	}
	load.Ops[1] = value
	if load.Ops[0].Reg == value.Reg {
		load.Erase()
	}
	return true
}

// clearBeforeSetting takes the extension of a condition off the critical path:
//
//	cmp; sete %al; movzbl %al, %eax   =>   xorl %eax, %eax; cmp; sete %al
func clearBeforeSetting(f *mir.Func, code []mir.Instr) bool {
	compare, set, extend := code[0], code[1], code[2]
	result := extend.Ops[0]
	if set.Op != SETCC || extend.Width != 1 || set.Ops[0] != result || extend.Ops[1] != result.As(mir.Use) {
		return false
	}
	// Clearing destroys the flags and the register, so it goes before a comparison that sets the one and does not read the other.
	if !isComparison(compare.Op) || machine.ReadSet(&compare).Has(result.Reg) {
		return false
	}
	set.Note = extend.Note // it now leaves the whole result
	code[0], code[1], code[2] = mir.Instr{Op: ZERO, Width: 4, Ops: f.Operands(result), Loc: compare.Loc}, compare, set
	return true
}

// fuseIntoLEA turns a copy, and an addition or a small shift of it, into one instruction. That sets no flags.
func fuseIntoLEA(move, in *mir.Instr) bool {
	to, from := move.Ops[0], move.Ops[1]
	if len(in.Ops) != 3 || to.Kind != mir.Register || from.Kind != mir.Register || in.Ops[0] != to || in.Width < 4 {
		return false
	}
	sum := at(from, 0)
	switch other := in.Ops[2]; {
	case in.Op == ADD && other.Kind == mir.Register && other.Reg == to.Reg:
		sum.Index, sum.Scale = from.Reg, 1 // the copy was added to itself
	case in.Op == ADD && other.Kind == mir.Register:
		sum.Index, sum.Scale = other.Reg, 1
	case other.Kind != mir.Immediate:
		return false
	case in.Op == ADD:
		sum.Imm = other.Imm
	case in.Op == SHL && other.Imm <= 3:
		sum.Reg, sum.Index, sum.Scale = mir.NoReg, from.Reg, 1<<other.Imm
	default:
		return false
	}
	move.Erase()
	in.Op, in.Ops = LEA, append(in.Ops[:1], sum.As(mir.Address))
	return true
}

// shorten replaces an instruction by one that may leave other flags.
func shorten(in *mir.Instr) bool {
	switch {
	case in.Op == MOV && in.Ops[0].Kind == mir.Register && in.Ops[1] == mir.ImmOp(0):
		in.Op, in.Ops = ZERO, in.Ops[:1]
	case in.Op == ADD && in.Ops[2] == mir.ImmOp(1):
		in.Op, in.Ops = INC, in.Ops[:2]
	case in.Op == ADD && in.Ops[2] == mir.ImmOp(-1):
		in.Op, in.Ops = DEC, in.Ops[:2]
	default:
		return false
	}
	return true
}
