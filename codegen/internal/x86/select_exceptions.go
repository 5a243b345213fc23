package x86

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// emitInvoke ends a block with a call. It defines nothing: what it yields arrives on its edges, so
// that each value which the landing pad needs is in its place by the time of the call.
func (r *selector) emitInvoke(v *ir.Value) {
	c := r.callOf(v)
	if r.callOpcode(c, false) != CALL || r.needsMarkAfter(v) {
		pass.Fail(v.Loc, "a call that may throw to a landing pad cannot also be exempt from control-flow protection, or return twice under it")
	}
	inputs, assigner := r.callInputs(nil, c, false)
	clauses := r.Clauses(v.LandingPad(), func(g *ir.Global) mir.Ref { return r.relocation(g, "") })
	in := r.Add(INVOKE, max(assigner.widest, 8, widestIn(r.Parts(v.Type))), slices.Concat(inputs, clauses)...)
	// Whatever the callee's convention, the unwinder restores only what that of C keeps.
	in.Clobbers = r.clobberedByCall(c) | r.clobberedBy(&conventions[ir.CConvention])
	r.F.Frame.Calls = true
}

// receiveFromInvoke begins an edge of an invoke. The personality routine leaves an exception where a result of its type would be.
func (r *selector) receiveFromInvoke(invoke *ir.Value, to *ir.Block) {
	if pad := invoke.LandingPad(); to == pad.Block() {
		r.Add(mir.Entry, 8, r.appendResults(nil, pad)...)
		return
	}
	r.Add(mir.Entry, widestIn(r.Parts(invoke.Type)), r.appendResults(nil, invoke)...)
	r.finishResult(invoke)
}

// selectException selects v if it belongs to the handling of exceptions, and reports whether it does.
func (r *selector) selectException(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLandingPad: // its value has arrived on the edge
	case ir.OpTypeID:
		if !v.Arg(0).IsConst() {
			pass.Fail(v.Loc, "the operand of %s must be a constant", v.Op)
		}
		r.Bind(v, r.integer(r.TypeID(v.Arg(0)), 4))
	default:
		return false
	}
	return true
}
