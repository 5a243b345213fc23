package x86

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"gocc/mir"
)

// suffix returns the letter for a width of 1, 2, 4 or more bytes.
func suffix(letters string, width uint8) byte {
	return letters[min(bits.Len8(width-1), len(letters)-1)]
}

// spell prints an instruction by its template, whose syntax the instruction table describes.
func (p *functionPrinter) spell(template string, in *mir.Instr) {
	p.out = append(p.out, '\t')
	for i := 0; i < len(template); i++ {
		if template[i] != '$' {
			p.out = append(p.out, template[i])
			continue
		}
		i++
		switch c := template[i]; {
		case c >= '0' && c <= '9':
			p.operand(&in.Ops[c-'0'], p.f.Desc(in).OperandWidth(in, int(c-'0')))
		case c == '{':
			reference, _, _ := strings.Cut(template[i+1:], "}")
			number, _ := strconv.Atoi(reference[:len(reference)-2])
			p.modifiedOperand(in, number, reference[len(reference)-1])
			i += len(reference) + 1
		default:
			p.variant(c, in)
		}
	}
	p.out = append(p.out, '\n')
}

func (p *functionPrinter) variant(letter byte, in *mir.Instr) {
	step := bits.Len8(in.Width - 1)
	switch letter {
	case 'w':
		p.out = append(p.out, "bwlq"[step])
	case 'l':
		p.out = append(p.out, "bwdq"[step])
	case 'f':
		p.out = append(p.out, "sd"[step-2])
	case 'x':
		p.out = append(p.out, "slt"[step-2])
	case 's':
		p.text([...]string{"cltd", "cqto"}[step-2])
	case 'u':
		p.text([...]string{"bw", "wd", "dq", "qdq"}[step])
	case 'U':
		p.text([...]string{"bd", "wq"}[step])
	case 'p':
		p.text([...]string{"wb", "dw", "qd"}[step-1])
	case 'P':
		p.text([...]string{"db", "qw"}[step-2])
	case 'b':
		p.number(8 << step)
	case 'c':
		p.text(condNames[in.Cond])
	case 't':
		p.callTarget(in)
	case 'n':
		p.text(strings.TrimSuffix(p.prefix, "_"), fmt.Sprintf("%05d", p.asms))
	default:
		p.out = append(p.out, letter)
	}
}

// modifiedOperand prints operand i under one of GCC's operand modifiers. Under L it prints
// the successor that the operand picks; but an asm goto's labels are no operands, and i is the successor.
func (p *functionPrinter) modifiedOperand(in *mir.Instr, i int, modifier byte) {
	if modifier == 'L' && in.Op == ASM {
		p.label(p.block.Succs[i])
		return
	}
	o := in.Ops[i]
	switch {
	case modifier == 'L':
		p.label(p.block.Succs[o.Imm])
	case modifier == 'R':
		p.text([...]string{"{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"}[o.Imm&3])
	case o.Kind == mir.Immediate && strings.IndexByte("cnaPpl", modifier) >= 0:
		if modifier == 'n' {
			o.Imm = -o.Imm
		}
		p.displacement(&o)
		if modifier == 'a' && o.Ref != 0 {
			p.text("(%rip)")
		}
	case o.Kind == mir.Register && modifier == 'a':
		p.text("(%", registerName(o.Reg, 8), ")")
	case o.Kind == mir.Register && modifier == 'h':
		p.text("%", registerName(o.Reg, 2)[:1], "h")
	case o.Kind == mir.Register && modifier == 'V':
		p.text(registerName(o.Reg, 8))
	case modifier == 'H':
		o.Imm += 8
		p.operand(&o, 8)
	default:
		width := uint8(8)
		if step := strings.IndexByte("bwkqxtg", modifier); step >= 0 {
			width = 1 << step
		}
		p.operand(&o, width)
	}
}

func (p *functionPrinter) operand(o *mir.Operand, width uint8) {
	switch o.Kind {
	case mir.Register:
		p.out = append(append(p.out, '%'), registerName(o.Reg, width)...)
	case mir.Immediate:
		p.out = append(p.out, '$')
		p.displacement(o)
	default:
		p.memory(*o)
	}
}

func (p *functionPrinter) memory(o mir.Operand) {
	if o.Ref.IsSlot() {
		slot := p.f.Slot(o.Ref)
		o.Ref, o.Reg, o.Imm = 0, slot.Base, o.Imm+slot.Offset
	}
	if o.Ref != 0 || o.Imm != 0 || o.Reg == mir.NoReg {
		p.displacement(&o)
	}
	switch {
	case o.Index != mir.NoReg && o.Reg != mir.NoReg:
		p.text("(%", registerNames[o.Reg][0], ",%", registerNames[o.Index][0])
	case o.Index != mir.NoReg:
		p.text("(,%", registerNames[o.Index][0])
	case o.Reg != mir.NoReg:
		p.text("(%", registerNames[o.Reg][0])
	case o.Ref != 0:
		p.text("(%rip")
	default:
		return
	}
	if o.Index != mir.NoReg && o.Scale > 1 {
		p.out = append(p.out, ',', '0'+o.Scale)
	}
	p.out = append(p.out, ')')
}

// displacement prints an operand's symbol and number.
func (p *functionPrinter) displacement(o *mir.Operand) {
	if o.Ref == 0 {
		p.number(o.Imm)
		return
	}
	if s := p.f.Symbol(o.Ref); s.Data != "" {
		p.constantLabel(o.Ref)
	} else {
		p.text(s.Name, s.Modifier)
	}
	p.offset(o.Imm)
}

// callTarget prints the first operand that is no result, as a call or a jump takes it.
func (p *functionPrinter) callTarget(in *mir.Instr) {
	target := &in.Ops[slices.IndexFunc(in.Ops, func(o mir.Operand) bool { return !o.IsDef() })]
	if target.Kind == mir.Immediate {
		p.displacement(target)
	} else {
		p.text("*")
		p.operand(target, 8)
	}
}
