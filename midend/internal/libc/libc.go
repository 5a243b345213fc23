// Package libc knows the types and effects of the C library's functions.
package libc

import (
	"gocc/ir"
	"slices"
)

// A function describes a function of the C library. Its signature has a letter
// for the result and each parameter:
//
//	v void   i int   l long or size_t   d double   f float   . more
//	p any pointer   m fresh memory   R only read, may be returned
//	r only read, and only its contents matter   w only its contents matter
//	a not kept, but known by its address, as a stream or a block of the heap is
type function struct {
	signature string
	memory    ir.Memory
}

const (
	readsArgs = ir.NoMemory &^ ir.NoArgRead
	// heap is what the allocator leaves alone. Its hidden memory includes errno.
	heap = ir.NoOtherRead | ir.NoOtherWrite
)

func describe(name string) function {
	switch name {
	case "strlen":
		return function{"lr", readsArgs}
	case "strnlen":
		return function{"lrl", readsArgs}
	case "strcmp":
		return function{"irr", readsArgs}
	case "strncmp", "memcmp", "bcmp":
		return function{"irrl", readsArgs}
	case "strspn", "strcspn":
		return function{"lrr", readsArgs}
	case "strchr", "strrchr":
		return function{"pRi", readsArgs}
	case "strstr", "strpbrk":
		return function{"pRr", readsArgs}
	case "memchr":
		return function{"pRil", readsArgs}
	case "strcpy", "strcat", "stpcpy":
		return function{"ppr", ir.ArgMemOnly}
	case "strncpy", "strncat", "memcpy", "memmove", "mempcpy":
		return function{"pprl", ir.ArgMemOnly}
	case "memset":
		return function{"ppil", ir.ArgMemOnly}
	case "__memcpy_chk", "__memmove_chk":
		return function{"pprll", 0}
	case "__memset_chk":
		return function{"ppill", 0}
	case "malloc":
		return function{"ml", heap}
	case "calloc", "aligned_alloc", "memalign":
		return function{"mll", heap}
	case "realloc":
		return function{"mpl", heap}
	case "strdup":
		return function{"mr", heap}
	case "free":
		return function{"va", heap}
	case "abs":
		return function{"ii", ir.NoMemory}
	case "labs", "llabs":
		return function{"ll", ir.NoMemory}
	case "fmin", "fmax", "copysign":
		return function{"ddd", ir.NoMemory}
	case "fminf", "fmaxf", "copysignf":
		return function{"fff", ir.NoMemory}
	case "fabs", "floor", "ceil", "trunc", "round":
		return function{"dd", ir.NoMemory}
	case "fabsf", "floorf", "ceilf", "truncf", "roundf":
		return function{"ff", ir.NoMemory}
	case "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "exp2", "log", "log2", "log10":
		return function{"dd", ir.NoReads}
	case "sqrtf", "sinf", "cosf", "tanf", "asinf", "acosf", "atanf", "expf", "exp2f", "logf", "log2f", "log10f":
		return function{"ff", ir.NoReads}
	case "pow", "fmod", "atan2":
		return function{"ddd", ir.NoReads}
	case "powf", "fmodf", "atan2f":
		return function{"fff", ir.NoReads}
	case "printf":
		return function{"ir.", 0}
	case "puts":
		return function{"ir", 0}
	case "fprintf":
		return function{"iar.", 0}
	case "sprintf":
		return function{"iwr.", 0}
	case "snprintf":
		return function{"iwlr.", 0}
	case "fwrite":
		return function{"lrlla", 0}
	case "fread":
		return function{"lwlla", 0}
	}
	return function{}
}

func (l function) matches(t *ir.Type) bool {
	letters := l.signature
	if letters == "" || t.Variadic != (letters[len(letters)-1] == '.') {
		return false
	}
	if t.Variadic {
		letters = letters[:len(letters)-1]
	}
	if len(letters) != 1+len(t.Params) || letterType(letters[0]) != t.Result {
		return false
	}
	for i, param := range t.Params {
		if letterType(letters[1+i]) != param {
			return false
		}
	}
	return true
}

func letterType(letter byte) *ir.Type {
	switch letter {
	case 'v':
		return ir.Void
	case 'i':
		return ir.I32
	case 'l':
		return ir.I64
	case 'd':
		return ir.Double
	case 'f':
		return ir.Float
	}
	return ir.Ptr
}

// Has reports whether the library has a function with the given name and type.
func Has(name string, t *ir.Type) bool { return describe(name).matches(t) }

// Signature returns the type of the C library function with the given name, or nil if it is variadic or not known.
func Signature(name string) *ir.Type {
	letters := describe(name).signature
	if letters == "" || letters[len(letters)-1] == '.' {
		return nil
	}
	var params []*ir.Type
	for _, letter := range []byte(letters[1:]) {
		params = append(params, letterType(letter))
	}
	return ir.FuncType(letterType(letters[0]), params, false)
}

// Attrs returns the attributes of the declaration f, with what the C
// standard promises of a function of that name and type.
func Attrs(f *ir.Func) ir.Attributes {
	attrs, l := f.Attrs, describe(f.Name())
	if !l.matches(f.Type) {
		return attrs
	}
	attrs.Memory |= l.memory
	if l.memory != 0 {
		attrs.Func |= ir.WillReturn | ir.NoUnwind | ir.NoRecurse
	}
	if l.signature[0] == 'm' {
		attrs.Result.Flags |= ir.NoAlias
	}
	for i := range f.Params {
		param := attrs.Param(i)
		switch l.signature[1+i] {
		case 'r':
			param.Flags |= ir.ReadOnly | ir.NoCapture
		case 'R':
			param.Flags |= ir.ReadOnly
		case 'w':
			param.Flags |= ir.NoCapture
		case 'a':
			param.Flags |= ir.NoEscape
		}
		attrs = attrs.WithParam(i, param)
	}
	return attrs
}

// MayCall reports whether a pass may turn other code in f into a call of the library's
// function name, or into an instruction that the back end may make one.
func MayCall(f *ir.Func, name string) bool {
	// If the module defines it, f may be that definition, or be called by it, and the call would never end.
	own := f.Module().Lookup(name)
	isDefined := own != nil && !own.IsDeclaration() && own.Linkage != ir.AvailableExternally
	return !isDefined && f.AllowsBuiltin(name)
}

// HasOwnAllocator reports whether m replaces malloc or one of its kin, for the rest of the library too.
func HasOwnAllocator(m *ir.Module) bool {
	names := []string{"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign", "free"}
	return slices.ContainsFunc(names, func(name string) bool {
		g := m.Lookup(name)
		return g != nil && !g.IsDeclaration()
	})
}

// UsesHeap reports whether the function with the given name allocates or frees memory for its caller.
func UsesHeap(name string) bool { return describe(name).memory == heap }
