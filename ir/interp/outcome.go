package interp

import "gocc/ir"

// An outcome is what one run of a function did, as far as the rest of a program could tell.
type outcome struct {
	events     []event // the last is the return, or the leaving by exit or longjmp
	output     []byte
	footprints map[uint64]footprint // in each foreign object, by number
	// preemptible holds the callees that the dynamic linker may replace.
	preemptible map[*ir.Func]bool
	doubts      map[doubt]string

	stop    error // why the run failed, if it did
	refuted error // the first claim about a value that did not hold
	guessed bool
	steps   int64

	// These say what the run depended on.

	choices     []choice
	used        []*ir.Global
	entered     map[*ir.Func]bool
	unknown     map[*ir.Func]bool // the callees that were stood in for
	skippedBody bool              // one of those has a body that passes may use
	attrs       map[*ir.Func]ir.Attributes
	errnoWrites int    // by allocations
	blocks      []bool // which of the function's were reached, by ID
	hints       []hint
}

func newOutcome() *outcome {
	return &outcome{
		footprints: map[uint64]footprint{}, preemptible: map[*ir.Func]bool{}, doubts: map[doubt]string{},
		unknown: map[*ir.Func]bool{}, attrs: map[*ir.Func]ir.Attributes{},
	}
}

// isSound reports whether the run did the one thing that the function may do on its input.
func (o *outcome) isSound() bool { return o.stop == nil && !o.guessed }

type footprint struct{ reached, written extent }

// An event is a moment at which other code sees something of a run.
type event struct {
	what     string
	operands []operand
	printed  int           // the length of the output so far
	kept     map[int]value // the pointers that earlier callees may have kept, by when they got them

	readsAll        bool // whether all memory that can be reached is seen, or only the operands' objects
	respectsNoAlias bool
	images          map[uint64]*image // by number: the old objects that have been written, and the new ones in reach
	restricted      map[uint64]bool   // the objects that noalias hides
}

type operand struct {
	value
	t        *ir.Type
	isRead   bool // what it points to is seen
	anywhere bool // which object it points to is not seen
}

// An image is an object at one moment.
type image struct {
	contents
	start, place uint64
	pointers     []uint64 // to the objects that the run has allocated
}

// record adds an event, with the memory of the moment.
func (w *world) record(e event) {
	// eventCost bounds the events of a run, each of which takes room.
	const eventCost = 10
	e.printed, e.images = len(w.output), map[uint64]*image{}
	for _, o := range e.operands {
		w.capture(&e, o.value)
	}
	if e.readsAll || e.respectsNoAlias {
		for _, p := range e.kept {
			w.capture(&e, p)
		}
		for _, o := range w.dirty {
			w.captureObject(&e, o)
			if e.respectsNoAlias && w.isRestricted(o.start) {
				if e.restricted == nil {
					e.restricted = map[uint64]bool{}
				}
				e.restricted[o.start>>offsetBits] = true
			}
		}
	}
	w.events = append(w.events, e)
	w.vm.Steps += eventCost
}

func (w *world) capture(e *event, x value) {
	if x.large != nil {
		for _, member := range x.members {
			w.capture(e, member)
		}
	} else if isAllocated(x.bits) {
		w.captureObject(e, w.vm.objectAt(x.bits))
	}
}

func (w *world) captureObject(e *event, o *object) {
	if o == nil || o.dormant || e.images[o.start>>offsetBits] != nil {
		return
	}
	if o.freed {
		e.images[o.start>>offsetBits] = freedImage
		return
	}
	if o.image == nil {
		o.image = imageOf(o)
	}
	e.images[o.start>>offsetBits] = o.image
	for _, address := range o.image.pointers {
		w.captureObject(e, w.vm.objectAt(address))
	}
}

// freedImage stands for a foreign object that has been freed.
var freedImage = new(image)

func imageOf(o *object) *image {
	im := &image{contents: o.clone(), start: o.start, place: o.place}
	for _, cells := range im.words() {
		if x := join(cells); isAllocated(x.bits) {
			im.pointers = append(im.pointers, x.bits)
		}
	}
	return im
}

// join returns up to 8 cells as a word.
func join(cells []cell) (x value) {
	for i, c := range cells {
		x.bits |= uint64(c.bits) << (8 * i)
		x.unspecified |= uint64(c.unspecified) << (8 * i)
		if c.state&poisoned != 0 {
			return poison
		}
	}
	return x
}
