package bitcode

import "encoding/binary"

// entryWidth is wide enough for the one abbreviation that a block of ours may have.
const entryWidth = 3

// A bitWriter appends fields to out, in little-endian words.
type bitWriter struct {
	out     []byte
	pending uint64 // the bits that do not yet fill a word
	count   uint64 // how many those are
	depth   int    // of open blocks
}

func (w *bitWriter) fixed(n, width uint64) {
	w.pending |= n << w.count
	w.count += width
	if w.count >= wordBits {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(w.pending))
		w.pending >>= wordBits
		w.count -= wordBits
	}
}

func (w *bitWriter) variable(n, width uint64) {
	more := uint64(1) << (width - 1)
	for ; n >= more; n >>= width - 1 {
		w.fixed(n&(more-1)|more, width)
	}
	w.fixed(n, width)
}

func (w *bitWriter) align() { w.fixed(0, -w.count%wordBits) }

func (w *bitWriter) entry(kind uint64) {
	if w.depth == 0 {
		w.fixed(kind, topLevelBits)
	} else {
		w.fixed(kind, entryWidth)
	}
}

// block writes a block around what contents writes.
func (w *bitWriter) block(id uint64, contents func()) {
	const wordSize = wordBits / 8
	w.entry(entryBlock)
	w.variable(id, blockIDBits)
	w.variable(entryWidth, entryWidthBits)
	w.align()
	w.fixed(0, wordBits) // the length, which is filled in below
	start := len(w.out)
	w.depth++
	contents()
	w.entry(entryEnd)
	w.depth--
	w.align()
	binary.LittleEndian.PutUint32(w.out[start-wordSize:], uint32((len(w.out)-start)/wordSize))
}

// blockOf writes a block of records, unless there are none.
func (w *bitWriter) blockOf(id uint64, records []record) {
	if len(records) > 0 {
		w.block(id, func() { w.records(records) })
	}
}

func (w *bitWriter) record(code uint64, ops ...uint64) {
	w.entry(entryPlainRecord)
	w.variable(code, plainBits)
	w.variable(uint64(len(ops)), plainBits)
	for _, op := range ops {
		w.variable(op, plainBits)
	}
}

func (w *bitWriter) records(list []record) {
	for _, r := range list {
		w.record(r.code, r.ops...)
	}
}

// blobRecord writes a record that ends in bytes. That takes an abbreviation, here one of literals,
// so a block can have only one such record.
func (w *bitWriter) blobRecord(blob []byte, codeAndOps ...uint64) {
	w.entry(entryAbbreviation)
	w.variable(uint64(len(codeAndOps))+1, operandCountBits)
	for _, literal := range codeAndOps {
		w.fixed(1, 1)
		w.variable(literal, literalBits)
	}
	w.fixed(0, 1)
	w.fixed(encodingBlob, encodingBits)

	w.entry(firstAbbreviation)
	w.variable(uint64(len(blob)), plainBits)
	w.align()
	for _, c := range blob {
		w.fixed(uint64(c), 8)
	}
	w.align()
}

// add appends operands.
func (o *operands) add(ops ...uint64) { *o = append(*o, ops...) }

// withText returns o and one more operand for each byte of s.
func (o operands) withText(s string) operands {
	for i := range len(s) {
		o = append(o, uint64(s[i]))
	}
	return o
}

// signInLowBit undoes signed.
func signInLowBit(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}

func bit(isSet bool) uint64 {
	if isSet {
		return 1
	}
	return 0
}
