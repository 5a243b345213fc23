package x86

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"gocc/codegen/internal/dwarf"
	"gocc/ir"
	"gocc/mir"
)

// A printer appends assembly in AT&T syntax to a buffer.
type printer struct {
	*Target
	out []byte
}

func (p *printer) text(parts ...string) {
	for _, s := range parts {
		p.out = append(p.out, s...)
	}
}

// line writes an indented line.
func (p *printer) line(parts ...string) {
	p.out = append(p.out, '\t')
	p.text(parts...)
	p.out = append(p.out, '\n')
}

func (p *printer) linef(format string, args ...any) {
	p.out = append(fmt.Appendf(append(p.out, '\t'), format, args...), '\n')
}

func (p *printer) number(n int64) { p.out = strconv.AppendInt(p.out, n, 10) }

// A functionPrinter prints one machine function.
type functionPrinter struct {
	printer
	f *mir.Func
	// debug is nil without debug information.
	debug *dwarf.Func
	// prefix makes the function's local labels unique in the module.
	prefix string
	block  *mir.Block
	// tables is an instruction and its block for each jump table.
	tables []*mir.Block
	// asms counts the pieces of inline assembly so far.
	asms  int
	marks *[]mir.Mark
	// framed says which blocks start with the frame made, and described what the unwinder was last told.
	framed    []bool
	described frameState
}

// AppendFunction appends the assembly of f, which is the module's function number index.
// If marks is not nil, it gets one for each instruction.
func (t *Target) AppendFunction(out []byte, f *mir.Func, index int, debug *dwarf.Func, marks *[]mir.Mark) []byte {
	p := &functionPrinter{printer: printer{t, out}, f: f, debug: debug, marks: marks, prefix: strconv.Itoa(index) + "_"}
	g := &f.IR.Global
	name := symbolName(g)
	p.section(g, ".text", `"ax",@progbits`, t.FunctionSections)
	align := max(g.Align, 1)
	if !t.OptSize && !f.IR.Has(ir.OptSize|ir.Cold) {
		align = max(align, 16)
	}
	p.define(g, "@function", align)
	if debug != nil {
		p.out = debug.AppendStart(p.out)
	}
	p.line(".cfi_startproc")
	if t.CFProtection {
		p.line("endbr64")
	}
	p.framed = framedBlocks(f)
	for _, b := range f.Blocks {
		p.printBlock(b)
	}
	if debug != nil {
		p.out = debug.AppendEnd(p.out)
	}
	p.line(".cfi_endproc")
	p.line(".size ", name, ", .-", name)
	p.printJumpTables()
	p.printConstants()
	return p.out
}

func (p *functionPrinter) label(b *mir.Block) {
	p.text(".LBB", p.prefix)
	p.number(int64(b.ID))
}

func (p *functionPrinter) printBlock(b *mir.Block) {
	p.block = b
	p.describeFrame(p.framed[b.ID])
	if b.Align > 1 {
		p.alignTo(int64(b.Align))
	}
	for _, label := range b.Labels {
		p.text(label, ":\n")
	}
	if len(b.Preds) > 1 || len(b.Preds) == 1 && (b.Preds[0].ID != b.ID-1 || b.Preds[0].Terminator().Op != mir.Jump) {
		p.label(b)
		p.text(":\n")
	}
	if p.debug != nil {
		p.out = p.debug.AppendBlock(p.out, b)
	}
	if len(b.Labels) > 0 && p.CFProtection {
		p.line("endbr64")
	}
	for i := range b.Instrs {
		if p.debug != nil && !p.isSilent(&b.Instrs[i]) {
			p.out = p.debug.AppendLoc(p.out, b.Instrs[i].Loc)
		}
		if p.marks != nil {
			*p.marks = append(*p.marks, mir.Mark{Offset: len(p.out), Loc: b.Instrs[i].Loc})
		}
		p.printInstr(&b.Instrs[i])
	}
}

// isSilent reports whether in takes no bytes, and so has no place in the line table.
func (p *functionPrinter) isSilent(in *mir.Instr) bool {
	return in.Op == mir.Entry || in.Op == BARRIER || in.Op == mir.Unreachable || in.Op == mir.Jump && p.fallsThrough() && !p.needsLanding(in)
}

func (p *functionPrinter) fallsThrough() bool { return p.block.Succs[0].ID == p.block.ID+1 }

// needsLanding reports whether a debugger would have nowhere to stop for a statement that only jumps to what follows.
func (p *functionPrinter) needsLanding(jump *mir.Instr) bool {
	return !p.Optimize && len(p.block.Instrs) == 1 && jump.Loc.Line != 0 && p.fallsThrough()
}

func (p *functionPrinter) printInstr(in *mir.Instr) {
	switch in.Op {
	case mir.Entry, BARRIER:
	case mir.Copy:
		p.printCopy(in)
	case mir.Jump:
		if p.goTo(p.block.Succs[0]); p.needsLanding(in) {
			p.line("nop")
		}
	case mir.Unreachable:
		// A call's return address must lie within the function, and a function must have an address of its own.
		if int(p.block.ID) == len(p.f.Blocks)-1 && !p.f.IR.Has(ir.Naked) {
			p.line("ud2")
		}
	case BRANCH:
		p.printBranch(in.Cond)
	case CALL, TAILCALL:
		p.printCall(in)
	case ASM, ASMGOTO:
		p.asms++
		if p.spell(p.f.Symbol(in.Ops[len(in.Ops)-1].Ref).Name, in); in.Op == ASMGOTO {
			p.goTo(p.block.Succs[0])
		}
	case PROLOGUE:
		p.printPrologue()
	case EPILOGUE:
		p.printEpilogue()
	case JMPTABLE:
		if p.tables = append(p.tables, p.block); p.CFProtection {
			p.text("\tnotrack")
		}
		fallthrough
	default:
		p.spell(p.f.Desc(in).Spelling, in)
	}
}

func (p *functionPrinter) printCopy(in *mir.Instr) {
	to, from := &in.Ops[0], &in.Ops[1]
	switch {
	case to.Kind == mir.Register && to.Reg < xmm0 || from.Kind == mir.Register && from.Reg < xmm0:
		p.spell("mov$w $1, $0", in)
	case p.level >= 3 && (to.Kind == from.Kind || in.Width >= vectorBytes):
		p.spell("vmovups $1, $0", in)
	case p.level >= 3:
		p.spell("vmovs$f $1, $0", in)
	case to.Kind == from.Kind || in.Width == vectorBytes:
		p.spell("movaps $1, $0", in)
	default:
		p.spell("movs$f $1, $0", in)
	}
}

func (p *functionPrinter) jump(condition string, to *mir.Block) {
	p.text("\tj", condition, " ")
	p.label(to)
	p.text("\n")
}

func (p *functionPrinter) goTo(to *mir.Block) {
	if to.ID != p.block.ID+1 {
		p.jump("mp", to)
	}
}

func (p *functionPrinter) printBranch(cond mir.Cond) {
	taken, other := p.block.Succs[0], p.block.Succs[1]
	if next := p.block.ID + 1; taken.ID == next || other.ID != next && p.block.Probs[0] < p.block.Probs[1] {
		cond, taken, other = cond.Inverse(), other, taken
	}
	switch cond {
	case condOrderedEqual:
		p.jump("ne", other)
		p.jump("np", taken)
	case condUnorderedOrUnequal:
		p.jump("ne", taken)
		p.jump("p", taken)
	default:
		p.jump(condNames[cond], taken)
	}
	p.goTo(other)
}

func (p *functionPrinter) printCall(in *mir.Instr) {
	target := &in.Ops[slices.IndexFunc(in.Ops, func(o mir.Operand) bool { return !o.IsDef() })]
	if in.Op == CALL {
		p.text("\tcall ")
	} else {
		p.text("\tjmp ")
	}
	if target.Kind == mir.Immediate {
		p.displacement(target)
	} else {
		p.text("*")
		p.operand(target, 8)
	}
	p.text("\n")
}

// suffix returns the letter for a width of 1, 2, 4, 8 or 16 bytes.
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
		p.text([...]string{"wb", "dw"}[step-1])
	case 'c':
		p.text(condNames[in.Cond])
	case 'n':
		p.text(strings.TrimSuffix(p.prefix, "_"), fmt.Sprintf("%05d", p.asms))
	default:
		p.out = append(p.out, letter)
	}
}

// modifiedOperand prints operand i under one of GCC's operand modifiers, or successor i under L.
func (p *functionPrinter) modifiedOperand(in *mir.Instr, i int, modifier byte) {
	if modifier == 'L' {
		p.label(p.block.Succs[i])
		return
	}
	o := in.Ops[i]
	switch {
	case o.Kind == mir.Immediate && strings.IndexByte("cnaPpl", modifier) >= 0:
		if modifier == 'n' {
			o.Imm = -o.Imm
		}
		if p.displacement(&o); modifier == 'a' && o.Ref != 0 {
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
		if step := strings.IndexByte("bwkqxt", modifier); step >= 0 {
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

func (p *printer) offset(n int64) {
	if n > 0 {
		p.text("+")
	}
	if n != 0 {
		p.number(n)
	}
}

func (p *functionPrinter) constantLabel(ref mir.Ref) {
	p.text(".LCPI", p.prefix)
	p.number(int64(ref))
}

// printJumpTables prints each entry as its distance from the table, which needs no relocation at run time.
func (p *functionPrinter) printJumpTables() {
	var printed []mir.Ref
	for _, b := range p.tables {
		ops := b.Terminator().Ops
		if slices.Contains(printed, ops[1].Ref) {
			continue
		}
		printed = append(printed, ops[1].Ref)
		name := p.f.Symbol(ops[1].Ref).Name
		owner := &ir.Global{Comdat: p.f.IR.Comdat}
		p.namedSection(owner, ".rodata", p.f.IR.Name(), `"a",@progbits`, p.FunctionSections)
		p.alignTo(4)
		p.text(name, ":\n")
		for _, entry := range ops[2:] {
			p.text("\t.long ")
			p.label(b.Succs[entry.Imm])
			p.text("-", name, "\n")
		}
	}
}

func (p *functionPrinter) printConstants() {
	for i, s := range p.f.Symbols {
		if s.Data != "" {
			size := strconv.Itoa(len(s.Data))
			p.line(".section .rodata.cst", size, `,"aM",@progbits,`, size)
			p.alignTo(int64(len(s.Data)))
			p.constantLabel(mir.Ref(i + 1))
			p.text(":\n")
			p.words([]byte(s.Data), min(len(s.Data), 8))
		}
	}
}
