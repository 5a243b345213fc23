package vectorize

import (
	"math"
	"math/bits"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/demand"
	"gocc/midend/internal/loop"
)

// C does arithmetic on bytes and shorts in int. Where the results fit in 16 bits, or only
// their low 16 bits matter, lanes of that width do twice the work in each instruction.

const shortBits = 16

// A narrowing knows enough of a loop's values to tell which can do with short lanes.
type narrowing struct {
	*plan
	demanded map[*ir.Value]int
	ranges   map[*ir.Value]analysis.Range
}

// findShort fills in which wide values are computed in 16-bit lanes, and how each is extended when it is needed whole.
// The extension of such a value is right in all the bits that are demanded of it.
func (p *plan) findShort() {
	instrs := slices.DeleteFunc(slices.Collect(loop.Instrs(p.loop)), func(v *ir.Value) bool { return !p.needed[v] })
	n := narrowing{p, p.demandedBits(instrs), map[*ir.Value]analysis.Range{}}
	for _, v := range instrs {
		if !v.Type.IsInt() {
			continue
		}
		if v.Op != ir.OpPhi {
			n.ranges[v] = analysis.RangeFrom(v, n.rangeOf)
		}
		switch isWide := v.Type.Bits > shortBits || v.Op == ir.OpICmp; {
		case !isWide || !n.canBeShort(v):
		case n.fitsUnsigned(v):
			p.short[v] = ir.OpZExt
		default:
			p.short[v] = ir.OpSExt
		}
	}
}

func (n narrowing) rangeOf(v *ir.Value) analysis.Range {
	if r, ok := n.ranges[v]; ok {
		return r
	}
	return analysis.RangeOf(v)
}

func (n narrowing) fitsSigned(v *ir.Value) bool {
	r := n.rangeOf(v)
	return r.Min >= math.MinInt16 && r.Max <= math.MaxInt16
}

func (n narrowing) fitsUnsigned(v *ir.Value) bool { return n.rangeOf(v).UMax <= math.MaxUint16 }

// canBeShort reports whether doing v on the low 16 bits of its operands gives all that matters of it.
func (n narrowing) canBeShort(v *ir.Value) bool {
	if n.recurrences[v] {
		return n.lowBitsSuffice(v)
	}
	// Truncating an operand would cost what the short lanes save.
	staysWide := func(arg *ir.Value) bool { return arg.Type.Bits > shortBits && n.needed[arg] && n.short[arg] == 0 }
	if n.reducing[v] || slices.ContainsFunc(v.AppendArgs(nil), staysWide) {
		return false
	}
	switch v.Op {
	case ir.OpICmp:
		// Extending the sign keeps the unsigned order too.
		x, y := v.Arg(0), v.Arg(1)
		return x.Type.IsInt() && x.Type.Bits > shortBits && n.fitsSigned(x) && n.fitsSigned(y)
	case ir.OpSMin, ir.OpSMax:
		return n.fitsSigned(v.Arg(0)) && n.fitsSigned(v.Arg(1))
	case ir.OpAbs:
		return n.fitsSigned(v.Arg(0)) && n.fitsSigned(v)
	case ir.OpUMin, ir.OpUMax:
		return n.fitsUnsigned(v.Arg(0)) && n.fitsUnsigned(v.Arg(1))
	case ir.OpLShr, ir.OpAShr:
		// The bits that are shifted in must be right, or else not matter.
		amount, x := shiftAmount(v), v.Arg(0)
		fillsAlike := v.Op == ir.OpLShr && n.fitsUnsigned(x) || v.Op == ir.OpAShr && n.fitsSigned(x)
		return amount < shortBits && (fillsAlike || n.demanded[v]+amount <= shortBits)
	case ir.OpZExt, ir.OpSExt:
		return v.Arg(0).Type.Bits <= shortBits && v.Arg(0).Type != ir.I1
	case ir.OpShl:
		return shiftAmount(v) < shortBits && n.lowBitsSuffice(v)
	}
	return isModular(v.Op) && n.lowBitsSuffice(v)
}

// lowBitsSuffice reports whether the bits of v above the 16th follow from the others, or do not matter.
func (n narrowing) lowBitsSuffice(v *ir.Value) bool {
	return n.demanded[v] <= shortBits || n.fitsSigned(v) || n.fitsUnsigned(v)
}

// isModular reports whether the low bits of op's result depend only on the low bits of its operands.
func isModular(op ir.Op) bool {
	return op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul || op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor || op == ir.OpSelect
}

// shiftAmount returns what v shifts by, or more than any width if that is not known.
func shiftAmount(v *ir.Value) int {
	if n := v.Arg(1); n.Op == ir.OpConstInt && n.Uint() < 64 {
		return int(n.Uint())
	}
	return 64
}

// demandedBits returns how many low bits of each instruction matter to the vector loop.
func (p *plan) demandedBits(instrs []*ir.Value) map[*ir.Value]int {
	demanded := map[*ir.Value]int{}
	for _, v := range instrs {
		for user := range v.Users() {
			// Masks, the indices of gathers and the values that leave the loop are used other than by a needed instruction.
			takesLanes := user.Op == ir.OpCondBr || user.Op == ir.OpGEP || user.Op == ir.OpPhi || !p.loop.Contains(user.Block())
			// The scalar loop goes on from a recurrence's last lane, and its flags promise something of every bit.
			if takesLanes && !p.needed[user] || p.recurrences[user] {
				demanded[v] = v.Type.Bits
			}
		}
	}
	for _, v := range slices.Backward(instrs) {
		for i, arg := range v.Args() {
			if p.needed[arg] {
				demanded[arg] = max(demanded[arg], p.demandOn(v, i, demanded[v]))
			}
		}
	}
	return demanded
}

// demandOn returns how many low bits of operand i it takes to compute that many of v.
func (p *plan) demandOn(v *ir.Value, i, demanded int) int {
	if p.reducing[v] || !analysis.HasRange(v.Arg(i).Type) {
		return v.Arg(i).Type.Bits
	}
	return bits.Len64(demand.Operand(v, i, analysis.LowBits(demanded)))
}

// laneType returns the type of the lanes in which v is held.
func (p *plan) laneType(v *ir.Value) *ir.Type {
	switch {
	case p.short[v] != 0:
		return ir.I16
	case v.Type == ir.I1 && isLanewise(v.Op) && v.Arg(0).Type == ir.I1:
		return p.laneType(v.Arg(0))
	}
	return heldType(v)
}

// shortVector returns the low 16 bits of each lane of v.
func (w *widener) shortVector(v *ir.Value) *ir.Value {
	t := ir.Vector(ir.I16, w.lanes)
	switch {
	case v.Type.Bits <= shortBits:
		return w.vector(v)
	case w.loop.IsInvariant(v):
		return w.setup.Splat(w.setup.Cast(ir.OpTrunc, v, ir.I16), w.lanes)
	case w.short[v] != 0:
		return w.own(v)
	}
	return w.body.Cast(ir.OpTrunc, w.vector(v), t)
}

func (w *widener) shortInstruction(v *ir.Value) *ir.Value {
	args := v.AppendArgs(nil)
	for i, arg := range args {
		args[i] = w.shortVector(arg)
	}
	switch t := ir.Vector(ir.I16, w.lanes); {
	case v.Op == ir.OpICmp:
		return w.body.Cmp(v.Pred, args[0], args[1])
	case v.Op.IsCast():
		return w.body.Cast(v.Op, args[0], t)
	default:
		return w.body.Emit(v.Op, 0, t, args...)
	}
}
