package lower

import (
	"gocc/frontend/internal/ast"
	"gocc/ir"
)

// This file turns the attributes of functions into those of the IR.

// functionFlags pairs C's attributes with those of the IR.
var functionFlags = []struct {
	flag  ast.Flags
	attrs ir.FuncAttrs
}{
	{ast.NoReturn, ir.NoReturn},
	{ast.ReturnsTwice, ir.ReturnsTwice},
	{ast.Cold, ir.Cold},
	{ast.Const | ast.Pure, ir.WillReturn},
	{ast.NoInline, ir.NoInline},
	{ast.OptNone, ir.OptNone | ir.NoInline},
}

func (u *unit) functionAttributes(object *ast.Object, sig *signature) ir.Attributes {
	attrs := sig.attrs
	attrs.Func, attrs.AllocSize = ir.NoUnwind, sig.allocSize(object.Type.Sig.AllocSize)
	for _, pair := range functionFlags {
		if object.Is(pair.flag) {
			attrs.Func |= pair.attrs
		}
	}
	switch {
	case object.Is(ast.NoInline | ast.OptNone):
	case object.Is(ast.AlwaysInline):
		attrs.Func |= ir.AlwaysInline
	case object.Is(ast.Inline):
		attrs.Func |= ir.InlineHint
	}
	if object.Is(ast.MinSize) && !object.Is(ast.OptNone) {
		attrs.Func |= ir.MinSize | ir.OptSize
	}
	if object.Is(ast.Hot) && !object.Is(ast.Cold) {
		attrs.Func |= ir.Hot
	}
	if u.isOrdinary(object) && object.Body == nil {
		attrs.Func |= ir.NoBuiltin
	}
	if object.Is(ast.Malloc) && sig.typ.Result == ir.Ptr {
		attrs.Result.Flags |= ir.NoAlias
	}
	switch {
	case object.Is(ast.NoReturn):
		attrs.Func &^= ir.WillReturn
	case object.Is(ast.Const):
		attrs.Memory = ir.NoMemory
	case object.Is(ast.Pure):
		attrs.Memory = ir.NoWrites
	}
	if sig.passesInMemory() {
		attrs.Memory &= ir.ArgMemOnly
	}
	return attrs
}

// allocSize renumbers the parameters that an alloc_size attribute names as the IR has them.
func (sig *signature) allocSize(params [2]int) ir.AllocSize {
	var numbers [2]int
	for i, param := range params {
		if param == 0 {
			break
		}
		for _, arg := range sig.args[:param] {
			numbers[i] += arg.Operands()
		}
	}
	return ir.AllocSize{Size: numbers[0], Count: numbers[1]}
}

// withoutBuiltins adds to attrs that the named library functions, or all of them, are nothing special.
func withoutBuiltins(attrs ir.StringAttrs, all bool, names []string) ir.StringAttrs {
	if all {
		return attrs.With("no-builtins", "")
	}
	for _, name := range names {
		attrs = attrs.With("no-builtin-"+name, "")
	}
	return attrs
}

// markCall applies to a call that the program makes the attributes of its caller and of its callee, which may be nil.
func (f *function) markCall(call *ir.Value, callee *ast.Object) {
	if f.object.Is(ast.NoTailCalls) || callee != nil && callee.Is(ast.NotTailCalled) {
		call.Flags |= ir.NoTail
	}
	if f.object.Is(ast.Flatten) && callee != nil && callee != f.object && !callee.Is(ast.NoInline|ast.OptNone) {
		attrs := call.CallAttrs()
		attrs.Func |= ir.AlwaysInline
		call.SetCallAttrs(attrs)
	}
}

// versionDirectives returns the assembly that gives a symbol its versioned names.
func versionDirectives(object *ast.Object) (lines []string) {
	for _, version := range object.Versions {
		lines = append(lines, ".symver "+object.Symbol()+", "+version)
	}
	return lines
}
