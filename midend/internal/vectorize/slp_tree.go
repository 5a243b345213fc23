package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

const (
	maxPackDepth = 12
	maxPacks     = 64
	// maxMoveDistance is how many instructions a load or store may be moved past.
	maxMoveDistance = 160
)

// A pack is scalars that become the lanes of one vector.
type pack struct {
	lanes    []*ir.Value
	kind     packKind
	operands []*pack
	// order gives, for loads, the element that each lane takes.
	order  []int
	vector *ir.Value
}

type packKind uint8

const (
	gathered packKind = iota // put together from the scalars, which stay
	loaded
	computed
)

// A tree is the packs that feed one seed. A scalar that has other users stays as
// well, so the vector code can all go just before the seed.
type tree struct {
	*packer
	at    *ir.Value
	seeds []*ir.Value // what the vector code replaces
	packs []*pack     // users before their operands
	// gathersShared stops the tree at values that have several users.
	gathersShared bool
}

func newTree(s *packer, at *ir.Value, seeds []*ir.Value) *tree {
	return &tree{packer: s, at: at, seeds: seeds}
}

func operands(lanes []*ir.Value, i int) []*ir.Value {
	args := make([]*ir.Value, len(lanes))
	for lane, v := range lanes {
		args[lane] = v.Arg(i)
	}
	return args
}

func latest(instrs []*ir.Value) *ir.Value {
	last := instrs[0]
	for _, v := range instrs[1:] {
		if last.ComesBefore(v) {
			last = v
		}
	}
	return last
}

func isSplat(lanes []*ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v *ir.Value) bool { return v != lanes[0] })
}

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
	root = t.pack(lanes, 0)
	gain = t.gain()
	if slices.ContainsFunc(t.packs, func(p *pack) bool { return p.kind == computed && areShared(p.lanes) }) {
		pruned := &tree{packer: t.packer, at: t.at, seeds: t.seeds, gathersShared: true}
		if other := pruned.pack(lanes, 0); pruned.gain() > gain {
			t.packs = pruned.packs
			return other, t.gain()
		}
	}
	return root, gain
}

func areShared(lanes []*ir.Value) bool { return !slices.ContainsFunc(lanes, (*ir.Value).HasOneUse) }

func (t *tree) pack(lanes []*ir.Value, depth int) *pack {
	if i := slices.IndexFunc(t.packs, func(p *pack) bool { return slices.Equal(p.lanes, lanes) }); i >= 0 {
		return t.packs[i]
	}
	p, first := &pack{lanes: lanes}, lanes[0]
	t.packs = append(t.packs, p)
	if depth > maxPackDepth || len(t.packs) > maxPacks || isSplat(lanes) ||
		slices.ContainsFunc(lanes, func(v *ir.Value) bool { return v.Block() != t.at.Block() || !v.SameOperation(first) }) {
		return p
	}
	switch {
	case first.Op == ir.OpLoad:
		if p.order = loadOrder(lanes); p.order != nil && t.canSink(lanes, latest(lanes)) {
			p.kind = loaded
		}
	case t.gathersShared && areShared(lanes):
	case isLanewise(first.Op) && !slices.ContainsFunc(first.AppendArgs(nil), func(arg *ir.Value) bool { return !isLaneType(arg.Type) }):
		args := make([][]*ir.Value, first.NumArgs())
		for i := range args {
			args[i] = operands(lanes, i)
		}
		if first.Op.IsCommutative() || first.Op == ir.OpFMulAdd {
			alignOperands(args[0], args[1])
		}
		p.kind = computed
		for _, arg := range args {
			p.operands = append(p.operands, t.pack(arg, depth+1))
		}
	}
	return p
}

// loadOrder returns the element that each load reads of one vector, if together they read it all.
func loadOrder(loads []*ir.Value) []int {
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

// alignOperands exchanges the operands of each lane where that makes them more like those of the lane before.
func alignOperands(left, right []*ir.Value) {
	for i := 1; i < len(left); i++ {
		if likeness(left[i-1], right[i], 2)+likeness(right[i-1], left[i], 2) > likeness(left[i-1], left[i], 2)+likeness(right[i-1], right[i], 2) {
			left[i], right[i] = right[i], left[i]
		}
	}
}

func likeness(v, w *ir.Value, depth int) int {
	switch {
	case v == w:
		return 3
	case v.Op != w.Op:
		return 0
	case v.Op == ir.OpLoad:
		if _, near := analysis.PointerDistance(v.Pointer(), w.Pointer()); near {
			return 3
		}
	case depth > 0 && (v.Op.IsCast() || v.Op.IsBinary()):
		return 1 + likeness(v.Arg(0), w.Arg(0), depth-1)
	}
	return 1
}

// gain returns by how much the scalars that the packs make dead cost more than the packs.
func (t *tree) gain() (gain int) {
	dead, kept := map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, v := range t.seeds {
		dead[v] = true
	}
	var scalars []*ir.Value
	for _, p := range t.packs {
		if gain -= t.cost(p); p.kind != gathered {
			scalars = append(scalars, p.lanes...)
			continue
		}
		for _, v := range p.lanes {
			kept[v] = true
		}
	}
	slices.SortFunc(scalars, func(v, w *ir.Value) int {
		if v == w {
			return 0
		} else if w.ComesBefore(v) {
			return -1
		}
		return 1
	})
	for _, v := range slices.Compact(scalars) {
		needed := kept[v]
		for user := range v.Users() {
			if needed = needed || !dead[user]; needed {
				break
			}
		}
		if dead[v] = !needed; !needed {
			gain += t.target.Cost(v.Op, v.Type, v.Arg(0).Type)
		}
	}
	return gain
}

func (t *tree) cost(p *pack) int {
	first, n := p.lanes[0], len(p.lanes)
	wide := ir.Vector(first.Type, n)
	switch {
	case p.kind == computed:
		return operationCost(t.target, first, ir.Vector(heldType(first), n), ir.Vector(heldType(first.Arg(0)), n), isSplat(p.operands[len(p.operands)-1].lanes))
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

// emit computes a pack with b, and its loads where the last of their scalars is.
func (t *tree) emit(b *ir.Builder, p *pack) *ir.Value {
	if p.vector != nil {
		return p.vector
	}
	first := p.lanes[0]
	wide := ir.Vector(first.Type, len(p.lanes))
	switch {
	case p.kind == loaded:
		lowest := p.lanes[slices.Index(p.order, 0)]
		load := ir.Before(latest(p.lanes)).Load(wide, lowest.Pointer(), lowest.Align())
		load.SetAliasTag(edit.CommonTag(p.lanes))
		if p.vector = load; !slices.IsSorted(p.order) {
			p.vector = b.Shuffle(load, ir.Poison(wide), p.order)
		}
	case p.kind == computed:
		var args []*ir.Value
		for _, operand := range p.operands {
			args = append(args, t.emit(b, operand))
		}
		p.vector = b.Like(first, wide, args...)
		for _, v := range p.lanes {
			if p.vector.IsInstr() {
				p.vector.Flags &= v.Flags
			}
		}
	case isSplat(p.lanes):
		p.vector = b.Splat(first, len(p.lanes))
	default:
		p.vector = ir.Poison(wide)
		for i, v := range p.lanes {
			p.vector = b.InsertElement(p.vector, v, laneIndex(i))
		}
	}
	return p.vector
}

// commonFlags returns the flags for one instruction that stands for several.
func commonFlags(instrs []*ir.Value) ir.Flags {
	flags := instrs[0].Flags
	for _, v := range instrs {
		flags &= v.Flags
	}
	return flags
}
