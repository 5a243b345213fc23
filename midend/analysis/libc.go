package analysis

import (
	"gocc/ir"
	"gocc/midend/internal/libc"
)

// LibraryCall returns the name of the C library function that call calls, or ""
// if it is none that the optimizer knows and may assume the meaning of.
func LibraryCall(call *ir.Value) string {
	if call.Op != ir.OpCall {
		return ""
	}
	// A definition in the module, even a weak one, may be the one that runs, and may do more than the library's.
	callee := call.Callee()
	if callee == nil || !callee.IsDeclaration() || !libc.Has(callee.Name(), call.ElemType) {
		return ""
	}
	if call.CallHas(ir.NoBuiltin) || !call.Block().Func.AllowsBuiltin(callee.Name()) {
		return ""
	}
	return callee.Name()
}
