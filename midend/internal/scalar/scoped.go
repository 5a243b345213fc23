package scalar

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

func newScoped[T any](size int) scoped[T] { return scoped[T]{values: make([]T, size)} }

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
