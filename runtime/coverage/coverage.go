// Package coverage holds the code that writes a program's counters to the files that gcov reads.
// It is C, which gocc compiles when it is needed.
package coverage

import _ "embed" // for the source

//go:embed source/coverage.c
var source string

// Source returns the runtime's C text.
func Source() string { return source }
