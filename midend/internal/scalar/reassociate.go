package scalar

import (
	"cmp"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// Reassociate reorders a tree of one associative operation so that constants meet,
// loop invariants meet, and the value that a loop carries comes in last:
//
//	((sum + a[i]) + x) + y   =>   (a[i] + (x + y)) + sum
//
// A tree that gains none of those is left as it is, with its flags.
type Reassociate struct{ pass.Parallel }

const maxLeaves = 32

func (Reassociate) Name() string { return "reassociate" }

// A leaf is an operand of a tree. Those of lower rank are combined first.
type leaf struct {
	value   *ir.Value
	negated bool
	rank    int
	depth   int // the operations between it and the root
}

type tree struct {
	root   *ir.Value
	op     ir.Op
	loops  *pass.LoopForest
	leaves []leaf
	// fastMath is the floating-point flags that every operation in it has. Its other flags do not survive reordering.
	fastMath ir.Flags
}

func (Reassociate) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	t, rewritten := tree{loops: analysis.Loops.Result(f, am)}, 0
	for _, b := range analysis.DomTree.Result(f, am).Order {
		for v := range b.Instrs() {
			t = tree{root: v, op: associativeOp(v), loops: t.loops, leaves: t.leaves[:0], fastMath: ir.FastMath}
			if t.op == 0 || v.HasOneUse() && t.isInner(v, v.FirstUse().User()) {
				continue
			}
			t.collect(v, false, 0)
			if len(t.leaves) > 2 && t.gains() {
				edit.Replace(v, t.rebuild())
				rewritten++
			}
		}
	}
	am.Count("trees reordered", rewritten)
	return pass.PreserveIf(rewritten > 0, analysis.CFG)
}

// associativeOp returns the operation of the trees that v can be part of, or 0.
func associativeOp(v *ir.Value) ir.Op {
	switch v.Op {
	case ir.OpSub:
		return ir.OpAdd
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return v.Op
	case ir.OpFAdd, ir.OpFMul:
		// The order decides the rounding, and the sign of a sum that is zero.
		if v.Has(ir.AllowReassoc | ir.NoSignedZeros) {
			return v.Op
		}
	}
	return 0
}

func (t *tree) isInner(v, user *ir.Value) bool {
	return associativeOp(v) == t.op && associativeOp(user) == t.op && v.HasOneUse() && v.Block() == user.Block()
}

// carriedRank is the rank of a phi that the tree's own result goes back to.
const carriedRank = 1 << 20

func (t *tree) collect(v *ir.Value, negated bool, depth int) {
	t.fastMath &= v.Flags
	for i, arg := range v.Args() {
		l := leaf{value: arg, negated: negated != (v.Op == ir.OpSub && i == 1), depth: depth}
		if t.isInner(arg, v) && len(t.leaves)+depth < maxLeaves {
			t.collect(arg, l.negated, depth+1)
			continue
		}
		if arg.Op == ir.OpPhi && arg.NumArgs() == 2 && (arg.Arg(0) == t.root || arg.Arg(1) == t.root) {
			l.rank = carriedRank
		} else if arg.IsInstr() {
			l.rank = t.commonDepth(arg.Block())
		}
		t.leaves = append(t.leaves, l)
	}
}

// commonDepth returns the number of loops that hold both b and the root.
func (t *tree) commonDepth(b *ir.Block) int {
	for l := t.loops.LoopOf(b); l != nil; l = l.Parent {
		if l.Contains(t.root.Block()) {
			return l.Depth
		}
	}
	return 0
}

func (t *tree) gains() bool {
	constants, invariants, here := 0, 0, t.commonDepth(t.root.Block())
	for i, l := range t.leaves {
		switch {
		case l.rank == carriedRank && l.depth > 0 && !l.negated, t.cancels(i) >= 0:
			return true
		case l.value.IsConst():
			constants++
		case l.rank < here:
			invariants++
		}
	}
	return constants > 1 || invariants+constants > 1 && invariants+constants < len(t.leaves)
}

// cancels returns a later leaf that undoes leaf i, or -1.
func (t *tree) cancels(i int) int {
	for j := i + 1; j < len(t.leaves) && (t.op == ir.OpAdd || t.op == ir.OpXor); j++ {
		if t.leaves[j].value == t.leaves[i].value && (t.op == ir.OpXor || t.leaves[j].negated != t.leaves[i].negated) {
			return j
		}
	}
	return -1
}

func (t *tree) rebuild() *ir.Value {
	for i := len(t.leaves) - 1; i >= 0; i-- {
		if j := t.cancels(i); j >= 0 {
			t.leaves = slices.Delete(slices.Delete(t.leaves, j, j+1), i, i+1)
		}
	}
	b := ir.Before(t.root)
	combine := func(x, y leaf) leaf {
		op := t.op
		if x.negated && !y.negated {
			x, y = y, x
		}
		if x.negated != y.negated {
			op = ir.OpSub
		}
		return leaf{value: b.Binary(op, t.fastMath, x.value, y.value), negated: x.negated, rank: max(x.rank, y.rank)}
	}
	key := func(l leaf) int {
		if l.value.IsConst() {
			return -1
		}
		return l.rank
	}
	slices.SortStableFunc(t.leaves, func(x, y leaf) int { return cmp.Compare(key(x), key(y)) })
	if len(t.leaves) == 0 {
		return ir.Zero(t.root.Type)
	}
	total := t.leaves[0]
	for _, l := range t.leaves[1:] {
		total = combine(total, l)
	}
	if total.negated {
		return b.Binary(ir.OpSub, 0, ir.Zero(t.root.Type), total.value)
	}
	return total.value
}
