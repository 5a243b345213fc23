package bitcode

import (
	"slices"
	"strconv"
	"strings"
)

// The IDs of metadata go to the strings, then to the constants, then to the nodes.
func (a *assembler) firstNode() uint64 { return a.strings.size() + a.wrapped.size() }

func (a *assembler) writeMetadata(w *bitWriter) {
	if a.strings.size() > 0 {
		var lengths bitWriter
		var bytes []byte
		for _, r := range a.strings.records {
			lengths.variable(uint64(len(r.ops)), plainBits)
			bytes = append(bytes, r.ops.text()...)
		}
		lengths.align()
		w.blobRecord(append(lengths.out, bytes...), metadataStrings, a.strings.size(), uint64(len(lengths.out)))
	}
	w.records(a.wrapped.records)
	w.records(a.nodes.records)
	w.records(a.listings)
}

func (a *assembler) isNumberedNode() bool {
	return len(a.tok) > 1 && a.tok[0] == '!' && isNumber(a.tok[1:])
}

func (a *assembler) namedList() {
	name := a.next()[1:]
	list := record{code: metadataNamedList}
	a.expect("=", "!", "{")
	a.list("}", func() { list.ops.add(a.metadata()) })
	a.listings = append(a.listings, record{metadataName, operands{}.withText(name)}, list)
}

// attachments reads pairs of a kind and a node, each with or without a comma before it.
func (a *assembler) attachments() (pairs operands) {
	for a.accept(",") || a.startsWith('!') {
		pairs.add(a.attachment())
	}
	return pairs
}

func (a *assembler) attachment() (kind, node uint64) {
	name := a.next()[1:]
	r := record{metadataKind, operands{0}.withText(name)}
	r.ops[0] = a.kinds.put(name, r)
	return r.ops[0], a.metadata()
}

// metadata reads a string, constant or node, and returns its ID.
func (a *assembler) metadata() uint64 {
	switch start := a.start; {
	case a.isNumberedNode():
		name := a.next()
		// A node is numbered after those that it refers to, as LLVM likes it. On a cycle only the second pass knows the ID.
		if !a.visited[name] {
			a.visited[name] = true
			a.nodes.put(name, a.definition(name))
		}
		return a.firstNode() + a.nodes.ids[name]
	case strings.HasPrefix(a.tok, `!"`):
		return a.stringID(unquoted(a.next()[1:]))
	case a.startsWith('!'):
		r := a.node()
		id := a.nodes.put(a.since(start), r)
		return a.firstNode() + id
	}
	t := a.typ()
	start := a.start
	id := a.constant(t)
	return a.wrap(t, a.since(start), id)
}

func (a *assembler) stringID(s string) uint64 {
	return a.strings.put(s, record{ops: operands{}.withText(s)})
}

// wrap returns the ID of the metadata that stands for a constant.
func (a *assembler) wrap(t *typ, text string, constant uint64) uint64 {
	id := a.typeIDs[t]
	return a.strings.size() + a.wrapped.put(strconv.FormatUint(id, 10)+" "+text, record{metadataValue, operands{id, constant}})
}

// definition returns the record of a numbered node.
func (a *assembler) definition(name string) (r record) {
	a.detour(a.definitions[name], func() { r = a.node() })
	return r
}

func (a *assembler) node() record {
	isDistinct := a.accept("distinct")
	switch kind := a.next(); kind {
	case "!":
		return a.tuple(isDistinct)
	case "!DIEnumerator":
		return a.enumerator()
	case "!DIExpression":
		return a.debugExpression()
	default:
		return a.specialized(kind[1:], isDistinct)
	}
}

func (a *assembler) tuple(isDistinct bool) record {
	r := record{code: metadataTuple}
	if isDistinct {
		r.code = metadataDistinctTuple
	}
	a.expect("{")
	a.list("}", func() { r.ops.add(a.optionalMetadata()) })
	return r
}

// optionalMetadata returns an ID plus 1, or 0 for null.
func (a *assembler) optionalMetadata() uint64 {
	if a.accept("null") {
		return 0
	}
	return a.metadata() + 1
}

func (a *assembler) enumerator() record {
	const width = 64
	a.expect("(", "name", ":")
	name := a.stringID(a.quoted()) + 1
	a.expect(",", "value", ":")
	value := a.integer(&typ{n: width}, a.next())
	a.expect(")")
	return record{metadataEnumerator, append(operands{enumeratorHasWidth, width, name}, value.ops...)}
}

func (a *assembler) specialized(kind string, isDistinct bool) record {
	code, ok := layoutCodes[kind]
	if !ok {
		a.unexpected(kind)
	}
	l := layouts[code]
	ops := make(operands, l.length)
	ops[0] = l.version | bit(isDistinct)*nodeIsDistinct
	for _, f := range l.fields {
		ops[f.at] = f.preset
	}
	a.expect("(")
	a.list(")", func() {
		i := slices.IndexFunc(l.fields, func(f field) bool { return f.name == a.tok })
		if i < 0 {
			a.unexpected(a.tok)
		}
		f := &l.fields[i]
		a.expect(f.name, ":")
		ops[f.at] = a.field(f)
	})
	return record{code, ops}
}

func (a *assembler) field(f *field) uint64 {
	switch f.kind {
	case asBool:
		return bit(a.next() == "true")
	case asNode:
		return a.optionalMetadata()
	case asScope:
		return a.metadata()
	case asString:
		return a.stringID(a.quoted()) + 1
	case asBound:
		if a.startsWith('!') {
			return a.optionalMetadata()
		}
		t, text := a.typeNamed("i64"), a.next()
		return a.wrap(t, text, a.integerID(t, text)) + 1
	case asWord:
		return a.word(f.words)
	case asFlags:
		return a.flags(f.flags)
	}
	return a.count()
}
