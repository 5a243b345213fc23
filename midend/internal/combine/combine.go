// Package combine is instcombine, the peephole optimizer.
//
// Rewrites of pure expressions are in the .rules files; those that need a search,
// or touch memory, phis or branches, are plain Go. Together they keep the IR in one
// canonical form, which the other passes rely on: constants on the right, strict
// comparisons with constants, "x - c" as an add, and GEPs with one index each, the
// constant one last.
package combine

//go:generate go run gocc/ir/rulegen arithmetic.rules bitwise.rules cast.rules compare.rules select.rules float.rules address.rules

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/query"
)

// InstCombine replaces each instruction by a simpler one until none can be:
//
//	%a = add i32 %x, 1
//	%b = add i32 %a, 2   =>   %b = add i32 %x, 3
//
// It leaves the edges of the control-flow graph as they are.
type InstCombine struct {
	pass.Parallel
	pass.Idempotent
}

// rewritesPerValue bounds the work of one run, whatever the rules do to each other's results.
const rewritesPerValue = 16

func (InstCombine) Name() string { return "instcombine" }

type combiner struct {
	am      *pass.FunctionAnalyses
	dom     *analysis.Dominators
	builder ir.Builder
	work    []*ir.Value
	// state says, by ID, where an instruction is in the walk.
	state  []visitState
	budget int
}

type visitState uint8

const (
	ahead visitState = iota // the first walk has yet to come to it, or never will
	visited
	queued
)

func (InstCombine) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	limit := rewritesPerValue * (f.NumValues() + 1)
	r := &combiner{am: am, dom: analysis.DomTree.Result(f, am), state: make([]visitState, f.NumValues()), budget: limit}
	r.builder.Created = func(v *ir.Value) {
		r.state = append(r.state, make([]visitState, int(v.ID)+1-len(r.state))...)
		r.state[v.ID] = visited
		r.push(v)
	}
	for _, b := range r.dom.Order {
		for v := b.First(); v != nil; v = v.Next() {
			if v.IsErased() || r.state[v.ID] != ahead {
				continue
			}
			r.visit(v)
			for len(r.work) > 0 && r.budget > 0 {
				next := r.work[len(r.work)-1]
				r.work = r.work[:len(r.work)-1]
				r.visit(next)
			}
		}
	}
	am.Count("instructions rewritten or erased", limit-r.budget)
	if r.budget <= 0 {
		am.Count("runs that used up their budget", 1)
	}
	return pass.PreserveIf(r.budget != limit, analysis.CFG)
}

// count makes each rule a statistic of the pass.
func (r *combiner) count(rule string) { r.am.Count(rule, 1) }

func (r *combiner) push(v *ir.Value) {
	if v.IsInstr() && r.state[v.ID] == visited {
		r.state[v.ID] = queued
		r.work = append(r.work, v)
	}
}

func (r *combiner) pushUsers(v *ir.Value) {
	for user := range v.Users() {
		r.push(user)
	}
}

// release notes that v has lost a use, which may have left it dead or freed its last user to absorb it.
func (r *combiner) release(v *ir.Value) {
	if v.IsInstr() {
		if v.HasOneUse() {
			r.push(v.FirstUse().User())
		}
		if !v.HasUses() || v.Op == ir.OpPhi {
			r.push(v)
		}
	}
}

func (r *combiner) visit(v *ir.Value) {
	if v.IsErased() {
		return
	}
	r.state[v.ID] = visited
	if v.IsDead() {
		r.erase(v)
		return
	}
	r.builder.SetBefore(v)
	result := r.rewrite(v)
	if result == nil {
		return
	}
	r.budget--
	if v.IsErased() {
		return
	}
	r.pushUsers(v)
	if result == v {
		r.push(v)
		return
	}
	if result.IsInstr() && result.Name == "" {
		result.Name = v.Name
	}
	v.ReplaceUses(result)
	r.erase(v)
}

func (r *combiner) erase(v *ir.Value) {
	var room [4]*ir.Value
	args := v.AppendArgs(room[:0])
	v.Erase()
	r.budget--
	for _, arg := range args {
		r.release(arg)
	}
}

// remove erases v, which has no uses, and returns it as the result of a rewrite.
func (r *combiner) remove(v *ir.Value) *ir.Value {
	r.erase(v)
	return v
}

// withArg changes an operand of v, and returns v as the result of a rewrite.
func (r *combiner) withArg(v *ir.Value, i int, arg *ir.Value) *ir.Value {
	old := v.Arg(i)
	v.SetArg(i, arg)
	r.release(old)
	return v
}

// withFlags adds flags to v, and returns v as the result of a rewrite.
func (*combiner) withFlags(v *ir.Value, flags ir.Flags) *ir.Value {
	v.Flags |= flags
	return v
}

// rewrite returns what replaces v, v itself if it was changed or erased, or nil.
func (r *combiner) rewrite(v *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpBr, ir.OpRet, ir.OpLifetimeEnd:
		return nil
	case ir.OpPhi:
		return r.phi(v)
	case ir.OpLoad:
		return r.load(v)
	case ir.OpStore:
		return r.store(v)
	case ir.OpAlloca:
		return r.removeIfUnread(v)
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		return r.transfer(v)
	case ir.OpCall:
		return r.call(v)
	case ir.OpCondBr:
		return r.branch(v)
	case ir.OpSwitch:
		return r.switchOperand(v)
	case ir.OpAssume:
		if v.Arg(0).IsOne() {
			return r.remove(v)
		}
	case ir.OpInsertValue:
		if whole := reassembled(v); whole != nil {
			return whole
		}
	case ir.OpIsConstant, ir.OpObjectSize:
		return query.Settled(v)
	}
	if !v.Op.IsPure() && !v.Op.IsBinary() {
		return nil
	}
	if result := r.normalize(v); result != nil {
		return result
	}
	if result, ok := r.applyRules(v); ok {
		return result
	}
	if result := r.useKnownBits(v); result != nil {
		return result
	}
	return r.intoChoice(v)
}

func (r *combiner) applyRules(v *ir.Value) (*ir.Value, bool) {
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpFShl, ir.OpFShr, ir.OpBSwap:
		return r.bitwise(v)
	case ir.OpICmp:
		return r.compare(v)
	case ir.OpSelect, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpFreeze:
		return r.choice(v)
	case ir.OpGEP, ir.OpExtractValue, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return r.address(v)
	}
	switch {
	case v.Type.Scalar().IsFloat() && v.Op != ir.OpBitcast || v.Op == ir.OpFCmp:
		return r.float(v)
	case v.Op.IsCast():
		return r.cast(v)
	}
	return r.arithmetic(v)
}

// normalize folds constants, settles undefined operands, and moves a constant to the right.
func (r *combiner) normalize(v *ir.Value) *ir.Value {
	if folded := v.Fold(); folded != nil {
		return folded
	}
	compares := v.Op == ir.OpICmp || v.Op == ir.OpFCmp
	if !v.Op.IsBinary() && !v.Op.IsCommutative() && !compares {
		return nil
	}
	for i, arg := range v.Args() {
		switch arg.Op {
		case ir.OpPoison:
			return ir.Poison(v.Type)
		case ir.OpUndef:
			// Zero is one of its values, and a divisor that may be zero is undefined behaviour already.
			return r.withArg(v, i, ir.Zero(arg.Type))
		}
	}
	if (compares || v.Op.IsCommutative()) && v.Arg(0).IsConst() && !v.Arg(1).IsConst() {
		v.SwapArgs(0, 1)
		if compares {
			v.Pred = v.Pred.Swapped()
		}
		return v
	}
	return nil
}

// build makes the instructions in a rule's result.
func (r *combiner) build(op ir.Op, flags ir.Flags, pred ir.Pred, t *ir.Type, args ...*ir.Value) *ir.Value {
	switch {
	case op == ir.OpICmp || op == ir.OpFCmp:
		return r.builder.Cmp(pred, args[0], args[1])
	case op.IsCast() && args[0].Type == t:
		return args[0]
	}
	return r.builder.Emit(op, flags, t, args...)
}
