package legalize

import (
	"math/bits"

	"gocc/ir"
)

// Types says which types are legal on a machine. It has a vector register for each power
// of two from the narrowest width to the widest, and each is the lower half of the next.
type Types struct {
	NarrowestVectorBits, WidestVectorBits int
}

// IsLegal reports whether one register can hold a value of type t.
func (ts Types) IsLegal(t *ir.Type) bool {
	if t.IsVector() {
		return isLane(t.Elem) && t.Bits == ts.registerBits(t.Bits)
	}
	return isLegalScalar(t)
}

func isLegalScalar(t *ir.Type) bool {
	if t.Kind == ir.IntKind {
		return t == ir.I32 || t == ir.I64 || t == ir.I1 || t == ir.I8 || t == ir.I16
	}
	return !t.IsAggregate() && !t.IsVector()
}

// isLane reports whether a vector register can hold lanes of type t.
func isLane(t *ir.Type) bool { return t != ir.I1 && t != ir.Ptr && t.Bits <= 64 && isLegalScalar(t) }

// registerBits returns the width of the narrowest register that holds so many bits, or else of the widest.
func (ts Types) registerBits(size int) int {
	return min(max(1<<bits.Len(uint(size-1)), ts.NarrowestVectorBits), ts.WidestVectorBits)
}

// registersFor returns the type and the number of the registers that hold n lanes. The last may have lanes to spare.
func (ts Types) registersFor(lane *ir.Type, n int) (register *ir.Type, count int) {
	register = vectorOf(lane, ts.registerBits(n*lane.Bits))
	return register, (n + register.Len - 1) / register.Len
}

// vectorOf returns the vector with the given lanes and width.
func vectorOf(lane *ir.Type, width int) *ir.Type { return ir.Vector(lane, width/lane.Bits) }

// Parts returns the legal types that a value of type t becomes.
func (ts Types) Parts(t *ir.Type) []*ir.Type {
	var p phase
	switch {
	case t == ir.Void:
		return nil
	case ts.IsLegal(t):
		return []*ir.Type{t}
	case t.IsAggregate():
		p = aggregates{}
	case t.IsVector():
		p = vectors{Types: ts}
	default:
		p = integers{}
	}
	var parts []*ir.Type
	for _, part := range p.partTypes(t) {
		parts = append(parts, ts.Parts(part)...)
	}
	return parts
}

// PartValues returns the values that stand for the parts of a parameter, or of the result
// of an instruction that legalization has kept whole. A part that is not used may be nil.
func (ts Types) PartValues(v *ir.Value) []*ir.Value {
	switch {
	case v.Type == ir.Void:
		return nil
	case ts.IsLegal(v.Type):
		return []*ir.Value{v}
	}
	parts := make([]*ir.Value, len(ts.Parts(v.Type)))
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
