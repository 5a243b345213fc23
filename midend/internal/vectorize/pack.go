package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
)

// Both vectorizers look for like operations side by side: [SLP] on neighbouring
// elements, and [Loop] on the fields of one element. This file finds them for both.

const (
	maxPackDepth = 12
	maxPacks     = 64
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

// A scope is the code within which scalars are packed.
type scope interface {
	// holds reports whether v is an instruction that may be done again as one lane of a vector.
	holds(v *ir.Value) bool
	// loadOrder returns the element that each of loads would be of one vector load, or nil if there can be none.
	loadOrder(loads []*ir.Value) []int
	// leaf returns the vector of a pack that is gathered or loaded.
	leaf(b *ir.Builder, p *pack) *ir.Value
}

// A matcher packs scalars, and then their operands for as long as those are alike.
type matcher struct {
	scope
	packs []*pack // users before their operands
	// gathersShared stops it at values that have several users.
	gathersShared bool
}

func (m *matcher) pack(lanes []*ir.Value, depth int) *pack {
	if i := slices.IndexFunc(m.packs, func(p *pack) bool { return slices.Equal(p.lanes, lanes) }); i >= 0 {
		return m.packs[i]
	}
	p, first := &pack{lanes: lanes}, lanes[0]
	m.packs = append(m.packs, p)
	switch {
	case depth > maxPackDepth || len(m.packs) > maxPacks || isSplat(lanes) || !m.areAlike(lanes):
	case first.Op == ir.OpLoad:
		p.order = m.loadOrder(lanes)
		if p.order != nil {
			p.kind = loaded
		}
	case m.gathersShared && areShared(lanes):
	case hasVectorForm(first):
		p.kind = computed
		for _, args := range operandLanes(lanes) {
			p.operands = append(p.operands, m.pack(args, depth+1))
		}
	}
	return p
}

func (m *matcher) areAlike(lanes []*ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v *ir.Value) bool { return !m.holds(v) || !v.SameOperation(lanes[0]) })
}

func isSplat(lanes []*ir.Value) bool {
	return !slices.ContainsFunc(lanes, func(v *ir.Value) bool { return v != lanes[0] })
}

func areShared(lanes []*ir.Value) bool { return !slices.ContainsFunc(lanes, (*ir.Value).HasOneUse) }

// operands returns operand i of each lane.
func operands(lanes []*ir.Value, i int) []*ir.Value {
	args := make([]*ir.Value, len(lanes))
	for lane, v := range lanes {
		args[lane] = v.Arg(i)
	}
	return args
}

// operandLanes returns the lanes of each operand. Where the first two commute, it
// exchanges those of a lane if that makes them more like the ones of the lane before.
func operandLanes(lanes []*ir.Value) [][]*ir.Value {
	args := make([][]*ir.Value, lanes[0].NumArgs())
	for i := range args {
		args[i] = operands(lanes, i)
	}
	if op := lanes[0].Op; !op.IsCommutative() && op != ir.OpFMulAdd {
		return args
	}
	const lookAhead = 2
	left, right := args[0], args[1]
	for i := 1; i < len(lanes); i++ {
		straight := likeness(left[i-1], left[i], lookAhead) + likeness(right[i-1], right[i], lookAhead)
		crossed := likeness(left[i-1], right[i], lookAhead) + likeness(right[i-1], left[i], lookAhead)
		if crossed > straight {
			left[i], right[i] = right[i], left[i]
		}
	}
	return args
}

// likeness scores how well v and w would do as neighbouring lanes.
func likeness(v, w *ir.Value, depth int) int {
	const sameOpcode, sameVector = 1, 3
	switch {
	case v == w:
		return sameVector
	case v.Op != w.Op:
		return 0
	case v.Op == ir.OpLoad:
		if _, near := analysis.PointerDistance(v.Pointer(), w.Pointer()); near {
			return sameVector
		}
	case depth > 0 && (v.Op.IsCast() || v.Op.IsBinary()):
		return sameOpcode + likeness(v.Arg(0), w.Arg(0), depth-1)
	}
	return sameOpcode
}

// emit computes the pack with b. Its leaves, which s supplies, may hold several rounds of its lanes, and then so does the result.
func (p *pack) emit(b *ir.Builder, s scope) *ir.Value {
	switch {
	case p.vector != nil:
	case p.kind != computed:
		p.vector = s.leaf(b, p)
	default:
		var args []*ir.Value
		for _, operand := range p.operands {
			args = append(args, operand.emit(b, s))
		}
		p.vector = b.Like(p.lanes[0], ir.Vector(p.lanes[0].Type, args[0].Type.Len), args...)
		if p.vector.IsInstr() {
			p.vector.Flags = commonFlags(p.lanes)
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

// gather puts the scalars in a vector, the given number of times over.
func (p *pack) gather(b *ir.Builder, rounds int) *ir.Value {
	n := len(p.lanes)
	if isSplat(p.lanes) {
		return b.Splat(p.lanes[0], n*rounds)
	}
	once := ir.Poison(ir.Vector(p.lanes[0].Type, n))
	for i, v := range p.lanes {
		once = b.InsertElement(once, v, laneIndex(i))
	}
	if rounds == 1 {
		return once
	}
	mask := make([]int, n*rounds)
	for i := range mask {
		mask[i] = i % n
	}
	return b.Shuffle(once, ir.Poison(once.Type), mask)
}
