package ir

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

	// What a walk over the code reads of each value comes first, to share a cache line.
	next     *Value
	operands operandList
	Type     *Type
	firstUse *Use
	block    *Block

	prev *Value
	// ElemType is what an alloca holds, what a GEP indexes, or the function type of a call.
	ElemType *Type

	bits   uint64 // a constant's bits, or a small per-opcode fact: see detail.go
	detail any    // a larger per-opcode fact, immutable and shared by clones

	Loc Loc
	// Name is a hint for printing; it need not be unique.
	Name string

	debug *valueDebug // see bindings.go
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
	for i := range v.NumArgs() {
		v.SetArg(i, nil)
	}
	v.unlink()
	v.Op, v.operands.length = opErased, 0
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
