package vectorize

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// SLP, superword-level parallelism, joins like statements on neighbouring memory
// (Larsen and Amarasinghe, 2000). It starts from a run of stores, a long sum, a loop's like sums or a sum's quotients,
// and packs the operands from the bottom up for as long as they are alike:
//
//	a[0] = b[0] * k; a[1] = b[1] * k; a[2] = b[2] * k; a[3] = b[3] * k;   =>   a[0:4] = b[0:4] * k;
type SLP struct {
	pass.Parallel
	Aliases *analysis.AliasManager
	Target  analysis.Target
}

const (
	// maxSeeds bounds the stores of a block that are sorted together.
	maxSeeds = 128
	// minReductionLanes is the shortest sum that repays the cost of adding up a vector's lanes.
	minReductionLanes = 4
)

func (SLP) Name() string { return "slp-vectorizer" }

type packer struct {
	aa     *analysis.Aliases
	target analysis.MachineTarget
	am     *pass.FunctionAnalyses
	packed int
	// leaves are the loads and splats that earlier trees of the block have made.
	leaves []*pack
}

func (p SLP) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	target := analysis.TargetFor(p.Target, f)
	if target.VectorRegisters() == 0 {
		return pass.PreserveAll()
	}
	s := packer{aa: p.Aliases.Result(f, am), target: target, am: am}
	var seeds []seed
	for b := range f.Blocks() {
		for v := range b.Instrs() {
			if v.Op == ir.OpStore && v.IsSimple() && isElementType(v.AccessType()) {
				seeds = append(seeds, newSeed(v, seeds))
			}
			if len(seeds) == maxSeeds || v.Op.IsTerminator() || v.Op == ir.OpCall {
				s.packStores(seeds)
				seeds = seeds[:0]
			}
		}
		for v := range b.Instrs() {
			s.packReduction(v)
		}
		s.packCarried(b)
		s.packDivisions(b)
		s.leaves = s.leaves[:0]
	}
	am.Count("trees vectorized", s.packed)
	return pass.PreserveIf(s.packed > 0, analysis.CFG)
}

// A seed is a store, with the first store to its object and of its type, and its offset from that base.
type seed struct {
	store, base *ir.Value
	group       int
	offset      int64
}

func newSeed(store *ir.Value, earlier []seed) seed {
	base, offset := analysis.BaseOffset(store.Pointer())
	group := slices.IndexFunc(earlier, func(s seed) bool { return s.base == base && s.store.AccessType() == store.AccessType() })
	if group < 0 {
		group = len(earlier)
	}
	return seed{store, base, group, offset}
}

func (s *packer) packStores(seeds []seed) {
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Or(a.group-b.group, cmp.Compare(a.offset, b.offset)) })
	for len(seeds) > 1 {
		t, run := seeds[0].store.AccessType(), []*ir.Value{seeds[0].store}
		for _, next := range seeds[1:min(len(seeds), s.target.VectorBits()/t.Bits)] {
			if next.group != seeds[0].group || next.offset != seeds[0].offset+int64(len(run))*t.Size() {
				break
			}
			run = append(run, next.store)
		}
		done := 1
		// A vector of less than half a register has no instructions of its own.
		for lanes := floorPowerOfTwo(len(run)); lanes > 1 && lanes*t.Bits >= 64 && done == 1; lanes /= 2 {
			if s.packRun(run[:lanes]) {
				done = lanes
			}
		}
		seeds = seeds[done:]
	}
}

func floorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// packRun replaces stores to consecutive elements by one, where the last of them is, and reports whether it did.
func (s *packer) packRun(stores []*ir.Value) bool {
	last := latest(stores)
	t := newTree(s, last, stores)
	if !t.canSink(stores, last) {
		return false
	}
	wide := ir.Vector(stores[0].AccessType(), len(stores))
	root, gain := t.grow(operands(stores, 0))
	if gain+len(stores)-s.target.Cost(ir.OpStore, wide, wide) <= 0 {
		return false
	}
	b := ir.Before(last)
	b.Store(root.emit(b, t), stores[0].Pointer(), stores[0].Align()).SetAliasTag(edit.CommonTag(stores))
	s.report(last, len(stores))
	for _, store := range stores {
		edit.EraseMerged(store, b.Loc)
	}
	return true
}

func (s *packer) report(at *ir.Value, lanes int) {
	s.packed++
	s.am.Publish(func() any { return pass.Remark{Loc: at.Loc, Message: fmt.Sprintf("vectorized %d statements", lanes)} })
}

// packReduction vectorizes the terms of a sum, or the like, that ends in root.
func (s *packer) packReduction(root *ir.Value) {
	inner, terms := reductionAt(root)
	if inner == nil {
		return
	}
	alike := mostCommonOperation(terms, root.Block())
	lanes := min(floorPowerOfTwo(len(alike)), maxRegistersWide*s.target.VectorBits()/root.Type.Bits)
	if lanes < minReductionLanes {
		return
	}
	t := newTree(s, root, inner)
	packed, gain := t.grow(alike[:lanes])
	if gain+s.reductionGain(root, lanes) <= 0 {
		return
	}
	b := ir.Before(root)
	total := reduce(b, root.Op, packed.emit(b, t))
	for _, used := range alike[:lanes] {
		i := slices.Index(terms, used)
		terms = slices.Delete(terms, i, i+1)
	}
	// The partial totals are new, so no promise about overflow holds for them.
	for _, term := range terms {
		total = b.Binary(root.Op, commonFlags(inner)&ir.FastMath, total, term)
	}
	s.report(root, lanes)
	edit.Replace(root, total)
}

// reductionAt returns the operations of the tree that ends in root, and the terms that they combine.
// Both are nil unless there are several, all the same, which may be done in any order.
func reductionAt(root *ir.Value) (inner, terms []*ir.Value) {
	op := root.Op
	if !op.IsCommutative() || reductionOp(root, 1, false) != op || !isLaneType(root.Type) || root.Type == ir.I1 {
		return nil, nil
	}
	isInner := func(v *ir.Value) bool {
		return v.Op == op && reductionOp(v, 1, false) == op && v.HasOneUse() && v.Block() == root.Block()
	}
	isAlone := !isInner(root.Arg(0)) && !isInner(root.Arg(1))
	goesOn := isInner(root) && root.FirstUse().User().Op == op
	if isAlone || goesOn {
		return nil, nil
	}
	inner = []*ir.Value{root}
	for i := 0; i < len(inner); i++ {
		for _, arg := range inner[i].Args() {
			if isInner(arg) && len(inner) < maxSeeds {
				inner = append(inner, arg)
			} else {
				terms = append(terms, arg)
			}
		}
	}
	return inner, terms
}

// reductionGain returns by how much combining terms as root does costs more one by one than as the lanes of a vector.
func (s *packer) reductionGain(root *ir.Value, lanes int) int {
	op, t := root.Op, root.Type
	wide, register := ir.Vector(t, lanes), ir.Vector(t, min(lanes, s.target.VectorBits()/t.Bits))
	halvings := bits.Len(uint(lanes)) - 1
	const shuffle = 1
	scalar := (lanes - 1) * s.target.Cost(op, t, t)
	return scalar - s.target.Cost(op, wide, wide) - halvings*(shuffle+s.target.Cost(op, register, register))
}

// mostCommonOperation returns the largest set of values in b that have one opcode, in the order of the block.
func mostCommonOperation(values []*ir.Value, b *ir.Block) (most []*ir.Value) {
	local := slices.DeleteFunc(slices.Clone(values), func(v *ir.Value) bool { return v.Block() != b })
	slices.SortFunc(local, func(v, w *ir.Value) int { return cmp.Or(cmp.Compare(v.Op, w.Op), inBlockOrder(v, w)) })
	for len(local) > 0 {
		n := 1
		for n < len(local) && local[n].Op == local[0].Op {
			n++
		}
		if n > len(most) {
			most = local[:n]
		}
		local = local[n:]
	}
	return most
}
