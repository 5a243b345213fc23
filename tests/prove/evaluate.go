package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"gocc/ir"
)

var sizes = types.SizesFor("gc", "amd64")

// widthOf returns the bits of a Go integer type, and 0 for bool.
func widthOf(t types.Type) int {
	if t.Underlying().(*types.Basic).Info()&types.IsBoolean != 0 {
		return 0
	}
	return 8 * int(sizes.Sizeof(types.Default(t)))
}

func isSigned(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsUnsigned == 0
}

func isFlags(t types.Type) bool { return t.String() == "gocc/ir.Flags" }

// literal returns the Go value of type t that has the given bits.
func literal(t types.Type, bits uint64) any {
	switch {
	case isFlags(t):
		return flagsOf(ir.Flags(bits))
	case widthOf(t) == 0:
		return truth(bits != 0)
	}
	return number(widthOf(t), bits)
}

func (f *frame) holds(e ast.Expr) bool { return f.decide(f.evaluate(e).(*term)) }

func (f *frame) evaluateAll(list []ast.Expr) []any {
	values := make([]any, len(list))
	for i, e := range list {
		values[i] = f.evaluate(e)
	}
	return values
}

func (f *frame) evaluate(e ast.Expr) any {
	if checked := f.info.Types[e]; checked.Value != nil {
		return f.constantExpression(e, checked)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.evaluate(e.X)
	case *ast.Ident:
		return f.variable(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.binary(e)
	case *ast.CallExpr:
		return f.call(e)
	case *ast.FuncLit:
		return closure{e, f.variables}
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.IndexExpr:
		if list, ok := f.evaluate(e.X).([]any); ok {
			return list[known(f.evaluate(e.Index))]
		}
	}
	panic(f.unsupported(e))
}

func (f *frame) constantExpression(e ast.Expr, known types.TypeAndValue) any {
	switch known.Value.Kind() {
	case constant.String:
		return nil
	case constant.Bool:
		return truth(constant.BoolVal(known.Value))
	case constant.Int:
		if n, fits := constant.Int64Val(known.Value); fits {
			return literal(known.Type, uint64(n))
		}
		n, _ := constant.Uint64Val(known.Value)
		return literal(known.Type, n)
	}
	panic(f.unsupported(e))
}

var namedTypes = map[string]*ir.Type{
	"I1": ir.I1, "I8": ir.I8, "I16": ir.I16, "I32": ir.I32, "I64": ir.I64, "I128": ir.I128, "Ptr": ir.Ptr, "Void": ir.Void,
	"Float": ir.Float, "Double": ir.Double, "X86FP80": ir.X86FP80, "FP128": ir.FP128,
}

func (f *frame) variable(name *ast.Ident) any {
	object := f.info.ObjectOf(name)
	if x, ok := f.variables[object]; ok || f.info.Types[name].IsNil() {
		return x
	}
	if t := namedTypes[name.Name]; t != nil && object.Pkg().Path() == "gocc/ir" {
		return t
	}
	panic(f.unsupported(name))
}

func (f *frame) selector(e *ast.SelectorExpr) any {
	selection := f.info.Selections[e]
	if selection == nil { // a name in another package
		return f.variable(e.Sel)
	}
	switch x := f.evaluate(e.X).(type) {
	case record:
		return x[e.Sel.Name]
	case *value:
		return f.field(x, e.Sel.Name)
	case *ir.Type:
		return typeField(x, e.Sel.Name)
	}
	switch {
	case selection.Type().String() == "gocc/ir.Builder":
		return nil
	case e.Sel.Name == "NoFold": // of that builder
		return never
	}
	panic(f.unsupported(e))
}

func (f *frame) composite(e *ast.CompositeLit) any {
	for _, element := range e.Elts {
		if _, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			panic(f.unsupported(e))
		}
	}
	values := f.evaluateAll(e.Elts)
	fields, isStruct := f.info.TypeOf(e).Underlying().(*types.Struct)
	if !isStruct {
		return values
	}
	r := zeroOf(fields).(record)
	for i, x := range values {
		r[fields.Field(i).Name()] = x
	}
	return r
}

func (f *frame) unary(e *ast.UnaryExpr) any {
	x, t := f.evaluate(e.X), f.info.TypeOf(e)
	switch e.Op {
	case token.NOT:
		return not(x.(*term))
	case token.SUB:
		return negate(x.(*term))
	case token.XOR:
		return f.operate(token.XOR, t, x, literal(t, ^uint64(0)))
	}
	panic(f.unsupported(e))
}

func (f *frame) binary(e *ast.BinaryExpr) any {
	switch e.Op {
	case token.LAND:
		if !f.holds(e.X) {
			return never
		}
		return f.evaluate(e.Y)
	case token.LOR:
		if f.holds(e.X) {
			return always
		}
		return f.evaluate(e.Y)
	}
	return f.operate(e.Op, f.info.TypeOf(e.X), f.evaluate(e.X), f.evaluate(e.Y))
}

// goOperators gives SMT-LIB's operator for unsigned and for signed operands.
var goOperators = map[token.Token][2]string{
	token.ADD: {"bvadd", "bvadd"}, token.SUB: {"bvsub", "bvsub"}, token.MUL: {"bvmul", "bvmul"},
	token.QUO: {"bvudiv", "bvsdiv"}, token.REM: {"bvurem", "bvsrem"},
	token.AND: {"bvand", "bvand"}, token.OR: {"bvor", "bvor"}, token.XOR: {"bvxor", "bvxor"},
	token.SHL: {"bvshl", "bvshl"}, token.SHR: {"bvlshr", "bvashr"},
}

// operate applies a Go operator whose left operand has type t.
func (p *path) operate(op token.Token, t types.Type, left, right any) any {
	switch {
	case op == token.EQL:
		return p.equal(left, right)
	case op == token.NEQ:
		return not(p.equal(left, right))
	case isFlags(t):
		return combineFlags(op, left.(flagSet), right.(flagSet))
	}
	x, y, signed := p.number(left), p.number(right), isSigned(t)
	switch op {
	case token.LSS:
		return less(x, y, signed)
	case token.GTR:
		return less(y, x, signed)
	case token.LEQ:
		return atMost(x, y, signed)
	case token.GEQ:
		return atMost(y, x, signed)
	case token.AND_NOT:
		return apply("bvand", x, complement(y))
	}
	operator := goOperators[op][0]
	if signed {
		operator = goOperators[op][1]
	}
	if op == token.SHL || op == token.SHR { // the count has a type of its own
		return resize(apply(operator, resize(x, 64, signed), resize(y, 64, false)), x.width, false)
	}
	return apply(operator, x, y)
}

func combineFlags(op token.Token, x, y flagSet) (result flagSet) {
	for i := range result {
		switch op {
		case token.AND:
			result[i] = and(x[i], y[i])
		case token.OR:
			result[i] = or(x[i], y[i])
		case token.AND_NOT:
			result[i] = and(x[i], not(y[i]))
		case token.XOR:
			result[i] = not(equal(x[i], y[i]))
		default:
			panic(beyond("it does arithmetic on flags"))
		}
	}
	return result
}

// number returns a Go integer, which may be an opcode that has been settled.
func (p *path) number(x any) *term {
	switch x := x.(type) {
	case *term:
		return x
	case opcodeOf:
		if x.op != 0 {
			return number(8, uint64(x.op))
		}
	}
	panic(beyond("it computes with an opcode or flags that may be any"))
}

func (p *path) equal(x, y any) *term {
	if x == nil || y == nil {
		return truth(x == y)
	}
	switch x := x.(type) {
	case *value:
		return p.same(x, y.(*value))
	case *ir.Type:
		return truth(x == y)
	case flagSet:
		var differences []*term
		for _, bit := range combineFlags(token.XOR, x, y.(flagSet)) {
			differences = append(differences, bit)
		}
		return not(or(differences...))
	case opcodeOf:
		return truth(p.is(x.value, ir.Op(p.number(y).bits)))
	}
	return equal(p.number(x), p.number(y))
}

func (f *frame) call(e *ast.CallExpr) any {
	callee, args := f.info.Types[e.Fun], f.evaluateAll(e.Args)
	if callee.IsType() {
		if isFlags(callee.Type) {
			panic(f.unsupported(e))
		}
		return resize(f.number(args[0]), widthOf(callee.Type), isSigned(f.info.TypeOf(e.Args[0])))
	}
	if signature, ok := callee.Type.(*types.Signature); ok && signature.Variadic() && !callee.IsBuiltin() && !e.Ellipsis.IsValid() {
		fixed := signature.Params().Len() - 1
		args = append(args[:fixed:fixed], args[fixed:])
	}
	name, _ := e.Fun.(*ast.Ident)
	if qualified, ok := e.Fun.(*ast.SelectorExpr); ok {
		name = qualified.Sel
		if f.info.Selections[qualified] != nil { // a method, whose receiver comes first
			args = append([]any{f.evaluate(qualified.X)}, args...)
		}
	}
	switch object := f.info.Uses[name].(type) {
	case *types.Builtin:
		if name.Name == "min" || name.Name == "max" {
			return f.extreme(name.Name == "min", isSigned(f.info.TypeOf(e)), args)
		}
	case *types.Func:
		return f.callFunction(object.FullName(), args)
	case *types.Var:
		if c, ok := f.variables[object].(closure); ok {
			return f.invoke(c.Type, c.Body, c.variables, args)
		}
	}
	panic(f.unsupported(e))
}

func (p *path) extreme(least, signed bool, args []any) *term {
	result := p.number(args[0])
	for _, arg := range args[1:] {
		x := p.number(arg)
		result = ite(equal(less(x, result, signed), truth(least)), x, result)
	}
	return result
}

// callFunction gives a function of the vocabulary its meaning, and runs any other.
func (p *path) callFunction(name string, args []any) any {
	if result, ok := p.primitive(name, args); ok {
		return result
	}
	declaration := p.functions[name]
	if declaration == nil {
		panic(beyond("%s has no model", name))
	}
	variables := map[types.Object]any{}
	if declaration.Recv != nil {
		for _, receiver := range declaration.Recv.List[0].Names {
			variables[p.info.ObjectOf(receiver)] = args[0]
		}
		args = args[1:]
	}
	return p.invoke(declaration.Type, declaration.Body, variables, args)
}
