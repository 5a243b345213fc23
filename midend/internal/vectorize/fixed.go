package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/loop"
)

// LICM must leave an access of a fixed place in its loop if another access may overlap it:
//
//	for (i = 0; i < v->n; i++) v->bytes[i] ^= key;        for (i = 0; i < n; i++) *sum += a[i];
//
// The vector loop can test that none does. It then loads such a place once before it, or stores to it once after it.
// To find out whether the rest can be vectorized, those accesses are lifted out of the loop for a while.
// The scalar loop gets them back in any case.

// A lifting is the instructions that are out of their loop, in their order there.
type lifting struct {
	loop   *pass.Loop
	lifted []lifted
}

type lifted struct {
	*ir.Value
	next *ir.Value // what followed it
}

// lift moves the loads of fixed places, and what is computed from them alone, before l, and the stores to such places after it.
// It takes only what every iteration does.
func lift(l *pass.Loop) *lifting {
	s := &lifting{loop: l}
	exit, ok := soleExit(l)
	if !ok {
		return s
	}
	spine, _ := loop.Spine(l)
	// A value is stale if a store of the first iteration may have changed it by the time that the loop uses it.
	// Until the tests have passed it may be anything, so nothing that can trap may be given it.
	stale, hasStored := map[*ir.Value]bool{}, false
	for _, b := range l.Blocks {
		onSpine := slices.Contains(spine, b)
		for v := range b.Instrs() {
			args := v.AppendArgs(nil)
			isFixed := !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !l.IsInvariant(arg) })
			stale[v] = slices.ContainsFunc(args, func(arg *ir.Value) bool { return stale[arg] })
			hasStored = hasStored || v.Op == ir.OpStore
			switch {
			case isFixed && v.Op.IsPure() && s.lifted != nil, isFixed && v.Op == ir.OpLoad && onSpine && v.IsSimple() && !stale[v]:
				stale[v] = stale[v] || v.Op == ir.OpLoad && hasStored
				s.lifted = append(s.lifted, lifted{v, v.Next()})
				v.MoveBefore(l.Preheader().Terminator())
			case v.Op == ir.OpStore && onSpine && v.IsSimple() && l.IsInvariant(v.Pointer()):
				s.lifted = append(s.lifted, lifted{v, v.Next()})
				final := exit.NewPhi(v.AccessType())
				final.SetArg(0, v.Arg(0))
				v.MoveBefore(exit.Terminator())
				v.SetArg(0, final)
			}
		}
	}
	return s
}

// soleExit returns where l leads, if it is small, makes no call, and is left only at its latch.
func soleExit(l *pass.Loop) (*ir.Block, bool) {
	n := 0
	for v := range loop.Instrs(l) {
		n++
		if v.Op.IsCall() || n > maxLoopInstrs {
			return nil, false
		}
	}
	if exiting := l.Exiting(); len(exiting) != 1 || exiting[0] != l.Latch() || exiting[0].Terminator().Op != ir.OpCondBr || !loop.IsClosed(l) {
		return nil, false
	}
	return l.Exits()[0], true
}

// putBack undoes the lifting. If a vector loop has been made, which ends in middle, that keeps the lifted instructions for itself.
func (s *lifting) putBack(middle *ir.Block) {
	// Going backward, what followed each is in its place again. It may be a copy by then.
	copies := map[*ir.Value]*ir.Value{}
	for _, v := range slices.Backward(s.lifted) {
		next := v.next
		if twin := copies[next]; twin != nil {
			next = twin
		}
		switch {
		case v.Op == ir.OpStore:
			final := v.Arg(0)
			v.SetArg(0, final.Incoming(s.loop.Latch()))
			v.MoveBefore(next)
			if middle != nil {
				b := ir.Before(middle.Terminator())
				b.Loc = v.Loc
				b.Like(v.Value, ir.Void, final.Incoming(middle), v.Pointer())
			}
			final.Erase()
		case middle == nil:
			v.MoveBefore(next)
		default:
			copies[v.Value] = s.copyBack(v.Value, next)
		}
	}
}

// copyBack does v again before next, for its users in the scalar loop.
func (s *lifting) copyBack(v, next *ir.Value) *ir.Value {
	b := ir.Before(next)
	b.Loc, b.NoFold = v.Loc, true
	twin := b.Like(v, v.Type, v.AppendArgs(nil)...)
	for use := range v.Uses() {
		if s.loop.Contains(use.Block()) {
			use.Set(twin)
		}
	}
	// The scalar loop runs when the tests fail, and then the two may differ.
	v.Rebind(func(b *ir.Block) *ir.Value {
		if s.loop.Contains(b) {
			return twin
		}
		return nil
	})
	edit.Speculate(v) // the place may get its type from a store that this load now comes before
	return twin
}

// checkLifted makes sure, by tests if need be, that no store overlaps a lifted load, and nothing a lifted store.
func (p *plan) checkLifted() string {
	var fixed []*access
	for _, v := range p.lifted {
		if v.Op == ir.OpLoad || v.Op == ir.OpStore {
			address, _ := analysis.EvolutionOf(p.loop, v.Pointer())
			fixed = append(fixed, &access{Value: v.Value, size: v.AccessType().StoreSize(), address: address, isAffine: true})
		}
	}
	for i, a := range fixed {
		for _, other := range slices.Concat(fixed[:i], p.accesses) {
			if !p.keepApart(a, other) {
				return "an access of a fixed place may overlap another"
			}
		}
	}
	if len(p.checks) > maxChecks {
		return "too many accesses may overlap"
	}
	// The loop may really be ended by a store to its bound, long before the count that was loaded. Bounds must not wrap even then.
	p.numbersIterations = p.numbersIterations || fixed != nil
	return ""
}

// keepApart reports whether the fixed access a can be known never to overlap other, and adds the test that it takes.
func (p *plan) keepApart(a, other *access) bool {
	const longestStep = 1 << 20
	array := loop.ArrayOf(a.Value)
	if a.Op == ir.OpStore && other.Op == ir.OpStore {
		array = array.Untagged() // only a load can be told from a store by its type
	}
	switch c := (check{a, other}); {
	case a.Op == ir.OpLoad && other.Op == ir.OpLoad, p.aa.Alias(array, loop.ArrayOf(other.Value)) == analysis.NoAlias:
		return true
	case !other.hasBounds() || other.address.Step.Const > longestStep || other.address.Step.Const < -longestStep:
		return false
	case other.isUniform() && c.distance().IsConst():
		return c.distance().Const >= a.size || c.distance().Const <= -other.size
	default:
		p.addCheck(check{a, p.withNeighbours(other)})
		return true
	}
}

// freezeCount lets the count be computed from stale values. If it is, the first store that makes one
// stale is in the first iteration, which every range includes, so that store's test fails.
func (p *plan) freezeCount() {
	b := ir.Before(p.loop.Preheader().Terminator())
	freeze := func(s analysis.Sum) analysis.Sum {
		s.Terms = slices.Clone(s.Terms)
		for i, t := range s.Terms {
			s.Terms[i].Value = edit.Freeze(b, t.Value)
		}
		return s
	}
	p.count.Distance = freeze(p.count.Distance)
	if g := p.count.Guard; g != nil {
		p.count.Guard = &analysis.Guard{Pred: g.Pred, X: freeze(g.X), Y: freeze(g.Y)}
	}
}

// widenLifted vectorizes the loop if it can be without its fixed accesses, and reports whether it did.
func (p *plan) widenLifted() bool {
	s := lift(p.loop)
	p.lifted = s.lifted
	if s.lifted == nil || p.decide() != "" {
		s.putBack(nil)
		return false
	}
	p.freezeCount()
	s.putBack(p.widen().Middle)
	return true
}
