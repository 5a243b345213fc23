// Package builtin holds the table of built-in functions, and says what a call of each one means.
//
// Where it can, it spells a call out in ordinary operators, which then fold and are lowered like any others.
// The built-ins that stand for functions of the C library, such as __builtin_memcpy, are not its business.
package builtin

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Host is what built-ins need of the checker.
type Host interface {
	// Value reads an lvalue, and lets an array or function decay.
	Value(e ast.Expr) ast.Expr
	// Convert converts a value with no check; Pass does so as for an argument.
	Convert(e ast.Expr, t *types.Type) ast.Expr
	Pass(e ast.Expr, t *types.Type) ast.Expr

	// These check and build C's operators.
	Operate(n ast.Node, op token.Kind, x, y ast.Expr) ast.Expr
	Unary(op token.Token, x ast.Expr) ast.Expr
	Assign(op token.Token, target, x ast.Expr) ast.Expr
	Conditional(pos diag.Pos, cond, x, y ast.Expr) ast.Expr
	Comma(pos diag.Pos, x, y ast.Expr) ast.Expr
	Call(fn ast.Expr, args []ast.Expr, last diag.Pos) ast.Expr
	MeasureType(op token.Token, name ast.TypeName, last diag.Pos) ast.Expr

	// IntegerConstant returns the value of e, or reports that what it is must be an integer constant.
	IntegerConstant(e ast.Expr, what string) *ast.IntConst
	// Constants returns the evaluator for the code being read.
	Constants() eval.Evaluator

	// Function returns the function being defined, or nil.
	Function() *ast.Object
	// Symbol refers to a function or variable of the runtime, whatever the program has declared under its name.
	Symbol(n ast.Node, symbol string, t *types.Type) ast.Expr
}

// An Expander turns the calls of built-ins in one translation unit into expressions.
type Expander struct {
	Host
	rep              *diag.Reporter
	types            *types.Universe
	strictFlexArrays int // see [ast.Member.IsOpenEnded]

	void, boolean, integer, long, size *types.Type
}

// NewExpander returns an expander that reports to rep.
func NewExpander(host Host, u *types.Universe, strictFlexArrays int, rep *diag.Reporter) *Expander {
	return &Expander{
		Host: host, rep: rep, types: u, strictFlexArrays: strictFlexArrays,
		void: u.Basic(types.Void), boolean: u.Basic(types.Bool), integer: u.Basic(types.Int),
		long: u.Basic(types.Long), size: u.Basic(types.ULong),
	}
}

// invocation is a call whose arguments fit the signature. Its type is the signature's result.
type invocation struct {
	ast.Node
	name string
	op   ast.BuiltinOp
	args []ast.Expr
}

// Expand returns the meaning of a call of fn, whose type and arguments are as its signature says.
func (c *Expander) Expand(fn *Function, n ast.Node, args []ast.Expr) ast.Expr {
	return fn.expand(c, invocation{n, fn.Name, fn.op, args})
}

// plain implements a built-in that is just its operation.
func (c *Expander) plain(call invocation) ast.Expr {
	return c.operation(call.Node, call.op, call.args...)
}

func (c *Expander) operation(n ast.Node, op ast.BuiltinOp, args ...ast.Expr) ast.Expr {
	return c.fold(&ast.Builtin{Node: n, Op: op, Args: args})
}

func (c *Expander) fold(e ast.Expr) ast.Expr { return c.Constants().Fold(e) }

// cast gives x the type of n, as an explicit conversion does.
func (c *Expander) cast(n ast.Node, x ast.Expr) ast.Expr {
	if ast.IsConstant(x) && n.Typ.IsScalar() {
		return c.Constants().Convert(n, x)
	}
	return &ast.Convert{Node: n, X: x, Explicit: true}
}

// deref returns what the pointer value p points to.
func deref(n ast.Node, p ast.Expr) ast.Expr {
	n.Typ, n.Lvalue = p.Type().Elem, true
	return &ast.Deref{Node: n, X: p}
}

func (c *Expander) intConst(n ast.Node, v constant.Int) ast.Expr { return c.Constants().Integer(n, v) }

// small returns the constant v of type t, at the place of n.
func (c *Expander) small(n ast.Node, t *types.Type, v int64) ast.Expr {
	return c.intConst(ast.Typed(n, t), constant.Int64(v))
}

// constantIn returns the value of an argument that must be a constant from lowest to highest.
func (c *Expander) constantIn(arg ast.Expr, lowest, highest int64) int64 {
	known := c.IntegerConstant(arg, "argument of the builtin")
	if known == nil {
		return lowest
	}
	if n := known.Value.Int64(); known.Value.Fits(64, true) && lowest <= n && n <= highest {
		return n
	}
	c.reject(arg, "argument value %d is outside the valid range [%d, %d]", known.Value.Big(), lowest, highest)
	return lowest
}

// hasAtMost reports an error if call has more than n arguments.
func (c *Expander) hasAtMost(call invocation, n int) bool {
	if len(call.args) > n {
		c.reject(call.args[n], "too many arguments to function call, expected at most %d, have %d", n, len(call.args))
	}
	return len(call.args) <= n
}

func (c *Expander) bad(pos diag.Pos) ast.Expr {
	return &ast.Bad{Node: ast.Node{Typ: c.types.Basic(types.Invalid), Pos: pos, First: pos, Last: pos}}
}

// reject reports an error about e, unless it is bad already, and returns a bad expression.
func (c *Expander) reject(e ast.Expr, format string, args ...any) ast.Expr {
	if !ast.IsBad(e) {
		ast.Underline(c.rep.Errorf(e.Info().Pos, format, args...), e)
	}
	return c.bad(e.Info().Pos)
}
