package frontend

import (
	"io/fs"
	"time"

	"gocc/frontend/internal/token"
)

// Options are the command-line choices that change how C is translated. The
// zero value is gnu17 with no optimization and no headers.
type Options struct {
	Standard   string // the value of -std=; see [IsStandard]
	Preprocess PreprocessOptions

	OptLevel int  // 0 to 3
	OptSize  bool // -Os
	Debug    bool // -g

	// These are recorded in debug information.
	Directory, Producer string
	MapDebugPath        func(path string) string // rewrites the names of source files; may be nil

	Wrapv            bool // signed overflow wraps
	NoStrictAliasing bool
	Common           bool // tentative definitions are common symbols
	GNU89Inline      bool
	UnsignedChar     bool
	Freestanding     bool
	NoBuiltin        bool // library functions are nothing special
	FastMath         bool
	NoMathErrno      bool
	Contract         bool // a*b + c may be rounded once, if it is one expression
	NoTailCalls      bool // every call keeps its caller's frame

	PIC, PIE       bool   // PIE is PIC that is only linked into an executable; it needs both
	Visibility     string // default, hidden or protected; empty means default
	StackProtector int    // 0 none, 1 -fstack-protector, 2 -strong, 3 -all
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

	Macros   []Macro  // -D and -U, in order
	Includes []string // -include

	NoSystemMacros bool // -undef: predefine only the standard's macros
	Preprocessed   bool // the text is the output of -E
	Assembler      bool // the text is assembly

	Now     time.Time                // for __DATE__ and __TIME__
	MapPath func(path string) string // rewrites __FILE__; may be nil

	// OnFile, if set, is told once of each file included or embedded from disk.
	OnFile func(path string, system bool)
	// OnMissing, if set, is told of a missing header, which is then no error.
	OnMissing func(name string)

	// These shape the output of [Preprocess].
	NoLineMarkers   bool // -P
	KeepDefinitions bool // -dD
	OnlyMacros      bool // -dM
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
