// Package regalloc assigns physical registers to machine IR in SSA form.
//
// It is a priority-based allocator with eviction and live-range splitting (Chow and
// Hennessy, "The Priority-Based Coloring Approach to Register Allocation", 1990):
//
//  1. Operands that are limited to a few registers get one (choices.go), and those in fixed
//     registers become copies (constraints.go).
//  2. Each value gets its live range, over numbered positions (liveness.go, trace.go).
//  3. Values that phis and tied operands connect are merged into bundles (coalesce.go).
//  4. Each bundle starts as one piece. The largest pieces pick first; a piece that
//     finds no register evicts lighter ones or is split (assign.go, region*.go, split.go).
//     Where no piece covers it, a bundle is in its spill slot, or is a constant to recompute.
//  5. Moves are put wherever a value changes place (resolve.go, moves.go, parallel.go),
//     and the operands are rewritten (rewrite.go).
//
// check.go proves a result right without trusting any of that.
package regalloc

import (
	"gocc/codegen/internal/reuse"
	"gocc/ir/pass"
	"gocc/mir"
)

// Options configure the allocator.
type Options struct {
	// Fast leaves out splitting across blocks.
	Fast bool
	// Check runs the symbolic checker on each result.
	Check bool
	// Limit is the most registers of each class that values may be given, or 0 for all.
	Limit int
}

// New returns the pass regalloc.
func New(options Options) mir.Pass {
	return allocatePass{options: options, pool: new(reuse.Pool[allocator])}
}

type allocatePass struct {
	pass.Required
	pass.Parallel
	options Options
	pool    *reuse.Pool[allocator]
}

func (allocatePass) Name() string { return "regalloc" }

func (p allocatePass) Run(f *mir.Func, am *mir.Analyses) pass.Preserved {
	a := p.pool.Get()
	a.plan(f, p.options)
	am.Publish(a.allocation)
	a.noteVariables()
	checker := a.emit()
	if checker != nil {
		checker.check()
	}
	am.Count("values spilled", a.spilled)
	am.Count("live ranges split", a.splits)
	p.pool.Put(a)
	return pass.Preserve(mir.CFG)
}

// An allocator holds the state of the work on one function. The next reuses its tables.
type allocator struct {
	Options
	f *mir.Func
	// allowed is the registers of each class that this function may use.
	allowed []mir.RegSet
	// touched is the registers that cost nothing more to use: those that the caller
	// saves, and those that the prologue must save already.
	touched mir.RegSet

	numbering
	values   []value // by the index of the virtual register
	isRead   []bool  // likewise
	bundles  []*bundle
	pieces   []*piece
	occupied occupancy
	queue    queue
	locals   []*piece // those that go in order, and not through the queue
	regions  regionSplitter
	moves    []move
	rewriter rewriter

	segmentSlab reuse.Slab[segment]
	useSlab     reuse.Slab[use]
	pieceSlab   reuse.Slab[piece]
	bundleSlab  reuse.Slab[bundle]
	tables      livenessTables

	// evictionBudget is how many more positions eviction may visit.
	evictionBudget  int
	spilled, splits int
}

// plan decides where each value is at each position, and which moves that takes.
func (a *allocator) plan(f *mir.Func, options Options) {
	a.start(f, options)
	a.copyFixedOperands()
	a.number()
	a.computeLiveness()
	a.coalesce()
	a.collectUses()
	a.assignAll()
	a.resolve()
}

func (a *allocator) start(f *mir.Func, options Options) {
	a.f, a.Options, a.spilled, a.splits = f, options, 0, 0
	a.allowed, a.moves = a.allowed[:0], a.moves[:0]
	a.segmentSlab.Reset()
	a.useSlab.Reset()
	a.pieceSlab.Reset()
	a.bundleSlab.Reset()
	for _, class := range f.Target.Classes {
		set := mir.SetOf(class.Order...)
		if f.Frame.Pointer {
			set &^= mir.SetOf(f.Target.FramePointer)
		}
		a.allowed = append(a.allowed, options.limited(set, &class, f.Target))
	}
	a.touched = ^f.Target.CalleeSaved
}
