package lower

import (
	"strconv"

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
	{ast.Naked, ir.Naked},
	{ast.Const | ast.Pure, ir.WillReturn},
	{ast.NoInline, ir.NoInline},
	{ast.NoProfile, ir.NoProfile},
	{ast.OptNone, ir.OptNone | ir.NoInline},
}

func (u *unit) functionAttributes(object *ast.Object, sig *signature) ir.Attributes {
	attrs := sig.attrs
	attrs.Func, attrs.AllocSize = 0, sig.allocSize(object.Type.Sig.AllocSize)
	if !u.Exceptions || object.Is(ast.NoThrow|ast.Const|ast.Pure) {
		attrs.Func |= ir.NoUnwind
	}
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
	if object.Type.Sig.NoCFCheck {
		attrs.Func |= ir.NoCFCheck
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

func withProcessor(attrs ir.StringAttrs, processor *ast.Processor) ir.StringAttrs {
	for key, value := range processor.Attrs.All() {
		attrs = attrs.With(key, value)
	}
	return attrs
}

// narrowestVector is the size of the registers that every processor has.
const narrowestVector = 16

// noteVectorWidth records the widest vector that fn was written with. The back end may keep the optimizer's to narrower registers.
func noteVectorWidth(fn *ir.Func) {
	widest := 0
	var note func(*ir.Type)
	note = func(t *ir.Type) {
		if t.IsVector() {
			widest = max(widest, t.Bits)
		} else if t.Kind == ir.StructKind {
			for _, field := range t.Fields { // the results of assembly
				note(field)
			}
		}
	}
	note(fn.Type.Result)
	for _, t := range fn.Type.Params {
		note(t)
	}
	for v := range fn.Instrs() {
		note(v.Type)
		for _, arg := range v.Args() {
			note(arg.Type)
		}
	}
	fn.Attrs.Strings = fn.Attrs.Strings.With("min-legal-vector-width", strconv.Itoa(widest))
}

// markCall applies to a call that the program makes the attributes of its caller and of its callee.
func (f *function) markCall(call *ir.Value, sig *signature, e *ast.Call) {
	attrs, callee, t := sig.attrs, e.Callee(), e.Func.Type().Elem
	switch {
	case callee == nil:
		attrs.AllocSize = sig.allocSize(t.Sig.AllocSize)
		if f.NoBuiltin {
			attrs.Func |= ir.NoBuiltin
		}
		if t.Sig.NoCFCheck {
			attrs.Func |= ir.NoCFCheck
		}
	case f.isOrdinary(callee):
		attrs.Func |= ir.NoBuiltin
	case callee.Is(ast.Library) && call.Type.IsFloat():
		call.Flags |= f.floatFlags()
	}
	if f.object.Is(ast.NoTailCalls) || callee != nil && callee.Is(ast.NotTailCalled) {
		call.Flags |= ir.NoTail
	}
	if f.object.Is(ast.Flatten) && callee != nil && callee != f.object && !callee.Is(ast.NoInline|ast.OptNone) {
		attrs.Func |= ir.AlwaysInline
	}
	if !attrs.Equal(sig.attrs) {
		call.SetCallAttrs(attrs)
	}
}

// markDefinition gives a function the attributes that say how its code is to be made.
func (u *unit) markDefinition(object *ast.Object, attrs *ir.Attributes) {
	attrs.Strings = withoutBuiltins(u.settings, object.Is(ast.NoBuiltins), object.NoBuiltins)
	if object.Processor != nil {
		attrs.Strings = withProcessor(attrs.Strings, object.Processor)
	}
	if object.ZeroRegisters != "" {
		attrs.Strings = attrs.Strings.With("zero-call-used-regs", object.ZeroRegisters)
	}
	if object.Is(ast.RealignStack) {
		attrs.Strings = attrs.Strings.With("stackrealign", "")
	}
	if object.Is(ast.FloatEnvironment) {
		attrs.Func |= ir.StrictFP
	}
	if !object.Is(ast.NoStackProtector) {
		attrs.Func |= u.StackProtector
	}
	if u.OptSize && !object.Is(ast.OptNone) {
		attrs.Func |= ir.OptSize
	}
	if u.NullIsValid {
		attrs.Func |= ir.NullPointerIsValid
	}
	u.requestSanitizers(object, attrs)
	if !object.Is(ast.NoInstrument) {
		attrs.Strings = u.withHooks(attrs.Strings)
	}
}

// withHooks adds to attrs the names of the functions that a profiler wants called.
func (u *unit) withHooks(attrs ir.StringAttrs) ir.StringAttrs {
	if u.InstrumentFunctions {
		attrs = attrs.With("instrument-function-entry", "__cyg_profile_func_enter").With("instrument-function-exit", "__cyg_profile_func_exit")
	}
	if u.CallMcount {
		attrs = attrs.With("instrument-function-entry-inlined", "mcount")
	}
	return attrs
}

func (u *unit) annotate(g *ir.Global, object *ast.Object) {
	where := u.sources.Position(object.Pos)
	for _, text := range object.Annotations {
		g.Annotations = append(g.Annotations, ir.Annotation{Text: text, File: where.File, Line: uint32(where.Line)})
	}
}

// versionDirectives returns the assembly that gives a symbol its versioned names.
func versionDirectives(object *ast.Object) (lines []string) {
	for _, version := range object.Versions {
		lines = append(lines, ".symver "+object.Symbol()+", "+version)
	}
	return lines
}
