package intrinsic

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"strconv"
	"strings"

	"gocc/ir"
)

// This file evaluates the meaning of a row, which has the syntax of a Go expression.
//
// An operator or one of the IR's operations, by its name, works on lanes. A type in brackets says what a
// function yields; without one, that is the result's. Immediates and literals are numbers, which have no
// type until they meet a value of the IR, and whose arithmetic is done at once. The names are:
//
//	a to f     the parameters                   n, m, o    the lanes; those of a block; the first of lane i's block
//	i          the lane that is being picked    width      the bits of a lane, and least the least signed one
//	zero, all  no bits, and a full mask         r          the rounding mode, for the sizes that have one
//	unmasked   for LLVM's masked intrinsics, the two operands that ask for all lanes

// A value is one of the IR, or else a number.
type value struct {
	*ir.Value
	n int64
}

func number(n int64) value { return value{n: n} }

func truth(holds bool) value {
	if holds {
		return number(1)
	}
	return number(0)
}

func parseMeaning(text string) ast.Expr {
	meaning, err := parser.ParseExprFrom(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	return meaning
}

// typed returns x, and a number as a constant of type t.
func (*emitter) typed(x value, t *ir.Type) *ir.Value {
	switch {
	case x.Value != nil:
		return x.Value
	case t.Scalar().IsFloat():
		return ir.ConstSplat(t, ir.ConstFloat(t.Scalar(), float64(x.n)))
	}
	return ir.ConstInt(t, x.n)
}

func (e *emitter) evaluate(x ast.Expr) value {
	switch x := x.(type) {
	case *ast.ParenExpr:
		return e.evaluate(x.X)
	case *ast.BasicLit:
		n, _ := strconv.ParseInt(x.Value, 0, 64)
		return number(n)
	case *ast.Ident:
		return e.named(x.Name)
	case *ast.IndexExpr: // zero[T]
		return value{Value: ir.Zero(e.typeIn(x.Index))}
	case *ast.UnaryExpr:
		return e.unary(x.Op, e.evaluate(x.X))
	case *ast.BinaryExpr:
		return e.binary(x.Op, e.evaluate(x.X), e.evaluate(x.Y))
	}
	return e.call(x.(*ast.CallExpr))
}

func (e *emitter) typeIn(x ast.Expr) *ir.Type { return e.typeNamed(x.(*ast.Ident).Name).view }

func (e *emitter) named(name string) value {
	if x, ok := e.bound[name]; ok {
		return x
	}
	perBlock := int64(min(e.size, xmmBits) / e.to.bits())
	switch name {
	case "n":
		return number(int64(e.lanes()))
	case "m":
		return number(perBlock)
	case "o":
		return number(e.bound["i"].n / perBlock * perBlock)
	case "width":
		return number(int64(e.to.bits()))
	case "least":
		return number(-1 << (e.to.bits() - 1))
	case "infinity":
		t := e.typeNamed("V").view
		return value{Value: ir.ConstSplat(t, ir.ConstFloat(t.Elem, math.Inf(1)))}
	case "zero":
		return value{Value: ir.Zero(e.result)}
	case "all":
		return value{Value: ir.ConstInt(e.typeNamed("K").view, -1)}
	case "r":
		if !e.rounds {
			return number(usualRounding)
		}
		return e.params[len(e.params)-1]
	}
	return e.params[name[0]-'a']
}

func (e *emitter) unary(op token.Token, x value) value {
	switch {
	case op == token.ADD:
		return x
	case op == token.XOR:
		return e.binary(token.XOR, x, number(-1))
	case x.Value != nil && x.Type.Scalar().IsFloat():
		return value{Value: e.lowering.Float(ir.OpFNeg, x.Type, x.Value)}
	}
	return e.binary(token.SUB, number(0), x)
}

// operators has the IR's operation on integers and on floating point.
var operators = map[token.Token][2]ir.Op{
	token.ADD: {ir.OpAdd, ir.OpFAdd}, token.SUB: {ir.OpSub, ir.OpFSub}, token.MUL: {ir.OpMul, ir.OpFMul}, token.QUO: {ir.OpSDiv, ir.OpFDiv},
	token.REM: {ir.OpSRem}, token.AND: {ir.OpAnd}, token.OR: {ir.OpOr}, token.XOR: {ir.OpXor}, token.SHL: {ir.OpShl}, token.SHR: {ir.OpLShr},
}

func (e *emitter) binary(op token.Token, x, y value) value {
	switch typed := cmp.Or(x.Value, y.Value); {
	case op == token.LSS:
		return truth(x.n < y.n)
	case op == token.EQL:
		return truth(x.n == y.n)
	case typed == nil:
		return number(ir.FoldOp(operators[op][0], ir.I64, e.typed(x, ir.I64), e.typed(y, ir.I64)).Int())
	case typed.Type.Scalar().IsFloat():
		return e.operate(operators[op][1], x, y)
	}
	return e.operate(operators[op][0], x, y)
}

// operate applies an operation whose operands and result have one type.
func (e *emitter) operate(op ir.Op, operands ...value) value {
	var t *ir.Type
	for _, x := range operands {
		if x.Value != nil {
			t = x.Type
		}
	}
	args := make([]*ir.Value, len(operands))
	for i, x := range operands {
		args[i] = e.typed(x, t)
	}
	if t.Scalar().IsFloat() {
		return value{Value: e.lowering.Float(op, t, args...)}
	}
	return value{Value: e.Emit(op, 0, t, args...)}
}

// opNamed returns the IR's operation with a name such as add or sadd_sat.
func opNamed(name string) ir.Op {
	name = strings.ReplaceAll(name, "_", ".")
	for _, op := range ir.Ops() {
		if strings.TrimPrefix(op.String(), "llvm.") == name {
			return op
		}
	}
	panic("the table of intrinsics has no function " + name)
}

func predNamed(name string) ir.Pred {
	pred := ir.EQ
	for pred.String() != name {
		pred++
	}
	return pred
}

func (e *emitter) call(x *ast.CallExpr) value {
	t, callee := e.result, x.Fun
	switch typed := callee.(type) {
	case *ast.IndexExpr:
		t, callee = e.typeIn(typed.Index), typed.X
	case *ast.IndexListExpr:
		t, callee = ir.Struct(e.typeIn(typed.Indices[0]), e.typeIn(typed.Indices[1])), typed.X
	}
	name := callee.(*ast.Ident).Name
	if result, ok := e.specialForm(name, t, x.Args); ok {
		return result
	}
	args := make([]value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = e.evaluate(arg)
	}
	switch name {
	case "field": // field i, of so many bits
		return number(args[0].n >> (args[1].n * args[2].n) & (1<<args[1].n - 1))
	case "then":
		return args[1]
	}
	if result := cmp.Or(e.onLanes(name, t, args), e.converted(name, t, args), e.onMemory(name, t, args)); result != nil {
		return value{Value: result}
	}
	return e.operate(opNamed(name), args...)
}

// specialForm evaluates the functions that do not just evaluate each argument once.
func (e *emitter) specialForm(name string, t *ir.Type, args []ast.Expr) (value, bool) {
	word := func(i int) string { return args[i].(*ast.Ident).Name }
	var result *ir.Value
	switch name {
	case "when":
		if e.evaluate(args[0]).n != 0 {
			return e.evaluate(args[1]), true
		}
		return e.evaluate(args[2]), true
	case "let":
		e.bound[word(0)] = e.evaluate(args[1])
		return e.evaluate(args[2]), true
	case "pick": // the lane, of two vectors, that a formula gives for each i
		x, y := e.evaluate(args[0]), e.evaluate(args[1])
		result = e.Shuffle(x.Value, y.Value, e.forEachLane(t, args[2]))
	case "each": // a mask
		var lanes []*ir.Value
		for _, n := range e.forEachLane(e.typeNamed("K").view, args[0]) {
			lanes = append(lanes, ir.ConstBool(n != 0))
		}
		result = ir.ConstVector(lanes...)
	case "vector": // the parameter that a formula gives for each lane
		result = ir.Poison(t)
		for i, param := range e.forEachLane(t, args[0]) {
			result = e.InsertElement(result, e.params[param].Value, index(i))
		}
	case "cmp":
		x := e.evaluate(args[1])
		result = e.Cmp(predNamed(word(0)), x.Value, e.typed(e.evaluate(args[2]), x.Type))
	case "reduce":
		result = e.reduce(opNamed(word(0)), e.evaluate(args[1]).Value)
	case "shift":
		result = e.shift(opNamed(word(0)), e.evaluate(args[1]).Value, e.evaluate(args[2]).Value, args[3])
	case "x86":
		result = e.llvmIntrinsic("llvm.x86.", t, args)
	case "llvm":
		result = e.llvmIntrinsic("llvm.", t, args)
	}
	return value{Value: result}, result != nil
}

func (e *emitter) forEachLane(t *ir.Type, formula ast.Expr) []int {
	lanes := make([]int, t.Len)
	for i := range lanes {
		e.bound["i"] = number(int64(i))
		lanes[i] = int(e.evaluate(formula).n)
	}
	return lanes
}

// shift shifts all lanes of x by a count. For a constant, which it may yet become by inlining, plain IR is best. Otherwise
// the machine's own instruction is, which needs no test for a count that is not below the width of a lane.
func (e *emitter) shift(op ir.Op, x, count *ir.Value, instruction ast.Expr) *ir.Value {
	t := x.Type
	most := ir.ConstInt(count.Type, int64(t.Elem.Bits-1))
	amount := e.Resize(e.Emit(ir.OpUMin, 0, count.Type, count, most), t.Elem, false)
	plain := e.Binary(op, 0, x, e.Splat(amount, t.Len))
	if op != ir.OpAShr {
		plain = e.Select(e.Cmp(ir.ULE, count, most), plain, ir.Zero(t))
	}
	if count.Op == ir.OpConstInt {
		return plain
	}
	return e.Select(e.Emit(ir.OpIsConstant, 0, ir.I1, count), plain, e.evaluate(instruction).Value)
}

// reduce combines the upper half of the lanes with the lower, until one is left.
func (e *emitter) reduce(op ir.Op, x *ir.Value) *ir.Value {
	for n := x.Type.Len / 2; n > 0; n /= 2 {
		upper := make([]int, n)
		for i := range upper {
			upper[i] = n + i
		}
		none := ir.Poison(x.Type)
		x = e.operate(op, value{Value: e.withLanes(x, n, none)}, value{Value: e.Shuffle(x, none, upper)}).Value
	}
	return e.ExtractElement(x, index(0))
}

// llvmName picks among alternatives for 128, 256 and 512 bits, and fills in the placeholders; see [Function.placeholder].
func (f *Function) llvmName(alternatives string) string {
	names := strings.Split(alternatives, "|")
	parts := strings.Split(names[min(f.size/ymmBits, len(names)-1)], "$")
	for i := 1; i < len(parts); i++ {
		parts[i] = f.placeholder(parts[i][0]) + parts[i][1:]
	}
	return strings.Join(parts, "")
}

// llvmIntrinsic applies one of LLVM's intrinsics, whose vectors are at least a whole register. A number is an i32.
func (e *emitter) llvmIntrinsic(prefix string, t *ir.Type, args []ast.Expr) *ir.Value {
	register := func(t *ir.Type) *ir.Type {
		if !t.IsVector() || isMask(t) || t.Bits >= xmmBits {
			return t
		}
		return ir.Vector(t.Elem, xmmBits/t.Elem.Bits)
	}
	var operands []*ir.Value
	for _, arg := range args[1:] {
		switch word, _ := arg.(*ast.Ident); {
		case word != nil && word.Name == "unmasked":
			operands = append(operands, ir.Zero(register(t)), ir.ConstInt(ir.Int(max(e.lanes(), 8)), -1))
		case word != nil && word.Name == "r" && !e.takesRounding():
		default:
			x := e.typed(e.evaluate(arg), ir.I32)
			operands = append(operands, e.reinterpret(x, register(x.Type)))
		}
	}
	name := e.llvmName(strings.Trim(args[0].(*ast.BasicLit).Value, `"`))
	result := e.NamedIntrinsic(prefix+name, register(t), operands...)
	return e.reinterpret(result, t)
}
