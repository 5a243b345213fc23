// Package dwarf describes a module to debuggers, in DWARF 5 or an earlier version.
//
// The assembler builds the line table from .file and .loc directives, and the
// call frame information from those that the target prints. This package writes
// the former, and the entries for types, variables, scopes and inlined calls. It
// only adds labels to the code, so -g never changes an instruction.
package dwarf

import (
	"cmp"
	"debug/dwarf"
	"fmt"

	"gocc/ir"
	"gocc/mir"
)

// Target is what must be known of the machine and its assembler.
type Target struct {
	// Register returns DWARF's number for a register.
	Register func(mir.Reg) int
	// Symbol spells the name of a global.
	Symbol func(*ir.Global) string
	// TLSOffset follows a thread-local symbol to give its offset in the module's block.
	TLSOffset string
}

// The versions of DWARF that can be written.
const earliest, latest = 2, 5

// A Unit describes one module.
type Unit struct {
	module  *ir.Module
	target  Target
	version int

	// The files are numbered before any function is printed, and then only read.
	files       []string
	fileNumbers map[string]int

	root       *entry
	types      map[*ir.DebugType]*entry
	abstract   map[*ir.Subprogram]*abstractFunc
	variables  map[*ir.Variable]*entry
	statics    map[*ir.Subprogram][]*ir.Global
	scopes     map[*ir.Scope]*entry // of code that is not inlined
	localTypes []*ir.DebugType      // whose entries have no parent yet
	bounds     []variableBound
	ranges     []byte // the assembly of the range lists
	numLists   int
}

// NewUnit prepares to describe m, which has debug information and whose functions still have their bodies.
func NewUnit(m *ir.Module, target Target) *Unit {
	u := &Unit{
		module: m, target: target, version: min(max(cmp.Or(m.Unit.DwarfVersion, latest), earliest), latest), fileNumbers: map[string]int{},
		types: map[*ir.DebugType]*entry{}, abstract: map[*ir.Subprogram]*abstractFunc{},
		variables: map[*ir.Variable]*entry{}, statics: map[*ir.Subprogram][]*ir.Global{}, scopes: map[*ir.Scope]*entry{},
	}
	u.file(m.Unit.File)
	for f := range m.Funcs() {
		last := f.Loc.Scope
		if last != nil {
			u.file(last.File)
		}
		for v := range f.Instrs() {
			if scope := v.Loc.Scope; scope != last && scope != nil {
				u.file(scope.File)
				last = scope
			}
		}
	}
	return u
}

// file returns the number of a source file. Number 0 is the unit itself, which gdb wants listed again.
func (u *Unit) file(name string) int {
	if u.fileNumbers[name] == 0 {
		u.files = append(u.files, name)
		u.fileNumbers[name] = len(u.files)
	}
	return u.fileNumbers[name]
}

// AppendHeader appends what must come before the first function.
func (u *Unit) AppendHeader(b []byte) []byte {
	if u.version < 5 {
		return u.appendFiles(b, 0)
	}
	// File 0 is also what makes the assembler write a line table of version 5.
	b = appendQuoted(append(b, "\t.file\t0 "...), u.module.Unit.Directory)
	b = appendQuoted(append(b, ' '), u.module.Unit.File)
	return u.appendFiles(append(b, '\n'), 0)
}

func (u *Unit) appendFiles(b []byte, from int) []byte {
	for i := from; i < len(u.files); i++ {
		b = append(appendQuoted(fmt.Appendf(b, "\t.file\t%d ", i+1), u.files[i]), '\n')
	}
	return b
}

// AppendSections appends the debug sections, once funcs have all been printed.
func (u *Unit) AppendSections(b []byte, funcs []*Func) []byte {
	source, listed := u.module.Unit, len(u.files)
	u.root = &entry{tag: dwarf.TagCompileUnit}
	u.root.text(dwarf.AttrProducer, source.Producer).number(dwarf.AttrLanguage, u.language()).
		text(dwarf.AttrName, source.File).text(dwarf.AttrCompDir, source.Directory).
		symbolic(dwarf.AttrStmtList, formSecOffset, ".Ldebug_line")
	for _, g := range u.module.Globals() {
		switch {
		case g.Debug == nil || g.IsDeclaration():
		case g.Debug.Loc.Scope.Subprogram != nil:
			owner := g.Debug.Loc.Scope.Subprogram
			u.statics[owner] = append(u.statics[owner], g)
		default:
			u.global(u.root, g)
		}
	}
	var code []span
	for _, f := range funcs {
		if f == nil {
			continue
		}
		u.function(f)
		code = append(code, span{f.label(0), f.label(0), f.label(len(f.runs))})
	}
	if len(code) > 0 {
		u.root.symbolic(dwarf.AttrLowpc, formAddr, "0").symbolic(dwarf.AttrRanges, formSecOffset, u.rangeList(code))
	}
	for _, t := range source.Types {
		u.typeEntry(t)
	}
	u.placeLocalTypes()
	u.linkBounds()

	b = appendEntries(u.appendFiles(b, listed), u.root, u.version)
	switch {
	case len(u.ranges) == 0:
	case u.version < 5:
		b = append(append(b, "\t.section\t.debug_ranges,\"\",@progbits\n"...), u.ranges...)
	default:
		b = append(b, "\t.section\t.debug_rnglists,\"\",@progbits\n\t.long\t.Ldebug_ranges_end-.-4\n\t.short\t5\n\t.byte\t8, 0\n\t.long\t0\n"...)
		b = append(append(b, u.ranges...), ".Ldebug_ranges_end:\n"...)
	}
	return append(b, "\t.section\t.debug_line,\"\",@progbits\n.Ldebug_line:\n"...)
}

func (u *Unit) language() int64 {
	if u.version < 5 {
		return languageC99
	}
	return languageC11
}

// span is the code between two labels of the function that starts at a third.
type span struct{ base, start, end string }

// rangeList adds a list of spans (DWARF 5 2.17.3), and returns its label.
func (u *Unit) rangeList(spans []span) string {
	label, base := fmt.Sprintf(".Ldebug_ranges%d", u.numLists), ""
	u.numLists++
	u.ranges = fmt.Appendf(u.ranges, "%s:\n", label)
	if u.version < 5 {
		for _, s := range spans {
			u.ranges = fmt.Appendf(u.ranges, "\t.quad\t%s, %s\n", s.start, s.end)
		}
		u.ranges = append(u.ranges, "\t.quad\t0, 0\n"...)
		return label
	}
	for _, s := range spans {
		if s.base != base {
			base = s.base
			u.ranges = fmt.Appendf(u.ranges, "\t.byte\t%d\n\t.quad\t%s\n", rangeBaseAddress, base)
		}
		u.ranges = fmt.Appendf(u.ranges, "\t.uleb128\t%d, %s-%[4]s, %[3]s-%[4]s\n", rangeOffsetPair, s.start, s.end, base)
	}
	u.ranges = fmt.Appendf(u.ranges, "\t.byte\t%d\n", rangeEndOfList)
	return label
}

// declared says where e is declared.
func (u *Unit) declared(e *entry, file string, line uint32) *entry {
	if line != 0 {
		e.number(dwarf.AttrDeclFile, int64(u.file(file))).number(dwarf.AttrDeclLine, int64(line))
	}
	return e
}

// variable describes v, all but its location.
func (u *Unit) variable(parent *entry, v *ir.Variable) *entry {
	e := parent.add(variableTag(v)).text(dwarf.AttrName, v.Name).flag(dwarf.AttrArtificial, v.Name == "")
	return u.typed(u.declared(e, v.Loc.Scope.File, v.Loc.Line), v.Type)
}

func variableTag(v *ir.Variable) dwarf.Tag {
	if v.Arg > 0 {
		return dwarf.TagFormalParameter
	}
	return dwarf.TagVariable
}

func (u *Unit) global(parent *entry, g *ir.Global) {
	location := attribute{name: dwarf.AttrLocation, form: formExprloc, data: []byte{9, opAddr}, symbol: u.target.Symbol(g)}
	if g.TLS != ir.NotThreadLocal {
		location.data, location.after = []byte{10, opConst8u}, []byte{opFormTLSAddress}
		location.symbol += u.target.TLSOffset
	}
	u.variable(parent, g.Debug).flag(dwarf.AttrExternal, !g.IsLocal()).with(location)
}
