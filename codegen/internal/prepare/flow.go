package prepare

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// RemoveUnreachable erases the blocks that cannot run. The later passes may assume that there are none.
type RemoveUnreachable struct{ lowering }

// Name implements [pass.Pass].
func (RemoveUnreachable) Name() string { return "unreachableblockelim" }

// Run implements [pass.Pass].
func (RemoveUnreachable) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	return pass.PreserveIf(f.RemoveUnreachable())
}

// MergeIndirectBranches routes all computed gotos through one. No block can be put on
// their edges; but with one source, each target can have a block of its own before it,
// which takes over its address. Tail duplication undoes this after register allocation.
type MergeIndirectBranches struct{ lowering }

// Name implements [pass.Pass].
func (MergeIndirectBranches) Name() string { return "merge-indirectbr" }

// Run implements [pass.Pass].
func (MergeIndirectBranches) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var sources, targets []*ir.Block
	for b := range f.Blocks() {
		if b.Terminator().Op == ir.OpIndirectBr {
			sources, targets = append(sources, b), append(targets, b.Succs()...)
		}
	}
	if len(sources) < 2 {
		return pass.PreserveAll()
	}
	slices.SortFunc(targets, func(a, b *ir.Block) int { return int(a.ID - b.ID) })
	targets = slices.Compact(targets)
	// Each source keeps its branch until its values have been read; its edge to the hub is added last.
	hub := f.NewBlock("indirectgoto")
	for _, source := range sources {
		source.Terminator().AddDestination(hub)
	}
	address := hub.NewPhi(ir.Ptr)
	ir.AtEnd(hub).IndirectBr(address, targets...)
	for _, target := range targets {
		for phi := range target.Phis() {
			merged := hub.NewPhi(phi.Type)
			for i, source := range sources {
				if slot := target.PredIndex(source); slot >= 0 {
					merged.SetArg(i, phi.Arg(slot))
				}
			}
			phi.SetIncoming(hub, merged)
		}
	}
	for i, source := range sources {
		address.SetArg(i, source.Terminator().Arg(0))
	}
	for _, source := range sources {
		source.KeepSucc(len(source.Succs()) - 1)
	}
	return pass.PreserveNone()
}

// phiInputs remembers what the successors of a block get from it, while its terminator is rebuilt.
type phiInputs map[*ir.Block][]*ir.Value

func phiInputsOf(b *ir.Block) phiInputs {
	inputs := phiInputs{}
	for i, succ := range b.Succs() {
		if inputs[succ] == nil {
			for phi := range succ.Phis() {
				inputs[succ] = append(inputs[succ], phi.Arg(b.SuccSlot(i)))
			}
		}
	}
	return inputs
}

// restore gives the remembered values to the edges of a new terminator.
func (inputs phiInputs) restore(terminator *ir.Value) {
	b := terminator.Block()
	for i, succ := range b.Succs() {
		phi := succ.First()
		for _, value := range inputs[succ] {
			phi.SetArg(b.SuccSlot(i), value)
			phi = phi.Next()
		}
	}
}
