package mir

import (
	"errors"
	"fmt"
	"slices"

	"gocc/ir/graph"
)

// Verify returns the first way in which the function breaks the rules of machine IR, or nil.
func (f *Func) Verify() error {
	for i, b := range f.Blocks {
		if err := f.verifyBlock(b, i); err != nil {
			return fmt.Errorf("%s, bb.%d: %w", f.IR.Name(), i, err)
		}
	}
	if f.Allocated || len(f.Blocks) == 0 {
		return nil
	}
	if err := f.verifySSA(); err != nil {
		return fmt.Errorf("%s: %w", f.IR.Name(), err)
	}
	return nil
}

func (f *Func) verifyBlock(b *Block, position int) error {
	if int(b.ID) != position || len(b.Instrs) == 0 || len(b.Probs) != len(b.Succs) {
		return errors.New("the block is misnumbered or incomplete")
	}
	for _, succ := range b.Succs {
		if int(succ.ID) >= len(f.Blocks) || f.Blocks[succ.ID] != succ || !slices.Contains(succ.Preds, b) {
			return errors.New("an edge is not recorded at its target")
		}
		if !f.Allocated && len(b.Succs) > 1 && len(succ.Preds) > 1 {
			return fmt.Errorf("the edge to bb.%d is critical", succ.ID)
		}
	}
	flagsSet := false
	for i := range b.Instrs {
		in := &b.Instrs[i]
		d := f.Desc(in)
		var err error
		switch {
		case d.Is(Terminator) != (i == len(b.Instrs)-1):
			err = errors.New("a block must end in its only terminator")
		case in.Op == Phi && (f.Allocated || len(in.Ops) != len(b.Preds)+1 || i > 0 && b.Instrs[i-1].Op != Phi):
			err = errors.New("the phi is misplaced or does not match the predecessors")
		case d.Is(ReadsFlags) && !flagsSet:
			err = errors.New("nothing in the block has set the flags")
		default:
			err = f.verifyOperands(in, d)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Format(in), err)
		}
		flagsSet = flagsSet || d.Is(WritesFlags)
	}
	return nil
}

func (f *Func) verifyOperands(in *Instr, d *Desc) error {
	if len(in.Ops) < len(d.Operands) || len(in.Ops) > len(d.Operands) && !d.Is(Variadic) {
		return errors.New("wrong number of operands")
	}
	places := 0
	for i := range in.Ops {
		o := &in.Ops[i]
		switch {
		case f.Allocated && (o.Reg.IsVirtual() || o.Index.IsVirtual()):
			return errors.New("a virtual register is left")
		case o.Role == Tied && (f.Allocated || o.Kind == Memory) && !samePlace(*o, in.Ops[o.Tie]):
			return fmt.Errorf("operand %d is not where its result is", i)
		case o.Kind == Register && !o.Reg.IsVirtual() && d.Barred.Has(o.Reg) && i < len(d.Operands):
			return fmt.Errorf("operand %d is in a register that the instruction cannot name", i)
		case i >= len(d.Operands):
			continue
		case o.Kind&d.Operands[i].Kinds == 0 || o.Role != d.Operands[i].Role:
			return fmt.Errorf("operand %d has the wrong kind or role", i)
		case o.Kind == Register && in.Op != Copy && !f.inClass(o.Reg, d.Operands[i].Class):
			return fmt.Errorf("operand %d is in the wrong class", i)
		case f.Allocated && d.Operands[i].Fixed != NoReg && o.Kind == Register && o.Reg != d.Operands[i].Fixed:
			return fmt.Errorf("operand %d is not in its fixed register", i)
		case o.Kind == Memory && o.Role != Tied:
			places++
		}
	}
	if places > 1 {
		return errors.New("two operands are in memory")
	}
	return nil
}

func samePlace(a, b Operand) bool {
	return a.Kind == b.Kind && a.Reg == b.Reg && a.Index == b.Index && a.Ref == b.Ref && a.Imm == b.Imm
}

func (f *Func) inClass(r Reg, class Class) bool {
	if r.IsVirtual() {
		return f.Virtuals[r.Index()].Class == class
	}
	for other, c := range f.Target.Classes {
		if Class(other) != class && slices.Contains(c.Order, r) {
			return false
		}
	}
	return true
}

// verifySSA checks that each virtual register has one definition, which dominates its uses.
func (f *Func) verifySSA() error {
	type place struct{ block, index int32 }
	defs := slices.Repeat([]place{{block: graph.None}}, len(f.Virtuals))
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			for _, o := range b.Instrs[i].Ops {
				if !o.DefinesReg() || !o.Reg.IsVirtual() {
					continue
				}
				if defs[o.Reg.Index()].block != graph.None {
					return fmt.Errorf("%s is defined twice", f.FormatReg(o.Reg))
				}
				defs[o.Reg.Index()] = place{b.ID, int32(i)}
			}
		}
	}
	dom := f.CFG().Dominators(0)
	available := func(r Reg, at place) bool {
		if !r.IsVirtual() {
			return true
		}
		def := defs[r.Index()]
		return def.block != graph.None && dom.Dominates(def.block, at.block) && (def.block != at.block || def.index < at.index)
	}
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			in := &b.Instrs[i]
			for j, o := range in.Ops {
				at := place{b.ID, int32(i)}
				if in.Op == Phi && j > 0 {
					at = place{b.Preds[j-1].ID, int32(len(b.Preds[j-1].Instrs))}
				}
				if !o.DefinesReg() && (!available(o.Reg, at) || !available(o.Index, at)) {
					return fmt.Errorf("bb.%d: %s: operand %d is used where it may not be defined", b.ID, f.Format(in), j)
				}
			}
		}
	}
	return nil
}
