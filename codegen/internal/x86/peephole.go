package x86

import (
	"math/bits"
	"slices"

	"gocc/codegen/internal/machine"
	"gocc/ir/pass"
	"gocc/mir"
)

// x86-peephole removes, from machine SSA, extensions of values that are extended
// already, and comparisons whose outcome is in the flags already.
type ssaPeepholes struct{ pass.Parallel }

func (ssaPeepholes) Name() string { return "x86-peephole" }

func (ssaPeepholes) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	p := peepholer{f: f, defs: machine.Definitions(f), names: make(machine.Renaming, len(f.Virtuals))}
	for _, id := range mir.DomTree.Result(f, am).Order {
		b := f.Blocks[id]
		lastWriter := -1
		for i := range b.Instrs {
			in := &b.Instrs[i]
			p.names.Apply(in)
			p.dropExtension(in)
			if lastWriter >= 0 {
				p.dropComparison(b, i, lastWriter)
			}
			if f.Desc(in).Is(mir.WritesFlags) {
				lastWriter = i
			}
		}
	}
	p.names.Finish(f)
	am.Count("instructions removed", p.removed)
	return pass.PreserveIf(p.removed > 0, mir.CFG)
}

type peepholer struct {
	f       *mir.Func
	defs    []*mir.Instr
	names   machine.Renaming
	removed int
}

func (p *peepholer) dropExtension(in *mir.Instr) {
	if in.Op != MOVZX && in.Op != MOVZXL && in.Op != MOVSX && in.Op != MOVSXQ || in.Ops[1].Kind != mir.Register {
		return
	}
	room := 8 * int(p.f.Desc(in).OperandWidth(in, 1))
	if in.Op == MOVSX || in.Op == MOVSXQ {
		room--
	}
	if source := in.Ops[1].Reg; p.significantBits(source, 0) <= room {
		p.names[in.Ops[0].Reg.Index()] = source
		in.Erase()
		p.removed++
	}
}

// significantBits returns how many low bits of the register r may be set.
func (p *peepholer) significantBits(r mir.Reg, depth int) int {
	const all, deepest = 64, 3
	for p.names[r.Index()] != mir.NoReg {
		r = p.names[r.Index()]
	}
	in := p.defs[r.Index()]
	d := p.f.Desc(in)
	operand := func(i int) int {
		switch o := in.Ops[i]; {
		case o.Kind == mir.Immediate && o.Imm >= 0 && o.Ref == 0:
			return bits.Len64(uint64(o.Imm))
		case o.Kind == mir.Register && depth < deepest:
			return p.significantBits(o.Reg, depth+1)
		}
		return all
	}
	if in.Op == mir.Phi {
		most := 0
		for i := 1; i < len(in.Ops) && most < all; i++ {
			most = max(most, operand(i))
		}
		return most
	}
	// The bit scans leave their result alone if their operand is zero.
	if d.Is(mir.Variadic|mir.Effect) || in.Op == mir.Copy || in.Op == BSR || in.Op == TZCNT || d.OperandWidth(in, 0) < 4 {
		return all
	}
	written := 8 * int(d.OperandWidth(in, 0))
	switch in.Op {
	case MOVZX:
		return 8 * int(in.Width)
	case PEXTRW, PMOVMSKB:
		return 16
	case MOV:
		return min(written, operand(1))
	case AND:
		return min(written, operand(1), operand(2))
	case OR, XOR, CMOV:
		return min(written, max(operand(1), operand(2)))
	case SHR:
		if in.Ops[2].Kind == mir.Immediate {
			return max(min(written, operand(1))-int(in.Ops[2].Imm), 0)
		}
	}
	return written
}

// dropComparison removes instruction i of b if the flags that instruction writer has set will do.
func (p *peepholer) dropComparison(b *mir.Block, i, writer int) {
	in, earlier := &b.Instrs[i], &b.Instrs[writer]
	if in.Op != TEST && in.Op != CMP && in.Op != UCOMIS || in.Access() != nil {
		return
	}
	translate := func(mir.Cond) (mir.Cond, bool) { return 0, false }
	tested, isSelfTest := in.Ops[0].Reg, in.Op == TEST && in.Ops[0] == in.Ops[1]
	switch {
	case earlier.Op == in.Op && earlier.Width == in.Width && slices.Equal(earlier.Ops, in.Ops),
		in.Op == CMP && earlier.Op == SUB && earlier.Width == in.Width && earlier.Ops[1].As(mir.Use) == in.Ops[0] && earlier.Ops[2] == in.Ops[1]:
		translate = func(c mir.Cond) (mir.Cond, bool) { return c, true }
	case isSelfTest && p.defs[tested.Index()] == earlier && earlier.Width == in.Width:
		logical := earlier.Op == AND || earlier.Op == OR || earlier.Op == XOR
		arithmetic := earlier.Op == ADD || earlier.Op == SUB || earlier.Op == NEG
		translate = func(c mir.Cond) (mir.Cond, bool) {
			return c, logical || arithmetic && (c == condE || c == condNE || c == condS || c == condNS)
		}
	case isSelfTest && p.defs[tested.Index()].Op == SETCC && in.Width == 1:
		set := p.defs[tested.Index()]
		for j := writer + 1; j < i; j++ {
			if &b.Instrs[j] == set {
				translate = func(c mir.Cond) (mir.Cond, bool) { return set.Cond ^ (c ^ condNE), c == condE || c == condNE }
			}
		}
	case in.Op == CMP && earlier.Op == ADD && earlier.Width == in.Width && tested == earlier.Ops[0].Reg && in.Ops[1].Kind == mir.Register &&
		(in.Ops[1].Reg == earlier.Ops[1].Reg || in.Ops[1] == earlier.Ops[2]):
		// A sum is below an addend exactly if the addition carried.
		translate = func(c mir.Cond) (mir.Cond, bool) { return c, c == condB || c == condAE }
	}
	readers := p.readersAfter(b, i)
	if slices.ContainsFunc(readers, func(reader *mir.Instr) bool { _, ok := translate(reader.Cond); return !ok }) {
		return
	}
	for _, reader := range readers {
		reader.Cond, _ = translate(reader.Cond)
	}
	in.Erase()
	p.removed++
}

// readersAfter returns the instructions that read the flags that instruction i of b sets.
func (p *peepholer) readersAfter(b *mir.Block, i int) (readers []*mir.Instr) {
	for i++; i < len(b.Instrs); i++ {
		d := p.f.Desc(&b.Instrs[i])
		if d.Is(mir.ReadsFlags) {
			readers = append(readers, &b.Instrs[i])
		}
		if d.Is(mir.WritesFlags) {
			break
		}
	}
	return readers
}
