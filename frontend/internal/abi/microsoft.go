package abi

import (
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// Under Microsoft's convention every argument takes one register, or one word of the stack.
// Where it is silent, as on long double, this does as gcc does.

// fitsWord reports whether a value of type t has the size of some register.
func fitsWord(t *types.Type) bool {
	size := t.Size()
	return size == 1 || size == 2 || size == 4 || size == 8
}

// IsByReference reports whether an argument of type t travels as [ByReference].
func (c Convention) IsByReference(t *types.Type) bool {
	return c.Calls == ir.Win64Convention && !fitsWord(t)
}

func microsoftSignature(result *types.Type, args []*types.Type) (Value, []Value) {
	passed := make([]Value, len(args))
	for i, t := range args {
		passed[i] = Value{Mode: ByReference}
		if fitsWord(t) {
			passed[i] = inWord(t)
		}
	}
	return microsoftResult(result), passed
}

func microsoftResult(t *types.Type) Value {
	switch {
	case t.Kind == types.Void:
		return Value{Mode: Ignored}
	case fitsWord(t):
		return inWord(t)
	case t.Size() == 16 && (t.Kind == types.Vector || t.IsInteger() && !t.IsBitPrecise()):
		return Value{Mode: Coerced, Parts: []Part{{Type: ir.Vector(ir.I64, 2)}}}
	}
	return Value{Mode: InMemory}
}

// inWord puts a floating value in a vector register, and the bytes of anything else in a general one.
func inWord(t *types.Type) Value {
	if t.IsFloat() || t.IsPointerLike() || t.IsInteger() && t.Bits() == 8*int(t.Size()) {
		return Value{Mode: Direct, Parts: []Part{{Type: Scalar(t)}}}
	}
	return Value{Mode: Coerced, Parts: []Part{{Type: ir.Int(8 * int(t.Size()))}}}
}
