package vectorize

import (
	"math"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// maxMoveDistance is how many instructions a load or store may be moved past.
const maxMoveDistance = 160

// A tree is the scope of the packs that feed one seed. A scalar that has other users stays as
// well, so the vector code can all go just before the seed.
type tree struct {
	*packer
	at    *ir.Value
	seeds []*ir.Value // what the vector code replaces
	// extracted are scalars whose users in other blocks will get them from the vector.
	extracted []*ir.Value
	// replaced are scalars all of whose users will.
	replaced []*ir.Value
}

func newTree(s *packer, at *ir.Value, seeds []*ir.Value) *tree {
	return &tree{packer: s, at: at, seeds: seeds}
}

func latest(instrs []*ir.Value) *ir.Value { return slices.MaxFunc(instrs, inBlockOrder) }

// canSink reports whether loads or stores may all be done just before the instruction to.
func (t *tree) canSink(accesses []*ir.Value, to *ir.Value) bool {
	for _, access := range accesses {
		loc, budget := analysis.LocationOf(access), maxMoveDistance
		for v := access; v != to; v = v.Next() {
			// The seeds sink to the end of the vector code, so they stay after whatever was before them.
			isPassed := v != access && !v.Op.IsPure() && !slices.Contains(t.seeds, v)
			if budget == 0 || isPassed && !t.canPass(access, loc, v) {
				return false
			}
			budget--
		}
	}
	return true
}

// canPass reports whether an access of loc may be put off until after the later instruction v.
func (t *tree) canPass(access *ir.Value, loc analysis.Location, v *ir.Value) bool {
	if t.aa.MayWrite(v, loc.Untagged()) {
		return false // a later store may reuse the memory for any type
	}
	// A store must also be done before it can be seen, and before the program can stop.
	return access.Op == ir.OpLoad || !t.aa.MayRead(v, loc) && v.AlwaysContinues()
}

// grow packs lanes and what they are computed from, and returns the gain. Scalars that stay for other
// users may be cheaper to gather than to compute again, so it also tries stopping at those.
func (t *tree) grow(lanes []*ir.Value) (root *pack, gain int) {
	whole := matcher{scope: t}
	root = whole.pack(lanes, 0)
	gain, _ = t.gain(whole.packs)
	if !slices.ContainsFunc(whole.packs, func(p *pack) bool { return p.kind == computed && areShared(p.lanes) }) {
		return root, gain
	}
	pruned := matcher{scope: t, gathersShared: true}
	prunedRoot := pruned.pack(lanes, 0)
	if prunedGain, _ := t.gain(pruned.packs); prunedGain > gain {
		return prunedRoot, prunedGain
	}
	return root, gain
}

// holds implements [scope]. Whatever comes before the seed in its block has run, so doing it again there cannot trap.
func (t *tree) holds(v *ir.Value) bool { return v.Block() == t.at.Block() }

// loadOrder implements [scope]. The vector is loaded where the last of the scalars is.
func (t *tree) loadOrder(loads []*ir.Value) []int {
	if order := elementsOf(loads); order != nil && t.canSink(loads, latest(loads)) {
		return order
	}
	return nil
}

// elementsOf returns the element that each load reads of one vector, if together they read it all.
func elementsOf(loads []*ir.Value) []int {
	order, size := make([]int, len(loads)), loads[0].Type.Size()
	for i, load := range loads {
		distance, ok := analysis.PointerDistance(load.Pointer(), loads[0].Pointer())
		if !ok || distance%size != 0 || !load.IsSimple() || load.Type == ir.I1 {
			return nil
		}
		order[i] = int(distance / size)
	}
	lowest := slices.Min(order)
	for i := range order {
		order[i] -= lowest
	}
	for i := range order {
		if !slices.Contains(order, i) {
			return nil
		}
	}
	return order
}

// gain returns by how much the scalars that the packs make dead cost more than the packs, and those scalars.
func (t *tree) gain(packs []*pack) (gain int, dead map[*ir.Value]bool) {
	dead, kept := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, v := range t.seeds {
		dead[v] = true
	}
	var scalars []*ir.Value
	var leafCost float64
	for _, p := range packs {
		if p.kind == computed {
			gain -= t.cost(p)
		} else if t.earlierLeaf(p) == nil {
			leafCost += float64(t.cost(p)) / float64(sharers(p))
		}
		if p.kind != gathered {
			scalars = append(scalars, p.lanes...)
			continue
		}
		for _, v := range p.lanes {
			kept[v] = true
		}
	}
	gain -= int(math.Ceil(leafCost))
	// Going backward settles each user before its operands.
	slices.SortFunc(scalars, inBlockOrder)
	for _, v := range slices.Backward(slices.Compact(scalars)) {
		var within *ir.Block
		if slices.Contains(t.extracted, v) {
			within = v.Block()
		}
		dead[v] = !kept[v] && (slices.Contains(t.replaced, v) || areUsersIn(v, dead, within))
		if dead[v] {
			gain += t.target.Cost(v.Op, v.Type, v.Arg(0).Type)
		}
	}
	return gain, dead
}

// areUsersIn reports whether set has all the users of v, or if a block is given, all those within it.
func areUsersIn(v *ir.Value, set map[*ir.Value]bool, within *ir.Block) bool {
	for user := range v.Users() {
		if !set[user] && (within == nil || user.Block() == within) {
			return false
		}
	}
	return true
}

// inBlockOrder compares two instructions of one block.
func inBlockOrder(v, w *ir.Value) int {
	switch {
	case v == w:
		return 0
	case v.ComesBefore(w):
		return -1
	}
	return 1
}

func (t *tree) cost(p *pack) int {
	first, n := p.lanes[0], len(p.lanes)
	wide := ir.Vector(first.Type, n)
	switch {
	case p.kind == computed:
		result, operand := ir.Vector(heldType(first), n), ir.Vector(heldType(first.Arg(0)), n)
		uniform := isSplat(p.operands[len(p.operands)-1].lanes)
		return operationCost(t.target, first, result, operand, uniform)
	case p.kind == loaded && slices.IsSorted(p.order):
		return t.target.Cost(ir.OpLoad, wide, wide)
	case p.kind == loaded:
		return t.target.Cost(ir.OpLoad, wide, wide) + t.target.Cost(ir.OpShuffleVector, wide, wide)*max(1, 64/first.Type.Bits/2)
	case !slices.ContainsFunc(p.lanes, func(v *ir.Value) bool { return v.Op != ir.OpConstInt && v.Op != ir.OpConstFloat }):
		return 1
	case isSplat(p.lanes) && first.Type.IsFloat():
		return 1 // it is in a vector register already
	case isSplat(p.lanes):
		return laneMoveCost
	case first.Type.IsFloat():
		return n - 1
	}
	return n * laneMoveCost
}

// sharers guesses how many trees will use a leaf, as each row of a matrix product uses the other matrix. Those would
// each find the leaf too costly alone, while its scalars stay for the others.
func sharers(p *pack) int {
	const most = 4
	if !p.lanes[0].IsInstr() || p.kind == gathered && !isSplat(p.lanes) {
		return 1
	}
	fewest := most * len(p.lanes)
	for _, v := range p.lanes {
		alike := 0
		for user := range v.Users() {
			if alike == fewest || user.Block() != v.Block() || user.Type != v.Type || !isLanewise(user.Op) {
				break
			}
			alike++
		}
		fewest = alike
	}
	if p.kind == gathered {
		fewest /= len(p.lanes)
	}
	return min(max(fewest, 1), most)
}

// earlierLeaf returns the vector that another tree has made of the same scalars, before this one's place, or nil.
func (t *tree) earlierLeaf(p *pack) *ir.Value {
	for _, other := range t.leaves {
		if v := other.vector; slices.Equal(other.lanes, p.lanes) && v.IsInstr() && v.Block() == t.at.Block() && v.ComesBefore(t.at) {
			return v
		}
	}
	return nil
}

// maxLeaves bounds the leaves that are kept for later trees.
const maxLeaves = 64

// leaf implements [scope].
func (t *tree) leaf(b *ir.Builder, p *pack) *ir.Value {
	if v := t.earlierLeaf(p); v != nil {
		return v
	}
	p.vector = newLeaf(b, p)
	if p.vector.IsInstr() && len(t.leaves) < maxLeaves {
		t.leaves = append(t.leaves, p)
	}
	return p.vector
}

func newLeaf(b *ir.Builder, p *pack) *ir.Value {
	if p.kind == gathered {
		return p.gather(b, 1)
	}
	wide, lowest := ir.Vector(p.lanes[0].Type, len(p.lanes)), p.lanes[slices.Index(p.order, 0)]
	load := ir.Before(latest(p.lanes)).Load(wide, lowest.Pointer(), lowest.Align())
	load.SetAliasTag(edit.CommonTag(p.lanes))
	if slices.IsSorted(p.order) {
		return load
	}
	return b.Shuffle(load, ir.Poison(wide), p.order)
}
