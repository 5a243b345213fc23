package lower

import (
	"math/big"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/sanitizer"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// This file has the checks of -fsanitize=undefined on numbers. Each comes before its operation,
// and is defined itself for all operands, so the optimizer drops it only where it cannot fail.

// checksOverflow reports whether arithmetic in type t is to be checked for overflow.
func (f *function) checksOverflow(t *types.Type) bool {
	return f.checks.Has(sanitizer.SignedOverflow) && t.IsInteger() && t.IsSigned() && !f.Wrapv
}

var overflowHandlers = map[ir.Op]string{ir.OpAdd: "add_overflow", ir.OpSub: "sub_overflow", ir.OpMul: "mul_overflow"}

// checkBinary checks an operation on x and y. If that computes the result too, it returns it.
func (f *function) checkBinary(e *ast.Binary, x, y *ir.Value) *ir.Value {
	if f.checks == 0 || !e.Typ.IsInteger() {
		return nil
	}
	switch op := ast.Opcode(e.Op, e.Typ); {
	case e.Op == token.Shl || e.Op == token.Shr:
		f.checkShift(e, x, y)
	case op.IsDivision():
		f.checkDivision(e.Typ, x, y)
	case signedOverflows[op] != 0 && f.checksOverflow(e.Typ):
		return f.checkOverflow(signedOverflows[op], x, y, f.reportOn(overflowHandlers[op], e.Typ, x, y))
	}
	return nil
}

// reportOn describes a failure that shows some values of type t.
func (f *function) reportOn(handler string, t *types.Type, values ...*ir.Value) func() report {
	return func() report {
		r := report{handler: handler, record: []*ir.Value{f.typeDescriptor(t)}}
		for _, v := range values {
			r.operands = append(r.operands, operand{v, t})
		}
		return r
	}
}

// checkOverflow returns the result of an operation that reports overflow, wrapped if the program goes on (C17 6.5p5).
func (f *function) checkOverflow(op ir.Op, x, y *ir.Value, describe func() report) *ir.Value {
	pair := f.b.Emit(op, 0, ir.Struct(x.Type, ir.I1), x, y)
	result := f.b.ExtractValue(pair, 0)
	f.require(sanitizer.SignedOverflow, f.b.Not(f.b.ExtractValue(pair, 1)), describe)
	return result
}

// checkDivision follows C17 6.5.5p5 and p6.
func (f *function) checkDivision(t *types.Type, x, y *ir.Value) {
	describe := f.reportOn("divrem_overflow", t, x, y)
	if f.checks.Has(sanitizer.DivideByZero) {
		f.require(sanitizer.DivideByZero, f.isNonzero(y), describe)
	}
	if f.checks.Has(sanitizer.SignedOverflow) && t.IsSigned() && (!y.IsConst() || y.IsAllOnes()) {
		least := ir.ConstBigInt(x.Type, powerOfTwo(x.Type.Bits-1))
		fits := f.b.Binary(ir.OpOr, 0, f.b.Cmp(ir.NE, x, least), f.b.Cmp(ir.NE, y, ir.ConstInt(y.Type, -1)))
		f.require(sanitizer.SignedOverflow, fits, describe)
	}
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// checkShift follows C17 6.5.7p3 and p4.
func (f *function) checkShift(e *ast.Binary, x, count *ir.Value) {
	describe := func() report {
		return report{
			handler:  "shift_out_of_bounds",
			record:   []*ir.Value{f.typeDescriptor(e.Typ), f.typeDescriptor(e.Y.Type())},
			operands: []operand{{x, e.Typ}, {count, e.Y.Type()}},
		}
	}
	checksBase := f.checks.Has(sanitizer.ShiftBase) && e.Op == token.Shl && e.Typ.IsSigned() && !f.Wrapv
	if !checksBase && !f.checks.Has(sanitizer.ShiftExponent) {
		return
	}
	// A narrow bit-precise count could not hold the width. Taken as unsigned, a negative one is too large.
	wide := f.b.Resize(count, ir.Int(max(count.Type.Bits, ir.I32.Bits)), e.Y.Type().IsSigned())
	top := ir.ConstInt(wide.Type, int64(x.Type.Bits-1))
	inRange := f.b.Cmp(ir.ULE, wide, top)
	if f.checks.Has(sanitizer.ShiftExponent) {
		f.require(sanitizer.ShiftExponent, inRange, describe)
	}
	if checksBase { // the bits that reach the sign or pass it must be zero
		lost := f.b.Binary(ir.OpLShr, 0, x, f.b.Resize(f.b.Binary(ir.OpSub, 0, top, wide), x.Type, false))
		f.require(sanitizer.ShiftBase, f.b.Select(inRange, f.b.Cmp(ir.EQ, lost, ir.Zero(x.Type)), ir.ConstBool(true)), describe)
	}
}

// checkConversion makes sure that the integer part of a floating value fits the integer type that it is given (C17 6.3.1.4p1).
func (f *function) checkConversion(x *ir.Value, from, to *types.Type) {
	if !f.checks.Has(sanitizer.FloatCastOverflow) || !from.IsFloat() || !to.IsInteger() {
		return
	}
	width, least := abi.Scalar(to).Bits, new(big.Int)
	if to.IsSigned() {
		width--
		least.Neg(powerOfTwo(width))
	}
	bound := func(n *big.Int) *ir.Value { return ir.ConstBigFloat(x.Type, new(big.Float).SetInt(n)) }
	// If least-1 is not exact it rounds to least, which fits itself, unless that has become infinite.
	lower, pred := bound(new(big.Int).Sub(least, big.NewInt(1))), ir.FOGT
	if lower == bound(least) && !lower.BigFloat().IsInf() {
		pred = ir.FOGE
	}
	fits := f.b.Binary(ir.OpAnd, 0, f.quietCompare(pred, x, lower), f.quietCompare(ir.FOLT, x, bound(powerOfTwo(width))))
	f.require(sanitizer.FloatCastOverflow, fits, func() report {
		return report{handler: "float_cast_overflow", record: []*ir.Value{f.typeDescriptor(from), f.typeDescriptor(to)}, operands: []operand{{x, from}}}
	})
}

// checkBool makes sure that the byte of a _Bool of type t is 0 or 1, and returns its truth.
func (f *function) checkBool(stored *ir.Value, t *types.Type) *ir.Value {
	f.require(sanitizer.Bool, f.b.Cmp(ir.ULE, stored, ir.ConstInt(stored.Type, 1)), f.reportOn("load_invalid_value", t, stored))
	return f.b.Cast(ir.OpTrunc, stored, ir.I1)
}

// checkBitCount makes sure that there is a bit for __builtin_clz or __builtin_ctz to find.
func (f *function) checkBitCount(op ir.Op, x *ir.Value) {
	if !f.checks.Has(sanitizer.Builtin) || !x.Type.IsInt() {
		return
	}
	f.require(sanitizer.Builtin, f.isNonzero(x), func() report {
		isLeading := f.b.Cast(ir.OpZExt, ir.ConstBool(op == ir.OpCtlz), ir.I8)
		return report{handler: "invalid_builtin", record: []*ir.Value{isLeading}}
	})
}

// checkLength makes sure that the length of a variable length array is positive (C17 6.7.6.2p5).
func (f *function) checkLength(bound ast.Bound, length *ir.Value) {
	if !f.checks.Has(sanitizer.VLABound) || bound.Extent.Spelling == "" { // the operand of typeof is no length
		return
	}
	f.at(bound.Len.Info().Pos)
	f.require(sanitizer.VLABound, f.b.Cmp(ir.SGT, length, i64(0)), f.reportOn("vla_bound_not_positive", f.types.Basic(types.Long), length))
}

// checkUnreachable reports that control has come to where the program said that it would not.
func (f *function) checkUnreachable() {
	if f.checks.Has(sanitizer.Unreachable) {
		f.require(sanitizer.Unreachable, ir.ConstBool(false), func() report { return report{handler: "builtin_unreachable"} })
	}
}
