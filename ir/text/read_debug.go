package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
)

// debugReader turns LLVM's specialized metadata into debug information. But for
// bindings it runs last, so that errors in the text are found by their places in the text.
type debugReader struct {
	*reader
	attached []debugAttachment
	located  [][]location // in chunks, since there is one for every instruction
	declares []declaration

	buffer      fields
	subprograms map[*node]*ir.Subprogram
	scopes      map[[2]*node]*ir.Scope // by scope and inlining call
	variables   map[[2]*node]*ir.Variable
	debugTypes  map[*node]*ir.DebugType
}

// debugAttachment is a !dbg node and the symbol that has it.
type debugAttachment struct {
	node   *node
	global *ir.Global
}

// A location is an instruction, and the offset of the node in its !dbg attachment.
type location struct {
	instr  *ir.Value
	offset int
}

// declaration is a #dbg_declare record.
type declaration struct {
	function                       *ir.Func
	address                        *ir.Value
	variable, expression, location *node
}

// fields are those of a specialized node. Its kind is the field with no name.
type fields []field

// A field holds words, or else a node.
type field struct {
	name, text string
	node       *node
}

func (f fields) find(name string) field {
	for i := range f {
		if f[i].name == name {
			return f[i]
		}
	}
	return field{}
}

func (f fields) text(name string) string { return f.find(name).text }

func (f fields) node(name string) *node { return f.find(name).node }

func (f fields) number(name string) int64 {
	digits, isNegative := strings.CutPrefix(f.text(name), "-")
	if digits == "" {
		return 0
	}
	n, _ := strconv.ParseUint(digits, 10, 64)
	if isNegative {
		return -int64(n)
	}
	return int64(n)
}

func (f fields) has(name, flag string) bool { return strings.Contains(f.text(name), flag) }

// noteLocation moves past the node of v's !dbg attachment, which is read last of all.
func (r *reader) noteLocation(v *ir.Value) {
	const chunk = 1 << 10
	d := &r.debug
	if n := len(d.located); n == 0 || len(d.located[n-1]) == chunk {
		d.located = append(d.located, make([]location, 0, chunk))
	}
	last := &d.located[len(d.located)-1]
	*last = append(*last, location{v, r.tok.start})
	if r.isInlineLocation() {
		r.advance()
		r.skipParentheses()
	} else {
		r.metadata()
	}
}

// isInlineLocation reports whether a location is spelled out here, as all are in the text of bitcode.
func (r *reader) isInlineLocation() bool { return r.is(bangName) && r.tok.text == "DILocation" }

// debugRecord reads what follows #kind.
func (r *reader) debugRecord(kind string) {
	start := r.tok.start
	r.skipParentheses()
	if kind == "dbg_value" || kind == "dbg_assign" {
		r.noteBinding(start, kind == "dbg_assign")
	}
	if kind != "dbg_declare" {
		return
	}
	r.detour(start, func() {
		r.expect('(')
		if !r.acceptWord("ptr") || !r.is(localName) {
			return
		}
		d := declaration{function: r.function.Func, address: r.locals.get(r.next().text)}
		for _, operand := range []**node{&d.variable, &d.expression, &d.location} {
			r.expect(',')
			*operand = r.metadata()
		}
		r.debug.declares = append(r.debug.declares, d)
	})
}

// declareIntrinsic reads the rest of a call of llvm.dbg.declare, which until LLVM 19 stood for the record.
func (r *reader) declareIntrinsic(c *callSite) {
	d := declaration{function: r.function.Func}
	r.expect('(')
	r.expectWord("metadata")
	if !r.is('!') && !r.is(bangName) && r.anyType() == ir.Ptr && r.is(localName) {
		d.address = r.locals.get(r.tok.text)
	}
	for !r.is(',') {
		r.skip()
	}
	for _, operand := range []**node{&d.variable, &d.expression} {
		r.expect(',')
		r.expectWord("metadata")
		*operand = r.metadata()
	}
	r.expect(')')
	for r.funcAttr(&c.attrs) {
	}
	for r.accept(',') {
		if kind, n := r.expect(bangName).text, r.metadata(); kind == "dbg" {
			d.location = n
		}
	}
	r.debug.declares = append(r.debug.declares, d)
}

// fields returns the fields of n, and keeps them for the next time.
func (d *debugReader) fields(n *node) fields {
	if n == nil {
		return nil
	}
	if n.fields == nil {
		n.fields = slices.Clone(d.readFields(n))
	}
	return n.fields
}

// readFields returns the fields of n, in memory that the next call uses again.
func (d *debugReader) readFields(n *node) (f fields) {
	d.operands(n)
	if n.kind != "" {
		d.detour(n.fieldsAt, func() { f = d.parseFields(n.kind) })
	}
	return f
}

// parseFields reads the parentheses of a specialized node. The words of a field are joined.
func (d *debugReader) parseFields(kind string) fields {
	f := append(d.buffer[:0], field{text: kind})
	d.expect('(')
	for !d.is(')') {
		switch last := &f[len(f)-1]; d.tok.kind {
		case labelToken:
			f = append(f, field{name: d.next().text})
		case bangName, '!':
			last.node = d.metadata()
		case wordToken, stringToken:
			last.text += d.next().text
		default:
			d.skip()
		}
	}
	d.buffer = f
	return f
}

func (d *debugReader) tuple(n *node) []*node {
	if n == nil {
		return nil
	}
	return d.operands(n)
}

func (d *debugReader) fileName(f fields) string { return d.fields(f.node("file")).text("filename") }

// start reports whether the module has debug information, and prepares to read it.
func (d *debugReader) start(r *reader) bool {
	if d.reader == nil {
		d.reader = r
		d.subprograms, d.debugTypes = map[*node]*ir.Subprogram{}, map[*node]*ir.DebugType{}
		d.scopes, d.variables = map[[2]*node]*ir.Scope{}, map[[2]*node]*ir.Variable{}
	}
	return len(d.units()) > 0
}

func (d *debugReader) units() []*node { return d.tuple(d.nodes.get("llvm.dbg.cu")) }

func (d *debugReader) read() {
	f := d.fields(d.units()[0])
	unit := &ir.CompileUnit{
		File: d.fileName(f), Directory: d.fields(f.node("file")).text("directory"), Producer: f.text("producer"), Optimized: f.has("isOptimized", "true"),
		LinesOnly: f.text("emissionKind") == emissionKinds[true],
	}
	for _, enum := range d.tuple(f.node("enums")) {
		if t := d.debugType(enum); t != nil {
			unit.Types = append(unit.Types, t)
		}
	}
	d.module.Unit = unit
	for fn := range d.module.Funcs() {
		fn.Loc = ir.Loc{}
		for v := range fn.Instrs() {
			v.Loc = ir.Loc{}
		}
	}
	d.locateInstructions()
	for _, a := range d.attached {
		switch f := d.fields(a.node); {
		case a.global.Func != nil:
			a.global.Func.Loc = ir.Loc{Scope: d.scope(a.node, nil), Line: uint32(f.number("line"))}
		case d.fields(f.node("var")).text("name") != "" && len(d.operationsOf(f.node("expr"))) == 0:
			if v := d.variable(f.node("var"), nil); v.Type != nil {
				a.global.Debug = v
			}
		}
	}
	for fn := range d.module.Funcs() {
		// A subprogram has no column. What is at the very place of the function is its prologue.
		if first := fn.Entry().First(); first.Op == ir.OpAlloca && first.Loc.Scope == fn.Loc.Scope && first.Loc.Line == fn.Loc.Line {
			fn.Loc = first.Loc
		}
	}
	for _, decl := range d.declares {
		operations, piece, ok := d.pieceOf(decl.variable, decl.expression, decl.location)
		isIndirect := len(operations) == 1 && isOperation(operations, "DW_OP_deref", 0)
		if ok && decl.address != nil && (len(operations) == 0 || isIndirect) {
			record := ir.DebugRecord{Variable: piece.Variable, Address: decl.address, Indirect: isIndirect, Offset: piece.Offset, Size: piece.Size}
			decl.function.DebugRecords = append(decl.function.DebugRecords, record)
		}
	}
}

func (d *debugReader) locateInstructions() {
	for _, chunk := range d.located {
		for _, l := range chunk {
			d.seek(l.offset)
			if d.isInlineLocation() {
				l.instr.Loc = d.locOf(d.parseFields(d.next().text))
			} else {
				l.instr.Loc = d.loc(d.metadata())
			}
		}
	}
}

func (d *debugReader) loc(n *node) ir.Loc {
	if n == nil {
		return ir.Loc{}
	}
	return d.locOf(d.readFields(n)) // most nodes are locations, and few of those are needed twice
}

func (d *debugReader) locOf(f fields) ir.Loc {
	loc := ir.Loc{Line: uint32(f.number("line")), Col: uint32(f.number("column"))}
	loc.Scope = d.scope(f.node("scope"), f.node("inlinedAt"))
	if loc.Scope == nil {
		return ir.Loc{}
	}
	return loc
}

// scope returns the copy of a scope that was inlined at call, or nil if n is not within a function.
func (d *debugReader) scope(n, call *node) *ir.Scope {
	key := [2]*node{n, call}
	if known := d.scopes[key]; known != nil {
		return known
	}
	f := d.fields(n)
	isFunction := f.text("") == "DISubprogram"
	if !isFunction && !f.has("", "DILexicalBlock") {
		return nil
	}
	d.nest()
	defer d.unnest()
	s := &ir.Scope{File: d.fileName(f), Line: uint32(f.number("line")), Col: uint32(f.number("column")), InlinedAt: d.loc(call)}
	if isFunction {
		s.Subprogram = d.subprogram(n)
	} else if s.Parent = d.scope(f.node("scope"), call); s.Parent != nil {
		s.Subprogram = s.Parent.Subprogram
	} else {
		return nil
	}
	d.scopes[key] = cmp.Or(d.scopes[key], s) // the subprogram's variables may have made it meanwhile
	return d.scopes[key]
}

func (d *debugReader) subprogram(n *node) *ir.Subprogram {
	if known := d.subprograms[n]; known != nil {
		return known
	}
	f := d.fields(n)
	sub := &ir.Subprogram{Name: f.text("name"), File: d.fileName(f), Line: uint32(f.number("line")), External: !f.has("spFlags", "LocalToUnit")}
	d.subprograms[n], sub.Type = sub, d.debugType(f.node("type"))
	for _, retained := range d.tuple(f.node("retainedNodes")) {
		if d.isLocal(retained) {
			sub.Variables = append(sub.Variables, d.variable(retained, nil))
		}
	}
	return sub
}

// isLocal reports whether n is a variable whose scope lies within a function.
func (d *debugReader) isLocal(n *node) bool {
	return d.fields(n).text("") == "DILocalVariable" && d.isInFunction(d.fields(n).node("scope"))
}

func (d *debugReader) isInFunction(scope *node) bool {
	d.nest()
	defer d.unnest()
	f := d.fields(scope)
	return f.text("") == "DISubprogram" || f.has("", "DILexicalBlock") && d.isInFunction(f.node("scope"))
}

func (d *debugReader) variable(n, call *node) *ir.Variable {
	f, key := d.fields(n), [2]*node{n, call}
	if known := d.variables[key]; known != nil {
		return known
	}
	v := &ir.Variable{Arg: int(f.number("arg"))}
	d.variables[key] = v
	if !f.has("flags", "DIFlagArtificial") || v.Arg > 0 {
		v.Name = f.text("name")
	}
	v.Loc = ir.Loc{Scope: cmp.Or(d.scope(f.node("scope"), call), &ir.Scope{File: d.fileName(f)}), Line: uint32(f.number("line"))}
	v.Type = d.debugType(f.node("type"))
	return v
}

// debugType returns nil for void, and for what C has no type for.
func (d *debugReader) debugType(n *node) *ir.DebugType {
	f := d.fields(n)
	kind := slices.Index(debugTags, strings.TrimPrefix(f.text("tag"), "DW_TAG_"))
	switch f.text("") {
	case "DIBasicType":
		kind = max(slices.Index(debugTags, strings.TrimPrefix(f.text("encoding"), "DW_ATE_")), 0)
	case "DISubroutineType":
		kind = int(ir.DebugFunc)
	}
	if known := d.debugTypes[n]; known != nil || kind < 0 {
		return known
	}
	t := &ir.DebugType{
		Kind: ir.DebugKind(kind), Name: f.text("name"), File: d.fileName(f), Line: uint32(f.number("line")),
		Size: f.number("size") / 8, Incomplete: f.has("flags", "DIFlagFwdDecl"),
	}
	d.debugTypes[n] = t
	t.Base = d.debugType(f.node("baseType"))
	if t.Size == 0 && t.Base != nil && t.Kind < ir.DebugArray {
		t.Size = t.Base.Size
	}
	switch t.Kind {
	case ir.DebugFunc:
		d.signature(t, d.tuple(f.node("types")))
	case ir.DebugArray:
		d.dimensions(t, d.tuple(f.node("elements")))
		if f.has("flags", "DIFlagVector") {
			t.Kind = ir.DebugVector
		}
	default:
		d.members(t, d.tuple(f.node("elements")))
	}
	t.Scope = d.scope(f.node("scope"), nil) // last, since the function's variables may need all the rest of t
	return t
}

func (d *debugReader) signature(t *ir.DebugType, types []*node) {
	for i, n := range types {
		switch part := d.debugType(n); {
		case i == 0:
			t.Base = part
		case part != nil:
			t.Members = append(t.Members, ir.DebugMember{Type: part})
		default:
			t.Variadic = true
		}
	}
	t.Prototyped = len(t.Members) > 0 || !t.Variadic
	t.Variadic = t.Variadic && t.Prototyped
}

// dimensions makes the array t have the first subrange, and arrays within it the others.
func (d *debugReader) dimensions(t *ir.DebugType, subranges []*node) {
	t.Count = -1
	if len(subranges) == 0 {
		return
	}
	if f := d.fields(subranges[0]); f.text("count") != "" {
		t.Count = f.number("count")
	} else if d.isLocal(f.node("count")) {
		t.Length = d.variable(f.node("count"), nil)
	}
	if len(subranges) > 1 {
		t.Base = &ir.DebugType{Kind: ir.DebugArray, Base: t.Base, Size: t.Size / max(t.Count, 1)}
		d.dimensions(t.Base, subranges[1:])
	}
}

func (d *debugReader) members(t *ir.DebugType, elements []*node) {
	for _, element := range elements {
		f := d.fields(element)
		m := ir.DebugMember{
			Name: f.text("name"), Type: d.debugType(f.node("baseType")), Line: uint32(f.number("line")), BitOffset: f.number("offset"), Value: f.number("value"),
		}
		if f.has("flags", "DIFlagBitField") {
			m.BitSize = f.number("size")
		}
		if t.Kind == ir.DebugEnum || f.text("tag") == "DW_TAG_member" && m.Type != nil {
			t.Members = append(t.Members, m)
		}
	}
}
