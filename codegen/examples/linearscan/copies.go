package main

import (
	"slices"

	"gocc/ir"
	"gocc/mir"
)

func newCopy(f *mir.Func, to, from mir.Operand, width uint8, loc ir.Loc) mir.Instr {
	return mir.Instr{Op: mir.Copy, Width: width, Ops: f.Operands(to.As(mir.Def), from.As(mir.Use)), Loc: loc}
}

// copyValue copies all that a virtual register holds to another register.
func copyValue(f *mir.Func, to, from mir.Reg, loc ir.Loc) mir.Instr {
	return newCopy(f, mir.RegOp(to), mir.RegOp(from), f.Virtuals[from.Index()].Size, loc)
}

// newLike returns a new virtual register of the class and size of r.
func newLike(f *mir.Func, r mir.Reg) mir.Reg {
	v := f.Virtuals[r.Index()]
	return f.NewVirtual(v.Class, v.Size)
}

// replacePhis gives each phi a carrier, which every predecessor writes and the phi's block reads. The phis of
// a block take their values all at once, and as no carrier is another phi's operand, the copies can go in any order.
func replacePhis(f *mir.Func) {
	for _, b := range f.Blocks {
		for i, phi := range slices.Clone(b.Phis()) {
			result := phi.Ops[0].Reg
			carrier := newLike(f, result)
			b.Instrs[i] = copyValue(f, result, carrier, phi.Loc)
			for edge, pred := range b.Preds {
				if o := phi.Ops[1+edge]; o.Kind != mir.Undefined {
					pred.Instrs = slices.Insert(pred.Instrs, len(pred.Instrs)-1, copyValue(f, carrier, o.Reg, pred.Terminator().Loc))
				}
			}
		}
	}
}

// copyTiedOperands makes each tied operand the same register as its result:
//
//	%2 = ADD tied %0, %1   =>   %2 = COPY %0
//	                            %2 = ADD tied %2, %1
func copyTiedOperands(f *mir.Func) {
	for _, b := range f.Blocks {
		var out []mir.Instr
		for _, in := range b.Instrs {
			for i, o := range in.Ops {
				if o.Role != mir.Tied || o.Kind != mir.Register || !o.Reg.IsVirtual() {
					continue
				}
				result := in.Ops[o.Tie].Reg
				if result.IsVirtual() { // it now holds the operand too
					size := &f.Virtuals[result.Index()].Size
					*size = max(*size, f.Virtuals[o.Reg.Index()].Size)
				}
				out = append(out, copyValue(f, result, o.Reg, in.Loc))
				in.Ops[i].Reg = result
			}
			out = append(out, in)
		}
		b.Instrs = out
	}
}

// spill moves values to stack slots. Each instruction that mentions one gets a temporary in its place.
func spill(f *mir.Func, values []mir.Reg) {
	slots := map[mir.Reg]mir.Operand{}
	for _, r := range values {
		size := int64(f.Virtuals[r.Index()].Size)
		slots[r] = mir.MemOp(f.NewSlot(mir.SpillSlot, size, min(size, f.Target.StackAlign)))
	}
	for _, b := range f.Blocks {
		var out []mir.Instr
		for _, in := range b.Instrs {
			useSlotInCopy(f, &in, slots)
			loads, stores := useTemporaries(f, &in, slots)
			out = append(out, loads...)
			out = append(out, in)
			out = append(out, stores...)
		}
		b.Instrs = out
	}
}

// useSlotInCopy makes a copy between registers a load or a store, which needs no temporary.
func useSlotInCopy(f *mir.Func, in *mir.Instr, slots map[mir.Reg]mir.Operand) {
	if in.Op != mir.Copy || in.Access() != nil {
		return
	}
	for i, o := range in.Ops {
		if slot, ok := slots[o.Reg]; ok {
			in.Ops[i], in.Width = slot.As(o.Role), f.Virtuals[o.Reg.Index()].Size
			return // only one end may be in memory
		}
	}
}

// useTemporaries replaces an instruction's spilled registers, and returns what must come before it and after it.
func useTemporaries(f *mir.Func, in *mir.Instr, slots map[mir.Reg]mir.Operand) (loads, stores []mir.Instr) {
	temporaries := map[mir.Reg]mir.Reg{}
	for r := range in.Reads() {
		slot, isSpilled := slots[*r]
		if !isSpilled {
			continue
		}
		if temporaries[*r] == mir.NoReg {
			temporaries[*r] = newLike(f, *r)
			loads = append(loads, newCopy(f, mir.RegOp(temporaries[*r]), slot, f.Virtuals[r.Index()].Size, in.Loc))
		}
		*r = temporaries[*r]
	}
	for i, o := range in.Ops {
		slot, isSpilled := slots[o.Reg]
		if !isSpilled {
			continue
		}
		if temporaries[o.Reg] == mir.NoReg { // or else it is tied, and must be the one that was loaded
			temporaries[o.Reg] = newLike(f, o.Reg)
		}
		in.Ops[i].Reg = temporaries[o.Reg]
		stores = append(stores, newCopy(f, slot, mir.RegOp(in.Ops[i].Reg), f.Virtuals[o.Reg.Index()].Size, in.Loc))
	}
	return loads, stores
}
