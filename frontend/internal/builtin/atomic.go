package builtin

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// atomicForm describes one atomic built-in. Its shape has a letter for each argument:
//
//	p  the pointer to the object
//	v  the value to store or combine      V  a pointer to it
//	e  a pointer to the expected value    E  that value itself
//	r  a pointer to where the result goes
//	w  whether a compare-exchange is weak
//	o  the memory order                   f  the order on failure
type atomicForm struct {
	op       ast.AtomicOp
	shape    string
	order    ast.MemoryOrder // if no argument gives it
	yieldNew bool
	weak     bool
	flag     bool // it works on the first byte of the object, and yields a _Bool
}

// combiners are the read-modify-write operations, by the word that stands for each in a name.
var combiners = map[string]ast.AtomicOp{
	"add": ast.AtomicAdd, "sub": ast.AtomicSub, "and": ast.AtomicAnd, "or": ast.AtomicOr, "xor": ast.AtomicXor, "nand": ast.AtomicNand,
	"min": ast.AtomicMin, "max": ast.AtomicMax,
}

// atomic returns the row of built-ins that have the given form.
func atomic(names string, form atomicForm) Row {
	signature := "any(" + strings.Repeat("any ", len(form.shape))
	if strings.HasPrefix(names, "__sync") {
		signature += "..." // a list of variables to protect, which are all protected anyway
	}
	return honoured(names, signature+")", 0, func(c *Expander, call invocation) ast.Expr { return c.atomic(call, form) })
}

// combining is atomic for read-modify-write built-ins, whose one list of alternatives names the operations.
func combining(names string, form atomicForm) Row {
	row := atomic(names, form)
	before, _, _ := strings.Cut(names, "{")
	row.expand = func(c *Expander, call invocation) ast.Expr {
		word, _, _ := strings.Cut(call.name[len(before):], "_")
		named := form
		named.op = combiners[word]
		return c.atomic(call, named)
	}
	return row
}

// isLockFree is size <= 8 and a power of two.
func (c *Expander) isLockFree(call invocation) ast.Expr {
	n, size := call.Node, ast.Share(call.args[0])
	below := c.Operate(n, token.Minus, size, c.small(n, c.size, 1))
	fits := c.Operate(n, token.Less, below, c.small(n, c.size, 8))
	isPower := c.Operate(n, token.Eq, c.Operate(n, token.Amp, size, below), c.small(n, c.size, 0))
	return c.Convert(c.Operate(n, token.Amp, fits, isPower), c.boolean)
}

func (c *Expander) atomic(call invocation, form atomicForm) ast.Expr {
	e := &ast.Atomic{Node: ast.Typed(call.Node, c.void), Op: form.op, Order: form.order, Failure: form.order, Weak: form.weak, YieldNew: form.yieldNew}
	var destination ast.Expr
	for i, arg := range call.args[:len(form.shape)] {
		switch arg = c.Value(arg); form.shape[i] {
		case 'p':
			e.Ptr = arg
			if e.Object = c.atomicObject(arg, form); e.Object == nil {
				return c.bad(call.Pos)
			}
		case 'v':
			e.Value = c.atomicOperand(e, arg, strings.HasPrefix(call.name, "__c11"))
		case 'V':
			e.Value = c.Value(c.pointee(arg, e.Object.Qualified(types.Const)))
		case 'e':
			e.Expected = c.Pass(arg, e.Object.Qualified(types.Volatile).Pointer())
		case 'E':
			e.Compared = c.Pass(arg, e.Object)
		case 'r':
			destination = c.pointee(arg, e.Object)
		case 'w':
			known, ok := arg.(*ast.IntConst)
			e.Weak = ok && !known.Value.IsZero()
		case 'o':
			e.Order = c.memoryOrder(arg, e)
		case 'f':
			e.Failure = c.memoryOrder(arg, e)
		}
	}
	if e.Value == nil && (e.Op == ast.AtomicStore || e.Op == ast.AtomicExchange) { // a lock is released or taken
		e.Value = c.Convert(c.intConst(ast.Typed(call.Node, c.integer), constant.Bool(e.Op == ast.AtomicExchange)), e.Object)
	}
	switch {
	case e.Op == ast.AtomicCompareExchange && !strings.HasPrefix(call.name, "__sync_val"):
		e.Typ = c.boolean
	case e.Op == ast.AtomicLoad || e.Op == ast.AtomicCompareExchange || e.Op >= ast.AtomicExchange:
		e.Typ, e.YieldOld = e.Object, true
	}
	switch {
	case destination != nil:
		return c.Convert(&ast.Assign{Node: e.Node, Target: destination, Value: e}, c.void)
	case form.flag && e.Op == ast.AtomicExchange:
		return c.Convert(e, c.boolean)
	}
	return e
}

// atomicObject returns the type that the built-in accesses through p, or nil after an error.
func (c *Expander) atomicObject(p ast.Expr, form atomicForm) *types.Type {
	switch t := p.Type(); {
	case t.Kind != types.Pointer:
		c.reject(p, "address argument to atomic builtin must be a pointer (%s invalid)", t.Quoted())
	case t.Elem.Quals&types.Const != 0 && form.op != ast.AtomicLoad:
		c.reject(p, "address argument to atomic builtin must point to a non-const type (%s invalid)", t.Quoted())
	case form.flag:
		return c.types.Basic(types.UChar)
	case (form.op == ast.AtomicMin || form.op == ast.AtomicMax) && !t.Elem.IsInteger():
		c.reject(p, "an atomic minimum or maximum needs an integer (%s invalid)", t.Elem.Quoted())
	case t.Elem.IsFloat() && (form.op == ast.AtomicAdd || form.op == ast.AtomicSub):
		return t.Elem.Unqualified()
	case !t.Elem.IsComplete() || t.Elem.Kind == types.Array || t.Elem.Size() == 0,
		(form.op > ast.AtomicExchange || form.shape == "p") && !t.Elem.IsInteger() && t.Elem.Kind != types.Pointer:
		c.reject(p, "this atomic operation is not defined on type %s", t.Elem.Quoted())
	default:
		return t.Elem.Unqualified()
	}
	return nil
}

// atomicOperand converts the value that is stored or combined. What is added to
// a pointer counts elements in C11's operations, and bytes in gcc's.
func (c *Expander) atomicOperand(e *ast.Atomic, arg ast.Expr, scaled bool) ast.Expr {
	if e.Object.Kind != types.Pointer || e.Op <= ast.AtomicExchange {
		return c.Pass(arg, e.Object)
	}
	if !arg.Type().IsInteger() && arg.Type().Kind != types.Pointer {
		return c.reject(arg, "cannot combine a pointer with a value of type %s", arg.Type().Quoted())
	}
	arg = c.Convert(arg, c.size)
	if scaled {
		size := c.MeasureType(token.Token{Kind: token.Sizeof, Pos: e.Pos}, ast.TypeName{Type: e.Object.Elem}, e.Pos)
		arg = c.Operate(e.Node, token.Star, arg, size)
	}
	return c.Convert(arg, e.Object)
}

// pointee returns the object of type t that arg points to.
func (c *Expander) pointee(arg ast.Expr, t *types.Type) ast.Expr {
	p := c.Pass(arg, t.Qualified(types.Volatile).Pointer())
	if ast.IsBad(p) {
		return p
	}
	return deref(*p.Info(), &ast.Convert{Node: ast.Over(p, t.Aliasing().Pointer()), X: p})
}

// memoryOrder returns the order that arg asks for. If that is not known until
// run time, the strongest one serves.
func (c *Expander) memoryOrder(arg ast.Expr, e *ast.Atomic) ast.MemoryOrder {
	arg = c.Pass(arg, c.integer)
	if known, ok := c.Constants().Value(arg).(*ast.IntConst); ok && known.Value.Uint64() <= uint64(ast.SequentiallyConsistent) {
		return ast.MemoryOrder(known.Value.Uint64())
	}
	if ast.HasSideEffects(arg) {
		e.Effects = append(e.Effects, arg)
	}
	return ast.SequentiallyConsistent
}
