package legalize

import (
	"math/bits"
	"slices"

	"gocc/ir"
)

// integers is the phase that widens an integer of up to 64 bits to the next legal type,
// and splits a wider one into 64-bit limbs, the lowest first. The bits above the
// integer's own hold anything; an operation that they would affect cleans them first.
type integers struct{}

const limbBits = 64

func (integers) splits(t *ir.Type) bool { return t.IsInt() && !isLegalScalar(t) }

func (integers) claims(*ir.Value) bool { return false }

func (integers) partTypes(t *ir.Type) []*ir.Type {
	if t.Bits < limbBits {
		return []*ir.Type{ir.Int(max(1<<bits.Len(uint(t.Bits-1)), 8))}
	}
	return slices.Repeat([]*ir.Type{ir.I64}, (t.Bits+limbBits-1)/limbBits)
}

func (p integers) constant(s *splitter, v *ir.Value) []*ir.Value {
	types := p.partTypes(v.Type)
	return generate(len(types), func(i int) *ir.Value {
		switch {
		case v.Op == ir.OpConstInt:
			return ir.ConstBigInt(types[i], v.BigUint().Rsh(v.BigUint(), uint(i*limbBits)))
		case v.Op == ir.OpAddress && i == 0:
			return ir.ConstAddress(types[0], v.Arg(0), v.Offset())
		case v.Op == ir.OpAddressDiff && i == 0:
			return ir.ConstAddressDiff(types[0], v.Arg(0), v.Arg(1))
		case v.Op == ir.OpAddressDiff:
			return s.shiftBy(ir.OpAShr, ir.ConstAddressDiff(ir.I64, v.Arg(0), v.Arg(1)), limbBits-1)
		}
		return ir.Zero(types[i])
	})
}

func (integers) conform(s *splitter, v *ir.Value) []*ir.Value { return s.parts(v) }

func (p integers) rewrite(s *splitter, v *ir.Value) []*ir.Value {
	x := v.Arg(0)
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		a, b := s.parts(x), s.parts(v.Arg(1))
		return generate(len(a), func(i int) *ir.Value { return s.simplified(v.Op, a[i], b[i]) })
	case ir.OpAdd, ir.OpSub:
		return s.addLimbs(v.Op, s.parts(x), s.parts(v.Arg(1)))
	case ir.OpMul:
		return s.multiplyLimbs(x, v.Arg(1))
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		if signed := v.Op == ir.OpSDiv || v.Op == ir.OpSRem; v.Type.Bits < limbBits {
			return one(s.Binary(v.Op, 0, s.clean(x, signed)[0], s.clean(v.Arg(1), signed)[0]))
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.shiftLimbs(v.Op, x, v.Arg(1))
	case ir.OpICmp:
		return one(s.compareLimbs(v.Pred, s.clean(x, v.Pred.IsSigned()), s.clean(v.Arg(1), v.Pred.IsSigned())))
	case ir.OpTrunc:
		return s.resizeLimbs(s.parts(x), v.Type, false)
	case ir.OpZExt, ir.OpSExt:
		return s.resizeLimbs(s.clean(x, v.Op == ir.OpSExt), v.Type, v.Op == ir.OpSExt)
	case ir.OpPtrToInt:
		return s.resizeLimbs(one(s.Cast(v.Op, x, ir.I64)), v.Type, false)
	case ir.OpIntToPtr, ir.OpUIToFP, ir.OpSIToFP:
		return one(s.Cast(v.Op, s.clean(x, v.Op == ir.OpSIToFP)[0], v.Type))
	case ir.OpFPToSI, ir.OpFPToUI:
		// The wider type has room for the sign.
		return one(s.Cast(ir.OpFPToSI, x, p.partTypes(v.Type)[0]))
	case ir.OpBitcast:
		return s.bitcastThroughMemory(v)
	case ir.OpLoad:
		return s.loadLimbs(v, v.Type)
	case ir.OpStore:
		s.storeLimbs(v, x)
		return nil
	case ir.OpGEP, ir.OpAlloca, ir.OpExtractElement, ir.OpInsertElement:
		args := generate(v.NumArgs(), func(i int) *ir.Value { return s.clean(v.Arg(i), v.Op == ir.OpGEP)[0] })
		return one(s.Like(v, v.Type, args...))
	}
	return unsupported(v)
}

// simplified applies a binary operator, unless a zero or all-ones operand decides the result.
func (s *splitter) simplified(op ir.Op, x, y *ir.Value) *ir.Value {
	if op.IsCommutative() && x.IsConst() {
		x, y = y, x
	}
	switch {
	case y.IsZero() && (op == ir.OpAnd || op == ir.OpMul || op == ir.OpUMulHigh), y.IsAllOnes() && op == ir.OpOr:
		return y
	case y.IsZero(), y.IsAllOnes() && op == ir.OpAnd:
		return x
	}
	return s.Binary(op, 0, x, y)
}

// choose makes a select, unless its result is known.
func (s *splitter) choose(cond, x, y *ir.Value) *ir.Value {
	switch {
	case cond.IsOne() || x == y:
		return x
	case cond.IsZero():
		return y
	}
	return s.Select(cond, x, y)
}

func (s *splitter) shiftBy(op ir.Op, x *ir.Value, n int) *ir.Value {
	return s.simplified(op, x, ir.ConstInt(x.Type, int64(n)))
}

// clean returns the limbs of v, with its sign or zeros above its own bits.
func (s *splitter) clean(v *ir.Value, signed bool) []*ir.Value {
	limbs := s.parts(v)
	top := limbs[len(limbs)-1]
	spare := len(limbs)*top.Type.Bits - v.Type.Bits
	switch {
	case spare == 0:
		return limbs
	case signed:
		top = s.shiftBy(ir.OpAShr, s.shiftBy(ir.OpShl, top, spare), spare)
	default:
		top = s.Binary(ir.OpAnd, 0, top, ir.ConstInt(top.Type, 1<<(top.Type.Bits-spare)-1))
	}
	return append(slices.Clone(limbs[:len(limbs)-1]), top)
}

// resizeLimbs truncates or extends limbs to those of type t.
func (s *splitter) resizeLimbs(limbs []*ir.Value, t *ir.Type, signed bool) []*ir.Value {
	types := s.types.Parts(t)
	out := generate(min(len(limbs), len(types)), func(i int) *ir.Value { return s.Resize(limbs[i], types[i], signed) })
	if len(out) == len(types) {
		return out
	}
	return append(out, slices.Repeat(one(s.fill(out, signed)), len(types)-len(out))...)
}

// fill returns what lies above clean limbs.
func (s *splitter) fill(limbs []*ir.Value, signed bool) *ir.Value {
	if signed {
		return s.shiftBy(ir.OpAShr, limbs[len(limbs)-1], limbBits-1)
	}
	return i64(0)
}

func (s *splitter) addLimbs(op ir.Op, a, b []*ir.Value) []*ir.Value {
	// wrapped tells whether result, which is x op y, has wrapped around.
	wrapped := func(x, y, result *ir.Value) *ir.Value {
		switch {
		case y.IsZero() || op == ir.OpAdd && x.IsZero():
			return ir.ConstBool(false)
		case op == ir.OpAdd:
			return s.Cmp(ir.ULT, result, y)
		}
		return s.Cmp(ir.ULT, x, y)
	}
	carry := ir.Zero(a[0].Type)
	return generate(len(a), func(i int) *ir.Value {
		partial := s.simplified(op, a[i], b[i])
		limb := s.simplified(op, partial, carry)
		if i < len(a)-1 {
			carry = s.Cast(ir.OpZExt, s.simplified(ir.OpOr, wrapped(a[i], b[i], partial), wrapped(partial, carry, limb)), ir.I64)
		}
		return limb
	})
}

func (s *splitter) multiplyLimbs(x, y *ir.Value) []*ir.Value {
	a, b := s.parts(x), s.parts(y)
	n := len(a)
	if n == 1 {
		return one(s.Binary(ir.OpMul, 0, a[0], b[0]))
	}
	if n == 2 && isSignExtendedLimb(x) && isSignExtendedLimb(y) {
		return []*ir.Value{s.Binary(ir.OpMul, 0, a[0], b[0]), s.Binary(ir.OpSMulHigh, 0, a[0], b[0])}
	}
	product := slices.Repeat(one(i64(0)), n)
	for i := range n {
		low, high := slices.Repeat(one(i64(0)), n), slices.Repeat(one(i64(0)), n)
		for j := 0; i+j < n; j++ {
			low[i+j] = s.simplified(ir.OpMul, a[i], b[j])
			if i+j+1 < n {
				high[i+j+1] = s.simplified(ir.OpUMulHigh, a[i], b[j])
			}
		}
		product = s.addLimbs(ir.OpAdd, s.addLimbs(ir.OpAdd, product, low), high)
	}
	return product
}

func isSignExtendedLimb(v *ir.Value) bool {
	return v.Op == ir.OpSExt && v.Arg(0).Type.Bits <= limbBits || v.Op == ir.OpConstInt && v.BigInt().IsInt64()
}

// shiftLimbs moves whole limbs by each bit of the amount above the sixth, and then the bits across them.
func (s *splitter) shiftLimbs(op ir.Op, x, amount *ir.Value) []*ir.Value {
	limbs, n := s.parts(x), s.clean(amount, false)[0]
	if op != ir.OpShl {
		limbs = s.clean(x, op == ir.OpAShr)
	}
	if len(limbs) == 1 {
		return one(s.Binary(op, 0, limbs[0], n))
	}
	fill, direction := s.fill(limbs, op == ir.OpAShr), 1
	if op == ir.OpShl {
		direction = -1
	}
	limb := func(i int) *ir.Value {
		if i < 0 || i >= len(limbs) {
			return fill
		}
		return limbs[i]
	}
	for step := 1; step < len(limbs); step *= 2 {
		moves := s.Cmp(ir.NE, s.Binary(ir.OpAnd, 0, n, i64(step*limbBits)), i64(0))
		limbs = generate(len(limbs), func(i int) *ir.Value { return s.choose(moves, limb(i+direction*step), limbs[i]) })
	}
	n = s.Binary(ir.OpAnd, 0, n, i64(limbBits-1))
	if n.IsZero() {
		return limbs
	}
	return generate(len(limbs), func(i int) *ir.Value {
		switch next := limb(i + direction); {
		case next == fill && (op != ir.OpAShr || i == len(limbs)-1):
			return s.Binary(op, 0, limbs[i], n)
		case op == ir.OpShl:
			return s.Emit(ir.OpFShl, 0, ir.I64, limbs[i], next, n)
		default:
			return s.Emit(ir.OpFShr, 0, ir.I64, next, limbs[i], n)
		}
	})
}

func (s *splitter) compareLimbs(pred ir.Pred, a, b []*ir.Value) *ir.Value {
	top := len(a) - 1
	if top == 0 {
		return s.Cmp(pred, a[0], b[0])
	}
	if pred.IsEquality() {
		difference := i64(0)
		for i := range a {
			difference = s.simplified(ir.OpOr, difference, s.simplified(ir.OpXor, a[i], b[i]))
		}
		return s.Cmp(pred, difference, i64(0))
	}
	below := s.compareLimbs(pred.Unsigned(), a[:top], b[:top])
	return s.choose(s.Cmp(ir.EQ, a[top], b[top]), below, s.Cmp(pred, a[top], b[top]))
}

// eachChunk divides size bytes into powers of two, of at most most bytes.
func eachChunk(size, most int64, visit func(offset int64, t *ir.Type)) {
	for offset := int64(0); offset < size; offset += most {
		for most > size-offset {
			most /= 2
		}
		visit(offset, ir.Int(int(8*most)))
	}
}

// loadLimbs loads an integer of type t from where load does.
func (s *splitter) loadLimbs(load *ir.Value, t *ir.Type) []*ir.Value {
	types := s.types.Parts(t)
	limbs := generate(len(types), func(i int) *ir.Value { return ir.Zero(types[i]) })
	eachChunk(t.StoreSize(), 8, func(offset int64, chunk *ir.Type) {
		limb := &limbs[offset/8]
		value := s.Cast(ir.OpZExt, s.access(load, offset, chunk, nil), (*limb).Type)
		*limb = s.simplified(ir.OpOr, *limb, s.shiftBy(ir.OpShl, value, int(offset%8*8)))
	})
	return limbs
}

// storeLimbs stores the integer x where store does.
func (s *splitter) storeLimbs(store, x *ir.Value) {
	limbs := s.parts(x)
	if x.Type.Bits%8 != 0 {
		limbs = s.clean(x, false)
	}
	eachChunk(x.Type.StoreSize(), 8, func(offset int64, chunk *ir.Type) {
		s.access(store, offset, chunk, s.Cast(ir.OpTrunc, s.shiftBy(ir.OpLShr, limbs[offset/8], int(offset%8*8)), chunk))
	})
}

// bitcastThroughMemory converts between a wide integer and a floating-point type or a legal vector.
func (s *splitter) bitcastThroughMemory(v *ir.Value) []*ir.Value {
	x, slot := v.Arg(0), s.stackTemporary(v.Type.Size())
	store := s.Store(x, slot, slot.Align())
	if x.Type.IsInt() {
		s.storeLimbs(store, x)
		store.Erase()
		return one(s.Load(v.Type, slot, slot.Align()))
	}
	load := s.Load(v.Type, slot, slot.Align())
	defer load.Erase()
	return s.loadLimbs(load, v.Type)
}
