package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/loop"
	"gocc/midend/internal/match"
)

const (
	maxLoopInstrs = 400
	maxAccesses   = 64
	// widestVector is the most lanes that are ever used.
	widestVector = 64
)

// analyze fills in the plan, and returns why the loop cannot be vectorized, or "".
func (p *plan) analyze() string {
	l := p.loop
	var counted bool
	if p.count, counted = loop.RotatedCount(l); !counted {
		return "the number of iterations is not known on entry"
	}
	spine, _ := loop.Spine(l)
	if !loop.IsAcyclic(l) || !loop.IsClosed(l) {
		return "its control flow is not understood"
	}
	p.always, p.accessOf, p.needed = map[*ir.Block]bool{}, map[*ir.Value]*access{}, map[*ir.Value]bool{}
	p.reductions, p.reducing, p.maxLanes = map[*ir.Value]ir.Op{}, map[*ir.Value]bool{}, widestVector
	p.recurrences, p.delayed, p.short = map[*ir.Value]bool{}, map[*ir.Value]bool{}, map[*ir.Value]ir.Op{}
	for _, b := range spine {
		p.always[b] = true
	}
	for _, step := range []func() string{p.checkInstructions, p.checkPhis, p.checkConditionalAccesses, p.markNeeded, p.checkDependences} {
		if obstacle := step(); obstacle != "" {
			return obstacle
		}
	}
	p.findGroups()
	p.findShort()
	p.findFlatGroups()
	return ""
}

func (p *plan) checkInstructions() string {
	n := 0
	for v := range loop.Instrs(p.loop) {
		switch n++; {
		case n > maxLoopInstrs || len(p.accesses) > maxAccesses:
			return "it is too large"
		case v.Op == ir.OpLoad || v.Op == ir.OpStore:
			if !v.IsSimple() || !isLaneType(v.AccessType()) || v.AccessType() == ir.I1 {
				return "a memory access is volatile, atomic or of an unsuitable type"
			}
			a := &access{Value: v, size: v.AccessType().Size(), position: len(p.accesses)}
			if a.address, a.isAffine = analysis.EvolutionOf(p.loop, v.Pointer()); !a.isAffine && !p.assumeNoWrap(a) && a.gatherIndex(p.loop) == nil {
				return "an address is not understood"
			}
			p.accesses, p.accessOf[v] = append(p.accesses, a), a
		case v.Op.IsCall():
			return "it makes a call"
		case v.Op == ir.OpPhi, v.Op == ir.OpBr, v.Op == ir.OpCondBr, v.Op == ir.OpAssume:
		case !v.IsSpeculatable() && (!v.Op.IsBinary() || !p.always[v.Block()]):
			return "it has an instruction that cannot be vectorized"
		}
	}
	return ""
}

func isLaneType(t *ir.Type) bool {
	switch t {
	case ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Float, ir.Double, ir.Ptr:
		return true
	}
	return false
}

// isLanewise reports whether op has a vector form that works on each lane alone, with every operand a vector.
func isLanewise(op ir.Op) bool {
	switch op {
	case ir.OpFNeg, ir.OpICmp, ir.OpFCmp, ir.OpSelect, ir.OpFreeze, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpFShl, ir.OpFShr,
		ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat, ir.OpBSwap, ir.OpCtpop, ir.OpCtlz, ir.OpCttz,
		ir.OpFAbs, ir.OpCopySign, ir.OpSqrt, ir.OpFMA, ir.OpFMulAdd, ir.OpFloor, ir.OpCeil, ir.OpFTrunc, ir.OpMinNum, ir.OpMaxNum:
		return true
	}
	return op.IsBinary() || op.IsCast()
}

func (p *plan) checkPhis() string {
	for phi := range p.loop.Header.Phis() {
		if _, affine := analysis.EvolutionOf(p.loop, phi); !affine && !p.findReduction(phi) && !p.findRecurrence(phi) {
			return "a value that it carries from one iteration to the next is neither a counter nor a reduction that may be reordered"
		}
	}
	return ""
}

// reductionOp returns the associative operation by which v combines a running total, its operand i, with something else; or 0.
func reductionOp(v *ir.Value, i int) ir.Op {
	switch reorders := v.Has(ir.AllowReassoc); {
	case v.Op == ir.OpSub && i == 0:
		return ir.OpAdd
	case reorders && (v.Op == ir.OpFAdd || v.Op == ir.OpFSub && i == 0 || v.Op == ir.OpFMulAdd && i == 2):
		return ir.OpFAdd
	case v.Op == ir.OpFMul && reorders, v.Type.IsInt() && reducerOf(v.Op) != 0:
		return v.Op
	}
	return 0
}

// reducerOf returns the vector reduction that repeats op, or 0.
func reducerOf(op ir.Op) ir.Op {
	for reducer := ir.OpReduceAdd; reducer <= ir.OpReduceFMul; reducer++ {
		if reducer.ReductionStep() == op {
			return reducer
		}
	}
	return 0
}

// findReduction recognizes a phi whose value is only ever combined, by one operation, into its next value.
func (p *plan) findReduction(phi *ir.Value) bool {
	_, next := match.LoopOperands(p.loop, phi)
	chain := []*ir.Value{phi}
	for i := 0; i < len(chain); i++ {
		for user := range chain[i].Users() {
			switch {
			case !p.loop.Contains(user.Block()) || user.Op == ir.OpPhi && user.Block() == p.loop.Header:
				if chain[i] != next || user != phi && user.Block() == p.loop.Header {
					return false
				}
			case !slices.Contains(chain, user):
				chain = append(chain, user)
			}
		}
	}
	var op ir.Op
	for _, v := range chain[1:] {
		totals, at := 0, 0
		for i, arg := range v.Args() {
			if slices.Contains(chain, arg) {
				totals, at = totals+1, i
			}
		}
		switch step := reductionOp(v, at); {
		case v.Op == ir.OpPhi && totals == v.NumArgs(), v.Op == ir.OpSelect && totals == 2 && !slices.Contains(chain, v.Arg(0)):
		case totals == 1 && step != 0 && (op == 0 || op == step):
			op = step
		default:
			return false
		}
	}
	if op == 0 || !slices.Contains(chain, next) {
		return false
	}
	for _, v := range chain {
		p.reducing[v] = true
	}
	p.reductions[phi] = op
	return true
}

// findRecurrence recognizes a phi that is what some value was in the iteration before. Its vector is that
// value's, moved up by a lane, so whatever uses the phi must be able to wait until that has been computed.
func (p *plan) findRecurrence(phi *ir.Value) bool {
	_, previous := match.LoopOperands(p.loop, phi)
	if len(p.loop.Blocks) > 1 || p.loop.IsInvariant(previous) || previous.Op == ir.OpPhi || p.delayed[previous] {
		return false
	}
	for i, waiting := 0, []*ir.Value{phi}; i < len(waiting); i++ {
		for user := range waiting[i].Users() {
			switch {
			case user.Block() != p.loop.Header || slices.Contains(waiting, user):
			case user == previous || p.recurrences[user] || p.accessOf[user] != nil && user.ComesBefore(previous):
				return false
			case user.Op != ir.OpPhi && p.accessOf[user] == nil:
				p.delayed[user], waiting = true, append(waiting, user)
			case user.Op == ir.OpLoad:
				return false
			}
		}
	}
	p.recurrences[phi], p.delayed[phi] = true, true
	return true
}

// checkConditionalAccesses makes sure that every lane may do every load, and that conditional stores can be masked.
func (p *plan) checkConditionalAccesses() string {
	for _, a := range p.accesses {
		switch {
		case a.Op == ir.OpStore && a.isUniform():
			return "it stores to one place"
		case a.Op == ir.OpStore && !p.always[a.Block()] && a.direction() == 0:
			return "it stores conditionally, and not to consecutive elements"
		case a.Op == ir.OpStore && !p.always[a.Block()]:
			p.maxLanes = mostMaskedLanes
		case p.always[a.Block()] || analysis.IsSafeToLoad(a.Value) || a.isAffine && p.isWithinObject(a):
		case !slices.ContainsFunc(p.accesses, func(b *access) bool { return p.always[b.Block()] && b.Pointer() == a.Pointer() && b.size >= a.size }):
			return "a conditional load might trap"
		}
	}
	return ""
}

// inductionOf returns the evolution of v if its vector is best kept in a phi of its own.
func (p *plan) inductionOf(v *ir.Value) (analysis.Evolution, bool) {
	if v.Type.IsInt() && (v.Op == ir.OpTrunc || v.Op == ir.OpPhi && v.Block() == p.loop.Header) {
		return analysis.EvolutionOf(p.loop, v)
	}
	return analysis.Evolution{}, false
}

// markNeeded finds what the stores, the reductions and the code after the loop depend on.
func (p *plan) markNeeded() string {
	var work []*ir.Value
	need := func(v *ir.Value) {
		if !p.loop.IsInvariant(v) && !p.needed[v] {
			p.needed[v], work = true, append(work, v)
		}
	}
	for v := range loop.Instrs(p.loop) {
		if v.Op == ir.OpStore || p.reducing[v] || p.recurrences[v] {
			need(v)
		} else if v.Op == ir.OpCondBr && v.Block() != p.loop.Latch() {
			need(v.Arg(0))
		}
	}
	latch := p.loop.Latch()
	for phi := range latch.Succs()[match.ExitEdge(p.loop, latch)].Phis() {
		if _, affine := analysis.EvolutionOf(p.loop, phi.Incoming(latch)); !affine {
			need(phi.Incoming(latch))
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		_, isInduction := p.inductionOf(v)
		switch a := p.accessOf[v]; {
		case a != nil:
			if v.Op == ir.OpStore {
				need(v.Arg(0))
			}
			if !a.isAffine {
				need(a.gatherIndex(p.loop).Arg(1))
			}
		case !isLaneType(v.Type) || v.Op == ir.OpPhi && v.Block() == p.loop.Header && !isInduction && !p.reducing[v] && !p.recurrences[v] || v.Op != ir.OpPhi && !isLanewise(v.Op):
			return "it has an instruction that cannot be vectorized"
		case !isInduction:
			for _, arg := range v.Args() {
				if need(arg); !isLaneType(arg.Type) {
					return "it has an instruction that cannot be vectorized"
				}
			}
		}
	}
	return ""
}
