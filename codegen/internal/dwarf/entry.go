package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
	"fmt"
)

// The codes of DWARF 5 chapter 7 that debug/dwarf does not export.
const (
	formAddr        = 0x01
	formData4       = 0x06
	formString      = 0x08
	formBlock       = 0x09
	formFlag        = 0x0c
	formSdata       = 0x0d
	formUdata       = 0x0f
	formRef4        = 0x13
	formSecOffset   = 0x17
	formExprloc     = 0x18
	formFlagPresent = 0x19
	formAddrx       = 0x1b
	formLoclistx    = 0x22
	formRnglistx    = 0x23

	unitCompile, unitSkeleton, unitSplit = 1, 4, 5

	languageC99 = 0x0c
	languageC11 = 0x1d
	wasInlined  = 1

	attrGNUVector dwarf.Attr = 0x2107
)

// An entry is a debugging information entry.
type entry struct {
	tag      dwarf.Tag
	attrs    []attribute
	children []*entry

	abbreviation, offset int
}

// An attribute's value is some bytes, or else a reference.
type attribute struct {
	name dwarf.Attr
	form byte
	relocatable
	target *entry
}

// A relocatable is bytes, between which the assembler puts the values of some symbols.
type relocatable struct {
	data    []byte
	symbols []addressUse
}

// size returns the size of r if its symbols are addresses.
func (r relocatable) size() int { return len(r.data) + 8*len(r.symbols) }

func (r relocatable) withPrefix(prefix []byte) relocatable {
	joined := relocatable{data: append(prefix, r.data...)}
	for _, use := range r.symbols {
		joined.symbols = append(joined.symbols, addressUse{use.at + len(prefix), use.symbol})
	}
	return joined
}

// appendData appends r as assembly. Each of its symbols takes width bytes.
func appendData(b []byte, r relocatable, width int) []byte {
	enc := encoder{out: b}
	enc.data(r, width)
	enc.flush()
	return enc.out
}

func (e *entry) add(tag dwarf.Tag) *entry {
	child := &entry{tag: tag}
	e.adopt(child)
	return child
}

func (e *entry) adopt(child *entry) { e.children = append(e.children, child) }

// clone returns a copy of e and its children, to which no attribute may be added.
func (e *entry) clone() *entry {
	twin := &entry{tag: e.tag, attrs: e.attrs}
	for _, child := range e.children {
		twin.adopt(child.clone())
	}
	return twin
}

func (e *entry) with(a attribute) *entry {
	e.attrs = append(e.attrs, a)
	return e
}

// text adds a string, unless it is empty.
func (e *entry) text(name dwarf.Attr, s string) *entry {
	if s == "" {
		return e
	}
	return e.with(attribute{name: name, form: formString, relocatable: relocatable{data: append([]byte(s), 0)}})
}

// number adds n, read as unsigned.
func (e *entry) number(name dwarf.Attr, n int64) *entry { return e.index(name, formUdata, int(n)) }

// index adds n in a form that is an unsigned LEB128.
func (e *entry) index(name dwarf.Attr, form byte, n int) *entry {
	return e.with(attribute{name: name, form: form, relocatable: relocatable{data: binary.AppendUvarint(nil, uint64(n))}})
}

func (e *entry) flag(name dwarf.Attr, set bool) *entry {
	if !set {
		return e
	}
	return e.with(attribute{name: name, form: formFlagPresent})
}

func (e *entry) refer(name dwarf.Attr, target *entry) *entry {
	return e.with(attribute{name: name, form: formRef4, target: target})
}

func (e *entry) symbolic(name dwarf.Attr, form byte, symbol string) *entry {
	return e.with(attribute{name: name, form: form, relocatable: relocatable{symbols: []addressUse{{0, symbol}}}})
}

func (e *entry) signed(name dwarf.Attr, n int64) *entry {
	return e.with(attribute{name: name, form: formSdata, relocatable: relocatable{data: appendSigned(nil, n)}})
}

func (e *entry) expression(name dwarf.Attr, code relocatable) *entry {
	return e.with(attribute{name: name, form: formExprloc, relocatable: code.withPrefix(binary.AppendUvarint(nil, uint64(code.size())))})
}

// appendSigned appends n in signed LEB128.
func appendSigned(b []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

// symbolSize returns the size of each of the attribute's symbols.
func (a *attribute) symbolSize() int {
	if a.form == formAddr || a.form == formExprloc || a.form == formBlock {
		return 8
	}
	return 4
}

func (a *attribute) size() int {
	if a.target != nil {
		return 4
	}
	return len(a.data) + len(a.symbols)*a.symbolSize()
}

// predate replaces a form that came with DWARF 4 by what stood for it before.
func (a *attribute) predate() {
	switch a.form {
	case formSecOffset:
		a.form = formData4
	case formExprloc:
		a.form = formBlock
	case formFlagPresent:
		a.form, a.data = formFlag, []byte{1}
	}
}

// encoder writes entries as assembly. Every size is known here, so references
// are plain numbers, and most of the section is strings of bytes.
type encoder struct {
	out, pending  []byte
	abbreviations map[string]int
	table, shape  []byte
	size, version int
}

// appendEntries appends the abbreviations and the unit of the given kind whose top is root.
// The two halves of a split unit have the same symbol for an identifier, which the caller defines.
func appendEntries(b []byte, root *entry, version, kind int) []byte {
	isSplit, abbreviations := kind == unitSplit, ".Ldebug_abbrev"
	if isSplit {
		abbreviations = "0"
	}
	// After its length and version, the header has the kind of unit, the size of an address and the abbreviations.
	header, headerSize := fmt.Sprintf("\t.byte\t%d, 8\n\t.long\t%s\n", kind, abbreviations), 12
	switch {
	case version < 5:
		header, headerSize = "\t.long\t.Ldebug_abbrev\n\t.byte\t8\n", 11
	case kind != unitCompile:
		header, headerSize = header+"\t.quad\t.Ldebug_identifier\n", headerSize+8
	}
	enc := encoder{out: appendSection(b, "debug_abbrev", isSplit), abbreviations: map[string]int{}, size: headerSize, version: version}
	enc.place(root)
	enc.pending = append(enc.table, 0)
	if !isSplit {
		enc.out = append(enc.out, ".Ldebug_abbrev:\n"...)
	}
	enc.flush()
	enc.out = fmt.Appendf(appendSection(enc.out, "debug_info", isSplit), "\t.long\t%d\n\t.short\t%d\n%s", enc.size-4, version, header)
	enc.write(root)
	enc.flush()
	return enc.out
}

// place gives e and its descendants their abbreviations and offsets.
func (enc *encoder) place(e *entry) {
	e.offset = enc.size
	enc.shape = append(binary.AppendUvarint(enc.shape[:0], uint64(e.tag)), byte(min(len(e.children), 1)))
	for i := range e.attrs {
		a := &e.attrs[i]
		if enc.version < 4 {
			a.predate()
		}
		enc.shape = append(binary.AppendUvarint(enc.shape, uint64(a.name)), a.form)
		enc.size += a.size()
	}
	e.abbreviation = enc.abbreviations[string(enc.shape)]
	if e.abbreviation == 0 {
		e.abbreviation = len(enc.abbreviations) + 1
		enc.abbreviations[string(enc.shape)] = e.abbreviation
		enc.table = append(append(binary.AppendUvarint(enc.table, uint64(e.abbreviation)), enc.shape...), 0, 0)
	}
	enc.size += len(binary.AppendUvarint(enc.shape[:0], uint64(e.abbreviation)))
	for _, child := range e.children {
		enc.place(child)
	}
	enc.size += min(len(e.children), 1)
}

func (enc *encoder) write(e *entry) {
	enc.pending = binary.AppendUvarint(enc.pending, uint64(e.abbreviation))
	for i := range e.attrs {
		a := &e.attrs[i]
		if a.target != nil {
			enc.pending = binary.LittleEndian.AppendUint32(enc.pending, uint32(a.target.offset))
		} else {
			enc.data(a.relocatable, a.symbolSize())
		}
	}
	for _, child := range e.children {
		enc.write(child)
	}
	if len(e.children) > 0 {
		enc.pending = append(enc.pending, 0)
		enc.flush()
	}
}

func (enc *encoder) data(r relocatable, width int) {
	done := 0
	for _, use := range r.symbols {
		enc.pending, done = append(enc.pending, r.data[done:use.at]...), use.at
		enc.flush()
		enc.out = fmt.Appendf(enc.out, "\t.%dbyte\t%s\n", width, use.symbol)
	}
	enc.pending = append(enc.pending, r.data[done:]...)
}

func (enc *encoder) flush() {
	if len(enc.pending) > 0 {
		enc.out = append(appendQuoted(append(enc.out, "\t.ascii\t"...), string(enc.pending)), '\n')
		enc.pending = enc.pending[:0]
	}
}

func appendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		} else {
			b = append(b, c)
		}
	}
	return append(b, '"')
}
