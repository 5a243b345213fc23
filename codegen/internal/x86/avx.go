package x86

import (
	"slices"
	"strings"

	"gocc/ir/pass"
	"gocc/mir"
)

// wideBytes is the size of a vector register under AVX.
const wideBytes = 2 * vectorBytes

// instructionTable returns the rows for SSE or for AVX, and then each again as it
// is on whole AVX registers, where [wide] finds it.
func instructionTable(avx bool) []mir.Desc {
	table := append(mir.GenericInstrs(), instructions...)
	for i := range instructions {
		if d := &table[int(mir.FirstTargetOpcode)+i]; avx {
			*d = avxForm(*d)
			table = append(table, wideForm(*d))
		}
	}
	return table
}

// wide returns the opcode that does to 32 bytes what op does to 16.
func wide(op mir.Opcode) mir.Opcode { return op + mir.Opcode(len(instructions)) }

// forSize returns the form of a vector instruction for registers of the given size.
func forSize(op mir.Opcode, size uint8) mir.Opcode {
	if size == wideBytes {
		return wide(op)
	}
	return op
}

func isVectorOperand(o mir.OperandDesc) bool { return o.Class == xmm }

// avxForm returns an SSE instruction with the prefix v, and a result that is tied to no operand.
func avxForm(d mir.Desc) mir.Desc {
	if !slices.ContainsFunc(d.Operands, isVectorOperand) || d.Spelling[0] == 'v' {
		return d
	}
	lines := strings.Split(d.Spelling, "\n\t")
	for i, line := range lines {
		switch {
		case len(d.Operands) > 1 && d.Operands[1].Role == mir.Tied:
			line = strings.ReplaceAll(line, "$0", "$1") + ", $0"
		case strings.Count(d.Spelling, "$0") > 1:
			line += ", $0"
		}
		lines[i] = "v" + line
	}
	d.Spelling, d.Operands = strings.Join(lines, "\n\t"), slices.Clone(d.Operands)
	for i := range d.Operands {
		if d.Operands[i].Role == mir.Tied {
			d.Operands[i].Role = mir.Use
		}
	}
	return d
}

func wideForm(d mir.Desc) mir.Desc {
	d.Name, d.Operands = "Y"+d.Name, slices.Clone(d.Operands)
	for i, o := range d.Operands {
		// The count of a shift stays in half a register.
		if isVectorOperand(o) && o.Kinds&mir.Immediate == 0 {
			d.Operands[i].Width *= 2
		}
	}
	return d
}

// x86-vzeroupper clears the upper halves of the vector registers before a call or a return
// where they may be in use. Otherwise, SSE code elsewhere would run slowly.
type zeroUpperPass struct {
	pass.Required
	pass.Parallel
}

func (zeroUpperPass) Name() string { return "x86-vzeroupper" }

func (zeroUpperPass) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	dirty := make([]bool, len(f.Blocks)) // at the start
	// scan returns whether the halves are in use at the end of b, and where they must be cleared.
	scan := func(b *mir.Block) (inUse bool, places []int) {
		inUse = dirty[b.ID]
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if inUse && (f.Desc(in).Is(mir.Call) || in.Op == RET || in.Op == TAILCALL) {
				inUse, places = false, append(places, i)
			}
			inUse = inUse || len(in.Ops) > 0 && in.Ops[0].DefinesReg() && len(f.Desc(in).Operands) > 0 && f.Desc(in).OperandWidth(in, 0) == wideBytes
		}
		return inUse, places
	}
	for work := slices.Clone(f.Blocks); len(work) > 0; work = work[1:] {
		if inUse, _ := scan(work[0]); inUse {
			for _, succ := range work[0].Succs {
				if !dirty[succ.ID] {
					dirty[succ.ID], work = true, append(work, succ)
				}
			}
		}
	}
	changed := false
	for _, b := range f.Blocks {
		_, places := scan(b)
		for _, i := range slices.Backward(places) {
			b.Instrs, changed = slices.Insert(b.Instrs, i, mir.Instr{Op: VZEROUPPER, Loc: b.Instrs[i].Loc}), true
		}
	}
	return pass.PreserveIf(changed, mir.CFG)
}
