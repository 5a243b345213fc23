package bitcode

import (
	"encoding/binary"
	"errors"
)

var errCutShort = errors.New("the bitcode is damaged: it is cut short, or a length in it is wrong")

// An abbreviation can make many operands of few bits, so they are rationed. Real files have under two a byte.
const (
	operandsPerByte = 8
	spareOperands   = 1 << 12
)

// A stream is a file, as blocks of records.
type stream struct {
	data   []byte                    // with a spare word, so that any field is one load
	shared map[uint64][]abbreviation // what each kind of block starts with
	arena  []uint64                  // holds the operands of the records that have been read
	ration int                       // how many more operands and records may be read
}

// An abbreviation lays out a record: its code first, then its operands.
type abbreviation []encoding

type encoding struct {
	kind  uint8
	value uint64 // a literal, or a width
}

// A block is a cursor into one block. A copy reads the same again.
type block struct {
	*stream
	id         uint64
	at, end    uint64 // in bits
	entryWidth uint64
	blob       []byte // of the latest record that had one
}

// openStream returns the top level of a file, which is like the inside of a block without an end.
func openStream(data string) block {
	s := &stream{
		data:   make([]byte, len(data)+8),
		shared: map[uint64][]abbreviation{},
		ration: operandsPerByte*len(data) + spareOperands,
	}
	copy(s.data, data)
	return block{stream: s, at: 8 * uint64(len(magic)), end: 8 * uint64(len(data)), entryWidth: topLevelBits}
}

// need checks that there are count more items of at least the given width.
func (b *block) need(count, width uint64) {
	if count > (b.end-b.at)/width {
		panic(failure{errCutShort})
	}
}

func (b *block) fixed(width uint64) uint64 {
	if b.at+width > b.end {
		panic(failure{errCutShort}) // not a call, so that this is inlined
	}
	n := binary.LittleEndian.Uint64(b.data[b.at/8:]) >> (b.at % 8)
	b.at += width
	return n & (1<<(width%64) - 1)
}

// variable reads a number in chunks, lowest first, whose top bit says that another follows.
func (b *block) variable(width uint64) (n uint64) {
	more := uint64(1) << (width - 1)
	for shift := uint64(0); shift < 64; shift += width - 1 {
		chunk := b.fixed(width)
		n |= chunk &^ more << shift
		if chunk&more == 0 {
			return n
		}
	}
	damaged("a number near byte %d is too long", b.at/8)
	return 0
}

func (b *block) align() { b.fixed(-b.at % wordBits) }

// child returns the block that starts here, and moves past it.
func (b *block) child() block {
	c := block{stream: b.stream, id: b.variable(blockIDBits), entryWidth: b.variable(entryWidthBits)}
	b.align()
	words := b.fixed(wordBits)
	b.need(words, wordBits)
	if c.entryWidth < topLevelBits || c.entryWidth > wordBits {
		damaged("the block at byte %d has entries of %d bits", b.at/8, c.entryWidth)
	}
	c.at, c.end = b.at, b.at+words*wordBits
	b.at = c.end
	return c
}

// read reads a block to its end. A nested block costs nothing unless onBlock reads it.
func (b *block) read(onRecord func(record), onBlock func(block)) {
	inherited := b.shared[b.id]
	var own []abbreviation
	var described uint64 // the kind of block that a blockInfo is speaking of
	for {
		switch entry := b.fixed(b.entryWidth); entry {
		case entryEnd:
			return
		case entryBlock:
			onBlock(b.child())
		case entryAbbreviation:
			if b.id == blockInfo {
				b.shared[described] = append(b.shared[described], b.abbreviation())
			} else {
				own = append(own, b.abbreviation())
			}
		case entryPlainRecord:
			r := b.plainRecord()
			if b.id == blockInfo && r.code == infoSelectBlock {
				described = r.ops.at(0)
			}
			onRecord(r)
		default:
			if i := entry - firstAbbreviation; i < uint64(len(inherited)) {
				onRecord(b.abbreviatedRecord(inherited[i]))
			} else {
				onRecord(b.abbreviatedRecord(*element(own, i-uint64(len(inherited)), "abbreviation")))
			}
		}
	}
}

// each reads the records of a block, and passes over the blocks in it.
func (b *block) each(onRecord func(record)) { b.read(onRecord, func(block) {}) }

func (b *block) abbreviation() abbreviation {
	count := b.variable(operandCountBits)
	b.need(count, 1+encodingBits)
	b.spend(count)
	a := make(abbreviation, count)
	for i := range a {
		a[i] = b.encoding()
	}
	if !a.isWellFormed() {
		damaged("the abbreviation that ends at byte %d is malformed", b.at/8)
	}
	return a
}

func (b *block) encoding() encoding {
	if isLiteral := b.fixed(1) == 1; isLiteral {
		return encoding{encodingLiteral, b.variable(literalBits)}
	}
	e := encoding{kind: uint8(b.fixed(encodingBits))}
	if e.kind == encodingFixed || e.kind == encodingVariable {
		e.value = b.variable(fieldWidthBits)
		if e.value == 0 {
			return encoding{encodingLiteral, 0}
		}
	}
	return e
}

// isWellFormed reports whether a starts with a code, and has an array or a blob only at its end.
// An array is followed by the encoding of its elements.
func (a abbreviation) isWellFormed() bool {
	last := len(a) - 1
	for i, e := range a {
		switch {
		case e.kind == encodingLiteral, e.kind == encodingChar6:
		case e.kind == encodingFixed && e.value <= wordBits:
		case e.kind == encodingVariable && e.value >= 2 && e.value <= wordBits:
		case e.kind == encodingArray && i > 0 && i == last-1 && a[last].kind != encodingBlob:
		case e.kind == encodingBlob && i > 0 && i == last:
		default:
			return false
		}
	}
	return len(a) > 0
}

func (s *stream) spend(operands uint64) {
	if operands > uint64(s.ration) {
		damaged("its records are too long for its size")
	}
	s.ration -= int(operands)
}

// reserve returns room for n operands.
func (s *stream) reserve(n uint64) operands {
	const chunk = 1 << 14
	s.spend(n + 1) // an empty record takes memory too
	if n > uint64(cap(s.arena)-len(s.arena)) {
		s.arena = make([]uint64, 0, max(int(n), chunk, 2*cap(s.arena)))
	}
	start := len(s.arena)
	s.arena = s.arena[:start+int(n)]
	return s.arena[start:]
}

func (b *block) plainRecord() record {
	code, count := b.variable(plainBits), b.variable(plainBits)
	b.need(count, plainBits)
	ops := b.reserve(count)
	for i := range ops {
		ops[i] = b.variable(plainBits)
	}
	return record{code, ops}
}

func (b *block) abbreviatedRecord(a abbreviation) record {
	scalars := len(a)
	switch {
	case a[len(a)-1].kind == encodingBlob:
		scalars--
	case len(a) > 2 && a[len(a)-2].kind == encodingArray:
		scalars -= 2
	}
	all := b.reserve(uint64(scalars))
	for i := range all {
		all[i] = b.scalar(a[i])
	}
	if scalars < len(a) {
		count := b.variable(plainBits)
		b.need(count, 1)
		if a[scalars].kind == encodingBlob {
			b.readBlob(count)
		} else {
			all = b.appendArray(all, count, a[scalars+1])
		}
	}
	return record{all[0], all[1:]}
}

func (b *block) appendArray(head operands, count uint64, e encoding) operands {
	all := b.reserve(uint64(len(head)) + count)
	for i := copy(all, head); i < len(all); i++ {
		all[i] = b.scalar(e)
	}
	return all
}

func (b *block) readBlob(size uint64) {
	b.align()
	b.need(size, 8)
	b.blob = b.data[b.at/8:][:size]
	b.at += 8 * size
	b.align()
}

func (b *block) scalar(e encoding) uint64 {
	const char6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
	switch e.kind {
	case encodingFixed:
		return b.fixed(e.value)
	case encodingVariable:
		return b.variable(e.value)
	case encodingChar6:
		return uint64(char6[b.fixed(6)])
	}
	return e.value
}
