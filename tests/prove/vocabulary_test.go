package main

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gocc/ir"
	"gocc/ir/interp"
	"gocc/midend/analysis"
)

// A sample is a random instruction on constants, both as IR and as the prover sees it.
type sample struct {
	*path
	real  *ir.Value
	model *value
}

var sampledOps = []ir.Op{
	ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpAnd, ir.OpOr, ir.OpXor,
	ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpBSwap, ir.OpFShl, ir.OpFShr, ir.OpZExt, ir.OpSExt, ir.OpTrunc, ir.OpICmp, ir.OpSelect,
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newSample(r *rand.Rand, op ir.Op) sample {
	t, flags := pick(r, ir.I16, ir.I32), allowedFlags[op]&ir.Flags(r.Uint32())
	operands := []*ir.Type{t, t, t}
	switch op {
	case ir.OpZExt, ir.OpSExt:
		operands = []*ir.Type{pick(r, ir.I1, ir.I8)}
	case ir.OpTrunc:
		operands = []*ir.Type{ir.I64}
	case ir.OpICmp:
		operands = operands[:2]
		t = ir.I1
	case ir.OpSelect:
		operands[0] = ir.I1
	default:
		t = pick(r, t, ir.I64)
		operands = []*ir.Type{t, t, t}[:arity(op)]
	}
	s := sample{path: &path{decided: map[*term]bool{}}, model: &value{op: op, typ: t, flags: flagsOf(flags)}}
	var args []*ir.Value
	for _, u := range operands {
		n := pick(r, 0, 1, 1<<(u.Bits-1), int64(u.Bits), r.Int64N(16), int64(r.Uint64())>>r.IntN(64)) - r.Int64N(2)
		args = append(args, ir.ConstInt(u, n))
		// As an unknown, so that z3 does the arithmetic.
		arg := s.constant(u, unknown(u.Bits))
		s.assume(equal(arg.bits, number(u.Bits, uint64(n))))
		s.model.args = append(s.model.args, arg)
	}
	b := ir.AtEnd(ir.NewModule("").NewFunc("f", ir.FuncType(t, nil, false)).NewBlock("entry"))
	b.NoFold = true
	s.real = b.Emit(op, flags, t, args...)
	if op == ir.OpICmp {
		s.real.Pred = ir.EQ + ir.Pred(r.IntN(10))
		s.model.pred = &s.real.Pred
	}
	b.Ret(s.real)
	s.build(s.model)
	return s
}

func (s sample) String() string {
	text := fmt.Sprintf("%v %v with flags %#x and predicate %v on", s.real.Op, s.real.Type, s.real.Flags, s.real.Pred)
	for _, arg := range s.real.Args() {
		text += fmt.Sprint(" ", arg.Int())
	}
	return text
}

func forSamples(t *testing.T, check func(*solver, sample)) {
	needSolver(t)
	z3, err := startSolver()
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 6 {
		for _, op := range sampledOps {
			check(z3, newSample(r, op))
		}
	}
	if err := z3.close(); err != nil {
		t.Fatal(err)
	}
}

// TestInstructionsMeanWhatTheInterpreterDoes also checks that the integer theory leaves out no real case.
func TestInstructionsMeanWhatTheInterpreterDoes(t *testing.T) {
	forSamples(t, func(z3 *solver, s sample) {
		agrees := s.model.undefined
		if result, err := interp.Call(s.real.Block().Func, interp.Options{}); err == nil && result.Op == ir.OpPoison {
			agrees = and(not(agrees), s.model.poison)
		} else if err == nil {
			agrees = and(not(agrees), not(s.model.poison), equal(s.model.bits, number(result.Type.Bits, result.Uint())))
		}
		question := append(s.facts, agrees)
		for _, m := range nonlinearMethods {
			if z3.run(m, newScript(m.theory, question)) == unsatisfiable {
				t.Errorf("%v: %s disagrees", s, m.command)
			}
		}
	})
}

// TestAnalysesKeepTheirContracts checks that what each analysis really answers is among what the prover lets it.
func TestAnalysesKeepTheirContracts(t *testing.T) {
	forSamples(t, func(z3 *solver, s sample) {
		if _, err := interp.Call(s.real.Block().Func, interp.Options{}); err != nil {
			return // nothing is promised of undefined behaviour
		}
		ask := func(name string, args ...any) any {
			result, _ := s.analysis(name, args)
			return result
		}
		observe := func(modelled any, real uint64) { s.assume(equal(modelled.(*term), number(64, real))) }
		for name, real := range map[string]func(*ir.Value) bool{
			"IsNonNegative": analysis.IsNonNegative, "IsNonZero": analysis.IsNonZero, "IsNeverPoison": analysis.IsNeverPoison,
		} {
			if real(s.real) {
				ask(name, s.model) // whose first choice is to say yes
			}
		}
		bits, realBits := ask("KnownBits", s.model).(record), analysis.KnownBits(s.real)
		observe(bits["Zero"], realBits.Zero)
		observe(bits["One"], realBits.One)
		bounds, realBounds := ask("RangeOf", s.model).(record), analysis.RangeOf(s.real)
		observe(bounds["Min"], uint64(realBounds.Min))
		observe(bounds["Max"], uint64(realBounds.Max))
		observe(bounds["UMin"], realBounds.UMin)
		observe(bounds["UMax"], realBounds.UMax)
		if op := s.real.Op; allowedFlags[op] == noWrap && op != ir.OpTrunc {
			_, flags := analysis.ArithmeticRange(op, 0, analysis.RangeOf(s.real.Arg(0)), analysis.RangeOf(s.real.Arg(1)))
			s.assume(s.equal(s.provedFlags(op, s.rangeOf(s.model.args[0]), s.rangeOf(s.model.args[1])), flagsOf(flags)))
		}
		if z3.run(bitByBit, newScript(bitVectors, s.facts)) != satisfiable {
			t.Errorf("%v: an analysis says more than is true", s)
		}
	})
}
