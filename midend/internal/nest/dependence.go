package nest

import (
	"math"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
)

// Two accesses may change their order if they touch no common byte in the iterations concerned. The distance
// between their addresses is linear in the numbers of those iterations, so its least and greatest values are at
// corners of the iterations' ranges (Banerjee, "Dependence Analysis for Supercomputing", 1988). Where
// addresses, strides or counts are not known, the program computes those two values before the nest.
//
// The arithmetic cannot wrap. Each corner is at most a few steps from the distance of two addresses that the nest
// really accesses, and an address has fewer than 60 bits.

// maxTests bounds the tests that are made before a nest.
const maxTests = 12

// A linear is a value that in iteration (i, k) of a nest is start + i*outerStep + k*innerStep.
type linear struct{ start, outerStep, innerStep analysis.Sum }

func (l linear) plus(factor int64, other linear) linear {
	return linear{l.start.Plus(factor, other.start), l.outerStep.Plus(factor, other.outerStep), l.innerStep.Plus(factor, other.innerStep)}
}

// linearOf describes a pointer or an i64 that is used in a part of the nest, if it is linear.
func (n *nest) linearOf(v *ir.Value, p part) (linear, bool) {
	in := n.innerAt(p)
	if in == nil {
		across, ok := analysis.EvolutionOf(n.outer, v)
		return linear{start: across.Start, outerStep: across.Step}, ok
	}
	along, ok := analysis.EvolutionOf(in.Loop, v)
	if !ok || !n.isFixed(along.Step) {
		return linear{}, false
	}
	across, ok := along.Start.EvolutionIn(n.outer)
	return linear{across.Start, across.Step, along.Step}, ok
}

// An access is a load or a store.
type access struct {
	*ir.Value
	part     part
	counter  int // that of the inner loop in which it was found, or noLoop
	size     int64
	isAffine bool
	linear   // its address, if it is affine
	// row, if not nil, is the load that is the first term of start, although it is in the nest. See rows.go.
	row *access
}

func (n *nest) newAccess(v *ir.Value, p part) *access {
	a := &access{Value: v, part: p, size: v.AccessType().StoreSize()}
	if in := n.innerAt(p); in != nil {
		a.counter = in.counter
	}
	a.linear, a.isAffine = n.linearOf(v.Pointer(), p)
	if !a.isAffine {
		n.findRow(a)
	}
	return a
}

// The loops whose counts a span can refer to.
const (
	noLoop = iota
	outerLoop
	firstInner // the others follow
)

// A span is a number of steps: that of a loop's last iteration, plus a constant.
type span struct {
	loop int
	plus int64
}

// An axis stands for any multiple of step from 0 to span.
type axis struct {
	step analysis.Sum
	span span
}

// A test fails if distance, plus some value of each axis, may lie between low and high, both excluded.
type test struct {
	distance  analysis.Sum // without a constant
	axes      []axis
	low, high int64
}

// An order says in which iterations of the outer loop one access is to overtake another.
type order struct {
	// ahead is by how many iterations, at most, the access that overtakes is the later one. It is at least one, unless isSame is set.
	ahead  span
	isSame bool
	// isCrossed says that it overtakes only what the other does in later iterations of the inner loop.
	isCrossed bool
}

// anyOrder covers all pairs of iterations.
var anyOrder = order{}

// mayOvertake reports whether second may run before first, where it has come after it in iterations that o
// describes. It adds the tests on which that depends.
func (n *nest) mayOvertake(first, second *access, o order) bool {
	array := loop.ArrayOf(first.Value)
	if second.Op == ir.OpStore {
		array = array.Untagged() // a later store may give the memory another type
	}
	switch {
	case first.Op == ir.OpLoad && second.Op == ir.OpLoad, n.aa.Alias(array, loop.ArrayOf(second.Value)) == analysis.NoAlias:
		return true
	case !first.isAffine || !second.isAffine:
		return false
	}
	distance := second.start.Plus(-1, first.start)
	if slices.ContainsFunc(distance.Terms, func(t analysis.Term) bool { return t.Value.Type == ir.Ptr }) {
		return n.requireApart(first, second)
	}
	if n.inners[0].growing != nil && o != anyOrder {
		first, second, o = n.inners[0].alongEdge(first, second, o)
		distance = second.start.Plus(-1, first.start)
	}
	// Each of the two levels gives a few cases, and each pair of cases a test.
	for _, across := range outerCases(first, second, o, distance) {
		for _, along := range innerCases(first, second, o, distance) {
			if !n.require(newTest(first, second, across, along)) {
				return false
			}
		}
	}
	return true
}

// outerCases returns the shares that the outer loop may have in the distance of two accesses, which start that far apart.
func outerCases(first, second *access, o order, distance analysis.Sum) []test {
	isInStep := first.outerStep.Equal(second.outerStep)
	switch {
	case isInStep && o.isSame:
		return []test{{}}
	case isInStep && o != anyOrder:
		return someSteps(first.outerStep, o.ahead, distance)
	case distance.IsZero() && o.ahead.loop == noLoop && o.ahead.plus > 0:
		// They start at one place and part, as m[i][j] and m[j][i] do from the diagonal. If the first is in
		// iteration i and the second in i + a, they are i*parting + a*step apart. The cases are i = 0 and i > 0.
		parting, step := second.outerStep.Plus(-1, first.outerStep), second.outerStep
		ahead := axis{step, span{plus: o.ahead.plus - 1}}
		return []test{
			{distance: step, axes: []axis{ahead}},
			{distance: step.Plus(1, parting), axes: []axis{ahead, {parting, span{outerLoop, -1}}}},
		}
	}
	return []test{anyOuter(first, second)}
}

// innerCases does the same for the inner loops.
func innerCases(first, second *access, o order, distance analysis.Sum) []test {
	step := first.innerStep
	switch {
	case !step.Equal(second.innerStep):
	case o.isCrossed:
		return someSteps(step.Times(-1), span{loop: first.counter}, distance)
	case first.part != second.part && first.goesDownColumns():
		// One range would take in the whole of the rows between. So the second is in the same row, a later one or an earlier one.
		return slices.Concat([]test{{}}, someSteps(step, span{loop: second.counter}, distance), someSteps(step.Times(-1), span{loop: first.counter}, distance))
	}
	return []test{anyInner(first, second)}
}

// anyOuter returns the share of the outer loop in the distance, if the two accesses may be in any of its iterations.
func anyOuter(first, second *access) test {
	return test{axes: []axis{{second.outerStep, span{loop: outerLoop}}, {first.outerStep.Times(-1), span{loop: outerLoop}}}}
}

// anyInner does the same for the inner loops.
func anyInner(first, second *access) test {
	return test{axes: []axis{{second.innerStep, span{loop: second.counter}}, {first.innerStep.Times(-1), span{loop: first.counter}}}}
}

// someSteps returns the share of a loop in the distance, if that is from 1 to most steps. The first few are each a
// case of their own, up to those that may just cancel the distance between two rows. One range would take in all that lies between.
func someSteps(step analysis.Sum, most span, distance analysis.Sum) (cases []test) {
	singles := stepsIn(distance, step)
	for n := int64(1); n <= singles; n++ {
		cases = append(cases, test{distance: step.Times(n)})
	}
	rest := axis{step, span{most.loop, most.plus - singles - 1}}
	return append(cases, test{distance: step.Times(singles + 1), axes: []axis{rest}})
}

// stepsIn guesses how many steps, in either direction, make up a distance. It returns 0 unless those are few.
func stepsIn(distance, step analysis.Sum) int64 {
	const few = 3
	whole, part := distance.Const, step.Const
	if !step.IsConst() {
		i := slices.IndexFunc(distance.Terms, func(t analysis.Term) bool { return t.Value == step.Terms[0].Value })
		if i < 0 {
			return 0
		}
		whole, part = distance.Terms[i].Scale, step.Terms[0].Scale
	}
	if n := math.Round(math.Abs(float64(whole) / float64(part))); n <= few {
		return int64(n)
	}
	return 0
}

// newTest returns the test for an overlap of two accesses, given the shares of the two loops in their distance.
func newTest(first, second *access, across, along test) test {
	distance := second.start.Plus(-1, first.start).Plus(1, across.distance).Plus(1, along.distance)
	return test{
		distance: distance.Offset(-distance.Const),
		axes:     slices.DeleteFunc(slices.Concat(across.axes, along.axes), func(a axis) bool { return a.step.IsZero() }),
		low:      -second.size - distance.Const,
		high:     first.size - distance.Const,
	}
}

// requireApart has all that one access touches in the nest be apart from all that the other does. They go through
// different pointers, so mostly to different arrays, and one test serves them together with their neighbours.
func (n *nest) requireApart(a, b *access) bool {
	whole := func(first, second *access) test {
		return newTest(first, second, anyOuter(first, second), anyInner(first, second))
	}
	for _, t := range []test{whole(a, b), whole(b, a)} {
		if i := slices.IndexFunc(n.tests, t.hasRangeOf); i >= 0 {
			n.tests[i].low = min(n.tests[i].low, t.low)
			n.tests[i].high = max(n.tests[i].high, t.high)
			return true
		}
	}
	return n.require(whole(a, b))
}

func (t test) hasRangeOf(other test) bool {
	return t.distance.Equal(other.distance) &&
		slices.EqualFunc(t.axes, other.axes, func(a, b axis) bool { return a.span == b.span && a.step.Equal(b.step) })
}

// require makes the new nest depend on t, and reports whether it then has a chance to run.
func (n *nest) require(t test) bool {
	switch fails, isCertain := n.predict(t); {
	case fails:
		return false
	case isCertain:
		return true
	}
	if !slices.ContainsFunc(n.tests, func(u test) bool { return t.hasRangeOf(u) && u.low <= t.low && t.high <= u.high }) {
		n.tests = append(n.tests, t)
	}
	return len(n.tests) <= maxTests
}

// predict reports whether t fails even for a few iterations, where counts are not known. If not, it reports whether t is certain to pass.
func (n *nest) predict(t test) (fails, isCertain bool) {
	const few, large = 3, 1 << 28 // the product of two numbers that are not large cannot wrap
	if !t.distance.IsConst() {
		return false, false
	}
	var least, greatest int64
	isCertain = true
	for _, a := range t.axes {
		if !a.step.IsConst() || a.step.Const < -large || a.step.Const > large {
			return false, false
		}
		var last uint64
		if a.span.loop != noLoop {
			var known bool
			last, known = n.countAt(a.span.loop).Constant()
			if !known || last > large {
				last, isCertain = few, false
			}
		}
		reach := a.step.Const * (int64(last) + a.span.plus)
		least += min(reach, 0)
		greatest += max(reach, 0)
	}
	return greatest > t.low && least < t.high, isCertain
}

func (n *nest) countAt(counter int) analysis.Count {
	if counter == outerLoop {
		return n.outerCount
	}
	return n.inners[counter-firstInner].count
}

// emit computes whether t fails, given the number of each loop's last iteration, and the hull of each row.
func (t test) emit(b *ir.Builder, lasts []*ir.Value, hulls map[*ir.Value]hull) *ir.Value {
	number := func(n int64) *ir.Value { return ir.ConstInt(ir.I64, n) }
	var lowest, highest analysis.Sum
	for _, term := range t.distance.Terms {
		low, high := []analysis.Term{term}, []analysis.Term{term}
		if h, isRow := hulls[term.Value]; isRow {
			low = []analysis.Term{{Value: h.first, Scale: term.Scale}, {Value: h.lowest, Scale: term.Scale}}
			high = []analysis.Term{{Value: h.first, Scale: term.Scale}, {Value: h.highest, Scale: term.Scale}}
		}
		if term.Scale < 0 {
			low, high = high, low
		}
		lowest.Terms = append(lowest.Terms, low...)
		highest.Terms = append(highest.Terms, high...)
	}
	least, greatest := edit.Expand(b, lowest, ir.I64), edit.Expand(b, highest, ir.I64)
	for _, a := range t.axes {
		// The step of a loop that has one iteration is never used, so it may be poison.
		step := edit.Freeze(b, edit.Expand(b, a.step, ir.I64))
		reach := b.Binary(ir.OpMul, 0, step, b.Binary(ir.OpAdd, 0, lasts[a.span.loop], number(a.span.plus)))
		least = b.Binary(ir.OpAdd, 0, least, b.Binary(ir.OpSMin, 0, reach, number(0)))
		greatest = b.Binary(ir.OpAdd, 0, greatest, b.Binary(ir.OpSMax, 0, reach, number(0)))
	}
	return b.Binary(ir.OpAnd, 0, b.Cmp(ir.SGT, greatest, number(t.low)), b.Cmp(ir.SLT, least, number(t.high)))
}

// cacheLine is the bytes that memory is fetched in.
const cacheLine = 64

// traffic returns how many bytes are fetched for each access that is step after the last.
func traffic(step analysis.Sum) int64 {
	if !step.IsConst() || step.Const > cacheLine || step.Const < -cacheLine {
		return cacheLine
	}
	return max(step.Const, -step.Const)
}

// goesDownColumns reports whether a moves in an inner loop, and its neighbours in memory are left to other iterations of the outer one.
func (a *access) goesDownColumns() bool {
	changesRow := a.row != nil && !a.row.innerStep.IsZero()
	return a.isAffine && (changesRow || traffic(a.innerStep) == cacheLine) && traffic(a.outerStep) == a.size
}
