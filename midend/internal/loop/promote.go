package loop

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// promoteAll keeps in registers the fixed locations that the loop stores to, and returns how many there were.
func (m *motion) promoteAll() (promoted int) {
	var rejected []*ir.Value
	for _, store := range m.writers {
		if store.Op != ir.OpStore || !m.loop.IsInvariant(store.Pointer()) || m.budget < 0 || slices.Contains(rejected, store.Pointer()) {
			continue
		}
		if group := m.exclusiveAccesses(store); group != nil && m.mayStoreAtExits(group) && IsCanonical(m.loop) {
			m.promote(group)
			promoted++
		} else {
			rejected = append(rejected, store.Pointer())
		}
	}
	return promoted
}

// exclusiveAccesses returns the loop's loads and stores of store's location, if nothing else in the loop may touch that.
func (m *motion) exclusiveAccesses(store *ir.Value) (group []*ir.Value) {
	loc := analysis.LocationOf(store)
	same := func(v *ir.Value) bool {
		if v.Op != ir.OpLoad && v.Op != ir.OpStore || !v.IsSimple() || v.AccessType() != store.AccessType() || !m.loop.IsInvariant(v.Pointer()) {
			return false
		}
		distance, ok := analysis.PointerDistance(v.Pointer(), store.Pointer())
		return ok && distance == 0
	}
	var others []*ir.Value
	for _, v := range m.accesses {
		switch m.budget--; {
		case v.IsErased() || m.loop.IsInvariant(v):
		case !same(v):
			others = append(others, v)
		default:
			if group = append(group, v); v.AliasTag() != loc.Tag {
				loc.Tag = nil
			}
		}
	}
	if !store.IsSimple() || slices.ContainsFunc(others, func(v *ir.Value) bool { return m.aa.MayWrite(v, loc) || m.aa.MayRead(v, loc) }) {
		return nil
	}
	return group
}

// mayStoreAtExits reports whether a load before the loop and a store after it add neither a trap nor a data race (C17 5.1.2.4p37).
func (m *motion) mayStoreAtExits(group []*ir.Value) bool {
	if slices.ContainsFunc(group, func(v *ir.Value) bool { return v.Op == ir.OpStore && slices.Contains(m.certain, v) }) {
		return true
	}
	p := group[0].Pointer()
	object := analysis.UnderlyingObject(p)
	return object.Op == ir.OpAlloca && m.aa.IsPrivate(object) && analysis.IsDereferenceable(p, group[0].AccessType().StoreSize(), 1)
}

// promote replaces a group of accesses, which are in the order of the loop's blocks.
func (m *motion) promote(group []*ir.Value) {
	p, t := group[0].Pointer(), group[0].AccessType()
	initial := ir.Before(m.end).Load(t, p, group[0].Align())
	initial.SetAliasTag(group[0].AliasTag())
	updater := edit.NewUpdater(t, p.Name)
	updater.Define(m.end.Block(), initial)
	// A stored value may be one of the loads that are being replaced, so a placeholder stands for it until they all are.
	copies := map[*ir.Value]*ir.Value{}
	for _, v := range group {
		if initial.SetAlign(min(initial.Align(), v.Align())); v.AliasTag() != initial.AliasTag() {
			initial.SetAliasTag(nil)
		}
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
		ir.Before(exit.FirstNonPhi()).Store(final, p, initial.Align()).SetAliasTag(initial.AliasTag())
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
		}
		v.Erase()
	}
}
