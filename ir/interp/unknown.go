package interp

import (
	"fmt"
	"hash/fnv"
	"slices"

	"gocc/ir"
)

// This file stands in for the functions whose bodies a run does not have. Each does the same
// before and after a pass, and whatever its attributes allow: it may write, keep pointers, exit or longjmp.

const (
	// maxCalls is the number of events after which callees leave if they may, which ends endless loops.
	maxCalls = 40
	// maxFilled bounds the words that a callee writes through one argument.
	maxFilled = 16
)

// A write is a store that an unknown callee makes.
type write struct {
	handed int    // the pointer that it goes through, among those handed over; -1 for none
	offset uint64 // from that pointer, or else the address
	t      *ir.Type
}

// standsIn reports whether a call goes to unknown code.
func (w *world) standsIn(c *call) bool {
	f := c.callee
	if f == nil {
		return true
	}
	if c.site == nil {
		return false
	}
	w.noteCallee(f)
	if f.IsDeclaration() || f.IsInterposable() {
		return !isModelled(f.Name())
	}
	if !f.DSOLocal && !f.IsLocal() && f.Visibility == ir.DefaultVisibility {
		w.preemptible[f] = true
	}
	// Recursion is followed, since a pass may turn it into a loop.
	isolated := w.in.isolated && f != w.function
	w.skippedBody = w.skippedBody || isolated
	return isolated
}

func (w *world) noteCallee(f *ir.Func) {
	if _, known := w.attrs[f]; !known {
		w.attrs[f] = f.Attrs
	}
}

// isModelled reports whether a function of the C library is run. Passes may replace such a call by
// code that does the same. Those that deal with the rest of the program are left unknown.
func isModelled(name string) bool {
	switch name {
	case "exit", "_exit", "_Exit", "abort", "__assert_fail", "atexit", "qsort", "fflush",
		"setjmp", "_setjmp", "__sigsetjmp", "longjmp", "_longjmp", "siglongjmp":
		return false
	}
	return modelOf(name) != nil || inexactMathFunction(name) != nil
}

func (w *world) callUnknown(c *call) value {
	if c.callee != nil {
		w.unknown[c.callee] = true
	}
	w.checkCallers(c)
	if c.memory()&ir.NoWrites == ir.NoWrites && !c.has(ir.NoReturn) && !hasSideEffect(c) {
		return w.callPure(c)
	}
	ordinal, firstHanded := len(w.events), len(w.handed)
	e := event{what: "call of " + c.name(), readsAll: c.memory()&ir.NoOtherRead == 0, kept: w.keptPointers(), respectsNoAlias: true}
	for i, arg := range c.args {
		flags := c.param(i).Flags
		e.operands = append(e.operands, operand{value: arg, t: c.argType(i), isRead: c.reads(i), anywhere: flags&(ir.NoCapture|ir.ByVal) != 0})
		w.handed = append(w.handed, arg)
		if c.argType(i) == ir.Ptr && flags.MayEscape() && flags&ir.ByVal == 0 {
			w.kept = append(w.kept, firstHanded+i)
		}
	}
	w.record(e)
	if c.has(ir.NoReturn) || ordinal >= w.in.leaveAt && mayLeave(c) {
		w.vm.halt(0)
	}
	writes, planned := w.in.writes[ordinal]
	if !planned {
		writes = w.planWrites(c, firstHanded, mix(w.in.seed, uint64(ordinal)))
		w.in.writes[ordinal] = writes
	}
	key := mix(hashOf(c.name()), uint64(ordinal))
	for i, planned := range writes {
		w.perform(planned, w.choose(placeOf(mix(key, uint64(i))), planned.t, "a value that "+c.name()+" writes"))
	}
	return w.answer(c, key)
}

func hasSideEffect(c *call) bool {
	return c.address == 0 && c.site.Arg(0).InlineAsm().SideEffect
}

func mayLeave(c *call) bool { return c.address != 0 && !c.has(ir.WillReturn) }

// reads reports whether the callee may read what argument i points to.
func (c *call) reads(i int) bool {
	flags := c.param(i).Flags
	return c.argType(i) == ir.Ptr && (flags&ir.ByVal != 0 || flags&ir.WriteOnly == 0 && c.memory()&ir.NoArgRead == 0)
}

// writes reports whether the callee may write, where the caller can see it, what argument i points to.
func (c *call) writes(i int) bool {
	return c.argType(i) == ir.Ptr && c.param(i).Flags&(ir.ByVal|ir.ReadOnly) == 0 && c.memory()&ir.NoArgWrite == 0
}

// checkCallers holds all that an unknown callee may do to what the running calls have promised.
func (w *world) checkCallers(c *call) {
	vm := w.vm
	vm.affect((hiddenEffects|otherEffects)&^c.memory(), "calls what may touch memory")
	for _, outer := range vm.promises {
		if mayLeave(c) {
			vm.checkMayLeave(outer)
		}
	}
	// A callee that neither writes nor returns anything has no way to pass a pointer on.
	mayTell := c.memory()&ir.NoWrites != ir.NoWrites || c.resultType() != ir.Void
	for i, arg := range c.args {
		if c.argType(i) != ir.Ptr || c.param(i).Flags&ir.ByVal != 0 {
			continue
		}
		if mayTell {
			vm.handOver(arg, c.param(i).Flags)
		}
		o := vm.objectAt(arg.bits)
		if o != nil && c.reads(i) {
			vm.checkPromises(o, arg, 0, false)
		}
		if o != nil && c.writes(i) {
			vm.checkPromises(o, arg, 0, true)
		}
	}
}

func (w *world) keptPointers() map[int]value {
	var kept map[int]value
	for _, i := range w.kept {
		if isAllocated(w.handed[i].bits) {
			if kept == nil {
				kept = map[int]value{}
			}
			kept[i] = w.handed[i]
		}
	}
	return kept
}

// callPure answers a call that passes may merge, move or drop. So it is no event, and its result depends only on what it is given.
func (w *world) callPure(c *call) value {
	key, open := hashOf(c.name()), false
	var include func(x value)
	include = func(x value) {
		open = open || x.isPoison() || x.unspecified != 0
		if x.large != nil {
			for _, member := range x.members {
				include(member)
			}
		}
		// A pass may put a constant in the place of a copy of it.
		if o := w.vm.objectAt(x.bits); !isAllocated(x.bits) && (o == nil || !o.readOnly) {
			key = mix(key, x.bits)
		}
	}
	for i, arg := range c.args {
		include(arg)
		o := w.vm.objectAt(arg.bits)
		switch {
		case o == nil || !c.reads(i):
		case c.param(i).Flags&ir.ByVal != 0:
			for offset := range min(o.size, maxFilled*8) {
				// Padding is unspecified, and no callee's result depends on it.
				if b := w.vm.get(o, ir.I8, offset); isInMember(c.param(i).Type, int64(offset)) {
					include(b)
				}
			}
		case o.storage == foreignObject && arg.bits-o.start < o.size:
			include(w.vm.get(o, ir.I8, arg.bits-o.start))
		}
	}
	result := w.answer(c, key)
	if open && c.resultType() != ir.Void {
		return blur(c.resultType(), result)
	}
	return result
}

func isInMember(t *ir.Type, offset int64) bool {
	if !t.IsAggregate() {
		return offset < t.StoreSize()
	}
	for i := range t.NumMembers() {
		if start := t.Offset(i); offset >= start && offset < start+t.Member(i).Size() {
			return isInMember(t.Member(i), offset-start)
		}
	}
	return false
}

func hashOf(s string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s)) // which cannot fail
	return h.Sum64()
}

// answer returns the result of an unknown callee.
func (w *world) answer(c *call, key uint64) value {
	t := c.resultType()
	if t == ir.Void {
		return value{}
	}
	for i, arg := range c.args {
		if c.param(i).Flags&ir.Returned != 0 {
			return arg
		}
	}
	result := w.choose(placeOf(key), t, fmt.Sprint("a result of ", c.name()))
	if c.result().Flags&ir.NoAlias == 0 || result.bits == 0 {
		return result
	}
	const freshSize = 1 << 16
	o := w.vm.objectAt(w.vm.allocate(heapObject, freshSize, max(mallocAlign, c.result().Align)))
	o.place = placeOf(mix(key, freshSize))
	o.reset(cell{state: pending})
	return value{bits: o.start}
}

// planWrites picks what a callee writes: what its arguments lead to, and what the caller
// has read or given away before, where a pass might wrongly expect no change.
func (w *world) planWrites(c *call, firstHanded int, dice uint64) (writes []write) {
	roll := func(sides uint64) uint64 {
		dice = mix(dice, 0)
		return dice % sides
	}
	for i, arg := range c.args {
		if c.writes(i) && w.isWritable(arg.bits, 1) && (isAllocated(arg.bits) || roll(4) == 0) {
			writes = append(writes, w.planFilling(c.site.Arg(i+1), firstHanded+i)...)
		}
	}
	if c.memory()&ir.NoOtherWrite != 0 {
		return writes
	}
	if len(w.kept) > 0 && roll(2) == 0 {
		if i := among(w.kept, roll(1<<16)); i < firstHanded && w.isWritable(w.handed[i].bits, 1) && !w.isRestricted(w.handed[i].bits) {
			writes = append(writes, write{i, 0, ir.I8})
		}
	}
	for range min(roll(3), uint64(len(w.choices))) {
		read := among(w.choices, roll(1<<16))
		if read.what == "" && w.isWritable(read.place, uint64(read.t.StoreSize())) && !w.isRestricted(read.place) {
			writes = append(writes, write{-1, read.place, read.t})
		}
	}
	return writes
}

// planFilling returns writes that give a value to what an argument points to, member by member if its type is known.
func (w *world) planFilling(arg *ir.Value, handed int) (writes []write) {
	address := w.handed[handed].bits
	var fill func(t *ir.Type, offset uint64)
	fill = func(t *ir.Type, offset uint64) {
		if !t.IsAggregate() && w.isWritable(address+offset, uint64(t.StoreSize())) {
			writes = append(writes, write{handed, offset, t})
		}
		for i := 0; t.IsAggregate() && i < min(t.NumMembers(), maxFilled) && len(writes) < maxFilled; i++ {
			fill(t.Member(i), offset+uint64(t.Offset(i)))
		}
	}
	if arg.Op == ir.OpAlloca {
		fill(arg.ElemType, 0)
	} else {
		fill(ir.I8, 0)
	}
	return writes
}

func (w *world) isWritable(address, size uint64) bool {
	o := w.vm.objectAt(address)
	if o == nil || o.readOnly || o.dormant || address-o.start > o.size || size > o.size-(address-o.start) {
		return false
	}
	// A pass on the whole module knows who can write a static variable.
	return o.symbol == nil || !o.symbol.IsLocal() || w.in.isolated
}

// isRestricted reports whether a running call has a noalias pointer into an object, which keeps other code from it.
func (w *world) isRestricted(address uint64) bool {
	return slices.ContainsFunc(w.vm.promises, func(c *call) bool {
		return slices.ContainsFunc(c.loans, func(l *loan) bool { return l.flags&ir.NoAlias != 0 && sameObject(l.address, address) })
	})
}

func (w *world) perform(planned write, x value) {
	p := value{bits: planned.offset}
	if planned.handed >= len(w.handed) {
		return // the calls differ from those that the writes were planned for, which the events show
	}
	if planned.handed >= 0 {
		p = w.handed[planned.handed]
		p.bits += planned.offset
	}
	w.vm.store(planned.t, p, 1, nil, x)
}
