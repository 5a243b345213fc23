package combine

import (
	"math"

	"gocc/ir"
)

// mathCall simplifies a call of name, or of its version for float.
func (r *combiner) mathCall(v *ir.Value, name string) *ir.Value {
	// Everything below assumes rounding to nearest, and may lose an exception flag.
	if v.CallHas(ir.StrictFP) || v.Block().Func.Has(ir.StrictFP) {
		return nil
	}
	x, flags := v.Arg(1), v.Flags&ir.FastMath
	if op, ok := map[string]ir.Op{
		"fabs": ir.OpFAbs, "floor": ir.OpFloor, "ceil": ir.OpCeil, "trunc": ir.OpFTrunc, "round": ir.OpRound,
		"fmin": ir.OpMinNum, "fmax": ir.OpMaxNum, "copysign": ir.OpCopySign,
	}[name]; ok {
		return r.builder.Emit(op, flags, v.Type, v.AppendArgs(nil)[1:]...)
	}
	// The rest set errno, unless the call says that it writes nothing.
	switch silent := !v.MayWrite(); {
	case name == "sqrt" && (silent || isNeverBelowZero(x, 0)):
		return r.builder.Emit(ir.OpSqrt, flags, v.Type, x)
	// C17 F.10 fixes these results exactly, with no error.
	case x.IsZero() && (name == "sin" || name == "tan" || name == "asin" || name == "atan"):
		return x
	case x.IsZero() && (name == "cos" || name == "exp" || name == "exp2"):
		return ir.ConstFloat(v.Type, 1)
	case isFloat(x, 1) && (name == "log" || name == "log2" || name == "log10"):
		return ir.Zero(v.Type)
	case name == "pow" && isFloat(v.Arg(2), 1):
		return x
	case name == "pow" && isFloat(v.Arg(2), 2): // as in gcc and clang, an overflow then leaves errno alone
		return r.builder.Binary(ir.OpFMul, flags, x, x)
	case !silent && surelySucceeds(v, name):
		// Only the library knows the last bit of its result, but the call can be shared and hoisted.
		attrs := v.CallAttrs()
		attrs.Memory = ir.NoMemory
		v.SetCallAttrs(attrs)
		return v
	}
	return nil
}

// surelySucceeds reports whether a call's arguments are constants for which the result is far from any error.
func surelySucceeds(call *ir.Value, name string) bool {
	const tiny, huge = 1e-30, 1e30
	x, y := call.Arg(1), call.Arg(call.NumArgs()-1)
	if x.Op != ir.OpConstFloat || y.Op != ir.OpConstFloat {
		return false
	}
	result := math.NaN()
	if name == "pow" {
		result = math.Pow(x.Float(), y.Float())
	} else if f := map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	}[name]; f != nil {
		result = f(x.Float())
	}
	return math.Abs(result) > tiny && math.Abs(result) < huge
}
