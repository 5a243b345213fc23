package scalar

import (
	"math/bits"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// An expressions is a hash table of the instructions that dominate the present
// place in a preorder walk of the dominator tree, by what they compute.
type expressions struct {
	buckets *scoped[*ir.Value]
	chain   *scoped[*ir.Value] // by ID: the earlier instruction in the same bucket
}

// maxChain bounds the search of one bucket, where constants that hash alike could pile up.
const maxChain = 32

func newExpressions(f *ir.Func) expressions {
	return expressions{valueTables.get(1 << bits.Len(uint(f.NumValues()/2))), valueTables.get(f.NumValues())}
}

// release ends the table's use.
func (e *expressions) release() {
	valueTables.put(e.buckets)
	valueTables.put(e.chain)
}

func hashOperand(v *ir.Value) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	h := uint64(v.ID)
	switch v.Op {
	case ir.OpConstInt, ir.OpConstFloat:
		h = ^v.Uint()
	case ir.OpAddress:
		h = hashOperand(v.Arg(0)) + uint64(v.Offset())
	case ir.OpGlobal:
		for _, c := range []byte(v.Global().Name()) {
			h = h*31 + uint64(c)
		}
	}
	h *= multiplier
	return h ^ h>>29
}

// bucket does not depend on the order of the first two operands.
func (e *expressions) bucket(v *ir.Value) int32 {
	h := uint64(v.Op) * 0x2545f4914f6cdd1d
	for i, arg := range v.Args() {
		h += hashOperand(arg) * uint64(max(2*i-1, 1))
	}
	return int32(h >> 20 & uint64(len(e.buckets.values)-1))
}

// intern returns an earlier instruction that computes the same as v, or else records v and returns nil.
func (e *expressions) intern(v *ir.Value) *ir.Value {
	bucket := e.bucket(v)
	first := e.buckets.values[bucket]
	for w, n := first, 0; w != nil && n < maxChain; w, n = e.chain.values[w.ID], n+1 {
		if w.Op == v.Op && sameExpression(v, w) {
			return w
		}
	}
	if int(v.ID) < len(e.chain.values) {
		e.chain.values[v.ID] = first
		e.buckets.set(bucket, v)
	}
	return nil
}

// forget takes out v, which is what was recorded last.
func (e *expressions) forget(v *ir.Value) { e.buckets.set(e.bucket(v), e.chain.values[v.ID]) }

func sameExpression(v, w *ir.Value) bool {
	if v.NumArgs() != w.NumArgs() || v.Op == ir.OpPhi && v.Block() != w.Block() {
		return false
	}
	if v.NumArgs() == 2 && v.Arg(0) == w.Arg(1) && v.Arg(1) == w.Arg(0) && v.Type == w.Type {
		if v.Op.IsCommutative() || (v.Op == ir.OpICmp || v.Op == ir.OpFCmp) && v.Pred == w.Pred.Swapped() {
			return true
		}
	}
	for i, arg := range v.Args() {
		if arg != w.Arg(i) {
			return false
		}
	}
	return v.SameOperation(w)
}

// isExpression reports whether v gives the same result whenever it runs on the same operands.
func isExpression(v *ir.Value) bool {
	if v.Op == ir.OpCall {
		return edit.IsRepeatable(v) && !v.MayRead()
	}
	return v.Op.IsPure() || v.Op.IsBinary() || v.Op == ir.OpPhi
}

// replaceBy erases v in favour of the equal and dominating instruction w.
func replaceBy(v, w *ir.Value) {
	w.Intersect(v)
	v.Replace(w)
}
