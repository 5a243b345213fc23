package loop

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// Promotion keeps a fixed location in a register: it is loaded before the loop, and stored at each exit.

// promoteAll promotes the locations that the loop stores to, and returns how many there were.
func (m *motion) promoteAll() (promoted int) {
	var group, others, rejected []*ir.Value
	for _, store := range m.writers {
		if store.Op != ir.OpStore || !store.IsSimple() || !m.loop.IsInvariant(store.Pointer()) {
			continue
		}
		if m.budget < 0 || slices.Contains(rejected, store.Pointer()) {
			continue
		}
		group, others = m.accessesOf(store, group[:0], others[:0])
		if m.mayStoreAtExits(group) && m.isExclusive(group, others) && IsCanonical(m.loop) {
			m.promote(group)
			promoted++
		} else {
			rejected = append(rejected, store.Pointer())
		}
	}
	return promoted
}

// accessesOf divides the loop's accesses into the plain loads and stores of exactly store's location, and the others, and appends them.
func (m *motion) accessesOf(store *ir.Value, group, others []*ir.Value) (_, _ []*ir.Value) {
	isSame := func(v *ir.Value) bool {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore || !v.IsSimple() {
			return false
		}
		if v.AccessType() != store.AccessType() || !m.loop.IsInvariant(v.Pointer()) {
			return false
		}
		distance, known := analysis.PointerDistance(v.Pointer(), store.Pointer())
		return known && distance == 0
	}
	m.budget -= len(m.accesses)
	for _, v := range m.accesses {
		switch {
		case v.IsErased() || m.loop.IsInvariant(v): // promoted or hoisted
		case isSame(v):
			group = append(group, v)
		default:
			others = append(others, v)
		}
	}
	return group, others
}

// isExclusive reports whether the other accesses leave the group's location to it.
func (m *motion) isExclusive(group, others []*ir.Value) bool {
	loc := analysis.LocationOf(group[0])
	loc.Tag = edit.CommonTag(group)
	if slices.ContainsFunc(others, func(v *ir.Value) bool { return m.aa.MayWrite(v, loc) || m.aa.MayRead(v, loc) }) {
		return false
	}
	// Tags have shown that no value passes between the group and the others. But a store of another type may
	// still take the location over for good, and the store at the exit would then undo it.
	return !slices.ContainsFunc(others, func(v *ir.Value) bool {
		return m.aa.MayWrite(v, loc.Untagged()) && m.mayBeLast(v, group)
	})
}

// mayBeLast reports whether the loop may be left after v without another access of the group. Such an
// access settles what v did to the location: a store overwrites it, and a load proves that it did nothing.
func (m *motion) mayBeLast(v *ir.Value, group []*ir.Value) bool {
	if slices.ContainsFunc(group, func(g *ir.Value) bool { return g.Block() == v.Block() && v.ComesBefore(g) }) {
		return false
	}
	seen := map[*ir.Block]bool{}
	for _, g := range group {
		seen[g.Block()] = true // so that the search stops there
	}
	for reached := []*ir.Block{v.Block()}; len(reached) > 0; reached = reached[1:] {
		m.budget--
		for _, succ := range reached[0].Succs() {
			if !m.loop.Contains(succ) || m.budget < 0 {
				return true
			}
			if !seen[succ] {
				seen[succ] = true
				reached = append(reached, succ)
			}
		}
	}
	return false
}

// isCertain reports whether the first iteration surely runs one of the group's accesses that have the opcode op.
func (m *motion) isCertain(group []*ir.Value, op ir.Op) bool {
	return slices.ContainsFunc(group, func(v *ir.Value) bool { return v.Op == op && slices.Contains(m.certain, v) })
}

// mayStoreAtExits reports whether a load before the loop and a store after it add neither a trap nor a data race (C17 5.1.2.4p37).
func (m *motion) mayStoreAtExits(group []*ir.Value) bool {
	if m.isCertain(group, ir.OpStore) {
		return true // the loop wrote there anyway
	}
	if m.isJustStored(analysis.LocationOf(group[0])) {
		return true
	}
	p, size := group[0].Pointer(), group[0].AccessType().StoreSize()
	object := analysis.UnderlyingObject(p)
	isUnshared := object.Op == ir.OpAlloca && m.aa.IsPrivate(object)
	return isUnshared && !match.IsSanitized(group[0]) && analysis.IsDereferenceable(p, size, 1)
}

// isJustStored reports whether loc is stored to on the way into the loop, as in "best = 0; for (...) if (...) best = x;".
// With no call or atomic access since, the memory is still there, and another thread's access would race with that store already.
func (m *motion) isJustStored(loc analysis.Location) bool {
	const window = 32
	v := m.end
	for range window {
		if v.Prev() != nil {
			v = v.Prev()
		} else if pred := edit.OnlyPred(v.Block()); pred != nil {
			v = pred.Terminator()
		} else {
			return false
		}
		switch {
		case v.Op == ir.OpStore && v.IsSimple():
			if _, covered := loc.Within(analysis.LocationOf(v)); covered {
				return true
			}
		case v.Op.IsCall() || v.MayWrite():
			return false
		}
	}
	return false
}

// enter loads the group's location before the loop. It returns that load, and the tag for the stores at the exits.
func (m *motion) enter(group []*ir.Value) (initial *ir.Value, exitTag *ir.AliasTag) {
	p, align := group[0].Pointer(), group[0].Align()
	for _, v := range group {
		align = min(align, v.Align())
	}
	if m.isCertain(group, ir.OpStore) {
		exitTag = edit.CommonTag(group)
	} else {
		// What the accesses promise holds only if they run.
		align = min(align, analysis.KnownAlign(p))
	}
	initial = ir.Before(m.end).Load(group[0].AccessType(), p, align)
	// The location has the group's type on entry only if the loop starts by reading it.
	if group[0].Op == ir.OpLoad && m.isCertain(group[:1], ir.OpLoad) {
		initial.SetAliasTag(edit.CommonTag(group))
	}
	return initial, exitTag
}

// promote replaces a group of accesses, which are in the order of the loop's blocks.
func (m *motion) promote(group []*ir.Value) {
	p, t := group[0].Pointer(), group[0].AccessType()
	initial, exitTag := m.enter(group)
	updater := edit.NewUpdater(t, p.Name)
	updater.Define(m.end.Block(), initial)
	// A stored value may be one of the loads that are being replaced, so a placeholder stands for it until they all are.
	copies := map[*ir.Value]*ir.Value{}
	for _, v := range group {
		if v.Op == ir.OpStore {
			b := ir.Before(v)
			b.NoFold = true
			copies[v] = b.Emit(ir.OpFreeze, 0, t, v.Arg(0))
			updater.Define(v.Block(), copies[v])
		}
	}
	for _, exit := range m.loop.Exits() {
		final := exit.NewPhi(t)
		for i, pred := range exit.Preds() {
			final.SetArg(i, updater.AtEnd(pred))
		}
		ir.Before(exit.Start()).Store(final, p, initial.Align()).SetAliasTag(exitTag)
	}
	var current *ir.Value
	for i, v := range group {
		if i == 0 || v.Block() != group[i-1].Block() {
			current = nil
		}
		if v.Op == ir.OpStore {
			current = copies[v]
			continue
		}
		if current == nil {
			current = updater.AtStart(v.Block())
		}
		v.ReplaceUses(current)
	}
	for _, v := range group {
		if v.Op == ir.OpStore {
			copies[v].Replace(copies[v].Arg(0))
			v.NoteOmitted(v)
		}
		v.Erase()
	}
}
