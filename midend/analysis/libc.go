package analysis

import "gocc/ir"

// A libraryFunc describes a function of the C library. Its signature has a letter
// for the result and each parameter:
//
//	v void   i int   l long or size_t   d double   f float   . more
//	p any pointer   m fresh memory
//	r only read, not kept   w not kept   R only read, may be returned
type libraryFunc struct {
	signature string
	memory    ir.Memory
}

func describeLibraryFunc(name string) libraryFunc {
	const (
		readsArgs = ir.NoMemory &^ ir.NoArgRead
		heap      = ir.NoOtherRead | ir.NoOtherWrite
	)
	switch name {
	case "strlen":
		return libraryFunc{"lr", readsArgs}
	case "strnlen":
		return libraryFunc{"lrl", readsArgs}
	case "strcmp":
		return libraryFunc{"irr", readsArgs}
	case "strncmp", "memcmp", "bcmp":
		return libraryFunc{"irrl", readsArgs}
	case "strspn", "strcspn":
		return libraryFunc{"lrr", readsArgs}
	case "strchr", "strrchr":
		return libraryFunc{"pRi", readsArgs}
	case "strstr", "strpbrk":
		return libraryFunc{"pRr", readsArgs}
	case "memchr":
		return libraryFunc{"pRil", readsArgs}
	case "strcpy", "strcat", "stpcpy":
		return libraryFunc{"ppr", ir.ArgMemOnly}
	case "strncpy", "strncat", "memcpy", "memmove", "mempcpy":
		return libraryFunc{"pprl", ir.ArgMemOnly}
	case "memset":
		return libraryFunc{"ppil", ir.ArgMemOnly}
	case "__memcpy_chk", "__memmove_chk":
		return libraryFunc{"pprll", 0}
	case "__memset_chk":
		return libraryFunc{"ppill", 0}
	case "malloc":
		return libraryFunc{"ml", heap}
	case "calloc", "aligned_alloc", "memalign":
		return libraryFunc{"mll", heap}
	case "realloc":
		return libraryFunc{"mpl", heap}
	case "strdup":
		return libraryFunc{"mr", heap}
	case "free":
		return libraryFunc{"vw", heap}
	case "abs":
		return libraryFunc{"ii", ir.NoMemory}
	case "labs", "llabs":
		return libraryFunc{"ll", ir.NoMemory}
	case "fabs", "floor", "ceil", "trunc", "round":
		return libraryFunc{"dd", ir.NoMemory}
	case "fabsf", "floorf", "ceilf", "truncf", "roundf":
		return libraryFunc{"ff", ir.NoMemory}
	case "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "exp", "exp2", "log", "log2", "log10":
		return libraryFunc{"dd", ir.NoReads}
	case "sqrtf", "sinf", "cosf", "tanf", "asinf", "acosf", "atanf", "expf", "exp2f", "logf", "log2f", "log10f":
		return libraryFunc{"ff", ir.NoReads}
	case "pow", "fmod", "atan2":
		return libraryFunc{"ddd", ir.NoReads}
	case "powf", "fmodf", "atan2f":
		return libraryFunc{"fff", ir.NoReads}
	case "printf":
		return libraryFunc{"ir.", 0}
	case "puts":
		return libraryFunc{"ir", 0}
	case "sprintf", "fprintf":
		return libraryFunc{"iwr.", 0}
	case "snprintf":
		return libraryFunc{"iwlr.", 0}
	case "fwrite":
		return libraryFunc{"lrllw", 0}
	case "fread":
		return libraryFunc{"lwllw", 0}
	}
	return libraryFunc{}
}

func (l libraryFunc) matches(t *ir.Type) bool {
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

// LibraryCall returns the name of the C library function that call calls, or ""
// if it is none that the optimizer knows and may assume the meaning of.
func LibraryCall(call *ir.Value) string {
	if call.Op != ir.OpCall {
		return ""
	}
	callee := call.Callee()
	if callee == nil || !callee.IsDeclaration() && !callee.IsInterposable() || call.CallHas(ir.NoBuiltin) || call.Block().Func.Has(ir.NoBuiltin) ||
		!describeLibraryFunc(callee.Name()).matches(call.ElemType) {
		return ""
	}
	return callee.Name()
}

// LibrarySignature returns the type of the C library function with the given name, or nil if it is variadic or not known.
func LibrarySignature(name string) *ir.Type {
	letters := describeLibraryFunc(name).signature
	if letters == "" || letters[len(letters)-1] == '.' {
		return nil
	}
	var params []*ir.Type
	for _, letter := range []byte(letters[1:]) {
		params = append(params, letterType(letter))
	}
	return ir.FuncType(letterType(letters[0]), params, false)
}

// LibraryAttrs returns the attributes of the declaration f, with what the C
// standard promises of a function of that name and type.
func LibraryAttrs(f *ir.Func) ir.Attributes {
	attrs, l := f.Attrs, describeLibraryFunc(f.Name())
	if !l.matches(f.Type) {
		return attrs
	}
	if attrs.Memory |= l.memory; l.memory != 0 {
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
		}
		attrs = attrs.WithParam(i, param)
	}
	return attrs
}
