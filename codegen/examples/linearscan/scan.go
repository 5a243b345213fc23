package main

import (
	"slices"

	"gocc/ir/pass"
	"gocc/mir"
)

// scan gives the intervals registers in the order of their starts, and returns the values for which there are none.
func scan(f *mir.Func, all intervals, registers [][]mir.Reg, firstTemporary mir.Reg) (spilled []mir.Reg) {
	order := slices.DeleteFunc(slices.Clone(all), func(v *interval) bool { return v == nil })
	slices.SortStableFunc(order, func(a, b *interval) int { return a.from - b.from })
	holders := map[mir.Reg]*interval{} // the latest to be given each register
	for _, v := range order {
		fit := slices.DeleteFunc(slices.Clone(registers[f.Virtuals[v.value.Index()].Class]), v.unfit.Has)
		isFree := func(r mir.Reg) bool { return holders[r] == nil || holders[r].to < v.from }
		if r := all.placeOf(v.source); slices.Contains(fit, r) && isFree(r) {
			v.reg = r
		} else if i := slices.IndexFunc(fit, isFree); i >= 0 {
			v.reg = fit[i]
		} else {
			// Every register that fits is taken. The interval that ends last gives way, since that frees one for longest.
			rivals := []*interval{v}
			for _, r := range fit {
				rivals = append(rivals, holders[r])
			}
			rivals = slices.DeleteFunc(rivals, func(rival *interval) bool { return rival.value >= firstTemporary })
			if len(rivals) == 0 {
				pass.Fail(f.IR.Loc, "an instruction of %s needs more registers than there are", f.IR.Name())
			}
			victim := slices.MaxFunc(rivals, func(a, b *interval) int { return a.to - b.to })
			spilled = append(spilled, victim.value)
			if victim == v {
				continue
			}
			v.reg = victim.reg
		}
		holders[v.reg] = v
	}
	return spilled
}

// assign replaces each virtual register by its choice, and drops the copies that then do nothing.
func assign(f *mir.Func, all intervals) {
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			for i, o := range in.Ops {
				in.Ops[i].Reg, in.Ops[i].Index = all.placeOf(o.Reg), all.placeOf(o.Index)
			}
		}
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in mir.Instr) bool { return in.Op == mir.Copy && in.Ops[0].As(mir.Use) == in.Ops[1] })
	}
}
