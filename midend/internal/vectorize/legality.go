package vectorize

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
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
	const notUnderstood = "its control flow is not understood"
	if l.Latch() == nil {
		return notUnderstood
	}
	spine, _ := loop.Spine(l)
	if !loop.IsAcyclic(l) || !loop.IsClosed(l) {
		return notUnderstood
	}
	// Only the latch's test is read for a count, so a loop that is tested elsewhere may well have one.
	if match.ExitEdge(l, l.Latch()) < 0 {
		isTest := func(b *ir.Block) bool { return match.ExitEdge(l, b) >= 0 }
		if isTest(l.Header) {
			return "it is tested at its top; loop-rotate moves the test to the bottom"
		}
		if slices.ContainsFunc(spine, isTest) {
			return "it is tested in its middle, and not at its bottom"
		}
	}
	p.facts = newFacts(spine)
	if !p.findCount(spine) {
		return "the number of iterations is not known on entry"
	}
	checks := []func() string{p.checkInstructions, p.checkSearch, p.checkPhis, p.checkConditionalAccesses, p.markNeeded, p.checkDependences, p.checkLifted}
	for _, check := range checks {
		if obstacle := check(); obstacle != "" {
			return obstacle
		}
	}
	p.findGroups()
	p.findShort()
	p.packFields()
	p.backward = p.mayGoBackward()
	return ""
}

// mayGoBackward reports whether the loop walks down all its arrays, and nothing depends on which lane does which iteration.
func (p *plan) mayGoBackward() bool {
	goesDown := func(a *access) bool { return a.direction() < 0 }
	goesElsewhere := func(a *access) bool { return !goesDown(a) && !a.isUniform() }
	return slices.ContainsFunc(p.accesses, goesDown) && !slices.ContainsFunc(p.accesses, goesElsewhere) && len(p.recurrences)+len(p.picks) == 0
}

const notVectorizable = "it has an instruction that cannot be vectorized"

// checkInstructions collects the accesses, and makes sure that nothing else has an effect. Every lane will run every block.
func (p *plan) checkInstructions() string {
	n := 0
	for v := range loop.Instrs(p.loop) {
		n++
		switch {
		case n > maxLoopInstrs || len(p.accesses) > maxAccesses:
			return "it is too large"
		case v.Op == ir.OpLoad || v.Op == ir.OpStore:
			if obstacle := p.addAccess(v); obstacle != "" {
				return obstacle
			}
		case v.Op.IsCall():
			return "it makes a call"
		case v.Op == ir.OpPhi, v.Op == ir.OpBr, v.Op == ir.OpCondBr, v.Op == ir.OpAssume, v.IsSpeculatable():
		case isDivision(v.Op) && p.always[v.Block()]:
			// It may trap, but only in an iteration that the loop would have come to.
		default:
			return notVectorizable
		}
	}
	return ""
}

func (p *plan) addAccess(v *ir.Value) string {
	if !v.IsSimple() || !isElementType(v.AccessType()) {
		return "a memory access is volatile, atomic or of an unsuitable type"
	}
	a := &access{Value: v, size: v.AccessType().Size(), position: len(p.accesses)}
	a.address, a.isAffine = analysis.EvolutionOf(p.loop, v.Pointer())
	if !a.isAffine {
		if a.gatherIndex(p.loop) == nil {
			return "an address is not understood"
		}
		p.assumeNoWrap(a)
	} else {
		p.assumeUnitStride(a)
	}
	p.accesses = append(p.accesses, a)
	p.accessOf[v] = a
	return ""
}

func isLaneType(t *ir.Type) bool {
	switch t {
	case ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Float, ir.Double, ir.Ptr:
		return true
	}
	return false
}

// isElementType reports whether a vector of t lies in memory as an array of t does. One of i1 is packed into bits.
func isElementType(t *ir.Type) bool { return isLaneType(t) && t != ir.I1 }

// hasVectorForm reports whether the instruction v can be done on vectors of its operands.
func hasVectorForm(v *ir.Value) bool {
	for _, arg := range v.Args() {
		if !isLaneType(arg.Type) {
			return false
		}
	}
	return isLanewise(v.Op) && isLaneType(v.Type)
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

// checkConditionalAccesses finds the accesses that not every lane may do, and makes sure that they can be masked.
func (p *plan) checkConditionalAccesses() string {
	for _, a := range p.accesses {
		switch isStore := a.Op == ir.OpStore; {
		case isStore && a.isUniform():
			return "it stores to one place"
		case p.always[a.Block()]:
		case isStore && a.direction() == 0:
			return "it stores conditionally, and not to consecutive elements"
		case isStore:
			a.isMasked = true
			if !p.hasMasked(a) {
				p.maxLanes = mostMaskedLanes
			}
		case analysis.IsSafeToLoad(a.Value) || p.isWithinObject(a) && !match.IsSanitized(a.Value) || p.isAlwaysAccessed(a):
		case p.hasMasked(a):
			a.isMasked = true
		default:
			return "a conditional load might trap"
		}
	}
	return ""
}

// maskedOp returns the operation that does the access in some lanes.
func (a *access) maskedOp() ir.Op {
	switch {
	case a.Op == ir.OpStore:
		return ir.OpMaskedStore
	case a.isAffine:
		return ir.OpMaskedLoad
	}
	return ir.OpGather
}

// hasMasked reports whether the machine has an instruction for that.
func (p *plan) hasMasked(a *access) bool {
	isIndexedLoad := a.Op == ir.OpLoad && !a.isAffine && a.gatherIndex(p.loop).ElemType.Size() == a.size
	return (a.direction() != 0 || isIndexedLoad) && p.target.HasLanewise(a.maskedOp(), ir.Vector(a.AccessType(), 2))
}

// isWithinObject reports whether an access stays inside one variable in every iteration.
func (p *plan) isWithinObject(a *access) bool {
	const maxTrips, maxOffset = 1 << 24, 1 << 32 // so that the extent cannot overflow
	last, known := p.count.Constant()
	if !known || last > maxTrips || a.direction() <= 0 {
		return false
	}
	start := a.address.Start
	if len(start.Terms) != 1 || start.Terms[0].Scale != 1 || start.Const < 0 || start.Const > maxOffset {
		return false
	}
	return analysis.IsDereferenceable(start.Terms[0].Value, start.Const+int64(last+1)*a.size, a.Align())
}

// isAlwaysAccessed reports whether every iteration touches the bytes of a conditional access anyway.
func (p *plan) isAlwaysAccessed(a *access) bool {
	return slices.ContainsFunc(p.accesses, func(other *access) bool {
		return p.always[other.Block()] && other.Pointer() == a.Pointer() && other.size >= a.size
	})
}

// inductionOf returns the evolution of v if its vector is best kept in a phi of its own.
func (p *plan) inductionOf(v *ir.Value) (analysis.Evolution, bool) {
	if v.Type.IsInt() && (v.Op == ir.OpTrunc || v.Op == ir.OpPhi && v.Block() == p.loop.Header) {
		return analysis.EvolutionOf(p.loop, v)
	}
	return analysis.Evolution{}, false
}

// markNeeded finds what must be computed for each lane, and makes sure that it can be. What only
// feeds an affine address or the exit test is not, and is left out of the vector loop.
func (p *plan) markNeeded() string {
	for work := p.results(); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if p.loop.IsInvariant(v) || p.needed[v] {
			continue
		}
		p.needed[v] = true
		inputs, ok := p.inputsOf(v)
		if !ok {
			return notVectorizable
		}
		work = append(work, inputs...)
	}
	return ""
}

// results returns the stores, the conditions of the masks, and the values that outlive an iteration but are no counters.
func (p *plan) results() (results []*ir.Value) {
	latch := p.loop.Latch()
	for v := range loop.Instrs(p.loop) {
		if v.Op == ir.OpStore || p.reducing[v] || p.recurrences[v] {
			results = append(results, v)
		} else if v.Op == ir.OpCondBr && v.Block() != latch {
			results = append(results, v.Arg(0))
		}
	}
	return append(results, p.survivors()...)
}

// survivors returns the values that are used after the loop's last iteration, but for counters.
func (p *plan) survivors() []*ir.Value {
	latch := p.loop.Latch()
	return slices.DeleteFunc(edit.PhiOperands(latch, match.ExitEdge(p.loop, latch)), func(v *ir.Value) bool {
		_, affine := analysis.EvolutionOf(p.loop, v)
		return affine
	})
}

// inputsOf returns the values whose lanes it takes to compute those of v, and whether that can be done.
func (p *plan) inputsOf(v *ir.Value) (inputs []*ir.Value, ok bool) {
	if a := p.accessOf[v]; a != nil {
		if v.Op == ir.OpStore {
			inputs = append(inputs, v.Arg(0))
		}
		if !a.isAffine {
			inputs = append(inputs, a.gatherIndex(p.loop).Arg(1))
		}
		return inputs, true
	}
	switch _, isInduction := p.inductionOf(v); {
	case p.picks[v] != nil:
		return p.picks[v].inputs(), isElementType(v.Type) || !p.picks[v].keepsValues
	case isInduction:
		return nil, isLaneType(v.Type)
	case v.Op != ir.OpPhi:
		return v.AppendArgs(nil), hasVectorForm(v)
	case v.Block() == p.loop.Header && !p.reducing[v] && !p.recurrences[v]:
		return nil, false // a pointer that steps
	}
	return v.AppendArgs(nil), isLaneType(v.Type)
}
