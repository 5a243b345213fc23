package check

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/builtin"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/libc"
)

// builtinName is a built-in function that is about to be called.
type builtinName struct {
	ast.Node
	function *builtin.Function
}

func (c *Checker) callBuiltin(n ast.Node, fn *builtin.Function, args []ast.Expr) ast.Expr {
	if fn.State == builtin.Refused {
		c.rep.Errorf(n.Pos, "builtin function '%s' is not supported", fn.Name)
		return c.Bad(n.Pos)
	}
	result, sig := c.signature(fn.Signature)
	if _, ok := c.checkArity(n, args, len(sig.Params), sig.Variadic); !ok {
		return c.Bad(n.Pos)
	}
	for i, arg := range args {
		if i < len(sig.Params) && sig.Params[i] != nil {
			args[i] = c.assignable(arg, sig.Params[i], passing)
		}
		if ast.IsBad(args[i]) {
			return args[i]
		}
	}
	return c.builtins.Expand(fn, ast.Typed(n, result), args)
}

// HasBuiltin answers __has_builtin.
func HasBuiltin(name string) bool {
	if fn := builtin.Lookup(name); fn != nil {
		return fn.State != builtin.Refused
	}
	return libc.Lookup(strings.TrimPrefix(name, "__builtin_")) != nil
}

// builtinHost is the checker as a [builtin.Host].
type builtinHost struct{ *Checker }

func (h builtinHost) Value(e ast.Expr) ast.Expr { return h.value(e) }

func (h builtinHost) Convert(e ast.Expr, t *types.Type) ast.Expr { return h.convert(e, t) }

func (h builtinHost) Pass(e ast.Expr, t *types.Type) ast.Expr { return h.assignable(e, t, passing) }

func (h builtinHost) Operate(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr {
	return h.operate(n, op, x, y)
}

func (h builtinHost) IntegerConstant(e ast.Expr, what string) *ast.IntConst {
	return h.integerConstant(e, what)
}

func (h builtinHost) Constants() eval.Evaluator { return h.evaluator(false) }

func (h builtinHost) Function() *ast.Object {
	if h.fn == nil {
		return nil
	}
	return h.fn.object
}

func (h builtinHost) Symbol(n ast.Node, symbol string, t *types.Type) ast.Expr {
	name := ast.Ident{Name: h.table.Intern("__builtin_" + symbol), Pos: n.Pos}
	object := h.linkedObject(name.Name)
	if object == nil {
		object = h.newLinked(ast.Variable, name, t, ast.External)
		object.Edit().AsmName = symbol
		if t.Kind == types.Func {
			object.Kind = ast.Function
		}
	}
	h.use(object, n.Pos)
	n.Typ, n.Lvalue = object.Type, object.Kind == ast.Variable
	return &ast.Ref{Node: n, Object: object}
}

// The rest of this file holds the built-ins that take a type, and so have a syntax of their own.

// VaArg checks __builtin_va_arg(list, name).
func (c *Checker) VaArg(n ast.Node, list ast.Expr, name ast.TypeName) ast.Expr {
	t := name.Type.Unqualified()
	if list.Info().Lvalue && types.Compatible(list.Type(), c.char.Pointer()) { // Microsoft's
		list = c.addressOf(*list.Info(), list)
	} else if list = c.value(list); list.Type().Kind != types.Pointer || list.Type().Elem.Record != c.types.VaList.Elem.Record {
		return c.reject(list, "first argument to 'va_arg' is of type %s and not 'va_list'", list.Type().Quoted())
	}
	if !c.requireComplete(name.Pos, t, "second argument to 'va_arg' is of incomplete type") {
		return c.Bad(n.Pos)
	}
	if t.Kind == types.Array {
		c.rep.Errorf(name.Pos, "second argument to 'va_arg' is of array type %s", t.Quoted())
		return c.Bad(n.Pos)
	}
	if promoted := c.argumentPromotion(t); promoted.Kind != t.Kind {
		c.rep.Warnf(name.Pos, "varargs", "%s is promoted to %s when passed through '...'", t.Quoted(), promoted.Quoted())
		return c.convert(&ast.Builtin{Node: ast.Typed(n, promoted), Op: ast.VaArg, Args: []ast.Expr{list}}, t)
	}
	return withBounds(name.Bounds, &ast.Builtin{Node: ast.Typed(n, t), Op: ast.VaArg, Args: []ast.Expr{list}})
}

// TypesCompatible checks __builtin_types_compatible_p(a, b).
func (c *Checker) TypesCompatible(n ast.Node, a, b ast.TypeName) ast.Expr {
	return c.intConst(ast.Typed(n, c.integer), constant.Bool(types.CompatibleUnqualified(a.Type, b.Type)))
}

// OffsetOf checks __builtin_offsetof(name, path).
func (c *Checker) OffsetOf(n ast.Node, name ast.TypeName, path []ast.Designator) ast.Expr {
	n.Typ = c.size
	offset, t := c.small(n, c.size, 0), name.Type
	for _, d := range path {
		switch {
		case t.Kind == types.Invalid:
			return c.Bad(n.Pos)
		case d.Index != nil && t.Kind == types.Array:
			index := c.value(d.Index)
			if !index.Type().IsInteger() {
				return c.reject(index, "array subscript is not an integer")
			}
			t = t.Elem
			offset = c.operate(n, token.Plus, offset, c.operate(n, token.Star, c.convert(index, c.size), c.small(n, c.size, t.Size())))
			continue
		case d.Index != nil || !t.IsRecord() || !t.IsComplete():
			c.rep.Errorf(d.Pos, "offsetof cannot select this part of type %s", t.Quoted())
			return c.Bad(n.Pos)
		}
		for anonymous := true; anonymous; {
			field := c.findMember(t, ast.Ident{Name: d.Field, Pos: d.Pos})
			if field == nil {
				return c.Bad(n.Pos)
			} else if field.IsBitField {
				c.rep.Errorf(d.Pos, "cannot compute offset of bit-field '%s'", field.Name)
			}
			offset, t, anonymous = c.operate(n, token.Plus, offset, c.small(n, c.size, field.Offset)), field.Type, field.IsAnonymous()
		}
	}
	return offset
}

// BitCast checks __builtin_bit_cast(name, x).
func (c *Checker) BitCast(n ast.Node, x ast.Expr, name ast.TypeName) ast.Expr {
	t := name.Type.Unqualified()
	if x = c.value(x); t.Kind == types.Array || !t.IsComplete() || !x.Type().IsComplete() || t.Size() != x.Type().Size() {
		return c.reject(x, "cannot reinterpret %s as %s", x.Type().Quoted(), t.Quoted())
	}
	return &ast.Builtin{Node: ast.Typed(n, t), Op: ast.BitCast, Args: []ast.Expr{x}}
}

// ConvertVector checks __builtin_convertvector(x, name), which converts lane by lane.
func (c *Checker) ConvertVector(n ast.Node, x ast.Expr, name ast.TypeName) ast.Expr {
	x = c.value(x)
	if from, to := x.Type(), name.Type; from.Kind != types.Vector || to.Kind != types.Vector || from.Len != to.Len {
		return c.reject(x, "cannot convert %s to %s: both must be vectors with the same number of lanes", from.Quoted(), to.Quoted())
	}
	return &ast.Builtin{Node: ast.Typed(n, name.Type.Unqualified()), Op: ast.ConvertVector, Args: []ast.Expr{x}}
}
