package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// A handler is what an invoke did about exceptions. The body that takes its place must do the same.
type handler struct {
	// pad is the invoke's landingpad. Nothing leads to it any longer.
	pad *ir.Value
	// exception is a phi in the code that followed pad.
	exception *ir.Value
}

// detachHandler makes a plain call of invoke, whose successors must be its own.
func detachHandler(invoke *ir.Value) handler {
	pad := invoke.LandingPad()
	for phi := range pad.Block().Phis() {
		phi.Replace(phi.Arg(0))
	}
	code := pad.Block().SplitBefore(pad.Next(), pad.Block().Name)
	exception := code.NewPhi(pad.Type)
	exception.Name, exception.Loc = pad.Name, pad.Loc
	pad.ReplaceUses(exception)
	invoke.ToCall()
	return handler{pad, exception}
}

// cover sends to the handler each exception that would leave the function from the inlined instructions.
func (h handler) cover(inlined []*ir.Value) {
	// Going backward means that splitting a block at a call never moves an instruction twice.
	for _, v := range slices.Backward(inlined) {
		switch {
		case v.Op == ir.OpLandingPad:
			h.extend(v)
		case v.Op == ir.OpResume:
			exception := v.Arg(0)
			h.enter(edit.Reterminate(v.Block()), exception)
		case v.Op == ir.OpCall && !v.CallHas(ir.NoUnwind) && v.Arg(0).Op != ir.OpInlineAsm:
			own := ir.AtEnd(h.pad.Block().Func.NewBlockAfter(h.pad.Block().Name, h.pad.Block()))
			own.Loc = h.pad.Loc
			v.ToInvoke(own.Block())
			h.enter(own, own.Like(h.pad, h.pad.Type, h.pad.AppendArgs(nil)...))
		}
	}
	h.pad.Block().Erase()
}

// extend adds the handler's clauses to an inlined landingpad. With no frame between the two, the unwinder has only the one to ask.
func (h handler) extend(inner *ir.Value) {
	clauses := inner.AppendArgs(nil)
	for _, clause := range h.pad.Args() {
		if !slices.Contains(clauses, clause) {
			clauses = append(clauses, clause)
		}
	}
	both := ir.Before(inner).Emit(ir.OpLandingPad, 0, inner.Type, clauses...)
	both.Name = inner.Name
	both.SetCleanup(inner.IsCleanup() || h.pad.IsCleanup())
	inner.Replace(both)
}

// enter ends a block with a branch to the handler's code.
func (h handler) enter(b *ir.Builder, exception *ir.Value) {
	b.Br(h.exception.Block())
	h.exception.SetIncoming(b.Block(), exception)
}

// canHandleFor reports whether the exceptions of callee's body can be dealt with in the place of call.
func canHandleFor(call *ir.Value) bool {
	outer, inner := call.Block().Func.Personality, call.Callee().Personality
	return outer == nil || inner == nil || outer == inner
}
