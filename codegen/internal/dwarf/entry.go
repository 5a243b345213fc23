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
	formBlock1      = 0x0a
	formFlag        = 0x0c
	formSdata       = 0x0d
	formUdata       = 0x0f
	formRef4        = 0x13
	formSecOffset   = 0x17
	formExprloc     = 0x18
	formFlagPresent = 0x19

	opAddr           = 0x03
	opDeref          = 0x06
	opConst8u        = 0x0e
	opPlusUconst     = 0x23
	opBreg0          = 0x70
	opFormTLSAddress = 0x9b
	opCallFrameCFA   = 0x9c

	rangeEndOfList   = 0
	rangeOffsetPair  = 4
	rangeBaseAddress = 5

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

// An attribute's value is its data, then a reference or what the assembler makes of symbol, then after.
type attribute struct {
	name        dwarf.Attr
	form        byte
	data, after []byte
	symbol      string
	target      *entry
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
	return e.with(attribute{name: name, form: formString, data: append([]byte(s), 0)})
}

// number adds n, read as unsigned.
func (e *entry) number(name dwarf.Attr, n int64) *entry {
	return e.with(attribute{name: name, form: formUdata, data: binary.AppendUvarint(nil, uint64(n))})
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
	return e.with(attribute{name: name, form: form, symbol: symbol})
}

func (e *entry) expression(name dwarf.Attr, ops []byte) *entry {
	return e.with(attribute{name: name, form: formExprloc, data: append([]byte{byte(len(ops))}, ops...)})
}

// appendSigned appends n in signed LEB128.
func appendSigned(b []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

// addressSize returns the size of the attribute's reference or symbol.
func (a *attribute) addressSize() int {
	switch {
	case a.target == nil && a.symbol == "":
		return 0
	case a.form == formAddr || a.form == formExprloc || a.form == formBlock1:
		return 8
	}
	return 4
}

// predate replaces a form that came with DWARF 4 by what stood for it before.
func (a *attribute) predate() {
	switch a.form {
	case formSecOffset:
		a.form = formData4
	case formExprloc:
		a.form = formBlock1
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

// appendEntries appends the abbreviations and the unit whose top is root.
func appendEntries(b []byte, root *entry, version int) []byte {
	// After its length and version, the header has the kind of unit, the size of an address and the abbreviations.
	header, headerSize := "\t.byte\t1, 8\n\t.long\t.Ldebug_abbrev\n", 12
	if version < 5 {
		header, headerSize = "\t.long\t.Ldebug_abbrev\n\t.byte\t8\n", 11
	}
	enc := encoder{out: b, abbreviations: map[string]int{}, size: headerSize, version: version}
	enc.place(root)
	enc.pending = append(enc.table, 0)
	enc.out = append(enc.out, "\t.section\t.debug_abbrev,\"\",@progbits\n.Ldebug_abbrev:\n"...)
	enc.flush()
	enc.out = fmt.Appendf(enc.out, "\t.section\t.debug_info,\"\",@progbits\n\t.long\t%d\n\t.short\t%d\n%s", enc.size-4, version, header)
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
		enc.size += len(a.data) + a.addressSize() + len(a.after)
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
		enc.pending = append(enc.pending, a.data...)
		if a.target != nil {
			enc.pending = binary.LittleEndian.AppendUint32(enc.pending, uint32(a.target.offset))
		} else if a.symbol != "" {
			enc.flush()
			enc.out = fmt.Appendf(enc.out, "\t.%dbyte\t%s\n", a.addressSize(), a.symbol)
		}
		enc.pending = append(enc.pending, a.after...)
	}
	for _, child := range e.children {
		enc.write(child)
	}
	if len(e.children) > 0 {
		enc.pending = append(enc.pending, 0)
		enc.flush()
	}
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
