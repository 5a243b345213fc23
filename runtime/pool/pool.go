// Package pool holds the allocator that the poolalloc pass calls. It is C, which gocc compiles when it is needed.
package pool

import _ "embed" // for the source

//go:embed source/pool.c
var source string

// Source returns the allocator's C text.
func Source() string { return source }
