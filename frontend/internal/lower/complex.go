package lower

import (
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

func (v value) imagOrZero() *ir.Value {
	if v.imag == nil {
		return ir.Zero(v.scalar.Type)
	}
	return v.imag
}

// complexOperation computes (a+bi) op (c+di), where one operand may be real
// (C17 G.5). Infinities are left to libgcc.
func (f *function) complexOperation(op token.Kind, t *types.Type, x, y value) value {
	apply := func(op token.Kind, x, y *ir.Value) *ir.Value { return f.operate(op, t, x, y) }
	mul := func(x, y *ir.Value) *ir.Value { return apply(token.Star, x, y) }
	a, b, c, d := x.scalar, x.imag, y.scalar, y.imag
	exact := t.Elem.IsFloat() && !f.floatMode.LimitedRange
	switch additive := op == token.Plus || op == token.Minus; {
	case additive && d == nil:
		return value{scalar: apply(op, a, c), imag: b}
	case additive && b == nil && op == token.Minus:
		return value{scalar: apply(op, a, c), imag: f.negate(d, t)}
	case additive && b == nil:
		return value{scalar: apply(op, a, c), imag: d}
	case additive:
		return value{scalar: apply(op, a, c), imag: apply(op, b, d)}
	case d == nil:
		return value{scalar: apply(op, a, c), imag: apply(op, b, c)}
	case op == token.Star && b == nil:
		return value{scalar: mul(a, c), imag: mul(a, d)}
	case op == token.Star:
		product := value{scalar: apply(token.Minus, mul(a, c), mul(b, d)), imag: apply(token.Plus, mul(a, d), mul(b, c))}
		if !exact || f.floatFlags()&ir.NoNaNs != 0 {
			return product
		}
		recompute, keep := f.fn.NewBlock("complex.nan"), f.fn.NewBlock("complex.number")
		f.branchOn(f.quietCompare(ir.FUNO, product.scalar, product.imag), recompute, keep, unlikely)
		return f.alternatives(recompute, keep, func() value { return f.complexRoutine("__mul", t, x, y) }, func() value { return product })
	case exact:
		return f.complexRoutine("__div", t, x, y)
	}
	b = x.imagOrZero()
	norm := apply(token.Plus, mul(c, c), mul(d, d))
	return value{
		scalar: apply(op, apply(token.Plus, mul(a, c), mul(b, d)), norm),
		imag:   apply(op, apply(token.Minus, mul(b, c), mul(a, d)), norm),
	}
}

// complexModes end the names of libgcc's routines for each precision.
var complexModes = [...]string{types.Float: "sc3", types.Double: "dc3", types.LongDouble: "xc3", types.Float128: "tc3"}

func (f *function) complexRoutine(stem string, t *types.Type, x, y value) value {
	return f.callRuntime(stem+complexModes[t.Elem.Kind], t, x.scalar, x.imagOrZero(), y.scalar, y.imag)
}
