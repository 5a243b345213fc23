package ipo

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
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
	seen, survivor := map[shape][]*ir.Func{}, map[*ir.Func]*ir.Func{}
	for f := range m.Funcs() {
		s := shapeOf(f)
		if !isExact(f) || f.Type.Variadic || f.Section != "" || s.size < minMergedSize {
			continue
		}
		if i := slices.IndexFunc(seen[s], func(other *ir.Func) bool { return sameBody(f, other) }); i >= 0 {
			survivor[f] = seen[s][i]
		} else if len(seen[s]) < maxLookalikes {
			seen[s] = append(seen[s], f)
		}
	}
	for f := range m.Funcs() {
		if survivor[f] != nil {
			forward(f, survivor[f])
		}
		for v := range f.Instrs() {
			if isDirectCall(v) && survivor[v.Callee()] != nil {
				v.SetArg(0, survivor[v.Callee()].Address())
			}
		}
	}
	am.Count("functions merged", len(survivor))
	return pass.PreserveIf(len(survivor) > 0)
}

// sameBody compares two functions of one shape.
func sameBody(f, g *ir.Func) bool {
	if !f.Attrs.Equal(g.Attrs) {
		return false
	}
	twins, blocks := map[*ir.Value]*ir.Value{}, map[*ir.Block]*ir.Block{}
	for i, param := range f.Params {
		twins[param] = g.Params[i]
	}
	others := slices.Collect(g.Instrs())
	for v := range f.Instrs() {
		twins[v], blocks[v.Block()], others = others[0], others[0].Block(), others[1:]
	}
	sameBlock := func(a, b *ir.Block) bool { return blocks[a] == b }
	for v := range f.Instrs() {
		w, b := twins[v], v.Block()
		if !v.SameOperation(w) || v.Flags != w.Flags || v.Align() != w.Align() || v.AliasTag() != w.AliasTag() || b.IsAddressTaken() ||
			(v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove) && v.SourceAlign() != w.SourceAlign() {
			return false
		}
		if v.Op.IsTerminator() && (!slices.EqualFunc(b.Succs(), w.Block().Succs(), sameBlock) || !slices.EqualFunc(b.Preds(), w.Block().Preds(), sameBlock)) {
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

// forward replaces the body of f by a call to target.
func forward(f, target *ir.Func) {
	f.DeleteBody()
	b := ir.AtEnd(f.NewBlock("entry"))
	b.Loc = f.Loc
	call := b.Call(f.Type, target.Address(), f.Params...)
	call.SetCallAttrs(ir.Attributes{Result: f.Attrs.Result, Params: f.Attrs.Params})
	if !slices.ContainsFunc(f.Attrs.Params, func(a ir.ParamAttrs) bool { return a.Flags&ir.ByVal != 0 }) {
		call.Flags = ir.Tail
	}
	if call.Type == ir.Void {
		call = nil
	}
	b.Ret(call)
}
