package builtin

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// shuffleSources returns two vectors of one type, or false.
func (c *Expander) shuffleSources(x, y ast.Expr) (_, _ ast.Expr, ok bool) {
	x, y = c.Value(x), c.Value(y)
	if ok = x.Type().Kind == types.Vector && types.Compatible(x.Type(), y.Type()); !ok {
		c.reject(x, "the sources of a shuffle must be vectors of one type (%s and %s invalid)", x.Type().Quoted(), y.Type().Quoted())
	}
	return x, y, ok
}

// shuffleVector checks clang's shuffle, whose lanes are constants.
func (c *Expander) shuffleVector(call invocation) ast.Expr {
	x, y, ok := c.shuffleSources(call.args[0], call.args[1])
	if !ok {
		return c.bad(call.Pos)
	}
	t, args := x.Type(), []ast.Expr{x, y}
	for _, index := range call.args[2:] {
		args = append(args, c.small(call.Node, c.integer, c.constantIn(index, -1, 2*t.Len-1)))
	}
	if lanes := int64(len(args) - 2); lanes&(lanes-1) != 0 {
		return c.reject(call.args[2], "the number of lanes of a shuffle must be a power of two")
	} else if lanes != t.Len {
		t = types.VectorOf(t.Elem, lanes)
	}
	return c.operation(ast.Typed(call.Node, t), call.op, args...)
}

// permute checks gcc's shuffle of one or two vectors, whose lanes are a vector.
func (c *Expander) permute(call invocation) ast.Expr {
	args := call.args
	if len(args) == 2 {
		only := ast.Share(c.Value(args[0]))
		args = []ast.Expr{only, only, args[1]}
	}
	x, y, ok := c.shuffleSources(args[0], args[1])
	if !ok || !c.hasAtMost(call, 3) {
		return c.bad(call.Pos)
	}
	mask := c.Value(args[2])
	if t := mask.Type(); t.Kind != types.Vector || !t.Elem.IsInteger() || t.Len != x.Type().Len {
		return c.reject(mask, "the mask of a shuffle must be an integer vector with as many lanes as its sources")
	}
	return c.operation(ast.Typed(call.Node, x.Type()), call.op, x, y, mask)
}

// A primitive is the IR's operation on floating, signed and unsigned lanes; 0 where there is none.
type primitive [3]ir.Op

func (p primitive) on(t *types.Type) ir.Op {
	switch lane := t.Lane(); {
	case t.Kind == types.Complex || !lane.IsReal() || lane.Kind == types.Bool:
		return 0
	case lane.IsFloat():
		return p[0]
	case lane.IsSigned():
		return p[1]
	}
	return p[2]
}

// primitives are the element-wise operations and reductions, by the ends of their names.
var primitives = map[string]primitive{
	"elementwise_abs": {ir.OpFAbs, ir.OpAbs},
	"elementwise_min": {ir.OpMinNum, ir.OpSMin, ir.OpUMin}, "elementwise_max": {ir.OpMaxNum, ir.OpSMax, ir.OpUMax},
	"elementwise_add_sat": {0, ir.OpSAddSat, ir.OpUAddSat}, "elementwise_sub_sat": {0, ir.OpSSubSat, ir.OpUSubSat},
	"elementwise_popcount": {0, ir.OpCtpop, ir.OpCtpop}, "elementwise_bitreverse": {0, ir.OpBitReverse, ir.OpBitReverse},
	"elementwise_fshl": {0, ir.OpFShl, ir.OpFShl}, "elementwise_fshr": {0, ir.OpFShr, ir.OpFShr},
	"elementwise_copysign": {ir.OpCopySign}, "elementwise_sqrt": {ir.OpSqrt}, "elementwise_fma": {ir.OpFMA},
	"elementwise_floor": {ir.OpFloor}, "elementwise_ceil": {ir.OpCeil}, "elementwise_trunc": {ir.OpFTrunc},
	"elementwise_rint": {ir.OpRint}, "elementwise_nearbyint": {ir.OpNearbyInt}, "elementwise_round": {ir.OpRound},

	"reduce_add": {0, ir.OpReduceAdd, ir.OpReduceAdd}, "reduce_mul": {0, ir.OpReduceMul, ir.OpReduceMul},
	"reduce_and": {0, ir.OpReduceAnd, ir.OpReduceAnd}, "reduce_or": {0, ir.OpReduceOr, ir.OpReduceOr},
	"reduce_xor": {0, ir.OpReduceXor, ir.OpReduceXor},
	"reduce_min": {0, ir.OpReduceSMin, ir.OpReduceUMin}, "reduce_max": {0, ir.OpReduceSMax, ir.OpReduceUMax},
}

// elementwise applies a primitive to scalars or vectors of one type.
func (c *Expander) elementwise(call invocation) ast.Expr {
	for i, arg := range call.args {
		call.args[i] = c.Value(arg)
	}
	t := call.args[0].Type()
	for _, arg := range call.args[1:] {
		if !types.Compatible(t, arg.Type()) {
			return c.reject(arg, "the arguments of '%s' must have one type (%s and %s invalid)", call.name, t.Quoted(), arg.Type().Quoted())
		}
	}
	op := primitives[strings.TrimPrefix(call.name, "__builtin_")].on(t)
	if op == 0 {
		return c.reject(call.args[0], "'%s' is not supported on type %s", call.name, t.Quoted())
	}
	return &ast.Builtin{Node: ast.Typed(call.Node, t), Op: ast.Primitive, Opcode: op, Args: call.args}
}

// reduce combines the lanes of a vector by a primitive.
func (c *Expander) reduce(call invocation) ast.Expr {
	if t := call.args[0].Type(); t.Kind != types.Vector {
		return c.reject(call.args[0], "the argument of '%s' must be a vector (%s invalid)", call.name, t.Quoted())
	}
	result := c.elementwise(call)
	result.Info().Typ = result.Type().Lane()
	return result
}
