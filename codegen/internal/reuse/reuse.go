// Package reuse lets the work on one function use the memory that the work on the last has left.
//
// An ordinary compile ends before the first collection, so each byte that it allocates is a
// fresh one, which the kernel must clear and no cache holds.
package reuse

import "sync"

// A Pool holds the workspaces that no task is using. The zero value is empty.
//
// It makes one for each task that runs at once. A [sync.Pool] would make one for each processor that a task ever runs on.
type Pool[T any] struct {
	mu   sync.Mutex
	idle []*T
}

// Get returns a workspace as its last user left it, or else a zero one.
func (p *Pool[T]) Get() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return new(T)
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return last
}

// Put gives back a workspace, into which nothing may point any more.
func (p *Pool[T]) Put(workspace *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, workspace)
}

// Emptied returns an empty list with room for n items, which is that of an old one if it fits.
func Emptied[T any](old []T, n int) []T {
	if n > cap(old) {
		return make([]T, 0, 2*n) // so that ever larger functions renew it only a few times
	}
	return old[:0]
}

// Zeroed returns a table of n zero items, in the room of an old one if it fits.
func Zeroed[T any](old []T, n int) []T {
	table := Emptied(old, n)[:n]
	clear(table)
	return table
}

// Grown returns list with room for n more items. It doubles, where append would copy a long list for each quarter.
func Grown[T any](list []T, n int) []T {
	if len(list)+n <= cap(list) {
		return list
	}
	return append(Emptied(list, len(list)+n), list...)
}

// A Slab hands out short slices of a few arrays. The zero value is empty.
type Slab[T any] struct {
	arrays [][]T
	// next is the first array that is unused, and free what is left of the one before.
	next int
	free []T
}

// Reset takes back all that has been handed out.
func (s *Slab[T]) Reset() { s.next, s.free = 0, nil }

// Take returns n items, which hold what was left in them before a reset, or else zero.
func (s *Slab[T]) Take(n int) []T {
	if n > len(s.free) {
		s.advance(n)
	}
	items := s.free[:n:n]
	s.free = s.free[n:]
	return items
}

// advance moves on to the next array, and first makes it one with room for n items if it is not.
func (s *Slab[T]) advance(n int) {
	const firstSize, mostDoublings = 32, 7
	if s.next == len(s.arrays) {
		s.arrays = append(s.arrays, nil)
	}
	if n > len(s.arrays[s.next]) {
		s.arrays[s.next] = make([]T, max(n, firstSize<<min(s.next, mostDoublings)))
	}
	s.free = s.arrays[s.next]
	s.next++
}

// Keep returns a copy of items.
func (s *Slab[T]) Keep(items []T) []T { return append(s.Take(len(items))[:0], items...) }
