// Package settings reads and writes what the IR says of how to make its code. The
// spellings are LLVM's, so that either compiler does the same with the other's IR.
package settings

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"gocc/ir"
)

// The attributes of a function.
const (
	CPU             = "target-cpu"
	Features        = "target-features"
	FramePointer    = "frame-pointer"
	ProbeStack      = "probe-stack"
	ProtectorBuffer = "stack-protector-buffer-size"
	ZeroRegisters   = "zero-call-used-regs"
	NoJumpTables    = "no-jump-tables"
	NoTailCalls     = "disable-tail-calls"
	StackRealign    = "stackrealign"
	VectorWidth     = "prefer-vector-width"
	// NeededVectorWidth is the width of the widest vector that the source has. Without it, that may be any.
	NeededVectorWidth = "min-legal-vector-width"
	// NarrowArguments is gocc's own. It marks a function whose vector arguments and results, and
	// those of its calls, have been split for the narrowest registers, whatever its features.
	NarrowArguments = "gocc-narrow-arguments"
)

// The flags of a module.
const (
	PICLevel           = "PIC Level"
	PIELevel           = "PIE Level"
	BranchProtection   = "cf-protection-branch"
	ReturnProtection   = "cf-protection-return"
	LibraryCallsUseGOT = "RtLibUseGOT"
	CodeModel          = "Code Model"
	LargeDataThreshold = "Large Data Threshold"
)

// The values of the flag [CodeModel] that gocc has.
const (
	SmallModel  = 1
	MediumModel = 3
)

// KeepsFramePointer reports whether f must have a frame pointer. One that may do without in a leaf keeps it there too.
func KeepsFramePointer(f *ir.Func) bool {
	value, ok := f.Attrs.Strings.Lookup(FramePointer)
	return ok && value != "none"
}

// ProbesStack reports whether f must touch each page of the stack before it uses the next.
func ProbesStack(f *ir.Func) bool {
	_, ok := f.Attrs.Strings.Lookup(ProbeStack)
	return ok
}

// PrefersSize reports whether short code is better for f than quick code.
func PrefersSize(f *ir.Func) bool { return f.Has(ir.OptSize | ir.MinSize) }

// VectorBits returns how wide the vectors that the optimizer makes in f may be, which is usual
// unless f says otherwise, and how wide a register must be for those that it was written with.
func VectorBits(f *ir.Func, usual int) (preferred, needed int) {
	number := func(key string, otherwise int) int {
		value, ok := f.Attrs.Strings.Lookup(key)
		if !ok {
			return otherwise // without making an error
		}
		if n, err := strconv.Atoi(value); err == nil {
			return n
		}
		return otherwise
	}
	return number(VectorWidth, usual), number(NeededVectorWidth, math.MaxInt)
}

// IsPositionIndependent reports whether m's code may be loaded at any address.
func IsPositionIndependent(m *ir.Module) bool { return m.Flag(PICLevel) != 0 }

// MayBeShared reports whether m's code may become part of a shared object.
func MayBeShared(m *ir.Module) bool { return IsPositionIndependent(m) && m.Flag(PIELevel) == 0 }

// ProtectsBranches reports whether the targets of m's indirect branches must be marked.
func ProtectsBranches(m *ir.Module) bool { return m.Flag(BranchProtection) != 0 }

// ProtectsReturns reports whether m's object is to say that it can run with a shadow stack.
func ProtectsReturns(m *ir.Module) bool { return m.Flag(ReturnProtection) != 0 }

// RealignsStack reports whether f must not trust its caller to have aligned the stack.
func RealignsStack(f *ir.Func) bool {
	_, ok := f.Attrs.Strings.Lookup(StackRealign)
	return ok
}

// AllowsJumpTables reports whether a switch in f may become an indirect jump.
func AllowsJumpTables(f *ir.Func) bool {
	value, _ := f.Attrs.Strings.Lookup(NoJumpTables)
	return value != "true"
}

// AllowsTailCalls reports whether f may leave its frame before a call that does not demand it.
func AllowsTailCalls(f *ir.Func) bool {
	value, _ := f.Attrs.Strings.Lookup(NoTailCalls)
	return value != "true"
}

// LeastProtectedBuffer returns the size from which an array of characters in f calls for a canary.
func LeastProtectedBuffer(f *ir.Func) int {
	value, _ := f.Attrs.Strings.Lookup(ProtectorBuffer)
	if size, err := strconv.Atoi(value); err == nil {
		return size
	}
	return 8
}

// BypassesPLT reports whether a call of g, which another shared object may define, is to go through the global offset table.
func BypassesPLT(g *ir.Global) bool {
	// The declarations that passes have made up lack the attribute.
	return g.Func != nil && g.Func.Has(ir.NonLazyBind) || g.IsDeclaration() && g.Module().Flag(LibraryCallsUseGOT) != 0
}

// IsLarge reports whether the variable g may be more than 2 GiB away from the code.
func IsLarge(g *ir.Global) bool {
	const usualThreshold = 65535
	m := g.Module()
	if g.Kind == ir.AliasSymbol {
		target, _ := g.Init.SymbolOffset()
		return target != nil && IsLarge(target)
	}
	switch {
	case g.Kind != ir.VarSymbol || g.TLS != ir.NotThreadLocal || m.Flag(CodeModel) != MediumModel:
		return false
	case g.Section != "":
		return strings.HasPrefix(g.Section, ".ldata") || strings.HasPrefix(g.Section, ".lbss") || strings.HasPrefix(g.Section, ".lrodata")
	}
	hasUnknownSize := g.IsDeclaration() && g.Type.Size() == 0
	return hasUnknownSize || g.Type.Size() > cmp.Or(m.Flag(LargeDataThreshold), usualThreshold)
}

// TypeSignature returns the words that -fsanitize=function looks for in front of f, if it is to have any.
func TypeSignature(f *ir.Func) (words []int64) {
	for _, a := range f.Metadata {
		for _, operand := range a.Node.Operands {
			if a.Name == "func_sanitize" && operand != nil && operand.Value != nil && operand.Value.Op == ir.OpConstInt {
				words = append(words, operand.Value.Int())
			}
		}
	}
	return words
}
