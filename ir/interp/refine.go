package interp

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gocc/ir"
	"gocc/ir/text"
)

// A refinement asks whether one run did only what an earlier one, on the same input, allows.
type refinement struct {
	untouched *world // in which every object is as it was at the start
	ignored   func(*ir.Global) bool

	// These belong to the pair of events that is being compared.

	old, now *event
	twins    map[uint64]twin // for each object that the old run allocated, by number
	taken    map[uint64]bool // the new run's objects that are the twin of one whose address is seen
}

// A twin is the object of the new run that plays the part of one of the old run's.
type twin struct {
	distance uint64 // between their addresses
	compared bool
}

// difference says in what way now does not refine old, or returns nil.
func (r *refinement) difference(old, now *outcome) error {
	for i := range min(len(old.events), len(now.events)) {
		r.old, r.now = &old.events[i], &now.events[i]
		if was, is := old.output[:r.old.printed], now.output[:r.now.printed]; !bytes.Equal(was, is) {
			return fmt.Errorf("by its %s it had printed %q, and now has printed %q", r.old.what, was, is)
		}
		if r.old.what != r.now.what || len(r.old.operands) != len(r.now.operands) {
			return fmt.Errorf("its event %d was a %s, and is now a %s", i+1, r.old.what, r.now.what)
		}
		if err := r.compareEvents(); err != nil {
			return fmt.Errorf("at its %s (event %d), %w", r.old.what, i+1, err)
		}
	}
	if stop, ok := errors.AsType[*Error](now.stop); ok {
		return describeStop(stop)
	}
	for _, number := range slices.Sorted(maps.Keys(now.footprints)) {
		was, is := old.footprints[number], now.footprints[number]
		if !was.reached.covers(is.reached) || !was.written.covers(is.written) {
			return fmt.Errorf("it now reads or writes more of object%d, which may not be there or be writable", number-firstForeign)
		}
	}
	for _, f := range sortedByName(now.preemptible) {
		if !old.preemptible[f] {
			return fmt.Errorf("it now calls %s, which may be interposed", f.Name())
		}
	}
	return newDoubt(old, now)
}

func sortedByName(set map[*ir.Func]bool) []*ir.Func {
	return slices.SortedFunc(maps.Keys(set), func(f, g *ir.Func) int { return bytes.Compare([]byte(f.Name()), []byte(g.Name())) })
}

func describeStop(stop *Error) error {
	switch {
	case stop.Reason == ErrTooLong:
		return errors.New("it no longer ends")
	case stop.At == nil:
		return fmt.Errorf("it now has %w", stop)
	}
	return fmt.Errorf("it now has %w, at\n  %s", stop, text.NamesOf(stop.At.Block().Func).Instr(stop.At))
}

// newDoubt reports a doubt about attributes that have changed between two runs.
func newDoubt(old, now *outcome) error {
	var found []string
	for d, message := range now.doubts {
		attrs, called := old.attrs[d.function]
		if called && old.doubts[d] == "" && !attrs.Equal(d.function.Attrs) {
			found = append(found, fmt.Sprintf("in %s, %s", d.function.Name(), message))
		}
	}
	if found == nil {
		return nil
	}
	return errors.New(slices.Min(found))
}

func (r *refinement) compareEvents() error {
	r.twins, r.taken = map[uint64]twin{}, map[uint64]bool{}
	for i, was := range r.old.operands {
		is := r.now.operands[i]
		if err := r.compareValues(was, is.value); err != nil {
			return fmt.Errorf("value %d %w", i+1, err)
		}
		if was.isRead && !isAllocated(was.bits) && !r.old.readsAll {
			if err := r.compareOuter(was.bits >> offsetBits); err != nil {
				return err
			}
		}
	}
	if !r.old.readsAll {
		return nil
	}
	for _, i := range slices.Sorted(maps.Keys(r.old.kept)) {
		if is, ok := r.now.kept[i]; ok {
			if err := r.compareValues(operand{value: r.old.kept[i], t: ir.Ptr, isRead: true, anywhere: true}, is); err != nil {
				return fmt.Errorf("a pointer that was given away %w", err)
			}
		}
	}
	numbers := slices.AppendSeq(slices.Collect(maps.Keys(r.old.images)), maps.Keys(r.now.images))
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		if isAllocated(number<<offsetBits) || r.old.restricted[number] || r.now.restricted[number] {
			continue
		}
		if err := r.compareOuter(number); err != nil {
			return err
		}
	}
	return nil
}

func (r *refinement) compareValues(was operand, is value) error {
	t := was.t
	switch {
	case isCompound(t):
		for i := range min(len(was.members), is.numMembers()) {
			if err := r.compareValues(operand{value: was.members[i], t: t.Member(i), isRead: true}, is.members[i]); err != nil {
				return err
			}
		}
		return nil
	case was.isPoison() || was.unspecified == allBits(t):
		return nil
	case is.isPoison():
	case isAllocated(was.bits) && t.Bits == 64:
		return r.comparePointers(was, is.bits)
	case t.Bits > 64 && is.large != nil && was.wide == is.wide, t.Bits <= 64 && (was.bits^is.bits)&^was.unspecified == 0:
		return nil
	}
	return fmt.Errorf("was %s, and is now %s", r.untouched.describe(t, was.value), r.untouched.describe(t, is))
}

func (x value) numMembers() int {
	if x.large == nil {
		return 0
	}
	return len(x.members)
}

// comparePointers compares a pointer to an object that the old run allocated with its counterpart. Their
// addresses mean nothing, but the same objects must be the same, and hold the same.
func (r *refinement) comparePointers(was operand, is uint64) error {
	number := was.bits >> offsetBits
	old, now := r.old.images[number], r.now.images[is>>offsetBits]
	if old == nil {
		return nil // a pointer to a dead object is indeterminate
	}
	if now == nil && was.anywhere && !isAllocated(is) {
		now = r.initialImage(is >> offsetBits)
	}
	pair, known := r.twins[number]
	switch {
	case now == nil || !was.anywhere && !isAllocated(is):
		return fmt.Errorf("pointed to a live object of its own, and is now %s", r.untouched.describe(ir.Ptr, value{bits: is}))
	case known && pair.distance != is-was.bits && !was.anywhere, !known && r.taken[is>>offsetBits] && !was.anywhere:
		return errors.New("now points to another of its objects")
	}
	if !was.anywhere {
		r.taken[is>>offsetBits] = true
	}
	if known && pair.compared && pair.distance == is-was.bits {
		return nil
	}
	r.twins[number] = twin{is - was.bits, was.isRead}
	if !was.isRead {
		return nil
	}
	if err := r.compareImages(old, now, (is-now.start)-(was.bits-old.start)); err != nil {
		return fmt.Errorf("points to an object in which %w", err)
	}
	return nil
}

func (r *refinement) initialImage(number uint64) *image {
	o := r.untouched.object(number)
	if o == nil {
		return nil
	}
	r.untouched.vm.initializeOnce(o)
	return &image{contents: o.contents, start: o.start, place: o.place}
}

// compareOuter compares a foreign object or a variable.
func (r *refinement) compareOuter(number uint64) error {
	old, now := r.old.images[number], r.now.images[number]
	if old == now || old == freedImage || r.isIgnored(number) {
		return nil
	}
	if old == nil {
		old = r.initialImage(number)
	}
	if now == nil {
		now = r.initialImage(number)
	}
	if now == freedImage {
		return fmt.Errorf("object%d has now been freed", number-firstForeign)
	}
	return r.compareImages(old, now, 0)
}

func (r *refinement) isIgnored(number uint64) bool {
	o := r.untouched.object(number)
	return o != nil && o.symbol != nil && r.ignored != nil && r.ignored(o.symbol)
}

// compareImages compares each word of old with the one that is shift bytes further on in now.
func (r *refinement) compareImages(old, now *image, shift uint64) error {
	for offset, cells := range old.words() {
		if err := r.compareWords(old, now, offset, shift, len(cells)); err != nil {
			return err
		}
	}
	if old.dense != nil || shift != 0 {
		return nil
	}
	for offset, cells := range now.words() {
		if old.pages[offset/pageSize] == nil && offset+uint64(len(cells)) <= old.size {
			if err := r.compareWords(old, now, offset, 0, len(cells)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *refinement) compareWords(old, now *image, offset, shift uint64, size int) error {
	var was, is [8]cell
	for i := range uint64(size) {
		was[i], is[i] = old.peek(offset+i), cell{state: poisoned}
		if offset+shift+i < now.size {
			is[i] = now.peek(offset + shift + i)
		}
	}
	pointer := join(was[:])
	isPointer := isAllocated(pointer.bits) && !pointer.isPoison() && pointer.unspecified == 0
	if was == is && !isPointer {
		return nil
	}
	for i := range uint64(size) {
		if was[i] == is[i] || was[i].state&poisoned != 0 || was[i].unspecified == 0xFF {
			continue
		}
		a, b := r.resolve(was[i], old.place+offset+i), r.resolve(is[i], now.place+offset+shift+i)
		if b.state&poisoned != 0 || !isPointer && (a.bits^b.bits)&^a.unspecified != 0 {
			return fmt.Errorf("the byte at %s was %s, and is now %s", r.describePlace(old, offset+i), a, b)
		}
		if tags := &r.untouched.tags; a.tag != b.tag && !admitsAll(tags.tag(b.tag), tags.tag(a.tag)) {
			return fmt.Errorf("the effective type at %s was %s, and is now %s",
				r.describePlace(old, offset+i), describeTag(tags.tag(a.tag)), describeTag(tags.tag(b.tag)))
		}
	}
	if !isPointer {
		return nil
	}
	if err := r.comparePointers(operand{value: pointer, t: ir.Ptr, isRead: r.old.readsAll}, join(is[:]).bits); err != nil {
		return fmt.Errorf("the pointer at %s %w", r.describePlace(old, offset), err)
	}
	return nil
}

// resolve gives a byte that a run has not read the value that it would have found.
func (r *refinement) resolve(c cell, place uint64) cell {
	if c.state&pending == 0 {
		return c
	}
	in := r.untouched.in
	return cell{bits: byte(in.take(place, 1, mix(in.seed, place)))}
}

func (r *refinement) describePlace(im *image, offset uint64) string {
	if isAllocated(im.start) {
		return fmt.Sprint("offset ", offset)
	}
	return r.untouched.describe(ir.Ptr, value{bits: im.start + offset})
}

func (c cell) String() string {
	if c.state&poisoned != 0 {
		return "poison"
	}
	return fmt.Sprintf("%#02x", c.bits)
}

// describe returns a scalar as a report shows it.
func (b *Baseline) describe(t *ir.Type, x value) string {
	symbol := x.bits>>offsetBits - firstSymbol
	switch {
	case x.isPoison():
		return "poison"
	case t.Bits > 64:
		return fmt.Sprintf("%#x", x.encoding())
	case t.IsFloat():
		return fmt.Sprint(x.float(t))
	case isForeign(x.bits):
		return describeForeign(x.bits)
	case symbol < uint64(len(b.symbols)):
		return fmt.Sprintf("@%s%+d", b.symbols[symbol].Name(), int64(uint32(x.bits))-middle)
	case isAllocated(x.bits):
		return "the address of an object of its own"
	case t == ir.Ptr && x.bits == 0:
		return "null"
	case t == ir.I1:
		return fmt.Sprint(x.bits == 1)
	}
	return fmt.Sprint(signed(t, x.bits))
}
