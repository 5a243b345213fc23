package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"strconv"

	"gocc/codegen/internal/reuse"
)

// The kinds of entry in lists of ranges and of locations (DWARF 5 7.7.3 and 7.25).
const (
	endOfList           = 0
	baseAddressByIndex  = 1
	startByIndex        = 3 // and a length
	offsetPair          = 4
	rangeBaseAddress    = 5
	locationBaseAddress = 6

	opAddrx  = 0xa1
	opConstx = 0xa2
)

// A span is the code between two labels of one function. In a list of locations, it says where the variable is there.
type span struct {
	start, end label
	location   *expression
}

// A listSection holds lists of ranges or of locations (DWARF 5 2.17.3 and 2.6.2).
type listSection struct {
	// name is the section's since DWARF 5, and oldName before.
	name, oldName string
	baseAddress   byte
	// isSplit says that the section goes to the split file, which can have no relocation.
	isSplit bool

	text  []byte
	count int
}

func (s *listSection) label(n int) string {
	if s.isSplit {
		return ".L" + s.name + "_split" + strconv.Itoa(n)
	}
	return ".L" + s.name + strconv.Itoa(n)
}

// list adds a list to a section, and makes it an attribute of e.
func (u *Unit) list(e *entry, name dwarf.Attr, s *listSection, spans []span) *entry {
	n := s.count
	s.count++
	const usualSpanBytes = 128
	list := s.label(n)
	s.text = appendAll(reuse.Grown(s.text, usualSpanBytes*(1+len(spans))), list, ":\n")
	if u.version < 5 {
		u.appendOldList(s, spans)
	} else {
		u.appendList(s, spans)
	}
	switch {
	case !s.isSplit:
		return e.symbolic(name, formSecOffset, list)
	case name == dwarf.AttrRanges:
		return e.index(name, formRnglistx, n)
	}
	return e.index(name, formLoclistx, n)
}

func (u *Unit) appendList(s *listSection, spans []span) {
	var last *Func
	for _, span := range spans {
		if s.isSplit && span.location != nil {
			// gdb 13 overlooks the base address in a split file's lists of locations.
			s.text = fmt.Appendf(s.text, "\t.uleb128\t%d, %d, %s-(%s)\n", startByIndex, u.addressIndex(span.start.String()), span.end, span.start)
		} else {
			u.appendOffsets(s, span, span.start.f != last)
			last = span.start.f
		}
		if span.location != nil {
			code := u.link(span.location)
			var room [32]byte
			s.text = appendData(s.text, binary.AppendUvarint(room[:0], uint64(code.size())), code)
		}
	}
	s.text = appendAll(s.text, "\t.byte\t", strconv.Itoa(endOfList), "\n")
}

func (u *Unit) appendOffsets(s *listSection, span span, hasNewBase bool) {
	base := span.start.f.label(0)
	switch {
	case !hasNewBase:
	case s.isSplit:
		s.text = fmt.Appendf(s.text, "\t.uleb128\t%d, %d\n", baseAddressByIndex, u.addressIndex(base.String()))
	default:
		s.text = appendAll(s.text, "\t.byte\t", strconv.Itoa(int(s.baseAddress)), "\n\t.quad\t", base.String(), "\n")
	}
	s.text = appendAll(s.text, "\t.uleb128\t", strconv.Itoa(offsetPair))
	for _, end := range [...]label{span.start, span.end} {
		s.text = end.appendTo(append(s.text, ", "...))
		s.text = base.appendTo(append(s.text, '-'))
	}
	s.text = append(s.text, '\n')
}

func (u *Unit) appendOldList(s *listSection, spans []span) {
	for _, span := range spans {
		s.text = appendAll(s.text, "\t.quad\t", span.start.String(), ", ", span.end.String(), "\n")
		if span.location != nil {
			code := u.link(span.location)
			s.text = appendData(s.text, binary.LittleEndian.AppendUint16(nil, uint16(code.size())), code)
		}
	}
	s.text = append(s.text, "\t.quad\t0, 0\n"...)
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}

func (u *Unit) writeListSection(write func([]byte), s *listSection) {
	switch {
	case s.count == 0:
		return
	case u.version < 5:
		write(appendSection(nil, s.oldName, false))
		write(s.text)
		return
	}
	end, offsets := s.label(s.count), 0
	if s.isSplit {
		offsets = s.count
	}
	b := fmt.Appendf(appendSection(nil, s.name, s.isSplit), "\t.long\t%s-.-4\n\t.short\t5\n\t.byte\t8, 0\n\t.long\t%d\n%s_table:\n", end, offsets, end)
	for n := range offsets {
		b = appendAll(b, "\t.long\t", s.label(n), "-", end, "_table\n")
	}
	write(b)
	write(appendAll(s.text, end, ":\n"))
}

// appendSection starts a debug section. The linker leaves out those of the split file.
func appendSection(b []byte, name string, isSplit bool) []byte {
	if isSplit {
		return appendAll(b, "\t.section\t.", name, ".dwo,\"e\",@progbits\n")
	}
	return appendAll(b, "\t.section\t.", name, ",\"\",@progbits\n")
}

// addressIndex returns where the table that stays in the object has the value of symbol, for the split file to refer to.
func (u *Unit) addressIndex(symbol string) int {
	n, known := u.addressIndices[symbol]
	if !known {
		n, u.addresses = len(u.addresses), append(u.addresses, symbol)
		u.addressIndices[symbol] = n
	}
	return n
}

func (u *Unit) addressAttribute(e *entry, name dwarf.Attr, symbol string) *entry {
	if u.splitFile != "" {
		return e.index(name, formAddrx, u.addressIndex(symbol))
	}
	return e.symbolic(name, formAddr, symbol)
}

// link puts the operations that push addresses into the code of e.
func (u *Unit) link(e *expression) (linked relocatable) {
	if len(e.addresses) == 0 {
		return relocatable{data: e.code}
	}
	done := 0
	for _, use := range e.addresses {
		linked.data, done = append(linked.data, e.code[done:use.at]...), use.at
		u.push(&linked, use.symbol, opAddr, opAddrx)
	}
	linked.data = append(linked.data, e.code[done:]...)
	return linked
}

// push appends the operation that pushes the value of symbol, in its direct form or by its index.
func (u *Unit) push(r *relocatable, symbol string, direct, byIndex byte) {
	if u.splitFile != "" {
		r.data = binary.AppendUvarint(append(r.data, byIndex), uint64(u.addressIndex(symbol)))
		return
	}
	r.data = append(r.data, direct)
	r.symbols = append(r.symbols, addressUse{len(r.data), symbol})
}

func (u *Unit) expression(e *entry, name dwarf.Attr, code *expression) *entry {
	return e.expression(name, u.link(code))
}
