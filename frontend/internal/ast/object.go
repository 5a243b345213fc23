// Package ast is the typed syntax tree of a C translation unit.
//
// The checker builds the tree and lowering reads it. Names are resolved, every
// implicit conversion is a node, and constant arithmetic is already folded. A
// tree that was built without errors is valid C throughout.
//
// Declarations leave no syntax behind, only objects. [Specifiers], [Declarator]
// and [Attribute] merely carry that syntax from the parser to the checker.
package ast

import (
	"slices"
	"strings"

	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Unit is a translation unit.
type Unit struct {
	Types   *types.Universe
	Globals []*Object     // functions and static or thread-local variables, by Index
	Funcs   []*Object     // the defined functions, in the order of their definitions
	Enums   []*types.Type // the defined enumerations
	Asm     []string      // assembly written at file scope
	// Renamed lists the library functions that an asm label has given another symbol.
	Renamed []string
	// Processor is that of the functions that ask for no other.
	Processor *Processor
}

// ObjectKind says what an ordinary identifier denotes.
type ObjectKind uint8

// The kinds of object.
const (
	Variable ObjectKind = iota
	Function
	Typedef
	Enumerator
)

// Linkage says which declarations of a name denote the same thing (C17 6.2.2).
type Linkage uint8

// The linkages.
const (
	NoLinkage Linkage = iota
	Internal
	External
)

// Object is what all the declarations of one variable, function, typedef name
// or enumerator add up to.
type Object struct {
	Flags   Flags
	Kind    ObjectKind
	Linkage Linkage
	Pos     diag.Pos // its definition, or else its latest declaration
	Index   int32    // in Unit.Globals or, if it is Automatic, in Body.Locals
	Uses    int32    // the expressions that name it
	Stores  int32    // those of them that are only assigned to
	Name    string
	Type    *types.Type

	Value Expr         // of an enumerator, or of a variable initialized without braces
	Init  *Initializer // of any other initialized variable, and of every static one
	Body  *Body        // of a defined function

	// Rare is for reading. Objects share an empty one until [Object.Edit] is called.
	*Rare
}

// Edit returns the object's rare properties, to be changed.
func (o *Object) Edit() *Rare {
	if !o.isOwn {
		o.Rare = &Rare{isOwn: true}
	}
	return o.Rare
}

// AlignTo raises the alignment that o asks for.
func (o *Object) AlignTo(align int64) {
	if align > o.Align {
		o.Edit().Align = align
	}
}

// Rare is the properties that few objects have. They are kept apart, since they would be three quarters of each.
type Rare struct {
	isOwn bool

	Known   Expr    // what a const automatic variable is taken for where a constant is required
	Owner   *Object // the function in which a static local is declared
	Align   int64   // 0 for that of the type
	AsmName string  // its symbol or, for a register variable, its register
	Format  *Format
	NonNull []NonNull

	Section        string
	Visibility     string
	TLSModel       string
	Target         string   // the symbol named by alias, weakref or ifunc
	Message        string   // that of deprecated, unavailable, warning or error
	Versions       []string // its other names, each with a version
	NoBuiltins     []string // the library functions whose names say nothing within it
	Annotations    []string
	ZeroRegisters  string     // those that it clears as it returns
	Cleanup        *Object    // called with its address when it goes out of scope
	Processor      *Processor // if it is not that of the unit
	Requests       []string   // the items of its target attribute
	Clones         []Clone    // the best first
	Constructor    uint16     // the priority at which it runs before main; 0 if it does not
	Destructor     uint16
	NoSanitize     sanitizer.Set // the checks that leave it alone
	ReturnsNonNull diag.Pos      // of that attribute, if it has it
}

// NonNull says that an argument of a function is never a null pointer.
type NonNull struct {
	Argument int      // counted from 1
	Pos      diag.Pos // of the attribute
}

// EveryArgument is the Argument of a [NonNull] that names none.
const EveryArgument = 0

// Format says that a function's arguments follow a format string.
type Format struct {
	Scanf  bool
	String int // the index of the format among the arguments
	First  int // the index of the first argument that it describes; negative for a va_list
}

// Flags are the yes-or-no properties of an object.
type Flags uint64

// Flags that say how an object was declared and used.
const (
	Automatic Flags = 1 << iota
	Parameter
	Register
	ThreadLocal
	Constexpr
	Defined
	Tentative // declared at file scope with no initializer and no extern (C17 6.9.2p2)
	Inline
	InlineOnly // its body is for inlining; another unit defines the symbol (C17 6.7.4p7)
	Implicit   // no declaration was written
	Inferred   // its type will be that of its initializer
	Library    // the C library's function of this name, whose meaning is known
	Unexamined // not yet compared with the C library's function of this name, since nothing has named it again
	Decayed    // a parameter that was written as an array
	AddressTaken
	LocalsInMemory   // a nonlocal jump into it must find the latest value of every variable
	FloatEnvironment // some of its code is under a strict [FloatMode]

	// The rest are set by the attributes of the same names.

	AlwaysInline
	Cold
	Common
	Const
	Deprecated
	ErrorIfCalled
	Flatten
	GNUInline
	Hot
	IFunc
	Keep // used
	Malloc
	MaybeUnused
	MinSize
	Naked
	NoBuiltins // no_builtin, with no names
	NoCommon
	NoDiscard
	NoInline
	NoInstrument // no_instrument_function
	NoProfile    // no_profile_instrument_function
	NoReturn
	NoStackProtector
	NoTailCalls // disable_tail_calls
	NoThrow
	NotTailCalled
	OptNone
	Pure
	RealignStack // force_align_arg_pointer
	Retain
	ReturnsTwice
	Unavailable
	Uninitialized
	WarnIfCalled
	Weak
	WeakRef
)

// Is reports whether o has any of the flags.
func (o *Object) Is(flags Flags) bool { return o.Flags&flags != 0 }

// Symbol returns the name under which the linker knows o.
func (o *Object) Symbol() string {
	switch {
	case o.Is(WeakRef):
		return o.Target
	case o.AsmName != "":
		return o.AsmName
	}
	return o.Name
}

// DefinesSymbol reports whether this unit gives the linker a definition of o's symbol.
func (o *Object) DefinesSymbol() bool {
	return o.Is(Defined) && !o.Is(InlineOnly) || o.Target != "" && !o.Is(WeakRef)
}

// MayAssumeLibrary reports whether, within the function o, a library function's name says what it does.
func (o *Object) MayAssumeLibrary(name string) bool {
	return !o.Is(NoBuiltins) && !slices.Contains(o.NoBuiltins, name) || strings.HasPrefix(name, "__builtin_")
}

// Alignment returns the alignment that o's declarations promise.
func (o *Object) Alignment() int64 {
	if o.Align != 0 {
		return o.Align
	}
	return o.Type.Align()
}

// Body is the definition of a function.
type Body struct {
	Type   *types.Type // what callers pass: a prototype, even if the definition is old-style
	Params []*Object
	Bounds []Bound   // of variably modified parameters
	Locals []*Object // every automatic variable, the parameters first
	Labels []*Label
	Block  *Block
	Float  FloatMode // at its start
}

// Bound gives a variable length array its length.
type Bound struct {
	Extent *types.Extent
	Len    Expr // of type size_t
}
