package check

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

func addAtomicBuiltins(all map[string]builtin) {
	add := func(name string, form atomicForm) {
		signature := "any(" + strings.Repeat("any ", len(form.shape))
		if strings.HasPrefix(name, "__sync") {
			signature += "..." // a list of variables to protect, which are all protected anyway
		}
		check := func(c *Checker, call builtinCall) ast.Expr { return c.atomic(call, form) }
		if all[name] = (builtin{signature: signature + ")", check: check}); strings.HasPrefix(name, "__sync") {
			for _, size := range []string{"_1", "_2", "_4", "_8", "_16"} {
				all[name+size] = all[name]
			}
		}
	}
	const full = ast.SequentiallyConsistent
	for name, op := range map[string]ast.AtomicOp{
		"add": ast.AtomicAdd, "sub": ast.AtomicSub, "and": ast.AtomicAnd, "or": ast.AtomicOr, "xor": ast.AtomicXor, "nand": ast.AtomicNand,
	} {
		add("__c11_atomic_fetch_"+name, atomicForm{op: op, shape: "pvo"})
		add("__atomic_fetch_"+name, atomicForm{op: op, shape: "pvo"})
		add("__atomic_"+name+"_fetch", atomicForm{op: op, shape: "pvo", yieldNew: true})
		add("__sync_fetch_and_"+name, atomicForm{op: op, shape: "pv", order: full})
		add("__sync_"+name+"_and_fetch", atomicForm{op: op, shape: "pv", order: full, yieldNew: true})
	}
	for name, form := range map[string]atomicForm{
		"__c11_atomic_init":                    {op: ast.AtomicStore, shape: "pv"},
		"__c11_atomic_load":                    {op: ast.AtomicLoad, shape: "po"},
		"__c11_atomic_store":                   {op: ast.AtomicStore, shape: "pvo"},
		"__c11_atomic_exchange":                {op: ast.AtomicExchange, shape: "pvo"},
		"__c11_atomic_compare_exchange_strong": {op: ast.AtomicCompareExchange, shape: "pevof"},
		"__c11_atomic_compare_exchange_weak":   {op: ast.AtomicCompareExchange, shape: "pevof", weak: true},
		"__c11_atomic_thread_fence":            {op: ast.AtomicThreadFence, shape: "o"},
		"__c11_atomic_signal_fence":            {op: ast.AtomicSignalFence, shape: "o"},
		"__atomic_load_n":                      {op: ast.AtomicLoad, shape: "po"},
		"__atomic_load":                        {op: ast.AtomicLoad, shape: "pro"},
		"__atomic_store_n":                     {op: ast.AtomicStore, shape: "pvo"},
		"__atomic_store":                       {op: ast.AtomicStore, shape: "pVo"},
		"__atomic_exchange_n":                  {op: ast.AtomicExchange, shape: "pvo"},
		"__atomic_exchange":                    {op: ast.AtomicExchange, shape: "pVro"},
		"__atomic_compare_exchange_n":          {op: ast.AtomicCompareExchange, shape: "pevwof"},
		"__atomic_compare_exchange":            {op: ast.AtomicCompareExchange, shape: "peVwof"},
		"__atomic_test_and_set":                {op: ast.AtomicExchange, shape: "po", flag: true},
		"__atomic_clear":                       {op: ast.AtomicStore, shape: "po", flag: true},
		"__atomic_thread_fence":                {op: ast.AtomicThreadFence, shape: "o"},
		"__atomic_signal_fence":                {op: ast.AtomicSignalFence, shape: "o"},
		"__sync_bool_compare_and_swap":         {op: ast.AtomicCompareExchange, shape: "pEv", order: full},
		"__sync_val_compare_and_swap":          {op: ast.AtomicCompareExchange, shape: "pEv", order: full},
		"__sync_lock_test_and_set":             {op: ast.AtomicExchange, shape: "pv", order: full},
		"__sync_swap":                          {op: ast.AtomicExchange, shape: "pv", order: full},
		"__sync_lock_release":                  {op: ast.AtomicStore, shape: "p", order: ast.Release},
		"__sync_synchronize":                   {op: ast.AtomicThreadFence, order: full},
	} {
		add(name, form)
	}
	all["__c11_atomic_is_lock_free"] = builtin{signature: "bool(size)", check: (*Checker).isLockFree}
	all["__atomic_is_lock_free"] = builtin{signature: "bool(size cvptr)", check: (*Checker).isLockFree}
	all["__atomic_always_lock_free"] = all["__atomic_is_lock_free"]
}

// isLockFree is size <= 8 and a power of two.
func (c *Checker) isLockFree(call builtinCall) ast.Expr {
	n, size := call.Node, share(call.args[0])
	below := c.operate(n, token.Minus, size, c.small(n, c.size, 1))
	fits := c.operate(n, token.Less, below, c.small(n, c.size, 8))
	isPower := c.operate(n, token.Eq, c.operate(n, token.Amp, size, below), c.small(n, c.size, 0))
	return c.convert(c.operate(n, token.Amp, fits, isPower), c.boolean)
}

func (c *Checker) atomic(call builtinCall, form atomicForm) ast.Expr {
	e := &ast.Atomic{Node: ast.Typed(call.Node, c.void), Op: form.op, Order: form.order, Failure: form.order, Weak: form.weak, YieldNew: form.yieldNew}
	var destination ast.Expr
	for i, arg := range call.args[:len(form.shape)] {
		switch arg = c.value(arg); form.shape[i] {
		case 'p':
			e.Ptr = arg
			if e.Object = c.atomicObject(arg, form); e.Object == nil {
				return c.Bad(call.Pos)
			}
		case 'v':
			e.Value = c.atomicOperand(e, arg, strings.HasPrefix(call.name, "__c11"))
		case 'V':
			e.Value = c.value(c.pointee(arg, e.Object.Qualified(types.Const)))
		case 'e':
			e.Expected = c.assignable(arg, e.Object.Qualified(types.Volatile).Pointer(), passing)
		case 'E':
			e.Compared = c.assignable(arg, e.Object, passing)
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
		e.Value = c.convert(c.intConst(ast.Typed(call.Node, c.integer), constant.Bool(e.Op == ast.AtomicExchange)), e.Object)
	}
	switch {
	case e.Op == ast.AtomicCompareExchange && !strings.HasPrefix(call.name, "__sync_val"):
		e.Typ = c.boolean
	case e.Op == ast.AtomicLoad || e.Op == ast.AtomicCompareExchange || e.Op >= ast.AtomicExchange:
		e.Typ, e.YieldOld = e.Object, true
	}
	switch {
	case destination != nil:
		return c.convert(&ast.Assign{Node: e.Node, Target: destination, Value: e}, c.void)
	case form.flag && e.Op == ast.AtomicExchange:
		return c.convert(e, c.boolean)
	}
	return e
}

// atomicObject returns the type that the built-in accesses through p, or nil after an error.
func (c *Checker) atomicObject(p ast.Expr, form atomicForm) *types.Type {
	switch t := p.Type(); {
	case t.Kind != types.Pointer:
		c.reject(p, "address argument to atomic builtin must be a pointer (%s invalid)", t.Quoted())
	case t.Elem.Quals&types.Const != 0 && form.op != ast.AtomicLoad:
		c.reject(p, "address argument to atomic builtin must point to a non-const type (%s invalid)", t.Quoted())
	case form.flag:
		return c.types.Basic(types.UChar)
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
func (c *Checker) atomicOperand(e *ast.Atomic, arg ast.Expr, scaled bool) ast.Expr {
	if e.Object.Kind != types.Pointer || e.Op <= ast.AtomicExchange {
		return c.assignable(arg, e.Object, passing)
	}
	if !arg.Type().IsInteger() && arg.Type().Kind != types.Pointer {
		return c.reject(arg, "cannot combine a pointer with a value of type %s", arg.Type().Quoted())
	}
	if arg = c.convert(arg, c.size); scaled {
		arg = c.operate(e.Node, token.Star, arg, c.MeasureType(token.Token{Kind: token.Sizeof, Pos: e.Pos}, ast.TypeName{Type: e.Object.Elem}, e.Pos))
	}
	return c.convert(arg, e.Object)
}

// pointee returns the object of type t that arg points to.
func (c *Checker) pointee(arg ast.Expr, t *types.Type) ast.Expr {
	p := c.assignable(arg, t.Qualified(types.Volatile).Pointer(), passing)
	if ast.IsBad(p) {
		return p
	}
	return c.deref(*p.Info(), c.conversion(ast.Over(p, t.Aliasing().Pointer()), p, false))
}

// memoryOrder returns the order that arg asks for. If that is not known until
// run time, the strongest one serves.
func (c *Checker) memoryOrder(arg ast.Expr, e *ast.Atomic) ast.MemoryOrder {
	arg = c.assignable(arg, c.integer, passing)
	if known, ok := c.evaluate(arg, false).(*ast.IntConst); ok && known.Value.Lo <= uint64(ast.SequentiallyConsistent) {
		return ast.MemoryOrder(known.Value.Lo)
	}
	if ast.HasSideEffects(arg) {
		e.Effects = append(e.Effects, arg)
	}
	return ast.SequentiallyConsistent
}
