package prepare

import (
	"cmp"
	"math"
	"slices"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// LowerSwitch turns each switch into a binary search whose leaves are comparisons, bit
// tests and jump tables. A jump table is a switch on an i64 that is at most its largest case.
type LowerSwitch struct{ lowering }

// Name implements [pass.Pass].
func (LowerSwitch) Name() string { return "lower-switch" }

// Run implements [pass.Pass].
func (LowerSwitch) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var switches []*ir.Value
	for b := range f.Blocks() {
		if b.Terminator().Op == ir.OpSwitch {
			switches = append(switches, b.Terminator())
		}
	}
	for _, v := range switches {
		lowerSwitch(v)
	}
	if len(switches) > 0 {
		f.RemoveUnreachable()
	}
	return pass.PreserveIf(len(switches) > 0)
}

const (
	// leastTableRanges is how many ranges make an indirect jump better than comparing.
	leastTableRanges = 4
	// sparsestTable is the most entries that a table has for each case.
	sparsestTable = 10
	// longestChain is the most ranges that are tested one after another.
	longestChain = 3
	// dominantShare is the share of the values from which a range saves more by a test of its own than the others lose.
	dominantShare = 0.6
)

// A caseRange is consecutive cases with one target, or with no target, bounds.
type caseRange struct {
	low, high int64
	to        *ir.Block
	weight    float64
}

func (r caseRange) span() uint64 { return uint64(r.high - r.low) }

type switchLowering struct {
	ir.Builder
	value     *ir.Value
	otherwise *ir.Block
	// exhaustive says that the value is always one of the cases.
	exhaustive bool
	// missWeight is the default's share of the weights.
	missWeight float64
	// measured says that the weights come from a profile.
	measured bool
	inputs   phiInputs
}

func lowerSwitch(v *ir.Value) {
	b := v.Block()
	l := &switchLowering{value: v.Arg(0), otherwise: b.Succs()[0], inputs: phiInputsOf(b)}
	l.exhaustive, l.Loc = l.otherwise.FirstNonPhi().Op == ir.OpUnreachable, v.Loc
	cases, targets, weights := v.AppendArgs(nil), slices.Clone(b.Succs()), v.Weights()
	weight := func(i int) float64 {
		if weights != nil {
			return float64(weights[i])
		}
		return 1
	}
	_, profiled := b.Func.EntryCount()
	l.missWeight, l.measured = weight(0), profiled && weights != nil
	v.Erase()
	l.SetAtEnd(b)
	if l.value.Type.Bits > 64 {
		for i := 1; i < len(cases); i++ {
			l.branchOut(l.Cmp(ir.EQ, l.value, cases[i]), targets[i], 1, 1)
		}
		l.inputs.restore(l.Br(l.otherwise))
		return
	}
	var ranges []caseRange
	for i := 1; i < len(cases); i++ {
		if targets[i] != l.otherwise {
			ranges = append(ranges, caseRange{cases[i].Int(), cases[i].Int(), targets[i], weight(i)})
		}
	}
	l.search(l.peel(joinNeighbours(ranges)), boundsOf(l.value))
}

// peel tests first for a range that takes most of the values, if there is one, and returns the others.
func (l *switchLowering) peel(ranges []caseRange) []caseRange {
	if !l.measured || len(ranges) <= longestChain {
		return ranges
	}
	total := hullOf(ranges).weight + l.missWeight
	i := slices.IndexFunc(ranges, func(r caseRange) bool { return r.weight > dominantShare*total })
	if i < 0 {
		return ranges
	}
	l.branchOut(l.isIn(ranges[i]), ranges[i].to, ranges[i].weight, total-ranges[i].weight)
	return slices.Delete(ranges, i, i+1)
}

func (l *switchLowering) isIn(r caseRange) *ir.Value {
	if r.low == r.high {
		return l.Cmp(ir.EQ, l.value, l.constant(r.low))
	}
	return l.Cmp(ir.ULE, l.offset(r.low), l.constant(r.high-r.low))
}

func joinNeighbours(ranges []caseRange) (joined []caseRange) {
	slices.SortFunc(ranges, func(a, b caseRange) int { return cmp.Compare(a.low, b.low) })
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && joined[n].to == r.to && joined[n].high+1 == r.low {
			joined[n].high, joined[n].weight = r.high, joined[n].weight+r.weight
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

func boundsOf(v *ir.Value) caseRange {
	largest := int64(analysis.LowBits(v.Type.Bits) >> 1)
	if most := ^analysis.KnownBits(v).Zero & analysis.LowBits(v.Type.Bits); most <= uint64(largest) {
		return caseRange{high: int64(most)}
	}
	return caseRange{low: -largest - 1, high: largest}
}

func hullOf(ranges []caseRange) (hull caseRange) {
	hull.low, hull.high = ranges[0].low, ranges[len(ranges)-1].high
	for _, r := range ranges {
		hull.weight += r.weight
	}
	return hull
}

// search ends the current block with a choice among ranges, for a value within bounds.
func (l *switchLowering) search(ranges []caseRange, bounds caseRange) {
	switch {
	case len(ranges) > 0 && l.testBits(ranges, bounds):
	case len(ranges) <= longestChain:
		l.chain(ranges, bounds)
	case isDense(ranges) && settings.AllowsJumpTables(l.Block().Func):
		l.table(ranges, bounds)
	default:
		middle := l.pivot(ranges)
		below, above := l.newBlock(), l.newBlock()
		split := ranges[middle].low
		setOdds(l.CondBr(l.Cmp(ir.SLT, l.value, l.constant(split)), below, above), hullOf(ranges[:middle]).weight, hullOf(ranges[middle:]).weight)
		l.SetAtEnd(below)
		l.search(ranges[:middle], caseRange{low: bounds.low, high: split - 1})
		l.SetAtEnd(above)
		l.search(ranges[middle:], caseRange{low: split, high: bounds.high})
	}
}

func isDense(ranges []caseRange) bool {
	var cases uint64
	for _, r := range ranges {
		cases += r.span() + 1
	}
	return len(ranges) >= leastTableRanges && hullOf(ranges).span() < sparsestTable*cases
}

// pivot returns where to divide the ranges: at a gap that is much of their span, which
// may leave a dense run whole, or else in the middle: by weight, if that was measured.
func (l *switchLowering) pivot(ranges []caseRange) int {
	wide := hullOf(ranges).span() / 3
	for i := 1; i < len(ranges); i++ {
		if uint64(ranges[i].low-ranges[i-1].high) > wide && (isDense(ranges[:i]) || isDense(ranges[i:])) {
			return i
		}
	}
	if !l.measured {
		return len(ranges) / 2
	}
	middle, rest := 1, hullOf(ranges).weight/2-ranges[0].weight
	for middle < len(ranges)-1 && rest > ranges[middle].weight/2 {
		rest -= ranges[middle].weight
		middle++
	}
	return middle
}

func (l *switchLowering) constant(n int64) *ir.Value { return ir.ConstInt(l.value.Type, n) }

func (l *switchLowering) newBlock() *ir.Block {
	return l.Block().Func.NewBlockAfter("switch.test", l.Block())
}

func setOdds(branch *ir.Value, taken, other float64) {
	const scale = 1 << 20
	total := taken + other + math.SmallestNonzeroFloat64
	branch.SetWeights([]uint32{uint32(scale*taken/total) + 1, uint32(scale*other/total) + 1})
}

// branchOut goes to target if cond holds, and otherwise on to a new block.
func (l *switchLowering) branchOut(cond *ir.Value, target *ir.Block, taken, other float64) {
	next := l.newBlock()
	branch := l.CondBr(cond, target, next)
	setOdds(branch, taken, other)
	l.inputs.restore(branch)
	l.SetAtEnd(next)
}

func (l *switchLowering) offset(low int64) *ir.Value {
	if low == 0 {
		return l.value
	}
	return l.Binary(ir.OpAdd, 0, l.value, l.constant(-low))
}

func (l *switchLowering) chain(ranges []caseRange, bounds caseRange) {
	last := l.otherwise
	rest := l.missWeight
	for _, r := range ranges {
		rest += r.weight
	}
	byWeight := slices.SortedStableFunc(slices.Values(ranges), func(a, b caseRange) int { return cmp.Compare(b.weight, a.weight) })
	for i, r := range byWeight {
		rest -= r.weight
		switch {
		case i == len(ranges)-1 && (l.exhaustive || r.low <= bounds.low && r.high >= bounds.high):
			last = r.to
		default:
			l.branchOut(l.isIn(r), r.to, r.weight, rest)
		}
	}
	l.inputs.restore(l.Br(last))
}

// index returns the value less hull.low as an i64, having sent any outside hull to the default.
func (l *switchLowering) index(hull, bounds caseRange) *ir.Value {
	offset := l.offset(hull.low)
	if !l.exhaustive && (bounds.low < hull.low || bounds.high > hull.high) {
		l.branchOut(l.Cmp(ir.UGT, offset, l.constant(hull.high-hull.low)), l.otherwise, l.missWeight, hull.weight)
	}
	return l.Cast(ir.OpZExt, offset, ir.I64)
}

// testBits chooses among few targets by looking the value up in a mask for each, if that suits the ranges.
func (l *switchLowering) testBits(ranges []caseRange, bounds caseRange) bool {
	const wordBits, mostTargets = 64, 3
	hull := hullOf(ranges)
	if hull.span() >= wordBits {
		return false
	}
	if hull.low > 0 && hull.high < wordBits {
		hull.low = 0
	}
	var masks []caseRange // low is the mask
	for _, r := range ranges {
		i := slices.IndexFunc(masks, func(m caseRange) bool { return m.to == r.to })
		if i < 0 {
			i, masks = len(masks), append(masks, caseRange{to: r.to})
		}
		masks[i].low |= int64(analysis.LowBits(int(r.span())+1) << (r.low - hull.low))
		masks[i].weight += r.weight
	}
	if len(masks) > mostTargets || len(ranges) < 2*len(masks)+1 {
		return false
	}
	index, rest := l.index(hull, bounds), hull.weight+l.missWeight
	for _, m := range masks {
		bit := l.Binary(ir.OpAnd, 0, l.Binary(ir.OpLShr, 0, ir.ConstInt(ir.I64, m.low), index), ir.ConstInt(ir.I64, 1))
		rest -= m.weight
		l.branchOut(l.Cmp(ir.NE, bit, ir.Zero(ir.I64)), m.to, m.weight, rest)
	}
	l.inputs.restore(l.Br(l.otherwise))
	return true
}

func (l *switchLowering) table(ranges []caseRange, bounds caseRange) {
	// A few more entries can save the subtraction, or the range check.
	const spareEntries = 16
	hull := hullOf(ranges)
	if hull.low > 0 && hull.low <= spareEntries {
		hull.low = 0
	}
	if bounds.low >= hull.low && bounds.high > hull.high && uint64(bounds.high-hull.high) <= max(hull.span(), spareEntries) {
		ranges = append(slices.Clip(ranges), caseRange{bounds.high, bounds.high, l.otherwise, 0})
		hull.high = bounds.high
	}
	table := l.Switch(l.index(hull, bounds), l.otherwise)
	weights := []uint32{uint32(l.missWeight)}
	for _, r := range ranges {
		for i := range int64(r.span()) + 1 {
			table.AddCase(ir.ConstInt(ir.I64, r.low-hull.low+i), r.to)
			weights = append(weights, uint32(r.weight/float64(r.span()+1)))
		}
	}
	if l.measured {
		table.SetWeights(weights)
	}
	l.inputs.restore(table)
}
