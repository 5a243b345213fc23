// Package machine has the machine passes that know nothing of the target but its
// instruction table: optimizations of SSA form, and of control flow after allocation.
package machine

import (
	"gocc/codegen/internal/variables"
	"gocc/ir/pass"
	"gocc/mir"
)

// DeadCode removes the instructions whose results and flags nothing with an effect needs.
type DeadCode struct{ pass.Parallel }

// Name implements [pass.Pass].
func (DeadCode) Name() string { return "dead-mi-elimination" }

// Run implements [pass.Pass].
func (DeadCode) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	defs, needed := Definitions(f), make([]bool, len(f.Virtuals))
	var work []*mir.Instr
	keep := func(root *mir.Instr) {
		for work = append(work, root); len(work) > 0; {
			in := work[len(work)-1]
			work = work[:len(work)-1]
			for r := range in.Reads() {
				if r.IsVirtual() && !needed[r.Index()] {
					needed[r.Index()] = true
					work = append(work, defs[r.Index()])
				}
			}
		}
	}
	flagsLive := make([]bool, 0, CodeLength(f))
	for _, b := range f.Blocks {
		flagsLive = f.FlagsLive(b, flagsLive)
	}
	eachInstr(f, func(in *mir.Instr, index int) {
		if f.HasEffects(in) || flagsLive[index] && f.Desc(in).Is(mir.WritesFlags) {
			keep(in)
		}
	})
	changed := false
	eachInstr(f, func(in *mir.Instr, index int) {
		for i := range in.Ops {
			if o := &in.Ops[i]; o.DefinesReg() && o.Reg.IsVirtual() && needed[o.Reg.Index()] {
				return
			}
		}
		if !f.HasEffects(in) && (!flagsLive[index] || !f.Desc(in).Is(mir.WritesFlags)) {
			in.Erase()
			changed = true
		}
	})
	f.Sweep()
	return pass.PreserveIf(changed, mir.CFG)
}

// CodeLength returns how many instructions f has.
func CodeLength(f *mir.Func) (n int) {
	for _, b := range f.Blocks {
		n += len(b.Instrs)
	}
	return n
}

func eachInstr(f *mir.Func, visit func(in *mir.Instr, index int)) {
	index := 0
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			visit(&b.Instrs[i], index)
			index++
		}
	}
}

// Definitions returns the instruction that defines each virtual register. It is valid until instructions move.
func Definitions(f *mir.Func) []*mir.Instr {
	defs := make([]*mir.Instr, len(f.Virtuals))
	eachInstr(f, func(in *mir.Instr, _ int) {
		for i := 0; i < len(in.Ops) && in.Ops[i].DefinesReg(); i++ {
			if r := in.Ops[i].Reg; r.IsVirtual() {
				defs[r.Index()] = in
			}
		}
	})
	return defs
}

// A Renaming replaces virtual registers by others. It is indexed by [mir.Reg.Index].
type Renaming []mir.Reg

// Apply renames what in reads.
func (names Renaming) Apply(in *mir.Instr) {
	for r := range in.Reads() {
		*r = names.of(*r)
	}
}

func (names Renaming) of(r mir.Reg) mir.Reg {
	for r.IsVirtual() && names[r.Index()] != mir.NoReg {
		r = names[r.Index()]
	}
	return r
}

// Finish sweeps the function, and renames the operands of its phis, which may precede their definitions.
func (names Renaming) Finish(f *mir.Func) {
	f.Sweep()
	variables.Of(f).Rename(names.of)
	for _, b := range f.Blocks {
		for i := range b.Phis() {
			names.Apply(&b.Instrs[i])
		}
	}
}
