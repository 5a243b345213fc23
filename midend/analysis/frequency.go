package analysis

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// Frequencies estimates how often each branch is taken and each block runs. Branches
// follow their weights, or else heuristics (Ball and Larus, "Branch Prediction for
// Free", 1993); blocks follow from those (Wu and Larus, "Static Branch Frequency and
// Program Profile Analysis", 1994).
var Frequencies = pass.NewAnalysis("block-freq", nil, computeFrequencies)

func computeFrequencies(f *ir.Func, am *pass.FunctionAnalyses) *Frequency {
	order, loops := DomTree.Result(f, am).Order, Loops.Result(f, am)
	freq := &Frequency{blocks: make([]float32, f.NumBlocks()), edges: make([][]float32, f.NumBlocks())}
	freq.predictBranches(order, loops)
	freq.propagate(order, loops)
	return freq
}

// A Frequency holds the estimates for one function.
type Frequency struct {
	blocks []float32
	edges  [][]float32
}

// Of returns how often b runs for each call of its function.
func (f *Frequency) Of(b *ir.Block) float32 { return f.blocks[b.ID] }

// Probability returns how likely the reachable block b is to leave by its edge i.
func (f *Frequency) Probability(b *ir.Block, i int) float32 { return f.edges[b.ID][i] }

// The odds of an edge, against 1 for an ordinary one.
const (
	coldOdds     = 1.0 / 2048 // towards a block that traps or calls a cold function
	loopExitOdds = 1.0 / 24
	unusualOdds  = 0.6 // that two pointers are equal, or a number is zero or negative
	// mostTrips caps a loop's estimate, and the next two a block's.
	mostTrips      = 1024
	leastFrequency = 1e-6
	mostFrequency  = 1e12
)

func (f *Frequency) predictBranches(order []*ir.Block, loops *pass.LoopForest) {
	cold, numEdges := make([]bool, len(f.blocks)), 0
	for _, b := range slices.Backward(order) {
		leadsToCold := len(b.Succs()) > 0 && !slices.ContainsFunc(b.Succs(), func(s *ir.Block) bool { return !cold[s.ID] })
		cold[b.ID] = leadsToCold || isCold(b)
		numEdges += len(b.Succs())
	}
	all := make([]float32, numEdges)
	for _, b := range order {
		odds, branch, loop := all[:len(b.Succs())], b.Terminator(), loops.LoopOf(b)
		f.edges[b.ID], all = odds, all[len(odds):]
		var total float32
		for i, succ := range b.Succs() {
			switch weights := branch.Weights(); {
			case len(odds) == 1:
				odds[i] = 1
			case len(weights) == len(odds):
				odds[i] = max(float32(weights[i]), coldOdds)
			case branch.Op == ir.OpInvoke && i == 0:
				odds[i] = 1 // however cold, it is likelier than an exception
			case loop != nil && !loop.Contains(succ) && !cold[succ.ID]:
				odds[i] = loopExitOdds
			case cold[succ.ID]:
				odds[i] = coldOdds
			case branch.Op == ir.OpCondBr && isUnusual(branch.Arg(0), i == 0):
				odds[i] = unusualOdds
			default:
				odds[i] = 1
			}
			total += odds[i]
		}
		for i := range odds {
			odds[i] /= total
		}
	}
}

func isCold(b *ir.Block) bool {
	for v := b.Terminator(); v != nil; v = v.Prev() {
		if v.Op == ir.OpUnreachable || v.Op == ir.OpLandingPad || v.Op.IsCall() && v.CallHas(ir.Cold) {
			return true
		}
	}
	return false
}

// isUnusual reports whether cond is less likely than not to have the given outcome.
func isUnusual(cond *ir.Value, outcome bool) bool {
	if cond.Op != ir.OpICmp && cond.Op != ir.OpFCmp {
		return false
	}
	pred, x, y := cond.Pred, cond.Arg(0), cond.Arg(1)
	if !outcome {
		pred = pred.Inverse()
	}
	switch pred {
	case ir.EQ:
		// A flag is as likely to be clear as set.
		return x.Type == ir.Ptr || y.IsConst() && x.Op != ir.OpAnd
	case ir.SLT, ir.SLE:
		return y.IsZero() || pred == ir.SLT && y.IsOne() || pred == ir.SLE && y.IsAllOnes()
	}
	return pred == ir.FOEQ || pred == ir.FUEQ || pred == ir.FUNO
}

// propagate finds how many trips each loop makes, inner loops first, and then spreads the entry's frequency.
func (f *Frequency) propagate(order []*ir.Block, loops *pass.LoopForest) {
	trips, rank := make([]float32, len(f.blocks)), make([]int, len(f.blocks))
	for i, b := range order {
		rank[b.ID] = i
	}
	// spread sends one unit through blocks, and returns how much comes back to the first.
	spread := func(blocks []*ir.Block, within *pass.Loop) (back float32) {
		for _, b := range blocks {
			f.blocks[b.ID] = 0
		}
		f.blocks[blocks[0].ID] = 1
		for _, b := range blocks {
			f.blocks[b.ID] = min(f.blocks[b.ID]*max(trips[b.ID], 1), mostFrequency)
			for i, succ := range b.Succs() {
				switch flow := f.blocks[b.ID] * f.edges[b.ID][i]; {
				case succ == blocks[0]:
					back += flow
				case rank[succ.ID] > rank[b.ID] && (within == nil || within.Contains(succ)):
					f.blocks[succ.ID] += flow
				}
			}
		}
		return back
	}
	const deepestLoop = 16 // the cost is the blocks times the depth
	for _, l := range loops.Loops {
		if l.Depth <= deepestLoop {
			blocks := slices.SortedFunc(slices.Values(l.Blocks), func(a, b *ir.Block) int { return rank[a.ID] - rank[b.ID] })
			trips[l.Header.ID] = 1 / max(1-spread(blocks, l), 1.0/mostTrips)
		}
	}
	spread(order, nil)
	for _, b := range order {
		f.blocks[b.ID] = max(f.blocks[b.ID], leastFrequency)
	}
}
