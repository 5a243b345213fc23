package ir

import (
	"math"
	"math/big"
)

// compareFloats returns the one outcome, as a predicate, that holds between x and y.
func compareFloats(x, y *Value) Pred {
	a, b := x.BigFloat(), y.BigFloat()
	if a == nil || b == nil {
		return FUNO
	}
	return [...]Pred{FOLT, FOEQ, FOGT}[a.Cmp(b)+1]
}

func foldFloat(op Op, args []*Value) *Value {
	x := args[0]
	switch op {
	case OpFNeg:
		return x.withSign(!x.signBit())
	case OpFAbs:
		return x.withSign(false)
	case OpCopySign:
		return x.withSign(args[1].signBit())
	case OpFAdd, OpFSub, OpFMul, OpFDiv:
		return foldFloatArithmetic(op, x, args[1])
	case OpFMulAdd: // which may round once or twice
		return foldFloatArithmetic(OpFAdd, foldFloatArithmetic(OpFMul, x, args[1]), args[2])
	case OpMinNum, OpMaxNum:
		outcome := compareFloats(x, args[1])
		if x.BigFloat() == nil || outcome == FOGT && op == OpMinNum || outcome == FOLT && op == OpMaxNum {
			return args[1]
		}
		return x
	}
	if x.Type.Bits > 64 {
		return nil
	}
	// A double holds each of these results exactly, or with enough spare bits to round again to float.
	switch op {
	case OpFRem:
		return ConstFloat(x.Type, math.Mod(x.Float(), args[1].Float()))
	case OpSqrt:
		if x.Float() >= 0 {
			return ConstFloat(x.Type, math.Sqrt(x.Float()))
		}
	case OpFloor:
		return ConstFloat(x.Type, math.Floor(x.Float()))
	case OpCeil:
		return ConstFloat(x.Type, math.Ceil(x.Float()))
	case OpFTrunc:
		return ConstFloat(x.Type, math.Trunc(x.Float()))
	case OpRound:
		return ConstFloat(x.Type, math.Round(x.Float()))
	}
	return nil
}

func foldFloatArithmetic(op Op, x, y *Value) *Value {
	a, b := x.BigFloat(), y.BigFloat()
	switch {
	case a == nil:
		return quieted(x)
	case b == nil:
		return quieted(y)
	case op == OpFSub:
		op = OpFAdd
		b.Neg(b)
	}
	// With more than twice the precision, rounding twice equals rounding once
	// (Figueroa, "When is double rounding innocuous?", 1995).
	z := new(big.Float).SetPrec(2*a.Prec() + 2)
	zeros, infinities := a.Sign() == 0 && b.Sign() == 0, a.IsInf() && b.IsInf()
	switch {
	case op == OpFAdd && (!infinities || a.Sign() == b.Sign()):
		z.Add(a, b)
	case op == OpFMul && (!a.IsInf() || b.Sign() != 0) && (!b.IsInf() || a.Sign() != 0):
		z.Mul(a, b)
	case op == OpFDiv && !zeros && !infinities:
		z.Quo(a, b)
	default:
		return quietNaN(x.Type, false)
	}
	return ConstBigFloat(x.Type, z)
}

// quieted returns a NaN as the machine passes it on: with its sign and payload, but no longer signaling.
func quieted(nan *Value) *Value { return convertNaN(nan, nan.Type) }

// convertNaN returns the quiet NaN of type t that has the sign of nan, and as much of its payload as fits.
func convertNaN(nan *Value, t *Type) *Value {
	from, to := formatOf(nan.Type).precision-1, formatOf(t).precision-1
	payload := new(big.Int).And(nan.encoding(), bigMask(from))
	payload.Lsh(payload, uint(to)).Rsh(payload, uint(from))
	return floatFromEncoding(t, payload.Or(payload, quietNaN(t, nan.signBit()).encoding()))
}

func foldFloatCast(op Op, x *Value, t *Type) *Value {
	switch op {
	case OpSIToFP:
		return ConstBigFloat(t, new(big.Float).SetInt(x.BigInt()))
	case OpUIToFP:
		return ConstBigFloat(t, new(big.Float).SetInt(x.BigUint()))
	}
	exact := x.BigFloat()
	if op == OpFPExt || op == OpFPTrunc {
		if exact == nil {
			return convertNaN(x, t)
		}
		return ConstBigFloat(t, exact)
	}
	if exact == nil || exact.IsInf() {
		return Poison(t)
	}
	n, _ := exact.Int(nil)
	result := ConstBigInt(t, n)
	if op == OpFPToSI && result.BigInt().Cmp(n) != 0 || op == OpFPToUI && result.BigUint().Cmp(n) != 0 {
		return Poison(t)
	}
	return result
}
