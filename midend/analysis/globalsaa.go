package analysis

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/symbol"
)

// globalsAA is the alias analysis that knows how a module uses its own variables.
type globalsAA struct{ uses symbol.Uses }

// Alias says that no pointer which is loaded, passed in or returned reaches a variable whose address is never let out.
func (aa globalsAA) Alias(a, b Location) AliasResult {
	p, q := UnderlyingObject(a.Pointer), UnderlyingObject(b.Pointer)
	if q.Op == ir.OpGlobal {
		p, q = q, p
	}
	if p.Op != ir.OpGlobal || p.Global().Kind != ir.VarSymbol || !isForeign(q, 0) {
		return MayAlias
	}
	// A variable that is only lent may still be what a parameter points to.
	if aa.uses.Of(p.Global())&(symbol.Lent|symbol.Escaped) == 0 {
		return NoAlias
	}
	return MayAlias
}

// isForeign reports whether object was not computed from a variable's name within its function.
func isForeign(object *ir.Value, depth int) bool {
	if object.Op == ir.OpPhi && depth < 2 && object.NumArgs() <= maxPhiOperands {
		return !slices.ContainsFunc(object.AppendArgs(nil), func(arg *ir.Value) bool {
			return UnderlyingObject(arg) != object && !isForeign(UnderlyingObject(arg), depth+1)
		})
	}
	return object.Op == ir.OpLoad || object.Op == ir.OpParam || object.Op == ir.OpCall
}
