package check

import (
	"math"
	"path"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/constant"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/libc"
)

// builtin describes a built-in function that is not a library function.
type builtin struct {
	signature string // see [Checker.signature]; an argument of type "any" is left as written
	op        ast.BuiltinOp
	check     func(*Checker, builtinCall) ast.Expr
}

// builtinName is a built-in function that is about to be called.
type builtinName struct {
	ast.Node
	name    string
	builtin builtin
}

// builtinCall is a call whose arguments fit the signature. Its type is the signature's result.
type builtinCall struct {
	ast.Node
	name string
	op   ast.BuiltinOp
	args []ast.Expr
}

// addBuiltin defines __builtin_name.
type addBuiltin func(name, signature string, op ast.BuiltinOp, check func(*Checker, builtinCall) ast.Expr)

var builtins = func() map[string]builtin {
	all := make(map[string]builtin, 320)
	add := func(name, signature string, op ast.BuiltinOp, check func(*Checker, builtinCall) ast.Expr) {
		all["__builtin_"+name] = builtin{signature, op, check}
	}
	plain := (*Checker).plainBuiltin

	add("va_start", "void(valist ...)", ast.VaStart, (*Checker).vaStart)
	add("c23_va_start", "void(valist ...)", ast.VaStart, (*Checker).vaStart)
	add("va_end", "void(valist)", ast.VaEnd, plain)
	add("va_copy", "void(valist valist)", ast.VaCopy, plain)
	add("alloca_with_align", "ptr(size size)", ast.Alloca, (*Checker).allocaWithAlign)
	add("frame_address", "ptr(uint)", ast.FrameAddress, (*Checker).frameQuery)
	add("return_address", "ptr(uint)", ast.ReturnAddress, (*Checker).frameQuery)
	add("prefetch", "void(cvptr ...)", ast.Prefetch, (*Checker).prefetch)
	add("trap", "void()", ast.Trap, plain)
	add("debugtrap", "void()", ast.DebugTrap, plain)
	add("unreachable", "void()", ast.Unreachable, plain)
	add("ia32_pause", "void()", ast.Pause, plain)
	add("ia32_rdtsc", "ullong()", ast.CycleCounter, plain)
	add("readcyclecounter", "ullong()", ast.CycleCounter, plain)
	add("thread_pointer", "ptr()", ast.ThreadPointer, plain)
	add("unwind_init", "void()", ast.SaveRegisters, plain)
	add("memset_inline", "void(ptr int size)", ast.MemSetInline, (*Checker).inlineMemory)
	add("setjmp", "int(ptr)", ast.SetJump, plain)
	add("longjmp", "void(ptr int)", ast.LongJump, plain)
	add("memcpy_inline", "void(ptr cptr size)", ast.MemCopyInline, (*Checker).inlineMemory)
	add("assume", "void(bool)", ast.Assume, (*Checker).assume)
	add("expect", "long(long long)", ast.Expect, plain)
	add("expect_with_probability", "long(long long double)", 0, (*Checker).firstArgument)
	add("unpredictable", "long(long)", 0, (*Checker).firstArgument)
	add("assume_aligned", "ptr(cptr size ...)", 0, (*Checker).firstArgument)
	add("extract_return_addr", "ptr(ptr)", 0, (*Checker).firstArgument)
	add("frob_return_addr", "ptr(ptr)", 0, (*Checker).firstArgument)
	add("__clear_cache", "void(ptr ptr)", 0, (*Checker).firstArgument)
	add("constant_p", "int(any)", ast.ConstantTest, (*Checker).constantP)
	add("object_size", "size(cvptr int)", ast.ObjectSize, (*Checker).objectSize)
	add("dynamic_object_size", "size(cvptr int)", ast.ObjectSize, (*Checker).objectSize)
	add("choose_expr", "any(any any any)", 0, (*Checker).chooseExpr)
	add("classify_type", "int(any)", 0, (*Checker).classifyType)
	add("LINE", "uint()", 0, (*Checker).sourceLocation)
	add("FILE", "cstr()", 0, (*Checker).sourceLocation)
	add("FILE_NAME", "cstr()", 0, (*Checker).sourceLocation)
	add("COLUMN", "uint()", 0, (*Checker).sourceLocation)
	add("FUNCTION", "cstr()", 0, (*Checker).sourceLocation)
	add("shufflevector", "any(any any any ...)", ast.Shuffle, (*Checker).shuffleVector)
	add("shuffle", "any(any any ...)", ast.Permute, (*Checker).permute)

	addBitBuiltins(add)
	addLibgccBuiltins(add)
	addFloatBuiltins(add)
	addAtomicBuiltins(all)
	return all
}()

// HasBuiltin answers __has_builtin.
func HasBuiltin(name string) bool {
	plain, prefixed := strings.CutPrefix(name, "__builtin_")
	switch plain {
	case "va_arg", "offsetof", "types_compatible_p", "convertvector", "bit_cast":
		return prefixed
	}
	return libc.Lookup(plain) != nil || builtins[name].check != nil
}

func (c *Checker) callBuiltin(n ast.Node, fn *builtinName, args []ast.Expr) ast.Expr {
	result, sig := c.signature(fn.builtin.signature)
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
	return fn.builtin.check(c, builtinCall{ast.Typed(n, result), fn.name, fn.builtin.op, args})
}

func (c *Checker) operation(n ast.Node, op ast.BuiltinOp, args ...ast.Expr) ast.Expr {
	return c.fold(&ast.Builtin{Node: n, Op: op, Args: args})
}

func (c *Checker) plainBuiltin(call builtinCall) ast.Expr {
	return c.operation(call.Node, call.op, call.args...)
}

// firstArgument implements a hint that is not acted on.
func (c *Checker) firstArgument(call builtinCall) ast.Expr {
	result := c.conversion(call.Node, call.args[0], true)
	for _, arg := range call.args[1:] {
		if arg = c.value(arg); ast.HasSideEffects(arg) {
			result = &ast.Comma{Node: call.Node, X: arg, Y: result}
		}
	}
	return result
}

// constantIn returns an argument that must be a constant from lowest to highest.
func (c *Checker) constantIn(arg ast.Expr, lowest, highest int64) ast.Expr {
	n, ok := c.smallConstant(arg, "argument of the builtin")
	if ok && (n < lowest || n > highest) {
		c.reject(arg, "argument value %d is outside the valid range [%d, %d]", n, lowest, highest)
	}
	return c.small(*arg.Info(), c.integer, min(max(n, lowest), highest))
}

func (c *Checker) vaStart(call builtinCall) ast.Expr {
	if c.fn == nil || !c.fn.body.Type.Sig.Variadic {
		return c.reject(call.args[0], "'va_start' used in a function with fixed arguments")
	}
	if params := c.fn.body.Params; !c.isC23() && len(call.args) > 1 && len(params) > 0 && ast.NamedObject(call.args[1]) != params[len(params)-1] {
		c.warn(call.args[1], "varargs", "second argument to 'va_start' is not the last named parameter")
	}
	return c.operation(call.Node, call.op, call.args[0])
}

// VaArg checks __builtin_va_arg(list, name).
func (c *Checker) VaArg(n ast.Node, list ast.Expr, name ast.TypeName) ast.Expr {
	t := name.Type.Unqualified()
	if list = c.value(list); list.Type().Kind != types.Pointer || list.Type().Elem.Record != c.types.VaList.Elem.Record {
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
		return c.convert(c.operation(ast.Typed(n, promoted), ast.VaArg, list), t)
	}
	return withBounds(name.Bounds, c.operation(ast.Typed(n, t), ast.VaArg, list))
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

func (c *Checker) allocaWithAlign(call builtinCall) ast.Expr {
	bits := c.alignment(call.args[1])
	return c.operation(call.Node, call.op, call.args[0], c.small(call.Node, c.size, bits))
}

func (c *Checker) inlineMemory(call builtinCall) ast.Expr {
	size := c.integerConstant(call.args[2], "size argument of '"+call.name+"'")
	if size == nil {
		return c.Bad(call.Pos)
	}
	return c.operation(call.Node, call.op, call.args[0], call.args[1], size)
}

func (c *Checker) frameQuery(call builtinCall) ast.Expr {
	return c.operation(call.Node, call.op, c.constantIn(call.args[0], 0, math.MaxUint16))
}

func (c *Checker) prefetch(call builtinCall) ast.Expr {
	write, locality := c.small(call.Node, c.integer, 0), c.small(call.Node, c.integer, 3)
	if len(call.args) > 1 {
		write = c.constantIn(call.args[1], 0, 1)
	}
	if len(call.args) > 2 {
		locality = c.constantIn(call.args[2], 0, 3)
	}
	return c.operation(call.Node, call.op, call.args[0], write, locality)
}

func (c *Checker) assume(call builtinCall) ast.Expr {
	if ast.HasSideEffects(call.args[0]) { // it must not be evaluated
		call.args[0] = c.small(call.Node, c.boolean, 1)
	}
	return c.plainBuiltin(call)
}

// constantP answers at once if it can, and otherwise leaves the question to the optimizer.
func (c *Checker) constantP(call builtinCall) ast.Expr {
	x := c.value(call.args[0])
	known := c.evaluate(x, false)
	if address, ok := known.(*ast.AddressConst); ok {
		_, isString := address.Base.(*ast.StringLit)
		return c.intConst(call.Node, constant.Bool(isString && address.Offset == 0))
	}
	if known != nil || !x.Type().IsReal() || ast.HasSideEffects(x) {
		return c.intConst(call.Node, constant.Bool(known != nil))
	}
	return c.operation(call.Node, call.op, x)
}

// objectSize answers for a known object. Of the mode, bit 0 asks for the member
// rather than the whole object, and bit 1 for a lower rather than an upper bound.
func (c *Checker) objectSize(call builtinCall) ast.Expr {
	p, mode := call.args[0], c.constantIn(call.args[1], 0, 3)
	bits := mode.(*ast.IntConst).Value.Lo
	base, offset := c.evaluator(false).Target(p)
	switch {
	case ast.HasSideEffects(p):
	case bits&1 != 0 && innerArray(p) != nil:
		return c.small(call.Node, c.size, innerArray(p).Size())
	case bits == 3:
	case base != nil && base.Type().Size() > 0 && (!base.Type().IsRecord() || !base.Type().Record.Flexible):
		if size := base.Type().Size(); offset >= 0 && offset <= size {
			return c.small(call.Node, c.size, size-offset)
		}
		return c.small(call.Node, c.size, 0)
	default:
		dynamic := c.intConst(ast.Typed(call.Node, c.integer), constant.Bool(strings.Contains(call.name, "dynamic")))
		return c.operation(call.Node, call.op, p, mode, dynamic)
	}
	return c.evaluator(false).UnknownSize(call.Node, mode)
}

// innerArray returns the type of the member array that p points to the start of,
// unless that is the last member, which programs allocate more room for.
func innerArray(p ast.Expr) *types.Type {
	if addr, ok := p.(*ast.AddrOf); ok {
		if m, ok := addr.X.(*ast.Member); ok && m.Typ.Kind == types.Array && m.X.Type().Kind == types.Struct && !m.IsLast() {
			return m.Typ
		}
	}
	return nil
}

func (c *Checker) chooseExpr(call builtinCall) ast.Expr {
	switch cond := c.integerConstant(call.args[0], "first argument to '__builtin_choose_expr'"); {
	case cond == nil:
		return c.Bad(call.Pos)
	case cond.Value.IsZero():
		return call.args[2]
	}
	return call.args[1]
}

// classifyType returns gcc's number for the class of the argument's type.
func (c *Checker) classifyType(call builtinCall) ast.Expr {
	var class int64
	switch t := c.ControllingType(call.args[0]).Type; {
	case t.IsInteger():
		class = 1
	case t.IsPointerLike():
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

func (c *Checker) sourceLocation(call builtinCall) ast.Expr {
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
		if text = ""; c.fn != nil {
			text = c.fn.object.Name
		}
	}
	return c.value(stringOf(call.Node, call.Typ.Elem, text))
}
