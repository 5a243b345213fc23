// Package edit holds the changes to IR that several passes make: repairing SSA
// form, erasing dead code, folding branches and reinterpreting values.
package edit

import (
	"slices"

	"gocc/ir"
)

// An Updater finds the definition of one variable that reaches each place, and
// adds phis where several do (Braun et al., "Simple and Efficient Construction of
// Static Single Assignment Form", 2013).
type Updater struct {
	typ      *ir.Type
	name     string
	atEnd    map[*ir.Block]*ir.Value
	atStart  map[*ir.Block]*ir.Value
	replaced map[*ir.Value]*ir.Value // for each finished phi, what took its place, or nil
}

// NewUpdater returns an updater for a variable of type t with no definitions yet.
func NewUpdater(t *ir.Type, name string) *Updater {
	return &Updater{typ: t, name: name, atEnd: map[*ir.Block]*ir.Value{}, atStart: map[*ir.Block]*ir.Value{}}
}

// Define says that the variable is v at the end of b. All definitions come before any question.
func (u *Updater) Define(b *ir.Block, v *ir.Value) { u.atEnd[b] = v }

// AtEnd returns the variable's value at the end of b.
func (u *Updater) AtEnd(b *ir.Block) *ir.Value {
	if v := u.atEnd[b]; v != nil {
		return v
	}
	return u.AtStart(b)
}

// AtStart returns the variable's value on entry to b.
func (u *Updater) AtStart(b *ir.Block) *ir.Value {
	if v := u.atStart[b]; v != nil {
		for v.IsErased() {
			v = u.replaced[v]
		}
		return v
	}
	switch preds := b.Preds(); len(preds) {
	case 0:
		return ir.Poison(u.typ)
	case 1:
		// Coming back here means a cycle, which either has a join whose phi ends the search or is unreachable.
		if _, open := u.atStart[b]; open && inClosedCycle(b) {
			return ir.Poison(u.typ)
		}
		u.atStart[b] = nil
		u.atStart[b] = u.AtEnd(preds[0])
	default:
		phi := b.NewPhi(u.typ)
		phi.Name, u.atStart[b] = u.name, phi
		for i, pred := range preds {
			phi.SetArg(i, u.AtEnd(pred))
		}
		u.removeIfTrivial(phi)
	}
	return u.AtStart(b)
}

// Existing is like [Updater.AtStart], but returns nil where that would add a phi. Debug information must not change the code.
func (u *Updater) Existing(b *ir.Block) (found *ir.Value) {
	const maxBlocks = 64
	if u.atStart[b] != nil {
		return u.AtStart(b)
	}
	open := []*ir.Block{b}
	for i := 0; i < len(open); i++ {
		if len(open[i].Preds()) == 0 || len(open) > maxBlocks {
			return nil
		}
		for _, pred := range open[i].Preds() {
			switch {
			case u.atEnd[pred] == nil && u.atStart[pred] == nil:
				if !slices.Contains(open, pred) && len(open) <= maxBlocks {
					open = append(open, pred)
				}
			case found != nil && found != u.AtEnd(pred):
				return nil
			default:
				found = u.AtEnd(pred)
			}
		}
	}
	return found
}

// removeIfTrivial erases a finished phi that merges one value, and then the phis that it alone kept from being trivial.
func (u *Updater) removeIfTrivial(phi *ir.Value) {
	if u.replaced == nil {
		u.replaced = map[*ir.Value]*ir.Value{}
	}
	only := OnlyIncoming(phi)
	u.replaced[phi] = only
	if only == nil {
		return
	}
	users := slices.Collect(phi.Users())
	phi.Replace(only)
	for _, user := range users {
		if _, finished := u.replaced[user]; finished && !user.IsErased() {
			u.removeIfTrivial(user)
		}
	}
}

// inClosedCycle reports whether following only predecessors from b never comes to a join or an end.
func inClosedCycle(b *ir.Block) bool {
	for range b.Func.NumBlocks() {
		if len(b.Preds()) != 1 {
			return false
		}
		b = b.Preds()[0]
	}
	return true
}

// Rewrite points a use at the definition that reaches it. Unless its user is a
// phi, the use must come before any definition in its own block.
func (u *Updater) Rewrite(use *ir.Use) {
	if use.User().Op == ir.OpPhi {
		use.Set(u.AtEnd(use.Block()))
	} else {
		use.Set(u.AtStart(use.Block()))
	}
}

// OnlyIncoming returns the one value other than itself that a phi merges, or nil if there are several.
func OnlyIncoming(phi *ir.Value) *ir.Value {
	var only *ir.Value
	for _, arg := range phi.Args() {
		if arg != phi && arg != only {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	if only == nil {
		return ir.Poison(phi.Type)
	}
	return only
}

// mergeCopy repairs the uses of the instruction v outside its block, now that
// control may pass the end of other, where twin stands for v, instead.
func mergeCopy(v *ir.Value, other *ir.Block, twin *ir.Value) {
	var outside []*ir.Use
	for use := range v.Uses() {
		if use.Block() != v.Block() {
			outside = append(outside, use)
		}
	}
	if outside == nil && !v.IsBound() {
		return
	}
	u := NewUpdater(v.Type, v.Name)
	u.Define(v.Block(), v)
	u.Define(other, twin)
	for _, use := range outside {
		u.Rewrite(use)
	}
	v.Rebind(func(b *ir.Block) *ir.Value {
		if b == v.Block() {
			return v
		}
		return u.Existing(b)
	})
}
