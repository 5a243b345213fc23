package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/match"
)

// MergeFunctions finds functions with the same body, and sends the calls of each to the first.
// Distinct functions must have distinct addresses (C17 6.5.9p6), so each of the others stays, as a call to the first.
type MergeFunctions struct{}

const (
	// minMergedSize is the size below which a body is no larger than the call that would replace it.
	minMergedSize = 4
	// maxLookalikes bounds the different functions of one shape that a new one is compared with.
	maxLookalikes = 16
)

func (MergeFunctions) Name() string { return "mergefunc" }

// A shape is what two functions must share before they are compared.
type shape struct {
	signature *ir.Type
	size      int
	hash      uint64
}

func shapeOf(f *ir.Func) shape {
	s := shape{signature: f.Type}
	for v := range f.Instrs() {
		s.size++
		s.hash = s.hash*31 + uint64(v.Op)
		for _, arg := range v.Args() {
			if arg.Op == ir.OpConstInt {
				s.hash = s.hash*31 + arg.Uint()
			}
		}
	}
	return s
}

func (MergeFunctions) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	survivor := findDuplicates(m)
	for f := range m.Funcs() {
		if survivor[f] != nil {
			forward(f, survivor[f])
		}
		for v := range f.Instrs() {
			// A call of a duplicate that may be replaced at load time must still go to the replacement.
			if isDirectCall(v) && survivor[v.Callee()] != nil && isOwnDefinition(v.Callee()) {
				v.SetArg(0, survivor[v.Callee()].Address())
			}
		}
	}
	am.Count("functions merged", len(survivor))
	return pass.PreserveIf(len(survivor) > 0)
}

// findDuplicates maps each function that has the same body as an earlier one to that.
func findDuplicates(m *ir.Module) map[*ir.Func]*ir.Func {
	originals, survivor := map[shape][]*ir.Func{}, map[*ir.Func]*ir.Func{}
	for f := range m.Funcs() {
		s := shapeOf(f)
		if s.size < minMergedSize || !canForward(f) {
			continue
		}
		i := slices.IndexFunc(originals[s], func(other *ir.Func) bool { return sameBody(f, other) })
		switch {
		case i >= 0:
			survivor[f] = originals[s][i]
		case isOwnDefinition(f) && len(originals[s]) < maxLookalikes:
			// Otherwise, replacing f would change every function that had been merged into it.
			originals[s] = append(originals[s], f)
		}
	}
	return survivor
}

// isOwnDefinition reports whether f's name stands for this very body, whatever else is linked or loaded.
func isOwnDefinition(f *ir.Func) bool {
	resolvesLocally := f.IsLocal() || f.DSOLocal || f.Visibility != ir.DefaultVisibility
	return resolvesLocally && isExact(f) && f.Comdat == ""
}

// canForward reports whether f would do the same if it called a copy of itself.
func canForward(f *ir.Func) bool {
	for v := range f.Instrs() {
		if v.Op == ir.OpReturnAddress || v.Op == ir.OpFrameAddress || v.Block().IsAddressTaken() {
			return false
		}
	}
	return isExact(f) && !f.Type.Variadic && !f.Has(ir.ReturnsTwice) && f.Section == ""
}

// sameBody compares two functions of one shape.
func sameBody(f, g *ir.Func) bool {
	if !f.Attrs.Equal(g.Attrs) || f.Personality != g.Personality {
		return false
	}
	twins, blocks := map[*ir.Value]*ir.Value{}, map[*ir.Block]*ir.Block{}
	for i, param := range f.Params {
		twins[param] = g.Params[i]
	}
	others := slices.Collect(g.Instrs())
	for i, v := range slices.Collect(f.Instrs()) {
		twins[v] = others[i]
		blocks[v.Block()] = others[i].Block()
	}
	sameBlocks := func(a, b []*ir.Block) bool {
		return slices.EqualFunc(a, b, func(x, y *ir.Block) bool { return blocks[x] == y })
	}
	for b := range f.Blocks() {
		// The order of the predecessors gives the phis' operands their meaning.
		if !sameBlocks(b.Succs(), blocks[b].Succs()) || !sameBlocks(b.Preds(), blocks[b].Preds()) {
			return false
		}
	}
	for v := range f.Instrs() {
		w := twins[v]
		if !v.SameOperation(w) || !samePromises(v, w) {
			return false
		}
		for i, arg := range v.Args() {
			if arg != w.Arg(i) && twins[arg] != w.Arg(i) {
				return false
			}
		}
	}
	return true
}

// samePromises compares what [ir.Value.SameOperation] leaves aside.
func samePromises(v, w *ir.Value) bool {
	if isCopy := v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove; isCopy && v.SourceAlign() != w.SourceAlign() {
		return false
	}
	return v.Flags == w.Flags && v.Align() == w.Align() && v.AliasTag() == w.AliasTag()
}

// forward replaces the body of f by a call to target.
func forward(f, target *ir.Func) {
	// A chain of guaranteed tail calls may be endless, so no link of it may leave a frame behind.
	mustJump := match.HasMustTailCall(f)
	f.DeleteBody()
	b := ir.AtEnd(f.NewBlock("entry"))
	b.Loc = f.Loc
	call := b.Call(f.Type, target.Address(), f.Params...)
	call.SetCallAttrs(ir.Attributes{Func: f.Attrs.Func & ir.StrictFP, Convention: f.Attrs.Convention, Result: f.Attrs.Result, Params: f.Attrs.Params})
	if mustJump {
		call.Flags = ir.MustTail
	} else if !slices.ContainsFunc(f.Attrs.Params, func(a ir.ParamAttrs) bool { return a.Flags&ir.ByVal != 0 }) {
		call.Flags = ir.Tail
	}
	if call.Type == ir.Void {
		call = nil
	}
	b.Ret(call)
}
