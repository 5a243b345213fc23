// Package spare keeps values at hand, so that the many declarations of a header seldom call the allocator.
//
// An ordinary compile ends before the first garbage collection, so all that it
// allocates is fresh memory, which the kernel must clear and no cache holds.
package spare

// A Pool holds values that have served their purpose, and that nothing else refers to. The zero value is empty and ready.
type Pool[T any] struct{ values []*T }

// IsEmpty reports whether Take would allocate.
func (p *Pool[T]) IsEmpty() bool { return len(p.values) == 0 }

// Take returns a value for the caller to overwrite. It is zero, or as it was put.
func (p *Pool[T]) Take() *T {
	n := len(p.values)
	if n == 0 {
		return new(T)
	}
	value := p.values[n-1]
	p.values = p.values[:n-1]
	return value
}

// Put gives up a value, which the caller must not use again.
func (p *Pool[T]) Put(value *T) { p.values = append(p.values, value) }

// slabLength makes allocations rare, and wastes little at the end of the last slab.
const slabLength = 256

// A Slab allocates values many at a time. Any one of them keeps its neighbours
// alive, so it is for those that last as long as the unit. The zero value is ready.
type Slab[T any] struct{ unused []T }

// New returns a value that is zero.
func (s *Slab[T]) New() *T {
	if len(s.unused) == 0 {
		s.unused = make([]T, slabLength)
	}
	value := &s.unused[0]
	s.unused = s.unused[1:]
	return value
}
