// Package settings reads and writes what the IR says of how to make its code. The
// spellings are LLVM's, so that either compiler does the same with the other's IR.
package settings

import "gocc/ir"

// The attributes of a function.
const (
	CPU          = "target-cpu"
	Features     = "target-features"
	FramePointer = "frame-pointer"
	ProbeStack   = "probe-stack"
	// NarrowArguments is gocc's own. It marks a function whose vector arguments and results, and
	// those of its calls, have been split for the narrowest registers, whatever its features.
	NarrowArguments = "gocc-narrow-arguments"
)

// The flags of a module.
const (
	PICLevel         = "PIC Level"
	PIELevel         = "PIE Level"
	BranchProtection = "cf-protection-branch"
	ReturnProtection = "cf-protection-return"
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

// IsPositionIndependent reports whether m's code may be loaded at any address.
func IsPositionIndependent(m *ir.Module) bool { return m.Flag(PICLevel) != 0 }

// MayBeShared reports whether m's code may become part of a shared object.
func MayBeShared(m *ir.Module) bool { return IsPositionIndependent(m) && m.Flag(PIELevel) == 0 }

// ProtectsBranches reports whether the targets of m's indirect branches must be marked.
func ProtectsBranches(m *ir.Module) bool { return m.Flag(BranchProtection) != 0 }

// ProtectsReturns reports whether m's object is to say that it can run with a shadow stack.
func ProtectsReturns(m *ir.Module) bool { return m.Flag(ReturnProtection) != 0 }
