package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// JumpThreading lets an edge on which the outcome of the next branch is known skip that branch:
//
//	a: br label %join
//	join: %c = phi i1 [ true, %a ], [ %x, %b ]   =>   a: br label %yes
//	br i1 %c, label %yes, label %no
//
// The edge gets its own copy of what the skipped block computes. Loop headers are
// left alone, since threading through one would give the loop a second entry.
type JumpThreading struct {
	pass.Parallel
	pass.Idempotent
}

const (
	// maxThreadedInstrs is the size of the largest block that is copied.
	maxThreadedInstrs = 6
	// maxFactDistance is how many branches back a deciding condition is looked for.
	maxFactDistance = 4
	maxOperandDepth = 3
	threadingSweeps = 4
	// maxThreadedPhis bounds the work of repairing SSA form after one block is copied.
	maxThreadedPhis = 32
)

func (JumpThreading) Name() string { return "jump-threading" }

func (JumpThreading) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	headers, changed := edit.Prune(f)
	for range threadingSweeps {
		threaded, runs := 0, trafficOf(f, am, changed)
		for b := range f.Blocks() {
			if int(b.ID) < len(headers) && !headers[b.ID] {
				// A loop's exit block often holds just the phi that the next block tests.
				for b.HasPhis() && edit.CanMergeSucc(b) {
					b.MergeSucc()
					changed = true
				}
				threaded += threadThrough(b, &runs)
			}
		}
		if threaded == 0 {
			break
		}
		am.Count("jumps threaded", threaded)
		headers, _ = edit.Prune(f)
		changed = true
	}
	return pass.PreserveIf(changed)
}

// threadThrough threads the edges into b that can be, and returns how many there were.
func threadThrough(b *ir.Block, runs *traffic) (threaded int) {
	terminator := b.Terminator()
	if terminator.Op != ir.OpCondBr && terminator.Op != ir.OpSwitch || len(b.Preds()) < 2 || !isCheapToCopy(b) {
		return 0
	}
	var outcomes map[*ir.Block]int
	var edges []int
	for slot, pred := range b.Preds() {
		if op := pred.Terminator().Op; op == ir.OpIndirectBr || op.IsCall() {
			continue
		}
		if c := (incoming{b, slot}).evaluate(terminator.Arg(0), 0); c != nil && (len(pred.Succs()) < 2 || countEdges(pred, b) == 1) {
			if edge := edit.TakenEdge(terminator, c); edge >= 0 {
				if outcomes == nil {
					outcomes = map[*ir.Block]int{}
				}
				outcomes[pred] = edge + 1
				edges = append(edges, edge)
			}
		}
	}
	if edges == nil || feedsItself(b) {
		return 0
	}
	slices.Sort(edges)
	for _, edge := range slices.Compact(edges) {
		pick := func(pred *ir.Block) bool { return outcomes[pred] == edge+1 }
		if !slices.ContainsFunc(b.Preds(), func(pred *ir.Block) bool { return !pick(pred) }) {
			edit.KeepEdge(b, edge)
			break
		}
		from := b.SplitPreds(b.Name, pick)
		runs.divert(from, b, edge)
		thread(from, b, edge)
	}
	return len(edges)
}

// feedsItself reports whether a phi of b has an operand from b, which earlier threading can bring about in a cycle with several entries.
func feedsItself(b *ir.Block) bool {
	for phi := range b.Phis() {
		if usesBlock(phi, b) {
			return true
		}
	}
	return false
}

func countEdges(from, to *ir.Block) (n int) {
	list, other := from.Succs(), to
	if len(to.Preds()) < len(list) {
		list, other = to.Preds(), from
	}
	for _, b := range list {
		if b == other {
			n++
		}
	}
	return n
}

func isCheapToCopy(b *ir.Block) bool {
	cost, phis := 0, 0
	for v := b.First(); v.Next() != nil && cost <= maxThreadedInstrs; v = v.Next() {
		switch {
		case !edit.CanDuplicate(v):
			return false
		case v.Op == ir.OpPhi:
			phis++
		case v.Op == ir.OpCall:
			cost += 4
		case v.Op != ir.OpLifetimeStart && v.Op != ir.OpLifetimeEnd && v != b.Terminator().Arg(0):
			cost++
		}
	}
	return cost <= maxThreadedInstrs && phis <= maxThreadedPhis
}

// thread makes from, which only branches to b, do b's work and go on along b's outgoing edge.
func thread(from, b *ir.Block, edge int) {
	copied := edit.CopyInto(from, b)
	edit.Redirect(from, 0, b.Succs()[edge], copied.All(edit.PhiOperands(b, edge)))
	from.Terminator().Flags = b.Terminator().Flags & ir.LoopFlags &^ edit.LoopPromises // as in edit.KeepEdge
	copied.Repair()
}

// An incoming is an edge into a block that heads no loop.
type incoming struct {
	block *ir.Block
	slot  int
}

// evaluate returns the constant that v is after control has come by the edge, or nil.
func (e incoming) evaluate(v *ir.Value, depth int) *ir.Value {
	if v.Block() != e.block || v.Op == ir.OpPhi {
		return e.known(edit.OnEdge(v, e.block, e.slot))
	}
	if depth >= maxOperandDepth || !v.Op.IsPure() || v.NumArgs() > 3 {
		return nil
	}
	onlyBranches := v.HasOneUse() && v.FirstUse().User() == e.block.Terminator()
	if v.Op == ir.OpFreeze && v.Arg(0).Op != ir.OpPhi && !onlyBranches {
		return nil // the operand is known only unless it is poison, and the other users must agree with the branch even then
	}
	for _, decisive := range [2]bool{false, true} {
		if x, y, ok := match.Conjuncts(v, !decisive); ok {
			x, y = e.evaluate(x, depth+1), e.evaluate(y, depth+1)
			if want := ir.ConstBool(decisive); x == want || y == want {
				return want
			} else if x == y {
				return x
			}
			return nil
		}
	}
	if v.Op == ir.OpICmp && v.Type == ir.I1 {
		if c := e.compare(v.Pred, edit.OnEdge(v.Arg(0), e.block, e.slot), edit.OnEdge(v.Arg(1), e.block, e.slot)); c != nil {
			return c
		}
	}
	var args [3]*ir.Value
	for i, arg := range v.Args() {
		args[i] = e.evaluate(arg, depth+1)
		if args[i] == nil {
			return nil
		}
	}
	return v.FoldWith(args[:v.NumArgs()]...)
}

// branches yields the edges that control surely took just before, latest first.
func (e incoming) branches(yield func(from *ir.Block, edge int) bool) {
	b, slot := e.block, e.slot
	for range maxFactDistance {
		pred := b.Preds()[slot]
		if !yield(pred, b.PredSlot(slot)) || len(pred.Preds()) != 1 {
			return
		}
		b, slot = pred, 0
	}
}

// known returns the constant that v, which is computed before the edge, is on it, or nil.
func (e incoming) known(v *ir.Value) *ir.Value {
	if v.IsConst() {
		return v
	}
	for from, edge := range e.branches {
		switch terminator := from.Terminator(); {
		case terminator.Op == ir.OpCondBr && terminator.Arg(0) == v:
			return ir.ConstBool(edge == 0)
		case terminator.Op == ir.OpSwitch && terminator.Arg(0) == v && edge > 0:
			return terminator.Arg(edge)
		}
	}
	if v.Op == ir.OpICmp && v.Type == ir.I1 {
		return e.compare(v.Pred, v.Arg(0), v.Arg(1))
	}
	return nil
}

func (e incoming) compare(pred ir.Pred, x, y *ir.Value) *ir.Value {
	// What is known on the edge of a value that the block computes is about an earlier run of the block.
	if x.IsConst() || x.Block() == e.block || y.Block() == e.block {
		return nil
	}
	if pred.IsEquality() && y.IsZero() && analysis.IsNonZero(x) {
		return ir.ConstBool(pred == ir.NE)
	}
	for from, edge := range e.branches {
		if fact, truth := match.EdgeCondition(from, edge); fact != nil {
			if result, ok := analysis.Implies(fact, truth, pred, x, y); ok {
				return ir.ConstBool(result)
			}
		}
	}
	if y.Op == ir.OpConstInt && analysis.HasRange(x.Type) && x.Op != ir.OpLoad {
		r, limit := analysis.RangeOf(x), analysis.RangeOf(y)
		if result := r.Always(pred, limit); result || r.Always(pred.Inverse(), limit) {
			return ir.ConstBool(result)
		}
	}
	return nil
}
