package ir

import (
	"iter"
	"math"
)

// orderGap is the distance between the order numbers of neighbouring
// instructions, which leaves room to insert without numbering the block again.
const orderGap = 1 << 8

// A Block is a basic block: phis, then other instructions, then one terminator.
type Block struct {
	Func *Func
	// ID indexes side tables: it is below [Func.NumBlocks].
	ID      int32
	erased  bool
	ordered bool

	next, prev  *Block
	first, last *Value

	// Each edge is recorded at both ends, with its position at the other end:
	// b.succs[i].preds[b.succSlots[i]] is b.
	succs, preds []*Block
	room         struct {
		succs, preds         [2]*Block
		succSlots, predSlots [2]int32
	}
	succSlots, predSlots []int32

	// Name is a hint for printing; it need not be unique.
	Name     string
	address  *Value
	trailing bindingList // those after the last instruction, while that is no terminator
}

// First returns the first instruction, or nil.
func (b *Block) First() *Value { return b.first }

// FirstNonPhi returns the first instruction that is not a phi, or nil.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	for v != nil && v.Op == OpPhi {
		v = v.next
	}
	return v
}

// Start returns the first instruction that others may be put before: it is neither a phi nor a landingpad.
func (b *Block) Start() *Value {
	v := b.FirstNonPhi()
	if v != nil && v.Op == OpLandingPad {
		return v.next
	}
	return v
}

// Terminator returns the instruction that ends the block, or nil if it has none yet.
func (b *Block) Terminator() *Value {
	if b.last != nil && b.last.Op.IsTerminator() {
		return b.last
	}
	return nil
}

// Next returns the following block in layout order, or nil.
func (b *Block) Next() *Block { return b.next }

// Prev returns the preceding block in layout order, or nil.
func (b *Block) Prev() *Block { return b.prev }

// IsErased reports whether the block has been erased.
func (b *Block) IsErased() bool { return b.erased }

// Instrs yields the instructions in order. The loop's body may erase any
// instruction and move the current one. What it inserts beside the current one is not visited.
func (b *Block) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if v.Op != opErased && !yield(v) {
				return
			}
			v = next
		}
	}
}

// Backward yields the instructions from last to first. The loop's body may erase or move the current one only.
func (b *Block) Backward() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.last; v != nil; {
			prev := v.prev
			if !yield(v) {
				return
			}
			v = prev
		}
	}
}

// Phis yields the block's phis. The loop's body may erase any of them.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil && (v.Op == OpPhi || v.Op == opErased); {
			next := v.next
			if v.Op == OpPhi && !yield(v) {
				return
			}
			v = next
		}
	}
}

// HasPhis reports whether the block starts with a phi.
func (b *Block) HasPhis() bool { return b.first != nil && b.first.Op == OpPhi }

// Address returns the block's address as a constant, and marks it as taken.
func (b *Block) Address() *Value {
	if b.address == nil {
		b.address = newConst(OpBlockAddress, Ptr)
		b.address.detail = b
	}
	return b.address
}

// IsAddressTaken reports whether [Block.Address] was called. Such a block must
// keep its identity for as long as it is reachable.
func (b *Block) IsAddressTaken() bool { return b.address != nil }

// MoveAfter changes the layout so that b follows pos.
func (b *Block) MoveAfter(pos *Block) {
	if b != pos {
		b.Func.unlinkBlock(b)
		b.Func.linkBlock(b, pos)
	}
}

// Erase deletes the block, its instructions and its outgoing edges. Its
// predecessors must be gone, or be erased too before the function is used again.
// The variables that it gave values to are optimized out in its successors.
func (b *Block) Erase() {
	for _, succ := range b.succs {
		switch {
		case succ == b || succ.erased || !b.Func.hasBindings:
		case len(b.succs) == 1:
			b.handOn()
		default:
			succ.Forget(b)
		}
	}
	b.Discard()
}

// Discard is like [Block.Erase] for a block that the source program never runs either, or whose copies run instead.
func (b *Block) Discard() {
	for b.last != nil {
		b.last.Erase()
	}
	for binding := b.trailing.first; binding != nil; binding = binding.next {
		binding.block = nil
	}
	b.Func.unlinkBlock(b)
	b.erased = true
}

// link inserts v before pos, or at the end if pos is nil.
func (b *Block) link(v, pos *Value) {
	v.block, v.next = b, pos
	if b.Func.hasBindings {
		b.adoptBindings(v, pos)
	}
	if pos != nil {
		v.prev, pos.prev = pos.prev, v
	} else {
		v.prev, b.last = b.last, v
	}
	var low uint32
	if v.prev != nil {
		v.prev.next, low = v, v.prev.order
	} else {
		b.first = v
	}
	switch {
	case pos == nil && low < math.MaxUint32-orderGap:
		v.order = low + orderGap
	case pos != nil && pos.order > low+1:
		v.order = low + (pos.order-low)/2
	default:
		b.ordered = false
	}
}

func (b *Block) renumber() {
	var order uint32
	for v := b.first; v != nil; v = v.next {
		order += orderGap
		v.order = order
	}
	b.ordered = true
}
