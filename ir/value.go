package ir

import "iter"

// A Value is an instruction, a parameter or a constant.
type Value struct {
	Op       Op
	Pred     Pred     // the condition of a comparison
	Ordering Ordering // the strength of an atomic access
	alignLog uint8
	Flags    Flags

	// ID indexes side tables: it is below [Func.NumValues], and -1 for a constant.
	ID    int32
	order uint32 // increases along the block while Block.ordered holds

	Type *Type
	// ElemType is what an alloca holds, what a GEP indexes, or the function type of a call.
	ElemType *Type

	args       []Use
	firstUse   *Use
	block      *Block
	prev, next *Value

	bits   uint64 // a constant's bits, or a small per-opcode fact: see detail.go
	detail any    // a larger per-opcode fact, immutable and shared by clones

	Loc Loc
	// Name is a hint for printing; it need not be unique.
	Name string

	debug *valueDebug // see bindings.go
}

// A Use is one operand of an instruction.
type Use struct {
	value *Value
	user  *Value
	next  *Use
	link  **Use // what points to this use; nil if value is a constant
	index int32
}

// Value returns the operand.
func (u *Use) Value() *Value { return u.value }

// User returns the instruction that has the operand.
func (u *Use) User() *Value { return u.user }

// Index returns the operand's position in its user.
func (u *Use) Index() int { return int(u.index) }

// Block returns the block in which the operand is needed: for a phi, the predecessor.
func (u *Use) Block() *Block {
	if u.user.Op == OpPhi {
		return u.user.block.preds[u.Index()]
	}
	return u.user.block
}

// Set replaces the operand.
func (u *Use) Set(v *Value) {
	if u.link != nil {
		*u.link = u.next
		if u.next != nil {
			u.next.link = u.link
		}
		u.link = nil
	}
	u.value = v
	if v != nil && v.ID >= 0 {
		u.next, u.link = v.firstUse, &v.firstUse
		if u.next != nil {
			u.next.link = &u.next
		}
		v.firstUse = u
	}
}

// IsConst reports whether v is a constant of any kind, addresses included.
func (v *Value) IsConst() bool { return v.ID < 0 }

// IsInstr reports whether v is an instruction that has not been erased.
func (v *Value) IsInstr() bool { return v.Op.IsInstruction() }

// IsErased reports whether v is an instruction that has been erased.
func (v *Value) IsErased() bool { return v.Op == opErased }

// Has reports whether v has all of the given flags.
func (v *Value) Has(flags Flags) bool { return v.Flags&flags == flags }

// Block returns the block that holds the instruction, and nil for other values.
func (v *Value) Block() *Block { return v.block }

// Next returns the following instruction of the block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the preceding instruction of the block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// NumArgs returns the number of operands.
func (v *Value) NumArgs() int { return len(v.args) }

// Arg returns operand i.
func (v *Value) Arg(i int) *Value { return v.args[i].value }

// SetArg replaces operand i.
func (v *Value) SetArg(i int, arg *Value) { v.args[i].Set(arg) }

// Args yields each operand with its index.
func (v *Value) Args() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := range v.args {
			if !yield(i, v.args[i].value) {
				return
			}
		}
	}
}

// AppendArgs appends the operands to list.
func (v *Value) AppendArgs(list []*Value) []*Value {
	for i := range v.args {
		list = append(list, v.args[i].value)
	}
	return list
}

// SwapArgs exchanges operands i and j.
func (v *Value) SwapArgs(i, j int) {
	a, b := v.Arg(i), v.Arg(j)
	v.SetArg(i, b)
	v.SetArg(j, a)
}

// addArg appends an operand. Growing moves the uses, so they are linked again.
func (v *Value) addArg(arg *Value) {
	n := len(v.args)
	if n == cap(v.args) {
		grown := make([]Use, n, max(2, 2*n))
		for i := range grown {
			grown[i].user, grown[i].index = v, int32(i)
			grown[i].Set(v.args[i].value)
			v.args[i].Set(nil)
		}
		v.args = grown
	}
	v.args = v.args[:n+1]
	v.args[n].user, v.args[n].index = v, int32(n)
	v.args[n].Set(arg)
}

// removeArg deletes operand i and moves the last one into its place.
func (v *Value) removeArg(i int) {
	last := len(v.args) - 1
	v.SetArg(i, v.Arg(last))
	v.SetArg(last, nil)
	v.args = v.args[:last]
}

// Uses yields the uses of an instruction or parameter. The loop's body may
// change the use that it was given, but no other use of v.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.firstUse; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users yields the user of each use, so it may yield an instruction twice.
// The loop's body must leave the other uses of v alone.
func (v *Value) Users() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for u := v.firstUse; u != nil; {
			next := u.next
			if !yield(u.user) {
				return
			}
			u = next
		}
	}
}

// FirstUse returns some use of v, or nil.
func (v *Value) FirstUse() *Use { return v.firstUse }

// HasUses reports whether an instruction or parameter is used.
func (v *Value) HasUses() bool { return v.firstUse != nil }

// HasOneUse reports whether an instruction or parameter has exactly one use.
func (v *Value) HasOneUse() bool { return v.firstUse != nil && v.firstUse.next == nil }

// ReplaceUses makes every use of v a use of with.
func (v *Value) ReplaceUses(with *Value) {
	if v == with {
		return
	}
	for v.firstUse != nil {
		v.firstUse.Set(with)
	}
	for _, binding := range v.takeWatchers() {
		binding.substitute(v, FormulaOf(with))
	}
}

// Replace replaces the uses of the instruction v, and erases it.
func (v *Value) Replace(with *Value) {
	v.ReplaceUses(with)
	v.Erase()
}

// Erase deletes an instruction; any use that remains becomes poison. Erasing a
// terminator deletes its block's outgoing edges, and their phi operands.
func (v *Value) Erase() {
	if v.Op.IsTerminator() {
		for b := v.block; len(b.succs) > 0; {
			b.removeSucc(len(b.succs) - 1)
		}
	}
	v.destroy()
}

// destroy deletes an instruction and leaves the edges alone.
func (v *Value) destroy() {
	if v.block.Func.hasBindings {
		v.unbindUsers(0)
		v.Unbind()
	}
	if v.firstUse != nil {
		v.ReplaceUses(Poison(v.Type))
	}
	for i := range v.args {
		v.args[i].Set(nil)
	}
	v.unlink()
	v.Op, v.args = opErased, nil
}

// MoveBefore moves an instruction that is no terminator to just before pos.
func (v *Value) MoveBefore(pos *Value) {
	if v != pos {
		v.unlink()
		pos.block.link(v, pos)
		v.displace()
	}
}

// unlink takes v out of its block. v.next stays, so that a walk can go on from v. The bindings before v stay in the block.
func (v *Value) unlink() {
	b := v.block
	b.prependBindings(v.takeBindings(), v.next)
	if v.prev != nil {
		v.prev.next = v.next
	} else {
		b.first = v.next
	}
	if v.next != nil {
		v.next.prev = v.prev
	} else {
		b.last = v.prev
	}
	v.block, v.prev = nil, nil
}

// ComesBefore reports whether v precedes other, an instruction of the same block.
func (v *Value) ComesBefore(other *Value) bool {
	if !v.block.ordered {
		v.block.renumber()
	}
	return v.order < other.order
}
