package combine

import (
	"math/bits"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/demand"
)

// maxDemandDepth bounds how far down an expression its unneeded bits are followed.
const maxDemandDepth = 4

// useKnownBits simplifies v from which bits of its operands are known or needed, and adds the flags that they justify.
func (r *combiner) useKnownBits(v *ir.Value) *ir.Value {
	if !analysis.HasRange(v.Type) {
		return nil
	}
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return r.knownLogic(v)
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return r.proveNoWrap(v)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if known := analysis.KnownBits(v); known.Zero|known.One == ones(v) {
			return number(v, known.One)
		}
		if r.shrinkOperands(v, ones(v), 0) {
			return v
		}
		if v.Op == ir.OpShl {
			return r.proveNoWrap(v)
		}
	case ir.OpTrunc:
		if r.shrinkOperands(v, ones(v), 0) {
			return v
		}
	}
	return nil
}

func (r *combiner) proveNoWrap(v *ir.Value) *ir.Value {
	if v.Has(ir.NSW|ir.NUW) || v.Arg(0).Op == ir.OpLoad || v.Arg(0).Op == ir.OpParam {
		return nil
	}
	// The ranges hold unless an operand is poison, and then v is poison with or without flags.
	if _, proved := analysis.ArithmeticRange(v.Op, 0, analysis.RangeOf(v.Arg(0)), analysis.RangeOf(v.Arg(1))); !v.Has(proved) {
		return r.withFlags(v, proved)
	}
	return nil
}

func (r *combiner) knownLogic(v *ir.Value) *ir.Value {
	x, y := analysis.KnownBits(v.Arg(0)), analysis.KnownBits(v.Arg(1))
	if simpler := passThrough(v, x, y, ones(v)); simpler != nil {
		return simpler
	}
	switch disjoint := x.Zero|y.Zero == ones(v); {
	case v.Op == ir.OpAnd && disjoint:
		return ir.Zero(v.Type)
	case r.shrinkOperands(v, ones(v), 0):
		return v
	case v.Op == ir.OpXor && disjoint:
		return r.builder.Binary(ir.OpOr, ir.Disjoint, v.Arg(0), v.Arg(1))
	case v.Op == ir.OpOr && disjoint && !v.Has(ir.Disjoint):
		return r.withFlags(v, ir.Disjoint)
	}
	return nil
}

// passThrough returns the operand that a binary operation equals in all the demanded bits, or nil.
func passThrough(v *ir.Value, x, y analysis.Bits, demanded uint64) *ir.Value {
	var keepsX, keepsY uint64
	switch v.Op {
	case ir.OpAnd:
		keepsX, keepsY = y.One|x.Zero, x.One|y.Zero
	case ir.OpOr:
		keepsX, keepsY = y.Zero|x.One, x.Zero|y.One
	case ir.OpXor:
		keepsX, keepsY = y.Zero, x.Zero
	case ir.OpAdd:
		keepsX, keepsY = y.Zero, x.Zero
		demanded = analysis.LowBits(bits.Len64(demanded)) // any lower bit could carry into a demanded one
	}
	switch {
	case demanded&^keepsX == 0:
		return v.Arg(0)
	case demanded&^keepsY == 0:
		return v.Arg(1)
	}
	return nil
}

// shrinkOperands simplifies v's operands in place, given that only the demanded bits of v matter.
func (r *combiner) shrinkOperands(v *ir.Value, demanded uint64, depth int) bool {
	for i, arg := range v.Args() {
		if !arg.IsInstr() || arg.Op == ir.OpLoad || !analysis.HasRange(arg.Type) {
			continue
		}
		needed := demand.Operand(v, i, demanded)
		if needed == ones(arg) {
			continue
		}
		if simpler := r.shrink(arg, needed, depth+1); simpler != nil {
			// The flags spoke of all the bits, and the undemanded ones have changed.
			v.Flags &^= ir.PoisonFlags
			if depth > 0 {
				v.Rebind(func(*ir.Block) *ir.Value { return nil }) // its operand may have changed already
			}
			r.push(r.withArg(v, i, simpler))
			return true
		}
	}
	return false
}

// shrink returns something simpler that agrees with v in the demanded bits, or nil.
func (r *combiner) shrink(v *ir.Value, demanded uint64, depth int) *ir.Value {
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd:
		if simpler := passThrough(v, analysis.KnownBits(v.Arg(0)), analysis.KnownBits(v.Arg(1)), demanded); simpler != nil {
			return simpler
		}
	}
	// The rest would change or repeat v, whose other users may need all its bits.
	if !v.HasOneUse() || depth > maxDemandDepth {
		return nil
	}
	before := r.builder
	before.SetBefore(v)
	switch {
	case v.Op == ir.OpSExt && demanded&^ones(v.Arg(0)) == 0:
		return before.Cast(ir.OpZExt, v.Arg(0), v.Type)
	case v.Op == ir.OpAShr && r.amount(v.Arg(1)) && demanded&^(ones(v)>>unsigned(v.Arg(1))) == 0:
		return before.Binary(ir.OpLShr, 0, v.Arg(0), v.Arg(1))
	case (v.Op == ir.OpOr || v.Op == ir.OpXor) && r.imm(v.Arg(1)) && unsigned(v.Arg(1))&^demanded != 0 && !v.Arg(1).IsAllOnes():
		return before.Binary(v.Op, 0, v.Arg(0), number(v, unsigned(v.Arg(1))&demanded))
	case r.shrinkOperands(v, demanded, depth):
		return v
	}
	return nil
}

// narrowable reports whether computing the expression v in the narrower type t saves instructions.
func (r *combiner) narrowable(v *ir.Value, t *ir.Type) bool {
	if !isPowerOfTwo(uint64(t.Scalar().Bits)) && r.native(v) || !v.HasOneUse() {
		return false
	}
	var n narrowing
	return n.enter(r, v, t, 0) && n.truncated <= min(n.extended, 1)
}

// A narrowing counts the leaves of an expression that lose an extension, and those that gain a truncation.
type narrowing struct{ extended, truncated int }

const maxNarrowDepth = 8

func (n *narrowing) enter(r *combiner, v *ir.Value, t *ir.Type, depth int) bool {
	operands := r.narrowOperands(v, t)
	switch {
	case v.Splat().Op == ir.OpConstInt:
	case isExtensionFrom(v, t):
		n.extended++
	case operands == nil:
		n.truncated++
		return depth > 0
	}
	for _, i := range operands {
		if depth >= maxNarrowDepth || !n.enter(r, v.Arg(i), t, depth+1) {
			return false
		}
	}
	return true
}

func isExtensionFrom(v *ir.Value, t *ir.Type) bool {
	return (v.Op == ir.OpZExt || v.Op == ir.OpSExt) && (v.Arg(0).Type == t || v.HasOneUse() && v.Arg(0).Type.Bits < t.Bits)
}

// narrowOperands returns the operands to truncate if v is to be computed in t, or nil if it cannot be.
func (r *combiner) narrowOperands(v *ir.Value, t *ir.Type) []int {
	if !v.HasOneUse() {
		return nil
	}
	narrow := min(t.Scalar().Bits, 64)
	fits := func(x *ir.Value, signed bool) bool {
		if !analysis.HasRange(x.Type) {
			return false
		}
		have, room := analysis.RangeOf(x), analysis.FullRange(narrow)
		return signed && have.Min >= room.Min && have.Max <= room.Max || !signed && have.UMax <= room.UMax
	}
	ok := false
	switch v.Op {
	case ir.OpSelect:
		return []int{1, 2}
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		ok = true // the low bits of the result depend only on those of the operands
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		// The amount must stay valid, and a right shift brings down high bits, which must be those that it would make up.
		isValid := r.imm(v.Arg(1)) && unsigned(v.Arg(1)) < uint64(narrow)
		ok = isValid && (v.Op == ir.OpShl || fits(v.Arg(0), v.Op == ir.OpAShr))
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		signed := v.Op == ir.OpSMin || v.Op == ir.OpSMax
		ok = fits(v.Arg(0), signed) && fits(v.Arg(1), signed)
	}
	if !ok {
		return nil
	}
	return []int{0, 1}
}

// narrow computes the low bits of a narrowable expression in t.
func (r *combiner) narrow(v *ir.Value, t *ir.Type) *ir.Value {
	operands := r.narrowOperands(v, t)
	switch {
	case isExtensionFrom(v, t):
		return r.builder.Cast(v.Op, v.Arg(0), t)
	case operands == nil:
		return r.builder.Cast(ir.OpTrunc, v, t)
	}
	args := v.AppendArgs(nil)
	for _, i := range operands {
		args[i] = r.narrow(args[i], t)
	}
	return r.builder.Emit(v.Op, 0, t, args...) // without flags: what did not overflow before may now
}

// rotation returns the amount to rotate by, if shifting by n one way and by m the other way is a rotation, or nil.
func (r *combiner) rotation(n, m *ir.Value) *ir.Value {
	size, t := width(n), n.Type
	if n.Op == ir.OpZExt && m.Op == ir.OpZExt && width(n.Arg(0)) >= 8 {
		n, m = n.Arg(0), m.Arg(0)
	}
	is := func(c *ir.Value, n uint64) bool { return r.imm(c) && unsigned(c) == n }
	switch {
	case m.Op == ir.OpSub && is(m.Arg(0), size) && m.Arg(1) == n:
		// m is size - n. Unless both are between 0 and size, one shift is poison.
	case m.Op == ir.OpAnd && is(m.Arg(1), size-1) && m.Arg(0).Op == ir.OpSub:
		// m is -amount modulo size, and n is amount, masked or not. If both are 0, the result is x | x.
		minuend, amount := m.Arg(0).Arg(0), m.Arg(0).Arg(1)
		isMasked := n.Op == ir.OpAnd && n.Arg(0) == amount && n.Arg(1) == m.Arg(1)
		if !r.imm(minuend) || unsigned(minuend)%size != 0 || n != amount && !isMasked {
			return nil
		}
	default:
		return nil
	}
	return r.builder.Resize(n, t, false)
}
