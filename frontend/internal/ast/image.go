package ast

import (
	"bytes"
	"slices"
)

// pageSize keeps a huge array with a few elements set small, and a dense one in few pieces.
const pageSize = 4096

// Image is a sparse sequence of bytes, all zero until they are written.
type Image struct {
	pages []page // in order
}

type page struct {
	start int64  // a multiple of pageSize
	data  []byte // at most pageSize
}

// search returns the index of the first page that does not lie before offset.
func (m *Image) search(offset int64) int {
	start := offset &^ (pageSize - 1)
	if n := len(m.pages); n > 0 && m.pages[n-1].start == start {
		return n - 1
	}
	i, _ := slices.BinarySearchFunc(m.pages, start, func(p page, start int64) int { return int(p.start - start) })
	return i
}

// Write copies data to the given offset.
func (m *Image) Write(offset int64, data []byte) {
	for len(data) > 0 {
		i, within := m.search(offset), int(offset%pageSize)
		if start := offset - int64(within); i == len(m.pages) || m.pages[i].start != start {
			m.pages = slices.Insert(m.pages, i, page{start: start})
		}
		p, n := &m.pages[i], min(len(data), pageSize-within)
		if missing := within + n - len(p.data); missing > 0 {
			p.data = append(p.data, make([]byte, missing)...)
		}
		copy(p.data[within:], data[:n])
		offset, data = offset+int64(n), data[n:]
	}
}

// stored visits the stored pieces of size bytes at offset, until visit returns false.
func (m *Image) stored(offset, size int64, visit func(at int64, data []byte) bool) {
	for _, p := range m.pages[m.search(offset):] {
		from, to := max(offset-p.start, 0), min(offset+size-p.start, int64(len(p.data)))
		if p.start >= offset+size || from < to && !visit(p.start+from, p.data[from:to]) {
			return
		}
	}
}

// Read fills data from the given offset.
func (m *Image) Read(offset int64, data []byte) {
	clear(data)
	m.stored(offset, int64(len(data)), func(at int64, piece []byte) bool {
		copy(data[at-offset:], piece)
		return true
	})
}

// Clear sets size bytes at offset to zero.
func (m *Image) Clear(offset, size int64) {
	m.stored(offset, size, func(_ int64, piece []byte) bool {
		clear(piece)
		return true
	})
}

// NextNonzero returns the offset of the first byte from offset up to end that is
// not zero, or else end.
func (m *Image) NextNonzero(offset, end int64) int64 {
	m.stored(offset, end-offset, func(at int64, piece []byte) bool {
		rest := bytes.TrimLeft(piece, "\x00")
		if len(rest) > 0 {
			end = at + int64(len(piece)-len(rest))
		}
		return len(rest) == 0
	})
	return end
}
