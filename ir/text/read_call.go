package text

import (
	"slices"
	"strings"

	"gocc/ir"
)

// A callSite is a call that has been read, but not yet built.
type callSite struct {
	signature *ir.Type
	args      []*ir.Value
	attrs     ir.Attributes
	flags     ir.Flags
}

func isIntrinsicName(name string) bool {
	return strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, "gocc.")
}

func (r *reader) call(op ir.Op, tail ir.Flags) *ir.Value {
	c := callSite{flags: r.flags(operatorFlags)}
	c.attrs.Convention = r.callingConvention()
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
		next, labels := r.target(), r.targets()
		callee = c.upgradeLabels(callee, labels)
		v = b.CallBr(c.signature, callee, c.args, append([]*ir.Block{next}, labels...)...)
		if callee.Op != ir.OpInlineAsm || strings.Count(callee.InlineAsm().Constraints, "!i") != len(v.Block().Succs())-1 {
			r.failAt(name.start, "each target of a callbr needs a '!i' constraint")
		}
	default:
		v = b.Call(c.signature, callee, c.args...)
	}
	v.Flags = c.flags | tail
	if !c.attrs.Equal(ir.Attributes{}) {
		v.SetCallAttrs(c.attrs)
	}
	return v
}

// upgradeLabels turns the last arguments of a callbr, which until LLVM 15 were the
// addresses of its labels, into '!i' constraints. It returns the new callee.
func (c *callSite) upgradeLabels(callee *ir.Value, labels []*ir.Block) *ir.Value {
	kept := len(c.args) - len(labels)
	isAddressOf := func(arg *ir.Value, label *ir.Block) bool {
		return arg.Op == ir.OpBlockAddress && arg.AddressedBlock() == label
	}
	if callee.Op != ir.OpInlineAsm || kept < 0 || c.signature.Variadic || !slices.EqualFunc(c.args[kept:], labels, isAddressOf) {
		return callee
	}
	asm := callee.InlineAsm()
	constraints := strings.Split(asm.Constraints, ",")
	end := len(constraints) - strings.Count(asm.Constraints, "~") // the clobbers come last
	if end < len(labels) || strings.Contains(asm.Constraints, "!") {
		return callee
	}
	copy(constraints[end-len(labels):], slices.Repeat([]string{"!i"}, len(labels)))
	asm.Constraints = strings.Join(constraints, ",")
	c.args, c.signature = c.args[:kept], ir.FuncType(c.signature.Result, c.signature.Params[:kept], false)
	c.attrs.Params = c.attrs.Params[:min(len(c.attrs.Params), kept)]
	return ir.ConstInlineAsm(asm)
}

func (r *reader) callee() *ir.Value {
	if !r.acceptWord("asm") {
		return r.value(ir.Ptr)
	}
	asm := ir.InlineAsm{SideEffect: r.acceptWord("sideeffect"), AlignStack: r.acceptWord("alignstack"), IntelSyntax: r.acceptWord("inteldialect")}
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
