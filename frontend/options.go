package frontend

import (
	"io/fs"
	"slices"
	"time"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/ir"
)

// Options are the command-line choices that change how C is translated. The
// zero value is gnu17 with no optimization and no headers.
type Options struct {
	Standard   string // the value of -std=; see [IsStandard]
	Preprocess PreprocessOptions
	Machine    Machine // may be nil

	OptLevel int  // 0 to 3
	OptSize  bool // -Os
	Debug    bool // -g
	// With Debug, these describe less and more than usual.
	DebugLinesOnly, DebugMacros bool

	// These are recorded in debug information.
	Directory, Producer string
	MapDebugPath        func(path string) string // rewrites the names of source files; may be nil

	Wrapv            bool // signed overflow wraps, and so do pointers
	WrapvPointer     bool // pointers wrap
	OpenMPSIMD       bool // #pragma omp simd counts
	Trapv            bool // signed overflow stops the program, unless it wraps
	NullIsValid      bool // an object may lie at address 0
	ShortEnums       bool // an enumeration is no larger than its values need
	ShortWchar       bool // wchar_t is unsigned short
	MSExtensions     bool // any member of structure or union type may be anonymous
	NoStrictAliasing bool
	Common           bool // tentative definitions are common symbols
	GNU89Inline      bool
	UnsignedChar     bool
	Freestanding     bool
	NoBuiltin        bool     // library functions are nothing special
	NoBuiltins       []string // nor are the ones with these names
	Exceptions       bool     // the cleanups of variables run when an exception passes
	NoTailCalls      bool     // every call keeps its caller's frame

	FastMath            bool     // all of FloatFlags, NoMathErrno and LimitedComplexRange
	FloatFlags          ir.Flags // the parts of [ir.FastMath] that operations get
	NoMathErrno         bool
	LimitedComplexRange bool // complex products and quotients use the plain formulas
	Contract            bool // a*b + c may be rounded once, if it is one expression
	RoundingMath        bool // the program may change the rounding mode
	TrappingMath        bool // the program may test the exception flags

	PIC, PIE       bool   // PIE is PIC that is only linked into an executable; it needs both
	Visibility     string // default, hidden or protected; empty means default
	StackProtector int    // 0 none, 1 -fstack-protector, 2 -strong, 3 -all

	InstrumentFunctions bool // each function is to call hooks as it starts and returns
	CallMcount          bool // each function that is not inlined is to call mcount, for gprof

	// AutoInit is what automatic variables with no initializer start as: "zero", "pattern" or, if empty, anything.
	AutoInit string
	// StrictFlexArrays says which arrays at the end of a structure may have more elements than
	// their type says: with 0, all; with 1, only [], [0] and [1]; with 2, [] and [0]; with 3, only [].
	StrictFlexArrays int

	Sanitize SanitizeOptions
}

// PreprocessOptions say where headers are and which macros are defined.
type PreprocessOptions struct {
	// The search path, in order. Only #include "name" looks in QuoteDirs.
	// Everything from SystemDirs on holds system headers.
	QuoteDirs    []string // -iquote
	IncludeDirs  []string // -I
	SystemDirs   []string // -isystem
	Headers      fs.FS    // the compiler's own; may be nil
	StandardDirs []string // the C library's, then -idirafter
	EmbedDirs    []string // --embed-dir

	Macros        []Macro  // -D and -U, in order
	MacroIncludes []string // -imacros
	Includes      []string // -include

	NoSystemMacros bool // -undef: predefine only the standard's macros
	Preprocessed   bool // the text is the output of -E
	Assembler      bool // the text is assembly
	Trigraphs      bool // they are replaced whatever the standard

	Now     time.Time                // for __DATE__ and __TIME__
	MapPath func(path string) string // rewrites __FILE__; may be nil

	// OnFile, if set, is told once of each file included or embedded from disk.
	OnFile func(path string, system bool)
	// OnInclude, if set, is told each time that a header is entered, and how deep that is.
	OnInclude func(path string, depth int)
	// OnMissing, if set, is told of a missing header, which is then no error.
	OnMissing func(name string)

	// These shape the output of [Preprocess].
	NoLineMarkers     bool // -P
	KeepDefinitions   bool // -dD
	OnlyMacros        bool // -dM
	KeepComments      bool // -C
	KeepMacroComments bool // -CC, which implies -C
}

// A Macro is the operand of -D, as NAME or NAME=BODY, or of -U.
type Macro struct {
	Text     string
	Undefine bool
}

// IsStandard reports whether name is a value that Options.Standard may have.
func IsStandard(name string) bool {
	_, ok := token.ParseLanguage(name)
	return ok
}

func (o *Options) language() token.Language {
	if lang, ok := token.ParseLanguage(o.Standard); ok {
		return lang
	}
	return token.Language{Standard: token.C17, GNU: true}
}

func (o *Options) floatMode() ast.FloatMode {
	mode := ast.FloatMode{
		Flags:        o.FloatFlags & ir.FastMath,
		Contract:     o.Contract,
		LimitedRange: o.LimitedComplexRange || o.FastMath,
		NoErrno:      o.NoMathErrno || o.FastMath,
		Rounding:     o.RoundingMath,
		Exceptions:   o.TrappingMath,
	}
	if o.FastMath {
		mode.Flags = ir.FastMath
	}
	return mode
}

// isOrdinary reports whether a library function's name is to say nothing about it.
func (o *Options) isOrdinary(name string) bool {
	return o.NoBuiltin || o.Freestanding || slices.Contains(o.NoBuiltins, name)
}
