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
		args, build.Loc = c.All(v.AppendArgs(args[:0])), v.Loc
		c.twins[v] = build.Like(v, v.Type, args...)
		if c.twins[v].IsInstr() {
			c.twins[v].Name = v.Name
		}
	}
	return c
}

// Of returns what stands for v in the copy.
func (c *Copy) Of(v *ir.Value) *ir.Value {
	if v.Block() == c.from {
		return c.twins[v]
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
	for _, v := range slices.Backward(c.originals) {
		if twin := c.twins[v]; v.Op != ir.OpPhi && twin.IsDead() {
			twin.Erase()
		}
	}
}
