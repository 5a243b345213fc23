package x86

import (
	"bytes"
	"fmt"
	"math/bits"
	"strings"

	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/settings"
	"gocc/ir"
)

// AppendHeader appends what precedes a module's functions.
func (t *Target) AppendHeader(out []byte, m *ir.Module) []byte {
	p := &printer{t, out}
	if m.SourceFile != "" {
		p.text("\t.file ")
		p.quoted([]byte(m.SourceFile[strings.LastIndexByte(m.SourceFile, '/')+1:]))
		p.text("\n")
	}
	p.line(".text")
	if m.Asm != "" {
		// To LLVM, and so in what rustc writes, the bare directive says that registers need no prefix.
		p.text(strings.ReplaceAll(m.Asm+"\n", ".intel_syntax\n", ".intel_syntax noprefix\n"))
	}
	return p.out
}

// AppendTrailer appends a module's data, and all else that follows its functions.
func (t *Target) AppendTrailer(out []byte, m *ir.Module) []byte {
	const usualBytes = 128 // for one global
	p := &printer{t, reuse.Grown(out, usualBytes*len(m.Globals()))}
	sections := p.namedSections(m)
	for _, g := range m.Globals() {
		switch {
		case g.IsDeclaration() || g.Linkage == ir.AvailableExternally:
			p.declare(g)
		case g.Kind == ir.VarSymbol:
			p.variable(g, sections)
		case g.Kind != ir.FuncSymbol:
			p.alias(g)
		}
	}
	p.structors(m.Ctors, "init_array")
	p.structors(m.Dtors, "fini_array")
	p.protectionNote(m)
	if t.Ident != "" {
		p.text("\t.ident ")
		p.quoted([]byte(t.Ident))
		p.text("\n")
	}
	p.line(`.section .note.GNU-stack,"",@progbits`)
	return p.out
}

// protectionNote prints the GNU property that says which kinds of control-flow protection the object is fit for.
func (p *printer) protectionNote(m *ir.Module) {
	const branchTracking, shadowStack = 1, 2
	kinds := 0
	if settings.ProtectsBranches(m) {
		kinds |= branchTracking
	}
	if settings.ProtectsReturns(m) {
		kinds |= shadowStack
	}
	if kinds == 0 {
		return
	}
	p.line(`.section .note.gnu.property,"a",@note`)
	p.alignTo(8)
	p.line(".long 4, 16, 5")
	p.line(`.asciz "GNU"`)
	p.linef(".long 0xc0000002, 4, %d, 0", kinds)
}

// symbolName returns how the assembler spells g. A leading byte 1 marks a name from an asm label.
func symbolName(g *ir.Global) string {
	if g.Linkage == ir.Private {
		return quoteSymbol(".L" + g.Name())
	}
	return quoteSymbol(strings.TrimPrefix(g.Name(), "\x01"))
}

func quoteSymbol(name string) string {
	for i, c := range []byte(name) {
		if c != '_' && c != '.' && c < 0x80 && (c|0x20 < 'a' || c|0x20 > 'z') && (i == 0 || c != '$' && (c < '0' || c > '9')) {
			return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\x01", "").Replace(name) + `"`
		}
	}
	return name
}

func (p *printer) alignTo(align int64) {
	if align > 1 {
		p.line(".p2align ", itoa(int64(bits.TrailingZeros64(uint64(align)))))
	}
}

// section switches to where g goes: its own section if it names one, or else the one called base.
func (p *printer) section(g *ir.Global, base, attributes string, separate bool) {
	if g.Section != "" {
		base, separate = g.Section, false
	}
	p.namedSection(g, base, g.Name(), attributes, separate)
}

func (p *printer) namedSection(g *ir.Global, base, suffix, attributes string, separate bool) {
	if (separate || g.Comdat != "" || g.Retained) && g.Section == "" {
		base += "." + suffix
	}
	if g.Retained {
		attributes = strings.Replace(attributes, `",`, `R",`, 1)
	}
	if g.Comdat != "" {
		attributes = strings.Replace(attributes, `",`, `G",`, 1) + "," + quoteSymbol(g.Comdat) + ",comdat"
	}
	p.line(".section ", quoteSymbol(base), ",", attributes)
}

// bind says who sees g.
func (p *printer) bind(g *ir.Global) {
	switch name := symbolName(g); {
	case g.IsLocal():
		return
	case g.Linkage == ir.External || g.Linkage == ir.Common:
		p.line(".globl ", name)
	default:
		p.line(".weak ", name)
	}
	p.visibility(g)
}

func (p *printer) visibility(g *ir.Global) {
	if g.Visibility != ir.DefaultVisibility {
		p.line([...]string{ir.Hidden: ".hidden ", ir.Protected: ".protected "}[g.Visibility], symbolName(g))
	}
}

func (p *printer) declare(g *ir.Global) {
	if g.Linkage == ir.ExternWeak {
		p.line(".weak ", symbolName(g))
	}
	p.visibility(g)
}

// define starts the definition of g in the current section.
func (p *printer) define(g *ir.Global, kind string, align int64) {
	name := symbolName(g)
	p.bind(g)
	if g.Linkage != ir.Private {
		p.line(".type ", name, ",", kind)
	}
	p.alignTo(align)
	p.text(name, ":\n")
}

func (p *printer) alias(g *ir.Global) {
	name := symbolName(g)
	p.bind(g)
	switch {
	case g.Kind == ir.IFuncSymbol:
		p.line(".type ", name, ",@gnu_indirect_function")
	case g.Type.Kind == ir.FuncKind:
		p.line(".type ", name, ",@function")
	}
	p.text("\t.set ", name, ", ")
	p.address(g.Init)
	p.text("\n")
}

// namedSections returns the attributes of the sections that variables name. One
// that holds any variable that is written, if only by the loader, is writable.
func (p *printer) namedSections(m *ir.Module) map[string]string {
	sections := map[string]string{}
	for _, g := range m.Globals() {
		if g.Kind == ir.VarSymbol && g.Section != "" && !g.IsDeclaration() && !strings.HasPrefix(sections[g.Section], `"aw`) {
			_, sections[g.Section] = p.dataSection(g, g.Align)
		}
	}
	return sections
}

func (p *printer) variable(g *ir.Global, sections map[string]string) {
	name, size, align := symbolName(g), g.Type.Size(), g.Align
	if align == 0 {
		align = g.Type.Align()
	}
	if g.Linkage == ir.Common && g.TLS == ir.NotThreadLocal {
		p.visibility(g)
		directive := ".comm"
		if settings.IsLarge(g) {
			directive = ".largecomm"
		}
		p.linef("%s %s,%d,%d", directive, name, max(size, 1), align)
		return
	}
	base, attributes := p.dataSection(g, align)
	if g.Section != "" {
		attributes = sections[g.Section]
	}
	if settings.IsLarge(g) {
		base, attributes = largeSection(base, attributes)
	}
	p.section(g, base, attributes, p.DataSections && !strings.Contains(attributes, "M"))
	p.define(g, "@object", align)
	p.data(g.Init)
	if size == 0 && g.Section == "" {
		p.zeros(1) // so that its address is its own
	}
	if g.Linkage != ir.Private {
		p.line(".size ", name, ", ", itoa(size))
	}
}

// largeSection returns the counterpart of a section that the linker puts after all the others.
func largeSection(name, attributes string) (string, string) {
	if strings.Contains(attributes, "M") {
		name, attributes = ".rodata", `"a",@progbits`
	}
	return ".l" + strings.TrimPrefix(name, "."), strings.Replace(attributes, `",`, `l",`, 1)
}

func (p *printer) dataSection(g *ir.Global, align int64) (name, attributes string) {
	isZero := g.Init.IsZero() || g.Init.IsUndefined()
	kind, _, _ := strings.Cut(strings.TrimPrefix(g.Section, "."), ".")
	if g.Section != "" {
		isZero = isZero && g.Section[0] == '.' && (kind == "bss" || kind == "tbss" || kind == "lbss")
	}
	relocated := false
	g.Init.References(func(*ir.Global) { relocated = settings.IsPositionIndependent(g.Module()) })
	switch {
	case kind == "init_array" || kind == "fini_array" || kind == "preinit_array":
		return "", `"aw",@` + kind
	case kind == "note":
		return "", `"a",@note`
	case kind == "text":
		return "", `"ax",@progbits`
	case g.TLS != ir.NotThreadLocal && isZero:
		return ".tbss", `"awT",@nobits`
	case g.TLS != ir.NotThreadLocal:
		return ".tdata", `"awT",@progbits`
	case isZero && (!g.Constant || g.Section != ""):
		return ".bss", `"aw",@nobits`
	case !g.Constant || kind == "data":
		return ".data", `"aw",@progbits`
	case relocated:
		return ".data.rel.ro", `"aw",@progbits`
	case g.UnnamedAddr && g.IsLocal() && g.Section == "" && g.Comdat == "" && align == 1 && isString(g.Init):
		return ".rodata.str1.1", `"aMS",@progbits,1`
	}
	return ".rodata", `"a",@progbits`
}

// isString reports whether v is bytes that end at their only zero, which the linker may share.
func isString(v *ir.Value) bool {
	return v.Op == ir.OpConstData && v.Type.Elem == ir.I8 && v.Type.Len > 0 && bytes.IndexByte(v.Data(), 0) == v.Type.Len-1
}

func (p *printer) structors(list []ir.Structor, kind string) {
	const defaultPriority = 65535
	for _, s := range list {
		name := "." + kind
		if s.Priority != defaultPriority {
			name += fmt.Sprintf(".%05d", s.Priority)
		}
		// If the linker discards the function's group, the entry must go with it.
		p.namedSection(&ir.Global{Section: name, Comdat: s.Func.Comdat}, name, "", `"aw",@`+kind, false)
		p.alignTo(8)
		p.line(".quad ", symbolName(s.Func))
	}
}
