package text

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

// A callSite is a call that has been read, but not yet built.
type callSite struct {
	signature *ir.Type
	args      []*ir.Value
	attrs     ir.Attributes
	flags     ir.Flags
}

// typeIDIntrinsic stays a call, in code that only an exception reaches.
const typeIDIntrinsic = "llvm.eh.typeid.for.p0"

func isIntrinsicName(name string) bool {
	return strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, "gocc.")
}

func (r *reader) call(op ir.Op, tail ir.Flags) *ir.Value {
	c := callSite{flags: r.flags(operatorFlags)}
	r.callingConvention()
	c.attrs.Result = r.paramAttrs()
	c.signature = r.anyType()
	name := r.tok
	if name.kind == globalName && isIntrinsicName(name.text) && op == ir.OpCall && r.module.Lookup(name.text) == nil {
		r.next()
		return r.intrinsic(name, &c)
	}
	callee := r.callee()
	r.arguments(&c)
	if r.is('[') {
		r.fail("operand bundles are not supported")
	}

	var v *ir.Value
	switch b := &r.build; op {
	case ir.OpInvoke:
		r.expectWord("to")
		normal := r.target()
		r.expectWord("unwind")
		v = b.Invoke(c.signature, callee, c.args, normal, r.target())
	case ir.OpCallBr:
		r.expectWord("to")
		v = b.CallBr(c.signature, callee, c.args, append([]*ir.Block{r.target()}, r.targets()...)...)
		if callee.Op != ir.OpInlineAsm || strings.Count(callee.InlineAsm().Constraints, "!i") != len(v.Block().Succs())-1 {
			r.failAt(name.start, "each target of a callbr needs a '!i' constraint, as from LLVM 15 on")
		}
	default:
		v = b.Call(c.signature, callee, c.args...)
	}
	if v.Flags = c.flags | tail; !c.attrs.Equal(ir.Attributes{}) {
		v.SetCallAttrs(c.attrs)
	}
	return v
}

func (r *reader) callee() *ir.Value {
	if !r.acceptWord("asm") {
		return r.value(ir.Ptr)
	}
	asm := ir.InlineAsm{SideEffect: r.acceptWord("sideeffect"), AlignStack: r.acceptWord("alignstack")}
	if r.word() != "" {
		r.fail("'%s' assembly is not supported", r.word())
	}
	asm.Template = r.expect(stringToken).text
	r.expect(',')
	asm.Constraints = r.expect(stringToken).text
	return ir.ConstInlineAsm(asm)
}

// arguments reads a call's arguments and attributes, and completes its
// signature if only the result type was written.
func (r *reader) arguments(c *callSite) {
	var types []*ir.Type
	open := r.expect('(')
	r.list(')', func() {
		t := r.valueType()
		addParam(&c.attrs, len(types), r.paramAttrs())
		types, c.args = append(types, t), append(c.args, r.value(t))
	})
	for r.funcAttr(&c.attrs) {
	}
	if c.signature.Kind != ir.FuncKind {
		c.signature = ir.FuncType(c.signature, types, false)
	}
	if c.signature.Variadic {
		types = types[:min(len(types), len(c.signature.Params))]
	}
	if !slices.Equal(types, c.signature.Params) {
		r.failAt(open.start, "the arguments do not match the type '%s'", c.signature)
	}
}

// stemOf returns the name of an intrinsic without its type suffixes.
func stemOf(name string) string {
	for {
		dot := strings.LastIndexByte(name, '.')
		if suffix := name[dot+1:]; dot < 0 || len(suffix) < 2 || !strings.Contains("ifpv", suffix[:1]) || !isDigit(suffix[1]) {
			return name
		}
		name = name[:dot]
	}
}

// intrinsic reads the arguments of an intrinsic, and builds what stands for it.
func (r *reader) intrinsic(name token, c *callSite) *ir.Value {
	stem, _, _ := strings.Cut(name.text, ".p0") // a typed pointer's suffix may hold dots
	stem = stemOf(stem)
	if strings.HasPrefix(stem, "llvm.dbg.") || stem == "llvm.experimental.noalias.scope.decl" || stem == "llvm.donothing" {
		r.skipParentheses()
		for r.funcAttr(&c.attrs) {
		}
		return nil
	}
	r.arguments(c)
	if stem == "llvm.assume" && r.is('[') {
		r.skip()
	}
	switch stem {
	case "llvm.lifetime.start", "llvm.lifetime.end":
		c.args = c.args[max(len(c.args)-1, 0):] // a size came first until LLVM 22
	case "llvm.expect.with.probability":
		stem, c.args = "llvm.expect", c.args[:min(len(c.args), 2)]
	case "llvm.memcpy.inline", "llvm.memset.inline":
		stem = strings.TrimSuffix(stem, ".inline")
	}
	var v *ir.Value
	if op, ok := opcodes()[stem]; ok {
		v = r.opcodeIntrinsic(op, c)
	} else {
		v = r.expandedIntrinsic(strings.TrimPrefix(stem, "llvm."), c)
	}
	if v == nil {
		r.failAt(name.start, "unsupported intrinsic '@%s' of type '%s'", name.text, c.signature)
	}
	return v
}

// opcodeIntrinsic builds an intrinsic that has an opcode, or returns nil if the
// arguments do not suit it.
func (r *reader) opcodeIntrinsic(op ir.Op, c *callSite) *ir.Value {
	s, args, flags := intrinsic.SignatureOf(op), c.args, c.flags
	if s.Flag != 0 {
		if len(args) == 0 {
			return nil
		}
		if args[len(args)-1].IsOne() {
			flags |= s.Flag
		}
		args = args[:len(args)-1]
	}
	if s.Operands >= 0 && len(args) != s.Operands {
		return nil
	}
	isBlockOperation := s.Flag == ir.Volatile
	if isBlockOperation && args[2].Type == ir.I32 {
		args[2] = r.build.Cast(ir.OpZExt, args[2], ir.I64)
	}
	v := r.build.Emit(op, flags, c.signature.Result, args...)
	if isBlockOperation {
		if v.SetAlign(max(c.attrs.Param(0).Align, 1)); op != ir.OpMemset {
			v.SetSourceAlign(max(c.attrs.Param(1).Align, 1))
		}
	}
	return v
}

// expandedIntrinsic builds the equivalent of an intrinsic that has no opcode,
// or returns nil if there is none.
func (r *reader) expandedIntrinsic(name string, c *callSite) *ir.Value {
	b, args, t := &r.build, c.args, c.signature.Result
	switch name {
	case "threadlocal.address", "launder.invariant.group", "strip.invariant.group":
		if len(args) == 1 {
			return r.identity(args[0])
		}
	case "invariant.start":
		return r.identity(ir.Poison(t))
	case "ptrmask":
		if len(args) == 2 {
			cleared := b.Binary(ir.OpAnd, 0, b.Cast(ir.OpPtrToInt, args[0], ir.I64), b.Not(args[1]))
			return b.GEP(0, ir.I8, args[0], b.Binary(ir.OpSub, 0, ir.Zero(ir.I64), cleared))
		}
	case "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10",
		"log", "log2", "log10", "pow", "ldexp", "roundeven", "lround", "llround", "lrint", "llrint":
		if len(args) > 0 {
			suffix, ok := map[*ir.Type]string{ir.Float: "f", ir.Double: "", ir.X86FP80: "l"}[args[0].Type]
			return r.libraryCall(name+suffix, ok, c)
		}
	case "eh.typeid.for":
		return r.libraryCall(typeIDIntrinsic, true, c)
	case "powi":
		helper, ok := map[*ir.Type]string{ir.Float: "__powisf2", ir.Double: "__powidf2", ir.X86FP80: "__powixf2"}[t]
		return r.libraryCall(helper, ok, c)
	}
	return nil
}

// libraryCall calls a math function, whose errno nobody reads, if it exists.
func (r *reader) libraryCall(name string, exists bool, c *callSite) *ir.Value {
	g := r.module.Lookup(name)
	if !exists || g != nil && g.IsLocal() {
		return nil
	}
	if g == nil {
		g = &r.module.NewFunc(name, c.signature).Global
	}
	v := r.build.Call(c.signature, g.Address(), c.args...)
	v.SetCallAttrs(ir.Attributes{Func: ir.NoUnwind | ir.WillReturn, Memory: ir.NoMemory})
	return v
}
