package prepare

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// SplitGEPs leaves each getelementptr with no more than an addressing mode has: a
// constant, and one i64 index with a scale that the machine can apply.
type SplitGEPs struct {
	lowering
	Targets Targets
}

// Name implements [pass.Pass].
func (SplitGEPs) Name() string { return "split-geps" }

// Run implements [pass.Pass].
func (p SplitGEPs) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	target, changed := p.Targets(f), false
	var terms []term
	for v := range f.Instrs() {
		if v.Op != ir.OpGEP {
			continue
		}
		terms = terms[:0]
		offset := v.GEPOffset(func(index *ir.Value, size int64) { terms = append(terms, term{index, size}) })
		if len(terms) == 0 || len(terms) == 1 && terms[0].fits(target) {
			continue
		}
		b, pointer := ir.Before(v), v.Arg(0)
		for _, t := range terms {
			pointer = t.addTo(b, pointer, target)
		}
		v.Replace(b.PtrAdd(0, pointer, offset))
		changed = true
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// A term is an index times the size of what it counts.
type term struct {
	index *ir.Value
	size  int64
}

func (t term) fits(target Target) bool {
	return t.index.Type == ir.I64 && t.size > 0 && target.IndexScale(t.size) == t.size
}

func (t term) addTo(b *ir.Builder, pointer *ir.Value, target Target) *ir.Value {
	if t.size == 0 {
		return pointer
	}
	index, scale := b.Resize(t.index, ir.I64, true), target.IndexScale(t.size)
	if t.size != scale {
		index = b.Binary(ir.OpMul, 0, index, ir.ConstInt(ir.I64, t.size/scale))
	}
	return b.GEP(0, ir.Int(int(8*scale)), pointer, index)
}
