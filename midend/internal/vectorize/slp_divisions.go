package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// A divider takes as long over a vector as over one number. So quotients that feed one sum
// are computed together, although the sum must still take them one by one:
//
//	s += a / b - c / d;   =>   q = <a, c> / <b, d>; s += q[0] - q[1];
//
// The sum needs them all, so it is no later for the first having waited for the last.

const (
	// maxDivisions bounds the divisions of a block that are tried.
	maxDivisions = 32
	// maxSumLength bounds the way from a quotient to the end of its sum.
	maxSumLength = 16
	// leastPackedBits is the narrowest register. In one with lanes to spare, those would divide 0 by 0, and raise an exception.
	leastPackedBits = 128
)

func (s *packer) packDivisions(b *ir.Block) {
	var slow []*ir.Value
	for v := range b.Instrs() {
		if (v.Op == ir.OpFDiv || v.Op == ir.OpSqrt) && isElementType(v.Type) && len(slow) < maxDivisions {
			slow = append(slow, v)
		}
	}
	// The last come first, since their operands may include the others.
	for len(slow) > 1 {
		last := slow[len(slow)-1]
		end := endOfSum(last)
		alike := slices.DeleteFunc(slices.Clone(slow), func(v *ir.Value) bool { return !v.SameOperation(last) || endOfSum(v) != end })
		for lanes := min(floorPowerOfTwo(len(alike)), s.target.VectorBits()/last.Type.Bits); lanes*last.Type.Bits >= leastPackedBits; lanes /= 2 {
			if s.packTerms(alike[len(alike)-lanes:]) {
				break
			}
		}
		slow = slices.DeleteFunc(slow[:len(slow)-1], (*ir.Value).IsErased)
	}
}

// endOfSum follows v through the additions and multiplications of its block, for as long as there is only one way on.
func endOfSum(v *ir.Value) *ir.Value {
	for range maxSumLength {
		if !v.HasOneUse() {
			break
		}
		user := v.FirstUse().User()
		isStep := user.Op == ir.OpFAdd || user.Op == ir.OpFSub || user.Op == ir.OpFMul || user.Op == ir.OpFMulAdd
		if !isStep || user.Block() != v.Block() {
			break
		}
		v = user
	}
	return v
}

// packTerms computes terms, which are in the order of their block, as one vector where the last of them is. It reports whether it did.
func (s *packer) packTerms(terms []*ir.Value) bool {
	last := terms[len(terms)-1]
	waiting, ok := usersBefore(terms, last)
	if !ok {
		return false
	}
	t := newTree(s, last, nil)
	t.replaced = terms
	root, gain := t.grow(terms)
	if extractions := len(terms) - 1; root.kind != computed || gain <= extractions {
		return false
	}
	b, after := ir.Before(last), last.Next()
	vector := root.emit(b, t)
	s.report(last, len(terms))
	for _, v := range waiting {
		v.MoveBefore(after)
	}
	results := make([]*ir.Value, len(terms))
	for lane := range terms {
		results[lane] = b.ExtractElement(vector, laneIndex(lane))
	}
	for lane, v := range terms {
		edit.Replace(v, results[lane])
	}
	return true
}

// usersBefore returns what is computed from terms before last, and whether all that can wait until after it.
func usersBefore(terms []*ir.Value, last *ir.Value) (users []*ir.Value, ok bool) {
	isFed := func(v *ir.Value) bool { return slices.Contains(terms, v) || slices.Contains(users, v) }
	for v, budget := terms[0].Next(), maxMoveDistance; v != last.Next(); v, budget = v.Next(), budget-1 {
		if budget == 0 {
			return nil, false
		}
		if slices.ContainsFunc(v.AppendArgs(nil), isFed) {
			if !v.Op.IsPure() || slices.Contains(terms, v) {
				return nil, false
			}
			users = append(users, v)
		}
	}
	return users, true
}
