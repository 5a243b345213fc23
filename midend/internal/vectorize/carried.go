package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// checkPhis makes sure that each value which one iteration hands to the next can be had for all lanes at once.
func (p *plan) checkPhis() string {
	for phi := range p.loop.Header.Phis() {
		if _, isCounter := analysis.EvolutionOf(p.loop, phi); isCounter {
			continue
		}
		if !p.findReduction(phi) && !p.findPick(phi) && !p.findRecurrence(phi) {
			return "a value that it carries from one iteration to the next is neither a counter nor a reduction that may be reordered"
		}
	}
	return ""
}

// reductionOp returns the associative operation by which v combines a running total, its operand i, with something else; or 0.
// anyOrder says that floating-point numbers may be reordered whatever v's flags are.
func reductionOp(v *ir.Value, i int, anyOrder bool) ir.Op {
	if v.Type.Scalar().IsFloat() && !v.Has(ir.AllowReassoc) && !anyOrder {
		return 0 // the order decides the rounding
	}
	switch {
	case v.Op == ir.OpSub && i == 0:
		return ir.OpAdd
	case v.Op == ir.OpFSub && i == 0, v.Op == ir.OpFMulAdd && i == 2:
		return ir.OpFAdd
	case reducerOf(v.Op) != 0 && !v.Type.IsVector():
		return v.Op
	}
	return 0
}

var reducers = []ir.Op{
	ir.OpReduceAdd, ir.OpReduceMul, ir.OpReduceAnd, ir.OpReduceOr, ir.OpReduceXor, ir.OpReduceSMin,
	ir.OpReduceSMax, ir.OpReduceUMin, ir.OpReduceUMax, ir.OpReduceFAdd, ir.OpReduceFMul,
}

// reducerOf returns the vector reduction that repeats op, or 0.
func reducerOf(op ir.Op) ir.Op {
	if i := slices.IndexFunc(reducers, func(reducer ir.Op) bool { return reducer.ReductionStep() == op }); i >= 0 {
		return reducers[i]
	}
	return 0
}

// findReduction recognizes a phi whose value is only ever combined, by one operation, into its next value.
// Each lane can then keep a total of its own, since nothing sees a total before the loop has ended.
func (p *plan) findReduction(phi *ir.Value) bool {
	totals := p.totalsOf(phi)
	if totals == nil {
		return false
	}
	var op ir.Op
	for _, v := range totals[1:] {
		uses, operand := 0, 0
		for i, arg := range v.Args() {
			if slices.Contains(totals, arg) {
				uses++
				operand = i
			}
		}
		switch step := reductionOp(v, operand, p.isForced()); {
		case v.Op == ir.OpPhi && uses == v.NumArgs():
			// It picks one total or another, and never starts afresh.
		case v.Op == ir.OpSelect && uses == 2 && !slices.Contains(totals, v.Arg(0)):
			// So does this, and not by looking at them.
		case uses == 1 && step != 0 && (op == 0 || op == step):
			op = step
		default:
			return false
		}
	}
	if op == 0 {
		return false
	}
	for _, v := range totals {
		p.reducing[v] = true
	}
	p.reductions[phi] = op
	return true
}

// totalsOf returns a header phi and all that depends on it within an iteration. It returns nil unless
// that includes the phi's next value, and nothing else of it goes on to another iteration or out of the loop.
func (p *plan) totalsOf(phi *ir.Value) []*ir.Value {
	_, next := match.LoopOperands(p.loop, phi)
	totals := []*ir.Value{phi}
	for i := 0; i < len(totals); i++ {
		for user := range totals[i].Users() {
			isCarried := user.Op == ir.OpPhi && user.Block() == p.loop.Header
			isOutside := !p.loop.Contains(user.Block())
			switch {
			case isCarried && user != phi, (isCarried || isOutside) && totals[i] != next:
				return nil
			case !isCarried && !isOutside && !slices.Contains(totals, user):
				totals = append(totals, user)
			}
		}
	}
	if !slices.Contains(totals, next) {
		return nil
	}
	return totals
}

// findRecurrence recognizes a phi that is what some value was in the iteration before. Its vector is that
// value's, moved up by a lane, so whatever uses the phi must be able to wait until that has been computed.
func (p *plan) findRecurrence(phi *ir.Value) bool {
	_, previous := match.LoopOperands(p.loop, phi)
	// If that is itself a recurrence, the two wait for the same value. In a cycle of phis this stops at one, which is refused.
	const deepest = 4
	for depth := 0; depth < deepest && previous.Op == ir.OpPhi && previous.Block() == p.loop.Header; depth++ {
		if _, isCounter := analysis.EvolutionOf(p.loop, previous); isCounter {
			break
		}
		_, previous = match.LoopOperands(p.loop, previous)
	}
	if len(p.loop.Blocks) > 1 || p.loop.IsInvariant(previous) || previous.Op == ir.OpPhi || p.delayed[previous] {
		return false
	}
	waiting := []*ir.Value{phi}
	for i := 0; i < len(waiting); i++ {
		for user := range waiting[i].Users() {
			switch {
			case user.Block() != p.loop.Header || slices.Contains(waiting, user) || i == 0 && user.Op == ir.OpPhi:
			case user == previous || p.recurrences[user]:
				return false // it would wait for itself, or for what is already waiting
			case user.Op == ir.OpLoad || user.Op == ir.OpStore && user.ComesBefore(previous):
				return false // accesses keep their order
			case user.Op != ir.OpPhi && user.Op != ir.OpStore:
				p.delayed[user] = true
				waiting = append(waiting, user)
			}
		}
	}
	p.recurrences[phi] = true
	p.delayed[phi] = true
	return true
}
