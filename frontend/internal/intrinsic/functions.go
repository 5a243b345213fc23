package intrinsic

import "gocc/ir"

// This file has the functions that meanings call. Each group returns nil for a name that is not its own.

// The comparisons, by the immediates that choose them. For floating point, bit 4 says only whether a quiet NaN raises a flag.
var (
	floatPredicates = [...]ir.Pred{
		ir.FOEQ, ir.FOLT, ir.FOLE, ir.FUNO, ir.FUNE, ir.FUGE, ir.FUGT, ir.FORD,
		ir.FUEQ, ir.FULT, ir.FULE, ir.FFalse, ir.FONE, ir.FOGE, ir.FOGT, ir.FTrue,
	}
	integerPredicates = [...]ir.Pred{ir.EQ, ir.SLT, ir.SLE, ir.FFalse, ir.NE, ir.SGE, ir.SGT, ir.FTrue}
)

func (e *emitter) compare(x, y *ir.Value, code int64) *ir.Value {
	pred := integerPredicates[code%8]
	if e.to.isFloat() {
		pred = floatPredicates[code%16]
	}
	switch {
	case pred == ir.FFalse:
		return ir.Zero(x.Type.WithScalar(ir.I1))
	case pred == ir.FTrue:
		return ir.ConstInt(x.Type.WithScalar(ir.I1), -1)
	case e.to.isUnsigned():
		pred = pred.Unsigned()
	}
	return e.Cmp(pred, x, y)
}

func (e *emitter) onLanes(name string, t *ir.Type, args []value) *ir.Value {
	arg := func(i int) *ir.Value { return args[i].Value }
	switch name {
	case "first":
		return e.ExtractElement(arg(0), index(0))
	case "lane":
		return e.ExtractElement(arg(0), index(int(args[1].n)))
	case "with":
		return e.InsertElement(arg(0), arg(2), index(int(args[1].n)))
	case "member":
		return e.ExtractValue(arg(0), int(args[1].n))
	case "splat":
		return e.Splat(arg(0), t.Len)
	case "join":
		return e.withLanes(arg(0), 2*arg(0).Type.Len, arg(1))
	case "widen": // with lanes that may be anything, but are no poison
		return e.withLanes(arg(0), t.Len, ir.Undef(arg(0).Type))
	case "choose":
		return e.Select(arg(0), arg(1), e.typed(args[2], arg(1).Type))
	case "compare":
		return e.compare(arg(0), arg(1), args[2].n)
	case "zero":
		return ir.Zero(arg(0).Type)
	}
	return nil
}

func (e *emitter) converted(name string, t *ir.Type, args []value) *ir.Value {
	arg := func(i int) *ir.Value { return args[i].Value }
	switch name {
	case "as":
		return e.reinterpret(arg(0), t)
	case "halves":
		return e.Cast(ir.OpBitcast, arg(0), arg(0).Type.WithScalar(ir.Half))
	case "bits":
		return e.bitsOf(arg(0))
	case "uchar":
		return e.typed(args[0], ir.I8)
	case "resize":
		return e.Resize(arg(0), t, false)
	case "wide":
		return e.Cast(ir.OpZExt, arg(0), ir.Int(2*arg(0).Type.Bits))
	case "signed":
		return e.lowering.Float(ir.OpSIToFP, t, arg(0))
	case "unsigned":
		return e.lowering.Float(ir.OpUIToFP, t, arg(0))
	case "convert":
		return e.convert(arg(0))
	}
	return nil
}

// convert turns lanes of type F into ones of type T, where no result can be out of range.
func (e *emitter) convert(x *ir.Value) *ir.Value {
	t := x.Type.WithScalar(e.to.scalar().view)
	switch {
	case x.Type.Scalar().IsFloat():
		return e.lowering.Float(ir.OpFPExt, t, x)
	case !e.to.isFloat():
		return e.Resize(x, t, !e.from.isUnsigned())
	case e.from.isUnsigned():
		return e.lowering.Float(ir.OpUIToFP, t, x)
	}
	return e.lowering.Float(ir.OpSIToFP, t, x)
}

func (e *emitter) onMemory(name string, t *ir.Type, args []value) *ir.Value {
	arg := func(i int) *ir.Value { return args[i].Value }
	switch name {
	case "load":
		return e.Load(t, arg(0), t.Size())
	case "loadu":
		return e.Load(t, arg(0), 1)
	case "store":
		return e.Store(arg(1), arg(0), arg(1).Type.Size())
	case "storeu":
		return e.Store(arg(1), arg(0), 1)
	case "bypass":
		arg(0).Flags |= ir.NonTemporal
		return arg(0)
	case "loadWhere":
		return e.Emit(ir.OpMaskedLoad, 0, t, arg(0), arg(1), arg(2))
	case "storeWhere":
		return e.Emit(ir.OpMaskedStore, 0, ir.Void, arg(2), arg(0), arg(1))
	case "prefetch":
		const data = 1
		return e.Emit(ir.OpPrefetch, 0, ir.Void, arg(0), e.typed(args[1], ir.I32), e.typed(args[2], ir.I32), ir.ConstInt(ir.I32, data))
	case "slot":
		return e.lowering.Slot(t)
	}
	return nil
}
