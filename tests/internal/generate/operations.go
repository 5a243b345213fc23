package generate

import (
	"math"
	"math/big"
	"math/rand/v2"

	"gocc/ir"
)

// An Operations makes random functions that are short chains of IR operations, on
// scalars and vectors of usual and odd types, and inputs for them. A result may be
// poison or a NaN, but does not otherwise depend on anything unspecified.
type Operations struct {
	*rand.Rand
	b      *ir.Builder
	values []*ir.Value
	slots  []*ir.Value // parameters' copies in memory, which invite folded loads
}

// NewOperations returns the generator for a seed.
func NewOperations(seed uint64) *Operations { return &Operations{Rand: rand.New(rand.NewPCG(seed, 1))} }

func oneOf[T any](o *Operations, list ...T) T { return list[o.IntN(len(list))] }

func (o *Operations) integerType() *ir.Type {
	if o.IntN(8) == 0 {
		return ir.Int(oneOf(o, 1, 5, 24, 33, 48, 72, 128, 128, 129, 256))
	}
	return oneOf(o, ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64)
}

// typeLike returns an integer or floating-point type with the shape of t.
func (o *Operations) typeLike(t *ir.Type, float bool) *ir.Type {
	switch {
	case !float && t.IsVector():
		return t.WithScalar(oneOf(o, ir.I8, ir.I16, ir.I32, ir.I64))
	case !float:
		return o.integerType()
	case !t.IsVector() && o.IntN(8) == 0:
		return ir.X86FP80
	case o.IntN(8) == 0:
		return t.WithScalar(ir.Half)
	}
	return t.WithScalar(oneOf(o, ir.Float, ir.Double))
}

// Func adds a function to m. No parameter or result is larger than 128 bytes.
func (o *Operations) Func(m *ir.Module, name string) *ir.Func {
	shape := ir.I8
	if o.IntN(3) == 0 {
		shape = ir.Vector(ir.I8, oneOf(o, 2, 2, 4, 4, 4, 8, 16, 3))
	}
	t := o.typeLike(shape, o.IntN(4) == 0)
	params := []*ir.Type{t, t, oneOf(o, t, o.typeLike(shape, o.IntN(4) == 0))}
	result := oneOf(o, t, t, o.typeLike(shape, o.IntN(4) == 0))
	if result.Size() > 32 { // more than two registers hold
		result = result.WithScalar(ir.I16)
	}
	f := m.NewFunc(name, ir.FuncType(result, params, false))
	f.Attrs.Func = ir.NoInline
	o.b, o.values, o.slots = ir.AtEnd(f.NewBlock("entry")), append(o.values[:0], f.Params...), nil
	o.b.NoFold = true
	for _, param := range f.Params {
		slot := o.b.Alloca(param.Type, param.Type.Align())
		o.b.Store(param, slot, 1).Flags |= ir.Volatile
		o.slots = append(o.slots, slot)
	}
	x := f.Params[0]
	for range 1 + o.IntN(4) {
		x = o.operation(x)
		o.values = append(o.values, x)
	}
	o.b.Ret(o.convert(x, result))
	return f
}

// operand returns a value of type t.
func (o *Operations) operand(t *ir.Type) *ir.Value {
	switch slot := oneOf(o, o.slots...); o.IntN(5) {
	case 0, 1:
		return o.Constant(t)
	case 2:
		return o.convert(o.b.Load(slot.ElemType, slot, oneOf(o, 1, slot.Align())), t)
	}
	return o.convert(oneOf(o, o.values...), t)
}

func (o *Operations) convert(x *ir.Value, t *ir.Type) *ir.Value {
	from, to := x.Type.Scalar(), t.Scalar()
	switch {
	case from == to:
		return x
	case from.IsInt() && to.IsInt():
		return o.b.Resize(x, t, o.IntN(2) == 0)
	case from.IsInt():
		return o.b.Cast(oneOf(o, ir.OpSIToFP, ir.OpUIToFP), x, t)
	case to.IsInt():
		return o.b.Cast(oneOf(o, ir.OpFPToSI, ir.OpFPToUI), x, t)
	case from.Bits < to.Bits:
		return o.b.Cast(ir.OpFPExt, x, t)
	}
	return o.b.Cast(ir.OpFPTrunc, x, t)
}

func (o *Operations) operation(x *ir.Value) *ir.Value {
	t, float := x.Type, x.Type.Scalar().IsFloat()
	switch choice := o.IntN(12); {
	case choice < 2:
		return o.convert(x, o.typeLike(t, o.IntN(4) == 0))
	case choice < 5:
		return o.choose(x)
	case choice == 5 && t.IsVector():
		return o.rearrange(x)
	case float && choice == 6:
		return o.b.Emit(oneOf(o, ir.OpFNeg, ir.OpFAbs, ir.OpSqrt, ir.OpFloor), 0, t, x)
	case float && choice == 7 && t != ir.X86FP80 && t.Scalar() != ir.Half:
		signed := func(v *ir.Value) *ir.Value { return oneOf(o, v, o.b.Emit(ir.OpFNeg, 0, t, v)) }
		return o.b.Emit(ir.OpFMA, 0, t, signed(x), o.operand(t), signed(o.operand(t)))
	case float:
		return o.b.Binary(oneOf(o, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv), 0, x, o.operand(t))
	case choice == 6:
		return o.intrinsic(x)
	}
	op := oneOf(o, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem,
		ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor)
	y := o.operand(t)
	if bits := t.Scalar().Bits; op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr {
		y = oneOf(o, ir.ConstInt(t, o.Int64N(int64(bits))), o.b.Binary(ir.OpAnd, 0, y, ir.ConstInt(t, int64(bits-1))))
	} else if o.IntN(3) == 0 {
		x, y = y, x
	}
	var flags ir.Flags
	if op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpShl {
		flags = oneOf(o, 0, 0, 0, ir.NSW, ir.NUW)
	}
	return o.b.Binary(op, flags, x, y)
}

// choose compares x, and uses the outcome as a number, in a select or in a branch.
func (o *Operations) choose(x *ir.Value) *ir.Value {
	pred := ir.EQ + ir.Pred(o.IntN(10))
	if x.Type.Scalar().IsFloat() {
		pred = ir.FOEQ + ir.Pred(o.IntN(14))
	}
	y, t := o.operand(x.Type), oneOf(o, x.Type, x.Type, o.typeLike(x.Type, o.IntN(3) == 0))
	cond, a, b := o.b.Cmp(pred, x, y), o.operand(t), o.operand(t)
	if t == x.Type && o.IntN(3) == 0 {
		a, b = x, y
	}
	switch choice := o.IntN(4); {
	case choice == 0:
		return o.convert(cond, t)
	case choice > 1 || t.IsVector():
		return o.b.Select(cond, a, b)
	}
	head := o.b.Block()
	arm, join := head.Func.NewBlock("arm"), head.Func.NewBlock("join")
	o.b.CondBr(cond, arm, join)
	ir.AtEnd(arm).Br(join)
	o.b.SetAtEnd(join)
	phi := o.b.Phi(t)
	phi.SetIncoming(arm, a)
	phi.SetIncoming(head, b)
	return phi
}

func (o *Operations) intrinsic(x *ir.Value) *ir.Value {
	t := x.Type
	switch o.IntN(5) {
	case 0:
		return o.b.Emit(oneOf(o, ir.OpAbs, ir.OpCtlz, ir.OpCttz, ir.OpCtpop, ir.OpBitReverse), 0, t, x)
	case 1:
		if t.Scalar().Bits%16 == 0 {
			return o.b.Emit(ir.OpBSwap, 0, t, x)
		}
	case 2:
		return o.b.Emit(oneOf(o, ir.OpFShl, ir.OpFShr), 0, t, x, oneOf(o, x, o.operand(t)), o.operand(t))
	case 3:
		if !t.IsVector() {
			op := oneOf(o, ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow)
			both := o.b.Emit(op, 0, ir.Struct(t, ir.I1), x, o.operand(t))
			return o.b.Select(o.b.ExtractValue(both, 1), o.operand(t), o.b.ExtractValue(both, 0))
		}
	}
	return o.b.Binary(oneOf(o, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat), 0, x, o.operand(t))
}

func (o *Operations) rearrange(x *ir.Value) *ir.Value {
	t := x.Type
	index := func() *ir.Value { return ir.ConstInt(ir.I64, o.Int64N(int64(t.Len))) }
	switch o.IntN(4) {
	case 0:
		return o.b.InsertElement(x, o.b.ExtractElement(o.operand(t), index()), index())
	case 1:
		if t.Elem.IsInt() {
			op := oneOf(o, ir.OpReduceAdd, ir.OpReduceMul, ir.OpReduceAnd, ir.OpReduceOr, ir.OpReduceXor,
				ir.OpReduceSMin, ir.OpReduceSMax, ir.OpReduceUMin, ir.OpReduceUMax)
			return o.b.Splat(o.b.Emit(op, 0, t.Elem, x), t.Len)
		}
	}
	mask, first, stride := make([]int, t.Len), o.IntN(t.Len), o.IntN(4)
	for i := range mask {
		mask[i] = [...]int{o.IntN(2 * t.Len), first + i, 2*i + first%2, i/2 + i%2*t.Len}[stride]
	}
	return o.b.Shuffle(x, o.operand(t), mask)
}

// Constant returns a value of type t, often one at an edge.
func (o *Operations) Constant(t *ir.Type) *ir.Value {
	switch {
	case t.IsVector() && o.IntN(2) == 0:
		return ir.ConstSplat(t, o.Constant(t.Elem))
	case t.IsVector():
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = o.Constant(t.Elem)
		}
		return ir.ConstVector(lanes...)
	case t.IsFloat():
		return ir.ConstFloat(t, oneOf(o, 0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.NaN(), 0x1p63, 0x1p31, 0x1p-20, 0x1p200,
			100*o.Float64(), 100*o.NormFloat64(), math.Ldexp(o.Float64(), o.IntN(70))))
	}
	n := new(big.Int)
	switch o.IntN(4) {
	case 0:
		n.SetInt64(o.Int64N(12) - 2)
	case 1:
		n.SetBit(n, oneOf(o, t.Bits-1, o.IntN(t.Bits)), 1).Add(n, big.NewInt(o.Int64N(3)-1))
	default:
		n.SetUint64(o.Uint64()).Lsh(n, 64).Or(n, new(big.Int).SetUint64(o.Uint64())).Rsh(n, uint(o.IntN(128)))
		if t.Bits > 128 {
			n.Mul(n, n)
		}
	}
	if o.IntN(4) == 0 {
		n.Neg(n)
	}
	return ir.ConstBigInt(t, n)
}
