package regalloc

import (
	"fmt"
	"maps"
	"slices"

	"gocc/mir"
)

// A checker runs the allocated code symbolically. It tracks which of the original
// values each register and slot holds on every path, and requires each instruction to
// find its original operands. It knows nothing of positions, bundles or pieces.
// The methods of a nil checker do nothing.
type checker struct {
	f *mir.Func
	// phis and constants are copied from the code before it is rewritten.
	phis      [][]mir.Instr
	constants []mir.Instr
	// events lists what the original code did at each site of the allocated code.
	events map[site][]event
}

// A site is the place of an instruction in the allocated code.
type site struct {
	block int32
	index int
}

type event struct {
	original mir.Instr
	// For an original copy, which has been done by this point, to is its destination.
	to     *cell
	erased bool
	// anywhere marks a copy whose destination is not known.
	anywhere bool
}

// A cell is a register or a slot.
type cell struct {
	reg  mir.Reg
	slot mir.Ref
}

// A state gives the original registers whose value each cell holds. The lists are shared, and never modified.
type state map[cell][]mir.Reg

func newChecker(a *allocator) *checker {
	c := &checker{f: a.f, events: map[site][]event{}}
	for _, b := range a.f.Blocks {
		c.phis = append(c.phis, slices.Clone(b.Phis()))
		for i := range b.Instrs {
			if a.f.IsConstant(&b.Instrs[i]) {
				c.constants = append(c.constants, a.f.Clone(&b.Instrs[i]))
			}
		}
	}
	return c
}

func (c *checker) noteInstr(at site, in *mir.Instr) {
	if c != nil {
		c.events[at] = append(c.events[at], event{original: c.f.Clone(in)})
	}
}

func (c *checker) noteDropped(at site, in *mir.Instr) {
	if c != nil {
		c.events[at] = append(c.events[at], event{original: c.f.Clone(in), erased: true})
	}
}

func (c *checker) noteCopy(at site, in *mir.Instr, to location) {
	if c != nil {
		c.events[at] = append(c.events[at], event{original: c.f.Clone(in), to: &cell{to.reg, to.slot}})
	}
}

// check panics unless the function is now a faithful allocation.
func (c *checker) check() {
	entries := make([]state, len(c.f.Blocks))
	entries[0] = state{}
	run := func(b *mir.Block, complain bool) state {
		s := maps.Clone(entries[b.ID])
		for i := range b.Instrs {
			if err := c.step(s, &b.Instrs[i], c.events[site{b.ID, i}]); err != nil && complain {
				panic(fmt.Sprintf("wrong allocation in bb.%d at %s: %v", b.ID, c.f.Format(&b.Instrs[i]), err))
			}
		}
		return s
	}
	stale := make([]bool, len(c.f.Blocks))
	stale[0] = true
	for slices.Contains(stale, true) {
		for _, b := range c.f.Blocks {
			if !stale[b.ID] {
				continue
			}
			stale[b.ID] = false
			exit := run(b, false)
			for _, succ := range b.Succs {
				stale[succ.ID] = meet(&entries[succ.ID], c.cross(exit, b, succ)) || stale[succ.ID]
			}
		}
	}
	for _, b := range c.f.Blocks {
		run(b, true)
	}
}

// cross returns the state after the edge from pred to b has defined b's phis.
func (c *checker) cross(before state, pred, b *mir.Block) state {
	s := maps.Clone(before)
	phis := c.phis[b.ID]
	if len(phis) == 0 {
		return s
	}
	edge := 1 + slices.Index(b.Preds, pred)
	for _, phi := range phis {
		s.forget(phi.Ops[0].Reg)
	}
	for _, phi := range phis {
		for at := range c.cells() {
			if o := phi.Ops[edge]; o.Kind == mir.Undefined || slices.Contains(before[at], o.Reg) {
				s[at] = append(slices.Clip(s[at]), phi.Ops[0].Reg)
			}
		}
	}
	return s
}

func (c *checker) cells() func(yield func(cell) bool) {
	return func(yield func(cell) bool) {
		for r := 1; r < len(c.f.Target.Regs) && yield(cell{reg: mir.Reg(r)}); r++ {
		}
		for i, slot := range c.f.Frame.Slots {
			if slot.Kind == mir.SpillSlot && !yield(cell{slot: mir.Ref(-i - 1)}) {
				return
			}
		}
	}
}

// meet keeps in *entry only what also holds in s, and reports whether that changed it.
func meet(entry *state, s state) (changed bool) {
	if *entry == nil {
		*entry = s
		return true
	}
	for at, values := range *entry {
		common := slices.DeleteFunc(slices.Clone(values), func(r mir.Reg) bool { return !slices.Contains(s[at], r) })
		(*entry)[at], changed = common, changed || len(common) != len(values)
	}
	return changed
}

func (s state) forget(r mir.Reg) {
	for at, values := range s {
		if slices.Contains(values, r) {
			s[at] = slices.DeleteFunc(slices.Clone(values), func(other mir.Reg) bool { return other == r })
		}
	}
}

func cellOf(o *mir.Operand) cell {
	if o.Kind == mir.Register {
		return cell{reg: o.Reg}
	}
	return cell{slot: o.Ref}
}

func (c *checker) step(s state, in *mir.Instr, events []event) (err error) {
	for _, e := range events {
		switch {
		case e.erased:
		case e.anywhere:
			s.rename(&e.original)
		case e.to != nil:
			to, from := e.original.Ops[0].Reg, e.original.Ops[1].Reg
			if !slices.Contains(s[*e.to], from) {
				err = fmt.Errorf("the earlier %s has not been done", c.f.Format(&e.original))
			}
			s.forget(to)
			s[*e.to] = append(slices.Clip(s[*e.to]), to)
		default:
			if fault := c.execute(s, in, &e.original); fault != nil {
				err = fault
			}
			return err
		}
	}
	if in.Op == mir.Copy {
		s[cellOf(&in.Ops[0])] = s[cellOf(&in.Ops[1])]
	} else {
		s[cellOf(&in.Ops[0])] = c.constantsLike(in)
	}
	return err
}

// constantsLike returns the constants that in computes.
func (c *checker) constantsLike(in *mir.Instr) (values []mir.Reg) {
	for _, constant := range c.constants {
		if constant.Op == in.Op && constant.Width == in.Width && slices.Equal(constant.Ops[1:], in.Ops[1:]) {
			values = append(values, constant.Ops[0].Reg)
		}
	}
	return values
}

func (c *checker) execute(s state, in, original *mir.Instr) (err error) {
	require := func(at cell, r mir.Reg) {
		reserved := r == mir.NoReg || !r.IsVirtual() && at.reg == r && original.Op != mir.Copy && len(s[at]) == 0
		if !reserved && !slices.Contains(s[at], r) {
			err = fmt.Errorf("it does not read the operands of %s", c.f.Format(original))
		}
	}
	for i := range original.Ops {
		// An early result is written before the operands are read.
		if was := &original.Ops[i]; was.Role == mir.EarlyDef && was.Reg.IsVirtual() {
			delete(s, cellOf(&in.Ops[i]))
		}
	}
	for i := range original.Ops {
		switch was, now := &original.Ops[i], &in.Ops[i]; {
		case was.Kind == mir.Memory:
			require(cell{reg: now.Reg}, was.Reg)
			require(cell{reg: now.Index}, was.Index)
		case was.Kind == mir.Register && !was.IsDef() && !c.isHomeOf(now, was.Reg):
			require(cellOf(now), was.Reg)
		}
	}
	for r := range in.Clobbers.All() {
		delete(s, cell{reg: r})
	}
	for i := range original.Ops {
		if was := &original.Ops[i]; was.DefinesReg() {
			s.forget(was.Reg)
			s[cellOf(&in.Ops[i])] = []mir.Reg{was.Reg}
		}
	}
	return err
}

// isHomeOf reports whether o is the memory from which the constant r is loaded.
func (c *checker) isHomeOf(o *mir.Operand, r mir.Reg) bool {
	return o.Kind == mir.Memory && slices.ContainsFunc(c.constants, func(constant mir.Instr) bool {
		return constant.Ops[0].Reg == r && len(constant.Ops) > 1 && constant.Ops[1] == o.As(mir.Use)
	})
}
