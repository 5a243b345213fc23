package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// A routine that takes a stride, as those of linear algebra do, is mostly given 1:
//
//	for (i = 0; i < n; i++) y[i*s] += x[i*s];   =>   if (s == 1) the vector loop; and then the scalar one

// maxUnitStrides bounds the strides that are tested before a loop.
const maxUnitStrides = 3

// assumeUnitStride lets a step to the next element, if it moves by a number of elements that may well be 1.
func (p *plan) assumeUnitStride(a *access) {
	step := a.address.Step
	if len(step.Terms) != 1 || step.Const != 0 || step.Terms[0].Scale != a.size {
		return
	}
	stride := step.Terms[0]
	stride.Scale = 1
	// A number that the count depends on too is the side of a matrix, down whose column the loop goes.
	isSide := slices.ContainsFunc(p.count.Distance.Terms, func(t analysis.Term) bool { return t.Value == stride.Value })
	if isSide || !stride.Value.Type.IsInt() {
		return
	}
	if !slices.Contains(p.unitStrides, stride) {
		if len(p.unitStrides) == maxUnitStrides {
			return
		}
		p.unitStrides = append(p.unitStrides, stride)
	}
	a.address.Step = analysis.Sum{Const: a.size}
}

// isNotOne computes whether a stride is other than was assumed.
func isNotOne(b *ir.Builder, stride analysis.Term) *ir.Value {
	return b.Cmp(ir.NE, edit.Expand(b, analysis.Sum{Terms: []analysis.Term{stride}}, ir.I64), ir.ConstInt(ir.I64, 1))
}
