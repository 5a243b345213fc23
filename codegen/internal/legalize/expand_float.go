package legalize

import (
	"strings"

	"gocc/ir"
)

// expandFloat returns what replaces the floating-point operation v, or nil.
func (e *expander) expandFloat(v *ir.Value) *ir.Value {
	if v.NumArgs() == 0 {
		return nil
	}
	x, y, t := v.Arg(0), v.Arg(min(1, v.NumArgs()-1)), v.Type
	if t == ir.Half || x.Type == ir.Half {
		if result := e.expandHalf(v); result != nil {
			return result
		}
	}
	switch v.Op {
	case ir.OpFMulAdd:
		return e.op(ir.OpFAdd, e.op(ir.OpFMul, x, y), v.Arg(2))
	case ir.OpMinNum, ir.OpMaxNum:
		if y.IsConst() {
			x, y = y, x
		}
		better := e.Select(e.Cmp(map[ir.Op]ir.Pred{ir.OpMinNum: ir.FOLT, ir.OpMaxNum: ir.FOGT}[v.Op], y, x), y, x)
		if lane := x.Splat(); v.Has(ir.NoNaNs) || lane.Op == ir.OpConstFloat && ir.FoldCmp(ir.FORD, lane, lane).IsOne() {
			return better
		}
		return e.Select(e.Cmp(ir.FUNO, x, x), y, better)
	case ir.OpIsFPClass:
		return e.isOfClass(x, y.Uint())
	}
	switch {
	case t.IsVector():
		return nil
	case v.Op.IsCast():
		return e.convert(v.Op, x, t)
	case v.Op == ir.OpFCmp:
		return e.compareQuad(v.Pred, x, y)
	case v.Op == ir.OpFAdd || v.Op == ir.OpFSub || v.Op == ir.OpFMul || v.Op == ir.OpFDiv:
		return e.library("__"+v.Op.String()[1:]+"tf3", t, x, y)
	case v.Op == ir.OpFRem:
		return e.library(MathFunction("fmod", t), t, x, y)
	case v.Op == ir.OpCopySign:
		magnitude := e.Emit(ir.OpFAbs, 0, t, x)
		return e.Select(e.isNegative(e.Cast(ir.OpBitcast, y, ir.Int(t.Bits))), e.Emit(ir.OpFNeg, 0, t, magnitude), magnitude)
	case v.Op.IsIntrinsic() && v.Op.CanBeConstrained(): // sqrt, fma and the roundings
		return e.library(MathFunction(strings.TrimPrefix(v.Op.String(), "llvm."), t), t, v.AppendArgs(nil)...)
	}
	return nil
}

// MathFunction returns the name of the C library's function that does for t what name does for double.
func MathFunction(name string, t *ir.Type) string {
	return name + map[*ir.Type]string{ir.Float: "f", ir.X86FP80: "l", ir.FP128: "f128"}[t]
}

// mode returns libgcc's name for a type.
func mode(t *ir.Type) string {
	return map[*ir.Type]string{ir.I64: "di", ir.I128: "ti", ir.Half: "hf", ir.Float: "sf", ir.Double: "df", ir.X86FP80: "xf", ir.FP128: "tf"}[t]
}

func (e *expander) convert(op ir.Op, x *ir.Value, to *ir.Type) *ir.Value {
	from := x.Type
	word := ir.I64
	if from.IsInt() && from.Bits > limbBits || to.IsInt() && to.Bits > limbBits {
		word = ir.I128
	}
	inLibrary := word == ir.I128 || from == ir.FP128 || to == ir.FP128
	switch {
	case to.Bits > ir.I128.Bits:
		return e.floatToWide(x, to)
	case from.Bits > ir.I128.Bits:
		return e.wideToFloat(x, op == ir.OpSIToFP, to)
	case op == ir.OpFPExt:
		return e.library("__extend"+mode(from)+mode(to)+"2", to, x)
	case op == ir.OpFPTrunc:
		return e.library("__trunc"+mode(from)+mode(to)+"2", to, x)
	case inLibrary && to.IsInt():
		return e.Cast(ir.OpTrunc, e.library(map[ir.Op]string{ir.OpFPToSI: "__fix", ir.OpFPToUI: "__fixuns"}[op]+mode(from)+mode(word), word, x), to)
	case inLibrary:
		return e.library(map[ir.Op]string{ir.OpSIToFP: "__float", ir.OpUIToFP: "__floatun"}[op]+mode(word)+mode(to), to, e.Resize(x, word, op == ir.OpSIToFP))
	case to == ir.I1:
		return e.Cast(ir.OpTrunc, e.Cast(ir.OpFPToSI, x, ir.I32), to)
	case op == ir.OpUIToFP:
		return e.unsignedToFloat(x, to)
	}
	return e.floatToUnsigned(x)
}

// floatToUnsigned converts to an i64. A number from 2^63 up is converted less that much.
func (e *expander) floatToUnsigned(x *ir.Value) *ir.Value {
	limit, topBit := ir.ConstFloat(x.Type, 1<<63), power(ir.I64, 63, 0)
	if e.f.Has(ir.StrictFP) {
		// Choosing first leaves one exact subtraction and one conversion in range, so no stray flag is raised.
		isSmall := e.Cmp(ir.FOLT, x, limit)
		reduced := e.op(ir.OpFSub, x, e.Select(isSmall, ir.Zero(x.Type), limit))
		return e.op(ir.OpXor, e.Cast(ir.OpFPToSI, reduced, ir.I64), e.Select(isSmall, ir.Zero(ir.I64), topBit))
	}
	// Converting both ways at once is quicker.
	large := e.op(ir.OpXor, e.Cast(ir.OpFPToSI, e.op(ir.OpFSub, x, limit), ir.I64), topBit)
	return e.Select(e.Cmp(ir.FOLT, x, limit), e.Cast(ir.OpFPToSI, x, ir.I64), large)
}

// unsignedToFloat converts an i64. One with its top bit set is halved first, and keeps its lowest bit for the rounding.
func (e *expander) unsignedToFloat(x *ir.Value, to *ir.Type) *ir.Value {
	large := e.isNegative(x)
	if to == ir.X86FP80 {
		return e.op(ir.OpFAdd, e.Cast(ir.OpSIToFP, x, to), e.Select(large, ir.ConstFloat(to, 1<<64), ir.Zero(to)))
	}
	half := e.op(ir.OpOr, e.opConst(ir.OpLShr, x, 1), e.opConst(ir.OpAnd, x, 1))
	converted := e.Cast(ir.OpSIToFP, e.Select(large, half, x), to)
	return e.op(ir.OpFMul, converted, e.Select(large, ir.ConstFloat(to, 2), ir.ConstFloat(to, 1)))
}

// compareQuad compares two fp128 with libgcc, whose functions return a number to compare with zero.
func (e *expander) compareQuad(pred ir.Pred, x, y *ir.Value) *ir.Value {
	ask := func(name string, outcome ir.Pred) *ir.Value {
		return e.Cmp(outcome, e.library("__"+name+"tf2", ir.I32, x, y), ir.Zero(ir.I32))
	}
	switch pred {
	case ir.FFalse:
		return ir.ConstBool(false)
	case ir.FOEQ:
		return ask("eq", ir.EQ)
	case ir.FOGT:
		return ask("gt", ir.SGT)
	case ir.FOGE:
		return ask("ge", ir.SGE)
	case ir.FOLT:
		return ask("lt", ir.SLT)
	case ir.FOLE:
		return ask("le", ir.SLE)
	case ir.FORD:
		return ask("unord", ir.EQ)
	case ir.FONE:
		return e.op(ir.OpOr, ask("lt", ir.SLT), ask("gt", ir.SGT))
	}
	return e.Not(e.compareQuad(pred.Inverse(), x, y))
}

// isOfClass tests the bits of x. In order of magnitude they are zero, subnormal, normal,
// infinite, a signalling NaN and a quiet one; classes has LLVM's bit for each, and sign.
func (e *expander) isOfClass(x *ir.Value, classes uint64) *ir.Value {
	width := x.Type.Scalar().Bits
	t := x.Type.WithScalar(ir.Int(width))
	fraction := map[int]int{16: 10, 32: 23, 64: 52, 80: 63, 128: 112}[width]
	bits := e.Cast(ir.OpBitcast, x, t)
	magnitude, negative := e.op(ir.OpAnd, bits, power(t, width-1, -1)), e.isNegative(bits)
	infinity := e.op(ir.OpSub, power(t, width-1, 0), power(t, fraction, 0))
	quiet := e.op(ir.OpOr, infinity, power(t, fraction-1, 0))
	bounds := [...]*ir.Value{ir.Zero(t), ir.ConstInt(t, 1), power(t, fraction, 0), infinity, e.opConst(ir.OpAdd, infinity, 1), quiet, power(t, width-1, 0)}
	result := ir.Zero(negative.Type)
	for i, class := range [...]struct{ negative, positive uint64 }{{1 << 5, 1 << 6}, {1 << 4, 1 << 7}, {1 << 3, 1 << 8}, {1 << 2, 1 << 9}, {1, 1}, {2, 2}} {
		if classes&(class.negative|class.positive) == 0 {
			continue
		}
		within := e.Cmp(ir.ULT, e.op(ir.OpSub, magnitude, bounds[i]), e.op(ir.OpSub, bounds[i+1], bounds[i]))
		if classes&class.positive == 0 {
			within = e.op(ir.OpAnd, within, negative)
		} else if classes&class.negative == 0 {
			within = e.op(ir.OpAnd, within, e.Not(negative))
		}
		result = e.op(ir.OpOr, result, within)
	}
	return result
}
