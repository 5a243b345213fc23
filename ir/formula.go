package ir

import (
	"math"
	"slices"
)

// A Formula tells a debugger how to compute a value. It is in postfix order, and its arithmetic is on 64 bits.
// A value of a narrower type comes with anything above its own bits, and only those bits of the result count.
type Formula []Term

// A Term pushes a value, or else applies to the two on top one of add, sub, mul, and, or, xor, shl, lshr and ashr,
// or an icmp for equality or signed order, which yields 0 or 1.
type Term struct {
	Value *Value
	Op    Op
	Pred  Pred
}

// maxTerms bounds a formula, which grows with each instruction that is folded into it.
const maxTerms = 24

// FormulaOf returns the formula that is just v, or nil if v is nil or undefined.
func FormulaOf(v *Value) Formula {
	if v == nil || v.IsUndefined() {
		return nil
	}
	return Formula{{Value: v}}
}

func (f Formula) mentions(v *Value) bool {
	return slices.ContainsFunc(f, func(t Term) bool { return t.Value == v })
}

// Map returns f with each value that is no constant replaced by what mapping returns for it. If that is ever nil, so is the result.
func (f Formula) Map(mapping func(*Value) *Value) Formula {
	mapped := slices.Clone(f)
	for i, t := range f {
		if t.Value == nil || t.Value.IsConst() {
			continue
		}
		mapped[i].Value = mapping(t.Value)
		if mapped[i].Value == nil || mapped[i].Value.IsUndefined() {
			return nil
		}
	}
	return mapped
}

// substitute returns f with another formula in the place of v, or nil if that is nil or the result is too long.
func (f Formula) substitute(v *Value, with Formula) (result Formula) {
	for i := 0; i < len(f); i++ {
		switch {
		case f[i].Value == v && with == nil:
			return nil
		case f[i].Value == v:
			result = append(result, with...)
		case f[i:].startsByAdding():
			result = result.plus(f[i].Value.Int())
			i++
		default:
			result = append(result, f[i])
		}
	}
	if len(result) > maxTerms {
		return nil
	}
	return result
}

// startsByAdding reports whether the first two terms add a constant.
func (f Formula) startsByAdding() bool {
	return len(f) >= 2 && f[0].Value != nil && f[0].Value.Op == OpConstInt && f[1] == Term{Op: OpAdd}
}

// plus appends the addition of n, which joins one that f ends with.
func (f Formula) plus(n int64) Formula {
	if end := len(f) - 2; end > 0 && f[end:].startsByAdding() {
		f, n = f[:end], n+f[end].Value.Int()
	}
	if n == 0 {
		return f
	}
	return f.apply(OpAdd, n)
}

func (f Formula) apply(op Op, n int64) Formula {
	return append(f, Term{Value: ConstInt(I64, n)}, Term{Op: op})
}

// extended appends x, with its upper bits made zeros or copies of its sign.
func (f Formula) extended(x *Value, signed bool) Formula {
	spare := int64(64 - x.Type.Bits)
	switch {
	case x.Op == OpConstInt && signed:
		return append(f, Term{Value: ConstInt(I64, x.Int())})
	case x.Op == OpConstInt:
		return append(f, Term{Value: ConstInt(I64, int64(x.Uint()))})
	case spare == 0:
		return append(f, Term{Value: x})
	case signed:
		return append(f, Term{Value: x}).apply(OpShl, spare).apply(OpAShr, spare)
	}
	return append(f, Term{Value: x}).apply(OpAnd, int64(^uint64(0)>>spare))
}

// fitsFormula reports whether a debugger can do arithmetic on a value of type t.
func fitsFormula(t *Type) bool { return t == Ptr || t.IsInt() && t.Bits <= 64 }

// Definition returns the formula for an instruction in terms of its operands, or nil if there is none.
func (v *Value) Definition() Formula {
	if !v.Op.IsPure() || v.NumArgs() == 0 {
		return nil
	}
	x := v.Arg(0)
	if v.Op == OpFreeze || v.Op == OpBitcast {
		return FormulaOf(x)
	}
	for _, arg := range v.Args() {
		if !fitsFormula(v.Type) || !fitsFormula(arg.Type) || arg.IsUndefined() {
			return nil
		}
	}
	var f Formula
	switch v.Op {
	case OpTrunc, OpPtrToInt:
		return FormulaOf(x)
	case OpZExt, OpSExt, OpIntToPtr:
		return f.extended(x, v.Op == OpSExt)
	case OpAdd, OpSub, OpMul, OpAnd, OpOr, OpXor:
		return Formula{{Value: x}, {Value: v.Arg(1)}, {Op: v.Op}} // the low bits depend on no higher ones
	case OpShl:
		return append(FormulaOf(x).extended(v.Arg(1), false), Term{Op: OpShl})
	case OpLShr, OpAShr:
		return append(f.extended(x, v.Op == OpAShr).extended(v.Arg(1), false), Term{Op: v.Op})
	case OpICmp:
		return comparison(v.Pred, x, v.Arg(1))
	case OpGEP:
		f = FormulaOf(x)
		offset := v.GEPOffset(func(index *Value, scale int64) {
			f = f.extended(index, true)
			if scale != 1 {
				f = f.apply(OpMul, scale)
			}
			f = append(f, Term{Op: OpAdd})
		})
		return f.plus(offset)
	}
	return nil
}

func comparison(pred Pred, x, y *Value) (f Formula) {
	signed, isUnsigned := map[Pred]Pred{ULT: SLT, ULE: SLE, UGT: SGT, UGE: SGE}[pred]
	for _, operand := range [...]*Value{x, y} {
		f = f.extended(operand, !isUnsigned && !pred.IsEquality())
		if isUnsigned && operand.Type.Bits == 64 {
			f = f.apply(OpXor, math.MinInt64) // which turns the one order into the other
		}
	}
	if isUnsigned {
		pred = signed
	}
	return append(f, Term{Op: OpICmp, Pred: pred})
}
