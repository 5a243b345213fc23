package edit

import (
	"math/big"
	"strings"

	"gocc/ir"
)

// IsPlain reports whether a value of type t is exactly the bytes that storing it
// writes, so that it can be taken apart and put together as an integer.
func IsPlain(t *ir.Type) bool {
	return t.Bits != 0 && t.Scalar().Bits%8 == 0 && (!t.IsVector() || t.Elem != ir.Ptr)
}

// Reinterpret returns the bits of x as a value of type t, a plain type of the same size.
func Reinterpret(b *ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Type == t:
		return x
	case x.Type == ir.Ptr:
		return b.Cast(ir.OpBitcast, b.Cast(ir.OpPtrToInt, x, ir.I64), t)
	case t == ir.Ptr:
		return b.Cast(ir.OpIntToPtr, b.Cast(ir.OpBitcast, x, ir.I64), t)
	}
	return b.Cast(ir.OpBitcast, x, t)
}

// lane returns the index of the lane of vector that a part of type t at offset is, or nil.
func lane(vector *ir.Type, offset int64, t *ir.Type) *ir.Value {
	if vector.IsVector() && vector.Elem.Bits == t.Bits && offset%t.StoreSize() == 0 {
		return ir.ConstInt(ir.I64, offset/t.StoreSize())
	}
	return nil
}

// Extract returns what a load of type t would read at offset in the stored whole. Both types are plain.
func Extract(b *ir.Builder, whole *ir.Value, offset int64, t *ir.Type) *ir.Value {
	if whole.Type.Bits == t.Bits {
		return Reinterpret(b, whole, t)
	}
	if index := lane(whole.Type, offset, t); index != nil {
		return Reinterpret(b, b.ExtractElement(whole, index), t)
	}
	bits := Reinterpret(b, whole, ir.Int(whole.Type.Bits))
	if offset != 0 {
		bits = b.Binary(ir.OpLShr, 0, bits, ir.ConstInt(bits.Type, 8*offset))
	}
	return Reinterpret(b, b.Cast(ir.OpTrunc, bits, ir.Int(t.Bits)), t)
}

// Insert returns whole as it would be in memory after storing part at offset. Both types are plain.
func Insert(b *ir.Builder, whole *ir.Value, offset int64, part *ir.Value) *ir.Value {
	if whole.Type.Bits == part.Type.Bits {
		return Reinterpret(b, part, whole.Type)
	}
	if index := lane(whole.Type, offset, part.Type); index != nil {
		return b.InsertElement(whole, Reinterpret(b, part, whole.Type.Elem), index)
	}
	t := ir.Int(whole.Type.Bits)
	bits := b.Cast(ir.OpZExt, Reinterpret(b, part, ir.Int(part.Type.Bits)), t)
	if offset != 0 {
		bits = b.Binary(ir.OpShl, 0, bits, ir.ConstInt(t, 8*offset))
	}
	mask := ir.ConstInt(ir.Int(part.Type.Bits), -1).BigUint()
	mask.Not(mask.Lsh(mask, uint(8*offset)))
	rest := b.Binary(ir.OpAnd, 0, Reinterpret(b, whole, t), ir.ConstBigInt(t, mask))
	return Reinterpret(b, b.Binary(ir.OpOr, 0, rest, bits), whole.Type)
}

// Fill returns the value of the plain type t whose bytes are all fill, an i8.
func Fill(b *ir.Builder, fill *ir.Value, t *ir.Type) *ir.Value {
	if fill.IsZero() {
		return ir.Zero(t)
	}
	ones := new(big.Int)
	for i := 0; i < t.Bits; i += 8 {
		ones.SetBit(ones, i, 1)
	}
	bits := ir.Int(t.Bits)
	return Reinterpret(b, b.Binary(ir.OpMul, 0, b.Cast(ir.OpZExt, fill, bits), ir.ConstBigInt(bits, ones)), t)
}

// RepeatedByte returns the i8 that every byte of the stored value x equals, or nil.
func RepeatedByte(x *ir.Value) *ir.Value {
	if x.Type == ir.I8 {
		return x
	}
	if !x.IsConst() || !IsPlain(x.Type) {
		return nil
	}
	image := make([]byte, x.Type.StoreSize())
	if !x.ReadBytes(image, 0) {
		return nil
	}
	for _, b := range image {
		if b != image[0] {
			return nil
		}
	}
	return ir.ConstInt(ir.I8, int64(image[0]))
}

// MayEmit reports whether a pass may turn other code in f into a memset, memcpy or memmove, which may become a call.
func MayEmit(f *ir.Func, op ir.Op) bool {
	return MayCall(f, strings.TrimPrefix(op.String(), "llvm."))
}
