package nest

import (
	"slices"

	"gocc/ir"
)

// LICM must leave an access in its loop if another may overlap it. A jammed nest can test that none does, and keep the value in a register:
//
//	for (i...) for (k...) { s[i] += a[i][k];   // a total: loaded before the inner loop, and stored after it
//	                        t[k] += a[i][k];   // a total of rows: loaded by the first copy, and stored by the last
//	                        b[i][k] = x[i]; }  // an invariant access: done once
//
// Only the lists of parts change here. The old nest stays as it is, for when a test fails.

// An update is a load in an inner loop, and a later store of the same type through the same pointer.
type update struct{ load, store *access }

// accessesIn returns the accesses of an inner loop, in their order.
func (n *nest) accessesIn(in *inner) []*access {
	return slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool { return a.part != in.body })
}

// exclusiveUpdates returns the updates of an inner loop whose stores are wanted, and whose places
// no other access of that loop touches in the iterations that o describes. It adds the tests for that.
func (n *nest) exclusiveUpdates(in *inner, o order, isWanted func(store *access) bool) (updates []update) {
	accesses := n.accessesIn(in)
	for i, store := range accesses {
		if store.Op != ir.OpStore || !isWanted(store) {
			continue
		}
		at := slices.IndexFunc(accesses[:i], func(a *access) bool {
			return a.Op == ir.OpLoad && a.Pointer() == store.Pointer() && a.Type == store.AccessType()
		})
		isApart := func(other *access) bool {
			return other == store || other == accesses[at] || n.mayOvertake(store, other, o)
		}
		if at >= 0 && n.holdsForAll(accesses, isApart) {
			updates = append(updates, update{accesses[at], store})
		}
	}
	return updates
}

// holdsForAll reports whether a condition holds for all the accesses. If not, it takes back the tests that were added to that end.
func (n *nest) holdsForAll(accesses []*access, holds func(*access) bool) bool {
	tests := slices.Clone(n.tests)
	for _, a := range accesses {
		if !holds(a) {
			n.tests = tests
			return false
		}
	}
	return true
}

// findTotals takes the updates of one place out of an inner loop. Each load would find what the last store has left.
func (n *nest) findTotals(in *inner) {
	in.totals = n.exclusiveUpdates(in, order{isSame: true}, func(store *access) bool { return in.IsInvariant(store.Pointer()) })
	for _, u := range in.totals {
		n.moveOut(u.load)
		n.moveOut(u.store)
	}
}

// moveInvariantAccesses takes out of an inner loop the other accesses of one place, if the rest
// keep off that place. A load then finds the same each time, and of the stores only the last one counts.
func (n *nest) moveInvariantAccesses(in *inner) {
	accesses := n.accessesIn(in)
	for _, a := range accesses {
		isApart := func(other *access) bool {
			if a.Op == ir.OpLoad {
				return n.mayOvertake(other, a, order{isSame: true})
			}
			return other == a || n.mayOvertake(a, other, order{isSame: true})
		}
		if in.IsInvariant(a.Pointer()) && n.holdsForAll(accesses, isApart) {
			n.moveOut(a)
		}
	}
}

// moveOut puts a load just before its inner loop, or a store just after it.
func (n *nest) moveOut(a *access) {
	n.parts[a.part] = slices.DeleteFunc(n.parts[a.part], func(v *ir.Value) bool { return v == a.Value })
	if a.Op == ir.OpLoad {
		a.part--
		n.parts[a.part] = append(n.parts[a.part], a.Value)
	} else {
		a.part++
		n.parts[a.part] = slices.Insert(n.parts[a.part], 0, a.Value)
	}
}

// findRowTotals finds the updates that walk along the same row in all iterations of the outer loop.
func (n *nest) findRowTotals(in *inner) {
	in.rowTotals = n.exclusiveUpdates(in, anyOrder, func(store *access) bool {
		return store.isAffine && store.outerStep.IsZero() && traffic(store.innerStep) == store.size
	})
}

// copyBodies does the body of an inner loop for each of the copies. A row's total goes
// straight from one to the next, since nothing else looks at its place in between.
func (n *nest) copyBodies(b *ir.Builder, in *inner, copies []iteration) {
	for i, it := range copies {
		for _, v := range n.parts[in.body] {
			at := slices.IndexFunc(in.rowTotals, func(u update) bool { return v == u.load.Value || v == u.store.Value })
			switch {
			case at >= 0 && v.Op == ir.OpLoad && i > 0:
				it[v] = copies[i-1].of(in.rowTotals[at].store.Arg(0))
			case at >= 0 && v.Op == ir.OpStore && i < len(copies)-1:
			default:
				it[v] = it.repeat(b, v)
			}
		}
	}
}
