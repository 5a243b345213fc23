package scalar

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// DSE, dead-store elimination, erases a write if on every path the bytes are
// overwritten, or their variable dies, before anything can read them:
//
//	store i32 1, ptr %p
//	store i32 2, ptr %p   =>   store i32 2, ptr %p
type DSE struct {
	pass.Parallel
	Aliases *analysis.AliasManager
}

// These bound the search from one write.
const (
	maxLaterAccesses = 48
	maxLaterBlocks   = 12
	maxLaterInstrs   = 400
)

func (DSE) Name() string { return "dse" }

func (p DSE) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	s := deathSearch{aa: p.Aliases.Result(f, am), dom: analysis.DomTree.Result(f, am)}
	erased := 0
	for _, b := range s.dom.Order {
		for v := range b.Instrs() {
			if isPlainWrite(v) && s.isDead(v) {
				v.NoteOmitted(v)
				edit.Erase(v)
				erased++
			}
		}
	}
	am.Count("writes erased", erased)
	return pass.PreserveIf(erased > 0, analysis.CFG)
}

func isPlainWrite(v *ir.Value) bool {
	return (v.Op == ir.OpStore || v.Op == ir.OpMemset || v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove) && v.IsSimple()
}

type deathSearch struct {
	aa  *analysis.Aliases
	dom *analysis.Dominators

	loc              analysis.Location
	object           *ir.Value
	seen             []*ir.Block
	accesses, instrs int
}

func (s *deathSearch) isDead(write *ir.Value) bool {
	s.seen = s.seen[:0]
	s.accesses, s.instrs = maxLaterAccesses, maxLaterInstrs
	s.loc = analysis.LocationOf(write)
	s.object = analysis.UnderlyingObject(s.loc.Pointer)
	// The bytes that have yet to be overwritten are tracked one by one if a word has a bit for each.
	live := ^uint64(0)
	if s.loc.Size > 0 {
		live = analysis.LowBits(int(min(s.loc.Size, 64)))
	}
	return s.diesFrom(write.Next(), live)
}

// diesFrom reports whether no path from v reads the live bytes of the location.
func (s *deathSearch) diesFrom(v *ir.Value, live uint64) bool {
	b, all := v.Block(), live
	for ; v != nil; v = v.Next() {
		s.instrs--
		if s.instrs < 0 {
			return false
		}
		if v.Op.IsPure() || !v.MayRead() && !v.MayWrite() && v.AlwaysContinues() {
			continue
		}
		s.accesses--
		// A trap or a volatile access may raise a signal, whose handler sees whatever is not private.
		maySignal := !v.AlwaysContinues() && !s.aa.IsPrivate(s.object)
		if s.accesses < 0 || maySignal || s.aa.MayRead(v, s.loc) {
			return false
		}
		live &^= s.killed(v)
		if live == 0 {
			return true
		}
	}
	if len(b.Succs()) == 0 {
		// A call that never returns, just before an unreachable, has counted as a read.
		return s.object.Op == ir.OpAlloca || b.Terminator().Op == ir.OpUnreachable
	}
	// A block is searched once, so what one path has overwritten in part must not count for the others.
	if len(s.seen) > 0 || len(b.Succs()) > 1 {
		live = all
	}
	for _, succ := range b.Succs() {
		if slices.Contains(s.seen, succ) {
			continue
		}
		if len(s.seen) >= maxLaterBlocks || !s.canFollow(b, succ) {
			return false
		}
		s.seen = append(s.seen, succ)
		if !s.diesFrom(succ.First(), live) {
			return false
		}
	}
	return true
}

// canFollow reports whether the search may go along an edge.
func (s *deathSearch) canFollow(from, to *ir.Block) bool {
	if p := s.loc.Pointer; p.IsInstr() && s.dom.Dominates(to, p.Block()) {
		return false // coming round to the address's definition would give it another meaning
	}
	// The loop may never end, and a signal handler then sees what was written before it.
	isBackEdge := s.dom.Dominates(to, from)
	return !isBackEdge || s.aa.IsPrivate(s.object)
}

// killed returns the bytes of the location that do not survive v.
func (s *deathSearch) killed(v *ir.Value) uint64 {
	switch {
	case match.IsLifetime(v) && v.Arg(0) == s.object:
		return ^uint64(0)
	case !isPlainWrite(v):
		return 0
	}
	later := analysis.LocationOf(v)
	if _, covers := s.loc.Within(later); covers {
		return ^uint64(0)
	}
	if offset, inside := later.Within(s.loc); inside && s.loc.Size <= 64 {
		return analysis.LowBits(int(later.Size)) << offset
	}
	return 0
}
