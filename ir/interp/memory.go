package interp

import "gocc/ir"

// An address is an object's number in the upper half and an offset in the lower,
// so a pointer keeps its provenance through integers and memory. Numbers are not
// reused, and an object starts near the middle, far from its neighbours.
const (
	offsetBits = 32
	middle     = 1 << (offsetBits - 1)
	maxMemory  = 1 << 30
	// bytesPerStep is how many bytes may be copied or filled for the cost of an instruction.
	bytesPerStep = 8
)

type storage uint8

const (
	staticObject storage = iota
	stackObject
	heapObject
	foreignObject // it was there before the function under test was called
)

type object struct {
	contents
	start    uint64
	serial   int // how many objects had been allocated before it; -1 if it is older than the run
	storage  storage
	readOnly bool
	dormant  bool // it is outside its lifetime markers
	symbol   *ir.Global
	init     *ir.Value        // the initializer, until it has been applied
	loans    map[uint64]*loan // of the pointers that it holds, by offset

	// These serve runs on generated inputs.

	place            uint64 // where the input keeps its pending bytes
	reached, written extent
	freed            bool
	image            *image // its contents, if it has not been written since they were last taken
}

// An extent is the smallest range that holds some bytes of an object.
type extent struct{ start, end uint64 }

func (e *extent) include(offset, size uint64) {
	if e.end == 0 {
		e.start = offset
	}
	e.start, e.end = min(e.start, offset), max(e.end, offset+size)
}

func (e extent) covers(other extent) bool {
	return other.end == 0 || e.start <= other.start && other.end <= e.end
}

// A layout says where the objects that a run allocates lie.
type layout struct {
	first, step uint64 // their numbers; the step is 1 or -1
	skew        uint64 // how many times its alignment each is from the middle
}

type memory struct {
	layout
	objects []*object // by serial; nil once freed
	symbols map[*ir.Global]uint64
	stack   []uint64 // the addresses of the stack's objects
	inUse   uint64
	tags    *tagTable
}

// newMemory returns a memory whose objects are no more aligned than was asked, so that a pass that claims more is caught.
func newMemory(seed uint8) memory {
	return memory{layout: layout{1 + uint64(seed), 1, 1 + 2*uint64(seed)}, symbols: map[*ir.Global]uint64{}, tags: new(tagTable)}
}

// allocate returns the address of a new object.
func (vm *machine) allocate(where storage, size uint64, align int64) uint64 {
	vm.inUse += size
	if size > maxMemory || vm.inUse > maxMemory {
		vm.unsupported("more than %d bytes of memory", maxMemory)
	}
	serial := len(vm.objects)
	number := vm.first + vm.step*uint64(serial)
	o := &object{start: number<<offsetBits + middle + uint64(align)*vm.skew, serial: serial, storage: where}
	o.size = size
	vm.objects = append(vm.objects, o)
	if where == staticObject {
		o.reset(cell{})
	} else {
		vm.scramble(o)
	}
	if where == stackObject {
		vm.stack = append(vm.stack, o.start)
	}
	return o.start
}

// scramble makes an object's contents unspecified.
func (vm *machine) scramble(o *object) {
	o.reset(cell{bits: vm.Seed, unspecified: 0xFF})
	o.image = nil
}

func (vm *machine) spendOnBytes(n uint64) { vm.spend(int64(n / bytesPerStep)) }

func (vm *machine) release(o *object) {
	o.freed = true
	if o.storage != foreignObject {
		vm.inUse -= o.size
		vm.objects[o.serial] = nil
	}
}

// popStack frees all but the first n objects of the stack.
func (vm *machine) popStack(n int) {
	for _, address := range vm.stack[n:] {
		vm.release(vm.objectAt(address))
	}
	vm.stack = vm.stack[:n]
}

// objectAt returns the live object that address is derived from, or nil.
func (vm *machine) objectAt(address uint64) *object {
	number := address >> offsetBits
	if serial := (number - vm.first) * vm.step; serial < uint64(len(vm.objects)) {
		return vm.objects[serial]
	}
	if vm.world != nil {
		if o := vm.world.object(number); o != nil && !o.freed {
			return o
		}
	}
	return nil
}

func sameObject(a, b uint64) bool { return a>>offsetBits == b>>offsetBits }

func (o *object) function() *ir.Func {
	if o == nil || o.symbol == nil {
		return nil
	}
	return o.symbol.Func
}
