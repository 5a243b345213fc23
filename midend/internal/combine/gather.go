package combine

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// A byteSource is one byte of a value; the zero byteSource is a byte of zeros.
type byteSource struct {
	value *ir.Value
	index int64
}

const (
	maxGatherDepth = 12
	// maxGatherDistance bounds the instructions that are checked for a write between the loads of one word.
	maxGatherDistance = 48
)

// gatherBytes recognizes an or that puts a word together from the bytes of one
// value, or of neighbouring loads, in either order. It returns a swap or one load, or nil.
func (r *combiner) gatherBytes(v *ir.Value) *ir.Value {
	var bytes [8]byteSource
	n := v.Type.Size()
	if !r.traceBytes(v, bytes[:n], 0) {
		return nil
	}
	for n > 0 && bytes[n-1].value == nil {
		n--
	}
	if n < 2 || !isPowerOfTwo(uint64(n)) {
		return nil
	}
	first, last, several := bytes[0], v.Block().Terminator(), false
	var earliest *ir.Value
	var places [8]int64
	for i, b := range bytes[:n] {
		switch places[i] = b.index; {
		case b.value == nil:
			return nil
		case b.value != first.value:
			if !isWordPart(b.value, v) || !isWordPart(first.value, v) {
				return nil
			}
			distance, ok := analysis.PointerDistance(b.value.Arg(0), first.value.Arg(0))
			if !ok {
				return nil
			}
			places[i] += distance
			several = true
		}
		if b.value.Block() == v.Block() && b.value.ComesBefore(last) {
			earliest, last = b.value, b.value
		}
	}
	step := places[1] - places[0]
	for i := range n {
		if places[i] != places[0]+i*step || step != 1 && step != -1 {
			return nil
		}
	}
	t, start, word := ir.Int(int(8*n)), min(places[0], places[n-1]), first.value
	switch {
	case several && !writesBetween(earliest, v):
		// Each byte of the word was read in this block, so reading them all again cannot trap, and
		// nothing has written or freed them since. The parts' tags and alignments do not hold of the whole.
		word = r.builder.Load(t, r.builder.PtrAdd(0, word.Arg(0), start), 1)
	case several || start != 0 || step == 1 || !word.Type.IsInt():
		return nil
	default:
		word = r.builder.Resize(word, t, false)
	}
	if step < 0 {
		word = r.builder.Emit(ir.OpBSwap, 0, t, word)
	}
	return r.builder.Cast(ir.OpZExt, word, v.Type)
}

func isWordPart(load, root *ir.Value) bool {
	return load.Op == ir.OpLoad && load.IsSimple() && load.Block() == root.Block() && load.HasOneUse()
}

func writesBetween(from, to *ir.Value) bool {
	for range maxGatherDistance {
		if from == to || from.MayWrite() {
			return from != to
		}
		from = from.Next()
	}
	return true
}

// traceBytes fills bytes, which are zero, with where each byte of v comes from.
func (r *combiner) traceBytes(v *ir.Value, bytes []byteSource, depth int) bool {
	n := len(bytes)
	var inner [8]byteSource
	trace := func(x *ir.Value) bool {
		return x.Type.IsInt() && r.native(x) && depth < maxGatherDepth && r.traceBytes(x, inner[:x.Type.Size()], depth+1)
	}
	switch {
	case depth > 0 && !v.HasOneUse() && v.Op != ir.OpZExt:
	case v.Op == ir.OpOr:
		if !trace(v.Arg(1)) || !r.traceBytes(v.Arg(0), bytes, depth+1) {
			return false
		}
		for i, b := range inner[:n] {
			switch {
			case b.value == nil:
			case bytes[i].value != nil:
				return false // a mixture of two bytes is no copy of either
			default:
				bytes[i] = b
			}
		}
		return true
	case v.Op == ir.OpZExt || v.Op == ir.OpTrunc || v.Op == ir.OpBSwap:
		ok := trace(v.Arg(0))
		for i := range bytes {
			bytes[i] = inner[i]
			if v.Op == ir.OpBSwap {
				bytes[i] = inner[n-1-i]
			}
		}
		return ok
	case (v.Op == ir.OpShl || v.Op == ir.OpLShr) && r.amount(v.Arg(1)):
		shift := int(unsigned(v.Arg(1)) / 8)
		if unsigned(v.Arg(1))%8 != 0 || !trace(v.Arg(0)) {
			return false
		}
		if v.Op == ir.OpShl {
			copy(bytes[shift:], inner[:])
		} else {
			copy(bytes, inner[shift:n])
		}
		return true
	case v.Op == ir.OpAnd && r.imm(v.Arg(1)):
		ok := trace(v.Arg(0))
		for i := range bytes {
			if mask := byte(unsigned(v.Arg(1)) >> (8 * i)); mask != 0 {
				bytes[i] = inner[i]
				ok = ok && mask == 0xff
			}
		}
		return ok
	}
	for i := range bytes {
		bytes[i] = byteSource{v, int64(i)}
	}
	return !v.IsConst()
}
