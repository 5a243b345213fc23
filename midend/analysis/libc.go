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
	callee := call.Callee()
	if callee == nil || !callee.IsDeclaration() && !callee.IsInterposable() || call.CallHas(ir.NoBuiltin) || !call.Block().Func.AllowsBuiltin(callee.Name()) ||
		!libc.Has(callee.Name(), call.ElemType) {
		return ""
	}
	return callee.Name()
}
