package scalar

import (
	"slices"
	"sync"

	"gocc/ir"
)

// A scoped is a table for a preorder walk of the dominator tree: what is set
// while in a block holds until the walk leaves that block's subtree.
type scoped[T any] struct {
	values []T
	undo   []change[T]
	starts []int32 // for each open block, the length of undo when it was entered
}

type change[T any] struct {
	index int32
	old   T
}

// A tablePool hands the room of one walk's table on to the next, since these tables are large and short-lived.
type tablePool[T any] struct{ pool sync.Pool }

var (
	valueTables     tablePool[*ir.Value]
	knowledgeTables tablePool[knowledge]
	accessTables    tablePool[epochAccess]
)

// get returns a table of zeros.
func (p *tablePool[T]) get(size int) *scoped[T] {
	s, ok := p.pool.Get().(*scoped[T])
	if !ok {
		s = new(scoped[T])
	}
	s.values = slices.Grow(s.values[:0], size)[:size]
	clear(s.values)
	s.undo, s.starts = s.undo[:0], s.starts[:0]
	return s
}

func (p *tablePool[T]) put(s *scoped[T]) { p.pool.Put(s) }

// enter opens the next block of the walk, which has the given depth in the tree.
func (s *scoped[T]) enter(depth int) {
	if depth < len(s.starts) {
		s.rollBack(int(s.starts[depth]))
	}
	s.starts = append(s.starts[:depth], int32(len(s.undo)))
}

// rollBack restores the table to what it was when undo had n entries.
func (s *scoped[T]) rollBack(n int) {
	for i := len(s.undo) - 1; i >= n; i-- {
		s.values[s.undo[i].index] = s.undo[i].old
	}
	s.undo = s.undo[:n]
}

func (s *scoped[T]) set(index int32, value T) {
	s.undo = append(s.undo, change[T]{index, s.values[index]})
	s.values[index] = value
}
