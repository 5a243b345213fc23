package poolalloc

import (
	"slices"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/dsa"
)

// A frame is the pools of the function that is being rewritten.
type frame struct {
	*transformer
	f     *ir.Func
	graph *dsa.Graph
	pools map[*dsa.Node]*ir.Value
	owned []*ir.Value
}

func declareVariant(f *ir.Func, pools int) *ir.Func {
	params := append(slices.Clone(f.Type.Params), slices.Repeat([]*ir.Type{ir.Ptr}, pools)...)
	variant := f.Module().NewFunc(f.Name()+".pooled", ir.FuncType(f.Type.Result, params, false))
	variant.Linkage, variant.DSOLocal, variant.Loc = ir.Internal, true, f.Loc
	variant.Attrs = f.Attrs
	variant.Attrs.Memory = 0
	for i, param := range variant.Params {
		param.Name = "pool"
		if i < len(f.Params) {
			param.Name = f.Params[i].Name
		}
	}
	return variant
}

func (t *transformer) rewrite(f *ir.Func, g *dsa.Graph) {
	fr := frame{transformer: t, f: f, graph: g, pools: map[*dsa.Node]*ir.Value{}}
	// These slots stand for the parameters until the body has moved to the variant.
	var placeholders []*ir.Value
	for _, n := range t.params[g] {
		fr.pools[n] = ir.Before(f.Entry().First()).Alloca(ir.I8, 1)
		placeholders = append(placeholders, fr.pools[n])
	}
	f.Attrs.Memory = 0
	for _, v := range slices.Collect(f.Instrs()) {
		if v.Op.IsCall() {
			forgetEffects(v)
		}
		if v.Op == ir.OpCall {
			fr.rewriteCall(v)
		}
	}
	for b := range f.Blocks() {
		for _, pool := range fr.owned {
			if ret := b.Terminator(); ret.Op == ir.OpRet {
				t.call(ir.Before(ret), "destroy", ir.Void, pool)
			}
		}
	}
	owner := f
	if variant := t.variants[f]; variant != nil {
		t.moveBody(f, variant, placeholders)
		owner = variant
	}
	// Inlined, a descriptor could end up in every frame of a recursion that goes through a function pointer.
	if len(fr.owned) > 0 && !owner.Has(ir.AlwaysInline) {
		owner.Attrs.Func |= ir.NoInline
	}
}

// forgetEffects drops what a call claims about memory, if it may run this module's code.
// malloc's state was hidden from the program, but a descriptor is memory like any other.
func forgetEffects(call *ir.Value) {
	isElsewhere := call.Arg(0).Op == ir.OpInlineAsm || call.Callee() != nil && call.Callee().IsDeclaration()
	if attrs := call.CallAttrs(); attrs.Memory != 0 && !isElsewhere {
		attrs.Memory = 0
		call.SetCallAttrs(attrs)
	}
}

// poolOf returns the descriptor for n's objects, or nil if they have no pool of their own.
func (fr *frame) poolOf(n *dsa.Node) *ir.Value {
	switch {
	case fr.pools[n] != nil || !fr.decided[n]:
	case fr.isStatic(n):
		if fr.statics[n] == nil {
			fr.statics[n] = fr.newStatic(alignment(n))
		}
		return fr.statics[n]
	default:
		b := ir.Before(fr.f.Entry().First())
		b.Loc = fr.f.Loc
		pool := b.Alloca(descriptorType(), 8)
		fr.call(b, "create", ir.Void, pool, ir.ConstInt(ir.I64, alignment(n)))
		pool.Name = "pool"
		fr.pools[n] = pool
		fr.owned = append(fr.owned, pool)
	}
	return fr.pools[n]
}

// alignment returns what the objects of n need: malloc's 16 only if some access relies on it.
func alignment(n *dsa.Node) int64 {
	if n.Flags&dsa.Aligned != 0 {
		return mallocAlignment
	}
	return 8
}

func (fr *frame) rewriteCall(v *ir.Value) {
	b, args := ir.Before(v), v.AppendArgs(nil)[1:]
	var replacement *ir.Value
	switch name := analysis.LibraryCall(v); {
	case name == "free":
		replacement = fr.call(b, "free", ir.Void, args...)
	case allocates(v):
		// Even if the new object is not to be pooled, the old one of a realloc may be.
		n := fr.program.NodeOf(v)
		if pool := fr.poolOf(n); pool != nil || name == "realloc" || fr.mayShare(n) {
			replacement = fr.call(b, fr.entryPoint(name, v), ir.Ptr, append(args, fr.orFallback(pool))...)
		}
	case v.Has(ir.MustTail): // it cannot take more arguments, so its callee does without pools
	case fr.variants[v.Callee()] != nil && v.Callee().Type == v.ElemType:
		callee := fr.program.GraphOf(v.Callee())
		for _, n := range fr.params[callee] {
			if exported := fr.program.Exported(v); exported != nil {
				n = exported[slices.Index(callee.Exports, n)]
			}
			args = append(args, fr.orFallback(fr.poolOf(n)))
		}
		variant := fr.variants[v.Callee()]
		replacement = b.Call(variant.Type, variant.Address(), args...)
		replacement.SetCallAttrs(v.CallAttrs())
	}
	if replacement != nil {
		replacement.Name = v.Name
		v.Replace(replacement)
	}
}

// entryPoint returns the runtime's counterpart of an allocation function.
func (fr *frame) entryPoint(name string, call *ir.Value) string {
	switch n := fr.program.NodeOf(call); {
	case name == "malloc" && fr.decided[n] && n.Flags&dsa.Freed == 0:
		return "bump"
	case name == "memalign":
		return "aligned_alloc"
	}
	return name
}

// moveBody gives f's body to its variant. f stays for its other callers, and passes it no pools.
func (t *transformer) moveBody(f, variant *ir.Func, placeholders []*ir.Value) {
	cloner := ir.NewFuncCloner(f)
	for i, v := range slices.Concat(f.Params, placeholders) {
		cloner.Map(v, variant.Params[i])
	}
	entry := variant.NewBlock("entry")
	cloner.Clone(slices.Collect(f.Blocks()), entry)
	entry.Erase()
	cloner.CloneRecords(f, variant)
	f.DeleteBody()
	f.Loc = ir.Loc{}
	b := ir.AtEnd(f.NewBlock("entry"))
	noPools := slices.Repeat([]*ir.Value{t.orFallback(nil)}, len(placeholders))
	result := b.Call(variant.Type, variant.Address(), slices.Concat(f.Params, noPools)...)
	result.SetCallAttrs(ir.Attributes{Convention: f.Attrs.Convention, Result: f.Attrs.Result, Params: f.Attrs.Params})
	if result.Type == ir.Void {
		result = nil
	}
	b.Ret(result)
}
