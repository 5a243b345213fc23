// Package coverage holds the code that writes a program's counters to the files that gcov and -fprofile-use read.
// It is C, which gocc compiles when it is needed.
package coverage

import _ "embed" // for the source

//go:embed source/coverage.c
var gcovSource string

//go:embed source/profile.c
var profileSource string

// Source returns the runtime's C text.
func Source() string { return gcovSource + profileSource }
