package analysis

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/match"
)

// An Evolution says that a value is Start + i*Step in iteration i of a loop, counted from 0. It is the
// affine case of a chain of recurrences (Bachmann, Wang and Zima, 1994). The terms of both sums are loop invariant.
type Evolution struct{ Start, Step Sum }

func (e Evolution) plus(factor int64, other Evolution) Evolution {
	return Evolution{e.Start.Plus(factor, other.Start), e.Step.Plus(factor, other.Step)}
}

func (e Evolution) times(factor int64) Evolution { return Evolution{}.plus(factor, e) }

func (e Evolution) isConst() bool { return e.Start.IsConst() && e.Step.IsZero() }

// Stride returns the step if it is a constant.
func (e Evolution) Stride() (int64, bool) { return e.Step.Const, e.Step.IsConst() }

// evolutionBudget bounds the instructions that one question about an evolution looks at.
const evolutionBudget = 48

// EvolutionOf returns how the integer or pointer v changes over the iterations of l, if it does so evenly.
func EvolutionOf(l *pass.Loop, v *ir.Value) (Evolution, bool) {
	if v.Type != ir.Ptr && (!v.Type.IsInt() || v.Type.Bits > 64) {
		return Evolution{}, false
	}
	s := evolver{l, evolutionBudget}
	return s.of(v, 0)
}

// EvolutionIn returns how a sum of 64 bits changes over the iterations of l, if it does so evenly.
func (s Sum) EvolutionIn(l *pass.Loop) (Evolution, bool) {
	total, e := Evolution{Start: Sum{Const: s.Const}}, evolver{l, evolutionBudget}
	for _, t := range s.Terms {
		exact := ir.NSW
		if t.Unsigned {
			exact = ir.NUW
		}
		own, ok := e.of(t.Value, extension(t.Value, exact))
		if !ok {
			return Evolution{}, false
		}
		if t.Unsigned && t.Value.Type == ir.Ptr {
			own.Start = own.Start.asNumber()
		}
		total = total.plus(t.Scale, own)
	}
	return total, true
}

type evolver struct {
	loop   *pass.Loop
	budget int
}

// of returns the evolution of v. If exact is NSW or NUW, it is that of v extended as a signed or an unsigned number.
func (s *evolver) of(v *ir.Value, exact ir.Flags) (Evolution, bool) {
	switch {
	case v.Op == ir.OpConstInt && exact == ir.NUW:
		return Evolution{Start: Sum{Const: int64(v.Uint())}}, true
	case v.Op == ir.OpConstInt:
		return Evolution{Start: Sum{Const: v.Int()}}, true
	case v.Op == ir.OpAddress && v.Type == ir.Ptr:
		return Evolution{Start: Sum{v.Offset(), []Term{{v.Arg(0), false, 1}}}}, true
	}
	s.budget--
	if s.budget >= 0 {
		if e, ok := s.operation(v, exact); ok {
			return e, true
		}
	}
	return Evolution{Start: Sum{Terms: []Term{{v, exact == ir.NUW, 1}}}}, s.loop.IsInvariant(v)
}

func (s *evolver) operation(v *ir.Value, exact ir.Flags) (e Evolution, ok bool) {
	switch v.Op {
	case ir.OpPhi:
		return s.induction(v, exact)
	case ir.OpGEP:
		e, ok = s.of(v.Arg(0), 0)
		offset := v.GEPOffset(func(index *ir.Value, scale int64) {
			step, affine := s.of(index, extension(index, ir.NSW))
			e = e.plus(scale, step)
			ok = ok && affine && index.Type.Bits <= 64
		})
		e.Start.Const += offset
		return e, ok
	case ir.OpSExt:
		if exact != ir.NUW { // zeros do not continue a sign
			return s.of(v.Arg(0), ir.NSW)
		}
	case ir.OpZExt:
		if x := v.Arg(0); v.Has(ir.NNeg) && (x.Has(ir.NSW) || !x.Has(ir.NUW)) {
			// It may count as either extension, so try the one that the operand's flags suit.
			if e, ok := s.of(x, ir.NSW); ok {
				return e, true
			}
		}
		return s.of(v.Arg(0), ir.NUW)
	case ir.OpTrunc, ir.OpPtrToInt:
		if from := v.Arg(0); from.Type.Bits <= 64 && v.Has(exact) {
			e, ok = s.of(from, extension(from, exact))
			e.Start = e.Start.asNumber()
			return e, ok
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpOr:
		if v.Has(ir.Disjoint) || v.Op != ir.OpOr && v.Has(exact) {
			return s.arithmetic(v, exact)
		}
	}
	return e, false
}

// extension returns exact if v is narrow enough to need extending.
func extension(v *ir.Value, exact ir.Flags) ir.Flags {
	if v.Type.Bits == 64 {
		return 0
	}
	return exact
}

// arithmetic returns the evolution of an add, sub, mul, shl or disjoint or that commutes with the extension.
func (s *evolver) arithmetic(v *ir.Value, exact ir.Flags) (Evolution, bool) {
	x, ok := s.of(v.Arg(0), exact)
	if !ok {
		return x, false
	}
	y, ok := s.of(v.Arg(1), exact)
	switch v.Op {
	case ir.OpAdd, ir.OpOr:
		return x.plus(1, y), ok
	case ir.OpSub:
		return x.plus(-1, y), ok
	case ir.OpShl:
		// A sum is right only modulo its width, which will do for a factor but not for an exponent.
		amount := uint64(y.Start.Const) & LowBits(v.Type.Bits)
		return x.times(1 << amount), ok && y.isConst()
	}
	if x.Step.IsZero() && !y.Step.IsZero() {
		x, y = y, x
	}
	if y.isConst() {
		return x.times(y.Start.Const), ok
	}
	// An invariant times a counter is a sum only if the counter has no terms of its own.
	product := Evolution{y.Start.Times(x.Start.Const), y.Start.Times(x.Step.Const)}
	return product, ok && y.Step.IsZero() && x.Start.IsConst() && x.Step.IsConst()
}

// induction returns the evolution of a header phi to which each iteration adds invariants.
func (s *evolver) induction(phi *ir.Value, exact ir.Flags) (Evolution, bool) {
	start, next := match.LoopOperands(s.loop, phi)
	if start == nil {
		return Evolution{}, false
	}
	var step Sum
	for v := next; v != phi; {
		rest, amount, scale := match.Increment(s.loop, v)
		s.budget--
		// One step that may wrap would part the extended counter from the sum for good.
		mayWrap := !v.Has(exact) && !v.Has(ir.Disjoint)
		if rest == nil || mayWrap || s.budget < 0 {
			return Evolution{}, false
		}
		mode := exact
		if v.Op == ir.OpGEP {
			mode = extension(amount, ir.NSW)
		}
		by, _ := s.of(amount, mode)
		step = step.Plus(scale, by.Start)
		v = rest
	}
	first, _ := s.of(start, exact)
	return Evolution{first.Start, step}, true
}
