package regalloc

import (
	"errors"
	"fmt"
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// A Replacement is an allocator from outside gocc. The field RegAlloc of codegen.PassBuilder says what it must do.
type Replacement func(f *mir.Func, am *mir.Analyses, registers [][]mir.Reg)

// Replaced returns the pass regalloc, with another allocator in the place of this one. The checker judges each of its results.
func Replaced(options Options, allocate Replacement) mir.Pass {
	return replacedPass{options: options, allocate: allocate}
}

// A replacedPass is not parallel, since the allocator may keep state.
type replacedPass struct {
	pass.Required
	options  Options
	allocate Replacement
}

func (replacedPass) Name() string { return allocatePass{}.Name() }

func (p replacedPass) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	a := new(allocator)
	a.start(f, p.options)
	a.copyFixedOperands()
	j := newJudge(a)
	registers := make([][]mir.Reg, len(a.allowed))
	for class, allowed := range a.allowed {
		registers[class] = slices.DeleteFunc(slices.Clone(f.Target.Classes[class].Order), func(r mir.Reg) bool { return !allowed.Has(r) })
	}
	p.allocate(f, am, registers)
	f.Allocated = true
	j.judge()
	return pass.Preserve(mir.CFG)
}

// A judge works out for the checker which instruction has become which. Only phis
// and copies may come and go, so the others are paired in order.
type judge struct {
	*checker
	allowed []mir.RegSet
	// original is the blocks as the allocator was given them, and blocks their addresses.
	original []mir.Block
	blocks   []*mir.Block
	// writable is the registers that a copy may write: those that are allowed, and those that the code names itself.
	writable mir.RegSet
}

// newJudge keeps the function's code, and leaves a copy for the allocator to change.
func newJudge(a *allocator) *judge {
	j := &judge{checker: newChecker(a), allowed: a.allowed, blocks: slices.Clone(a.f.Blocks)}
	for _, set := range a.allowed {
		j.writable |= set
	}
	for _, b := range a.f.Blocks {
		j.original = append(j.original, mir.Block{Instrs: b.Instrs, Succs: slices.Clone(b.Succs)})
		b.Instrs = slices.Clone(b.Instrs)
		for i := range b.Instrs {
			b.Instrs[i] = a.f.Clone(&b.Instrs[i])
			j.writable |= b.Instrs[i].Writes() &^ b.Instrs[i].Clobbers
		}
	}
	return j
}

// judge panics unless the function is a faithful allocation of what it was.
func (j *judge) judge() {
	if err := j.verify(); err != nil {
		panic(fmt.Sprint("wrong allocation: ", err))
	}
	for _, b := range j.f.Blocks {
		if err := j.pair(j.original[b.ID].Instrs, b); err != nil {
			panic(fmt.Sprintf("wrong allocation in %v: %v", b, err))
		}
	}
	j.check()
}

func (j *judge) verify() error {
	hasOtherEdges := func(b *mir.Block) bool { return !slices.Equal(b.Succs, j.original[b.ID].Succs) }
	if !slices.Equal(j.f.Blocks, j.blocks) || slices.ContainsFunc(j.f.Blocks, hasOtherEdges) {
		return errors.New("the blocks or their edges have changed")
	}
	return j.f.Verify()
}

// pair notes what each instruction of b stands for.
func (j *judge) pair(was []mir.Instr, b *mir.Block) error {
	for i := range b.Instrs {
		in := &b.Instrs[i]
		if in.Op == mir.Copy {
			if to := &in.Ops[0]; to.Kind == mir.Register && !j.writable.Has(to.Reg) {
				return fmt.Errorf("%s writes a register that may not be used", j.f.Format(in))
			}
			continue
		}
		// The original's copies must have had their effect by the next instruction that is none. Both
		// blocks end in their only terminator, and pairing stops at a mismatch, so there is such a one.
		for ; was[0].Op == mir.Phi || was[0].Op == mir.Copy; was = was[1:] {
			if was[0].Op == mir.Copy {
				j.noteOriginalCopy(site{b.ID, i}, &was[0])
			}
		}
		if !j.isAllocationOf(in, &was[0]) {
			return fmt.Errorf("%s is not %s with its virtual registers replaced by those that may be used", j.f.Format(in), j.f.Format(&was[0]))
		}
		j.noteInstr(site{b.ID, i}, &was[0])
		was = was[1:]
	}
	return nil
}

func (j *judge) noteOriginalCopy(at site, in *mir.Instr) {
	if to := in.Ops[0].Reg; !to.IsVirtual() {
		j.noteCopy(at, in, location{reg: to})
	} else {
		j.events[at] = append(j.events[at], event{original: *in, anywhere: true})
	}
}

// rename is the effect of a copy to a virtual register whose place is not known: that is wherever the source is.
func (s state) rename(in *mir.Instr) {
	to, from := in.Ops[0].Reg, in.Ops[1].Reg
	s.forget(to)
	for at, values := range s {
		if slices.Contains(values, from) {
			s[at] = append(slices.Clip(values), to)
		}
	}
}

// isAllocationOf reports whether in differs from was only in the places of its virtual registers.
func (j *judge) isAllocationOf(in, was *mir.Instr) bool {
	if in.Op != was.Op || in.Width != was.Width || in.Cond != was.Cond || in.Clobbers != was.Clobbers || len(in.Ops) != len(was.Ops) {
		return false
	}
	standsFor := func(r, original mir.Reg) bool {
		if original.IsVirtual() {
			return j.allowed[j.f.Virtuals[original.Index()].Class].Has(r)
		}
		return r == original
	}
	for i, want := range was.Ops {
		got := in.Ops[i]
		// The verifier has made sure that a described operand can be in memory.
		mayBeSpilled := want.Kind == mir.Register && want.Reg.IsVirtual() && i < len(j.f.Desc(in).Operands)
		if mayBeSpilled && got.Kind == mir.Memory && got.Ref.IsSlot() {
			continue
		}
		if !standsFor(got.Reg, want.Reg) || !standsFor(got.Index, want.Index) {
			return false
		}
		want.Reg, want.Index = got.Reg, got.Index
		if got != want {
			return false
		}
	}
	return true
}
