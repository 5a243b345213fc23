package legalize

import (
	"gocc/ir"
)

// A machine may also have registers of twice the width, in which it does some operations.
// Parts are still single registers: such an operation joins its operands in pairs and takes
// its result apart, and between two of them the taking apart and joining cancel out.

// Halves returns the two registers that make up a double one.
func Halves(b *ir.Builder, x *ir.Value) []*ir.Value {
	n := x.Type.Len / 2
	return generate(2, func(half int) *ir.Value {
		return b.Shuffle(x, ir.Poison(x.Type), generate(n, func(i int) int { return half*n + i }))
	})
}

// Pair returns the double register that two make up.
func Pair(b *ir.Builder, low, high *ir.Value) *ir.Value {
	if whole := wholeOf(low, high); whole != nil {
		return b.Cast(ir.OpBitcast, whole, ir.Vector(low.Type.Elem, 2*low.Type.Len))
	}
	return b.Shuffle(low, high, generate(2*low.Type.Len, func(i int) int { return i }))
}

// wholeOf returns the double register whose halves are low and high, or nil.
func wholeOf(low, high *ir.Value) *ir.Value {
	for low.Op == ir.OpBitcast && high.Op == ir.OpBitcast {
		low, high = low.Arg(0), high.Arg(0)
	}
	if low.Op != ir.OpShuffleVector || high.Op != ir.OpShuffleVector || low.Arg(0) != high.Arg(0) || low.Arg(0).Type.Bits != 2*VectorBits ||
		low.Mask()[0] != 0 || high.Mask()[0] == 0 {
		return nil
	}
	return low.Arg(0)
}

// pairs reports whether so many parts of type t can be held in double registers.
func (s *splitter) pairs(t *ir.Type, count int) bool {
	return s.doubles && t.IsVector() && count%2 == 0
}

// mapParts applies op to the corresponding parts of each operand; or, if double is set and the machine allows, to pairs of them.
func (s *splitter) mapParts(double bool, op func(args []*ir.Value) *ir.Value, operands ...[]*ir.Value) (results []*ir.Value) {
	n := len(operands[0])
	if !double || !s.pairs(operands[0][0].Type, n) {
		return generate(n, func(i int) *ir.Value {
			return op(generate(len(operands), func(j int) *ir.Value { return operands[j][i] }))
		})
	}
	for i := 0; i < n; i += 2 {
		args := generate(len(operands), func(j int) *ir.Value { return Pair(&s.Builder, operands[j][i], operands[j][i+1]) })
		results = append(results, Halves(&s.Builder, op(args))...)
	}
	return results
}

// splitPhi makes the phis for the parts of v. They are paired if the parts can be.
func (s *splitter) splitPhi(v *ir.Value) (phis, parts []*ir.Value) {
	types := s.partTypes(v.Type)
	if !v.Type.IsVector() || !s.pairs(types[0], len(types)) {
		phis = generate(len(types), func(i int) *ir.Value { return s.Phi(types[i]) })
		return phis, phis
	}
	phis = generate(len(types)/2, func(int) *ir.Value { return s.Phi(ir.Vector(types[0].Elem, 2*types[0].Len)) })
	s.SetBefore(v.Block().FirstNonPhi())
	for _, phi := range phis {
		parts = append(parts, Halves(&s.Builder, phi)...)
	}
	return phis, parts
}

func (s *splitter) fillPhis(v *ir.Value, phis []*ir.Value) {
	for i, arg := range v.Args() {
		s.SetBefore(v.Block().Preds()[i].Terminator())
		parts := s.conformed(arg)
		for j, phi := range phis {
			if len(parts) > len(phis) {
				phi.SetArg(i, Pair(&s.Builder, parts[2*j], parts[2*j+1]))
			} else {
				phi.SetArg(i, parts[j])
			}
		}
	}
}
