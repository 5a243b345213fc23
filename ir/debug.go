package ir

// A Loc is a place in the source. The zero Loc is unknown.
type Loc struct {
	Scope     *Scope
	Line, Col uint32
}

// A Scope is a lexical region of one source file. Inlining copies the callee's
// scopes and notes the call in each copy.
type Scope struct {
	File       string
	Parent     *Scope      // nil for a function's outermost scope
	Subprogram *Subprogram // the source function
	Line, Col  uint32
	InlinedAt  Loc // the call, if this copy was made by inlining
}

// Outer returns the scope around s. Around an inlined function it is that of the call, and around any other nil.
func (s *Scope) Outer() *Scope {
	if s.Parent != nil {
		return s.Parent
	}
	return s.InlinedAt.Scope
}

// A CompileUnit describes the translation unit. A module has one only if debug
// information was asked for; locations exist either way.
type CompileUnit struct {
	File, Directory, Producer string
	Optimized                 bool
	DwarfVersion              int          // 2 to 5; 0 stands for 5
	Types                     []*DebugType // described even if no variable has them, as enums are
	// LinesOnly says that only lines and inlined calls are described.
	LinesOnly bool
	Macros    []Macro
}

// A Macro is one step of the preprocessor's, for a debugger that expands macros.
type Macro struct {
	Kind MacroKind
	Line uint32 // in the file that is open, or 0 for the command line
	Text string
}

// A MacroKind says what the preprocessor did, and so what a [Macro]'s text is.
type MacroKind uint8

// The kinds of step.
const (
	MacroDefine    MacroKind = iota // the name, any parameters, a space and the replacement
	MacroUndefine                   // the name
	MacroEnterFile                  // the path
	MacroLeaveFile
)

// A Subprogram describes a source function.
type Subprogram struct {
	Name, File string
	Line       uint32
	External   bool
	Type       *DebugType  // nil without debug information
	Variables  []*Variable // its parameters and automatic variables, under debug information
}

// A Variable describes a source variable.
type Variable struct {
	Name string
	Type *DebugType
	Loc  Loc // its declaration and scope; at file scope, the Scope has only a File
	Arg  int // a parameter's position, counted from 1
}

// A DebugRecord says that a variable lives at an address for as long as its scope
// lasts. The record is no use of the address, and once that is erased the
// variable is only where its [Binding]s say.
type DebugRecord struct {
	Variable *Variable
	Address  *Value // an alloca, or a parameter that is passed in memory
	Indirect bool   // Address holds a pointer to the variable
	// Offset and Size say which bytes of the variable those are, as in a [Piece].
	Offset, Size int64
}

// Piece returns what lives at the address.
func (r DebugRecord) Piece() Piece { return Piece{r.Variable, r.Offset, r.Size} }

// A DebugKind is the constructor of a source type.
type DebugKind uint8

// The kinds of source type.
const (
	DebugBool DebugKind = iota
	DebugSigned
	DebugUnsigned
	DebugSignedChar
	DebugUnsignedChar
	DebugFloat
	DebugComplex
	DebugPointer
	DebugConst
	DebugVolatile
	DebugRestrict
	DebugAtomic
	DebugTypedef
	DebugArray
	DebugVector
	DebugStruct
	DebugUnion
	DebugEnum
	DebugFunc
)

// A DebugType describes a source type; nil is void. It may be cyclic.
type DebugType struct {
	Kind       DebugKind
	Name, File string
	Line       uint32
	Size       int64         // in bytes
	Base       *DebugType    // the pointee, element, result or underlying type
	Count      int64         // of an array or vector; -1 if unknown
	Length     *Variable     // the unnamed variable that holds the count of a variable length array
	Members    []DebugMember // fields, enumerators or parameters
	Scope      *Scope        // the block that declares a structure, union, enumeration or typedef; nil at file scope
	Incomplete bool
	Prototyped bool
	Variadic   bool
}

// A DebugMember is a field, an enumerator or a parameter.
type DebugMember struct {
	Name      string
	Type      *DebugType
	Line      uint32
	BitOffset int64
	BitSize   int64 // of a bit-field, else 0
	Value     int64 // of an enumerator
}
