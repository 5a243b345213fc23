package dwarf

import (
	"encoding/binary"
	"fmt"
)

// encoder writes entries as assembly. Every size is known here, so references
// are plain numbers, and most of the section is strings of bytes.
type encoder struct {
	out, pending  []byte
	abbreviations map[string]int32
	table, shape  []byte
	size          int32
}

// encodeEntries returns the abbreviations and the unit of the given kind whose top is root.
// The two halves of a split unit have the same symbol for an identifier, which the caller defines.
func encodeEntries(root *entry, kind int) []byte {
	isSplit, abbreviations := kind == unitSplit, ".Ldebug_abbrev"
	if isSplit {
		abbreviations = "0"
	}
	// After its length and version, the header has the kind of unit, the size of an address and the abbreviations.
	header, headerSize := fmt.Sprintf("\t.byte\t%d, 8\n\t.long\t%s\n", kind, abbreviations), int32(12)
	switch {
	case root.version < 5:
		header, headerSize = "\t.long\t.Ldebug_abbrev\n\t.byte\t8\n", 11
	case kind != unitCompile:
		header, headerSize = header+"\t.quad\t.Ldebug_identifier\n", headerSize+8
	}
	enc := encoder{abbreviations: map[string]int32{}, size: headerSize}
	enc.place(root)
	const ampleTextPerByte = 6
	enc.out = appendSection(make([]byte, 0, ampleTextPerByte*int(enc.size)), "debug_abbrev", isSplit)
	enc.pending = append(enc.table, 0)
	if !isSplit {
		enc.out = append(enc.out, ".Ldebug_abbrev:\n"...)
	}
	enc.flush()
	enc.out = fmt.Appendf(appendSection(enc.out, "debug_info", isSplit), "\t.long\t%d\n\t.short\t%d\n%s", enc.size-4, root.version, header)
	enc.write(root)
	enc.flush()
	return enc.out
}

// place gives e and its descendants their abbreviations and offsets.
func (enc *encoder) place(e *entry) {
	var hasChildren byte
	if e.firstChild != nil {
		hasChildren = 1
	}
	enc.shape = append(append(binary.AppendUvarint(enc.shape[:0], uint64(e.tag)), hasChildren), e.shape...)
	e.offset, e.abbreviation = enc.size, enc.abbreviations[string(enc.shape)]
	if e.abbreviation == 0 {
		e.abbreviation = int32(len(enc.abbreviations) + 1)
		enc.abbreviations[string(enc.shape)] = e.abbreviation
		enc.table = append(append(binary.AppendUvarint(enc.table, uint64(e.abbreviation)), enc.shape...), 0, 0)
	}
	enc.size += int32(len(binary.AppendUvarint(enc.shape[:0], uint64(e.abbreviation))) + len(e.data))
	for _, l := range e.links {
		enc.size += l.width
	}
	for child := e.firstChild; child != nil; child = child.sibling {
		enc.place(child)
	}
	enc.size += int32(hasChildren) // for the zero that ends them
}

func (enc *encoder) write(e *entry) {
	enc.pending = binary.AppendUvarint(enc.pending, uint64(e.abbreviation))
	var done int32
	for _, l := range e.links {
		enc.pending, done = append(enc.pending, e.data[done:l.at]...), l.at
		if l.target != nil {
			enc.pending = binary.LittleEndian.AppendUint32(enc.pending, uint32(l.target.offset))
		} else {
			enc.symbol(l.symbol, l.width)
		}
	}
	enc.pending = append(enc.pending, e.data[done:]...)
	for child := e.firstChild; child != nil; child = child.sibling {
		enc.write(child)
	}
	if e.firstChild != nil {
		enc.pending = append(enc.pending, 0)
		enc.flush()
	}
}

// appendData appends some bytes and then r as assembly. It may use the room after those bytes.
func appendData(b, prefix []byte, r relocatable) []byte {
	enc, done := encoder{out: b, pending: prefix}, 0
	for _, use := range r.symbols {
		enc.pending, done = append(enc.pending, r.data[done:use.at]...), use.at
		enc.symbol(use.symbol, 8)
	}
	enc.pending = append(enc.pending, r.data[done:]...)
	enc.flush()
	return enc.out
}

func (enc *encoder) symbol(name string, width int32) {
	enc.flush()
	enc.out = append(enc.out, '\t', '.', '0'+byte(width))
	enc.out = appendAll(enc.out, "byte\t", name, "\n")
}

func (enc *encoder) flush() {
	if len(enc.pending) > 0 {
		enc.out = append(appendQuoted(append(enc.out, "\t.ascii\t"...), enc.pending), '\n')
		enc.pending = enc.pending[:0]
	}
}

func appendQuoted[Text string | []byte](b []byte, s Text) []byte {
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
