package main

import (
	"slices"

	"gocc/mir"
)

// An interval spans every position at which a virtual register is live. Instructions are
// numbered through the blocks; the nth reads its operands at position 2n, and writes its results at 2n+1.
type interval struct {
	value    mir.Reg
	from, to int // inclusive
	// unfit is the registers that the code itself uses meanwhile, or that an instruction with the value cannot name.
	unfit mir.RegSet
	// source is a register that the value is copied from. Sharing its place saves the copy.
	source mir.Reg
	reg    mir.Reg // the choice
}

// intervals holds that of each virtual register, by its index, or nil for one that the code does not mention.
type intervals []*interval

// reach makes the interval of r include a position.
func (all intervals) reach(r mir.Reg, position int) *interval {
	if all[r.Index()] == nil {
		all[r.Index()] = &interval{value: r, from: position, to: position}
	}
	v := all[r.Index()]
	v.from, v.to = min(v.from, position), max(v.to, position)
	return v
}

// placeOf returns the physical register that r is or has been given.
func (all intervals) placeOf(r mir.Reg) mir.Reg {
	if r.IsVirtual() {
		return all[r.Index()].reg
	}
	return r
}

func measure(f *mir.Func) intervals {
	all := make(intervals, len(f.Virtuals))
	liveIn, liveOut := f.Liveness()
	var busy []mir.RegSet // by position
	for _, b := range f.Blocks {
		start := len(busy)
		busy = append(busy, physicalUse(f, b)...)
		for _, r := range liveIn[b.ID] {
			if r.IsVirtual() {
				all.reach(r, start)
			}
		}
		for _, r := range liveOut[b.ID] {
			if r.IsVirtual() {
				all.reach(r, len(busy)-1)
			}
		}
		for i := range b.Instrs {
			all.noteOperands(f, &b.Instrs[i], start+2*i)
		}
	}
	for _, v := range all {
		if v != nil {
			for _, set := range busy[v.from : v.to+1] {
				v.unfit |= set
			}
		}
	}
	return all
}

// noteOperands notes an instruction that reads at the given position.
func (all intervals) noteOperands(f *mir.Func, in *mir.Instr, position int) {
	barred := f.Desc(in).Barred
	for r := range in.Reads() {
		if r.IsVirtual() {
			all.reach(*r, position).unfit |= barred
		}
	}
	for _, o := range in.Ops {
		if !o.DefinesReg() || !o.Reg.IsVirtual() {
			continue
		}
		v := all.reach(o.Reg, position+1)
		v.unfit |= barred
		if o.Role == mir.EarlyDef {
			all.reach(o.Reg, position) // so that it overlaps the operands
		}
		if in.Op == mir.Copy {
			v.source = in.Ops[1].Reg
		}
	}
}

// physicalUse returns, for each position of b, the physical registers that hold something or are destroyed.
// None of those that may be allocated is live between blocks.
func physicalUse(f *mir.Func, b *mir.Block) []mir.RegSet {
	busy := make([]mir.RegSet, 2*len(b.Instrs))
	var live mir.RegSet
	for i, in := range slices.Backward(b.Instrs) {
		written := in.Writes()
		busy[2*i+1] = live | written
		if in.Op == mir.Entry {
			live |= written // what arrives in a register is there from the start of the block
		} else {
			live &^= written
		}
		for r := range in.Reads() {
			if !r.IsVirtual() {
				live |= mir.SetOf(*r)
			}
		}
		busy[2*i] = live | writtenEarly(f, &in)
	}
	return busy
}

// writtenEarly returns the physical registers that an instruction may change before it has read its operands.
func writtenEarly(f *mir.Func, in *mir.Instr) (set mir.RegSet) {
	if !f.Desc(in).Is(mir.Call) {
		set = in.Clobbers
	}
	for _, o := range in.Ops {
		if o.Role == mir.EarlyDef && o.DefinesReg() && !o.Reg.IsVirtual() {
			set |= mir.SetOf(o.Reg)
		}
	}
	return set
}

// describe returns the intervals in the form that the explorer draws.
func describe(f *mir.Func, all intervals) (ranges mir.Allocation) {
	var code []*mir.Instr
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			code = append(code, &b.Instrs[i])
		}
	}
	for _, v := range all {
		if v != nil {
			ranges = append(ranges, mir.LiveRange{Value: v.value, Place: v.reg, From: code[v.from/2], To: code[v.to/2]})
		}
	}
	return ranges
}
