// Package dsa is Data Structure Analysis (Lattner, Lenharth and Adve, "Making
// Context-sensitive Points-to Analysis with Heap Cloning Practical for the Real
// World", 2007): points-to graphs that are built by unification, keep fields apart,
// and copy a callee's graph for each call.
//
// It departs from the paper in two ways. What a global variable reaches is never
// copied: those nodes are shared by all graphs. And a call through a pointer is
// treated as a call to unknown code.
package dsa

import (
	"cmp"
	"slices"

	"gocc/ir"
)

// Flags describe the objects that a node stands for.
type Flags uint16

// The node flags.
const (
	Heap  Flags = 1 << iota // allocated by malloc or its kin
	Stack                   // an alloca
	// Global nodes are reached from a global variable, and External ones by code that the analysis cannot see.
	// Both pass on to whatever a node points to. A node that is not External is complete.
	Global
	External
	Many       // allocated in a loop or a recursion
	Freed      // passed to free or realloc
	Aligned    // accessed with an alignment of more than 8
	Concurrent // allocated or freed by code that another thread may run
	// Bytes says that any of its bytes may be read or written as other than a pointer.
	Bytes

	inherited = Global | External
)

const (
	pointerSize = 8
	// maxFields bounds the offsets that are kept apart in one node.
	maxFields = 64
	maxSites  = 8
)

// A Node is a set of objects that the analysis does not tell apart.
type Node struct {
	Flags Flags
	// Stride, if not 0, says that offsets count modulo it, as in an array. At 1 the node has collapsed.
	Stride int64
	// Fields are by increasing offset.
	Fields []Field
	// Sites are some of the calls and variables that make the objects.
	Sites []*ir.Value
	// Why says how an External node came to be.
	Why string

	data []span // what is accessed as a type that could hold the bits of a pointer
	// pointerTypes are the C types as which its pointers are accessed. nil stands for any.
	pointerTypes []*ir.AliasType
	forward      Cell // where offset 0 went, if the node has been merged into another
}

// A Field is a place in a node that holds pointers.
type Field struct {
	Offset int64
	Target Cell
}

// A Cell is an offset in a node. The zero Cell is where null points.
type Cell struct {
	node   *Node
	offset int64
}

// Resolve returns the node and the offset that the cell has come to be.
func (c Cell) Resolve() (*Node, int64) {
	if c.node == nil {
		return nil, 0
	}
	root, offset := c.node, int64(0)
	for root.forward.node != nil {
		root, offset = root.forward.node, offset+root.forward.offset
	}
	if root != c.node {
		c.node.forward = Cell{root, offset}
	}
	return root, root.fold(c.offset + offset)
}

// Node returns the cell's node, or nil.
func (c Cell) Node() *Node {
	n, _ := c.Resolve()
	return n
}

func (c Cell) plus(offset int64) Cell { return Cell{c.node, c.offset + offset} }

func newCell(flags Flags) Cell { return Cell{node: &Node{Flags: flags}} }

func (n *Node) fold(offset int64) int64 {
	if n.Stride == 0 {
		return offset
	}
	return (offset%n.Stride + n.Stride) % n.Stride
}

func (n *Node) fieldAt(offset int64) (int, bool) {
	return slices.BinarySearchFunc(n.Fields, offset, func(f Field, offset int64) int { return cmp.Compare(f.Offset, offset) })
}

// mark adds flags to the cell's node, and the inherited ones to all that it reaches.
func (c Cell) mark(flags Flags, why string) {
	for work := []Cell{c}; len(work) > 0; flags &= inherited {
		n := work[len(work)-1].Node()
		work = work[:len(work)-1]
		if n == nil || n.Flags&flags == flags {
			continue
		}
		if flags&^n.Flags&External != 0 {
			n.Why = why
		}
		n.Flags |= flags
		for _, f := range n.Fields {
			work = append(work, f.Target)
		}
	}
}

// target returns where the pointers that are stored at c point.
func (c Cell) target() Cell {
	if c.node == nil {
		return c
	}
	var u unifier
	fresh := newCell(0)
	u.link(c, fresh)
	u.finish()
	return fresh
}

// A unifier merges cells, and then the cells that those point to.
type unifier struct{ pending [][2]Cell }

func unify(a, b Cell) {
	u := unifier{[][2]Cell{{a, b}}}
	u.finish()
}

// index notes that any multiple of stride may be added to c.
func (c Cell) index(stride int64) {
	var u unifier
	if c.node != nil {
		u.refold(c.Node(), stride)
	}
	u.finish()
}

func (u *unifier) finish() {
	for len(u.pending) > 0 {
		pair := u.pending[len(u.pending)-1]
		u.pending = u.pending[:len(u.pending)-1]
		u.merge(pair[0], pair[1])
	}
}

func (u *unifier) merge(a, b Cell) {
	n, i := a.Resolve()
	m, j := b.Resolve()
	switch {
	case n == nil || m == nil:
		return
	case n == m:
		u.refold(n, i-j)
		return
	case len(n.Fields)+len(n.Sites) < len(m.Fields)+len(m.Sites):
		n, i, m, j = m, j, n, i
	}
	start := Cell{n, i - j}
	m.forward = start
	start.mark(m.Flags, m.Why)
	u.refold(n, m.Stride)
	for _, f := range m.Fields {
		u.link(start.plus(f.Offset), f.Target)
	}
	for _, s := range m.data {
		start.plus(s.offset).noteData(s.size, s.as)
	}
	for _, as := range m.pointerTypes {
		start.notePointer(as)
	}
	for _, site := range m.Sites {
		if len(n.Sites) < maxSites && !slices.Contains(n.Sites, site) {
			n.Sites = append(n.Sites, site)
		}
	}
	m.Fields, m.data, m.pointerTypes, m.Sites = nil, nil, nil, nil
}

// link makes the field at c point to target.
func (u *unifier) link(c, target Cell) {
	n, offset := c.Resolve()
	i, found := n.fieldAt(offset)
	if found {
		u.pending = append(u.pending, [2]Cell{n.Fields[i].Target, target})
		return
	}
	n.Fields = slices.Insert(n.Fields, i, Field{offset, target})
	target.mark(n.Flags&inherited, n.Why)
	if len(n.Fields) > maxFields {
		u.refold(n, 1)
	}
}

// refold makes offsets that differ by a multiple of stride the same.
func (u *unifier) refold(n *Node, stride int64) {
	for rest := n.Stride; rest != 0; {
		stride, rest = rest, stride%rest
	}
	stride = max(stride, -stride)
	if stride%pointerSize != 0 {
		stride = 1
	}
	if stride == n.Stride {
		return
	}
	fields, data := n.Fields, n.data
	n.Stride, n.Fields, n.data = stride, nil, nil
	for _, s := range data {
		Cell{n, s.offset}.noteData(s.size, s.as)
	}
	for _, f := range fields {
		u.link(Cell{n, f.Offset}, f.Target)
	}
}

// Reachable returns the nodes that the cells lead to, in a fixed order. It passes Global nodes only if global is set.
func Reachable(cells []Cell, global bool) (nodes []*Node) {
	seen := map[*Node]bool{nil: true}
	add := func(c Cell) {
		if n := c.Node(); !seen[n] && (global || n.Flags&Global == 0) {
			seen[n] = true
			nodes = append(nodes, n)
		}
	}
	for _, c := range cells {
		add(c)
	}
	for i := 0; i < len(nodes); i++ {
		for _, f := range nodes[i].Fields {
			add(f.Target)
		}
	}
	return nodes
}

// A copier makes new nodes like those that are not Global.
type copier map[*Node]*Node

func copyNodes(nodes []*Node) copier {
	c := copier{}
	for _, n := range nodes {
		c[n] = &Node{
			Flags: n.Flags, Stride: n.Stride, Sites: slices.Clone(n.Sites), Why: n.Why,
			data: slices.Clone(n.data), pointerTypes: slices.Clone(n.pointerTypes),
		}
	}
	for _, n := range nodes {
		for _, f := range n.Fields {
			c[n].Fields = append(c[n].Fields, Field{f.Offset, c.of(f.Target)})
		}
	}
	return c
}

func (c copier) of(cell Cell) Cell {
	if n, offset := cell.Resolve(); c[n] != nil {
		return Cell{c[n], offset}
	}
	return cell
}
