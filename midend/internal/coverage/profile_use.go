package coverage

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/symbol"
)

// ProfileUse writes what a profile says into the IR: each function's entry count, the weights of
// its branches, which functions and calls are hot or cold, and where indirect calls go.
//
// All of that is hints, so no profile can change what the program does. A function that has
// changed since it was counted gets none, and a remark says so.
type ProfileUse struct {
	pass.Required
	dataPath string
	// partial says that the training may have missed code that matters, so what never ran is not cold.
	partial bool
}

// hotShare is the part of all that a program counted which makes a call or a function hot.
// Few programs have so many such places that their code grows much, or spend much time elsewhere.
const hotShare = 1.0 / 20000

// leastHotCount keeps the whole of a program that hardly ran from being hot.
const leastHotCount = 100

// ParseProfileUse makes the pass from the parameters data=FILE and partial, in the manner of [ParseGCOV].
func ParseProfileUse(text string) (pass.ModulePass, error) {
	p := ProfileUse{dataPath: defaultProfile}
	err := parseParams(text, "data=FILE;partial", map[string]*string{"data": &p.dataPath}, map[string]*bool{"partial": &p.partial})
	return p, err
}

// Name implements [pass.Pass].
func (ProfileUse) Name() string { return "pgo-instr-use" }

// Run implements [pass.Pass].
func (p ProfileUse) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	missed := func(loc ir.Loc, format string, args ...any) {
		am.Publish(func() any { return pass.Remark{Loc: loc, Missed: true, Message: fmt.Sprintf(format, args...)} })
	}
	data, err := os.ReadFile(p.dataPath)
	if err != nil {
		pass.Fail(ir.Loc{}, "cannot read the profile: %v", err)
	}
	stored, err := parseProfile(data)
	if err != nil {
		missed(ir.Loc{}, "ignoring the profile '%s': %v", p.dataPath, err)
		return pass.PreserveAll()
	}
	uses, annotated := symbol.Globals.Result(m, am), 0
	hot := max(int64(float64(stored.programTotal)*hotShare), leastHotCount)
	for _, g := range profiledGraphs(m) {
		now := outlineOf(g)
		if uses.Of(&g.f.Global) != 0 {
			setIdentity(g.f, now.Identity)
		}
		switch then, found := stored.functions[now.Identity]; {
		case !found:
			missed(g.f.Loc, "'%s' is not in the profile '%s'", g.f.Name(), p.dataPath)
		case then.outline != now:
			missed(g.f.Loc, "'%s' has changed since the profile '%s' was made, so its counts are ignored", g.f.Name(), p.dataPath)
		default:
			p.annotate(g, then, hot)
			annotated++
		}
	}
	am.Count("functions with counts", annotated)
	return pass.PreserveNone()
}

func (p ProfileUse) annotate(g *flowGraph, stored functionProfile, hot int64) {
	f, counts := g.f, g.solve(stored.counts)
	callCounts := map[*ir.Value]int64{}
	var busiest int64
	for i, n := range g.nodes {
		var total int64
		for _, count := range counts[i] {
			total += count
		}
		busiest = max(busiest, total)
		if call := n.finalCall(); call != nil {
			callCounts[call] = total
			if total >= hot {
				markHot(call)
			}
		}
		weigh(n.arcs, counts[i])
	}
	if busiest == 0 && p.partial {
		return
	}
	f.SetEntryCount(uint64(max(counts[entryNode][0], 0)))
	switch {
	case f.Has(ir.Hot | ir.Cold): // the source has the last word
	case busiest >= hot:
		f.Attrs.Func |= ir.Hot
	// Other units may have run their own copies of an inline function, which count nothing.
	case busiest == 0 && (f.IsLocal() || !f.Has(ir.InlineHint)):
		f.Attrs.Func |= ir.Cold
	}
	for i, call := range indirectCalls(f) {
		if total := callCounts[call]; total >= hot {
			setTargets(call, targetsOf(stored.sites[i], total))
		}
	}
}

// finalCall returns the call that ends n and may return, or nil.
func (n node) finalCall() *ir.Value {
	var last *ir.Value
	switch {
	case len(n.arcs) == 0:
	case n.arcs[0].next != nil:
		last = n.arcs[0].next.Prev()
	case n.arcs[0].source != nil:
		last = n.arcs[0].source.Terminator()
	}
	if last == nil || !last.Op.IsCall() {
		return nil
	}
	return last
}

func markHot(call *ir.Value) {
	attrs := call.CallAttrs()
	attrs.Func |= ir.Hot
	call.SetCallAttrs(attrs)
}

// weigh gives the branch that arcs stand for their counts as weights. One that never ran keeps what it has.
func weigh(arcs []arc, counts []int64) {
	if len(arcs) < 2 || arcs[0].source == nil || slices.Max(counts) <= 0 {
		return
	}
	b := arcs[0].source
	if b.Terminator().Op.IsCall() {
		return
	}
	// Edges with one target have one arc, and share its count.
	taken, edges := map[*ir.Block]int64{}, map[*ir.Block]int64{}
	for i, a := range arcs {
		taken[a.target] = max(counts[i], 0)
	}
	for _, succ := range b.Succs() {
		edges[succ]++
	}
	scale := slices.Max(counts)/math.MaxInt32 + 1
	weights := make([]uint32, len(b.Succs()))
	for i, succ := range b.Succs() {
		// One more than the count allows for what the training did not see (Laplace's rule of succession).
		weights[i] = uint32(taken[succ]/edges[succ]/scale) + 1
	}
	b.Terminator().SetWeights(weights)
}

// targetsOf returns the targets of a call that ran total times, the most frequent first.
func targetsOf(s site, total int64) (targets []target) {
	for _, t := range s {
		if percent := int(min(100*float64(t.Count)/float64(total), 100)); percent > 0 {
			targets = append(targets, target{t.Identity, percent})
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int { return cmp.Compare(b.percent, a.percent) })
	return targets
}
