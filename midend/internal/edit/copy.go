package edit

import (
	"slices"

	"gocc/ir"
)

// A Copy is the work of one block, done again at the end of a predecessor.
type Copy struct {
	from, into *ir.Block
	originals  []*ir.Value
	twins      map[*ir.Value]*ir.Value
}

// CopyInto copies all but the terminator of from to the end of into, which only branches to it.
// The caller then sends into elsewhere, and calls [Copy.Repair]. No phi of from may get an instruction of from by that edge.
func CopyInto(into, from *ir.Block) *Copy {
	c := &Copy{from: from, into: into, twins: map[*ir.Value]*ir.Value{}}
	build := ir.Before(into.Terminator())
	var args []*ir.Value
	for v := from.First(); v.Next() != nil; v = v.Next() {
		c.originals = append(c.originals, v)
		if v.Op == ir.OpPhi {
			c.twins[v] = v.Arg(into.SuccSlot(0))
			continue
		}
		build.BindLike(v, c.Of)
		args, build.Loc = c.All(v.AppendArgs(args[:0])), v.Loc
		c.twins[v] = build.Like(v, v.Type, args...)
		if c.twins[v].IsInstr() {
			c.twins[v].Name = v.Name
		}
	}
	build.BindLike(from.Terminator(), c.Of)
	into.Terminator().Loc = from.Terminator().Loc // it now comes after those statements
	return c
}

// Of returns what stands for v in the copy.
func (c *Copy) Of(v *ir.Value) *ir.Value {
	if v.Block() == c.from {
		return c.twins[v] // which is nil until v has been copied
	}
	return v
}

// All replaces each of values by what stands for it in the copy, and returns them.
func (c *Copy) All(values []*ir.Value) []*ir.Value {
	for i, v := range values {
		values[i] = c.Of(v)
	}
	return values
}

// Repair makes the uses of each original, outside its block, see whichever of it and its copy ran last.
func (c *Copy) Repair() {
	for _, v := range c.originals {
		mergeCopy(v, c.into, c.twins[v])
	}
	for _, succ := range c.from.Succs() {
		if len(succ.Preds()) == 2 && succ.PredIndex(c.into) >= 0 && c.from.Func.HasBindings() {
			c.bindMerged(succ)
		}
	}
	for _, v := range slices.Backward(c.originals) {
		if twin := c.twins[v]; v.Op != ir.OpPhi && twin.IsDead() {
			twin.Erase()
		}
	}
}

// bindMerged repeats, in a block where the original and its copy meet, their bindings in terms of its
// phis. A debugger could work those out, but not once a later pass has put other phis in their place.
func (c *Copy) bindMerged(join *ir.Block) {
	merged := func(v *ir.Value) *ir.Value {
		if v.Block() != c.from {
			return v
		}
		for phi := range join.Phis() {
			if phi.Incoming(c.from) == v && phi.Incoming(c.into) == c.twins[v] {
				return phi
			}
		}
		return nil
	}
	superseded := map[*ir.Variable]bool{}
	done := map[ir.Piece]bool{}
	for v := range c.from.Backward() {
		for _, binding := range slices.Backward(slices.Collect(v.Bindings())) {
			formula := binding.Formula.Map(merged)
			if formula != nil && !done[binding.Piece] && !superseded[binding.Variable] {
				join.BindFirst(binding.Piece, formula)
			}
			done[binding.Piece] = true
			// What is left out may overlap an earlier piece, which would then seem to hold.
			superseded[binding.Variable] = superseded[binding.Variable] || formula == nil
		}
	}
}
