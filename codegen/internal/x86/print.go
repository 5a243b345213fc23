package x86

import (
	"fmt"
	"slices"
	"strconv"

	"gocc/codegen/internal/dwarf"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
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

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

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
	// exceptions is nil if the function has no landing pad.
	exceptions *exceptionTable
}

// textSection keeps the functions that a profile found hot together, and those that it found cold away. The linker sorts by these names.
func textSection(f *ir.Func) string {
	switch _, profiled := f.EntryCount(); {
	case profiled && f.Has(ir.Hot):
		return ".text.hot"
	case profiled && f.Has(ir.Cold):
		return ".text.unlikely"
	}
	return ".text"
}

// AppendFunction appends the assembly of f, which is the module's function number index.
// If marks is not nil, it gets one for each instruction.
func (t *Target) AppendFunction(out []byte, f *mir.Func, index int, debug *dwarf.Func, marks *[]mir.Mark) []byte {
	p := &functionPrinter{printer: printer{t, out}, f: f, debug: debug, marks: marks, prefix: strconv.Itoa(index) + "_"}
	g := &f.IR.Global
	name := symbolName(g)
	p.section(g, textSection(f.IR), `"ax",@progbits`, t.FunctionSections)
	align := max(g.Align, int64(f.Blocks[0].Align))
	p.prefixWords(settings.TypeSignature(f.IR), align)
	p.define(g, "@function", align)
	if debug != nil {
		p.out = debug.AppendStart(p.out)
	}
	p.line(".cfi_startproc")
	if hasLandingPads(f) {
		p.startExceptionTable()
	}
	for _, b := range f.Blocks {
		p.printBlock(b)
	}
	if debug != nil {
		p.out = debug.AppendEnd(p.out)
	}
	p.line(".cfi_endproc")
	p.line(".size ", name, ", .-", name)
	if p.exceptions != nil {
		p.printExceptionTable()
	}
	p.printJumpTables()
	p.printConstants()
	return p.out
}

// prefixWords prints words of four bytes, so that they end where a function with the given alignment can start.
func (p *printer) prefixWords(words []int64, align int64) {
	if words == nil {
		return
	}
	size := int64(4 * len(words))
	p.alignTo(align)
	p.zeros(alignUp(size, max(align, 1)) - size)
	for _, word := range words {
		p.line(".long ", itoa(word))
	}
}

func (p *functionPrinter) label(b *mir.Block) {
	p.text(".LBB", p.prefix)
	p.number(int64(b.ID))
}

func (p *functionPrinter) printBlock(b *mir.Block) {
	p.block = b
	if b.ID > 0 {
		p.alignTo(int64(b.Align))
	}
	for _, label := range b.Labels {
		p.text(label, ":\n")
	}
	if isJumpedTo(b) {
		p.label(b)
		p.text(":\n")
	}
	if p.debug != nil {
		p.out = p.debug.AppendBlock(p.out, b)
	}
	for i := range b.Instrs {
		p.printInstr(&b.Instrs[i])
	}
}

// isJumpedTo reports whether an instruction may name b.
func isJumpedTo(b *mir.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *mir.Block) bool { return len(pred.Succs) > 1 || pred.Terminator().Op != FALLTHROUGH })
}

func (p *functionPrinter) printInstr(in *mir.Instr) {
	d := p.f.Desc(in)
	if d.Is(mir.Pseudo) {
		pass.Fail(in.Loc, "%s has not been expanded", d.Name)
	}
	if p.debug == nil || d.Is(mir.Silent) {
		p.printBare(in)
		return
	}
	p.out = p.debug.AppendBefore(p.out, in.Loc)
	p.printBare(in)
	p.out = p.debug.AppendAfter(p.out)
}

// printBare prints an instruction without its debug information.
func (p *functionPrinter) printBare(in *mir.Instr) {
	d := p.f.Desc(in)
	if p.marks != nil {
		*p.marks = append(*p.marks, mir.Mark{Offset: len(p.out), Loc: in.Loc})
	}
	if p.exceptions != nil && in.Op != CALLUNWIND && (d.Is(mir.Call) || in.Op == ASM) {
		p.exceptions.sawCall = true
	}
	spelling := d.Spelling
	switch in.Op {
	case CALLUNWIND:
		p.printUnwindingCall(in)
		return
	case ASM:
		p.asms++
		spelling = p.f.Symbol(in.Ops[len(in.Ops)-1].Ref).Name
	case JMPTABLE, JMPUNTRACKED:
		p.tables = append(p.tables, p.block)
	}
	if spelling != "" {
		p.spell(spelling, in)
	}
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

// companion stands for data that the linker is to keep or discard along with the function.
func (p *functionPrinter) companion() *ir.Global { return &ir.Global{Comdat: p.f.IR.Comdat} }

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
		p.namedSection(p.companion(), ".rodata", p.f.IR.Name(), `"a",@progbits`, p.FunctionSections)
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
