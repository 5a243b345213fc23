package ir

import "slices"

// Attributes describe a function or a call. The zero value promises nothing.
type Attributes struct {
	Func   FuncAttrs
	Memory Memory
	Result ParamAttrs
	Params []ParamAttrs // may be shorter than the parameter list
}

// Param returns the attributes of parameter i.
func (a Attributes) Param(i int) ParamAttrs {
	if i < len(a.Params) {
		return a.Params[i]
	}
	return ParamAttrs{}
}

// WithParam returns a copy of a in which parameter i has the given attributes.
func (a Attributes) WithParam(i int, attrs ParamAttrs) Attributes {
	params := make([]ParamAttrs, max(i+1, len(a.Params)))
	copy(params, a.Params)
	params[i] = attrs
	a.Params = params
	return a
}

// Equal reports whether a and b say the same in the same way.
func (a Attributes) Equal(b Attributes) bool {
	return a.Func == b.Func && a.Memory == b.Memory && a.Result == b.Result && slices.Equal(a.Params, b.Params)
}

// FuncAttrs is a set of LLVM's function attributes.
type FuncAttrs uint32

// The function attributes.
const (
	AlwaysInline FuncAttrs = 1 << iota
	InlineHint
	NoInline
	Cold
	Hot
	MinSize
	OptSize
	OptNone
	Naked
	NoBuiltin
	NoFree
	NoRecurse
	NoReturn
	NoSync
	NoUnwind
	ReturnsTwice
	WillReturn
	FuncMustProgress
	StackProtect       // ssp
	StackProtectStrong // sspstrong
	StackProtectAll    // sspreq
)

// Memory is a set of things that a function does not do to memory. "Arg" is
// memory reached through pointer arguments, "Hidden" is memory that the module
// cannot name, such as malloc's free lists, and "Other" is the rest.
type Memory uint8

// The memory restrictions.
const (
	NoArgRead Memory = 1 << iota
	NoArgWrite
	NoHiddenRead
	NoHiddenWrite
	NoOtherRead
	NoOtherWrite

	NoReads    = NoArgRead | NoHiddenRead | NoOtherRead
	NoWrites   = NoArgWrite | NoHiddenWrite | NoOtherWrite
	NoMemory   = NoReads | NoWrites
	ArgMemOnly = NoMemory &^ (NoArgRead | NoArgWrite)
)

// ParamAttrs describe a parameter, an argument or a result.
type ParamAttrs struct {
	Flags           ParamFlags
	Align           int64 // 0 if unknown
	Dereferenceable int64
	Type            *Type // the pointee, for ByVal, SRet and ElementType
}

// ParamFlags is a set of LLVM's parameter attributes.
type ParamFlags uint16

// The parameter attributes.
const (
	SignExt ParamFlags = 1 << iota
	ZeroExt
	ByVal
	SRet
	ElementType
	NoAlias
	NoCapture
	NonNull
	NoUndef
	ReadOnly
	WriteOnly
	Returned
)

// An AliasType is a node of the type-based alias graph: a scalar with a parent,
// a struct with fields, or the root, which has neither.
type AliasType struct {
	Name   string
	Parent *AliasType
	Fields []AliasField // by increasing offset
}

// An AliasField is a member of a struct in the type-based alias graph.
type AliasField struct {
	Type   *AliasType
	Offset int64
}

// An AliasTag says that an access is to a scalar of type Access, at Offset in an object of type Base.
type AliasTag struct {
	Base, Access *AliasType
	Offset       int64
}
