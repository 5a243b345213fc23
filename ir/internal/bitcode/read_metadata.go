package bitcode

import "gocc/ir/internal/lexical"

// Strings, constants and nodes share one series of IDs. A function's own follow the module's,
// so each function uses the same ones again.
type metadataTables struct {
	metadata          []metadata
	kinds             map[uint64]string // of attachments, as they are printed
	named             []namedList
	symbolAttachments map[uint64]operands // by value ID
	earlierNodes      uint64              // how many IDs the functions before this one have used
}

type metadata struct {
	record
	text []byte // of a string, whose code is metadataStrings
}

type namedList struct {
	name  string
	nodes operands
}

// isInline reports whether m is spelled out wherever it is used, and has no number.
func (m *metadata) isInline() bool {
	return m.code == metadataStrings || m.code == metadataValue || m.code == metadataArgumentList
}

func (d *disassembler) appendMetadata(list []metadata, b block) []metadata {
	if d.kinds == nil {
		d.kinds, d.symbolAttachments = map[uint64]string{}, map[uint64]operands{}
	}
	name := ""
	b.each(func(r record) {
		switch r.code {
		case metadataStrings:
			list = appendStrings(list, r.ops, b)
		case metadataKind:
			id := r.ops.next()
			d.kinds[id] = metadataWord(r.ops)
		case metadataName:
			name = metadataWord(r.ops)
		case metadataNamedList:
			d.named = append(d.named, namedList{name, r.ops})
		case metadataSymbolAttachment:
			id := r.ops.next()
			d.symbolAttachments[id] = r.ops
		case metadataIndexOffset, metadataIndex: // for readers that load nodes on demand
		default:
			list = append(list, metadata{record: r})
		}
	})
	return list
}

// metadataWord spells the name of a list or of a kind of attachment. Such a name cannot be quoted, and
// no name that means anything needs it, so any other is only kept apart from those.
func metadataWord(name operands) string {
	const hex = "0123456789ABCDEF"
	word := []byte{'!'}
	for i, op := range name {
		if c := byte(op); lexical.IsNameByte(c) && (i > 0 || c > '9') {
			word = append(word, c)
		} else {
			word = append(word, '$', hex[c>>4], hex[c&15])
		}
	}
	return string(word)
}

// appendStrings splits the blob that b has just read: first the lengths, and from an offset on, the bytes.
func appendStrings(list []metadata, ops operands, b block) []metadata {
	count, offset := ops.at(0), ops.at(1)
	if offset > uint64(len(b.blob)) {
		damaged("the strings of metadata lie outside their record")
	}
	b.spend(count)
	// The blob is a part of the stream's data, so the spare word is within its capacity.
	lengths := block{stream: &stream{data: b.blob[:cap(b.blob)]}, end: 8 * offset}
	rest := b.blob[offset:]
	for range count {
		n := lengths.variable(plainBits)
		if n > uint64(len(rest)) {
			damaged("the strings of metadata lie outside their record")
		}
		list = append(list, metadata{record{code: metadataStrings}, rest[:n]})
		rest = rest[n:]
	}
	return list
}

func (d *disassembler) metadataAt(id uint64) *metadata {
	if n := uint64(len(d.metadata)); id >= n && d.body != nil {
		return element(d.body.metadata, id-n, "local metadata")
	}
	return element(d.metadata, id, "metadata")
}

// reference prints metadata as an operand.
func (d *disassembler) reference(id uint64) *disassembler {
	switch m := d.metadataAt(id); m.code {
	case metadataStrings:
		d.str("!").metadataString(m)
	case metadataValue:
		d.typ(d.typeAt(m.ops.at(0))).str(" ").value(m.ops.at(1))
	case metadataArgumentList:
		d.nest()
		d.str("!DIArgList(").references(m.ops)
		d.str(")").unnest()
	default:
		if id >= uint64(len(d.metadata)) {
			id += d.earlierNodes
		}
		d.str("!").uint(id)
	}
	return d
}

func (d *disassembler) references(ids operands) {
	for i, id := range ids {
		d.comma(i).reference(id)
	}
}

func (d *disassembler) metadataString(m *metadata) { d.out = lexical.AppendQuoted(d.out, m.text) }

// attachments prints pairs of a kind and a node.
func (d *disassembler) attachments(separator string, pairs operands) {
	for len(pairs) > 0 {
		id := pairs.next()
		kind, ok := d.kinds[id]
		if !ok {
			damaged("there is no kind of metadata %d", id)
		}
		d.str(separator).str(kind).str(" ").reference(pairs.next())
	}
}

func (d *disassembler) namedMetadata() {
	for _, list := range d.named {
		d.str(list.name).str(" = !{").references(list.nodes)
		d.str("}\n")
	}
}

func (d *disassembler) finishFunctionMetadata() {
	d.metadataDefinitions(d.body.metadata, uint64(len(d.metadata)))
	d.earlierNodes += uint64(len(d.body.metadata))
}

func (d *disassembler) metadataDefinitions(list []metadata, firstID uint64) {
	for i := range list {
		if m := &list[i]; !m.isInline() {
			d.reference(firstID + uint64(i)).str(" = ").node(m.record)
			d.str("\n")
		}
	}
}

func (d *disassembler) node(r record) {
	isTuple := r.code == metadataTuple || r.code == metadataDistinctTuple
	if r.code == metadataDistinctTuple || !isTuple && r.ops.at(0)&nodeIsDistinct != 0 {
		d.str("distinct ")
	}
	switch l := layouts[r.code]; {
	case isTuple:
		d.tuple(r.ops)
	case r.code == metadataEnumerator:
		d.enumerator(r.ops)
	case r.code == metadataExpression:
		d.debugExpression(r.ops)
	case l != nil:
		d.specialized(l, r.ops)
	default: // a namespace, a template's parameter, or another thing that C does not have
		d.str("!GenericDINode()")
	}
}

func (d *disassembler) tuple(ops operands) {
	d.str("!{")
	for i, op := range ops {
		d.comma(i)
		if op == 0 {
			d.str("null")
		} else {
			d.reference(op - 1)
		}
	}
	d.str("}")
}

// enumerator prints the low 64 bits of the value, which are all that the IR holds.
func (d *disassembler) enumerator(ops operands) {
	isUnsigned, width, name := ops.next()&enumeratorIsUnsigned != 0, ops.next(), ops.next()
	d.str("!DIEnumerator(name: ").stringField(name)
	d.str(", value: ")
	if n, unused := signed(ops.at(0)), 64-min(width, 64); isUnsigned {
		d.uint(uint64(n))
	} else {
		d.int(n << unused >> unused)
	}
	d.str(")")
}

func (d *disassembler) specialized(l *layout, ops operands) {
	d.str("!").str(l.name).str("(")
	count := 0
	for i := range l.fields {
		f := &l.fields[i]
		if op := ops.at(f.at); op != 0 || f.kind == asScope {
			d.comma(count).str(f.name).str(": ").field(f, op, ops.at(0)&l.sizesAreNodes != 0)
			count++
		}
	}
	d.str(")")
}

func (d *disassembler) field(f *field, op uint64, sizesAreNodes bool) {
	switch {
	case f.kind == asBool:
		d.str("true")
	case f.kind == asNode:
		d.reference(op - 1)
	case f.kind == asScope:
		d.reference(op)
	case f.kind == asString:
		d.stringField(op)
	case f.kind == asBound, f.kind == asSize && sizesAreNodes:
		if m := d.metadataAt(op - 1); m.code == metadataValue {
			d.value(m.ops.at(1))
		} else {
			d.reference(op - 1)
		}
	case f.kind == asWord && f.words.words[op] != "":
		d.str(f.words.word(op))
	case f.kind == asFlags:
		f.flags.words(op, func(word string) { d.str(word).str(" | ") })
		d.str("0")
	default:
		d.uint(op)
	}
}

func (d *disassembler) stringField(op uint64) {
	if op == 0 {
		d.quoted("")
		return
	}
	d.metadataString(d.metadataAt(op - 1))
}
