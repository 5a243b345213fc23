package loop

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// LICM, loop-invariant code motion, moves what every iteration would compute alike
// to before the loop, and keeps a variable in memory that nothing else touches in a register:
//
//	do *sum += a[i] * (x + y); while (++i < n);
//	=>   t = x + y; s = *sum; do s += a[i] * t; while (++i < n); *sum = s;
//
// What may trap is moved only if the first iteration was certain to run it.
type LICM struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

// aliasBudget bounds the alias queries for one loop.
const aliasBudget = 10000

func (LICM) Name() string { return "licm" }

type motion struct {
	loop     *pass.Loop
	aa       *analysis.Aliases
	end      *ir.Value   // of the preheader
	accesses []*ir.Value // what may read or write memory, or leave it to be read elsewhere
	writers  []*ir.Value
	certain  []*ir.Value // the loads and stores that run before the loop can be left
	// hasActed says that the walk has passed an effect that stays in the loop.
	hasActed bool
	budget   int
	moved    int
}

func (p LICM) Run(l *pass.Loop, am *pass.LoopAnalyses) pass.Preserved {
	if l.Preheader() == nil || l.Latch() == nil {
		return pass.PreserveAll()
	}
	m := motion{loop: l, aa: p.Aliases.Result(l.Func, am.Function()), end: l.Preheader().Terminator(), budget: aliasBudget}
	spine, beforeExit := Spine(l)
	for v := range Instrs(l) {
		if v.MayWrite() {
			m.writers = append(m.writers, v)
		}
		if v.MayWrite() || v.MayRead() || !v.AlwaysContinues() {
			m.accesses = append(m.accesses, v)
		}
	}
	m.hoistAll(spine[:beforeExit], am)
	promoted := m.promoteAll()
	if promoted > 0 && (len(l.Children) > 0 || !exitsToParent(l)) {
		closeNest(l, am.Function())
	}
	am.Count("instructions hoisted", m.moved)
	am.Count("memory locations promoted", promoted)
	return pass.PreserveIf(m.moved+promoted > 0, analysis.CFG, p.Aliases)
}

// hoistAll hoists what it can. certainBlocks are those that every path passes before the loop's first exit.
func (m *motion) hoistAll(certainBlocks []*ir.Block, am *pass.LoopAnalyses) {
	// The blocks are in topological order, so whatever could hold up the first iteration on its way to an instruction is met before it.
	continues := true
	for _, b := range m.loop.Blocks {
		onSpine := len(certainBlocks) > 0 && certainBlocks[0] == b
		if onSpine {
			certainBlocks = certainBlocks[1:]
		}
		isInner := m.loop.Forest().LoopOf(b) != m.loop
		for v := range b.Instrs() {
			certain := onSpine && continues
			continues = continues && m.goesOn(v, isInner)
			if !isInner && m.canHoist(v, certain) {
				m.hoist(v, certain, am)
				continue
			}
			m.hasActed = m.hasActed || v.HasSideEffects() && !v.Op.IsTerminator()
			if !isInner && (m.regroup(v) || m.joinLimits(v)) {
				m.moved++
			}
			if certain && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
				m.certain = append(m.certain, v)
			}
		}
	}
}

// goesOn reports whether v cannot keep an iteration from its end, other than by a branch out of the loop.
func (m *motion) goesOn(v *ir.Value, inInnerLoop bool) bool {
	l, b := m.loop, v.Block()
	switch {
	case inInnerLoop && !v.IsSimple():
		return false // it may wait for ever for another thread
	case !v.Op.IsTerminator():
		return v.AlwaysContinues()
	case v.Op.IsCall():
		return false
	}
	closesInnerCycle := slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool {
		return succ != l.Header && l.Contains(succ) && l.Position(succ) <= l.Position(b)
	})
	return !closesInnerCycle || inInnerLoop && v.Has(ir.MustProgress)
}

func (m *motion) hoist(v *ir.Value, certain bool, am *pass.LoopAnalyses) {
	if !certain {
		edit.Speculate(v)
	}
	v.MoveBefore(m.end)
	m.moved++
	if v.Op == ir.OpLoad {
		am.Publish(func() any { return pass.Remark{Loc: v.Loc, Message: "hoisting load"} })
	}
}

func (m *motion) canHoist(v *ir.Value, certain bool) bool {
	if !v.Op.IsPure() && !v.Op.IsBinary() && v.Op != ir.OpLoad && v.Op != ir.OpCall {
		return false
	}
	for _, arg := range v.Args() {
		if !m.loop.IsInvariant(arg) {
			return false
		}
	}
	switch v.Op {
	case ir.OpLoad:
		return v.IsSimple() && (certain || analysis.IsSafeToLoad(v)) && !m.mayBeWritten(analysis.LocationOf(v))
	case ir.OpCall:
		// A call that may not return must not pass an effect that comes before it in the first iteration.
		// If it does return, it would do so again in each later one.
		return certain && (v.AlwaysContinues() || !m.hasActed) && edit.IsRepeatable(v) && !m.readsWritten(v)
	}
	return certain || v.IsSpeculatable()
}

func (m *motion) mayBeWritten(loc analysis.Location) bool {
	return slices.ContainsFunc(m.writers, func(w *ir.Value) bool {
		m.budget--
		return m.budget < 0 || m.aa.MayWrite(w, loc)
	})
}

// readsWritten reports whether a call may read what the loop writes.
func (m *motion) readsWritten(call *ir.Value) bool {
	return call.MayRead() && slices.ContainsFunc(m.writers, func(w *ir.Value) bool {
		m.budget--
		return m.budget < 0 || w.Op != ir.OpStore || !w.IsSimple() || m.aa.MayRead(call, analysis.LocationOf(w))
	})
}

// regroup brings together the invariant operands of two steps of an address, and hoists that part.
func (m *motion) regroup(v *ir.Value) bool {
	if !isIndexing(v) || v.Arg(1).IsConst() {
		return false
	}
	l, base, index := m.loop, v.Arg(0), v.Arg(1)
	rest, amount, scale := match.Increment(l, index)
	addsInvariant := rest != nil && scale == 1 && !amount.IsConst()
	isInnerStep := isIndexing(base) && base.HasOneUse() && l.Forest().LoopOf(base.Block()) == l
	switch {
	case l.IsInvariant(base) && addsInvariant && onlyIndexes(index):
		// p + (i + row)   =>   (p + row) + i
		v.SetArg(0, ir.Before(m.end).GEP(0, v.ElemType, base, amount))
		v.SetArg(1, rest)
		if !index.HasUses() {
			index.Erase()
		}
	case l.IsInvariant(index) && isInnerStep && l.IsInvariant(base.Arg(0)):
		// (p + i) + row   =>   (p + row) + i
		v.SetArg(0, ir.Before(m.end).GEP(0, v.ElemType, base.Arg(0), index))
		v.SetArg(1, base.Arg(1))
		v.ElemType = base.ElemType
		base.Erase()
	default:
		return false
	}
	v.Flags = 0 // p + row may be outside the object
	return true
}

// isIndexing reports whether v adds one 64-bit index to a pointer.
func isIndexing(v *ir.Value) bool {
	return v.Op == ir.OpGEP && v.NumArgs() == 2 && v.Type == ir.Ptr && v.Arg(1).Type == ir.I64
}

// joinLimits turns "i < a && i < b" into "i < min(a, b)", with the minimum before the loop.
func (m *motion) joinLimits(v *ir.Value) bool {
	x, y, isBoth := match.Conjuncts(v, true)
	if !isBoth || !m.isLimitTest(x) || !m.isLimitTest(y) || x.Pred != y.Pred || x.Arg(0) != y.Arg(0) {
		return false
	}
	b := ir.Before(m.end)
	// The second limit may be poison when the first test fails.
	limit := b.Binary(match.ExtremeOp(x.Pred), 0, x.Arg(1), edit.Freeze(b, y.Arg(1)))
	x.Unbind()
	x.Flags = 0
	x.SetArg(1, limit)
	v.Replace(x)
	y.Erase()
	return true
}

// isLimitTest reports whether v, which has no other use, orders an integer of the loop with an invariant.
func (m *motion) isLimitTest(v *ir.Value) bool {
	if v.Op != ir.OpICmp || v.Pred.IsEquality() || !v.Arg(0).Type.IsInt() || !v.HasOneUse() {
		return false
	}
	return !m.loop.IsInvariant(v) && m.loop.IsInvariant(v.Arg(1))
}

func onlyIndexes(v *ir.Value) bool {
	for user := range v.Users() {
		if user.Op != ir.OpGEP {
			return false
		}
	}
	return true
}
