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
	"hash/fnv"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// Target is what must be known of the machine and its assembler.
type Target struct {
	// Register returns DWARF's number for a register, or -1.
	Register func(mir.Reg) int
	// FrameOffset returns how far a slot is from where the stack pointer was before the call, if that is fixed.
	FrameOffset func(*mir.Func, *mir.Slot) (int64, bool)
	// IsTailCall reports whether an instruction jumps to another function.
	IsTailCall func(*mir.Instr) bool
	// Constant returns the number that an instruction puts in its register, if it is known.
	Constant func(*mir.Instr) (int64, bool)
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
	// splitFile, if not empty, is where the debugger will find most of the unit.
	splitFile string
	// defined is the symbols that the object surely has an address for.
	defined map[*ir.Global]bool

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
	callees    map[string]*entry // by symbol
	calleeUses []calleeUse

	ranges, locations listSection
	spans             []span // of the list that is being made
	addresses         []string
	addressIndices    map[string]int
}

// NewUnit prepares to describe m, which has debug information and whose functions still have their bodies.
// With a splitFile, which needs DWARF 5, it puts what the linker need not see in sections for that file.
func NewUnit(m *ir.Module, target Target, splitFile string) *Unit {
	u := &Unit{
		module: m, target: target, version: min(max(cmp.Or(m.Unit.DwarfVersion, latest), earliest), latest), splitFile: splitFile,
		defined: map[*ir.Global]bool{}, fileNumbers: map[string]int{},
		types: map[*ir.DebugType]*entry{}, abstract: map[*ir.Subprogram]*abstractFunc{},
		variables: map[*ir.Variable]*entry{}, statics: map[*ir.Subprogram][]*ir.Global{}, scopes: map[*ir.Scope]*entry{},
		callees: map[string]*entry{}, addressIndices: map[string]int{},
		ranges:    listSection{name: "debug_rnglists", oldName: "debug_ranges", baseAddress: rangeBaseAddress, isSplit: splitFile != ""},
		locations: listSection{name: "debug_loclists", oldName: "debug_loc", baseAddress: locationBaseAddress, isSplit: splitFile != ""},
	}
	if splitFile != "" && u.version < 5 {
		pass.Fail(ir.Loc{}, "debug information can be split only in DWARF 5")
	}
	for _, g := range m.Globals() {
		u.defined[g] = !g.IsDeclaration() && g.Linkage != ir.AvailableExternally && g.TLS == ir.NotThreadLocal
	}
	u.file(m.Unit.File)
	for f := range m.Funcs() {
		last := f.Loc.Scope
		if last != nil {
			u.file(last.File)
		}
		for v := range f.Instrs() {
			if scope := v.Loc.Scope; scope != nil && (last == nil || scope.File != last.File) {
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

// WriteSections writes the debug sections, once funcs have all been printed.
func (u *Unit) WriteSections(write func([]byte), funcs []*Func) {
	source, listed := u.module.Unit, len(u.files)
	u.root = newEntry(dwarf.TagCompileUnit, u.version)
	u.root.text(dwarf.AttrProducer, source.Producer).number(dwarf.AttrLanguage, u.language()).
		text(dwarf.AttrName, source.File).text(dwarf.AttrCompDir, source.Directory)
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
		code = append(code, span{start: f.label(0), end: f.label(len(f.runs))})
	}
	for _, t := range source.Types {
		u.typeEntry(t)
	}
	u.placeLocalTypes()
	u.linkBounds()
	u.linkCallees()
	macros := u.describeMacros()

	write(u.appendFiles(nil, listed))
	write(macros)
	if u.splitFile != "" {
		u.writeSplit(write, code)
	} else {
		write(encodeEntries(u.withCode(u.root, &u.ranges, code), unitCompile))
	}
	u.writeListSection(write, &u.ranges)
	u.writeListSection(write, &u.locations)
	write(append(appendSection(nil, "debug_line", false), ".Ldebug_line:\n"...))
}

// withCode tells the top of a unit where its line table and its code are.
func (u *Unit) withCode(top *entry, ranges *listSection, code []span) *entry {
	top.symbolic(dwarf.AttrStmtList, formSecOffset, ".Ldebug_line")
	if len(code) > 0 {
		u.list(top.symbolic(dwarf.AttrLowpc, formAddr, "0"), dwarf.AttrRanges, ranges, code)
	}
	return top
}

// writeSplit writes the unit, and the skeleton that stays in the object and leads a debugger to it (DWARF 5 3.1.2).
func (u *Unit) writeSplit(write func([]byte), code []span) {
	entries, identifier := encodeEntries(u.root, unitSplit), fnv.New64a()
	identifier.Write(entries)
	write(fmt.Appendf(entries, "\t.set\t.Ldebug_identifier, %d\n", identifier.Sum64()>>1))

	skeleton, ranges := newEntry(dwarf.TagSkeletonUnit, u.version), listSection{name: u.ranges.name, baseAddress: rangeBaseAddress}
	skeleton.text(dwarf.AttrDwoName, u.splitFile).text(dwarf.AttrCompDir, u.module.Unit.Directory).
		symbolic(dwarf.AttrAddrBase, formSecOffset, ".Ldebug_addr")
	write(encodeEntries(u.withCode(skeleton, &ranges, code), unitSkeleton))
	u.writeListSection(write, &ranges)
	b := fmt.Appendf(appendSection(nil, "debug_addr", false), "\t.long\t%d\n\t.short\t5\n\t.byte\t8, 0\n.Ldebug_addr:\n", 4+8*len(u.addresses))
	for _, symbol := range u.addresses {
		b = appendAll(b, "\t.quad\t", symbol, "\n")
	}
	write(b)
}

func (u *Unit) language() int64 {
	if u.version < 5 {
		return languageC99
	}
	return languageC11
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
	var location relocatable
	if g.TLS == ir.NotThreadLocal {
		u.push(&location, u.target.Symbol(g), opAddr, opAddrx)
	} else {
		u.push(&location, u.target.Symbol(g)+u.target.TLSOffset, opConst8u, opConstx)
		location.data = append(location.data, opFormTLSAddress)
	}
	u.variable(parent, g.Debug).flag(dwarf.AttrExternal, !g.IsLocal()).expression(dwarf.AttrLocation, location)
}
