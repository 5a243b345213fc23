// Package vectorize holds the two vectorizers: one across the iterations of a loop, and one across neighbouring statements.
package vectorize

import (
	"fmt"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
)

// Loop does several iterations of a counted innermost loop at once, one in each lane of a vector:
//
//	for (i = 0; i < n; i++) a[i] += b[i];
//	=>   if (a and b are far enough apart) for (; i + 8 <= n; i += 8) a[i:8] += b[i:8];
//	     for (; i < n; i++) a[i] += b[i];
//
// It works in three steps: legality.go, with carried.go and dependence.go, finds out whether and how each
// instruction can be widened, cost.go picks the number of lanes, and widen.go and memory.go write the new loop.
// A vector may be several registers wide, which takes the place of interleaving. remainder.go deals with what is left over.
type Loop struct {
	pass.Parallel
	Aliases *analysis.AliasManager
	Target  analysis.Target
}

func (Loop) Name() string { return "loop-vectorize" }

func (p Loop) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	target := analysis.TargetFor(p.Target, f)
	if target.VectorRegisters() == 0 {
		return pass.PreserveAll()
	}
	loops, changed := loop.Innermost(f, am)
	vectorized, forestBlocks := 0, f.NumBlocks()
	for _, l := range loops {
		pl := plan{loop: l, aa: p.Aliases.Result(f, am), target: target, forestBlocks: forestBlocks}
		if obstacle := pl.decide(); obstacle == "" {
			pl.widenWithRemainder()
		} else if !pl.widenLifted() {
			loop.Remark(&am.Analyses, l, true, "loop not vectorized: "+obstacle)
			continue
		}
		loop.Remark(&am.Analyses, l, false, fmt.Sprintf("vectorized loop (vectorization width: %d)", pl.lanes))
		vectorized++
	}
	am.Count("loops vectorized", vectorized)
	if vectorized > 0 {
		return pass.PreserveNone()
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

// decide completes the plan, and returns why the loop is to stay as it is, or "".
func (p *plan) decide() string {
	if latch := p.loop.Latch(); latch != nil {
		p.hints = latch.Terminator().Flags
	}
	if p.hints&ir.NoVectorize != 0 || p.loop.Func.Has(ir.OptSize|ir.MinSize) && !p.isForced() {
		return "vectorization is turned off for it"
	}
	if obstacle := p.analyze(); obstacle != "" {
		return obstacle
	}
	p.lanes = p.chooseLanes()
	if p.lanes == 1 {
		return "it would not be quicker"
	}
	if loop.IsBrief(p.loop, p.lanes) && !p.isForced() {
		return "by the profile, it has too few iterations"
	}
	return ""
}

func (p *plan) isForced() bool { return p.hints&ir.MustVectorize != 0 }

// A plan is how one loop is to be vectorized.
type plan struct {
	loop   *pass.Loop
	aa     *analysis.Aliases
	target analysis.MachineTarget
	hints  ir.Flags // what a pragma says of it
	count  analysis.Count
	lifted []lifted // see fixed.go
	// forestBlocks is how many blocks the function had when its loops were found.
	forestBlocks int
	facts
	lanes int
	// coversAll says that the vector loop does the last iterations too, with some lanes masked off.
	coversAll bool
}

// facts are what analysis has found out about the body of a loop.
type facts struct {
	always   map[*ir.Block]bool // the blocks that every iteration runs
	needed   map[*ir.Value]bool // the instructions that become vectors
	accesses []*access
	accessOf map[*ir.Value]*access

	reductions map[*ir.Value]ir.Op
	reducing   map[*ir.Value]bool // the instructions that hold a reduction's running total
	// recurrences are the phis that hand a value on to the next iteration, and delayed is what depends on them.
	recurrences, delayed map[*ir.Value]bool
	short                map[*ir.Value]ir.Op // see narrow.go
	picks                map[*ir.Value]*pick // by their next values
	earlyExits           []*ir.Block         // those of a search
	// backward says that the loop walks down its arrays, and that lane 0 does the last of a vector's iterations, as they lie in memory.
	backward bool

	// The vector loop is right only within these limits, and if these tests pass.
	maxLanes          int
	keepsLast         bool // the last iteration must be left to the scalar loop
	keepsOrder        bool // two accesses of one iteration may overlap, so none may move
	checks            []check
	outerChecks       []check // made before the loop around this one
	indices           []narrowIndex
	unitStrides       []analysis.Term
	numbersIterations bool // their numbers must fit in 31 bits
}

func newFacts(spine []*ir.Block) facts {
	f := facts{
		always:      map[*ir.Block]bool{},
		needed:      map[*ir.Value]bool{},
		accessOf:    map[*ir.Value]*access{},
		reductions:  map[*ir.Value]ir.Op{},
		reducing:    map[*ir.Value]bool{},
		recurrences: map[*ir.Value]bool{},
		delayed:     map[*ir.Value]bool{},
		short:       map[*ir.Value]ir.Op{},
		picks:       map[*ir.Value]*pick{},
		maxLanes:    widestVector,
	}
	for _, b := range spine {
		f.always[b] = true
	}
	return f
}

// An access is a load or store of the loop.
type access struct {
	*ir.Value
	// address is how the pointer evolves, if isAffine.
	address  analysis.Evolution
	isAffine bool
	size     int64
	position int // among the loop's accesses
	group    *group
	// isMasked says that only the lanes which come to it may do it.
	isMasked bool
}

// direction returns 1 or -1 if the access walks forward or backward over an array without gaps, and else 0.
func (a *access) direction() int64 {
	if stride, ok := a.address.Stride(); a.isAffine && ok && (stride == a.size || stride == -a.size) {
		return stride / a.size
	}
	return 0
}

func (a *access) isUniform() bool { return a.isAffine && a.address.Step.IsZero() }

// gatherIndex returns the GEP of an access whose address is an invariant plus an index that varies, or nil.
func (a *access) gatherIndex(l *pass.Loop) *ir.Value {
	gep, _ := analysis.BaseOffset(a.Pointer())
	if gep.Op == ir.OpGEP && gep.NumArgs() == 2 && l.IsInvariant(gep.Arg(0)) {
		return gep
	}
	return nil
}
