package bitcode

import "strings"

// A function has the indices of its values and blocks, by their names without the sigil, and its records.
type function struct {
	values, blocks map[string]uint64
	firstValue     uint64 // the ID of the first parameter
	content
}

// content is what each pass makes anew of a function.
type content struct {
	defined, blockCount, instrCount uint64 // so far
	metadata                        []record
	code, names, attachments        []record
}

func (f *function) write(w *bitWriter) {
	w.record(bodyBlockCount, f.blockCount)
	w.blockOf(blockMetadata, f.metadata)
	w.records(f.code)
	w.blockOf(blockNames, f.names)
	w.blockOf(blockAttachments, f.attachments)
}

// functionNamed returns a function, which a blockaddress may mention before it is defined.
func (a *assembler) functionNamed(name string) *function {
	if a.functions[name] == nil {
		a.functions[name] = &function{values: map[string]uint64{}, blocks: map[string]uint64{}}
	}
	return a.functions[name]
}

// isNumber reports whether a name, as it is printed, is no name at all. A real one that starts with a digit has quotes.
func isNumber(name string) bool { return '0' <= name[0] && name[0] <= '9' }

func (f *function) nextID() uint64 { return f.firstValue + f.defined }

func (f *function) defineValue(tok string) {
	f.name(nameOfValue, f.nextID(), tok[1:])
	f.values[tok[1:]] = f.defined
	f.defined++
}

func (f *function) defineBlock(name string) {
	f.name(nameOfBlock, f.blockCount, name)
	f.blocks[name] = f.blockCount
	f.blockCount++
}

func (f *function) name(code, id uint64, name string) {
	if !isNumber(name) {
		f.names = append(f.names, record{code, operands{id}.withText(unquoted(name))})
	}
}

func (a *assembler) body(f *function, params []string) {
	a.function, a.bodies = f, append(a.bodies, f)
	f.content, f.firstValue = content{}, a.symbols.size()+a.constants.size()
	for _, param := range params {
		f.defineValue(param)
	}
	if pairs := a.attachments(); len(pairs) > 0 {
		f.attachments = append(f.attachments, record{metadataAttachment, pairs})
	}
	a.expect("{", "\n")
	if !a.isLabel() {
		f.blockCount++ // an entry block with no label, which a phi names by a number that f.blocks gives as 0
	}
	var debugRecords []record // which the text has before their instruction, and bitcode after it
	for !a.accept("}") {
		switch {
		case a.tok == "\n":
		case a.isLabel():
			f.defineBlock(a.next())
			a.expect(":")
		case a.accept("#dbg_declare"):
			debugRecords = append(debugRecords, a.debugRecord(bodyDebugDeclare))
		case a.accept("#dbg_value"):
			debugRecords = append(debugRecords, a.debugRecord(bodyDebugValue))
		default:
			a.statement()
			f.code, debugRecords = append(f.code, debugRecords...), nil
		}
		a.expect("\n")
	}
	a.function = nil
}

func (a *assembler) isLabel() bool { return strings.HasPrefix(a.source[a.start+len(a.tok):], ":") }

func (a *assembler) statement() {
	f, name := a.function, ""
	if a.startsWith('%') {
		name = a.next()
		a.expect("=")
	}
	f.code = append(f.code, a.instruction())
	if name != "" {
		f.defineValue(name)
	}
	attached := operands{f.instrCount}
	for a.accept(",") {
		if a.accept("!dbg") {
			f.code = append(f.code, a.location())
		} else {
			attached.add(a.attachment())
		}
	}
	if len(attached) > 1 {
		f.attachments = append(f.attachments, record{metadataAttachment, attached})
	}
	f.instrCount++
}

// location reads a reference to a DILocation. An instruction has its fields, and so needs no node.
func (a *assembler) location() record {
	ops := a.definition(a.next()).ops
	ops[locationScope]++
	return record{bodyLocation, ops[1:]}
}

// localMetadata reads a value or a list of values, and returns the ID of the function's own metadata that stands for it.
func (a *assembler) localMetadata() uint64 {
	r := record{code: metadataArgumentList}
	if a.accept("!DIArgList") {
		a.expect("(")
		a.list(")", func() { r.ops.add(a.localMetadata()) })
	} else {
		t := a.typ()
		r = record{metadataValue, operands{a.typeIDs[t], a.value(t)}}
	}
	f := a.function
	f.metadata = append(f.metadata, r)
	return a.firstNode() + a.nodes.size() + uint64(len(f.metadata)-1)
}

// debugRecord reads the operands of a record.
func (a *assembler) debugRecord(code uint64) record {
	a.expect("(")
	value := a.localMetadata()
	var nodes operands
	for a.accept(",") {
		nodes.add(a.metadata())
	}
	a.expect(")")
	variable, expression, location := nodes.at(0), nodes.at(1), nodes.at(2)
	return record{code, operands{location, variable, expression, value}}
}

// value reads a value of type t, and returns its ID.
func (a *assembler) value(t *typ) uint64 {
	if a.startsWith('%') {
		return a.function.firstValue + a.function.values[a.next()[1:]]
	}
	return a.constant(t)
}

// use reads a type and a value.
func (a *assembler) use() use {
	t := a.typ()
	return use{a.value(t), t}
}

func (a *assembler) nextUse() use {
	a.expect(",")
	return a.use()
}

// distance encodes an operand whose type the reader knows.
func (a *assembler) distance(id uint64) uint64 { return uint64(uint32(a.function.nextID() - id)) }

// typed encodes operands whose types the reader knows only if they are defined already.
func (a *assembler) typed(list ...use) (ops operands) {
	for _, u := range list {
		ops.add(a.distance(u.id))
		if u.id >= a.function.nextID() {
			ops.add(a.typeIDs[u.typ])
		}
	}
	return ops
}

// block reads the name of a block, and returns its index.
func (a *assembler) block() uint64 { return a.function.blocks[a.next()[1:]] }

func (a *assembler) target() uint64 {
	a.expect("label")
	return a.block()
}

// targets reads a list of them in brackets.
func (a *assembler) targets() (blocks operands) {
	a.expect("[")
	a.list("]", func() { blocks.add(a.target()) })
	return blocks
}
