// Package sccp is sparse conditional constant propagation (Wegman and Zadeck,
// "Constant Propagation with Conditional Branches", 1991), within a function and across a module.
package sccp

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/symbol"
)

// Local assumes that each value is a constant and each block dead until shown
// otherwise, and so finds constants that depend on themselves:
//
//	%x = phi i32 [ 1, %entry ], [ %y, %loop ]
//	%y = mul i32 %x, %x                          =>   %x and %y are 1
type Local struct {
	pass.Parallel
	pass.Idempotent
}

func (Local) Name() string { return "sccp" }

func (Local) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	var s solver
	fn := newFunction(f)
	s.callFromOutside(fn)
	s.solve()
	return fn.rewrite(&am.Analyses)
}

// Interprocedural is [Local] on a whole module. It follows arguments into the
// functions that only this module calls, and their results back out.
type Interprocedural struct{}

func (Interprocedural) Name() string { return "ipsccp" }

func (Interprocedural) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	s, uses := solver{functions: map[*ir.Func]*function{}}, symbol.Globals.Result(m, am)
	for f := range m.Funcs() {
		s.functions[f] = newFunction(f)
	}
	for f := range m.Funcs() {
		// The arguments are known only of a function that is used in no way but the calls in sight.
		if !uses.Of(&f.Global).AreCallsKnown() || f.Has(ir.OptNone|ir.Naked) {
			s.callFromOutside(s.functions[f])
		}
	}
	s.solve()
	changed := false
	for f := range m.Funcs() {
		if fn := s.functions[f]; fn.live[f.Entry().ID] && !f.Has(ir.OptNone) {
			preserved := fn.rewrite(&am.Analyses)
			am.Function(f).Invalidate(preserved)
			changed = changed || preserved.Changed()
		}
	}
	return pass.PreserveIf(changed, pass.Inner)
}

// A cell is what a value may be: nothing yet, one constant, or anything.
type cell struct {
	constant *ir.Value
	varies   bool
}

// meet widens c to include other, and reports whether it changed.
func (c *cell) meet(other cell) bool {
	switch {
	case c.varies || other == *c:
		return false
	case other.varies || c.rank() == defined && other.rank() == defined:
		*c = cell{varies: true}
	case other.rank() > c.rank():
		*c = other
	default:
		return false
	}
	return true
}

// The ranks of the cells that do not vary. Each may be replaced by any of a higher rank, but undef never by poison.
const (
	unreached = iota
	poison
	undef
	defined
)

func (c cell) rank() int {
	switch {
	case c.constant == nil:
		return unreached
	case c.constant.Op == ir.OpPoison:
		return poison
	case c.constant.Op == ir.OpUndef:
		return undef
	}
	return defined
}

type function struct {
	*ir.Func
	cells []cell // by ID
	live  []bool // by block ID
	// taken says, by block ID, which outgoing edges control may take: one's index plus 1, or allEdges.
	taken  []int32
	result cell
	// calls are those that can run, and callers the ones among them that get its result.
	calls   []*ir.Value
	callers []item
}

const allEdges = -1

func newFunction(f *ir.Func) *function {
	return &function{Func: f, cells: make([]cell, f.NumValues()), live: make([]bool, f.NumBlocks()), taken: make([]int32, f.NumBlocks())}
}

func (fn *function) cell(v *ir.Value) cell {
	if v.IsConst() {
		return cell{constant: v}
	}
	return fn.cells[v.ID]
}

func (fn *function) isTaken(from *ir.Block, edge int) bool {
	return fn.taken[from.ID] == allEdges || fn.taken[from.ID] == int32(edge+1)
}

// An item is a value whose cell has changed, or the first instruction of a block that has become live.
type item struct {
	fn *function
	v  *ir.Value
}

type solver struct {
	functions      map[*ir.Func]*function
	values, blocks []item
}

func (s *solver) callFromOutside(fn *function) {
	for _, param := range fn.Params {
		s.update(fn, param, cell{varies: true})
	}
	s.reach(fn, fn.Entry())
}

func (s *solver) reach(fn *function, b *ir.Block) {
	if !fn.live[b.ID] {
		fn.live[b.ID] = true
		s.blocks = append(s.blocks, item{fn, b.First()})
	}
}

func (s *solver) update(fn *function, v *ir.Value, c cell) {
	if fn.cells[v.ID].meet(c) && v.HasUses() {
		s.values = append(s.values, item{fn, v})
	}
}

func (s *solver) solve() {
	for len(s.blocks)+len(s.values) > 0 {
		for ; len(s.blocks) > 0; s.blocks = s.blocks[1:] {
			for fn, v := s.blocks[0].fn, s.blocks[0].v; v != nil; v = v.Next() {
				s.visit(fn, v, true)
			}
		}
		for len(s.values) > 0 {
			changed := s.values[len(s.values)-1]
			s.values = s.values[:len(s.values)-1]
			for use := range changed.v.Uses() {
				switch fn, user := changed.fn, use.User(); {
				case !fn.live[user.Block().ID]:
				case user.Op != ir.OpPhi:
					s.visit(fn, user, false)
				case fn.isTaken(use.Block(), user.Block().PredSlot(use.Index())):
					s.update(fn, user, fn.cell(changed.v))
				}
			}
		}
	}
}

func (s *solver) visit(fn *function, v *ir.Value, first bool) {
	switch {
	case v.Op == ir.OpPhi:
	case v.Op == ir.OpCall:
		s.visitCall(fn, v, first)
	case v.Op == ir.OpInvoke:
		s.visitCall(fn, v, first)
		s.visitBranch(fn, v)
	case v.Op == ir.OpRet:
		if v.NumArgs() > 0 && fn.result.meet(fn.cell(v.Arg(0))) {
			for _, caller := range fn.callers {
				s.update(caller.fn, caller.v, fn.result)
			}
		}
	case v.Op.IsTerminator():
		s.update(fn, v, cell{varies: true})
		s.visitBranch(fn, v)
	case v.Type != ir.Void && !fn.cells[v.ID].varies:
		s.update(fn, v, fn.evaluate(v))
	}
}

func (s *solver) visitCall(fn *function, call *ir.Value, first bool) {
	callee := s.functions[call.Callee()]
	if callee == nil || callee.Type != call.ElemType {
		s.update(fn, call, cell{varies: true})
		return
	}
	for i, param := range callee.Params {
		c := fn.cell(call.Arg(i + 1))
		if callee.Attrs.Param(i).Flags&ir.ByVal != 0 {
			c = cell{varies: true} // the parameter is the address of a copy
		}
		s.update(callee, param, c)
	}
	if !first {
		return
	}
	s.reach(callee, callee.Entry())
	callee.calls = append(callee.calls, call)
	// Only a static function's body is sure to be the one that runs, and a musttail call's result must be returned as it is.
	if callee.IsLocal() && !callee.Has(ir.Naked|ir.OptNone) && !call.Has(ir.MustTail) {
		callee.callers = append(callee.callers, item{fn, call})
		s.update(fn, call, callee.result)
	} else {
		s.update(fn, call, cell{varies: true})
	}
}

func (s *solver) visitBranch(fn *function, terminator *ir.Value) {
	b, taken := terminator.Block(), int32(allEdges)
	if terminator.Op == ir.OpCondBr || terminator.Op == ir.OpSwitch {
		cond := fn.cell(terminator.Arg(0))
		if cond == (cell{}) {
			return
		}
		if !cond.varies {
			if edge := edit.TakenEdge(terminator, cond.constant); edge >= 0 {
				taken = int32(edge + 1)
			}
		}
	}
	switch fn.taken[b.ID] {
	case taken, allEdges:
		return
	case 0:
		fn.taken[b.ID] = taken
	default:
		fn.taken[b.ID] = allEdges
	}
	for i, succ := range b.Succs() {
		if fn.isTaken(b, i) {
			s.reach(fn, succ)
			for phi := range succ.Phis() {
				s.update(fn, phi, fn.cell(phi.Arg(b.SuccSlot(i))))
			}
		}
	}
}

func (fn *function) evaluate(v *ir.Value) cell {
	var args [3]*ir.Value
	canFold := v.Op.IsPure() || v.Op.IsBinary() || v.Op == ir.OpLoad && v.IsSimple()
	if !canFold || v.NumArgs() > len(args) {
		return cell{varies: true}
	}
	if v.Op == ir.OpSelect && v.Arg(0).Type == ir.I1 {
		return choose(fn.cell(v.Arg(0)), fn.cell(v.Arg(1)), fn.cell(v.Arg(2)))
	}
	for i, arg := range v.Args() {
		c := fn.cell(arg)
		if c.constant == nil {
			return c
		}
		args[i] = c.constant
	}
	var result *ir.Value
	if v.Op == ir.OpLoad {
		result = edit.FoldLoad(v.Type, args[0])
	} else {
		result = v.FoldWith(args[:v.NumArgs()]...)
	}
	return cell{result, result == nil}
}

func choose(cond, x, y cell) cell {
	switch {
	case cond == cell{}:
		return cond
	case !cond.varies && cond.constant.IsOne():
		return x
	case !cond.varies && cond.constant.IsZero():
		return y
	}
	x.meet(y)
	return x
}

// rewrite replaces what turned out to be constant, and removes the blocks that that makes unreachable.
func (fn *function) rewrite(am *pass.Analyses) pass.Preserved {
	replaced := 0
	replace := func(v *ir.Value) {
		c, wasUsed := fn.cells[v.ID].constant, v.HasUses()
		if c == nil {
			return
		}
		v.ReplaceUses(c) // even with no use, a source variable may be bound to it
		if wasUsed {
			replaced++
		}
		if wasUsed && v.IsDead() {
			v.Erase()
		}
	}
	for _, param := range fn.Params {
		if param.Type == ir.Ptr && param.HasUses() && fn.cell(param).rank() == defined {
			fn.losesArgument()
		}
		replace(param)
	}
	for v := range fn.Instrs() {
		replace(v)
	}
	am.Count("values replaced by constants", replaced)
	folded := false
	for b := range fn.Blocks() {
		if fn.taken[b.ID] > 0 && edit.FoldBranch(b) {
			folded = true
		}
	}
	if folded {
		fn.RemoveUnreachable()
		return pass.PreserveNone()
	}
	return pass.PreserveIf(replaced > 0, analysis.CFG)
}

// losesArgument weakens what is said of a function that is about to name a variable in place of a pointer parameter.
// What it did to the memory of its arguments, it then does to other memory.
func (fn *function) losesArgument() {
	weaken := func(attrs ir.Attributes) ir.Attributes {
		if attrs.Memory&ir.NoArgRead == 0 {
			attrs.Memory &^= ir.NoOtherRead
		}
		if attrs.Memory&ir.NoArgWrite == 0 {
			attrs.Memory &^= ir.NoOtherWrite
		}
		return attrs
	}
	fn.Attrs = weaken(fn.Attrs)
	for _, call := range fn.calls {
		if !call.IsErased() && call.CallAttrs().Memory != 0 {
			call.SetCallAttrs(weaken(call.CallAttrs()))
		}
	}
}
