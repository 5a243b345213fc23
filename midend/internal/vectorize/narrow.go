package vectorize

import (
	"math"
	"math/bits"
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
)

// C does arithmetic on bytes and shorts in int. Where the results fit in 16 bits, or only
// their low 16 bits matter, lanes of that width do twice the work in each instruction.

const shortBits = 16

// findShort fills in which wide values are computed in 16-bit lanes, and how each is extended when it is needed whole.
func (p *plan) findShort() string {
	instrs := slices.DeleteFunc(slices.Collect(loop.Instrs(p.loop)), func(v *ir.Value) bool { return !p.needed[v] })
	demanded, ranges := p.demandedBits(instrs), map[*ir.Value]analysis.Range{}
	rangeOf := func(v *ir.Value) analysis.Range {
		if r, ok := ranges[v]; ok {
			return r
		}
		return analysis.RangeOf(v)
	}
	signed := func(v *ir.Value) bool { return rangeOf(v).Min >= math.MinInt16 && rangeOf(v).Max <= math.MaxInt16 }
	unsigned := func(v *ir.Value) bool { return rangeOf(v).UMax <= math.MaxUint16 }
	for _, v := range instrs {
		if !v.Type.IsInt() {
			continue
		}
		if v.Op != ir.OpPhi {
			ranges[v] = analysis.RangeFrom(v, rangeOf)
		}
		wide := func(arg *ir.Value) bool { return arg.Type.Bits > shortBits && p.needed[arg] && p.short[arg] == 0 }
		exact := demanded[v] <= shortBits || signed(v) || unsigned(v)
		switch args := v.AppendArgs(nil); {
		case p.recurrences[v]:
		case p.reducing[v] || slices.ContainsFunc(args, wide):
			exact = false
		case v.Op == ir.OpICmp:
			exact = args[0].Type.IsInt() && args[0].Type.Bits > shortBits && signed(args[0]) && signed(args[1])
		case v.Op == ir.OpSMin || v.Op == ir.OpSMax || v.Op == ir.OpAbs:
			exact = !slices.ContainsFunc(args, func(arg *ir.Value) bool { return !signed(arg) }) && signed(v)
		case v.Op == ir.OpUMin || v.Op == ir.OpUMax:
			exact = unsigned(args[0]) && unsigned(args[1])
		case v.Op == ir.OpLShr || v.Op == ir.OpAShr:
			n := shiftAmount(v)
			exact = n < shortBits && (demanded[v]+n <= shortBits || v.Op == ir.OpLShr && unsigned(args[0]) || v.Op == ir.OpAShr && signed(args[0]))
		case v.Op == ir.OpZExt || v.Op == ir.OpSExt:
			exact = args[0].Type.Bits <= shortBits && args[0].Type != ir.I1
		default:
			exact = exact && (isModular(v.Op) || v.Op == ir.OpShl && shiftAmount(v) < shortBits)
		}
		if exact && (v.Type.Bits > shortBits || v.Op == ir.OpICmp) {
			if p.short[v] = ir.OpSExt; unsigned(v) {
				p.short[v] = ir.OpZExt
			}
		}
	}
	return ""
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
			if !p.needed[user] && (!p.loop.Contains(user.Block()) || user.Op == ir.OpCondBr || user.Op == ir.OpGEP || user.Op == ir.OpPhi) {
				demanded[v] = v.Type.Bits
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, v := range slices.Backward(instrs) {
			for _, arg := range v.Args() {
				need := arg.Type.Bits
				switch {
				case p.reducing[v]:
				case v.Op == ir.OpAnd && v.Arg(1).Op == ir.OpConstInt:
					need = min(demanded[v], bits.Len64(v.Arg(1).Uint()))
				case isModular(v.Op) || v.Op == ir.OpTrunc || p.recurrences[v] || v.Op == ir.OpShl && arg == v.Arg(0) && shiftAmount(v) < 64:
					need = demanded[v]
				case v.Op == ir.OpLShr || v.Op == ir.OpAShr:
					need = min(need, demanded[v]+shiftAmount(v))
				}
				if p.needed[arg] && need > demanded[arg] {
					demanded[arg], changed = need, true
				}
			}
		}
	}
	return demanded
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
