package match

import (
	"gocc/ir"
	"gocc/ir/libc"
)

// LibraryFunction returns what is known of the C library's function with the given name and type, or nil.
func LibraryFunction(name string, t *ir.Type) *libc.Function {
	if f := libc.Lookup(name); f != nil && f.Type == t {
		return f
	}
	return nil
}

// UsesHeap reports whether the library's function with the given name allocates or frees memory for its caller.
func UsesHeap(name string) bool {
	f := libc.Lookup(name)
	return f != nil && f.Traits&(libc.Allocates|libc.Frees) != 0
}

// HasOwnAllocator reports whether m replaces malloc or one of its kin, for the rest of the library too.
func HasOwnAllocator(m *ir.Module) bool {
	for _, name := range []string{"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign", "free"} {
		if g := m.Lookup(name); g != nil && !g.IsDeclaration() {
			return true
		}
	}
	return false
}
