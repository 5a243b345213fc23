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

// A CompileUnit describes the translation unit. A module has one only if debug
// information was asked for; locations exist either way.
type CompileUnit struct {
	File, Directory, Producer string
	Optimized                 bool
	DwarfVersion              int          // 2 to 5; 0 stands for 5
	Types                     []*DebugType // described even if no variable has them, as enums are
}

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
// variable counts as optimized out.
type DebugRecord struct {
	Variable *Variable
	Address  *Value // an alloca, or a parameter that is passed in memory
	Indirect bool   // Address holds a pointer to the variable
}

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
