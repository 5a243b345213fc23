package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// BalanceTrees regroups a tree of one associative integer operation so that its result is
// ready sooner. It always combines the two operands that are ready first, as Huffman's code
// does the two rarest symbols. The rounds of a hash function are such trees:
//
//	((late + a) + b) + c   =>   late + ((a + b) + c)
//
// It waits for the back end because it drops the flags that the midend reasons with.
type BalanceTrees struct {
	pass.Parallel
	Targets Targets
}

// Name implements [pass.Pass].
func (BalanceTrees) Name() string { return "balance-trees" }

// Run implements [pass.Pass].
func (p BalanceTrees) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	s, count := schedule{target: p.Targets(f), cycles: make([]int32, f.NumValues())}, 0
	for s.block = range f.Blocks() {
		for v := range s.block.Instrs() {
			s.time(v)
			if isAssociative(v) && !isInnerNode(v) && s.balance(v) {
				count++
			}
		}
	}
	am.Count("trees regrouped", count)
	return pass.PreserveIf(count > 0, analysis.CFG)
}

const (
	mostLeaves = 64
	// carriedDelay stands for the iteration before, which an accumulator waits for.
	carriedDelay = 1 << 10
)

// A schedule estimates when the values of a block are ready, on a machine with units to spare.
type schedule struct {
	target Target
	block  *ir.Block
	cycles []int32 // by ID
	// nodes are the instructions of the present tree, root first, and leaves their other operands.
	nodes  []*ir.Value
	leaves []leaf
}

type leaf struct {
	value *ir.Value
	ready int32
}

func (s *schedule) ready(v *ir.Value) int32 {
	if v.Block() != s.block {
		return 0
	}
	return s.cycles[v.ID]
}

func (s *schedule) time(v *ir.Value) {
	if v.Op == ir.OpPhi {
		return
	}
	var start int32
	for _, arg := range v.Args() {
		start = max(start, s.ready(arg))
	}
	// A load whose address is known on entry can start before the block does.
	if start > 0 || v.Op != ir.OpLoad {
		s.cycles[v.ID] = start + s.target.Latency(v.Op)
	}
}

func isAssociative(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return v.Type.Scalar() != ir.I1
	}
	return false
}

// isInnerNode reports whether only the same operation, in the same block, uses v.
func isInnerNode(v *ir.Value) bool {
	return v.IsInstr() && v.HasOneUse() && v.FirstUse().User().Op == v.Op && v.FirstUse().User().Block() == v.Block()
}

// collect lists the tree below v, and returns when v is ready as it stands.
func (s *schedule) collect(v *ir.Value) (ready int32) {
	s.nodes = append(s.nodes, v)
	for _, arg := range v.Args() {
		if isInnerNode(arg) && len(s.nodes) < mostLeaves {
			ready = max(ready, s.collect(arg))
			continue
		}
		l := leaf{arg, s.ready(arg)}
		if arg.Op == ir.OpPhi && arg.NumArgs() == 2 && (arg.Arg(0) == s.nodes[0] || arg.Arg(1) == s.nodes[0]) {
			l.ready = carriedDelay
		}
		s.leaves, ready = append(s.leaves, l), max(ready, l.ready)
	}
	return ready + s.target.Latency(v.Op)
}

// combine joins the leaves with join, those ready first first, and returns when the last is done.
func (s *schedule) combine(join func(x, y *ir.Value) *ir.Value) int32 {
	var room [8]leaf
	work := append(room[:0], s.leaves...)
	slices.SortStableFunc(work, func(a, b leaf) int { return int(a.ready - b.ready) })
	for len(work) > 1 {
		// Going before its equals, a result is used soon, and so holds its register briefly.
		both := leaf{join(work[0].value, work[1].value), work[1].ready + s.target.Latency(s.nodes[0].Op)}
		at, _ := slices.BinarySearchFunc(work[2:], both.ready, func(l leaf, ready int32) int { return int(l.ready - ready) })
		work = work[1:]
		copy(work, work[1:1+at])
		work[at] = both
	}
	return work[0].ready
}

// balance rebuilds the tree at root from its own instructions, if that shortens it.
func (s *schedule) balance(root *ir.Value) bool {
	if !isInnerNode(root.Arg(0)) && !isInnerNode(root.Arg(1)) {
		return false
	}
	s.nodes, s.leaves = s.nodes[:0], s.leaves[:0]
	if before := s.collect(root); s.combine(func(x, _ *ir.Value) *ir.Value { return x }) >= before {
		return false
	}
	for _, node := range s.nodes {
		if node != root {
			node.Unbind() // each comes before its operands
		}
	}
	spare := len(s.nodes)
	s.combine(func(x, y *ir.Value) *ir.Value {
		spare--
		node := s.nodes[spare]
		if x.IsConst() {
			x, y = y, x
		}
		node.SetArg(0, x)
		node.SetArg(1, y)
		node.Flags = 0 // a partial result that did not overflow before may now
		if node != root {
			s.place(node)
		}
		s.time(node)
		return node
	})
	return true
}

// place moves v to just after the later of its operands, or if they come from elsewhere, to just before the root.
func (s *schedule) place(v *ir.Value) {
	var last *ir.Value
	for _, arg := range v.Args() {
		if arg.Block() == s.block && arg.Op != ir.OpPhi && (last == nil || last.ComesBefore(arg)) {
			last = arg
		}
	}
	if last == nil {
		v.MoveBefore(s.nodes[0])
	} else if last.Next() != v {
		v.MoveBefore(last.Next())
	}
}
