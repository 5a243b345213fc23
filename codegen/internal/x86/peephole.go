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

// dropExtension removes an extension whose operand's register holds the result already.
func (p *peepholer) dropExtension(in *mir.Instr) {
	isSigned := in.Op == MOVSX || in.Op == MOVSXQ
	if !isSigned && in.Op != MOVZX && in.Op != MOVZXL || in.Ops[1].Kind != mir.Register {
		return
	}
	room := 8 * int(p.f.Desc(in).OperandWidth(in, 1))
	if isSigned {
		room-- // with its sign bit clear too, a number extends with zeros
	}
	// A spill does no harm: it keeps at least four bytes, and the reload clears the others.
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
	switch {
	case d.Is(mir.Variadic|mir.Effect) || in.Op == mir.Copy: // others made the value, or a copy may vanish
		return all
	case in.Op == BSR || in.Op == TZCNT: // the bit scans leave their result alone if their operand is zero
		return all
	case d.OperandWidth(in, 0) < 4: // only a write of four bytes clears the upper ones
		return all
	}
	written := 8 * int(d.OperandWidth(in, 0))
	switch in.Op {
	case MOVZX:
		return 8 * int(in.Width)
	case PEXTRW, VPEXTRW, PMOVMSKB, VPMOVMSKB:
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

// dropComparison removes instruction i of b if it is a comparison, and the flags
// that instruction writer has set, and none has changed since, tell all its readers the same.
func (p *peepholer) dropComparison(b *mir.Block, i, writer int) {
	in := &b.Instrs[i]
	if !isComparison(in.Op) || in.Access() != nil { // memory may have changed
		return
	}
	translate := p.translation(in, b.Instrs[writer:i])
	readers := p.readersAfter(b, i)
	for _, reader := range readers {
		if _, ok := translate(reader.Cond); !ok {
			return
		}
	}
	for _, reader := range readers {
		reader.Cond, _ = translate(reader.Cond)
	}
	in.Erase()
	p.removed++
}

func isComparison(op mir.Opcode) bool {
	return op == TEST || op == CMP || op == UCOMIS || op == VUCOMIS
}

// A translation turns a condition on a comparison's flags into one on earlier flags, if there is one that says the same.
type translation func(mir.Cond) (mir.Cond, bool)

// only returns the translation that keeps the given conditions as they are, and has no others.
func only(conds ...mir.Cond) translation {
	return func(c mir.Cond) (mir.Cond, bool) { return c, slices.Contains(conds, c) }
}

func unchanged(c mir.Cond) (mir.Cond, bool) { return c, true }

// translation relates the flags of the comparison in to those that the first of the instructions before it has set.
func (p *peepholer) translation(in *mir.Instr, before []mir.Instr) translation {
	earlier, x, y := &before[0], in.Ops[0], in.Ops[1]
	if in.Op == TEST && x == y {
		return p.translationOfTest(in, before)
	}
	switch {
	case earlier.Width != in.Width:
	case earlier.Op == in.Op && slices.Equal(earlier.Ops, in.Ops):
		// cmp x, y; cmp x, y
		return unchanged
	case in.Op == CMP && earlier.Op == SUB && earlier.Ops[1].As(mir.Use) == x && earlier.Ops[2] == y:
		// d = sub x, y; cmp x, y: a comparison is a subtraction that keeps only the flags.
		return unchanged
	case in.Op == CMP && earlier.Op == ADD && earlier.Ops[0].As(mir.Use) == x && isAddend(earlier, y):
		// x = add y, z; cmp x, y: a sum is below an addend exactly if the addition carried.
		return only(condB, condAE)
	}
	return only()
}

func isAddend(add *mir.Instr, o mir.Operand) bool {
	return o.Kind == mir.Register && (add.Ops[1].As(mir.Use) == o || add.Ops[2] == o)
}

// translationOfTest is translation for test x, x. That sets the zero and sign flags by x, and clears carry and overflow.
func (p *peepholer) translationOfTest(test *mir.Instr, before []mir.Instr) translation {
	earlier, def := &before[0], p.defs[test.Ops[0].Reg.Index()]
	if earlier.Width == test.Width {
		switch {
		case earlier.Op == TEST && slices.Equal(earlier.Ops, test.Ops):
			return unchanged
		case def == earlier && (def.Op == AND || def.Op == OR || def.Op == XOR):
			// Logic sets the flags just as a test of its result would.
			return unchanged
		case def == earlier && (def.Op == ADD || def.Op == SUB || def.Op == NEG):
			// Arithmetic has its own carry and overflow.
			return only(condE, condNE, condS, condNS)
		}
	}
	// x = setcc c; test x, x: if x was made from these very flags, it is not zero exactly if c holds.
	for j := range before {
		if &before[j] == def && def.Op == SETCC && test.Width == 1 {
			return func(c mir.Cond) (mir.Cond, bool) {
				if c == condE {
					return def.Cond.Inverse(), true
				}
				return def.Cond, c == condNE
			}
		}
	}
	return only()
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
