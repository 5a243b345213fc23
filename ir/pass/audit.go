package pass

import (
	"slices"

	"gocc/ir"
)

// A checkable is an analysis that can be computed again and compared.
type checkable interface {
	isCurrent(result, unit any, am Level) bool
}

func (a *Analysis[U, AM, R]) isCurrent(result, unit any, am Level) bool {
	cached, ok := result.(interface{ Equal(R) bool })
	return !ok || cached.Equal(a.compute(unit.(U), am.(AM)))
}

// StaleAnalysis audits what a pass claimed to preserve, and is meant for AfterPass.
// It computes again each cached analysis that the pass could have affected and
// whose result, of type R, has a method Equal(R) bool. It returns the name of
// one that now differs, or "".
func (e Event) StaleAnalysis() string {
	levels := []Level{e.level}
	switch am := e.level.(type) {
	case *ModuleAnalyses:
		for f := range am.unit.(*ir.Module).Funcs() {
			levels = append(levels, am.Function(f))
		}
	case *ComponentAnalyses:
		for _, f := range am.unit.(*Component).Funcs {
			levels = append(levels, am.Function(f))
		}
	case *LoopAnalyses:
		levels = []Level{am.function}
	}
	for _, am := range levels {
		for _, cached := range slices.Clone(am.core().entries) {
			if cached.valid() && !cached.key.(checkable).isCurrent(cached.result, am.core().unit, am) {
				return cached.key.Name()
			}
		}
	}
	return ""
}

// Equal reports whether two forests of one function have the same loops with the same blocks.
func (f *LoopForest) Equal(other *LoopForest) bool {
	if len(f.Loops) != len(other.Loops) {
		return false
	}
	header := func(l *Loop) *ir.Block {
		if l == nil {
			return nil
		}
		return l.Header
	}
	for _, l := range f.Loops {
		twin := other.LoopOf(l.Header)
		if header(twin) != l.Header || header(twin.Parent) != header(l.Parent) || twin.Depth != l.Depth || len(twin.Blocks) != len(l.Blocks) ||
			slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return !twin.Contains(b) }) {
			return false
		}
	}
	return true
}
