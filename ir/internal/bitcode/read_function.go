package bitcode

import (
	"slices"

	"gocc/ir/internal/lexical"
)

// A body is a function's block, read but not yet printed. It takes two steps because the names
// and attachments of instructions come after the last of them.
type body struct {
	records  []record
	instrs   []instruction
	values   []value // the parameters, constants and results
	blocks   []label
	metadata []metadata
	own      operands // the function's attachments
	next     uint64   // the ID that the instruction being printed would define
}

// A label is what a local value or a block is called: its name, or without one a number.
type label struct {
	name   operands
	number uint64
}

// An instruction owns the records from start to end. Its bundles come before
// its own record, and its location and debug records after it.
type instruction struct {
	start, at, end int32
	hasResult      bool
	attachments    operands
}

// readBody fills b, whose memory it uses again.
func (d *disassembler) readBody(b *body, s *symbol) {
	*b = body{records: b.records[:0], instrs: b.instrs[:0], values: b.values[:0], blocks: b.blocks[:0], metadata: b.metadata[:0]}
	params := d.signatureAt(s.ops.at(symbolType)).members
	d.stream.spend(uint64(len(params)))
	for _, t := range params {
		b.values = append(b.values, value{typ: t})
	}
	cursor := *s.body
	cursor.read(func(r record) { d.addRecord(b, r) }, func(inner block) {
		switch inner.id {
		case blockConstants:
			if len(b.instrs) > 0 {
				damaged("a function's constants follow its instructions")
			}
			b.values = d.appendConstants(b.values, inner)
		case blockMetadata:
			b.metadata = d.appendMetadata(b.metadata, inner)
		case blockNames:
			inner.each(func(r record) { d.readName(b, r) })
		case blockAttachments:
			inner.each(b.readAttachment)
		}
	})
	if n := len(b.instrs); n == 0 || !isTerminator(b.records[b.instrs[n-1].at].code) {
		damaged("the function %s does not end in a terminator", s.name)
	}
	b.number(len(params))
}

func (d *disassembler) addRecord(b *body, r record) {
	at, start := int32(len(b.records)), int32(0)
	if n := len(b.instrs); n > 0 {
		start = b.instrs[n-1].end
	}
	switch r.code {
	case bodyBlockCount, bodyAddressUsers: // the instructions tell both
		return
	case bodyBundle:
	case bodyLocation, bodySameLocation, bodyDebugValue, bodyDebugSimpleValue, bodyDebugDeclare, bodyDebugAssign, bodyDebugLabel, bodyDebugFixedValue:
		if len(b.instrs) == 0 {
			damaged("debug information comes before any instruction")
		}
		b.instrs[len(b.instrs)-1].end = at + 1
	default:
		hasResult := d.hasResult(r)
		b.instrs = push(b.instrs, instruction{start: start, at: at, end: at + 1, hasResult: hasResult})
		if hasResult {
			b.values = push(b.values, value{})
		}
		if isTerminator(r.code) {
			b.blocks = push(b.blocks, label{})
		}
	}
	b.records = push(b.records, r)
}

// push is append, but always doubles. Append's smaller steps would copy a large function five times over.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func isTerminator(code uint64) bool {
	switch code {
	case instrRet, instrBr, instrSwitch, instrIndirectBr, instrInvoke, instrCallBr, instrResume, instrUnreachable:
		return true
	}
	return false
}

func (d *disassembler) hasResult(r record) bool {
	switch r.code {
	case instrCall, instrInvoke, instrCallBr:
		return d.callSite(r).signature.elem.code != typeVoid
	case instrStore, instrAtomicStore, instrFence:
		return false
	}
	return !isTerminator(r.code)
}

func (d *disassembler) readName(b *body, r record) {
	switch id := r.ops.next(); r.code {
	case nameOfValue:
		element(b.values, id-uint64(len(d.values)), "local value").name = r.ops
	case nameOfBlock:
		element(b.blocks, id, "block").name = r.ops
	}
}

// readAttachment reads pairs of a kind and a node, which for an instruction follow its index.
func (b *body) readAttachment(r record) {
	if len(r.ops)%2 == 0 {
		b.own = r.ops
		return
	}
	element(b.instrs, r.ops[0], "instruction").attachments = r.ops[1:]
}

// number numbers what has no name in the order of the text, as LLVM does. It leaves b.next at the
// index of the first result.
func (b *body) number(params int) {
	next := uint64(0)
	give := func(l *label) {
		if len(l.name) == 0 {
			l.number = next
			next++
		}
	}
	for i := range params {
		give(&b.values[i].label)
	}
	result := params
	for result < len(b.values) && b.values[result].constant.code != 0 {
		result++
	}
	b.next = uint64(result)
	block, startsBlock := 0, true
	for _, in := range b.instrs {
		if startsBlock {
			give(&b.blocks[block])
			block++
		}
		if in.hasResult {
			give(&b.values[result].label)
			result++
		}
		startsBlock = isTerminator(b.records[in.at].code)
	}
}

func (d *disassembler) label(l label) *disassembler {
	if len(l.name) == 0 {
		return d.uint(l.number)
	}
	d.out = lexical.AppendName(d.out, l.name.text())
	return d
}

func (d *disassembler) instructions() {
	b := d.body
	b.next += uint64(len(d.values))
	var location operands
	block, startsBlock := 0, true
	for _, in := range b.instrs {
		if startsBlock {
			d.label(b.blocks[block]).str(":\n")
			block++
		}
		notes := b.records[in.at+1 : in.end]
		for _, r := range notes {
			d.debugRecord(r, in)
		}
		d.statement(in)
		for _, r := range notes {
			if r.code == bodyLocation {
				location = r.ops
			}
			if r.code == bodyLocation || r.code == bodySameLocation {
				d.location(location)
			}
		}
		d.attachments(", ", in.attachments)
		d.str("\n")
		startsBlock = isTerminator(b.records[in.at].code)
	}
}

func (d *disassembler) statement(in instruction) {
	b := d.body
	r, bundles := b.records[in.at], b.records[in.start:in.at]
	if !in.hasResult {
		d.instruction(r, bundles)
		return
	}
	result := d.valueAt(b.next)
	d.str("%").label(result.label).str(" = ")
	result.typ = d.instruction(r, bundles)
	b.next++
}

// location prints a line, a column, a scope and the call that was inlined. The last two count from 1.
func (d *disassembler) location(ops operands) {
	line, column, scope, call := ops.next(), ops.next(), ops.next(), ops.next()
	if scope == 0 {
		return
	}
	d.str(", !dbg !DILocation(line: ").uint(line).str(", column: ").uint(column).str(", scope: ").reference(scope - 1)
	if call != 0 {
		d.str(", inlinedAt: ").reference(call - 1)
	}
	d.str(")")
}

// debugRecord prints r, which goes before in, if it says where a variable is.
func (d *disassembler) debugRecord(r record, in instruction) {
	if !slices.Contains([]uint64{bodyDebugDeclare, bodyDebugValue, bodyDebugSimpleValue, bodyDebugAssign}, r.code) {
		return
	}
	location, variable, expression, value := r.ops.next(), r.ops.next(), r.ops.next(), r.ops.next()
	switch r.code {
	case bodyDebugDeclare:
		d.str("#dbg_declare(").reference(value)
	case bodyDebugValue:
		d.str("#dbg_value(").reference(value)
	case bodyDebugSimpleValue:
		if in.hasResult {
			value-- // it counts back from after the instruction
		}
		if id := d.relative(value); id < d.body.next {
			d.str("#dbg_value(").typedValue(id)
		} else {
			d.str("#dbg_value(i1 poison") // the result of in, whose type is not known yet
		}
	default:
		d.str("#dbg_assign(").reference(value)
	}
	d.str(", ").references(operands{variable, expression, location})
	d.str(")\n")
}
