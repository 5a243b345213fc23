package analysis

import (
	"gocc/ir"
	"gocc/midend/internal/match"
)

// LibraryCall returns the name of the C library function that call calls, or ""
// if it is none that the optimizer knows and may assume the meaning of.
func LibraryCall(call *ir.Value) string {
	if call.Op != ir.OpCall || call.CallAttrs().Convention != ir.CConvention {
		return ""
	}
	callee := call.Callee()
	if callee == nil || match.LibraryFunction(callee.Name(), call.ElemType) == nil {
		return ""
	}
	// A weak definition only stands in for the library's, so the name keeps its meaning (C17 7.1.3).
	// That is not enough for an allocator, whose variables the rest of its module can see.
	isFallback := callee.Linkage != ir.External && callee.IsInterposable() && !match.UsesHeap(callee.Name())
	if !callee.IsDeclaration() && !isFallback {
		return ""
	}
	if call.CallHas(ir.NoBuiltin) || !call.Block().Func.AllowsBuiltin(callee.Name()) {
		return ""
	}
	return callee.Name()
}
