package ipo

import (
	"cmp"
	"fmt"
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// PartialInline copies to a call the test by which its callee often returns at once:
//
//	r = walk(t);   =>   r = t == NULL ? 0 : walk(t);
//
// The test only computes and loads, and the call would have started with it. So the callee, which
// stays as it is, may repeat it. That costs a little, so it takes a reason to expect the early return:
// the weights of the branch, or a recursion that forks, most of whose calls are its leaves.
type PartialInline struct{}

const (
	// maxGuardSize is the size of the largest test that is copied, together with the result.
	maxGuardSize = 6
	// leastEarlyShare is the share of the calls from which the returns saved outweigh the tests repeated.
	leastEarlyShare = 0.4
)

func (PartialInline) Name() string { return "partial-inliner" }

func (PartialInline) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	var all []*ir.Value
	calls := map[*ir.Func][]*ir.Value{}
	for f := range m.Funcs() {
		for _, mention := range symbol.Mentions.Result(f, am.Function(f)) {
			if v := mention.User; mention.Index == 0 && v.Op == ir.OpCall && isDirectCall(v) && wantsSpeed(f) {
				all = append(all, v)
				calls[v.Callee()] = append(calls[v.Callee()], v)
			}
		}
	}
	chosen := map[*ir.Value]earlyExit{}
	for f := range m.Funcs() {
		if exit, found := earlyExitOf(f); found && calls[f] != nil {
			for _, call := range exit.worthwhile(calls[f], am.Function(f)) {
				chosen[call] = exit
			}
		}
	}
	// Backward through all the calls, whatever their callees, so that no split moves an instruction twice.
	for _, call := range slices.Backward(all) {
		exit, isChosen := chosen[call]
		if !isChosen {
			continue
		}
		caller := call.Block().Func
		am.Publish(func() any {
			return pass.Remark{Loc: call.Loc, Message: fmt.Sprintf("the early return of '%s' inlined into '%s'", exit.f.Name(), caller.Name())}
		})
		exit.copyTo(call)
		am.Function(caller).Invalidate(pass.PreserveNone())
	}
	am.Count("early returns inlined", len(chosen))
	return pass.PreserveIf(len(chosen) > 0, pass.Inner)
}

// An earlyExit is an edge of a function's first branch that leads straight to a return.
type earlyExit struct {
	f      *ir.Func
	edge   int
	result *ir.Value // a parameter, a constant or a value of the entry block; nil if there is none
}

func earlyExitOf(f *ir.Func) (e earlyExit, found bool) {
	entry, size := f.Entry(), 0
	isByVal := func(a ir.ParamAttrs) bool { return a.Flags&ir.ByVal != 0 }
	if entry.Terminator().Op != ir.OpCondBr || !isExact(f) || f.Has(ir.NoInline) || f.Type.Variadic || slices.ContainsFunc(f.Attrs.Params, isByVal) {
		return e, false
	}
	for v := entry.First(); v != entry.Terminator(); v = v.Next() {
		size += analysis.CodeSize(v)
		switch {
		case v.IsStaticAlloca() && !isUsedIn(v, entry):
		case size > maxGuardSize, !v.Op.IsPure() && (v.Op != ir.OpLoad || !v.IsSimple()):
			return e, false
		}
	}
	for edge, succ := range entry.Succs() {
		if ret := succ.FirstNonPhi(); ret.Op == ir.OpRet {
			e = earlyExit{f: f, edge: edge}
			if ret.NumArgs() > 0 {
				e.result = edit.OnEdge(ret.Arg(0), succ, entry.SuccSlot(edge))
			}
			return e, e.result == nil || e.result.Op != ir.OpAlloca
		}
	}
	return e, false
}

func isUsedIn(v *ir.Value, b *ir.Block) bool {
	return slices.ContainsFunc(slices.Collect(v.Users()), func(user *ir.Value) bool { return user.Block() == b })
}

// worthwhile returns those of calls that are to get the test.
func (e earlyExit) worthwhile(calls []*ir.Value, am *pass.FunctionAnalyses) []*ir.Value {
	odds, forks := edit.Odds(e.f.Entry().Terminator()), false
	var selfCalls int
	for _, call := range calls {
		if call.Block().Func == e.f {
			selfCalls++
			forks = selfCalls > 1 || forks || analysis.Loops.Result(e.f, am).LoopOf(call.Block()) != nil
		}
	}
	return slices.DeleteFunc(calls, func(call *ir.Value) bool {
		caller := call.Block().Func
		switch {
		case call.Has(ir.MustTail) || call.CallHas(ir.NoInline|ir.Cold) || !areCompiledAlike(caller, e.f):
			return true
		case odds == nil:
			return !forks || caller != e.f
		}
		return odds[e.edge] < leastEarlyShare || edit.IsProfiled(caller) && call.CallAttrs().Func&ir.Hot == 0
	})
}

// areCompiledAlike reports whether an instruction that is no call would mean the same, and be checked the same, in f and g.
func areCompiledAlike(f, g *ir.Func) bool {
	const meaning = match.Sanitizers | ir.NullPointerIsValid | ir.StrictFP
	return (f.Attrs.Func^g.Attrs.Func)&meaning == 0 && f.Attrs.Strings.Equal(g.Attrs.Strings)
}

func (e earlyExit) copyTo(call *ir.Value) {
	entry, head := e.f.Entry(), call.Block()
	slow := head.SplitBefore(call, "call")
	join := slow.SplitBefore(call.Next(), head.Name)
	twins := map[*ir.Value]*ir.Value{}
	for i, param := range e.f.Params {
		twins[param] = call.Arg(i + 1)
	}
	twinOf := func(v *ir.Value) *ir.Value { return cmp.Or(twins[v], v) }
	b, branch := edit.Reterminate(head), entry.Terminator()
	for v := entry.First(); v != branch; v = v.Next() {
		if v.Op == ir.OpAlloca {
			continue
		}
		args := v.AppendArgs(nil)
		for i, arg := range args {
			args[i] = twinOf(arg)
		}
		twins[v] = b.Like(v, v.Type, args...)
	}
	targets := [2]*ir.Block{slow, slow}
	targets[e.edge] = join
	b.CondBr(twinOf(branch.Arg(0)), targets[0], targets[1]).SetWeights(branch.Weights())
	if call.HasUses() {
		result := join.NewPhi(call.Type)
		call.ReplaceUses(result)
		result.SetIncoming(slow, call)
		result.SetIncoming(head, twinOf(e.result))
	}
}
