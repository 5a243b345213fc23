package interp

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"slices"

	"gocc/ir"
)

// An address is an object's number in the upper half and an offset in the lower,
// so a pointer keeps its provenance through integers and memory. Numbers are not
// reused, and an object starts near the middle, far from its neighbours.
const (
	offsetBits = 32
	middle     = 1 << (offsetBits - 1)
	maxMemory  = 1 << 30
)

type storage uint8

const (
	staticObject storage = iota
	stackObject
	heapObject
)

type object struct {
	start    uint64
	data     []byte
	poison   []bool // for each byte; nil if none has ever been
	storage  storage
	readOnly bool
	dormant  bool // it is outside its lifetime markers
	function *ir.Func
}

type memory struct {
	objects []*object // by number; nil once freed
	symbols map[*ir.Global]uint64
	stack   []uint64 // the addresses of the stack's objects
	inUse   uint64
}

func newMemory(seed uint8) memory {
	return memory{objects: make([]*object, 1+int(seed)), symbols: map[*ir.Global]uint64{}}
}

// allocate returns the address of a new object. It is no more aligned than was
// asked, so that a pass that claims more is caught.
func (vm *machine) allocate(where storage, size uint64, align int64) uint64 {
	if vm.inUse += size; size > maxMemory || vm.inUse > maxMemory {
		vm.unsupported("more than %d bytes of memory", maxMemory)
	}
	start := uint64(len(vm.objects))<<offsetBits + middle + uint64(align)*(1+2*uint64(vm.Seed))
	o := &object{start: start, data: make([]byte, size), storage: where}
	vm.objects = append(vm.objects, o)
	if where != staticObject {
		vm.scramble(o)
	}
	if where == stackObject {
		vm.stack = append(vm.stack, start)
	}
	return start
}

// scramble makes an object's contents unspecified.
func (vm *machine) scramble(o *object) {
	vm.spendOnBytes(len(o.data))
	o.poison = nil
	for i := range o.data {
		o.data[i] = vm.Seed
	}
}

func (vm *machine) spendOnBytes(n int) { vm.spend(int64(n) / 32) }

func (m *memory) release(address uint64) {
	m.inUse -= uint64(len(m.objectAt(address).data))
	m.objects[address>>offsetBits] = nil
}

// popStack frees all but the first n objects of the stack.
func (m *memory) popStack(n int) {
	for _, address := range m.stack[n:] {
		m.release(address)
	}
	m.stack = m.stack[:n]
}

// objectAt returns the live object that address is derived from, or nil.
func (m *memory) objectAt(address uint64) *object {
	if number := address >> offsetBits; number < uint64(len(m.objects)) {
		return m.objects[number]
	}
	return nil
}

// access checks an access, and returns the object and the offset in it.
func (vm *machine) access(address, size uint64, align int64, write bool) (*object, uint64) {
	o := vm.objectAt(address)
	switch {
	case address < middle:
		vm.undefined("access through a null pointer")
	case o == nil:
		vm.undefined("access through a dangling pointer")
	}
	offset, length := address-o.start, uint64(len(o.data))
	switch {
	case offset > length || size > length-offset:
		vm.undefined("access to %d bytes at offset %d of an object of %d", size, int64(offset), length)
	case address&uint64(align-1) != 0:
		vm.undefined("access that is not aligned to %d", align)
	case write && o.readOnly:
		vm.undefined("write to a constant")
	case write && o.dormant:
		vm.undefined("write to a variable whose lifetime has ended")
	}
	return o, offset
}

func (o *object) isPoison(offset, size uint64) bool {
	return o.dormant || o.poison != nil && slices.Contains(o.poison[offset:offset+size], true)
}

func (o *object) setPoison(offset, size uint64, poison bool) {
	if o.poison == nil {
		if !poison {
			return
		}
		o.poison = make([]bool, len(o.data))
	}
	for i := range size {
		o.poison[offset+i] = poison
	}
}

func (vm *machine) load(t *ir.Type, address uint64, align int64) value {
	o, offset := vm.access(address, uint64(t.StoreSize()), align, false)
	return o.get(t, offset)
}

func (vm *machine) store(t *ir.Type, address uint64, align int64, x value) {
	o, offset := vm.access(address, uint64(t.StoreSize()), align, true)
	o.set(t, offset, x)
}

// isPacked reports whether t is a vector whose lanes are not laid out like an array's elements.
func isPacked(t *ir.Type) bool { return t.IsVector() && int64(t.Elem.Bits) != 8*t.Elem.Size() }

func (o *object) get(t *ir.Type, offset uint64) value {
	size := uint64(t.StoreSize())
	switch {
	case isPacked(t):
		return bitcast(ir.Int(t.Bits), t, o.get(ir.Int(t.Bits), offset))
	case isCompound(t):
		return compose(t, func(i int) value { return o.get(t.Member(i), offset+uint64(t.Offset(i))) })
	case o.isPoison(offset, size):
		return poison
	case t.Bits > 64:
		image := slices.Clone(o.data[offset : offset+size])
		slices.Reverse(image)
		return fromBits(t, new(big.Int).SetBytes(image))
	}
	var word [8]byte
	copy(word[:], o.data[offset:offset+size])
	return integer(t, binary.LittleEndian.Uint64(word[:]))
}

func (o *object) set(t *ir.Type, offset uint64, x value) {
	size := uint64(t.StoreSize())
	switch {
	case isPacked(t):
		o.set(ir.Int(t.Bits), offset, bitcast(t, ir.Int(t.Bits), x))
		return
	case isCompound(t):
		for i, member := range x.members {
			o.set(t.Member(i), offset+uint64(t.Offset(i)), member)
		}
		return
	case t.Bits > 64:
		slices.Reverse(x.encoding().FillBytes(o.data[offset : offset+size]))
	default:
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], x.bits)
		copy(o.data[offset:offset+size], word[:])
	}
	o.setPoison(offset, size, x.poison)
}

// bitcast reinterprets x. A lane of the result is poison if it overlaps one that is.
func bitcast(from, to *ir.Type, x value) value {
	if !from.IsVector() && !to.IsVector() && to.Bits <= 64 {
		return x
	}
	lanes, width := []value{x}, from.Scalar().Bits
	if from.IsVector() {
		lanes = x.members
	}
	all := new(big.Int)
	for _, lane := range slices.Backward(lanes) {
		all.Lsh(all, uint(width)).Or(all, lane.encoding())
	}
	lane := func(i int) value {
		t := to.Scalar()
		if slices.ContainsFunc(lanes[i*t.Bits/width:((i+1)*t.Bits-1)/width+1], value.hasPoison) {
			return poison
		}
		return fromBits(t, new(big.Int).Rsh(all, uint(i*t.Bits)))
	}
	if to.IsVector() {
		return compose(to, lane)
	}
	return lane(0)
}

// move copies bytes as memmove does, poison included.
func (vm *machine) move(to, from, size uint64, toAlign, fromAlign int64) {
	if size == 0 {
		return
	}
	src, i := vm.access(from, size, fromAlign, false)
	dst, j := vm.access(to, size, toAlign, true)
	vm.spendOnBytes(int(size))
	copy(dst.data[j:j+size], src.data[i:])
	if src.poison == nil || src.dormant {
		dst.setPoison(j, size, src.dormant)
		return
	}
	dst.setPoison(j, 0, true)
	copy(dst.poison[j:j+size], src.poison[i:])
}

// checkDisjoint holds memcpy to its contract, which in LLVM allows an exact overlap.
func (vm *machine) checkDisjoint(a, b, size uint64) {
	if a != b && max(a, b)-min(a, b) < size {
		vm.undefined("memcpy between ranges that overlap")
	}
}

func (vm *machine) fill(address, size uint64, align int64, x value) {
	if size == 0 {
		return
	}
	o, offset := vm.access(address, size, align, true)
	vm.spendOnBytes(int(size))
	for i := range size {
		o.data[offset+i] = byte(x.bits)
	}
	o.setPoison(offset, size, x.poison)
}

// read returns bytes that the C library is about to use. They must not be kept.
func (vm *machine) read(address, size uint64) []byte {
	if size == 0 {
		return nil
	}
	o, offset := vm.access(address, size, 1, false)
	vm.spendOnBytes(int(size))
	if o.isPoison(offset, size) {
		vm.undefined("the C library reads poison")
	}
	return o.data[offset : offset+size]
}

func (vm *machine) write(address uint64, data []byte) {
	if size := uint64(len(data)); size > 0 {
		o, offset := vm.access(address, size, 1, true)
		copy(o.data[offset:], data)
		o.setPoison(offset, size, false)
	}
}

// readUntil returns the bytes before the first that equals end, but no more than limit.
func (vm *machine) readUntil(address uint64, end byte, limit uint64) string {
	if limit == 0 {
		return ""
	}
	o, offset := vm.access(address, 1, 1, false)
	if n := bytes.IndexByte(o.data[offset:], end); n >= 0 && uint64(n) < limit {
		return string(vm.read(address, uint64(n)+1)[:n])
	}
	return string(vm.read(address, min(limit, uint64(len(o.data))-offset+1)))
}

func (vm *machine) readString(address uint64) string { return vm.readUntil(address, 0, maxMemory) }

func (vm *machine) writeString(address uint64, s string) { vm.write(address, []byte(s+"\x00")) }

func (vm *machine) newString(where storage, s string) uint64 {
	address := vm.allocate(where, uint64(len(s))+1, mallocAlign)
	vm.writeString(address, s)
	return address
}
