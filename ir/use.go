package ir

import (
	"iter"
	"unsafe"
)

// An operandList is a slice of uses in two words. Values are most of a large compile's memory, and the
// collector's work; with this, and with uses that do not store their index, they take an eighth less.
type operandList struct {
	first            *Use
	length, capacity uint32
}

func listOf(uses []Use) operandList {
	return operandList{unsafe.SliceData(uses), uint32(len(uses)), uint32(cap(uses))}
}

// args returns the operands.
func (v *Value) args() []Use { return unsafe.Slice(v.operands.first, v.operands.length) }

// A Use is one operand of an instruction.
type Use struct {
	value *Value
	user  *Value
	next  *Use  // the next use of value; or, once the operands have moved, this one in its new place
	link  **Use // what points to this use; nil if value is a constant
}

// Value returns the operand.
func (u *Use) Value() *Value { return u.value }

// User returns the instruction that has the operand.
func (u *Use) User() *Value { return u.user }

// Index returns the operand's position in its user.
func (u *Use) Index() int {
	list := u.user.operands
	// A use that lies outside the list was left behind when that grew, and leads to its successor.
	for ; ; u = u.next {
		offset := uintptr(unsafe.Pointer(u)) - uintptr(unsafe.Pointer(list.first))
		if i := offset / unsafe.Sizeof(*u); i < uintptr(list.capacity) {
			return int(i)
		}
	}
}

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

// NumArgs returns the number of operands.
func (v *Value) NumArgs() int { return int(v.operands.length) }

// Arg returns operand i.
func (v *Value) Arg(i int) *Value { return v.args()[i].value }

// SetArg replaces operand i.
func (v *Value) SetArg(i int, arg *Value) { v.args()[i].Set(arg) }

// Args yields each operand with its index.
func (v *Value) Args() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := range v.NumArgs() {
			if !yield(i, v.args()[i].value) {
				return
			}
		}
	}
}

// AppendArgs appends the operands to list.
func (v *Value) AppendArgs(list []*Value) []*Value {
	for i := range v.NumArgs() {
		list = append(list, v.args()[i].value)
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
	n := v.NumArgs()
	if n == int(v.operands.capacity) {
		grown := make([]Use, n, max(2, 2*n))
		for i := range grown {
			grown[i].user = v
			grown[i].Set(v.Arg(i))
			v.SetArg(i, nil)
			v.args()[i].next = &grown[i]
		}
		v.operands = listOf(grown)
	}
	v.operands.length++
	v.args()[n].user = v
	v.SetArg(n, arg)
}

// removeArg deletes operand i and moves the last one into its place.
func (v *Value) removeArg(i int) {
	last := v.NumArgs() - 1
	v.SetArg(i, v.Arg(last))
	v.SetArg(last, nil)
	v.operands.length--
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
