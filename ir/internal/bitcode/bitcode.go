// Package bitcode translates between LLVM's bitcode and its assembly language.
//
// It owns the encoding and nothing else. It builds no IR, upgrades no old form and
// refuses no feature: what the file says, the text says, and package text decides
// what that means. So the two forms of a module cannot be treated differently.
//
// The container is described in LLVM's "Bitcode File Format": nested blocks of records,
// each record a code and a list of numbers. llvm-bcanalyzer -dump shows them.
package bitcode

import (
	"fmt"
	"strings"
)

const magic = "BC\xC0\xDE"

// Is reports whether data starts as bitcode does.
func Is(data string) bool { return strings.HasPrefix(data, magic) }

// A failure is the panic that unwinds a translation from its first error.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func damaged(format string, args ...any) { fail("the bitcode is damaged: "+format, args...) }

// unknown fails at a number that this package has no meaning for.
func unknown(what string, code uint64) {
	fail("unknown %s %d: the bitcode is damaged, or is not that of LLVM 14 to 22 for x86-64 Linux", what, code)
}

// catch is deferred, to turn a failure into an error.
func catch(err *error) {
	value := recover()
	if f, ok := value.(failure); ok {
		*err = f.error
	} else if value != nil {
		panic(value)
	}
}

// A record is the unit of content in a block.
type record struct {
	code uint64
	ops  operands
}

// Operands are the numbers of a record that are still to be read.
type operands []uint64

// next takes an operand that must be there.
func (o *operands) next() uint64 {
	if len(*o) == 0 {
		damaged("a record is too short")
	}
	n := (*o)[0]
	*o = (*o)[1:]
	return n
}

// take takes n operands that must be there.
func (o *operands) take(n uint64) operands {
	if n > uint64(len(*o)) {
		damaged("a record is too short")
	}
	taken := (*o)[:n]
	*o = (*o)[n:]
	return taken
}

// at returns operand i. Records grow at the end from release to release, and what is absent is 0.
func (o operands) at(i int) uint64 {
	if i >= len(o) {
		return 0
	}
	return o[i]
}

// text returns the string that has one byte in each operand.
func (o operands) text() string {
	var b strings.Builder
	b.Grow(len(o))
	for _, c := range o {
		b.WriteByte(byte(c))
	}
	return b.String()
}

// element returns an entry of a table, by an index that came from the file.
func element[T any](table []T, i uint64, what string) *T {
	if i >= uint64(len(table)) {
		damaged("there is no %s %d", what, i)
	}
	return &table[i]
}

// signed decodes a number that has its sign in the lowest bit. Minus zero stands for the least one.
func signed(n uint64) int64 {
	switch {
	case n&1 == 0:
		return int64(n >> 1)
	case n == 1:
		return -1 << 63
	}
	return -int64(n >> 1)
}
