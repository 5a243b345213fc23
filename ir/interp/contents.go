package interp

import (
	"iter"
	"maps"
	"slices"
)

// A cell is one byte of memory.
type cell struct {
	bits        uint8
	unspecified uint8 // as in a value
	state       cellState
	tag         tagIndex // the effective type
}

type cellState uint8

const (
	poisoned cellState = 1 << iota
	pending            // a generated input has yet to say what it holds
	lent               // it starts a pointer that is on loan
)

const (
	// maxDense is the size up to which an object's cells are all made at once.
	maxDense = 512
	pageSize = 64
)

type page [pageSize]cell

// contents are the bytes of an object. A large one pays only for the pages that are used.
type contents struct {
	size  uint64
	blank cell // what a byte holds until it is written
	dense []cell
	pages map[uint64]*page

	latest       *page
	latestNumber uint64
}

// reset makes every byte blank.
func (c *contents) reset(blank cell) {
	c.blank, c.pages, c.latest = blank, nil, nil
	if c.dense == nil && c.size <= maxDense {
		c.dense = make([]cell, c.size)
	}
	for i := range c.dense {
		c.dense[i] = blank
	}
}

func (c *contents) at(offset uint64) *cell {
	if c.dense != nil {
		return &c.dense[offset]
	}
	if number := offset / pageSize; c.latest == nil || c.latestNumber != number {
		c.turnTo(number)
	}
	return &c.latest[offset%pageSize]
}

func (c *contents) turnTo(number uint64) {
	c.latest, c.latestNumber = c.pages[number], number
	if c.latest != nil {
		return
	}
	c.latest = new(page)
	for i := range c.latest {
		c.latest[i] = c.blank
	}
	if c.pages == nil {
		c.pages = map[uint64]*page{}
	}
	c.pages[number] = c.latest
}

// peek is like at, but makes no page.
func (c *contents) peek(offset uint64) cell {
	if c.dense != nil {
		return c.dense[offset]
	}
	if p := c.pages[offset/pageSize]; p != nil {
		return p[offset%pageSize]
	}
	return c.blank
}

func (c *contents) clone() contents {
	copied := contents{size: c.size, blank: c.blank, dense: slices.Clone(c.dense), pages: maps.Clone(c.pages)}
	for number, p := range copied.pages {
		copied.pages[number] = new(*p)
	}
	return copied
}

// words yields, in order, the aligned groups of up to 8 cells that may not be blank, with their offsets.
func (c *contents) words() iter.Seq2[uint64, []cell] {
	return func(yield func(uint64, []cell) bool) {
		split := func(start uint64, cells []cell) bool {
			for i := 0; i < len(cells); i += 8 {
				if !yield(start+uint64(i), cells[i:min(i+8, len(cells))]) {
					return false
				}
			}
			return true
		}
		if c.dense != nil {
			split(0, c.dense)
			return
		}
		for _, number := range slices.Sorted(maps.Keys(c.pages)) {
			start := number * pageSize
			if !split(start, c.pages[number][:min(pageSize, c.size-start)]) {
				return
			}
		}
	}
}
