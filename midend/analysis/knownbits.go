package analysis

import (
	"math/bits"
	"slices"

	"gocc/ir"
	"gocc/midend/internal/match"
)

// maxDepth bounds how far the questions about a value look through its operands.
const maxDepth = 5

// maxPhiOperands bounds the phis that those questions look through.
const maxPhiOperands = 4

// Bits tells which bits of an integer, or of every lane of a vector, are known.
// Nothing is known of integers wider than 64 bits.
type Bits struct{ Zero, One uint64 }

// LowBits returns the number whose low width bits are set.
func LowBits(width int) uint64 { return ^uint64(0) >> max(64-width, 0) }

func signExtend(n uint64, width int) int64 { return int64(n<<(64-width)) >> (64 - width) }

// KnownBits returns the bits that v has unless it is poison.
func KnownBits(v *ir.Value) Bits { return knownBits(v, 0) }

func (k Bits) meet(other Bits) Bits { return Bits{k.Zero & other.Zero, k.One & other.One} }

func (k Bits) trailingZeros() int { return bits.TrailingZeros64(^k.Zero) }

// atMost returns the bits of a number that is no greater than limit.
func atMost(limit, mask uint64) Bits { return Bits{Zero: mask &^ LowBits(bits.Len64(limit))} }

func knownBits(v *ir.Value, depth int) Bits {
	t := v.Type.Scalar()
	if t.Kind != ir.IntKind || t.Bits > 64 {
		return Bits{}
	}
	mask := LowBits(t.Bits)
	if c := v.Splat(); c.Op == ir.OpConstInt {
		return Bits{mask &^ c.Uint(), c.Uint()}
	}
	if depth >= maxDepth || v.Op == ir.OpLoad || !v.IsInstr() {
		return Bits{}
	}
	k := operationBits(v, t.Bits, depth+1)
	return Bits{k.Zero & mask, k.One & mask}
}

func operationBits(v *ir.Value, width, depth int) Bits {
	arg := func(i int) Bits { return knownBits(v.Arg(i), depth) }
	mask, sign := LowBits(width), uint64(1)<<(width-1)
	switch v.Op {
	case ir.OpAnd:
		x, y := arg(0), arg(1)
		return Bits{x.Zero | y.Zero, x.One & y.One}
	case ir.OpOr:
		x, y := arg(0), arg(1)
		return Bits{x.Zero & y.Zero, x.One | y.One}
	case ir.OpXor:
		x, y := arg(0), arg(1)
		return Bits{x.Zero&y.Zero | x.One&y.One, x.Zero&y.One | x.One&y.Zero}
	case ir.OpAdd, ir.OpSub:
		x, y, carry := arg(0), arg(1), uint64(0)
		if v.Op == ir.OpSub {
			y, carry = Bits{y.One, y.Zero}, 1
		}
		k := sumBits(x, y, carry)
		if v.Has(ir.NSW) {
			k.Zero |= x.Zero & y.Zero & sign &^ k.One
		}
		return k
	case ir.OpMul:
		x, y := arg(0), arg(1)
		k := Bits{Zero: LowBits(x.trailingZeros() + y.trailingZeros())}
		if hi, lo := bits.Mul64(mask&^x.Zero, mask&^y.Zero); hi == 0 {
			k.Zero |= atMost(lo, mask).Zero
		}
		if v.Has(ir.NSW) {
			k.Zero |= x.Zero & y.Zero & sign
		}
		return k
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftBits(v, arg(0), width)
	case ir.OpUDiv:
		return atMost(mask&^arg(0).Zero/max(arg(1).One, 1), mask)
	case ir.OpURem, ir.OpUMin:
		return atMost(min(mask&^arg(0).Zero, mask&^arg(1).Zero), mask)
	case ir.OpZExt:
		k := arg(0)
		k.Zero |= ^LowBits(v.Arg(0).Type.Scalar().Bits)
		return k
	case ir.OpSExt:
		k, from := arg(0), v.Arg(0).Type.Scalar().Bits
		return Bits{uint64(signExtend(k.Zero, from)), uint64(signExtend(k.One, from))}
	case ir.OpTrunc:
		return arg(0)
	case ir.OpSelect:
		return arg(1).meet(arg(2))
	case ir.OpSMax:
		x, y := arg(0), arg(1)
		k := x.meet(y)
		k.Zero |= (x.Zero | y.Zero) & sign
		return k
	case ir.OpSMin, ir.OpUMax:
		return arg(0).meet(arg(1))
	case ir.OpAbs:
		if v.Has(ir.NSW) {
			return Bits{Zero: sign}
		}
	case ir.OpCtlz, ir.OpCttz, ir.OpCtpop:
		if v.Has(ir.ZeroPoison) {
			return atMost(uint64(width-1), mask)
		}
		return atMost(uint64(width), mask)
	case ir.OpPhi:
		return phiBits(v, sign, depth)
	}
	return Bits{}
}

// sumBits adds the least and the greatest possible operands: a carry is known where the two agree.
func sumBits(x, y Bits, carry uint64) Bits {
	greatest, least := ^x.Zero+^y.Zero+carry, x.One+y.One+carry
	carryKnown := ^(greatest ^ x.Zero ^ y.Zero) | (least ^ x.One ^ y.One)
	known := (x.Zero | x.One) & (y.Zero | y.One) & carryKnown
	return Bits{^greatest & known, least & known}
}

func shiftBits(v *ir.Value, x Bits, width int) Bits {
	mask := LowBits(width)
	c, ok := match.Immediate(v.Arg(1))
	if !ok || c.Uint() >= uint64(width) {
		if v.Op == ir.OpShl {
			return Bits{Zero: LowBits(x.trailingZeros())}
		}
		return atMost(mask&^x.Zero, mask)
	}
	n := c.Uint()
	switch v.Op {
	case ir.OpShl:
		k := Bits{x.Zero<<n | LowBits(int(n)), x.One << n}
		if v.Has(ir.NSW) {
			k.Zero |= x.Zero & (1 << (width - 1)) &^ k.One
		}
		return k
	case ir.OpLShr:
		return Bits{x.Zero>>n | ^(mask >> n), x.One >> n}
	}
	return Bits{uint64(signExtend(x.Zero, width) >> n), uint64(signExtend(x.One, width) >> n)}
}

func phiBits(phi *ir.Value, sign uint64, depth int) Bits {
	if phi.NumArgs() > maxPhiOperands || phi.NumArgs() == 0 {
		return Bits{}
	}
	depth = max(depth, maxDepth-1)
	if start, next, ok := match.Recurrence(phi); ok {
		// Each value is the start plus some steps, so it keeps the trailing zeros that both have.
		first, step := knownBits(start, depth), knownBits(next.Arg(1), depth)
		k := Bits{Zero: LowBits(min(first.trailingZeros(), step.trailingZeros()))}
		if next.Has(ir.NSW) {
			k.Zero |= first.Zero & step.Zero & sign
		}
		return k
	}
	k := knownBits(phi.Arg(0), depth)
	for i := 1; i < phi.NumArgs() && k != (Bits{}); i++ {
		k = k.meet(knownBits(phi.Arg(i), depth))
	}
	return k
}

// IsNonNegative reports whether the sign bit of the integer v is known to be clear.
func IsNonNegative(v *ir.Value) bool {
	return v.Op == ir.OpZExt || KnownBits(v).Zero>>(v.Type.Scalar().Bits-1)&1 != 0 || new(signProof).holds(v)
}

// A signProof shows by induction that a value is not negative: it assumes so of the phis that it has met.
type signProof struct {
	assumed [8]*ir.Value
	steps   int
}

func (p *signProof) holds(v *ir.Value) bool {
	const maxSteps = 24
	p.steps++
	if v.Op == ir.OpConstInt || p.steps > maxSteps {
		return v.Op == ir.OpConstInt && v.Type.Bits <= 64 && v.Int() >= 0
	}
	first := 0
	switch v.Op {
	case ir.OpZExt:
		return true
	case ir.OpSRem, ir.OpAShr, ir.OpSExt, ir.OpURem, ir.OpLShr:
		return p.holds(v.Arg(0))
	case ir.OpAnd:
		return v.Arg(1).IsConst() && p.holds(v.Arg(1))
	case ir.OpAdd, ir.OpMul, ir.OpShl:
		if !v.Has(ir.NSW) {
			return false
		}
	case ir.OpSelect:
		first = 1
	case ir.OpPhi:
		if slices.Contains(p.assumed[:], v) {
			return true
		}
		free := slices.Index(p.assumed[:], nil)
		if free < 0 {
			return false
		}
		p.assumed[free] = v
	case ir.OpSDiv, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax:
	default:
		return false
	}
	for i := first; i < v.NumArgs(); i++ {
		if !p.holds(v.Arg(i)) {
			return false
		}
	}
	return true
}

// IsNonZero reports whether the integer or pointer v is known not to be zero.
func IsNonZero(v *ir.Value) bool {
	if v.Type != ir.Ptr {
		return KnownBits(v).One != 0
	}
	for range maxDepth {
		if v.Op == ir.OpGEP && v.Has(ir.InBounds) && !match.NullIsValid(v) {
			v = v.Arg(0)
		}
	}
	if g, offset := v.SymbolOffset(); g != nil {
		return g.Linkage != ir.ExternWeak && offset >= 0 // a weak symbol that nothing defines is null
	}
	flags := paramAttrs(v).Flags
	// A result may be wanted anywhere, but a copy of an argument is on the stack.
	isResult := flags&ir.SRet != 0 && !match.NullIsValid(v.FirstUse().User())
	return v.Op == ir.OpAlloca || v.Op == ir.OpBlockAddress || flags&(ir.NonNull|ir.ByVal) != 0 || isResult
}

// IsNeverPoison reports whether v is known to be neither poison nor undef.
func IsNeverPoison(v *ir.Value) bool { return neverPoison(v, 0) }

func neverPoison(v *ir.Value, depth int) bool {
	switch v.Op {
	case ir.OpUndef, ir.OpPoison:
		return false
	case ir.OpParam:
		return paramAttrs(v).Flags&ir.NoUndef != 0
	case ir.OpFreeze, ir.OpAlloca:
		return true
	}
	if v.IsInstr() && (depth >= maxDepth || !propagatesOnly(v)) {
		return false
	}
	for _, arg := range v.Args() {
		if !neverPoison(arg, depth+1) {
			return false
		}
	}
	return true
}

// propagatesOnly reports whether the instruction v is poison only if an operand is.
func propagatesOnly(v *ir.Value) bool {
	switch v.Op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if c, ok := match.Immediate(v.Arg(1)); !ok || c.Uint() >= uint64(c.Type.Bits) {
			return false
		}
	case ir.OpFPToSI, ir.OpFPToUI, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return false // what is out of range is poison
	}
	return (v.Op.IsPure() || v.Op.IsBinary()) && v.Flags&ir.PoisonFlags == 0
}
