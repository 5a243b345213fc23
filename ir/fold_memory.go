package ir

import (
	"math/big"
	"slices"
	"sort"
)

// FoldLoad returns the value of type t that lies at offset in the memory image
// of the constant init, or nil if that is out of bounds or is part of an address.
func FoldLoad(t *Type, init *Value, offset int64) *Value {
	size := t.StoreSize()
	if offset < 0 || offset > init.Type.size-size {
		return nil
	}
	for init.Type != t || offset != 0 {
		if !init.Type.IsAggregate() || init.Type.NumMembers() == 0 || size == 0 {
			return reinterpret(t, init, offset)
		}
		i := init.Type.memberAt(offset)
		if offset+size > init.Type.Offset(i)+init.Type.Member(i).size {
			return reinterpret(t, init, offset)
		}
		init, offset = init.Member(i), offset-init.Type.Offset(i)
	}
	return init
}

// memberAt returns the last member of an aggregate that starts at or before offset.
func (t *Type) memberAt(offset int64) int {
	return sort.Search(t.NumMembers(), func(i int) bool { return t.Offset(i) > offset }) - 1
}

func reinterpret(t *Type, init *Value, offset int64) *Value {
	if t.IsAggregate() {
		return nil
	}
	bytes := make([]byte, t.StoreSize())
	if !init.ReadBytes(bytes, offset) {
		return nil
	}
	return constFromBytes(t, bytes)
}

func foldBitcast(x *Value, t *Type) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Op == OpPoison:
		return Poison(t)
	case x.Op == OpUndef:
		return Undef(t)
	}
	return reinterpret(t, x, 0)
}

// ReadBytes copies the memory image of a constant, from offset on, into buf, which
// must hold zeros: padding and undefined parts are left alone. It reports false if
// the bytes include an address.
func (v *Value) ReadBytes(buf []byte, offset int64) bool {
	switch v.Op {
	case OpConstZero, OpUndef, OpPoison:
	case OpConstData:
		copyFrom(buf, v.Data(), offset)
	case OpConstInt, OpConstFloat:
		copyFrom(buf, littleEndian(v.encoding(), v.Type.StoreSize()), offset)
	case OpConstVector:
		packed := new(big.Int)
		for i := v.NumArgs() - 1; i >= 0; i-- {
			packed.Lsh(packed, uint(v.Type.Elem.Bits))
			if lane := v.Arg(i); lane.Op == OpConstInt || lane.Op == OpConstFloat {
				packed.Or(packed, lane.encoding())
			} else if !lane.IsUndefined() {
				return false
			}
		}
		copyFrom(buf, littleEndian(packed, v.Type.StoreSize()), offset)
	case OpConstAggregate:
		for i := v.Type.memberAt(offset); i < v.NumArgs(); i++ {
			start := v.Type.Offset(i) - offset
			if start >= int64(len(buf)) {
				break
			}
			if !v.Arg(i).ReadBytes(buf[max(start, 0):], max(-start, 0)) {
				return false
			}
		}
	default:
		return offset >= v.Type.size
	}
	return true
}

func copyFrom(buf, image []byte, offset int64) {
	if offset < int64(len(image)) {
		copy(buf, image[offset:])
	}
}

func littleEndian(n *big.Int, size int64) []byte {
	bytes := n.FillBytes(make([]byte, size))
	slices.Reverse(bytes)
	return bytes
}

// constFromBytes returns the scalar or vector of type t whose image starts bytes.
func constFromBytes(t *Type, bytes []byte) *Value {
	bytes = slices.Clone(bytes[:t.StoreSize()])
	slices.Reverse(bytes)
	return constFromEncoding(t, new(big.Int).SetBytes(bytes))
}

func constFromEncoding(t *Type, n *big.Int) *Value {
	switch t.Kind {
	case FloatKind:
		return floatFromEncoding(t, new(big.Int).And(n, bigMask(t.Bits)))
	case VectorKind:
		lanes := make([]*Value, t.Len)
		for i := range lanes {
			lanes[i] = constFromEncoding(t.Elem, new(big.Int).Rsh(n, uint(i*t.Elem.Bits)))
		}
		return ConstVector(lanes...)
	}
	return ConstBigInt(t, n)
}
