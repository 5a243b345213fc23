package loop

import (
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Peel copies the first iterations of a small loop to before it, where only those keep it from being regular:
//
//	for (i = 0, last = n - 1; i < n; last = i++) a[i] = b[i] + b[last];
//	=>   a[0] = b[0] + b[n - 1]; for (i = 1; i < n; i++) a[i] = b[i] + b[i - 1];
//
// A copy keeps every exit, so it does just what its iteration did.
type Peel struct{ pass.Parallel }

const (
	maxPeeled     = 2
	maxPeeledSize = 40
)

func (Peel) Name() string { return "loop-peel" }

func (Peel) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	loops, changed := Innermost(f, am)
	peeled := 0
	for _, l := range loops {
		n := irregularIterations(l)
		if n == 0 {
			continue
		}
		Remark(&am.Analyses, l, false, fmt.Sprintf("peeled loop by %d iterations", n))
		for range n {
			peelOne(l)
		}
		peeled++
	}
	am.Count("loops peeled", peeled)
	if peeled > 0 {
		return pass.PreserveNone()
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// irregularIterations returns how many iterations are worth peeling.
func irregularIterations(l *pass.Loop) (n int) {
	if _, small := size(l, maxPeeledSize); !small || len(l.Blocks) > 1 || !IsClosed(l) || l.Header.Terminator().Has(ir.NoUnroll) {
		return 0
	}
	if _, counted := RotatedCount(l); !counted {
		return 0
	}
	for phi := range l.Header.Phis() {
		if lag := lagOf(l, phi); lag <= maxPeeled && isIndex(l, phi) {
			n = max(n, lag)
		}
	}
	if n == 0 && overwritesItsInputOnce(l) {
		return 1
	}
	return n
}

// lagOf returns after how many iterations v evolves evenly, or more than maxPeeled.
func lagOf(l *pass.Loop, v *ir.Value) (lag int) {
	for ; lag <= maxPeeled; lag++ {
		if _, affine := analysis.EvolutionOf(l, v); affine {
			break
		}
		_, v = match.LoopOperands(l, v)
		if v == nil { // it is no phi of the header, so peeling would not change it
			return maxPeeled + 1
		}
	}
	return lag
}

// isIndex reports whether the loop makes an address of v.
func isIndex(l *pass.Loop, v *ir.Value) bool {
	for user := range v.Users() {
		if l.Contains(user.Block()) && (user.Op == ir.OpGEP || user.Op.IsCast() && isIndex(l, user)) {
			return true
		}
	}
	return false
}

// overwritesItsInputOnce reports whether the loop keeps loading the element that its first iteration stores to, as in a[i] /= a[0].
func overwritesItsInputOnce(l *pass.Loop) bool {
	var firstStored, loaded []analysis.Sum
	for v := range Instrs(l) {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore {
			continue
		}
		switch e, affine := analysis.EvolutionOf(l, v.Pointer()); {
		case !affine:
		case v.Op == ir.OpLoad && e.Step.IsZero():
			loaded = append(loaded, e.Start)
		case v.Op == ir.OpStore && !e.Step.IsZero():
			firstStored = append(firstStored, e.Start)
		}
	}
	return slices.ContainsFunc(loaded, func(address analysis.Sum) bool { return slices.ContainsFunc(firstStored, address.Equal) })
}

// peelOne peels a closed loop whose latch has a choice, and gives it a new preheader.
func peelOne(l *pass.Loop) {
	preheader := l.Preheader()
	it := copyIteration(l, edit.PhiOperands(preheader, 0), preheader)
	latch, back := it.Block(l.Latch()), slices.Index(l.Latch().Succs(), l.Header)
	latch.Terminator().Flags &^= ir.LoopFlags
	preheader.SetSucc(0, it.Block(l.Header))
	edit.Redirect(latch, back, l.Header, it.next)
	for _, b := range l.Blocks {
		l.Parent.AddBlock(it.Block(b))
	}
	l.Parent.AddBlock(latch.SplitEdge(back, "peeled"))
}
