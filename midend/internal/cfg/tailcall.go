package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// TailCallElim turns self-recursion in tail position into a loop:
//
//	%r = call i32 @gcd(i32 %b, i32 %m)   =>   br label %tailrecurse
//	ret i32 %r
//
// One add or mul may follow the call; it is then done on the way down, into an
// accumulator. Other calls are marked as able to reuse the frame. A function whose
// stack slots escape is left alone: a callee may still point to them.
type TailCallElim struct{ pass.Parallel }

func (TailCallElim) Name() string { return "tailcallelim" }

// A recursion is a call whose result, after the optional operation, is returned.
type recursion struct{ call, operation *ir.Value }

func (TailCallElim) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	if disabled, _ := f.Attrs.Strings.Lookup("disable-tail-calls"); disabled == "true" {
		return pass.PreserveAll()
	}
	calls, ok := frameFreeCalls(f)
	if !ok {
		return pass.PreserveAll()
	}
	var recursions []recursion
	var op ir.Op
	marked, mayAccumulate := false, !match.HasMustTailCall(f) // whose result must be returned as it is
	for _, call := range calls {
		// There is one accumulator, so all must use the same operation.
		if r, ok := tailRecursion(call); ok && (r.operation == nil || mayAccumulate && (op == 0 || r.operation.Op == op)) {
			recursions = append(recursions, r)
			if r.operation != nil {
				op = r.operation.Op
			}
		}
		marked = marked || !call.Has(ir.Tail)
		call.Flags |= ir.Tail
	}
	if recursions == nil {
		return pass.PreserveIf(marked, analysis.CFG)
	}
	loopBack(f, recursions, op)
	am.Count("tail calls turned into loops", len(recursions))
	return pass.PreserveNone()
}

// frameFreeCalls returns the calls that cannot reach f's frame, unless any call might.
func frameFreeCalls(f *ir.Func) (calls []*ir.Value, ok bool) {
	borrowers := map[*ir.Value]bool{}
	staysLocal := func(slot *ir.Value) bool {
		return match.VisitPointerUses(slot, func(use *ir.Use) bool {
			if use.User().Op == ir.OpCall {
				borrowers[use.User()] = true
			}
			return !match.Escapes(use)
		})
	}
	if slices.ContainsFunc(f.Attrs.Params, func(a ir.ParamAttrs) bool { return a.Flags&ir.ByVal != 0 }) {
		return nil, false
	}
	for v := range f.Instrs() {
		switch {
		case v.Op == ir.OpAlloca && (!v.IsStaticAlloca() || !staysLocal(v)):
			return nil, false
		case v.Op == ir.OpVAStart, v.Op == ir.OpFrameAddress, v.Op == ir.OpReturnAddress:
			return nil, false // these give ways into the frame that are no slot's
		case v.Op.IsCall() && v.CallHas(ir.ReturnsTwice):
			return nil, false // a longjmp from any callee needs the frame
		case v.Op == ir.OpCall && v.Flags&(ir.NoTail|ir.MustTail) == 0 && v.Arg(0).Op != ir.OpInlineAsm:
			calls = append(calls, v)
		}
	}
	return slices.DeleteFunc(calls, func(call *ir.Value) bool { return borrowers[call] }), true
}

func tailRecursion(call *ir.Value) (r recursion, ok bool) {
	b := call.Block()
	if f := b.Func; call.Callee() != f || call.ElemType != f.Type || f.Type.Variadic || f.IsInterposable() {
		return r, false
	}
	r.call = call
	result := call
	for v := call.Next(); v != b.Terminator(); v = v.Next() {
		switch uses := slices.Contains(v.AppendArgs(nil), call); {
		case uses && (v.Op == ir.OpAdd || v.Op == ir.OpMul) && call.HasOneUse() && v.HasOneUse():
			r.operation, result = v, v
		case uses || !v.Op.IsPure() && v.Op != ir.OpLifetimeEnd:
			return r, false
		}
	}
	ret := b.Terminator()
	if succ := edit.OnlySucc(b); succ != nil {
		for ret = succ.FirstNonPhi(); ret.Op == ir.OpLifetimeEnd; {
			ret = ret.Next()
		}
	}
	switch {
	case ret.Op != ir.OpRet:
		return r, false
	case ret.NumArgs() == 0:
		return r, true
	case ret.Block() != b:
		return r, edit.OnEdge(ret.Arg(0), ret.Block(), b.SuccSlot(0)) == result
	}
	return r, ret.Arg(0) == result
}

func loopBack(f *ir.Func, recursions []recursion, op ir.Op) {
	entry := f.Entry()
	header := entry.SplitBefore(entry.First(), "tailrecurse")
	for v := range header.Instrs() {
		if v.Op == ir.OpAlloca {
			v.MoveBefore(entry.Terminator())
		}
	}
	for _, param := range slices.Backward(f.Params) {
		phi := header.NewPhi(param.Type)
		param.ReplaceUses(phi)
		phi.SetArg(0, param)
		phi.Name = param.Name
	}
	var accumulator *ir.Value
	if op != 0 {
		accumulator = header.NewPhi(f.Type.Result)
		accumulator.SetArg(0, ir.ConstInt(accumulator.Type, map[ir.Op]int64{ir.OpAdd: 0, ir.OpMul: 1}[op]))
	}
	for _, r := range recursions {
		b, operands := r.call.Block(), r.call.AppendArgs(nil)[1:]
		if r.operation != nil {
			r.operation.Unbind()
			r.call.Unbind()
			r.call.ReplaceUses(accumulator)
			r.operation.Flags = 0 // the terms are combined in the opposite order, which may overflow on the way
			operands = slices.Insert(operands, 0, r.operation)
		} else if accumulator != nil {
			operands = slices.Insert(operands, 0, accumulator)
		}
		edit.Reterminate(b).Br(header)
		edit.SetPhiOperands(b, 0, operands)
		r.call.Erase()
	}
	for b := range f.Blocks() {
		if ret := b.Terminator(); ret.Op == ir.OpRet && accumulator != nil {
			ret.SetArg(0, ir.Before(ret).Binary(op, 0, accumulator, ret.Arg(0)))
		}
	}
	f.RemoveUnreachable()
}
