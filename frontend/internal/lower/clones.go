package lower

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/ir"
)

// hasClones reports whether the symbol of a function stands for one of several bodies, which the loader chooses between.
func hasClones(object *ast.Object) bool {
	return len(object.Clones) > 0 && object.Body != nil && object.DefinesSymbol()
}

// defineClones lowers a function once for each processor, and returns the resolver that chooses.
func (u *unit) defineClones(object *ast.Object) *ir.Func {
	define := func(suffix string, processor *ast.Processor) *ir.Value {
		fn := u.newFunction(object, object.Symbol()+"."+suffix)
		fn.Linkage, fn.DSOLocal, fn.Section = ir.Internal, true, object.Section
		u.defineFunction(object, fn)
		if processor != nil {
			fn.Attrs.Strings = withProcessor(fn.Attrs.Strings, processor)
		}
		return fn.Address()
	}
	resolver := u.module.NewFunc(object.Symbol()+".resolver", ir.FuncType(ir.Ptr, nil, false))
	resolver.Linkage, resolver.DSOLocal, resolver.Attrs.Func = ir.Internal, true, ir.NoUnwind
	b := ir.AtEnd(resolver.NewBlock("entry"))
	// It may run before any constructor, libgcc's too.
	void := &signature{typ: ir.FuncType(ir.Void, nil, false)}
	b.Call(void.typ, u.runtime("__cpu_indicator_init", void))

	chosen := define("default", nil)
	for _, clone := range slices.Backward(object.Clones) {
		test := clone.Test
		word := b.Load(ir.I32, b.PtrAdd(0, u.runtimeArray(test.Array), 4*int64(test.Word)), 4)
		masked := b.Binary(ir.OpAnd, 0, word, ir.ConstInt(ir.I32, int64(test.Mask)))
		passes := b.Cmp(ir.EQ, masked, ir.ConstInt(ir.I32, int64(test.Want)))
		chosen = b.Select(passes, define(clone.Name, clone.Processor), chosen)
	}
	b.Ret(chosen)
	return resolver
}

// runtimeArray returns the address of an array in libgcc's archive, which each executable and library has a copy of.
func (u *unit) runtimeArray(name string) *ir.Value {
	if object := u.principal[name]; object != nil {
		return u.global(object).Address()
	}
	g := u.module.Lookup(name)
	if g == nil {
		g = u.module.NewVar(name, ir.Array(ir.I32, 0))
		g.DSOLocal = true
	}
	return g.Address()
}
