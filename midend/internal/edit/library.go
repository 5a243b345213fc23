package edit

import (
	"gocc/ir"
	"gocc/ir/libc"
)

// MayCall reports whether a pass may turn other code in f into a call of the library's
// function name, or into an instruction that the back end may make one.
func MayCall(f *ir.Func, name string) bool {
	// If the module defines it, f may be that definition, or be called by it, and the call would never end.
	own := f.Module().Lookup(name)
	isTaken := own != nil && (own.Func == nil || !own.IsDeclaration() && own.Linkage != ir.AvailableExternally)
	return !isTaken && f.AllowsBuiltin(name)
}

// DeclareLibrary returns the address and type of a function whose type package libc knows, or nil if f may not call it.
func DeclareLibrary(f *ir.Func, name string) (callee *ir.Value, signature *ir.Type) {
	known, own := libc.Lookup(name), f.Module().Lookup(name)
	// Even an inline body from a header is too much: the call might come to be part of it.
	if !MayCall(f, name) || own != nil && (!own.IsDeclaration() || own.Type != known.Type || own.Func.Attrs.Convention != ir.CConvention) {
		return nil, nil
	}
	return f.Declare(name, known.Type, known.Attrs), known.Type
}
