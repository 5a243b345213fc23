package text

import (
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
)

// LLVM lists annotations in one array, whose entries are a symbol, a text, a file, a line and arguments.
// The strings are variables of their own, in a section that is never emitted.
const (
	annotationsName = "llvm.global.annotations"
	metadataSection = "llvm.metadata"
)

// attachAnnotations moves the array's entries to their symbols, once the strings have been read.
func (r *reader) attachAnnotations() {
	text := func(pointer *ir.Value) string {
		if g, _ := pointer.SymbolOffset(); g != nil && g.Init != nil && g.Init.Op == ir.OpConstData {
			return strings.TrimSuffix(string(g.Init.Data()), "\x00")
		}
		return ""
	}
	for _, entry := range r.annotations {
		if g, _ := entry.Member(0).SymbolOffset(); g != nil && entry.Member(3).Op == ir.OpConstInt {
			annotation := ir.Annotation{Text: text(entry.Member(1)), File: text(entry.Member(2)), Line: uint32(entry.Member(3).Uint())}
			annotation.Arguments = annotationArguments(entry)
			g.Annotations = append(g.Annotations, annotation)
		}
	}
}

// annotationArguments returns what an entry's last member points to, or nil.
func annotationArguments(entry *ir.Value) *ir.Value {
	const position = 4
	if entry.Type.NumMembers() <= position || entry.Member(position).Op != ir.OpGlobal {
		return nil
	}
	return entry.Member(position).Global().Init
}

// dropAnnotationStrings removes the variables that are never emitted, unless code or an annotation's arguments mention them.
func (r *reader) dropAnnotationStrings() {
	if !slices.ContainsFunc(r.module.Globals(), func(g *ir.Global) bool { return g.Section == metadataSection }) {
		return
	}
	mentioned := map[*ir.Global]bool{}
	for _, g := range r.module.Globals() {
		for _, a := range g.Annotations {
			if a.Arguments != nil {
				a.Arguments.References(func(g *ir.Global) { mentioned[g] = true })
			}
		}
	}
	for f := range r.module.Funcs() {
		for v := range f.Instrs() {
			for _, arg := range v.Args() {
				arg.References(func(g *ir.Global) { mentioned[g] = true })
			}
		}
	}
	r.module.RemoveGlobals(func(g *ir.Global) bool { return g.Section == metadataSection && !mentioned[g] })
}

func (p *printer) annotations(m *ir.Module) {
	holder := ir.NewModule("") // of the strings and the arguments
	addressOf := func(init *ir.Value) *ir.Value {
		g := holder.NewVar(fmt.Sprint(".annotation.", len(holder.Globals())), init.Type)
		g.Linkage, g.Constant, g.UnnamedAddr, g.Section, g.Init = ir.Private, true, true, metadataSection, init
		p.variable(g)
		return g.Address()
	}
	addresses := map[string]*ir.Value{}
	stringAddress := func(s string) *ir.Value {
		if addresses[s] == nil {
			addresses[s] = addressOf(ir.ConstData(ir.I8, append([]byte(s), 0)))
		}
		return addresses[s]
	}
	var entries []*ir.Value
	for _, g := range m.Globals() {
		for _, a := range g.Annotations {
			arguments := ir.Zero(ir.Ptr)
			if a.Arguments != nil {
				arguments = addressOf(a.Arguments)
			}
			entries = append(entries, ir.ConstAggregate(ir.Struct(ir.Ptr, ir.Ptr, ir.Ptr, ir.I32, ir.Ptr),
				g.Address(), stringAddress(a.Text), stringAddress(a.File), ir.ConstInt(ir.I32, int64(a.Line)), arguments))
		}
	}
	p.appending(annotationsName, entries, `, section "`+metadataSection+`"`)
}
