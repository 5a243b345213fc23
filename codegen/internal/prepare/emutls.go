package prepare

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
)

// LowerEmulatedTLS replaces each thread-local variable x by a descriptor, __emutls_v.x,
// from which libgcc finds or makes the running thread's copy.
type LowerEmulatedTLS struct{ pass.Required }

// Name implements [pass.Pass].
func (LowerEmulatedTLS) Name() string { return "lower-emutls" }

// Run implements [pass.Pass].
func (LowerEmulatedTLS) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	descriptors := map[*ir.Global]*ir.Global{}
	for _, g := range m.Globals() {
		if g.TLS != ir.NotThreadLocal {
			descriptors[g] = newDescriptor(m, g)
		}
	}
	for f := range m.Funcs() {
		for v := range f.Instrs() {
			for i, arg := range v.Args() {
				symbol, offset := arg, int64(0)
				if arg.Op == ir.OpAddress {
					symbol, offset = arg.Arg(0), arg.Offset()
				}
				if symbol.Op != ir.OpGlobal || descriptors[symbol.Global()] == nil {
					continue
				}
				b := ir.Before(v)
				if v.Op == ir.OpPhi {
					b.SetBefore(v.Block().Preds()[i].Terminator())
				}
				address := legalize.CallLibrary(b, "__emutls_get_address", ir.Attributes{Func: ir.NoUnwind}, ir.Ptr, descriptors[symbol.Global()].Address())
				v.SetArg(i, b.Cast(ir.OpPtrToInt, b.PtrAdd(0, address, offset), arg.Type))
			}
		}
	}
	m.MergeQueued()
	m.RemoveGlobals(func(g *ir.Global) bool { return descriptors[g] != nil })
	return pass.PreserveIf(len(descriptors) > 0)
}

func newDescriptor(m *ir.Module, g *ir.Global) *ir.Global {
	t := ir.Struct(ir.I64, ir.I64, ir.Ptr, ir.Ptr) // size, alignment, libgcc's own word, initial contents
	descriptor := m.NewVar("__emutls_v."+g.Name(), t)
	descriptor.Linkage, descriptor.Visibility, descriptor.DSOLocal, descriptor.Align = g.Linkage, g.Visibility, g.DSOLocal, t.Align()
	if g.IsDeclaration() {
		return descriptor
	}
	contents := ir.Zero(ir.Ptr)
	if !g.Init.IsZero() {
		template := m.NewVar("__emutls_t."+g.Name(), g.Type)
		template.Linkage, template.Constant, template.DSOLocal, template.Init = ir.Internal, true, true, g.Init
		contents = template.Address()
	}
	descriptor.Init = ir.ConstAggregate(t, ir.ConstInt(ir.I64, g.Type.Size()), ir.ConstInt(ir.I64, max(g.Align, g.Type.Align())), ir.Zero(ir.Ptr), contents)
	return descriptor
}
