package check

import (
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// This file holds the built-ins that libgcc implements.

func addLibgccBuiltins(add addBuiltin) {
	calling := func(name, signature, symbol string) {
		add(name, signature, 0, func(c *Checker, call builtinCall) ast.Expr {
			return c.Call(c.libgccSymbol(call.Node, symbol, types.FuncOf(c.signature(signature))), call.args, call.Last)
		})
	}
	calling("powif", "float(float int)", "__powisf2")
	calling("powi", "double(double int)", "__powidf2")
	calling("powil", "ldouble(ldouble int)", "__powixf2")
	calling("cpu_init", "void()", "__cpu_indicator_init")
	add("cpu_is", "bool(cstr)", 0, (*Checker).cpuIs)
	add("cpu_supports", "bool(cstr)", 0, (*Checker).cpuSupports)
}

// libgccSymbol refers to a function or variable, whatever the program has declared under its name.
func (c *Checker) libgccSymbol(n ast.Node, symbol string, t *types.Type) ast.Expr {
	name := ast.Ident{Name: c.table.Intern("__builtin_" + symbol), Pos: n.Pos}
	object := c.linkedObject(name.Name)
	if object == nil {
		object = c.newLinked(ast.Variable, name, t, ast.External)
		if object.AsmName = symbol; t.Kind == types.Func {
			object.Kind = ast.Function
		}
	}
	c.use(object, n.Pos)
	n.Typ, n.Lvalue = object.Type, object.Kind == ast.Variable
	return &ast.Ref{Node: n, Object: object}
}

// cpuFeatures are in the order of their bits in the last of the four words of __cpu_model.
var cpuFeatures = strings.Fields(`cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f
	bmi bmi2 aes pclmul avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma
	avx5124vnniw avx5124fmaps avx512vpopcntdq avx512vbmi2`)

func (c *Checker) cpuSupports(call builtinCall) ast.Expr {
	feature, _ := c.constantString(call.args[0])
	bit := slices.Index(cpuFeatures, feature)
	if bit < 0 {
		return c.reject(call.args[0], "this is not the name of a processor feature that can be tested")
	}
	n := call.Node
	return c.convert(c.operate(n, token.Amp, c.cpuModel(n, 3), c.small(n, c.long, 1<<bit)), n.Typ)
}

// cpuVendors are the values of the first word of __cpu_model.
var cpuVendors = map[string]int64{"intel": 1, "amd": 2}

func (c *Checker) cpuIs(call builtinCall) ast.Expr {
	name, _ := c.constantString(call.args[0])
	if cpuVendors[name] == 0 {
		return c.reject(call.args[0], `only "intel" and "amd" can be tested`)
	}
	n := call.Node
	return c.convert(c.operate(n, token.Eq, c.cpuModel(n, 0), c.small(n, c.integer, cpuVendors[name])), n.Typ)
}

// cpuModel reads a word of what libgcc has found out about the processor.
func (c *Checker) cpuModel(n ast.Node, word int64) ast.Expr {
	model := c.libgccSymbol(n, "__cpu_model", types.ArrayOf(c.types.Basic(types.UInt), 4))
	return c.value(c.Subscript(model, n.Pos, c.small(n, c.long, word), n.Last))
}
