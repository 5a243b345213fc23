package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

const (
	// minAlternatives is how many equality tests it takes for a switch, which the back end can make a bit test, to pay.
	minAlternatives = 3
	maxAlternatives = 64
)

// takeCaseAsDefault makes a two-way branch of a switch with two cases, whose default is never reached.
func takeCaseAsDefault(b *ir.Block) bool {
	const last = 2
	succs := b.Succs()
	if b.Terminator().Op != ir.OpSwitch || len(succs) != last+1 || !isUnreachable(succs[0]) || isUnreachable(succs[last]) {
		return false
	}
	edit.Redirect(b, 0, succs[last], edit.PhiOperands(b, last))
	return true
}

func dropDefaultCases(b *ir.Block) (changed bool) {
	sw := b.Terminator()
	odds := edit.Odds(sw)
	for i := len(b.Succs()) - 1; i > 0; i-- {
		if b.Succs()[i] != b.Succs()[0] {
			continue
		}
		sw.RemoveSucc(i)
		if last := len(odds) - 1; odds != nil {
			odds[0] += odds[i]
			odds[i] = odds[last] // as the last case takes its place
			odds = odds[:last]
		}
		changed = true
	}
	if changed && odds != nil {
		edit.SetOdds(sw, odds...)
	}
	return len(b.Succs()) == 1 && edit.FoldBranch(b) || changed
}

// caseBounds returns the least and greatest case of a switch on at most 64 bits, as signed numbers.
func caseBounds(sw *ir.Value) (low, high int64) {
	low, high = sw.Arg(1).Int(), sw.Arg(1).Int()
	for i := 2; i < sw.NumArgs(); i++ {
		low, high = min(low, sw.Arg(i).Int()), max(high, sw.Arg(i).Int())
	}
	return low, high
}

// switchToRangeTest replaces a switch whose cases are consecutive and share a target by a comparison.
func switchToRangeTest(b *ir.Block) bool {
	sw, succs := b.Terminator(), b.Succs()
	x, cases := sw.Arg(0), len(succs)-1
	if x.Type.Bits > 64 || slices.ContainsFunc(succs[1:], func(succ *ir.Block) bool { return succ != succs[1] }) {
		return false
	}
	low, high := caseBounds(sw)
	if uint64(high-low) != uint64(cases-1) {
		return false
	}
	inside, outside, odds := succs[1], succs[0], edit.Odds(sw)
	insideOperands, outsideOperands := edit.PhiOperands(b, 1), edit.PhiOperands(b, 0)
	build := edit.Reterminate(b)
	var cond *ir.Value
	if cases == 1 {
		cond = build.Cmp(ir.EQ, x, ir.ConstInt(x.Type, low))
	} else {
		cond = build.Cmp(ir.ULE, build.Binary(ir.OpAdd, 0, x, ir.ConstInt(x.Type, -low)), ir.ConstInt(x.Type, high-low))
	}
	branch := build.CondBr(cond, inside, outside)
	if odds != nil {
		edit.SetOdds(branch, 1-odds[0], odds[0])
	}
	edit.SetPhiOperands(b, 0, insideOperands)
	edit.SetPhiOperands(b, 1, outsideOperands)
	return true
}

// alternatives collects the constants of "x == a || x == b || ..." if equal is true, and of its negation if not.
type alternatives struct {
	x         *ir.Value
	equal     bool
	constants []*ir.Value
}

func (a *alternatives) collect(cond *ir.Value) bool {
	if len(a.constants) >= maxAlternatives || !cond.HasOneUse() {
		return false
	}
	if left, right, ok := match.Conjuncts(cond, !a.equal); ok {
		return a.collect(right) && a.collect(left)
	}
	// All test one value, so if any is poison then the first is, and the branch was undefined too.
	if !testsForConstant(cond) || (cond.Pred == ir.EQ) != a.equal || a.x != nil && a.x != cond.Arg(0) {
		return false
	}
	a.x = cond.Arg(0)
	if !slices.Contains(a.constants, cond.Arg(1)) {
		a.constants = append(a.constants, cond.Arg(1))
	}
	return true
}

// switchOnAlternatives replaces a branch on many equality tests of one value by a switch.
func switchOnAlternatives(b *ir.Block) bool {
	cond := b.Terminator().Arg(0)
	if cond.Op == ir.OpICmp {
		return false
	}
	for edge := range 2 {
		if a := (alternatives{equal: edge == 0}); a.collect(cond) && len(a.constants) >= minAlternatives {
			target, otherwise := b.Succs()[edge], b.Succs()[1-edge]
			operands, otherOperands := edit.PhiOperands(b, edge), edit.PhiOperands(b, 1-edge)
			odds := edit.Odds(b.Terminator())
			sw := edit.Reterminate(b).Switch(a.x, otherwise)
			edit.SetPhiOperands(b, 0, otherOperands)
			for _, c := range slices.Backward(a.constants) {
				sw.AddCase(c, target)
				edit.SetPhiOperands(b, sw.NumArgs()-1, operands)
			}
			if n := len(a.constants); odds != nil {
				each := slices.Repeat([]float64{odds[edge] / float64(n)}, n)
				edit.SetOdds(sw, slices.Insert(each, 0, odds[1-edge])...)
			}
			edit.EraseIfDead(cond)
			return true
		}
	}
	return false
}

// equalityTest matches a branch on "x == c" or "x != c" that nothing else uses, and returns the edge on which they are equal.
func equalityTest(branch *ir.Value) (x, c *ir.Value, edge int) {
	// A programmer who says what to expect has chosen the order of the tests.
	if branch.Op != ir.OpCondBr || branch.Weights() != nil && !edit.IsProfiled(branch.Block().Func) {
		return nil, nil, 0
	}
	cond := branch.Arg(0)
	if !testsForConstant(cond) || !cond.HasOneUse() {
		return nil, nil, 0
	}
	if cond.Pred == ir.NE {
		edge = 1
	}
	return cond.Arg(0), cond.Arg(1), edge
}

// testsForConstant reports whether cond tests if an integer is, or is not, a constant.
func testsForConstant(cond *ir.Value) bool {
	return cond.Op == ir.OpICmp && cond.Pred.IsEquality() && cond.Arg(0).Type.IsInt() && cond.Arg(1).Op == ir.OpConstInt
}

// onlyTests matches a block that does nothing but test whether x is a constant.
func onlyTests(b *ir.Block, x *ir.Value) (c *ir.Value, edge int, ok bool) {
	tested, c, edge := equalityTest(b.Terminator())
	if tested != x || len(b.Preds()) != 1 || b.IsAddressTaken() {
		return c, edge, false
	}
	return c, edge, b.First() == b.Terminator().Arg(0) && b.First().Next() == b.Terminator()
}

// extendSwitch adds to b's switch a test of the same value that its default leads to.
// A long enough chain of else-ifs that starts at b becomes a switch first.
func extendSwitch(b *ir.Block) (changed bool) {
	if b.Terminator().Op == ir.OpCondBr {
		return startSwitch(b)
	}
	sw := b.Terminator()
	var cases map[*ir.Value]bool
	odds := edit.Odds(sw)
	defer func() {
		if changed && odds != nil {
			edit.SetOdds(sw, odds...)
		}
	}()
	for {
		next := b.Succs()[0]
		c, edge, ok := onlyTests(next, sw.Arg(0))
		if !ok || !canAbsorb(b, next) {
			return changed
		}
		if cases == nil {
			cases = map[*ir.Value]bool{}
			for _, old := range sw.Args() {
				cases[old] = true
			}
		}
		if cases[c] {
			return changed
		}
		cases[c], changed = true, true
		if odds != nil {
			share := 0.5
			if own := edit.Odds(next.Terminator()); own != nil {
				share = own[edge]
			}
			odds = append(odds, odds[0]*share)
			odds[0] *= 1 - share
		}
		sw.AddCase(c, next.Succs()[edge])
		edit.SetPhiOperands(b, sw.NumArgs()-1, edit.PhiOperands(next, edge))
		edit.Redirect(b, 0, next.Succs()[1-edge], edit.PhiOperands(next, 1-edge))
		next.Erase()
	}
}

// canAbsorb reports whether b can take over the edges of next without giving a phi two values from b.
func canAbsorb(b, next *ir.Block) bool {
	for i, succ := range next.Succs() {
		if !succ.HasPhis() {
			continue
		}
		if direct := succ.PredIndex(b); direct >= 0 {
			for phi := range succ.Phis() {
				if phi.Arg(direct) != phi.Arg(next.SuccSlot(i)) {
					return false
				}
			}
		}
	}
	return true
}

func startSwitch(b *ir.Block) bool {
	x, c, edge := equalityTest(b.Terminator())
	if x == nil {
		return false
	}
	next := b.Succs()[1-edge]
	if second, _, ok := onlyTests(next, x); !ok || second == c || !canAbsorb(b, next) {
		return false
	}
	for link, n := next, 1; n < minAlternatives; n++ {
		_, equal, ok := onlyTests(link, x)
		if !ok {
			return false
		}
		link = link.Succs()[1-equal]
	}
	cond, target, operands := b.Terminator().Arg(0), b.Succs()[edge], edit.PhiOperands(b, edge)
	odds := edit.Odds(b.Terminator())
	sw := edit.Reterminate(b).Switch(x, next)
	sw.AddCase(c, target)
	if odds != nil {
		edit.SetOdds(sw, odds[1-edge], odds[edge])
	}
	edit.SetPhiOperands(b, 1, operands)
	cond.Erase()
	return extendSwitch(b)
}
