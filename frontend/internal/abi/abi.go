// Package abi says how C values travel between functions under the x86-64
// System V ABI (section 3.2.3), in the terms that clang uses: a value that goes
// in registers becomes one or two IR values, and one that does not is passed
// byval or returned through sret.
package abi

import (
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// The registers that carry arguments.
const (
	IntRegisters    = 6
	VectorRegisters = 8
)

// Mode is the way in which one value travels.
type Mode uint8

// The modes.
const (
	Ignored     Mode = iota // it has no bytes
	Direct                  // as its own scalar type, which the back end places
	Coerced                 // as Parts
	InMemory                // on the stack, or through a pointer to the caller's space
	ByReference             // as the address of a copy that the caller has made
)

// Value says how one argument or result travels.
type Value struct {
	Mode  Mode
	Parts []Part // the registers of a Coerced value; the one of a Direct value

	// The registers that it takes if there are enough. An argument that takes none is on the stack.
	Ints, Vectors int
}

// IsAddress reports whether the IR has the address of the value.
func (v Value) IsAddress() bool { return v.Mode == InMemory || v.Mode == ByReference }

// Operands returns the number of IR values that stand for an argument.
func (v Value) Operands() int {
	if v.IsAddress() {
		return 1
	}
	return len(v.Parts)
}

// Part is a piece of a value that has a register of its own.
type Part struct {
	Type   *ir.Type
	Offset int64
}

// Scalar returns the IR type that holds a value of a real, pointer or vector type.
func Scalar(t *types.Type) *ir.Type {
	switch t.Kind {
	case types.Float16:
		return ir.Half
	case types.Float:
		return ir.Float
	case types.Double:
		return ir.Double
	case types.LongDouble:
		return ir.X86FP80
	case types.Float128:
		return ir.FP128
	case types.Pointer, types.Nullptr:
		return ir.Ptr
	case types.Vector:
		return ir.Vector(Scalar(t.Elem), int(t.Len))
	}
	return ir.Int(t.Bits())
}

// A Convention is the ABI as it is for one processor.
type Convention struct {
	// VectorBytes is the size of the widest vector register.
	VectorBytes int64
	// Calls is what the function's type asks for. Only Microsoft's classifies values in a way of its own.
	Calls ir.Convention
}

// Unnamed is the convention for the arguments that match "...", since va_start saves only the narrowest registers.
var Unnamed = Convention{VectorBytes: 16}

// For returns the convention of a processor, given a test for its features.
func For(has func(feature string) bool) Convention {
	switch {
	case has("avx512f"):
		return Convention{VectorBytes: 64}
	case has("avx"):
		return Convention{VectorBytes: 32}
	}
	return Unnamed
}

// Result classifies a return value.
func (c Convention) Result(t *types.Type) Value {
	if t.Kind == types.Complex && t.Elem.Kind == types.LongDouble {
		return Value{Mode: Coerced, Parts: []Part{{ir.X86FP80, 0}, {ir.X86FP80, 16}}}
	}
	return c.classifyValue(t)
}

// Argument classifies an argument, as if all registers were free.
func (c Convention) Argument(t *types.Type) Value {
	v := c.classifyValue(t)
	if v.Mode == Coerced && v.Parts[0].Type == ir.X86FP80 {
		return Value{Mode: InMemory}
	}
	return v
}

// Signature classifies the result and the arguments of a call, of which the first named have parameters.
func (c Convention) Signature(result *types.Type, args []*types.Type, named int) (Value, []Value) {
	if c.Calls == ir.Win64Convention {
		return microsoftSignature(result, args)
	}
	returned, passed := c.Result(result), make([]Value, len(args))
	ints, vectors := IntRegisters, VectorRegisters
	if returned.Mode == InMemory {
		ints--
	}
	for i, t := range args {
		if i == named {
			c = Unnamed
		}
		v := c.Argument(t)
		switch {
		case v.Ints <= ints && v.Vectors <= vectors:
			ints, vectors = ints-v.Ints, vectors-v.Vectors
		case v.Mode == Coerced: // it is never split between registers and the stack
			v = spilled(t)
		}
		passed[i] = v
	}
	return returned, passed
}

// StackSize returns how many bytes an argument of type t takes on the stack.
func StackSize(t *types.Type) int64 {
	if isPadding(t) {
		return 0
	}
	return (t.Size() + 7) &^ 7
}

// StackAlign returns the alignment of an argument of type t on the stack.
func StackAlign(t *types.Type) int64 { return max(t.NaturalAlign(), 8) }
