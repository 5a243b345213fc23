package prepare

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// SplitGEPs leaves each getelementptr with no more than an addressing mode has: a
// constant, and one i64 index that is scaled by 1, 2, 4 or 8.
type SplitGEPs struct{ lowering }

// Name implements [pass.Pass].
func (SplitGEPs) Name() string { return "split-geps" }

// Run implements [pass.Pass].
func (SplitGEPs) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	const largestScale = 8
	type term struct {
		index *ir.Value
		size  int64
	}
	var terms []term
	changed := false
	for v := range f.Instrs() {
		if v.Op != ir.OpGEP {
			continue
		}
		terms = terms[:0]
		offset := v.GEPOffset(func(index *ir.Value, size int64) { terms = append(terms, term{index, size}) })
		scaleOf := func(t term) int64 { return min(t.size&-t.size, largestScale) }
		if len(terms) == 0 || len(terms) == 1 && terms[0].index.Type == ir.I64 && terms[0].size > 0 && scaleOf(terms[0]) == terms[0].size {
			continue
		}
		b, pointer := ir.Before(v), v.Arg(0)
		for _, t := range terms {
			if t.size == 0 {
				continue
			}
			index, scale := b.Resize(t.index, ir.I64, true), scaleOf(t)
			// What remains of an odd multiple is often one instruction; a power of two is one anyway.
			if rest := t.size / scale; rest > 9 || rest > 1 && rest%2 == 0 {
				scale = 1
			}
			if t.size != scale {
				index = b.Binary(ir.OpMul, 0, index, ir.ConstInt(ir.I64, t.size/scale))
			}
			pointer = b.GEP(0, ir.Int(int(8*scale)), pointer, index)
		}
		v.Replace(b.PtrAdd(0, pointer, offset))
		changed = true
	}
	return pass.PreserveIf(changed, analysis.CFG)
}
