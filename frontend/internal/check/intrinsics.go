package check

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/intrinsic"
	"gocc/frontend/internal/types"
)

// intrinsicsMarker is a typedef that every header of intrinsics declares. Without one, their names mean nothing.
const intrinsicsMarker = "__gocc_intrinsics"

// intrinsicName is an intrinsic that is about to be called.
type intrinsicName struct {
	ast.Node
	function *intrinsic.Function
}

// intrinsicNamed returns the intrinsic that an undeclared name stands for, or nil.
func (c *Checker) intrinsicNamed(word string) *intrinsic.Function {
	if marker, _ := c.lookup(c.table.Intern(intrinsicsMarker)); marker == nil {
		return nil
	}
	return intrinsic.Lookup(word)
}

func (c *Checker) intrinsicType(t intrinsic.Type) *types.Type {
	switch {
	case t.Lanes > 0:
		return types.VectorOf(c.types.Basic(t.Kind), t.Lanes)
	case t.IsConst:
		return c.void.Qualified(types.Const).Pointer()
	case t.Kind == types.Pointer:
		return c.void.Pointer()
	}
	return c.types.Basic(t.Kind)
}

func (c *Checker) callIntrinsic(n ast.Node, fn *intrinsic.Function, args []ast.Expr) ast.Expr {
	params := fn.Parameters()
	if _, ok := c.checkArity(n, args, len(params), false); !ok {
		return c.Bad(n.Pos)
	}
	if missing := missingFeature(fn, c.currentProcessor()); missing != "" && c.fn != nil {
		c.rep.Errorf(n.Pos, "'%s' needs the target feature '%s', which '%s' lacks; give it a target attribute, or use -m%[2]s", fn.Name, missing, c.fn.object.Name)
		return c.Bad(n.Pos)
	}
	for i, param := range params {
		if param.Constants != nil {
			args[i] = c.immediate(args[i], fn.Name, param.Constants)
		}
		args[i] = c.assignable(args[i], c.intrinsicType(param), passing)
		if ast.IsBad(args[i]) {
			return args[i]
		}
	}
	return &ast.Builtin{Node: ast.Typed(n, c.intrinsicType(fn.Result())), Op: ast.Intrinsic, Name: fn.Name, Args: args}
}

func missingFeature(fn *intrinsic.Function, processor *ast.Processor) string {
	needed, alternative := fn.Needs()
	for _, feature := range needed {
		if !processor.Has(feature) && !processor.Has(alternative) {
			return feature
		}
	}
	return ""
}

// immediate returns the value of an argument that goes in an instruction.
func (c *Checker) immediate(arg ast.Expr, name string, allowed *intrinsic.Constants) ast.Expr {
	known := c.integerConstant(arg, "this argument of '"+name+"'")
	switch {
	case known == nil:
		return c.Bad(arg.Info().Pos)
	case allowed.Has(known.Value.Int64()):
		return known
	case allowed.Listed != nil:
		return c.reject(arg, "this argument of '%s' is %s, but must be one of %v", name, known.Value, allowed.Listed)
	}
	return c.reject(arg, "this argument of '%s' is %s, but must be from 0 to %d", name, known.Value, allowed.Most)
}

// defineIntrinsic defines the static function that an intrinsic is if its name is used other than to call it.
func (c *Checker) defineIntrinsic(name ast.Ident, fn *intrinsic.Function) *ast.Object {
	if object := c.linkedObject(name.Name); object != nil {
		return object
	}
	n := at(name.Pos, c.intrinsicType(fn.Result()))
	call, sig, body := &ast.Builtin{Node: n, Op: ast.Intrinsic, Name: fn.Name}, &types.Signature{Prototype: true}, &ast.Body{Float: c.floatMode}
	for i, param := range fn.Parameters() {
		if param.Constants != nil {
			c.rep.Errorf(name.Pos, "'%s' takes a constant, and must be called directly", fn.Name)
			return c.newObject(ast.Variable, name, c.invalid)
		}
		object := c.newObject(ast.Variable, ast.Ident{Pos: name.Pos}, c.intrinsicType(param))
		object.Flags, object.Index = ast.Automatic|ast.Parameter|ast.Defined, int32(i)
		sig.Params, body.Params = append(sig.Params, object.Type), append(body.Params, object)
		call.Args = append(call.Args, c.value(&ast.Ref{Node: ast.Node{Typ: object.Type, Pos: name.Pos, Lvalue: true}, Object: object}))
	}
	body.Type, body.Locals = types.FuncOf(n.Typ, sig), body.Params
	body.Block = &ast.Block{StmtNode: ast.StmtNode{Pos: name.Pos}, Stmts: []ast.Stmt{&ast.Return{StmtNode: ast.StmtNode{Pos: name.Pos}, Value: call}}}

	function := c.newLinked(ast.Function, name, body.Type, ast.Internal)
	function.Flags, function.Body = ast.Defined|ast.Inline, body
	if needed, _ := fn.Needs(); len(needed) > 0 {
		function.Edit().Processor = c.processor(name.Pos, "", "+"+strings.Join(needed, ",+"))
	}
	c.unit.Funcs = append(c.unit.Funcs, function)
	return function
}
