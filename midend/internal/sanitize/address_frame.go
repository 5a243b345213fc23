package sanitize

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"gocc/ir"
)

// A frame holds a function's exposed slots in one block, with red zones between them:
//
//	| header | a | red zone | b | red zone |
//
// The header lets the runtime name the variables in a report. To catch a use after
// return, the runtime may offer a fake frame on the heap, which outlives the call.
type frame struct {
	*stack
	offsets     []int64 // of each exposed slot
	size, align int64
}

// The values of the shadow in a frame.
const (
	leftZone   = 0xf1
	middleZone = 0xf2
	rightZone  = 0xf3
	outOfScope = 0xf8
)

const (
	// frameMagic starts the header. The frame's description and its function's address follow.
	frameMagic = 0x41b58ab3
	// Fake frames come in the sizes that are powers of two between these.
	smallestFake, largestFake = 1 << 6, 1 << 16
	// largestStackZone bounds the red zone after a slot. Below that, it is a quarter of the slot.
	largestStackZone = 256
	// longestInlineRun is how many equal bytes of shadow are worth writing without a call.
	longestInlineRun = 64
)

func newFrame(s *stack) *frame {
	fr := &frame{stack: s, size: redZoneUnit, align: redZoneUnit}
	for _, slot := range s.exposed {
		offset, size := roundUp(fr.size, slot.Align()), slot.AllocaSize()
		fr.offsets = append(fr.offsets, offset)
		fr.size = roundUp(offset+size+min(max(size/4, redZoneUnit/2), largestStackZone), redZoneUnit)
		fr.align = max(fr.align, slot.Align())
	}
	return fr
}

func (fr *frame) build() {
	leaving, start := exits(fr.f), afterSlots(fr.f)
	slots := ir.Before(fr.f.Entry().First())
	base := slots.Alloca(ir.Array(ir.I8, int(fr.size)), fr.align)
	base.Name = "asan.frame"
	var fake *ir.Value
	b := ir.Before(start)
	if !fr.pinned && fr.size <= largestFake && fr.align == redZoneUnit {
		fake = fr.askForFake(start)
		b.SetBefore(start)
		base = b.Select(b.Cmp(ir.NE, fake, ir.Zero(ir.Ptr)), fake, base)
	}
	b.Loc = fr.f.Loc
	for i, word := range []*ir.Value{i64(frameMagic), newString(fr.f.Module(), fr.description()), fr.f.Address()} {
		b.Store(word, b.PtrAdd(0, base, int64(i)*ir.Ptr.Size()), ir.Ptr.Align())
	}
	shadow, image := shadowOf(b, base), fr.image()
	writeShadow(b, shadow, 0, image, true)
	addresses := make([]*ir.Value, len(fr.exposed))
	for i, slot := range fr.exposed {
		addresses[i] = b.PtrAdd(0, base, fr.offsets[i])
		// A debugger finds the variable through this. It is there without -g too, which must change no code.
		home := slots.Alloca(ir.Ptr, ir.Ptr.Align())
		b.Store(addresses[i], home, ir.Ptr.Align())
		moveDebugRecords(fr.f, slot, home, true)
	}
	for i, slot := range fr.exposed {
		fr.markScope(slot, shadow, fr.offsets[i]/granule)
		slot.Replace(addresses[i])
	}
	for _, exit := range leaving {
		b.SetBefore(exit)
		writeShadow(b, shadow, 0, make([]byte, len(image)), false)
		if fake != nil {
			b.SetBefore(rarelyIf(b.Cmp(ir.NE, fake, ir.Zero(ir.Ptr)), exit, "asan.retire"))
			call(b, "__asan_stack_free_"+fr.fakeClass(), ir.Void, fake, i64(fr.size))
		}
	}
}

// fakeClass names the smallest size of fake frame that is large enough.
func (fr *frame) fakeClass() string {
	return strconv.Itoa(bits.Len64(uint64(fr.size-1) / smallestFake))
}

// askForFake returns a fake frame, or null if the runtime's options want none or it has run out.
func (fr *frame) askForFake(pos *ir.Value) *ir.Value {
	const name = "__asan_option_detect_stack_use_after_return"
	option := fr.f.Module().Lookup(name)
	if option == nil {
		option = fr.f.Module().NewVar(name, ir.I32)
	}
	b := ir.Before(pos)
	wanted := b.Cmp(ir.NE, b.Load(ir.I32, option.Address(), ir.I32.Align()), i32(0))
	head := pos.Block()
	b.SetBefore(rarelyIf(wanted, pos, "asan.fake"))
	offered := call(b, "__asan_stack_malloc_"+fr.fakeClass(), ir.Ptr, i64(fr.size))
	fake := pos.Block().NewPhi(ir.Ptr)
	fake.SetIncoming(head, ir.Zero(ir.Ptr))
	fake.SetIncoming(offered.Block(), offered)
	return fake
}

// description gives the number of variables, and the offset, size and name of each.
func (fr *frame) description() string {
	text := strconv.AppendInt(nil, int64(len(fr.exposed)), 10)
	for i, slot := range fr.exposed {
		name := cmp.Or(slot.Name, "tmp")
		text = fmt.Appendf(text, " %d %d %d %s", fr.offsets[i], slot.AllocaSize(), len(name), name)
	}
	return string(text)
}

// image returns the shadow of the frame on entry.
func (fr *frame) image() (image []byte) {
	zone := byte(leftZone)
	for i, slot := range fr.exposed {
		image = append(image, bytes.Repeat([]byte{zone}, int(fr.offsets[i]/granule)-len(image))...)
		image = append(image, slotImage(slot, !fr.isScoped(slot))...)
		zone = middleZone
	}
	return append(image, bytes.Repeat([]byte{rightZone}, int(fr.size/granule)-len(image))...)
}

func slotImage(slot *ir.Value, inScope bool) []byte {
	size := slot.AllocaSize()
	granules := int(roundUp(size, granule) / granule)
	if !inScope {
		return bytes.Repeat([]byte{outOfScope}, granules)
	}
	image := make([]byte, granules)
	image[granules-1] = byte(size % granule)
	return image
}

// markScope turns the lifetime markers of a slot into writes of its shadow, which is at shadow+offset.
func (fr *frame) markScope(slot, shadow *ir.Value, offset int64) {
	for _, marker := range lifetimeMarkers(slot) {
		if fr.isScoped(slot) {
			writeShadow(ir.Before(marker), shadow, offset, slotImage(slot, marker.Op == ir.OpLifetimeStart), false)
		}
		marker.Erase()
	}
}

// writeShadow copies image to shadow+offset. If that is known to be clear, as below the stack pointer, zeros are left out.
func writeShadow(b *ir.Builder, shadow *ir.Value, offset int64, image []byte, isClear bool) {
	const word = 8
	for len(image) > 0 {
		n := slices.IndexFunc(image, func(x byte) bool { return x != image[0] })
		if n < 0 {
			n = len(image)
		}
		switch {
		case isClear && image[0] == 0 && n >= word:
		case n > longestInlineRun: // not memset, which the runtime would check
			call(b, fmt.Sprintf("__asan_set_shadow_%02x", image[0]), ir.Void, b.PtrAdd(0, shadow, offset), i64(int64(n)))
		default:
			n = 1 << (bits.Len(uint(min(len(image), word))) - 1)
			var piece [word]byte
			copy(piece[:], image[:n])
			b.Store(ir.ConstInt(ir.Int(8*n), int64(binary.LittleEndian.Uint64(piece[:]))), b.PtrAdd(0, shadow, offset), 1)
		}
		image, offset = image[n:], offset+int64(n)
	}
}
