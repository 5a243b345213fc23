package text

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

// Print writes m to w.
func Print(w io.Writer, m *ir.Module) error {
	// The head lists the types that the rest turns out to use, so it is made last.
	var p printer
	if m.Unit != nil {
		p.debug = &debugPrinter{printer: &p, module: m}
	}
	p.symbols(m)
	for _, name := range slices.Sorted(maps.Keys(p.intrinsics)) {
		p.str("\n").str(p.intrinsics[name]).str("\n")
	}
	p.namedMetadata(m)
	p.metadataDefinitions()
	body := p.out
	p.out = nil
	p.head(m)
	if _, err := w.Write(p.out); err != nil {
		return err
	}
	_, err := w.Write(body)
	return err
}

// PrintFunc writes one function to w, without the types, declarations and
// metadata that it refers to. It reads nothing that another function's passes
// may be changing, unless f takes the address of that function's blocks.
func PrintFunc(w io.Writer, f *ir.Func) error {
	var p printer
	p.function(f)
	_, err := w.Write(p.out)
	return err
}

// A printer appends text to out. The zero value is ready.
type printer struct {
	out        []byte
	names      *Names                        // of the function being printed
	assertions map[*ir.Value][]ir.Attachment // of that function, if they still hold

	types        map[*ir.Type]string
	structs      []*ir.Type // the identified ones, in order of first use
	structNames  nameSet
	intrinsics   map[string]string // the declaration for each name
	foreignNames map[*ir.Func]*Names
	metadata     metadataTable
	debug        *debugPrinter // nil without debug information

}

func (p *printer) str(s string) *printer {
	p.out = append(p.out, s...)
	return p
}

func (p *printer) int(n int64) *printer {
	p.out = strconv.AppendInt(p.out, n, 10)
	return p
}

func (p *printer) quoted(s string) *printer {
	p.out = lexical.AppendQuoted(p.out, s)
	return p
}

func (p *printer) name(sigil, name string) *printer {
	p.out = lexical.AppendName(append(p.out, sigil...), name)
	return p
}

// comma separates item i of a list from the one before.
func (p *printer) comma(i int) *printer {
	if i > 0 {
		p.str(", ")
	}
	return p
}

// capture returns what write prints, in place of printing it.
func (p *printer) capture(write func()) string {
	start := len(p.out)
	write()
	text := string(p.out[start:])
	p.out = p.out[:start]
	return text
}

func (p *printer) head(m *ir.Module) {
	if m.SourceFile != "" {
		// The comment also tells the file from those of the first release.
		name := lexical.AppendQuoted(nil, m.SourceFile)
		p.str("; ModuleID = '").str(string(name[1 : len(name)-1])).str("'\n")
		p.str("source_filename = ").quoted(m.SourceFile).str("\n")
	}
	p.str("target datalayout = ").quoted(dataLayout).str("\ntarget triple = ").quoted(triple).str("\n")

	var assembly, types, comdats []string
	for line := range strings.Lines(m.Asm) {
		assembly = append(assembly, "module asm "+string(lexical.AppendQuoted(nil, strings.TrimSuffix(line, "\n"))))
	}
	for i := 0; i < len(p.structs); i++ { // a body may name more structs
		types = append(types, p.capture(func() { p.typ(p.structs[i]).str(" = type ").structBody(p.structs[i]) }))
	}
	for _, g := range m.Globals() {
		if hasComdat(g) {
			comdats = append(comdats, p.capture(func() { p.name("$", g.Comdat).str(" = comdat any") }))
		}
	}
	slices.Sort(types)
	slices.Sort(comdats)
	for _, lines := range [][]string{assembly, types, slices.Compact(comdats)} {
		if len(lines) > 0 {
			p.str("\n").str(strings.Join(lines, "\n")).str("\n")
		}
	}
}

func hasComdat(g *ir.Global) bool { return g.Comdat != "" && !g.IsDeclaration() }

func (p *printer) symbols(m *ir.Module) {
	p.str("\n")
	for _, g := range m.Globals() {
		if g.Kind == ir.VarSymbol {
			p.variable(g)
		}
	}
	p.structors("llvm.global_ctors", m.Ctors)
	p.structors("llvm.global_dtors", m.Dtors)
	p.usedList(m, "llvm.used", func(g *ir.Global) bool { return g.Retained })
	p.usedList(m, "llvm.compiler.used", func(g *ir.Global) bool { return g.Used && !g.Retained })
	p.annotations(m)
	for _, g := range m.Globals() {
		if g.Kind == ir.AliasSymbol || g.Kind == ir.IFuncSymbol {
			p.alias(g)
		}
	}
	if bytes.Equal(p.out, []byte("\n")) {
		p.out = p.out[:0]
	}
	for _, g := range m.Globals() {
		if g.Kind == ir.FuncSymbol {
			p.str("\n").function(g.Func)
		}
	}
}

// linkage prints the words that every kind of symbol starts with, each followed by a space.
func (p *printer) linkage(g *ir.Global) {
	if g.Linkage != ir.External || g.Kind == ir.VarSymbol && g.Init == nil {
		p.str(linkageNames[g.Linkage]).str(" ")
	}
	if g.IsLocal() {
		return
	}
	if g.Visibility != ir.DefaultVisibility {
		p.str(visibilityNames[g.Visibility]).str(" ")
	} else if g.DSOLocal {
		p.str("dso_local ")
	}
}

// dataHead prints the start of a variable or alias.
func (p *printer) dataHead(g *ir.Global) {
	p.name("@", g.Name()).str(" = ").linkage(g)
	if g.TLS == ir.GeneralDynamic {
		p.str("thread_local ")
	} else if g.TLS != ir.NotThreadLocal {
		p.str("thread_local(").str(tlsModelNames[g.TLS]).str(") ")
	}
	if g.UnnamedAddr {
		p.str("unnamed_addr ")
	}
}

func (p *printer) variable(g *ir.Global) {
	p.dataHead(g)
	if g.Constant {
		p.str("constant ")
	} else {
		p.str("global ")
	}
	if g.Init != nil {
		p.typed(g.Init)
	} else {
		p.typ(g.Type)
	}
	p.placement(g, ", ")
	if g.NoSanitizeAddress {
		p.str(", no_sanitize_address")
	}
	p.attached(", ", g.Metadata)
	if p.debug != nil && g.Debug != nil {
		p.str(", !dbg ").str(p.debug.global(g))
	}
	p.str("\n")
}

func (p *printer) placement(g *ir.Global, separator string) {
	if g.Section != "" {
		p.str(separator).str("section ").quoted(g.Section)
	}
	if hasComdat(g) {
		p.str(separator).str("comdat")
		if g.Comdat != g.Name() {
			p.name("($", g.Comdat).str(")")
		}
	}
	if g.Align != 0 {
		p.str(separator).str("align ").int(g.Align)
	}
}

func (p *printer) alias(g *ir.Global) {
	p.dataHead(g)
	if g.Kind == ir.IFuncSymbol {
		p.str("ifunc ")
	} else {
		p.str("alias ")
	}
	p.typ(g.Type).str(", ").typed(g.Init).str("\n")
}

func (p *printer) structors(name string, list []ir.Structor) {
	entries := make([]*ir.Value, len(list))
	for i, s := range list {
		// The entry goes where its function goes: with the symbol that names their comdat.
		key := ir.Zero(ir.Ptr)
		if g := s.Func.Module().Lookup(s.Func.Comdat); g != nil && hasComdat(g) {
			key = g.Address()
		}
		entries[i] = ir.ConstAggregate(ir.Struct(ir.I32, ir.Ptr, ir.Ptr), ir.ConstInt(ir.I32, int64(s.Priority)), s.Func.Address(), key)
	}
	p.appending(name, entries, "")
}

func (p *printer) usedList(m *ir.Module, name string, belongs func(*ir.Global) bool) {
	var used []*ir.Value
	for _, g := range m.Globals() {
		if belongs(g) {
			used = append(used, g.Address())
		}
	}
	slices.SortFunc(used, func(a, b *ir.Value) int { return strings.Compare(a.Global().Name(), b.Global().Name()) })
	p.appending(name, used, `, section "`+metadataSection+`"`)
}

func (p *printer) appending(name string, entries []*ir.Value, suffix string) {
	if len(entries) > 0 {
		array := ir.ConstAggregate(ir.Array(entries[0].Type, len(entries)), entries...)
		p.name("@", name).str(" = appending global ").typed(array).str(suffix).str("\n")
	}
}

func (p *printer) function(f *ir.Func) {
	if f.Entry() == nil {
		p.header(f)
	} else {
		p.names, p.assertions = NamesOf(f), f.Assertions()
		p.header(f)
		p.attached(" ", f.Metadata)
		p.body(f)
	}
	p.str("\n")
}

// header prints what comes before a function's body.
func (p *printer) header(f *ir.Func) {
	defined := f.Entry() != nil
	if defined {
		p.str("define ")
	} else {
		p.str("declare").attached(" ", f.Metadata)
		p.str(" ")
	}
	p.linkage(&f.Global)
	p.out = p.out[:len(p.out)-1]
	p.convention(f.Attrs.Convention)
	p.paramAttrs(f.Attrs.Result)
	p.str(" ").typ(f.Type.Result).name(" @", f.Name()).str("(")
	for i, param := range f.Params {
		p.comma(i).typ(param.Type).paramAttrs(printedParam(f.Attrs, i))
		if defined {
			p.str(" ").operand(param)
		}
	}
	if f.Type.Variadic {
		p.comma(len(f.Params)).str("...")
	}
	p.str(")")
	if f.UnnamedAddr {
		p.str(" unnamed_addr")
	}
	p.funcAttrs(f.Attrs)
	p.placement(&f.Global, " ")
	if defined {
		if f.Personality != nil {
			p.str(" personality ").typed(f.Personality)
		}
	}
}

func (p *printer) body(f *ir.Func) {
	// Predecessors are listed in layout order, which no edit of the edges disturbs.
	preds := make([][]*ir.Block, f.NumBlocks())
	for b := range f.Blocks() {
		for _, succ := range b.Succs() {
			if list := preds[succ.ID]; len(list) == 0 || list[len(list)-1] != b {
				preds[succ.ID] = append(list, b)
			}
		}
	}
	located := p.debug != nil && p.debug.beginFunction(f)
	if count, ok := f.EntryCount(); ok {
		node := tuple(metadataString(entryCountKey), metadataOffset(int64(count)))
		p.str(" !prof ").str(p.node(node, func(string) string { return node }))
	}
	p.str(" {\n")
	for b := range f.Blocks() {
		if b != f.Entry() {
			p.str("\n")
		}
		if b != f.Entry() || !p.names.implicitEntry {
			p.blockLabel(b, preds[b.ID])
		}
		if located && b == f.Entry() {
			for _, param := range f.Params {
				p.debug.declare(param)
			}
		}
		for v := range b.Instrs() {
			if located {
				p.debug.bindings(v)
			}
			p.str("  ").instruction(v)
			p.attachments(v)
			if located {
				p.debug.finishInstruction(v)
			} else {
				p.str("\n")
			}
		}
	}
	p.str("}")
}

func (p *printer) blockLabel(b *ir.Block, preds []*ir.Block) {
	const commentColumn = 50
	start := len(p.out)
	p.out = append(appendLabel(p.out, p.names.blocks[b.ID]), ':')
	if len(preds) > 0 {
		p.str(strings.Repeat(" ", max(1, commentColumn-(len(p.out)-start)))).str("; preds = ")
		for i, pred := range preds {
			p.comma(i).block(pred)
		}
	}
	p.str("\n")
}

func (p *printer) convention(c ir.Convention) {
	if c != ir.CConvention {
		p.str(" ").str(conventionNames[c])
	}
}

// printedParam returns the attributes of parameter i. LLVM refuses writable beside the fact, which a pass may have found, that nothing is written.
func printedParam(attrs ir.Attributes, i int) ir.ParamAttrs {
	a := attrs.Param(i)
	if a.Flags&ir.ReadOnly != 0 || attrs.Memory&ir.NoArgWrite != 0 {
		a.Others = strings.Replace(a.Others, " writable", "", 1)
	}
	return a
}

// paramAttrs prints each attribute after a space.
func (p *printer) paramAttrs(a ir.ParamAttrs) {
	p.out = paramFlags.appendTo(p.out, a.Flags)
	switch {
	case a.Flags&ir.NoCapture != 0:
		p.str(" captures(none)")
	case a.Flags&ir.NoEscape != 0:
		p.str(" captures(address)")
	}
	for _, w := range typedParamFlags {
		if a.Flags&w.bits != 0 {
			p.str(" ").str(w.text).str("(").typ(a.Type).str(")")
		}
	}
	if a.Align != 0 {
		p.str(" align ").int(a.Align)
	}
	if a.Dereferenceable != 0 {
		p.str(" dereferenceable(").int(a.Dereferenceable).str(")")
	}
	p.str(a.Others)
}

// funcAttrs prints attributes in place. Numbered groups would be renumbered by
// any change, and fill a diff with noise.
func (p *printer) funcAttrs(a ir.Attributes) {
	p.out = funcAttrs.appendTo(p.out, a.Func)
	if a.AllocSize.Size != 0 {
		p.str(" allocsize(").int(int64(a.AllocSize.Size - 1))
		if a.AllocSize.Count != 0 {
			p.str(",").int(int64(a.AllocSize.Count - 1))
		}
		p.str(")")
	}
	if a.Memory != 0 {
		p.memoryEffects(a.Memory)
	}
	p.str(a.Others)
	for key, value := range a.Strings.All() {
		p.str(" ").quoted(key)
		if value != "" {
			p.str("=").quoted(value)
		}
	}
}

func (p *printer) memoryEffects(memory ir.Memory) {
	access := func(shift int) string { return accessNames[memory>>shift&accessMask] }
	var parts []string
	other := access(otherMemory)
	if other != "none" || memory == ir.NoMemory {
		parts = append(parts, other)
	}
	if arg := access(argMemory); arg != other {
		parts = append(parts, "argmem: "+arg)
	}
	if hidden := access(hiddenMemory); hidden != other {
		parts = append(parts, "inaccessiblemem: "+hidden)
	}
	p.str(" memory(").str(strings.Join(parts, ", ")).str(")")
}
