package text

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/internal/bitcode"
)

// Parse reads the module in source, the text of the named file. It stops at the
// first error, reports it to rep and returns [diag.ErrReported]. The result passes
// [ir.Verify]. Without debug information, each instruction's location is its place in source.
//
// Source may also be the bitcode of LLVM 14 to 22. That is read as the text which it stands
// for, so places, and the lines that diagnostics show, are those of that text.
func Parse(name, source string, rep *diag.Reporter) (m *ir.Module, err error) {
	defer func() {
		if value := recover(); value == (failure{}) {
			m, err = nil, diag.ErrReported
		} else if value != nil {
			panic(value)
		}
	}()
	if bitcode.Is(source) {
		source, err = bitcode.Disassemble(source)
		if err != nil {
			rep.ReportAt(diag.Position{File: name}, diag.Error, "%v", err)
			return nil, diag.ErrReported
		}
	}
	source = strings.TrimPrefix(source, "\uFEFF")
	scratch := ir.NewModule("").NewFunc("", ir.FuncType(ir.Void, nil, false))
	r := &reader{
		lexer:       lexer{source: source, rep: rep, base: rep.Sources.AddFile(name, source, diag.NoPos, false)},
		file:        name,
		module:      ir.NewModule(""),
		scratch:     ir.AtEnd(scratch.NewBlock("")),
		types:       map[string]*typeDefinition{},
		functions:   map[*ir.Func]*function{},
		keptComdats: map[string]bool{},
		carrier:     carrier{declaresScopes: map[*ir.Func]bool{}},
	}
	r.read()
	if isFromFirstRelease(source) {
		forgetInferences(r.module)
	}
	return r.module, nil
}

// maxNesting bounds the depth of types, constants and metadata.
const maxNesting = 4096

// A reader makes three passes, since anything may be used before it is defined.
// The first only finds where things are. The second creates every symbol, and
// the third reads initializers and bodies. Types, attribute groups and metadata
// are read when first used.
type reader struct {
	lexer
	file   string
	module *ir.Module
	depth  int

	counted, lineStart int    // the offsets of the last location, and of its line
	line               uint32 // the number of lines before that

	// scratch receives instructions that belong to no function: stand-ins for
	// forward references, and constant expressions that did not fold.
	scratch *ir.Builder

	types        map[string]*typeDefinition
	resolving    int // how many type definitions are being read
	groups       nameTable[group]
	nodes        nameTable[node]
	tagged       []taggedAccess
	annotations  []*ir.Value
	debug        debugReader
	dwarfVersion int
	functions    map[*ir.Func]*function
	keptComdats  map[string]bool
	carrier

	body
	locals nameTable[ir.Value] // of the body, whose memory the next one uses again
}

// An entity is one top-level definition, from start to just before end.
type entity struct{ start, end int }

func (r *reader) read() {
	type remainder struct {
		entity
		read func()
	}
	var remainders []remainder
	for _, e := range r.index() {
		r.seek(e.start)
		if read := r.entityHead(); read != nil {
			remainders = append(remainders, remainder{entity{r.tok.start, e.end}, read})
		} else {
			r.expectEnd(e)
		}
	}
	for _, rest := range remainders {
		r.seek(rest.start)
		rest.read()
		r.expectEnd(rest.entity)
	}
	r.checkBlocksDefined()
	r.dissolveKeptComdats()
	r.attachAliasTags()
	r.attachAnnotations()
	r.dropAnnotationStrings()
	r.moduleFlags()
	r.verify()
	if r.debug.start(r) {
		r.debug.read()
	}
	for f := range r.module.Funcs() {
		if f.Personality != nil && f.SeparateInvokes() {
			f.Renumber()
		}
	}
	if r.module.Unit != nil {
		r.module.Unit.DwarfVersion = r.dwarfVersion
	}
	r.attachCarried()
}

func (r *reader) verify() {
	err := ir.Verify(r.module)
	if err == nil {
		return
	}
	if fault, ok := errors.AsType[*ir.VerifyError](err); ok {
		at := cmp.Or(fault.Instr, fault.Block.First())
		r.failAt(r.offsetOf(at.Loc), "%s", fault.Message)
	}
	r.rep.ReportAt(diag.Position{File: r.file}, diag.Error, "%v", err)
	panic(failure{})
}

func (r *reader) expectEnd(e entity) {
	if r.tok.start != e.end {
		r.fail("expected a top-level entity")
	}
}

// index notes where the definitions that are read on demand are, and returns the others.
func (r *reader) index() []entity {
	var entities []entity
	for r.seek(0); !r.is(endOfFile); {
		if !r.startsEntity() {
			r.fail("expected a top-level entity of LLVM IR, such as 'define'")
		}
		first, onDemand := r.next(), true
		switch {
		case first.kind == localName:
			r.next()
			r.expectWord("type")
			r.checkNew(r.types[first.text] == nil, first)
			r.types[first.text] = &typeDefinition{offset: r.tok.start}
		case first.kind == bangName:
			r.next()
			r.checkNew(r.nodes.get(first.text) == nil, first)
			r.nodes.set(first.text, &node{offset: r.tok.start})
			if first.text != "" && !isDigit(first.text[0]) {
				r.listNames = append(r.listNames, first.text)
			}
		case first.kind == wordToken && first.text == "attributes":
			number := r.expect(hashName).text
			r.expect('=')
			r.groups.set(number, &group{offset: r.tok.end})
		default:
			onDemand = false
		}
		for !r.is(endOfFile) && !r.startsEntity() {
			r.skip()
		}
		if !onDemand {
			entities = append(entities, entity{first.start, r.tok.start})
		}
	}
	return entities
}

func (r *reader) startsEntity() bool {
	switch r.tok.kind {
	case localName, globalName, comdatName, bangName:
		return r.peek().kind == '='
	case wordToken:
		return slices.Contains([]string{"define", "declare", "attributes", "source_filename", "target", "module"}, r.tok.text)
	}
	return false
}

func (r *reader) checkNew(isNew bool, name token) {
	if !isNew {
		r.failAt(name.start, "redefinition of '%s'", r.source[name.start:name.end])
	}
}

// nest counts one more level of nesting, which the caller undoes with unnest.
func (r *reader) nest() {
	r.depth++
	if r.depth > maxNesting {
		r.fail("nested more than %d deep", maxNesting)
	}
}

func (r *reader) unnest() { r.depth-- }

// detour runs read on the text at offset, and comes back.
func (r *reader) detour(offset int, read func()) {
	saved := r.tok
	r.seek(offset)
	read()
	r.tok = saved
}

// entityHead reads as much of an entity as needs no symbol, and returns the
// step that reads the rest, if there is any.
func (r *reader) entityHead() func() {
	switch first := r.next(); {
	case first.kind == globalName:
		r.next()
		return r.dataSymbol(first)
	case first.kind == comdatName:
		r.next()
		r.expectWord("comdat")
		r.comdatKind(first.text)
	case first.text == "define" || first.text == "declare":
		return r.functionHead(first.text == "define")
	case first.text == "source_filename":
		r.expect('=')
		r.module.SourceFile = r.expect(stringToken).text
	case first.text == "module":
		r.expectWord("asm")
		r.module.Asm += r.expect(stringToken).text + "\n"
	default:
		r.targetProperty()
	}
	return nil
}

// comdatKind reads how the linker chooses among groups with a name.
func (r *reader) comdatKind(name string) {
	switch {
	case r.acceptWord("nodeduplicate"):
		r.keptComdats[name] = true
	case !r.acceptWord("any"):
		r.fail("comdats of the kind '%s' are not supported", r.word())
	}
}

// dissolveKeptComdats takes symbols out of the groups that are never merged. Those only help the linker to collect garbage.
func (r *reader) dissolveKeptComdats() {
	for _, g := range r.module.Globals() {
		if r.keptComdats[g.Comdat] {
			g.Comdat = ""
		}
	}
}

// symbolPrefix reads linkage, visibility and the like into g.
func (r *reader) symbolPrefix(g *ir.Global) (hasLinkage bool) {
	if i := r.acceptOneOf(linkageNames); i >= 0 {
		g.Linkage, hasLinkage = ir.Linkage(i), true
	}
	g.DSOLocal = r.acceptWord("dso_local")
	r.acceptWord("dso_preemptable")
	if i := r.acceptOneOf(visibilityNames); i >= 0 {
		g.Visibility = ir.Visibility(i)
	}
	g.DSOLocal = g.DSOLocal || g.IsLocal() || g.Visibility != ir.DefaultVisibility && g.Linkage != ir.ExternWeak
	return hasLinkage
}

// unnamedAddr reports whether the address is insignificant to every module.
func (r *reader) unnamedAddr() bool {
	r.acceptWord("local_unnamed_addr")
	return r.acceptWord("unnamed_addr")
}

// adopt gives g the properties that were read before it could be created.
func adopt(g, prefix *ir.Global) {
	g.Linkage, g.Visibility, g.DSOLocal = prefix.Linkage, prefix.Visibility, prefix.DSOLocal
}

// dataSymbol reads the head of a variable, alias or ifunc.
func (r *reader) dataSymbol(name token) func() {
	if r.acceptWord("appending") {
		return func() { r.specialVariable(name) }
	}
	r.checkNew(r.module.Lookup(name.text) == nil, name)
	g := r.module.NewVar(name.text, ir.Void)
	isDeclaration := r.symbolPrefix(g) && (g.Linkage == ir.External || g.Linkage == ir.ExternWeak)
	if r.acceptWord("thread_local") {
		g.TLS = ir.GeneralDynamic
		if r.accept('(') {
			model := r.acceptOneOf(tlsModelNames)
			if model < 0 {
				r.fail("expected a thread-local storage model")
			}
			g.TLS = ir.TLSModel(model)
			r.expect(')')
		}
	}
	g.UnnamedAddr = r.unnamedAddr()
	switch r.word() {
	case "alias", "ifunc":
		g.Kind = ir.AliasSymbol
		if r.next().text == "ifunc" {
			g.Kind = ir.IFuncSymbol
		}
		g.Type = r.anyType()
		r.expect(',')
		return func() { g.Init = r.aliasTarget() }
	case "global", "constant":
		g.Constant = r.next().text == "constant"
	case "addrspace":
		r.fail("address spaces are not supported")
	default:
		r.fail("expected 'global', 'constant', 'alias' or 'ifunc'")
	}
	g.Type = r.valueType()
	return func() {
		if !isDeclaration {
			g.Init = r.constant(g.Type)
		}
		for r.accept(',') {
			if !r.placement(g) {
				r.fail("unsupported property of a variable")
			}
		}
	}
}

// aliasTarget reads a pointer, whose type is left out if it is an expression.
func (r *reader) aliasTarget() *ir.Value {
	if w := r.word(); w != "bitcast" && w != "getelementptr" {
		r.expectType(ir.Ptr)
	}
	return r.constant(ir.Ptr)
}

// placement reads a section, comdat, alignment or attachment, if one is next.
func (r *reader) placement(g *ir.Global) bool {
	switch {
	case r.acceptWord("section"):
		g.Section = r.expect(stringToken).text
	case r.acceptWord("comdat"):
		g.Comdat = g.Name()
		if r.accept('(') {
			g.Comdat = r.expect(comdatName).text
			r.expect(')')
		}
	case r.acceptWord("no_sanitize_address"):
		g.NoSanitizeAddress = true
	case r.acceptWord("align"):
		g.Align = r.alignment()
	case r.is(bangName) && !r.startsEntity():
		switch kind, n := r.next().text, r.metadata(); {
		case kind == "dbg":
			r.debug.attached = append(r.debug.attached, debugAttachment{node: n, global: g})
		case kind == "prof" && g.Func != nil:
			r.setEntryCount(g.Func, r.operands(n))
		default:
			r.carry(carriedNode{symbol: g, name: kind, node: n})
		}
	default:
		return false
	}
	return true
}

func (r *reader) alignment() int64 {
	const maxAlign = 1 << 32
	at, n := r.tok.start, r.count()
	if n == 0 || n&(n-1) != 0 || n > maxAlign {
		r.failAt(at, "an alignment must be a power of two, up to 2^32")
	}
	return n
}

// specialVariable reads one of the arrays through which LLVM lists symbols.
func (r *reader) specialVariable(name token) {
	r.expectWord("global")
	array := r.constant(r.valueType())
	for r.accept(',') && r.placement(new(ir.Global)) {
	}
	symbol := func(v *ir.Value) *ir.Global {
		if v.Op != ir.OpGlobal {
			r.failAt(name.start, "'@%s' must list symbols", name.text)
		}
		return v.Global()
	}
	for i := range array.Type.Len {
		switch entry := array.Member(i); {
		case name.text == "llvm.used" || name.text == "llvm.compiler.used":
			g := symbol(entry)
			g.Used, g.Retained = true, g.Retained || name.text == "llvm.used"
		case name.text == annotationsName && len(entry.Type.Fields) >= 4 && !entry.IsZero(): // zeros could be endless
			r.annotations = append(r.annotations, entry)
		case len(entry.Type.Fields) < 2 || entry.Type.Fields[0] != ir.I32:
			r.failAt(name.start, "unsupported appending variable '@%s'", name.text)
		case name.text == "llvm.global_ctors":
			r.module.Ctors = append(r.module.Ctors, ir.Structor{Priority: int(entry.Member(0).Int()), Func: symbol(entry.Member(1))})
		case name.text == "llvm.global_dtors":
			r.module.Dtors = append(r.module.Dtors, ir.Structor{Priority: int(entry.Member(0).Int()), Func: symbol(entry.Member(1))})
		default:
			r.failAt(name.start, "unsupported appending variable '@%s'", name.text)
		}
	}
}

// functionHead reads a function up to its body.
func (r *reader) functionHead(hasBody bool) func() {
	var prefix ir.Global
	var attached []carriedNode
	for r.is(bangName) {
		attached = append(attached, carriedNode{name: r.next().text, node: r.metadata()})
	}
	r.symbolPrefix(&prefix)
	attrs := ir.Attributes{Convention: r.callingConvention(), Result: r.paramAttrs()}
	result := r.resultType()
	name := r.expect(globalName)
	if isIntrinsicName(name.text) && !hasBody {
		for !r.is(endOfFile) && !r.startsEntity() {
			r.skip()
		}
		return nil
	}
	r.checkNew(r.module.Lookup(name.text) == nil, name)

	var types []*ir.Type
	var names []token
	variadic := false
	r.expect('(')
	r.list(')', func() {
		if variadic {
			r.fail("expected ')' after '...'")
		}
		variadic = r.acceptWord("...")
		if variadic {
			return
		}
		types = append(types, r.valueType())
		addParam(&attrs, len(types)-1, r.paramAttrs())
		if names = append(names, token{start: r.tok.start}); r.is(localName) {
			names[len(names)-1] = r.next()
		}
	})
	f := r.module.NewFunc(name.text, ir.FuncType(result, types, variadic))
	adopt(&f.Global, &prefix)
	for _, c := range attached {
		c.symbol = &f.Global
		r.carry(c)
	}
	if variadic && attrs.Convention == ir.ColdConvention {
		r.failAt(name.start, "a variadic function cannot be coldcc")
	}
	f.UnnamedAddr = r.unnamedAddr()
	for r.placement(&f.Global) || r.funcAttr(&attrs) {
	}
	f.Attrs = attrs
	if !hasBody {
		return nil
	}
	r.functions[f] = &function{Func: f}
	return func() { r.functionBody(r.functions[f], name, names) }
}

// callingConvention reads one, if it is there.
func (r *reader) callingConvention() ir.Convention {
	if i := r.acceptOneOf(conventionNames); i >= 0 {
		return ir.Convention(i)
	}
	if !r.acceptWord("x86_64_sysvcc") && strings.HasSuffix(r.word(), "cc") {
		r.fail("unsupported calling convention '%s'", r.word())
	}
	return ir.CConvention
}
