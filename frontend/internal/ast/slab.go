package ast

// slabSize is small enough that one live node keeps little garbage alive.
const slabSize = 64

// A Slab allocates nodes of one type in bulk.
type Slab[T any] []T

// Add returns a new node that is a copy of v.
func (s *Slab[T]) Add(v T) *T {
	if len(*s) == cap(*s) {
		*s = make([]T, 0, slabSize)
	}
	*s = append(*s, v)
	return &(*s)[len(*s)-1]
}
