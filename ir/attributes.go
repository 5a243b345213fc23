package ir

import "slices"

// Attributes describe a function or a call. The zero value promises nothing.
type Attributes struct {
	Func   FuncAttrs
	Memory Memory
	// Convention must be the same on a call and on the function that it reaches.
	Convention Convention
	Result     ParamAttrs
	Params     []ParamAttrs // may be shorter than the parameter list
	// Strings are the settings that LLVM writes as "key"="value".
	Strings   StringAttrs
	AllocSize AllocSize
	// Others are the attributes that gocc only carries, such as convergent, as LLVM writes them. A space comes before each.
	Others string
}

// An AllocSize is allocsize: the function returns null, or the start of as many bytes as one integer
// argument says, or as the product of two. Arguments are numbered from 1 here, and 0 stands for none.
type AllocSize struct{ Size, Count int }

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
	return a.Func == b.Func && a.Memory == b.Memory && a.Convention == b.Convention && a.Result == b.Result && a.AllocSize == b.AllocSize &&
		slices.Equal(a.Params, b.Params) && a.Strings.Equal(b.Strings) && a.Others == b.Others
}

// A Convention says where a call's arguments go, and which registers it leaves alone.
type Convention uint8

// The calling conventions.
const (
	CConvention            Convention = iota // that of the System V ABI
	Win64Convention                          // Microsoft's
	PreserveNoneConvention                   // the callee may change every register but the frame's
	PreserveMostConvention                   // the callee changes hardly any general register
	PreserveAllConvention                    // the callee changes hardly any register
	FastConvention                           // fastcc, which on this machine is the same as the C convention
	ColdConvention                           // coldcc: the callee changes no register but rax
)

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
	// NoBuiltin on a call, or on the function that it names, says that the callee is not the
	// C library's function of that name. See also [Func.AllowsBuiltin].
	NoBuiltin
	NoFree
	NoRecurse
	NoReturn
	NoSync
	// NoUnwind says that no exception comes out of a call. Out of any other one may, whatever its effects on memory.
	NoUnwind
	ReturnsTwice
	// WillReturn says that a call comes back to its caller, by returning or with an exception.
	// Any other call may loop for ever, exit or longjmp, whatever its effects on memory.
	WillReturn
	FuncMustProgress
	StackProtect       // ssp
	StackProtectStrong // sspstrong
	StackProtectAll    // sspreq
	// StrictFP marks a function whose floating-point operations are all [OpConstrained],
	// and the calls in it, which may read and change the floating-point environment.
	StrictFP
	NoRedZone
	UnwindTable // uwtable
	// NonLazyBind has calls go through the global offset table, and not through the procedure linkage table.
	NonLazyBind
	// NoCFCheck marks a function that needs no mark as the target of an indirect branch, and a call that looks for none.
	NoCFCheck
	// NullPointerIsValid says that an object may lie at address 0. In such a function, neither
	// an access nor [InBounds] shows that a pointer is not null. [NonNull] still does.
	NullPointerIsValid
	// SanitizeAddress asks the pass asan to check the function's accesses. Until then, no pass
	// may add an access that the function would not have made, however harmless.
	SanitizeAddress
	// SanitizeThread asks the same of the pass tsan.
	SanitizeThread
	// NoMerge on a call asks that it keep a return address of its own, by which a report finds its line.
	NoMerge
	// NoProfile keeps counters out of a function.
	NoProfile
)

// Memory is a set of things that a function does not do to memory. "Arg" is
// memory reached through pointer arguments, "Hidden" is memory that the module
// cannot name, such as malloc's free lists, and "Other" is the rest.
//
// It describes the callee alone. The copy of a [ByVal] argument is made by the
// call, which therefore reads that argument even under [NoMemory].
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
	// Others are the attributes that gocc only carries, such as range(i8 0, 2). A space comes before each.
	Others string
}

// ParamFlags is a set of LLVM's parameter attributes.
type ParamFlags uint16

// The parameter attributes.
const (
	SignExt ParamFlags = 1 << iota
	ZeroExt
	// ByVal passes a copy of what the argument points to. The call reads all of the
	// original; the parameter's other attributes, and [Memory], speak of the copy.
	ByVal
	SRet
	ElementType
	// NoAlias on a parameter says that, during the call, a byte which is written and is
	// accessed through the parameter is accessed through no unrelated pointer. On a
	// result it says that the memory is fresh. Neither says anything of addresses.
	NoAlias
	// NoCapture is captures(none): the function learns nothing of the pointer's address,
	// not even by comparing it, and leaves no copy of it behind. It implies [NoEscape].
	NoCapture
	NonNull
	NoUndef
	ReadOnly
	WriteOnly
	Returned
	// NoEscape is captures(address): the function leaves behind no copy through which
	// memory could be reached, but what it does may depend on the address. That is enough
	// for alias analysis, but not for putting another object in this one's place.
	NoEscape
)

// MayEscape reports whether the pointer may be used to reach memory after the call, or by way of its result.
func (f ParamFlags) MayEscape() bool { return f&(NoCapture|NoEscape) == 0 }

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
//
// A store gives the bytes that it writes its tag as their effective type (C17 6.5p6), and a
// load whose tag does not fit that type is undefined. So tags tell a load from an earlier
// store, and nothing more: they let no store pass an earlier access, and a store of the
// bits that are already there is still needed if it changes the type.
type AliasTag struct {
	Base, Access *AliasType
	Offset       int64
}
