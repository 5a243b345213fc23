package dsa

import (
	"slices"

	"gocc/ir"
)

// The graph follows pointers, and no other data. A field is laundered if a pointer that is stored in it may be
// loaded as a number, or a number as a pointer. What it points to must then count as External.
//
// Offsets tell most pointers from numbers. They fail once an unbounded index or an inner list head gives the node a stride:
//
//	struct cell { double mass; struct cell *kids[8]; };      kids[i] folds mass onto the pointers
//
// There the alias tags decide: a load of a double cannot see the store of a pointer (see [ir.AliasTag]). That
// holds only if both accesses have tags, and nothing between them takes the bytes' type away. So a union, a
// character or a copy that the optimizer has made an integer, which have no tags, launder as their offsets
// say; and after memcpy, realloc or passing by value, the node's pointers may be read as any type.

// A span is bytes of a node that are accessed as something other than a pointer.
type span struct {
	offset, size int64
	as           *ir.AliasType // nil stands for any type
}

// accessType returns the C type of a load or store, or nil if it may access any.
func accessType(v *ir.Value) *ir.AliasType {
	if tag := v.AliasTag(); tag != nil && len(tag.Access.Fields) == 0 {
		return tag.Access
	}
	return nil
}

// noteData records that size bytes at c are accessed as something other than a pointer.
func (c Cell) noteData(size int64, as *ir.AliasType) {
	switch n, offset := c.Resolve(); {
	case n == nil || n.Flags&Bytes != 0 || slices.Contains(n.data, span{offset, size, as}):
	case len(n.data) < maxFields:
		n.data = append(n.data, span{offset, size, as})
	default:
		n.Flags |= Bytes
	}
}

// notePointer records that a pointer in c's node is accessed as the given type.
func (c Cell) notePointer(as *ir.AliasType) {
	switch n := c.Node(); {
	case n == nil || slices.Contains(n.pointerTypes, as):
	case len(n.pointerTypes) < maxFields:
		n.pointerTypes = append(n.pointerTypes, as)
	default:
		n.pointerTypes[0] = nil
	}
}

// noteCopy records that bytes of c's node are copied, and so may be read as any type afterwards.
func (c Cell) noteCopy() { c.notePointer(nil) }

func (n *Node) isLaundered(f Field) bool {
	return n.Flags&Bytes != 0 || slices.ContainsFunc(n.data, func(s span) bool {
		ahead, behind := n.fold(f.Offset-s.offset), n.fold(s.offset-f.Offset)
		overlaps := ahead >= 0 && ahead < s.size || behind >= 0 && behind < pointerSize
		// Without a stride the two accesses are at the very same place. That is likely a pun, which
		// programs get away with whatever the tags say.
		return overlaps && (n.Stride == 0 || n.mayHoldPointerAs(s.as))
	})
}

// mayHoldPointerAs reports whether the same bytes of n may be accessed both as one of its pointers and as the given type.
func (n *Node) mayHoldPointerAs(number *ir.AliasType) bool {
	return number == nil || slices.ContainsFunc(n.pointerTypes, func(pointer *ir.AliasType) bool {
		return pointer == nil || !areDistinct(pointer, number)
	})
}

// areDistinct reports whether two scalar types are in one alias graph, and neither is a kind of the other.
// It goes by their names: each linked module has its own copy of the graph, but C's scalars are the same in all.
func areDistinct(a, b *ir.AliasType) bool {
	above := func(t *ir.AliasType) (names []string) {
		for ; t != nil; t = t.Parent {
			names = append(names, t.Name)
		}
		return names
	}
	x, y := above(a), above(b)
	return x[len(x)-1] == y[len(y)-1] && !slices.Contains(x, b.Name) && !slices.Contains(y, a.Name)
}

func escapeLaundered(nodes []*Node) {
	for _, n := range nodes {
		for _, f := range n.Fields {
			if n.isLaundered(f) {
				f.Target.mark(External, "a pointer to it is copied as bytes or as a number")
			}
		}
	}
}
