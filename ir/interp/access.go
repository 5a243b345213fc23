package interp

import (
	"encoding/binary"
	"math/big"
	"slices"

	"gocc/ir"
)

// toRead checks a read through p, and returns the object and the offset in it. Some memory may be read, but gives only poison.
func (vm *machine) toRead(p value, size uint64, align int64) (o *object, offset uint64, isPoison bool) {
	o, offset = vm.locate(p.bits, size, align)
	visible := vm.checkPromises(o, p, size, false)
	return o, offset, o.dormant || !visible
}

// toWrite checks a write through p, and returns the object and the offset in it.
func (vm *machine) toWrite(p value, size uint64, align int64) (*object, uint64) {
	o, offset := vm.locate(p.bits, size, align)
	switch {
	case o.readOnly:
		vm.undefined("write to a constant")
	case o.dormant:
		vm.undefined("write to a variable outside its lifetime")
	}
	vm.checkPromises(o, p, size, true)
	o.image = nil
	if vm.world != nil {
		vm.world.noteWrite(o, offset, size)
	}
	return o, offset
}

// locate checks that size bytes exist at an address.
func (vm *machine) locate(address, size uint64, align int64) (*object, uint64) {
	o := vm.objectAt(address)
	switch {
	case address < middle:
		vm.undefined("access through a null pointer")
	case o == nil:
		vm.undefined("access through a dangling pointer")
	}
	offset := address - o.start
	if offset > o.size || size > o.size-offset {
		vm.undefined("access to %d bytes at offset %d of an object of %d", size, int64(offset), o.size)
	}
	if address&uint64(align-1) != 0 {
		vm.undefined("access that is not aligned to %d", align)
	}
	if o.storage == foreignObject {
		o.reached.include(offset, size)
	}
	vm.initializeOnce(o)
	return o, offset
}

func (vm *machine) load(t *ir.Type, p value, align int64, tag *ir.AliasTag) value {
	size := uint64(t.StoreSize())
	o, offset, isPoison := vm.toRead(p, size, align)
	if isPoison {
		return poisonOf(t)
	}
	if tag != nil {
		vm.checkEffectiveType(o, offset, size, tag)
	}
	return vm.get(o, t, offset)
}

func (vm *machine) store(t *ir.Type, p value, align int64, tag *ir.AliasTag, x value) {
	o, offset := vm.toWrite(p, uint64(t.StoreSize()), align)
	o.set(t, offset, vm.tags.index(tag), x)
}

// isPacked reports whether t is a vector whose lanes are not laid out like an array's elements.
func isPacked(t *ir.Type) bool { return t.IsVector() && int64(t.Elem.Bits) != 8*t.Elem.Size() }

func (vm *machine) get(o *object, t *ir.Type, offset uint64) value {
	switch {
	case isPacked(t):
		return bitcast(ir.Int(t.Bits), t, vm.get(o, ir.Int(t.Bits), offset))
	case isCompound(t):
		return compose(t, func(i int) value { return vm.get(o, t.Member(i), offset+uint64(t.Offset(i))) })
	case t.Bits > 64:
		return vm.getWide(o, t, offset)
	}
	var x value
	for i := range uint64(t.StoreSize()) {
		c := o.at(offset + i)
		if c.state != 0 {
			if c.state&pending != 0 {
				vm.world.reveal(o, t, offset)
			}
			if c.state&lent != 0 {
				x.loan = o.loans[offset+i]
			}
			if c.state&poisoned != 0 {
				return poison
			}
		}
		x.bits |= uint64(c.bits) << (8 * i)
		x.unspecified |= uint64(c.unspecified) << (8 * i)
	}
	if t != ir.Ptr {
		x.loan.expose()
	}
	x.bits &= mask(t)
	x.unspecified &= mask(t)
	return x
}

func (vm *machine) getWide(o *object, t *ir.Type, offset uint64) value {
	image := make([]byte, t.StoreSize())
	if o.at(offset).state&pending != 0 && t.IsFloat() {
		vm.world.revealWideFloat(o, t, offset)
	}
	unspecified := false
	for i := range image {
		b := vm.get(o, ir.I8, offset+uint64(i))
		if b.isPoison() {
			return poison
		}
		image[len(image)-1-i] = byte(b.bits)
		unspecified = unspecified || b.unspecified != 0
	}
	x := fromBits(t, new(big.Int).SetBytes(image))
	if unspecified {
		return blur(t, x)
	}
	return x
}

// bytesOf returns a scalar as it lies in memory. It may use room.
func bytesOf(t *ir.Type, x value, room []byte) []byte {
	if t.Bits <= 64 {
		return binary.LittleEndian.AppendUint64(room, x.bits)[:t.StoreSize()]
	}
	image := x.encoding().FillBytes(make([]byte, t.StoreSize()))
	slices.Reverse(image)
	return image
}

func (o *object) set(t *ir.Type, offset uint64, tag tagIndex, x value) {
	switch {
	case isPacked(t):
		o.set(ir.Int(t.Bits), offset, tag, bitcast(t, ir.Int(t.Bits), x))
		return
	case isCompound(t):
		for i, member := range x.members {
			o.set(t.Member(i), offset+uint64(t.Offset(i)), tag, member)
		}
		return
	}
	var room [8]byte
	for i, bits := range bytesOf(t, x, room[:0]) {
		c := cell{bits: bits, unspecified: byte(x.unspecified >> (i % 8 * 8)), tag: tag}
		if x.isPoison() {
			c.state = poisoned
		}
		*o.at(offset + uint64(i)) = c
	}
	if x.loan != nil {
		o.hold(offset, x.loan)
	}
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
		lane.loan.expose()
		all.Lsh(all, uint(width)).Or(all, lane.encoding())
	}
	lane := func(i int) value {
		t := to.Scalar()
		sources := lanes[i*t.Bits/width : ((i+1)*t.Bits-1)/width+1]
		if slices.ContainsFunc(sources, value.hasPoison) {
			return poison
		}
		result := fromBits(t, new(big.Int).Rsh(all, uint(i*t.Bits)))
		if slices.ContainsFunc(sources, value.isUnspecified) {
			return blur(t, result)
		}
		return result
	}
	if to.IsVector() {
		return compose(to, lane)
	}
	return lane(0)
}

// move copies bytes as memmove does, poison included. Like any write without a tag, it leaves them no effective type.
func (vm *machine) move(to, from value, size uint64, toAlign, fromAlign int64) {
	if size == 0 {
		return
	}
	src, i, isPoison := vm.toRead(from, size, fromAlign)
	dst, j := vm.toWrite(to, size, toAlign)
	vm.spendOnBytes(size)
	cells := make([]cell, size)
	var loans []*loan
	for k := range size {
		c := src.at(i + k)
		if c.state&pending != 0 {
			vm.world.revealUntyped(src, i+k)
		}
		cells[k] = cell{bits: c.bits, unspecified: c.unspecified, state: c.state}
		if isPoison {
			cells[k].state = poisoned
		} else if c.state&lent != 0 {
			loans = append(loans, src.loans[i+k])
		}
	}
	for k, c := range cells {
		*dst.at(j + uint64(k)) = c
		if c.state&lent != 0 {
			dst.hold(j+uint64(k), loans[0])
			loans = loans[1:]
		}
	}
}

// checkDisjoint holds memcpy to its contract, which in LLVM allows an exact overlap.
func (vm *machine) checkDisjoint(a, b, size uint64) {
	if a != b && max(a, b)-min(a, b) < size {
		vm.undefined("memcpy between ranges that overlap")
	}
}

func (vm *machine) fill(p value, size uint64, align int64, x value) {
	if size == 0 {
		return
	}
	o, offset := vm.toWrite(p, size, align)
	vm.spendOnBytes(size)
	c := cell{bits: byte(x.bits), unspecified: byte(x.unspecified)}
	if x.isPoison() {
		c.state = poisoned
	}
	for i := range size {
		*o.at(offset + i) = c
	}
}

// read returns bytes that the C library is about to use.
func (vm *machine) read(address, size uint64) []byte {
	if size == 0 {
		return nil
	}
	o, offset, isPoison := vm.toRead(vm.source(address), size, 1)
	if isPoison {
		vm.undefined("the C library reads poison")
	}
	vm.spendOnBytes(size)
	data := make([]byte, size)
	for i := range data {
		data[i] = vm.libraryByte(o, offset+uint64(i))
	}
	return data
}

func (vm *machine) libraryByte(o *object, offset uint64) byte {
	return byte(vm.defined(vm.get(o, ir.I8, offset), "the C library reads"))
}

func (vm *machine) write(address uint64, data []byte) {
	if len(data) > 0 {
		o, offset := vm.toWrite(vm.target(address), uint64(len(data)), 1)
		o.setBytes(offset, data)
	}
}

func (o *object) setBytes(offset uint64, data []byte) {
	for i, bits := range data {
		*o.at(offset + uint64(i)) = cell{bits: bits}
	}
}

// readUntil returns the bytes before the first that equals end, but no more than limit.
func (vm *machine) readUntil(address uint64, end byte, limit uint64) string {
	if limit == 0 {
		return ""
	}
	o, offset := vm.locate(address, 1, 1)
	for n := uint64(0); n < limit && offset+n < o.size; n++ {
		if n%bytesPerStep == 0 {
			vm.spend(1)
		}
		if vm.libraryByte(o, offset+n) == end {
			return string(vm.read(address, n+1)[:n])
		}
	}
	return string(vm.read(address, min(limit, o.size-offset+1)))
}

func (vm *machine) readString(address uint64) string { return vm.readUntil(address, 0, maxMemory) }

func (vm *machine) writeString(address uint64, s string) { vm.write(address, []byte(s+"\x00")) }

func (vm *machine) newString(where storage, s string) uint64 {
	address := vm.allocate(where, uint64(len(s))+1, mallocAlign)
	vm.objectAt(address).setBytes(0, []byte(s+"\x00"))
	return address
}
