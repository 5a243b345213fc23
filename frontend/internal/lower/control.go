package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// control tracks where instructions go. After a jump there is no current block,
// and code is skipped until a label. An expression cannot be left half done, so
// what remains of one goes to an orphan block, which nothing leads to.
type control struct {
	current *ir.Block
	last    *ir.Block // in layout order
	orphan  *ir.Block

	breakTo, continueTo *target
	selection           *selection
	labelBlocks         []*ir.Block // by Label.Index
	computedGotos       []edge
}

// target is where a break or continue goes. Its block is made on first use.
type target struct {
	name     string
	block    *ir.Block
	cleanups int // how many are in force there
}

// edge is a block that has no terminator yet, and what it computed.
type edge struct {
	from  *ir.Block
	loc   ir.Loc
	value value
}

func (f *function) newTarget(name string) *target {
	return &target{name: name, cleanups: len(f.cleanups)}
}

func (f *function) blockOf(t *target) *ir.Block {
	if t.block == nil {
		t.block = f.fn.NewBlock(t.name)
	}
	return t.block
}

// isLive reports whether control can reach the current point.
func (f *function) isLive() bool {
	if f.current != nil && f.current == f.orphan && f.orphan.First() == nil {
		f.last, f.current = f.orphan.Prev(), nil
		f.orphan.Erase()
	}
	return f.current != nil
}

// start makes block the current one, and the next in layout order.
func (f *function) start(block *ir.Block) {
	if f.last != nil {
		block.MoveAfter(f.last)
	}
	f.current, f.last = block, block
	f.b.SetAtEnd(block)
}

// ensureBlock lets instructions be emitted even if they are never reached.
func (f *function) ensureBlock() {
	if f.current == nil {
		f.orphan = f.fn.NewBlock("dead")
		f.start(f.orphan)
	}
}

// unreachable ends the block in the middle of an expression.
func (f *function) unreachable() {
	f.b.Unreachable()
	f.current = nil
	f.ensureBlock()
}

// jump ends the block with a branch that the source only implies. If the block
// has nothing else, it belongs to no line, and a debugger does not stop there.
func (f *function) jump(to *ir.Block) {
	loc := f.b.Loc
	if f.isLive() && f.current.First() == nil {
		f.b.Loc = ir.Loc{Scope: loc.Scope}
	}
	f.goTo(to)
	f.b.Loc = loc
}

func (f *function) goTo(to *ir.Block) {
	if f.isLive() {
		f.b.Br(to)
		f.current = nil
	}
}

// enter falls through into a block that later code may also jump to.
func (f *function) enter(block *ir.Block) {
	f.jump(block)
	f.start(block)
}

// resume falls through into a block whose other predecessors are all known, and
// drops it if there are none. It reports whether control gets there.
func (f *function) resume(block *ir.Block) bool {
	if block == nil {
		return f.isLive()
	}
	if len(block.Preds()) == 0 {
		block.Erase()
		return f.isLive()
	}
	f.enter(block)
	return true
}

// suspend adds the current block to those that merge will join.
func (f *function) suspend(edges []edge, v value) []edge {
	if f.isLive() {
		edges = append(edges, edge{f.current, f.b.Loc, v})
		f.current = nil
	}
	return edges
}

// merge goes on from all the edges, of which there is at least one, and returns their value.
func (f *function) merge(name string, edges []edge) value {
	v := edges[0].value
	if len(edges) == 1 {
		f.current = edges[0].from
		f.b.SetAtEnd(f.current)
		return v
	}
	block, loc := f.fn.NewBlock(name), f.b.Loc
	for _, e := range edges {
		f.b.SetAtEnd(e.from)
		f.b.Loc = e.loc
		f.b.Br(block)
	}
	f.start(block)
	f.b.Loc = loc
	v.scalar = f.phi(edges, func(v value) *ir.Value { return v.scalar })
	v.imag = f.phi(edges, func(v value) *ir.Value { return v.imag })
	return v
}

func (f *function) phi(edges []edge, part func(value) *ir.Value) *ir.Value {
	first, differ := part(edges[0].value), false
	for _, e := range edges {
		differ = differ || part(e.value) != first
	}
	if !differ {
		return first
	}
	phi := f.b.Phi(first.Type)
	for i, e := range edges {
		phi.SetArg(i, part(e.value))
	}
	return phi
}

// likelihood is what __builtin_expect says of a condition.
type likelihood int8

const (
	unlikely likelihood = iota - 1
	unknown
	likely
)

// expectedWeight is how many times more often the expected way is taken; it is LLVM's figure.
const expectedWeight = 2000

// branch jumps to yes or no, as the scalar e is nonzero or zero.
func (f *function) branch(e ast.Expr, yes, no *ir.Block, hint likelihood) {
	if !f.isLive() {
		return
	}
	switch e := e.(type) {
	case *ast.Logical:
		f.branchLogical(e, yes, no, hint)
		return
	case *ast.Builtin:
		if expected, ok := expectation(e); ok {
			f.branch(e.Args[0], yes, no, expected)
			return
		}
	}
	if inner, negated := sameTruth(e); inner != nil {
		if negated {
			yes, no, hint = no, yes, -hint
		}
		f.branch(inner, yes, no, hint)
		return
	}
	f.branchOn(f.truth(e), yes, no, hint)
}

// expectation returns what e says of its first argument, if it is a __builtin_expect of a constant.
func expectation(e *ast.Builtin) (likelihood, bool) {
	if e.Op != ast.Expect {
		return unknown, false
	}
	expected, ok := e.Args[1].(*ast.IntConst)
	if ok && expected.Value.IsZero() {
		return unlikely, true
	}
	return likely, ok
}

// sameTruth returns an operand that is nonzero exactly when e is, or is not, or else nil.
func sameTruth(e ast.Expr) (operand ast.Expr, negated bool) {
	switch e := e.(type) {
	case *ast.Unary:
		if e.Op == token.Not {
			return e.X, true
		}
	case *ast.Convert:
		if from := e.X.Type(); from.IsInteger() && e.Typ.IsInteger() && (e.Typ.Kind == types.Bool || e.Typ.Bits() >= from.Bits()) {
			return e.X, false
		}
	case *ast.Compare:
		if zero, ok := e.Y.(*ast.IntConst); ok && zero.Value.IsZero() && (e.Op == token.Eq || e.Op == token.NotEq) {
			return e.X, e.Op == token.Eq
		}
	}
	return nil, false
}

func (f *function) branchLogical(e *ast.Logical, yes, no *ir.Block, hint likelihood) {
	var rest *ir.Block
	if e.Op == token.AndAnd {
		rest = f.fn.NewBlock("land.rhs")
		f.branch(e.X, rest, no, max(hint, unknown))
	} else {
		rest = f.fn.NewBlock("lor.rhs")
		f.branch(e.X, yes, rest, min(hint, unknown))
	}
	f.resume(rest)
	f.branch(e.Y, yes, no, hint)
}

func (f *function) branchOn(cond *ir.Value, yes, no *ir.Block, hint likelihood) {
	switch {
	case cond.IsOne():
		f.jump(yes)
	case cond.IsZero():
		f.jump(no)
	default:
		br := f.b.CondBr(cond, yes, no)
		if f.current = nil; hint == likely && f.Optimize {
			br.SetWeights([]uint32{expectedWeight, 1})
		} else if hint == unlikely && f.Optimize {
			br.SetWeights([]uint32{1, expectedWeight})
		}
	}
}

// choose evaluates one of two alternatives, as cond is true or false.
func (f *function) choose(cond *ir.Value, ifTrue, ifFalse func() value) value {
	yes, no := f.fn.NewBlock("cond.true"), f.fn.NewBlock("cond.false")
	f.branchOn(cond, yes, no, unknown)
	return f.alternatives(yes, no, ifTrue, ifFalse)
}

// alternatives fills the blocks that a branch has led to, and joins them.
func (f *function) alternatives(yes, no *ir.Block, ifTrue, ifFalse func() value) value {
	if len(yes.Preds())+len(no.Preds()) == 0 { // even in dead code, the expression needs a value
		f.ensureBlock()
		f.b.Br(yes)
		f.current = nil
	}
	var room [2]edge
	edges := room[:0]
	var v value
	if f.resume(yes) {
		v = ifTrue()
		edges = f.suspend(edges, v)
	}
	if f.resume(no) {
		v = ifFalse()
		edges = f.suspend(edges, v)
	}
	if len(edges) == 0 {
		f.ensureBlock()
		return v
	}
	return f.merge("cond.end", edges)
}

func (f *function) declareLabels() {
	f.labelBlocks = make([]*ir.Block, len(f.body.Labels))
	for _, label := range f.body.Labels {
		if label.AddressTaken {
			f.labels[label] = f.labelBlock(label)
			f.labels[label].Address()
		}
	}
}

func (f *function) labelBlock(label *ast.Label) *ir.Block {
	if f.labelBlocks[label.Index] == nil {
		f.labelBlocks[label.Index] = f.fn.NewBlock(label.Name)
	}
	return f.labelBlocks[label.Index]
}

// finishLabels sends all computed gotos through one indirect branch, which keeps
// the edges linear in number, and closes the labels of skipped statement expressions.
func (f *function) finishLabels() {
	if len(f.computedGotos) > 0 {
		address := f.merge("indirectgoto", f.computedGotos).scalar
		if len(f.computedGotos) == 1 {
			f.b.Loc = f.computedGotos[0].loc
		} else {
			f.b.Loc = ir.Loc{Scope: f.fn.Loc.Scope} // it belongs to no one line
		}
		br := f.b.IndirectBr(address)
		for _, label := range f.body.Labels {
			if label.AddressTaken {
				br.AddDestination(f.labelBlock(label))
			}
		}
	}
	for _, block := range f.labelBlocks {
		if block != nil && block.First() == nil {
			f.b.SetAtEnd(block)
			f.b.Unreachable()
		}
	}
}
