package cfg

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

const (
	// speculationBudget is what the arms of a branch and the selects that replace
	// it may cost, in simple instructions. A mispredicted branch costs far more,
	// but most branches are predicted well.
	speculationBudget = 5
	// conditionBudget is the same for the second of two conditions that are joined.
	conditionBudget = 2
	// predictableRatio is the ratio of weights from which a branch beats a select.
	predictableRatio = 100
	tooCostly        = 1 << 16
)

func isPredictable(branch *ir.Value) bool {
	w := branch.Weights()
	return w != nil && uint64(max(w[0], w[1])) > predictableRatio*uint64(min(w[0], w[1]))
}

// speculationCost returns the cost of running v where it may not be needed.
func speculationCost(v *ir.Value) int {
	switch {
	case v.Op == ir.OpLoad && analysis.IsSafeToLoad(v):
		return 1
	case !v.IsSpeculatable() || v.Type.Scalar().Bits > 64:
		return tooCostly
	case v.Op == ir.OpGEP && !v.Arg(v.NumArgs()-1).IsConst(), v.Op == ir.OpSMin, v.Op == ir.OpSMax, v.Op == ir.OpUMin, v.Op == ir.OpUMax:
		return 1
	case v.Type.IsFloat():
		return 2 * analysis.GenericTarget{}.Cost(v.Op, v.Type, v.Type)
	}
	return analysis.GenericTarget{}.Cost(v.Op, v.Type.Scalar(), v.Type.Scalar())
}

// bodyCost returns the cost of speculating all of b but its terminator and skip, or something over limit.
func bodyCost(b *ir.Block, skip *ir.Value, limit int) (cost int) {
	for v := b.First(); v.Next() != nil && cost <= limit; v = v.Next() {
		if v != skip {
			cost += speculationCost(v)
		}
	}
	return cost
}

func hoistBody(b *ir.Block, before *ir.Value) {
	for b.First() != b.Terminator() {
		edit.Speculate(b.First())
		b.First().MoveBefore(before)
	}
}

// armTarget returns where arm leads, if it is a straight piece of code on one edge of a branch, or else nil.
func armTarget(arm *ir.Block) *ir.Block {
	if len(arm.Preds()) != 1 || arm.IsAddressTaken() {
		return nil
	}
	return edit.OnlySucc(arm)
}

// A fork is a triangle or a diamond: a branch whose two edges soon meet again.
type fork struct {
	top, join *ir.Block
	arms      [2]*ir.Block // nil for the edge of a triangle that leads straight to join
	slots     [2]int       // where each side arrives among join's predecessors
	// store, if not nil, ends a triangle's arm, and overwrites the value stored that top has just put there.
	store, stored *ir.Value
}

func forkAt(b *ir.Block) (f fork, ok bool) {
	f = fork{top: b, arms: [2]*ir.Block(b.Succs())}
	switch left, right := armTarget(f.arms[0]), armTarget(f.arms[1]); {
	case left == f.arms[1]:
		f.join, f.arms[1] = left, nil
	case right == f.arms[0]:
		f.join, f.arms[0] = right, nil
	case left == right && left != nil:
		f.join = left
	default:
		return f, false
	}
	for i, arm := range f.arms {
		if arm == nil {
			f.slots[i] = b.SuccSlot(i)
			f.store, f.stored = overwritingStore(f.arms[1-i], b)
		} else {
			f.slots[i] = arm.SuccSlot(0)
		}
	}
	return f, true
}

// cost returns what it takes to run both arms and select. It is prohibitive if one has an effect or may trap.
func (f fork) cost() (cost int) {
	for _, arm := range f.arms {
		if arm != nil {
			cost += bodyCost(arm, f.store, speculationBudget)
		}
	}
	for phi := range f.join.Phis() {
		if phi.Arg(f.slots[0]) != phi.Arg(f.slots[1]) {
			cost += selectCost(phi.Type)
		}
	}
	if f.store != nil {
		cost += selectCost(f.stored.Type)
	}
	return cost
}

// choose selects, before the instruction at, the value of the side that the branch would
// take. An arm may compute poison when it is not taken, which a select does not pass on.
func (f fork) choose(at, x, y *ir.Value) *ir.Value {
	if x == y {
		return x
	}
	branch := f.top.Terminator()
	choice := ir.Before(at).Select(branch.Arg(0), x, y)
	if choice.IsInstr() {
		choice.SetWeights(branch.Weights())
	}
	return choice
}

// isBetterThreaded reports whether the side that is taken decides the branch that ends the join, as when clang
// notes where to go after a scope's cleanups. Threading then needs no select for the values that come along.
func (f fork) isBetterThreaded() bool {
	branch := f.join.Terminator()
	if branch.Op != ir.OpCondBr && branch.Op != ir.OpSwitch {
		return false
	}
	flag := branch.Arg(0)
	if testsForConstant(flag) {
		flag = flag.Arg(0)
	}
	if flag.Op != ir.OpPhi || flag.Block() != f.join || !flag.Arg(f.slots[0]).IsConst() || !flag.Arg(f.slots[1]).IsConst() {
		return false
	}
	for phi := range f.join.Phis() {
		if phi != flag && phi.Arg(f.slots[0]) != phi.Arg(f.slots[1]) {
			return isCheapToCopy(f.join)
		}
	}
	return false
}

// speculate turns a fork that starts at b into straight code and selects.
func (s *simplifier) speculate(b *ir.Block) bool {
	f, ok := forkAt(b)
	if !ok || !s.late && !s.isHeader(f.join) && f.isBetterThreaded() {
		return false
	}
	branch := b.Terminator()
	if cost := f.cost(); cost > speculationBudget || cost > 1 && isPredictable(branch) {
		return false
	}
	var flags ir.Flags // of the edges into join
	for _, arm := range f.arms {
		if arm == nil {
			flags |= branch.Flags
		} else {
			flags |= arm.Terminator().Flags
			hoistBody(arm, branch)
		}
	}
	if f.store != nil && f.arms[0] != nil {
		f.store.SetArg(0, f.choose(f.store, f.store.Arg(0), f.stored))
	} else if f.store != nil {
		f.store.SetArg(0, f.choose(f.store, f.stored, f.store.Arg(0)))
	}
	var merged []*ir.Value
	for phi := range f.join.Phis() {
		merged = append(merged, f.choose(branch, phi.Arg(f.slots[0]), phi.Arg(f.slots[1])))
	}
	cond := branch.Arg(0)
	edit.Reterminate(b).Br(f.join).Flags = flags & ir.LoopFlags
	edit.SetPhiOperands(b, 0, merged)
	for _, arm := range f.arms {
		if arm != nil {
			arm.Erase()
		}
	}
	edit.EraseIfDead(cond)
	return true
}

func selectCost(t *ir.Type) int {
	switch {
	case t.IsAggregate() || t.Scalar().Bits > 64:
		return tooCostly
	case t.IsVector(): // the condition must first be spread over the lanes
		return 3
	case t.IsFloat():
		return 2
	}
	return 1
}

// overwritingStore finds a store that ends arm and repeats one near the end of
// its predecessor. It can run always, if it then stores the earlier value again.
func overwritingStore(arm, pred *ir.Block) (store, earlier *ir.Value) {
	const window = 10
	store = arm.Terminator().Prev()
	if store == nil || store.Op != ir.OpStore || !store.IsSimple() {
		return nil, nil
	}
	for v, n := pred.Terminator().Prev(), 0; v != nil && n < window; v, n = v.Prev(), n+1 {
		if !v.MayWrite() {
			continue
		}
		// The earlier store shows that this one adds no trap and no race, and that it changes no effective type.
		isSamePlace := v.Op == ir.OpStore && v.Pointer() == store.Pointer() && v.AccessType() == store.AccessType()
		if isSamePlace && v.IsSimple() && v.AliasTag() == store.AliasTag() && v.Align() >= store.Align() {
			return store, v.Arg(0)
		}
		break
	}
	return nil, nil
}

// joinConditions makes one branch of b's and that of a successor, if they share a target.
func joinConditions(b *ir.Block) bool {
	return !isPredictable(b.Terminator()) && (joinCondition(b, 0, conditionBudget) || joinCondition(b, 1, conditionBudget))
}

func joinCondition(b *ir.Block, edge, budget int) bool {
	second, shared := b.Succs()[edge], b.Succs()[1-edge]
	branch, inner := b.Terminator(), second.Terminator()
	if inner.Op != ir.OpCondBr || len(second.Preds()) != 1 || second.IsAddressTaken() || second == b {
		return false
	}
	sharedEdge := 0
	if second.Succs()[1] == shared {
		sharedEdge = 1
	}
	other := second.Succs()[1-sharedEdge]
	if second.Succs()[sharedEdge] != shared || other == shared || bodyCost(second, nil, budget) > budget {
		return false
	}
	for phi := range shared.Phis() {
		if phi.Arg(b.SuccSlot(1-edge)) != phi.Arg(second.SuccSlot(sharedEdge)) {
			return false
		}
	}
	hoistBody(second, branch)
	build, cond := ir.Before(branch), inner.Arg(0)
	if sharedEdge == edge {
		cond = build.Not(cond)
	}
	// Not and or or: the second condition may be poison when the first decides.
	if edge == 0 {
		cond = build.Select(branch.Arg(0), cond, ir.ConstBool(false))
	} else {
		cond = build.Select(branch.Arg(0), ir.ConstBool(true), cond)
	}
	branch.SetArg(0, cond)
	branch.SetWeights(joinedWeights(branch, edge, inner, 1-sharedEdge))
	edit.TakeLoopFlags(branch, inner)
	edit.Redirect(b, edge, other, edit.PhiOperands(second, 1-sharedEdge))
	second.Erase()
	return true
}

// joinedWeights returns the weights of a branch that takes edge when outer takes it and inner takes innerEdge.
func joinedWeights(outer *ir.Value, edge int, inner *ir.Value, innerEdge int) []uint32 {
	if outer.Weights() == nil && inner.Weights() == nil {
		return nil
	}
	const total = 1 << 20
	share := func(branch *ir.Value, i int) float64 {
		if w := branch.Weights(); w != nil {
			return (float64(w[i]) + 1) / (float64(w[0]) + float64(w[1]) + 2)
		}
		return 0.5
	}
	weights := make([]uint32, 2)
	weights[edge] = uint32(total * share(outer, edge) * share(inner, innerEdge))
	weights[1-edge] = total - weights[edge]
	return weights
}

// Flatten joins the branches of && and || into one, at a higher price than [Simplify] pays.
type Flatten struct{ pass.Parallel }

func (Flatten) Name() string { return "flatten-cfg" }

func (Flatten) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	const budget = 4 * conditionBudget
	changed := f.RemoveUnreachable()
	for b := range f.Blocks() {
		for b.Terminator().Op == ir.OpCondBr && b.Succs()[0] != b.Succs()[1] {
			if !joinCondition(b, 0, budget) && !joinCondition(b, 1, budget) {
				break
			}
			changed = true
		}
	}
	return pass.PreserveIf(changed)
}
