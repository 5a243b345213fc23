package interp

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"gocc/ir"
)

// An operation is an instruction on scalars, or one lane of one on vectors.
type operation struct {
	op              ir.Op
	flags           ir.Flags
	pred            ir.Pred
	result, operand *ir.Type
}

func (o operation) has(flag ir.Flags) bool { return o.flags&flag != 0 }

// scalar runs an operation, and works out which bits of its result are unspecified.
func (vm *machine) scalar(o operation, args ...value) value {
	result := vm.evaluate(o, args)
	if !result.isPoison() && !isCompound(o.result) {
		result.unspecified = unspecifiedIn(o, args, result)
	} else if !result.isPoison() && slices.ContainsFunc(args, value.isUnspecified) {
		return blur(o.result, result)
	}
	return result
}

// evaluate computes common operations on words by itself, which keeps it
// independent of the constant folder that it checks, and leaves the rest to that.
func (vm *machine) evaluate(o operation, args []value) value {
	x, y := args[0], args[len(args)-1]
	if o.op.IsDivision() {
		vm.checkDivision(o, x, y)
	}
	for _, arg := range args {
		if arg.isPoison() {
			return poisonOf(o.result)
		}
	}
	if o.flags&ir.PoisonFlags != 0 && vm.breaksPromise(o, x, y) {
		return poison
	}
	if o.has(looseFlags) && vm.world == nil {
		vm.unsupported("fast-math flags, under which a result is not fixed")
	}
	if o.op == ir.OpICmp || o.op == ir.OpFCmp {
		return vm.compare(o.pred, o.operand, x, y)
	}
	result, done := value{}, false
	switch {
	case o.op == ir.OpIsFPClass:
		return boolean(y.bits&classOf(x.toConstant(o.operand)) != 0)
	case o.operand.Bits > 64 || o.result.Bits > 64:
	case o.operand.IsFloat():
		result, done = floatOperation(o, args)
	default:
		result, done = wordOperation(o, args)
	}
	if !done {
		result = vm.fold(o, args...)
	}
	if o.result.IsFloat() && o.has(ir.NoNaNs|ir.NoInfs) && isExcluded(o, o.result, result) {
		return poison
	}
	return result
}

// foldCost is about how many ordinary steps one use of the constant folder is worth.
const foldCost = 50

func (vm *machine) fold(o operation, args ...value) value {
	vm.spend(foldCost)
	constants := make([]*ir.Value, len(args))
	for i, arg := range args {
		constants[i] = arg.toConstant(o.operand)
	}
	result := ir.FoldOp(o.op, o.result, constants...)
	if result == nil {
		vm.unsupported("%s on %s", o.op, o.operand)
	}
	return vm.constant(result)
}

func isNegative(t *ir.Type, x value) bool {
	if t.Bits > 64 {
		return x.wide.BigInt().Sign() < 0
	}
	return signed(t, x.bits) < 0
}

func isZero(x value) bool { return x.bits == 0 && (x.large == nil || x.wide.IsZero()) }

func isLeast(t *ir.Type, x value) bool {
	if t.Bits > 64 {
		return x.wide.BigInt().BitLen() == t.Bits
	}
	return x.bits == 1<<(t.Bits-1)
}

func (vm *machine) checkDivision(o operation, x, y value) {
	vm.defined(y, "division by")
	if isZero(y) {
		vm.undefined("division by zero")
	}
	if (o.op == ir.OpSDiv || o.op == ir.OpSRem) && (x.isPoison() || isLeast(o.operand, x)) && y.toConstant(o.operand).IsAllOnes() {
		vm.undefined("signed division overflows")
	}
}

// breaksPromise reports whether the operands make the result poison under the operation's flags.
func (vm *machine) breaksPromise(o operation, x, y value) bool {
	t := o.operand
	apply := func(op ir.Op, args ...value) value {
		return vm.scalar(operation{op: op, result: t, operand: t}, args...)
	}
	differs := func(a, b value) bool { return vm.compare(ir.EQ, t, a, b).bits == 0 }
	switch o.op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return o.has(ir.NSW) && overflows(o.op, t, true, x, y) || o.has(ir.NUW) && overflows(o.op, t, false, x, y)
	case ir.OpShl:
		shifted := apply(ir.OpShl, x, y)
		return o.has(ir.NSW) && differs(apply(ir.OpAShr, shifted, y), x) || o.has(ir.NUW) && differs(apply(ir.OpLShr, shifted, y), x)
	case ir.OpLShr, ir.OpAShr:
		return o.has(ir.Exact) && differs(apply(ir.OpShl, apply(o.op, x, y), y), x)
	case ir.OpUDiv, ir.OpSDiv:
		return o.has(ir.Exact) && differs(apply(ir.OpMul, apply(o.op, x, y), y), x)
	case ir.OpOr:
		return o.has(ir.Disjoint) && !isZero(apply(ir.OpAnd, x, y))
	case ir.OpTrunc:
		narrow := vm.scalar(operation{op: ir.OpTrunc, result: o.result, operand: t}, x)
		widen := func(op ir.Op) value { return vm.scalar(operation{op: op, result: t, operand: o.result}, narrow) }
		return o.has(ir.NSW) && differs(widen(ir.OpSExt), x) || o.has(ir.NUW) && differs(widen(ir.OpZExt), x)
	case ir.OpZExt, ir.OpUIToFP:
		return o.has(ir.NNeg) && isNegative(t, x)
	case ir.OpICmp:
		return o.has(ir.SameSign) && isNegative(t, x) != isNegative(t, y)
	case ir.OpAbs:
		return o.has(ir.NSW) && isLeast(t, x)
	case ir.OpCtlz, ir.OpCttz:
		return o.has(ir.ZeroPoison) && isZero(x)
	}
	return t.IsFloat() && o.op != ir.OpIsFPClass && (isExcluded(o, t, x) || isExcluded(o, t, y))
}

// overflows reports whether the exact result of an add, sub or mul does not fit.
func overflows(op ir.Op, t *ir.Type, isSigned bool, x, y value) bool {
	if t.Bits > 64 {
		a, b := x.wide.BigUint(), y.wide.BigUint()
		if isSigned {
			a, b = x.wide.BigInt(), y.wide.BigInt()
		}
		exact := map[ir.Op]func(a, b *big.Int) *big.Int{ir.OpAdd: a.Add, ir.OpSub: a.Sub, ir.OpMul: a.Mul}[op](a, b)
		wrapped := ir.ConstBigInt(t, exact)
		return isSigned && wrapped.BigInt().Cmp(exact) != 0 || !isSigned && wrapped.BigUint().Cmp(exact) != 0
	}
	// Extended to 128 bits, the operands give the exact result.
	extend := func(n uint64) (hi, lo uint64) {
		if s := signed(t, n); isSigned {
			return uint64(s >> 63), uint64(s)
		}
		return 0, n
	}
	aHi, a := extend(x.bits)
	bHi, b := extend(y.bits)
	var hi, lo uint64
	switch op {
	case ir.OpAdd:
		lo, hi = bits.Add64(a, b, 0)
		hi += aHi + bHi
	case ir.OpSub:
		lo, hi = bits.Sub64(a, b, 0)
		hi = aHi - bHi - hi
	default:
		hi, lo = bits.Mul64(a, b)
		hi += aHi*b + a*bHi
	}
	wrappedHi, wrapped := extend(lo & mask(t))
	return hi != wrappedHi || lo != wrapped
}

func (vm *machine) compare(pred ir.Pred, t *ir.Type, x, y value) value {
	switch {
	case x.isPoison() || y.isPoison():
		return poison
	case t.Bits > 64:
		vm.spend(foldCost)
		return fromScalar(ir.FoldCmp(pred, x.wide, y.wide))
	case pred.IsFloat():
		a, b := x.float(t), y.float(t)
		if math.IsNaN(a) || math.IsNaN(b) {
			return boolean(pred&ir.FUNO != 0)
		}
		return boolean(pred&[...]ir.Pred{ir.FOLT, ir.FOEQ, ir.FOGT}[cmp.Compare(a, b)+1] != 0)
	}
	order := cmp.Compare(x.bits, y.bits)
	if pred.IsSigned() {
		order = cmp.Compare(signed(t, x.bits), signed(t, y.bits))
	}
	outcomes := [...]bool{ir.EQ: order == 0, ir.NE: order != 0, ir.UGT: order > 0, ir.ULE: order <= 0, ir.ULT: order < 0, ir.UGE: order >= 0}
	return boolean(outcomes[pred.Unsigned()])
}

func wordOperation(o operation, args []value) (result value, done bool) {
	t, width := o.operand, uint64(o.operand.Bits)
	a, b := args[0].bits, args[len(args)-1].bits
	sa, sb := signed(t, a), signed(t, b)
	var n uint64
	switch o.op {
	case ir.OpAdd:
		n = a + b
	case ir.OpSub:
		n = a - b
	case ir.OpMul:
		n = a * b
	case ir.OpUDiv:
		n = a / b
	case ir.OpURem:
		n = a % b
	case ir.OpSDiv:
		n = uint64(sa / sb)
	case ir.OpSRem:
		n = uint64(sa % sb)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if b >= width {
			return poison, true
		}
		switch o.op {
		case ir.OpShl:
			n = a << b
		case ir.OpLShr:
			n = a >> b
		default:
			n = uint64(sa >> b)
		}
	case ir.OpAnd:
		n = a & b
	case ir.OpOr:
		n = a | b
	case ir.OpXor:
		n = a ^ b
	case ir.OpTrunc, ir.OpZExt, ir.OpPtrToInt, ir.OpIntToPtr:
		n = a
	case ir.OpSExt:
		n = uint64(sa)
	case ir.OpSMin:
		n = uint64(min(sa, sb))
	case ir.OpSMax:
		n = uint64(max(sa, sb))
	case ir.OpUMin:
		n = min(a, b)
	case ir.OpUMax:
		n = max(a, b)
	case ir.OpAbs:
		n = uint64(max(sa, -sa))
	case ir.OpCtlz:
		n = width - uint64(bits.Len64(a))
	case ir.OpCttz:
		n = min(width, uint64(bits.TrailingZeros64(a)))
	case ir.OpCtpop:
		n = uint64(bits.OnesCount64(a))
	case ir.OpBSwap:
		n = bits.ReverseBytes64(a) >> (64 - width)
	case ir.OpFShl:
		n = a<<(b%width) | args[1].bits>>(width-b%width)
	case ir.OpFShr:
		n = a<<(width-b%width) | args[1].bits>>(b%width)
	case ir.OpSIToFP, ir.OpUIToFP:
		if o.op == ir.OpUIToFP {
			return toFloat(o.result, a), true
		}
		return toFloat(o.result, sa), true
	default:
		return value{}, false
	}
	return integer(o.result, n), true
}
