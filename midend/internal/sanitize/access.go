package sanitize

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// An access is a read or write of a fixed number of bytes.
type access struct {
	at          *ir.Value // the instruction that makes it
	pointer     *ir.Value
	size, align int64
	writes      bool
	enabled     *ir.Value // for a lane of a masked access, its bit of the mask
}

// accessesOf returns the accesses that v makes itself. It may add instructions that compute their addresses.
func accessesOf(v *ir.Value) []access {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
		return []access{{at: v, pointer: v.Pointer(), size: v.AccessType().StoreSize(), align: v.Align(), writes: v.Op != ir.OpLoad}}
	case v.Op.IsMaskedAccess():
		return laneAccesses(v)
	case v.Op.IsCall():
		return argumentCopies(v)
	}
	return nil
}

func laneAccesses(v *ir.Value) (list []access) {
	address, mask, vector := v.MaskedOperands()
	b, size := ir.Before(v), vector.Type.Elem.StoreSize()
	for lane := range int64(vector.Type.Len) {
		a := access{at: v, size: size, align: 1, writes: v.Type == ir.Void, enabled: b.ExtractElement(mask, i64(lane))}
		if address.Type.IsVector() {
			a.pointer = b.ExtractElement(address, i64(lane))
		} else {
			a.pointer = b.PtrAdd(0, address, lane*size)
		}
		list = append(list, a)
	}
	return list
}

// argumentCopies returns the reads by which a call passes records in memory.
func argumentCopies(call *ir.Value) (list []access) {
	for i := range call.NumArgs() - 1 {
		if attrs := call.ArgAttrs(i); attrs.Flags&ir.ByVal != 0 {
			list = append(list, access{at: call, pointer: call.Arg(i + 1), size: attrs.Type.Size(), align: 1})
		}
	}
	return list
}

// widestUnit is the size of the largest access for which the runtimes have routines of its own.
const widestUnit = 16

// isUnit reports whether the runtimes have routines for accesses of just this size.
func isUnit(size int64) bool { return size > 0 && size <= widestUnit && size&(size-1) == 0 }

// largestStep bounds the indices and strides that variableAround multiplies, so that its sums cannot overflow.
const largestStep = 1 << 24

// variableAround returns the variable that surely holds all size bytes at p, or nil.
// It knows the ranges of indices, so it finds table in table[x & 255].
func variableAround(p *ir.Value, size int64) *ir.Value {
	var low, high int64
	bounded := true
	addIndex := func(index *ir.Value, scale int64) {
		if !analysis.HasRange(index.Type) || scale < 0 || scale > largestStep {
			bounded = false
			return
		}
		r := analysis.RangeOf(index)
		bounded = bounded && r.Min >= -largestStep && r.Max <= largestStep
		low, high = low+r.Min*scale, high+r.Max*scale
	}
	for ; p.Op == ir.OpGEP; p = p.Arg(0) {
		offset := p.GEPOffset(addIndex)
		low, high = low+offset, high+offset
	}
	base, offset := analysis.BaseOffset(p)
	extent, _ := analysis.ObjectSize(base)
	if base.Op != ir.OpParam { // "dereferenceable" is a promise, and promises are what is being checked
		extent = analysis.DereferenceableBytes(base)
	}
	if !bounded || size < 0 || low+offset < 0 || high+offset > extent-size {
		return nil
	}
	return base
}

func isBlockOperation(v *ir.Value) bool {
	return v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove || v.Op == ir.OpMemset
}

// blockPointers returns the addresses that a memcpy, memmove or memset touches.
func blockPointers(v *ir.Value) []*ir.Value {
	if v.Op == ir.OpMemset {
		return []*ir.Value{v.Arg(0)}
	}
	return []*ir.Value{v.Arg(0), v.Arg(1)}
}

// callBlockRoutine replaces a memcpy, memmove or memset by a call of the routine whose name has prefix in front of that.
func callBlockRoutine(v *ir.Value, prefix string) {
	b, name, source := ir.Before(v), "memcpy", v.Arg(1)
	switch v.Op {
	case ir.OpMemmove:
		name = "memmove"
	case ir.OpMemset:
		name, source = "memset", b.Resize(source, ir.I32, false)
	}
	call(b, prefix+name, ir.Ptr, v.Arg(0), source, v.Arg(2))
	v.Erase()
}

// keepLibraryCall stops the back end from expanding a call such as memcmp, which the runtime checks by intercepting it.
func keepLibraryCall(v *ir.Value) {
	if analysis.LibraryCall(v) == "" || !v.MayRead() {
		return
	}
	attrs := v.CallAttrs()
	attrs.Func |= ir.NoBuiltin | ir.NoMerge
	v.SetCallAttrs(attrs)
	v.Flags &^= ir.Tail // so that its caller is in the report
}
