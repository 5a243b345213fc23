package builtin

import (
	"math"
	"path"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// firstArgument implements a hint that is not acted on.
func (c *Expander) firstArgument(call invocation) ast.Expr {
	result := c.cast(call.Node, call.args[0])
	for _, arg := range call.args[1:] {
		if arg = c.Value(arg); ast.HasSideEffects(arg) {
			result = &ast.Comma{Node: call.Node, X: arg, Y: result}
		}
	}
	return result
}

func (c *Expander) vaStart(call invocation) ast.Expr {
	fn := c.Function()
	if fn == nil || !fn.Body.Type.Sig.Variadic {
		return c.reject(call.args[0], "'va_start' used in a function with fixed arguments")
	}
	if isMicrosoft := fn.Type.Sig.Convention == ir.Win64Convention; isMicrosoft != (call.name == "__builtin_ms_va_start") {
		return c.reject(call.args[0], "'%s' does not suit the calling convention of '%s'", call.name, fn.Name)
	}
	// C23's <stdarg.h> passes a constant in place of the parameter.
	if params := fn.Body.Params; len(call.args) > 1 && len(params) > 0 && !ast.IsConstant(call.args[1]) && ast.NamedObject(call.args[1]) != params[len(params)-1] {
		c.rep.Warnf(call.args[1].Info().Pos, "varargs", "second argument to 'va_start' is not the last named parameter")
	}
	return c.operation(call.Node, call.op, call.args[0])
}

// Under Microsoft's convention, a list of arguments is a char * to the next one.
func (c *Expander) msVaStart(call invocation) ast.Expr {
	call.args[0] = c.Pass(c.addressOf(call), c.types.Basic(types.Char).Pointer().Pointer())
	return c.vaStart(call)
}

func (c *Expander) msVaCopy(call invocation) ast.Expr {
	return c.Convert(c.Assign(token.Token{Kind: token.Assign, Pos: call.Pos}, call.args[0], call.args[1]), c.void)
}

// setJump promises more than setjmp does: every local variable keeps its latest value.
func (c *Expander) setJump(call invocation) ast.Expr {
	if fn := c.Function(); fn != nil {
		fn.Flags |= ast.LocalsInMemory
	}
	return c.plain(call)
}

// trap stops the program, and has no use for the words that it may be given for a debugger.
func (c *Expander) trap(call invocation) ast.Expr { return c.operation(call.Node, ast.Trap) }

// ignore implements a promise that is not acted on.
func (c *Expander) ignore(call invocation) ast.Expr {
	call.args = append([]ast.Expr{c.small(call.Node, c.integer, 0)}, call.args...)
	return c.firstArgument(call)
}

func (c *Expander) addressOf(call invocation) ast.Expr {
	return c.Unary(token.Token{Kind: token.Amp, Pos: call.Pos}, call.args[0])
}

// loadThrough is *p.
func (c *Expander) loadThrough(call invocation) ast.Expr {
	return c.Value(c.Unary(token.Token{Kind: token.Star, Pos: call.Pos}, call.args[0]))
}

// storeThrough is *p = x, for the arguments x and p.
func (c *Expander) storeThrough(call invocation) ast.Expr {
	target := c.Unary(token.Token{Kind: token.Star, Pos: call.Pos}, call.args[1])
	return c.Convert(c.Assign(token.Token{Kind: token.Assign, Pos: call.Pos}, target, call.args[0]), c.void)
}

// powerOfInteger calls libgcc.
func (c *Expander) powerOfInteger(call invocation) ast.Expr {
	mode := map[types.Kind]string{types.Float: "sf", types.Double: "df", types.LongDouble: "xf"}[call.Typ.Kind]
	return c.callSymbol(call, "__powi"+mode+"2")
}

// callSymbol passes the arguments of call on to a routine of the system's runtime.
func (c *Expander) callSymbol(call invocation, symbol string) ast.Expr {
	sig := &types.Signature{Prototype: true}
	for _, arg := range call.args {
		sig.Params = append(sig.Params, arg.Type())
	}
	return c.Call(c.Symbol(call.Node, symbol, types.FuncOf(call.Typ, sig)), call.args, call.Last)
}

func (c *Expander) allocaWithAlign(call invocation) ast.Expr {
	const mostBits = 1 << 31
	bits := c.constantIn(call.args[1], 8, mostBits)
	if bits&(bits-1) != 0 {
		return c.reject(call.args[1], "requested alignment is not a power of 2")
	}
	return c.operation(call.Node, call.op, call.args[0], c.small(call.Node, c.size, bits))
}

func (c *Expander) inlineMemory(call invocation) ast.Expr {
	size := c.IntegerConstant(call.args[2], "size argument of '"+call.name+"'")
	if size == nil {
		return c.bad(call.Pos)
	}
	return c.operation(call.Node, call.op, call.args[0], call.args[1], size)
}

func (c *Expander) frameQuery(call invocation) ast.Expr {
	return c.operation(call.Node, call.op, c.small(call.Node, c.integer, c.constantIn(call.args[0], 0, math.MaxUint16)))
}

func (c *Expander) prefetch(call invocation) ast.Expr {
	write, locality := int64(0), int64(3)
	if len(call.args) > 1 {
		write = c.constantIn(call.args[1], 0, 1)
	}
	if len(call.args) > 2 {
		locality = c.constantIn(call.args[2], 0, 3)
	}
	return c.operation(call.Node, call.op, call.args[0], c.small(call.Node, c.integer, write), c.small(call.Node, c.integer, locality))
}

func (c *Expander) assume(call invocation) ast.Expr {
	if ast.HasSideEffects(call.args[0]) { // it must not be evaluated
		call.args[0] = c.small(call.Node, c.boolean, 1)
	}
	return c.plain(call)
}

// constantP answers at once if it can, and otherwise leaves the question to the optimizer.
func (c *Expander) constantP(call invocation) ast.Expr {
	x := c.Value(call.args[0])
	known := c.Constants().Value(x)
	if address, ok := known.(*ast.AddressConst); ok {
		_, isString := address.Base.(*ast.StringLit)
		return c.intConst(call.Node, constant.Bool(isString && address.Offset == 0))
	}
	if known != nil || !x.Type().IsReal() || ast.HasSideEffects(x) {
		return c.intConst(call.Node, constant.Bool(known != nil))
	}
	return c.operation(call.Node, call.op, x)
}

func (c *Expander) chooseExpr(call invocation) ast.Expr {
	switch cond := c.IntegerConstant(call.args[0], "first argument to '__builtin_choose_expr'"); {
	case cond == nil:
		return c.bad(call.Pos)
	case cond.Value.IsZero():
		return call.args[2]
	}
	return call.args[1]
}

// classifyType returns gcc's number for the class of the argument's type.
func (c *Expander) classifyType(call invocation) ast.Expr {
	var class int64
	switch t := call.args[0].Type(); {
	case t.IsInteger():
		class = 1
	case t.IsPointerLike() || t.Kind == types.Array || t.Kind == types.Func:
		class = 5
	case t.IsFloat():
		class = 8
	case t.Kind == types.Complex:
		class = 9
	case t.Kind == types.Struct:
		class = 12
	case t.Kind == types.Union:
		class = 13
	case t.Kind == types.Vector:
		class = 19
	}
	return c.small(call.Node, c.integer, class)
}

func (c *Expander) sourceLocation(call invocation) ast.Expr {
	where := c.rep.Sources.Position(call.Pos)
	text := where.File
	switch call.name {
	case "__builtin_LINE":
		return c.small(call.Node, call.Typ, int64(where.Line))
	case "__builtin_COLUMN":
		return c.small(call.Node, call.Typ, int64(where.Column))
	case "__builtin_FILE_NAME":
		text = path.Base(text)
	case "__builtin_FUNCTION":
		text = ""
		if fn := c.Function(); fn != nil {
			text = fn.Name
		}
	}
	return c.Value(ast.NewString(call.Node, call.Typ.Elem, text))
}
