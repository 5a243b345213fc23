// Package legalize rewrites IR until it has only the types and operations that
// instruction selection knows.
//
// The legal types are i1, i8, i16, i32, i64, ptr, the floating-point types, and vectors
// that fill one 128-bit register. Any other value becomes a list of parts, in three phases:
// aggregates become their members, vectors whole registers or single lanes, and integers
// 64-bit limbs. The signatures of functions stay as they are, so at a parameter, call
// or return, [ir.OpPart] takes a value apart and [ir.OpJoin] puts it together.
package legalize

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// VectorBits is the width of a vector register.
const VectorBits = 128

// A Target says which operations the machine has, and supplies those on vectors that IR cannot spell.
type Target interface {
	// Supports reports whether v needs no more than its types made legal.
	Supports(v *ir.Value) bool
	// VectorBits returns the width of the widest register, which may be twice [VectorBits],
	// and SupportsDouble whether a lane-wise operation can be done in such a one.
	VectorBits() int
	SupportsDouble(v *ir.Value) bool
	// Convert applies a cast to the given number of lanes in parts, giving lanes of type to.
	// If fits, a truncation loses nothing of the lanes as signed numbers. It returns nil if it cannot.
	Convert(b *ir.Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value
	// SignBits gathers the top bit of each lane of a register into an i32.
	SignBits(b *ir.Builder, vector *ir.Value) *ir.Value
}

// New returns the pass legalize.
func New(target Target) pass.FunctionPass { return legalizePass{target: target} }

type legalizePass struct {
	pass.Required
	pass.Parallel
	target Target
}

func (legalizePass) Name() string { return "legalize" }

func (p legalizePass) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	changed := expandOperations(f, p.target)
	if hasWideValues(f) {
		order := analysis.DomTree.Result(f, am).Order
		split(f, order, aggregates{}, false)
		if split(f, order, vectors{target: p.target}, p.target.VectorBits() > VectorBits) {
			// What has been scalarized may need expanding.
			expandOperations(f, p.target)
			split(f, order, aggregates{}, false)
		}
		split(f, order, integers{}, false)
		changed = true
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// hasWideValues reports whether f has a vector, or a value of an illegal type.
func hasWideValues(f *ir.Func) bool {
	for v := range f.Instrs() {
		if !IsLegal(v.Type) || v.Type.IsVector() {
			return true
		}
		for _, arg := range v.Args() {
			if !IsLegal(arg.Type) || arg.Type.IsVector() {
				return true
			}
		}
	}
	return false
}

// IsLegal reports whether one register can hold a value of type t.
func IsLegal(t *ir.Type) bool {
	switch t.Kind {
	case ir.IntKind:
		return t == ir.I32 || t == ir.I64 || t == ir.I1 || t == ir.I8 || t == ir.I16
	case ir.VectorKind:
		return t.Bits == VectorBits && isLane(t.Elem)
	}
	return !t.IsAggregate()
}

// isLane reports whether a vector register can hold lanes of type t.
func isLane(t *ir.Type) bool { return t != ir.I1 && t != ir.Ptr && t.Bits <= 64 && IsLegal(t) }

// Parts returns the legal types that a value of type t becomes.
func Parts(t *ir.Type) []*ir.Type {
	if t == ir.Void {
		return nil
	}
	for _, p := range [...]phase{aggregates{}, vectors{}, integers{}} {
		if p.splits(t) {
			var parts []*ir.Type
			for _, part := range p.partTypes(t) {
				parts = append(parts, Parts(part)...)
			}
			return parts
		}
	}
	return []*ir.Type{t}
}

// PartValues returns the values that stand for the parts of a parameter, or of the result
// of an instruction that legalization has kept whole. A part that is not used may be nil.
func PartValues(v *ir.Value) []*ir.Value {
	switch {
	case v.Type == ir.Void:
		return nil
	case IsLegal(v.Type):
		return []*ir.Value{v}
	}
	parts := make([]*ir.Value, len(Parts(v.Type)))
	for user := range v.Users() {
		if user.Op == ir.OpPart {
			parts[user.Arg(1).Uint()] = user
		}
	}
	return parts
}

// JoinedParts returns the parts of an operand of a call or a return.
func JoinedParts(v *ir.Value) []*ir.Value {
	if v.Op == ir.OpJoin {
		return v.AppendArgs(nil)
	}
	return []*ir.Value{v}
}

// IsWhole reports whether the operand v is just the value whole, taken apart and put together.
func IsWhole(v, whole *ir.Value) bool {
	if v.Op != ir.OpJoin || v.Type != whole.Type {
		return v == whole
	}
	for i, part := range v.Args() {
		if part.Op != ir.OpPart || part.Arg(0) != whole || part.Arg(1).Int() != int64(i) {
			return false
		}
	}
	return true
}
