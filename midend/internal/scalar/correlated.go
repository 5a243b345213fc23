package scalar

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// CorrelatedPropagation uses the branches that lead to an instruction. It decides
// comparisons, and proves that arithmetic does not overflow or need a sign:
//
//	if (x > 0) { if (x >= 0) return x / 8; }   =>   if (x > 0) return x >> 3;
type CorrelatedPropagation struct{ pass.Parallel }

// maxFacts bounds the comparisons of one value that are consulted.
const maxFacts = 8

func (CorrelatedPropagation) Name() string { return "correlated-propagation" }

// A knowledge is what is known of a value at the present place. Its range has no width until that is set.
type knowledge struct {
	analysis.Range
	facts int32 // the latest, or 0
	edges int32 // of a phi that the walk has yet to reach: the incoming edges that Range covers
}

// A fact is a comparison whose outcome is known.
type fact struct {
	test    *ir.Value
	truth   bool
	earlier int32
}

type correlator struct {
	known   *scoped[knowledge] // by ID
	facts   []fact
	changed int
}

func (CorrelatedPropagation) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	dom, c := analysis.DomTree.Result(f, am), correlator{known: knowledgeTables.get(f.NumValues()), facts: make([]fact, 1)}
	defer knowledgeTables.put(c.known)
	for _, b := range dom.Preorder {
		c.known.enter(dom.Depth(b))
		if len(b.Preds()) == 1 {
			c.assumeEdge(b.Preds()[0], b.PredSlot(0))
		}
		for v := range b.Instrs() {
			c.visit(v)
		}
		for i, succ := range b.Succs() {
			if succ.HasPhis() && !dom.Dominates(succ, b) {
				c.feedPhis(b, i)
			}
		}
	}
	am.Count("instructions simplified", c.changed)
	return pass.PreserveIf(c.changed > 0, analysis.CFG)
}

func (c *correlator) tracks(v *ir.Value) bool { return !v.IsConst() && int(v.ID) < len(c.known.values) }

func isScalarInt(v *ir.Value) bool { return v.Type.IsInt() && v.Type.Bits <= 64 }

func (c *correlator) rangeOf(v *ir.Value) analysis.Range {
	if c.tracks(v) {
		if k := &c.known.values[v.ID]; k.Width != 0 && k.edges == 0 {
			return k.Range
		}
	} else if v.IsConst() {
		return analysis.RangeFrom(v, nil)
	}
	return analysis.FullRange(v.Type.Scalar().Bits)
}

func (c *correlator) assumeEdge(from *ir.Block, edge int) {
	switch terminator := from.Terminator(); {
	case terminator.Op == ir.OpCondBr:
		c.assume(terminator.Arg(0), edge == 0, 0)
	case terminator.Op == ir.OpSwitch && edge > 0 && isScalarInt(terminator.Arg(0)):
		c.narrow(terminator.Arg(0), analysis.RangeOf(terminator.Arg(edge)))
	}
}

func (c *correlator) assume(cond *ir.Value, truth bool, depth int) {
	if !cond.HasOneUse() {
		c.narrow(cond, analysis.RangeOf(ir.ConstBool(truth)))
	}
	if x, y, ok := match.Conjuncts(cond, truth); ok && depth < maxFacts/2 {
		c.assume(x, truth, depth+1)
		c.assume(y, truth, depth+1)
	}
	if cond.Op != ir.OpICmp && cond.Op != ir.OpFCmp {
		return
	}
	pred := cond.Pred
	if !truth {
		pred = pred.Inverse()
	}
	for i, x := range cond.Args() {
		if y := cond.Arg(1 - i); c.tracks(x) && (!x.HasOneUse() || x.Op == ir.OpAdd) {
			k := c.known.values[x.ID]
			c.facts = append(c.facts, fact{cond, truth, k.facts})
			k.facts = int32(len(c.facts) - 1)
			c.known.set(x.ID, k)
			if isScalarInt(x) {
				c.narrow(x, c.rangeOf(x).Where(pred, c.rangeOf(y)))
			}
		}
		pred = pred.Swapped()
	}
}

// narrow notes that v lies in r, and what that says of the value that v is computed from.
func (c *correlator) narrow(v *ir.Value, r analysis.Range) {
	r = r.Intersect(c.rangeOf(v))
	if !c.tracks(v) || r.IsEmpty() {
		return
	}
	k := c.known.values[v.ID]
	k.Range = r
	c.known.set(v.ID, k)
	if v.Op == ir.OpAdd && v.Arg(1).Op == ir.OpConstInt && v.Arg(0).Op != ir.OpAdd {
		before, _ := analysis.ArithmeticRange(ir.OpSub, 0, r, c.rangeOf(v.Arg(1)))
		c.narrow(v.Arg(0), before)
	}
}

// feedPhis widens the ranges of the phis at the end of an edge by what they get along it.
func (c *correlator) feedPhis(b *ir.Block, edge int) {
	mark := len(c.known.undo)
	c.assumeEdge(b, edge)
	var room [8]analysis.Range
	incoming := room[:0]
	for phi := range b.Succs()[edge].Phis() {
		if isScalarInt(phi) {
			incoming = append(incoming, c.rangeOf(phi.Arg(b.SuccSlot(edge))))
		}
	}
	c.known.rollBack(mark)
	for phi := range b.Succs()[edge].Phis() {
		if k := &c.known.values[phi.ID]; isScalarInt(phi) {
			if k.edges > 0 {
				incoming[0] = incoming[0].Union(k.Range)
			}
			k.Range = incoming[0]
			k.edges++
			incoming = incoming[1:]
		}
	}
}

func (c *correlator) visit(v *ir.Value) {
	if v.Op == ir.OpPhi {
		if k := &c.known.values[v.ID]; isScalarInt(v) {
			if int(k.edges) != v.NumArgs() { // a back edge, or another that the walk has yet to take, may bring anything
				k.Range = analysis.RangeOf(v)
			}
			k.edges = 0
		}
		return
	}
	for i, arg := range v.Args() {
		// A constant is no better than a register as something to store or pass on.
		if c.tracks(arg) && isScalarInt(arg) && (v.Op.IsPure() || v.Op.IsBinary() || v.Op.IsTerminator() && v.Op != ir.OpRet) {
			if r := c.rangeOf(arg); r.Min == r.Max {
				v.SetArg(i, ir.ConstInt(arg.Type, r.Min))
				c.changed++
			}
		}
	}
	switch {
	case v.Op == ir.OpAssume:
		c.assume(v.Arg(0), true, 0)
	case isScalarInt(v) && v.Op != ir.OpLoad:
		r := analysis.RangeFrom(v, c.rangeOf)
		if simpler := c.simplify(v); simpler != nil {
			v.Replace(simpler)
			if simpler.IsInstr() && simpler.Name == "" {
				simpler.Name = v.Name
			}
			c.changed++
			return
		}
		c.known.values[v.ID].Range = r
	}
}

var (
	unsignedForm = map[ir.Op]ir.Op{ir.OpSDiv: ir.OpUDiv, ir.OpSRem: ir.OpURem, ir.OpAShr: ir.OpLShr}
	// picksFirst gives the order of its operands under which a minimum or maximum is the first.
	picksFirst = map[ir.Op]ir.Pred{ir.OpSMin: ir.SLE, ir.OpSMax: ir.SGE, ir.OpUMin: ir.ULE, ir.OpUMax: ir.UGE}
)

// simplify returns what can replace v, or nil. It may instead add flags to v, or make it unsigned.
// If v is later hoisted to where the facts do not hold, it is wrong or poison only where nothing uses it.
func (c *correlator) simplify(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		if result, ok := c.decide(v.Pred, v.Arg(0), v.Arg(1)); ok {
			return ir.ConstBool(result)
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		_, proved := analysis.ArithmeticRange(v.Op, 0, c.rangeOf(v.Arg(0)), c.rangeOf(v.Arg(1)))
		c.addFlags(v, proved)
	case ir.OpZExt, ir.OpSExt:
		if c.rangeOf(v.Arg(0)).Min >= 0 {
			c.addFlags(v, ir.NNeg)
			v.Op = ir.OpZExt
		}
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr:
		if c.rangeOf(v.Arg(0)).Min >= 0 && (v.Op == ir.OpAShr || c.rangeOf(v.Arg(1)).Min >= 0) {
			v.Op = unsignedForm[v.Op]
			c.changed++
		}
	case ir.OpURem:
		if c.rangeOf(v.Arg(0)).Always(ir.ULT, c.rangeOf(v.Arg(1))) {
			return v.Arg(0)
		}
	case ir.OpAnd:
		mask := v.Arg(1)
		isLowBits := mask.Op == ir.OpConstInt && mask.Uint()&(mask.Uint()+1) == 0
		if isLowBits && c.rangeOf(v.Arg(0)).UMax <= mask.Uint() {
			return v.Arg(0)
		}
	case ir.OpAbs:
		if c.rangeOf(v.Arg(0)).Min >= 0 {
			return v.Arg(0)
		}
	case ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
		for i, x := range v.Args() {
			if result, ok := c.decide(picksFirst[v.Op], x, v.Arg(1-i)); ok && result {
				return x
			}
		}
	}
	return nil
}

func (c *correlator) addFlags(v *ir.Value, flags ir.Flags) {
	if !v.Has(flags) {
		v.Flags |= flags
		c.changed++
	}
}

func (c *correlator) decide(pred ir.Pred, x, y *ir.Value) (result, ok bool) {
	if isScalarInt(x) {
		r, s := c.rangeOf(x), c.rangeOf(y)
		result = r.Always(pred, s)
		if result || r.Always(pred.Inverse(), s) {
			return result, true
		}
	}
	if c.tracks(x) {
		for f, n := c.known.values[x.ID].facts, 0; f != 0 && n < maxFacts; f, n = c.facts[f].earlier, n+1 {
			if result, ok := analysis.Implies(c.facts[f].test, c.facts[f].truth, pred, x, y); ok {
				return result, true
			}
		}
	}
	return false, false
}
