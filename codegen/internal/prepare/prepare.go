// Package prepare has the back end's passes over IR: they lower what instruction selection
// does not handle, and arrange the rest so that it selects well. What they need to know
// of the machine, they ask a [Target].
package prepare

import (
	"gocc/ir"
	"gocc/ir/pass"
)

// A Target is the machine that one function is compiled for.
type Target interface {
	// IndexScale returns the factor of size, a positive number, by which an address should scale an index.
	IndexScale(size int64) int64
	// AddsToAddress reports whether an address can add offset for nothing.
	AddsToAddress(offset int64) bool
	// QuickerDivision returns a narrower type in which dividing is so much quicker that it pays to test for it, or nil.
	QuickerDivision(t *ir.Type) *ir.Type
	// MultipliesHigh reports whether the upper half of a product of type t is cheap to get.
	MultipliesHigh(t *ir.Type) bool
	// AtomicBytes returns the size of the largest atomic access, and HasAtomic whether op is one instruction.
	AtomicBytes() int64
	HasAtomic(op ir.RMWOp) bool
	// WidestMove returns the size of the pieces in which memory is best copied.
	WidestMove() int64
	// VAListBytes returns the size of a va_list.
	VAListBytes() int64
	// Latency returns about how many cycles an integer operation takes.
	Latency(op ir.Op) int32
	// FitsResultRegisters reports whether a value of type result can be returned in registers.
	FitsResultRegisters(result *ir.Type) bool
	// LoadStackGuard emits code that reads the stack protector's secret.
	LoadStackGuard(*ir.Builder) *ir.Value
}

// Targets finds the machine for each function.
type Targets func(*ir.Func) Target

// lowering is embedded by the passes without which no code can be made.
type lowering struct {
	pass.Required
	pass.Parallel
}
