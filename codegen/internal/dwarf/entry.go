package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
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

// An entry is a debugging information entry. There are many, so each keeps
// its attributes as they will be written, and most take one allocation.
type entry struct {
	tag dwarf.Tag
	// version is that of the unit.
	version              int32
	abbreviation, offset int32
	// shape is the name and form of each attribute, as an abbreviation lists them.
	shape []byte
	// data is their values, but for the links, which go between its bytes.
	data  []byte
	links []link

	firstChild, lastChild, sibling *entry

	shapeRoom [14]byte
	dataRoom  [26]byte
	linkRoom  [1]link
}

// A link is a value that is not known yet: the offset of another entry, or else the value of a symbol.
type link struct {
	at, width int32
	target    *entry
	symbol    string
}

func newEntry(tag dwarf.Tag, version int) *entry {
	e := &entry{tag: tag, version: int32(version)}
	e.shape, e.data, e.links = e.shapeRoom[:0], e.dataRoom[:0], e.linkRoom[:0]
	return e
}

// A relocatable is bytes, between which the assembler puts the addresses of some symbols.
type relocatable struct {
	data    []byte
	symbols []addressUse
}

func (r relocatable) size() int { return len(r.data) + 8*len(r.symbols) }

func (e *entry) add(tag dwarf.Tag) *entry {
	child := newEntry(tag, int(e.version))
	e.adopt(child)
	return child
}

// adopt gives e another child, which has no parent yet.
func (e *entry) adopt(child *entry) {
	if e.lastChild == nil {
		e.firstChild = child
	} else {
		e.lastChild.sibling = child
	}
	e.lastChild = child
}

// clone returns a copy of e and its children, to which no attribute may be added.
func (e *entry) clone() *entry {
	twin := &entry{tag: e.tag, shape: e.shape, data: e.data, links: e.links}
	for child := e.firstChild; child != nil; child = child.sibling {
		twin.adopt(child.clone())
	}
	return twin
}

// begin starts an attribute, whose value is to follow. Before DWARF 4, older forms stand for the newer.
func (e *entry) begin(name dwarf.Attr, form byte) {
	if e.version < 4 {
		switch form {
		case formSecOffset:
			form = formData4
		case formExprloc:
			form = formBlock
		case formFlagPresent:
			form, e.data = formFlag, append(e.data, 1)
		}
	}
	e.shape = append(binary.AppendUvarint(e.shape, uint64(name)), form)
}

// text adds a string, unless it is empty.
func (e *entry) text(name dwarf.Attr, s string) *entry {
	if s != "" {
		e.begin(name, formString)
		e.data = append(append(e.data, s...), 0)
	}
	return e
}

// number adds n, read as unsigned.
func (e *entry) number(name dwarf.Attr, n int64) *entry { return e.index(name, formUdata, int(n)) }

// index adds n in a form that is an unsigned LEB128.
func (e *entry) index(name dwarf.Attr, form byte, n int) *entry {
	e.begin(name, form)
	e.data = binary.AppendUvarint(e.data, uint64(n))
	return e
}

func (e *entry) flag(name dwarf.Attr, set bool) *entry {
	if set {
		e.begin(name, formFlagPresent)
	}
	return e
}

func (e *entry) refer(name dwarf.Attr, target *entry) *entry {
	e.begin(name, formRef4)
	e.links = append(e.links, link{at: int32(len(e.data)), width: 4, target: target})
	return e
}

func (e *entry) symbolic(name dwarf.Attr, form byte, symbol string) *entry {
	width := int32(4)
	if form == formAddr {
		width = 8
	}
	e.begin(name, form)
	e.links = append(e.links, link{at: int32(len(e.data)), width: width, symbol: symbol})
	return e
}

func (e *entry) signed(name dwarf.Attr, n int64) *entry {
	e.begin(name, formSdata)
	e.data = appendSigned(e.data, n)
	return e
}

func (e *entry) expression(name dwarf.Attr, code relocatable) *entry {
	e.begin(name, formExprloc)
	e.data = binary.AppendUvarint(e.data, uint64(code.size()))
	for _, use := range code.symbols {
		e.links = append(e.links, link{at: int32(len(e.data) + use.at), width: 8, symbol: use.symbol})
	}
	e.data = append(e.data, code.data...)
	return e
}

// appendSigned appends n in signed LEB128.
func appendSigned(b []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}
