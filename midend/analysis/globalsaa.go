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
	if p.Op != ir.OpGlobal || p.Global().Kind != ir.VarSymbol || !isForeign(q) {
		return MayAlias
	}
	// A variable that is only lent may still be what a parameter points to.
	if aa.uses.Of(p.Global())&(symbol.Lent|symbol.Escaped) == 0 {
		return NoAlias
	}
	return MayAlias
}

// maxChoicesFollowed bounds the phis and selects that are looked through for where a pointer comes from.
const maxChoicesFollowed = 12

// isForeign reports whether object was not computed from a variable's name within its function.
// Pointers may go round among phis, as two rows do that change places, but each came into the cycle from outside it.
func isForeign(object *ir.Value) bool {
	isSource := func(p *ir.Value) bool { return p.Op == ir.OpLoad || p.Op == ir.OpParam || p.Op == ir.OpCall }
	if !isChoice(object) {
		return isSource(object)
	}
	choices := append(make([]*ir.Value, 0, maxChoicesFollowed), object)
	for i := 0; i < len(choices); i++ {
		if choices[i].NumArgs() > maxPhiOperands || choices[i].Type != ir.Ptr {
			return false
		}
		for _, arg := range choices[i].Args() {
			switch p := UnderlyingObject(arg); {
			case arg.Type != ir.Ptr, isSource(p), slices.Contains(choices, p): // the first is a select's condition
			case isChoice(p) && len(choices) < maxChoicesFollowed:
				choices = append(choices, p)
			default:
				return false
			}
		}
	}
	return true
}
