package poolalloc

import "gocc/ir"

// A runtime declares, as they are needed, the functions of runtime/pool/pool.c.
type runtime struct {
	module *ir.Module
	// fallback is the descriptor for what has no pool of its own. It is the common pool, or with
	// an alignment of 0 one that passes every request on to malloc.
	fallback          *ir.Value
	fallbackAlignment int64
}

const (
	// mallocAlignment is what any object of malloc's may be assumed to have.
	mallocAlignment = 16
	// maxObjectSize is the runtime's MAX_SIZE. It passes larger requests on to malloc.
	maxObjectSize = 256
)

// descriptorType returns the type of struct pool: its alignment, then words that start as zeros.
func descriptorType() *ir.Type {
	const words = 129
	return ir.Struct(ir.I64, ir.Array(ir.I64, words))
}

func (r *runtime) call(b *ir.Builder, name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	var params []*ir.Type
	for _, arg := range args {
		params = append(params, arg.Type)
	}
	signature := ir.FuncType(result, params, false)
	g := r.module.Lookup("__gocc_pool_" + name)
	if g == nil {
		g = &r.module.NewFunc("__gocc_pool_"+name, signature).Global
	}
	return b.Call(signature, g.Address(), args...)
}

// newStatic returns a new pool that lasts as long as the program.
func (r *runtime) newStatic(alignment int64) *ir.Value {
	t := descriptorType()
	g := r.module.NewVar("pool", t)
	g.Linkage, g.DSOLocal, g.Align = ir.Internal, true, t.Align()
	g.Init = ir.ConstAggregate(t, ir.ConstInt(ir.I64, alignment), ir.Zero(t.Fields[1]))
	return g.Address()
}

// orFallback returns pool, unless that is nil.
func (r *runtime) orFallback(pool *ir.Value) *ir.Value {
	if pool != nil {
		return pool
	}
	if r.fallback == nil {
		r.fallback = r.newStatic(r.fallbackAlignment)
	}
	return r.fallback
}
