// Package sanitizer names the checks that a program can be made to do as it runs.
// The names are those of -fsanitize= and of the attribute no_sanitize.
package sanitizer

import "slices"

// A Set is a set of checks.
type Set uint32

// The checks, in the order of their names.
const (
	Address Set = 1 << iota
	Leak
	Thread
	Alignment
	ArrayBounds
	Bool
	Builtin
	FloatCastOverflow
	DivideByZero
	NonNull
	Null
	ObjectSize
	PointerOverflow
	ReturnsNonNull
	ShiftBase
	ShiftExponent
	SignedOverflow
	Unreachable
	VLABound
	// Coverage checks nothing: it tells a fuzzer where the program has been.
	Coverage

	All = Coverage<<1 - 1
	// Undefined are the checks for undefined behaviour, which lowering makes.
	Undefined = VLABound<<1 - Alignment
)

var names = []string{
	"address", "leak", "thread",
	"alignment", "array-bounds", "bool", "builtin", "float-cast-overflow", "integer-divide-by-zero", "nonnull-attribute", "null",
	"object-size", "pointer-overflow", "returns-nonnull-attribute", "shift-base", "shift-exponent", "signed-integer-overflow",
	"unreachable", "vla-bound",
	"coverage",
}

// A group is a name for several checks. It is partial if clang's has more.
type group struct {
	members   Set
	isPartial bool
}

var groups = map[string]group{
	"all":       {All, true},
	"undefined": {Undefined, false},
	"shift":     {ShiftBase | ShiftExponent, false},
	"bounds":    {ArrayBounds, true},
	"integer":   {DivideByZero | ShiftBase | ShiftExponent | SignedOverflow, true},
	// These find nothing in C.
	"enum": {}, "return": {}, "vptr": {},
}

// Lookup returns the checks that name stands for, and whether they are all that it asks for.
func Lookup(name string) (checks Set, complete bool) {
	if i := slices.Index(names, name); i >= 0 {
		return 1 << i, true
	}
	g, found := groups[name]
	return g.members, found && !g.isPartial
}

// Named returns the checks that any of list stands for.
func Named(list ...string) (checks Set) {
	for _, name := range list {
		members, _ := Lookup(name)
		checks |= members
	}
	return checks
}

// Has reports whether s has any of checks.
func (s Set) Has(checks Set) bool { return s&checks != 0 }

// Names returns the name of each check in s.
func (s Set) Names() (list []string) {
	for i, name := range names {
		if s.Has(1 << i) {
			list = append(list, name)
		}
	}
	return list
}
