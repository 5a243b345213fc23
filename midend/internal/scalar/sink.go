package scalar

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// Sink moves an instruction that only one side of a branch needs to that side, so that the other does not pay for it.
type Sink struct{ pass.Parallel }

// maxSunkUses bounds the uses that are looked at for one instruction.
const maxSunkUses = 16

func (Sink) Name() string { return "sink" }

func (Sink) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	dom, moved := analysis.DomTree.Result(f, am), 0
	for _, b := range dom.Order {
		if len(b.Succs()) < 2 || b.Terminator().Op.IsCall() {
			continue
		}
		written := false
		for v := range b.Backward() {
			written = written || v.MayWrite()
			// A load may not pass a write. A volatile or atomic one counts as a write itself.
			canSink := v.Op.IsPure() || v.Op.IsBinary() || v.Op == ir.OpLoad && !written
			if !canSink || !v.HasUses() {
				continue
			}
			if target := onlySideUsing(dom, v); target != nil {
				v.MoveBefore(target.Start())
				moved++
			}
		}
	}
	am.Count("instructions sunk", moved)
	return pass.PreserveIf(moved > 0, analysis.CFG)
}

// onlySideUsing returns the successor of v's block, with no other way in, that dominates all uses of v, or nil.
func onlySideUsing(dom *analysis.Dominators, v *ir.Value) *ir.Block {
	b, first := v.Block(), v.FirstUse().Block()
	if first == b || len(b.Succs()) > maxSunkUses && dom.Idom(first) != b {
		return nil
	}
	target := first
	if dom.Idom(first) != b {
		i := slices.IndexFunc(b.Succs(), func(succ *ir.Block) bool { return dom.Dominates(succ, first) })
		if i < 0 {
			return nil
		}
		target = b.Succs()[i]
	}
	uses := 0
	for use := range v.Uses() {
		uses++
		if uses > maxSunkUses || !dom.Dominates(target, use.Block()) {
			return nil
		}
	}
	if len(target.Preds()) != 1 || target.Preds()[0] != b {
		return nil
	}
	return target
}
